use proptest::prelude::*;
use shakmaty::Chess;

use super::*;
use crate::{numbered_line, parse_move};

/// Each game's moves, or what is wrong with it.
fn read(text: &[u8]) -> Vec<String> {
    let moves = |line: &MainLine| numbered_line(&line.start, &line.plies.iter().map(|p| p.legal).collect::<Vec<_>>());
    let mut games = Vec::new();
    for chunk in chunks(text) {
        match chunk.unwrap().stretches() {
            Some(Ok(stretches)) => games.push(stretches.iter().map(moves).collect::<Vec<_>>().join(" | ")),
            Some(Err(broken)) => games.push(broken.to_string()),
            None => {}
        }
    }
    games
}

fn first_line(text: &str) -> MainLine {
    chunks(text.as_bytes()).next().unwrap().unwrap().main_line().unwrap().unwrap()
}

fn with_note(text: &str, comment: &str) -> String {
    let chunk = chunks(text.as_bytes()).next().unwrap().unwrap();
    let position = Chess::default();
    let better = vec![parse_move(&position, "d4").unwrap()];
    let mistake = Mistake { glyph: 2, comment: comment.into(), better, refutation: None, squares: Default::default() };
    let place = first_line(text).plies[0].place;
    let note = Note { place, position, evaluation: Some("0.10".into()), mistake: Some(mistake), summary: None };
    String::from_utf8(annotated(&chunk, &[note])).unwrap()
}

#[test]
fn a_result_is_no_move_however_it_is_written() {
    for result in ["0.5-0.5", "0,5–0,5", ".5-.5", "½:½", "1/2-0", "0:0", "1f-0f", "+:-", "-/-", "0-0", "0-0 {late}"]
    {
        let tag = format!("[Result \"{}\"]\n\n", result.split(' ').next().unwrap());
        assert_eq!(read(format!("{tag}{result}\n\n{tag}1. e4 {result}").as_bytes()), ["", "1. e4"], "{result}");
    }
    let forfeit = "[Result \"0-0\"] [FEN \"k7/8/8/8/8/8/8/4K2R w K - 0 1\"]";
    for (moves, due) in [("0-0", ""), ("1.0-0", "1. O-O"), ("1. 0-0 0-0", "1. O-O"), ("0-0 *", "1. O-O")] {
        assert_eq!(read(format!("{forfeit} {moves}").as_bytes()), [due], "{moves}");
    }
    assert_eq!(read(with_note("[Result \"0-0\"] 1. e4 0-0", "hm").as_bytes()), ["1. e4"]);
}

