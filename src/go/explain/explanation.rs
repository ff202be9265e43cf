//! An explanation, as sentences, as JSON and as a note for an SGF file.

use std::fmt;

use serde::Serialize;
use torres_motifs::Reason;

use super::{
    ideas::{Idea, Theme},
    line::Line,
};
use crate::go::{
    pool::MISTAKE,
    rules::{Move, Point, Points, Position, Rules},
    sgf::Note,
};

/// Moves that are closer than this, in points, are within the noise of a search.
const LEAST_DIFFERENCE: f64 = 1.0;

#[derive(Clone, Debug)]
pub struct Explanation {
    /// The index of the turn, and the move that the game had there.
    pub turn: usize,
    pub played: Option<Move>,
    pub rules: Rules,
    /// Where the lines come from.
    pub source: String,
    /// The better first. There is only one where the only legal move is a pass.
    pub lines: Vec<Line>,
    pub ideas: Vec<Idea>,
    pub reasons: Vec<Reason<Points>>,
}

#[derive(Debug, Serialize)]
pub struct ExplanationJson {
    move_number: usize,
    player: String,
    played: Option<String>,
    position: String,
    rules: String,
    komi: f64,
    source: String,
    best: LineJson,
    other: Option<LineJson>,
    difference: f64,
    equal: bool,
    verdict: String,
    ideas: Vec<IdeaJson>,
    motifs: Vec<ReasonJson>,
}

#[derive(Debug, Serialize)]
struct LineJson {
    #[serde(rename = "move")]
    first: String,
    lead: f64,
    line: Vec<String>,
}

#[derive(Debug, Serialize)]
struct IdeaJson {
    theme: Theme,
    text: String,
    points: Vec<String>,
    line: Vec<String>,
}

#[derive(Debug, Serialize)]
struct ReasonJson {
    name: String,
    text: String,
    points: Vec<String>,
    fit: f64,
}

fn names(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

impl Explanation {
    pub(super) fn start(&self) -> &Position {
        &self.lines[0].positions[0]
    }

    /// In points, to a tenth.
    pub fn difference(&self) -> f64 {
        self.lines.get(1).map_or(0.0, |other| (10.0 * (self.lines[0].lead() - other.lead())).round() / 10.0)
    }

    /// Whether the worse line would be a bad one in an episode.
    pub(super) fn is_blunder(&self) -> bool {
        self.difference() > MISTAKE / 2.0
    }

    /// The better line and the worse, unless they are about equal.
    pub(super) fn unequal(&self) -> Option<[&Line; 2]> {
        (self.difference() >= LEAST_DIFFERENCE).then(|| [&self.lines[0], &self.lines[1]])
    }

    pub(super) fn heading(&self) -> String {
        let (number, player) = (self.turn + 1, self.start().turn);
        let played = self.played.map_or("to play".into(), |played| format!("played {played}"));
        format!("Move {number}: {player} {played}. {} rules, komi {}.", self.rules.ruleset, self.rules.komi)
    }

    fn verdict(&self) -> String {
        let (best, standing) = (self.lines[0].moves[0], self.lines[0].standing());
        let Some(other) = self.lines.get(1) else { return "There is no legal move but a pass.".into() };
        let (worse, difference) = (other.moves[0], self.difference());
        let comparison = match self.unequal() {
            Some(_) => format!("{best} is {difference:.1} points better than {worse}"),
            None => format!("{best} and {worse} are about equal"),
        };
        format!("{comparison}: after {best} {standing}, and after {worse} {}.", other.standing())
    }

    pub(super) fn sentences(&self) -> Vec<String> {
        let mut sentences = vec![self.verdict()];
        sentences.extend(self.ideas.iter().map(|idea| idea.sentence.clone()));
        sentences.extend(self.reasons.iter().map(|reason| format!("{}: {}", reason.name, reason.text)));
        if self.unequal().is_some() && sentences.len() == 1 {
            sentences.push("No motif separates the two moves.".into());
        }
        sentences
    }

    /// For a move that was played, and is the worse.
    pub fn note(&self) -> Note {
        let comment = |line: &Line| format!("KataGo's line after {}: {}.", line.moves[0], line.standing());
        let mut variations = Vec::from_iter(self.lines.iter().map(|line| (line.moves.clone(), comment(line))));
        for idea in self.ideas.iter().filter(|idea| self.lines.iter().all(|line| !line.moves.starts_with(&idea.line))) {
            variations.push((idea.line.clone(), idea.sentence.clone()));
        }
        Note { turn: self.turn, is_very_bad: self.is_blunder(), comment: self.sentences().join("\n"), variations }
    }

    pub fn json(&self) -> ExplanationJson {
        let line =
            |line: &Line| LineJson { first: line.moves[0].to_string(), lead: line.lead(), line: names(&line.moves) };
        let idea = |idea: &Idea| IdeaJson {
            theme: idea.theme,
            text: idea.sentence.clone(),
            points: names(idea.stones),
            line: names(&idea.line),
        };
        let motif = |reason: &Reason<Points>| ReasonJson {
            name: reason.name.clone(),
            text: reason.text.clone(),
            points: names(reason.places),
            fit: reason.fit,
        };
        ExplanationJson {
            move_number: self.turn + 1,
            player: self.start().turn.to_string(),
            played: self.played.map(|played| played.to_string()),
            position: self.start().to_string(),
            rules: self.rules.ruleset.to_string(),
            komi: self.rules.komi,
            source: self.source.clone(),
            best: line(&self.lines[0]),
            other: self.lines.get(1).map(line),
            difference: self.difference(),
            equal: self.lines.len() == 2 && self.unequal().is_none(),
            verdict: self.verdict(),
            ideas: self.ideas.iter().map(idea).collect(),
            motifs: self.reasons.iter().map(motif).collect(),
        }
    }

    /// The two moves, as `a` and `b`.
    pub(super) fn labels(&self) -> Vec<(Point, char)> {
        self.lines.iter().zip('a'..).filter_map(|(line, letter)| Some((line.moves[0].point()?, letter))).collect()
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (board, sentences) = (self.start().diagram(&self.labels()), self.sentences().join("\n"));
        write!(f, "{board}\n\n{} Black is X.\n{sentences}\n\nLines from {}:", self.heading(), self.source)?;
        for (line, letter) in self.lines.iter().zip('a'..) {
            write!(f, "\n  {letter}: {}", line.written(line.moves.len()))?;
        }
        Ok(())
    }
}
