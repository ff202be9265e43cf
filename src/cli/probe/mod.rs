//! `torres probe`

mod file;
mod listing;

use std::path::{Path, PathBuf};

use shakmaty::Chess;
use torres_tablebase::{Dtm, MAX_MEN, Metric};

use self::listing::{Listing, ending, is_best, is_proven_best};
use super::common::{
    Outcome, ProofArguments, SyzygyArguments, TableArguments, VariantArguments, print, print_json, warn,
};
use crate::{
    engine::{DEFAULT_PROOF_TIME, Record, Report, play_on},
    formats::pgn::game_from_line,
    prover::Proof,
    render::Table,
    rules::{Game, diagram, san},
};

/// A drawn line could go on for fifty moves, so it stops after this many plies.
const DRAWN_PLIES: usize = 20;

/// List every legal move with its exact result, in a position of up to five men or of kings and pawns alone
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres probe '8/8/3k4/8/8/8/8/KR6 w - - 0 1'\n  torres probe --file endings.epd")]
pub struct Arguments {
    /// The position, or - to read many from standard input
    #[arg(required_unless_present = "file")]
    fen: Vec<String>,
    /// Read a FEN or EPD from each line, and print a line of JSON for each
    #[arg(long, conflicts_with_all = ["fen", "pgn"])]
    file: Option<PathBuf>,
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
    proof: ProofArguments,
    #[command(flatten)]
    variant: VariantArguments,
    #[command(flatten)]
    tables: TableArguments,
    #[command(flatten)]
    syzygy: SyzygyArguments,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let mut engine = arguments.syzygy.engine(arguments.tables.tables())?;
    let fifty_move_rule = !arguments.no_fifty_move_rule;
    (engine.settings.lines, engine.settings.fifty_move_rule) = (usize::MAX, fifty_move_rule);
    (engine.settings.proof_time, engine.settings.patient_men) = (arguments.proof.time_or(DEFAULT_PROOF_TIME), MAX_MEN);
    let metric = if arguments.no_mate { Metric::Dtz } else { Metric::Dtm };
    match arguments.file.as_deref().or((arguments.fen == ["-"]).then_some(Path::new("-"))) {
        Some(_) if arguments.pgn => return Err("--pgn takes one position".into()),
        Some(path) => return file::run(arguments, &mut engine, metric, path),
        None => {}
    }
    let game = Game::new(arguments.variant.position(&arguments.fen.join(" "))?);
    let position = game.position();
    if engine.proves(position) {
        if arguments.pgn {
            return Err("--pgn needs a mate distance, and the proof of a pawn ending has none".into());
        }
        let proof = engine.prove(&game);
        return if arguments.json {
            print_json(&Listing::proven(position, &proof))
        } else {
            show_proof(position, &proof)
        };
    }
    let records = engine.probe(&game, metric, &pass_on)?;
    if arguments.pgn {
        let solved = engine.tablebase.solved_only();
        let mut line = records.first().map_or(Vec::new(), |best| best.line.clone());
        if solved.probe_dtm(position) == Ok(Dtm::Draw) {
            play_on(&game, &solved, &mut line, DRAWN_PLIES, fifty_move_rule);
        }
        return print(game_from_line(position, &line));
    }
    if arguments.json { print_json(&Listing::probed(position, &records)) } else { show_records(position, &records) }
}

fn pass_on(report: Report<'_>) {
    if let Report::Message(message) = report {
        warn(message);
    }
}

/// Prints the board and then the text, unless the game is over.
fn show(position: &Chess, text: &str) -> Outcome {
    let over = ending(position).map(|ending| format!("The game is over: {ending}."));
    print(format!("{}\n\n{}", diagram(position), over.as_deref().unwrap_or(text)))
}

fn show_records(position: &Chess, records: &[Record]) -> Outcome {
    let has_network = records.first().is_some_and(|best| best.network.is_some());
    let mut table =
        Table::new(["  Move", "Result", "Mate in", "DTZ"].into_iter().chain(has_network.then_some("Network")));
    for record in records {
        let name = format!("{} {}", if is_best(records, record) { '*' } else { ' ' }, san(position, record.first()));
        let network = record.network.map(|score| format!("{score:.3}"));
        table.row([name].into_iter().chain(cells(record)).chain(network));
    }
    show(position, &format!("{table}\n* as good as any. DTZ is the plies to the next capture, pawn move or mate."))?;
    if records.iter().any(|record| record.score.mate().is_none() && mate_without_rule(record).is_some()) {
        print("A mate in brackets ignores the fifty-move rule.")?;
    }
    Ok(())
}

fn show_proof(position: &Chess, proof: &Proof) -> Outcome {
    let mut table = Table::new(["  Move", "Result"]);
    for proven in &proof.moves {
        let name = format!("{} {}", if is_proven_best(proof, proven) { '*' } else { ' ' }, san(position, proven.legal));
        table.row([name, proven.bounds.to_string()]);
    }
    show(position, &format!("{table}\n* proven as good as any."))?;
    proof.shortfall.map_or(Ok(()), |cause| print(format!("Not every result is proven, as {cause}.")))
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
