//! A move that is accepted is legal, and is the one that a strict reader finds in the same text.
#![no_main]

use shakmaty::{Position, san::SanPlus, uci::UciMove};
use torres_fuzz::{POSITIONS, check_message, rules::*};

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
            let is_san = text.parse::<SanPlus>().is_ok() && text == san(&position, legal);
            let is_uci = text.parse::<UciMove>().is_ok_and(|uci| uci.to_move(&position).ok() == Some(legal));
            if is_san || is_uci && !text.contains(char::is_uppercase) {
                assert_eq!(read.as_ref().ok(), Some(&legal));
            }
        }
        match parse_moves(&position, &text) {
            Ok(moves) => assert!(moves.iter().all(|&legal| position.is_legal(legal))),
            Err(error) => check_message(&error),
        }
    }
});
