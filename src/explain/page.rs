//! An explanation as one web page.

use shakmaty::Bitboard;
use torres_motifs::LINE_PLIES;

use super::{explanation::Explanation, ideas::Idea};
use crate::{
    engine::Record,
    render::{Diagram, arrow, escape, page},
    rules::{after_line, fen, numbered_line, san},
};

impl Explanation {
    pub fn html(&self) -> String {
        let records = || [&self.best].into_iter().chain(&self.other);
        let start = Diagram {
            position: &self.position,
            arrows: records().map(|record| arrow(record.first())).collect(),
            marked: vec![],
        };
        let words: String = self.sentences().iter().map(|sentence| format!("<p>{}</p>", escape(sentence))).collect();
        let mut body = format!(
            r#"<div class="row">{}<div class="words">{words}<p><small>Lines from {}.</small></p></div></div>"#,
            start.html(&fen(&self.position)),
            escape(&self.source)
        );
        body.extend(self.ideas.iter().map(|idea| self.idea(idea)));
        for (place, (record, end)) in records().zip(&self.ends).enumerate() {
            body += &self.continuation(record, end, place == 0);
        }
        let names: Vec<String> = records().map(|record| san(&self.position, record.first())).collect();
        page(&names.join(" or "), &body)
    }

    /// The board on which the idea shows, beside its sentence.
    fn idea(&self, idea: &Idea) -> String {
        let line = &idea.line[..=idea.ply];
        let arrows = if idea.arrows.is_empty() { vec![arrow(line[idea.ply])] } else { idea.arrows.clone() };
        let board =
            Diagram { position: &after_line(&self.position, line), arrows, marked: idea.squares.into_iter().collect() };
        let board = board.html(&numbered_line(&self.position, line));
        format!(r#"<div class="row">{board}<div class="words"><p>{}</p></div></div>"#, escape(&idea.sentence()))
    }

    /// A board after each of the mover's first moves, and wherever a motif was found.
    fn continuation(&self, record: &Record, end: &str, is_best: bool) -> String {
        let board = |plies: usize| {
            let reasons = || self.reasons.iter().filter(|r| r.in_best_line == is_best && r.plies == plies);
            let marked = reasons().fold(Bitboard::EMPTY, |all, reason| all | reason.places).into_iter().collect();
            let line = &record.line[..plies];
            let position = &after_line(&self.position, line);
            let mut caption = numbered_line(&self.position, line);
            caption.extend(reasons().map(|reason| format!(" · {}", reason.name)));
            let is_shown = plies % 2 == 1 || plies == record.line.len() || reasons().next().is_some();
            is_shown.then(|| Diagram { position, arrows: vec![arrow(line[plies - 1])], marked }.html(&caption))
        };
        format!(
            r#"<h2>{} {}</h2><p>{} ({})</p><div class="row">{}</div>"#,
            escape(&san(&self.position, record.first())),
            record.score,
            escape(&numbered_line(&self.position, &record.line)),
            escape(end),
            (1..=record.line.len().min(LINE_PLIES)).filter_map(board).collect::<String>()
        )
    }
}
