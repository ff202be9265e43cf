//! The user's Syzygy files, for endings beyond our own tables.

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
};

use shakmaty::{Chess, Move, Position};
use shakmaty_syzygy::{AmbiguousWdl, Metric, SyzygyError, Tablebase};
use torres_tablebase::{Verdict, Wdl};

use crate::rules::{Game, excerpt, listed};

/// How many folders and files that fail are named one by one.
const MOST_NAMED: usize = 10;

pub struct Syzygy {
    tables: Tablebase<Chess>,
    pub file_count: usize,
    /// What could not be used, and why.
    pub unusable: Option<String>,
}

/// What the files say of a move, for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyzygyMove {
    pub legal: Move,
    /// Under the clock, if there is a verdict; otherwise as if the clock were reset.
    pub wdl: Wdl,
    /// `None` for a win or loss whose DTZ file is missing.
    pub verdict: Option<Verdict>,
    /// Plies to zeroing, the move included, with the clock ignored; 0 if unknown or drawn.
    pub plies: u32,
}

impl Syzygy {
    /// Uses whatever loads from the folders, which are separated as in the platform's `PATH`. It is an error,
    /// which names the causes, if nothing does.
    pub fn open(folders: &str) -> Result<Self, String> {
        let mut syzygy = Self { tables: Tablebase::new(), file_count: 0, unusable: None };
        let mut failures = Vec::new();
        for folder in split_folders(folders) {
            syzygy.add_folder(&folder, &mut failures);
        }
        if failures.len() > MOST_NAMED {
            let rest = failures.split_off(MOST_NAMED).len();
            failures.push(format!("{rest} more"));
        }
        syzygy.unusable = (!failures.is_empty()).then(|| format!("cannot use {}", listed(failures, "or")));
        match (syzygy.file_count, &syzygy.unusable) {
            (0, Some(unusable)) => Err(format!("there are no Syzygy files to use: {unusable}")),
            (0, None) => Err(format!("there are no Syzygy files in '{}'", excerpt(folders))),
            _ => Ok(syzygy),
        }
    }

    fn add_folder(&mut self, folder: &Path, failures: &mut Vec<String>) {
        let named = |path: &Path| excerpt(&path.to_string_lossy());
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) => return failures.push(format!("the folder '{}' ({error})", named(folder))),
        };
        let found_before = self.file_count + failures.len();
        for entry in entries.flatten() {
            let path = entry.path();
            if path.extension().is_some_and(|extension| extension == "rtbw" || extension == "rtbz") {
                match self.tables.add_file(&path) {
                    Ok(()) => self.file_count += 1,
                    Err(error) => failures.push(format!("{} ({error})", named(entry.file_name().as_ref()))),
                }
            }
        }
        if self.file_count + failures.len() == found_before {
            failures.push(format!("the folder '{}' (it has no .rtbw or .rtbz file)", named(folder)));
        }
    }

    pub fn most_men(&self) -> usize {
        self.tables.max_pieces()
    }

    /// Whether the files have at least the position's result.
    pub fn covers(&self, position: &Chess) -> bool {
        super::men(position) <= self.most_men() && self.tables.probe_wdl_after_zeroing(position).is_ok()
    }

    /// 1, 0 or -1 for the side to move, if the last move reset the clock and the files know.
    pub fn result(&self, position: &Chess, fifty_move_rule: bool) -> Option<i32> {
        if position.halfmoves() > 0 || super::men(position) > self.most_men() {
            return None;
        }
        let wdl = self.tables.probe_wdl_after_zeroing(position).ok()?;
        Some(if fifty_move_rule && (wdl as i32).abs() < 2 { 0 } else { wdl.signum() })
    }

    /// Every legal move, best first, if the files have the results of them all; and what is missing or damaged.
    pub fn moves(&self, game: &Game, fifty_move_rule: bool) -> (Option<Vec<SyzygyMove>>, Option<String>) {
        let position = game.position();
        if super::men(position) > self.most_men() || position.castles().any() || game.is_over(fifty_move_rule) {
            return (None, None);
        }
        let (mut moves, mut missing) = (Vec::new(), None);
        for legal in position.legal_moves() {
            match self.probe(game, legal, fifty_move_rule, &mut missing) {
                Ok(probed) => moves.push(probed),
                Err(error) => return (None, Some(complaint(&error))),
            }
        }
        // The winner heads for the next capture or pawn move, and the loser puts it off, even in a cursed win.
        let urgency = |probed: &SyzygyMove| i64::from(probed.plies) * (probed.wdl as i64).signum();
        moves.sort_by_key(|probed| (Reverse((probed.wdl, probed.verdict)), urgency(probed)));
        (Some(moves), missing)
    }

    fn probe(
        &self,
        game: &Game,
        legal: Move,
        fifty_move_rule: bool,
        missing: &mut Option<String>,
    ) -> Result<SyzygyMove, SyzygyError> {
        let next = game.after(legal);
        let position = next.position();
        if position.is_checkmate() {
            return Ok(SyzygyMove { legal, wdl: Wdl::Win, verdict: Some(Verdict::Mates(1)), plies: 1 });
        } else if next.is_over(fifty_move_rule) {
            return Ok(SyzygyMove { legal, wdl: Wdl::Draw, verdict: Some(Verdict::Draw), plies: 0 });
        }
        let mut theirs = AmbiguousWdl::from(self.tables.probe_wdl_after_zeroing(position)?);
        let mut plies = Some(u32::from(theirs != AmbiguousWdl::Draw));
        if !legal.is_zeroing() && theirs != AmbiguousWdl::Draw {
            match self.tables.probe_dtz(position) {
                Ok(dtz) => {
                    theirs = AmbiguousWdl::from_dtz_and_halfmoves(dtz, position.halfmoves());
                    plies = Some(dtz.ignore_rounding().0.unsigned_abs() + 1);
                }
                Err(error) => {
                    *missing = Some(format!("{}, so the search chooses among the best results", complaint(&error)));
                    plies = None;
                }
            }
        }
        let wdl = match theirs {
            AmbiguousWdl::Draw => Wdl::Draw,
            AmbiguousWdl::CursedWin if fifty_move_rule => Wdl::BlessedLoss,
            AmbiguousWdl::BlessedLoss if fifty_move_rule => Wdl::CursedWin,
            _ if theirs.signum() > 0 => Wdl::Loss,
            _ => Wdl::Win,
        };
        let verdict = match wdl {
            Wdl::Win => plies.map(Verdict::Wins),
            Wdl::Loss => plies.map(Verdict::Loses),
            _ => Some(Verdict::Draw),
        };
        Ok(SyzygyMove { legal, wdl, verdict, plies: plies.unwrap_or(0) })
    }
}

