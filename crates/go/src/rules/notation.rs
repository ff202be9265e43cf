//! Moves, lines and positions as text.

use std::{fmt, str::FromStr};

use torres_text::excerpt;

use super::{Color, LARGEST_BOARD, Move, Point, Position, SMALLEST_BOARD, point::COLUMNS};

/// As in the Go Text Protocol: `Q16` or `pass`, in either case.
impl FromStr for Move {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim().to_ascii_uppercase();
        let point = || {
            let (letter, number) = word.split_at_checked(1)?;
            let column = COLUMNS.iter().position(|column| letter.as_bytes() == [*column])? as u8;
            let row = number.parse::<u8>().ok()?.checked_sub(1).filter(|&row| row < LARGEST_BOARD)?;
            Some(Self::Play(Point { column, row }))
        };
        let refusal =
            || format!("'{}' is not a move: write 'pass', or a point from A1 to T19, with no I", excerpt(text));
        if word == "PASS" { Ok(Self::Pass) } else { point().ok_or_else(refusal) }
    }
}

/// `B D4, W Q16, B pass`
pub fn written_line(first: Color, moves: &[Move]) -> String {
    let colors = first.in_turn();
    Vec::from_iter(colors.zip(moves).map(|(color, played)| format!("{} {played}", color.letter()))).join(", ")
}

impl Position {
    fn symbol(&self, point: Point) -> char {
        match Color::ALL.map(|color| self.stones(color).contains(point)) {
            [true, _] => 'X',
            [_, true] => 'O',
            _ => '.',
        }
    }

    /// The board for a terminal, with letters in place of some points.
    pub fn diagram(&self, labels: &[(Point, char)]) -> String {
        let letters = (0..self.size).map(|column| format!(" {}", Point { column, row: 0 }.column_letter()));
        let mut text = format!("  {}", String::from_iter(letters));
        for row in (0..self.size).rev() {
            text += &format!("\n{:>2}", row + 1);
            for point in (0..self.size).map(|column| Point { column, row }) {
                let label = labels.iter().find(|&&(labelled, _)| labelled == point);
                text.extend([' ', label.map_or(self.symbol(point), |&(_, letter)| letter)]);
            }
        }
        text
    }
}

/// The rows from the top, the side to move, Black's and White's prisoners and last moves, and the ko.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |row| String::from_iter((0..self.size).map(|column| self.symbol(Point { column, row })));
        let rows = Vec::from_iter((0..self.size).rev().map(row)).join("/");
        write!(f, "{rows} {} {} {}", self.turn.letter(), self.prisoners[0], self.prisoners[1])?;
        for point in [self.last[0], self.last[1], self.ko] {
            write!(f, " {}", point.map_or("-".into(), |point| point.to_string()))?;
        }
        Ok(())
    }
}

fn parse(text: &str) -> Option<Position> {
    let [rows, turn, black, white, ref points @ ..] = Vec::from_iter(text.split_whitespace())[..] else { return None };
    let size =
        u8::try_from(rows.split('/').count()).ok().filter(|size| (SMALLEST_BOARD..=LARGEST_BOARD).contains(size))?;
    let mut position = Position::empty(size);
    for (symbols, row) in rows.split('/').zip(0..) {
        if symbols.len() != usize::from(size) {
            return None;
        }
        for (symbol, column) in symbols.bytes().zip(0..).filter(|&(symbol, _)| symbol != b'.') {
            position.stones[b"XO".iter().position(|&known| known == symbol)?] |=
                Point::from_top(column, row, size)?.into();
        }
    }
    position.turn = Color::ALL.into_iter().find(|color| turn.chars().eq([color.letter()]))?;
    position.prisoners = [black.parse().ok()?, white.parse().ok()?];
    let point = |word: &str| match word {
        "-" => Some(None),
        _ => {
            word.parse::<Move>().ok()?.point().filter(|&point| Position::empty(size).board().contains(point)).map(Some)
        }
    };
    let [black, white, ko] = *points else { return None };
    (position.last, position.ko) = ([point(black)?, point(white)?], point(ko)?);
    Color::ALL.into_iter().all(|color| !position.smothered(color).any()).then_some(position)
}

impl FromStr for Position {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse(text).ok_or_else(|| format!("'{}' is not a position of Go", excerpt(text)))
    }
}
