//! An explanation as JSON.

use serde::Serialize;
use shakmaty::Chess;
use torres_rules::{fen, numbered_line};

use crate::{
    cli::json::{RecordJson, square_names},
    coach::{About, Explanation, Idea},
    engine::Record,
};

#[derive(Serialize)]
pub struct ExplanationJson {
    fen: String,
    source: String,
    best: LineJson,
    other: Option<LineJson>,
    equal: bool,
    ideas: Vec<IdeaJson>,
    fault: Option<String>,
    verdict: String,
    motifs: Vec<MotifJson>,
    comment: Option<String>,
    defences: Vec<String>,
}

#[derive(Serialize)]
struct LineJson {
    #[serde(flatten)]
    record: RecordJson,
    end: String,
}

#[derive(Serialize)]
struct IdeaJson {
    theme: String,
    cause: Option<String>,
    about: &'static str,
    text: String,
    squares: Vec<String>,
    line: String,
    plies: usize,
}

#[derive(Serialize)]
struct MotifJson {
    name: String,
    text: String,
    squares: Vec<String>,
    fit: f64,
}

impl IdeaJson {
    fn new(start: &Chess, idea: &Idea) -> Self {
        Self {
            theme: idea.theme.name(),
            cause: idea.cause.map(|cause| cause.name()),
            about: if idea.about == About::Best { "best" } else { "other" },
            text: idea.sentence(),
            squares: square_names(idea.squares),
            line: numbered_line(start, &idea.line),
            plies: idea.ply + 1,
        }
    }
}

impl From<&Explanation> for ExplanationJson {
    fn from(explanation: &Explanation) -> Self {
        let Explanation { position, best, other, ends, .. } = explanation;
        let line = |record: &Record, end: &str| LineJson { record: RecordJson::new(position, record), end: end.into() };
        let mut motifs = Vec::new();
        for reason in &explanation.reasons {
            let squares = square_names(reason.places);
            motifs.push(MotifJson { name: reason.name.clone(), text: reason.text.clone(), squares, fit: reason.fit });
        }
        Self {
            fen: fen(position),
            source: explanation.source.clone(),
            best: line(best, &ends[0]),
            other: other.as_ref().map(|other| line(other, &ends[1])),
            equal: other.is_some() && explanation.worse().is_none(),
            ideas: explanation.all_ideas().map(|idea| IdeaJson::new(position, idea)).collect(),
            fault: explanation.fault.clone(),
            verdict: explanation.verdict(),
            motifs,
            comment: explanation.comment.as_ref().map(|comment| comment.text()),
            defences: explanation.defences.iter().map(|line| numbered_line(position, line)).collect(),
        }
    }
}
