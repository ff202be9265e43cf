//! The keys that `--json` has printed in a release, with their types. New keys may join them.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::*;
use serde_json::{Value, json};

/// Each line has a report's name, a path, and the types that the runs below show there.
const RELEASED: &str = include_str!("data/json-keys.txt");
const OPEN_GAME: &str = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";

/// The types found at each path.
type Shape = BTreeMap<String, BTreeSet<&'static str>>;

fn note(shape: &mut Shape, path: &str, value: &Value) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| note(shape, &format!("{path}[]"), item));
            "array"
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| note(shape, &format!("{path}.{key}"), field));
            "object"
        }
    };
    shape.entry(path.into()).or_default().insert(kind);
}

fn check(report: &str, runs: &[&[&str]]) {
    let mut shape = Shape::new();
    for arguments in runs {
        let output = run(&[arguments, &["--json"][..]].concat());
        assert!(!output.stdout.is_empty(), "{arguments:?}: {}", text(&output.stderr));
        for value in serde_json::Deserializer::from_slice(&output.stdout).into_iter() {
            note(&mut shape, "$", &value.unwrap());
        }
    }
    let released: Vec<&str> =
        RELEASED.lines().filter_map(|line| line.strip_prefix(report)?.strip_prefix(' ')).collect();
    assert!(!released.is_empty(), "no key of {report} is pinned");
    for line in released {
        let (path, types) = line.split_once(' ').unwrap();
        assert_eq!(shape.get(path), Some(&types.split(' ').collect()), "{report} {path}");
    }
}

#[test]
fn probe() {
    let (pawn, mated) = ("8/8/8/8/8/4k3/4P3/4K3 w", "k1R5/8/K7/8/8/8/8/8 b");
    check("probe", &[&["probe", MATE_IN_2], &["probe", pawn], &["probe", mated]]);
}

#[test]
fn explain() {
    check(
        "explain",
        &[
            &["explain", MATE_IN_15, "Re1", "Rb2"],
            &["explain", "k7/8/K7/8/8/8/8/2R5 b"],
            &["explain", OPEN_GAME, "Nf3", "Ba6", "--depth", "3"],
        ],
    );
}

#[test]
fn annotate() {
    let scratch = Scratch::new();
    let ending = scratch.write("a.pgn", format!("[FEN \"{MATE_IN_15}\"]\n\n1. Rb2 Kc5 2. Rb5+ Kxb5 *\n"));
    let opening = scratch.write("b.pgn", "1. e4 e5 2. Ba6 *\n");
    check(
        "annotate",
        &[&["annotate", &ending, "--mark-slower"], &["annotate", &opening, "--engine", BINARY, "--depth", "3"]],
    );
}

#[test]
fn suite() {
    let scratch = Scratch::new();
    let entries =
        "8/8/8/8/7R/2K5/8/k7 w - - bm Kb3 Kc2; id \"a\";\n8/8/8/8/7R/2K5/8/k7 w - - bm Rh8;\n8/8/8 w - - bm Kb3;\n";
    let file = scratch.write("a.epd", entries);
    check("suite", &[&["suite", &file], &["suite", &file, "--optimal"]]);
}

#[test]
fn solve() {
    check("solve", &[&["solve", "KRK", "KKQ"]]);
}

#[test]
fn diagnose_one_position() {
    check(
        "diagnose-position",
        &[&["diagnose", MATE_IN_15], &["diagnose", MATE_IN_15, "--model", "sigmoid", "--model", "policy"]],
    );
}

#[test]
fn diagnose_all_positions() {
    check("diagnose", &[&["diagnose", "--model", "policy"]]);
}

#[test]
fn motifs_evaluate() {
    let scratch = Scratch::new();
    let heading = json!({ "version": 1, "games": "a.pgn", "engine": "none", "depth": 1 });
    let fens = |count| vec![OPEN_GAME; count];
    let episode = json!({ "good": fens(12), "bad": fens(12), "near_misses": fens(8) });
    let game = |number| json!({ "game": number, "white_ahead": fens(1), "black_ahead": [], "episode": episode });
    let pool = scratch.write("pool.jsonl", format!("{heading}\n{}\n{}\n", game(1), game(5)));
    check("evaluate", &[&["motifs", "evaluate", "KRK", "--positions", "40"], &["motifs", "evaluate", "--pool", &pool]]);
}

#[test]
fn motifs_discover() {
    let scratch = Scratch::new();
    let library = scratch.path("library.toml");
    check(
        "discover",
        &[&["motifs", "discover", "--positions", "5", "--rounds", "1", "--library", &library, "--command", "echo no"]],
    );
}

#[test]
fn motifs_pool() {
    let scratch = Scratch::new();
    let (games, pool) = (scratch.write("a.pgn", "1. e4 e5 *\n"), scratch.path("pool.jsonl"));
    check("pool", &[&["motifs", "pool", &games, &pool, "--engine", BINARY, "--depth", "1", "--threads", "1"]]);
}
