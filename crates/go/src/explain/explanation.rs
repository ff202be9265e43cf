//! An explanation, with its sentences and its note for an SGF file.

use torres_motifs::Reason;

use super::{ideas::Idea, line::Line};
use crate::{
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

impl Explanation {
    pub fn start(&self) -> &Position {
        &self.lines[0].positions[0]
    }

    /// In points, to a tenth.
    pub fn difference(&self) -> f64 {
        self.lines.get(1).map_or(0.0, |other| (10.0 * (self.lines[0].lead() - other.lead())).round() / 10.0)
    }

    /// Whether the worse move loses as much as the bad lines of the episodes that motifs are tested on.
    pub fn is_blunder(&self) -> bool {
        self.difference() > MISTAKE / 2.0
    }

    /// The better line and the worse, unless they are about equal.
    pub fn unequal(&self) -> Option<[&Line; 2]> {
        (self.difference() >= LEAST_DIFFERENCE).then(|| [&self.lines[0], &self.lines[1]])
    }

    pub fn heading(&self) -> String {
        let (number, player) = (self.turn + 1, self.start().turn);
        let played = self.played.map_or("to play".into(), |played| format!("played {played}"));
        format!("Move {number}: {player} {played}. {} rules, komi {}.", self.rules.ruleset, self.rules.komi)
    }

    pub fn verdict(&self) -> String {
        let (best, standing) = (self.lines[0].moves[0], self.lines[0].standing());
        let Some(other) = self.lines.get(1) else { return "There is no legal move but a pass.".into() };
        let (worse, difference) = (other.moves[0], self.difference());
        let comparison = match self.unequal() {
            Some(_) => format!("{best} is {difference:.1} points better than {worse}"),
            None => format!("{best} and {worse} are about equal"),
        };
        format!("{comparison}: after {best} {standing}, and after {worse} {}.", other.standing())
    }

    pub fn sentences(&self) -> Vec<String> {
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

    /// The two moves, as `a` and `b`.
    pub fn labels(&self) -> Vec<(Point, char)> {
        self.lines.iter().zip('a'..).filter_map(|(line, letter)| Some((line.moves[0].point()?, letter))).collect()
    }
}
