//! What keeps the blind vote's figure honest: a simple rule to beat, and readings that training never saw.

use std::{cmp::Ordering, collections::HashSet};

use shakmaty::{Color, Position};
use torres_motifs::{
    READINGS,
    pool::{Pair, Shortfall},
};

use crate::coach::pool::{Pool, symmetry_class};

/// The credit of the rule that the winner's better line leaves the defending king less room, and the defender's more.
pub fn smaller_box(pool: &Pool, pair: &Pair) -> f64 {
    let defends = pair.shortfall == Shortfall::Loses;
    let room = |line: [usize; READINGS]| -> usize {
        line.iter().map(|&scene| pool.scenes[scene].room(Color::from_white(defends)).count()).sum()
    };
    match room(pair.better).cmp(&room(pair.other)) {
        Ordering::Equal => 0.5,
        order => f64::from(order.is_gt() == defends),
    }
}

/// The tested pairs, blind at each step where either reading, or a mirror image of it, occurs in training.
pub fn unseen(training: &Pool, tested: &Pool) -> Vec<Pair> {
    let classes =
        |pool: &Pool| Vec::from_iter(pool.scenes.iter().map(|scene| symmetry_class(scene.position().board())));
    let (seen, classes): (HashSet<u64>, _) = (classes(training).into_iter().collect(), classes(tested));
    let mut pairs = Vec::new();
    for &Pair { better, mut other, shortfall } in &tested.pairs {
        for step in 0..READINGS {
            if seen.contains(&classes[better[step]]) || seen.contains(&classes[other[step]]) {
                other[step] = better[step];
            }
        }
        if other != better {
            pairs.push(Pair { better, other, shortfall });
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use torres_motifs::pool::Part;

    use super::*;
    use crate::{
        coach::pool::{Aim, of_ending},
        testing::TABLES,
    };

    #[test]
    fn nothing_of_a_pool_is_unseen_by_itself_and_the_smaller_box_beats_guessing() {
        let [training, tested] = [Part::Training, Part::HeldOut]
            .map(|part| of_ending(&"KRK".parse().unwrap(), Aim::Win, &TABLES, part, 200).unwrap());
        assert!(unseen(&tested, &tested).is_empty() && !unseen(&training, &tested).is_empty());
        let credit: f64 = tested.pairs.iter().map(|pair| smaller_box(&tested, pair)).sum();
        assert!(credit > 0.7 * tested.pairs.len() as f64, "{credit}");
    }
}
