//! The blind vote: motifs pick the better of two lines without being told, with weights fitted on training pairs.

use crate::{
    fit::READINGS,
    pool::{Pair, Truth},
};

const PASSES: usize = 30;
const LEARNING_RATE: f32 = 0.3;
const DECAY: f32 = 1e-3;

/// A weight for each motif at each reading. There is no constant term, so swapping the lines swaps the answer.
pub struct Vote(Vec<f32>);

/// Where the lines differ: a weight's index, and 1 if the motif holds in the better line or -1 if in the other.
fn differences(pair: &Pair, truths: &[&Truth]) -> Vec<(usize, f32)> {
    let difference = |place: usize| {
        let (truth, step) = (truths[place / READINGS], place % READINGS);
        (place, f32::from(truth[pair.better[step]]) - f32::from(truth[pair.other[step]]))
    };
    (0..truths.len() * READINGS).map(difference).filter(|&(_, sign)| sign != 0.0).collect()
}

impl Vote {
    /// Logistic regression, by AdaGrad.
    pub fn fit(pairs: &[Pair], truths: &[&Truth]) -> Self {
        let mut rows: Vec<_> = pairs.iter().map(|pair| differences(pair, truths)).collect();
        let mut vote = Self(vec![0.0; truths.len() * READINGS]);
        let mut squares = vec![1e-3; vote.0.len()];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..PASSES {
            rng.shuffle(&mut rows);
            for row in &rows {
                let doubt = 1.0 / (1.0 + vote.sum(row).exp());
                for &(place, sign) in row {
                    let slope = doubt * sign - DECAY * vote.0[place];
                    squares[place] += slope * slope;
                    vote.0[place] += LEARNING_RATE * slope / f32::sqrt(squares[place]);
                }
            }
        }
        vote
    }

    fn sum(&self, row: &[(usize, f32)]) -> f32 {
        row.iter().map(|&(place, sign)| self.0[place] * sign).sum()
    }

    /// 1 if the vote picks the better line, 0 if the other, and a half for a tie.
    pub(crate) fn credit(&self, pair: &Pair, truths: &[&Truth]) -> f64 {
        match self.sum(&differences(pair, truths)) {
            0.0 => 0.5,
            sum => f64::from(sum > 0.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pool::Shortfall;

    #[test]
    fn noise_votes_no_better_than_chance_and_a_true_motif_is_always_right() {
        let pair = |i: usize| Pair { better: [2 * i; 4], other: [2 * i + 1; 4], shortfall: Shortfall::Slower };
        let pairs: Vec<Pair> = (0..4000).map(pair).collect();
        let mut rng = fastrand::Rng::with_seed(2);
        let (noise, sign): (Truth, Truth) = (0..8000).map(|scene| (rng.bool(), scene % 2 == 0)).unzip();
        let accuracy = |truths: &[&Truth]| {
            let vote = Vote::fit(&pairs[..2000], truths);
            pairs[2000..].iter().map(|pair| vote.credit(pair, truths)).sum::<f64>() / 2000.0
        };
        assert!((accuracy(&[&noise]) - 0.5).abs() < 0.03);
        assert_eq!((accuracy(&[]), accuracy(&[&noise, &sign])), (0.5, 1.0));
    }
}
