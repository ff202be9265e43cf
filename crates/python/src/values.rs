//! The oracle's answers as python-chess's integers and moves.

use std::time::Duration;

use shakmaty::{Chess, Move, Position};
use torres_oracle::{Detail, Obstacle, Oracle, Patience, Wait, Work};
use torres_tablebase::{Dtm, Dtz, Error, Game, MAX_MEN, Metric};

/// For a side that is mated, Syzygy has a distance of -1, and Gaviota one of 0.
pub fn value(oracle: &Oracle, patience: &Patience, position: &Chess, metric: Metric) -> Result<i16, Obstacle> {
    Ok(match metric {
        Metric::Wdl => oracle.wdl(position, patience)? as i16,
        Metric::Dtz => match oracle.dtz(position, patience)? {
            Dtz::Win(plies) => plies as i16,
            Dtz::Draw => 0,
            Dtz::Loss(plies) => -(plies.max(1) as i16),
        },
        Metric::Dtm => match oracle.dtm(position, patience)? {
            Dtm::Win(plies) => plies as i16,
            Dtm::Draw => 0,
            Dtm::Loss(plies) => -(plies as i16),
        },
    })
}

/// The least and the most that the result can be, each as -2, 0 or 2.
pub fn bounds(oracle: &Oracle, patience: &Patience, game: &Game, proof_time: Duration) -> (i32, i32) {
    let patience = Patience { detail: Detail::Results, proof_time, thoroughness: 0, ..patience.clone() };
    let bounds = oracle.ask(game, &patience).bounds;
    (2 * bounds.at_least.sign(), 2 * bounds.at_most.sign())
}

pub fn best_moves(oracle: &Oracle, patience: &Patience, game: &Game) -> Result<Vec<Move>, Obstacle> {
    let mut answer = oracle.ask(game, patience);
    let can_solve = matches!(answer.next, Some(Work::QuickSolve | Work::LongSolve | Work::SpareSolve));
    if can_solve && patience.wait == Wait::Never {
        Err(Error::NotSolved.into())
    } else if answer.is_complete() {
        let best = answer.moves.iter().map(|proven| proven.verdict).max();
        answer.moves.retain(|proven| Some(proven.verdict) == best);
        Ok(answer.moves.iter().map(|proven| proven.legal).collect())
    } else if answer.knows_every_move() {
        Ok(answer.safest())
    } else {
        let men = game.position().board().occupied().count();
        Err(answer.trouble.pop().unwrap_or(Error::TooManyMen { men, limit: MAX_MEN }.into()))
    }
}
