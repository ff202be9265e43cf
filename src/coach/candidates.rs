//! Chooses the moves to talk about: the one to recommend, the natural mistake, and the critical defences.

use std::cmp::Reverse;

use shakmaty::{Chess, Move, Position};
use torres_oracle::{Outcome, Patience};
use torres_rules::{Game, after, material_lead, settled_lead};
use torres_search::{Request, Search};

use super::{Explainer, ideas::method_fit, standing::WINNING};
use crate::engine::{EngineError, Record};

/// A search to this depth sees what hangs, and little more.
const SHALLOW_DEPTH: u32 = 3;
/// How many of its favourites are tried as the natural mistake, or as defences.
const NATURAL_MOVES: usize = 3;
/// In centipawns.
const LEAST_MISTAKE: i32 = 60;
const MOST_DEFENCES: usize = 3;
const FEW_ANSWERS: usize = 3;
const DEFENCE_PLIES: usize = 6;

/// The first `count` of these moves, as a shallow search with no tables ranks them.
pub fn natural_moves(position: &Chess, moves: &[Move], count: usize) -> Vec<Move> {
    let (game, mut ranked) = (Game::new(position.clone()), Vec::new());
    if !moves.is_empty() {
        let request = Request { lines: count, depth: SHALLOW_DEPTH, ..Request::new(&game, moves) };
        Search::new(1).run(&request, &|| false, &mut |iteration| {
            ranked = iteration.lines.iter().map(|line| line.moves[0]).collect();
            true
        });
    }
    ranked
}

impl Explainer {
    /// Every move of an exact position, best first. Of the best, the one that follows a standard method leads.
    fn ranked(&mut self, game: &Game) -> Result<Vec<Record>, EngineError> {
        let mut ranked = self.lines(game, game.position().legal_moves().len())?;
        let best = ranked[0].score;
        let equal = ranked.iter().take_while(|record| !best.beats(record.score)).count();
        if let Some(fate) = best.result() {
            ranked[..equal].sort_by_key(|record| Reverse(method_fit(game.position(), record.first(), fate)));
        }
        Ok(ranked)
    }

    pub(super) fn recommended(&mut self, game: &Game) -> Result<Record, EngineError> {
        let mut records = if self.is_exact(game) { self.ranked(game)? } else { self.lines(game, 1)? };
        Ok(records.swap_remove(0))
    }

    /// The one or two moves that [`Explainer::explain`] compares.
    pub(super) fn candidates(&mut self, game: &Game, moves: &[Move]) -> Result<Vec<Record>, EngineError> {
        if let [first, second] = *moves
            && first != second
        {
            return Ok(vec![self.record(game, first)?, self.record(game, second)?]);
        }
        if self.is_exact(game) {
            return Ok(among_ranked(game.position(), &self.ranked(game)?, moves.first().copied()));
        }
        let best = self.recommended(game)?;
        let other = match moves.first().filter(|&&asked| asked != best.first()) {
            Some(&asked) => Some(asked),
            None => self.natural_mistake(game, &best)?,
        };
        let other = other.map(|other| self.record(game, other)).transpose()?;
        Ok([best].into_iter().chain(other).collect())
    }

    /// The first of a shallow search's favourites that a deeper one finds worse or, failing that, the first.
    fn natural_mistake(&mut self, game: &Game, best: &Record) -> Result<Option<Move>, EngineError> {
        let mut rest = game.position().legal_moves();
        rest.retain(|legal| *legal != best.first());
        let natural = natural_moves(game.position(), &rest, NATURAL_MOVES);
        for &legal in &natural {
            let record = self.quickly(|explainer| explainer.record(game, legal))?;
            let loss = best.score.centipawns() - record.score.centipawns();
            if best.score.beats(record.score) && (loss >= LEAST_MISTAKE || record.score.mate().is_some()) {
                return Ok(Some(legal));
            }
        }
        Ok(natural.first().copied())
    }

    /// Where the best move wins, or is proven to draw: the other replies that test it, each with its answer.
    pub(super) fn defences(&mut self, game: &Game, best: &Record) -> Result<Vec<Vec<Move>>, EngineError> {
        let next = game.after(best.first());
        let fifty_move_rule = self.oracle().fifty_move_rule();
        let is_exact = best.is_line_proven && best.score.result() != Some(Outcome::Loss);
        if next.is_over(fifty_move_rule) || !is_exact && best.score.centipawns() < WINNING {
            return Ok(Vec::new());
        }
        let mut replies = next.position().legal_moves();
        replies.retain(|reply| best.line.get(1) != Some(reply));
        let mut critical = natural_moves(next.position(), &replies, replies.len());
        if is_exact {
            critical.retain(|&reply| self.answers_to(next.position(), reply).is_some());
            critical.sort_by_cached_key(|&reply| self.answers_to(next.position(), reply));
        } else {
            // Taking what is offered is always a question.
            critical.sort_by_key(|reply| reply.to() != best.first().to());
        }
        let mut lines = Vec::new();
        for reply in critical.into_iter().take(if is_exact { MOST_DEFENCES } else { NATURAL_MOVES - 1 }) {
            let answered = next.after(reply);
            if !answered.is_over(fifty_move_rule) {
                let answer = match is_exact {
                    true => self.lines(&answered, 1)?.swap_remove(0),
                    false => self.quickly(|explainer| explainer.estimate(&answered, &[]))?,
                };
                lines.push([best.first(), reply].into_iter().chain(answer.line).take(DEFENCE_PLIES + 1).collect());
            }
        }
        Ok(lines)
    }

    /// How many moves keep the result after this reply, if they are few and none of them simply takes a man.
    fn answers_to(&self, position: &Chess, reply: Move) -> Option<usize> {
        let answer = self.oracle().ask(&Game::new(after(position, reply)), &Patience::at_hand());
        let best = answer.moves.first().filter(|best| !best.legal.is_capture())?;
        let count = answer.moves.iter().filter(|other| other.bounds == best.bounds).count();
        (count <= FEW_ANSWERS && count < answer.moves.len()).then_some(count)
    }
}

/// The best move, with the one that was asked about or else the natural mistake. To hang a piece is none.
fn among_ranked(position: &Chess, ranked: &[Record], asked: Option<Move>) -> Vec<Record> {
    let (best, mover) = (&ranked[0], position.turn());
    let kept = |record: &Record| settled_lead(&after(position, record.first()), mover);
    let natural = |is_wanted: &dyn Fn(&Record) -> bool| {
        let wanted = ranked[1..].iter().filter(|record| {
            is_wanted(record) && kept(record) > kept(best).min(material_lead(position.board(), mover)) - 2
        });
        natural_moves(position, &Vec::from_iter(wanted.map(Record::first)), 1).first().copied()
    };
    let other = asked
        .filter(|&asked| asked != best.first())
        .or_else(|| natural(&|record| record.score.result() < best.score.result()))
        .or_else(|| natural(&|record| best.score.beats(record.score)))
        .or_else(|| natural(&|_| true));
    let other = ranked.iter().find(|record| Some(record.first()) == other).or(ranked.get(1));
    [best].into_iter().chain(other).cloned().collect()
}
