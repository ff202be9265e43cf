//! Proofs and maps beyond the tables, through the binary.

mod common;

use common::*;
use serde_json::json;

const FINE_70: &str = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1";
const ALL_PAWNS: &str = "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 1";

#[test]
fn probe_gives_a_result_only_where_it_is_proven() {
    let proven = json(&["probe", FINE_70]);
    let moves = proven["moves"].as_array().unwrap();
    let results = Vec::from_iter(moves.iter().map(|entry| json!([entry["san"], entry["result"], entry["best"]])));
    assert_eq!(results, [json!(["Kb1", "win", true]), json!(["Ka2", "draw", false]), json!(["Kb2", "draw", false])]);
    assert!(proven.get("open").is_none());
    let open = json(&["probe", ALL_PAWNS]);
    assert_eq!(open["open"], "memory");
    for entry in open["moves"].as_array().unwrap() {
        assert_eq!(json!([entry["result"], entry["at_least"], entry["at_most"]]), json!([null, "loss", "win"]));
    }
    assert!(stdout(&["probe", FINE_70, "--proof-time", "0"]).contains("a proof would take more time. --proof-time"));
    assert!(refusal(&["probe", FINE_70, "--pgn"]).contains("needs a distance"));
}

#[test]
fn probe_proves_six_men_with_pieces_and_marks_an_estimate_as_one() {
    let wrong_bishop = json(&["probe", "7k/8/8/6KP/7P/7P/4B3/8 w"]);
    assert_eq!(
        json!([wrong_bishop["moves"][0]["result"], wrong_bishop["moves"][0]["source"]]),
        json!(["draw", "prover"])
    );
    assert!(wrong_bishop["moves"][0].get("estimate").is_none());
    let hanging_queen = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq";
    let best = &json(&["probe", hanging_queen])["moves"][0];
    assert_eq!(json!([best["san"], best["result"], best["best"]]), json!(["Nxh4", null, false]));
    assert!(best["estimate"].as_i64().unwrap() > 500);
    let text = stdout(&["probe", hanging_queen]);
    assert!(
        text.contains("Estimate") && text.contains("proves nothing") && text.contains("up to three pieces"),
        "{text}"
    );
}

#[test]
fn the_engine_plays_a_proven_win_that_its_search_cannot_see() {
    let mut engine = Live::start();
    engine.ask(&format!("position fen {FINE_70}\ngo infinite"), "info string the ending is a proven win");
    assert!(engine.ask("stop", "bestmove").contains("bestmove a1b1"));
    let kept = engine.ask("go depth 1", "bestmove");
    assert!(kept.contains("score cp 199") && kept.contains("bestmove a1b1"), "{kept}");
    let off = engine.ask("setoption name ProofTime value 0\ngo depth 1", "bestmove");
    assert!(!off.contains("proven") && !off.contains("score cp 199"), "{off}");
}

#[test]
fn past_its_limits_the_search_plays_on() {
    let output = converse(&format!("position fen {ALL_PAWNS}\ngo depth 3\n"));
    assert!(
        !output.contains("proven") && best_moves(&output) != ["0000"] && output.contains("info depth 3"),
        "{output}"
    );
}

#[test]
fn explain_names_the_corresponding_square_and_annotate_marks_the_miss() {
    let explained = json(&["explain", FINE_70, "Kb1", "Kb2", "--proof-time", "100000"]);
    assert_eq!(explained["ideas"][0]["theme"], "correspondingSquares");
    let scratch = Scratch::new();
    let game = scratch.write("fine.pgn", format!("[FEN \"{FINE_70}\"]\n\n1. Kb2 Ka8 *\n"));
    let annotated = stdout(&["annotate", &game, "--proof-time", "100000"]);
    assert!(annotated.contains("1. Kb2 $4") && annotated.matches('$').count() == 1, "{annotated}");
}

#[test]
fn map_prints_text_json_and_boards() {
    let (scratch, fen) = (Scratch::new(), "8/8/4k3/8/8/4P3/8/K7 w");
    let map = json(&["map", fen, "--html", &scratch.path("map.html")]);
    let on_e4 = map["squares"].as_array().unwrap().iter().find(|entry| entry["square"] == "e4").unwrap();
    let results = json!([on_e4["white_to_move"]["result"], on_e4["black_to_move"]["result"], on_e4["mutual_zugzwang"]]);
    assert_eq!(results, json!(["draw", "win", true]));
    assert!(["d5", "e5", "f5"].iter().all(|key| map["key_squares"]["white"].as_array().unwrap().contains(&json!(key))));
    assert_eq!(scratch.read("map.html").matches("<figure").count(), 5);
    assert!(stdout(&["map", fen, "--man", "E3"]).contains("White's pawn from e3 on each square"));
    assert!(refusal(&["map", fen, "--man", "h5"]).contains("no man on h5"));
    assert!(refusal(&["map", "r3k2r/8/8/3N4/8/8/P4PPP/4K2R w"]).contains("at most 5"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_proof_that_the_system_has_no_memory_for_does_not_cost_the_move() {
    let input = "position fen 8/pp3k1p/8/8/8/8/PP4PP/6K1 w - - 0 1\\ngo wtime 200000 btime 200000\\n";
    let script = format!("ulimit -c 0; ulimit -v 300000; printf '{input}' | \"$0\"");
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", &script, BINARY]).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    assert!(matches!(best_moves(&text(&output.stdout))[..], [best] if best != "0000"));
}
