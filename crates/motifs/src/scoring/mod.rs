//! How good a library is: its rates, its blind accuracy, its coverage and its episode score.

mod episodes;
mod vote;

use serde::Serialize;
pub use vote::Vote;

use self::episodes::EpisodeScore;
use crate::{
    Entry, Library, Rejection, Scene,
    fit::fit,
    pool::{Pair, Pool, Rates, Truth},
};

#[derive(Serialize)]
pub struct MotifRates {
    pub name: String,
    #[serde(flatten)]
    pub rates: Rates,
    #[serde(skip)]
    pub truth: Truth,
}

#[derive(Serialize)]
pub struct Evaluation {
    pub pool: String,
    /// The number of good positions. There are as many bad ones.
    pub positions: usize,
    pub episodes: Option<EpisodeScore>,
    pub motifs: Vec<MotifRates>,
}

#[derive(Serialize)]
pub struct VoteScore {
    pub pairs: usize,
    pub blind_accuracy: f64,
    /// The share of pairs that some motif fits.
    pub coverage: f64,
}

impl VoteScore {
    /// `None` if there are no pairs.
    pub fn new(vote: &Vote, pairs: &[&Pair], truths: &[&Truth]) -> Option<Self> {
        let mean = |of: &dyn Fn(&Pair) -> f64| pairs.iter().map(|pair| of(pair)).sum::<f64>() / pairs.len() as f64;
        (!pairs.is_empty()).then(|| Self {
            pairs: pairs.len(),
            blind_accuracy: mean(&|pair| vote.credit(pair, truths)),
            coverage: mean(&|pair| f64::from(is_explained(pair, truths))),
        })
    }
}

pub(crate) fn is_explained(pair: &Pair, truths: &[&Truth]) -> bool {
    truths
        .iter()
        .any(|truth| fit(pair.better.map(|scene| truth[scene]), pair.other.map(|scene| truth[scene])).is_some())
}

fn measure<S: Scene>(entry: &Entry<S>, pool: &Pool<S>) -> Result<Truth, Rejection> {
    pool.measure(&entry.motif).map_err(|cause| entry.rejection(cause))
}

/// Measures the library on a pool. `step` is called with the progress, from 0 to 1.
pub fn evaluate<S: Scene>(library: &Library<S>, pool: &Pool<S>, step: &dyn Fn(f64)) -> Result<Evaluation, Rejection> {
    let (serving, mut motifs) = (library.serving(&pool.name), Vec::new());
    for (entry, _) in &serving {
        let truth = measure(entry, pool)?;
        motifs.push(MotifRates { name: entry.name().into(), rates: pool.rates(&truth), truth });
        step(motifs.len() as f64 / serving.len() as f64);
    }
    // An episode is about a mistake, so its motifs are those that would explain one.
    let mut weighed = Vec::new();
    for (entry, delta) in library.serving(library.pool_for_mistakes()).into_iter().filter(|_| !pool.episodes.is_empty())
    {
        weighed.push(match serving.iter().position(|(measured, _)| std::ptr::eq(*measured, entry)) {
            Some(place) => (motifs[place].truth.clone(), delta),
            None => (measure(entry, pool)?, delta),
        });
    }
    let weighed: Vec<(&Truth, f64)> = weighed.iter().map(|(truth, delta)| (truth, *delta)).collect();
    let episodes = episodes::score(&pool.episodes, &weighed);
    Ok(Evaluation { pool: pool.name.clone(), positions: pool.good.len(), episodes, motifs })
}
