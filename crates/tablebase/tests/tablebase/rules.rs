//! The clock, castling and repetition.

use torres_tablebase::{
    Game, Metric, Verdict,
    shakmaty::{CastlingMode, EnPassantMode, Move, Position},
};

use crate::common::*;

fn best(game: &Game, fifty_move_rule: bool) -> (Verdict, Vec<String>) {
    let tablebase = TABLES.with_fifty_move_rule(fifty_move_rule);
    let moves =
        tablebase.best_moves(game).unwrap().into_iter().map(|legal| legal.to_uci(CastlingMode::Standard).to_string());
    (tablebase.probe_game(game, Metric::Dtm).unwrap().moves()[0].verdict, moves.collect())
}

#[test]
fn the_clock_decides_to_the_ply() {
    let at = |clock: u32, rule| best(&game(&format!("k7/8/2K5/8/8/8/8/7R w - - {clock} 80"), ""), rule).0;
    assert_eq!(at(97, true), Verdict::Mates(3));
    for clock in [98, 99, 100, 101, u32::MAX] {
        assert_eq!(at(clock, true), Verdict::Draw);
        assert_eq!(at(clock, false), Verdict::Mates(3));
    }
    assert_eq!(best(&game("k7/8/1K6/8/8/8/8/7R w - - 99 80", ""), true), (Verdict::Mates(1), vec!["h1h8".into()]));
    assert_eq!(best(&game("k7/8/1K6/8/8/8/8/7R w - - 100 80", ""), true).0, Verdict::Draw);
}

#[test]
fn lines_under_the_clock_are_legal_and_as_long_as_claimed() {
    let mut rng = fastrand::Rng::with_seed(4);
    let (mut mates, mut wins) = (0, 0);
    for (name, metric) in
        ["KQKR", "KRKP", "KPK", "KRKN", "KPKP"].repeat(40).into_iter().zip([Metric::Dtm, Metric::Dtz].repeat(100))
    {
        let mut setup = random_position(&ending(name), &mut rng).to_setup(EnPassantMode::Legal);
        setup.halfmoves = rng.u32(60..100);
        let game = Game::new(legal(setup).unwrap());
        let mut probe = TABLES.probe_game(&game, metric).unwrap();
        for first in probe.moves().to_vec() {
            let (line, mut end) = (probe.line(first).unwrap(), game.position().clone());
            for &legal in &line {
                assert!(end.halfmoves() < 100);
                end = after(&end, legal);
            }
            match first.verdict {
                Verdict::Mates(plies) | Verdict::Mated(plies) => {
                    assert!(end.is_checkmate() && line.len() == plies as usize, "{}", fen(game.position()));
                    mates += 1;
                }
                Verdict::Wins(plies) | Verdict::Loses(plies) => {
                    assert!((end.halfmoves() == 0 || end.is_checkmate()) && line.len() == plies as usize);
                    wins += 1;
                }
                Verdict::Draw => assert_eq!(line, [first.legal]),
            }
        }
    }
    assert!(mates > 100 && wins > 100, "{mates} mates, {wins} other wins");
}

#[test]
fn castling_counts() {
    assert_eq!(best(&game("8/6k1/8/8/8/8/8/4K2R w K - 0 1", ""), true), (Verdict::Mates(19), vec!["e1g1".into()]));
    assert!(best(&game("8/6k1/8/8/8/8/8/4K2R w - - 0 1", ""), true).0 < Verdict::Mates(19));
}

#[test]
fn values_with_castling_rights_follow_from_their_successors() {
    let mut rng = fastrand::Rng::with_seed(5);
    for start in ["4k3/8/8/8/8/8/1P6/4K2R w K", "r3k3/8/8/8/8/8/8/4K2R w Kq", "4k3/8/8/p7/P7/8/8/4K2R w K"] {
        for _ in 0..300 {
            let mut position = position(start);
            while let Some(legal) = rng.choice(position.legal_moves()).filter(|_| position.castles().any()) {
                assert_follows_from_successors(&position);
                position = after(&position, legal);
            }
        }
    }
}

