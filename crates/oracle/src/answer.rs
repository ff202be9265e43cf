//! What the oracle says of a position and its moves.

use std::cmp::Reverse;

use shakmaty::{Chess, Move, Position};
use torres_tablebase::{Dtm, Dtz, Error, Probe, Verdict, Wdl};

use crate::{
    bounds::{Bounds, Outcome},
    obstacle::Obstacle,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The game is over.
    Rules,
    Tables,
    Syzygy,
    Prover,
}

/// What more patience would be spent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Tables that take a moment.
    QuickSolve,
    /// Tables that take from a second to minutes.
    LongSolve,
    /// The same where the results are known already, so that it adds only distances to mate.
    SpareSolve,
    Proof,
}

/// What is proven of a move, for the side that plays it. Distances count the move itself, and ignore the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProvenMove {
    pub legal: Move,
    /// In this game, under the fifty-move and repetition rules.
    pub bounds: Bounds,
    /// Set where the bounds meet. Only the tables give its plies exactly; the other sources give an upper bound.
    pub verdict: Option<Verdict>,
    /// The result that a table or a file has. It differs from the bounds where the fifty-move rule spoils a win, and
    /// where it is not known whether a rule does.
    pub on_board: Option<Outcome>,
    pub dtm: Option<Dtm>,
    /// From Syzygy files, it may be a ply short.
    pub dtz: Option<Dtz>,
    /// `None` if no source has anything to say.
    pub source: Option<Source>,
}

impl ProvenMove {
    pub(crate) fn open(legal: Move) -> Self {
        Self { legal, bounds: Bounds::OPEN, verdict: None, on_board: None, dtm: None, dtz: None, source: None }
    }

    /// The proven result, with cursed wins and blessed losses told from other draws.
    pub fn wdl(&self) -> Option<Wdl> {
        Some(match (self.bounds.exact()?, self.on_board) {
            (Outcome::Win, _) => Wdl::Win,
            (Outcome::Loss, _) => Wdl::Loss,
            (Outcome::Draw, Some(Outcome::Win)) => Wdl::CursedWin,
            (Outcome::Draw, Some(Outcome::Loss)) => Wdl::BlessedLoss,
            (Outcome::Draw, _) => Wdl::Draw,
        })
    }

    /// Greater is better. Where the clock makes a draw of everything, the distances still say which move tries hardest.
    pub fn rank(&self) -> impl Ord + Copy + use<> {
        (self.bounds, self.verdict, self.on_board.unwrap_or(Outcome::Draw), self.dtm, self.dtz)
    }

    /// Greater is safer: first what is sure, then what is possible, then progress.
    fn safety(&self) -> impl Ord + Copy + use<> {
        let Bounds { at_least, at_most } = self.bounds;
        // Of two moves that may both lose, the one that may also win is no safer.
        let hope = if at_least == Outcome::Loss { at_most.min(Outcome::Draw) } else { at_most };
        // The plies of a loss may be only an upper bound, which says nothing of how long it can be put off.
        let speed = if at_least == Outcome::Win { self.verdict } else { None };
        (at_least, hope, self.on_board.unwrap_or(Outcome::Draw), speed, self.dtm, self.dtz)
    }
}

pub struct Answer {
    /// Of the position, for the side to move. They hold even if only some of its moves were asked about.
    pub bounds: Bounds,
    /// The moves that were asked about, by [`ProvenMove::rank`], best first.
    pub moves: Vec<ProvenMove>,
    /// `None` if no source has anything to say.
    pub source: Option<Source>,
    /// Why some move is not proven, if one is not.
    pub open: Option<Obstacle>,
    /// What failed on the way, and should be told to the user.
    pub trouble: Vec<Obstacle>,
    /// `None` if no patience would improve this answer.
    pub next: Option<Work>,
    /// The tables' own account, which has the lines, and the work that would complete them.
    pub(crate) probe: Option<(Probe, Work)>,
}

impl Answer {
    /// The `moves` may be in any order, and need not be all of the position's.
    pub(crate) fn new(position: &Chess, mut moves: Vec<ProvenMove>, source: Option<Source>) -> Self {
        moves.sort_by_key(|proven| Reverse(proven.rank()));
        let mut bounds = Bounds::of_best(moves.iter().map(|proven| proven.bounds));
        if moves.len() < position.legal_moves().len() {
            bounds.at_most = Outcome::Win;
        }
        Self { bounds, moves, source, open: None, trouble: Vec::new(), next: None, probe: None }
    }

    /// Gives the reason for the open moves, if there are any.
    pub(crate) fn set_open(&mut self, obstacle: Option<Obstacle>) {
        let is_open = self.moves.iter().any(|proven| proven.verdict.is_none());
        self.open = if is_open { obstacle } else { None };
    }

    pub fn of(&self, legal: Move) -> Option<&ProvenMove> {
        self.moves.iter().find(|proven| proven.legal == legal)
    }

    /// Whether every move has a verdict and a line of best play, so that a search has nothing to add.
    pub fn is_complete(&self) -> bool {
        self.probe.is_some()
    }

    /// Whether some move is proven to be as good as any and, in a win, to make progress.
    pub fn has_a_sure_move(&self) -> bool {
        let best = Bounds::of_best(self.moves.iter().map(|proven| proven.bounds)).exact();
        let is_sure = |proven: &ProvenMove| {
            let has_distance = proven.dtz.is_some() || proven.dtm.is_some() || proven.source == Some(Source::Prover);
            proven.bounds.exact() == best && (best == Some(Outcome::Draw) || has_distance)
        };
        best.is_some() && self.moves.iter().any(is_sure)
    }

    /// Whether every move's result on the board is known, so that any two moves can be compared without a search.
    pub fn knows_every_move(&self) -> bool {
        self.source.is_some() && self.moves.iter().all(|proven| proven.on_board.is_some())
    }

    /// The moves that give away nothing that is proven. In a win they are the quickest, for only those are sure to
    /// make progress.
    pub fn safest(&self) -> Vec<Move> {
        let best = self.moves.iter().map(ProvenMove::safety).max();
        self.moves.iter().filter(|proven| Some(proven.safety()) == best).map(|proven| proven.legal).collect()
    }

    /// How many positions have been looked up.
    pub fn hits(&self) -> u64 {
        match &self.probe {
            Some((probe, _)) => probe.hits(),
            None => self.moves.iter().filter(|proven| proven.on_board.is_some()).count() as u64,
        }
    }

    /// The move and, in a complete answer, best play after it: to mate, or to the move that resets the clock.
    ///
    /// # Errors
    ///
    /// If the line leads into a table that cannot be had with the patience of the question. [`Answer::next`] then
    /// names the work.
    pub fn line(&mut self, first: Move) -> Result<Vec<Move>, Error> {
        let Some((probe, work)) = &mut self.probe else { return Ok(vec![first]) };
        let Some(&probed) = probe.moves().iter().find(|probed| probed.legal == first) else { return Ok(vec![first]) };
        probe.line(probed).inspect_err(|_| self.next = Some(*work))
    }
}
