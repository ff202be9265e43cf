//! Holds conversations with mock engines, written for `sh`.

use shakmaty::Chess;
use torres_process::ProcessError;
use torres_rules::{parse_fen, parse_uci_move, uci};

use super::*;

/// An engine that greets with these lines, and runs `go` with the last position command in `$position`.
fn script(greeting: &str, go: &str) -> String {
    format!(
        "while read -r word rest; do case $word in
            uci) printf '{greeting}\\nuciok\\n';;
            isready) echo readyok;;
            setoption) setting=$rest;;
            position) position=$rest;;
            go) {go};;
        esac; done"
    )
}

fn start(script: &str, timeouts: Timeouts) -> Result<External, EngineError> {
    External::run(Command::new("sh").args(["-c", script]), &[], timeouts)
}

fn depth(plies: u32) -> Limits {
    Limits { depth: Some(plies), ..Limits::default() }
}

fn summary(records: &[Record]) -> Vec<String> {
    records.iter().map(|record| format!("{} {}", uci(record.first()), record.score)).collect()
}

/// Likes 1. e4, and ignores `searchmoves`. After a move it has its own view: c4 is best, then d4.
const ONE_LINE: &str = "case $position in
        *c2c4) score=-25;; *d2d4) score=-20;; *moves*) score=50;;
        *) echo info score cp 30 pv e2e4; echo bestmove e2e4; continue;;
    esac; echo info score cp $score pv g8f6; echo bestmove g8f6";

#[test]
fn an_engine_without_multipv_or_searchmoves_ranks_moves_all_the_same() {
    let mut engine = start(&script("", ONE_LINE), Timeouts::default()).unwrap();
    let game = Game::new(Chess::new());
    let three = engine.lines(&game, &depth(6), 3).unwrap();
    assert_eq!(summary(&three), ["e2e4 scores +0.30", "c2c4 scores +0.25", "d2d4 scores +0.20"]);
    assert_eq!(engine.lines(&game, &depth(6), 99).unwrap().len(), 20);
    let moves = ["a2a3", "d2d4"].map(|name| parse_uci_move(game.position(), name).unwrap()).to_vec();
    let among = engine.lines(&game, &Limits { moves, ..depth(6) }, 1).unwrap();
    assert_eq!(summary(&among), ["d2d4 scores +0.20"]);
}

#[test]
fn multipv_stands_in_for_searchmoves_and_stays_within_its_maximum() {
    let go = format!(
        "case $position/$setting in *moves*) ;; *'value 2') echo info multipv 2 score cp 28 pv g1f3;; esac; {ONE_LINE}"
    );
    let script = script("option name MultiPV type spin default 1 min 1 max 2", &go);
    let mut engine = start(&script, Timeouts::default()).unwrap();
    let game = Game::new(Chess::new());
    let moves = game.position().legal_moves().into_iter().filter(|&legal| uci(legal) != "e2e4").collect();
    assert_eq!(summary(&engine.lines(&game, &Limits { moves, ..depth(6) }, 1).unwrap()), ["g1f3 scores +0.28"]);
    let three = engine.lines(&game, &depth(6), 3).unwrap();
    assert_eq!(summary(&three), ["e2e4 scores +0.30", "g1f3 scores +0.28", "c2c4 scores +0.25"]);
}

#[test]
fn a_move_that_ends_the_game_needs_no_search() {
    let mut engine = start(&script("", "echo bestmove h1h2"), Timeouts::default()).unwrap();
    let game = Game::new(parse_fen("k7/8/1K6/8/8/8/8/2Q4R w - -").unwrap());
    let moves = ["c1c7", "h1h8"].map(|name| parse_uci_move(game.position(), name).unwrap()).to_vec();
    let records = engine.lines(&game, &Limits { moves, ..depth(6) }, 2).unwrap();
    assert_eq!(summary(&records), ["h1h8 mates in 1", "c1c7 scores +0.00"]);
}

#[test]
fn a_choice_with_only_a_bound_is_scored_by_another_search() {
    let go = "case $position in
        *d2d4) echo info score cp -35 pv d7d5; echo bestmove d7d5;;
        *) echo info score cp 20 pv e2e4; echo info score cp 900 lowerbound pv d2d4; echo bestmove d2d4;;
    esac";
    let mut engine = start(&script("", go), Timeouts::default()).unwrap();
    assert_eq!(summary(&engine.lines(&Game::new(Chess::new()), &depth(6), 1).unwrap()), ["d2d4 scores +0.35"]);
}

#[test]
fn an_engine_that_ignores_a_node_limit_is_stopped() {
    let go = "echo info nodes 5000 score cp 7 pv e2e4; read -r word; [ $word = stop ] && echo bestmove e2e4";
    let mut engine = start(&script("", go), Timeouts::default()).unwrap();
    let limits = Limits { nodes: Some(1000), ..Limits::default() };
    assert_eq!(summary(&engine.lines(&Game::new(Chess::new()), &limits, 1).unwrap()), ["e2e4 scores +0.07"]);
}

#[test]
fn the_start_and_the_first_search_may_be_slow_but_not_a_later_search() {
    let script = "read -r uci; sleep 1; echo uciok
        read -r new; read -r ready; sleep 1; echo readyok
        read -r position; read -r go; sleep 1; echo bestmove e2e4
        while read -r line; do :; done";
    let mut engine = start(script, Timeouts { grace: Duration::from_millis(500), ..Timeouts::default() }).unwrap();
    let limits = Limits { move_time: Some(Duration::from_millis(1)), ..Limits::default() };
    let game = Game::new(Chess::new());
    assert_eq!(uci(engine.lines(&game, &limits, 1).unwrap()[0].first()), "e2e4");
    assert!(matches!(
        engine.lines(&game, &limits, 1),
        Err(EngineError::Process(ProcessError::Silent("bestmove", 0, _)))
    ));
}

#[test]
fn an_engine_that_answers_but_never_reads_is_given_up() {
    let timeouts = Timeouts { grace: Duration::from_millis(500), ..Timeouts::default() };
    let mut engine = start("echo uciok; exec yes readyok", timeouts).unwrap();
    let error = (0..1_000_000).find_map(|_| engine.new_game().err());
    assert!(matches!(error, Some(EngineError::Process(ProcessError::Deaf(_)))), "{error:?}");
}
