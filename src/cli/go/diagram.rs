//! A Go board as inline SVG.

use std::fmt::Write;

use torres_go::{Color, Move, Point, Points, Position};

use crate::render::escape;

/// A board with a sequence drawn on it as books do: numbered stones, which stay where they are captured.
pub struct Diagram<'a> {
    pub start: &'a Position,
    pub moves: &'a [Move],
    pub labels: &'a [(Point, char)],
    pub marked: Points,
}

fn star_points(size: u8) -> Vec<Point> {
    let (near, middle) = (if size < 13 { 2 } else { 3 }, size / 2);
    let mut lines = vec![near, size - 1 - near];
    lines.extend((size >= 15 && size % 2 == 1).then_some(middle));
    lines.iter().flat_map(|&column| lines.iter().map(move |&row| Point { column, row })).collect()
}

impl Diagram<'_> {
    /// In a picture where the lines are 10 apart.
    fn centre(&self, point: Point) -> (i32, i32) {
        (10 * i32::from(point.column), 10 * i32::from(point.row_from_top(self.start.size)))
    }

    fn circle(&self, point: Point, radius: f32, paint: &str) -> String {
        let (x, y) = self.centre(point);
        format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" {paint}/>"#)
    }

    fn stone(&self, point: Point, color: Color) -> String {
        let paint =
            if color == Color::Black { r##"fill="#111""## } else { r##"fill="#fff" stroke="#111" stroke-width=".4""## };
        self.circle(point, 4.7, paint)
    }

    fn text(&self, point: Point, text: impl std::fmt::Display, colour: &str) -> String {
        let (x, y) = self.centre(point);
        format!(r#"<text x="{x}" y="{y}" dy="2.1" font-size="6" font-weight="bold" fill="{colour}">{text}</text>"#)
    }

    fn grid(&self) -> String {
        let end = 10 * (i32::from(self.start.size) - 1);
        let mut svg = format!(r##"<path d="M-6 -6H{0}V{0}H-6z" fill="#e3bb70"/>"##, end + 6);
        for line in 0..self.start.size {
            let (at, letter) = (10 * i32::from(line), Point { column: line, row: 0 }.column_letter());
            let _ = write!(svg, r##"<path d="M{at} 0V{end}M0 {at}H{end}" stroke="#433" stroke-width=".35"/>"##);
            let _ = write!(svg, r#"<g font-size="5"><text x="{at}" y="{}">{letter}</text>"#, end + 12);
            let _ = write!(svg, r#"<text x="-10" y="{at}" dy="1.8">{}</text></g>"#, self.start.size - line);
        }
        svg.extend(star_points(self.start.size).into_iter().map(|point| self.circle(point, 1.0, r##"fill="#433""##)));
        svg
    }

    /// The caption is followed by the moves that cannot be drawn: passes, and those on a point that already has a stone.
    pub fn html(&self, caption: &str) -> String {
        let (mut svg, mut caption, mut drawn) = (self.grid(), caption.to_owned(), self.start.occupied());
        for color in Color::ALL {
            svg.extend(self.start.stones(color).into_iter().map(|point| self.stone(point, color)));
        }
        for ((&played, color), number) in self.moves.iter().zip(self.start.turn.in_turn()).zip(1..) {
            match played.point() {
                Some(point) if !drawn.contains(point) => {
                    drawn |= point.into();
                    svg += &self.stone(point, color);
                    svg += &self.text(point, number, if color == Color::Black { "#fff" } else { "#111" });
                }
                Some(point) => caption += &format!(" · {number} at {point}"),
                None => caption += &format!(" · {number} passes"),
            }
        }
        for &(point, letter) in self.labels {
            svg += &(self.circle(point, 4.0, r##"fill="#e3bb70""##) + self.text(point, letter, "#b00").as_str());
        }
        for point in self.marked {
            svg += &match drawn.contains(point) {
                true => self.circle(point, 4.5, r##"fill="none" stroke="#1e7be0" stroke-width="1.3""##),
                false => self.circle(point, 2.2, r##"fill="#1e7be0""##),
            };
        }
        let (side, caption) = (10 * u32::from(self.start.size) + 12, escape(&caption));
        format!(
            r#"<figure class="goban"><svg viewBox="-15 -7 {side} {side}" text-anchor="middle" role="img" aria-label="{caption}">{svg}</svg><figcaption>{caption}</figcaption></figure>"#
        )
    }
}
