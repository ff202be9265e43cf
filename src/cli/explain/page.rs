//! An explanation as one web page.

use shakmaty::{Bitboard, Position};
use torres_motifs::LINE_PLIES;
use torres_rules::{after_line, fen, numbered_line, san};

use crate::{
    coach::{Explanation, Idea, worth},
    engine::Record,
    render::{Diagram, arrow, escape, page},
};

pub fn html(explanation: &Explanation) -> String {
    let start = Diagram {
        position: &explanation.position,
        arrows: explanation.records().map(|record| arrow(record.first())).collect(),
        marked: vec![],
    };
    let words: String = explanation.sentences().iter().map(|sentence| format!("<p>{}</p>", escape(sentence))).collect();
    let mut body = format!(
        r#"<div class="row">{}<div class="words">{words}<p><small>Lines from {}.</small></p></div></div>"#,
        start.html(&fen(&explanation.position)),
        escape(&explanation.source)
    );
    body.extend(explanation.all_ideas().map(|idea| idea_row(explanation, idea)));
    for (place, (record, end)) in explanation.records().zip(&explanation.ends).enumerate() {
        body += &continuation(explanation, record, end, place == 0);
    }
    if !explanation.defences.is_empty() {
        body += "<h2>Other critical replies</h2>";
        body.extend(
            explanation.defences.iter().map(|line| format!("<p>{}</p>", numbered_line(&explanation.position, line))),
        );
    }
    let names: Vec<String> = explanation.records().map(|record| san(&explanation.position, record.first())).collect();
    page(&names.join(" or "), &body)
}

/// The board on which the idea shows, beside its sentence.
fn idea_row(explanation: &Explanation, idea: &Idea) -> String {
    let line = &idea.line[..=idea.ply];
    let arrows = if idea.arrows.is_empty() { vec![arrow(line[idea.ply])] } else { idea.arrows.clone() };
    let board = Diagram {
        position: &after_line(&explanation.position, line),
        arrows,
        marked: idea.squares.into_iter().collect(),
    };
    let board = board.html(&numbered_line(&explanation.position, line));
    format!(r#"<div class="row">{board}<div class="words"><p>{}</p></div></div>"#, escape(&idea.sentence()))
}

/// A board after each of the mover's first moves, and wherever a motif was found.
fn continuation(explanation: &Explanation, record: &Record, end: &str, is_best: bool) -> String {
    let board = |plies: usize| {
        let reasons = || explanation.reasons.iter().filter(|r| r.in_best_line == is_best && r.plies == plies);
        let marked = reasons().fold(Bitboard::EMPTY, |all, reason| all | reason.places).into_iter().collect();
        let line = &record.line[..plies];
        let position = &after_line(&explanation.position, line);
        let mut caption = numbered_line(&explanation.position, line);
        caption.extend(reasons().map(|reason| format!(" · {}", reason.name)));
        let is_shown = plies % 2 == 1 || plies == record.line.len() || reasons().next().is_some();
        is_shown.then(|| Diagram { position, arrows: vec![arrow(line[plies - 1])], marked }.html(&caption))
    };
    format!(
        r#"<h2>{} {}</h2><p>{} ({})</p><div class="row">{}</div>"#,
        escape(&san(&explanation.position, record.first())),
        worth(record.score, explanation.position.turn()),
        escape(&numbered_line(&explanation.position, &record.line)),
        escape(end),
        (1..=record.line.len().min(LINE_PLIES)).filter_map(board).collect::<String>()
    )
}
