//! Key squares and corresponding squares, from the results of every placement of the two kings.

use shakmaty::{Bitboard, Board, ByColor, Color, Square, attacks};
use torres_oracle::Outcome;
use torres_rules::kings;

use super::placement::{Placement, moved};

#[derive(Clone, Copy, Default)]
pub struct KeySquares {
    pub proven: Bitboard,
    /// Those that nothing proven rules out.
    pub open: Bitboard,
}

pub struct Kings {
    pub keys: ByColor<KeySquares>,
    /// Each of a group's White squares makes a mutual zugzwang with each of its Black ones, and with no other.
    /// The nearest to the kings come first.
    pub groups: Vec<ByColor<Bitboard>>,
}

/// By White's king, and then by Black's.
pub fn boards(board: &Board) -> Vec<Option<Board>> {
    let (kings, mut boards) = (kings(board), Vec::new());
    for white in Square::ALL {
        boards.extend(Square::ALL.map(|black| moved(board, &[(kings.white, white), (kings.black, black)])));
    }
    boards
}

fn placement(placements: &[Placement], side: Color, ours: Square, theirs: Square) -> Placement {
    let (white, black) = side.fold_wb((ours, theirs), (theirs, ours));
    placements[64 * white as usize + black as usize]
}

/// Where the side's king wins whoever is to move and wherever the other stands, short of taking a pawn at once.
fn key_squares(board: &Board, placements: &[Placement], side: Color) -> KeySquares {
    let (pawns, mut keys) = (board.by_piece(side.pawn()), KeySquares::default());
    let guarded: Bitboard = pawns.into_iter().flat_map(|pawn| attacks::pawn_attacks(side, pawn)).collect();
    for ours in Square::ALL {
        let loose = pawns & !guarded & !attacks::king_attacks(ours);
        let mut results = Vec::new();
        for theirs in Square::ALL {
            let by_turn = placement(placements, side, ours, theirs).0;
            results.extend(by_turn[side]);
            if attacks::king_attacks(theirs).is_disjoint(loose) {
                results.extend(by_turn[!side]);
            }
        }
        let results = results.into_iter().map(|bounds| side.fold_wb(bounds, -bounds));
        if results.clone().map(|bounds| bounds.at_least).min() == Some(Outcome::Win) {
            keys.proven.add(ours);
        } else if results.map(|bounds| bounds.at_most).min() == Some(Outcome::Win) {
            keys.open.add(ours);
        }
    }
    keys
}

fn corresponding_squares(board: &Board, placements: &[Placement]) -> Vec<ByColor<Bitboard>> {
    let mut groups: Vec<ByColor<Bitboard>> = Vec::new();
    for white in Square::ALL {
        let corresponds = |&black: &Square| placement(placements, Color::White, white, black).is_mutual_zugzwang();
        let black: Bitboard = Square::ALL.into_iter().filter(corresponds).collect();
        if let Some(group) = groups.iter_mut().find(|group| group.black == black) {
            group.white.add(white);
        } else if black.any() {
            groups.push(ByColor { white: white.into(), black });
        }
    }
    let kings = kings(board);
    let steps = |squares: Bitboard, king: Square| squares.into_iter().map(|to| to.distance(king)).min().unwrap_or(0);
    groups.sort_by_key(|group| steps(group.white, kings.white) + steps(group.black, kings.black));
    groups
}

impl Kings {
    /// From the placements of [`boards`].
    pub fn new(board: &Board, placements: &[Placement]) -> Self {
        let keys = ByColor::new_with(|side| key_squares(board, placements, side));
        Self { keys, groups: corresponding_squares(board, placements) }
    }
}
