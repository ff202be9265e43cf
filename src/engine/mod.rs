//! Chooses a move: the network orders, the table selects, and search is the fallback.

mod analyst;
mod background;
mod deepening;
mod exact;
mod external;
mod limits;
mod lookup;
mod pace;
mod proof;
mod record;
mod settings;
mod standing;
mod strength;
mod stubborn;
mod syzygy;
mod task;
#[cfg(test)]
mod tests;
mod think;

pub use analyst::Analyst;
pub use exact::verdicts;
pub use external::{EngineError, External};
pub use limits::{Limits, Signals};
pub use proof::memory_mib as proof_memory_mib;
pub use record::{Analysis, Record, RecordJson, Score};
pub use settings::{DEFAULT_PROOF_TIME, Settings};
pub use strength::{STRONGEST_ELO, Strength, WEAKEST_ELO};
pub use stubborn::play_on;
pub use task::Report;
pub use think::{DEFAULT_HASH_MIB, Engine};
