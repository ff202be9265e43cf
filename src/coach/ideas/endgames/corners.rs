//! Where the edge and the corners decide: the rook's pawn, the wrong bishop, and the right corner.

use shakmaty::{Bitboard, Board, Color, File, Position, Role, Square, attacks};
use torres_oracle::Outcome;

use super::geometry::{displaced, pawns, pieces, queening_square, shifted};
use crate::coach::ideas::{
    idea::{Idea, Theme},
    story::{Story, king},
};

/// One of the side's pawns, if all are on the same rook's file.
fn rooks_pawn(board: &Board, side: Color) -> Option<Square> {
    let is_all_on = |file| pawns(board, side).is_subset(Bitboard::from_file(file));
    pawns(board, side).first().filter(|_| is_all_on(File::A) || is_all_on(File::H))
}

/// Whether the move at `ply` takes the king nearer to the corner.
fn heads_for(story: &Story<'_>, ply: usize, corner: Square) -> bool {
    let steps = |square: Square| square.file().distance(corner.file()) + square.rank().distance(corner.rank());
    story.line.moves[ply].role() == Role::King && steps(story.line.to(ply)) < steps(story.line.from(ply))
}

fn nearest_corner(king: Square, is_light: bool) -> Square {
    let corners = Bitboard::CORNERS.into_iter().filter(|corner| corner.is_light() == is_light);
    corners.min_by_key(|corner| corner.distance(king)).expect("each colour has two corners")
}

pub fn wrong_bishop(story: &Story<'_>) -> Option<Idea> {
    for ply in story.plies(3).filter(|_| story.holds_draw()) {
        let (position, board) = (story.line.after(ply), story.line.board_after(ply));
        let bishop = pieces(board, !story.player).single_square().filter(|&piece| board.bishops().contains(piece));
        let Some((bishop, pawn)) = bishop.zip(rooks_pawn(board, !story.player)) else { continue };
        let corner = queening_square(pawn, !story.player);
        let beside = attacks::rook_attacks(bishop, Bitboard::FULL).into_iter();
        let mut recoloured = beside.filter_map(|square| displaced(position, bishop, square));
        if bishop.is_light() == corner.is_light()
            || !recoloured.any(|other| story.fate_in(&other) == Some(Outcome::Loss))
        {
            continue;
        }
        let runs = heads_for(story, ply, corner);
        let deed = format!(
            "{} against the wrong bishop: the one on {bishop} can never attack {corner}, where the pawn queens, so it \
             cannot drive the king from there",
            if runs { "runs for the corner, and draws" } else { "draws" }
        );
        return Some(story.tell(Theme::WrongBishop, ply, ply, &deed).marking(bishop).pointing(pawn, corner));
    }
    None
}

pub fn against_rooks_pawn(story: &Story<'_>) -> Option<Idea> {
    let (ply, attacker) = (story.first(), !story.player);
    let (position, board) = (story.line.after(ply), story.line.board_after(ply));
    let pawn = rooks_pawn(board, attacker).filter(|_| story.holds_draw() && pieces(board, attacker).is_empty())?;
    let (corner, inward) = (queening_square(pawn, attacker), if pawn.file() == File::A { 1 } else { -1 });
    story.fate_in(&shifted(position, inward)?).filter(|&fate| fate == Outcome::Loss)?;
    let (ours, theirs) = (king(position, story.player), king(position, attacker));
    let is_shut_in = theirs.file() == pawn.file() && theirs.distance(corner) <= 1 && ours.distance(corner) == 2;
    let plan = match (is_shut_in, heads_for(story, ply, corner)) {
        (true, _) => format!("shuts the king on {theirs} in, and draws"),
        (_, true) => format!("heads for the corner {corner}, and draws"),
        _ => "draws".into(),
    };
    let deed = format!("{plan} against a rook's pawn: one file nearer the centre, the same position would be lost");
    Some(story.tell(Theme::RooksPawn, ply, ply, &deed).pointing(pawn, corner))
}

/// Bishop and knight drive the king along the edge, to where the line does mate.
pub fn mating_corner(story: &Story<'_>) -> Option<Idea> {
    let (ply, line, board) = (story.first(), &story.line, story.start().board());
    let is_ending = board.by_color(story.player).count() == 3 && board.occupied().count() == 4 && board.knights().any();
    let bishop =
        board.by_piece(story.player.bishop()).single_square().filter(|_| is_ending && line.end().is_checkmate())?;
    let (theirs, mated) = (king(story.start(), !story.player), king(line.end(), !story.player));
    let corner = nearest_corner(mated, bishop.is_light());
    let is_on_edge = theirs.file() == corner.file() || theirs.rank() == corner.rank();
    let deed = format!(
        "keeps the king on {theirs} going towards {corner}: mate can be forced only in a corner of the bishop's colour"
    );
    let is_driven = is_on_edge && theirs.distance(corner) > 1 && mated.distance(corner) <= 1;
    is_driven.then(|| story.tell(Theme::RightCorner, ply, line.len() - 1, &deed).pointing(theirs, corner))
}

/// With a bishop against a rook, the king is safe in a corner of the other colour.
pub fn safe_corner(story: &Story<'_>) -> Option<Idea> {
    let (ply, board) = (story.first(), story.start().board());
    let is_ending = board.occupied().count() == 4 && board.by_piece((!story.player).rook()).any();
    let bishop = board.by_piece(story.player.bishop()).single_square().filter(|_| is_ending)?;
    let (ours, corner) = (story.line.to(ply), nearest_corner(story.line.to(ply), bishop.is_dark()));
    let deed = format!(
        "heads for {corner}, the safe corner: it is not of the bishop's colour, so the bishop can block the checks there"
    );
    let is_safe =
        story.is_decisive && story.holds_draw() && heads_for(story, ply, corner) && ours.distance(corner) <= 2;
    is_safe.then(|| story.tell(Theme::RightCorner, ply, ply, &deed).marking(corner))
}
