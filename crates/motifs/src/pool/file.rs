//! A pool from games: the positions in which an engine finds one side clearly, but not decisively, ahead.
//!
//! Its file is JSON lines: a heading, then a line for each game, so that scoring can resume.

use std::{
    collections::HashSet,
    fs::{File, OpenOptions},
    io::{self, Write},
    path::Path,
    sync::Mutex,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use torres_text::{Lines, excerpt};

use super::{
    episode::{HIDDEN, SHOWN, Written},
    positions::{Episode, GAMES, Part, Pool},
};
use crate::{Player, Scene};

const VERSION: u32 = 1;
#[derive(Debug, thiserror::Error)]
pub enum GamesError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {0} is not from a pool of format version {VERSION}, as `torres motifs pool` writes: {1}")]
    Format(usize, String),
    #[error("this is not a pool of {0}")]
    OtherGame(&'static str),
    #[error("the pool was begun with other games, another engine or another depth: '{games}', '{engine}', {effort}")]
    Mismatch { games: String, engine: String, effort: Effort },
}

/// The engine's search limit for each position.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    Depth(u32),
    Visits(u32),
}

impl std::fmt::Display for Effort {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Depth(plies) => write!(f, "depth {plies}"),
            Self::Visits(visits) => write!(f, "visits {visits}"),
        }
    }
}

#[derive(PartialEq, Deserialize, Serialize)]
struct Heading {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<String>,
    games: String,
    engine: String,
    #[serde(flatten)]
    effort: Effort,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Scored {
    /// The game's number in the input, from 1.
    pub game: u64,
    pub white_ahead: Vec<String>,
    pub black_ahead: Vec<String>,
    pub episode: Option<Written>,
}

/// A pool file whose heading has been read.
pub struct Reader<R> {
    lines: Lines<R>,
    heading: Option<Heading>,
}

impl<R: io::BufRead> Reader<R> {
    pub fn new(input: R) -> Result<Self, GamesError> {
        let mut reader = Self { lines: Lines::new(input), heading: None };
        if let Some((number, heading)) = reader.next::<Heading>()? {
            if heading.version != VERSION {
                return Err(GamesError::Format(number, format!("it has version {}", heading.version)));
            }
            reader.heading = Some(heading);
        }
        Ok(reader)
    }

    /// The next line that is not blank, and its number.
    fn next<T: DeserializeOwned>(&mut self) -> Result<Option<(usize, T)>, GamesError> {
        for line in &mut self.lines {
            let (number, bytes) = line?;
            if !bytes.trim_ascii().is_empty() {
                // Shorten the message, as the parser quotes an unexpected string in full.
                let unreadable = |error: serde_json::Error| GamesError::Format(number, excerpt(&error.to_string()));
                return Ok(Some((number, serde_json::from_slice(&bytes).map_err(unreadable)?)));
            }
        }
        Ok(None)
    }

    pub fn is_of<S: Scene>(&self) -> bool {
        self.heading.as_ref().and_then(|heading| heading.game.as_deref()) == S::GAME
    }

    /// Each position is good for its leader and bad for the other side. Whole games are held out.
    pub fn pool<S: Scene>(mut self, part: Part) -> Result<Pool<S>, GamesError> {
        if !self.is_of::<S>() {
            return Err(GamesError::OtherGame(S::language().name));
        }
        let mut pool = Pool::named(GAMES.into());
        while let Some((number, scored)) = self.next::<Scored>()? {
            if part.has(scored.game) {
                add(&mut pool, &scored).map_err(|cause| GamesError::Format(number, cause))?;
            }
        }
        Ok(pool)
    }
}

fn places<S: Scene>(pool: &mut Pool<S>, positions: &[String], player: Player) -> Result<Vec<usize>, String> {
    positions.iter().map(|position| Ok(pool.place(S::parse(position, player)?))).collect()
}

fn add<S: Scene>(pool: &mut Pool<S>, scored: &Scored) -> Result<(), String> {
    use Player::{Black, Last, White};
    for (leader, other, positions) in [(White, Black, &scored.white_ahead), (Black, White, &scored.black_ahead)] {
        for position in positions {
            let (good, bad) = (pool.place(S::parse(position, leader)?), pool.place(S::parse(position, other)?));
            pool.good.push(good);
            pool.bad.push(bad);
        }
    }
    let Some(Written { good, bad, near_misses }) = &scored.episode else { return Ok(()) };
    if [good.len(), bad.len(), near_misses.len()] != [SHOWN + HIDDEN, SHOWN + HIDDEN, HIDDEN] {
        return Err("an episode has the wrong number of positions".into());
    }
    let (good, bad) = (places(pool, good, Last)?, places(pool, bad, Last)?);
    let episode = Episode { good, bad, near_misses: places(pool, near_misses, Last)? };
    pool.episodes.push(episode);
    Ok(())
}

/// Adds games to a pool file, from any number of threads.
pub struct Writer {
    file: Mutex<File>,
    done: HashSet<u64>,
}

impl Writer {
    /// Creates the file, or resumes it if it was begun with the same games, engine and effort.
    pub fn open<S: Scene>(path: &Path, games: &str, engine: &str, effort: Effort) -> Result<Self, GamesError> {
        let game = S::GAME.map(String::from);
        let wanted = Heading { version: VERSION, game, games: games.into(), engine: engine.into(), effort };
        let mut file = OpenOptions::new().create(true).append(true).open(path)?;
        let bytes = std::fs::read(path)?;
        // A kill may have cut the last game's line short.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(bytes.len(), |last| last + 1);
        let (mut reader, mut done) = (Reader::new(&bytes[..whole])?, HashSet::new());
        while let Some((_, scored)) = reader.next::<Scored>()? {
            done.insert(scored.game);
        }
        match reader.heading {
            Some(begun) if begun != wanted => {
                let (games, engine) = (excerpt(&begun.games), excerpt(&begun.engine));
                return Err(GamesError::Mismatch { games, engine, effort: begun.effort });
            }
            Some(_) => OpenOptions::new().write(true).open(path)?.set_len(whole as u64)?,
            None => file.write_all(line(&wanted)?.as_bytes())?,
        }
        Ok(Self { file: file.into(), done })
    }

    /// Whether an earlier run scored the game with this number.
    pub fn has(&self, game: u64) -> bool {
        self.done.contains(&game)
    }

    pub fn add(&self, scored: &Scored) -> io::Result<()> {
        let text = line(scored)?;
        self.file.lock().unwrap_or_else(std::sync::PoisonError::into_inner).write_all(text.as_bytes())
    }
}

fn line(value: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(value)? + "\n")
}
