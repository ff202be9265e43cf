//! `torres go explain`

use std::path::PathBuf;

use torres_go::{Explanation, Move, sgf};
use torres_text::counted;

use super::{common::ExplainerArguments, json::ExplanationJson, page};
use crate::cli::common::{Fallible, about, print, print_json, warn};

/// Say why one move of Go beats another
///
/// Compares the move that was played with KataGo's. Given one move, compares that with KataGo's; given two, the two.
/// KataGo's own choice meets its next.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres go explain game.sgf --move 87 --network b18.bin.gz")]
pub struct Arguments {
    /// An SGF file, or - for standard input
    file: PathBuf,
    /// Up to two moves, such as Q16 or pass, to play in place of that move
    #[arg(value_name = "MOVE", num_args = 0..=2)]
    moves: Vec<Move>,
    /// The number of a move of the main line, from 1; one more than the last asks about the final position
    #[arg(long = "move", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    number: u32,
    /// Which game of a collection [default: the first]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write a web page that draws both continuations
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    explainer: ExplainerArguments,
}

fn record(arguments: &Arguments) -> Fallible<sgf::Record> {
    let document = sgf::read(&arguments.file)?;
    let mut games = document.games(arguments.explainer.overrides());
    let wanted = arguments.game.unwrap_or(1) as usize;
    let skipped = games.by_ref().take(wanted - 1).count();
    let record =
        games.next().ok_or_else(|| format!("there is no game {wanted}: it has {}", counted(skipped, "game")))??;
    if arguments.game.is_none() && games.next().is_some() {
        warn("This is the first game of a collection; --game chooses another.");
    }
    for doubt in record.doubts() {
        warn(about(&arguments.file)(doubt));
    }
    Ok(record)
}

pub fn run(arguments: &Arguments) -> Fallible {
    let record = record(arguments).map_err(about(&arguments.file))?;
    let number = arguments.number as usize;
    if number > record.turns.len() + usize::from(record.cut_short.is_none()) {
        return Err(format!("there is no move {number}: the game has {}", counted(record.turns.len(), "move")).into());
    } else if arguments.moves.len() > 2 {
        return Err("give at most two moves to compare".into());
    }
    let explanation = arguments.explainer.explainer()?.explain(&record, number - 1, &arguments.moves)?;
    if let Some(path) = &arguments.html {
        std::fs::write(path, page::html(&explanation)).map_err(about(path))?;
    }
    if arguments.json { print_json(&ExplanationJson::new(&explanation)) } else { print(text(&explanation)) }
}

fn text(explanation: &Explanation) -> String {
    let board = explanation.start().diagram(&explanation.labels());
    let heading = explanation.heading();
    let sentences = explanation.sentences().join("\n");
    let mut text = format!("{board}\n\n{heading} Black is X.\n{sentences}\n\nLines from {}:", explanation.source);
    for (line, letter) in explanation.lines.iter().zip('a'..) {
        text += &format!("\n  {letter}: {}", line.written(line.moves.len()));
    }
    text
}
