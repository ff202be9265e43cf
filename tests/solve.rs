//! `torres solve`, and the cache as several processes share it.

mod common;

use std::{fs, path::Path};

use common::*;

/// Its pawns are blocked but for one, so it is the five-man position that takes least to solve.
const BLOCKED: &str = "8/k7/3p4/3P2K1/2P5/8/8/8 w - - 0 1";

fn solver(cache: &Path) -> std::process::Command {
    torres(&["solve", "KRKP", "--json", "--cache", cache.to_str().unwrap()])
}

/// The report on KRvKP without its times, and the log.
fn solve(cache: &Path) -> (serde_json::Value, String) {
    let output = solver(cache).env("RUST_LOG", "info").output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["endings"][0]["black"]["longest_mate"]["moves"], 43);
    (serde_json::json!([report["endings"][0]["white"], report["endings"][0]["black"]]), text(&output.stderr))
}

fn names(folder: &Path) -> Vec<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_report_has_counts_and_the_longest_mate() {
    let output = stdout(&["solve", "krk", "--threads", "1", "--no-cache"]);
    for expected in ["KRvK", "White to move: 175168 wins, 0 draws, 0 losses", "22244 draws", "longest mate: 16 from "] {
        assert!(output.contains(expected), "{output}");
    }
    assert!(refusal(&["solve", "KRK", "KRPPvKR"]).contains("the limit is 5 men"));
    assert!(refusal(&["solve", "all5", "--memory", "100"]).contains("MiB of memory, and the budget is 100 MiB"));
}

#[test]
fn an_unwritable_cache_costs_only_time() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    assert!(solve(not_a_folder.path()).1.contains("cannot write"));
}

#[test]
fn a_kill_during_a_write_leaves_no_bad_table_and_no_litter() {
    let cache = tempfile::tempdir().unwrap();
    // Writing takes much of this solve's time, so some of these kills fall in a write.
    for files in [1, 3, 6, 12, 17, 19] {
        let mut child = solver(cache.path()).spawn().unwrap();
        while names(cache.path()).len() < files && child.try_wait().unwrap().is_none() {}
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    // What a kill leaves where a file cannot be written without a name.
    fs::write(cache.path().join("torres-unfinished-x"), "torres table 2 KRvK").unwrap();
    let (_, log) = solve(cache.path());
    assert!(!log.contains("cannot read"), "{log}");
    stdout(&["cache", "clear", "--cache", cache.path().to_str().unwrap()]);
    assert_eq!(names(cache.path()), [""; 0]);
}

#[test]
fn two_processes_can_write_at_once() {
    let cache = tempfile::tempdir().unwrap();
    let [first, second] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| solve(cache.path()).0)).map(|run| run.join().unwrap())
    });
    assert_eq!(first, second);
    assert_eq!(solve(cache.path()), (first, String::new()));
}

#[test]
fn a_probe_caches_its_tables_and_the_cache_command_lists_and_clears_them() {
    let cache = tempfile::tempdir().unwrap();
    let folder = cache.path().to_str().unwrap();
    fs::write(cache.path().join("notes.txt"), "mine").unwrap();
    let best = json(&["probe", BLOCKED, "--cache", folder])["moves"][0].clone();
    assert!(best["result"] == "win" && best["category"] == "win" && best["dtz"].as_i64() > Some(0), "{best}");
    assert_eq!(best["dtm"].as_i64(), best["mate"].as_i64().map(|moves| 2 * moves - 1));
    let quick = json(&["probe", BLOCKED, "--no-cache", "--no-mate"])["moves"][0].clone();
    assert!(quick["result"] == "win" && quick["mate"].is_null(), "{quick}");
    assert!(stdout(&["cache", "--cache", folder]).contains("KPPvKP"));
    assert!(json(&["cache", "clear", "--cache", folder])["bytes"].as_u64() > Some(0));
    assert_eq!(names(cache.path()), ["notes.txt"]);
}

#[test]
fn a_win_that_the_clock_spoils_is_a_draw_with_its_mate_distance() {
    let fen = "k7/8/2K5/8/8/8/8/7R w - - 98 80";
    let best = json(&["probe", fen])["moves"][0].clone();
    assert!(best["result"] == "draw" && best["category"] == "cursed-win" && best["dtm"] == 3 && best["mate"].is_null());
    assert!(stdout(&["probe", fen]).contains("draw (cursed win)"));
    let said = "is a cursed win: it would mate in 2 but for the fifty-move rule";
    assert!(stdout(&["explain", fen]).contains(said));
    assert!(converse(&format!("position fen {fen}\ngo depth 1\n")).contains(said));
}

