//! Writes lines of output.

use std::{io::Write, time::Duration};

use shakmaty::CastlingMode;
use torres_rules::uci_in;
use vampirc_uci::{Serializable, UciInfoAttribute as Info, UciMessage};

use crate::engine::{Analysis, Record, Score};

/// Some clients read these even inside `info string`.
const RESERVED: [&str; 4] = ["pv", "multipv", "depth", "score"];

fn write_line(line: &str) {
    // A client that has closed the pipe is about to close the input too, which ends the engine.
    let _ = writeln!(std::io::stdout().lock(), "{}", line.trim_end());
}

pub fn send(message: &UciMessage) {
    write_line(&message.serialize());
}

/// Says something to the user. Whatever the text holds, it stays one `info string`.
pub fn say(text: &str) {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let safe = words.map(|word| if RESERVED.contains(&word) { format!("'{word}'") } else { word.to_owned() });
    send(&UciMessage::info_string(safe.collect::<Vec<_>>().join(" ")));
}

/// The crate's own score cannot hold a mate longer than 127.
fn score(score: Score) -> Info {
    let text = score.mate().map_or_else(|| format!("cp {}", score.centipawns()), |moves| format!("mate {moves}"));
    Info::Any("score".into(), text)
}

/// Wins, draws and losses in a thousand. Outside the tables this is a rough logistic curve.
fn chances(score: Score) -> Info {
    let (win, loss) = match score {
        Score::Centipawns(value) => {
            let chance = |lead: i32| (1000.0 / (1.0 + (f64::from(150 - lead) / 70.0).exp())) as i32;
            (chance(value), chance(-value))
        }
        _ => (1000 * i32::from(score.centipawns() > 0), 1000 * i32::from(score.centipawns() < 0)),
    };
    Info::Any("wdl".into(), format!("{win} {} {loss}", 1000 - win - loss))
}

pub fn analysis(analysis: &Analysis, elapsed: Duration, show_wdl: bool, mode: CastlingMode) {
    let uci = |legal| uci_in(mode, legal);
    let milliseconds = (elapsed.as_millis() as u64).max(1);
    let small = |plies: usize| u8::try_from(plies).unwrap_or(u8::MAX);
    for (record, rank) in analysis.records.iter().zip(1..) {
        let mut info = vec![
            Info::Depth(small(analysis.depth)),
            Info::SelDepth(small(analysis.deepest)),
            Info::MultiPv(rank),
            score(record.score),
        ];
        info.extend(show_wdl.then(|| chances(record.score)));
        info.extend([
            Info::Nodes(analysis.nodes),
            Info::Nps(analysis.nodes * 1000 / milliseconds),
            Info::TbHits(analysis.table_hits),
            Info::Any("time".into(), milliseconds.to_string()),
            Info::Any("pv".into(), record.line.iter().map(|&legal| uci(legal)).collect::<Vec<_>>().join(" ")),
        ]);
        send(&UciMessage::Info(info));
    }
}

pub fn game_over(checkmated: bool) {
    send(&UciMessage::Info(vec![
        Info::Depth(0),
        score(if checkmated { Score::Mate(0) } else { Score::Centipawns(0) }),
    ]));
}

/// The crate has no way to write the null move.
pub fn best_move(best: Option<&Record>, mode: CastlingMode) {
    let uci = |legal| uci_in(mode, legal);
    write_line(&match best.map(|record| &record.line[..]) {
        Some(&[first, reply, ..]) => format!("bestmove {} ponder {}", uci(first), uci(reply)),
        Some(&[first]) => format!("bestmove {}", uci(first)),
        _ => "bestmove 0000".into(),
    });
}
