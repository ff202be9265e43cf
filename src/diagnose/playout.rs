//! Plays a move network against the longest defence, from every position.

use serde::Serialize;
use shakmaty::{Move, Position};
use torres_oracle::Oracle;
use torres_rules::{FIFTY_MOVE_PLIES, after};
use torres_tablebase::Tablebase;

use super::dataset::Sample;
use crate::network::Krk;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Playout {
    pub games: usize,
    /// Within fifty moves.
    pub mated: usize,
    /// Moves beyond the table's distance, summed over the games that end in mate.
    pub wasted_moves: u64,
}

enum Step {
    Mate,
    Draw,
    /// The index of the sample after the move and its reply.
    Next(usize),
}

/// `choices` holds the network's move for each sample.
pub fn play_out(samples: &[Sample], choices: &[Move], tables: &Tablebase) -> Playout {
    let oracle = Oracle::new(tables.clone());
    let step = |(sample, &choice): (&Sample, &Move)| {
        let position = after(&sample.position(), choice);
        if position.is_checkmate() {
            return Step::Mate;
        }
        let next = oracle.fastest_move(&position).and_then(|reply| Krk::of(&after(&position, reply)));
        next.and_then(|krk| samples.binary_search_by_key(&krk, |sample| sample.krk).ok()).map_or(Step::Draw, Step::Next)
    };
    let steps: Vec<Step> = samples.iter().zip(choices).map(step).collect();
    let mut playout = Playout { games: samples.len(), ..Playout::default() };
    for (start, sample) in samples.iter().enumerate() {
        let mut at = start;
        for moves in 1..=FIFTY_MOVE_PLIES / 2 {
            match steps[at] {
                Step::Next(next) => at = next,
                Step::Draw => break,
                Step::Mate => {
                    playout.mated += 1;
                    playout.wasted_moves += u64::from(moves - sample.mate);
                    break;
                }
            }
        }
    }
    playout
}
