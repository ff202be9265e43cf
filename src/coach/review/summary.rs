//! Sums up a game, and one player's many games.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

use shakmaty::{ByColor, Color};
use torres_rules::{numbered_line, side_name};
use torres_text::{counted, listed};

use super::{Grade, Judged, grade::lost_chances};

const MOMENTS: usize = 3;
const HABITS: usize = 3;
/// The least that a move counts for in the harmonic mean, so that one blunder does not bring a game to zero.
const LEAST_ACCURACY: f64 = 10.0;

/// From 0 to 100, by the curve that lichess publishes.
fn move_accuracy(judged: &Judged) -> Option<f64> {
    let lost_percent = 50.0 * lost_chances(judged.best?, judged.played?);
    Some((103.1668 * (-0.04354 * lost_percent).exp() - 3.1669).clamp(0.0, 100.0))
}

/// Halfway between the plain mean of the side's moves and the harmonic one, in which the worst moves weigh most.
fn accuracy(moves: &[Judged], side: Color) -> Option<f64> {
    let each = Vec::from_iter(moves.iter().filter(|judged| judged.ply.mover == side).filter_map(move_accuracy));
    let count = each.len() as f64;
    let harmonic = count / each.iter().map(|accuracy| accuracy.max(LEAST_ACCURACY).recip()).sum::<f64>();
    (!each.is_empty()).then(|| (each.iter().sum::<f64>() / count + harmonic) / 2.0)
}

pub struct GameSummary {
    /// In percent, for the sides that were reviewed.
    pub accuracy: ByColor<Option<f64>>,
    /// The marked moves that lost most, such as `12... g5?`, in the order of the game.
    pub moments: Vec<String>,
}

impl GameSummary {
    pub fn of(moves: &[Judged], sides: ByColor<bool>) -> Self {
        let mut marked = Vec::new();
        for judged in moves {
            if let (Some(remark), Some(best), Some(played)) = (&judged.remark, judged.best, judged.played) {
                let name = numbered_line(&judged.position, &[judged.ply.legal]) + remark.grade.mark();
                marked.push((lost_chances(best, played), judged.ply.number, name));
            }
        }
        marked.sort_by(|a, b| b.0.total_cmp(&a.0));
        marked.truncate(MOMENTS);
        marked.sort_by_key(|&(_, number, _)| number);
        Self {
            accuracy: ByColor::new_with(|side| accuracy(moves, side).filter(|_| sides[side])),
            moments: marked.into_iter().map(|(.., name)| name).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.accuracy.iter().all(Option::is_none)
    }
}

impl fmt::Display for GameSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |side: Color| Some(format!("{} {:.0}%", side_name(side), self.accuracy[side]?));
        write!(f, "Accuracy: {}. ", Vec::from_iter(Color::ALL.into_iter().filter_map(shown)).join(", "))?;
        match self.moments.len() {
            0 => write!(f, "No move is marked."),
            1 => write!(f, "The deciding moment: {}", self.moments[0]),
            _ => write!(f, "The deciding moments: {}", listed(&self.moments, "and")),
        }
    }
}

/// One player's record over a file.
#[derive(Default)]
pub struct Habits {
    games: usize,
    total_accuracy: f64,
    grades: [usize; 3],
    /// How often each idea was behind a marked move.
    missed: BTreeMap<&'static str, usize>,
}

impl Habits {
    pub fn add(&mut self, moves: &[Judged], side: Color) {
        let Some(accuracy) = accuracy(moves, side) else { return };
        self.games += 1;
        self.total_accuracy += accuracy;
        for remark in moves.iter().filter(|judged| judged.ply.mover == side).filter_map(|judged| judged.remark.as_ref())
        {
            self.grades[remark.grade as usize] += 1;
            for theme in remark.explanation.comment.iter().flat_map(|comment| &comment.themes) {
                *self.missed.entry(theme.topic()).or_default() += 1;
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.games == 0
    }
}

impl fmt::Display for Habits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let accuracy = self.total_accuracy / self.games as f64;
        let [blunders, mistakes, inaccuracies] =
            [Grade::Blunder, Grade::Mistake, Grade::Inaccuracy].map(|grade| self.grades[grade as usize]);
        write!(f, "accuracy {accuracy:.0}% in {}, ", counted(self.games, "game"))?;
        write!(f, "with {blunders} ??, {mistakes} ? and {inaccuracies} ?!")?;
        let mut missed = Vec::from_iter(&self.missed);
        missed.sort_by_key(|&(_, count)| Reverse(count));
        if !missed.is_empty() {
            let most = missed.iter().take(HABITS).map(|(topic, count)| format!("{topic} ({count})"));
            write!(f, "\n  Missed most: {}", listed(most, "and"))?;
        }
        Ok(())
    }
}
