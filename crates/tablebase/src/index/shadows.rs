//! What one man hides from a slider, for a whole row at once.

use shakmaty::{Bitboard, Color, Role, Square, attacks};

use super::row::{self, EMPTY, Row};

/// The squares that lie behind a blocker, as seen from a slider: by slider then blocker, and the other way round.
static SHADOWS: [[Row; 64]; 2] = {
    let (mut shadows, mut pair) = ([[EMPTY; 64]; 2], 0);
    while pair < 64 * 64 {
        let (slider, blocker) = (pair / 64, pair % 64);
        let (mut file, mut rank) = (blocker as i32 % 8, blocker as i32 / 8);
        let (files, ranks) = (file - slider as i32 % 8, rank - slider as i32 / 8);
        let is_in_line = slider != blocker && (files == 0 || ranks == 0 || files.abs() == ranks.abs());
        while is_in_line && ((file + files.signum()) | (rank + ranks.signum())) & !7 == 0 {
            (file, rank) = (file + files.signum(), rank + ranks.signum());
            shadows[0][slider][blocker] |= 1 << (8 * rank + file);
            shadows[1][blocker][slider] |= 1 << (8 * rank + file);
        }
        pair += 1;
    }
    shadows
};

/// For each square of a blocker, what it hides from a man on `square`.
#[inline(always)]
pub fn cast_from(role: Role, square: Square) -> &'static Row {
    if matches!(role, Role::Bishop | Role::Rook | Role::Queen) { &SHADOWS[0][square as usize] } else { &EMPTY }
}

/// For each square of a piece, what it attacks among the `occupied` squares.
#[inline(always)]
pub fn attacks_from_each_square(role: Role, occupied: Bitboard) -> Row {
    static ON_EMPTY_BOARD: std::sync::LazyLock<[Row; 6]> = std::sync::LazyLock::new(|| {
        Role::ALL
            .map(|role| Square::ALL.map(|square| attacks::attacks(square, role.of(Color::White), Bitboard::EMPTY).0))
    });
    let mut attacked = ON_EMPTY_BOARD[role as usize - 1];
    // No leap of a knight ends on a line with its start, so a shadow takes nothing from it.
    for blocker in occupied {
        row::and_not(&mut attacked, &SHADOWS[1][blocker as usize]);
    }
    attacked
}
