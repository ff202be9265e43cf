//! Holds the sources against each other, and the rules layer against the tables' exact account of the same rules.

use std::{path::PathBuf, time::Duration};

use shakmaty::{Chess, Color, EnPassantMode, Move, Position, Setup};
use torres_rules::{Game, fen, from_setup, parse_move, random_position};
use torres_tablebase::{Cancel, Dtz, Wdl};

use crate::{
    judge::{Plies, Values},
    testing::{TABLES, game, tables_of},
    *,
};

const ENDINGS: [&str; 8] = ["KRKN", "KQKR", "KBNK", "KRKP", "KPKP", "KPPK", "KKPP", "KQKP"];

fn patient() -> Patience {
    Patience { proof_time: Duration::MAX, proof_work: Some(100_000), ..Patience::for_tables(Wait::Briefly) }
}

/// A random position, often late on the clock, after moves that often go back and forth. Best moves are favoured, so
/// that the repeated positions lie on the winner's way.
fn random_game(ending: &str, rng: &mut fastrand::Rng) -> Game {
    let start = random_position(&ending.parse().unwrap(), Color::from_white(rng.bool()), rng);
    let distance = TABLES.probe_dtz(&start).unwrap().plies().unwrap_or(0);
    let at_the_edge = (102 - rng.u32(..12)).saturating_sub(distance);
    let halfmoves = [0, rng.u32(..101), at_the_edge][rng.usize(..3)];
    let mut game = Game::new(from_setup(Setup { halfmoves, ..start.to_setup(EnPassantMode::Legal) }).unwrap());
    for _ in 0..rng.usize(..11) {
        let quiet = Vec::from_iter(game.position().legal_moves().into_iter().filter(|legal| !legal.is_zeroing()));
        let last_own = game.moves().iter().rev().nth(1);
        let back = quiet.iter().find(|legal| last_own.is_some_and(|last| is_reverse(**legal, *last)));
        let best = TABLES.best_moves(&game).unwrap().into_iter().find(|legal| quiet.contains(legal));
        let chosen = match rng.u32(..10) {
            ..6 if back.is_some() => back.copied(),
            ..9 if best.is_some() => best,
            _ => rng.choice(quiet),
        };
        let Some(legal) = chosen else { break };
        game.play(legal);
    }
    game
}

fn is_reverse(one: Move, other: Move) -> bool {
    one.from() == Some(other.to()) && other.from() == Some(one.to())
}

#[derive(Debug, Default)]
struct Tally {
    moves: usize,
    proven: usize,
    /// Moves that are proven draws only because of the clock or a repetition.
    by_clock: usize,
    by_repetition: usize,
}

/// No bound may contradict the tables, and no safest move may fall below what the answer has proven.
fn hold_against_tables(game: &Game, fifty_move_rule: bool, answer: &Answer, tally: &mut Tally) {
    let oracle = Oracle::new(TABLES.clone()).with_fifty_move_rule(fifty_move_rule);
    let truth = oracle.ask(game, &patient());
    let place = format!("{} after {:?}, rule {fifty_move_rule}", fen(game.start()), game.moves());
    let allows = |bounds: Bounds, outcome| bounds.at_least <= outcome && outcome <= bounds.at_most;
    assert!(allows(answer.bounds, truth.bounds.exact().unwrap()), "{} in {place}", answer.bounds);
    assert_eq!(answer.moves.len(), truth.moves.len());
    assert_eq!(answer.open.is_some(), answer.moves.iter().any(|proven| proven.verdict.is_none()), "{place}");
    for proven in &answer.moves {
        let due = truth.of(proven.legal).unwrap();
        assert!(allows(proven.bounds, due.bounds.exact().unwrap()), "{proven:?}, not {due:?}, in {place}");
        let is_drawn = proven.bounds == Outcome::Draw.into();
        let is_won_afresh = TABLES.probe_wdl_after_zeroing(game.after(proven.legal).position()) != Ok(Wdl::Draw);
        tally.moves += 1;
        tally.proven += usize::from(proven.verdict.is_some());
        tally.by_clock += usize::from(is_drawn && due.wdl() != Some(Wdl::Draw));
        tally.by_repetition += usize::from(is_drawn && due.wdl() == Some(Wdl::Draw) && is_won_afresh);
    }
    let sure = Bounds::of_best(answer.moves.iter().map(|proven| proven.bounds)).at_least;
    for legal in answer.safest() {
        assert!(truth.of(legal).unwrap().bounds.at_least >= sure, "{legal} in {place}");
    }
}

