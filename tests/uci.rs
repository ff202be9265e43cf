//! The protocol, through the real binary.

mod common;

use common::*;

#[test]
fn a_piped_search_finishes_and_an_endless_one_stops() {
    let output = converse("go depth 5\ngo infinite\ngo ponder wtime 100000\ngo\n");
    assert!(output.contains("info depth 5 "));
    assert_eq!(best_moves(&output).len(), 4);
}

#[test]
fn a_proven_mate_comes_with_its_whole_line() {
    let output =
        converse(&format!("setoption name UCI_ShowWDL value true\nposition fen {MATE_IN_15}\ngo wtime 0 btime 0\n"));
    let info = output.lines().next().unwrap();
    assert!(info.contains("score mate 15 wdl 1000 0 0 ") && !info.contains("tbhits 0"), "{info}");
    assert_eq!(info.split(" pv ").nth(1).unwrap().split(' ').count(), 29);
}

#[test]
fn multipv_gives_a_full_ordered_set() {
    for position in ["startpos".to_owned(), format!("fen {MATE_IN_15}")] {
        let output = converse(&format!("setoption name multipv value 4\nposition {position}\ngo nodes 5000\n"));
        let ranks: Vec<&str> =
            output.lines().filter_map(|line| line.split(" multipv ").nth(1)?.split(' ').next()).collect();
        assert!(!ranks.is_empty() && ranks.chunks(4).all(|set| set == ["1", "2", "3", "4"]), "{output}");
    }
}

#[test]
fn pondering_and_infinite_analysis_wait_to_be_released() {
    let mut engine = Live::start();
    for (go, release) in [("go ponder wtime 900 btime 900", "ponderhit"), ("go infinite", "stop")] {
        engine.ask(&format!("position fen {MATE_IN_2}\n{go}"), "info depth");
        assert!(!engine.ask("isready", "readyok").contains("bestmove"));
        assert!(["c3b3", "c3c2"].contains(&best_moves(&engine.ask(release, "bestmove"))[0]));
    }
}

#[test]
fn commands_sent_without_waiting_each_get_their_own_answer() {
    let output = converse(&format!("stop\ngo infinite\nstop\nposition fen {MATE_IN_2} moves c3c2 a1a2\ngo depth 9\n"));
    assert_eq!(best_moves(&output)[1], "h4a4");
}

#[test]
fn a_bad_position_is_never_answered_with_the_last_good_one() {
    let overlong = format!("startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(60_000));
    for (bad, cause) in
        [("startpos moves e2e5", "e2e5"), ("fen", "FEN"), ("startpos e2e4", "e2e4"), (&overlong, "limit")]
    {
        let output = converse(&format!("position fen {MATE_IN_2}\nposition {bad}\ngo depth 1\n"));
        assert!(best_moves(&output) == ["0000"] && output.contains(cause), "{output}");
    }
}

#[test]
fn a_users_text_cannot_become_protocol() {
    let output = converse("setoption name Hash value 1\rbestmove a1a1 pv e2e4 score\nsetoption name Hash value 0\n");
    assert!(output.lines().all(|line| line.starts_with("info string Hash takes a number from 1 to 4096")), "{output}");
    assert!(!output.contains(['\r']) && !output.contains(" pv "));
}

#[test]
fn diagnostics_grade_each_move_and_keep_a_tally_for_the_game() {
    let go = format!("position fen {MATE_IN_2}\ngo depth 1\n");
    let output = converse(&format!("{go}debug on\n{go}{go}ucinewgame\nsetoption name PlayMode value network\n{go}"));
    let reports: Vec<&str> = output.lines().filter(|line| line.starts_with("info string diagnostics: K")).collect();
    assert_eq!(reports.len(), 3, "{output}");
    for (report, tally) in reports.iter().zip(["1/1", "2/2", "1/1"]) {
        assert!(report.contains("table king") && report.contains(&format!("preferred piece {tally}")), "{report}");
    }
}

/// The bytes of a shipped model, with one piece of text replaced by another as long.
fn altered(model: &str, from: &str, to: &str) -> Vec<u8> {
    let mut bytes = std::fs::read(format!("{}/models/{model}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let at = bytes.windows(from.len()).rposition(|window| window == from.as_bytes()).unwrap();
    bytes[at..at + to.len()].copy_from_slice(to.as_bytes());
    bytes
}

#[test]
fn an_unusable_model_gets_a_message_and_the_embedded_one_stays() {
    let folder = tempfile::tempdir().unwrap();
    let whole = altered("category-sigmoid.onnx", "sigmoid", "sigmoid");
    for (bytes, cause) in [
        (None, "cannot read it"),
        (Some(whole[..whole.len() / 2].to_vec()), "not a usable ONNX model"),
        (Some(Vec::new()), "not a usable ONNX model"),
        (Some(altered("category-sigmoid.onnx", "sigmoid", "policy ")), "shape [N, 24], not [1, 2]"),
        (Some(altered("category-sigmoid.onnx", "torres.kind", "torres.mind")), "must set torres.kind"),
        (Some(vec![0; 17 << 20]), "limit of 16 MiB"),
    ] {
        let path = folder.path().join("my model.onnx");
        bytes.iter().for_each(|bytes| std::fs::write(&path, bytes).unwrap());
        let option = format!("setoption name WeightsFile value {}", path.display());
        let output = converse(&format!("{option}\ndebug on\nposition fen {MATE_IN_2}\ngo depth 1\n"));
        assert!(output.contains(cause) && output.contains("(king); table king"), "{cause}: {output}");
    }
}

#[test]
fn a_users_own_model_takes_over() {
    let ask = |option: &str| {
        let output = converse(&format!("{option}\ndebug on\nposition fen {MATE_IN_15}\ngo depth 1\n"));
        output.lines().filter(|line| line.starts_with("info string")).collect::<String>()
    };
    let own =
        ask(&format!("setoption name WeightsFile value {}/models/category-softmax.onnx", env!("CARGO_MANIFEST_DIR")));
    assert_eq!(own, ask("setoption name Network value softmax"));
    assert_ne!(own, ask("setoption name WeightsFile value"));
}

#[test]
fn a_depth_past_the_limit_is_cut_with_a_message() {
    let output = converse("position fen k7/8/8/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 96 90\ngo depth 101\n");
    assert!(output.contains("limit of 100 plies") && output.contains("info depth 100 "), "{output}");
}

#[test]
fn a_comment_is_left_out_when_the_clock_has_no_time_for_it() {
    let go =
        |clock| converse(&format!("setoption name Explain value true\nposition fen {MATE_IN_15}\ngo wtime {clock}\n"));
    assert!(go(60_000).contains("why: "));
    assert!(go(2).contains("too little time") && !go(2).contains("why: "));
}

#[cfg(target_os = "linux")]
#[test]
fn the_engine_plays_on_with_what_memory_and_threads_the_system_gives() {
    let input = "setoption name Hash value 4096\nucinewgame\nsetoption name Threads value 256\n\
        setoption name CachePath value off\nposition fen 8/8/8/3k4/8/8/8/KBN5 w - - 0 1\ngo depth 1\n";
    let script = "ulimit -v 900000; printf %s \"$1\" | \"$0\"";
    let output = text(&std::process::Command::new("sh").args(["-c", script, BINARY, input]).output().unwrap().stdout);
    assert!(output.contains("the system refuses 4096 MiB") && best_moves(&output).len() == 1, "{output}");
}
