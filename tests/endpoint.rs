//! `torres motifs discover`, with a local server as the chat endpoint.

mod common;

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    process::Command,
    thread::JoinHandle,
};

use common::*;
use serde_json::{Value, json};

const KEY: &str = "hush-hush-hush-hush";
const BOX: &str = "[[motif]]\nname = 'Box'\ncode = 'us.rooks.any && them.room.count < 16'\nsentence = 'it is small'\n";

/// Reads a request, gives the answer, and returns the request. Status 0 never answers.
fn exchange(stream: impl Read + Write, (status, body): (u16, String)) -> String {
    let mut stream = BufReader::new(stream);
    let mut request = String::new();
    while !request.ends_with("\r\n\r\n") {
        assert!(stream.read_line(&mut request).unwrap() > 0);
    }
    let length = request.to_lowercase().lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    stream.by_ref().take(if status == 0 { u64::MAX } else { length.unwrap() }).read_to_string(&mut request).unwrap();
    let head = format!("HTTP/1.1 {status} X\r\nRetry-After: 0\r\nContent-Length: {}", body.len());
    let _ = write!(stream.get_mut(), "{head}\r\n\r\n{body}").and_then(|()| stream.get_mut().flush());
    request
}

/// Gives each answer once, as a status and a body, and returns the requests.
fn serve(answers: Vec<(u16, String)>) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |answer| exchange(listener.accept().unwrap().0, answer);
    (address, std::thread::spawn(move || answers.into_iter().map(answer).collect()))
}

fn one_round(scratch: &Scratch, endpoint: &str) -> Command {
    let mut command = torres(&["motifs", "discover", "--positions", "150", "--model", "tiny", "--rounds", "1"]);
    command.args(["--library", &scratch.path("library.toml"), "--endpoint", endpoint, "--timeout", "20"]);
    command.env_remove("NO_PROXY").env_remove("no_proxy").env_remove("SSL_CERT_DIR");
    command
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

#[test]
fn the_longest_reply_is_asked_for_by_the_name_that_the_server_knows() {
    let refusal = json!({ "error": { "message": "Use 'max_completion_tokens' instead." } }).to_string();
    let (address, server) = serve(vec![(400, refusal), completion(BOX, "stop")]);
    assert!(one_round(&Scratch::new(), &address).args(["--max-tokens", "900"]).output().unwrap().status.success());
    let requests = server.join().unwrap();
    assert!(
        requests[0].ends_with(r#","max_tokens":900}"#) && requests[1].ends_with(r#"],"max_completion_tokens":900}"#)
    );
}

#[test]
fn a_socks_proxy_is_obeyed() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("socks5h://{}", listener.local_addr().unwrap());
    let proxy = std::thread::spawn(move || {
        let mut stream = listener.accept().unwrap().0;
        let mut target = [0; 17];
        stream.read_exact(&mut [0; 3]).and_then(|()| stream.write_all(&[5, 0])).unwrap();
        stream.read_exact(&mut target).and_then(|()| stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])).unwrap();
        exchange(stream, completion(BOX, "stop"));
        target
    });
    let output = one_round(&Scratch::new(), "http://model.test/v1").env("ALL_PROXY", address).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    assert_eq!(&proxy.join().unwrap()[5..15], b"model.test");
}

#[test]
fn a_certificate_is_trusted_if_the_user_names_it_and_a_bad_one_is_not_tried_again() {
    let [own, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    let key = own.signing_key.serialize_der().try_into().unwrap();
    #[expect(deprecated, reason = "the client uses it too")]
    let provider = rustls::crypto::ring::default_provider().into();
    let builder = rustls::ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let builder = builder.unwrap().with_no_client_auth();
    let config = std::sync::Arc::new(builder.with_single_cert(vec![own.cert.der().clone()], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("https://{}", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        let connect = || rustls::ServerConnection::new(config.clone()).unwrap();
        assert!(connect().complete_io(&mut listener.accept().unwrap().0).is_err());
        exchange(rustls::StreamOwned::new(connect(), listener.accept().unwrap().0), completion(BOX, "stop"));
    });
    let scratch = Scratch::new();
    let trusting =
        |pem| one_round(&scratch, &address).env("SSL_CERT_FILE", scratch.write("ca.pem", pem)).output().unwrap();
    let refused = text(&trusting(other.cert.pem()).stderr);
    assert!(refused.contains("invalid peer certificate") && !refused.contains("trying again"), "{refused}");
    assert!(trusting(own.cert.pem()).status.success());
    server.join().unwrap();
}
