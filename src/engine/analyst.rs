//! Whoever analyses: Torres or another engine, behind one interface.

use shakmaty::{Move, Position};
use torres_process::ProcessError;
use torres_rules::{Game, fen};
use torres_tablebase::Verdict;

use super::{
    limits::Limits,
    record::{Record, Score},
};

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error(transparent)]
    Process(#[from] ProcessError),
    #[error("the engine has no option '{0}'")]
    NoSuchOption(String),
    #[error("the engine answered '{answer}' in {fen}, which is not a legal move")]
    BadMove { answer: String, fen: String },
    #[error("the game is over in {0}")]
    GameOver(String),
    #[error(transparent)]
    Tablebase(#[from] torres_tablebase::Error),
}

pub trait Analyst: Send {
    fn name(&self) -> &str;

    fn new_game(&mut self) -> Result<(), EngineError>;

    /// The best `count` of the moves that the limits allow, or all if they are fewer. The engine's choice is first.
    ///
    /// # Errors
    ///
    /// If there is no legal move, or the engine fails.
    fn lines(&mut self, game: &Game, limits: &Limits, count: usize) -> Result<Vec<Record>, EngineError>;

    fn best(&mut self, game: &Game, limits: &Limits) -> Result<Record, EngineError> {
        Ok(self.lines(game, limits, 1)?.swap_remove(0))
    }

    /// The record of one move, from a search of the position after it, which any engine can do.
    fn record(&mut self, game: &Game, limits: &Limits, legal: Move) -> Result<Record, EngineError> {
        let next = game.after(legal);
        if next.position().is_game_over() {
            let verdict = if next.position().is_checkmate() { Verdict::Mates(1) } else { Verdict::Draw };
            return Ok(Record::new(Score::Proven(verdict), vec![legal]));
        }
        Ok(self.best(&next, limits)?.before(legal))
    }
}

pub fn require_a_move(game: &Game) -> Result<(), EngineError> {
    let position = game.position();
    if position.legal_moves().is_empty() { Err(EngineError::GameOver(fen(position))) } else { Ok(()) }
}
