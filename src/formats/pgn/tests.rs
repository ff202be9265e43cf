use proptest::prelude::*;
use shakmaty::Chess;

use super::*;
use crate::rules::{numbered_line, parse_move};

/// Each game's moves, or what is wrong with it.
fn read(text: &[u8]) -> Vec<String> {
    let moves = |line: MainLine| numbered_line(&line.start, &line.plies.iter().map(|p| p.legal).collect::<Vec<_>>());
    let games = chunks(text).filter_map(|chunk| chunk.unwrap().main_line());
    games.map(|game| game.map_or_else(|broken| broken.to_string(), moves)).collect()
}

fn with_note(text: &str, comment: &str) -> String {
    let chunk = chunks(text.as_bytes()).next().unwrap().unwrap();
    let position = Chess::default();
    let better = vec![parse_move(&position, "d4").unwrap()];
    let note = Note { ply: 0, position, glyph: 2, comment: comment.into(), better };
    String::from_utf8(annotated(&chunk, &chunk.main_line().unwrap().unwrap(), &[note])).unwrap()
}

#[test]
fn games_are_read_as_people_save_them() {
    let castles = "[FEN \"k7/8/8/8/8/8/8/4K2R w K - 0 1\"]\n\n1. O-O Kb7 *\n";
    for text in [
        castles.as_bytes(),
        b"My games (2024\r\n\r\n[White \"R\xe9ti [?]\"] [fen \"k7/8/8/8/8/8/8/4K2R w K -\"]\r\n1.0-0! 1...kb7",
        b"% x\n[FEN \"k7/8/8/8/8/8/8/4K2R w K - 0 1\"]\r1. O-O $1 {a\n[b] 1-0} (1. Kd1 (1. Kf1 1-0)) ; (\nKb7 +- *",
    ] {
        assert_eq!(read(text), ["1. O-O Kb7"], "{}", String::from_utf8_lossy(text));
    }
}

#[test]
fn games_are_told_apart_without_blank_lines_tags_or_results() {
    let text = "1. e4 * 1. d4 1-0\u{feff}[Event \"a\"]\n1. c4\n[Event \"b\"]\n[Event \"c\"]\n1. a3";
    assert_eq!(read(text.as_bytes()), ["1. e4", "1. d4", "1. c4", "", "1. a3"]);
}

#[test]
fn a_broken_game_names_its_line_and_spares_the_next() {
    for (moves, cause) in [
        ("1. e4\ne4 *", "line 4: the move 'e4' is illegal"),
        ("1. e4 {open\n*", "line 3: a comment is not closed"),
        ("1. e4 (1. d4\n*", "line 3: a variation is not closed"),
        ("1. e4 ) *", "line 3: a parenthesis closes no variation"),
        ("1. e4 -- *", "line 3: the move '--' is illegal"),
        ("[Variant \"Atomic\"] 1. e4 *", "line 3: the variant 'Atomic'"),
    ] {
        let games = read(format!("[Event \"a\"]\n\n{moves}\n\n[Event \"b\"]\n\n1. d4 {{fine}} *\n").as_bytes());
        assert!(games[0].starts_with(cause), "{games:?}");
        assert_eq!(games[1..], ["1. d4"]);
    }
}

#[test]
fn a_note_goes_after_the_moves_own_remarks() {
    assert_eq!(with_note("1. e4 {mine} e5 *", "x"), "1. e4 $2 {mine}\n{Torres: x} (1. d4)\n1... e5 *\n");
    assert_eq!(with_note("1. e4! ; mine\n(1. c4) e5 *", "x"), "1. e4! ; mine\n{Torres: x} (1. d4)\n(1. c4) e5 *\n");
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn the_chunks_are_the_whole_input(text in "(\\[Event \"a\"\\]|[\\[\\]{}();%\"*$é\n ]|1\\.|e4|e5|1-0){0,30}\n") {
        let parts: Vec<Chunk> = chunks(text.as_bytes()).map(Result::unwrap).collect();
        for broken in parts.iter().filter_map(|chunk| chunk.main_line()?.err()) {
            prop_assert!((1..=text.lines().count()).contains(&broken.line));
        }
        prop_assert_eq!(parts.into_iter().flat_map(|chunk| chunk.bytes).collect::<Vec<u8>>(), text.into_bytes());
    }

    #[test]
    fn any_comment_stays_a_comment(comment in "([{}()\\[%;\n ]|\\[Event \"|1-0|wordy){0,90}") {
        let text = with_note("1. e4 e5 *", &comment);
        prop_assert_eq!(read(text.as_bytes()), ["1. e4 e5"]);
        prop_assert!(!text.contains("\n%") && !text.contains('['));
    }
}
