//! What Torres adds around its tablebase: the user's Syzygy files, samples, and lines that ignore the clock.

mod syzygy;
#[cfg(test)]
pub mod tests;

use shakmaty::{Board, Chess, Color, Move, Position, Setup, Square};
pub use syzygy::{Syzygy, SyzygyMove};
use torres_tablebase::{Dtm, Material, Options, Tablebase};

use crate::rules::{after, from_setup};

/// Endings of up to this many men are solved within a moment, so every command waits for them.
pub const QUICK_MEN: usize = 4;

pub fn men(position: &Chess) -> usize {
    position.board().occupied().count()
}

/// The cap for a size that the user gave, where 0 lifts it.
pub fn cache_cap(mebibytes: u64) -> u64 {
    if mebibytes == 0 { u64::MAX } else { mebibytes }
}

/// A tablebase that leaves the disk alone.
pub fn uncached(threads: usize) -> Tablebase {
    let mut options = Options::default();
    (options.threads, options.cache) = (threads, None);
    Tablebase::with_options(options)
}

/// The distance to mate by way of one move, for the side that plays it.
pub fn dtm_of_move(tablebase: &Tablebase, position: &Chess, legal: Move) -> Option<Dtm> {
    tablebase.probe_dtm(&after(position, legal)).ok().map(Dtm::before)
}

/// The first move that mates soonest or resists longest, with no regard for the clock or repetition.
pub fn fastest_move(tablebase: &Tablebase, position: &Chess) -> Option<Move> {
    let dtm = tablebase.probe_dtm(position).ok()?;
    position.legal_moves().into_iter().find(|&legal| dtm_of_move(tablebase, position, legal) == Some(dtm))
}

/// The quick endings that one capture can bring about.
pub fn one_capture_from(board: &Board) -> Vec<Material> {
    let mut endings = Vec::new();
    if board.occupied().count() == QUICK_MEN + 1 {
        for victim in board.occupied() & !board.kings() {
            let mut rest = board.clone();
            rest.discard_piece_at(victim);
            endings.extend(Material::of(&rest));
        }
    }
    endings
}

/// A legal position of the ending, each as likely as any other.
pub fn random_position(ending: &Material, turn: Color, rng: &mut fastrand::Rng) -> Chess {
    loop {
        let men = Color::ALL.map(Color::king).into_iter().chain(ending.others().iter().copied());
        let board: Board = men.map(|piece| (Square::new(rng.u32(..64)), piece)).collect();
        if board.occupied().count() == ending.men()
            && let Some(position) = from_setup(Setup { board, turn, ..Setup::empty() })
        {
            return position;
        }
    }
}
