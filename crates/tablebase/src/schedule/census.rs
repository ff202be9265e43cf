//! Solves whole endings, and adds up their slices.

use std::time::Duration;

use shakmaty::{Color, Square};

use super::{access::Access, plan, run::Run};
use crate::{
    Error, LongestMate, Material, Metric, Statistics,
    index::Slice,
    solver::Tables,
    storage::{Keep, Key, Summary},
};

fn tables_of(ending: &Material, attacker: Color, metric: Metric) -> Vec<Key> {
    let slices = ending.attacked_by(attacker).map_or(Vec::new(), |half| Slice::all_of(&half));
    slices.into_iter().map(|slice| Key { slice, metric }).collect()
}

fn outcome(run: &Run<'_>, key: Key) -> Result<(Summary, Duration), Error> {
    run.outcome(plan::to_solve(key)).map_or_else(|| Ok((*run.get(key)?.summary(), Duration::ZERO)), Ok)
}

impl Access {
    /// Solves every result and, for [`Metric::Dtm`], every distance to mate.
    pub fn statistics(&self, endings: &[Material], metric: Metric) -> Result<Vec<Statistics>, Error> {
        endings.iter().try_for_each(|ending| self.store.admit(ending.men()))?;
        let halves: Vec<[Vec<Key>; 2]> =
            endings.iter().map(|ending| Color::ALL.map(|side| tables_of(ending, side, metric))).collect();
        let targets = halves.as_flattened().concat();
        let Some(&largest) = targets.iter().max_by_key(|key| key.slice.men_count()) else {
            return Ok(vec![Statistics::default(); endings.len()]);
        };
        let mut access = self.clone();
        access.keep = if metric == Metric::Dtm { Keep::ResultsAndDistances } else { Keep::Results };
        access.solve(largest, |run| {
            run.solve_all(&targets)?;
            let mut slow = Vec::new();
            for &key in &targets {
                if !outcome(run, key)?.0.gives_results(metric) {
                    slow.push(Key { metric: Metric::Wdl, ..key });
                }
            }
            run.solve_all(&slow)?;
            halves.iter().map(|halves| add_up(run, halves)).collect()
        })
    }
}

fn add_up(run: &Run<'_>, halves: &[Vec<Key>; 2]) -> Result<Statistics, Error> {
    let (mut statistics, mut legal) = (Statistics::default(), [0; 2]);
    for (attacker, keys) in Color::ALL.into_iter().zip(halves).filter(|(_, keys)| !keys.is_empty()) {
        // A symmetric ending has one table for both sides.
        let is_repeat = attacker.is_black() && halves[0] == halves[1];
        let mut longest = (0, None);
        legal = [0; 2];
        for &key in keys {
            let (mates, mut took) = outcome(run, key)?;
            // In a table's own colours, the attacker is White.
            legal[attacker as usize] += mates.legal.white;
            legal[!attacker as usize] += mates.legal.black;
            statistics.to_move[attacker].wins += mates.won.white;
            statistics.to_move[!attacker].losses += mates.won.black;
            if mates.has_slow_wins() {
                let (zeroing, also) = outcome(run, Key { metric: Metric::Wdl, ..key })?;
                debug_assert_eq!(zeroing.won, mates.won, "both metrics find the same wins");
                statistics.to_move[attacker].cursed_wins += zeroing.slow.white;
                statistics.to_move[!attacker].blessed_losses += zeroing.slow.black;
                took += if key.metric == Metric::Dtm { also } else { Duration::ZERO };
            }
            if key.metric == Metric::Dtm && mates.longest > longest.0 {
                longest = (mates.longest, Some((key.slice, mates.longest_at)));
            }
            statistics.took += if is_repeat { Duration::ZERO } else { took };
        }
        statistics.longest[attacker] = longest.1.and_then(|(slice, (word, king))| {
            let position =
                slice.placement(word as usize).position(Square::new(king as u32 % 64), attacker, attacker)?;
            Some(LongestMate { moves: longest.0.div_ceil(2) as u32, position })
        });
    }
    for (turn, counts) in statistics.to_move.as_mut().zip_color() {
        counts.draws = legal[turn as usize] - counts.wins - counts.losses;
    }
    Ok(statistics)
}
