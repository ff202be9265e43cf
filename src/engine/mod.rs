//! Chooses a move: the oracle rules moves out, the network orders them, and the search picks among what is left.

mod analyst;
mod background;
mod choice;
mod deepening;
mod exact;
mod external;
mod forecast;
mod guide;
mod limits;
mod lookup;
mod pace;
mod proof;
mod record;
mod report;
mod settings;
mod spoiled;
mod strength;
mod stubborn;
mod task;
#[cfg(test)]
mod tests;
mod think;

pub use analyst::{Analyst, EngineError};
pub use external::External;
pub use limits::{Limits, Signals};
pub use record::{Analysis, Record, Score};
pub use report::Report;
pub use settings::{Settings, cache_cap};
pub use spoiled::{moves_to_mate, spoiled_name, spoiled_sentence};
pub use strength::{STRONGEST_ELO, Strength, WEAKEST_ELO};
pub use stubborn::{play_on, resistance};
pub use think::{DEFAULT_HASH_MIB, Engine};
