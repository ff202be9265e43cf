//! Makes an episode: many continuations of a good move and of a bad one.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move, Position};

use crate::{
    engine::{Analyst, EngineError, Limits, Record},
    rules::{Game, after, fen, key},
};

const DEPTH: u32 = 6;
/// In centipawns: a sound move is within the first of the best, and a mistake is at least the second below it.
const SOUND: i32 = 30;
pub const MISTAKE: i32 = 150;
/// A sound move is one of this many.
const CANDIDATES: usize = 3;
/// How many positions of each side are shown, and how many of each kind are hidden.
pub const SHOWN: usize = 4;
pub const HIDDEN: usize = 8;

/// FENs in which the player has just moved.
#[derive(Default, Deserialize, Serialize)]
pub struct Written {
    pub good: Vec<String>,
    pub bad: Vec<String>,
    pub near_misses: Vec<String>,
}

struct Players<'a> {
    analyst: &'a mut Analyst,
    rng: fastrand::Rng,
    /// By position and number of lines.
    known: HashMap<(u64, usize), Vec<Record>>,
}

impl Players<'_> {
    /// One of the best `count` moves whose loss against the best passes the test.
    fn pick(&mut self, position: &Chess, count: usize, test: fn(i32) -> bool) -> Result<Option<Move>, EngineError> {
        let question = (key(position), count);
        if position.is_game_over() {
            return Ok(None);
        } else if !self.known.contains_key(&question) {
            let limits = Limits { depth: Some(DEPTH), ..Limits::default() };
            self.known.insert(question, self.analyst.lines(&Game::new(position.clone()), &limits, count)?);
        }
        let records = &self.known[&question];
        let fitting = records.iter().filter(|record| test(records[0].score.centipawns() - record.score.centipawns()));
        Ok(self.rng.choice(fitting.map(Record::first).collect::<Vec<_>>()))
    }

    fn mistake(&mut self, position: &Chess) -> Result<Option<Chess>, EngineError> {
        let legal = self.pick(position, position.legal_moves().len(), |loss| loss >= MISTAKE)?;
        Ok(legal.map(|legal| after(position, legal)))
    }

    /// `None` if the game ends first.
    fn play_soundly(&mut self, mut position: Chess, plies: usize) -> Result<Option<Chess>, EngineError> {
        for _ in 0..plies {
            let Some(legal) = self.pick(&position, CANDIDATES, |loss| loss <= SOUND)? else { return Ok(None) };
            position.play_unchecked(legal);
        }
        Ok(Some(position))
    }

    /// `count` different positions that `make` gives, if it has that many to give.
    fn collect(
        &mut self,
        count: usize,
        make: impl Fn(&mut Self) -> Result<Option<Chess>, EngineError>,
    ) -> Result<Option<Vec<String>>, EngineError> {
        let mut found = Vec::new();
        for _ in 0..4 * count {
            let Some(position) = make(self)? else { continue };
            let fen = fen(&position);
            if !found.contains(&fen) {
                found.push(fen);
            }
            if found.len() == count {
                self.rng.shuffle(&mut found);
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// `None` if the position has no mistake, or too few ways to go on.
pub fn make(analyst: &mut Analyst, start: &Chess, seed: u64) -> Result<Option<Written>, EngineError> {
    let mut players = Players { analyst, rng: fastrand::Rng::with_seed(seed), known: HashMap::new() };
    let best = players.pick(start, 1, |_| true)?.map(|legal| after(start, legal));
    let Some((best, mistaken)) = best.zip(players.mistake(start)?) else { return Ok(None) };
    let onward = |players: &mut Players<'_>, from: &Chess| {
        let plies = 2 * players.rng.usize(1..=4);
        players.play_soundly(from.clone(), plies)
    };
    // The good line, then a mistake, then the reply and one more move.
    let spoiled = |players: &mut Players<'_>| {
        let plies = 2 * players.rng.usize(1..=2) + 1;
        let Some(late) = players.play_soundly(best.clone(), plies)? else { return Ok(None) };
        players.mistake(&late)?.map_or(Ok(None), |position| players.play_soundly(position, 2))
    };
    let Some(good) = players.collect(SHOWN + HIDDEN, |players| onward(players, &best))? else { return Ok(None) };
    let Some(bad) = players.collect(SHOWN + HIDDEN, |players| onward(players, &mistaken))? else { return Ok(None) };
    Ok(players.collect(HIDDEN, spoiled)?.map(|near_misses| Written { good, bad, near_misses }))
}
