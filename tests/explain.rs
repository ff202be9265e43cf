//! `torres explain`, `torres probe` and the `Explain` option.

mod common;

use common::*;

const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/library-v1.toml");

#[test]
fn moves_are_compared_in_either_order_and_notation() {
    let report = json(&["explain", MATE_IN_15, "Re1", "Rb2"]);
    assert_eq!(report, json(&["explain", MATE_IN_15, "b1b2", "b1e1"]));
    assert_eq!((&report["best"]["mate"], &report["other"]["mate"]), (&15.into(), &17.into()));
    assert!(report["motifs"][0]["name"].is_string() && report["motifs"][0]["text"].is_string(), "{report}");
    assert!(json(&["explain", MATE_IN_15])["other"]["mate"].as_i64() > Some(15));
}

#[test]
fn a_version_1_library_replaces_the_embedded_one_and_its_text_stays_text() {
    let scratch = Scratch::new();
    let page = scratch.path("page.html");
    let output = stdout(&["explain", MATE_IN_15, "Re1", "Rb2", "--library", LIBRARY, "--html", &page]);
    assert!(output.contains("Central <rook>: after 1. Re1, the rook on e1 leaves Black "), "{output}");
    assert!(
        scratch.read("page.html").contains("Central &lt;rook&gt;") && !scratch.read("page.html").contains("<rook>")
    );
    let empty = scratch.write("empty.toml", "\u{feff}version = 1\r\n");
    assert_eq!(json(&["explain", MATE_IN_15, "Re1", "Rb2", "--library", &empty])["motifs"], serde_json::json!([]));
}

#[test]
fn another_engine_gives_the_lines_outside_the_tables() {
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";
    let report = json(&["explain", fen, "Nf3", "Ba6", "--engine", BINARY, "--depth", "4"]);
    assert!(report["source"].as_str().unwrap().starts_with("a search by Torres 0."), "{report}");
    assert!(report["fault"].as_str().unwrap().starts_with("Ba6 hangs the bishop"), "{report}");
}

#[test]
fn bad_requests_name_their_cause() {
    for (arguments, cause) in [
        (&["explain", MATE_IN_15, "Qa1"][..], "Qa1"),
        (&["explain", "k1R5/8/K7/8/8/8/8/8 b"], "game is over"),
        (&["explain", MATE_IN_15, "--engine", "no-such-engine"], "no-such-engine"),
        (&["explain", MATE_IN_15, "--library", "no-such-library"], "no-such-library"),
        (&["probe", "8/8/8"], "FEN"),
    ] {
        let message = refusal(arguments);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn probe_lists_every_move_and_marks_the_best() {
    let report = json(&["probe", MATE_IN_2]);
    let moves = report["moves"].as_array().unwrap();
    let mut best: Vec<_> = moves.iter().filter(|m| m["best"] == true).map(|m| m["san"].as_str().unwrap()).collect();
    best.sort();
    assert_eq!((moves.len(), best), (21, vec!["Kb3", "Kc2"]));
    assert!(moves.iter().all(|entry| entry["network"].is_number() && entry["result"].is_string()));
    let game = stdout(&["probe", MATE_IN_2, "--pgn"]);
    assert!(game.contains(MATE_IN_2) && game.trim_end().ends_with("# 1-0"), "{game}");
}

#[test]
fn the_explain_option_gives_a_reason_and_leaves_the_move_alone() {
    let italian = "startpos moves e2e4 e7e5 g1f3 b8c6 f1c4 f8c5";
    for position in [&format!("fen {MATE_IN_15}"), "startpos", "startpos moves d2d4 g8f6 c2c4", italian] {
        for depth in 1..=6 {
            let go = format!("position {position}\ngo depth {depth}\n");
            let output = converse(&format!("setoption name Explain value true\n{go}"));
            assert!(output.contains("info string why: ") && !output.contains("multipv 2"), "{output}");
            assert_eq!(best_moves(&output), best_moves(&converse(&go)), "{go}");
        }
    }
}
