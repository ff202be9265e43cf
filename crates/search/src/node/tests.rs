use std::collections::HashSet;

use torres_rules::{after, fen, material_lead, parse_fen, random_chess960};

use super::*;

fn legal_among(node: &Node, noisy: bool) -> Vec<Move16> {
    let mut moves = Vec::new();
    let add = |role, possible| {
        assert_eq!((role, noisy), (node.mover(possible), node.is_noisy(possible)));
        moves.push(possible);
    };
    if noisy {
        node.noisy_moves(add)
    } else {
        node.quiet_moves(add)
    }
    moves.retain(|&possible| node.is_legal(possible));
    moves
}

/// Holds all that a node knows against shakmaty, and tries `guesses` from other positions on it.
fn check(node: &Node, position: &Chess, guesses: &[Move16]) {
    let (fen, fresh) = (fen(position), Node::root(position));
    assert_eq!(node.position().as_ref(), Some(position), "{fen}");
    assert_eq!((node.key, node.part_keys, node.roles), (fresh.key, fresh.part_keys, fresh.roles), "{fen}");
    assert_eq!(
        (node.checkers, node.halfmoves, node.men),
        (position.checkers(), position.halfmoves(), fresh.men),
        "{fen}"
    );
    assert_eq!(node.lead(Color::Black), material_lead(position.board(), Color::Black), "{fen}");
    assert_eq!(node.is_insufficient_material(), position.is_insufficient_material(), "{fen}");
    let (due, moves) = (position.legal_moves(), [legal_among(node, true), legal_among(node, false)].concat());
    assert_eq!((moves.len(), node.has_legal_move()), (due.len(), !due.is_empty()), "{fen}");
    assert_eq!(
        HashSet::<Move>::from_iter(moves.iter().map(|&legal| node.unpack(legal))),
        HashSet::from_iter(due),
        "{fen}"
    );
    for &legal in &moves {
        assert_eq!(node.gives_check(legal), after(position, node.unpack(legal)).is_check(), "{legal:?} in {fen}");
    }
    for &guess in guesses.iter().chain(&moves) {
        assert_eq!(node.is_possible(guess) && node.is_legal(guess), moves.contains(&guess), "{guess:?} in {fen}");
    }
    if let Ok(passed) = position.clone().swap_turn() {
        assert_eq!(node.after_null_move().key, Node::root(&passed).key, "{fen}");
    }
}

#[test]
fn a_node_agrees_with_shakmaty_throughout_random_games() {
    let (mut rng, mut guesses) = (fastrand::Rng::with_seed(3), [Move16::NONE; 64]);
    for _ in 0..200 {
        let mut position = random_chess960(&mut rng);
        let mut node = Node::root(&position);
        for _ in 0..300 {
            check(&node, &position, &guesses);
            let Some(legal) = rng.choice(position.legal_moves()) else { break };
            // The rare kinds stay longer.
            guesses[if Move16::of(legal).is_plain() { rng.usize(..48) } else { rng.usize(48..64) }] = Move16::of(legal);
            (node, position) = (node.after(Move16::of(legal)), after(&position, legal));
            node.reversible = 0;
        }
    }
}

#[test]
fn a_capture_en_passant_counts_only_where_it_is_legal() {
    for fen in [
        "8/2p5/8/KP5r/8/8/8/7k b",
        "8/2p5/8/1P6/1K6/8/8/7k b",
        "1r6/2p5/8/1P6/1K6/8/8/7k b",
        "3b4/2p5/8/KP6/8/8/8/7k b",
    ] {
        let position = parse_fen(fen).unwrap();
        for legal in position.legal_moves() {
            check(&Node::root(&position).after(Move16::of(legal)), &after(&position, legal), &[]);
        }
    }
}