#[test]
fn a_variant_that_only_changes_the_start_is_read_if_the_start_is_given() {
    let start = "[FEN \"nrbkqbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBKQBRN w - - 0 1\"]";
    for variant in ["Odds Chess", "Knight odds", "wild/2", "wild/8a"] {
        assert_eq!(read(format!("[Variant \"{variant}\"] {start} 1. Ng3 *").as_bytes()), ["1. Ng3"]);
        assert!(read(format!("[Variant \"{variant}\"] 1. e4 *").as_bytes())[0].contains("no FEN tag"));
    }
    assert!(read(format!("[Variant \"wild/23\"] {start} 1. Ng3 *").as_bytes())[0].contains("other rules"));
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
fn moves_and_marks_are_read_as_people_write_them() {
    for moves in [
        "1... d7-d5 2. e5xd6ep Kh1-g2 3. d7 Kf3 4. d8Q",
        "1… d5 N 2. exd6 e.p. ± ♚g2 ∞ 3. d7 !? +- Kf3 = 4. d8(Q) +/- (4. d8(R)) 1–0",
        "1...d5⩲ 2.exd6e.p. Kg2 (=) 3.d7$1 Kf3\u{2009}□ 4.d8(♕)!(4.Kb2)",
    ] {
        let text = format!("[FEN \"8/3p4/8/4P3/8/8/8/K6k b - - 0 1\"]\n{moves}");
        assert_eq!(read(text.as_bytes()), ["1... d5 2. exd6 Kg2 3. d7 Kf3 4. d8=Q"], "{moves}");
    }
    assert_eq!(read(b"1. e4 \xb1 e5 *"), ["1. e4 e5"]);
}

#[test]
fn null_moves_cut_the_main_line() {
    for null in ["--", "Z0", "0000"] {
        let text = format!("1. e4 {null} 2. d4 d5 3. {null} {null} 4. {null} dxe4 *");
        assert_eq!(read(text.as_bytes()), ["1. e4 | 2. d4 d5 | 4... dxe4"]);
        assert_eq!(first_line(&text).plies.len(), 1);
    }
    assert_eq!(read(b"-- My games --\n[Event \"a\"]\n1. e4\n-----\n"), ["1. e4"]);
}

#[test]
fn a_tag_ends_where_its_writer_meant() {
    for tag in [r#"[Event "[\"Blitz\"] Open"]"#, r#"[Site "C:\"]"#, r#"[Site "C:\\" ]"#, r#"[White "A "B" C"]"#] {
        let text = format!("{tag} [FEN \"k7/8/8/8/8/8/8/4K2R w K -\"] 1. O-O *");
        assert_eq!(read(text.as_bytes()), ["1. O-O"], "{tag}");
    }
}

#[test]
fn chess960_is_read_by_its_tag_and_named_as_the_cause_without_it() {
    let game = |variant: &str, rights: &str, moves: &str| {
        let fen = format!("1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w {rights} - 0 1");
        read(format!("[FEN \"{fen}\"]\n[Variant \"{variant}\"]\n{moves} *").as_bytes()).remove(0)
    };
    for rights in ["KQkq", "GBgb"] {
        assert_eq!(game("Chess960", rights, "1. O-O-O O-O"), "1. O-O-O O-O");
    }
    assert!(game("", "GBgb", "1. O-O-O").contains("Chess960"));
    assert_eq!(game("Chess 960", "-", "1. e4"), "1. e4");
    assert_eq!(game("Standard", "KQkq", "1. e4"), "1. e4");
}

#[test]
fn an_oversized_game_is_passed_over_whole() {
    for filler in ["1. d4 1-0 is only a remark\n", "all on one line, with no end "] {
        let text = format!("1. c4 *\n[Event \"b\"]\n1. e4 {{{}}} e5 *\n1. a3 *\n", filler.repeat(350_000));
        assert_eq!(read(text.as_bytes()), ["1. c4", "line 2: the game is over the limit of 4 MiB", "1. a3"]);
        assert!(chunks(text.as_bytes()).flat_map(|chunk| chunk.unwrap().bytes).eq(text.bytes()));
    }
}

#[test]
fn our_notes_are_told_from_comments_that_name_a_torres() {
    for (remarks, is_ours) in [
        ("$2\n{Torres: In any words. [%cal Gd2d4] [%torres note]} (1. d4 d5)", true),
        ("{ mine [%clk 0:01:00] [%torres\nnote] }", true),
        ("e5 {[%torres summary White]}", true),
        ("e5 {[%torres summary Black]}", false),
        ("{Carlos Torres: \"oops\"}", false),
        ("$2 {Torres: e4 is worse than d4, torres note]} (1. d4)", false),
    ] {
        assert_eq!(first_line(&format!("1. e4 {remarks} *")).plies[0].is_annotated, is_ours, "{remarks}");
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
        ("1. e4 f6 2. Qh5+ -- *", "line 3: a null move leaves the king in check"),
        ("[Variant \"Atomic\"] 1. e4 *", "line 3: the variant 'Atomic'"),
    ] {
        let games = read(format!("[Event \"a\"]\n\n{moves}\n\n[Event \"b\"]\n\n1. d4 {{fine}} *\n").as_bytes());
        assert!(games[0].starts_with(cause), "{games:?}");
        assert_eq!(games[1..], ["1. d4"]);
    }
}

#[test]
fn a_note_goes_after_the_moves_own_remarks() {
    let note = "{Torres: x [%cal Gd2d4] [%torres note]}\n(1. d4)";
    for (game, annotated) in [
        ("1. e4 {mine} e5 *", format!("1. e4 $2 {{mine}} {{[%eval 0.10]}}\n{note}\n1... e5 *\n")),
        ("1. e4 N $14 *", format!("1. e4 N $2 $14 {{[%eval 0.10]}}\n{note}\n*\n")),
        ("1. e4! ; [%eval 0.3]\n(1. c4) e5 *", format!("1. e4! ; [%eval 0.3]\n{note}\n(1. c4) e5 *\n")),
    ] {
        assert_eq!(with_note(game, "x"), annotated);
    }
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
        prop_assert!(!text.contains("\n%") && text.matches('[').count() == 3);
    }
}
