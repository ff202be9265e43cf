//! Names the stones whose life or death depends on the move. Torres reads each capture out itself, and KataGo's ownership must
//! show that the move matters to them.

use super::line::Line;
use crate::{
    motif::stones,
    rules::{Color, Move, Points, Reading, written_line},
};

/// Stones count as dead or alive when KataGo's ownership is at least this far from 0.
const SURE: f64 = 0.4;
/// A capture is worth naming if the ownership of its stones falls by this much in all.
const LEAST_STAKE: f64 = 0.5;
/// A shorter chase is a plain capture.
const SHORTEST_LADDER: usize = 5;
/// Of a longer ladder, so many first moves are quoted.
const QUOTED_PLIES: usize = 5;
/// Fewer stones that die without a capture are no group.
const SMALLEST_GROUP: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Capture,
    Ladder,
    LifeAndDeath,
}

#[derive(Clone, Debug)]
pub struct Idea {
    pub theme: Theme,
    pub sentence: String,
    pub stones: Points,
    /// The moves that show it, from the start.
    pub line: Vec<Move>,
}

/// Up to two: what the worse move loses, and what the better one wins.
pub fn find(best: &Line, worse: &Line) -> Vec<Idea> {
    let mover = best.mover();
    let lost = lost_to_capture(best, worse).or_else(|| life_and_death(worse, best, mover));
    let won = won_by_capture(best, worse).or_else(|| life_and_death(best, worse, !mover));
    lost.into_iter().chain(won).collect()
}

fn is_dead(line: &Line, stones: Points, owner: Color) -> bool {
    line.analysis.ownership(stones, owner) <= -SURE
}

fn is_alive(line: &Line, stones: Points, owner: Color) -> bool {
    line.analysis.ownership(stones, owner) >= SURE
}

/// Of the chains that the opponent can capture after the worse move, the one on which that move has most effect.
fn lost_to_capture(best: &Line, worse: &Line) -> Option<Idea> {
    let (mover, start, reached) = (worse.mover(), &worse.positions[0], &worse.positions[1]);
    let mut losses = Vec::new();
    for chain in reached.stones(mover).parts().filter(|&chain| !is_alive(worse, chain, mover)) {
        let fall = best.analysis.ownership(chain, mover) - worse.analysis.ownership(chain, mover);
        // A stone that joins a doomed chain is wasted, even where the chain was lost anyway.
        let stake = fall.max(0.0) * chain.count() as f64 + (chain - start.occupied()).count() as f64;
        if stake >= LEAST_STAKE {
            losses.extend(reached.capture(chain.first()?, Reading::Ladder).map(|chase| (stake, chain, chase)));
        }
    }
    let (_, chain, chase) = losses.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let (played, named) = (worse.moves[0], stones(chain));
    let (theme, sentence) = match chase.len() {
        1 => (Theme::Capture, format!("{played} leaves {named} in atari: {} captures at {}.", !mover, chase[0])),
        ..SHORTEST_LADDER => {
            (Theme::Capture, format!("{played} lets {} capture {named}: {}.", !mover, quoted(!mover, &chase)))
        }
        _ => (Theme::Ladder, format!("{played} loses {named} to a ladder: {}.", quoted(!mover, &chase))),
    };
    Some(Idea { theme, sentence, stones: chain, line: [vec![played], chase].concat() })
}

/// The largest chain that the better move captures or dooms, and that lives after the worse.
fn won_by_capture(best: &Line, worse: &Line) -> Option<Idea> {
    let (mover, start, reached) = (best.mover(), &best.positions[0], &best.positions[1]);
    let is_spared = |chain| worse.positions[1].occupied().meets(chain) && !is_dead(worse, chain, !mover);
    let mut gains = Vec::new();
    for chain in start.stones(!mover).parts().filter(|&chain| is_dead(best, chain, !mover) && is_spared(chain)) {
        if reached.occupied().meets(chain) {
            gains.extend(reached.flight(chain.first()?, Reading::Ladder).map(|chase| (chain, chase)));
        } else {
            gains.push((chain, Vec::new()));
        }
    }
    let (chain, chase) = gains.into_iter().max_by_key(|(chain, _)| chain.count())?;
    let (played, named) = (best.moves[0], stones(chain));
    let line = [vec![played], chase].concat();
    let (theme, sentence) = match line.len() {
        1 => (Theme::Capture, format!("{played} captures {named}.")),
        ..SHORTEST_LADDER => (Theme::Capture, format!("{played} leaves {named} no escape: {}.", quoted(mover, &line))),
        _ => (Theme::Ladder, format!("{played} catches {named} in a ladder: {}.", quoted(mover, &line))),
    };
    Some(Idea { theme, sentence, stones: chain, line })
}

fn quoted(first: Color, chase: &[Move]) -> String {
    match chase.last().filter(|_| chase.len() > QUOTED_PLIES + 2) {
        Some(last) => format!("{}, and so on to the capture at {last}", written_line(first, &chase[..QUOTED_PLIES])),
        None => written_line(first, chase),
    }
}

/// The owner's stones that KataGo expects to die in one line and to live in the other.
fn life_and_death(fatal: &Line, other: &Line, owner: Color) -> Option<Idea> {
    let standing = |chain: Points| [fatal, other].iter().all(|line| line.positions[1].stones(owner).meets(chain));
    let turns = |&chain: &Points| standing(chain) && is_dead(fatal, chain, owner) && is_alive(other, chain, owner);
    let group = Points::from_iter(fatal.positions[0].stones(owner).parts().filter(turns));
    let (named, dies, lives) = (stones(group), fatal.moves[0], other.moves[0]);
    (group.count() >= SMALLEST_GROUP).then(|| Idea {
        theme: Theme::LifeAndDeath,
        sentence: format!("KataGo expects {owner} to lose {named} after {dies}, and to keep them after {lives}."),
        stones: group,
        line: fatal.moves.clone(),
    })
}
