//! `torres suite`

mod common;

use common::*;

#[test]
fn a_written_suite_follows_its_seed_and_range_and_passes() {
    let write = |seed| stdout(&["suite", "--write", "krk", "--mate", "3-5", "--count", "20", "--seed", seed]);
    let suite = write("1");
    assert!(suite == write("1") && suite != write("2") && suite.lines().count() == 20);
    assert!(suite.lines().all(|line| ["dm 3;", "dm 4;", "dm 5;"].iter().any(|mate| line.contains(mate))), "{suite}");
    let scratch = Scratch::new();
    let file = scratch.write("krk.epd", suite);
    assert_eq!(json(&["suite", &file])["passed"], 20);
    assert_eq!(json(&["suite", &file, "--optimal", "--engine", BINARY, "--depth", "1"])["wasted"], 0);
}

#[test]
fn the_json_keeps_its_keys() {
    let scratch = Scratch::new();
    let file = scratch.write("a.epd", "k7/8/1K6/8/8/8/8/7R w - - bm Rh8; id \"one\";");
    for (flags, wasted, changed, changes) in [(&[][..], "null", "null", "null"), (&["--optimal"], "0", "false", "0")] {
        let expected = format!(
            r#"{{"engine": "Torres", "total": 1, "passed": 1, "failed": 0, "wasted": {wasted},
            "changed_results": {changes}, "entries": [{{"line": 1, "id": "one", "move": "Rh8#", "failure": null,
            "wasted": {wasted}, "changed_result": {changed}}}]}}"#
        );
        let expected: serde_json::Value = serde_json::from_str(&expected).unwrap();
        assert_eq!(json(&[&["suite", &file], flags].concat()), expected);
    }
}

#[test]
fn failures_are_listed_by_line_and_the_rest_go_on() {
    let position = "8/8/8/8/7R/2K5/8/k7 w - -";
    let lines = ["bm Kb3 Kc2; id \"fine\";", "bm Ra4+; id \"slow\";", "am Kb3 Kc2;", "dm 1;", "bm #2", "bm Qa1;"];
    let scratch = Scratch::new();
    let file = scratch.write("a.epd", lines.map(|operations| format!("{position} {operations}\r\n")).concat());
    let output = run(&["suite", &file]);
    let listed = text(&output.stdout);
    let heads: Vec<_> = listed.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(heads, ["line 2 (slow)", "line 3", "line 4", "line 6", "Torres passed 2 of 6."]);
    assert_eq!(output.status.code(), Some(1));
}

#[cfg(unix)]
#[test]
fn the_table_counts_the_moves_that_another_engine_wastes() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = Scratch::new();
    let script = "#!/bin/sh\nwhile read a b; do case $a in\nuci) echo uciok;;\nisready) echo readyok;;\n\
        go) echo bestmove b1b3;;\nesac; done\n";
    let engine = scratch.write("engine", script);
    std::fs::set_permissions(&engine, PermissionsExt::from_mode(0o755)).unwrap();
    let file = scratch.write("a.epd", format!("{MATE_IN_15}\n8/8/8/8/8/2k5/8/KR6 w - -\n{MATE_IN_2}\n"));
    let output = run(&["suite", &file, "--optimal", "--engine", &engine, "--json"]);
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&report["failed"], &report["wasted"], &report["changed_results"]], [3, 2, 1], "{report}");
    assert!(report["entries"][2]["failure"].as_str().unwrap().contains("b1b3"));
}

#[test]
fn impossible_requests_name_their_cause() {
    let scratch = Scratch::new();
    assert!(refusal(&["suite", &scratch.write("empty.epd", "# nothing\n")]).contains("no EPD position"));
    assert!(refusal(&["suite", "--write", "KRK", "--mate", "17"]).contains("only 0 such positions"));
    assert!(refusal(&["suite", "--write", "KBBKNN"]).contains("limit is 5 men"));
}
