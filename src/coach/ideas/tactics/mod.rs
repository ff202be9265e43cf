//! Tactics. A pattern on the board proposes each, and the line confirms it: the man is really won, or the mate comes.

mod combination;
mod defenders;
mod lines;
mod mates;
mod prey;

use shakmaty::Position;
use torres_rules::points;
use torres_search::wins_at_least;

use self::combination::gains;
pub use self::combination::{Combination, MATE, final_gain};
pub use self::mates::mate_in_one;
use super::{
    idea::{About, Idea, Theme},
    line::Line,
    men::worth,
    story::Story,
};

use crate::coach::standing::WINNING;

/// Each looks at one of the player's moves.
const DETECTORS: [fn(&Combination<'_>, usize) -> Option<Idea>; 17] = [
    lines::fork,
    lines::skewer,
    lines::double_check,
    lines::discovered_attack,
    lines::pin,
    defenders::deflection,
    defenders::attraction,
    defenders::capturing_defender,
    prey::hanging,
    prey::trapped,
    prey::double_attack,
    prey::intermezzo,
    prey::outnumbering,
    prey::material,
    mates::mate,
    mates::mate_threat,
    mates::promotion,
];

fn in_line(story: &Story<'_>) -> Vec<Idea> {
    let Some(play) = Combination::of(story) else { return Vec::new() };
    // In a table ending a pawn more or less is beside the point.
    if play.gain == 1 && play.last > story.first() && story.what_if.proven_fate(story.start(), story.player).is_some() {
        return Vec::new();
    }
    let mut ideas = Vec::new();
    for ply in play.turns() {
        ideas.extend(DETECTORS.iter().filter_map(|detect| detect(&play, ply)));
    }
    // The far end of a long line is seldom the point of its first move.
    let is_near = |idea: &Idea| {
        idea.ply <= story.first() + 2
            || play.is_mate() && idea.theme.family() == Theme::Mate
            || idea.theme == Theme::Promotion
    };
    if ideas.iter().any(|idea| is_near(idea) && idea.theme < Theme::Promotion) {
        ideas.retain(is_near);
    }
    ideas.retain(|idea| {
        idea.ply <= story.first() + 6 || idea.theme.family() == Theme::Mate || idea.theme.family() == Theme::Promotion
    });
    // Where either move takes the man, that is no reason for one of them.
    let opening = story.line.moves[0];
    if story.about == About::Best
        && story.rival.is_some_and(|rival| opening.is_capture() && rival.moves[0].to() == opening.to())
    {
        ideas.retain(|idea| !idea.theme.is_plain() && idea.theme != Theme::HangingPiece || play.is_mate());
    }
    // Where either move wins, the pawn queens sooner or later.
    if story.wins() && story.rival_value >= WINNING && story.rival.is_some() {
        ideas.retain(|idea| idea.theme.family() != Theme::Promotion || idea.ply <= story.first() + 2);
    }
    // What the rival move wins as well is no reason, unless it is this move's own point.
    let rival_gains = story.rival.map(|rival| gains(rival, story.player)).unwrap_or_default();
    if let Some(&(rival_ply, rival_gain)) = rival_gains.iter().find(|&&(_, gain)| gain >= play.whole_gain()) {
        let is_sooner = play.last < rival_ply && (rival_gain == MATE || story.first() == 0);
        let is_telling = |idea: &Idea| {
            let is_quicker_mate = is_sooner && idea.theme == Theme::Mate && idea.ply <= story.first() + 2;
            (is_sooner || idea.ply == 0) && idea.theme < Theme::Promotion || is_quicker_mate
        };
        ideas.retain(|idea| is_telling(idea) || idea.theme == Theme::Promotion && is_sooner && idea.ply == 0);
    }
    if let Some(rival) = story.rival.filter(|_| story.about == About::Other) {
        ideas.retain(|idea| !is_allowed_by_both(&play, idea, rival));
    }
    ideas
}

/// No move is blamed for a blow that comes after the better move as well.
fn is_allowed_by_both(play: &Combination<'_>, idea: &Idea, rival: &Line) -> bool {
    let blow = play.line.moves[idea.ply];
    if play.is_mate() {
        let promotes_anyway = rival.moves.iter().any(|legal| legal.is_promotion());
        let is_mated_anyway = rival.end().is_checkmate() && play.last > 3;
        return is_mated_anyway || promotes_anyway && idea.theme.family() == Theme::Promotion;
    }
    let comes_anyway = rival.moves.iter().take(idea.ply + 3).any(|legal| legal.is_promotion() && *legal == blow);
    comes_anyway || final_gain(rival, play.player).is_some_and(|anyway| anyway >= play.whole_gain())
}

/// Why not the natural reply? The story if the opponent takes a man that the player's first move offers.
fn accepted<'a>(story: &Story<'a>) -> Option<Story<'a>> {
    let (ply, line) = (story.first(), &story.line);
    let position = line.after(ply);
    let given = line.moves[ply].capture().map_or(0, points);
    let mut captures = position.capture_moves();
    let unguarded = story.start().board().attacks_from(line.from(ply)) & !position.board().attacks_from(line.to(ply));
    captures.retain(|capture| {
        let is_offered = unguarded.with(line.to(ply)).contains(capture.to());
        is_offered && worth(position.board(), capture.to()) >= given && wins_at_least(position, *capture, 0)
    });
    let capture = captures.into_iter().max_by_key(|capture| (capture.capture(), std::cmp::Reverse(capture.role())))?;
    if line.moves.get(ply + 1).is_some_and(|reply| reply.to() == capture.to()) {
        return None;
    }
    let mut branch = line.branch(ply + 1, &[capture]);
    branch.extend(&story.what_if.line(branch.end()));
    Some(Story { detour: Some(ply + 1), ..story.along(branch) })
}

pub fn find(story: &Story<'_>) -> Vec<Idea> {
    let mut ideas = in_line(story);
    let is_told = ideas.iter().any(|idea| idea.theme <= Theme::Overloading);
    if ideas.iter().all(|idea| idea.ply > story.first() || idea.theme > Theme::Overloading)
        && let Some(branch) = accepted(story)
    {
        // What the branch wins is not forced, so only sentences that quote the capture may come from it.
        let quotes_capture = |idea: &Idea| {
            idea.ply > story.first()
                || [Theme::Deflection, Theme::Overloading, Theme::CapturingDefender].contains(&idea.theme)
        };
        let adds = |idea: &Idea| {
            idea.theme <= if is_told { Theme::BackRankMate } else { Theme::Overloading }
                || !is_told && idea.theme == Theme::Mate
        };
        ideas.extend(in_line(&branch).into_iter().filter(|idea| quotes_capture(idea) && adds(idea)));
    }
    ideas
}
