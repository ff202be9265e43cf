//! One record for each move: what MultiPV, diagnostics, `probe` and explanations all read.

use std::fmt;

use shakmaty::Move;
use torres_oracle::{Outcome, ProvenMove};
use torres_search::{Estimate, LIKELY_WIN, Line, in_centipawns};
use torres_tablebase::Verdict;

/// Searches cannot be trusted to tell moves apart by fewer centipawns than this.
const NOISE: i32 = 30;

/// For the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// From the oracle.
    Proven(Verdict),
    /// Moves to a mate that a search found, negative for the side that is mated. A faster one may exist.
    Mate(i32),
    Centipawns(i32),
}

impl Score {
    pub fn mate(self) -> Option<i32> {
        match self {
            Self::Proven(verdict) => verdict.mate(),
            Self::Mate(moves) => Some(moves),
            Self::Centipawns(_) => None,
        }
    }

    /// Whether this is clearly the better score. A proven win with no mate distance may be as fast as any.
    pub fn beats(self, other: Self) -> bool {
        match (self, other, self.mate().and(other.mate())) {
            (.., Some(_)) => self.centipawns() > other.centipawns(),
            (Self::Proven(ours), Self::Proven(theirs), _) => ours.result() > theirs.result(),
            _ => self.centipawns() - other.centipawns() >= NOISE,
        }
    }

    /// The score for the side that played `legal` to come here.
    pub fn before(self, legal: Move) -> Self {
        match self {
            Self::Proven(verdict) => Self::Proven(verdict.before(legal.is_zeroing())),
            Self::Mate(moves) if moves > 0 => Self::Mate(-moves),
            Self::Mate(moves) => Self::Mate(1 - moves),
            Self::Centipawns(value) => Self::Centipawns(-value),
        }
    }

    /// The same worth as an estimate, which claims no result.
    pub(super) fn estimated(self) -> Self {
        Self::Centipawns(self.centipawns().clamp(-LIKELY_WIN, LIKELY_WIN))
    }

    /// The result, where it is known.
    pub fn result(self) -> Option<Outcome> {
        match (self, self.centipawns()) {
            (Self::Centipawns(_), _) => None,
            (_, 1..) => Some(Outcome::Win),
            (_, 0) => Some(Outcome::Draw),
            _ => Some(Outcome::Loss),
        }
    }

    /// One scale for all scores, on which a proven win is 20000 less the plies to zeroing.
    pub fn centipawns(self) -> i32 {
        match (self, self.mate()) {
            (_, Some(moves)) if moves > 0 => 32_000 - moves.min(1_000),
            (_, Some(moves)) => -32_000 - moves.max(-1_000),
            (Self::Proven(Verdict::Wins(plies)), _) => 20_000 - plies as i32,
            (Self::Proven(Verdict::Loses(plies)), _) => plies as i32 - 20_000,
            (Self::Centipawns(value), _) => value,
            _ => 0,
        }
    }
}

/// The text follows the name of a move.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Proven(verdict) => verdict.fmt(f),
            Self::Mate(moves) if moves > 0 => write!(f, "mates in {moves}"),
            Self::Mate(moves) => write!(f, "is mated in {}", moves.unsigned_abs()),
            Self::Centipawns(value) => write!(f, "scores {:+.2}", f64::from(value) / 100.0),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Record {
    pub score: Score,
    /// The network's score for the move, in KRK.
    pub network: Option<f32>,
    /// What the oracle says of the move, if it says anything.
    pub proven: Option<ProvenMove>,
    /// Starts with the move itself.
    pub line: Vec<Move>,
    /// Whether the line is best play by the tables, and not a search's guess.
    pub is_line_proven: bool,
}

impl Record {
    pub fn new(score: Score, line: Vec<Move>) -> Self {
        Self { score, network: None, proven: None, line, is_line_proven: false }
    }

    pub fn first(&self) -> Move {
        self.line[0]
    }

    /// The record of `legal`, if this is the best reply to it.
    pub fn before(&self, legal: Move) -> Self {
        Self::new(self.score.before(legal), [&[legal], &self.line[..]].concat())
    }
}

/// A move with no verdict is scored by its result on the board or, if that is not known either, as level.
impl From<ProvenMove> for Record {
    fn from(proven: ProvenMove) -> Self {
        let estimate = Score::Centipawns(LIKELY_WIN * proven.on_board.map_or(0, Outcome::sign));
        let score = proven.verdict.map_or(estimate, Score::Proven);
        Self { proven: proven.source.and(Some(proven)), ..Self::new(score, vec![proven.legal]) }
    }
}

impl From<Line> for Record {
    fn from(Line { estimate, moves }: Line) -> Self {
        let plies = moves.len() as i32;
        let score = match estimate {
            Estimate::Centipawns(value) => Score::Centipawns(in_centipawns(value)),
            Estimate::Mate if plies % 2 == 1 => Score::Mate((plies + 1) / 2),
            Estimate::Mate => Score::Mate(-plies / 2),
        };
        Self::new(score, moves)
    }
}

/// The best moves so far, and the work that they took.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// Best first; empty if the game is over.
    pub records: Vec<Record>,
    /// A move to hold the best one against, if the settings ask for it and there is one.
    pub rival: Option<Record>,
    pub depth: usize,
    pub deepest: usize,
    pub nodes: u64,
    pub table_hits: u64,
}

impl Analysis {
    /// Fills in the counts of an answer that took no search.
    pub(super) fn unsearched(self) -> Self {
        let depth = self.records.first().map_or(0, |best| best.line.len());
        Self { depth, deepest: depth, nodes: self.table_hits.max(1), ..self }
    }

    /// Puts in the first `lines` of the records, and the second as the rival.
    pub(super) fn showing(self, mut records: Vec<Record>, lines: usize) -> Self {
        let rival = records.get(1).cloned();
        records.truncate(lines);
        Self { records, rival, ..self }
    }
}
