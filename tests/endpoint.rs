//! `torres motifs discover`, with a local server as the chat endpoint.

mod common;

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    thread::JoinHandle,
};

use common::*;
use serde_json::{Value, json};

const KEY: &str = "hush-hush-hush-hush";
const BOX: &str = "[[motif]]\nname = 'Box'\ncode = 'us.rooks.any && them.room.count < 16'\nsentence = 'it is small'\n";

/// Gives each answer once, as a status and a body, and returns the requests. Status 0 never answers.
fn serve(answers: Vec<(u16, String)>) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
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

fn completion(content: impl Into<Value>, reason: &str) -> (u16, String) {
    (200, json!({ "choices": [{ "message": { "content": content.into() }, "finish_reason": reason }] }).to_string())
}

struct Run {
    succeeded: bool,
    stdout: String,
    stderr: String,
    library: String,
    requests: Vec<String>,
}

/// Every run has a proxy set that answers nothing, and must keep the key out of its output, log and files.
fn discover(path: &str, key: &str, rounds: &str, answers: Vec<(u16, String)>) -> Run {
    let (scratch, (address, server)) = (Scratch::new(), serve(answers));
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = torres(&["motifs", "discover", "--positions", "150", "--model", "tiny", "--timeout", "2"]);
    command.args(["--library", &scratch.path("library.toml"), "--rounds", rounds, "--endpoint", &(address + path)]);
    command
        .env("ALL_PROXY", format!("http://{}", proxy.local_addr().unwrap()))
        .env_remove("NO_PROXY")
        .env_remove("no_proxy");
    let output = command.env("TORRES_API_KEY", key).env("RUST_LOG", "trace").output().unwrap();
    proxy.set_nonblocking(true).unwrap();
    assert!(proxy.accept().is_err(), "the proxy was asked");
    let (stdout, stderr, library) = (text(&output.stdout), text(&output.stderr), scratch.read("library.toml"));
    let journal = std::fs::read_to_string(scratch.path("library.toml.journal")).unwrap_or_default();
    for written in [&stdout, &stderr, &library, &journal] {
        assert!(!written.contains("hush"), "{written}");
    }
    Run { succeeded: output.status.success(), stdout, stderr, library, requests: server.join().unwrap() }
}

#[test]
fn the_endpoint_is_asked_again_after_passing_trouble() {
    let mut answers = Vec::from([429, 0, 503].map(|status| (status, String::new())));
    answers.push((200, json!({ "error": { "message": "The provider is down", "code": 502 } }).to_string()));
    answers.extend([completion(format!("{BOX}[[motif]]\nname = 'Ha"), "length"), completion((), "stop")]);
    let Run { stdout, stderr, requests, .. } = discover("/v1", KEY, "2", answers);
    assert!(requests[0].starts_with("POST /v1/chat/completions ") && requests[0].contains(&format!("Bearer {KEY}")));
    assert!(requests[5].contains(r#""model":"tiny""#) && requests[5].contains("The reply was cut off"));
    assert!(stderr.contains("The provider is down; trying again in 0.0 s"), "{stderr}");
    assert!(stdout.ends_with("Round 2: 1 motif kept\n  The reply held no [[motif]] block.\n"));
}

#[test]
fn lasting_trouble_ends_the_run_with_the_servers_whole_reason() {
    let reason = format!("No {KEY}.\n{}That is all.", "There is more to say. ".repeat(40));
    let error = |status, code: &str| (status, json!({ "error": { "message": reason, "code": code } }).to_string());
    for answers in
        [vec![error(401, "")], vec![error(200, "")], vec![error(429, "insufficient_quota")], vec![error(500, ""); 6]]
    {
        let run = discover("/v1", KEY, "1", answers);
        let message = run.stderr.lines().last().unwrap();
        assert!(
            !run.succeeded && message.contains("No [key]. There") && message.ends_with("That is all."),
            "{message}"
        );
    }
}

#[test]
fn an_endless_reason_is_cut_short() {
    let run = discover("/v1", KEY, "1", vec![(400, format!("\u{1b}{KEY} ").repeat(10_000))]);
    let message = run.stderr.lines().last().unwrap();
    assert!(message.len() < 2100 && message.ends_with("...") && !message.contains(char::is_control), "{message}");
}

#[test]
fn a_whole_address_gives_parts_whose_drafts_are_left_out_and_whose_code_is_unchanged() {
    let draft = format!("<think>{}</think>", BOX.replace("Box", "Draft").replace("16", "30"));
    let parts = [&draft, &BOX[..20], &BOX[20..]].map(|part| json!({ "type": "text", "text": part }));
    let run = discover("/tiny/chat/completions?api-version=1", "any", "1", vec![completion(parts.to_vec(), "stop")]);
    assert!(run.requests[0].starts_with("POST /tiny/chat/completions?api-version=1 "), "{}", run.requests[0]);
    assert!(
        run.succeeded && run.library.contains("us.rooks.any && ") && !run.stdout.contains("Draft"),
        "{}",
        run.stdout
    );
}

#[test]
fn three_empty_replies_in_a_row_end_the_run_and_keep_the_library() {
    for (last, cause) in [
        (completion("", "stop"), "the last was empty"),
        (completion(format!("<think>{BOX}"), "length"), "a longer context"),
        (completion(format!("No credit for {KEY}"), "stop"), "the last was 'No credit for [key]'"),
    ] {
        let answers = vec![last.clone(), last.clone(), completion(BOX, "stop"), last.clone(), last.clone(), last];
        let run = discover("/v1", KEY, "100", answers);
        assert!(!run.succeeded && run.stderr.contains(cause), "{}", run.stderr);
        assert!(run.library.contains("rounds = 5") && run.library.contains("Box"), "{}", run.library);
    }
}
