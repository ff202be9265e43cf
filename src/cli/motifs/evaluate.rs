//! `torres motifs evaluate`

use std::path::PathBuf;

use serde::Serialize;
use torres_motifs::{
    Library, Scene,
    pool::{self, Pool},
    scoring::{Evaluation, evaluate},
};

use super::pools::{PoolArguments, Pools};
use crate::{
    cli::common::{Fallible, about, print, print_json, progress},
    coach::{self, scoring::PairScores},
    render::Table,
};

/// Score a library on held-out positions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  torres motifs evaluate KRK KQKR\n  torres motifs evaluate --pool games.jsonl --library mine.toml"
)]
pub struct Arguments {
    /// [default: the embedded library for each pool]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// The positions to score on
    #[arg(long, value_enum, default_value = "held-out")]
    part: Part,
    /// Print JSON: an array, with an object for each pool
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pools: PoolArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Training,
    HeldOut,
    All,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    evaluation: Evaluation,
    #[serde(flatten)]
    pairs: PairScores,
}

pub fn run(arguments: &Arguments) -> Fallible {
    let part = match arguments.part {
        Part::Training => pool::Part::Training,
        Part::HeldOut => pool::Part::HeldOut,
        Part::All => pool::Part::All,
    };
    let mut reports = Vec::new();
    match arguments.pools.pools(part)? {
        Pools::Go(pools) => {
            for evaluation in evaluations(arguments, &pools, |_| torres_go::embedded())? {
                reports.push(Report { evaluation, pairs: PairScores::default() });
            }
        }
        Pools::Chess(mut pools) => {
            // The vote on an ending's pairs takes its weights from the training positions.
            let count = pools.len();
            pools.extend(arguments.pools.of_endings(pool::Part::Training)?);
            let mut tested = evaluations(arguments, &pools, coach::embedded)?;
            let trained = tested.split_off(count);
            for (pool, evaluation) in pools.iter().zip(tested) {
                let training = pools[count..].iter().zip(&trained).find(|(training, _)| training.name == pool.name);
                let pairs = training.map(|training| PairScores::new(training, (pool, &evaluation)));
                reports.push(Report { evaluation, pairs: pairs.unwrap_or_default() });
            }
        }
    }
    if arguments.json { print_json(&reports) } else { reports.iter().try_for_each(show) }
}

fn evaluations<S: Scene>(
    arguments: &Arguments,
    pools: &[Pool<S>],
    embedded: fn(&str) -> &'static Library<S>,
) -> Fallible<Vec<Evaluation>> {
    let own = arguments.library.as_ref().map(|path| Library::open(path).map_err(about(path))).transpose()?;
    let (mut evaluations, bar) = (Vec::new(), progress(100 * pools.len() as u64));
    for (done, pool) in pools.iter().enumerate() {
        let step = |share: f64| bar.set_position((100.0 * (done as f64 + share)) as u64);
        evaluations.push(evaluate(own.as_ref().unwrap_or_else(|| embedded(&pool.name)), pool, &step)?);
    }
    Ok(evaluations)
}

fn show(Report { evaluation, pairs: scores }: &Report) -> Fallible {
    let percent = |share: f64| format!("{:.2}%", 100.0 * share);
    print(format!("{}: {} good and as many bad positions\n", evaluation.pool, evaluation.positions))?;
    let mut rates = Table::new(["Motif", "Good", "Bad"]);
    for motif in &evaluation.motifs {
        rates.row([motif.name.clone(), percent(motif.rates.good), percent(motif.rates.bad)]);
    }
    print(rates)?;
    if scores.rows().next().is_some() {
        let mut pairs = Table::new(["Other move", "Pairs", "Blind accuracy", "Smaller box", "Has a motif"]);
        for (name, score) in scores.rows() {
            let unseen = score.unseen.as_deref().map(|score| (format!("{name}, unseen"), score));
            for (name, score) in [(name.to_owned(), score)].into_iter().chain(unseen) {
                let [blind, baseline, coverage] =
                    [score.motifs.blind_accuracy, score.smaller_box, score.motifs.coverage].map(percent);
                pairs.row([name, score.motifs.pairs.to_string(), blind, baseline, coverage]);
            }
        }
        print(pairs)?;
        print("Best lines converge, so most later readings occur in training too. The unseen rows leave those out.\n")?;
    }
    let Some(episodes) = &evaluation.episodes else { return Ok(()) };
    let (score, error, count) = (episodes.score, episodes.standard_error, episodes.count);
    print(format!(
        "Episode score: {score:.3} ± {error:.3} in {count} episodes, {} answered",
        percent(episodes.answered)
    ))?;
    print(format!("A coin flip: {:.3}", episodes.coin_flip))
}
