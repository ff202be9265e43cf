//! Alpha-beta for the positions that no table covers. `docs/search.md` names the techniques.

mod alphabeta;
mod conversion;
mod exchange;
mod history;
mod node;
mod picker;
mod quiescence;
mod request;
mod root;
mod searcher;
mod tables;
mod threads;
mod transposition;

pub use exchange::wins_at_least;
pub use request::{LIKELY_WIN, MAX_DEPTH, Noise, Request, in_centipawns};
pub use root::{Estimate, Iteration, Line};
pub use threads::Search;
