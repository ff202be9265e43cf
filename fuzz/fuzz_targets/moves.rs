//! A move that is accepted is legal, and one that is written strictly is read as itself.
#![no_main]

use shakmaty::Position;
use torres_fuzz::{POSITIONS, check_message};
use torres_rules::*;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    for position in POSITIONS.map(|fen| parse_fen(fen).unwrap()) {
        let read = parse_move(&position, &text);
        match &read {
            Ok(legal) => {
                assert!(position.is_legal(*legal) && !is_mark(&text) && !is_null_move(&text));
                assert_eq!(parse_move(&position, &format!("{text}!?")).unwrap(), *legal);
            }
            Err(error) => check_message(error),
        }
        for legal in position.legal_moves() {
            if text == san(&position, legal) || text == uci(legal) {
                assert_eq!(read.as_ref().ok(), Some(&legal));
            }
        }
        match parse_moves(&position, &text) {
            Ok(moves) => assert!(moves.iter().all(|&legal| position.is_legal(legal))),
            Err(error) => check_message(&error),
        }
    }
});
