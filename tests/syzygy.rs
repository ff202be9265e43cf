//! The commands with the Syzygy files that `SYZYGY_PATH` names. With `--men 3`, four men stand in for larger endings.

mod common;

use common::*;
use serde_json::Value;

fn json_with_files(arguments: &[&str]) -> Value {
    let folder = std::env::var("SYZYGY_PATH").unwrap();
    json(&[arguments, &["--men", "3", "--syzygy", &folder]].concat())
}

#[test]
#[ignore = "needs the four-man Syzygy files in SYZYGY_PATH"]
fn syzygy_files_grade_a_suite() {
    let scratch = Scratch::new();
    let file = scratch.write("a.epd", "8/8/8/3k4/8/8/r7/1K1Q4 b - -");
    let report = json_with_files(&["suite", &file, "--optimal", "--depth", "4"]);
    assert_eq!((&report["total"], &report["changed_results"]), (&1.into(), &0.into()));
}

#[test]
#[ignore = "needs the four-man Syzygy files in SYZYGY_PATH"]
fn syzygy_files_prove_the_same_idea_as_the_tables() {
    let reti = ["explain", "7K/8/k1P5/7p/8/8/8/8 w", "Kg7", "Kh7"];
    for explanation in [json(&reti), json_with_files(&reti)] {
        assert!(explanation["ideas"].as_array().unwrap().iter().any(|idea| idea["theme"] == "twoAims"));
    }
}

#[test]
#[ignore = "needs the four-man Syzygy files in SYZYGY_PATH"]
fn syzygy_files_know_when_the_game_is_over() {
    assert_eq!(json_with_files(&["probe", "k7/1Q6/1K6/8/8/8/8/7r b"])["over"], "checkmate");
    let listing = json_with_files(&["probe", "8/8/8/3k4/8/8/r7/1K2Q3 w - - 100 90"]);
    let moves = listing["moves"].as_array().unwrap();
    assert!(moves.len() > 20 && moves.iter().all(|listed| listed["result"] == "draw"));
}
