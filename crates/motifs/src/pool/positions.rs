//! A pool's positions, sorted into good and bad, and a motif's rates in them.

use std::collections::HashMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Flaw, Motif, READINGS, Scene};

/// The name of every pool that comes from games. An ending's pool has the ending's name.
pub const GAMES: &str = "games";
pub const TACTICS: &str = "tactics";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Training,
    HeldOut,
    All,
}

impl Part {
    /// One number in five is held out.
    pub fn has(self, number: u64) -> bool {
        self == Self::All || number.is_multiple_of(5) == (self == Self::HeldOut)
    }
}

/// In what way the second move of a pair is worse than the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    Slower,
    SlowerByOne,
    NoWin,
    /// It loses, where the better move draws.
    Loses,
}

impl Shortfall {
    pub const ALL: [Self; 4] = [Self::Slower, Self::SlowerByOne, Self::NoWin, Self::Loses];

    /// The words that complete "a move that is ...".
    pub fn name(self) -> &'static str {
        ["slower", "slower by one", "no win", "losing"][self as usize]
    }
}

/// The positions that motifs are tested on in two lines from one start, as indices into [`Pool::scenes`].
pub struct Pair {
    pub better: [usize; READINGS],
    pub other: [usize; READINGS],
    pub shortfall: Shortfall,
}

/// Indices into [`Pool::scenes`]. A motif is chosen on the first four good and bad ones, and tested on the rest.
pub struct Episode {
    pub good: Vec<usize>,
    pub bad: Vec<usize>,
    pub near_misses: Vec<usize>,
}

pub struct Pool<S> {
    pub name: String,
    /// No two alike, and all with White as the player.
    pub scenes: Vec<S>,
    places: HashMap<u64, usize>,
    pub good: Vec<usize>,
    pub bad: Vec<usize>,
    pub pairs: Vec<Pair>,
    pub episodes: Vec<Episode>,
}

/// Whether a motif holds in each scene of a pool.
pub type Truth = Vec<bool>;

/// The shares of good and of bad positions in which a motif holds.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Rates {
    pub good: f64,
    pub bad: f64,
}

impl Rates {
    pub fn delta(self) -> f64 {
        self.good - self.bad
    }
}

impl<S: Scene> Pool<S> {
    pub fn named(name: String) -> Self {
        let (good, bad, pairs, episodes) = Default::default();
        Self { name, scenes: Vec::new(), places: HashMap::new(), good, bad, pairs, episodes }
    }

    /// Adds the scene unless it is there already, and returns its index. Its player must be White on the real board.
    pub fn place(&mut self, scene: S) -> usize {
        *self.places.entry(scene.key()).or_insert_with(|| {
            self.scenes.push(scene);
            self.scenes.len() - 1
        })
    }

    /// The pool whose good and bad positions are those of this one's episodes.
    pub fn into_tactics(self) -> Self {
        let mut pool = Self::named(TACTICS.into());
        for episode in &self.episodes {
            let mut places =
                |scenes: &[usize]| Vec::from_iter(scenes.iter().map(|&scene| pool.place(self.scenes[scene].clone())));
            let (good, bad, near_misses) = (places(&episode.good), places(&episode.bad), places(&episode.near_misses));
            pool.good.extend(&good);
            pool.bad.extend(&bad);
            pool.episodes.push(Episode { good, bad, near_misses });
        }
        pool
    }

    pub(crate) fn measure(&self, motif: &Motif<S>) -> Result<Truth, Flaw> {
        self.scenes.par_iter().map(|scene| motif.holds(scene)).collect()
    }

    /// The motif's rates, rounded to four decimals.
    pub(crate) fn rates(&self, truth: &Truth) -> Rates {
        let rate = |class: &[usize]| {
            (1e4 * class.iter().filter(|&&scene| truth[scene]).count() as f64 / class.len().max(1) as f64).round() / 1e4
        };
        Rates { good: rate(&self.good), bad: rate(&self.bad) }
    }
}
