//! Reads one line of input.
//!
//! vampirc-uci silently drops parts of `position` and `go`, and panics on some large numbers, so
//! their arguments are read here. It reads the other commands.

use std::time::Duration;

use shakmaty::{CastlingMode, Chess, Color};
use torres_rules::{Game, parse_fen_in, parse_uci_move};
use torres_text::excerpt;
use vampirc_uci::UciMessage;

use crate::engine::Limits;

/// Room for a game of 200,000 plies.
pub const LONGEST_LINE: usize = 1 << 20;
/// Times are capped at about thirty years, so that no sum of them overflows.
const LONGEST_MILLISECONDS: u64 = 1_000_000_000_000;

const BYTE_ORDER_MARK: char = '\u{feff}';
const COMMANDS: [&str; 11] =
    ["uci", "debug", "isready", "setoption", "register", "ucinewgame", "position", "go", "stop", "ponderhit", "quit"];
const GO_WORDS: [&str; 12] = [
    "searchmoves",
    "ponder",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "infinite",
];

#[derive(Debug)]
pub enum Command {
    /// Its arguments, for [`position`], which must know the variant.
    Position(Result<String, String>),
    Go(Go),
    /// Any other command of the protocol.
    Other(Box<UciMessage>),
    /// What to tell the user about a line that does nothing.
    Unusable(String),
}

#[derive(Debug, Default)]
pub struct Go {
    /// Without its moves, which can only be read against a position.
    pub limits: Limits,
    pub search_moves: Vec<String>,
    pub ponder: bool,
    pub infinite: bool,
    pub complaint: Option<String>,
}

/// `None` for a blank line.
pub fn parse(line: &[u8]) -> Option<Command> {
    let text = String::from_utf8_lossy(line);
    let text = text.trim_start_matches(BYTE_ORDER_MARK).trim();
    let mut rest = text;
    let name = loop {
        let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        rest = after.trim_start();
        match COMMANDS.into_iter().find(|name| word.eq_ignore_ascii_case(name)) {
            None if !rest.is_empty() => {}
            name => break name,
        }
    };
    let words: Vec<&str> = rest.split_whitespace().collect();
    let too_long = || format!("the line is longer than the limit of {LONGEST_LINE} bytes");
    Some(match name {
        Some("position") if line.len() > LONGEST_LINE => Command::Position(Err(too_long())),
        _ if line.len() > LONGEST_LINE => Command::Unusable(too_long()),
        None if text.is_empty() => return None,
        None => Command::Unusable(format!("unknown command '{}'", excerpt(text))),
        Some("position") => Command::Position(Ok(rest.into())),
        Some("go") => Command::Go(go(&words)),
        Some(name) => other(name, rest, &words),
    })
}

fn other(name: &str, arguments: &str, words: &[&str]) -> Command {
    const VALUE: &str = "value";
    let is_value = |word: &&str| word.eq_ignore_ascii_case(VALUE);
    let arguments = match name {
        // The crate cannot read an empty value.
        "setoption" if words.iter().position(is_value).is_some_and(|at| at + 1 == words.len()) => {
            &arguments[..arguments.len() - VALUE.len()]
        }
        "setoption" | "debug" | "register" => arguments,
        _ => "",
    };
    let line = format!("{name} {}", arguments.replace('\r', " "));
    match vampirc_uci::parse_one(line.trim_end()) {
        UciMessage::Unknown(..) => Command::Unusable(format!("cannot read the command '{}'", excerpt(&line))),
        message => Command::Other(Box::new(message)),
    }
}

pub fn position(arguments: &str, mode: CastlingMode) -> Result<Box<Game>, String> {
    let words: Vec<&str> = arguments.split_whitespace().collect();
    let mut parts = words.splitn(2, |word| word.eq_ignore_ascii_case("moves"));
    let start = match parts.next().unwrap_or_default() {
        [word] if word.eq_ignore_ascii_case("startpos") => Chess::default(),
        [word, fields @ ..] if word.eq_ignore_ascii_case("fen") => {
            parse_fen_in(mode, &fields.join(" ")).map_err(|error| error.to_string())?
        }
        other => {
            return Err(format!("a position is 'startpos' or 'fen' and a FEN, not '{}'", excerpt(&other.join(" "))));
        }
    };
    let mut game = Game::new(start);
    for word in parts.next().unwrap_or_default() {
        game.play(parse_uci_move(game.position(), word).map_err(|error| error.to_string())?);
    }
    Ok(Box::new(game))
}

