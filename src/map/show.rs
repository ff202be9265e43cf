//! A map as text, as a web page and as JSON.

use std::fmt;

use serde::Serialize;
use shakmaty::{Bitboard, Board, Color, Position, Square};

use super::{Map, kings::Kings};
use crate::{
    prover::{Bounds, Outcome, Shortfall},
    render::{Chart, escape, page},
    rules::{fen, listed, role_name, side_name},
};

struct Section {
    heading: String,
    charts: Vec<Chart>,
    notes: Vec<String>,
}

/// From White's side, as in a score sheet.
fn sign(bounds: Bounds) -> &'static str {
    match (bounds.at_least, bounds.at_most) {
        (Outcome::Win, _) => "+",
        (_, Outcome::Loss) => "-",
        (Outcome::Draw, Outcome::Draw) => "=",
        (Outcome::Draw, _) => "+=",
        (_, Outcome::Draw) => "-=",
        _ => "?",
    }
}

fn without(board: &Board, squares: Bitboard) -> Board {
    board.iter().filter(|&(square, _)| !squares.contains(square)).collect()
}

impl Map {
    fn title(&self) -> String {
        let man = self.position.board().piece_at(self.man).expect("the chosen square has a man");
        format!("{}'s {} from {} on each square", side_name(man.color), role_name(man.role), self.man)
    }

    fn results(&self) -> Section {
        let mut charts = Vec::new();
        for turn in Color::ALL {
            let mut labels = Vec::new();
            for &(square, placement) in &self.squares {
                let star = if placement.is_mutual_zugzwang() { "*" } else { "" };
                labels.extend(placement.0[turn].map(|bounds| (square, format!("{}{star}", sign(bounds)))));
            }
            let board = without(self.position.board(), self.man.into());
            charts.push(Chart { board, labels, caption: format!("{} to move", side_name(turn)) });
        }
        let mut notes = vec!["+ White wins, = a draw, - Black wins, * a mutual zugzwang.".into()];
        if self.squares.iter().flat_map(|(_, placement)| placement.0).flatten().any(|bounds| bounds.exact().is_none()) {
            notes.push("+= White does not lose, -= Black does not, ? open.".into());
        }
        Section { heading: self.title(), charts, notes }
    }

    fn pawns(&self) -> Board {
        without(self.position.board(), self.position.board().kings())
    }

    fn key_squares(&self, kings: &Kings) -> Section {
        let (mut charts, mut notes) = (Vec::new(), Vec::new());
        for side in Color::ALL.into_iter().filter(|&side| self.pawns().by_color(side).any()) {
            let (keys, name) = (kings.keys[side], side_name(side));
            let label = |square| (square, if keys.proven.contains(square) { "X" } else { "?" }.into());
            let labels = Vec::from_iter((keys.proven | keys.open).into_iter().map(label));
            if labels.is_empty() {
                notes.push(format!("{name} has none."));
            } else {
                charts.push(Chart { board: self.pawns(), labels, caption: format!("{name}'s king") });
            }
        }
        notes.push(
            "On X the king wins, whoever is to move and wherever the other king stands, short of taking a pawn at once."
                .into(),
        );
        if kings.keys.iter().any(|keys| keys.open.any()) {
            notes.push("On ? that is neither proven nor ruled out.".into());
        }
        Section { heading: "Key squares".into(), charts, notes }
    }

    fn corresponding_squares(&self, kings: &Kings) -> Section {
        let mut charts = Vec::new();
        for side in Color::ALL.into_iter().filter(|_| !kings.groups.is_empty()) {
            let mut labels = Vec::new();
            for square in Square::ALL {
                let groups = (1..).zip(&kings.groups).filter(|(_, group)| group[side].contains(square));
                let numbers = Vec::from_iter(groups.map(|(number, _): (usize, _)| number.to_string()));
                labels.extend((!numbers.is_empty()).then(|| (square, numbers.join(","))));
            }
            charts.push(Chart { board: self.pawns(), labels, caption: format!("{}'s king", side_name(side)) });
        }
        let mut notes = vec![match charts.is_empty() {
            true => "No mutual zugzwang is proven with these pawns.".into(),
            false => "With the kings on the same number, the side to move is in zugzwang.".into(),
        }];
        for (number, group) in (1..).zip(&kings.groups) {
            notes.push(format!("{number}: {} against {}", listed(group.white, "or"), listed(group.black, "or")));
        }
        Section { heading: "Corresponding squares".into(), charts, notes }
    }

    fn sections(&self) -> Vec<Section> {
        let of_kings = self.kings.iter().flat_map(|kings| [self.key_squares(kings), self.corresponding_squares(kings)]);
        let mut sections = Vec::from_iter([self.results()].into_iter().chain(of_kings));
        if let Some((last, cause)) = sections.last_mut().zip(self.shortfall) {
            last.notes.push(format!("Not every placement is proven, as {cause}."));
        }
        sections
    }

    pub fn html(&self) -> String {
        let mut body = String::new();
        for Section { heading, charts, notes } in self.sections() {
            let boards: String = charts.iter().map(Chart::html).collect();
            let words: String = notes.iter().map(|note| format!("<div>{}</div>", escape(note))).collect();
            body += &format!(
                r#"<section><h2>{}</h2><div class="row">{boards}<div class="words">{words}</div></div></section>"#,
                escape(&heading)
            );
        }
        page(&fen(&self.position), &body)
    }

    pub fn json(&self) -> MapJson {
        let names = |squares: Bitboard| Vec::from_iter(squares.into_iter().map(|square| square.to_string()));
        let result = |bounds: Bounds| ResultJson { result: bounds.exact(), bounds };
        let mut squares = Vec::new();
        for &(square, placement) in &self.squares {
            squares.push(SquareJson {
                square: square.to_string(),
                white_to_move: placement.0.white.map(result),
                black_to_move: placement.0.black.map(result),
                mutual_zugzwang: placement.is_mutual_zugzwang(),
            });
        }
        let sides =
            |of: &dyn Fn(Color) -> Bitboard| Sides { white: names(of(Color::White)), black: names(of(Color::Black)) };
        let kings = self.kings.as_ref();
        MapJson {
            fen: fen(&self.position),
            man: self.man.to_string(),
            open: self.shortfall,
            squares,
            key_squares: kings.map(|kings| sides(&|side| kings.keys[side].proven)),
            open_key_squares: kings.map(|kings| sides(&|side| kings.keys[side].open)),
            corresponding: kings.map(|kings| kings.groups.iter().map(|group| sides(&|side| group[side])).collect()),
        }
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut paragraphs = Vec::new();
        for Section { heading, charts, notes } in self.sections() {
            paragraphs.push(heading);
            paragraphs.extend(charts.iter().map(Chart::to_string));
            paragraphs.push(notes.join("\n"));
        }
        f.write_str(&paragraphs.join("\n\n"))
    }
}

#[derive(Serialize)]
pub struct MapJson {
    fen: String,
    man: String,
    open: Option<Shortfall>,
    squares: Vec<SquareJson>,
    key_squares: Option<Sides>,
    open_key_squares: Option<Sides>,
    corresponding: Option<Vec<Sides>>,
}

#[derive(Serialize)]
struct SquareJson {
    square: String,
    white_to_move: Option<ResultJson>,
    black_to_move: Option<ResultJson>,
    mutual_zugzwang: bool,
}

#[derive(Serialize)]
struct ResultJson {
    result: Option<Outcome>,
    #[serde(flatten)]
    bounds: Bounds,
}

#[derive(Serialize)]
struct Sides {
    white: Vec<String>,
    black: Vec<String>,
}
