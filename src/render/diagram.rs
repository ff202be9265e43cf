//! A board as inline SVG, White at the bottom.

use std::fmt::Write;

use shakmaty::{CastlingMode, Chess, Move, Position, Square};
use torres_rules::fen;

use super::svg::{centre, coordinates, figure, fill, men};

pub struct Diagram<'a> {
    pub position: &'a Chess,
    pub arrows: Vec<(Square, Square)>,
    pub marked: Vec<Square>,
}

/// Castling is drawn as the king's move.
pub fn arrow(legal: Move) -> (Square, Square) {
    let spoken = legal.to_uci(CastlingMode::Standard);
    (spoken.from().unwrap_or(legal.to()), spoken.to().unwrap_or(legal.to()))
}

impl Diagram<'_> {
    pub fn html(&self, caption: &str) -> String {
        let mut svg = String::from(r##"<path d="M0 0h80v80H0z" fill="#eedcb8"/>"##);
        svg += &fill(Square::ALL.into_iter().filter(|square| square.is_dark()), r##"fill="#b58c62""##);
        svg += &fill(self.marked.iter().copied(), r##"fill="#1e7be0" opacity=".45""##);
        svg += &coordinates();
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
        svg += &men(self.position.board());
        figure("board", &svg, &fen(self.position), caption)
    }
}
