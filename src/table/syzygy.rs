//! The user's Syzygy files, for endings beyond our own tables.

use std::{io, path::PathBuf};

use shakmaty::{Chess, Move, Position};
use shakmaty_syzygy::{AmbiguousWdl, Tablebase, Wdl};

use super::Verdict;
use crate::rules::Game;

#[derive(Debug, thiserror::Error)]
pub enum SyzygyError {
    #[error("cannot read the Syzygy folder '{0}': {1}")]
    Folder(PathBuf, io::Error),
    #[error("there are no Syzygy files in '{0}'")]
    Empty(String),
}

pub struct Syzygy {
    tables: Tablebase<Chess>,
    pub file_count: usize,
}

impl Syzygy {
    /// The folders are separated as in the platform's `PATH`.
    pub fn open(folders: &str) -> Result<Self, SyzygyError> {
        let (mut tables, mut file_count) = (Tablebase::new(), 0);
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            file_count += tables.add_directory(&folder).map_err(|error| SyzygyError::Folder(folder, error))?;
        }
        if file_count == 0 { Err(SyzygyError::Empty(folders.into())) } else { Ok(Self { tables, file_count }) }
    }

    pub fn most_men(&self) -> usize {
        self.tables.max_pieces()
    }

    fn covers(&self, position: &Chess) -> bool {
        position.board().occupied().count() <= self.most_men() && !position.castles().any()
    }

    /// 1, 0 or -1 for the side to move, if the last move reset the clock and the files know.
    pub fn result(&self, position: &Chess, fifty_move_rule: bool) -> Option<i32> {
        if position.halfmoves() > 0 || !self.covers(position) {
            return None;
        }
        let wdl = self.tables.probe_wdl_after_zeroing(position).ok()?;
        Some(if fifty_move_rule && !matches!(wdl, Wdl::Win | Wdl::Loss) { 0 } else { wdl.signum() })
    }

    /// Every legal move with its verdict, if the files know them all.
    pub fn verdicts(&self, game: &Game, fifty_move_rule: bool) -> Option<Vec<(Move, Verdict)>> {
        let judge =
            |legal: Move| Some((legal, self.verdict(&game.after(legal), fifty_move_rule)?.before(legal.is_zeroing())));
        let is_open = self.covers(game.position()) && !game.is_drawn_by_rule(fifty_move_rule);
        is_open.then(|| game.position().legal_moves().into_iter().map(judge).collect())?
    }

    fn verdict(&self, game: &Game, fifty_move_rule: bool) -> Option<Verdict> {
        let position = game.position();
        if position.is_checkmate() {
            return Some(Verdict::Mated(0));
        } else if game.is_drawn_by_rule(fifty_move_rule) {
            return Some(Verdict::Draw);
        }
        let to_zeroing = self.tables.probe_dtz(position).inspect_err(|error| log::info!("{error}")).ok()?;
        let plies = to_zeroing.ignore_rounding().0.unsigned_abs();
        Some(match AmbiguousWdl::from_dtz_and_halfmoves(to_zeroing, position.halfmoves()) {
            AmbiguousWdl::Draw => Verdict::Draw,
            AmbiguousWdl::CursedWin | AmbiguousWdl::BlessedLoss if fifty_move_rule => Verdict::Draw,
            wdl if wdl.signum() > 0 => Verdict::Wins(plies),
            _ => Verdict::Loses(plies),
        })
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Color;

    use super::*;
    use crate::{
        rules::fen,
        table::{Judge, random_position, tests::TABLES},
    };

    #[test]
    #[ignore = "needs the four-man Syzygy files in SYZYGY_PATH"]
    fn the_files_give_the_results_of_our_tables() {
        let syzygy = Syzygy::open(&std::env::var("SYZYGY_PATH").unwrap()).unwrap();
        let mut rng = fastrand::Rng::with_seed(5);
        for ending in ["KRKN", "KQKR", "KPK", "KRKP"] {
            for turn in Color::ALL.repeat(100) {
                let game = Game::new(random_position(&ending.parse().unwrap(), turn, &mut rng));
                let ours = Judge::patient(&game, &TABLES, true).unwrap().verdicts();
                for (legal, verdict) in syzygy.verdicts(&game, true).unwrap() {
                    let agrees = ours.iter().any(|&(m, our)| m == legal && our.result() == verdict.result());
                    assert!(agrees, "{legal} in {}", fen(game.position()));
                }
                let best = ours.iter().map(|(_, verdict)| i32::from(verdict.result())).max();
                assert!(best.is_none() || best == syzygy.result(game.position(), true));
            }
        }
    }
}