/// Every line is followed to its end in the real game, so none may run into a third repetition.
#[test]
fn mating_lines_avoid_the_positions_seen_twice() {
    let mut lengthened = 0;
    for (start, moves) in [
        ("4k3/8/8/8/8/8/8/1N2K2R w K - 0 1", "b1c3 e8d8 c3b1 d8e8 b1c3 e8d8"),
        ("1k6/8/1K6/8/8/8/8/2R5 b - - 0 1", "b8a8 c1b1 a8b8 b1c1 b8a8 c1b1 a8b8"),
        ("8/8/8/3k4/8/8/8/RR4K1 w - - 0 1", "a1a4 d5e5 a4a1 e5d5 a1a4 d5e5"),
        ("8/8/8/3k4/8/8/8/KBN5 w - - 0 1", "a1b2 d5d6 b2a1 d6d5 a1b2 d5d6 b2a1"),
        ("4k3/8/4K3/4P3/8/8/8/8 w - - 0 1", "e6d6 e8d8 d6e6 d8e8 e6d6 e8d8"),
        ("8/k7/3p4/3P2K1/2P5/8/8/8 w - - 0 1", "g5f6 a7b6 f6g5 b6a7 g5f6 a7b6"),
    ] {
        let game = game(start, moves);
        let fresh = TABLES.probe_game(&game.position().clone().into(), Metric::Dtm).unwrap();
        let mut probe = TABLES.probe_game(&game, Metric::Dtm).unwrap();
        for first in probe.moves().to_vec() {
            lengthened += usize::from(!fresh.moves().contains(&first));
            let mut end = game.clone();
            for legal in probe.line(first).unwrap() {
                assert!(!end.is_over(true), "{start}");
                end.play(legal);
            }
            assert_eq!(end.position().is_checkmate(), first.verdict != Verdict::Draw, "{start}");
        }
    }
    assert!(lengthened >= 5, "{lengthened}");
}

#[test]
fn a_lost_side_takes_the_third_repetition() {
    let shuffle = game("1k6/8/1K6/8/8/8/8/2R5 b - - 0 1", "b8a8 c1b1 a8b8 b1c1 b8a8 c1b1 a8b8 b1c1");
    assert_eq!(best(&shuffle, true).0, Verdict::Draw);
    let earlier = game("8/8/8/3k4/8/8/8/R5K1 w - - 0 1", "a1a2 d5e5 a2a1 e5d5 a1a2 d5e5 a2a1");
    assert_eq!(best(&earlier, true), (Verdict::Draw, vec!["e5d5".into()]));
}

#[test]
fn a_repetition_takes_no_solve() {
    let game = game("8/8/8/3k4/8/8/8/KBN5 w - - 0 1", "a1a2 d5d6 a2a1 d6d5 a1a2 d5d6");
    let tablebase = tablebase(|_| ());
    tablebase.solve(&[ending("KBNK")]).unwrap();
    assert_eq!(tablebase.solved_only().probe_game(&game, Metric::Dtm).unwrap().moves()[0].verdict, Verdict::Mates(59));
}

#[test]
fn a_distance_that_avoids_mirror_images_too_is_never_shorter_than_the_exact_one() {
    let mut rng = fastrand::Rng::with_seed(22);
    let mut lengthened = 0;
    for name in ["KBNK", "KQKR", "KRKN"].repeat(8) {
        let mut game = Game::new(random_position(&ending(name), &mut rng));
        // Best moves, each taken back by both sides, leave repeated positions on the way to the win.
        for _ in 0..2 {
            let mut played = Vec::new();
            for ply in 0..4 {
                let moves = TABLES.probe_game(&game, Metric::Dtz).unwrap().moves().to_vec();
                let undoes = |legal: &Move| {
                    ply < 2
                        || played.get(ply - 2).is_some_and(|done: &Move| {
                            (done.from(), Some(done.to())) == (Some(legal.to()), legal.from())
                        })
                };
                let Some(legal) =
                    moves.iter().map(|probed| probed.legal).find(|legal| !legal.is_zeroing() && undoes(legal))
                else {
                    break;
                };
                if game.seen_twice().all(|seen| *seen != after(game.position(), legal)) {
                    played.push(legal);
                    game.play(legal);
                }
            }
        }
        let drawn = Vec::from_iter(game.seen_twice().cloned());
        for probed in
            TABLES.probe_game(&game, Metric::Dtz).unwrap().moves().iter().filter(|probed| !probed.legal.is_zeroing())
        {
            let child = after(game.position(), probed.legal);
            let Some(bound) = TABLES.probe_dtz_avoiding(&child, &drawn).unwrap().plies() else { continue };
            assert!(probed.dtz.unwrap().plies().is_some_and(|exact| exact <= bound + 1), "{}", fen(&child));
            lengthened += usize::from(TABLES.probe_dtz(&child).unwrap().plies() < Some(bound));
        }
    }
    assert!(lengthened > 5, "{lengthened}");
}
