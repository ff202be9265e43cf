//! A pool from games: the positions in which an engine finds one side clearly, but not decisively, ahead.
//!
//! Its file is JSON lines: a heading, then a line for each game, so that scoring can resume.

use std::{
    collections::HashSet,
    fs::{File, OpenOptions},
    io::{self, Write},
    ops::RangeInclusive,
    path::Path,
    sync::Mutex,
};

use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Chess, Color, Position};

use super::{
    episode::{self, HIDDEN, SHOWN, Written},
    positions::{Episode, GAMES, Part, Pool},
};
use crate::{
    engine::{Analyst, EngineError, Limits},
    explain::motif::Scene,
    formats::{self, Lines, pgn::MainLine},
    rules::{Game, excerpt, fen, parse_fen},
};

const VERSION: u32 = 1;
/// The leader's score, in centipawns.
const AHEAD: RangeInclusive<i32> = 125..=250;
/// A quick search spares most positions the full one: only these scores go on to it.
const SCREEN_DEPTH: u32 = 5;
const SCREEN: RangeInclusive<i32> = 70..=400;
/// An episode starts from a position that the quick search finds this level, past the opening.
const LEVEL: i32 = 200;
const OPENING_PLIES: usize = 16;

#[derive(Debug, thiserror::Error)]
pub enum GamesError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("line {0} is not from a pool of format version {VERSION}, as `torres motifs pool` writes: {1}")]
    Format(usize, String),
    #[error(
        "the pool was begun with other games, another engine or another depth: '{games}', '{engine}', depth {depth}"
    )]
    Mismatch { games: String, engine: String, depth: u32 },
}

#[derive(PartialEq, Deserialize, Serialize)]
struct Heading {
    version: u32,
    games: String,
    engine: String,
    depth: u32,
}

#[derive(Default, Deserialize, Serialize)]
struct Scored {
    /// The game's place in its file, from 1.
    game: u64,
    white_ahead: Vec<String>,
    black_ahead: Vec<String>,
    episode: Option<Written>,
}

/// Returns the heading, if the file has one, and passes on each game.
fn read(
    input: impl io::BufRead,
    mut take: impl FnMut(Scored) -> Result<(), String>,
) -> Result<Option<Heading>, GamesError> {
    let mut heading = None;
    for line in Lines::new(input) {
        let (number, bytes) = line?;
        if bytes.trim_ascii().is_empty() {
            continue;
        }
        let refusal = |cause| GamesError::Format(number, cause);
        // The parser quotes a misplaced string whole.
        let unreadable = |error: serde_json::Error| refusal(excerpt(&error.to_string()));
        if heading.is_some() {
            take(serde_json::from_slice(&bytes).map_err(unreadable)?).map_err(refusal)?;
        } else {
            let first: Heading = serde_json::from_slice(&bytes).map_err(unreadable)?;
            if first.version != VERSION {
                return Err(refusal(format!("it has version {}", first.version)));
            }
            heading = Some(first);
        }
    }
    Ok(heading)
}

/// Each position is good for its leader and bad for the other side. Whole games are held out.
pub fn of_games(path: &Path, part: Part) -> Result<Pool, GamesError> {
    let mut pool = Pool::named(GAMES.into());
    read(formats::open(path)?, |scored| if part.has(scored.game) { add(&mut pool, &scored) } else { Ok(()) })?;
    Ok(pool)
}

fn positions(fens: &[String]) -> Result<Vec<Chess>, String> {
    fens.iter().map(|fen| parse_fen(fen).map_err(|error| error.to_string())).collect()
}

fn add(pool: &mut Pool, scored: &Scored) -> Result<(), String> {
    for (leader, fens) in [(Color::White, &scored.white_ahead), (Color::Black, &scored.black_ahead)] {
        for position in positions(fens)? {
            let [good, bad] = [leader, !leader].map(|player| pool.place(Scene::new(&position, player)));
            pool.good.push(good);
            pool.bad.push(bad);
        }
    }
    let Some(Written { good, bad, near_misses }) = &scored.episode else { return Ok(()) };
    if [good.len(), bad.len(), near_misses.len()] != [SHOWN + HIDDEN, SHOWN + HIDDEN, HIDDEN] {
        return Err("an episode has the wrong number of positions".into());
    }
    let mut places = |fens: &[String]| -> Result<Vec<usize>, String> {
        Ok(positions(fens)?.iter().map(|position| pool.place(Scene::new(position, !position.turn()))).collect())
    };
    let episode = Episode { good: places(good)?, bad: places(bad)?, near_misses: places(near_misses)? };
    pool.episodes.push(episode);
    Ok(())
}

/// Adds games to a pool file, from any number of threads.
pub struct Scorer {
    file: Mutex<File>,
    done: HashSet<u64>,
    depth: u32,
}

impl Scorer {
    /// Goes on with the file, if it was begun in the same way.
    pub fn open(path: &Path, games: &str, engine: &str, depth: u32) -> Result<Self, GamesError> {
        let wanted = Heading { version: VERSION, games: games.into(), engine: engine.into(), depth };
        let mut file = OpenOptions::new().create(true).append(true).open(path)?;
        let bytes = std::fs::read(path)?;
        // A kill may have cut the last game's line short.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(bytes.len(), |last| last + 1);
        let mut done = HashSet::new();
        let note = |scored: Scored| {
            done.insert(scored.game);
            Ok(())
        };
        match read(&bytes[..whole], note)? {
            Some(begun) if begun != wanted => {
                let (games, engine) = (excerpt(&begun.games), excerpt(&begun.engine));
                return Err(GamesError::Mismatch { games, engine, depth: begun.depth });
            }
            Some(_) => OpenOptions::new().write(true).open(path)?.set_len(whole as u64)?,
            None => file.write_all(line(&wanted)?.as_bytes())?,
        }
        Ok(Self { file: file.into(), done, depth })
    }

    pub fn score(&self, analyst: &mut Analyst, number: u64, main_line: &MainLine) -> Result<(), GamesError> {
        if self.done.contains(&number) {
            return Ok(());
        }
        analyst.new_game()?;
        let (mut ahead, mut level) = (ByColor::<Vec<String>>::default(), Vec::new());
        let mut game = Game::new(main_line.start.clone());
        for (index, ply) in main_line.plies.iter().enumerate() {
            let mut score = |depth| {
                analyst.best(&game, &Limits { depth: Some(depth), ..Limits::default() }).map(|r| r.score.centipawns())
            };
            let quick = score(SCREEN_DEPTH.min(self.depth))?;
            if SCREEN.contains(&quick.abs())
                && let full = score(self.depth)?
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
        let text = line(&Scored { game: number, white_ahead: ahead.white, black_ahead: ahead.black, episode })?;
        Ok(self.file.lock().unwrap_or_else(std::sync::PoisonError::into_inner).write_all(text.as_bytes())?)
    }
}

fn line(value: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(value)? + "\n")
}
