//! `torres diagnose`

use std::{path::PathBuf, sync::Arc};

use torres_rules::{Game, diagram, fen, san};
use torres_tablebase::{Material, Tablebase};

use super::common::{self, Fallible, TableArguments, VariantArguments, about, print, print_json, progress};
use crate::{
    diagnose::{self, EvaluationReport, Grade, Report, optimal_moves, verdicts},
    network::Network,
};

/// Hold the KRK networks against their table, or the evaluation network against any
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  torres diagnose --model sigmoid --model my.onnx --html report.html\n  \
    torres diagnose '8/8/3k4/8/8/8/8/KR6 w - - 0 1'\n  torres diagnose --ending KRPvKR")]
pub struct Arguments {
    /// A KRK position with the rook's side to move [default: every position]
    fen: Vec<String>,
    /// An ONNX file, or an embedded model: sigmoid, softmax or policy. Repeat it to compare
    #[arg(long, value_name = "FILE", default_value = "sigmoid")]
    model: Vec<PathBuf>,
    /// Grade the evaluation network in this ending of up to five men
    #[arg(long, value_name = "ENDING", conflicts_with_all = ["fen", "model"])]
    ending: Option<String>,
    /// On this many positions
    #[arg(long, value_name = "N", default_value_t = 2000, requires = "ending")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    positions: u32,
    /// Print JSON: an object, or with several models an array of them
    #[arg(long)]
    json: bool,
    /// Also write the report as one web page, with plots and boards
    #[arg(long, value_name = "FILE", conflicts_with = "fen")]
    html: Option<PathBuf>,
    #[command(flatten)]
    variant: VariantArguments,
    #[command(flatten)]
    tables: TableArguments,
}

pub fn run(arguments: &Arguments) -> Fallible {
    if let Some(name) = &arguments.ending {
        return evaluation(arguments, &name.parse()?);
    }
    let networks = arguments.model.iter().map(|name| common::network(name)).collect::<Fallible<Vec<_>>>()?;
    let tables = arguments.tables.tables();
    if arguments.fen.is_empty() {
        all_positions(arguments, &networks, &tables)
    } else {
        one_position(arguments, &networks, &tables)
    }
}

fn evaluation(arguments: &Arguments, ending: &Material) -> Fallible {
    let (tables, bar) = (arguments.tables.tables(), progress(arguments.positions.into()));
    let report = EvaluationReport::new(ending, arguments.positions as usize, &tables, &|| bar.inc(1))?;
    drop(bar);
    if let Some(path) = &arguments.html {
        std::fs::write(path, report.html()).map_err(about(path))?;
    }
    if arguments.json { print_json(&report) } else { print(report) }
}

fn print_one_or_all<T: serde::Serialize>(reports: &[T]) -> Fallible {
    match reports {
        [only] => print_json(only),
        _ => print_json(&reports),
    }
}

fn all_positions(arguments: &Arguments, networks: &[Arc<Network>], tables: &Tablebase) -> Fallible {
    let samples = diagnose::samples(tables)?;
    let mut reports = Vec::new();
    for network in progress(networks.len() as u64).wrap_iter(networks.iter()) {
        reports.push(Report::new(network, &samples, tables).map_err(about(network.name.as_ref()))?);
    }
    if let Some(path) = &arguments.html {
        std::fs::write(path, diagnose::html(&reports)).map_err(about(path))?;
    }
    if arguments.json {
        return print_one_or_all(&reports);
    }
    for report in &reports {
        print(format!("{}\n{}\n", report.model, report.preface().join("\n")))?;
        report.tables().iter().try_for_each(print)?;
        print(if report.worst_misses.is_empty() { "No misses." } else { "Worst misses" })?;
        report.worst_misses.iter().try_for_each(|miss| print(format!("{:34} {}", miss.fen, miss.summary())))?;
        print("")?;
    }
    if reports.len() > 1 { print(diagnose::side_by_side(&reports)) } else { Ok(()) }
}

#[derive(serde::Serialize)]
struct PositionReport<'a> {
    model: &'a str,
    fen: String,
    mate: Option<i32>,
    optimal: &'a [String],
    grade: Grade,
}

fn one_position(arguments: &Arguments, networks: &[Arc<Network>], tables: &Tablebase) -> Fallible {
    let game = Game::new(arguments.variant.position(&arguments.fen.join(" "))?);
    let position = game.position();
    let mut opinions = Vec::new();
    for network in networks {
        let opinion = network
            .opinion(position)
            .ok_or("the networks need king and rook against king, with the rook's side to move")?;
        opinions.push(opinion.map_err(about(network.name.as_ref()))?);
    }
    let verdicts = verdicts(tables, &game)?;
    let verdict = verdicts.iter().map(|&(_, verdict)| verdict).max().ok_or("there is no legal move")?;
    let optimal = optimal_moves(&verdicts);
    let mut names: Vec<String> = optimal.iter().map(|&legal| san(position, legal)).collect();
    names.sort();
    let grades =
        networks.iter().zip(&opinions).map(|(network, opinion)| (network.name.as_str(), Grade::new(opinion, &optimal)));
    if arguments.json {
        let report =
            |(model, grade)| PositionReport { model, fen: fen(position), mate: verdict.mate(), optimal: &names, grade };
        return print_one_or_all(&grades.map(report).collect::<Vec<_>>());
    }
    print(format!("{}\n\n{} {verdict}.", diagram(position), names.join(" or ")))?;
    grades.into_iter().try_for_each(|(model, grade)| print(format!("{model}: {grade}")))
}
