//! The moves of an episode of chess.

use std::collections::{HashMap, hash_map::Entry};

use shakmaty::{Chess, Position};
use torres_motifs::pool::{Choice, Written, make_episode};
use torres_rules::{Game, after, fen, key};

use crate::engine::{Analyst, EngineError, Limits, Record};

const DEPTH: u32 = 6;
/// In centipawns: a sound move is within the first of the best, and a mistake is at least the second below it.
const SOUND: i32 = 30;
pub const MISTAKE: i32 = 150;
/// A sound move is one of this many.
const CANDIDATES: usize = 3;

/// `None` if the position has no mistake, or too few ways to go on.
pub fn make(analyst: &mut dyn Analyst, start: &Chess, seed: u64) -> Result<Option<Written>, EngineError> {
    // By position and number of lines.
    let mut known: HashMap<(u64, usize), Vec<Record>> = HashMap::new();
    let play = |position: &Chess, choice, rng: &mut fastrand::Rng| {
        if position.is_game_over() {
            return Ok(None);
        }
        let (count, losses) = match choice {
            Choice::Best => (1, i32::MIN..=i32::MAX),
            Choice::Sound => (CANDIDATES, i32::MIN..=SOUND),
            Choice::Mistake => (position.legal_moves().len(), MISTAKE..=i32::MAX),
        };
        let limits = Limits { depth: Some(DEPTH), ..Limits::default() };
        let records: &[Record] = match known.entry((key(position), count)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(analyst.lines(&Game::new(position.clone()), &limits, count)?),
        };
        let loss = |record: &Record| records[0].score.centipawns() - record.score.centipawns();
        let fitting = Vec::from_iter(records.iter().filter(|record| losses.contains(&loss(record))));
        Ok(rng.choice(fitting).map(|record| after(position, record.first())))
    };
    make_episode(start, seed, play, |position, _| Some(fen(position)))
}
