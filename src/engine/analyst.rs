//! Whoever analyses: Torres or another engine, behind one interface.

use shakmaty::{Move, Position};
use torres_tablebase::Verdict;

use super::{Engine, EngineError, External, Limits, Record, Score};
use crate::rules::{Game, fen};

pub enum Analyst {
    Own(Box<Engine>),
    External(External),
}

impl Analyst {
    pub fn name(&self) -> &str {
        match self {
            Self::Own(_) => "Torres",
            Self::External(engine) => &engine.name,
        }
    }

    pub fn new_game(&mut self) -> Result<(), EngineError> {
        match self {
            Self::Own(engine) => engine.new_game(),
            Self::External(engine) => engine.new_game()?,
        }
        Ok(())
    }

    /// At least one and at most `count` moves, best first. Torres waits for its table, whatever the time limit.
    pub fn lines(&mut self, game: &Game, limits: &Limits, count: usize) -> Result<Vec<Record>, EngineError> {
        let position = game.position();
        if position.legal_moves().is_empty() {
            return Err(EngineError::GameOver(fen(position)));
        }
        match self {
            Self::Own(engine) => {
                engine.settings.lines = count;
                Ok(engine.analyse(game, limits)?.records)
            }
            Self::External(engine) => engine.lines(game, limits, count),
        }
    }

    pub fn best(&mut self, game: &Game, limits: &Limits) -> Result<Record, EngineError> {
        Ok(self.lines(game, limits, 1)?.swap_remove(0))
    }

    /// The record of one move, from a search of the position after it, which any engine can do.
    pub fn record(&mut self, game: &Game, limits: &Limits, legal: Move) -> Result<Record, EngineError> {
        let next = game.after(legal);
        if next.position().is_game_over() {
            let verdict = if next.position().is_checkmate() { Verdict::Mates(1) } else { Verdict::Draw };
            return Ok(Record::new(Score::Proven(verdict), vec![legal]));
        }
        Ok(self.best(&next, limits)?.before(legal))
    }
}
