//! The parts of a board in SVG, White at the bottom.

use std::fmt::Write;

use shakmaty::{Board, Square};

use super::escape;

/// The square's centre, in a picture where each square is 10 wide.
pub fn centre(square: Square) -> (i32, i32) {
    (5 + 10 * square.file() as i32, 75 - 10 * square.rank() as i32)
}

pub fn fill(squares: impl Iterator<Item = Square>, paint: &str) -> String {
    let path: String = squares.map(centre).map(|(x, y)| format!("M{} {}h10v10h-10z", x - 5, y - 5)).collect();
    format!(r#"<path d="{path}" {paint}/>"#)
}

pub fn coordinates() -> String {
    let mut svg = String::new();
    for i in 0..8u8 {
        let (file, rank, at) = (char::from(b'a' + i), 8 - i, 10 * i);
        let _ = write!(svg, r#"<g font-size="3.5"><text x="{at}" dx="5" y="84">{file}</text>"#);
        let _ = write!(svg, r#"<text x="-2.5" y="{at}" dy="6">{rank}</text></g>"#);
    }
    svg
}

pub fn men(board: &Board) -> String {
    let mut svg = String::new();
    for (square, piece) in board {
        let ((x, y), glyph) = (centre(square), ['♟', '♞', '♝', '♜', '♛', '♚'][piece.role as usize - 1]);
        let colour = piece.color.fold_wb("#fff", "#111");
        // The selector after the glyph keeps the pawn from being drawn as an emoji.
        let _ = write!(
            svg,
            r##"<text x="{x}" y="{y}" dy="3.4" font-size="9.5" fill="{colour}" stroke="#111" stroke-width=".5" paint-order="stroke">{glyph}&#xfe0e;</text>"##
        );
    }
    svg
}

/// `label` is read out in place of the picture.
pub fn figure(class: &str, svg: &str, label: &str, caption: &str) -> String {
    format!(
        r#"<figure class="{class}"><svg viewBox="-5 0 85 86" text-anchor="middle" role="img" aria-label="{}">{svg}</svg><figcaption>{}</figcaption></figure>"#,
        escape(label),
        escape(caption)
    )
}
