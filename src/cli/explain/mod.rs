//! `torres explain`

mod json;
mod page;

use std::path::PathBuf;

pub use json::ExplanationJson;
use torres_rules::{Game, diagram, numbered_line, parse_moves, split_fen};

use super::{
    analysis::ExplainerArguments,
    common::{Fallible, TableArguments, VariantArguments, about, print, print_json},
};
use crate::coach::{Explanation, Job};

/// Say why one move beats another
///
/// Given one move, compares it with the best; given none, the best with the natural mistake.
/// Positions of up to five men are analysed by the tables, and others by a search (400,000 nodes by default).
/// Given a search limit, it does not wait for a five-man table.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres explain '8/8/3k4/8/8/8/8/KR6 w - - 0 1' Re1 Rb2")]
pub struct Arguments {
    /// A FEN, or a link that holds one
    fen: String,
    /// Up to two moves, in short, long or UCI notation
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write a web page that draws both continuations
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    explainer: ExplainerArguments,
    #[command(flatten)]
    variant: VariantArguments,
    #[command(flatten)]
    tables: TableArguments,
}

pub fn run(arguments: &Arguments) -> Fallible {
    // A FEN without quotation marks arrives as several words.
    let words = format!("{} {}", arguments.fen, arguments.moves.join(" "));
    let (fields, moves) = split_fen(&words);
    let game = Game::new(arguments.variant.position(fields)?);
    let moves = parse_moves(game.position(), moves)?;
    if moves.len() > 2 {
        return Err("give at most two moves to compare".into());
    }
    let explanation = arguments.explainer.explainer(&arguments.tables)?.explain(&game, &moves, &Job::unwatched())?;
    if let Some(path) = &arguments.html {
        std::fs::write(path, page::html(&explanation)).map_err(about(path))?;
    }
    if arguments.json { print_json(&ExplanationJson::from(&explanation)) } else { print(text(&explanation)) }
}

fn text(explanation: &Explanation) -> String {
    let Explanation { position, source, ends, .. } = explanation;
    let mut text = format!("{}\n\n{}\n\nLines from {source}:", diagram(position), explanation.sentences().join("\n"));
    for (record, end) in explanation.records().zip(ends) {
        text += &format!("\n  {}", numbered_line(position, &record.line));
        if record.score.mate().is_none() {
            text += &format!(" ({end})");
        }
    }
    if !explanation.defences.is_empty() {
        text += "\n\nOther critical replies:";
        text.extend(explanation.defences.iter().map(|line| format!("\n  {}", numbered_line(position, line))));
    }
    text
}
