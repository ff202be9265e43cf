//! Where a king must go: key squares, the square of the pawn, two aims, and shouldering.

use shakmaty::{Bitboard, Chess, Move, Position, Role, Square, attacks};
use torres_oracle::Outcome;
use torres_rules::{after, is_pawn_ending, san};
use torres_text::listed;

use super::geometry::{key_squares, passed_pawns, path, pawns, pieces, queening_square, square_of, without};
use crate::coach::ideas::{
    idea::{Idea, Theme},
    line::Line,
    story::{Story, king, passed},
    what_if::verb,
};

/// The player's first move, from and to, if it is the king's.
fn king_step(story: &Story<'_>) -> Option<(Square, Square)> {
    let ply = story.first();
    (story.line.moves[ply].role() == Role::King).then(|| (story.line.from(ply), story.line.to(ply)))
}

pub fn key_square(story: &Story<'_>) -> Option<Idea> {
    let (line, board, (from, _)) = (&story.line, story.start().board(), king_step(story)?);
    let pawn = pawns(board, story.player).single_square().filter(|_| board.occupied().count() == 3 && story.wins())?;
    let keys = key_squares(pawn, story.player);
    let mut walk = story.plies(7).take_while(|&ply| line.moves[ply].role() == Role::King);
    let arrival = walk.find(|&ply| keys.contains(line.to(ply))).filter(|_| !keys.contains(from))?;
    let (key, first) = (line.to(arrival), story.first());
    story.fate_in(&passed(line.after(arrival))?).filter(|&fate| fate == Outcome::Win)?;
    let verb = if arrival == first { "reaches".into() } else { format!("heads for {key},") };
    let deed = format!("{verb} a key square of the pawn on {pawn}: with the king there, it wins whoever is to move");
    let idea = story.tell(Theme::KeySquares, first, arrival, &deed).marking(keys);
    Some(if arrival == first { idea } else { idea.pointing(line.to(first), key) })
}

/// The king steps into the square of a pawn that the rival move lets through.
pub fn into_the_square(story: &Story<'_>) -> Option<Idea> {
    let ((_, to), rival, board) = (king_step(story)?, story.rival?, story.line.board_after(story.first()));
    if !story.is_decisive || story.first() > 0 || pieces(board, story.player).any() {
        return None;
    }
    let is_caught = |&pawn: &Square| {
        let square = square_of(pawn, !story.player);
        let is_missed = !square.contains(king(rival.after(0), story.player)) && rival.promotion_of(pawn, 0).is_some();
        square.contains(to) && is_missed
    };
    let pawn = passed_pawns(board, !story.player).into_iter().find(is_caught)?;
    let (other, goal) = (san(rival.before(0), rival.moves[0]), queening_square(pawn, !story.player));
    let deed = format!(
        "steps into the square of the pawn on {pawn}, in time to reach {goal}; after {other} the king is outside it"
    );
    Some(story.tell(Theme::SquareOfThePawn, 0, 0, &deed).marking(square_of(pawn, !story.player)).pointing(pawn, goal))
}

/// A pawn runs, and the king is too far to catch it.
pub fn outside_the_square(story: &Story<'_>) -> Option<Idea> {
    let (ply, line) = (story.first(), &story.line);
    let (position, board, pawn) = (line.after(ply), line.board_after(ply), line.to(ply));
    let runs =
        passed_pawns(board, story.player).contains(pawn) && path(pawn, story.player).is_disjoint(board.occupied());
    if !story.is_decisive || !runs || pieces(board, !story.player).any() {
        return None;
    }
    let (chaser, square) = (king(position, !story.player), square_of(pawn, story.player));
    let promotion = line.promotion_of(pawn, ply).filter(|_| attacks::king_attacks(chaser).is_disjoint(square))?;
    let goal = queening_square(pawn, story.player);
    let deed = format!("leaves the king on {chaser} outside the square of the pawn, too far to stop it on {goal}");
    Some(story.tell(Theme::SquareOfThePawn, ply, promotion, &deed).marking(square).pointing(pawn, goal))
}

