use proptest::prelude::*;

use super::*;
use crate::rules::{Color, Move, Ruleset, tests::points, written_line};

fn read_all(bytes: &[u8]) -> Vec<Result<Record, Fault>> {
    games(bytes, Overrides::default()).collect()
}

/// Each game's moves, or its fault.
fn summary(bytes: &[u8]) -> String {
    let moves = |record: Record| {
        Vec::from_iter(record.turns.iter().map(|turn| written_line(turn.before.turn, &[turn.played]))).join(", ")
    };
    Vec::from_iter(read_all(bytes).into_iter().map(|game| game.map_or_else(|fault| fault.to_string(), moves)))
        .join(" | ")
}

fn record(text: &str) -> Record {
    read_all(text.as_bytes()).remove(0).unwrap()
}

#[test]
fn the_main_line_is_read_however_it_is_saved() {
    for bytes in [
        &b"(;GM[1]SZ[9];B[cc];W[gg];B[])"[..],
        b"My game (final)\r\n\r\n(\r\n;GM[1] SZ [9]\r\n;B[cc]\r;W[gg]\n\n;B[tt]) signed, me",
        b"(;gm[1]sz[9];b[cc];w[gg];b[])",
        b"(;GM[1]SZ[9];B[CC];W[GG];B[TT])",
        b"(;GaMe[1]SiZe[9];Black[cc];White[gg];Black[])",
        b";GM[1]SZ[9];B[cc](;W[gg];B[])(;W[aa]))",
        b"(;SZ[9](;B[cc](;W[gg](;B[])(;B[ab]))(;W[cc]))(;B[zz]))",
        b"(;SZ[9]PB[\xe7\x8b?];B[cc]C[a \\] (;B[aa\\]) b\\\\];W[gg];C[no move];B[]))",
        b"(;PB[\x95\x5c]CA[Shift_JIS]SZ[9];B[cc]C[\xb1\x83\x5d\x94\x5c];W[gg];B[])",
        b"(;CA[gb2312]SZ[9];B[cc]C[\xd1\x5c];W[gg]C[\x81\x5d];B[])",
        b"(;CA[Big5]SZ[9];B[cc]C[\xb3\x5c];W[gg];B[])",
        b"(;SZ[9];B[cc]CA[GBK]C[\x81];W[gg];B[])",
    ] {
        assert_eq!(summary(bytes), "B C7, W G3, B pass", "{}", String::from_utf8_lossy(bytes));
    }
}

#[test]
fn komi_is_read_in_points() {
    for (properties, ruleset, komi) in [
        ("KM[650]RU[Japanese]", Ruleset::Japanese, 6.5),
        ("KM[375]RU[Chinese]", Ruleset::Chinese, 7.5),
        ("KM[3.75]RU[cn]", Ruleset::Chinese, 7.5),
        ("KM[50]AP[GNU Go:3.8]AP[foxwq]", Ruleset::Japanese, 0.5),
        ("KM[50]RU[NZ]", Ruleset::NewZealand, 50.0),
        ("KM[6,5]RU[AGA]", Ruleset::Aga, 6.5),
        ("KM[-5.50]RU[GOE]", Ruleset::Ing, -5.5),
        ("KM[0]RU[our own]", Ruleset::Japanese, 0.0),
        ("KM[]RU[chinese]", Ruleset::Chinese, 7.5),
        ("HA[2]AB[dd][pp]", Ruleset::Japanese, 0.5),
    ] {
        let rules = record(&format!("(;{properties})")).before(0).rules;
        assert_eq!((rules.ruleset, rules.komi), (ruleset, komi), "{properties}");
    }
    let overrides = Overrides { ruleset: Some(Ruleset::Aga), komi: Some(1.0) };
    assert_eq!(games(b"(;KM[much])", overrides).next().unwrap().unwrap().before(0).rules.komi, 1.0);
}

#[test]
fn set_up_stones_and_moves_out_of_turn_start_the_history_afresh() {
    let record = record("(;SZ[13]HA[2];AB[aa:ab];W[cc];B[dd];AE[aa]AW[ee];W[ff];W[gg];B[hh];PL[B])");
    let history = |index| {
        let game = record.before(index);
        (game.position().turn, game.start().occupied().count(), game.moves().len())
    };
    let (black, white) = (Color::Black, Color::White);
    let expected = [(white, 2, 0), (black, 2, 1), (white, 4, 0), (white, 5, 0), (black, 5, 1), (black, 7, 0)];
    assert_eq!([0, 1, 2, 3, 4, 5].map(history), expected);
    assert_eq!(record.before(5).position().stones(black), points("A12 D10 H6"));
}

