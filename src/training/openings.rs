//! Where self-play starts.

use fastrand::Rng;
use shakmaty::{Board, Chess, Color, Position, Role, Setup, Square};
use torres_rules::{from_setup, random_chess960};

/// A few random moves into standard chess or Chess960, or else a random ending of 6 to 14 men.
pub fn opening(rng: &mut Rng) -> Chess {
    loop {
        let position = match rng.u8(..10) {
            0..5 => after_random_moves(Chess::new(), rng.usize(5..=10), rng),
            5 => after_random_moves(random_chess960(rng), rng.usize(2..=6), rng),
            _ => ending(rng),
        };
        if let Some(position) = position.filter(|position| !position.is_game_over()) {
            return position;
        }
    }
}

fn after_random_moves(mut position: Chess, plies: usize, rng: &mut Rng) -> Option<Chess> {
    for _ in 0..plies {
        position.play_unchecked(rng.choice(position.legal_moves())?);
    }
    Some(position)
}

/// Each side has up to two pieces, mostly of like worth, and up to five pawns.
fn ending(rng: &mut Rng) -> Option<Chess> {
    use Role::{Bishop, King, Knight, Pawn, Queen, Rook};
    let piece = |rng: &mut Rng| [Knight, Knight, Bishop, Bishop, Rook, Rook, Rook, Queen][rng.usize(..8)];
    let (pieces, pawns) = (Vec::from_iter((0..rng.u8(..3)).map(|_| piece(rng))), rng.usize(1..=4));
    let mut board = Board::empty();
    for color in Color::ALL {
        let mut men = vec![King];
        men.extend(pieces.iter().map(|&role| if rng.u8(..3) == 0 { piece(rng) } else { role }));
        men.extend((rng.u8(..6) == 0).then(|| piece(rng)));
        men.extend([Pawn].repeat(pawns + rng.usize(..3) - 1));
        for role in men {
            // Pawns are likelier at home.
            let rank = if role == Pawn { rng.u32(1..7).min(rng.u32(1..9)) } else { rng.u32(..8) };
            let square = Square::new(8 * color.fold_wb(rank, 7 - rank) + rng.u32(..8));
            if !board.occupied().contains(square) {
                board.set_piece_at(square, role.of(color));
            }
        }
    }
    let setup = Setup { board, turn: Color::from_white(rng.bool()), ..Setup::empty() };
    from_setup(setup).filter(|position| (6..=14).contains(&position.board().occupied().count()))
}
