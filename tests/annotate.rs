//! `torres annotate`

mod common;

use common::*;

fn game(fen: &str, moves: &str) -> String {
    format!("[Event \"Test\"]\n[SetUp \"1\"]\n[FEN \"{fen}\"]\n\n{moves} *\n\n")
}

/// From `MATE_IN_15`.
const HANGS: &str = "1. Rb5 Kc6 2. Ka2";
const SCHOLARS_MATE: &str = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n";

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn only_mistakes_are_marked_and_a_second_pass_adds_nothing() {
    let scratch = Scratch::new();
    let games = [game(MATE_IN_15, "1. Rb2 {slow} (1. Rb3 $2)"), game("k7/8/K7/8/8/8/8/2R5 w - - 0 1", "1. Rb1")];
    let file = scratch.write("a.pgn", games.concat() + SCHOLARS_MATE);
    for flags in [&[][..], &["--no-search"]] {
        let output = stdout(&[&["annotate", &file], flags].concat());
        for part in ["1. Rb2 {slow} {[%eval #16]}", "Rb1 $4 {[%eval 0.00]} {Torres: Rb1 is stalemate: ", "(1. Rc8#)"] {
            assert!(on_one_line(&output).contains(part), "{part}: {output}");
        }
        assert_eq!(stdout(&[&["annotate", &scratch.write("b.pgn", &output)], flags].concat()), output);
    }
    let slower = on_one_line(&stdout(&["annotate", &file, "--mark-slower"]));
    assert!(slower.contains("Rb2 $6") && slower.contains("Rb2 still wins, but takes 17 moves to mate."), "{slower}");
}

#[test]
fn a_slow_move_is_marked_where_it_risks_the_fifty_moves() {
    let late = |clock: u32| stdout_of(&game(&format!("8/8/3k4/8/8/8/8/KR6 w - - {clock} 90"), "90. Rb2"), &[]);
    assert!(late(60).contains("Rb2 $6") && late(60).contains("fifty-move rule"), "{}", late(60));
    assert!(!late(40).contains('$') && late(68).contains("Rb2 $4"));
}

fn stdout_of(games: &str, flags: &[&str]) -> String {
    let scratch = Scratch::new();
    on_one_line(&stdout(&[&["annotate", &scratch.write("a.pgn", games)], flags].concat()))
}

#[test]
fn a_review_draws_the_graph_and_arrows_and_ends_with_a_summary() {
    let output = stdout_of(SCHOLARS_MATE, &[]);
    assert_eq!(output.matches("[%eval ").count(), 6);
    for part in ["Nf6 $4 {[%eval #1]}", ",Rh5f7] [%csl Re8] [%torres note]}", "Accuracy: White ", "moment: 3... Nf6??"]
    {
        assert!(output.contains(part), "{part}: {output}");
    }
    assert_eq!(stdout_of(SCHOLARS_MATE, &["--threads", "1"]), output);
}

#[test]
fn one_player_is_reviewed_with_either_colour() {
    let scratch = Scratch::new();
    let named = |white: &str, black: &str| format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{SCHOLARS_MATE}");
    let file =
        scratch.write("a.pgn", named("Lopez, R", "Greco, G") + &named("Greco, G", "Lopez, R") + &named("A", "B"));
    let output = run(&["annotate", &file, "--player", "greco"]);
    let (games, messages) = (text(&output.stdout), text(&output.stderr));
    assert!(games.matches("$4").count() == 1 && games.ends_with(&named("A", "B")), "{games}");
    assert!(messages.contains("greco: accuracy") && messages.contains("in 2 games, with 1 ??"), "{messages}");
    assert!(messages.contains("Missed most: ") && messages.contains("the opponent's threats (1)"), "{messages}");
    // A later review of the other side adds its own notes.
    let both = stdout(&["annotate", &scratch.write("b.pgn", &games), "--side", "Black"]);
    assert_eq!(both.matches("Nf6 $4").count(), 3);
    let unknown = run(&["annotate", &file, "--player", "Morphy"]);
    assert!(!unknown.status.success() && text(&unknown.stderr).contains("no game has the player 'Morphy'"));
}

