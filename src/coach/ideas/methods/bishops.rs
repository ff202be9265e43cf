//! Bishops of opposite colours, and the wrong bishop for a rook's pawn.

use shakmaty::{Bitboard, File, Position, Role, Square};
use torres_oracle::Outcome;

use super::{Ending, Lesson, Method, plan, step};
use crate::coach::ideas::{
    endgames::geometry::{displaced, moves_to_queen, passed_pawns, path, pawns, pieces, queening_square},
    idea::Theme,
    story::Story,
};

pub const OPPOSITE: Method = Method { fit: opposite_fit, teach: opposite };
pub const WRONG: Method = Method { fit: wrong_fit, teach: wrong };

fn shade(square: Square) -> &'static str {
    if square.is_light() { "light" } else { "dark" }
}

/// The defender's bishop, if each side has only a bishop and pawns, of opposite colours, and the attacker more pawns.
fn opposite_bishop(ending: &Ending<'_>) -> Option<Square> {
    let board = ending.board();
    let bishop = |side| pieces(board, side).single_square().filter(|&piece| board.bishops().contains(piece));
    let (attackers, defenders) = (bishop(ending.attacker)?, bishop(!ending.attacker)?);
    let is_ahead = pawns(board, ending.attacker).count() > pawns(board, !ending.attacker).count();
    (attackers.is_light() != defenders.is_light() && is_ahead).then_some(defenders)
}

/// The square of the defender's colour before a passed pawn, which the move occupies or newly covers.
fn blockade(ending: &Ending<'_>) -> Option<Square> {
    let bishop =
        opposite_bishop(ending).filter(|_| ending.fate == Some(Outcome::Draw) && !ending.is_attackers_move())?;
    let (from, to) = (ending.legal.from()?, ending.legal.to());
    let mut runners = Vec::from_iter(passed_pawns(ending.board(), ending.attacker));
    runners.sort_by_key(|&pawn| moves_to_queen(pawn, ending.attacker));
    let held = match ending.legal.role() {
        Role::King => Bitboard::from(to),
        Role::Bishop => ending.board().attacks_from(to) & !ending.before.board().attacks_from(from),
        _ => return None,
    };
    let stop = |pawn: Square| {
        let stops =
            (path(pawn, ending.attacker) & held).into_iter().filter(|stop| stop.is_light() == bishop.is_light());
        stops.min_by_key(|stop| stop.distance(pawn))
    };
    runners.into_iter().find_map(stop)
}

fn opposite_fit(ending: &Ending<'_>) -> Option<u32> {
    blockade(ending).map(|_| 1 + u32::from(ending.legal.role() == Role::King))
}

fn opposite(ending: &Ending<'_>, story: &Story<'_>) -> Option<Lesson> {
    let (bishop, [attacker, defender]) = (opposite_bishop(ending)?, ending.names());
    let (colour, theme) = (shade(bishop), Theme::OppositeBishops);
    if let Some(stop) = blockade(ending) {
        let deed = format!(
            "sets up a blockade on {stop}. With opposite bishops that draws, as {attacker}'s bishop can never fight for a {colour} square"
        );
        return step(story, theme, 0, &deed);
    }
    let aim = if ending.fate == Some(Outcome::Draw) { "draws by" } else { "aims for" };
    let text = format!(
        "With opposite bishops, {defender} {aim} a blockade on the {colour} squares, which {attacker}'s bishop can never attack"
    );
    plan(story, theme, text)
}

/// The corner that the attacker's rook's pawns head for, and that its only piece, a bishop, cannot attack.
fn wrong_corner(ending: &Ending<'_>) -> Option<Square> {
    let (board, runners) = (ending.board(), pawns(ending.board(), ending.attacker));
    let bishop = pieces(board, ending.attacker).single_square().filter(|&piece| board.bishops().contains(piece))?;
    let corner = queening_square(runners.first()?, ending.attacker);
    let is_on_edge =
        matches!(corner.file(), File::A | File::H) && runners.is_subset(Bitboard::from_file(corner.file()));
    (is_on_edge && bishop.is_light() != corner.is_light() && pieces(board, !ending.attacker).is_empty())
        .then_some(corner)
}

fn wrong_fit(ending: &Ending<'_>) -> Option<u32> {
    let corner = wrong_corner(ending).filter(|_| ending.fate == Some(Outcome::Draw) && !ending.is_attackers_move())?;
    Some(8 - ending.kings(&ending.after)[1].distance(corner))
}

/// The defender's own moves have an idea of their own.
fn wrong(ending: &Ending<'_>, story: &Story<'_>) -> Option<Lesson> {
    let (corner, [_, defender]) =
        (wrong_corner(ending).filter(|_| ending.is_attackers_move())?, ending.kings(&ending.after));
    let cause = format!("the wrong bishop can never attack {corner}");
    if ending.fate == Some(Outcome::Draw) {
        return plan(
            story,
            Theme::WrongBishop,
            format!("This is a draw, as {cause}: the king cannot be driven from that corner"),
        );
    }
    let cornered = displaced(&ending.after, defender, corner)?;
    story.fate_in(&cornered).filter(|&fate| fate == Outcome::Draw && ending.fate == Some(Outcome::Win))?;
    match story.is_decisive {
        true => step(
            story,
            Theme::WrongBishop,
            0,
            &format!("keeps the king from {corner}. There it would draw, as {cause}"),
        ),
        false => plan(
            story,
            Theme::WrongBishop,
            format!("The king must be kept from the corner. There it would draw, as {cause}"),
        ),
    }
}