/// Asks the same seeded games of whoever `ask` stands for. It returns `None` for a game that is not for it.
fn sample(games: usize, ask: impl Fn(&Game, bool) -> Option<Answer>) -> Tally {
    let mut rng = fastrand::Rng::with_seed(20);
    let mut tally = Tally::default();
    for ending in ENDINGS.iter().cycle().take(games) {
        let game = random_game(ending, &mut rng);
        let fifty_move_rule = rng.u32(..8) > 0;
        if !game.position().legal_moves().is_empty()
            && let Some(answer) = ask(&game, fifty_move_rule)
        {
            hold_against_tables(&game, fifty_move_rule, &answer, &mut tally);
        }
    }
    tally
}

/// The tables' values, with as little detail as some Syzygy files have.
enum Coarse {
    Rounded,
    ResultsOnly,
}

impl Values for Coarse {
    fn wdl(&self, position: &Chess) -> Result<Wdl, Obstacle> {
        Ok(TABLES.probe_wdl_after_zeroing(position)?)
    }

    fn plies(&self, position: &Chess) -> Result<Plies, Obstacle> {
        let plies = TABLES.probe_dtz(position)?.plies().unwrap();
        let least = (plies - 1) | 1;
        match self {
            Self::Rounded => Ok(Plies { least: least.min(plies), most: least + 1 }),
            Self::ResultsOnly => Err(Obstacle::Files("there are no distances".into())),
        }
    }
}

#[test]
fn rounded_or_missing_distances_give_bounds_that_hold_under_any_clock_and_repetitions() {
    for (values, least_percent) in [(Coarse::Rounded, 90), (Coarse::ResultsOnly, 30)] {
        let tally = sample(400, |game, rule| {
            let oracle = Oracle::new(TABLES.clone()).with_fifty_move_rule(rule);
            oracle.ask_values(game, &game.position().legal_moves(), &patient(), &values, Source::Syzygy).ok()
        });
        assert!(100 * tally.proven > least_percent * tally.moves, "{tally:?}");
        assert!(tally.by_clock > 25 && tally.by_repetition > 25, "{tally:?}");
    }
}

#[test]
fn the_prover_gives_bounds_that_hold_under_any_clock_and_repetitions() {
    let oracle = Oracle::new(tables_of(3));
    let tally = sample(800, |game, rule| Some(oracle.with_fifty_move_rule(rule).ask(game, &patient())));
    assert!(2 * tally.proven > tally.moves && tally.by_clock > 10 && tally.by_repetition > 10, "{tally:?}");
}

fn syzygy_folder() -> PathBuf {
    std::env::var_os("SYZYGY_PATH").expect("SYZYGY_PATH names a folder").into()
}

/// With tables of three men only, so that the files answer for four.
fn with_files(extensions: &[&str]) -> Oracle {
    let mut files = Syzygy::default();
    for path in Syzygy::files_in(&syzygy_folder()).unwrap() {
        if extensions.iter().any(|wanted| path.extension().unwrap() == *wanted) {
            files.add_file(&path).unwrap();
        }
    }
    Oracle::new(tables_of(3)).with_files(Some(files))
}

#[test]
#[ignore = "needs the four-man Syzygy files in SYZYGY_PATH"]
fn syzygy_files_give_bounds_that_hold_under_any_clock_and_repetitions() {
    for (extensions, least_percent) in [(&["rtbw", "rtbz"][..], 90), (&["rtbw"], 30)] {
        let oracle = with_files(extensions);
        let tally = sample(1_500, |game, rule| {
            let answer = oracle.with_fifty_move_rule(rule).ask(game, &patient());
            assert_eq!(answer.source, Some(Source::Syzygy));
            Some(answer)
        });
        assert!(100 * tally.proven > least_percent * tally.moves, "{tally:?}");
        assert!(tally.by_clock > 100 && tally.by_repetition > 100, "{tally:?}");
    }
}

