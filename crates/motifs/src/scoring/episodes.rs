//! The episode score: how well a motif chosen on a few of an episode's positions classifies the others.

use serde::Serialize;

use crate::{
    fit::{READINGS, fit},
    pool::{Episode, Truth},
};

const COIN_FLIPS: usize = 200;

#[derive(Serialize)]
pub struct EpisodeScore {
    pub count: usize,
    /// An episode that no motif fits scores 0.
    pub score: f64,
    pub standard_error: f64,
    /// The share of episodes that some motif fits.
    pub answered: f64,
    /// The score of random answers in the same episodes.
    pub coin_flip: f64,
}

/// The lowest of three accuracies on the test positions: the good ones, the bad ones and the near misses.
fn worst_accuracy(episode: &Episode, mut holds: impl FnMut(usize) -> bool) -> f64 {
    let classes = [(&episode.good[READINGS..], true), (&episode.bad[READINGS..], false), (&episode.near_misses, false)];
    let accuracy = |(scenes, wanted): (&[usize], bool)| {
        scenes.iter().filter(|&&scene| holds(scene) == wanted).count() as f64 / scenes.len() as f64
    };
    classes.into_iter().map(accuracy).fold(1.0, f64::min)
}

/// Each motif comes with its delta. The one chosen is the one that an explanation would put first.
pub fn score(episodes: &[Episode], motifs: &[(&Truth, f64)]) -> Option<EpisodeScore> {
    let answer = |episode: &Episode| {
        let weighed = motifs.iter().filter_map(|&(truth, delta)| {
            let [good, bad] = [&episode.good, &episode.bad].map(|side| std::array::from_fn(|i| truth[side[i]]));
            Some((truth, fit(good, bad)? * delta))
        });
        weighed.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(truth, _)| worst_accuracy(episode, |scene| truth[scene]))
    };
    let answers: Vec<Option<f64>> = episodes.iter().map(answer).collect();
    let mean = |of: &dyn Fn(Option<f64>) -> f64| answers.iter().map(|&a| of(a)).sum::<f64>() / answers.len() as f64;
    let score = mean(&|answer| answer.unwrap_or(0.0));
    let mut rng = fastrand::Rng::with_seed(1);
    let flips = episodes.iter().cycle().take(episodes.len() * COIN_FLIPS);
    (!episodes.is_empty()).then(|| EpisodeScore {
        count: episodes.len(),
        score,
        standard_error: (mean(&|answer| (answer.unwrap_or(0.0) - score).powi(2)) / episodes.len() as f64).sqrt(),
        answered: mean(&|answer| f64::from(answer.is_some())),
        coin_flip: flips.map(|e| worst_accuracy(e, |_| rng.bool())).sum::<f64>() / (episodes.len() * COIN_FLIPS) as f64,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chosen_motif_scores_its_worst_hidden_accuracy() {
        let episodes = [Episode { good: (0..12).collect(), bad: (12..24).collect(), near_misses: (24..32).collect() }];
        let fooled_twice: Truth = (0..32).map(|scene| !(12..30).contains(&scene)).collect();
        let shown_only: Truth = (0..32).map(|scene| scene < 4).collect();
        let of = |motifs: &[(&Truth, f64)]| score(&episodes, motifs).unwrap();
        assert_eq!(of(&[(&fooled_twice, 0.2), (&shown_only, 0.1)]).score, 0.75);
        assert_eq!(of(&[(&fooled_twice, 0.1), (&shown_only, 0.2)]).score, 0.0);
        assert_eq!(of(&[(&vec![true; 32], 0.9)]).answered, 0.0);
        assert!((of(&[]).coin_flip - 0.35).abs() < 0.03);
    }
}
