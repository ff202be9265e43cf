//! The queen against a rook, and against a pawn on the seventh rank.

use shakmaty::{Chess, File, Position, Role, Square};
use torres_oracle::Outcome;

use super::{Ending, Lesson, Method, plan, step};
use crate::coach::ideas::{endgames::geometry::queening_square, idea::Theme, story::Story};

pub const AGAINST_ROOK: Method = Method { fit: rook_fit, teach: against_rook };
pub const AGAINST_PAWN: Method = Method { fit: pawn_fit, teach: against_pawn };

/// How many of the attacker's moves ahead a manoeuvre is sought.
const MOVES_AHEAD: usize = 5;

/// The defender's king is on b8 and the rook on b7, against a king on c6 and a queen on a5, or an image of that.
fn is_philidors(ending: &Ending<'_>, position: &Chess) -> bool {
    let ([king, defender], board) = (ending.kings(position), position.board());
    let Some((queen, rook)) = board.queens().first().zip(board.rooks().first()) else { return false };
    (0..8).any(|image| {
        let seen = |square: Square| {
            let flipped = Square::new(u32::from(square) ^ (7 * (image & 1) + 28 * (image & 2)));
            if image & 4 == 0 { flipped } else { flipped.flip_diagonal() }
        };
        [defender, rook, king, queen].map(seen) == [Square::B8, Square::B7, Square::C6, Square::A5]
    })
}

fn rook_fit(ending: &Ending<'_>) -> Option<u32> {
    let rook = ending.board().rooks().first().filter(|_| ending.has("Q", "R") && ending.fate == Some(Outcome::Win))?;
    let [_, defender] = ending.kings(&ending.after);
    Some(if ending.is_attackers_move() {
        u32::from(is_philidors(ending, &ending.after))
    } else {
        8 - rook.distance(defender)
    })
}

fn against_rook(ending: &Ending<'_>, story: &Story<'_>) -> Option<Lesson> {
    rook_fit(ending)?;
    let [attacker, defender] = ending.names();
    let punishment = "the rook must leave its king, and checks then fork it";
    if !ending.is_attackers_move() {
        let text = format!(
            "With a rook against a queen, {defender} holds out by keeping the rook beside the king, where no check can fork it"
        );
        return plan(story, Theme::QueenAgainstRook, text);
    }
    let text = match story.plies(MOVES_AHEAD).find(|&ply| is_philidors(ending, story.line.after(ply))) {
        Some(0) => {
            let deed =
                format!("reaches Philidor's position of queen against rook, with {defender} in zugzwang: {punishment}");
            return step(story, Theme::QueenAgainstRook, 0, &deed);
        }
        _ if is_philidors(ending, ending.before) => {
            format!(
                "This is Philidor's position of queen against rook. {attacker} passes the move, and then {punishment}"
            )
        }
        _ => format!(
            "With a queen against a rook, {attacker} drives the king to the edge and aims for Philidor's position, a zugzwang: {punishment}"
        ),
    };
    plan(story, Theme::QueenAgainstRook, text)
}

/// The defender's pawn, which is about to queen with its king beside it.
fn runner(ending: &Ending<'_>) -> Option<Square> {
    let pawn = ending.board().pawns().first().filter(|_| ending.has("Q", "P"))?;
    (ending.rank(pawn) == 2 && ending.kings(ending.before)[1].distance(pawn) == 1).then_some(pawn)
}

/// The king steps nearer while the pawn is blocked; otherwise the queen comes closer with check.
fn pawn_fit(ending: &Ending<'_>) -> Option<u32> {
    let pawn = runner(ending).filter(|_| ending.is_attackers_move() && ending.fate == Some(Outcome::Win))?;
    let is_blocked = ending.kings(ending.before)[1] == queening_square(pawn, !ending.attacker);
    Some(match ending.legal.role() {
        Role::King if is_blocked => 20 - ending.legal.to().distance(pawn),
        Role::Queen if ending.after.is_check() => 10 - ending.legal.to().distance(pawn),
        _ => 0,
    })
}

fn against_pawn(ending: &Ending<'_>, story: &Story<'_>) -> Option<Lesson> {
    let (pawn, [attacker, defender]) = (runner(ending)?, ending.names());
    let (goal, theme) = (queening_square(pawn, !ending.attacker), Theme::QueenAgainstPawn);
    let name = "a queen against a pawn on the seventh";
    let trick = match pawn.file() {
        File::A | File::H => Some("with a rook's pawn, a king that is driven in front of it is stalemated"),
        File::C | File::F => {
            Some("with a bishop's pawn, the king goes into the corner, and taking the pawn is stalemate")
        }
        _ => None,
    };
    let text = match (ending.fate?, trick) {
        (Outcome::Win, None) if pawn_fit(ending).is_some_and(|fit| fit > 10) => {
            let deed = format!(
                "brings the king nearer while the pawn is blocked. That is how {name} wins: it forces the king to {goal} again and again"
            );
            return step(story, theme, 0, &deed);
        }
        (Outcome::Win, None) => {
            format!(
                "With {name}, {attacker} checks closer until the king must stand on {goal}, in front of its pawn. Each time, {attacker}'s king gains a step"
            )
        }
        (Outcome::Win, Some(trick)) => {
            format!("With {name}, {attacker} wins here only as the king is near enough: {trick}")
        }
        (Outcome::Draw, Some(trick)) => {
            format!("{defender} draws against the queen with this pawn on the seventh: {trick}")
        }
        _ => return None,
    };
    plan(story, theme, text)
}
