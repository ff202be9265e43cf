use proptest::prelude::*;

use super::*;
use crate::rules::{Color, Move, Ruleset, tests::points, written_line};

fn read_all(bytes: &[u8]) -> Vec<Result<Record, Fault>> {
    Document::new(bytes.into()).games(Overrides::default()).collect()
}

/// Each game's moves, or its fault.
fn summary(bytes: &[u8]) -> String {
    let moves = |record: Record| {
        let moves = record.turns.iter().map(|turn| written_line(turn.before.turn, &[turn.played]));
        Vec::from_iter(moves.chain(record.cut_short.map(|fault| fault.to_string()))).join(", ")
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
        b"(;SZ[9];B[cc]C[\x94\x5c];W[gg];B[])",
        b"(;CA[GBK]SZ[9];B[cc]C[\xb0]\\r\\n;White [gg];B[])",
        b"(;CA[UTF-8]SZ[9];B[cc]C[\xb3\x5c];W[gg];B[]C[\xb3\x5c])",
        "(;CA[gb2312]SZ[9];B[cc]C[好];W[gg];B[])".as_bytes(),
        b"(\r\nTE[Club cup]\r\nSZ[9]\r\n;B[cc];W[gg];B[])",
        br"(\r\n;GM[1]\r\nSZ[9]\r\n;B[cc];W[gg]\n;B[]\r\n)\r\n",
    ] {
        assert_eq!(summary(bytes), "B C7, W G3, B pass", "{}", String::from_utf8_lossy(bytes));
    }
}

#[test]
fn komi_is_read_in_points_and_an_assumption_is_told() {
    for (properties, ruleset, komi, assumed) in [
        ("KM[650]RU[Japanese]", "Japanese", 6.5, ""),
        ("KM[375]RU[Chinese]", "Chinese", 7.5, ""),
        ("KM[350]RU[Chinese]AP[foxwq]", "Chinese", 7.0, ""),
        ("KM[3.5]RU[Chinese]", "Chinese", 3.5, ""),
        ("KM[3.75]", "Chinese", 7.5, "names no rules, so Chinese"),
        ("KM[50]RU[jp]AP[GNU Go:3.8]AP[foxwq]", "Japanese", 0.5, ""),
        ("KM[50]RU[NZ]", "New Zealand", 50.0, ""),
        ("KM[6,5]RU[AGA]", "AGA", 6.5, ""),
        ("KO[5.5]KM[]RU[Korean]", "Japanese", 5.5, ""),
        ("KM[-5.50]RU[GOE]", "Ing", -5.5, ""),
        ("KM[0]RU[our own]", "Japanese", 0.0, "'our own' are unknown"),
        ("KM[]RU[chinese]", "Chinese", 7.5, "no komi, so 7.5"),
        ("HA[2]RU[jp]AB[dd][pp]", "Japanese", 0.5, "no komi, so 0.5"),
        ("KM[0]HA[0]RU[Chinese]AP[foxwq]", "Chinese", 7.5, "even game, so 7.5"),
        ("KM[0]HA[0]RU[jp]AP[GNU Go:3.8]TT[15]", "Japanese", 6.5, "even game, so 6.5"),
        ("KM[0]HA[0]RU[jp]AP[GNU Go:3.8]", "Japanese", 0.0, ""),
        ("KM[0]HA[1]RU[jp]AP[foxwq]", "Japanese", 0.0, ""),
        ("KM[550]HA[2]RU[jp]AP[foxwq]AB[dd][pp]", "Japanese", 5.5, ""),
        ("KM[375]HA[0]RU[cn]AP[foxwq];B[dd];B[pp];W[qd]", "Chinese", 0.5, "handicap game the komi"),
    ] {
        let record = record(&format!("(;{properties})"));
        let rules = record.before(0).rules;
        assert_eq!((rules.ruleset.to_string().as_str(), rules.komi), (ruleset, komi), "{properties}");
        let told = record.assumptions.concat();
        assert!(told.contains(assumed) && told.is_empty() == assumed.is_empty(), "{properties}: {told}");
    }
    let overrides = Overrides { ruleset: Some(Ruleset::CHINESE), komi: Some(1.0) };
    let record = Document::new(b"(;KM[much])".into()).games(overrides).next().unwrap().unwrap();
    assert_eq!((record.before(0).rules.komi, record.assumptions.len()), (1.0, 0));
}

