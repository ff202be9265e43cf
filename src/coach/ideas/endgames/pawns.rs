//! What pawns can do: break through, decoy the king, and promote to less than a queen.

use shakmaty::{Move, Position, Role, Square};
use torres_rules::{after, is_pawn_ending, role_name};

use super::geometry::{passed_pawns, pawns, pieces};
use crate::coach::ideas::{
    idea::{Idea, Theme},
    story::{Story, king},
    what_if::verb,
};

const LONGEST_RACE: usize = 14;
const LONGEST_RAID: usize = 24;

/// A pawn is offered, and if it is taken, one that was not passed queens first.
pub fn breakthrough(story: &Story<'_>) -> Option<Idea> {
    let (ply, board, offered) = (story.first(), story.start().board(), story.line.to(story.first()));
    if !story.wins() || story.line.moves[ply].role() != Role::Pawn || pieces(board, !story.player).any() {
        return None;
    }
    let takes = |legal: &Move| legal.role() == Role::Pawn && legal.is_capture() && legal.to().file() == offered.file();
    let mut line = story.line.clone();
    if !line.moves.get(ply + 1).is_some_and(takes) {
        line = line.branch(ply + 1, &[line.after(ply).legal_moves().into_iter().find(takes)?]);
        line.extend(&story.what_if.line(line.end()));
    }
    let promotion = line.moves.iter().take(ply + LONGEST_RACE).position(|legal| legal.is_promotion())?;
    let is_held_back = !passed_pawns(board, story.player) & pawns(board, story.player);
    let runner = is_held_back
        .without(line.from(ply))
        .into_iter()
        .find(|&pawn| line.promotion_of(pawn, ply) == Some(promotion))?;
    let is_trade = line.moves[ply + 2].is_capture() && line.to(ply + 2) == line.to(ply + 1);
    let (sequel, goal) = (line.quote(ply + 1, promotion), line.to(promotion));
    let deed = format!("breaks through: it gives up a pawn to clear the way for the one on {runner} ({sequel})");
    (!is_trade).then(|| story.along(line).tell(Theme::Breakthrough, ply, promotion, &deed).pointing(runner, goal))
}

/// A passed pawn on one wing draws the enemy king there, while the player's king takes a pawn on the other.
pub fn outside_passed_pawn(story: &Story<'_>) -> Option<Idea> {
    let board = story.line.board_after(story.first());
    if !story.wins() || !story.is_decisive || !is_pawn_ending(story.line.after(story.first())) {
        return None;
    }
    let is_outside = |&pawn: &Square| {
        let others = pawns(board, story.player).without(pawn);
        others.any() && others.into_iter().all(|other| other.file().distance(pawn.file()) >= 3)
    };
    let decoy = passed_pawns(board, story.player).into_iter().find(is_outside)?;
    raid(story, decoy).or_else(|| raid(&chased(story, decoy)?, decoy))
}

/// The story if the enemy king goes straight for the decoy, which a lost defender may not bother to do.
fn chased<'a>(story: &Story<'a>, mut decoy: Square) -> Option<Story<'a>> {
    let mut line = story.line.branch(story.first() + 1, &[]);
    while line.len() < LONGEST_RAID / 2 {
        let steps = line.end().legal_moves().into_iter().filter(|legal| legal.role() == Role::King);
        let step = steps.min_by_key(|legal| (legal.to().distance(decoy), legal.to().file().distance(decoy.file())))?;
        line.extend(&[step]);
        let answer = story.what_if.line(line.end());
        if step.to() == decoy {
            let wins = story.fate_in(line.end()) == story.fate;
            line.extend(&answer);
            return wins.then(|| story.along(line));
        }
        let legal = *answer.first()?;
        line.extend(&[legal]);
        if legal.from() == Some(decoy) {
            decoy = legal.to();
        }
    }
    None
}

fn raid(story: &Story<'_>, decoy: Square) -> Option<Idea> {
    let (first, line) = (story.first(), &story.line);
    let raids = |&ply: &usize| {
        let is_far = line.to(ply).file().distance(decoy.file()) >= 3;
        line.moves[ply].role() == Role::King && line.moves[ply].is_capture() && is_far
    };
    let raid = story.plies(LONGEST_RAID / 2).find(raids)?;
    let is_drawn_off = |ply| king(line.after(ply), !story.player).file().distance(decoy.file()) <= 1;
    let prey = line.to(raid);
    let deed = format!(
        "uses the outside passed pawn on {decoy}: it draws the enemy king away, while {}'s takes the pawn on {prey}",
        story.names()[0]
    );
    (first..raid)
        .any(is_drawn_off)
        .then(|| story.tell(Theme::OutsidePassedPawn, first, raid, &deed).marking(decoy).marking(prey))
}

pub fn underpromotion(story: &Story<'_>) -> Option<Idea> {
    let line = &story.line;
    let ply = story.plies(3).find(|&ply| line.moves[ply].promotion().is_some_and(|role| role != Role::Queen))?;
    let queens = |legal: &Move| {
        legal.promotion() == Some(Role::Queen) && legal.to() == line.to(ply) && legal.from() == Some(line.from(ply))
    };
    let queening = line.before(ply).legal_moves().into_iter().find(queens)?;
    let otherwise = story.fate_in(&after(line.before(ply), queening)).filter(|&fate| Some(fate) < story.fate)?;
    let deed =
        format!("underpromotes to a {}, as a queen would {}", role_name(line.moves[ply].promotion()?), verb(otherwise));
    Some(story.tell(Theme::UnderPromotion, ply, ply, &deed))
}
