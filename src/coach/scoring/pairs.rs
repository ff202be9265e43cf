//! The blind accuracy and the coverage, beside their baselines.

use serde::Serialize;
use torres_motifs::{
    pool::{Pair, Shortfall},
    scoring::{Evaluation, Vote, VoteScore},
};

use super::baseline::{smaller_box, unseen};
use crate::coach::pool::Pool;

#[derive(Serialize)]
pub struct PairScore {
    #[serde(flatten)]
    pub motifs: VoteScore,
    /// The accuracy of the baseline.
    pub smaller_box: f64,
    /// The same figures from only those readings that training never saw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unseen: Option<Box<PairScore>>,
}

/// By how the second move falls short.
#[derive(Default, Serialize)]
pub struct PairScores {
    pub slower: Option<PairScore>,
    pub slower_by_one: Option<PairScore>,
    pub no_win: Option<PairScore>,
    pub loses: Option<PairScore>,
}

impl PairScores {
    /// The vote's weights come from the training pool, and all figures from the tested one.
    pub fn new((training, trained): (&Pool, &Evaluation), (pool, tested): (&Pool, &Evaluation)) -> Self {
        let [trained, truths] = [trained, tested].map(|part| Vec::from_iter(part.motifs.iter().map(|m| &m.truth)));
        let (vote, unseen) = (Vote::fit(&training.pairs, &trained), unseen(training, pool));
        let score = |pairs: &[Pair], shortfall: Shortfall| {
            let own: Vec<&Pair> = pairs.iter().filter(|pair| pair.shortfall == shortfall).collect();
            let motifs = VoteScore::new(&vote, &own, &truths)?;
            let smaller_box = own.iter().map(|pair| smaller_box(pool, pair)).sum::<f64>() / own.len() as f64;
            Some(PairScore { motifs, smaller_box, unseen: None })
        };
        let of = |shortfall| {
            Some(PairScore { unseen: score(&unseen, shortfall).map(Box::new), ..score(&pool.pairs, shortfall)? })
        };
        Self {
            slower: of(Shortfall::Slower),
            slower_by_one: of(Shortfall::SlowerByOne),
            no_win: of(Shortfall::NoWin),
            loses: of(Shortfall::Loses),
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = (&'static str, &PairScore)> {
        let scores = [&self.slower, &self.slower_by_one, &self.no_win, &self.loses];
        Shortfall::ALL
            .into_iter()
            .zip(scores)
            .filter_map(|(shortfall, score)| Some((shortfall.name(), score.as_ref()?)))
    }
}