#[test]
fn a_handicap_is_counted_however_it_is_given() {
    for (nodes, handicap, turns) in [
        ("HA[2]AB[dd][pp];W[qd];B[oc];AW[jj];W[aa]", 2, 0),
        ("HA[0];B[dd];B[pp];B[dp];W[qd]", 3, 3),
        (";B[dd];W[];B[pp];W[qd]", 2, 3),
        (";B[dd];W[qd];B[pp];B[dp]", 0, 0),
        ("AB[dd][pp]AW[qd];B[dp]", 0, 0),
    ] {
        let record = record(&format!("(;{nodes})"));
        assert_eq!((record.before(record.turns.len()).rules.handicap, record.handicap_turns), (handicap, turns));
    }
}

#[test]
fn the_moves_before_an_illegal_one_are_kept() {
    let record = record("(;SZ[9];B[cc];W[gg];AB[aa]B[gg];W[dd])");
    assert_eq!((record.turns.len(), record.before(2).position().occupied()), (2, points("C7 G3")));
    assert!(record.cut_short.unwrap().to_string().contains("move 3, Black G3, is illegal"));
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
        ("(;HA[6];W[dd])", "a handicap of 6, but no AB"),
        ("(;C[é] ?)", "column 8: '?)' cannot stand here"),
        ("(;C[é;B[dd];W[pp])", "runs on into the next property"),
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
    let document = Document::new(bytes.into());
    let mut added = Vec::new();
    for record in document.games(Overrides::default()).flatten() {
        let note = |&turn| Note {
            turn,
            is_very_bad: false,
            comment: "a]".into(),
            variations: vec![(vec![Move::Pass], turn.to_string())],
        };
        added
            .extend(edits(&record, &Vec::from_iter(turns.iter().filter(|&&turn| turn < record.turns.len()).map(note))));
    }
    document.edited(added)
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
        ("(\nTE[cup]B[aa])", "(\n;TE[cup]B[aa]@BM[1])"),
        (r"(;\r\nB[aa]\r\n)", "(;\r\nB[aa]@BM[1]\r\n)"),
        ("(;CA[gb2312]PB[好]B[aa])", "(;CA[UTF-8]PB[好]B[aa]@BM[1])"),
        ("(PB[好]B[aa])", "(;CA[UTF-8]PB[好]B[aa]@BM[1])"),
        ("(;;GM[1]B[aa])", "(;;GM[1]B[aa]@BM[1])"),
    ] {
        let once = with_notes(before.as_bytes(), &[0, 1]);
        assert_eq!(String::from_utf8_lossy(&once), after.replace('@', "C[Torres: a\\]]"));
        assert_eq!(with_notes(&once, &[0, 1]), once);
    }
}

#[test]
fn names_and_comments_keep_their_bytes_in_any_charset() {
    use encoding_rs::{BIG5, EUC_JP, EUC_KR, GBK, ISO_2022_JP, SHIFT_JIS, WINDOWS_1251};
    for (charset, words) in [
        (SHIFT_JIS, "これも可能"),
        (SHIFT_JIS, "表"),
        (SHIFT_JIS, "ゾ"),
        (EUC_JP, "井山裕太"),
        (ISO_2022_JP, "ぽ"),
        (GBK, "柯洁診"),
        (BIG5, "許功"),
        (EUC_KR, "신진서"),
        (WINDOWS_1251, "Илья"),
    ] {
        for declared in [String::new(), format!("CA[{}]", charset.name()), "CA[UTF-8]".into()] {
            let game = |note, mark| format!("(;{declared}PB[{words}]B[aa]C[{words}{note}]{mark};W[bb]C[{words}])");
            let written = with_notes(&charset.encode(&game("", "")).0, &[0]);
            assert_eq!(written, *charset.encode(&game("\n\nTorres: a\\]", "BM[1]")).0, "{words} {declared}");
            assert_eq!(summary(&written), "B A19, W B18", "{words} {declared}");
        }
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
            summary(bytes).split(" | ").filter_map(|game| game.split("line").next()).map(String::from).collect()
        };
        prop_assert_eq!(moves(&written), moves(&bytes));
    }
}
