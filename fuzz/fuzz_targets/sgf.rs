//! A game is refused in one line, or can be replayed to each move. Notes change no move, and lose no byte.
#![no_main]

use torres_fuzz::check_message;
use torres_go::{
    Move,
    sgf::{Document, Note, Overrides, edits},
};

const DECLARED: &[u8] = b"(;CA[Shift_JIS]SZ[9];B[aa]C[\x94\x5c]";

fn moves(file: &[u8]) -> Vec<Move> {
    let document = Document::new(file.into());
    document.games(Overrides::default()).flatten().flat_map(|record| record.turns).map(|turn| turn.played).collect()
}

fn check(file: &[u8]) {
    let document = Document::new(file.into());
    let mut added = Vec::new();
    let mut is_sound = true;
    for game in document.games(Overrides::default()) {
        is_sound &= game.is_ok();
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
    // New text can sway a guess at the charset.
    if str::from_utf8(file).is_ok() || is_sound && file.starts_with(DECLARED) {
        assert_eq!(moves(&written), moves(file));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes);
    check(&[b"(;GM[1]SZ[9];B[aa]", bytes, b";W[bb])"].concat());
    check(&[DECLARED, bytes, b";W[bb])"].concat());
});
