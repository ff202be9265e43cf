//! Chooses the motifs that tell two lines apart, and leaves out those that repeat a fact.

use crate::{
    Finding, Library, Rejection, Scene,
    fit::{READINGS, Readings, fit},
};

/// A motif that separates the moves, as found in one position of one line.
#[derive(Clone, Debug)]
pub struct Reason<Set> {
    pub name: String,
    pub text: String,
    pub places: Set,
    /// Whether the position is in the better move's line. If not, the motif describes the opponent.
    pub in_best_line: bool,
    pub plies: usize,
    pub fit: f64,
    /// Its fit times its delta.
    weight: f64,
    topic: Option<&'static str>,
}

/// The motifs that hold in the player's good line and not in the bad one. `say` is called with a motif's topic, the
/// plies that lead to its position and its sentence. It returns the reason's text, or `None` to skip that position.
pub fn fitting<S: Scene>(
    library: &Library<S>,
    pool: &str,
    [good, bad]: &[Readings<S>; 2],
    in_best_line: bool,
    say: impl Fn(Option<&str>, usize, &str) -> Option<String>,
) -> Result<Vec<Reason<S::Set>>, Rejection> {
    let mut reasons = Vec::new();
    for (entry, delta) in library.serving(pool) {
        let found = good.iter().chain(bad).map(|(_, scene)| entry.motif.find(scene));
        let found = found.collect::<Result<Vec<_>, _>>().map_err(|cause| entry.rejection(cause))?;
        let [ours, theirs] = [0, READINGS].map(|first| std::array::from_fn(|step| found[first + step].is_some()));
        let Some(fit) = fit(ours, theirs).filter(|_| delta > 0.0) else { continue };
        for step in (0..READINGS).filter(|&step| !theirs[step]) {
            let (plies, topic) = (good[step].0, entry.topic());
            if let Some(Finding { text, places }) = &found[step]
                && let Some(text) = say(topic, plies, text)
            {
                let (name, places) = (entry.name().into(), *places);
                reasons.push(Reason { name, text, places, in_best_line, plies, fit, weight: fit * delta, topic });
                break;
            }
        }
    }
    Ok(reasons)
}

/// Up to `count` reasons, highest weight first. No two share a name, a set of places or a topic.
pub fn chosen<Set: Eq>(mut reasons: Vec<Reason<Set>>, count: usize) -> Vec<Reason<Set>> {
    reasons.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut kept: Vec<Reason<Set>> = Vec::new();
    for reason in reasons {
        let repeats = |said: &Reason<Set>| {
            said.name == reason.name
                || said.places == reason.places
                || said.topic.is_some() && said.topic == reason.topic
        };
        if kept.len() < count && !kept.iter().any(repeats) {
            kept.push(reason);
        }
    }
    kept
}
