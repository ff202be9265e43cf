//! An explanation, as sentences and as JSON.

use std::fmt;

use serde::Serialize;
use shakmaty::{Chess, Position};

use super::{
    ideas::{About, Idea, IdeaJson},
    reasons::Reason,
};
use crate::{
    engine::{Record, RecordJson, Score},
    rules::{diagram, fen, numbered_line, san, side_name},
};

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

#[derive(Debug, Serialize)]
pub struct ExplanationJson {
    fen: String,
    source: String,
    best: LineJson,
    other: Option<LineJson>,
    equal: bool,
    ideas: Vec<IdeaJson>,
    fault: Option<String>,
    verdict: String,
    motifs: Vec<ReasonJson>,
}

#[derive(Debug, Serialize)]
struct LineJson {
    #[serde(flatten)]
    record: RecordJson,
    end: String,
}

#[derive(Debug, Serialize)]
struct ReasonJson {
    name: String,
    text: String,
    squares: Vec<String>,
    fit: f64,
}

impl Explanation {
    /// The other move, if it is worse than the best.
    pub fn worse(&self) -> Option<&Record> {
        self.other.as_ref().filter(|other| self.best.score.beats(other.score))
    }

    fn verdict(&self) -> String {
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
        sentences.extend(self.fault.clone().filter(|_| !self.ideas.iter().any(is_told)));
        sentences.push(self.verdict());
        for record in [&self.best].into_iter().chain(&self.other) {
            let spoiled = record.standing.and_then(|standing| standing.spoiled_sentence());
            sentences.extend(spoiled.map(|sentence| format!("{} {sentence}.", san(&self.position, record.first()))));
        }
        sentences.extend(self.reasons.iter().map(|reason| format!("{}: {}", reason.name, reason.text)));
        if self.worse().is_some() && self.reasons.is_empty() && self.ideas.is_empty() && self.fault.is_none() {
            sentences.push("No motif separates the two moves.".into());
        }
        sentences
    }

    pub fn json(&self) -> ExplanationJson {
        let motif = |reason: &Reason| ReasonJson {
            name: reason.name.clone(),
            text: reason.text.clone(),
            squares: reason.places.into_iter().map(|square| square.to_string()).collect(),
            fit: reason.fit,
        };
        let line = |record: &Record, end: &String| LineJson { record: record.json(&self.position), end: end.clone() };
        ExplanationJson {
            fen: fen(&self.position),
            source: self.source.clone(),
            best: line(&self.best, &self.ends[0]),
            other: self.other.as_ref().map(|other| line(other, &self.ends[1])),
            ideas: self.ideas.iter().map(|idea| idea.json(&self.position)).collect(),
            equal: self.other.is_some() && self.worse().is_none(),
            fault: self.fault.clone(),
            verdict: self.verdict(),
            motifs: self.reasons.iter().map(motif).collect(),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n\n{}\n\nLines from {}:", diagram(&self.position), self.sentences().join("\n"), self.source)?;
        for (record, end) in [&self.best].into_iter().chain(&self.other).zip(&self.ends) {
            write!(f, "\n  {}", numbered_line(&self.position, &record.line))?;
            if record.score.mate().is_none() {
                write!(f, " ({end})")?;
            }
        }
        Ok(())
    }
}
