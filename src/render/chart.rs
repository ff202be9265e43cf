//! A board with words on its squares, as text or as SVG in black, white and grey.

use std::fmt::{self, Write};

use shakmaty::{Board, File, Rank, Square};

use super::{
    escape,
    svg::{centre, coordinates, figure, fill, men},
};

pub struct Chart {
    pub board: Board,
    pub labels: Vec<(Square, String)>,
    pub caption: String,
}

impl Chart {
    pub fn html(&self) -> String {
        let mut svg = fill(Square::ALL.into_iter().filter(|square| square.is_dark()), r##"fill="#ddd""##);
        svg += r##"<path d="M0 0h80v80H0z" fill="none" stroke="#111" stroke-width=".4"/>"##;
        svg += &coordinates();
        svg += &men(&self.board);
        for (square, label) in &self.labels {
            let ((x, y), size) = (centre(*square), (15.0 / label.len() as f64).min(6.5));
            let (drop, label) = (size / 3.0, escape(label));
            let _ = write!(
                svg,
                r#"<text x="{x}" y="{y}" dy="{drop:.1}" font-size="{size:.1}" font-weight="bold">{label}</text>"#
            );
        }
        figure("chart", &svg, &self.caption, &self.caption)
    }
}

impl fmt::Display for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.labels.iter().map(|(_, label)| label.len() + 1).fold(3, usize::max);
        for rank in Rank::ALL.into_iter().rev() {
            let mut row = format!("{rank}  ");
            for square in File::ALL.map(|file| Square::from_coords(file, rank)) {
                let man = self.board.piece_at(square).map_or('.', |man| man.char()).to_string();
                let label = self.labels.iter().find(|(labelled, _)| *labelled == square);
                write!(row, "{:width$}", label.map_or(&man, |(_, label)| label))?;
            }
            writeln!(f, "{}", row.trim_end())?;
        }
        let files = File::ALL.map(|file| format!("{:width$}", file.char()));
        write!(f, "   {} {}", files.concat(), self.caption)
    }
}
