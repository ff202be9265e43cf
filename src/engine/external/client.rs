//! One conversation with a UCI engine: its greeting, its options and its searches.

use std::{process::Command, time::Duration};

use shakmaty::{CastlingMode, EnPassantMode, Move, Position};
use torres_process::{Process, ProcessError};
use torres_rules::{Game, fen, parse_uci_move};
use torres_text::excerpt;

use super::protocol::{self, Declared, Progress};
use crate::engine::{EngineError, Limits, Record};

/// How long an engine may take.
#[derive(Clone, Copy)]
pub struct Timeouts {
    /// To say `uciok`.
    pub greeting: Duration,
    /// To say `readyok`, and past the time of its first search. It may load a network at either point.
    pub loading: Duration,
    /// Past the time of a later search, and to read its input.
    pub grace: Duration,
    /// For a search with no time limit.
    pub untimed: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        let [greeting, loading, grace, untimed] = [45, 300, 10, 600].map(Duration::from_secs);
        Self { greeting, loading, grace, untimed }
    }
}

pub struct Client {
    process: Process,
    timeouts: Timeouts,
    pub name: Option<String>,
    options: Vec<Declared>,
    /// The value of MultiPV.
    lines: usize,
    /// What UCI_Chess960 stands for.
    mode: CastlingMode,
    has_searched: bool,
}

/// The outcome of one search.
pub struct Answer {
    /// Legal, but not always one of the `searchmoves`.
    pub chosen: Move,
    /// The moves with an exact score. The chosen one is first, if it is among them.
    pub records: Vec<Record>,
}

impl Client {
    pub fn start(command: &mut Command, timeouts: Timeouts) -> Result<Self, EngineError> {
        let program = command.get_program().display().to_string();
        let mut process = Process::spawn(command).map_err(|error| ProcessError::Start(program, error))?;
        let (mut name, mut options) = (None, Vec::new());
        process.send("uci");
        process.wait_for("uciok", timeouts.greeting, |line| {
            if let Some(given) = line.strip_prefix("id name ") {
                name = Some(excerpt(given));
            }
            options.extend(Declared::read(line));
            None
        })?;
        Ok(Self { process, timeouts, name, options, lines: 1, mode: CastlingMode::Standard, has_searched: false })
    }

    pub fn option(&self, name: &str) -> Option<&Declared> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name.trim()))
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
        if name.trim().eq_ignore_ascii_case("UCI_Chess960") {
            self.mode = CastlingMode::from_chess960(value.trim().eq_ignore_ascii_case("true"));
        }
        let option = self.option(name).ok_or_else(|| EngineError::NoSuchOption(excerpt(name)))?;
        self.order(&format!("setoption name {} value {}", option.name, value.replace(char::is_control, " ")))
    }

    pub fn new_game(&mut self) -> Result<(), EngineError> {
        self.order("ucinewgame")
    }

    /// Sends a command that has no answer, and waits until the engine has dealt with it.
    fn order(&mut self, command: &str) -> Result<(), EngineError> {
        self.process.send(&format!("{command}\nisready"));
        self.process.wait_for("readyok", self.timeouts.loading, |_| None)?;
        Ok(self.process.confirm_writes("readyok", self.timeouts.grace)?)
    }

    /// The most lines that one search can give.
    pub fn most_lines(&self) -> usize {
        self.option("MultiPV").map_or(1, |option| option.max.unwrap_or(usize::MAX).max(1))
    }

    pub fn search(&mut self, game: &Game, limits: &Limits, lines: usize) -> Result<Answer, EngineError> {
        let lines = lines.clamp(1, self.most_lines());
        if lines != self.lines {
            self.set("MultiPV", &lines.to_string())?;
            self.lines = lines;
        }
        let needed = CastlingMode::detect(&game.start().to_setup(EnPassantMode::Legal));
        if needed.is_chess960() && self.mode.is_standard() {
            self.set("UCI_Chess960", "true")?;
        }
        let Timeouts { loading, grace, untimed, .. } = self.timeouts;
        let overrun = if self.has_searched { grace } else { loading };
        let wait = limits.move_time.map_or(untimed, |time| time + overrun);
        self.has_searched = true;

        let (position, mut progress) = (game.position(), Progress::default());
        let mut node_limit = limits.nodes;
        self.process.send(&format!("{}\n{}", protocol::position(game, self.mode), protocol::go(limits, self.mode)));
        let rest = self.process.wait_for("bestmove", wait, |line| {
            progress.read(position, line);
            // To an engine that does not know `go nodes`, it means a search without end.
            node_limit.take_if(|limit| progress.nodes / 2 >= *limit).map(|_| "stop")
        })?;
        self.process.confirm_writes("bestmove", grace)?;

        let name = rest.split_whitespace().next().unwrap_or_default();
        match parse_uci_move(position, name) {
            Ok(chosen) => Ok(Answer { chosen, records: progress.records(chosen) }),
            Err(_) => Err(EngineError::BadMove { answer: excerpt(name), fen: fen(position) }),
        }
    }
}
