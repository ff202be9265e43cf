//! Tactics of attack: forks, pins, skewers, discovered attacks and double checks.

use shakmaty::{Bitboard, Board, Color, Position, Role, Square, attacks};

use super::combination::Combination;
use crate::coach::ideas::{
    idea::{Idea, Theme},
    men::{attackers, behind, guards, is_en_prise, man, men, targets, worth},
};

pub fn fork(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let (line, board, from) = (&play.line, play.line.board_after(ply), play.line.to(ply));
    let mut forked = targets(board, from);
    // A man that can simply take the forker is not forked, and a pawn counts only where it is the prize.
    forked &= !attackers(board, from, !play.player) | if is_en_prise(board, from) { Bitboard::EMPTY } else { forked };
    if (forked & !board.pawns()).more_than_one() || play.gain > 1 && board.role_at(from) != Some(Role::King) {
        forked &= !board.pawns();
    }
    if ply == play.last || !forked.more_than_one() {
        return None;
    }
    let costs_a_man =
        line.to(ply + 1) == from && line.to(ply + 2) == from && worth(board, line.from(ply + 1)) > worth(board, from);
    let is_kept = line.to(ply + 1) != from && forked.into_iter().any(|target| play.falls(target, ply, 2));
    let drives_to_mate =
        play.is_mate() && line.after(ply).is_check() && line.to(ply + 1) != from && !is_en_prise(board, from);
    let deed = format!("forks {}", men(board, forked));
    (is_kept || costs_a_man || drives_to_mate).then(|| play.tell(Theme::Fork, ply, &deed).pointing(from, forked))
}

pub fn skewer(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    if ply == play.last {
        return None;
    }
    let (line, board) = (&play.line, play.line.board_after(ply));
    let (slider, front, back) = (line.from(ply + 2), line.from(ply + 1), line.to(ply + 2));
    let is_skewer = board.attacks_from(slider).contains(front)
        && behind(board, slider, front) == Some(back)
        && board.color_at(back) == Some(!play.player)
        && (2..worth(board, front)).contains(&worth(board, back))
        && is_en_prise(line.board_after(ply + 1), back)
        && !line.after(ply + 2).is_checkmate();
    let deed = format!("skewers {} to {}", man(board, front), man(board, back));
    is_skewer.then(|| play.tell(Theme::Skewer, ply, &deed).pointing(slider, back).marking(front))
}

pub fn double_check(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let (position, board) = (play.line.after(ply), play.line.board_after(ply));
    let (checkers, king) = (Some(position.checkers()).filter(|men| men.more_than_one())?, board.king_of(!play.player)?);
    let effect = if position.is_checkmate() { "which is mate" } else { "so the king must move" };
    let mut idea =
        play.tell(Theme::DoubleCheck, ply, &format!("gives double check with {}, {effect}", men(board, checkers)));
    for checker in checkers {
        idea = idea.pointing(checker, king);
    }
    Some(idea)
}

pub fn discovered_attack(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let (line, before, board) = (&play.line, play.line.before(ply).board(), play.line.board_after(ply));
    if line.after(ply).checkers().more_than_one() || line.moves[ply].is_castle() {
        return None;
    }
    for slider in attackers(before, line.from(ply), play.player) & before.sliders() {
        let Some(target) = behind(before, slider, line.from(ply)) else { continue };
        if board.color_at(target) != Some(!play.player) || !board.attacks_from(slider).contains(target) {
            continue;
        }
        let capture = line.capture_of(target, ply, play.last.min(ply + 4));
        let is_taken = capture.is_some_and(|later| line.from(later) == slider && line.to(later) == target);
        let deed = match board.role_at(target) {
            // A check that comes with the last capture is by the way.
            Some(Role::King) if ply == play.last && !play.is_mate() && ply > play.first() => continue,
            Some(Role::Pawn) if play.gain > 1 => continue,
            Some(Role::King) => format!("gives discovered check with {}", man(board, slider)),
            _ if is_taken && line.to(ply + 1) != target && worth(board, target) + 1 >= play.gain.min(9) => {
                let check = if line.after(ply).is_check() { "checks with" } else { "makes" };
                format!("{check} a discovered attack on {}", man(board, target))
            }
            _ => continue,
        };
        return Some(play.tell(Theme::DiscoveredAttack, ply, &deed).pointing(slider, target));
    }
    None
}

struct Pin {
    slider: Square,
    pinned: Square,
    /// The king, or a queen that a lesser man would take.
    shielded: Square,
}

fn pins(board: &Board, side: Color) -> Vec<Pin> {
    let mut pins = Vec::new();
    for slider in board.sliders() & board.by_color(side) {
        for pinned in board.attacks_from(slider) & board.by_color(!side) {
            let Some(shielded) = behind(board, slider, pinned) else { continue };
            let is_greater = worth(board, shielded) > worth(board, slider).max(worth(board, pinned)).max(5);
            if board.color_at(shielded) == Some(!side) && is_greater {
                pins.push(Pin { slider, pinned, shielded });
            }
        }
    }
    pins
}

pub fn pin(play: &Combination<'_>, ply: usize) -> Option<Idea> {
    let (line, board, to) = (&play.line, play.line.board_after(ply), play.line.to(ply));
    for Pin { slider, pinned, shielded } in pins(board, play.player) {
        let (victim, shield, is_absolute) =
            (man(board, pinned), man(board, shielded), board.kings().contains(shielded));
        let leaves_line = |square| !attacks::aligned(slider, shielded, square);
        let would_gain = |square| {
            let is_loose = worth(board, square) > worth(board, pinned) || guards(board, square).is_empty();
            is_loose || square == to && line.after(ply).is_checkmate()
        };
        let spared = board.attacks_from(pinned) & board.by_color(play.player) & !board.kings();
        let spared = spared.into_iter().find(|&square| leaves_line(square) && would_gain(square));
        let blocks = attacks::between(to, shielded) & board.attacks_from(pinned);
        let could_block = line.after(ply).is_checkmate() && !board.pawns().contains(pinned) && blocks.any();
        let is_won = !board.pawns().contains(pinned) && (play.falls(pinned, ply, 2) || play.falls(shielded, ply, 1));
        // Only where the pinned man must give itself up for the pinner is that the pin's doing.
        let is_broken = line.capture_of(slider, ply, ply + 1).is_some()
            && (line.from(ply + 1) != pinned || worth(board, pinned) <= worth(board, slider));
        let deed = match spared {
            _ if is_broken => continue,
            Some(square)
                if square == to
                    && (is_absolute || line.moves[ply].is_capture())
                    && line.capture_of(to, ply, ply + 1).is_none() =>
            {
                format!("uses a pin: {victim} cannot take on {to}, as it is pinned to {shield}")
            }
            _ if is_absolute && could_block => {
                format!("uses a pin: {victim} cannot block, as it is pinned to the king")
            }
            _ if is_won && slider == to => format!("pins {victim} to {shield}"),
            _ if is_won && slider != to && board.attacks_from(to).contains(pinned) => {
                format!("attacks {victim}, which is pinned to {shield}")
            }
            Some(square) if is_absolute && slider == to && !play.is_mate() => {
                format!("pins {victim} to the king, so that it cannot take on {square}")
            }
            _ => continue,
        };
        return Some(play.tell(Theme::Pin, ply, &deed).pointing(slider, shielded).marking(pinned));
    }
    None
}
