//! `torres motifs evaluate`

use std::path::PathBuf;

use super::pools::PoolArguments;
use crate::{
    cli::common::{Outcome, about, print, print_json, progress},
    explain::{
        Library,
        pool::Part,
        scoring::{Evaluation, evaluate},
    },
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

pub fn run(arguments: &Arguments) -> Outcome {
    let own = arguments.library.as_ref().map(|path| Library::open(path).map_err(about(path))).transpose()?;
    let (training, tested) = (arguments.pools.pools(Part::Training)?, arguments.pools.pools(arguments.part)?);
    let (mut evaluations, bar) = (Vec::new(), progress(100 * tested.len() as u64));
    for (done, tested) in tested.iter().enumerate() {
        let Some(training) = training.iter().find(|pool| pool.name == tested.name) else { continue };
        let step = |share: f64| bar.set_position((100.0 * (done as f64 + share)) as u64);
        let library = own.as_ref().unwrap_or_else(|| Library::embedded(&tested.name));
        evaluations.push(evaluate(library, training, tested, &step)?);
    }
    drop(bar);
    if arguments.json { print_json(&evaluations) } else { evaluations.iter().try_for_each(show) }
}

fn show(evaluation: &Evaluation) -> Outcome {
    let percent = |share: f64| format!("{:.2}%", 100.0 * share);
    print(format!("{}: {} good and as many bad positions\n", evaluation.pool, evaluation.positions))?;
    let mut rates = Table::new(["Motif", "Good", "Bad"]);
    for motif in &evaluation.motifs {
        rates.row([motif.name.clone(), percent(motif.rates.good), percent(motif.rates.bad)]);
    }
    print(rates)?;
    if evaluation.pairs.rows().next().is_some() {
        let mut pairs = Table::new(["Other move", "Pairs", "Blind accuracy", "Smaller box", "Has a motif"]);
        for (name, score) in evaluation.pairs.rows() {
            let unseen = score.unseen.as_deref().map(|score| (format!("{name}, unseen"), score));
            for (name, score) in [(name.to_owned(), score)].into_iter().chain(unseen) {
                let [blind, baseline, coverage] =
                    [score.blind_accuracy, score.smaller_box, score.coverage].map(percent);
                pairs.row([name, score.pairs.to_string(), blind, baseline, coverage]);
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
