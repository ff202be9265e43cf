//! The verdict on each move of a game, under the fifty-move rule and all the others.

use std::{cmp::Reverse, collections::HashMap};

use shakmaty::{Chess, Move, Position};

use super::{
    distances::Distances,
    game::{Game, after, repetition_key},
    resolver::Resolver,
};
use crate::{Dtm, Dtz, Error, FIFTY_MOVE_PLIES, Metric, Verdict, Wdl, value::Distance};

/// How many positions may be examined to show that a mate fits the clock. Past that, the win is
/// still proven but is reported without a mate distance.
const PROOF_POSITIONS: usize = 30_000;

/// What a move is worth to the side that plays it. Distances count the move itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProbedMove {
    /// The move.
    pub legal: Move,
    /// Under the rules, which make a draw of a cursed win or a blessed loss.
    pub verdict: Verdict,
    /// The same result, with cursed wins and blessed losses told from other draws.
    pub wdl: Wdl,
    /// With no regard for the clock. Set in a probe for [`Metric::Dtm`].
    pub dtm: Option<Dtm>,
    /// Set in a probe for another metric.
    pub dtz: Option<Dtz>,
}

/// The moves of one position of a game. See [`Tablebase::probe_game`](crate::Tablebase::probe_game).
pub struct Probe {
    position: Chess,
    distances: Distances,
    fifty_move_rule: bool,
    moves: Vec<ProbedMove>,
    /// By position, clock and plies allowed: whether the mate fits both.
    proofs: HashMap<(u64, u32, u32), bool>,
}

impl Probe {
    pub(crate) fn new(resolver: Resolver, game: &Game, metric: Metric, fifty_move_rule: bool) -> Result<Self, Error> {
        let position = game.position().clone();
        let distances = Distances::new(resolver, game);
        let mut probe = Self { position, distances, fifty_move_rule, moves: Vec::new(), proofs: HashMap::new() };
        for legal in game.position().legal_moves() {
            let probed = if game.is_drawn_by_rule(fifty_move_rule) {
                probe.in_drawn_game(legal, metric, game)?
            } else if metric == Metric::Dtm {
                probe.by_mate(legal)?
            } else {
                probe.by_zeroing(legal)?
            };
            probe.moves.push(probed);
        }
        probe.moves.sort_by_key(|probed| Reverse((probed.verdict, probed.wdl, probed.dtm, probed.dtz)));
        Ok(probe)
    }

    /// Every legal move, best first.
    pub fn moves(&self) -> &[ProbedMove] {
        &self.moves
    }

    /// How many positions have been looked up so far.
    pub fn hits(&self) -> u64 {
        self.distances.hits()
    }

    /// Best play from one of [`moves`](Self::moves) on, as far as its verdict reaches: to mate, to the move that
    /// resets the clock, or in a draw no further.
    pub fn line(&mut self, first: ProbedMove) -> Result<Vec<Move>, Error> {
        let mut line = vec![first.legal];
        let mut position = after(&self.position, first.legal);
        let (plies, to_mate) = match first.verdict {
            Verdict::Mates(plies) | Verdict::Mated(plies) => (plies, true),
            Verdict::Wins(plies) | Verdict::Loses(plies) => (plies, false),
            Verdict::Draw => return Ok(line),
        };
        for left in (1..plies).rev() {
            let next = match to_mate {
                true => self.towards_mate(&position, left)?,
                false if position.halfmoves() == 0 => None,
                false => self.distances.best_move(&position, Metric::Dtz)?,
            };
            let Some(legal) = next else { break };
            line.push(legal);
            position.play_unchecked(legal);
        }
        Ok(line)
    }

    /// A move of a mating line that has `left` plies to go.
    fn towards_mate(&mut self, position: &Chess, left: u32) -> Result<Option<Move>, Error> {
        let defends = left.is_multiple_of(2);
        if defends || self.fits_clock(position, Distance::Win(left)) {
            return self.distances.best_move(position, Metric::Dtm);
        }
        for (legal, child) in self.children(position)? {
            if self.mates_within(&child, left - 1)? {
                return Ok(Some(legal));
            }
        }
        Ok(None)
    }

