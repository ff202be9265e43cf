//! `torres go`

mod annotate;
mod common;
mod diagram;
mod explain;
mod json;
mod page;

pub use common::NetworkArguments;

use super::common::Fallible;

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

pub fn run(arguments: &Arguments) -> Fallible {
    match &arguments.command {
        Command::Explain(arguments) => explain::run(arguments),
        Command::Annotate(arguments) => annotate::run(arguments),
    }
}
