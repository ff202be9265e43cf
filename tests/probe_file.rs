//! `torres probe --file`, and the manuals that the binary writes.

mod common;

use std::io::{BufRead, BufReader, Write};

use common::*;
use serde_json::Value;

fn answers(output: &[u8]) -> Vec<Value> {
    text(output).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// What is said of each move, apart from what only a single probe works out.
fn verdicts(listing: &Value) -> Vec<String> {
    let keys = ["uci", "san", "result", "category", "mate", "dtm", "dtz", "best"];
    let verdict = |entry: &Value| keys.map(|key| entry[key].to_string()).join(" ");
    let mut verdicts: Vec<String> = listing["moves"].as_array().unwrap().iter().map(verdict).collect();
    verdicts.sort();
    verdicts
}

#[test]
fn each_line_gets_what_a_single_probe_gives() {
    let fens = [
        MATE_IN_15,
        "k7/8/2K5/8/8/8/8/7R w - - 98 80",
        "8/8/8/8/Pp6/8/8/k6K b - a3 0 1",
        "8/8/8/8/8/8/8/k3K2R w K - 0 1",
        "k6R/8/1K6/8/8/8/8/8 b - - 0 1",
        "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1",
    ];
    let scratch = Scratch::new();
    let file = scratch.write("positions.fen", format!("\u{feff}My endings\r\n\r\n{}", fens.join("\r\n")));
    for flags in [&[][..], &["--no-mate"], &["--no-fifty-move-rule"]] {
        let listings = answers(stdout(&[&["probe", "--file", &file], flags].concat()).as_bytes());
        assert_eq!(listings.len(), fens.len());
        for (fen, listing) in fens.into_iter().zip(&listings) {
            let single = json(&[&["probe", fen], flags].concat());
            assert_eq!((&listing["fen"], &listing["over"]), (&single["fen"], &single["over"]));
            assert_eq!(verdicts(listing), verdicts(&single), "{fen} {flags:?}");
        }
    }
}

#[test]
fn a_bad_line_gets_an_error_in_its_place() {
    let lines = [
        "8/8/3k4/8/8/8/8/KR6 b - - bm Qd1; id \"first\";",
        "no position",
        "8/8/3k4/8/8/8/8/KR6 black",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w",
        "8/8/3k4/8/8/8/8/KR6 b,a label",
    ];
    let scratch = Scratch::new();
    let output = run(&["probe", "--file", &scratch.write("mixed.epd", lines.join("\n"))]);
    let listings = answers(&output.stdout);
    assert_eq!(listings[0]["id"], "first");
    for (index, cause) in [(1, "cannot use the FEN"), (2, "'black'")] {
        assert!(listings[index]["error"].as_str().unwrap().contains(cause), "{}", listings[index]);
        assert_eq!(listings[index]["line"], index + 1);
    }
    assert!(listings[3]["open"] == "tables" && listings[3]["moves"][0]["estimate"].is_i64(), "{}", listings[3]);
    assert_eq!(listings[4]["moves"], listings[0]["moves"]);
    assert!(!output.status.success() && text(&output.stderr).contains("2 of 5 lines"));
    assert!(refusal(&["probe", "--file", &scratch.write("empty.epd", "A title\n")]).contains("no position"));
}

#[test]
fn a_line_is_answered_before_the_next_is_sent() {
    let mut child = torres(&["probe", "-"]).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (fen, mate) in [(MATE_IN_15, 15), (MATE_IN_2, 2)] {
        writeln!(input, "{fen}").unwrap();
        assert_eq!(answers(output.next().unwrap().unwrap().as_bytes())[0]["moves"][0]["mate"], mate);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(stdout(&["completions", shell]).contains("no-fifty-move-rule"), "{shell}");
    }
    assert!(stdout(&["man"]).contains(".TH torres 1"));
    let scratch = Scratch::new();
    stdout(&["man", &scratch.path("man1")]);
    assert!(scratch.read("man1/torres-probe.1").contains(r"\-\-file"));
}