    /// A game that could be claimed as drawn may still go on, so the tables tell its moves apart. Its
    /// repetitions no longer count.
    fn in_drawn_game(&mut self, legal: Move, metric: Metric, game: &Game) -> Result<ProbedMove, Error> {
        self.distances.forget_repetitions();
        let metric = if metric == Metric::Dtm { metric } else { Metric::Dtz };
        let distance = self.distances.after_move(&self.position, legal, metric)?;
        let by_repetition = game.is_drawn_by_rule(false);
        Ok(ProbedMove {
            legal,
            verdict: Verdict::Draw,
            wdl: if by_repetition { Wdl::Draw } else { distance.wdl(FIFTY_MOVE_PLIES) },
            dtm: (metric == Metric::Dtm).then(|| distance.dtm()),
            dtz: (metric == Metric::Dtz).then(|| distance.dtz()),
        })
    }

    fn by_zeroing(&mut self, legal: Move) -> Result<ProbedMove, Error> {
        let to_zeroing = self.distances.after_move(&self.position, legal, Metric::Dtz)?;
        let wdl = self.wdl(to_zeroing);
        let verdict = match (wdl, to_zeroing) {
            _ if after(&self.position, legal).is_checkmate() => Verdict::Mates(1),
            (Wdl::Win, Distance::Win(plies)) => Verdict::Wins(plies),
            (Wdl::Loss, Distance::Loss(plies)) => Verdict::Loses(plies),
            _ => Verdict::Draw,
        };
        Ok(ProbedMove { legal, verdict, wdl, dtm: None, dtz: Some(to_zeroing.dtz()) })
    }

    fn by_mate(&mut self, legal: Move) -> Result<ProbedMove, Error> {
        let child = after(&self.position, legal);
        let left = self.distances.of(&child, Metric::Dtm)?;
        let dtm = left.before(false).dtm();
        if self.fits_clock(&child, left) {
            let wdl = -left.wdl(0).certain();
            return Ok(ProbedMove { legal, verdict: dtm.into(), wdl, dtm: Some(dtm), dtz: None });
        }
        let mut probed = ProbedMove { dtm: Some(dtm), dtz: None, ..self.by_zeroing(legal)? };
        if let Some(plies) = left.plies()
            && probed.verdict != Verdict::Draw
            && self.mates_within(&child, plies)?
        {
            probed.verdict = dtm.into();
        }
        Ok(probed)
    }

    /// The result of a move with this distance to zeroing.
    fn wdl(&self, to_zeroing: Distance) -> Wdl {
        let wdl = to_zeroing.wdl(self.position.halfmoves());
        if self.fifty_move_rule { wdl } else { wdl.certain() }
    }

    /// Each move and where it leads, the best for mate first.
    fn children(&mut self, position: &Chess) -> Result<Vec<(Move, Chess)>, Error> {
        let mut children = Vec::new();
        for legal in position.legal_moves() {
            let child = after(position, legal);
            children.push((self.distances.of(&child, Metric::Dtm)?.before(false), legal, child));
        }
        children.sort_by_key(|(distance, ..)| Reverse(*distance));
        Ok(children.into_iter().map(|(_, legal, child)| (legal, child)).collect())
    }

    fn fits_clock(&self, position: &Chess, distance: Distance) -> bool {
        !self.fifty_move_rule || !matches!(distance.wdl(position.halfmoves()), Wdl::CursedWin | Wdl::BlessedLoss)
    }

    /// Whether the winner can be shown to mate within `plies` and within the clock, against any defence.
    /// The winner is to move if `plies` is odd.
    fn mates_within(&mut self, position: &Chess, plies: u32) -> Result<bool, Error> {
        let attacks = plies % 2 == 1;
        let to_mate = self.distances.of(position, Metric::Dtm)?;
        if (to_mate > Distance::Draw) != attacks || to_mate.plies().is_none_or(|needed| needed > plies) {
            return Ok(false);
        }
        if self.fits_clock(position, to_mate) {
            return Ok(true);
        }
        let question = (repetition_key(position), position.halfmoves(), plies);
        if let Some(&answer) = self.proofs.get(&question) {
            return Ok(answer);
        }
        if self.proofs.len() >= PROOF_POSITIONS || self.distances.is_cancelled() {
            return Ok(false);
        }
        // The distance to zeroing only cuts the proof short, so it is not worth a solve.
        if self.distances.if_solved(position, Metric::Dtz).is_some_and(|plies| !self.fits_clock(position, plies))
            || position.halfmoves() >= FIFTY_MOVE_PLIES
        {
            return Ok(false);
        }
        // The winner needs one move that holds, and the loser one that does not.
        let mut answer = !attacks;
        for (_, child) in self.children(position)? {
            if self.mates_within(&child, plies - 1)? == attacks {
                answer = attacks;
                break;
            }
        }
        self.proofs.insert(question, answer);
        Ok(answer)
    }
}
