//! `torres go`

mod annotate;
mod common;
mod explain;

pub use common::NetworkArguments;

use super::common::Outcome;

/// Explain moves of Go, with KataGo as the engine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres go explain game.sgf --move 87 --network b18.bin.gz")]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Explain(explain::Arguments),
    Annotate(annotate::Arguments),
}

pub fn run(arguments: &Arguments) -> Outcome {
    match &arguments.command {
        Command::Explain(arguments) => explain::run(arguments),
        Command::Annotate(arguments) => annotate::run(arguments),
    }
}
