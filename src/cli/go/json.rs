//! An explanation of Go as JSON.

use serde::Serialize;
use torres_go::{Explanation, Idea, Line, Points, Theme};
use torres_motifs::Reason;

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

impl ExplanationJson {
    pub fn new(explanation: &Explanation) -> Self {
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
        Self {
            move_number: explanation.turn + 1,
            player: explanation.start().turn.to_string(),
            played: explanation.played.map(|played| played.to_string()),
            position: explanation.start().to_string(),
            rules: explanation.rules.ruleset.to_string(),
            komi: explanation.rules.komi,
            source: explanation.source.clone(),
            best: line(&explanation.lines[0]),
            other: explanation.lines.get(1).map(line),
            difference: explanation.difference(),
            equal: explanation.lines.len() == 2 && explanation.unequal().is_none(),
            verdict: explanation.verdict(),
            ideas: explanation.ideas.iter().map(idea).collect(),
            motifs: explanation.reasons.iter().map(motif).collect(),
        }
    }
}
