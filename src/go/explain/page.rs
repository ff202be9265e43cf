//! An explanation as one web page.

use super::{Explanation, diagram::Diagram};
use crate::{
    go::rules::{Move, Points},
    render::{escape, page},
};

impl Explanation {
    fn board(&self, moves: &[Move], marked: Points, caption: &str) -> String {
        Diagram { start: self.start(), moves, labels: &[], marked }.html(caption)
    }

    pub fn html(&self) -> String {
        let start = Diagram { start: self.start(), moves: &[], labels: &self.labels(), marked: Points::NONE };
        let words: String = self.sentences().iter().map(|sentence| format!("<p>{}</p>", escape(sentence))).collect();
        let mut body = format!(
            r#"<div class="row">{}<div class="words">{words}<p><small>Lines from {}.</small></p></div></div>"#,
            start.html(&self.heading()),
            escape(&self.source)
        );
        body += r#"<h2>The two lines</h2><div class="row">"#;
        for line in &self.lines {
            body += &self.board(&line.moves, Points::NONE, &format!("After {} {}", line.moves[0], line.standing()));
        }
        if !self.ideas.is_empty() || !self.reasons.is_empty() {
            body += r#"</div><h2>The reasons</h2><div class="row">"#;
        }
        for idea in &self.ideas {
            body += &self.board(&idea.line, idea.stones, &idea.sentence);
        }
        for reason in &self.reasons {
            // A motif speaks of the board as it is, so captured stones are not drawn.
            let start = &self.lines[usize::from(!reason.in_best_line)].positions[reason.plies];
            let board = Diagram { start, moves: &[], labels: &[], marked: reason.places };
            body += &board.html(&format!("{}: {}", reason.name, reason.text));
        }
        let names = Vec::from_iter(self.lines.iter().map(|line| line.moves[0].to_string()));
        page(&names.join(" or "), &(body + "</div>"))
    }
}
