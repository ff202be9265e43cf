//! Sets of squares, as a motif's sentence says them.

use shakmaty::{Bitboard, Position, Role};
use torres_motifs::Scene as _;
use torres_rules::role_name;
use torres_text::listed;

use super::Scene;

pub const FORMS: [&str; 3] = ["men", "files", "ranks"];

pub fn say(set: Bitboard, form: Option<&str>, scene: &Scene) -> String {
    let real = scene.real(set).into_iter();
    match form {
        Some("men") => men(set, scene),
        Some("files") => lines(real.map(|at| at.file() as usize), ["a", "b", "c", "d", "e", "f", "g", "h"], "file"),
        Some("ranks") => {
            let names = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];
            lines(real.map(|at| at.rank() as usize), names, "rank")
        }
        _ => squares(scene.real(set)),
    }
}

/// From the a file to the h file.
fn squares(set: Bitboard) -> String {
    listed(set.flip_diagonal().into_iter().map(|square| square.flip_diagonal()), "and")
}

fn men(set: Bitboard, scene: &Scene) -> String {
    let group = |role: Role| {
        let group = scene.real(set & scene.position().board().by_role(role));
        let plural = if group.more_than_one() { "s" } else { "" };
        group.any().then(|| format!("the {}{plural} on {}", role_name(role), squares(group)))
    };
    listed(Role::ALL.into_iter().rev().filter_map(group), "and")
}

fn lines(touched: impl Iterator<Item = usize>, names: [&str; 8], noun: &str) -> String {
    let touched = Vec::from_iter(touched.collect::<std::collections::BTreeSet<_>>());
    match touched[..] {
        [only] => format!("the {} {noun}", names[only]),
        [first, _, .., last] if last - first + 1 == touched.len() => {
            format!("the {} to {} {noun}s", names[first], names[last])
        }
        _ => format!("the {} {noun}s", listed(touched.iter().map(|&line| names[line]), "and")),
    }
}
