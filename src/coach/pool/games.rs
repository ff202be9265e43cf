//! A pool from games of chess: the positions in which an engine finds one side clearly, but not decisively, ahead.

use std::ops::RangeInclusive;

use shakmaty::{ByColor, Position};
use torres_motifs::pool::Scored;
use torres_rules::{Game, fen, pgn::MainLine};

use super::episode;
use crate::engine::{Analyst, EngineError, Limits};

/// The leader's score, in centipawns.
const AHEAD: RangeInclusive<i32> = 125..=250;
/// A quick search spares most positions the full one: only these scores go on to it.
const SCREEN_DEPTH: u32 = 5;
const SCREEN: RangeInclusive<i32> = 70..=400;
/// An episode starts from a position that the quick search finds this level, past the opening.
const LEVEL: i32 = 200;
const OPENING_PLIES: usize = 16;

pub fn score_game(
    analyst: &mut dyn Analyst,
    depth: u32,
    number: u64,
    main_line: &MainLine,
) -> Result<Scored, EngineError> {
    analyst.new_game()?;
    let (mut ahead, mut level) = (ByColor::<Vec<String>>::default(), Vec::new());
    let mut game = Game::new(main_line.start.clone());
    for (index, ply) in main_line.plies.iter().enumerate() {
        let mut score = |depth| {
            analyst.best(&game, &Limits { depth: Some(depth), ..Limits::default() }).map(|r| r.score.centipawns())
        };
        let quick = score(SCREEN_DEPTH.min(depth))?;
        if SCREEN.contains(&quick.abs())
            && let full = score(depth)?
            && AHEAD.contains(&full.abs())
        {
            ahead[game.position().turn() ^ (full < 0)].push(fen(game.position()));
        }
        if index >= OPENING_PLIES && quick.abs() <= LEVEL {
            level.push(game.position().clone());
        }
        game.play(ply.legal);
    }
    // Episodes are slow to make, so they come from half the held-out games and from few others.
    let wants_episode = number.is_multiple_of(10) || number % 30 == 1;
    let episode = match fastrand::Rng::with_seed(number).choice(&level) {
        Some(start) if wants_episode => episode::make(analyst, start, number)?,
        _ => None,
    };
    Ok(Scored { game: number, white_ahead: ahead.white, black_ahead: ahead.black, episode })
}
