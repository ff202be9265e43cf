use std::time::Duration;

use shakmaty::{Color, EnPassantMode, Move, Position};
use torres_rules::{Game, fen, from_setup, men, parse_uci_move, random_position, san};
use torres_tablebase::{Cache, Tablebase};

use super::{node::Node, numbers::ProofSearch, plan::Plan, scope::*, slice::read_table, *};
use crate::{
    Answer, Oracle, Patience, Source, Wait,
    testing::{TABLES, game, tables_of},
};

const WORK: u64 = 200_000;

/// An oracle whose prover reads the tables of four men.
fn oracle() -> Oracle {
    Oracle::new(TABLES.clone())
}

fn patience(work: u64, thoroughness: u64) -> Patience {
    Patience { proof_time: Duration::MAX, proof_work: Some(work), thoroughness, ..Patience::for_tables(Wait::Briefly) }
}

fn prove_among(oracle: &Oracle, game: &Game, moves: &[Move], work: u64) -> Answer {
    oracle.ask_among(game, moves, &patience(work, 0))
}

fn prove_within(oracle: &Oracle, game: &Game, work: u64) -> Answer {
    oracle.ask(game, &patience(work, u64::MAX))
}

fn prove(game: &Game) -> Answer {
    prove_within(&oracle(), game, 10 * WORK)
}

fn named(game: &Game, proof: &Answer, outcome: Outcome) -> Vec<String> {
    let moves = proof.moves.iter().filter(|proven| proven.bounds == outcome.into());
    moves.map(|proven| san(game.position(), proven.legal)).collect()
}

/// How many positions of a slice reach the goal by the prover and by the table. It fails if one does by the first alone.
fn hold_against_table(position: &Chess, claim: Claim, scope: Scope, store: &mut Store) -> [usize; 2] {
    let effort = Oracle::new(tables_of(3)).effort(&patience(u64::MAX, 0));
    let (slice, _) = claim.locate(position, None).unwrap();
    let mut counts = [0; 2];
    for turn in Color::ALL.into_iter().filter(|_| slice.has_wins()) {
        let wanted = vec![(Node::new(slice.clone(), claim.goal, scope), turn)];
        let solved = Plan::new(&effort, u64::MAX).of(store, wanted).unwrap().run(store).unwrap().remove(0);
        let truth = read_table(&TABLES, &slice, turn, claim.goal == Goal::Hold, &effort.stop).unwrap();
        let [solved, truth] = [&*solved, &truth].map(|plane| {
            let mut bytes = Vec::new();
            plane.write(slice.grids(), &mut bytes).unwrap();
            bytes
        });
        // With us to move, a plane has the positions that miss the goal.
        let (fewer, more) = if turn == claim.goal.us() { (&truth, &solved) } else { (&solved, &truth) };
        assert!(fewer.iter().zip(more).all(|(fewer, more)| fewer & !more == 0), "{claim:?} in {slice}, {scope}");
        for (count, bytes) in counts.iter_mut().zip([fewer, more]) {
            *count += bytes.iter().map(|byte| byte.count_ones() as usize).sum::<usize>();
        }
    }
    counts
}

