//! `torres go`, and motifs for Go. KataGo is a mock, written for `sh`, that knows only 9 lines.
#![cfg(unix)]

mod common;

use common::*;
use serde_json::{Value, json};

/// White's stone on E5 is in a ladder, and runs.
const LADDER: &str = "(;SZ[9]KM[650]AB[de][ed][ff]AW[ee];B[fe];W[ef];B[eg])";
/// White's stones on A9 and B9 are in atari, and White plays elsewhere.
const ATARI: &str = "(;SZ[9]AB[ab][bb]AW[aa][ba][db];W[ee]C[mine];B[ca])";

struct Mock {
    scratch: Scratch,
    engine: String,
}

impl Mock {
    /// `judge` sees a query as `$line`. It may set Black's `lead` and `ownership` of every point, or answer itself.
    fn new(judge: &str) -> Self {
        let scratch = Scratch::new();
        let script = format!(
            r#"echo "$@" $(cat "$5") > '{log}'
            many() {{ yes -- "$2" | head -n $1 | paste -sd, -; }}
            policy=$(many 82 0.01)
            read -r line; echo 'Starting'; echo '{{"id":"version","version":"0.1"}}'
            while read -r line; do
                echo "$line" >> '{log}'
                id=${{line#*'"id":"'}}; id=${{id%%'"'*}}; lead=0; ownership=0
                reply() {{ echo "{{\"id\":\"$id\",\"rootInfo\":{{\"scoreLead\":$lead}},\"policy\":[$policy],\"ownership\":[$(many 81 $ownership)]$1}}"; }}
                {judge}
                reply
            done"#,
            log = scratch.path("log")
        );
        Self { engine: scratch.program(&script), scratch }
    }

    /// Black leads by 10 and owns the board once this move has been played.
    fn punishing(played: &str) -> Self {
        Self::new(&format!(r#"case $line in *'"{played}"]'*) lead=10; ownership=0.9;; *) ownership=-0.9;; esac"#))
    }

    fn run<T>(&self, run: fn(&[&str]) -> T, command: &str, sgf: &str, more: &[&str]) -> T {
        let file = self.scratch.write("a.sgf", sgf);
        run(&[&["go", command, &file, "--engine", &self.engine, "--network", &self.engine], more].concat())
    }

    fn query(&self, index: usize) -> Value {
        serde_json::from_str(self.scratch.read("log").lines().nth(1 + index).unwrap()).unwrap()
    }
}

#[test]
fn running_in_a_ladder_is_named_and_the_engine_hears_the_game() {
    let mock = Mock::punishing("E4");
    let page = mock.scratch.path("a.html");
    let report = mock.run(json, "explain", LADDER, &["--move", "2", "--html", &page]);
    assert_eq!((&report["best"]["move"], &report["other"]["move"]), (&json!("A9"), &json!("E4")));
    assert_eq!((&report["difference"], &report["other"]["lead"]), (&json!(10.0), &json!(-10.0)));
    let sentence = report["ideas"][0]["text"].as_str().unwrap();
    assert!(sentence.starts_with("E4 loses the stones at E4 and E5 to a ladder: B E3, W D4, "), "{sentence}");
    assert!(mock.scratch.read("a.html").contains(sentence));
    for setting in ["reportAnalysisWinratesAs=BLACK", "nnCacheSizePowerOfTwo = -1"] {
        assert!(mock.scratch.read("log").contains(setting), "{setting}");
    }
    let query = mock.query(0);
    assert_eq!(
        (&query["komi"], &query["initialPlayer"], &query["moves"]),
        (&json!(6.5), &json!("B"), &json!([["B", "F5"]]))
    );
    assert_eq!(query["initialStones"].as_array().unwrap().len(), 4);
}

#[test]
fn a_plain_capture_is_named_for_either_side() {
    let text = Mock::punishing("E5").run(stdout, "explain", ATARI, &["--move", "1", "c9", "e5"]);
    assert!(
        text.contains("C9 is 10.0 points better than E5: after C9 the game is even, and after E5 Black leads by 10.0.")
    );
    assert!(text.contains("E5 leaves the stones at A9 and B9 in atari: Black captures at C9."), "{text}");
    let text = Mock::punishing("C9").run(stdout, "explain", ATARI, &["--move", "2", "pass", "C9"]);
    assert!(text.contains("\nC9 captures the stones at A9 and B9.\n"), "{text}");
}

#[test]
fn the_handicap_is_compensated_after_a_set_up_node() {
    for (rules, komi) in [("Chinese", 2.5), ("AGA", 1.5), ("Japanese", 0.5)] {
        let mock = Mock::new("");
        let game = format!("(;SZ[9]KM[0.5]RU[{rules}]HA[2]AB[cc][gg];W[ee];AW[aa];B[dd];W[ff])");
        assert_eq!(mock.run(json, "explain", &game, &["--move", "3"])["komi"], 0.5);
        assert_eq!((&mock.query(0)["komi"], &mock.query(0)["whiteHandicapBonus"]), (&json!(komi), &json!("0")));
    }
}

#[test]
fn unknown_rules_an_assumed_komi_and_the_engines_warnings_are_told_once() {
    let mock = Mock::new(r#"echo "{\"id\":\"$id\",\"warning\":\"area scoring only\"}""#);
    for (command, more) in [("explain", &["--move", "1"][..]), ("annotate", &[])] {
        let messages = text(&mock.run(run, command, "(;SZ[9]RU[Tibetan];B[cc];W[gg])", more).stderr);
        for message in ["'Tibetan' are unknown", "6.5 is assumed", "KataGo warns: area scoring only"] {
            assert_eq!(messages.matches(message).count(), 1, "{messages}");
        }
    }
}

#[test]
fn the_moves_before_an_illegal_one_are_reviewed() {
    let mock = Mock::punishing("E5");
    let game = ATARI.replace(";B[ca])", ";B[ca];W[ca];B[gg])");
    let output = mock.run(run, "annotate", &game, &[]);
    assert!(text(&output.stdout).contains("BM[2];B[ca];W[ca];B[gg])("), "{}", text(&output.stdout));
    assert!(text(&output.stderr).contains("move 3, White C9, is illegal"), "{}", text(&output.stderr));
    assert_eq!(mock.run(json, "explain", &game, &["--move", "1"])["played"], "E5");
    assert!(mock.run(refusal, "explain", &game, &["--move", "3"]).contains("move 3, White C9, is illegal"));
}

#[test]
fn equal_moves_get_no_reasons() {
    let report = Mock::new("").run(json, "explain", LADDER, &["--move", "4"]);
    assert_eq!((&report["equal"], &report["played"], &report["ideas"]), (&json!(true), &Value::Null, &json!([])));
}

#[test]
fn replies_may_come_out_of_order_among_warnings_and_progress() {
    let mock = Mock::new(
        r#"echo "{\"id\":\"$id\",\"warning\":\"hm\",\"field\":\"rules\"}"; lead=99; reply ',"isDuringSearch":true'
        case $id in 0) lead=3; held=$(reply); continue;; 1) lead=7; reply; echo "$held"; continue;; esac"#,
    );
    let report = mock.run(json, "explain", LADDER, &["--move", "1", "A1", "B2"]);
    assert_eq!(
        (&report["best"]["move"], &report["best"]["lead"], &report["difference"]),
        (&json!("B2"), &json!(7.0), &json!(4.0))
    );
}

#[test]
fn the_score_and_line_are_those_of_the_first_move_in_order_as_far_as_it_is_legal() {
    let infos = r#"[{"order":1,"scoreLead":1,"pv":["H8"]},{"order":0,"scoreLead":5,"pv":["G7","G6","G7"]}]"#;
    let mock = Mock::new(&format!(r#"case $id in 0) reply ',"moveInfos":{infos}'; continue;; esac"#));
    let best = mock.run(json, "explain", LADDER, &["--move", "1", "A1", "B2"])["best"].clone();
    assert_eq!(
        (&best["lead"], &best["line"].as_array().unwrap()[..4]),
        (&json!(5.0), &["A1", "G7", "G6", "A9"].map(Value::from)[..])
    );
}

#[test]
fn trouble_is_reported_with_its_cause() {
    for (judge, more, cause) in [
        (r#"echo '{"error":"Bad komi","id":"0"}'"#, &["--move", "1"][..], "KataGo refuses the position: Bad komi"),
        ("echo 'No GPU' >&2; exit 3", &["--move", "1"], "No GPU"),
        ("id=77", &["--move", "1"], "answers no open query"),
        ("policy=1", &["--move", "1"], "does not fit the board"),
        ("", &["--move", "5"], "there is no move 5: the game has 3 moves"),
        ("", &["--move", "1", "--game", "2"], "there is no game 2: it has 1 game"),
        ("", &["--move", "2", "E5"], "White E5 is illegal as move 2: the point is taken"),
        ("", &["--move", "2", "K5"], "off the board"),
    ] {
        let message = Mock::new(judge).run(refusal, "explain", LADDER, more);
        assert!(message.contains(cause), "{message}");
    }
    let scratch = Scratch::new();
    let file = scratch.write("a.sgf", LADDER);
    for (more, help) in [
        (&[][..], "katagotraining.org"),
        (&["--network", "none.bin.gz"], "no file 'none.bin.gz'"),
        (&["--network", &file, "--engine", "./none"], "KataGo/releases"),
    ] {
        assert!(refusal(&[&["go", "explain", &file, "--move", "1"], more].concat()).contains(help), "{help}");
    }
    assert!(refusal(&["go", "annotate", &scratch.write("a.pgn", "1. e4 *")]).contains("no SGF game"));
}

#[test]
fn annotate_marks_the_mistake_and_passes_a_broken_game_through() {
    let (mock, broken) = (Mock::punishing("E5"), "\n(;GM[1];B[aa];W[aa])\n");
    let output = mock.run(run, "annotate", &format!("{ATARI}{broken}"), &[]);
    let (written, messages) = (text(&output.stdout), text(&output.stderr));
    assert!(
        written.starts_with("(;SZ[9]AB[ab][bb]AW[aa][ba][db](;W[ee]C[mine\n\nTorres: C9 is 10.0 points"),
        "{written}"
    );
    assert!(written.contains("]BM[2];B[ca])(;W[ca]C[") && written.ends_with(broken), "{written}");
    assert!(!output.status.success() && messages.contains("game 2, line 2, column 14: move 2"), "{messages}");
    assert_eq!(mock.run(json, "annotate", ATARI, &[])["move_number"], 1);
}

#[test]
fn a_pool_of_go_serves_discovery_and_evaluation_and_no_chess() {
    let mock = Mock::new("lead=10");
    // Black plays on the even rows and White passes.
    let moves =
        String::from_iter("bdfh".chars().flat_map(|y| "abcdefgh".chars().map(move |x| format!(";B[{x}{y}];W[]"))));
    let games = mock.scratch.write("games.sgf", format!("(;SZ[9]{moves})").repeat(2));
    let [pool, library] = ["pool.jsonl", "go.toml"].map(|name| mock.scratch.path(name));
    let make = ["motifs", "pool", &games, &pool, "--engine", &mock.engine, "--network", &games];
    assert_eq!((&json(&make)["positions"], &json(&make)["positions"]), (&json!(44), &json!(44)));
    let motif =
        |name, code| format!("[[motif]]\nname='{name}'\nsentence='{{set:area}}'\ncode='let set = {code}; true'\n");
    let reply = mock.scratch.write(
        "reply",
        motif("Land", "us.territory") + &motif("First", "for x in us.stones.each { break x; } ?? NONE"),
    );
    let rounds = stdout(&[
        "motifs",
        "discover",
        "--pool",
        &pool,
        "--library",
        &library,
        "--rounds",
        "1",
        "--command",
        &format!("cat '{reply}'"),
    ]);
    assert!(
        rounds.contains("Accepted 'Land'") && rounds.contains("Rejected 'First': it answers otherwise"),
        "{rounds}"
    );
    let report = json(&["motifs", "evaluate", "--pool", &pool, "--library", &library, "--part", "all"]);
    assert_eq!(report[0]["motifs"], json!([{"name": "Land", "good": 1.0, "bad": 0.0}]));
    assert!(refusal(&["explain", MATE_IN_2, "--library", &library]).contains("not a library of chess motifs"));
    let chess = mock.scratch.write("chess.toml", "version = 1");
    assert!(
        refusal(&["motifs", "evaluate", "--pool", &pool, "--part", "all", "--library", &chess])
            .contains("of Go motifs")
    );
}
