//! A game is refused in one line, or can be replayed to each move. Notes change no move, and lose no byte.
#![no_main]

use torres_fuzz::check_message;
use torres_go::{
    Move,
    sgf::{Document, Note, Overrides, edits},
};

fn moves(document: &Document) -> Vec<Move> {
    document.games(Overrides::default()).flatten().flat_map(|record| record.turns).map(|turn| turn.played).collect()
}

fn check(file: &[u8]) {
    let document = Document::new(file.into());
    let mut added = Vec::new();
    for game in document.games(Overrides::default()) {
        let Ok(record) = game.inspect_err(check_message) else { continue };
        record.cut_short.iter().for_each(check_message);
        record.assumptions.iter().for_each(check_message);
        let mut notes = Vec::new();
        for (turn, played) in record.turns.iter().enumerate() {
            assert_eq!(*record.before(turn).position(), played.before);
            let variations = vec![(vec![Move::Pass], "]".into())];
            notes.push(Note { turn, is_very_bad: true, comment: "\\".into(), variations });
        }
        record.before(record.turns.len());
        added.extend(edits(&record, &notes));
    }
    // Only a repair takes anything out.
    let removes = added.iter().any(|edit| !edit.range.is_empty());
    let written = document.edited(added);
    let mut kept = written.iter();
    assert!(removes || file.iter().all(|byte| kept.any(|other| other == byte)));
    // Where several charsets read a file, new text can sway the guess.
    let again = Document::new(written);
    if again.charset() == document.charset() {
        assert_eq!(moves(&again), moves(&document));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes);
    check(&[b"(;GM[1]SZ[9];B[aa]", bytes, b";W[bb])"].concat());
});
