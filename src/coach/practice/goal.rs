//! What a drill asks for, and when that is plainly reached.

use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Chess, Color, Position, Rank};
use torres_oracle::Outcome;
use torres_rules::{Game, key, material_lead, settled_lead};

/// A draw is held after this many of the pupil's moves with no capture or pawn move, or this many in all.
const QUIET_MOVES: u32 = 12;
const MOST_MOVES: usize = 25;
/// In points: a win is plain with this lead, once it has grown by a piece.
const PLAIN_LEAD: i32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Win,
    Draw,
}

impl Goal {
    pub fn outcome(self) -> Outcome {
        if self == Self::Win { Outcome::Win } else { Outcome::Draw }
    }

    /// Why there is no need to play on, in a game whose result the pupil has kept.
    pub fn reached(self, game: &Game) -> Option<&'static str> {
        let (position, pupil) = (game.position(), game.start().turn());
        if position.is_checkmate() {
            return Some("Checkmate.");
        }
        match self {
            Self::Win => is_plainly_won(game.start(), position, pupil).then_some("The rest is easy: the win is yours."),
            Self::Draw => plain_draw(game, pupil),
        }
    }
}

fn is_bare(position: &Chess, side: Color) -> bool {
    position.board().by_color(side).count() == 1
}

/// A drill that starts against a bare king and with a piece to mate it goes on to the mate.
fn is_plainly_won(start: &Chess, position: &Chess, pupil: Color) -> bool {
    let board = position.board();
    let lead = settled_lead(position, pupil);
    let has_heavy_piece = board.rooks_and_queens().intersects(board.by_color(pupil));
    let is_racing = board
        .by_piece((!pupil).pawn())
        .intersects(Bitboard::from(pupil.relative_rank(Rank::Second)) | pupil.relative_rank(Rank::Third));
    let has_gained =
        lead >= material_lead(start.board(), pupil) + 3 || is_bare(position, !pupil) && !is_bare(start, !pupil);
    position.turn() == pupil
        && has_heavy_piece
        && has_gained
        && lead >= PLAIN_LEAD
        && !is_racing
        && !position.is_check()
}

fn plain_draw(game: &Game, pupil: Color) -> Option<&'static str> {
    let (start, position) = (game.start(), game.position());
    let is_harmless = |position: &Chess| {
        let (board, theirs) = (position.board(), position.board().by_color(!pupil));
        let has_one_minor = theirs.count() <= 2 && theirs.is_disjoint(board.pawns() | board.rooks_and_queens());
        has_one_minor
            || board.pawns().is_empty() && material_lead(board, pupil) >= 0 && settled_lead(position, pupil) >= 0
    };
    let quiet_plies = position.halfmoves().min(game.moves().len() as u32);
    if position.is_stalemate() {
        Some("Stalemate: a draw.")
    } else if game.occurrences(key(position)) >= 3 {
        Some("A draw by threefold repetition.")
    } else if game.is_over(true) {
        Some("The game is drawn.")
    } else if is_harmless(position) && !is_harmless(start) && position.turn() == pupil {
        Some("Torres has nothing left to win with: a draw.")
    } else {
        (quiet_plies >= 2 * QUIET_MOVES || game.moves().len() >= 2 * MOST_MOVES)
            .then_some("Torres can make no progress: you have held the draw.")
    }
}
