//! Makes an episode, a test case for motifs: many continuations of a good move and of a bad one.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

/// A motif is chosen on `SHOWN` good and `SHOWN` bad positions, then tested on `HIDDEN` others of each kind.
pub const SHOWN: usize = 4;
pub const HIDDEN: usize = 8;

/// An episode's positions as text. The player has just moved in each. A near miss follows the good move and then a
/// later mistake.
#[derive(Default, Deserialize, Serialize)]
pub struct Written {
    pub good: Vec<String>,
    pub bad: Vec<String>,
    pub near_misses: Vec<String>,
}

/// A kind of move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Best,
    Sound,
    Mistake,
}

type Play<'a, P, E> = dyn FnMut(&P, Choice, &mut Rng) -> Result<Option<P>, E> + 'a;

struct Players<'a, P, E> {
    play: &'a mut Play<'a, P, E>,
    write: &'a dyn Fn(&P, bool) -> Option<String>,
    rng: Rng,
}

impl<P: Clone, E> Players<'_, P, E> {
    fn play(&mut self, position: &P, choice: Choice) -> Result<Option<P>, E> {
        (self.play)(position, choice, &mut self.rng)
    }

    /// `None` if the game ends first.
    fn play_soundly(&mut self, from: &P, plies: usize) -> Result<Option<P>, E> {
        let mut position = from.clone();
        for _ in 0..plies {
            let Some(next) = self.play(&position, Choice::Sound)? else { return Ok(None) };
            position = next;
        }
        Ok(Some(position))
    }

    fn onward(&mut self, from: &P) -> Result<Option<P>, E> {
        let plies = 2 * self.rng.usize(1..=4);
        self.play_soundly(from, plies)
    }

    /// A near miss: the good line, then a mistake, then the reply and one more move.
    fn spoiled(&mut self, from: &P) -> Result<Option<P>, E> {
        let plies = 2 * self.rng.usize(1..=2) + 1;
        let Some(late) = self.play_soundly(from, plies)? else { return Ok(None) };
        self.play(&late, Choice::Mistake)?.map_or(Ok(None), |position| self.play_soundly(&position, 2))
    }

    /// `count` different positions from `make`, or `None` if four times as many tries do not find them.
    fn collect(
        &mut self,
        count: usize,
        is_good: bool,
        make: impl Fn(&mut Self) -> Result<Option<P>, E>,
    ) -> Result<Option<Vec<String>>, E> {
        let mut found = Vec::new();
        for _ in 0..4 * count {
            let Some(written) = make(self)?.and_then(|position| (self.write)(&position, is_good)) else { continue };
            if !found.contains(&written) {
                found.push(written);
            }
            if found.len() == count {
                self.rng.shuffle(&mut found);
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// `play` makes a move of the given kind, if there is one. `write` is told whether a position should be good, and
/// returns its notation, or `None` if it is not as it should be. The result is `None` if no mistake is found at the
/// start, or too few different continuations.
pub fn make_episode<P: Clone, E>(
    start: &P,
    seed: u64,
    mut play: impl FnMut(&P, Choice, &mut Rng) -> Result<Option<P>, E>,
    write: impl Fn(&P, bool) -> Option<String>,
) -> Result<Option<Written>, E> {
    let mut players = Players { play: &mut play, write: &write, rng: Rng::with_seed(seed) };
    let best = players.play(start, Choice::Best)?;
    let Some((best, mistaken)) = best.zip(players.play(start, Choice::Mistake)?) else { return Ok(None) };
    let Some(good) = players.collect(SHOWN + HIDDEN, true, |p| p.onward(&best))? else { return Ok(None) };
    let Some(bad) = players.collect(SHOWN + HIDDEN, false, |p| p.onward(&mistaken))? else { return Ok(None) };
    Ok(players.collect(HIDDEN, false, |p| p.spoiled(&best))?.map(|near_misses| Written { good, bad, near_misses }))
}
