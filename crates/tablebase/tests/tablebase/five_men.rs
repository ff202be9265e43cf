//! Five men, in the slices that are cheapest for what they show.

use torres_tablebase::{
    Dtm, Dtz, Metric, Verdict, Wdl,
    shakmaty::{Color, Position},
};

use crate::common::*;

/// Ronald de Man's counts take a position on a long diagonal twice, so they are a little above ours.
#[test]
fn two_bishops_against_a_knight_have_the_published_cursed_wins() {
    let tablebase = tablebase(|_| ());
    let statistics = tablebase.statistics(&[ending("KBBvKN")]).unwrap().remove(0);
    let (white, black) = (statistics.to_move.white, statistics.to_move.black);
    for (ours, published) in
        [(white.wins, 148_175_624), (white.cursed_wins, 31_000_264), (black.blessed_losses, 61_322_704)]
    {
        assert!(ours <= published && published - ours <= 13_440, "{ours}");
    }
    assert_eq!(tablebase.probe_dtz(&position("8/8/8/1B6/8/8/8/1KBk2n1 b")), Ok(Dtz::Loss(132)));
    let at = |clock| tablebase.probe_wdl(&position(&format!("B7/8/8/8/8/8/8/nKBk4 b - - {clock} 80"))).unwrap();
    assert_eq!([at(0), at(1)], [Wdl::Loss, Wdl::BlessedLoss]);

    let longest = game("8/8/8/8/8/K1B5/3n4/2k2B2 w", "");
    let best = |rule| tablebase.with_fifty_move_rule(rule).probe_game(&longest, Metric::Dtm).unwrap().moves()[0];
    assert_eq!(
        (best(true).verdict, best(true).wdl, best(true).dtm),
        (Verdict::Draw, Wdl::CursedWin, Some(Dtm::Win(155)))
    );
    assert_eq!(best(false).verdict, Verdict::Mates(155));

    let mut rng = fastrand::Rng::with_seed(1);
    for position in (0..500).map(|_| shuffled(longest.position(), &mut rng)) {
        assert_mate_follows(&tablebase, &position);
        assert_zeroing_follows(&tablebase, &position);
    }
}

#[test]
fn sampled_values_follow_from_their_successors_and_each_stage_agrees_with_the_next() {
    let mut rng = fastrand::Rng::with_seed(2);
    // A promotion beside like pieces, pieces around blocked pawns, and three pawns.
    for fen in
        ["8/1P6/8/8/k7/8/8/KNN5 w", "8/8/8/3p4/3P4/k7/8/KB6 w", "r7/8/p7/P7/8/k7/8/7K w", "8/8/3p4/3P4/8/k7/7P/K7 w"]
    {
        let (staged, start) = (tablebase(|_| ()), position(fen));
        let sample: Vec<_> = (0..1500).map(|_| shuffled(&start, &mut rng)).collect();
        let results: Vec<_> = sample.iter().map(|position| staged.probe_wdl(position).unwrap()).collect();
        for (position, wdl) in sample.iter().zip(results) {
            assert_zeroing_follows(&staged, position);
            assert_mate_follows(&TABLES, position);
            assert_eq!(TABLES.probe_dtm(position).unwrap().cmp(&Dtm::Draw), wdl.cmp(&Wdl::Draw));
            assert_eq!((TABLES.probe_wdl(position), TABLES.probe_dtz(position)), (Ok(wdl), staged.probe_dtz(position)));
        }
        assert!(sample.iter().any(|position| staged.probe_wdl(position) == Ok(Wdl::Loss)), "{fen}");
    }
}

#[test]
fn tables_of_one_side_to_move_give_the_same_values_as_those_of_both() {
    let mut rng = fastrand::Rng::with_seed(4);
    // Each side's promotion, with and without another pawn, and a double step beside a pawn.
    for fen in ["8/8/8/8/k7/8/1p6/3KNN2 w", "8/1P6/8/8/k7/8/8/KNN5 w", "8/8/8/8/1p6/1P5k/P7/7K w"] {
        let start = position(fen);
        let mut sample = Vec::from_iter((0..400).map(|_| shuffled(&start, &mut rng)));
        for parent in sample.clone() {
            let zeroing = parent.legal_moves().into_iter().filter(|legal| legal.is_zeroing());
            let child = rng.choice(Vec::from_iter(zeroing)).map(|legal| after(&parent, legal));
            sample.extend(child.iter().flat_map(|child| [child.clone(), shuffled(child, &mut rng)]));
        }
        let folder = tempfile::tempdir().unwrap();
        let cached = || tablebase(|options| options.cache = Some(folder.path().into()));
        // The results are solved from results, and the mates from mates.
        for tables in [cached(), cached().solved_only()] {
            let results = Vec::from_iter(sample.iter().map(|position| tables.probe_wdl_after_zeroing(position)));
            for (position, wdl) in sample.iter().zip(results) {
                assert_eq!(tables.probe_dtm(position), TABLES.probe_dtm(position), "{}", crate::common::fen(position));
                assert_eq!(wdl, TABLES.probe_wdl_after_zeroing(position), "{}", crate::common::fen(position));
            }
        }
    }
}

#[test]
fn a_side_that_is_stalemated_but_for_en_passant_must_take() {
    let (mut rng, mut forced) = (fastrand::Rng::with_seed(3), 0);
    let start = position("8/8/8/8/1p6/1P5k/P7/7K w");
    for position in (0..40_000).map(|_| shuffled(&start, &mut rng)).filter(|position| position.turn() == Color::White) {
        assert_follows_from_successors(&position);
        for child in position.legal_moves().into_iter().map(|legal| after(&position, legal)) {
            let replies = child.legal_moves();
            forced += usize::from(!child.is_check() && replies.len() == 1 && replies[0].is_en_passant());
        }
    }
    assert!(forced > 0);
}
