//! `torres solve`

use std::time::Instant;

use serde::Serialize;
use shakmaty::Color;
use torres_rules::{fen, side_name};
use torres_tablebase::{Material, Statistics};

use super::common::{Fallible, TableArguments, print, print_json};

/// Solve endings, and count their wins, draws and losses
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres solve KQvKR kbnk --threads 2")]
pub struct Arguments {
    /// Up to five men; `all` means the 35 endings of three and four men, and `all5` the 110 of five
    #[arg(required = true, value_name = "ENDING")]
    endings: Vec<String>,
    /// Solve only the results, which is all that perfect play needs ahead of a game
    #[arg(long)]
    no_mate: bool,
    #[command(flatten)]
    tables: TableArguments,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    endings: Vec<Ending>,
    seconds: f64,
}

#[derive(Serialize)]
struct Ending {
    ending: String,
    white: Side,
    black: Side,
    seconds: f64,
}

#[derive(Serialize)]
struct Side {
    to_move: Counts,
    longest_mate: Option<LongestMate>,
}

#[derive(Serialize)]
struct Counts {
    wins: u64,
    /// A part of the wins.
    cursed_wins: u64,
    draws: u64,
    losses: u64,
    /// A part of the losses.
    blessed_losses: u64,
}

#[derive(Serialize)]
struct LongestMate {
    moves: u32,
    fen: String,
}

impl Side {
    fn new(statistics: &Statistics, side: Color) -> Self {
        let (counts, longest) = (statistics.to_move[side], statistics.longest[side].as_ref());
        Self {
            to_move: Counts {
                wins: counts.wins,
                cursed_wins: counts.cursed_wins,
                draws: counts.draws,
                losses: counts.losses,
                blessed_losses: counts.blessed_losses,
            },
            longest_mate: longest.map(|mate| LongestMate { moves: mate.moves, fen: fen(&mate.position) }),
        }
    }
}

/// Reads the names of endings, `all` among them, and drops repeats.
pub fn endings(names: &[String]) -> Fallible<Vec<Material>> {
    let mut endings = Vec::new();
    for name in names {
        let named = match name.to_ascii_lowercase().as_str() {
            "all" => [3, 4].map(Material::all).concat(),
            "all5" => Material::all(5),
            _ => vec![name.parse()?],
        };
        for ending in named {
            if ending.men() == 2 {
                return Err("two bare kings always draw, so there is nothing to solve".into());
            } else if !endings.contains(&ending) {
                endings.push(ending);
            }
        }
    }
    Ok(endings)
}

pub fn run(arguments: &Arguments) -> Fallible {
    let start = Instant::now();
    let endings = endings(&arguments.endings)?;
    let mut report = Report { endings: Vec::new(), seconds: 0.0 };
    let tables = arguments.tables.tables();
    let figures = if arguments.no_mate { tables.solve_results(&endings) } else { tables.statistics(&endings) }?;
    for (ending, statistics) in endings.iter().zip(figures) {
        let [white, black] = Color::ALL.map(|side| Side::new(&statistics, side));
        report.endings.push(Ending {
            ending: ending.to_string(),
            white,
            black,
            seconds: statistics.took.as_secs_f64(),
        });
    }
    report.seconds = start.elapsed().as_secs_f64();
    if arguments.json {
        return print_json(&report);
    }
    report.endings.iter().try_for_each(show)?;
    print(format!("{:.3} s in all, with the smaller endings that these lead to", report.seconds))
}

fn show(ending: &Ending) -> Fallible {
    print(format!("{} ({:.3} s)", ending.ending, ending.seconds))?;
    let sides = [(side_name(Color::White), &ending.white), (side_name(Color::Black), &ending.black)];
    let part = |count: u64, kind: &str| if count == 0 { String::new() } else { format!(" ({count} {kind})") };
    for (name, side) in sides {
        let Counts { wins, cursed_wins, draws, losses, blessed_losses } = side.to_move;
        let (cursed, blessed) = (part(cursed_wins, "cursed"), part(blessed_losses, "blessed"));
        print(format!("  {name} to move: {wins} wins{cursed}, {draws} draws, {losses} losses{blessed}"))?;
    }
    for (name, side) in sides {
        if let Some(LongestMate { moves, fen }) = &side.longest_mate {
            print(format!("  {name}'s longest mate: {moves} from {fen}"))?;
        }
    }
    Ok(())
}
