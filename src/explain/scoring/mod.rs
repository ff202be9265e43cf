//! How good a library is: its rates, its blind accuracy, its coverage and its episode score.

mod baseline;
mod episodes;
mod vote;

use serde::Serialize;
pub use vote::Vote;

use self::{
    baseline::{smaller_box, unseen},
    episodes::EpisodeScore,
};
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
    /// The accuracy of the baseline.
    pub smaller_box: f64,
    /// The same figures from only those readings that training never saw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unseen: Option<Box<PairScore>>,
}

/// By how the second move falls short.
#[derive(Serialize)]
pub struct PairScores {
    pub slower: Option<PairScore>,
    pub slower_by_one: Option<PairScore>,
    pub no_win: Option<PairScore>,
    pub loses: Option<PairScore>,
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
    pub fn new(pool: &Pool, unseen: &[Pair], truths: &[&Truth], vote: &Vote) -> Self {
        let score = |pairs: &[Pair], shortfall: Shortfall| {
            let own: Vec<&Pair> = pairs.iter().filter(|pair| pair.shortfall == shortfall).collect();
            let mean = |of: &dyn Fn(&Pair) -> f64| own.iter().map(|pair| of(pair)).sum::<f64>() / own.len() as f64;
            (!own.is_empty()).then(|| PairScore {
                pairs: own.len(),
                blind_accuracy: mean(&|pair| vote.credit(pair, truths)),
                coverage: mean(&|pair| f64::from(is_explained(pair, truths))),
                smaller_box: mean(&|pair| smaller_box(pool, pair)),
                unseen: None,
            })
        };
        let of = |shortfall| {
            Some(PairScore { unseen: score(unseen, shortfall).map(Box::new), ..score(&pool.pairs, shortfall)? })
        };
        Self {
            slower: of(Shortfall::Slower),
            slower_by_one: of(Shortfall::SlowerByOne),
            no_win: of(Shortfall::NoWin),
            loses: of(Shortfall::Loses),
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = (&'static str, &PairScore)> {
        let all = [
            ("slower", &self.slower),
            ("slower by one", &self.slower_by_one),
            ("no win", &self.no_win),
            ("losing", &self.loses),
        ];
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
    // An episode is about a mistake, so its motifs are those that would explain one.
    let mut weighed = Vec::new();
    for (entry, delta) in
        library.serving(library.pool_for_mistakes()).into_iter().filter(|_| !tested.episodes.is_empty())
    {
        weighed.push((tested.measure(&entry.motif).map_err(|cause| entry.rejection(cause))?, delta));
    }
    let weighed: Vec<(&Truth, f64)> = weighed.iter().map(|(truth, delta)| (truth, *delta)).collect();
    Ok(Evaluation {
        pool: tested.name.clone(),
        positions: tested.good.len(),
        pairs: PairScores::new(tested, &unseen(training, tested), &truths, &Vote::fit(&training.pairs, &trained)),
        episodes: episodes::score(&tested.episodes, &weighed),
        motifs,
    })
}
