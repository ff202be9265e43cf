//! What the proposer is told.

use shakmaty::Position;

use super::{
    acceptance::{Bench, LEAST_DELTA},
    reply::MOST_PROPOSALS,
};
use crate::{
    explain::{
        motif::MANUAL,
        pool::{Pair, Pool, Truth},
        scoring::{PairScores, Vote, is_explained},
    },
    rules::fen,
};

/// How many boards or pairs of each kind are shown for a pool.
const SHOWN: usize = 6;

pub fn write(bench: &Bench<'_>, feedback: &[String]) -> String {
    let mut lines = vec![
        "You are building a library of chess motifs, which explain to a learner why one move beats another.".into(),
        format!(
            "Propose up to {MOST_PROPOSALS} new ones, each as a [[motif]] block of TOML, inside one code fence. A motif is \
             kept if it holds more often in good positions than in bad ones, by at least {LEAST_DELTA}, and is unlike \
             those kept so far. Its sentence must be true wherever its code holds. To reword a kept motif, propose its \
             code again.\n"
        ),
        MANUAL.into(),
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

fn boards(pool: &Pool, rng: &mut fastrand::Rng) -> Vec<String> {
    let mut lines = Vec::new();
    for (label, class) in [("Good", &pool.good), ("Bad", &pool.bad)] {
        let chosen = rng.choose_multiple(class.iter(), SHOWN);
        lines.extend(chosen.into_iter().map(|&scene| format!("{label}: {}", fen(pool.scenes[scene].position()))));
    }
    lines
}

/// How the library does on the training pairs, and some that it gets wrong.
fn hard_pairs(pool: &Pool, truths: &[&Truth], rng: &mut fastrand::Rng) -> Vec<String> {
    let vote = Vote::fit(&pool.pairs, truths);
    let mut lines = Vec::from_iter(PairScores::new(pool, &[], truths, &vote).rows().map(|(name, score)| {
        let (right, covered) = (100.0 * score.blind_accuracy, 100.0 * score.coverage);
        format!("Against a move that is {name}, the motifs pick the better in {right:.1}% and explain {covered:.1}%.")
    }));
    lines.push("They fail on these lines, shown after each of White's first four moves:".into());
    let men = |scene: usize| {
        let men = pool.scenes[scene].position().board().iter().map(|(square, man)| (man.char(), square));
        let men: std::collections::BTreeSet<_> = men.collect();
        men.iter().map(|(letter, square)| format!("{letter}{square}")).collect::<Vec<_>>().join(" ")
    };
    let is_hard = |pair: &&Pair| vote.credit(pair, truths) < 1.0 || !is_explained(pair, truths);
    for pair in rng.choose_multiple(pool.pairs.iter().filter(is_hard), SHOWN) {
        lines.push(format!("Good: {}\n Bad: {}", pair.better.map(men).join(" | "), pair.other.map(men).join(" | ")));
    }
    lines
}
