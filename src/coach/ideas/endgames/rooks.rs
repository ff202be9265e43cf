//! Rook endings: cutting off, the bridge, checks from a distance, and the short side.

use shakmaty::{Bitboard, Chess, Color, File, Move, Position, Role, Square};
use torres_oracle::Outcome;
use torres_rules::{after, san};

use super::geometry::{moves_to_queen, passed_pawns, pawns, pieces, queening_square, rank_name};
use crate::coach::ideas::{
    idea::{Idea, Theme},
    line::Line,
    men::is_en_prise,
    story::{Story, king},
};

/// A rook checks from at least this far, or the king would attack it.
const CHECKING_DISTANCE: u32 = 3;
const LONGEST_WALK: usize = 5;

/// The side's most advanced passed pawn, where each side has one rook and no other piece.
fn rook_ending_pawn(position: &Chess, side: Color) -> Option<Square> {
    let board = position.board();
    let has_one_rook = |side| pieces(board, side).single_square().is_some_and(|piece| board.rooks().contains(piece));
    let pawn = passed_pawns(board, side).into_iter().min_by_key(|&pawn| moves_to_queen(pawn, side));
    pawn.filter(|_| Color::ALL.into_iter().all(has_one_rook))
}

/// The rook takes a rank or a file between the enemy king and a passed pawn's goal, and the king does not cross it.
pub fn cutting_off(story: &Story<'_>) -> Option<Idea> {
    let (ply, line) = (story.first(), &story.line);
    let (board, from, rook) = (line.board_after(ply), line.from(ply), line.to(ply));
    let theirs = king(line.after(ply), !story.player);
    let is_ending = (board.occupied() & !board.pawns()).count() <= 4 && story.fate > Some(Outcome::Loss);
    if line.moves[ply].role() != Role::Rook || line.moves[ply].is_capture() || line.after(ply).is_check() || !is_ending
    {
        return None;
    }
    let is_file = from.rank() == rook.rank();
    let across = |square: Square| {
        if is_file { square.file() as i32 - rook.file() as i32 } else { square.rank() as i32 - rook.rank() as i32 }
    };
    let fence = if is_file { Bitboard::from(rook.file()) } else { Bitboard::from(rook.rank()) };
    let holds = |later: usize| {
        let position = line.after(later);
        across(king(position, !story.player)) * across(theirs) > 0
            && fence.intersects(position.board().by_piece(story.player.rook()))
    };
    let last = ply + 3;
    let rival_too = ply == 0
        && story.rival.is_some_and(|rival| fence.intersects(rival.board_after(0).by_piece(story.player.rook())));
    if last >= line.len() || !(ply..=last).all(holds) || rival_too || across(theirs).abs() > 2 {
        return None;
    }
    let gates = shakmaty::attacks::king_attacks(theirs) & fence;
    let mut runners =
        Color::ALL.into_iter().flat_map(|side| passed_pawns(board, side).into_iter().map(move |pawn| (pawn, side)));
    let (pawn, side) = runners.find(|&(pawn, side)| {
        across(queening_square(pawn, side)) * across(theirs) < 0 && (side != story.player || story.wins())
    })?;
    let name = if is_file { format!("the {}-file", rook.file()) } else { rank_name(rook.rank()) };
    let aim = if side == story.player { "stop" } else { "escort" };
    let deed = format!("cuts the king on {theirs} off along {name}, so that it cannot {aim} the pawn on {pawn}");
    let is_closed = gates.without(rook).is_subset(board.attacks_from(rook));
    is_closed.then(|| story.tell(Theme::CuttingOff, ply, last, &deed).marking(fence.with(theirs)))
}

fn safe_rook_checks(position: &Chess) -> Vec<Move> {
    let is_safe_check = |legal: &Move| {
        let next = after(position, *legal);
        legal.role() == Role::Rook && next.is_check() && !is_en_prise(next.board(), legal.to())
    };
    position.legal_moves().into_iter().filter(is_safe_check).collect()
}

fn is_block(position: &Chess, legal: Move) -> bool {
    position.is_check()
        && legal.role() == Role::Rook
        && !legal.is_capture()
        && legal.from().map(Square::rank) == Some(legal.to().rank())
}

/// The opponent checks whenever it can, and the king walks, still winning, until its rook can block.
fn walk_to_shelter(story: &Story<'_>, line: &Line, steps: usize) -> Option<Line> {
    let defence = safe_rook_checks(line.end()).into_iter().chain(story.what_if.optimal_moves(line.end())).next()?;
    let line = line.branch(line.len(), &[defence]);
    let winning = story.what_if.moves_with(line.end(), Outcome::Win);
    let onward = |legal: Move| line.branch(line.len(), &[legal]);
    if let Some(&block) = winning.iter().find(|&&legal| is_block(line.end(), legal)) {
        return Some(onward(block));
    }
    let mut walks = winning.into_iter().filter(|legal| legal.role() == Role::King && !legal.is_capture() && steps > 0);
    walks.find_map(|legal| {
        Some(onward(legal))
            .filter(|next| !safe_rook_checks(next.end()).is_empty())
            .and_then(|next| walk_to_shelter(story, &next, steps - 1))
    })
}