#[test]
fn with_no_limits_whole_slices_equal_the_tables_and_with_any_they_claim_no_more() {
    let widest =
        Scope { ration: UNRATIONED, movers: 3, answer: scope::Answer::Any, is_thorough: true, ..Scope::NARROWEST };
    let (mut rng, mut store, mut limited) = (fastrand::Rng::with_seed(25), Store::default(), 0);
    let endings = ["KRKN", "KQKB", "KBBK", "KRKP", "KQKP", "KBKP", "KNPK", "KPKP", "KPPK"];
    let random = endings.map(|ending| random_position(&ending.parse().unwrap(), Color::White, &mut rng));
    // En passant for either side, and as the only move.
    let special = ["8/8/8/8/1p6/8/P7/K6k w", "8/2p5/8/1P6/8/8/5k2/7K b"].map(|fen| game(fen, "").position().clone());
    for position in random.iter().chain(&special) {
        for claim in Claim::ALL {
            let [fewer, more] = hold_against_table(position, claim, widest, &mut store);
            assert_eq!(fewer, more, "{claim:?} in {}", fen(position));
            let answer = rng.choice([scope::Answer::Capture, scope::Answer::Force]).unwrap();
            let scope = Scope { ration: rng.u8(..3), movers: rng.u8(..3), answer, ..Scope::NARROWEST };
            let [fewer, more] = hold_against_table(position, claim, scope, &mut store);
            limited += usize::from(fewer < more);
        }
    }
    assert!(limited > 5, "{limited}");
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

#[test]
fn no_bound_contradicts_the_tables() {
    let (mut rng, prover) = (fastrand::Rng::with_seed(13), Oracle::new(tables_of(3)));
    for (ending, count) in [("KPvKP", 200), ("KPPvK", 100), ("KRvKP", 100), ("KBPvK", 50)] {
        let mut exact = 0;
        for _ in 0..count {
            let position = random_position(&ending.parse().unwrap(), Color::from_white(rng.bool()), &mut rng);
            let mut setup = position.to_setup(EnPassantMode::Legal);
            setup.halfmoves = if rng.bool() { 0 } else { rng.u32(80..100) };
            exact += usize::from(check(&prover, &Game::new(from_setup(setup).unwrap())));
        }
        assert!(exact * 10 > count * 7, "{exact} of {count} in {ending}");
    }
}

/// The file has a seeded sample of five men, with the results of the tables that the prover is denied here.
#[test]
fn no_bound_contradicts_the_five_man_tables() {
    let (lines, prover, mut exact) = (include_str!("../../tests/data/five-men.tsv").lines(), oracle(), 0);
    for line in lines.clone() {
        let (fen, result) = line.split_once('\t').unwrap();
        let truth = [Outcome::Loss, Outcome::Draw, Outcome::Win].into_iter().find(|truth| truth.to_string() == result);
        let bounds = prover.ask(&game(fen, ""), &patience(WORK, 0)).bounds;
        assert!((bounds.at_least..=bounds.at_most).contains(&truth.unwrap()), "{bounds} in {line}");
        exact += usize::from(bounds.exact().is_some());
    }
    assert!(exact * 10 > lines.count() * 7, "{exact}");
}

/// With no slice to read, it has only the rules and the tables of three men.
#[test]
fn the_search_proves_only_true_claims_and_its_trees_come_back_from_their_bytes() {
    let (mut rng, mut proven) = (fastrand::Rng::with_seed(26), [0; 4]);
    let effort = Oracle::new(tables_of(3)).effort(&patience(u64::MAX, 0));
    for ending in ["KPvKP", "KQvKR", "KRvKP", "KQvKQ", "KQvKP", "KRvKN"].repeat(25) {
        let position = random_position(&ending.parse().unwrap(), Color::from_white(rng.bool()), &mut rng);
        let truth = Bounds::from(Outcome::of(TABLES.probe_wdl(&position).unwrap(), true));
        for claim in Claim::ALL {
            let Some(steps) = ProofSearch::new(claim, &effort).prove(&Store::default(), &position, 10_000) else {
                continue;
            };
            assert_eq!(
                claim.verdict(position.turn().fold_wb(truth, -truth)),
                Some(true),
                "{claim:?} in {}",
                fen(&position)
            );
            let copy = tree::from_bytes(&tree::to_bytes(&steps, &position).unwrap(), claim, &position).unwrap();
            assert!(steps.iter().all(|(position, step)| step.moves(position) == copy[position].moves(position)));
            proven[claim.index()] += 1;
        }
    }
    assert!(proven.iter().all(|&count| count > 3), "{proven:?}");
}

#[test]
fn the_search_proves_a_perpetual_check_with_more_pieces_than_a_slice_can_have() {
    let (effort, store) = (oracle().effort(&patience(u64::MAX, 0)), Store::default());
    let perpetual = game("6k1/6p1/8/7Q/8/8/qrr5/7K w", "");
    let proves = |goal| {
        ProofSearch::new(Claim { side: Color::White, goal }, &effort)
            .prove(&store, perpetual.position(), WORK)
            .is_some()
    };
    assert_eq!([proves(Goal::Hold), proves(Goal::Win)], [true, false]);
}

/// The position's own slice costs too much, and no search finds the mate with bishop and knight.
#[test]
fn a_slice_is_solved_where_the_search_is_stuck() {
    let fork = game("q3k3/8/8/1N6/8/8/7K/2B5 w", "");
    let proof = prove_within(&Oracle::new(tables_of(3)), &fork, 3 * WORK);
    assert_eq!(named(&fork, &proof, Outcome::Win), ["Nc7+"]);
}

/// Each round's search goes on from the last, with whatever slices its snags have left in the store.
#[test]
fn searches_that_go_on_with_the_slices_of_their_snags_contradict_no_table() {
    let (mut rng, mut later_proofs) = (fastrand::Rng::with_seed(27), 0);
    let effort = Oracle::new(tables_of(3)).effort(&patience(u64::MAX, 0));
    for ending in ["KPvKP", "KRvKP", "KBPvK", "KNPvK", "KPPvK"].repeat(12) {
        let position = random_position(&ending.parse().unwrap(), Color::from_white(rng.bool()), &mut rng);
        let truth = Bounds::from(Outcome::of(TABLES.probe_wdl(&position).unwrap(), true));
        for claim in Claim::ALL {
            let (mut search, mut store) = (ProofSearch::new(claim, &effort), Store::default());
            for round in 0..4 {
                if search.prove(&store, &position, 6_000).is_some() {
                    let verdict = claim.verdict(position.turn().fold_wb(truth, -truth));
                    assert_eq!(verdict, Some(true), "{claim:?} in {}", fen(&position));
                    later_proofs += usize::from(round > 0 && store.bytes() > 0);
                    break;
                }
                for snag in search.snags() {
                    let (slice, point) = claim.locate(&snag.position, None).unwrap();
                    let node =
                        Node::new(slice, claim.goal, Scope { ration: UNRATIONED, movers: 1, ..Scope::NARROWEST });
                    let plan = Plan::new(&effort, u64::MAX).of(&mut store, vec![(node, point.turn)]);
                    plan.unwrap().run(&mut store).unwrap();
                }
            }
        }
    }
    assert!(later_proofs > 3, "{later_proofs}");
}

#[test]
fn a_plane_that_has_proven_a_position_is_dropped_last() {
    let (effort, mut store) = (oracle().effort(&patience(u64::MAX, 0)), Store::default());
    let claim = Claim { side: Color::White, goal: Goal::Win };
    let [older, newer] =
        ["8/8/8/8/8/k7/5PP1/7K w", "8/8/8/8/8/k7/6PP/7K w"].map(|fen| game(fen, "").position().clone());
    for position in [&older, &newer] {
        let node = Node { slice: claim.locate(position, None).unwrap().0, goal: claim.goal, scope: Scope::TABLE };
        Plan::new(&effort, u64::MAX).of(&mut store, vec![(node, Color::White)]).unwrap().run(&mut store).unwrap();
    }
    assert!(store.proves(claim, &older));
    store.shrink_to(store.bytes() - 1);
    assert_eq!([&older, &newer].map(|position| store.proves(claim, position)), [true, false]);
}

#[test]
fn en_passant_and_stalemate_are_played_by_the_rules() {
    for fen in [
        "8/8/8/8/1p6/8/P7/K6k w",
        "8/8/8/8/Pp6/8/8/K6k b - a3",
        "8/2p5/8/1P6/8/8/5k2/7K b",
        "k7/2K5/8/8/1p6/8/P7/8 w",
        "7k/5P2/5K2/7p/8/8/8/8 w",
    ] {
        assert!(check(&Oracle::new(tables_of(3)), &game(fen, "")), "{fen}");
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
    assert_eq!(prove_among(&oracle(), &breakthrough, &[offer], u64::MAX).bounds, Outcome::Win.into());
}

/// The winner plays the first of the safest moves, and the loser at random among those that keep its men longest.
#[test]
fn a_proven_win_is_played_through_the_promotion_into_the_tables() {
    let mut rng = fastrand::Rng::with_seed(4);
    for start in
        ["8/8/3k4/2p1p3/2P1P3/3K4/8/2B5 w - - 60 90", "8/8/1k6/1P6/2P5/3BK3/8/5b2 b", "8/5k1P/8/6P1/p7/1pK5/p4P2/8 w"]
    {
        let (oracle, mut game) = (oracle(), game(start, ""));
        while men(game.position()) > 4 && !game.position().is_checkmate() {
            let legal = if game.position().turn().is_white() {
                let answer = oracle.ask(&game, &patience(u64::MAX, 0));
                assert_eq!(
                    (answer.bounds, answer.source),
                    (Outcome::Win.into(), Some(Source::Prover)),
                    "{}",
                    fen(game.position())
                );
                answer.safest()[0]
            } else {
                let mut moves = game.position().legal_moves();
                rng.shuffle(&mut moves);
                moves.into_iter().max_by_key(|&legal| game.after(legal).position().capture_moves().is_empty()).unwrap()
            };
            game.play(legal);
            assert!(!game.is_drawn_by_rule(true) && game.moves().len() < 400);
        }
        let for_white = |answer: Answer| game.position().turn().fold_wb(answer.bounds, -answer.bounds);
        assert_eq!(for_white(oracle.ask(&game, &patience(0, 0))), Outcome::Win.into());
    }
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
fn a_right_to_castle_is_never_taken_for_none() {
    // Only castling saves the rook and mates.
    let castling = game("8/8/8/8/8/8/6p1/R3K1k1 w Q", "");
    let answer = prove_within(&Oracle::new(tables_of(3)), &castling, WORK);
    let truth = oracle().ask(&castling, &patience(0, 0));
    for proven in &answer.moves {
        let due = truth.of(proven.legal).unwrap().bounds.at_least;
        assert!((proven.bounds.at_least..=proven.bounds.at_most).contains(&due), "{proven:?}");
    }
    assert_eq!(answer.bounds, truth.bounds);
}

#[test]
fn a_search_can_read_the_slices_that_are_ready() {
    let (oracle, fine) = (oracle(), game("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w", ""));
    let broken_in = game("8/2k5/3p4/p2P1K2/P2P1P2/8/8/8 b", "");
    assert_eq!(oracle.peek_proof(broken_in.position()), None);
    prove_within(&oracle, &fine, 10 * WORK);
    assert_eq!(oracle.peek_proof(broken_in.position()), Some(Outcome::Loss));
}

#[test]
fn a_proof_by_slices_or_by_search_comes_back_from_the_cache_unless_its_files_are_damaged() {
    comes_back_from_the_cache("8/8/4B3/1P3P2/3b4/6k1/8/7K w", "KB");
    comes_back_from_the_cache("6k1/1p6/1P2P1p1/pK6/5P2/8/8/8 w", "tree-");
}

fn comes_back_from_the_cache(fen: &str, prefix: &str) {
    let folder = tempfile::tempdir().unwrap();
    let mut options = TABLES.options();
    options.cache = Some(folder.path().into());
    let game = game(fen, "");
    let ask = |work| {
        let patience = Patience { wait: Wait::Fully, ..patience(work, 0) };
        Oracle::new(Tablebase::with_options(options.clone())).ask(&game, &patience).bounds.exact()
    };
    assert_eq!([ask(0), ask(u64::MAX), ask(0)], [None, Some(Outcome::Win), Some(Outcome::Win)]);
    assert!(Cache::at(folder.path()).proofs().unwrap().0 > 0);
    let mut names =
        std::fs::read_dir(folder.path()).unwrap().flatten().map(|file| file.file_name().into_string().unwrap());
    assert!(names.any(|name| name.starts_with(prefix) && name.contains(".proof.")));
    for file in std::fs::read_dir(folder.path()).unwrap().flatten() {
        if file.file_name().to_string_lossy().contains(".proof.") {
            let mut bytes = std::fs::read(file.path()).unwrap();
            *bytes.last_mut().unwrap() ^= 1;
            std::fs::write(file.path(), bytes).unwrap();
        }
    }
    assert_eq!(ask(0), None);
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
        let proof = prove_within(&Oracle::new(Tablebase::with_options(options)), game, work);
        assert_eq!((proof.bounds, proof.open.clone()), (Bounds::OPEN, Some(cause)));
        assert_eq!(proof.safest().len(), proof.moves.len());
    }
}

/// With pawns that mirror each other, one node holds the wins of both sides.
#[test]
fn a_win_stays_proven_where_another_move_loses_in_the_same_slice() {
    let (prover, tables) = (Oracle::new(tables_of(3)), oracle());
    for fen in ["8/8/8/1K1p4/3P2k1/8/8/8 b", "8/8/1K6/3p4/3P4/6k1/8/8 w", "8/8/2K5/4p3/4P1k1/8/8/8 w"] {
        let game = game(fen, "");
        let truth = tables.ask(&game, &Patience::for_tables(Wait::Briefly));
        for _ in 0..2 {
            let proof = prove_within(&prover, &game, 10 * WORK);
            assert_eq!(proof.source, Some(Source::Prover));
            for due in &truth.moves {
                assert_eq!(proof.of(due.legal).unwrap().bounds, due.bounds, "{} in {fen}", due.legal);
            }
        }
    }
}
