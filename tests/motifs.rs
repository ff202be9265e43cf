//! `torres motifs`, with commands as proposers.
#![cfg(unix)]

mod common;

use std::{
    io::{BufRead, BufReader},
    process::Command,
};

use common::*;

fn motif(name: &str, code: &str) -> String {
    format!("[[motif]]\nname = '{name}'\ncode = '{code}'\nsentence = '{{them}} has {{them.room:square}}'\n")
}

fn small_box() -> String {
    motif("Box", "them.room.count < 16")
}

fn discover(scratch: &Scratch, rounds: &str, route: &[&str]) -> Command {
    let library = scratch.path("library.toml");
    torres(&[&["motifs", "discover", "--positions", "150", "--library", &library, "--rounds", rounds], route].concat())
}

#[test]
fn proposals_are_judged_and_the_reasons_are_fed_back() {
    let scratch = Scratch::new();
    let proposals = [
        small_box(),
        motif("Twin", "them.room.count <= 15"),
        motif("Backwards", "them.room.count > 30"),
        motif("Always", "true"),
        motif("Endless", "loop {}"),
        motif("Left", "let first = NONE; for x in CORNERS.each { first = x; break; } distance(first, us.king) < 3"),
    ];
    let reply = scratch.write("reply", format!("Some ideas:\n```toml\n{}```\n", proposals.concat()));
    let command = format!("cat > '{}'; cat '{reply}'", scratch.path("prompt"));
    assert!(discover(&scratch, "2", &["--command", &command]).output().unwrap().status.success());
    let prompt = scratch.read("prompt");
    for part in ["Accepted 'Box'", "overlaps 'Box'", "bad but true: ", "0.5% to 95%", "5000 steps", "is mirrored"] {
        assert!(prompt.contains(part), "{part}: {prompt}");
    }
    let report = json(&["motifs", "evaluate", "--positions", "150", "--library", &scratch.path("library.toml")]);
    assert_eq!(report[0]["motifs"].as_array().unwrap().len(), 1);
    assert!((0.55..0.9).contains(&report[0]["slower"]["blind_accuracy"].as_f64().unwrap()), "{report}");
}

#[test]
fn the_same_code_rewords_a_motif_unless_the_new_words_are_faulty() {
    let scratch = Scratch::new();
    let reworded = small_box().replace("Box", "Cage");
    let reply = scratch.write("reply", [small_box(), reworded, small_box().replace("{them}", "{")].concat());
    assert!(discover(&scratch, "1", &["--command", &format!("cat '{reply}'")]).output().unwrap().status.success());
    assert!(scratch.read("library.toml").contains("Cage") && !scratch.read("library.toml").contains("Box"));
}

#[test]
fn a_killed_run_resumes_with_its_motifs_and_its_feedback() {
    let scratch = Scratch::new();
    let (reply, asked) = (scratch.write("reply", small_box()), scratch.path("asked"));
    let dying = format!("if [ -e '{asked}' ]; then kill -9 $PPID; else touch '{asked}'; cat '{reply}'; fi");
    assert_eq!(discover(&scratch, "2", &["--command", &dying]).output().unwrap().status.code(), None);
    let listening = format!("cat > '{}'", scratch.path("prompt"));
    let output = text(&discover(&scratch, "2", &["--command", &listening]).output().unwrap().stdout);
    assert!(output.starts_with("Round 2: 1 motif kept") && scratch.read("prompt").contains("Accepted 'Box'"));
}

#[test]
fn a_failing_or_endless_command_is_an_error() {
    for (command, cause) in [("exit 3", "exit status: 3"), ("yes | cat", "over the limit of 1048576 bytes")] {
        let output = discover(&Scratch::new(), "1", &["--command", command]).output().unwrap();
        assert!(!output.status.success() && text(&output.stderr).contains(cause), "{}", text(&output.stderr));
    }
}

/// Each of its processes holds Torres's standard error, so the end of that shows that they have all ended. One
/// ignores the request to end. Any that runs to its own end says so.
const PIPELINE: &str = "(trap '' TERM; echo started >&2; sleep 20; echo survived >&2) | (sleep 20; echo survived >&2)";

#[test]
fn all_that_a_command_started_ends_at_its_time_out() {
    let output = discover(&Scratch::new(), "1", &["--command", PIPELINE, "--timeout", "1"]).output().unwrap();
    let message = text(&output.stderr);
    assert!(message.contains("no answer within 1 s") && !message.contains("survived"), "{message}");
}