pub fn bridge(story: &Story<'_>) -> Option<Idea> {
    let (ply, line) = (story.first(), &story.line);
    let pawn = rook_ending_pawn(story.start(), story.player).filter(|&pawn| moves_to_queen(pawn, story.player) <= 2)?;
    let (legal, rook) = (line.moves[ply], line.to(ply));
    if !story.wins() || legal.role() != Role::Rook || legal.is_capture() {
        return None;
    } else if is_block(story.start(), legal) {
        let deed =
            format!("completes the bridge: the rook blocks the check, and shelters the king and the pawn on {pawn}");
        return Some(story.tell(Theme::Bridge, ply, ply, &deed).marking(pawn));
    }
    let is_in_front = king(story.start(), story.player).distance(queening_square(pawn, story.player)) <= 1;
    if line.from(ply).rank() == rook.rank() || !is_in_front || line.after(ply).is_check() {
        return None;
    }
    let line = (1..=LONGEST_WALK).find_map(|steps| walk_to_shelter(story, &line.branch(ply + 1, &[]), steps))?;
    let last = line.len() - 1;
    let (sequel, block) = (line.quote(ply + 1, last), line.to(last));
    let deed = format!("builds a bridge: from {} the rook will block the checks ({sequel})", rank_name(rook.rank()));
    Some(story.along(line).tell(Theme::Bridge, ply, last, &deed).pointing(rook, block))
}

/// What kind of check the last move of the line is, if it comes from far enough.
fn distant_check(line: &Line, attacker: Color) -> Option<(Theme, &'static str)> {
    let (rook, target) = (line.to(line.len() - 1), king(line.end(), attacker));
    if !line.end().is_check() || rook.distance(target) < CHECKING_DISTANCE {
        None
    } else if rook.rank() == target.rank() {
        Some((Theme::ChecksFromTheSide, "from the side"))
    } else {
        (attacker.relative_rank(rook.rank()) < attacker.relative_rank(target.rank()))
            .then_some((Theme::ChecksFromBehind, "from behind"))
    }
}

pub fn distant_checks(story: &Story<'_>) -> Option<Idea> {
    let (ply, attacker) = (story.first(), !story.player);
    let (line, pawn) = (story.line.branch(ply + 1, &[]), rook_ending_pawn(story.start(), attacker)?);
    if !story.is_decisive || !story.holds_draw() || line.moves[ply].role() != Role::Rook || line.moves[ply].is_capture()
    {
        return None;
    }
    let (rook, target) = (line.to(ply), king(line.end(), attacker));
    if let Some((theme, whence)) = distant_check(&line, attacker) {
        let deed =
            format!("checks {whence}, from too far for the king on {target} to attack the rook, and holds the draw");
        return Some(story.tell(theme, ply, ply, &deed).pointing(rook, target));
    }
    let goal = queening_square(pawn, attacker);
    let mut advances = line.end().legal_moves();
    advances.retain(|legal| legal.role() == Role::King && legal.to().distance(goal) < target.distance(goal));
    for advance in advances {
        let line = line.branch(ply + 1, &[advance]);
        // The first move must have made the distance, and the check must keep it.
        let turns = |check: &Move| (check.to().rank() == rook.rank()) != (line.from(ply).rank() == rook.rank());
        for check in safe_rook_checks(line.end()).into_iter().filter(turns) {
            let line = line.branch(ply + 2, &[check]);
            if let Some((theme, whence)) = distant_check(&line, attacker)
                && story.fate_in(line.end()) == Some(Outcome::Draw)
            {
                let deed = format!(
                    "prepares to check {whence}: if the king comes forward, {} holds the draw",
                    line.quote(ply + 1, ply + 2)
                );
                return Some(story.along(line).tell(theme, ply, ply + 2, &deed).pointing(rook, check.to()));
            }
        }
    }
    None
}

/// Driven from the pawn's file, the king goes to the side with fewer files, where the same step the other way loses.
pub fn short_side(story: &Story<'_>) -> Option<Idea> {
    let (ply, line, start) = (story.first(), &story.line, story.start());
    let pawn = rook_ending_pawn(start, !story.player).filter(|_| pawns(start.board(), !story.player).count() == 1)?;
    let (from, to, outward) = (line.from(ply), line.to(ply), if pawn.file() > File::D { 1 } else { -1 });
    let goes_short = from.file() == pawn.file() && pawn.file().offset(outward) == Some(to.file());
    if line.moves[ply].role() != Role::King || !goes_short || !story.holds_draw() {
        return None;
    }
    let long = Square::from_coords(pawn.file().offset(-outward)?, to.rank());
    let mirrored = start.legal_moves().into_iter().find(|legal| legal.role() == Role::King && legal.to() == long)?;
    story.fate_in(&after(start, mirrored)).filter(|&fate| fate == Outcome::Loss)?;
    let deed = format!(
        "goes to the short side of the pawn on {pawn}, and leaves the long side for the rook's checks; {} would lose",
        san(start, mirrored)
    );
    Some(story.tell(Theme::ShortSide, ply, ply, &deed).marking(pawn))
}
