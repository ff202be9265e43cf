//! `torres probe`

mod file;
mod listing;
mod question;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use torres_oracle::{DEFAULT_PROOF_TIME, Detail, Oracle, Patience, Wait};
use torres_rules::{Game, pgn::game_from_line};
use torres_tablebase::Dtm;

use self::{
    listing::{Listing, has_distance},
    question::Question,
};
use super::common::{Fallible, ProofArguments, SyzygyArguments, TableArguments, VariantArguments, print, print_json};
use crate::engine::{Engine, Record, Settings, play_on};

/// A drawn line could go on for fifty moves, so it stops after this many plies.
const DRAWN_PLIES: usize = 20;

/// List every legal move with its exact result
///
/// The tables have every position of up to five men. Beyond those it tries a proof, with any pawns and up to three
/// pieces. Where the result stays open, it shows the search's estimates.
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
    /// Where the result stays open, do not search for estimates
    #[arg(long, conflicts_with = "pgn")]
    no_estimates: bool,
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

pub fn run(arguments: &Arguments) -> Fallible {
    let oracle = arguments.syzygy.oracle(&arguments.tables)?.with_fifty_move_rule(!arguments.no_fifty_move_rule);
    let patience = Patience {
        detail: if arguments.no_mate { Detail::Results } else { Detail::Both },
        // A proof gives no line.
        proof_time: if arguments.pgn { Duration::ZERO } else { arguments.proof.time_or(DEFAULT_PROOF_TIME) },
        ..Patience::for_tables(Wait::Fully)
    };
    let question = Question { oracle: &oracle, patience, wants_estimates: !arguments.no_estimates };
    match arguments.file.as_deref().or((arguments.fen == ["-"]).then_some(Path::new("-"))) {
        Some(_) if arguments.pgn => return Err("--pgn takes one position".into()),
        Some(path) if arguments.tables.has_own_cap() => return file::run(&question, arguments.variant.mode(), path),
        Some(path) => return file::run_uncapped(&question, arguments.variant.mode(), path),
        None => {}
    }
    let game = Game::new(arguments.variant.position(&arguments.fen.join(" "))?);
    let mut answer = question.ask(&game)?;
    let engine = Engine::with_settings(oracle.clone(), Settings { lines: usize::MAX, ..Settings::default() });
    let records = engine.list(&game, &mut answer)?.records;
    if arguments.pgn {
        if !answer.moves.is_empty() && !answer.moves.iter().any(has_distance) {
            return Err("--pgn needs a distance, which only the tables and Syzygy files have".into());
        }
        return print(best_game(&game, records.first(), engine.oracle()));
    }
    let listing = Listing::new(game.position(), &answer, records, question.estimates(&game, &answer));
    if arguments.json { print_json(&listing.json(None)) } else { print(listing.text()) }
}

fn best_game(game: &Game, best: Option<&Record>, oracle: &Oracle) -> String {
    let mut line = best.map_or(Vec::new(), |best| best.line.clone());
    if oracle.dtm_at_hand(game.position()) == Some(Dtm::Draw) {
        play_on(game, oracle, &mut line, DRAWN_PLIES, oracle.fifty_move_rule());
    }
    game_from_line(game.position(), &line)
}
