//! The terms of Go that motifs can use. Nothing here tells one direction from another.

use std::cell::Cell;

use rhai::{Array, Dynamic, Engine, INT, Scope};

use super::{
    Scene,
    survey::{Group, Survey, spread},
};
use crate::rules::{Color, LARGEST_BOARD, Points, Position};

pub const CONSTANTS: usize = 3;

type Side = torres_motifs::Side<Scene>;

thread_local! {
    /// The board of the run on this thread, beyond which no set may grow.
    static BOARD: Cell<Points> = const { Cell::new(Points::NONE) };
}

/// Starts a run.
pub fn constants(position: &Position) -> Scope<'static> {
    BOARD.set(position.board());
    let sets: [_; CONSTANTS] = [("BOARD", position.board()), ("EMPTY", position.vacant()), ("NONE", Points::NONE)];
    sets.into_iter().map(|(name, set)| (name, Dynamic::from(set))).collect()
}

fn near(set: Points, steps: INT) -> Points {
    spread(set, steps.clamp(0, 2 * INT::from(LARGEST_BOARD)) as usize, BOARD.get())
}

fn line(number: INT) -> Points {
    let outside = |board: Points| board - board.steps().into_iter().fold(board, |inside, moved| inside & moved);
    let edge = outside(BOARD.get());
    match number {
        ..=0 => Points::NONE,
        1 => edge,
        _ => near(edge, number - 1) - near(edge, number - 2),
    }
}

fn largest(set: Points) -> Points {
    let most = set.parts().map(Points::count).max();
    set.parts().filter(|part| Some(part.count()) == most).collect()
}

fn array(sets: impl Iterator<Item = Points>) -> Array {
    sets.map(Dynamic::from).collect()
}

fn color(side: &Side) -> Color {
    if side.is_own { Color::White } else { Color::Black }
}

fn stones(side: &Side) -> Points {
    side.scene.position().stones(color(side))
}

fn surveyed(side: &Side) -> &Survey {
    &side.scene.survey()[color(side) as usize]
}

fn liberties(side: &mut Side, set: Points) -> Points {
    let position = side.scene.position();
    position.liberties(position.chains(set & stones(side)))
}

fn short(side: &mut Side, most: INT) -> Points {
    stones(side).parts().filter(|&chain| side.scene.position().liberties(chain).count() as INT <= most).collect()
}

fn groups(side: &Side, test: impl Fn(&Group) -> bool) -> Points {
    surveyed(side).groups.iter().filter(|group| test(group)).map(|group| group.stones).collect()
}

fn dying(side: &mut Side, most: INT) -> Points {
    let groups = surveyed(side).dying.iter().filter(|&&(level, _)| level as INT <= most);
    groups.map(|&(_, stones)| stones).collect()
}

pub fn register(engine: &mut Engine) {
    type Term = fn(&Survey) -> Points;
    let terms: [(&str, Term); 7] = [
        ("laddered", |survey| survey.laddered),
        ("endangered", |survey| survey.endangered),
        ("lost", |survey| survey.lost),
        ("influence", |survey| survey.influence),
        ("territory", |survey| survey.territory),
        ("eyes", |survey| survey.eyes),
        ("cuts", |survey| survey.cuts),
    ];
    for (name, term) in terms {
        engine.register_get(name, move |side: &mut Side| term(surveyed(side)));
    }
    engine
        .register_type_with_name::<Points>("set of points")
        .register_get("beside", |set: &mut Points| set.beside() & BOARD.get())
        .register_get("diagonal", |set: &mut Points| set.diagonal() & BOARD.get())
        .register_get("parts", |set: &mut Points| array(set.parts()))
        .register_get("largest", |set: &mut Points| largest(*set))
        .register_fn("near", near)
        .register_fn("line", line)
        .register_get("stones", |side: &mut Side| stones(side))
        .register_get("last", |side: &mut Side| Points::from_iter(side.scene.position().last(color(side))))
        .register_get("prisoners", |side: &mut Side| INT::from(side.scene.position().prisoners(color(side))))
        .register_get("chains", |side: &mut Side| array(stones(side).parts()))
        .register_fn("chain", |side: &mut Side, set: Points| set.flood(stones(side)))
        .register_get("liberties", |side: &mut Side| liberties(side, BOARD.get()))
        .register_fn("liberties", liberties)
        .register_get("atari", |side: &mut Side| short(side, 1))
        .register_fn("short", short)
        .register_get("groups", |side: &mut Side| array(surveyed(side).groups.iter().map(|group| group.stones)))
        .register_fn("group", |side: &mut Side, set: Points| groups(side, |group| group.stones.meets(set)))
        .register_get("alive", |side: &mut Side| groups(side, |group| group.has_two_eyes))
        .register_fn("dying", dying)
        .register_fn("small", |side: &mut Side, most: INT| groups(side, |group| group.stones.count() as INT <= most))
        .register_fn("enclosed", |side: &mut Side, most: INT| {
            groups(side, |group| !group.has_two_eyes && group.room as INT <= most)
        })
        .register_fn("cramped", |side: &mut Side, most: INT| {
            groups(side, |group| !group.has_two_eyes && group.base as INT <= most)
        });
}
