//! The ideas of `torres explain`.

mod common;

use common::*;
use serde_json::Value;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position, Square, fen::Fen, san::SanPlus, uci::UciMove};

/// Model-labelled. Each line has a name, a FEN, the right move, a wrong one, and words of which one must be said.
const LESSONS: &str = include_str!("data/lessons.tsv");
const FORK: &str = "r3k3/8/8/3N4/8/8/P4PPP/4K3 w";

fn ideas(arguments: &[&str]) -> Vec<Value> {
    json(&[&["explain", "--nodes", "100000"], arguments].concat())["ideas"].as_array().unwrap().clone()
}

/// The position and the moves with each square's bits flipped by `mask`: 7 mirrors, and 56 swaps the colours.
fn image(position: &Chess, moves: [&str; 2], mask: u32) -> Vec<String> {
    let mut setup = position.to_setup(EnPassantMode::Legal);
    if mask & 7 != 0 {
        setup.board.flip_horizontal();
        setup.castling_rights.clear();
    }
    if mask & 56 != 0 {
        setup.mirror();
    }
    let mut arguments = vec![Fen::try_from_setup(setup).unwrap().to_string()];
    for text in moves {
        let legal = text.parse::<SanPlus>().unwrap().san.to_move(position).unwrap();
        let UciMove::Normal { from, to, promotion } = UciMove::from_standard(legal) else { unreachable!() };
        let [from, to] = [from, to].map(|square| Square::new(u32::from(square) ^ mask));
        arguments.push(UciMove::Normal { from, to, promotion }.to_string());
    }
    arguments
}

/// Those of five men are left to CI, as their tables take long to solve.
#[test]
fn lessons_are_taught_on_either_wing_and_for_either_colour() {
    let mut taught = 0;
    for line in LESSONS.lines().skip(1) {
        let [name, fen, right, wrong, words] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let position: Chess = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
        let masks: &[u32] = match position.board().occupied().count() {
            5 => &[],
            _ if position.castles().any() => &[0, 56],
            _ => &[0, 7, 63],
        };
        for &mask in masks {
            let arguments = image(&position, [right, wrong], mask);
            let ideas = ideas(&Vec::from_iter(arguments.iter().map(String::as_str)));
            let said = ideas.iter().map(|idea| idea["text"].as_str().unwrap().replace('-', ".")).collect::<String>();
            assert!(words.split('|').any(|word| said.contains(word)), "{name}, {arguments:?}: {said}");
            taught += 1;
        }
    }
    assert!(taught > 70, "{taught}");
}

#[test]
fn an_idea_names_its_men_and_what_it_wins() {
    let fork = &ideas(&[FORK, "Nc7+", "Ke2", "--no-cache"])[0];
    assert_eq!(fork["text"], "Nc7+ forks the king and the rook on a8, and wins the rook.");
    assert_eq!((&fork["theme"], &fork["about"]), (&"fork".into(), &"best".into()));
    assert_eq!(fork["squares"], serde_json::json!(["c7", "a8", "e8"]));
}

#[test]
fn a_pattern_that_wins_nothing_is_not_named() {
    for (fen, moves, theme) in [
        // The bishop takes the knight.
        ("r3k3/8/1b6/3N4/8/8/P4PPP/4K3 w", ["Nc7+", "Ke2"], "fork"),
        // The pawn on f2 is pinned, so the knight has g3.
        ("4r1k1/pp2bppp/1qp1p3/4P2n/2P5/P4N1P/1PQB1PP1/3R2K1 w", ["g4", "Kh1"], "trappedPiece"),
        // The king can walk out of the checks by c6.
        ("1r6/8/8/1K5p/R1P2k2/7P/8/8 w", ["Kc6", "Ka6"], "perpetualCheck"),
        // With the bishop on a dark square, the corner is no refuge.
        ("8/4k3/8/7P/5K2/4B3/8/8 b", ["Kf7", "Ke6"], "wrongBishop"),
        // A pawn on the second rank has a move to spare, so the opposition holds nothing.
        ("8/4k3/8/8/4K3/8/4P3/8 b", ["Ke6", "Kd6"], "opposition"),
    ] {
        let ideas = ideas(&[fen, moves[0], moves[1]]);
        assert!(!ideas.iter().any(|idea| idea["theme"] == theme), "{fen}: {ideas:?}");
    }
}

#[test]
fn a_guard_behind_the_attacker_is_a_guard() {
    let ideas = ideas(&["4r1k1/2q3r1/2N1p3/1P4R1/3P2b1/4Q2P/8/5RK1 b", "Kh8"]);
    assert!(!ideas.iter().any(|idea| idea["text"].as_str().unwrap().contains("unguarded bishop on g4")), "{ideas:?}");
}

