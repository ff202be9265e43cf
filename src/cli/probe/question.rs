//! What `probe` asks: the oracle for the results, and the search for those that stay open.

use shakmaty::Move;
use torres_oracle::{Answer, Obstacle, Oracle, Patience};
use torres_rules::Game;
use torres_tablebase::Error;

use crate::{
    cli::common::{Fallible, warn},
    engine::{Engine, Limits, Score},
};

/// For all the open moves together.
const NODES: u64 = 1_000_000;

pub struct Question<'a> {
    pub oracle: &'a Oracle,
    pub patience: Patience,
    pub wants_estimates: bool,
}

impl Question<'_> {
    /// Warns of any trouble on the way, and fails if the source that should have the position does not.
    pub fn ask(&self, game: &Game) -> Fallible<Answer> {
        let answer = self.oracle.ask(game, &self.patience);
        let is_beyond_reach = |cause: &&Obstacle| matches!(cause, Obstacle::Tables(Error::TooManyMen { .. }));
        let refusal = answer.open.as_ref().filter(|cause| answer.source.is_none() && !is_beyond_reach(cause));
        for trouble in &answer.trouble {
            if Some(trouble) != refusal {
                warn(trouble);
            }
        }
        match refusal {
            Some(cause) => Err(cause.clone().into()),
            None => Ok(answer),
        }
    }

    /// The search's score for each move of which no source has the result, best first. None if the position's own result is
    /// proven.
    pub fn estimates(&self, game: &Game, answer: &Answer) -> Vec<(Move, Score)> {
        let open = answer.moves.iter().filter(|proven| proven.verdict.is_none() && proven.on_board.is_none());
        let moves = Vec::from_iter(open.map(|proven| proven.legal));
        if !self.wants_estimates || moves.is_empty() || answer.bounds.exact().is_some() {
            return Vec::new();
        }
        let (count, limits) = (moves.len(), Limits { moves, nodes: Some(NODES), ..Limits::default() });
        let records = Engine::new(self.oracle.clone()).estimate(game, &limits, count);
        records.into_iter().map(|record| (record.first(), record.score)).collect()
    }
}
