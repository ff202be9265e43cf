//! Names the idea behind a move, as a coach would. `docs/ideas.md` lists the ideas and their tests.

mod endgames;
mod idea;
mod line;
mod men;
mod story;
mod tactics;
mod what_if;

pub use idea::{About, Idea};
use shakmaty::{Chess, Position};
pub use what_if::WhatIf;

use self::{line::Line, story::Story, what_if::fate_of};
use crate::engine::{Record, Score};

const MOST_IDEAS: usize = 2;
/// Ideas lie near the start of a line, except for the corner of a long mate.
const MOST_PLIES: usize = 80;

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
    found.sort_by_key(|idea| (idea.theme.is_plain(), idea.theme.is_strategic() && idea.ply > 1, idea.theme));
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

/// One or two ideas: what `best` achieves and what `worse` allows.
pub fn find(position: &Chess, best: &Record, worse: Option<&Record>, what_if: &WhatIf) -> Vec<Idea> {
    let line = |record: &Record| Line::new(position, &record.line[..record.line.len().min(MOST_PLIES)]);
    let (best_line, worse_line, mover) = (line(best), worse.map(line), position.turn());
    let fate = fate_of(best.score, true);
    let is_decisive = worse.is_some_and(|worse| {
        let otherwise = fate_of(worse.score, true);
        otherwise.is_some() && otherwise < fate
    });
    let story = Story {
        about: About::Best,
        player: mover,
        line: best_line.clone(),
        rival: worse_line.as_ref(),
        fate,
        is_decisive,
        what_if,
    };
    let mut ideas = of_story(&story, best.score);
    if let Some((worse, line)) = worse.zip(worse_line.clone()) {
        let fate = fate_of(worse.score, false);
        let story = Story { about: About::Other, player: !mover, line, rival: Some(&best_line), fate, ..story };
        let mut allowed = of_story(&story, worse.score);
        allowed.retain(|idea| {
            !idea.theme.is_strategic() || ideas.iter().all(|said| said.theme.family() != idea.theme.family())
        });
        // Two tactics of the better move are one combination, and stay together.
        if !allowed.is_empty()
            && ideas.get(1).is_some_and(|second| second.theme.is_strategic() || second.theme > idea::Theme::Promotion)
        {
            ideas.truncate(1);
        }
        ideas.extend(allowed);
        ideas.truncate(MOST_IDEAS);
    }
    let is_slight =
        |idea: &Idea| idea.theme >= idea::Theme::Promotion && idea.ply > 3 || idea.theme.is_plain() && idea.ply > 1;
    if !ideas.iter().all(is_slight) {
        ideas.retain(|idea| {
            !is_slight(idea) || idea.theme.family() == idea::Theme::Promotion && idea.about == About::Best
        });
    }
    ideas.sort_by_key(|idea| idea.ply);
    if let [earlier, later] = &mut ideas[..]
        && earlier.about == later.about
        && earlier.line == later.line
        && !later.theme.is_strategic()
    {
        earlier.payoff = None;
    }
    ideas
}
