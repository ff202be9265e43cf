//! An explanation, and its sentences.

use shakmaty::{Chess, Move, Position};
use torres_rules::san;

use super::{
    comment::Comment,
    ideas::{About, Idea, Lesson},
    reasons::Reason,
    standing::worth,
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
    /// The method of a standard ending.
    pub method: Option<Lesson>,
    pub fault: Option<String>,
    pub reasons: Vec<Reason>,
    /// The short form, if the other move is worse.
    pub comment: Option<Comment>,
    /// Lines in which the best move meets other replies.
    pub defences: Vec<Vec<Move>>,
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
        let said = worth(ours, self.position.turn());
        let Some((other, theirs)) = self.other.as_ref().map(named) else {
            return format!("{best} {said}, and there is no other move to choose.");
        };
        let otherwise = worth(theirs, self.position.turn());
        match (ours, theirs, ours.mate().zip(theirs.mate())) {
            (.., Some((fast, slow))) if 0 < fast && fast < slow => format!("{best} {said}; {other} takes {slow}."),
            _ if ours.beats(theirs) => format!("{best} {said}; {other} {otherwise}."),
            (Score::Proven(_), ..) if ours.result() == theirs.result() && ours.mate() == theirs.mate() => {
                format!("{best} and {other} are equally good: each {said}.")
            }
            (Score::Proven(_), Score::Proven(_), _) => {
                format!("{best} and {other} have the same result: {best} {said}, and {other} {otherwise}.")
            }
            _ => format!("{best} and {other} are about equal: {best} {said}, and {other} {otherwise}."),
        }
    }

    /// The method leads if it is the point of the best move, and otherwise comes last.
    pub fn all_ideas(&self) -> impl Iterator<Item = &Idea> {
        self.method_if(true).into_iter().chain(&self.ideas).chain(self.method_if(false))
    }

    fn method_if(&self, is_of_the_move: bool) -> Option<&Idea> {
        self.method.as_ref().filter(|lesson| lesson.is_of_the_move == is_of_the_move).map(|lesson| &lesson.idea)
    }

    /// The ideas come first, then a plain fault that none of them has told, the verdict and the motifs.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::from_iter(self.method_if(true).into_iter().chain(&self.ideas).map(Idea::sentence));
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
        if self.reasons.is_empty() && self.all_ideas().next().is_none() && self.fault.is_none() {
            sentences.extend(self.comment.iter().map(|comment| comment.wrong.clone()));
        }
        sentences.extend(self.method_if(false).map(Idea::sentence));
        sentences
    }
}
