use std::time::Duration;

use shakmaty::{Color, Move, Position, Square};
use torres_rules::{Game, fen, from_setup, parse_uci_move, random_position, san};

use super::*;
use crate::{
    Answer, Bounds, Oracle, Outcome, Patience, Wait,
    testing::{TABLES, game},
};

const WORK: u64 = 200_000;

/// An oracle whose prover reads the tables of four men.
fn oracle() -> Oracle {
    Oracle::new(TABLES.clone())
}

/// Asks the prover, even where the tables have the position.
fn prove_among(oracle: &Oracle, game: &Game, moves: &[Move], proof_work: u64, thoroughness: u64) -> Answer {
    let patience =
        Patience { proof_time: Duration::MAX, proof_work, thoroughness, ..Patience::for_tables(Wait::Briefly) };
    oracle.ask_prover(game, moves, &patience)
}

fn prove_within(oracle: &Oracle, game: &Game, work: u64) -> Answer {
    prove_among(oracle, game, &game.position().legal_moves(), work, u64::MAX)
}

fn prove(game: &Game) -> Answer {
    prove_within(&oracle(), game, 10 * WORK)
}

fn named(game: &Game, proof: &Answer, outcome: Outcome) -> Vec<String> {
    let moves = proof.moves.iter().filter(|proven| proven.bounds == outcome.into());
    moves.map(|proven| san(game.position(), proven.legal)).collect()
}

/// Holds each move's bounds against the tables, and returns whether the position's result is exact.
fn check(prover: &Oracle, game: &Game) -> bool {
    let proof = prove_within(prover, game, WORK);
    for proven in &proof.moves {
        let truth = Outcome::of(-TABLES.probe_wdl(game.after(proven.legal).position()).unwrap(), true);
        let Bounds { at_least, at_most } = proven.bounds;
        assert!((at_least..=at_most).contains(&truth), "{proven:?} in {}", fen(game.position()));
    }
    proof.bounds.exact().is_some() || proof.moves.is_empty()
}

fn sample(ending: &str, count: usize) {
    let (mut rng, prover, mut exact) = (fastrand::Rng::with_seed(13), oracle(), 0);
    for _ in 0..count {
        let mut setup = random_position(&ending.parse().unwrap(), Color::from_white(rng.bool()), &mut rng)
            .to_setup(shakmaty::EnPassantMode::Legal);
        setup.halfmoves = if rng.bool() { 0 } else { rng.u32(80..100) };
        exact += usize::from(check(&prover, &Game::new(from_setup(setup).unwrap())));
    }
    assert!(exact * 10 > count * 7, "{exact} of {count} in {ending}");
}

#[test]
fn no_bound_contradicts_the_tables() {
    sample("KPvKP", 400);
    sample("KPPvK", 200);
}

/// The file has a seeded sample of KPPvKP and KPPPvK, with the results of the tables that the prover is denied here.
#[test]
fn no_bound_contradicts_the_five_man_tables() {
    let (lines, prover, mut exact) = (include_str!("../../tests/data/five-man-pawns.tsv").lines(), oracle(), 0);
    for line in lines.clone() {
        let (fen, result) = line.split_once('\t').unwrap();
        let truth = [Outcome::Loss, Outcome::Draw, Outcome::Win].into_iter().find(|truth| truth.to_string() == result);
        let bounds = prove_within(&prover, &game(fen, ""), WORK).bounds;
        assert!((bounds.at_least..=bounds.at_most).contains(&truth.unwrap()), "{bounds} in {line}");
        exact += usize::from(bounds.exact().is_some());
    }
    assert!(exact * 10 > lines.count() * 8, "{exact}");
}

#[test]
fn a_skirmish_proves_what_follows_when_both_sides_queen_or_a_queen_is_given() {
    for fen in ["8/8/4k1P1/3pp2P/8/8/8/5K2 w", "2k5/2Pp4/8/1P3p2/7K/8/8/8 w"] {
        let game = game(fen, "");
        let proof = prove_among(&oracle(), &game, &game.position().legal_moves(), 10 * WORK, 0);
        assert_eq!(proof.bounds, Outcome::Win.into(), "{fen}");
    }
}

#[test]
fn mirroring_a_grid_swaps_the_kings_and_turns_the_board() {
    let mut rng = fastrand::Rng::with_seed(15);
    let grid = grid::Grid::from_fn(|_| rng.u64(..).into());
    let mirrored = grid.mirrored();
    for (ours, theirs) in Square::ALL.into_iter().flat_map(|ours| Square::ALL.map(|theirs| (ours, theirs))) {
        assert_eq!(grid.contains(ours, theirs), mirrored.contains(theirs.flip_vertical(), ours.flip_vertical()));
    }
}

#[test]
fn en_passant_and_stalemate_are_played_by_the_rules() {
    for fen in [
        "8/8/8/8/1p6/8/P7/K6k w",
        "8/8/8/8/Pp6/8/8/K6k b - a3",
        "8/2p5/8/1P6/8/8/5k2/7K b",
        "k7/2K5/8/8/1p6/8/P7/8 w",
        "8/5P1k/5K2/8/8/8/8/8 w",
    ] {
        check(&oracle(), &game(fen, ""));
    }
}

#[test]
fn fine_70_is_won_by_one_move_and_the_breakthrough_by_the_middle_pawn() {
    let fine = game("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w", "");
    let proof = prove(&fine);
    assert_eq!(
        (named(&fine, &proof, Outcome::Win), named(&fine, &proof, Outcome::Draw).len()),
        (vec!["Kb1".into()], 2)
    );
    let breakthrough = game("7k/ppp5/8/PPP5/8/8/8/7K w", "");
    let offer = parse_uci_move(breakthrough.position(), "b5b6").unwrap();
    assert_eq!(prove_among(&oracle(), &breakthrough, &[offer], u64::MAX, 0).bounds, Outcome::Win.into());
}

#[test]
fn a_win_that_the_clock_or_a_repetition_may_spoil_is_not_claimed() {
    let fine = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";
    let late = prove(&game(&format!("{fine} - - 90 60"), ""));
    assert_eq!(late.bounds.to_string(), "at least a draw");
    assert_eq!(late.open, Some(Obstacle::Rules));
    // Kb1 would stand for the third time.
    let repeated = prove(&game("8/k7/3p4/p2P1p2/P2P1P2/8/8/1K6 b", "a7b7 b1a1 b7a7 a1b1 a7b7 b1a1 b7a7"));
    assert_eq!(repeated.bounds, Outcome::Draw.into());
}

#[test]
fn past_a_limit_the_moves_are_open_and_the_cause_is_named() {
    let free = game("4k3/ppp5/8/8/8/8/5PPP/4K3 w", "");
    for (game, work, memory_mib, cause) in [
        (&free, 100, 1024, Obstacle::Time),
        (&free, u64::MAX, 4, Obstacle::Memory),
        (&game("4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w", ""), 1, 1024, Obstacle::Memory),
    ] {
        let mut options = TABLES.options();
        options.memory_mib = memory_mib;
        let tables = torres_tablebase::Tablebase::with_options(options);
        let proof = prove_within(&Oracle::new(tables), game, work);
        assert_eq!((proof.bounds, proof.open.clone()), (Bounds::OPEN, Some(cause)));
        assert_eq!(proof.safest().len(), proof.moves.len());
    }
}
