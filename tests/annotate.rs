//! `torres annotate`

mod common;

use common::*;

fn game(fen: &str, moves: &str) -> String {
    format!("[Event \"Test\"]\n[SetUp \"1\"]\n[FEN \"{fen}\"]\n\n{moves} *\n\n")
}

#[test]
fn only_mistakes_are_marked_and_a_second_pass_adds_nothing() {
    let scratch = Scratch::new();
    let sound = [game(MATE_IN_15, "1. Kb2 {mine} (1. Rb2 $2)"), game(MATE_IN_15, "1. Re1")].concat();
    let games = [sound.clone(), game(MATE_IN_15, "1. Rb2 {slow}"), game("k7/8/K7/8/8/8/8/2R5 w - - 0 1", "1. Rb1")];
    let output = stdout(&["annotate", &scratch.write("a.pgn", games.concat())]);
    let marked = output.strip_prefix(&sound).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    for part in ["Rb2 $6", "{slow}", "mates in 15; Rb2 takes 17.", "Rb1 $4", "Rb1 is stalemate.", "(1. Rc8#)"] {
        assert!(marked.contains(part), "{part}: {marked}");
    }
    assert_eq!(stdout(&["annotate", &scratch.write("b.pgn", &output)]), output);
}

#[test]
fn a_broken_game_is_reported_and_kept_while_the_others_go_on() {
    let scratch = Scratch::new();
    let broken = game(MATE_IN_15, "1. Qh5");
    let output = run(&["annotate", &scratch.write("a.pgn", broken.clone() + &game(MATE_IN_15, "1. Rb2"))]);
    let (games, messages) = (text(&output.stdout), text(&output.stderr));
    assert!(games.starts_with(&broken) && games.contains("$6"), "{games}");
    assert!(messages.contains("game 1, line 5") && messages.contains("Qh5"), "{messages}");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn an_engine_judges_the_rest_of_the_game() {
    let scratch = Scratch::new();
    let file = scratch.write("a.pgn", "1. e4 e5 2. Ba6 Nxa6 *\n");
    assert_eq!(stdout(&["annotate", &file, "--json"]), "");
    let remark = json(&["annotate", &file, "--engine", BINARY, "--depth", "5"]);
    assert_eq!((&remark["ply"], &remark["other"]["san"]), (&3.into(), &"Ba6".into()));
}
