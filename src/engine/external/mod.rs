//! Another UCI engine, run as a child process. What it cannot do in one search is made up from several.

mod client;
mod protocol;
#[cfg(all(test, unix))]
mod tests;

use std::{cmp::Reverse, path::Path, process::Command, time::Duration};

use shakmaty::{Move, Position};
use torres_rules::Game;
use torres_text::excerpt;

use self::client::{Answer, Client, Timeouts};
use super::{
    analyst::{Analyst, EngineError, require_a_move},
    limits::Limits,
    record::{Record, Score},
};

/// How many more moves than are wanted go on from a quick search to a full one.
const SPARE_CANDIDATES: usize = 2;

pub struct External {
    client: Box<Client>,
    name: String,
    /// Whether it has chosen a move outside the `searchmoves`.
    ignores_searchmoves: bool,
    /// Whether it has ever given an exact score.
    gives_scores: bool,
}

impl External {
    pub fn start(path: &Path, options: &[(String, String)]) -> Result<Self, EngineError> {
        Self::run(&mut Command::new(path), options, Timeouts::default())
    }

    fn run(command: &mut Command, options: &[(String, String)], timeouts: Timeouts) -> Result<Self, EngineError> {
        let mut client = Box::new(Client::start(command, timeouts)?);
        // A move from a book comes without a score.
        if client.option("OwnBook").is_some() {
            client.set("OwnBook", "false")?;
        }
        for (name, value) in options {
            client.set(name, value)?;
        }
        client.new_game()?;
        let name = client.name.take().unwrap_or_else(|| excerpt(&command.get_program().to_string_lossy()));
        Ok(Self { client, name, ignores_searchmoves: false, gives_scores: false })
    }

    fn search(&mut self, game: &Game, limits: &Limits, lines: usize) -> Result<Answer, EngineError> {
        let answer = self.client.search(game, limits, lines)?;
        self.gives_scores |= !answer.records.is_empty();
        Ok(answer)
    }

    /// As many of the best `count` allowed moves as a search of the position itself gives, which may be none.
    fn search_among(
        &mut self,
        game: &Game,
        limits: &Limits,
        allowed: &[Move],
        count: usize,
    ) -> Result<Vec<Record>, EngineError> {
        // An engine that searches the excluded moves anyway must show enough lines to see past them.
        let excluded = game.position().legal_moves().len().saturating_sub(allowed.len());
        let unwanted = if self.ignores_searchmoves { excluded } else { 0 };
        if unwanted >= self.client.most_lines() {
            return Ok(Vec::new());
        }
        let Answer { chosen, mut records } = self.search(game, limits, count + unwanted)?;
        if !allowed.contains(&chosen) && !self.ignores_searchmoves {
            self.ignores_searchmoves = true;
            return self.search_among(game, limits, allowed, count);
        }
        if allowed.contains(&chosen) && records.first().map(Record::first) != Some(chosen) {
            records.insert(0, self.score_choice(game, limits, chosen)?);
        }
        records.retain(|record| allowed.contains(&record.first()));
        Ok(records)
    }

    /// Scores a move that the engine chose with only a bound on its score, or with none.
    fn score_choice(&mut self, game: &Game, limits: &Limits, chosen: Move) -> Result<Record, EngineError> {
        if !self.gives_scores {
            return Ok(level(chosen));
        }
        match self.search_after(game, limits, chosen) {
            // The choice itself was legal, and stands.
            Err(EngineError::BadMove { .. }) => Ok(level(chosen)),
            outcome => outcome,
        }
    }

    /// Ranks moves by searching the position after each. At least the best `count` are returned, best first.
    fn search_one_by_one(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut moves: Vec<Move>,
        count: usize,
    ) -> Result<Vec<Record>, EngineError> {
        if moves.len() > count + SPARE_CANDIDATES {
            let quick = self.ranked(game, &shared_out(limits, moves.len() as u32), &moves)?;
            moves = quick.iter().take(count + SPARE_CANDIDATES).map(Record::first).collect();
        }
        self.ranked(game, limits, &moves)
    }

    fn ranked(&mut self, game: &Game, limits: &Limits, moves: &[Move]) -> Result<Vec<Record>, EngineError> {
        let mut records = Vec::new();
        for &legal in moves {
            records.push(self.search_after(game, limits, legal)?);
        }
        records.sort_by_key(|record| Reverse(record.score.centipawns()));
        Ok(records)
    }

    /// The record of one move, from a search that starts a ply later and so may be a ply shallower.
    fn search_after(&mut self, game: &Game, limits: &Limits, legal: Move) -> Result<Record, EngineError> {
        let next = game.after(legal);
        if next.position().is_checkmate() {
            return Ok(Record { score: Score::Mate(1), ..level(legal) });
        } else if next.is_over(true) {
            return Ok(level(legal));
        }
        let depth = limits.depth.map(|plies| plies.saturating_sub(1).max(1));
        let answer = self.search(&next, &Limits { depth, moves: Vec::new(), ..limits.clone() }, 1)?;
        Ok(answer.records.first().unwrap_or(&level(answer.chosen)).before(legal))
    }
}

impl Analyst for External {
    fn name(&self) -> &str {
        &self.name
    }

    fn new_game(&mut self) -> Result<(), EngineError> {
        self.client.new_game()
    }

    fn lines(&mut self, game: &Game, limits: &Limits, count: usize) -> Result<Vec<Record>, EngineError> {
        require_a_move(game)?;
        let legal = game.position().legal_moves();
        let mut allowed = if limits.moves.is_empty() { legal.to_vec() } else { limits.moves.clone() };
        let count = count.min(allowed.len());
        let mut records = self.search_among(game, limits, &allowed, count)?;
        if records.len() < count {
            allowed.retain(|&legal| records.iter().all(|record| record.first() != legal));
            records.extend(self.search_one_by_one(game, limits, allowed, count - records.len())?);
            records[1..].sort_by_key(|record| Reverse(record.score.centipawns()));
        }
        records.truncate(count);
        Ok(records)
    }
}

fn level(legal: Move) -> Record {
    Record::new(Score::Centipawns(0), vec![legal])
}

/// Limits under which this many searches cost about as much as one.
fn shared_out(limits: &Limits, searches: u32) -> Limits {
    Limits {
        move_time: limits.move_time.map(|time| (time / searches).max(Duration::from_millis(1))),
        nodes: limits.nodes.map(|nodes| nodes.div_ceil(searches.into())),
        depth: limits.depth.map(|plies| plies - plies / 3),
        ..Limits::default()
    }
}
