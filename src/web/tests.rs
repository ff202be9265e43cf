use axum::{
    body::Body,
    http::{Request, StatusCode},
};
use serde_json::{Value, json};
use tower::ServiceExt;

use super::*;
use crate::testing::oracle;

const PAWN: &str = "8/8/8/4k3/8/8/4PK2/8 w - - 0 1";
const OWN: (&str, &str) = ("host", "127.0.0.1:1912");

struct Client {
    router: Router,
    runtime: tokio::runtime::Runtime,
    _folder: tempfile::TempDir,
}

impl Client {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let app = App {
            knowledge: Knowledge::new(oracle()),
            store: Store::open(folder.path()).unwrap(),
            jobs: Jobs::default(),
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        Self { router: router(app, 1912), runtime, _folder: folder }
    }

    fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: impl Into<Body>) -> (StatusCode, String) {
        let mut request = Request::builder().method(method).uri(path);
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        self.runtime.block_on(async {
            let response = self.router.clone().oneshot(request.body(body.into()).unwrap()).await.unwrap();
            assert!(response.headers()["content-security-policy"].to_str().unwrap().starts_with("default-src 'none'"));
            let status = response.status();
            let bytes = axum::body::to_bytes(response.into_body(), usize::MAX).await.unwrap();
            (status, String::from_utf8_lossy(&bytes).into_owned())
        })
    }

    fn json(&self, method: &str, path: &str, body: impl Into<Body>) -> Result<Value, String> {
        let (status, text) = self.send(method, &format!("/api/{path}"), &[OWN], body);
        if status.is_success() { Ok(serde_json::from_str(&text).unwrap()) } else { Err(text) }
    }

    /// The parts and the result.
    fn job(&self, path: &str, body: impl Into<Body>) -> Result<(Vec<Value>, Value), String> {
        let (mut status, mut parts) = (self.json("POST", path, body)?, Vec::new());
        loop {
            parts.extend(status["parts"].as_array().unwrap().clone());
            let Some(id) = status["job"].as_str() else { return Ok((parts, status["result"].take())) };
            status = self.json("GET", &format!("jobs/{id}/{}", parts.len()), "")?;
        }
    }

    fn ask(&self, path: &str, body: Value) -> Value {
        self.job(path, body.to_string()).unwrap().1
    }

    fn overview(&self) -> Value {
        self.json("GET", "overview", "").unwrap()
    }
}

#[test]
fn other_sites_are_refused() {
    let client = Client::new();
    for (headers, is_allowed) in [
        (&[OWN][..], true),
        (&[("host", "localhost:1912"), ("origin", "http://localhost:1912")], true),
        (&[], false),
        (&[("host", "elsewhere.example:1912")], false),
        (&[("host", "127.0.0.1:1912.elsewhere.example")], false),
        (&[OWN, ("origin", "http://elsewhere.example")], false),
        (&[OWN, ("origin", "http://127.0.0.1:1913")], false),
        (&[OWN, ("origin", "null")], false),
        (&[OWN, ("sec-fetch-site", "cross-site")], false),
    ] {
        let (status, _) = client.send("GET", "/api/records", headers, "");
        assert_eq!(status, if is_allowed { StatusCode::OK } else { StatusCode::FORBIDDEN }, "{headers:?}");
    }
}

#[test]
fn bad_requests_name_their_cause() {
    let client = Client::new();
    for (path, body, cause) in [
        ("survey", json!({"fen": "8/8/8/8 w"}).to_string(), "cannot use the FEN"),
        ("position", json!({"fen": PAWN, "moves": ["e5"]}).to_string(), "'e5' is illegal"),
        ("position", json!({"fen": "8".repeat(70_000)}).to_string(), "limit of 64 KiB"),
        ("drill/start", json!({"lesson": "none"}).to_string(), "no lesson 'none'"),
        ("drill/start", json!({"fen": "k1R5/8/K7/8/8/8/8/8 b"}).to_string(), "game is over"),
        ("drill/start", json!({"fen": "rnbqkbnr/8/8/8/8/8/8/RNBQKBNR w"}).to_string(), "cannot prove"),
        ("games", "1. e4 e4 *".into(), "line 1: the move 'e4' is illegal"),
        ("games", "Dear diary".into(), "no game"),
        ("games", " ".repeat(17 << 20), "limit of 16 MiB"),
        ("games", "1. e4 *\n".repeat(50_001), "limit of 50000 games"),
        ("records", "{}".into(), "not an export"),
    ] {
        let message = client.job(path, body).unwrap_err();
        assert!(message.contains(cause), "{path}: {message}");
    }
}

