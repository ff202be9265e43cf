//! Other engines, as `suite`, `explain` and `annotate` meet them. The mocks are written for `sh`.
#![cfg(unix)]

mod common;

use common::*;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// An engine that runs this on `go`.
fn on_go(scratch: &Scratch, go: &str) -> String {
    let cases = format!("uci) echo uciok;; isready) echo readyok;; go) {go};;");
    scratch.program(&format!("while read -r word rest; do case $word in {cases} esac; done"))
}

/// Torres, with each line to it passed through one piece of shell, and each line from it through another.
fn filtered(scratch: &Scratch, input: &str, output: &str) -> String {
    let filter = |change| format!("while read -r line; do {change}; printf '%s\\n' \"$line\"; done");
    scratch.program(&format!("{} | '{BINARY}' | {}", filter(input), filter(output)))
}

fn suite_error(scratch: &Scratch, engine: &str) -> String {
    refusal(&["suite", &scratch.write("a.epd", format!("{START} bm e4;")), "--engine", engine])
}

#[test]
fn the_engine_hears_the_moves_of_the_game_and_is_asked_to_quit() {
    let scratch = Scratch::new();
    let engine = filtered(&scratch, &format!("echo \"$line\" >> '{}'", scratch.path("log")), ":");
    let games = scratch.write("a.pgn", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 *");
    stdout(&["annotate", &games, "--engine", &engine, "--depth", "2"]);
    let log = scratch.read("log");
    assert!(log.contains(&format!("position fen {START} moves g1f3 g8f6 f3g1 f6g8\n")), "{log}");
    assert!(log.ends_with("quit\n"), "{log}");
}

#[test]
fn explain_needs_neither_searchmoves_nor_multipv() {
    // Only two moves take a man: the queen, and a rook.
    let position = "6k1/5ppp/8/2q1r3/3P4/7P/6PK/8 w - - 0 1";
    for output in [":", "line=${line%%option name MultiPV*}"] {
        let scratch = Scratch::new();
        let engine = filtered(&scratch, "line=${line%% searchmoves*}", output);
        let explanation = json(&["explain", position, "--engine", &engine, "--depth", "5"]);
        assert_eq!([&explanation["best"]["san"], &explanation["other"]["san"]], ["dxc5", "dxe5"], "{output}");
    }
}

#[test]
fn a_mate_is_heard_without_its_line_but_not_as_a_bound() {
    let scratch = Scratch::new();
    let file = scratch.write("a.epd", "6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8; dm 1;");
    let engine = on_go(&scratch, "echo info depth 1 score mate 1; echo bestmove a1a8");
    assert_eq!(json(&["suite", &file, "--engine", &engine])["passed"], 1);
    let lines = "echo info score cp 300 pv a1a8; echo info score mate 1 upperbound pv a1a8; echo bestmove a1a8";
    let output = run(&["suite", &file, "--engine", &on_go(&scratch, lines)]);
    assert!(text(&output.stdout).contains("scores +3.00"), "{}", text(&output.stdout));
}

#[test]
fn an_opening_book_is_turned_off_unless_the_user_turns_it_on() {
    let scratch = Scratch::new();
    let script = "book=true; while read -r word rest; do case $word in
        uci) echo option name OwnBook type check default true; echo uciok;;
        isready) echo readyok;;
        setoption) book=${rest##* };;
        go) if $book; then echo bestmove d2d4; else echo bestmove e2e4; fi;;
    esac; done";
    let (engine, file) = (scratch.program(script), scratch.write("a.epd", format!("{START} am a3;")));
    let played =
        |options: &[&str]| json(&[&["suite", &file, "--engine", &engine], options].concat())["entries"][0].take();
    assert_eq!(played(&[])["move"], "e4");
    assert_eq!(played(&["--option", "OwnBook=true"])["move"], "d4");
}

#[test]
fn an_engine_that_dies_has_its_last_words_shown() {
    let scratch = Scratch::new();
    let message = suite_error(&scratch, &scratch.program("echo libcudart is missing >&2; exit 127"));
    assert!(["'uciok'", "127", "libcudart is missing"].iter().all(|part| message.contains(part)), "{message}");
    let go = "yes chatter | head -n 100000 >&2; yes chatter | head -n 1000; printf '%9999s\\n' x | tr ' ' x;
        echo info string no network; printf 'out of \\033[2J memory' >&2; exit 3";
    let message = suite_error(&scratch, &on_go(&scratch, go));
    assert!(["'bestmove'", "no network", "memory"].iter().all(|part| message.contains(part)), "{message}");
    assert!(message.len() < 1000 && !message.contains('\x1b'), "{message}");
}

#[test]
fn an_overlong_line_names_the_limit() {
    let scratch = Scratch::new();
    let engine = on_go(&scratch, "printf 'info string %4194304s\\n' x; echo bestmove e2e4");
    assert!(suite_error(&scratch, &engine).contains("limit of 4 MiB"));
}