/// Réti's idea. The king is too far to catch a pawn, and draws only because it nears its own pawn as well.
pub fn two_aims(story: &Story<'_>) -> Option<Idea> {
    let ((from, to), ply) = (king_step(story)?, story.first());
    let (position, board) = (story.line.after(ply), story.line.board_after(ply));
    if !story.is_decisive || !story.holds_draw() || !is_pawn_ending(position) {
        return None;
    }
    let nears = |square: Square| to.distance(square) < from.distance(square);
    let is_chased =
        |&pawn: &Square| nears(queening_square(pawn, !story.player)) && !square_of(pawn, !story.player).contains(to);
    let runner = passed_pawns(board, !story.player).into_iter().find(is_chased)?;
    let own = passed_pawns(board, story.player).into_iter().find(|&pawn| nears(pawn))?;
    // One defence must be met by the chase, and another by supporting the pawn.
    let plans_part = |position: &Chess| {
        let answer = |reply| story.what_if.moves_with(&after(position, reply), Outcome::Draw);
        let answers: Vec<_> =
            position.legal_moves().into_iter().map(answer).filter(|moves| !moves.is_empty()).collect();
        answers.iter().any(|a| answers.iter().any(|b| a.iter().all(|answer| !b.contains(answer))))
    };
    if !story.plies(3).any(|ply| plans_part(story.line.after(ply)))
        || story.fate_in(&without(position, own)?)? != Outcome::Loss
    {
        return None;
    }
    let deed = format!(
        "has two aims: to catch the pawn on {runner}, or to support the pawn on {own}. {} cannot stop both",
        story.names()[1]
    );
    Some(story.tell(Theme::TwoAims, ply, ply, &deed).pointing(to, Bitboard::from(own).with(runner)))
}

/// The last move of the line takes the king nearer to a pawn and bars the other king's way, where a path as short that
/// does not would cost the result.
fn shoulder(story: &Story<'_>, line: Line) -> Option<Idea> {
    let (ply, fate) = (line.len() - 1, story.fate?);
    let (before, from, ours, theirs) =
        (line.before(ply), line.from(ply), line.to(ply), king(line.end(), !story.player));
    let goal = line.end().board().pawns().into_iter().min_by_key(|pawn| pawn.distance(ours))?;
    let bars = |square| attacks::king_attacks(square) & attacks::king_attacks(theirs);
    let is_on_way = |legal: &Move| legal.role() == Role::King && legal.to().distance(goal) < from.distance(goal);
    if !is_on_way(&line.moves[ply]) || !bars(ours).more_than_one() || from.distance(goal) <= 2 {
        return None;
    }
    for stray in before
        .legal_moves()
        .into_iter()
        .filter(|legal| is_on_way(legal) && bars(legal.to()).count() < bars(ours).count())
    {
        if let Some(otherwise) = story.fate_in(&after(before, stray)).filter(|&otherwise| otherwise < fate) {
            let (squares, stray) = (listed(bars(ours), "and"), san(before, stray));
            let deed = format!("shoulders the king on {theirs} away from {squares}; {stray} would {}", verb(otherwise));
            return Some(story.along(line).tell(Theme::Shouldering, ply, ply, &deed).marking(bars(ours).with(theirs)));
        }
    }
    None
}

/// At once, or when the other king comes nearer, as a person's would.
pub fn shouldering(story: &Story<'_>) -> Option<Idea> {
    let (board, (_, ours)) = (story.start().board(), king_step(story)?);
    let pieces = board.occupied() & !board.pawns() & !board.kings();
    if !story.is_decisive || pieces.more_than_one() || pieces != board.rooks() {
        return None;
    }
    let line = story.line.branch(story.first() + 1, &[]);
    let mut candidates = vec![line.clone()];
    let distance = king(line.end(), !story.player).distance(ours);
    for reply in line.end().legal_moves() {
        if reply.role() == Role::King && reply.to().distance(ours) < distance {
            let answers = story.what_if.optimal_moves(&after(line.end(), reply));
            candidates.extend(answers.into_iter().map(|answer| line.branch(line.len(), &[reply, answer])));
        }
    }
    let mut sound = candidates.into_iter().filter(|line| story.fate_in(line.before(line.len() - 1)) == story.fate);
    sound.find_map(|line| shoulder(story, line))
}
