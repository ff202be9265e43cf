//! What one position of a game is worth, by the best knowledge that is worth its cost.

use shakmaty::{Move, Position};
use torres_oracle::{Answer, Bounds, Detail, Outcome, Patience, QUICK_MEN, Wait};
use torres_rules::{Game, men};
use torres_tablebase::{MAX_MEN, Verdict};

use crate::{
    coach::{Explainer, error::CoachError},
    engine::{Record, Score},
};

/// With a lead of this many centipawns, a long solve or a proof would only confirm the search.
const OVERWHELMING: i32 = 1_200;

pub struct Look {
    /// The best move's. `None` if the position is neither proven nor searched.
    pub record: Option<Record>,
    pub bounds: Bounds,
    pub effort: Effort,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    Quick,
    Steady,
    /// No longer search is allowed, or has anything to add.
    Full,
}

impl Look {
    /// By a quick search, if it `searches`, and by the oracle.
    pub fn first(game: &Game, explainer: &mut Explainer, searches: bool) -> Result<Self, CoachError> {
        let mut look = Self { record: None, bounds: Bounds::OPEN, effort: Effort::Full };
        if searches && men(game.position()) > QUICK_MEN {
            look.search(game, explainer, Effort::Quick)?;
        }
        if look.record.as_ref().is_none_or(|record| record.score.centipawns().abs() < OVERWHELMING) {
            look.take(&ask(game, explainer));
        }
        if searches && look.record.is_none() {
            look.search(game, explainer, Effort::Quick)?;
        }
        Ok(look)
    }

    fn take(&mut self, answer: &Answer) {
        self.bounds = answer.bounds;
        if answer.moves[0].verdict.is_some() || answer.knows_every_move() {
            self.record = Some(Record::from(answer.moves[0]));
            self.effort = Effort::Full;
        }
    }

    pub fn search(&mut self, game: &Game, explainer: &mut Explainer, effort: Effort) -> Result<(), CoachError> {
        let work = |explainer: &mut Explainer| best_move(game, explainer);
        self.record = Some(match effort {
            Effort::Quick => explainer.quickly(work)?,
            Effort::Steady => explainer.steadily(work)?,
            Effort::Full => work(explainer)?,
        });
        self.effort = if explainer.limits.nodes.is_some() { effort } else { Effort::Full };
        Ok(())
    }
}

fn ask(game: &Game, explainer: &Explainer) -> Answer {
    let mut patience = Patience { thoroughness: 0, ..explainer.patience() };
    patience.detail = if men(game.position()) <= QUICK_MEN { Detail::Both } else { Detail::Results };
    if men(game.position()) > MAX_MEN {
        patience.wait = Wait::Briefly;
    }
    explainer.oracle().ask(game, &patience)
}

/// The score of the move that has ended the game, and its bounds.
pub fn ending(next: &Game) -> Option<(Score, Bounds)> {
    let verdict = if next.position().is_checkmate() { Verdict::Mates(1) } else { Verdict::Draw };
    let is_over = next.position().is_game_over() || next.is_drawn_by_rule(true);
    is_over.then(|| (Score::Proven(verdict), Outcome::from(verdict).into()))
}

/// Not every engine knows the rules that draw, so a draw that is one or two plies away is scored here.
fn best_move(game: &Game, explainer: &mut Explainer) -> Result<Record, CoachError> {
    let best = explainer.estimate(game, &[])?;
    // An opponent who stands better will not take a draw.
    if best.score.centipawns() < 0 {
        return Ok(drawing_move(game).map_or(best, |saving| draw(vec![saving])));
    }
    let Some(line) = line_to_draw(game, best.first()) else { return Ok(best) };
    let mut others = game.position().legal_moves();
    others.retain(|legal| line_to_draw(game, *legal).is_none());
    if others.is_empty() {
        return Ok(draw(line));
    }
    let other = explainer.estimate(game, &others)?;
    Ok(if other.score.centipawns() < 0 { draw(line) } else { other })
}

fn drawing_move(game: &Game) -> Option<Move> {
    game.position().legal_moves().into_iter().find(|&legal| game.after(legal).is_drawn_by_rule(true))
}

/// The move, if it draws by rule, or the move and a reply that does.
fn line_to_draw(game: &Game, legal: Move) -> Option<Vec<Move>> {
    let next = game.after(legal);
    if next.is_drawn_by_rule(true) { Some(vec![legal]) } else { Some(vec![legal, drawing_move(&next)?]) }
}

fn draw(line: Vec<Move>) -> Record {
    Record::new(Score::Proven(Verdict::Draw), line)
}
