//! Pawns' paths, and positions changed to ask "what if".

use shakmaty::{Bitboard, Board, Chess, Color, EnPassantMode, File, Position, Rank, Square, attacks};
use torres_rules::from_setup;

pub fn pawns(board: &Board, side: Color) -> Bitboard {
    board.pawns() & board.by_color(side)
}

/// The side's men that are neither king nor pawn.
pub fn pieces(board: &Board, side: Color) -> Bitboard {
    board.by_color(side) & !board.pawns() & !board.kings()
}

pub fn queening_square(pawn: Square, side: Color) -> Square {
    Square::from_coords(pawn.file(), (!side).backrank())
}

pub fn moves_to_queen(pawn: Square, side: Color) -> u32 {
    pawn.distance(queening_square(pawn, side)).min(5)
}

/// The squares ahead of a pawn.
pub fn path(pawn: Square, side: Color) -> Bitboard {
    attacks::between(pawn, queening_square(pawn, side)).with(queening_square(pawn, side))
}

pub fn passed_pawns(board: &Board, side: Color) -> Bitboard {
    let stops = |enemy: Square, pawn: Square| {
        enemy.file().distance(pawn.file()) <= 1 && side.relative_rank(enemy.rank()) > side.relative_rank(pawn.rank())
    };
    let is_passed = |&pawn: &Square| !pawns(board, !side).into_iter().any(|enemy| stops(enemy, pawn));
    pawns(board, side).into_iter().filter(is_passed).collect()
}

/// From these squares a king catches the pawn, with the pawn to move.
pub fn square_of(pawn: Square, side: Color) -> Bitboard {
    let is_near = |square: &Square| square.distance(queening_square(pawn, side)) <= moves_to_queen(pawn, side);
    Square::ALL.into_iter().filter(is_near).collect()
}

/// The key squares of a lone pawn, as the books give them.
pub fn key_squares(pawn: Square, side: Color) -> Bitboard {
    let rank = side.relative_rank(pawn.rank()) as u32;
    let (files, ranks) = match pawn.file() {
        File::A => (1..=1, 6..=7),
        File::H => (6..=6, 6..=7),
        file if rank < 4 => (file as u32 - 1..=file as u32 + 1, rank + 2..=rank + 2),
        file => (file as u32 - 1..=file as u32 + 1, (rank + 1).min(6)..=(rank + 2).min(7)),
    };
    let is_key = |square: &Square| {
        files.contains(&(square.file() as u32)) && ranks.contains(&(side.relative_rank(square.rank()) as u32))
    };
    Square::ALL.into_iter().filter(is_key).collect::<Bitboard>().without(pawn)
}

pub fn rank_name(rank: Rank) -> String {
    format!("the {} rank", ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"][rank as usize])
}

/// The position with another board, if that is legal.
pub fn with_board(position: &Chess, board: Board) -> Option<Chess> {
    let setup = position.to_setup(EnPassantMode::Legal);
    from_setup(shakmaty::Setup { board, ep_square: None, castling_rights: Bitboard::EMPTY, ..setup })
}

pub fn without(position: &Chess, gone: Square) -> Option<Chess> {
    with_board(position, position.board().iter().filter(|&(square, _)| square != gone).collect())
}

/// With a man moved to an empty square.
pub fn displaced(position: &Chess, from: Square, to: Square) -> Option<Chess> {
    let board = position.board().iter().map(|(square, man)| (if square == from { to } else { square }, man));
    with_board(position, board.collect()).filter(|_| !position.board().occupied().contains(to))
}

/// With every man moved sideways.
pub fn shifted(position: &Chess, files: i32) -> Option<Chess> {
    let shift =
        |(square, man): (Square, _)| Some((Square::from_coords(square.file().offset(files)?, square.rank()), man));
    with_board(position, position.board().iter().map(shift).collect::<Option<_>>()?)
}
