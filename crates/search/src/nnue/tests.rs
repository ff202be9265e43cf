use shakmaty::{Chess, Position};
use torres_rules::{fen, from_setup, random_chess960};
use tract_onnx::prelude::*;

use super::{
    features::{BUCKETS, ZONES},
    weights::FILE,
    *,
};
use crate::node::{Move16, Node};

/// Positions of random games in order, each with its ply and its node.
fn positions(games: usize) -> Vec<(Chess, usize, Node)> {
    let (mut rng, mut positions) = (fastrand::Rng::with_seed(5), Vec::new());
    for _ in 0..games {
        let mut position = random_chess960(&mut rng);
        let mut node = Node::root(&position);
        for ply in 0..250 {
            positions.push((position.clone(), ply, node.clone()));
            let Some(legal) = rng.choice(position.legal_moves()) else { break };
            position.play_unchecked(legal);
            node = node.after(Move16::of(legal));
        }
    }
    positions
}

#[test]
fn the_incremental_integers_give_what_tract_computes_from_the_file() {
    assert!(FILE.len() < 1 << 20);
    let graph = tract_onnx::onnx().model_for_read(&mut &*FILE).unwrap();
    let plan = graph.into_optimized().unwrap().into_runnable().unwrap();
    let (mut widest, mut baseline) = (Evaluator::widest(), Evaluator::baseline());
    let mut buckets = [0; BUCKETS];
    for (position, ply, node) in positions(10) {
        let (board, mut input) = (position.board(), vec![0_f32; 2 * ZONES * FEATURES]);
        for (half, side) in [position.turn(), !position.turn()].into_iter().enumerate() {
            let view = View::of(board, side);
            for (square, piece) in board {
                input[(half * ZONES + usize::from(view.zone)) * FEATURES + view.feature(piece, square)] = 1.0;
            }
        }
        let output = plan.run(tvec![Tensor::from_shape(&[2, ZONES * FEATURES], &input).unwrap().into()]).unwrap();
        let due = output[0].to_plain_array_view::<f32>().unwrap()[[0, bucket(board)]];
        let value = widest.evaluate_at(&node, ply);
        assert!((value as f32 - due).abs() < 1.5, "{value} for {due} in {}", fen(&position));
        assert_eq!((baseline.evaluate_at(&node, ply), Evaluator::widest().evaluate(&position)), (value, value));
        buckets[bucket(board)] += 1;
    }
    assert!(buckets.iter().all(|&count| count > 0), "{buckets:?}");
}

#[test]
fn a_mirror_image_and_a_swap_of_colours_have_the_same_value() {
    let mut evaluator = Evaluator::widest();
    for (position, ..) in positions(3) {
        let mut setup = position.to_setup(shakmaty::EnPassantMode::Legal).into_mirrored();
        (setup.castling_rights, setup.ep_square) = (shakmaty::Bitboard::EMPTY, None);
        setup.board.flip_horizontal();
        assert_eq!(evaluator.evaluate(&from_setup(setup).unwrap()), evaluator.evaluate(&position));
    }
}