#[test]
fn what_the_worse_move_allows_is_told_and_its_line_says_how_it_ends() {
    // The second run reads the cache, which holds no table of three men.
    let cache = Scratch::new();
    let [solved, saavedra] =
        [(); 2].map(|()| json(&["explain", "8/2P5/8/8/3r4/8/2K5/k7 w", "c8=R", "c8=Q", "--cache", &cache.path("c")]));
    assert_eq!(solved, saavedra);
    let allowed = saavedra["ideas"].as_array().unwrap().iter().find(|idea| idea["about"] == "other").unwrap();
    assert_eq!((&allowed["theme"], &saavedra["other"]["end"]), (&"stalemate".into(), &"stalemate".into()));
    let reti = json(&["explain", "7K/8/k1P5/7p/8/8/8/8 w", "Kg7", "Kh7"]);
    assert_eq!(reti["ideas"][0]["theme"], "twoAims");
    assert!(reti["best"]["end"].as_str().unwrap().contains("draw"), "{reti}");
}

#[test]
fn the_page_annotate_and_the_explain_option_say_the_same() {
    let (scratch, sentence) = (Scratch::new(), "Nc7+ forks the king and the rook on a8");
    stdout(&["explain", FORK, "Nc7+", "Ke2", "--depth", "6", "--html", &scratch.path("page.html")]);
    assert!(scratch.read("page.html").contains(sentence) && scratch.read("page.html").contains("rotate("));
    let game = scratch.write("game.pgn", format!("[FEN \"{FORK}\"]\n\n1. Ke2 *\n"));
    let annotated = stdout(&["annotate", &game, "--depth", "6"]).replace('\n', " ");
    assert!(annotated.contains("Better was Nc7+, which forks the king and the rook on a8"), "{annotated}");
    assert!(
        converse(&format!("setoption name Explain value true\nposition fen {FORK}\ngo depth 6\n")).contains(sentence)
    );
}

#[test]
fn a_reason_separates_the_moves_and_holds_to_the_end_of_its_line() {
    for (fen, moves, unsaid) in [
        // The fork trick gives the piece back.
        ("r1bqk1nr/pppp1ppp/2n5/2b1N3/4P3/2N5/PPPP1PPP/R1BQKB1R b KQkq", ["Nxe5", "Qf6"], "wins the knight"),
        // The pawn queens after either move.
        ("8/8/8/8/4b3/8/6pk/4K3 w", ["Kd2", "Ke2"], "g1=Q"),
        // Nothing is counted on a mated board.
        ("6k1/R7/6PP/6K1/8/8/8/1r6 w", ["Ra8+", "h7+"], "#, "),
    ] {
        let page = stdout(&["explain", fen, moves[0], moves[1]]);
        assert!(!page.split("Lines from").next().unwrap().contains(unsaid), "{page}");
    }
}

#[test]
fn the_short_comment_starts_from_the_refutation() {
    for (fen, played, start) in [
        (
            "3k3r/1pp5/p2p4/4p3/q3P1r1/5Q2/PPP5/1K1R1R2 b - - 0 26",
            "Qxe4",
            "Qxe4 ignores a threat: 27. Qf6+ forks the king",
        ),
        ("1r3r2/pp1k2p1/2pbR2p/8/1P1p4/P2P1B2/2P1RPPP/2K5 w", "g3", "g3 stops guarding the bishop on f3: 1... Rxf3"),
        ("3r1rk1/6p1/2Q1b1qp/1p6/p3N2P/P2P4/1PP2PP1/2KR3R b", "Bd5", "Bd5 uncovers the queen on g6: 2. Qxg6"),
        ("8/3r1k2/8/5p2/P4P2/3RK3/8/8 b", "Rxd3+", "Rxd3+ trades into a pawn ending that is proven lost"),
    ] {
        let comment = json(&["explain", fen, played, "--men", "4"])["comment"].to_string();
        assert!(comment[1..].starts_with(start) && comment.contains(" Better was "), "{comment}");
    }
}

#[test]
fn with_no_move_given_the_rival_is_a_natural_mistake_and_other_defences_are_shown() {
    let answer = json(&["explain", "8/8/8/4k3/8/8/4PK2/8 w"]);
    assert_eq!((&answer["best"]["san"], &answer["other"]["result"]), (&"Ke3".into(), &"draw".into()));
    let defences = answer["defences"].as_array().unwrap();
    assert!(
        defences.len() > 1 && defences.iter().all(|line| line.as_str().unwrap().starts_with("1. Ke3 K")),
        "{answer}"
    );
    // Every other move that gives away the win hangs the rook.
    assert_eq!(json(&["explain", "8/8/8/8/8/2k5/8/KR6 w"])["other"]["result"], "win");
}

#[test]
fn among_equal_moves_the_methods_is_recommended_for_either_colour() {
    for (fen, rank, sequel) in
        [("4k3/7R/r7/3KP3/8/8/8/8 b", '6', "2. e6 R"), ("8/8/8/8/1pk5/7R/6r1/1K6 w", '3', "1... b3 2. R")]
    {
        let answer = json(&["explain", fen]);
        let (best, method) = (answer["best"]["line"].as_str().unwrap(), &answer["ideas"][0]);
        assert!(answer["best"]["san"].as_str().unwrap().ends_with(rank) && method["theme"] == "philidor", "{answer}");
        assert!(
            method["text"].as_str().unwrap().contains(sequel) && best.starts_with(method["line"].as_str().unwrap())
        );
    }
}
