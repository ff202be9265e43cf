use shakmaty::{Color, Position, Square};

use super::*;
use crate::{
    endings::{
        random_position,
        tests::{TABLES, game},
    },
    rules::{fen, san},
};

const WORK: u64 = 200_000;

fn prove_within(prover: &Prover, game: &Game, work: u64, memory_mib: usize) -> Proof {
    let effort = Effort::new(work, memory_mib, &|| false);
    prover.prove(game, &game.position().legal_moves(), &TABLES, true, &effort, u64::MAX)
}

fn prove(game: &Game) -> Proof {
    prove_within(&Prover::default(), game, 10 * WORK, 1024)
}

fn named(game: &Game, proof: &Proof, outcome: Outcome) -> Vec<String> {
    let moves = proof.moves.iter().filter(|proven| proven.bounds == outcome.into());
    moves.map(|proven| san(game.position(), proven.legal)).collect()
}

/// Holds each move's bounds against the tables, and returns whether the position's result is exact.
fn check(prover: &Prover, game: &Game) -> bool {
    let proof = prove_within(prover, game, WORK, 1024);
    for proven in &proof.moves {
        let truth = Outcome::from(-TABLES.probe_wdl(game.after(proven.legal).position()).unwrap());
        let Bounds { at_least, at_most } = proven.bounds;
        assert!((at_least..=at_most).contains(&truth), "{proven:?} in {}", fen(game.position()));
    }
    proof.bounds().exact().is_some()
}

fn sample(ending: &str, count: usize) {
    let (mut rng, prover, mut exact) = (fastrand::Rng::with_seed(13), Prover::default(), 0);
    for _ in 0..count {
        let mut setup = random_position(&ending.parse().unwrap(), Color::from_white(rng.bool()), &mut rng)
            .to_setup(shakmaty::EnPassantMode::Legal);
        setup.halfmoves = if rng.bool() { 0 } else { rng.u32(80..100) };
        exact += usize::from(check(&prover, &Game::new(crate::rules::from_setup(setup).unwrap())));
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
    let (lines, prover, mut exact) =
        (include_str!("../../tests/data/five-man-pawns.tsv").lines(), Prover::default(), 0);
    for line in lines.clone() {
        let (fen, result) = line.split_once('\t').unwrap();
        let truth = [Outcome::Loss, Outcome::Draw, Outcome::Win].into_iter().find(|truth| truth.to_string() == result);
        let bounds = prove_within(&prover, &game(fen, ""), WORK, 1024).bounds();
        assert!((bounds.at_least..=bounds.at_most).contains(&truth.unwrap()), "{bounds} in {line}");
        exact += usize::from(bounds.exact().is_some());
    }
    assert!(exact * 10 > lines.count() * 8, "{exact}");
}

#[test]
fn a_skirmish_proves_what_follows_when_both_sides_queen_or_a_queen_is_given() {
    for fen in ["8/8/4k1P1/3pp2P/8/8/8/5K2 w", "2k5/2Pp4/8/1P3p2/7K/8/8/8 w"] {
        let game = game(fen, "");
        let effort = Effort::new(10 * WORK, 1024, &|| false);
        let proof = Prover::default().prove(&game, &game.position().legal_moves(), &TABLES, true, &effort, 0);
        assert_eq!(proof.bounds(), Outcome::Win.into(), "{fen}");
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
        check(&Prover::default(), &game(fen, ""));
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
    let offer = crate::rules::parse_uci_move(breakthrough.position(), "b5b6").unwrap();
    let effort = Effort::new(u64::MAX, 1024, &|| false);
    assert_eq!(
        Prover::default().prove(&breakthrough, &[offer], &TABLES, true, &effort, 0).bounds(),
        Outcome::Win.into()
    );
}

#[test]
fn a_win_that_the_clock_or_a_repetition_may_spoil_is_not_claimed() {
    let fine = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";
    let late = prove(&game(&format!("{fine} - - 90 60"), ""));
    assert_eq!(late.bounds().to_string(), "at least a draw");
    // Kb1 would stand for the third time.
    let repeated = prove(&game("8/k7/3p4/p2P1p2/P2P1P2/8/8/1K6 b", "a7b7 b1a1 b7a7 a1b1 a7b7 b1a1 b7a7"));
    assert_eq!(repeated.bounds(), Outcome::Draw.into());
}

#[test]
fn past_a_limit_the_moves_are_open_and_the_cause_is_named() {
    let free = game("4k3/ppp5/8/8/8/8/5PPP/4K3 w", "");
    for (game, work, memory_mib, cause) in [
        (&free, 100, 1024, Shortfall::Time),
        (&free, u64::MAX, 4, Shortfall::Memory),
        (&game("4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w", ""), 1, 1024, Shortfall::Memory),
    ] {
        let proof = prove_within(&Prover::default(), game, work, memory_mib);
        assert_eq!((proof.bounds(), proof.shortfall), (Bounds::OPEN, Some(cause)));
        assert_eq!(proof.candidates().len(), proof.moves.len());
    }
}
