//! Ideas about whose turn it is: zugzwang, the opposition, waiting moves and triangulation.

use shakmaty::{Chess, Move, Position, Role, attacks};
use torres_oracle::Outcome;
use torres_rules::{after, is_pawn_ending};
use torres_tablebase::Dtm;

use super::geometry::pieces;
use crate::coach::ideas::{
    idea::{Idea, Theme},
    line::Line,
    story::{Story, king, passed},
    what_if::verb,
};

const LONGEST_TRIANGLE: usize = 5;

/// Whether the move at `ply`, made far from the other king, is proven to be the king's only step to a mutual zugzwang.
fn is_only_corresponding_square(story: &Story<'_>, ply: usize) -> bool {
    let (before, position) = (story.line.before(ply), story.line.after(ply));
    if !is_pawn_ending(position) || king(position, story.player).distance(king(position, !story.player)) <= 2 {
        return false;
    }
    let corresponds = |legal: Move| {
        let (next, fate) = (after(before, legal), |position: &Chess| story.what_if.proven_fate(position, story.player));
        Some(fate(&next)? > fate(&passed(&next)?)?)
    };
    let (mut steps, played) = (before.legal_moves(), story.line.moves[ply]);
    steps.retain(|legal| legal.role() == Role::King && !legal.is_capture());
    steps.contains(&played) && steps.into_iter().all(|legal| corresponds(legal) == Some(legal == played))
}

/// After the move the opponent would rather pass. By its geometry it may be the opposition, a corresponding square or
/// a tempo move.
pub fn zugzwang(story: &Story<'_>) -> Option<Idea> {
    let ([us, them], fate) = (story.names(), story.fate?);
    for ply in story.plies(if story.is_decisive { 4 } else { 1 }) {
        let (position, legal) = (story.line.after(ply), story.line.moves[ply]);
        // With more pieces there is always a move to spare.
        if pieces(position.board(), !story.player).count() > 1 || position.is_game_over() {
            continue;
        }
        let Some(otherwise) = passed(position).and_then(|again| story.fate_in(&again)) else { continue };
        if otherwise >= fate || story.fate_in(position) != Some(fate) {
            continue;
        }
        let (ours, theirs) = (king(position, story.player), king(position, !story.player));
        let gap = attacks::between(ours, theirs).count();
        let are_opposed = gap % 2 == 1 && is_pawn_ending(position);
        let proof = format!("with {us} to move there, {us} would {}", verb(otherwise));
        let (theme, deed) = if are_opposed && legal.role() == Role::King {
            let is_diagonal = ours.file() != theirs.file() && ours.rank() != theirs.rank();
            let kind = [if gap > 1 { "distant " } else { "" }, if is_diagonal { "diagonal " } else { "" }].concat();
            let effect = if fate == Outcome::Win { "must give way" } else { "cannot get past" };
            (Theme::Opposition, format!("takes the {kind}opposition, so the king on {theirs} {effect}: {proof}"))
        } else if is_only_corresponding_square(story, ply) {
            let king = format!("the {} king's on {theirs}", them.to_lowercase());
            let deed =
                format!("takes the only square in reach that corresponds to {king}, and puts {them} in zugzwang");
            (Theme::CorrespondingSquares, format!("{deed}: {proof}"))
        } else if legal.role() == Role::Pawn && !legal.is_capture() && !legal.is_promotion() {
            let effect = if are_opposed { "wins the opposition".into() } else { format!("puts {them} in zugzwang") };
            (Theme::Tempo, format!("is a tempo move that {effect}: {proof}"))
        } else {
            (Theme::Zugzwang, format!("puts {them} in zugzwang: {proof}"))
        };
        return Some(story.tell(theme, ply, ply, &deed).marking(position.board().kings()));
    }
    None
}

/// A piece's move that is just as good as passing, and brings mate nearer only because the opponent must move.
pub fn waiting_move(story: &Story<'_>) -> Option<Idea> {
    let (ply, [us, them]) = (story.first(), story.names());
    let (legal, position) = (story.line.moves[ply], story.line.after(ply));
    if !story.wins() || legal.is_zeroing() || legal.role() == Role::King {
        return None;
    }
    let (Dtm::Loss(now), Dtm::Win(otherwise)) = (story.what_if.dtm(position)?, story.what_if.dtm(&passed(position)?)?)
    else {
        return None;
    };
    let is_a_pass = story.what_if.dtm(&passed(story.start())?)? == Dtm::Loss(now);
    let (now, otherwise) = (now / 2, otherwise.div_ceil(2));
    let deed = format!(
        "is a waiting move: {them} must move and is mated in {now}, where with {us} to move it would take {otherwise}"
    );
    (is_a_pass && otherwise > now).then(|| story.tell(Theme::Tempo, ply, ply, &deed))
}

/// The player's optimal moves from the end of `line`, with any replies, that restore the board of `ply` with the turn changed.
fn triangle(story: &Story<'_>, line: &Line, ply: usize) -> Option<Line> {
    let (origin, end) = (line.before(ply), line.end());
    if end.board() == origin.board() && end.turn() != origin.turn() {
        return Some(line.clone());
    } else if line.len() >= ply + LONGEST_TRIANGLE {
        return None;
    }
    let is_free = end.turn() != story.player && line.len() < ply + 4;
    let mut moves = if is_free { end.legal_moves().to_vec() } else { story.what_if.optimal_moves(end) };
    moves.retain(|legal| !legal.is_zeroing());
    moves.into_iter().find_map(|legal| triangle(story, &line.branch(line.len(), &[legal]), ply))
}

pub fn triangulation(story: &Story<'_>) -> Option<Idea> {
    let (ply, line, [_, them]) = (story.first(), &story.line, story.names());
    if !story.wins() || line.moves[ply].is_zeroing() {
        return None;
    }
    let returns = |&last: &usize| line.board_after(last) == story.start().board();
    let in_line = story.plies(5).find(returns).map(|last| line.branch(last + 1, &[]));
    // The longest defence may dodge it. It is the point of the move only if it saves about as much as it takes.
    let is_worth_a_move =
        match (story.what_if.dtm(story.start()), passed(story.start()).and_then(|turned| story.what_if.dtm(&turned))) {
            (Some(Dtm::Win(now)), Some(Dtm::Loss(turned))) => (turned + 5..=turned + 11).contains(&now),
            _ => false,
        };
    let line = in_line.or_else(|| is_worth_a_move.then(|| triangle(story, &line.branch(ply + 1, &[]), ply))?)?;
    let (last, story) = (line.len() - 1, story.along(line));
    let sequel = story.line.quote(ply + 1, last);
    let deed =
        format!("triangulates: after {sequel} the position is the same, but {them} is to move and must give way");
    let mut idea = story.tell(Theme::Triangulation, ply, last, &deed);
    for step in story.plies(5) {
        idea = idea.pointing(story.line.from(step), story.line.to(step));
    }
    Some(idea)
}
