//! One opinion of a network, held against the table.

use std::fmt;

use shakmaty::{Move, Role};
use torres_rules::Game;
use torres_tablebase::{Error, Metric, Tablebase, Verdict};

use crate::network::{Category, Opinion};

#[derive(Clone, Debug, serde::Serialize)]
pub struct Grade {
    pub king: f32,
    pub rook: f32,
    pub network: Category,
    pub table: Category,
    /// The piece of the move that the network puts first has an optimal move.
    pub top_piece_optimal: bool,
    /// The two categories are the same.
    pub exact_set: bool,
    /// The moves tried, in the network's order, up to the first optimal one.
    pub probes: usize,
    pub legal_moves: usize,
}

/// Every legal move with its verdict. It waits for the tables.
pub fn verdicts(tablebase: &Tablebase, game: &Game) -> Result<Vec<(Move, Verdict)>, Error> {
    Ok(tablebase.probe_game(game, Metric::Dtm)?.moves().iter().map(|probed| (probed.legal, probed.verdict)).collect())
}

/// The moves that share the best verdict.
pub fn optimal_moves(verdicts: &[(Move, Verdict)]) -> Vec<Move> {
    let best = verdicts.iter().map(|&(_, verdict)| verdict).max();
    verdicts.iter().filter(|(_, verdict)| Some(*verdict) == best).map(|&(legal, _)| legal).collect()
}

impl Grade {
    pub fn new(opinion: &Opinion, optimal: &[Move]) -> Self {
        let table = Category::of_moves(optimal);
        let top_piece = opinion.moves.first().map(|(legal, _)| usize::from(legal.role() == Role::Rook));
        Self {
            king: opinion.pieces[0],
            rook: opinion.pieces[1],
            network: opinion.category,
            table,
            top_piece_optimal: top_piece.is_some_and(|piece| table.labels()[piece]),
            exact_set: opinion.category == table,
            probes: 1 + opinion.moves.iter().take_while(|(legal, _)| !optimal.contains(legal)).count(),
            legal_moves: opinion.moves.len(),
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let agreement = match (self.exact_set, self.top_piece_optimal) {
            (true, _) => "they agree",
            (false, true) => "they agree on the preferred piece only",
            (false, false) => "they disagree",
        };
        write!(f, "network king {:.3} rook {:.3} ({}); ", self.king, self.rook, self.network.name())?;
        write!(f, "table {}; {agreement}; probes {} of {}", self.table.name(), self.probes, self.legal_moves)
    }
}

/// Running sums over grades.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub positions: usize,
    pub top_piece_optimal: usize,
    pub exact_set: usize,
    pub top_move_optimal: usize,
    pub probes: usize,
}

impl Tally {
    pub fn add(&mut self, grade: &Grade) {
        self.positions += 1;
        self.top_piece_optimal += usize::from(grade.top_piece_optimal);
        self.exact_set += usize::from(grade.exact_set);
        self.top_move_optimal += usize::from(grade.probes == 1);
        self.probes += grade.probes;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { positions: all, top_piece_optimal: piece, exact_set: both, top_move_optimal: first, .. } = self;
        write!(f, "preferred piece {piece}/{all}, both labels {both}/{all}, first move {first}/{all}")
    }
}