#[test]
fn analysis_of_five_men_comes_in_stages_and_a_short_clock_does_not_wait() {
    let options = "setoption name CachePath value off\n";
    let mut engine = Live::start();
    let output = engine.ask(&format!("{options}position fen {BLOCKED}\ngo mate 99"), "bestmove");
    let stages = ["info depth 1 ", "score cp 199", "score mate "].map(|stage| output.find(stage));
    assert!(stages[0].is_some() && stages.is_sorted(), "{output}");
    // This one would take minutes.
    let slow = "position fen 8/1p6/8/k7/8/8/P6P/K7 w - - 0 1";
    for limit in ["movetime 20", "wtime 500 btime 500"] {
        assert!(!engine.ask(&format!("{slow}\ngo {limit}"), "bestmove").contains("score mate"));
    }
    engine.ask("go infinite", "info string solving");
    engine.ask("stop", "bestmove");
}

#[test]
fn a_depth_a_node_count_and_a_long_clock_wait_for_the_result() {
    for limit in ["depth 1", "nodes 10", "wtime 3600000 btime 3600000"] {
        let output = converse(&format!("setoption name CachePath value off\nposition fen {BLOCKED}\ngo {limit}\n"));
        assert!(output.contains("score cp 199") || output.contains("score mate"), "{output}");
    }
}

#[test]
fn a_win_with_no_mate_distance_yet_does_not_pass_over_a_mate_in_two() {
    let output = converse("setoption name CachePath value off\nposition fen 8/Q7/4r3/8/5K2/7k/5R2/8 w\ngo depth 8\n");
    assert!(output.lines().rfind(|line| line.contains(" score ")).unwrap().contains("score mate 2 "), "{output}");
}

#[test]
fn a_repetition_with_five_men_and_no_pawns_costs_no_win() {
    let start = "8/8/5BB1/8/4K3/3n4/3k4/8 b - - 40 60";
    let repeated = "d3b4 f6d4 b4d3 d4f6 d3b4 f6d4 b4d3";
    let rest = "d4g7 d3c5 e4d5 c5d3 d5d4 d3e1 g7f6 e1c2 d4d5 c2e3 d5e4 e3c2 g6f7 c2b4 f6d8 d2c2 e4e3 b4c6 d8f6 c6a7 f7e8 \
                c2b3 e3d4 b3b4 f6e7 b4a5 d4c5 a5a6 e8d7 a6b7";
    let output = converse(&format!(
        "setoption name CachePath value off\nposition fen {start} moves {repeated} {rest}\ngo depth 1\n"
    ));
    let listing = json(&["probe", "8/nk1BB3/8/2K5/8/8/8/8 w - - 77 79", "--no-mate", "--no-cache"]);
    let played = listing["moves"].as_array().unwrap().iter().find(|listed| listed["uci"] == best_moves(&output)[0]);
    assert!(
        played.unwrap()["result"] == "win" && output.contains("score cp 199") && !output.contains("MiB"),
        "{output}"
    );
}

#[test]
fn with_six_men_and_a_clock_the_ending_that_comes_next_is_solved_on_the_opponents_time() {
    let cache = tempfile::tempdir().unwrap();
    let mut engine = Live::start();
    let position = "position fen 8/k7/3p4/3P2K1/2P3n1/8/8/8 w - - 0 1";
    engine.ask(
        &format!("setoption name CachePath value {}\n{position}\ngo wtime 3000 btime 3000", cache.path().display()),
        "bestmove",
    );
    let has_results = || names(cache.path()).iter().any(|name| name == "KPPvKP.wdl.v3");
    assert!((0..3000).any(|_| has_results() || {
        std::thread::sleep(std::time::Duration::from_millis(100));
        false
    }));
}

#[test]
fn a_budget_too_small_or_a_cap_on_the_men_does_not_cost_the_move() {
    let go = |option: &str| {
        let setup = format!("setoption name CachePath value off\nsetoption name {option}");
        Live::start().ask(&format!("{setup}\nposition fen 7k/8/6K1/8/8/8/n7/RR6 w - - 0 1\ngo mate 1"), "bestmove")
    };
    let output = go("TableMemory value 64");
    assert!(
        output.contains("the budget is 64 MiB; the search plays on") && output.contains("bestmove b1b8"),
        "{output}"
    );
    let output = go("TableMen value 4");
    assert!(!output.contains("solving") && output.contains("bestmove b1b8"), "{output}");
    let capped = stdout(&["probe", "7k/8/6K1/8/8/8/n7/RR6 w", "--men", "4", "--proof-time", "0"]);
    assert!(capped.contains("* Rb8#") && !capped.contains("Mate in"), "{capped}");
}

#[test]
fn annotate_proves_five_men_unless_told_not_to() {
    let game = tempfile::NamedTempFile::new().unwrap();
    fs::write(&game, format!("[FEN \"{BLOCKED}\"]\n\n1. Kh4 *\n")).unwrap();
    let path = game.path().to_str().unwrap();
    assert!(!stdout(&["annotate", path, "--proof-time", "0", "--no-search", "--men", "4"]).contains('$'));
    assert!(stdout(&["annotate", path, "--proof-time", "0", "--no-search"]).contains("Kh4 $"));
}
