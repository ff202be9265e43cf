//! How a move has made the opponent's blow possible.

use shakmaty::{Position, Role, attacks};
use torres_rules::{after, role_name};

use super::{
    idea::{Idea, Theme},
    men::{attackers, man, worth},
    story::{Story, king, passed},
    tactics::{Combination, MATE},
};
use crate::coach::standing::CRUSHING;

/// A threat must be worth this nearly what the blow is worth, or be crushing. In centipawns.
const THREAT_MARGIN: i32 = 100;

/// With words to follow the move's name.
type Cause = (Theme, String);

const DETECTORS: [fn(&Combination<'_>) -> Option<Cause>; 6] =
    [taken_at_once, ignored_threat, defender_moved, opened_line, defender_moved_later, left_attacked];

/// The moved man is taken, and the exchange on its square loses.
fn taken_at_once(play: &Combination<'_>) -> Option<Cause> {
    let (line, square) = (&play.line, play.line.to(0));
    let exchange = line.moves[1..].iter().take_while(|legal| legal.is_capture() && legal.to() == square).count();
    if exchange < play.last {
        return None;
    }
    let is_capture = line.moves[0].is_capture() && line.before(0).board().occupied().contains(square);
    let words = match exchange {
        1 | 2 if is_capture => format!("overlooks that {} is guarded", man(line.before(0).board(), square)),
        3.. => format!("miscounts the exchange on {square}"),
        _ if worth(line.board_after(0), line.from(1)) < worth(line.board_after(0), square) => {
            let [ours, theirs] = [0, 1].map(|ply| role_name(line.moves[ply].role()));
            return Some((Theme::HangingPiece, format!("puts the {ours} where a {theirs} can take it")));
        }
        _ => return None,
    };
    Some((Theme::MiscountedExchange, words))
}

/// With a pass in place of the move, the same blow lands as hard.
fn ignored_threat(play: &Combination<'_>) -> Option<Cause> {
    let (line, turned) = (&play.line, passed(play.line.before(0))?);
    let mut position = turned.clone();
    for &legal in &line.moves[1..=play.last] {
        if !position.is_legal(legal) {
            return None;
        }
        position.play_unchecked(legal);
    }
    let is_as_hard = match play.is_mate() {
        true => position.is_checkmate(),
        false => {
            let value = play.what_if.value(&after(&turned, line.moves[1]), play.player)?;
            value >= play.value.min(CRUSHING) - THREAT_MARGIN && value >= play.rival_value + THREAT_MARGIN
        }
    };
    let words = match line.moves[1].capture() {
        _ if play.is_mate() => "ignores the threat of mate".into(),
        Some(_) if play.last == 1 => format!("ignores the attack on {}", man(turned.board(), line.to(1))),
        _ => "ignores a threat".into(),
    };
    is_as_hard.then_some((Theme::IgnoredThreat, words))
}

/// The moved man guarded the square of the opponent's move at `ply`, and could have taken there.
fn left_unguarded(play: &Combination<'_>, ply: usize) -> Option<Cause> {
    let (line, square) = (&play.line, play.line.to(ply));
    let (before, board) = (line.before(0).board(), line.before(ply).board());
    let guarded = before.attacks_from(line.from(0)).contains(square)
        && !line.board_after(0).attacks_from(line.to(0)).contains(square)
        && ![line.from(0), line.to(0)].contains(&square)
        && before.piece_at(square) == board.piece_at(square);
    // A man cannot take on a guarded square, unless it takes as much as it is worth.
    let is_supported = attackers(line.board_after(ply), square, play.player).any();
    let could_take = !is_supported || worth(before, line.from(0)) <= worth(board, line.from(ply)) || play.is_mate();
    let post = if board.occupied().contains(square) { man(board, square) } else { square.to_string() };
    (guarded && could_take && !line.moves[0].is_castle())
        .then(|| (Theme::DefenderMoved, format!("stops guarding {post}")))
}

fn defender_moved(play: &Combination<'_>) -> Option<Cause> {
    left_unguarded(play, 1)
}

fn defender_moved_later(play: &Combination<'_>) -> Option<Cause> {
    if play.last == 3 && (play.line.moves[1].is_capture() || play.is_mate()) { left_unguarded(play, 3) } else { None }
}

/// The reply passes over the square that the move has left, or checks through it.
fn opened_line(play: &Combination<'_>) -> Option<Cause> {
    let (line, vacated) = (&play.line, play.line.from(0));
    let (from, to, king) = (line.from(1), line.to(1), king(line.after(1), !play.player));
    let checks_through = line.after(1).checkers().contains(to) && attacks::between(to, king).contains(vacated);
    if checks_through && line.moves[0].role() != Role::King {
        return Some((Theme::ExposedKing, "opens a line to the king".into()));
    }
    let words = match line.moves[1].capture() {
        Some(_) => format!("uncovers {}", man(line.board_after(0), to)),
        None => format!("opens a line for {}", man(line.board_after(0), from)),
    };
    (attacks::between(from, to).contains(vacated) && to != line.to(0)).then_some((Theme::OpenedLine, words))
}

/// The reply takes a man that could be taken before the move too.
fn left_attacked(play: &Combination<'_>) -> Option<Cause> {
    let (line, square) = (&play.line, play.line.to(1));
    let (before, is_one_exchange) = (line.before(0).board(), (1..=play.last).all(|ply| line.to(ply) == square));
    let was_attacked = before.color_at(square) == Some(!play.player) && attackers(before, square, play.player).any();
    (was_attacked && is_one_exchange)
        .then(|| (Theme::IgnoredThreat, format!("leaves {} under attack", man(before, square))))
}

/// Starts the idea's sentence with its cause, if one is found.
pub fn add(idea: &mut Idea, story: &Story<'_>) {
    let is_near = idea.last_blow() <= 5 || idea.gain == Some(MATE);
    let is_of_the_line = is_near && idea.gain.is_some() && story.line.moves.starts_with(&idea.line);
    let Some(play) = Combination::of(story).filter(|_| is_of_the_line) else { return };
    let Some((cause, words)) = DETECTORS.iter().find_map(|detect| detect(&play)) else { return };
    let is_simple = matches!(idea.theme, Theme::HangingPiece | Theme::Outnumbering | Theme::Material);
    if idea.theme == Theme::HangingPiece && story.line.to(0) == story.line.to(1) && !story.line.moves[0].is_capture() {
        return;
    }
    idea.cause = Some(cause);
    if let Some(payoff) = play.payoff().filter(|_| is_simple && play.gain < MATE) {
        idea.clause = format!("{} {payoff}", story.line.quote(1, play.last_quoted()));
        (idea.payoff, idea.ply) = (None, 1);
        if idea.theme != Theme::HangingPiece {
            idea.theme = cause;
        }
    }
    idea.text = format!("{} {words}: {}", story.opening(), idea.clause);
}
