//! Writes the reviewed games in the order of the file, and sums them up.

use std::{
    collections::VecDeque,
    io::{self, Write},
};

use indicatif::ProgressBar;
use shakmaty::{ByColor, Color};
use torres_rules::{
    pgn::{self, Chunk},
    side_name,
};
use torres_text::{counted, excerpt};

use super::Arguments;
use crate::{
    cli::{
        common::{Fallible, progress_through, warn},
        explain::ExplanationJson,
    },
    coach::{GameSummary, Habits, Judged, Pending},
};

/// While one passage waits for a long solve, the other threads may go this many games ahead.
const MOST_GAMES_AHEAD: usize = 64;

/// A line of `--json`.
#[derive(serde::Serialize)]
struct Mistake {
    game: usize,
    ply: usize,
    glyph: &'static str,
    #[serde(flatten)]
    explanation: ExplanationJson,
}

/// A chunk of the file, whose passages may not all be judged yet.
pub struct Entry {
    pub chunk: Chunk,
    /// Counts the games from 1.
    pub number: usize,
    pub sides: ByColor<bool>,
    pub passages: VecDeque<Pending>,
    pub judged: Vec<Judged>,
}

pub struct Output<'a> {
    arguments: &'a Arguments,
    pub bar: ProgressBar,
    waiting: VecDeque<Entry>,
    marked: usize,
    /// With `--player`, White's holds all that player's games.
    habits: ByColor<Habits>,
}

impl<'a> Output<'a> {
    pub fn new(arguments: &'a Arguments) -> Self {
        let bar = progress_through(&arguments.file);
        Self { arguments, bar, waiting: VecDeque::new(), marked: 0, habits: ByColor::default() }
    }

    /// Writes whatever is ready.
    pub fn add(&mut self, entry: Entry) -> Fallible {
        self.waiting.push_back(entry);
        self.write_until(MOST_GAMES_AHEAD)
    }

    /// Waits until no more than `most` entries are left.
    pub fn write_until(&mut self, most: usize) -> Fallible {
        while let Some(mut entry) = self.waiting.pop_front() {
            while let Some(pending) = entry.passages.pop_front() {
                let outcome = match pending.poll() {
                    Some(outcome) => outcome,
                    None if self.waiting.len() >= most => pending.wait(),
                    None => {
                        entry.passages.push_front(pending);
                        self.waiting.push_front(entry);
                        return Ok(());
                    }
                };
                let (file, line) = (self.arguments.file.display(), entry.chunk.first_line);
                entry
                    .judged
                    .extend(outcome.map_err(|error| format!("{file}: game {}, line {line}: {error}", entry.number))?);
            }
            self.write(&entry)?;
        }
        Ok(())
    }

    fn write(&mut self, entry: &Entry) -> Fallible {
        let Entry { chunk, number, sides, judged, .. } = entry;
        let summary =
            Some(GameSummary::of(judged, *sides)).filter(|summary| self.arguments.searches() && !summary.is_empty());
        let mut output = io::stdout().lock();
        if self.arguments.json {
            for judged in judged {
                let Some(remark) = &judged.remark else { continue };
                let explanation = (&remark.explanation).into();
                let mistake =
                    Mistake { game: *number, ply: judged.ply.number, glyph: remark.grade.mark(), explanation };
                writeln!(output, "{}", serde_json::to_string(&mistake)?)?;
            }
        } else {
            let mut notes = Vec::from_iter(judged.iter().map(Judged::note));
            if let Some((last, summary)) = notes.last_mut().zip(summary.as_ref()) {
                last.summary = Some(pgn::Summary { sides: *sides, comment: summary.to_string() });
            }
            output.write_all(&pgn::annotated(chunk, &notes))?;
        }
        output.flush()?;
        self.marked += judged.iter().filter(|judged| judged.remark.is_some()).count();
        if let Some(summary) = summary {
            let [white, black] = Color::ALL.map(|side| excerpt(&chunk.tag(side_name(side)).unwrap_or("?".into())));
            self.bar.suspend(|| warn(format!("Game {number}, {white} - {black}. {summary}")));
            for side in Color::ALL.into_iter().filter(|&side| sides[side]) {
                let owner = if self.arguments.players.player.is_some() { Color::White } else { side };
                self.habits[owner].add(judged, side);
            }
        }
        Ok(())
    }

    /// Ends with the summary of the file.
    pub fn finish(self, games: usize) {
        drop(self.bar);
        for side in Color::ALL.into_iter().filter(|&side| !self.habits[side].is_empty()) {
            let name = self.arguments.players.player.as_deref().unwrap_or(side_name(side));
            warn(format!("{}: {}", excerpt(name), self.habits[side]));
        }
        warn(format!("{} read, {} marked", counted(games, "game"), counted(self.marked, "move")));
    }
}
