//! An explanation as one web page.

use torres_go::{Explanation, Move, Points};

use super::diagram::Diagram;
use crate::render::{escape, page};

fn board(explanation: &Explanation, moves: &[Move], marked: Points, caption: &str) -> String {
    Diagram { start: explanation.start(), moves, labels: &[], marked }.html(caption)
}

pub fn html(explanation: &Explanation) -> String {
    let start = Diagram { start: explanation.start(), moves: &[], labels: &explanation.labels(), marked: Points::NONE };
    let words: String = explanation.sentences().iter().map(|sentence| format!("<p>{}</p>", escape(sentence))).collect();
    let mut body = format!(
        r#"<div class="row">{}<div class="words">{words}<p><small>Lines from {}.</small></p></div></div>"#,
        start.html(&explanation.heading()),
        escape(&explanation.source)
    );
    body += r#"<h2>The two lines</h2><div class="row">"#;
    for line in &explanation.lines {
        body += &board(explanation, &line.moves, Points::NONE, &format!("After {} {}", line.moves[0], line.standing()));
    }
    if !explanation.ideas.is_empty() || !explanation.reasons.is_empty() {
        body += r#"</div><h2>The reasons</h2><div class="row">"#;
    }
    for idea in &explanation.ideas {
        body += &board(explanation, &idea.line, idea.stones, &idea.sentence);
    }
    for reason in &explanation.reasons {
        // A motif speaks of the board as it is, so captured stones are not drawn.
        let start = &explanation.lines[usize::from(!reason.in_best_line)].positions[reason.plies];
        let diagram = Diagram { start, moves: &[], labels: &[], marked: reason.places };
        body += &diagram.html(&format!("{}: {}", reason.name, reason.text));
    }
    let names = Vec::from_iter(explanation.lines.iter().map(|line| line.moves[0].to_string()));
    page(&names.join(" or "), &(body + "</div>"))
}
