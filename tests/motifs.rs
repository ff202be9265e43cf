//! `torres motifs`, with commands and a local server as proposers.
#![cfg(unix)]

mod common;

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    process::{Command, Output},
    thread::JoinHandle,
};

use common::*;
use serde_json::json;

const KEY: &str = "hush-hush-hush-hush";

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
fn a_failing_or_silent_command_is_an_error() {
    for (command, cause) in [("exit 3", "exit status: 3"), ("exec sleep 60", "no answer within 1 s")] {
        let output = discover(&Scratch::new(), "1", &["--command", command, "--timeout", "1"]).output().unwrap();
        assert!(!output.status.success() && text(&output.stderr).contains(cause), "{}", text(&output.stderr));
    }
}

/// Gives each answer once, as a status and a body, and returns the requests. Status 0 never answers.
fn serve(answers: Vec<(u16, String)>) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/v1", listener.local_addr().unwrap());
    let answer = move |(status, body): (u16, String)| {
        let (mut stream, mut request) = (BufReader::new(listener.accept().unwrap().0), String::new());
        while !request.ends_with("\r\n\r\n") {
            assert!(stream.read_line(&mut request).unwrap() > 0);
        }
        let length =
            request.to_lowercase().lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        stream
            .by_ref()
            .take(if status == 0 { u64::MAX } else { length.unwrap() })
            .read_to_string(&mut request)
            .unwrap();
        let head = format!("HTTP/1.1 {status} X\r\nRetry-After: 0\r\nContent-Length: {}", body.len());
        let _ = write!(stream.get_mut(), "{head}\r\n\r\n{body}");
        request
    };
    (address, std::thread::spawn(move || answers.into_iter().map(answer).collect()))
}

fn completion(content: Option<String>, reason: &str) -> (u16, String) {
    (200, json!({ "choices": [{ "message": { "content": content }, "finish_reason": reason }] }).to_string())
}

fn chat(rounds: &str, answers: Vec<(u16, String)>) -> (Output, Vec<String>) {
    let (scratch, (address, server)) = (Scratch::new(), serve(answers));
    let mut command = discover(&scratch, rounds, &["--endpoint", &address, "--model", "tiny", "--timeout", "2"]);
    let output = command.env("TORRES_API_KEY", KEY).env("RUST_LOG", "trace").env("NO_PROXY", "*").output().unwrap();
    assert!(![text(&output.stdout), text(&output.stderr), scratch.read("library.toml")].concat().contains("hush"));
    (output, server.join().unwrap())
}

#[test]
fn the_endpoint_is_asked_again_after_passing_trouble() {
    let trouble = [0, 429, 503].map(|status| (status, String::new()));
    let cut_off = completion(Some(small_box() + "[[motif]]\nname = 'Ha"), "length");
    let (output, requests) = chat("2", [&trouble[..], &[cut_off, completion(None, "stop")]].concat());
    assert!(requests[0].starts_with("POST /v1/chat/completions ") && requests[0].contains(&format!("Bearer {KEY}")));
    assert!(requests[4].contains(r#""model":"tiny""#) && requests[4].contains("The reply was cut off"));
    assert!(text(&output.stdout).ends_with("Round 2: 1 motif kept\n  The reply held no [[motif]] block.\n"));
}

#[test]
fn lasting_trouble_ends_the_run_with_the_servers_words() {
    let error =
        |status, code: &str| (status, json!({ "error": { "message": format!("No {KEY}"), "code": code } }).to_string());
    for answers in [vec![error(401, "")], vec![error(429, "insufficient_quota")], vec![error(500, ""); 6]] {
        let (output, _) = chat("1", answers);
        assert!(!output.status.success() && text(&output.stderr).contains("No [key]"), "{}", text(&output.stderr));
    }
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
