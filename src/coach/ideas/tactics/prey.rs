//! Men that fall for want of a guard or of a square.

use shakmaty::{Bitboard, Chess, Position, Role, Square};
use torres_rules::{after, material_lead, points, role_name, san};
use torres_search::wins_at_least;
use torres_text::counted;

use super::combination::Combination;
use crate::coach::ideas::{
    idea::{About, Idea, Theme},
    men::{attackers, guards, is_en_prise, man, men, targets, worth},
};

pub fn hanging(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let (line, board, square) = (&play.line, play.line.before(ply).board(), play.line.to(ply));
    let victim = line.moves[ply].capture().filter(|_| board.occupied().contains(square))?;
    let is_free = guards(board, square).is_empty() && line.capture_of(square, ply, ply + 1).is_none();
    let is_kept = play.gain >= (points(victim) - 1).clamp(1, if play.about == About::Best { 2 } else { 6 });
    if ply != play.first() || !is_free || !is_kept || victim == Role::Pawn && ply != play.last {
        return None;
    }
    if play.about == About::Other {
        // The mate is the news.
        if play.is_mate() {
            return None;
        }
        // Taking back is no news.
        if line.moves[0].capture().is_some_and(|taken| line.to(0) == square && points(taken) >= points(victim)) {
            return None;
        }
        let text = format!("{} hangs {}: {}", san(line.before(0), line.moves[0]), man(board, square), line.quote(1, 1));
        return Some(Idea { text, payoff: None, ..play.tell(Theme::HangingPiece, ply, "") });
    }
    let may_take_back = line.before(0).halfmoves() == 0 && material_lead(board, play.player) + points(victim) <= 0;
    let with_mate = if line.after(ply).is_checkmate() { ", with mate" } else { "" };
    let deed = format!("takes the hanging {} on {square}{with_mate}", role_name(victim));
    let idea = play.tell(Theme::HangingPiece, ply, &deed);
    (victim != Role::Pawn && !may_take_back)
        .then(|| Idea { payoff: idea.payoff.clone().filter(|_| ply < play.last), ..idea })
}

/// Whether a piece of the side to move is attacked, and has no move that saves it or trades it evenly.
fn is_trapped(position: &Chess, square: Square) -> bool {
    let board = position.board();
    let is_piece = !(board.pawns() | board.kings()).contains(square);
    let mut moves = position.legal_moves();
    moves.retain(|legal| legal.from() == Some(square));
    let free_squares = (board.attacks_from(square) & !position.us()).count();
    let saves = |&legal: &shakmaty::Move| {
        let fled = after(position, legal);
        // A pinned man does not guard the square.
        let is_taken =
            fled.capture_moves().iter().any(|&reply| reply.to() == legal.to() && wins_at_least(&fled, reply, 1));
        legal.capture().is_some_and(|taken| points(taken) >= worth(board, square))
            || !is_taken
            || !is_en_prise(fled.board(), legal.to())
    };
    // With fewer moves than squares, it is pinned or its king is in check.
    is_piece
        && is_en_prise(board, square)
        && moves.len() == free_squares
        && !position.is_check()
        && !moves.iter().any(saves)
}

pub fn trapped(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let position = play.line.after(ply);
    let square =
        position.us().into_iter().find(|&square| play.falls(square, ply, 1) && is_trapped(position, square))?;
    let deed = format!("traps {}", man(position.board(), square));
    Some(play.tell(Theme::TrappedPiece, ply, &deed).marking(square))
}

/// One move makes two threats that are no fork, as they come from two men or one is at a pawn.
pub fn double_attack(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let board = play.line.board_after(ply);
    let attacked =
        board.by_color(play.player).into_iter().fold(Bitboard::EMPTY, |all, from| all | targets(board, from));
    let is_new = (targets(board, play.line.to(ply)) & attacked).any();
    let falls = attacked.into_iter().any(|square| play.falls(square, ply, 1));
    let is_near = ply <= play.first() + 2 && !play.line.moves[ply].is_capture();
    let deed = format!("hits {} at once", men(board, attacked));
    (is_new && falls && is_near && (2..=3).contains(&attacked.count()))
        .then(|| play.tell(Theme::DoubleAttack, ply, &deed).marking(attacked))
}

/// A check or a capture comes before the recapture that was expected.
pub fn intermezzo(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let line = &play.line;
    if ply == 0 || ply == play.last || !line.moves[ply - 1].is_capture() {
        return None;
    }
    let square = line.to(ply - 1);
    let could_take_back = line.before(ply).legal_moves().iter().any(|legal| legal.to() == square);
    let is_forcing = line.after(ply).is_check() || line.moves[ply].is_capture();
    let is_put_off = line.to(ply) != square && line.to(ply + 2) == square && line.moves[ply + 2].is_capture();
    let deed = format!("comes in between, before taking back on {square}");
    (could_take_back && is_forcing && is_put_off).then(|| play.tell(Theme::Intermezzo, ply, &deed).marking(square))
}

/// The exchange that wins the material starts with more attackers than guards.
pub fn outnumbering(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let (line, board, square) = (&play.line, play.line.before(ply).board(), play.line.to(ply));
    let is_last_exchange = (ply..=play.last).all(|later| line.to(later) == square);
    if play.is_mate() || ply > play.first() || !is_last_exchange || !board.by_color(!play.player).contains(square) {
        return None;
    }
    let (ours, theirs) = (attackers(board, square, play.player), guards(board, square));
    let payoff = play.payoff()?;
    let deed = if theirs.is_empty() && play.gain == worth(board, square) {
        format!("takes the unguarded {} on {square}", role_name(board.role_at(square)?))
    } else if theirs.any() && ours.count() > theirs.count() && theirs == attackers(board, square, !play.player) {
        let (ours, theirs) = (counted(ours.count(), "attacker"), counted(theirs.count(), "guard"));
        format!("{payoff}, as {} has {ours} and {theirs}", man(board, square))
    } else {
        return None;
    };
    Some(Idea { payoff: None, ..play.tell(Theme::Outnumbering, ply, &deed).marking(ours | theirs) })
}

/// The line wins material, by whatever means.
pub fn material(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let payoff = play.payoff().filter(|_| ply == play.first() && !play.is_mate())?;
    let last = play.last_quoted();
    let sequel = if last > ply { format!(" ({})", play.line.quote(ply + 1, last)) } else { String::new() };
    Some(Idea { payoff: None, ..play.tell(Theme::Material, ply, &format!("{payoff}{sequel}")) })
}
