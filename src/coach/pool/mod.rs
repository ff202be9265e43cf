//! The positions of chess that motifs are measured on.

mod endings;
mod episode;
mod games;

pub use endings::{Aim, defence_name, is_defence, name, of_ending, symmetry_class};
pub use episode::MISTAKE;
pub use games::score_game;

pub type Pool = torres_motifs::pool::Pool<super::Scene>;
