//! `torres solve`

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use serde_json::json;
use shakmaty::Color;

use super::common::{Outcome, TableArguments, print, print_json, progress};
use crate::{
    rules::{fen, side_name},
    table::{Census, Material, PLAYED_MEN},
};

/// Solve endings, and count their wins, draws and losses
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres solve KQvKR kbnk --threads 2")]
pub struct Arguments {
    /// Up to four men, or five without pawns; `all` means the 35 endings of three and four men
    #[arg(required = true, value_name = "ENDING")]
    endings: Vec<String>,
    #[command(flatten)]
    tables: TableArguments,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Reads the names of endings, `all` among them, and drops repeats.
fn endings(names: &[String]) -> Outcome<Vec<Material>> {
    let mut endings = Vec::new();
    for name in names {
        for ending in if name.eq_ignore_ascii_case("all") { Material::all() } else { vec![name.parse()?] } {
            if ending.men() == 2 {
                return Err("two bare kings always draw, so there is nothing to solve".into());
            } else if !endings.contains(&ending) {
                endings.push(ending);
            }
        }
    }
    Ok(endings)
}

/// The same, for work that the engine's own tables must cover.
pub fn played_endings(names: &[String]) -> Outcome<Vec<Material>> {
    let endings = endings(names)?;
    match endings.iter().find(|ending| ending.men() > PLAYED_MEN) {
        Some(large) => Err(format!("{large} is too large: the limit here is {PLAYED_MEN} men").into()),
        None => Ok(endings),
    }
}

pub fn run(arguments: &Arguments) -> Outcome {
    let start = Instant::now();
    let endings = endings(&arguments.endings)?;
    let tables = arguments.tables.tables();
    let bar = progress(1);
    let times = Mutex::new(vec![Duration::ZERO; endings.len()]);
    tables.solve_with_progress(&endings, &|done| {
        bar.set_length(done.halves_in_all as u64);
        bar.set_message(done.half.to_string());
        bar.inc(1);
        for (time, ending) in times.lock().iter_mut().flat_map(|times| times.iter_mut()).zip(&endings) {
            *time += if ending.has_half(done.half) { done.took } else { Duration::ZERO };
        }
    });
    let rows: Vec<_> = endings.iter().zip(tables.census(&endings)).zip(times.into_inner()?).collect();
    drop(bar);
    let seconds = start.elapsed().as_secs_f64();
    if arguments.json {
        let endings: Vec<_> = rows.iter().map(|((ending, census), time)| as_json(ending, census, *time)).collect();
        return print_json(&json!({ "endings": endings, "seconds": seconds }));
    }
    for ((ending, census), time) in &rows {
        print(format!("{ending} ({:.3} s)", time.as_secs_f64()))?;
        for (side, results) in census.to_move.zip_color() {
            let (side, wins, draws, losses) = (side_name(side), results.wins, results.draws, results.losses);
            print(format!("  {side} to move: {wins} wins, {draws} draws, {losses} losses"))?;
        }
        for (side, mate) in Color::ALL.iter().filter_map(|&side| Some((side, census.longest[side].as_ref()?))) {
            print(format!("  {}'s longest mate: {} from {}", side_name(side), mate.moves, fen(&mate.position)))?;
        }
    }
    print(format!("{seconds:.3} s in all, with the smaller endings that these lead to"))
}

fn as_json(ending: &Material, census: &Census, time: Duration) -> serde_json::Value {
    let side = |side: Color| {
        let longest =
            census.longest[side].as_ref().map(|mate| json!({ "moves": mate.moves, "fen": fen(&mate.position) }));
        json!({ "to_move": census.to_move[side], "longest_mate": longest })
    };
    json!({ "ending": ending.to_string(), "white": side(Color::White), "black": side(Color::Black), "seconds": time.as_secs_f64() })
}
