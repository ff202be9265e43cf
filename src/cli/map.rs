//! `torres map`

use std::{path::PathBuf, time::Duration};

use shakmaty::{Position, Square};

use super::common::{Outcome, ProofArguments, SyzygyArguments, TableArguments, about, print, print_json};
use crate::{
    map::Map,
    rules::{kings, parse_fen},
};

const PROOF_TIME: Duration = Duration::from_secs(10);

/// Show the result with one man on each square in turn
///
/// In a pawn ending it also shows the key squares, and numbers the corresponding squares.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres map '8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w' --html fine.html")]
pub struct Arguments {
    /// A FEN, or a link that holds one
    #[arg(required = true)]
    fen: Vec<String>,
    /// The square of the man to move about [default: the king of the side to move]
    #[arg(long, value_name = "SQUARE", value_parser = square)]
    man: Option<Square>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write a web page that draws the boards
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    proof: ProofArguments,
    #[command(flatten)]
    tables: TableArguments,
    #[command(flatten)]
    syzygy: SyzygyArguments,
}

fn square(text: &str) -> Result<Square, &'static str> {
    text.to_lowercase().parse().map_err(|_| "name the square on which the man stands, such as e4")
}

pub fn run(arguments: &Arguments) -> Outcome {
    let position = parse_fen(&arguments.fen.join(" "))?;
    let board = position.board();
    let man = arguments.man.unwrap_or(kings(board)[position.turn()]);
    if !board.occupied().contains(man) {
        return Err(format!("there is no man on {man}").into());
    }
    let mut engine = arguments.syzygy.engine(arguments.tables.tables())?;
    engine.settings.proof_time = arguments.proof.time_or(PROOF_TIME);
    let map = Map::new(&position, man, &engine)?;
    if let Some(path) = &arguments.html {
        std::fs::write(path, map.html()).map_err(about(path))?;
    }
    if arguments.json { print_json(&map.json()) } else { print(map) }
}