#[test]
fn a_fault_is_named_with_its_place() {
    for (text, message) in [
        ("(;SZ[9]\n;B[cc]\r\n ;W[cc])", "line 3, column 2: move 2, White C7, is illegal: the point is taken"),
        ("(;SZ[9]AW[ab][ba];B[aa])", "move 1, Black A9, is illegal: it is suicide"),
        ("(;SZ[9]AB[ba][ab]AW[ca][bb];W[aa];B[ba])", "move 2, Black B9, is illegal: it retakes a ko at once"),
        ("(;SZ[9];B[jj])", "column 8: 'jj' is off the board"),
        ("(;B[dd];W[pp]", "line 1, column 1: the game that starts here is never closed"),
        ("(;B[dd]\nC[oops)", "line 2, column 2: the value that starts here is never closed"),
        ("(;B[dd] oops W[pp])", "column 9: 'oops' cannot stand here"),
        ("(;B[dd]);W[pp])", "column 9: ';W[pp])' cannot stand here"),
        ("(;B[dd](;W[pp]);B[aa])", "';B[aa])' cannot stand here"),
        ("(;B[dd]W[pp])", "two moves"),
        ("(;B[d4])", "'B[d4]' cannot be read"),
        ("(;GM[2];B[dd])", "another game than Go"),
        ("(;SZ[21])", "21 by 21"),
        ("(;SZ[19:9])", "19 by 9"),
        ("(;SZ[big])", "'SZ[big]' cannot be read"),
        ("(;KM[6.3])", "'6.3' is not a komi"),
        ("(;KM[NaN])", "'NaN' is not a komi"),
        ("(;HA[4];W[dd])", "a handicap of 4, but no AB"),
        ("(;AB[aa]AW[ab][ba])", "leave A19 without a liberty"),
        (&format!("(;{})", ";B[];W[]".repeat(1001)), "more than 2000 moves"),
        (&"(;".repeat(1_000_000), "more than 10000 nodes"),
    ] {
        assert!(summary(text.as_bytes()).contains(message), "{}", summary(text.as_bytes()));
    }
}

#[test]
fn a_broken_game_of_a_collection_costs_no_other() {
    let collection = b"(;GM[1];B[aa])\n(;GM[1];B[bb](;W[cc])\n(;GM[1];B[dd] ? (;W[ee]))\n(;FF[4];B[ff])";
    let faults = "line 2, column 1: the game that starts here is never closed by a ')' | line 3, column 15: '?' cannot stand here";
    assert_eq!(summary(collection), format!("B A19 | {faults} | B F14"));
}

fn with_notes(bytes: &[u8], turns: &[usize]) -> Vec<u8> {
    let mut added = Vec::new();
    for record in read_all(bytes).into_iter().flatten() {
        let note = |&turn| Note {
            turn,
            is_very_bad: false,
            comment: "a]".into(),
            variations: vec![(vec![Move::Pass], turn.to_string())],
        };
        added.extend(additions(
            &record,
            &Vec::from_iter(turns.iter().filter(|&&turn| turn < record.turns.len()).map(note)),
        ));
    }
    annotated(bytes, added)
}

#[test]
fn notes_join_the_comments_marks_and_variations_that_are_there() {
    for (before, after) in [
        ("(;;B[aa];W[bb])", "(;(;B[aa]@BM[1](;W[bb]@BM[1])(;W[]C[1]))(;B[]C[0]))"),
        (
            "(;(;B[aa]TE[1];W[bb]C[hm] )(;B[cc]))",
            "(;(;B[aa]TE[1]@(;W[bb]C[hm\n\nTorres: a\\]]BM[1] )(;W[]C[1]))(;B[cc])(;B[]C[0]))",
        ),
        ("(;;B[aa](;W[bb])(;W[cc]))", "(;(;B[aa]@BM[1](;W[bb]@BM[1])(;W[cc])(;W[]C[1]))(;B[]C[0]))"),
        (";GM[1]B[aa])", "(;GM[1]B[aa]@BM[1])"),
        ("(;;GM[1]B[aa])", "(;;GM[1]B[aa]@BM[1])"),
    ] {
        let once = with_notes(before.as_bytes(), &[0, 1]);
        assert_eq!(String::from_utf8_lossy(&once), after.replace('@', "C[Torres: a\\]]"));
        assert_eq!(with_notes(&once, &[0, 1]), once);
    }
}

const PARTS: &[&[u8]] = &[
    b";B[aa]",
    b";W[bb]",
    b";B[]",
    b";W[]",
    b"(;W[cc])",
    b"(;B[dd]",
    b")",
    b"(",
    b";",
    b"C[\x95\\]]",
    b"AB[ee]",
    b"CA[SJIS]",
    b"(;GM[1]",
    b"\r\n",
    b"[",
    b"x",
];

proptest! {
    #![proptest_config(crate::seeded(5_000))]

    #[test]
    fn notes_change_no_move_and_lose_no_byte(parts in proptest::collection::vec(proptest::sample::select(PARTS), 0..10)) {
        let bytes = [b"(;", &parts.concat()[..], b")"].concat();
        let written = with_notes(&bytes, &[0, 1, 2]);
        let mut kept = written.iter();
        prop_assert!(bytes.iter().all(|byte| kept.any(|other| other == byte)));
        let moves = |bytes: &[u8]| -> Vec<String> {
            summary(bytes).split(" | ").filter(|game| !game.starts_with("line")).map(String::from).collect()
        };
        prop_assert_eq!(moves(&written), moves(&bytes));
    }
}
