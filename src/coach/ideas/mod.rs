//! Names the idea behind a move, as a coach would. `docs/ideas.md` lists the ideas and their tests.

mod causes;
mod endgames;
mod idea;
mod line;
mod men;
mod methods;
mod positional;
mod story;
mod tactics;
mod what_if;

pub use idea::{About, Idea, Theme};
pub use methods::{Lesson, method_fit};
use shakmaty::{Chess, Position, Role};
use torres_rules::after_line;
pub use what_if::WhatIf;

use self::{line::Line, story::Story, what_if::fate_of};
use crate::engine::{Record, Score};

const MOST_IDEAS: usize = 2;
/// In centipawns.
const PAWN: i32 = 100;
/// Ideas lie near the start of a line, except for the corner of a long mate.
const MOST_PLIES: usize = 80;

/// A gain that comes late, after quiet moves, is often only the search's guess. It counts if the scores bear it out.
fn is_in_proportion(idea: &Idea, story: &Story<'_>) -> bool {
    let Some(gain) = idea.gain.filter(|&gain| gain < tactics::MATE && idea.theme.family() != Theme::Promotion) else {
        return true;
    };
    let is_forcing =
        |ply: usize| idea.line[ply].is_capture() || after_line(story.line.before(0), &idea.line[..=ply]).is_check();
    let quiet_moves = (story.first()..idea.gained_at).step_by(2).filter(|&ply| !is_forcing(ply)).count();
    let (moves, swing) = ((idea.gained_at - story.first()) / 2, story.value - story.rival_value);
    let (blow, earlier) = (idea.line[idea.gained_at], idea.line[..idea.gained_at].last());
    let takes_back = earlier.is_some_and(|earlier| earlier.is_capture() && earlier.to() == blow.to());
    let wins_a_piece = blow.capture() > Some(Role::Pawn) && (!takes_back || quiet_moves == 0);
    match (if wins_a_piece { gain.max(2) } else { gain }, moves, quiet_moves) {
        (_, ..=1, 0) | (2.., ..=1, _) | (2.., _, 0) => true,
        (1, 1, _) | (1, 2, 0) => swing < 3 * PAWN,
        (1, ..) => false,
        _ => story.rival.is_none() || swing >= gain.min(4) * PAWN * 2 / 3,
    }
}

/// The story's ideas, the most telling first.
fn of_story(story: &Story<'_>, score: Score) -> Vec<Idea> {
    if story.line.len() <= story.first() {
        return Vec::from_iter(endgames::stalemated(story));
    }
    let mut found = tactics::find(story);
    // Where the clock or a repetition decides, the board has no lesson.
    let by_board = story.what_if.proven_fate(story.line.after(0), story.player);
    let is_by_rule = matches!(score, Score::Proven(_)) && by_board.is_some() && by_board != story.fate;
    let is_plain_gain = found.iter().any(|idea| idea.ply == story.first() && story.line.moves[idea.ply].is_capture());
    if !is_by_rule && !is_plain_gain && (story.about == About::Best || story.is_decisive) {
        found.extend(endgames::find(story));
    }
    found.retain(|idea| is_in_proportion(idea, story));
    let is_far = |idea: &Idea| idea.last_blow() > story.first() + 4;
    let is_late = |idea: &Idea| is_far(idea) && idea.gain.is_some_and(|gain| gain < tactics::MATE);
    let is_slight = |idea: &Idea| idea.theme.is_plain() && (idea.gain == Some(1) || is_late(idea));
    if found.iter().all(|idea| is_slight(idea) || idea.theme.is_strategic()) && !is_by_rule {
        found.extend(positional::find(story));
    } else if found.iter().all(|idea| is_far(idea) || is_slight(idea) || idea.theme.is_strategic()) && !is_by_rule {
        // What comes late in the ending is only the fruit of the trade.
        found.extend(story.rival.and_then(|rival| positional::trade(story, rival)));
    }
    found.sort_by_key(|idea| {
        let is_slow = idea.theme.is_strategic() && idea.ply > 1;
        (
            idea.theme != Theme::LostEnding,
            idea.theme.is_plain(),
            is_slow,
            idea.theme.is_plain() && is_late(idea),
            idea.theme,
        )
    });
    let mut ideas: Vec<Idea> = Vec::new();
    for idea in found {
        if ideas.is_empty()
            || !idea.theme.is_plain() && ideas.iter().all(|kept| kept.theme.family() != idea.theme.family())
        {
            ideas.push(idea);
        }
    }
    ideas.truncate(MOST_IDEAS);
    ideas
}

