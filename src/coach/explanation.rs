//! An explanation, and its sentences.

use shakmaty::{Chess, Position};
use torres_rules::{san, side_name};

use super::{
    ideas::{About, Idea},
    reasons::Reason,
};
use crate::engine::{Record, Score, spoiled_sentence};

#[derive(Clone, Debug)]
pub struct Explanation {
    pub position: Chess,
    /// Where the lines come from.
    pub source: String,
    pub best: Record,
    /// `None` if there is no other move to choose.
    pub other: Option<Record>,
    /// How each line ends.
    pub ends: Vec<String>,
    pub ideas: Vec<Idea>,
    pub fault: Option<String>,
    pub reasons: Vec<Reason>,
}

impl Explanation {
    /// The other move, if it is worse than the best.
    pub fn worse(&self) -> Option<&Record> {
        self.other.as_ref().filter(|other| self.best.score.beats(other.score))
    }

    /// The best move's record, and the other's if there is one.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        [&self.best].into_iter().chain(&self.other)
    }

    /// One sentence on what each move is worth.
    pub fn verdict(&self) -> String {
        let named = |record: &Record| (san(&self.position, record.first()), record.score);
        let (best, ours) = named(&self.best);
        let worth = match ours {
            Score::Centipawns(_) => format!("{ours} to {}", side_name(self.position.turn())),
            _ => ours.to_string(),
        };
        let Some((other, theirs)) = self.other.as_ref().map(named) else {
            return format!("{best} {worth}, and there is no other move to choose.");
        };
        match (ours, theirs, ours.mate().zip(theirs.mate())) {
            (.., Some((fast, slow))) if 0 < fast && fast < slow => format!("{best} {ours}; {other} takes {slow}."),
            _ if ours.beats(theirs) => format!("{best} {worth}; {other} {theirs}."),
            (Score::Proven(_), ..) if ours.result() == theirs.result() && ours.mate() == theirs.mate() => {
                format!("{best} and {other} are equally good: each {ours}.")
            }
            (Score::Proven(_), Score::Proven(_), _) => {
                format!("{best} and {other} have the same result: {best} {ours}, and {other} {theirs}.")
            }
            _ => format!("{best} and {other} are about equal: {best} {worth}, and {other} {theirs}."),
        }
    }

    /// The ideas come first, then a plain fault that none of them has told, the verdict and the motifs.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::from_iter(self.ideas.iter().map(Idea::sentence));
        let is_told = |idea: &Idea| idea.about == About::Other && !idea.theme.is_strategic();
        if !self.ideas.iter().any(is_told) {
            sentences.extend(self.fault.clone());
        }
        sentences.push(self.verdict());
        for record in self.records() {
            let spoiled = record.proven.as_ref().and_then(spoiled_sentence);
            sentences.extend(spoiled.map(|sentence| format!("{} {sentence}.", san(&self.position, record.first()))));
        }
        sentences.extend(self.reasons.iter().map(|reason| format!("{}: {}", reason.name, reason.text)));
        if self.worse().is_some() && self.reasons.is_empty() && self.ideas.is_empty() && self.fault.is_none() {
            sentences.push("No motif separates the two moves.".into());
        }
        sentences
    }
}
