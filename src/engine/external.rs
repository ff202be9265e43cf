//! Another UCI engine, run as a child process.

use std::{
    collections::BTreeMap,
    io::{self, BufReader, Write},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use shakmaty::{Chess, Position};

use super::{Limits, Record, Score};
use crate::{
    formats::Lines,
    rules::{excerpt, fen, parse_uci_move, uci},
};

/// How long a greeting may take, and how far a search may overrun its time.
const GRACE: Duration = Duration::from_secs(10);
/// How long a search with no time limit may take.
const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error("cannot start the engine '{0}': {1}")]
    Start(String, io::Error),
    #[error("the engine stopped before it said '{0}'")]
    Stopped(&'static str),
    #[error("the engine did not say '{0}' within {1} s")]
    Silent(&'static str, u64),
    #[error("the engine has no option '{0}'")]
    NoSuchOption(String),
    #[error("the engine answered '{answer}' in {fen}, which is not one of the moves that it could choose")]
    BadMove { answer: String, fen: String },
    #[error("the game is over in {0}")]
    GameOver(String),
    #[error(transparent)]
    Tablebase(#[from] torres_tablebase::Error),
}

pub struct External {
    child: Child,
    output: Receiver<String>,
    /// The names of its options.
    options: Vec<String>,
    lines: usize,
    pub name: String,
}

impl External {
    pub fn start(path: &Path, options: &[(String, String)]) -> Result<Self, EngineError> {
        let spawned = Command::new(path).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = spawned.map_err(|error| EngineError::Start(path.display().to_string(), error))?;
        let lines = Lines::new(BufReader::new(child.stdout.take().expect("the output is piped")));
        let (sender, output) = mpsc::sync_channel(64);
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|(_, line)| sender.send(String::from_utf8_lossy(&line).into()))
        });
        let (mut name, mut declared) = (path.display().to_string(), Vec::new());
        let mut engine = Self { child, output, options: Vec::new(), lines: 1, name: String::new() };
        engine.ask("uci", "uciok", GRACE, |line| {
            if let Some(given) = line.strip_prefix("id name ") {
                name = given.into();
            }
            declared
                .extend(line.strip_prefix("option name ").and_then(|rest| Some(rest.split_once(" type ")?.0.into())));
        })?;
        (engine.name, engine.options) = (excerpt(&name), declared);
        options.iter().try_for_each(|(name, value)| engine.set(name, value))?;
        engine.new_game()?;
        Ok(engine)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
        let known = self.options.iter().find(|known| known.eq_ignore_ascii_case(name.trim()));
        let name = known.ok_or_else(|| EngineError::NoSuchOption(excerpt(name)))?;
        let line = format!("setoption name {name} value {}\nisready", value.replace(char::is_control, " "));
        self.ask(&line, "readyok", GRACE, |_| ()).map(drop)
    }

    pub fn new_game(&mut self) -> Result<(), EngineError> {
        self.ask("ucinewgame\nisready", "readyok", GRACE, |_| ()).map(drop)
    }

    /// Sends `lines`, and returns the rest of the line that starts with `awaited`. `hear` sees those before it.
    fn ask(
        &mut self,
        lines: &str,
        awaited: &'static str,
        wait: Duration,
        mut hear: impl FnMut(&str),
    ) -> Result<String, EngineError> {
        let input = self.child.stdin.as_mut().expect("the input is piped");
        input.write_all(format!("{lines}\n").as_bytes()).map_err(|_| EngineError::Stopped(awaited))?;
        let start = Instant::now();
        while let Some(left) = wait.checked_sub(start.elapsed()) {
            match self.output.recv_timeout(left) {
                Ok(line) => match line.trim().strip_prefix(awaited) {
                    Some(rest) => return Ok(rest.into()),
                    None => hear(line.trim()),
                },
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return Err(EngineError::Stopped(awaited)),
            }
        }
        Err(EngineError::Silent(awaited, wait.as_secs()))
    }

    /// Up to `count` moves, the chosen one first. If the engine gives it no score, it counts as level.
    pub fn lines(&mut self, position: &Chess, limits: &Limits, count: usize) -> Result<Vec<Record>, EngineError> {
        if std::mem::replace(&mut self.lines, count) != count {
            self.set("MultiPV", &count.to_string())?;
        }
        let mut ranked = BTreeMap::new();
        let command = format!("position fen {}\n{}", fen(position), go(limits));
        let wait = limits.move_time.map_or(PATIENCE, |time| time + GRACE);
        let answer = self.ask(&command, "bestmove", wait, |line| ranked.extend(read_info(position, line)))?;
        let answer = answer.split_whitespace().next().unwrap_or_default();
        let chosen =
            parse_uci_move(position, answer).ok().filter(|m| limits.moves.is_empty() || limits.moves.contains(m));
        let chosen = chosen.ok_or_else(|| EngineError::BadMove { answer: excerpt(answer), fen: fen(position) })?;
        let mut records: Vec<Record> = ranked.into_values().collect();
        let first = match records.iter().position(|record| record.first() == chosen) {
            Some(at) => records.remove(at),
            None => Record { score: Score::Centipawns(0), network: None, line: vec![chosen] },
        };
        Ok([first].into_iter().chain(records).take(count).collect())
    }
}

impl Drop for External {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn go(limits: &Limits) -> String {
    let mut words = vec!["go".to_owned()];
    words.extend(limits.move_time.map(|time| format!("movetime {}", time.as_millis())));
    words.extend(limits.depth.map(|plies| format!("depth {plies}")));
    words.extend(limits.nodes.map(|nodes| format!("nodes {nodes}")));
    words.extend(limits.moves.first().map(|_| "searchmoves".into()));
    words.extend(limits.moves.iter().map(|&legal| uci(legal)));
    words.join(" ")
}

/// The rank and the record in an `info` line that has a score and a line.
fn read_info(position: &Chess, line: &str) -> Option<(u8, Record)> {
    let words: Vec<&str> = line.strip_prefix("info")?.split_whitespace().take_while(|&word| word != "string").collect();
    let following = |name: &str| Some(&words[words.iter().position(|&word| word == name)? + 1..]);
    let score = match following("score")? {
        ["mate", moves, ..] => Score::Mate(moves.parse::<i16>().ok()?.into()),
        ["cp", value, ..] => Score::Centipawns(value.parse::<i32>().ok()?.clamp(-30_000, 30_000)),
        _ => return None,
    };
    let rank = following("multipv").map_or(Some(1), |rest| rest.first()?.parse().ok())?;
    let mut reached = position.clone();
    let play = |text: &&str| parse_uci_move(&reached, text).ok().inspect(|&legal| reached.play_unchecked(legal));
    let line: Vec<_> = following("pv")?.iter().map_while(play).collect();
    (!line.is_empty()).then_some((rank, Record { score, network: None, line }))
}
