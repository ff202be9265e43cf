//! The mates against a bare king.

use shakmaty::Position;
use torres_oracle::Outcome;

use super::{Ending, Lesson, Method, plan};
use crate::coach::{
    Scene,
    ideas::{idea::Theme, story::Story},
};

pub const BASIC: Method = Method { fit, teach };

fn theme(ending: &Ending<'_>) -> Option<Theme> {
    let mates = [
        ("Q", Theme::QueenMate),
        ("R", Theme::RookMate),
        ("BB", Theme::TwoBishopsMate),
        ("BN", Theme::BishopAndKnightMate),
    ];
    let (_, theme) = mates.into_iter().find(|(men, _)| ending.has(men, ""))?;
    (ending.fate == Some(Outcome::Win) && ending.is_attackers_move()).then_some(theme)
}

/// Each method takes room from the king.
fn fit(ending: &Ending<'_>) -> Option<u32> {
    theme(ending)?;
    Some(64 - Scene::new(&ending.after, ending.attacker).room(shakmaty::Color::Black).count() as u32)
}

fn teach(ending: &Ending<'_>, story: &Story<'_>) -> Option<Lesson> {
    let theme = theme(ending)?;
    let text = match theme {
        Theme::QueenMate => "The queen mates by the box: shrink it from a knight's move away, leave the king two squares on the edge, and bring your own king".into(),
        Theme::RookMate => "The rook mates by the box: shrink it when you can, and otherwise bring your king nearer. On the edge, check when the kings face each other".into(),
        Theme::TwoBishopsMate => "Two bishops mate by a wall: side by side, they close two diagonals. Your king pushes the other back, and the wall follows it into a corner".into(),
        _ => {
            let corners = if ending.before.board().bishops().first()?.is_light() { "a8 or h1" } else { "a1 or h8" };
            format!("Bishop and knight can force mate only in the bishop's corner, {corners}. From another, the knight's W manoeuvre drives the king along the edge")
        }
    };
    plan(story, theme, text)
}
