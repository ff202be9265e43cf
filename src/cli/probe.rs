//! `torres probe`

use serde::Serialize;
use shakmaty::{Chess, Position};
use torres_tablebase::{Dtm, MAX_MEN, Metric};

use super::common::{
    Outcome, ProofArguments, SyzygyArguments, TableArguments, VariantArguments, print, print_json, warn,
};
use crate::{
    engine::{DEFAULT_PROOF_TIME, Record, RecordJson, Report, play_on},
    formats::pgn::game_from_line,
    prover::{Proof, ProvenMove, Shortfall},
    render::Table,
    rules::{Game, diagram, fen, san},
};

/// A drawn line could go on for fifty moves, so it stops after this many plies.
const DRAWN_PLIES: usize = 20;

/// List every legal move with its exact result, in a position of up to five men or of kings and pawns alone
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
    proof: ProofArguments,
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
    /// Why the prover left some moves open.
    #[serde(skip_serializing_if = "Option::is_none")]
    open: Option<Shortfall>,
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
    (engine.settings.proof_time, engine.settings.patient_men) = (arguments.proof.time_or(DEFAULT_PROOF_TIME), MAX_MEN);
    if engine.proves(position) && arguments.pgn {
        return Err("--pgn needs a mate distance, and the proof of a pawn ending has none".into());
    } else if engine.proves(position) {
        return show_proof(position, &engine.prove(&game), arguments.json);
    }
    let records = engine.probe(&game, metric, &|report| {
        if let Report::Message(message) = report {
            warn(message);
        }
    })?;
    let solved = engine.tablebase.solved_only();
    let is_best = |record: &Record| !records[0].score.beats(record.score);
    if arguments.pgn {
        let mut line = records.first().map_or(Vec::new(), |best| best.line.clone());
        if solved.probe_dtm(position) == Ok(Dtm::Draw) {
            play_on(&game, &solved, &mut line, DRAWN_PLIES, fifty_move_rule);
        }
        return print(game_from_line(position, &line));
    } else if arguments.json {
        let entry = |record: &Record| Entry { record: record.json(position), best: is_best(record) };
        let moves: Vec<_> = records.iter().map(entry).collect();
        return print_json(&Listing { fen: fen(position), over: ending(position), open: None, moves });
    } else if let Some(ending) = ending(position) {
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

fn ending(position: &Chess) -> Option<&'static str> {
    position.legal_moves().is_empty().then_some(if position.is_check() { "checkmate" } else { "stalemate" })
}

fn show_proof(position: &Chess, proof: &Proof, is_json: bool) -> Outcome {
    let is_best = |proven: &ProvenMove| proven.bounds.at_least >= proof.bounds().at_most;
    if is_json {
        let mut moves = Vec::new();
        for proven in &proof.moves {
            let mut record = Record::proven(proven).json(position);
            record.centipawns = None;
            moves.push(Entry { record, best: is_best(proven) });
        }
        return print_json(&Listing { fen: fen(position), over: ending(position), open: proof.shortfall, moves });
    } else if let Some(ending) = ending(position) {
        return print(format!("{}\n\nThe game is over: {ending}.", diagram(position)));
    }
    let mut table = Table::new(["  Move", "Result"]);
    for proven in &proof.moves {
        let name = format!("{} {}", if is_best(proven) { '*' } else { ' ' }, san(position, proven.legal));
        table.row([name, proven.bounds.to_string()]);
    }
    print(format!("{}\n\n{table}\n* proven as good as any.", diagram(position)))?;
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
