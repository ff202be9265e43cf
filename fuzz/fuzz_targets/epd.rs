//! An entry that is accepted has legal moves, and is the same once written and read again.
#![no_main]

use shakmaty::{CastlingMode, Position};
use torres_fuzz::{POSITIONS, check_message};
use torres_rules::epd::entries;

fn check(file: &[u8]) {
    for line in entries(file, CastlingMode::Chess960) {
        let entry = match line.unwrap().1 {
            Ok(entry) => entry,
            Err(error) => {
                check_message(&error);
                continue;
            }
        };
        assert!(entry.best.iter().chain(&entry.avoid).all(|&legal| entry.position.is_legal(legal)));
        let written = entry.to_string();
        let again: Vec<_> =
            entries(written.as_bytes(), CastlingMode::Chess960).map(|line| line.unwrap().1.unwrap()).collect();
        assert_eq!(again, [entry], "{written}");
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes);
    check(&[POSITIONS[1].as_bytes(), b" ", bytes].concat());
});
