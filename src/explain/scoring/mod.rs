//! How good a library is: its rates, its blind accuracy, its coverage and its episode score.

mod episodes;
mod vote;

use serde::Serialize;
pub use vote::Vote;

use self::episodes::EpisodeScore;
use super::{
    ExplainError, Library,
    fit::fit,
    pool::{Pair, Pool, Rates, Shortfall, Truth},
};

#[derive(Serialize)]
pub struct PairScore {
    pub pairs: usize,
    pub blind_accuracy: f64,
    /// The share of pairs that some motif fits.
    pub coverage: f64,
}

/// By how the second move falls short.
#[derive(Serialize)]
pub struct PairScores {
    pub slower: Option<PairScore>,
    pub slower_by_one: Option<PairScore>,
    pub no_win: Option<PairScore>,
}

#[derive(Serialize)]
pub struct MotifRates {
    pub name: String,
    #[serde(flatten)]
    pub rates: Rates,
}

#[derive(Serialize)]
pub struct Evaluation {
    pub pool: String,
    /// In each class, good and bad.
    pub positions: usize,
    #[serde(flatten)]
    pub pairs: PairScores,
    pub episodes: Option<EpisodeScore>,
    pub motifs: Vec<MotifRates>,
}

pub fn is_explained(pair: &Pair, truths: &[&Truth]) -> bool {
    truths
        .iter()
        .any(|truth| fit(pair.better.map(|scene| truth[scene]), pair.other.map(|scene| truth[scene])).is_some())
}

impl PairScores {
    pub fn new(pairs: &[Pair], truths: &[&Truth], vote: &Vote) -> Self {
        let of = |shortfall: Shortfall| {
            let own: Vec<&Pair> = pairs.iter().filter(|pair| pair.shortfall == shortfall).collect();
            let mean = |of: &dyn Fn(&Pair) -> f64| own.iter().map(|pair| of(pair)).sum::<f64>() / own.len() as f64;
            (!own.is_empty()).then(|| PairScore {
                pairs: own.len(),
                blind_accuracy: mean(&|pair| vote.credit(pair, truths)),
                coverage: mean(&|pair| f64::from(is_explained(pair, truths))),
            })
        };
        Self { slower: of(Shortfall::Slower), slower_by_one: of(Shortfall::SlowerByOne), no_win: of(Shortfall::NoWin) }
    }

    pub fn rows(&self) -> impl Iterator<Item = (&'static str, &PairScore)> {
        let all = [("slower", &self.slower), ("slower by one", &self.slower_by_one), ("no win", &self.no_win)];
        all.into_iter().filter_map(|(name, score)| Some((name, score.as_ref()?)))
    }
}

/// The vote's weights come from `training`, and all figures from `tested`. `step` hears the share done.
pub fn evaluate(
    library: &Library,
    training: &Pool,
    tested: &Pool,
    step: &dyn Fn(f64),
) -> Result<Evaluation, ExplainError> {
    let serving = library.serving(&tested.name);
    let (mut trained, mut truths, mut motifs) = (Vec::new(), Vec::new(), Vec::new());
    for (entry, _) in &serving {
        let measure = |pool: &Pool| pool.measure(&entry.motif).map_err(|cause| entry.rejection(cause));
        trained.push(measure(training)?);
        let truth = measure(tested)?;
        motifs.push(MotifRates { name: entry.name().into(), rates: tested.rates(&truth) });
        truths.push(truth);
        step(motifs.len() as f64 / serving.len() as f64);
    }
    let (trained, truths) = (Vec::from_iter(&trained), Vec::from_iter(&truths));
    let weighed: Vec<(&Truth, f64)> = truths.iter().zip(&serving).map(|(&truth, &(_, delta))| (truth, delta)).collect();
    Ok(Evaluation {
        pool: tested.name.clone(),
        positions: tested.good.len(),
        pairs: PairScores::new(&tested.pairs, &truths, &Vote::fit(&training.pairs, &trained)),
        episodes: episodes::score(&tested.episodes, &weighed),
        motifs,
    })
}
