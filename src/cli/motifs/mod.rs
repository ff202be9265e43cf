//! `torres motifs`

mod discover;
mod evaluate;
mod pool;
mod pools;

use super::common::Fallible;

/// Discover and evaluate the motifs that explanations use
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres motifs evaluate KRK KQK")]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Discover(discover::Arguments),
    Evaluate(evaluate::Arguments),
    Pool(pool::Arguments),
}

pub fn run(arguments: &Arguments) -> Fallible {
    match &arguments.command {
        Command::Discover(arguments) => discover::run(arguments),
        Command::Evaluate(arguments) => evaluate::run(arguments),
        Command::Pool(arguments) => pool::run(arguments),
    }
}