#[test]
fn a_broken_game_is_reported_and_kept_while_the_others_go_on() {
    let scratch = Scratch::new();
    let broken = game(MATE_IN_15, "1. Qh5");
    let output = run(&["annotate", &scratch.write("a.pgn", broken.clone() + &game(MATE_IN_15, HANGS))]);
    let (games, messages) = (text(&output.stdout), text(&output.stderr));
    assert!(games.starts_with(&broken) && games.contains("Ka2 $4"), "{games}");
    assert!(messages.contains("game 1, line 5") && messages.contains("Qh5"), "{messages}");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn an_engine_judges_the_rest_of_the_game() {
    let scratch = Scratch::new();
    let file = scratch.write("a.pgn", "1. e4 e5 2. Ba6 Nxa6 *\n");
    assert_eq!(stdout(&["annotate", &file, "--json", "--no-search"]), "");
    let remark = json(&["annotate", &file, "--engine", BINARY, "--depth", "5"]);
    assert_eq!((&remark["ply"], &remark["other"]["san"]), (&3.into(), &"Ba6".into()));
}

/// The plies that are marked.
fn marked(games: &str, flags: &[&str]) -> Vec<u64> {
    let scratch = Scratch::new();
    let output = stdout(&[&["annotate", &scratch.write("a.pgn", games), "--json", "--mark-slower"], flags].concat());
    let ply = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["ply"].as_u64().unwrap();
    output.lines().map(ply).collect()
}

#[test]
fn moves_on_both_sides_of_a_null_move_are_judged() {
    assert_eq!(marked(&game(MATE_IN_15, "1. ♖b1-b2 ± --"), &[]), [1]);
    assert_eq!(marked(&game("k7/8/K7/8/8/8/8/2R5 b - - 0 1", "1... Z0 2. Rb1"), &[]), [2]);
}

#[test]
fn only_a_note_of_ours_spares_a_move() {
    assert_eq!(marked(&game(MATE_IN_15, "1. Rb2 {Carlos Torres: \"oops\"}"), &[]), [1]);
    assert_eq!(marked(&game(MATE_IN_15, "1. Rb2?! {Torres: too slow} (1. Re1)"), &[]), [1]);
    assert!(marked(&game(MATE_IN_15, "1. Rb2 {In any words [%torres note]}"), &[]).is_empty());
}

#[test]
fn a_win_that_is_let_go_by_rule_is_marked() {
    let engine = ["--engine", BINARY, "--depth", "4"];
    let board = "8/5ppk/7p/8/8/8/5PPP/1RN3K1";
    let repeats = game(&format!("{board} b - - 0 1"), "1... Kg6 2. Ra1 Kh7 3. Rb1 Kg6 4. Ra1 Kh7 5. Rb1");
    assert!(marked(&repeats, &engine).contains(&8));
    let scratch = Scratch::new();
    let output = stdout(&[&["annotate", &scratch.write("a.pgn", &repeats)], &engine[..]].concat());
    assert!(output.contains("5. Rb1 $4") && output.replace('\n', " ").contains("by threefold repetition."), "{output}");
    assert!(marked(&output, &engine).is_empty());
    // The move lets the defender complete the repetition, or the fifty moves.
    let allows = game(&format!("{board} w - - 0 1"), "1. Ra1 Kg6 2. Rb1 Kh7 3. Ra1 Kg6 4. Rb1");
    assert!(marked(&allows, &engine).contains(&7));
    assert_eq!(marked(&game(&format!("{board} w - - 98 80"), "80. Ra1 Kg6 81. Rb1"), &engine), [1]);
}

#[cfg(unix)]
#[test]
fn the_rules_hold_with_an_engine_that_does_not_know_them() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    let hide_clock = r#"while read -r line; do echo "$line" | sed 's/ - [0-9]* / - 0 /'; done"#;
    let engine = scratch.write("engine", format!("#!/bin/sh\n{hide_clock} | '{BINARY}'\n"));
    std::fs::set_permissions(&engine, PermissionsExt::from_mode(0o755)).unwrap();
    let file = scratch.write("a.pgn", game("8/5ppk/7p/8/8/8/5PPP/1RN3K1 w - - 98 80", "80. Nd3 Kg6"));
    let remark = json(&["annotate", &file, "--engine", &engine, "--depth", "5"]);
    assert_eq!((&remark["ply"], &remark["other"]["result"]), (&1.into(), &"draw".into()));
    // Only a pawn's move keeps the win.
    assert!(remark["best"]["san"].as_str().unwrap().starts_with(['f', 'g', 'h']), "{remark}");
}

#[test]
fn play_after_a_threefold_repetition_is_judged_by_the_position() {
    let cycles = "Ka2 Kd5 Ka1 Kd6 ".repeat(4);
    let plies = marked(&game(MATE_IN_15, &cycles), &[]);
    let cycle = |first: u64| Vec::from_iter(plies.iter().filter_map(|ply| ply.checked_sub(first)).filter(|&at| at < 4));
    assert!(!cycle(1).is_empty());
    assert_eq!((cycle(9), cycle(13)), (cycle(1), cycle(1)));
}

#[test]
fn games_after_an_oversized_one_are_annotated() {
    let scratch = Scratch::new();
    let big = game(MATE_IN_15, &format!("1. Rb2 {{{}}}", "a long remark\n".repeat(400_000)));
    let output = run(&["annotate", &scratch.write("a.pgn", big.clone() + &game(MATE_IN_15, HANGS))]);
    assert!(text(output.stdout.strip_prefix(big.as_bytes()).unwrap()).contains("Ka2 $4"));
    assert!(text(&output.stderr).contains("game 1, line 1: the game is over the limit of 4 MiB"));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_closed_standard_error_loses_only_the_messages() {
    let scratch = Scratch::new();
    let file = scratch.write("a.pgn", game(MATE_IN_15, "1. Qh5") + &game(MATE_IN_15, HANGS));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = torres(&["annotate", &file]).stderr(writer).output().unwrap();
    assert!(text(&output.stdout).contains("Ka2 $4"));
    assert_eq!(output.status.code(), Some(1));
}