#[test]
#[ignore = "needs the four-man Syzygy files in SYZYGY_PATH"]
fn the_safest_moves_by_syzygy_files_win_a_won_game_against_the_longest_defence() {
    let oracle = with_files(&["rtbw", "rtbz"]);
    let mut rng = fastrand::Rng::with_seed(21);
    let mut won = 0;
    for ending in ENDINGS.repeat(25) {
        let mut game = random_game(ending, &mut rng);
        if oracle.ask(&game, &patient()).bounds != Outcome::Win.into() {
            continue;
        }
        let winner = game.position().turn();
        while !game.is_over(true) {
            game.play(rng.choice(oracle.ask(&game, &patient()).safest()).unwrap());
        }
        assert!(game.position().is_checkmate() && game.position().turn() != winner, "{game:?}");
        won += 1;
    }
    assert!(won > 30, "{won}");
}

#[test]
#[ignore = "needs the four-man Syzygy files in SYZYGY_PATH"]
fn a_rounded_distance_at_the_edge_of_the_clock_is_only_a_bound() {
    let answer = with_files(&["rtbw", "rtbz"]).ask(&game("5n2/8/1R6/8/8/6K1/2k5/8 w - - 90 100", ""), &patient());
    assert_eq!(answer.bounds.to_string(), "at least a draw");
    assert_eq!(answer.open, Some(Obstacle::Rules));
    assert!(matches!(answer.moves[0].dtz, Some(Dtz::Win(_))));
}

#[test]
fn a_game_that_is_over_needs_no_source() {
    let oracle = Oracle::new(tables_of(3));
    for (fen, moves, outcome) in [
        ("k7/1Q6/1K6/8/8/8/8/7r b", "", Outcome::Loss),
        ("k7/2Q5/1K6/8/8/8/8/6NN b", "", Outcome::Draw),
        ("8/8/8/3k4/8/8/r7/1K2Q3 w - - 100 90", "", Outcome::Draw),
        ("8/8/8/3k4/8/8/r7/1K2Q3 w", "e1f1 a2a3 f1e1 a3a2 e1f1 a2a3 f1e1 a3a2", Outcome::Draw),
    ] {
        let answer = oracle.ask(&game(fen, moves), &Patience::at_hand());
        assert_eq!((answer.bounds, answer.source, answer.open), (outcome.into(), Some(Source::Rules), None), "{fen}");
        assert!(answer.moves.iter().all(|proven| proven.bounds == outcome.into()));
    }
}

#[test]
fn the_result_of_some_moves_is_not_given_as_the_positions() {
    let oracle = Oracle::new(TABLES.clone());
    let patience = Patience { proof_work: None, ..patient() };
    for (fen, drawing) in [("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w", "Ka2"), ("8/8/8/8/8/2k5/8/KR6 w", "Rb3")] {
        let game = game(fen, "");
        let answer = oracle.ask_among(&game, &[parse_move(game.position(), drawing).unwrap()], &patience);
        assert_eq!(answer.moves[0].bounds, Outcome::Draw.into());
        assert_eq!(answer.bounds.at_most, Outcome::Win, "{fen}");
    }
}

#[test]
fn an_open_answer_names_the_work_that_would_improve_it() {
    let oracle = Oracle::new(tables_of(5));
    let stop = Cancel::new();
    stop.cancel();
    let stopped = Patience { stop, proof_time: Duration::MAX, ..Patience::for_tables(Wait::Fully) };
    for (fen, next) in [
        ("8/8/8/3k4/8/8/r7/1K2Q3 w", Some(Work::QuickSolve)),
        ("8/8/8/3k4/8/8/r7/1K2QR2 w", Some(Work::LongSolve)),
        ("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w", Some(Work::Proof)),
        ("r3k3/8/8/3N4/8/8/P4PPP/4K3 w", Some(Work::Proof)),
        ("r3k2r/8/8/3N4/8/8/P4PPP/4K2R w", None),
    ] {
        for patience in [&Patience::at_hand(), &stopped] {
            let answer = oracle.ask(&game(fen, ""), patience);
            assert_eq!((answer.bounds, answer.next), (Bounds::OPEN, next), "{fen}");
            assert!(answer.open.is_some() && answer.trouble.is_empty());
        }
    }
}
