//! A FEN is standard chess unless a link says otherwise, and survives being written, linked to and read again.
#![no_main]

use shakmaty::{Bitboard, CastlingMode, File, Move, Position};
use torres_fuzz::check_message;
use torres_rules::*;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (fields, rest) = split_fen(&text);
    assert_eq!(format!("{fields}{rest}"), text);
    let position = match parse_fen(&text) {
        Ok(position) => position,
        Err(error) => return check_message(&error),
    };
    let written = fen(&position);
    if position.castles().mode().is_chess960() {
        return assert_eq!(fen(&parse_fen_in(CastlingMode::Chess960, &written).unwrap()), written);
    }
    assert!(!has_chess960_rights(&written));
    assert_eq!(split_fen(&format!("{written} e4")).0, written);
    let path = format!("https://example.org/analysis/{}", written.replace(' ', "_"));
    let query = format!("https://example.org/?fen={}&flip=1", written.replace(' ', "+").replace('/', "%2F"));
    for spelling in [&written, &path, &query] {
        assert_eq!(fen(&parse_fen(spelling).unwrap()), written);
    }
    for legal in position.legal_moves() {
        if let Move::Castle { king, rook } = legal {
            assert!(king.file() == File::E && Bitboard::CORNERS.contains(rook));
        }
        assert_eq!(parse_move(&position, &san(&position, legal)).unwrap(), legal);
        assert_eq!(parse_uci_move(&position, &uci(legal)).unwrap(), legal);
        let next = fen(&after(&position, legal));
        assert_eq!(fen(&parse_fen(&next).unwrap()), next);
    }
});
