//! Explains what KataGo finds in games of Go. Torres does not play Go. `docs/go.md` is the manual.

mod explain;
mod katago;
mod motif;
mod pool;
mod review;
mod rules;
pub mod sgf;

pub use explain::{Explainer, ExplanationJson};
pub use katago::{Defaults, KataGo};
pub use motif::{Library, Scene, embedded};
pub use pool::score_game;
pub use review::review;
pub use rules::{Move, Rules, Ruleset};