#[test]
fn a_mistake_in_a_drill_is_due_until_it_is_put_right() {
    let client = Client::new();
    let play = |text: &str, rating: &str| {
        client.ask("drill/move", json!({"fen": PAWN, "goal": "win", "text": text, "rating": rating}))
    };
    assert_eq!(play("e4", "passed")["mistake"], "e4 gives away the win.");
    let kept = play("Ke3", "failed");
    assert!(kept["mistake"].is_null() && kept["frames"].as_array().unwrap().len() == 2, "{kept}");
    let overview = client.overview();
    assert_eq!((&overview["due"][0]["played"], &overview["endings"]), (&json!("e4"), &json!({"KPvK": ["failed"]})));
    let retry =
        |text: &str| client.ask("retry", json!({"fen": overview["due"][0]["fen"], "text": text, "rating": "passed"}));
    assert_eq!(retry("Ke3")["good"], true);
    assert!(client.overview()["due"] == json!([]) && client.overview()["next_in"].as_i64() > Some(80_000));
    // The same mistake in another drill brings it back sooner.
    play("e3", "passed");
    assert!(client.overview()["next_in"].as_i64() <= Some(600));
    let (export, other) = (client.json("GET", "records", "").unwrap(), Client::new());
    assert_eq!(other.json("POST", "records", format!("\u{feff}{export}\r\n")), Ok(json!(5)));
    assert_eq!(other.json("GET", "records", ""), Ok(export));
}

#[test]
fn a_survey_tells_proofs_from_estimates_and_has_the_networks_order() {
    let client = Client::new();
    let rook = client.ask("survey", json!({"fen": "8/8/3k4/8/8/8/8/KR6 w"}));
    assert_eq!((&rook["moves"][0]["worth"], &rook["moves"][0]["proven"]), (&json!("mates in 15"), &json!("win")));
    assert!(rook["moves"].as_array().unwrap().iter().all(|listed| listed["network"].is_f64()));
    let open = client.ask("survey", json!({"fen": "r3k3/pp6/8/8/8/8/PP6/R3K3 w"}));
    assert!(
        open["open"].is_string() && open["moves"].as_array().unwrap().iter().all(|listed| listed["proven"].is_null())
    );
    assert_eq!(client.ask("survey", json!({"fen": "k1R5/8/K7/8/8/8/8/8 b"}))["moves"], json!([]));
    let keys = client.ask("map", json!({"fen": PAWN}))["keys"].clone();
    assert!(["d4", "e4", "f4"].iter().all(|key| keys.as_array().unwrap().contains(&json!(key))), "{keys}");
}

#[test]
fn a_review_sends_each_move_and_keeps_the_mistakes_once() {
    let client = Client::new();
    let file =
        "[White \"<b>\"]\n\n1. d4 *\n\n[White \"A\"]\n[Black \"B\"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n";
    assert_eq!(client.json("POST", "games", file).unwrap()[0]["players"], "<b> – ?");
    let (parts, result) = client.job("review/1/black", file).unwrap();
    assert_eq!(
        (parts.len(), &parts[6]["mark"], &parts[7]["chances"].as_f64().map(f64::round)),
        (8, &json!("??"), &Some(1.0))
    );
    let annotated: Vec<u8> = serde_json::from_value(result["pgn"].clone()).unwrap();
    assert!(String::from_utf8_lossy(&annotated).contains("Nf6 $4"));
    let (parts, again) = client.job("review/0/black", annotated).unwrap();
    assert_eq!((&parts[6]["mark"], &again["pgn"]), (&json!("??"), &result["pgn"]));
    assert_eq!(client.overview()["due"].as_array().unwrap().len(), 1);
}

#[test]
fn a_review_marks_a_repetition_that_gives_the_win_away_but_keeps_no_position_for_it() {
    let client = Client::new();
    let file = "[FEN \"8/8/8/4k3/8/8/8/KR6 w - - 0 1\"]\n\n1. Rb2 Kd5 2. Rb1 Ke5 3. Rb2 Kd5 4. Rb1 Ke5 *\n";
    let (parts, _) = client.job("review/0/white", file).unwrap();
    assert_eq!(parts[7]["mark"], "??");
    assert_eq!(client.overview()["due"], json!([]));
}

#[test]
fn jobs_are_limited_and_can_be_stopped() {
    let (jobs, knowledge) = (Jobs::default(), Knowledge::new(oracle()));
    let endless = |context: &jobs::Context| {
        while !context.job.stop.is_cancelled() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        Ok("stopped")
    };
    Client::new().runtime.block_on(async {
        let mut ids = Vec::new();
        for _ in 0..jobs::MOST_JOBS {
            ids.push(json!(jobs.start(&knowledge, endless).await.unwrap().0)["job"].as_str().unwrap().to_owned());
        }
        assert!(format!("{:?}", jobs.start(&knowledge, endless).await.err()).contains("limit of 6 jobs"));
        for id in ids {
            jobs.stop(&id);
            while json!(jobs.status(id.clone(), 0).await.unwrap().0)["result"] != "stopped" {}
        }
        assert!(jobs.start(&knowledge, |_| Ok(())).await.is_ok());
    });
}
