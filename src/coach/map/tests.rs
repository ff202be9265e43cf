use shakmaty::{Bitboard, Board, Color, File, Rank, Setup, attacks};
use torres_oracle::{DEFAULT_PROOF_TIME, Outcome};
use torres_rules::from_setup;

use super::*;
use crate::testing::{game, oracle};

fn map(position: &Chess) -> Map {
    let king = position.board().king_of(Color::White).unwrap();
    Map::new(position, king, &oracle(), DEFAULT_PROOF_TIME, &Job::unwatched()).unwrap()
}

fn squares(names: &str) -> Bitboard {
    names.split_whitespace().map(|name| name.parse::<Square>().unwrap()).collect()
}

/// The rule of the books, for a pawn on the queen's side.
fn by_the_book(pawn: Square) -> Bitboard {
    let three_on = |rank: u32| {
        let middle = Square::from_coords(pawn.file(), Rank::new(rank.min(7)));
        (attacks::king_attacks(middle) & Bitboard::from(middle.rank())).with(middle)
    };
    match pawn.rank() as u32 {
        _ if pawn.file() == File::A => squares("b7 b8"),
        rank @ ..=3 => three_on(rank + 2),
        rank => (three_on((rank + 1).min(6)) | three_on(rank + 2)).without(pawn),
    }
}

#[test]
fn a_lone_pawn_has_the_key_squares_of_the_books_but_for_stalemate_and_a_pawn_that_is_caught() {
    let mut exceptions = Vec::new();
    for pawn in (Bitboard::WEST & !Bitboard::BACKRANKS).into_iter() {
        let men = [(pawn, Color::White.pawn()), (Square::H1, Color::White.king()), (Square::H8, Color::Black.king())];
        let position = from_setup(Setup { board: Board::from_iter(men), ..Setup::empty() }).unwrap();
        let missing = by_the_book(pawn) & !map(&position).kings.unwrap().keys.white.proven;
        exceptions.extend(missing.into_iter().map(|king| format!("{pawn} K{king}")));
    }
    assert_eq!(exceptions.join(", "), "a2 Kb7, a2 Kb8, a3 Kb7, a3 Kb8, a4 Kb7, a4 Kb8, a5 Kb8, b6 Kc7, b6 Kc8");
}

#[test]
fn the_squares_that_correspond_in_fine_70_are_those_of_the_books_and_of_the_proof() {
    let fine = game("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w", "");
    let oracle = oracle();
    let patience = Patience { proof_time: DEFAULT_PROOF_TIME, ..Patience::for_tables(Wait::Briefly) };
    let groups = map(fine.position()).kings.unwrap().groups;
    for pair in ["b1 a7", "c4 b6", "d3 c7", "c3 b7", "c2 b8", "d2 c8"] {
        let [white, black] = [&pair[..2], &pair[3..]].map(squares);
        assert!(groups.iter().any(|group| group.white.intersects(white) && group.black.intersects(black)), "{pair}");
    }
    for group in &groups {
        let steps = [(Square::A1, group.white.first().unwrap()), (Square::A7, group.black.first().unwrap())];
        let [white, black] = Color::ALL.map(|turn| {
            let board = placement::moved(fine.position().board(), &steps).unwrap();
            let position = from_setup(Setup { board, turn, ..Setup::empty() }).unwrap();
            oracle.ask(&torres_rules::Game::new(position), &patience).bounds
        });
        assert!(white.at_most < (-black).at_least, "{steps:?}");
    }
}

#[test]
fn the_opposition_is_a_mutual_zugzwang_and_a_piece_is_mapped_too() {
    let opposed = map(game("8/8/4k3/8/8/4P3/8/K7 w", "").position());
    let starred = opposed.squares.iter().filter(|(_, placement)| placement.is_mutual_zugzwang());
    assert_eq!(starred.map(|&(square, _)| square).collect::<Bitboard>(), squares("e4"));
    let position = game("8/8/8/8/8/2k5/8/KR6 w", "").position().clone();
    let rook = Map::new(&position, Square::B1, &oracle(), DEFAULT_PROOF_TIME, &Job::unwatched()).unwrap();
    let drawn = rook.squares.iter().filter(|(_, placement)| placement.0.black == Some(Outcome::Draw.into()));
    assert_eq!(drawn.map(|&(square, _)| square).collect::<Bitboard>(), squares("c2 d2 b3 d3 b4 c4 d4"));
    assert!(rook.kings.is_none());
}
