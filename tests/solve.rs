//! `torres solve`, and the cache as several processes share it.

mod common;

use std::{fs, path::Path};

use common::*;

/// The report on KPvKP without its times, and whether any cached half had to be solved.
fn solve(cache: &Path) -> (serde_json::Value, bool) {
    let output = solver(cache).env("RUST_LOG", "info").output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let sides = serde_json::json!([report["endings"][0]["white"], report["endings"][0]["black"]]);
    (sides, text(&output.stderr).contains("cannot read"))
}

fn solver(cache: &Path) -> std::process::Command {
    torres(&["solve", "KPKP", "--json", "--cache", cache.to_str().unwrap()])
}

#[test]
fn a_report_has_counts_and_the_longest_mate() {
    let output = stdout(&["solve", "krk", "--threads", "1", "--no-cache"]);
    for expected in ["KRvK", "White to move: 175168 wins, 0 draws, 0 losses", "22244 draws", "longest mate: 16 from "] {
        assert!(output.contains(expected), "{output}");
    }
    assert!(refusal(&["solve", "KRK", "KRPvKR"]).contains("the limit is 4 men, or 5 without pawns"));
}

#[test]
fn a_damaged_or_foreign_file_is_solved_again_and_replaced() {
    let cache = tempfile::tempdir().unwrap();
    let (truth, _) = solve(cache.path());
    assert_eq!(solve(cache.path()), (truth.clone(), false));
    let path = cache.path().join("KPvKP.mate.v1");
    let whole = fs::read(&path).unwrap();
    let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 4], &whole[at + 1..]].concat();
    let foreign = fs::read(cache.path().join("KNvKP.mate.v1")).unwrap();
    for damaged in [
        whole[..whole.len() / 2].to_vec(),
        Vec::new(),
        flipped(3),
        flipped(whole.len() / 2),
        flipped(whole.len() - 1),
        foreign,
    ] {
        fs::write(&path, damaged).unwrap();
        assert_eq!(solve(cache.path()), (truth.clone(), true));
        assert!(fs::read(&path).unwrap() == whole);
    }
}

#[test]
fn an_unwritable_cache_costs_only_time() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(solve(not_a_folder.path()).0[0]["longest_mate"]["moves"], 33);
}

#[test]
fn a_kill_during_a_write_leaves_no_bad_table() {
    let cache = tempfile::tempdir().unwrap();
    let names = || fs::read_dir(cache.path()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let unfinished = || names().find(|name| name.contains("unfinished"));
    // The write can end between the look and the kill, so try until one is caught half done.
    let leftover = (0..50).find_map(|_| {
        names().for_each(|name| fs::remove_file(cache.path().join(name)).unwrap());
        let mut child = solver(cache.path()).spawn().unwrap();
        while unfinished().is_none() && child.try_wait().unwrap().is_none() {}
        child.kill().and_then(|()| child.wait()).unwrap();
        unfinished()
    });
    let leftover = cache.path().join(leftover.unwrap());
    let output = solver(cache.path()).env("RUST_LOG", "info").output().unwrap();
    let log = text(&output.stderr);
    assert!(log.lines().filter(|line| line.contains("cannot read")).all(|line| line.contains("os error 2")), "{log}");

    fs::File::options().write(true).open(&leftover).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    fs::remove_file(cache.path().join("KPvKP.mate.v1")).unwrap();
    assert_eq!(solve(cache.path()).0[0]["longest_mate"]["moves"], 33);
    assert!(!leftover.exists());
}

#[test]
fn two_processes_can_write_at_once() {
    let cache = tempfile::tempdir().unwrap();
    let [first, second] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| solve(cache.path()).0)).map(|run| run.join().unwrap())
    });
    assert_eq!(first, second);
    assert_eq!(solve(cache.path()), (first, false));
}
