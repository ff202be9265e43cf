//! How a player who is behind holds: stalemate, perpetual check and fortresses.

use shakmaty::{Bitboard, Chess, Move, Position, Role};
use torres_oracle::Outcome;
use torres_rules::{after, material_lead, san, settled_lead};
use torres_text::listed;

use crate::coach::ideas::{
    idea::{Idea, Theme},
    line::Line,
    story::{Story, king, passed},
};

/// How long the attacker tries.
const SIEGE_PLIES: usize = 40;
const FORTRESS_SQUARES: usize = 4;
const QUOTED_PLIES: usize = 8;

pub fn stalemate(story: &Story<'_>) -> Option<Idea> {
    let (line, [us, them]) = (&story.line, story.names());
    for ply in story.plies(3).filter(|_| story.holds_draw()) {
        let position = line.after(ply);
        if ply == story.first() && passed(position).is_some_and(|again| again.is_stalemate()) {
            let deed = format!("draws by stalemate: {us} has no move left, so {them} must spend a move to free one");
            return Some(story.tell(Theme::Stalemate, ply, ply, &deed).marking(king(position, story.player)));
        }
        let mut tries = position.capture_moves().into_iter().chain(line.moves.get(ply + 1).copied());
        let Some(last) = tries.find(|&legal| after(position, legal).is_stalemate()) else { continue };
        let (story, king) = (story.along(line.branch(ply + 1, &[last])), king(position, story.player));
        let deed = format!("draws by stalemate: {} would leave {us} with no move", story.line.quote(ply + 1, ply + 1));
        if last.is_capture() || ply == story.first() {
            return Some(
                story.tell(Theme::Stalemate, ply, ply + 1, &deed).marking(king).pointing(last.from()?, last.to()),
            );
        }
    }
    None
}

/// The other move is itself stalemate, so the story has no move of the player's.
pub fn stalemated(story: &Story<'_>) -> Option<Idea> {
    let position = Some(story.start()).filter(|position| position.is_stalemate())?;
    let (king, name) = (king(position, story.player), san(story.line.before(0), story.line.moves[0]));
    let text = format!("{name} is stalemate: the king on {king} is not in check, and {} has no move", story.names()[0]);
    Some(Idea { text, ..story.tell(Theme::Stalemate, 0, 0, "").marking(king) })
}

/// Plays a table draw on from the player's first move. The attacker keeps its men, avoids repeating, and leaves as
/// few drawing replies as it can. The player makes the drawing move that costs least, or stops if none has a cost.
fn siege(story: &Story<'_>, cost: impl Fn(&Chess, Move) -> Option<u32>) -> Line {
    let mut line = story.line.branch(story.first() + 1, &[]);
    let holding = |position: &Chess| story.what_if.moves_with(position, Outcome::Draw);
    while line.len() < SIEGE_PLIES {
        let position = line.end();
        let next = if position.turn() == story.player {
            holding(position)
                .into_iter()
                .filter_map(|legal| Some((cost(position, legal)?, legal)))
                .min_by_key(|&(cost, _)| cost)
                .map(|(_, legal)| legal)
        } else {
            holding(position).into_iter().min_by_key(|&legal| {
                let next = after(position, legal);
                let repeats = (0..line.len()).any(|ply| line.after(ply) == &next);
                let apart = king(&next, story.player).distance(king(&next, !story.player));
                (settled_lead(&next, story.player), repeats, next.is_check(), holding(&next).len(), apart)
            })
        };
        let Some(next) = next else { break };
        line.extend(&[next]);
    }
    line
}

pub fn perpetual_check(story: &Story<'_>) -> Option<Idea> {
    let first = story.first();
    let is_worse_off = story.is_decisive || material_lead(story.start().board(), story.player) < 0;
    if !story.holds_draw() || !is_worse_off || !story.line.after(first).is_check() {
        return None;
    }
    let is_proven = story.what_if.proven_fate(story.start(), story.player).is_some();
    // Of the checks, the nearest are the likeliest to repeat.
    let cost = |position: &Chess, legal: Move| {
        let distance = legal.to().distance(king(position, !story.player));
        (after(position, legal).is_check() && !legal.is_capture()).then_some(distance.abs_diff(2))
    };
    let story = story.along(if is_proven { siege(story, cost) } else { story.line.clone() });
    let (line, last) = (&story.line, story.line.repetition()?);
    let has_no_escape = !is_proven || line.len() >= SIEGE_PLIES;
    let checks = story.plies(SIEGE_PLIES).take_while(|&ply| ply <= last).all(|ply| line.after(ply).is_check());
    // A search calls a return to its own start a draw, though the opponent could leave the checks there.
    if !checks || !has_no_escape || last <= first || story.fate_in(line.after(first)) != Some(Outcome::Draw) {
        return None;
    }
    let sequel = line.quote(first + 1, last.min(first + QUOTED_PLIES));
    let deed =
        format!("draws by perpetual check ({sequel}{})", if last > first + QUOTED_PLIES { " and so on" } else { "" });
    Some(
        story
            .tell(Theme::PerpetualCheck, first, last, &deed)
            .pointing(line.to(first), king(line.after(first), !story.player)),
    )
}

pub fn fortress(story: &Story<'_>) -> Option<Idea> {
    let (first, [_, them]) = (story.first(), story.names());
    let start = story.line.after(first);
    let (deficit, home) = (-settled_lead(start, story.player), king(start, story.player));
    if !story.holds_draw() || !story.is_decisive || deficit < 3 || !start.them().more_than_one() {
        return None;
    }
    let cost = |position: &Chess, legal: Move| {
        let next = after(position, legal);
        let strays = if legal.role() == Role::King { 2 * legal.to().distance(home) } else { 1 };
        (!legal.is_capture()).then_some(strays + 3 * u32::from(next.is_check()) + 9 * u32::from(legal.is_zeroing()))
    };
    let line = siege(story, cost);
    let refuge: Bitboard = (first..line.len()).map(|ply| king(line.after(ply), story.player)).collect();
    let is_unbroken =
        line.len() >= SIEGE_PLIES && line.end().board().occupied().count() == start.board().occupied().count();
    let deed = format!(
        "holds a fortress: {them} is {deficit} points up and cannot win, as the king sits out each try on {}",
        listed(refuge, "and")
    );
    let last = line.len() - 1;
    (is_unbroken && refuge.count() <= FORTRESS_SQUARES)
        .then(|| story.along(line).tell(Theme::Fortress, first, last, &deed).marking(refuge))
}
