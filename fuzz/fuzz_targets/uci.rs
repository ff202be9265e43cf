//! Any line gives a command or a one-line message, and a position that is accepted is a legal one.
#![no_main]

use std::time::Duration;

use shakmaty::CastlingMode;
use torres::command::{Command, parse, position};
use torres_fuzz::check_message;
use torres_rules::{fen, parse_fen_in};

libfuzzer_sys::fuzz_target!(|line: &[u8]| {
    match parse(line) {
        None => assert!(String::from_utf8_lossy(line).chars().all(|c| c.is_whitespace() || c == '\u{feff}')),
        Some(Command::Unusable(message) | Command::Position(Err(message))) => check_message(&message),
        Some(Command::Position(Ok(arguments))) => {
            for mode in [CastlingMode::Standard, CastlingMode::Chess960] {
                match position(&arguments, mode).map(|game| fen(game.position())) {
                    Ok(written) => assert_eq!(fen(&parse_fen_in(mode, &written).unwrap()), written),
                    Err(message) => check_message(&message),
                }
            }
        }
        Some(Command::Go(go)) => {
            go.complaint.iter().for_each(check_message);
            // Times are added to each other and to the present.
            let times = go.limits.clock.into_iter().chain([go.limits.move_time]).flatten();
            assert!(times.chain(go.limits.increment).all(|time| time < Duration::from_secs(1 << 32)));
        }
        Some(Command::Other(_)) => {}
    }
});
