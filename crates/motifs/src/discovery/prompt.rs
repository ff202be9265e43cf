//! What the proposer is told.

use super::{
    acceptance::{Bench, LEAST_DELTA},
    reply::MOST_PROPOSALS,
};
use crate::{
    READINGS, Scene,
    pool::{Pair, Pool, Shortfall, Truth},
    scoring::{Vote, VoteScore, is_explained},
};

/// How many boards or pairs of each kind are shown for a pool.
const SHOWN: usize = 6;

pub fn write<S: Scene>(bench: &Bench<'_, S>, feedback: &[String]) -> String {
    let (name, manual) = (S::language().name, S::language().manual);
    let mut lines = vec![
        format!("You are building a library of {name} motifs, which explain to a learner why one move beats another."),
        format!(
            "Propose up to {MOST_PROPOSALS} new ones, each as a [[motif]] block of TOML, inside one code fence. A motif is \
             kept if it holds more often in good positions than in bad ones, by at least {LEAST_DELTA}, and is unlike \
             those kept so far. Its sentence must be true wherever its code holds. To reword a kept motif, propose its \
             code again.\n"
        ),
        manual.into(),
        "# Kept so far\n".into(),
    ];
    lines.extend(bench.library.entries.iter().map(|entry| {
        let rates = entry.stored.rates.iter().map(|(pool, rates)| format!("{pool} {:+.2}", rates.delta()));
        format!("- {} ({}): `{}`", entry.name(), rates.collect::<Vec<_>>().join(", "), entry.stored.source.code)
    }));
    lines.push("\n# What became of your last proposals\n".into());
    lines.extend(feedback.iter().map(|line| format!("- {line}")));
    let mut rng = fastrand::Rng::with_seed(bench.library.rounds.into());
    for (pool, kept) in bench.pools.iter().zip(&bench.kept) {
        lines.push(format!("\n# Positions from {}, with White as `us`\n", pool.name));
        lines.extend(match pool.pairs.is_empty() {
            true => boards(pool, &mut rng),
            false => hard_pairs(pool, &kept.values().collect::<Vec<_>>(), &mut rng),
        });
    }
    lines.join("\n") + "\n"
}

fn boards<S: Scene>(pool: &Pool<S>, rng: &mut fastrand::Rng) -> Vec<String> {
    let mut lines = Vec::new();
    for (label, class) in [("Good", &pool.good), ("Bad", &pool.bad)] {
        let chosen = rng.choose_multiple(class.iter(), SHOWN);
        lines.extend(chosen.into_iter().map(|&scene| format!("{label}: {}", pool.scenes[scene].notation())));
    }
    lines
}

/// How the library does on the training pairs, and some that it gets wrong.
fn hard_pairs<S: Scene>(pool: &Pool<S>, truths: &[&Truth], rng: &mut fastrand::Rng) -> Vec<String> {
    let vote = Vote::fit(&pool.pairs, truths);
    let mut lines = Vec::new();
    for shortfall in Shortfall::ALL {
        let own = Vec::from_iter(pool.pairs.iter().filter(|pair| pair.shortfall == shortfall));
        let Some(score) = VoteScore::new(&vote, &own, truths) else { continue };
        let (name, right, covered) = (shortfall.name(), 100.0 * score.blind_accuracy, 100.0 * score.coverage);
        lines.push(format!(
            "Against a move that is {name}, the motifs pick the better in {right:.1}% and explain {covered:.1}%."
        ));
    }
    lines.push("They fail on these lines, shown after each of White's first four moves:".into());
    let sketch = |line: [usize; READINGS]| line.map(|scene| pool.scenes[scene].sketch()).join(" | ");
    let is_hard = |pair: &&Pair| vote.credit(pair, truths) < 1.0 || !is_explained(pair, truths);
    for pair in rng.choose_multiple(pool.pairs.iter().filter(is_hard), SHOWN) {
        lines.push(format!("Good: {}\n Bad: {}", sketch(pair.better), sketch(pair.other)));
    }
    lines
}
