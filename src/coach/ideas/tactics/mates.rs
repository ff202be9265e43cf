//! Mates, threats of mate, and promotions.

use shakmaty::{Bitboard, Chess, Move, Position, Role, attacks};
use torres_rules::{after, role_name, san, side_name};

use super::combination::Combination;
use crate::coach::ideas::{
    idea::{Idea, Theme},
    men::{attackers, man, men, targets},
    story::{king, passed},
};

pub fn mate(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let (position, board) = (play.line.after(ply), play.line.board_after(ply));
    let (king, checker) =
        (king(position, !play.player), position.checkers().first().filter(|_| position.is_checkmate())?);
    let (around, home) = (attacks::king_attacks(king), Bitboard::from((!play.player).backrank()));
    let is_walled_in = |squares: Bitboard| squares.is_subset(position.us());
    let front = around & !home;
    let is_on_back_rank = home.contains(king) && home.contains(checker) && is_walled_in(front);
    // Where the wall is attacked too, it is not the wall alone that keeps the king in.
    let is_besieged = front.into_iter().any(|square| attackers(board, square, play.player).any());
    let (theme, deed, marked) = if board.knights().contains(checker) && is_walled_in(around) {
        (Theme::SmotheredMate, format!("is a smothered mate: the king on {king} is hemmed in by its own men"), around)
    } else if is_on_back_rank && !is_besieged {
        (Theme::BackRankMate, format!("is a back-rank mate: the king on {king} is shut in by its own men"), front)
    } else {
        let covers = |square| attackers(board, square, play.player);
        let helpers = (around & !position.us()).into_iter().fold(Bitboard::EMPTY, |all, square| all | covers(square));
        let helpers = helpers.without(checker);
        let names = men(board, helpers).replace("the king", &format!("{}'s king", side_name(play.player)));
        let help = if helpers.any() { format!(", with the help of {names}") } else { String::new() };
        let place = if is_on_back_rank { "the back rank".into() } else { king.to_string() };
        (Theme::Mate, format!("mates the king on {place}{help}"), helpers)
    };
    Some(play.tell(theme, ply, &deed).pointing(checker, king).marking(marked))
}

pub fn mate_in_one(position: &Chess) -> Option<Move> {
    position.legal_moves().into_iter().find(|&legal| after(position, legal).is_checkmate())
}

pub fn mate_threat(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let (line, again) = (&play.line, passed(play.line.after(ply))?);
    let threat = mate_in_one(&again)
        .filter(|_| ply < play.last.min(play.first() + 3) && mate_in_one(line.before(ply)).is_none())?;
    let mut deed = format!("threatens mate by {}", san(&again, threat));
    if let Some(prey) = targets(again.board(), line.to(ply)).into_iter().find(|&prey| play.falls(prey, ply, 1)) {
        deed += &format!(" while it attacks {}", man(again.board(), prey));
    }
    Some(play.tell(Theme::MateThreat, ply, &deed).pointing(threat.from()?, threat.to()))
}

pub fn promotion(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let role = play.line.moves[ply].promotion()?;
    let is_taken = play.line.capture_of(play.line.to(ply), ply, ply + 1).is_some();
    let deed =
        if role == Role::Queen { "queens the pawn".into() } else { format!("promotes to a {}", role_name(role)) };
    // Where it takes several moves to prepare, the idea is the advanced pawn.
    let is_running =
        play.line.promotion_of(play.line.to(play.first()), play.first()) == Some(ply) && ply <= play.first() + 6;
    let is_soon = ply <= play.first() + 2 || play.line.after(ply).is_check() && ply <= play.first() + 4 || is_running;
    let idea = play.tell(if is_soon { Theme::Promotion } else { Theme::AdvancedPawn }, ply, &deed);
    Some(Idea { payoff: idea.payoff.clone().filter(|_| is_taken || play.is_mate()), ..idea })
}