fn complaint(error: &SyzygyError) -> String {
    let extension = |metric: &Metric| if *metric == Metric::Wdl { "rtbw" } else { "rtbz" };
    match error {
        SyzygyError::MissingTable { metric, material } => {
            format!("the Syzygy file {material}.{} is missing", extension(metric))
        }
        SyzygyError::ProbeFailed { metric, material, error } => {
            format!("the Syzygy file {material}.{} cannot be read ({error})", extension(metric))
        }
        other => other.to_string(),
    }
}

/// Windows puts quotes around a copied path, so each folder of a list may have its own.
fn split_folders(folders: &str) -> Vec<PathBuf> {
    let mut split = Vec::new();
    for folder in std::env::split_paths(folders) {
        let folder = folder.to_string_lossy();
        let bare = folder.trim().trim_matches('"');
        if !bare.is_empty() {
            split.push(bare.into());
        }
    }
    split
}

#[cfg(test)]
mod tests {
    use shakmaty::Color;

    use super::*;
    use crate::{
        endings::{random_position, tests::TABLES},
        rules::fen,
    };

    #[test]
    fn each_folder_of_a_list_may_be_quoted() {
        let separator = if cfg!(windows) { ';' } else { ':' };
        for list in
            ["\"a b\"|\"c\"", "\"a b|c\"", "a b| c|"].into_iter().filter(|list| cfg!(unix) || !list.contains("b|c"))
        {
            assert_eq!(split_folders(&list.replace('|', &separator.to_string())), ["a b", "c"].map(PathBuf::from));
        }
    }

    #[test]
    fn what_loads_is_used_and_the_rest_is_named() {
        let folder = tempfile::tempdir().unwrap();
        // Only a file's size is checked before it is probed.
        fs::write(folder.path().join("KRvK.rtbw"), [0; 80]).unwrap();
        fs::write(folder.path().join("KQvK.rtbw"), [0; 81]).unwrap();
        let list = std::env::join_paths([folder.path(), &folder.path().join("unplugged")]).unwrap();
        let syzygy = Syzygy::open(list.to_str().unwrap()).unwrap();
        let unusable = syzygy.unusable.as_deref().unwrap();
        assert!(syzygy.file_count == 1 && unusable.contains("KQvK.rtbw") && unusable.contains("unplugged"));
        let (moves, complaint) = syzygy.moves(&crate::endings::tests::game("8/8/3k4/8/8/8/8/KR6 w", ""), true);
        assert!(moves.is_none() && complaint.unwrap().contains("KRvK.rtbw cannot be read"));
    }

    #[test]
    #[ignore = "needs the four-man Syzygy files in SYZYGY_PATH"]
    fn the_files_give_the_results_of_our_tables() {
        let syzygy = Syzygy::open(&std::env::var("SYZYGY_PATH").unwrap()).unwrap();
        let mut rng = fastrand::Rng::with_seed(5);
        for ending in ["KRKN", "KQKR", "KPK", "KRKP"] {
            for turn in Color::ALL.repeat(100) {
                let game = Game::new(random_position(&ending.parse().unwrap(), turn, &mut rng));
                let ours = TABLES.probe_game(&game, torres_tablebase::Metric::Dtm).unwrap();
                for theirs in syzygy.moves(&game, true).0.unwrap_or_default() {
                    let agrees = ours.moves().iter().any(|our| (our.legal, our.wdl) == (theirs.legal, theirs.wdl));
                    assert!(agrees, "{} in {}", theirs.legal, fen(game.position()));
                }
                let best = ours.moves().first().map(|best| i32::from(best.verdict.result()));
                assert!(best.is_none() || best == syzygy.result(game.position(), true));
            }
        }
    }
}
