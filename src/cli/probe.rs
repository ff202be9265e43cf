//! `torres probe`

use serde_json::json;
use shakmaty::Position;

use super::common::{Outcome, TableArguments, print, print_json, progress};
use crate::{
    engine::{Engine, Limits, Record, play_on},
    formats::pgn::game_from_line,
    render::Table,
    rules::{Game, diagram, fen, parse_fen, san},
    table::{Distance, Judge},
};

/// A drawn line could go on for fifty moves, so it stops after this many plies.
const DRAWN_PLIES: usize = 20;

/// List every legal move of a position of up to four men, with its exact result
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
    /// Let a game run past fifty moves, as in studies
    #[arg(long)]
    no_fifty_move_rule: bool,
    #[command(flatten)]
    tables: TableArguments,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let game = Game::new(parse_fen(&arguments.fen.join(" "))?);
    let (position, tables, fifty_move_rule) =
        (game.position(), arguments.tables.tables(), !arguments.no_fifty_move_rule);
    let bar = progress(1).with_message("solving");
    bar.enable_steady_tick(std::time::Duration::from_millis(200));
    Judge::patient(&game, &tables, fifty_move_rule)?;
    drop(bar);
    let mut engine = Engine::new(tables.clone());
    (engine.settings.lines, engine.settings.fifty_move_rule) = (usize::MAX, fifty_move_rule);
    let records = engine.analyse(&game, &Limits::default()).records;
    let is_best = |record: &Record| !records[0].score.beats(record.score);
    let ending = if position.is_check() { "checkmate" } else { "stalemate" };
    if arguments.pgn {
        let mut line = records.first().map_or(Vec::new(), |best| best.line.clone());
        if tables.shelf().mate_distance(position) == Some(Distance::Draw) {
            play_on(&game, &tables.shelf(), &mut line, DRAWN_PLIES, fifty_move_rule);
        }
        return print(game_from_line(position, &line));
    } else if arguments.json {
        let entry = |record: &Record| {
            let mut entry = record.json(position);
            entry["best"] = is_best(record).into();
            entry
        };
        let moves: Vec<_> = records.iter().map(entry).collect();
        return print_json(
            &json!({ "fen": fen(position), "over": moves.is_empty().then_some(ending), "moves": moves }),
        );
    } else if records.is_empty() {
        return print(format!("{}\n\nThe game is over: {ending}.", diagram(position)));
    }
    let mut table =
        Table::new(["  Move", "Result", "Mate in"].into_iter().chain(records[0].network.map(|_| "Network")));
    for record in &records {
        let name = format!("{} {}", if is_best(record) { '*' } else { ' ' }, san(position, record.first()));
        let mate = record.score.mate().map_or("-".into(), |moves| moves.abs().to_string());
        let cells = [name, record.score.result().unwrap_or_default().into(), mate];
        table.row(cells.into_iter().chain(record.network.map(|score| format!("{score:.3}"))));
    }
    print(format!("{}\n\n{table}\n* as good as any", diagram(position)))
}