fn go(words: &[&str]) -> Go {
    let keyword = |word: &str| GO_WORDS.into_iter().find(|known| word.eq_ignore_ascii_case(known));
    let mut go = Go::default();
    go.limits.waits_for_result = true;
    let mut words = words.iter().copied().peekable();
    while let Some(word) = words.next() {
        let mut argument = || words.next_if(|next| keyword(next).is_none());
        match keyword(word) {
            Some("ponder") => go.ponder = true,
            Some("infinite") => go.infinite = true,
            Some("searchmoves") => go.search_moves.extend(std::iter::from_fn(argument).map(str::to_owned)),
            Some(name) => {
                let text = argument().unwrap_or_default();
                let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
                if number.is_none() {
                    go.complaint = Some(format!("'{name}' needs a number, not '{}'; taking 0", excerpt(text)));
                }
                // The conversion saturates, so a negative clock is an empty one.
                set_limit(&mut go.limits, name, number.unwrap_or(0.0) as u64);
            }
            None => go.complaint = Some(format!("ignoring '{}' after go", excerpt(word))),
        }
    }
    go
}

fn set_limit(limits: &mut Limits, name: &str, number: u64) {
    let time = Duration::from_millis(number.min(LONGEST_MILLISECONDS));
    let count = Some(u32::try_from(number).unwrap_or(u32::MAX));
    let side = Color::from_white(name.starts_with('w'));
    match name {
        "wtime" | "btime" => limits.clock[side] = Some(time),
        "winc" | "binc" => limits.increment[side] = time,
        "movetime" => limits.move_time = Some(time),
        "movestogo" => limits.moves_to_go = count,
        "depth" => limits.depth = count,
        "mate" => limits.mate = count,
        _ => limits.nodes = Some(number),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn line() -> impl Strategy<Value = Vec<u8>> {
        let known = ["name", "value", "fen", "startpos", "moves", "e2e4", "on", "later", "code", "-1", "300", "1e99"];
        let words = [&COMMANDS[..], &GO_WORDS, &known, &["8/8/3k4/8/8/8/8/KR6", "w", "KQkq", "99999999999999999999"]];
        let word = prop_oneof![
            4 => proptest::sample::select(words.concat()).prop_map(|word| word.as_bytes().to_vec()),
            1 => proptest::collection::vec(any::<u8>(), 0..12),
        ];
        proptest::collection::vec(word, 0..10).prop_map(|words| words.join(&b' '))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(20_000))]

        #[test]
        fn any_bytes_give_a_command_or_a_one_line_message(bytes in prop_oneof![line(), any::<Vec<u8>>()]) {
            match parse(&bytes) {
                None => prop_assert!(String::from_utf8_lossy(&bytes).trim_start_matches(BYTE_ORDER_MARK).trim().is_empty()),
                Some(Command::Unusable(text) | Command::Position(Err(text)) | Command::Go(Go { complaint: Some(text), .. })) => {
                    prop_assert!(!text.is_empty() && !text.contains(char::is_control));
                }
                Some(Command::Position(Ok(arguments))) => {
                    let refusal = position(&arguments, CastlingMode::Chess960).err();
                    prop_assert!(refusal.is_none_or(|text| !text.is_empty() && !text.contains(char::is_control)));
                }
                Some(_) => {}
            }
        }
    }

    #[test]
    fn go_keeps_every_argument() {
        let Some(Command::Go(go)) = parse(b"go searchmoves e2e4 d2d4 ponder wtime -5 BTIME 900 movetime 7 depth 1000")
        else {
            panic!("not a go")
        };
        assert!(go.ponder && go.search_moves == ["e2e4", "d2d4"] && go.limits.depth == Some(1000));
        let times = [go.limits.clock.white, go.limits.clock.black, go.limits.move_time];
        assert_eq!(times, [0, 900, 7].map(|time| Some(Duration::from_millis(time))));
    }

    #[test]
    fn option_values_survive() {
        for (line, expected) in [
            ("setoption name WeightsFile value C:\\my  value\\net.onnx\r\n", Some("C:\\my  value\\net.onnx")),
            ("setoption name WeightsFile value /a value", Some("/a value")),
            ("setoption  name WeightsFile  VALUE ", None),
        ] {
            let Some(Command::Other(message)) = parse(line.as_bytes()) else { panic!("{line}") };
            assert_eq!(
                *message,
                UciMessage::SetOption { name: "WeightsFile".into(), value: expected.map(str::to_owned) }
            );
        }
    }
}
