//! The search beyond the tables, through the real binary: threads, limited strength, Chess960 and `bench`.

mod common;

use common::*;

const CHESS960: &str = "1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w";

/// The output without the fields that tell the time.
fn untimed(output: &str) -> Vec<&str> {
    let words: Vec<&str> = output.split_whitespace().collect();
    words.windows(2).filter(|pair| !["nps", "time"].contains(&pair[0])).map(|pair| pair[1]).collect()
}

#[test]
fn one_thread_repeats_itself_at_a_depth_and_at_a_node_count() {
    for go in ["go depth 9\n", "go nodes 20000\n"] {
        let search = format!("ucinewgame\nposition startpos moves d2d4 g8f6\n{go}");
        let output = converse(&search.repeat(2));
        let (first, second) = output.split_at(output.rfind("info depth 1 ").unwrap());
        assert_eq!(untimed(first), untimed(second));
    }
}

#[test]
fn several_threads_find_a_mate_and_obey_stop() {
    let mut engine = Live::start();
    let position = "position fen r6k/6pp/8/6N1/2Q5/8/5PPP/6K1 w - - 0 1";
    let output = engine.ask(&format!("setoption name Threads value 3\n{position}\ngo mate 4"), "bestmove");
    assert!(output.contains("score mate 4 ") && best_moves(&output) == ["g5f7"], "{output}");
    engine.ask("position startpos\ngo infinite", "info depth 5 ");
    assert_eq!(best_moves(&engine.ask("stop", "bestmove")).len(), 1);
}

#[test]
fn a_shallow_search_finds_the_fork_by_underpromotion() {
    let position = "position fen 8/3q1P1k/8/8/8/8/P7/K7 w - - 0 1";
    let no_proof = "setoption name TableMen value 3\nsetoption name ProofTime value 0";
    assert_eq!(best_moves(&converse(&format!("{no_proof}\n{position}\ngo depth 8\n"))), ["f7f8n"]);
}

#[test]
fn a_limited_strength_leaves_the_tables_alone_until_it_is_lifted() {
    let go = format!("position fen {MATE_IN_15}\ngo movetime 5000\n");
    let limited = format!("setoption name UCI_Elo value 1400\nsetoption name UCI_LimitStrength value true\n{go}");
    let output = converse(&format!("{limited}setoption name UCI_LimitStrength value false\n{go}"));
    let (weak, strong) = output.split_once("bestmove").unwrap();
    assert!(weak.lines().all(|line| line.contains("score cp") && line.contains("tbhits 0 ")), "{weak}");
    assert!(strong.contains("score mate 15 "), "{strong}");
}

#[test]
fn chess960_castles_as_the_king_taking_its_rook() {
    let on = "setoption name UCI_Chess960 value true\n";
    for rights in ["KQkq", "GBgb"] {
        let position = format!("position fen {CHESS960} {rights} - 0 1 moves f1b1\ngo depth 2 searchmoves f8g8\n");
        assert_eq!(best_moves(&converse(&format!("{on}{position}"))), ["f8g8"]);
        assert_eq!(best_moves(&converse(&position)), ["0000"]);
    }
    let position = "position startpos moves e2e4 e7e5 g1f3 b8c6 f1c4 f8c5\ngo depth 2 searchmoves e1h1\n";
    assert_eq!(best_moves(&converse(&format!("{position}{on}{position}"))), ["e1g1", "e1h1"]);
}

#[test]
fn the_tables_know_the_castling_of_chess960() {
    let fen = "8/8/8/8/8/8/3k4/RK6 w Q - 0 1";
    let castles = |listing: serde_json::Value| listing["moves"].as_array().unwrap().iter().any(|m| m["san"] == "O-O-O");
    assert!(!castles(json(&["probe", "--chess960", fen])), "the king would land in check");
    let fen = "4k3/8/8/8/8/8/8/RK6 w A - 0 1";
    assert!(castles(json(&["probe", "--chess960", fen])) && !castles(json(&["probe", fen])));
    assert!(text(&run(&["probe", fen]).stderr).contains("--chess960"));
    let game = stdout(&["probe", "--chess960", "--pgn", fen]);
    assert!(game.contains("[Variant \"Chess960\"]") && game.contains('#'), "{game}");
}

#[test]
fn explain_and_suite_play_chess960_with_either_engine() {
    let (fen, scratch) = (format!("{CHESS960} KQkq - 0 1"), Scratch::new());
    let suite = scratch.write("a.epd", "2rkr3/2p1p3/8/8/8/8/8/RK6 w A - bm O-O-O;\n");
    for engine in [&[][..], &["--engine", BINARY]] {
        let flags = [&["--chess960", "--depth", "4"], engine].concat();
        let explanation = stdout(&[&["explain", &fen, "O-O-O", "f1g1"], &flags[..]].concat());
        assert!(explanation.contains("1. O-O-O ") && explanation.contains("1. O-O "), "{explanation}");
        assert!(stdout(&[&["suite", &suite], &flags[..]].concat()).contains("passed 1 of 1"));
    }
}

#[test]
fn annotate_reviews_a_whole_game_by_its_own_search_unless_told_not_to() {
    let scratch = Scratch::new();
    let file = scratch.write("a.pgn", "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n");
    assert_eq!(stdout(&["annotate", &file, "--json", "--no-search"]), "");
    let output = stdout(&["annotate", &file]).replace('\n', " ");
    assert!(output.contains("Nf6 $4") && output.contains("Nf6 ignores the threat of mate: 4. Qxf7#"), "{output}");
    assert!(!output.contains("Bc4 $4"), "{output}");
}

#[test]
fn bench_ends_as_openbench_reads_it_and_always_counts_the_same() {
    let [first, second] = [(); 2].map(|()| stdout(&["bench", "--depth", "5"]));
    let words: Vec<&str> = first.split_whitespace().collect();
    assert!(matches!(words[..], [nodes, "nodes", _, "nps"] if nodes.parse::<u64>().unwrap() > 1000), "{first}");
    assert!(second.starts_with(&format!("{} nodes", words[0])));
}

#[test]
fn samples_follow_from_their_seed_resume_and_overwrite_nothing() {
    let scratch = Scratch::new();
    for source in [["--nodes", "50"], ["--ending", "KPK"]] {
        let [first, again, other] = [("a", "1"), ("b", "1"), ("c", "2")].map(|(name, seed)| {
            let path = scratch.path(&format!("{name}{}", source[1]));
            let arguments = ["samples", &path, "--count", "100", "--men", "3", "--seed", seed, source[0], source[1]];
            stdout(&arguments);
            assert!(refusal(&arguments).contains(&path));
            std::fs::read(path).unwrap()
        });
        assert!(first == again && first != other && first.len() % 138 == 0 && first.len() >= 100 * 138);
        let resume =
            |path| ["samples", path, "--count", "100", "--men", "3", "--seed", "1", source[0], source[1], "--resume"];
        let (cut, notes) =
            (scratch.write("cut", &first[..90 * 138 + 7]), scratch.write("notes", "Dear diary. ".repeat(50)));
        stdout(&resume(&cut));
        assert!(std::fs::read(&cut).unwrap() == first);
        assert!(refusal(&resume(&notes)).contains("not a file of samples") && scratch.read("notes").len() == 600);
    }
}
