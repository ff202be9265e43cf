//! A game is refused in one line, or can be replayed to each move. Notes change no move, and lose no byte.
#![no_main]

use torres_fuzz::check_message;
use torres_go::{
    Move,
    sgf::{Note, Overrides, additions, annotated, games},
};

fn moves(file: &[u8]) -> Vec<Move> {
    games(file, Overrides::default()).flatten().flat_map(|record| record.turns).map(|turn| turn.played).collect()
}

fn check(file: &[u8]) {
    let mut added = Vec::new();
    for game in games(file, Overrides::default()) {
        let Ok(record) = game.inspect_err(check_message) else { continue };
        let mut notes = Vec::new();
        for (turn, played) in record.turns.iter().enumerate() {
            assert_eq!(*record.before(turn).position(), played.before);
            let variations = vec![(vec![Move::Pass], "]".into())];
            notes.push(Note { turn, is_very_bad: true, comment: "\\".into(), variations });
        }
        record.before(record.turns.len());
        added.extend(additions(&record, &notes));
    }
    let written = annotated(file, added);
    let mut kept = written.iter();
    assert!(file.iter().all(|byte| kept.any(|other| other == byte)));
    assert_eq!(moves(&written), moves(file));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes);
    check(&[b"(;GM[1]SZ[9];B[aa]", bytes, b";W[bb])"].concat());
});
