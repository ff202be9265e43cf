//! Chooses the motifs that tell two lines apart, and leaves out filler.

use shakmaty::{Bitboard, Chess, Color, File, Move, Position, Rank, Role};

use super::{
    ExplainError, Library,
    fit::{READINGS, fit, readings},
    motif::{Finding, Scene, Topic},
};
use crate::rules::{after_line, material_lead, numbered_line, settled_lead};

/// A motif that separates the moves, as found in one position of one line.
#[derive(Clone, Debug)]
pub struct Reason {
    pub name: String,
    /// Starts with the moves that lead to the position.
    pub text: String,
    pub squares: Bitboard,
    /// Whether the position is in the better move's line. In the other, the motif is the opponent's.
    pub in_best_line: bool,
    pub plies: usize,
    pub fit: f64,
    /// Its fit times its delta.
    weight: f64,
    topic: Option<Topic>,
}

/// Whether a motif that holds after `plies` of the line says something that lasts.
fn is_worth_saying(topic: Option<Topic>, start: &Chess, line: &[Move], plies: usize, player: Color) -> bool {
    let (position, rest) = (after_line(start, &line[..plies]), &line[plies..]);
    let lead = material_lead(position.board(), player);
    let is_settled = settled_lead(&position, player) >= lead && !rest.first().is_some_and(|reply| reply.is_capture());
    match topic {
        Some(Topic::Material) => lead > 0 && is_settled,
        Some(Topic::Confinement) => {
            let room = Scene::new(&position, player).room(Color::Black);
            let spans_files = File::ALL.into_iter().all(|file| room.intersects(file));
            is_settled && !(spans_files && Rank::ALL.into_iter().all(|rank| room.intersects(rank)))
        }
        Some(Topic::Approach) => {
            let mut own = line[..plies].iter().rev().step_by(2);
            own.any(|legal| legal.role() == Role::King)
        }
        _ => true,
    }
}

/// The motifs that fit the line that is good for `player`.
pub fn fitting(
    library: &Library,
    pool: &str,
    start: &Chess,
    player: Color,
    good: &[Move],
    bad: &[Move],
) -> Result<Vec<Reason>, ExplainError> {
    let [here, there] = [good, bad].map(|line| readings(start, line, player));
    let mut reasons = Vec::new();
    for (entry, delta) in library.serving(pool) {
        let found = here.iter().chain(&there).map(|(_, scene)| entry.motif.find(scene));
        let mut found = found.collect::<Result<Vec<_>, _>>().map_err(|cause| entry.rejection(cause))?;
        let [ours, theirs] = [0, READINGS].map(|first| std::array::from_fn(|step| found[first + step].is_some()));
        let Some(fit) = fit(ours, theirs).filter(|_| delta > 0.0) else { continue };
        let topic = entry.stored.source.topic;
        let is_telling =
            |&step: &usize| ours[step] && !theirs[step] && is_worth_saying(topic, start, good, here[step].0, player);
        if let Some(step) = (0..READINGS).find(is_telling)
            && let Some(Finding { text, squares }) = found.swap_remove(step)
        {
            let (name, plies, in_best_line) = (entry.name().into(), here[step].0, player == start.turn());
            let text = format!("after {}, {text}.", numbered_line(start, &good[..plies]));
            reasons.push(Reason { name, text, squares, in_best_line, plies, fit, weight: fit * delta, topic });
        }
    }
    Ok(reasons)
}

/// Up to `count` of the weightiest, no two of which tell the same fact.
pub fn chosen(mut reasons: Vec<Reason>, count: usize) -> Vec<Reason> {
    reasons.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut kept: Vec<Reason> = Vec::new();
    for reason in reasons {
        let repeats = |said: &Reason| {
            said.name == reason.name
                || said.squares == reason.squares
                || said.topic.is_some() && said.topic == reason.topic
        };
        if kept.len() < count && !kept.iter().any(repeats) {
            kept.push(reason);
        }
    }
    kept
}
