//! The command line: one file for each subcommand.

mod analysis;
mod annotate;
mod bench;
mod cache;
mod common;
mod diagnose;
mod explain;
mod export;
mod go;
mod json;
mod manual;
mod map;
mod motifs;
mod probe;
mod samples;
mod serve;
mod solve;
mod suite;
mod waiting;

use std::{io, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};

const AFTER_HELP: &str = "\
For training and testing networks and motifs, each with its own --help:
  diagnose, export, samples, bench, motifs

Example:
  torres annotate games.pgn > annotated.pgn";

/// A chess engine and teacher that plays endings of up to five men perfectly. With no arguments it speaks UCI.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Arguments),
    Annotate(annotate::Arguments),
    Explain(explain::Arguments),
    Probe(probe::Arguments),
    Map(map::Arguments),
    Go(go::Arguments),
    Suite(suite::Arguments),
    Solve(solve::Arguments),
    Cache(cache::Arguments),
    Completions(manual::Completions),
    Man(manual::Man),
    #[command(hide = true)]
    Diagnose(diagnose::Arguments),
    #[command(hide = true)]
    Export(export::Arguments),
    #[command(hide = true)]
    Samples(samples::Arguments),
    #[command(hide = true)]
    Bench(bench::Arguments),
    #[command(hide = true)]
    Motifs(motifs::Arguments),
}

/// Runs Torres with the arguments of this process, and returns its exit status.
pub fn run() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off"))
        // This module dumps whole HTTP requests, with the user's key in them.
        .filter_module("ureq_proto::util", log::LevelFilter::Off)
        .init();
    let outcome = match Arguments::parse().command {
        None => crate::uci::serve().map_err(Into::into),
        Some(Command::Serve(arguments)) => serve::run(&arguments),
        Some(Command::Probe(arguments)) => probe::run(&arguments),
        Some(Command::Map(arguments)) => map::run(&arguments),
        Some(Command::Explain(arguments)) => explain::run(&arguments),
        Some(Command::Annotate(arguments)) => annotate::run(&arguments),
        Some(Command::Suite(arguments)) => suite::run(&arguments),
        Some(Command::Solve(arguments)) => solve::run(&arguments),
        Some(Command::Cache(arguments)) => cache::run(&arguments),
        Some(Command::Diagnose(arguments)) => diagnose::run(&arguments),
        Some(Command::Export(arguments)) => export::run(&arguments),
        Some(Command::Samples(arguments)) => samples::run(&arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Motifs(arguments)) => motifs::run(&arguments),
        Some(Command::Go(arguments)) => go::run(&arguments),
        Some(Command::Completions(arguments)) => manual::completions(&arguments, with_every_command()),
        Some(Command::Man(arguments)) => manual::man(&arguments, with_every_command()),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // A reader such as `head` may leave early, which needs no message.
    if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        common::warn(format!("error: {error}"));
    }
    ExitCode::FAILURE
}

/// The man pages and the completions also cover the tools that `--help` only names.
fn with_every_command() -> clap::Command {
    Arguments::command().mut_subcommands(|command| command.hide(false))
}