/// What the best move achieves and what the worse one allows, the most telling of each first.
pub struct Findings {
    pub achieved: Vec<Idea>,
    pub allowed: Vec<Idea>,
    pub method: Option<Lesson>,
}

impl Findings {
    pub fn of(position: &Chess, best: &Record, worse: Option<&Record>, what_if: &WhatIf) -> Self {
        let line = |record: &Record| Line::new(position, &record.line[..record.line.len().min(MOST_PLIES)]);
        let (best_line, worse_line, mover) = (line(best), worse.map(line), position.turn());
        let fate = fate_of(best.score, true);
        let is_decisive = worse.is_some_and(|worse| {
            let otherwise = fate_of(worse.score, true);
            otherwise.is_some() && otherwise < fate
        });
        let (value, rival_value) = (best.score.centipawns(), worse.unwrap_or(best).score.centipawns());
        let story = Story {
            about: About::Best,
            player: mover,
            line: best_line.clone(),
            rival: worse_line.as_ref(),
            detour: None,
            fate,
            value,
            rival_value,
            is_decisive,
            what_if,
        };
        let (achieved, method) = (of_story(&story, best.score), methods::find(&story));
        let Some((worse, line)) = worse.zip(worse_line.clone()) else {
            return Self { achieved, allowed: Vec::new(), method };
        };
        let (fate, value, rival_value) = (fate_of(worse.score, false), -rival_value, -value);
        let rival = Some(&best_line);
        let story = Story { about: About::Other, player: !mover, line, rival, fate, value, rival_value, ..story };
        let mut allowed = of_story(&story, worse.score);
        if let Some(first) = allowed.first_mut() {
            causes::add(first, &story);
        }
        Self { achieved, allowed, method }
    }

    /// Those that an explanation tells, in the order of their moves.
    pub fn chosen(&self) -> Vec<Idea> {
        let mut ideas = self.achieved.clone();
        let mut allowed = self.allowed.clone();
        allowed.retain(|idea| {
            !idea.theme.is_strategic() || ideas.iter().all(|said| said.theme.family() != idea.theme.family())
        });
        // Two tactics of the better move are one combination, and stay together.
        if !allowed.is_empty()
            && ideas.get(1).is_some_and(|second| second.theme.is_strategic() || second.theme > Theme::Promotion)
        {
            ideas.truncate(1);
        }
        allowed.truncate(MOST_IDEAS.saturating_sub(ideas.len()).max(1));
        ideas.extend(allowed);
        let is_slight =
            |idea: &Idea| idea.theme >= Theme::Promotion && idea.ply > 3 || idea.theme.is_plain() && idea.ply > 1;
        if !ideas.iter().all(is_slight) {
            ideas.retain(|idea| {
                let is_kept = idea.theme.family() == Theme::Promotion && idea.about == About::Best;
                !is_slight(idea) || is_kept || idea.cause.is_some()
            });
        }
        ideas.sort_by_key(|idea| idea.ply);
        if let [earlier, later, ..] = &mut ideas[..]
            && earlier.about == later.about
            && earlier.line == later.line
            && !later.theme.is_strategic()
        {
            earlier.payoff = None;
        }
        ideas
    }
}
