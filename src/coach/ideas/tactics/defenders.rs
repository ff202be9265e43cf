//! Tactics against a defender: luring it away, luring it on, overloading it and taking it.

use shakmaty::{Position, Role};
use torres_rules::role_name;

use super::combination::Combination;
use crate::coach::ideas::{
    idea::{Idea, Theme},
    men::{attackers, guards, man, worth},
};

/// A forcing move draws a man off the square that it guards. Where that is by an even trade, it had two duties.
pub fn deflection(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    if ply == play.last {
        return None;
    }
    let (line, board, blow) = (&play.line, play.line.board_after(ply), play.line.moves[ply + 2]);
    let (bait, defender, post) = (line.to(ply), line.from(ply + 1), line.to(ply + 2));
    let takes_bait = line.to(ply + 1) == bait;
    let duties = board.attacks_from(defender);
    let stopped_pawn = blow.is_promotion() && duties.contains(line.from(ply + 2)) && defender.file() == post.file();
    let is_loose = blow.capture().is_some_and(|_| worth(board, post) <= worth(line.board_after(ply + 2), post));
    let is_deflected = (takes_bait
        || line.after(ply).is_check() && (!board.pawns().contains(post) || ply == play.first()))
        && (duties.contains(post) || stopped_pawn)
        && !line.board_after(ply + 1).attacks_from(line.to(ply + 1)).contains(post)
        && ![bait, line.to(ply + 1)].contains(&post)
        && (is_loose
            || blow.is_promotion()
            || takes_bait
                && line.after(ply + 2).is_checkmate()
                && ply == play.first()
                && !board.kings().contains(defender));
    if !is_deflected {
        return None;
    }
    let guarded = if blow.is_capture() { man(board, post) } else { post.to_string() };
    let is_trade = takes_bait && worth(line.before(ply).board(), bait) >= worth(board, bait);
    let (defending, sequel) = (man(board, defender), line.quote(ply + 1, ply + 2));
    let idea = match is_trade {
        true => play.tell(
            Theme::Overloading,
            ply,
            &format!("overloads {defending}, which cannot both take back and guard {guarded} ({sequel})"),
        ),
        false => play.tell(Theme::Deflection, ply, &format!("deflects {defending} from guarding {guarded} ({sequel})")),
    };
    Some(idea.pointing(defender, post))
}

/// A man is given up to bring the king, the queen or a rook to a square where it is attacked at once.
pub fn attraction(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    if ply == play.last {
        return None;
    }
    let (line, bait) = (&play.line, play.line.to(ply));
    let lured = line.moves[ply + 1].role();
    let is_attacked = attackers(line.board_after(ply + 2), bait, play.player).contains(line.to(ply + 2));
    let is_punished = lured == Role::King || lured >= Role::Rook && ply + 2 < play.last && line.to(ply + 4) == bait;
    let deed = format!("lures the {} to {bait}, where {} hits it", role_name(lured), line.quote(ply + 2, ply + 2));
    let is_given = worth(line.before(ply).board(), bait) <= worth(line.board_after(ply), bait);
    (line.to(ply + 1) == bait && is_given && is_attacked && is_punished)
        .then(|| play.tell(Theme::Attraction, ply, &deed).pointing(line.from(ply + 1), bait))
}

pub fn capturing_defender(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    if ply == play.last || !play.line.moves[ply].is_capture() {
        return None;
    }
    let (line, before, later) = (&play.line, play.line.before(ply).board(), play.line.board_after(ply + 1));
    let (defender, post) = (line.to(ply), line.to(ply + 2));
    let is_prize = !before.pawns().contains(post) || play.gain == 1 && ply == play.first();
    let is_won = before.by_color(!play.player).contains(post)
        && is_prize
        && (guards(later, post).is_empty() || before.pawns().contains(post))
        && line.to(ply + 1) != post;
    let is_removed = before.attacks_from(defender).contains(post)
        && (is_won || line.after(ply + 2).is_checkmate())
        && line.from(ply + 2) != defender
        && worth(before, defender) <= worth(before, line.from(ply))
        && !line.after(ply).is_check()
        && !line.before(ply).is_check();
    let guarded = if before.color_at(post) == Some(!play.player) { man(before, post) } else { post.to_string() };
    let deed = format!("takes {}, the defender of {guarded} ({})", man(before, defender), line.quote(ply + 1, ply + 2));
    is_removed.then(|| play.tell(Theme::CapturingDefender, ply, &deed).pointing(defender, post))
}