#[test]
fn all_that_a_command_started_ends_with_torres() {
    let scratch = Scratch::new();
    let mut torres = discover(&scratch, "1", &["--command", PIPELINE]).spawn().unwrap();
    let mut lines = BufReader::new(torres.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().as_deref(), Some("started"));
    torres.kill().and_then(|()| torres.wait()).unwrap();
    assert!(!lines.any(|line| line == "survived"));
}

#[test]
fn what_a_successful_command_leaves_running_is_left_alone() {
    let output = discover(&Scratch::new(), "1", &["--command", "(sleep 1; echo served >&2) &"]).output().unwrap();
    assert!(output.status.success() && text(&output.stderr) == "served\n", "{output:?}");
}

#[test]
fn a_command_that_keeps_proposing_nothing_is_an_error() {
    let output = discover(&Scratch::new(), "100", &["--command", "echo I cannot."]).output().unwrap();
    let message = text(&output.stderr);
    assert!(!output.status.success() && message.contains("3 replies in a row") && message.contains("'I cannot.'"));
}

#[test]
fn no_message_repeats_much_of_its_input() {
    let (scratch, long) = (Scratch::new(), "x".repeat(100_000));
    let is_short = |message: String, cause| assert!(message.len() < 1000 && message.contains(cause), "{message:.1000}");
    let entry = |more: &str| format!("version = 1\n{}{more}", small_box());
    for (library, cause) in [
        (format!("version = 1\r\n{long}"), "in line 2: 'xxx"),
        (format!("version = 1\n{long} = 1"), "unknown field"),
        (format!("version = '{long}'"), "invalid type"),
        (entry(&format!("round = '{long}'")), "in line 6"),
        (entry(&format!("rates.{long} = {{ good = 2, bad = 0 }}")), "between 0 and 1"),
        (format!("version = 1\n{}", motif(&long, "true")), "1 to 60 bytes"),
        (format!("version = 1\n{}", motif("Long", &long[..4000])), "Variable not found"),
    ] {
        let library = scratch.write("bad.toml", library);
        is_short(refusal(&["motifs", "evaluate", "--positions", "5", "--library", &library]), cause);
    }
    let heading = format!(r#"{{"version":1,"games":"{long}","engine":"{long}","depth":1}}"#);
    for (pool, cause) in [
        (format!(r#"{{"version":"{long}"}}"#), "line 1"),
        (format!("{heading}\n\"{long}\""), "line 2"),
        (format!("{heading}\n{{\"game\":5,\"white_ahead\":[\"{long}\"],\"black_ahead\":[]}}"), "FEN"),
    ] {
        is_short(refusal(&["motifs", "evaluate", "--pool", &scratch.write("bad.jsonl", pool)]), cause);
    }
    let (games, pool) = (scratch.write("a.pgn", "1. e4 *"), scratch.write("other.jsonl", heading + "\n"));
    is_short(refusal(&["motifs", "pool", &games, &pool, "--engine", BINARY, "--threads", "1"]), "other games");

    let reply = scratch.write("reply", format!("{}[[motif]]\n{long}\n", motif(&long, "true")));
    let round = || discover(&scratch, "1", &["--command", &format!("cat '{reply}'")]).output().unwrap();
    is_short(text(&round().stdout), "Block 2 cannot be read");
    scratch.write("library.toml.journal", format!(r#"{{"round":"{long}"}}"#));
    is_short(text(&round().stderr), "not a journal");
}

#[test]
fn scoring_games_resumes_from_a_cut_off_pool() {
    let scratch = Scratch::new();
    let games = scratch.write("a.pgn", "1. e4 d5 2. exd5 c6 3. dxc6 a6 4. cxb7 Bxb7 5. a3 h6 6. h3 *\n\n".repeat(5));
    let pool = scratch.path("pool.jsonl");
    let score = |depth| run(&["motifs", "pool", &games, &pool, "--engine", BINARY, "--depth", depth, "--threads", "1"]);
    assert!(score("3").status.success());
    let whole = scratch.read("pool.jsonl");
    scratch.write("pool.jsonl", &whole[..whole.len() - 20]);
    assert!(score("3").status.success() && scratch.read("pool.jsonl") == whole);
    assert!(text(&score("4").stderr).contains("another depth"));
    let positions =
        |part| json(&["motifs", "evaluate", "--pool", &pool, "--part", part])[0]["positions"].as_u64().unwrap();
    assert_eq!(4 * positions("held-out"), positions("training"));
}
