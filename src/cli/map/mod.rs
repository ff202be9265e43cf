//! `torres map`

mod json;
mod sections;

use std::{path::PathBuf, time::Duration};

use shakmaty::{Position, Square};
use torres_rules::{kings, parse_fen};

use self::json::MapJson;
use super::common::{Fallible, ProofArguments, SyzygyArguments, TableArguments, about, print, print_json};
use crate::coach::{Job, map::Map};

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

pub fn run(arguments: &Arguments) -> Fallible {
    let position = parse_fen(&arguments.fen.join(" "))?;
    let board = position.board();
    let man = arguments.man.unwrap_or(kings(board)[position.turn()]);
    if !board.occupied().contains(man) {
        return Err(format!("there is no man on {man}").into());
    }
    let oracle = arguments.syzygy.oracle(&arguments.tables)?;
    let map = Map::new(&position, man, &oracle, arguments.proof.time_or(PROOF_TIME), &Job::unwatched())?;
    if let Some(path) = &arguments.html {
        std::fs::write(path, sections::html(&map)).map_err(about(path))?;
    }
    if arguments.json { print_json(&MapJson::from(&map)) } else { print(sections::text(&map)) }
}
