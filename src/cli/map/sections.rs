//! A map as text and as a web page.

use shakmaty::{Bitboard, Board, Color, Position, Square};
use torres_oracle::{Bounds, Outcome};
use torres_rules::{fen, role_name, side_name};
use torres_text::listed;

use crate::{
    coach::map::{Kings, Map},
    render::{Chart, escape, page},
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

fn title(map: &Map) -> String {
    let man = map.position.board().piece_at(map.man).expect("the chosen square has a man");
    format!("{}'s {} from {} on each square", side_name(man.color), role_name(man.role), map.man)
}

fn results(map: &Map) -> Section {
    let mut charts = Vec::new();
    for turn in Color::ALL {
        let mut labels = Vec::new();
        for &(square, placement) in &map.squares {
            let star = if placement.is_mutual_zugzwang() { "*" } else { "" };
            labels.extend(placement.0[turn].map(|bounds| (square, format!("{}{star}", sign(bounds)))));
        }
        let board = without(map.position.board(), map.man.into());
        charts.push(Chart { board, labels, caption: format!("{} to move", side_name(turn)) });
    }
    let mut notes = vec!["+ White wins, = a draw, - Black wins, * a mutual zugzwang.".into()];
    if map.squares.iter().flat_map(|(_, placement)| placement.0).flatten().any(|bounds| bounds.exact().is_none()) {
        notes.push("+= White does not lose, -= Black does not, ? open.".into());
    }
    Section { heading: title(map), charts, notes }
}

fn pawns(map: &Map) -> Board {
    without(map.position.board(), map.position.board().kings())
}

fn key_squares(map: &Map, kings: &Kings) -> Section {
    let (mut charts, mut notes) = (Vec::new(), Vec::new());
    for side in Color::ALL.into_iter().filter(|&side| pawns(map).by_color(side).any()) {
        let (keys, name) = (kings.keys[side], side_name(side));
        let label = |square| (square, if keys.proven.contains(square) { "X" } else { "?" }.into());
        let labels = Vec::from_iter((keys.proven | keys.open).into_iter().map(label));
        if labels.is_empty() {
            notes.push(format!("{name} has none."));
        } else {
            charts.push(Chart { board: pawns(map), labels, caption: format!("{name}'s king") });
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

fn corresponding_squares(map: &Map, kings: &Kings) -> Section {
    let mut charts = Vec::new();
    let sides = if kings.groups.is_empty() { &[][..] } else { &Color::ALL };
    for &side in sides {
        let mut labels = Vec::new();
        for square in Square::ALL {
            let groups = (1..).zip(&kings.groups).filter(|(_, group)| group[side].contains(square));
            let numbers = Vec::from_iter(groups.map(|(number, _): (usize, _)| number.to_string()));
            labels.extend((!numbers.is_empty()).then(|| (square, numbers.join(","))));
        }
        charts.push(Chart { board: pawns(map), labels, caption: format!("{}'s king", side_name(side)) });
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

fn sections(map: &Map) -> Vec<Section> {
    let of_kings = map.kings.iter().flat_map(|kings| [key_squares(map, kings), corresponding_squares(map, kings)]);
    let mut sections = Vec::from_iter([results(map)].into_iter().chain(of_kings));
    if let Some((last, cause)) = sections.last_mut().zip(map.open.as_ref()) {
        last.notes.push(format!("Not every placement is proven, as {cause}."));
    }
    sections
}

pub fn html(map: &Map) -> String {
    let mut body = String::new();
    for Section { heading, charts, notes } in sections(map) {
        let boards: String = charts.iter().map(Chart::html).collect();
        let words: String = notes.iter().map(|note| format!("<div>{}</div>", escape(note))).collect();
        body += &format!(
            r#"<section><h2>{}</h2><div class="row">{boards}<div class="words">{words}</div></div></section>"#,
            escape(&heading)
        );
    }
    page(&fen(&map.position), &body)
}

pub fn text(map: &Map) -> String {
    let mut paragraphs = Vec::new();
    for Section { heading, charts, notes } in sections(map) {
        paragraphs.push(heading);
        paragraphs.extend(charts.iter().map(Chart::to_string));
        paragraphs.push(notes.join("\n"));
    }
    paragraphs.join("\n\n")
}
