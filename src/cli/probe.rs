//! `torres probe`

use serde::Serialize;
use shakmaty::Position;
use torres_tablebase::{Dtm, Metric};

use super::common::{Outcome, SyzygyArguments, TableArguments, VariantArguments, print, print_json, warn};
use crate::{
    engine::{Record, RecordJson, Report, play_on},
    formats::pgn::game_from_line,
    render::Table,
    rules::{Game, diagram, fen, san},
};

/// A drawn line could go on for fifty moves, so it stops after this many plies.
const DRAWN_PLIES: usize = 20;

/// List every legal move of a position of up to five men, with its exact result
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres probe '8/8/3k4/8/8/8/8/KR6 w - - 0 1'")]
pub struct Arguments {
    #[arg(required = true)]
    fen: Vec<String>,
    /// Print the best line as a PGN game
    #[arg(long, conflicts_with = "json")]
    pgn: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Prove the results alone, which is much quicker with five men, and give no mate distances
    #[arg(long, conflicts_with = "pgn")]
    no_mate: bool,
    /// Let a game run past fifty moves, as in studies
    #[arg(long)]
    no_fifty_move_rule: bool,
    #[command(flatten)]
    variant: VariantArguments,
    #[command(flatten)]
    tables: TableArguments,
    #[command(flatten)]
    syzygy: SyzygyArguments,
}

#[derive(Serialize)]
struct Listing {
    fen: String,
    over: Option<&'static str>,
    moves: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    record: RecordJson,
    best: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let game = Game::new(arguments.variant.position(&arguments.fen.join(" "))?);
    let (position, fifty_move_rule) = (game.position(), !arguments.no_fifty_move_rule);
    let mut engine = arguments.syzygy.engine(arguments.tables.tables())?;
    (engine.settings.lines, engine.settings.fifty_move_rule) = (usize::MAX, fifty_move_rule);
    let metric = if arguments.no_mate { Metric::Dtz } else { Metric::Dtm };
    let records = engine.probe(&game, metric, &|report| {
        if let Report::Message(message) = report {
            warn(message);
        }
    })?;
    let solved = engine.tablebase.solved_only();
    let is_best = |record: &Record| !records[0].score.beats(record.score);
    let ending = if position.is_check() { "checkmate" } else { "stalemate" };
    if arguments.pgn {
        let mut line = records.first().map_or(Vec::new(), |best| best.line.clone());
        if solved.probe_dtm(position) == Ok(Dtm::Draw) {
            play_on(&game, &solved, &mut line, DRAWN_PLIES, fifty_move_rule);
        }
        return print(game_from_line(position, &line));
    } else if arguments.json {
        let entry = |record: &Record| Entry { record: record.json(position), best: is_best(record) };
        let moves: Vec<_> = records.iter().map(entry).collect();
        return print_json(&Listing { fen: fen(position), over: moves.is_empty().then_some(ending), moves });
    } else if records.is_empty() {
        return print(format!("{}\n\nThe game is over: {ending}.", diagram(position)));
    }
    let headings = ["  Move", "Result", "Mate in", "DTZ"];
    let mut table = Table::new(headings.into_iter().chain(records[0].network.map(|_| "Network")));
    for record in &records {
        let name = format!("{} {}", if is_best(record) { '*' } else { ' ' }, san(position, record.first()));
        let network = record.network.map(|score| format!("{score:.3}"));
        table.row([name].into_iter().chain(cells(record)).chain(network));
    }
    let legend = "* as good as any. DTZ is the plies to the next capture, pawn move or mate.";
    print(format!("{}\n\n{table}\n{legend}", diagram(position)))?;
    if records.iter().any(|record| record.score.mate().is_none() && mate_without_rule(record).is_some()) {
        print("A mate in brackets ignores the fifty-move rule.")?;
    }
    Ok(())
}

fn mate_without_rule(record: &Record) -> Option<u32> {
    record.standing?.moves_to_mate()
}

/// The result and the two distances.
fn cells(record: &Record) -> [String; 3] {
    let result = match (record.standing.and_then(|standing| standing.spoiled()), record.score.result()) {
        (Some(spoiled), _) => format!("draw ({spoiled})"),
        (None, Some(result)) => result.to_string(),
        (None, None) => {
            if record.score.centipawns() > 0 { "win, clock allowing" } else { "loss, clock allowing" }.into()
        }
    };
    let mate = match (record.score.mate(), mate_without_rule(record)) {
        (Some(moves), _) => moves.abs().to_string(),
        (None, Some(moves)) => format!("({moves})"),
        (None, None) => "-".into(),
    };
    let dtz = record.standing.and_then(|standing| standing.dtz?.plies());
    [result, mate, dtz.map_or("-".into(), |plies| plies.to_string())]
}
