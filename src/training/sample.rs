//! One position with its labels, as the trainer reads it.

use shakmaty::{Board, Chess, Position};
use torres_rules::men;
use torres_search::nnue::{FEATURES, View, bucket};
use torres_tablebase::MAX_MEN;

const MOST_MEN: usize = 32;
pub const SAMPLE_BYTES: usize = 2 * (2 * MOST_MEN + 5);

/// The labels are for the side to move.
pub struct Sample {
    pub position: Chess,
    pub centipawns: i32,
    /// 1, 0 or -1.
    pub result: i32,
    /// How many plies later the game's next sample comes; 0 if there is none.
    pub gap: usize,
}

impl Sample {
    /// 69 little-endian 16-bit numbers: 32 features as the side to move sees them and 32 as the other side does, each
    /// padded with 768; then the men, the bucket, the centipawns, the result and the gap.
    pub fn bytes(&self) -> Vec<u8> {
        let (board, mut numbers) = (self.position.board(), Vec::new());
        for side in [self.position.turn(), !self.position.turn()] {
            let (view, end) = (View::of(board, side), numbers.len() + MOST_MEN);
            numbers.extend(board.iter().map(|(square, piece)| view.feature(piece, square) as i16));
            numbers.resize(end, FEATURES as i16);
        }
        numbers.extend([men(&self.position) as i16, bucket(board) as i16, self.centipawns as i16, self.result as i16]);
        numbers.push(self.gap as i16);
        numbers.into_iter().flat_map(i16::to_le_bytes).collect()
    }
}

/// Whether these are the bytes of a game's last sample, or of a table's. `None` if they are no sample at all.
pub fn is_last(bytes: &[u8; SAMPLE_BYTES]) -> Option<bool> {
    let numbers = Vec::from_iter(bytes.as_chunks().0.iter().map(|&pair| usize::from(u16::from_le_bytes(pair))));
    let (features, men) = (&numbers[..2 * MOST_MEN], numbers[2 * MOST_MEN]);
    let padding = features.iter().filter(|&&feature| feature == FEATURES).count();
    (padding + 2 * men == 2 * MOST_MEN).then_some(numbers.last() == Some(&0))
}

/// Whether training never sees the position: true of an eighth of those that the tables cover. A position shares its
/// lot with all its reflections and with its swap of colours, whoever is to move.
pub fn is_held_out(position: &Chess) -> bool {
    if men(position) > MAX_MEN {
        return false;
    }
    let (mut board, mut least) = (position.board().clone(), u64::MAX);
    let hash = |board: &Board| {
        let seeds = board.iter().map(|(square, piece)| 256 * u64::from(square) + u64::from(piece.char()));
        seeds.fold(0, |all, seed| all ^ fastrand::Rng::with_seed(seed).u64(..))
    };
    for _ in 0..4 {
        board.rotate_90();
        for _ in 0..2 {
            board.flip_horizontal();
            least = least.min(hash(&board)).min(hash(&board.clone().into_swapped_colors()));
        }
    }
    least % 8 == 0
}

#[cfg(test)]
mod tests {
    use shakmaty::{Color, EnPassantMode};
    use torres_rules::{from_setup, random_position};

    use super::*;

    #[test]
    fn an_eighth_is_held_out_together_with_its_reflections() {
        let (mut rng, mut held_out) = (fastrand::Rng::with_seed(2), 0);
        for _ in 0..2000 {
            let position = random_position(&"KRPvKR".parse().unwrap(), Color::White, &mut rng);
            let mut setup = position.to_setup(EnPassantMode::Legal).into_mirrored();
            setup.board.flip_horizontal();
            assert_eq!(is_held_out(&position), is_held_out(&from_setup(setup).unwrap()));
            held_out += usize::from(is_held_out(&position));
        }
        assert!((200..300).contains(&held_out), "{held_out}");
    }
}
