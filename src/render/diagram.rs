//! A board as inline SVG, White at the bottom.

use std::fmt::Write;

use shakmaty::{CastlingMode, Chess, Move, Position, Square};

use super::escape;
use crate::rules::fen;

pub struct Diagram<'a> {
    pub position: &'a Chess,
    pub arrows: Vec<(Square, Square)>,
    pub marked: Vec<Square>,
}

/// The square's centre, in a picture where each square is 10 wide.
fn centre(square: Square) -> (i32, i32) {
    (5 + 10 * square.file() as i32, 75 - 10 * square.rank() as i32)
}

/// Castling is drawn as the king's move.
pub fn arrow(legal: Move) -> (Square, Square) {
    let spoken = legal.to_uci(CastlingMode::Standard);
    (spoken.from().unwrap_or(legal.to()), spoken.to().unwrap_or(legal.to()))
}

impl Diagram<'_> {
    pub fn html(&self, caption: &str) -> String {
        let mut svg = String::from(r##"<path d="M0 0h80v80H0z" fill="#eedcb8"/>"##);
        let fill = |squares: &mut dyn Iterator<Item = Square>, paint: &str| {
            let path: String = squares.map(centre).map(|(x, y)| format!("M{} {}h10v10h-10z", x - 5, y - 5)).collect();
            format!(r#"<path d="{path}" {paint}/>"#)
        };
        svg += &fill(&mut Square::ALL.into_iter().filter(|square| square.is_dark()), r##"fill="#b58c62""##);
        svg += &fill(&mut self.marked.iter().copied(), r##"fill="#1e7be0" opacity=".45""##);
        for i in 0..8u8 {
            let (file, rank, at) = (char::from(b'a' + i), 8 - i, 10 * i);
            let _ = write!(svg, r#"<g font-size="3.5"><text x="{at}" dx="5" y="84">{file}</text>"#);
            let _ = write!(svg, r#"<text x="-2.5" y="{at}" dy="6">{rank}</text></g>"#);
        }
        for &(from, to) in &self.arrows {
            let ((x1, y1), (x2, y2)) = (centre(from), centre(to));
            // The head's tip is on the square's centre.
            let angle = f64::from(y2 - y1).atan2(f64::from(x2 - x1)).to_degrees();
            let shaft = f64::from(x2 - x1).hypot(f64::from(y2 - y1)) - 3.5;
            let _ = write!(
                svg,
                r##"<path transform="translate({x1} {y1}) rotate({angle:.1})" d="M0 -.7H{shaft:.1}v-1.6l3.5 2.3-3.5 2.3v-1.6H0z" fill="#157a3c" opacity=".75"/>"##
            );
        }
        for (square, piece) in self.position.board() {
            let ((x, y), glyph) = (centre(square), ['♟', '♞', '♝', '♜', '♛', '♚'][piece.role as usize - 1]);
            let colour = piece.color.fold_wb("#fff", "#111");
            // The selector after the glyph keeps the pawn from being drawn as an emoji.
            let _ = write!(
                svg,
                r##"<text x="{x}" y="{y}" dy="3.4" font-size="9.5" fill="{colour}" stroke="#111" stroke-width=".5" paint-order="stroke">{glyph}&#xfe0e;</text>"##
            );
        }
        format!(
            r#"<figure class="board"><svg viewBox="-5 0 85 86" text-anchor="middle" role="img" aria-label="{}">{svg}</svg><figcaption>{}</figcaption></figure>"#,
            escape(&fen(self.position)),
            escape(caption)
        )
    }
}
