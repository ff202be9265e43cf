//! The rules that end a game, for every source that knows only the board.
//!
//! A game's clock and history become a [`Case`]: how many plies a win may take to the next capture or pawn move, and
//! which positions it must avoid. A source's [`Finding`] about a case then becomes the record of a move.

use shakmaty::{Chess, EnPassantMode, Move, Position, Setup};
use torres_rules::{FIFTY_MOVE_PLIES, Game, after, from_setup};
use torres_tablebase::{Dtz, Verdict};

use crate::{
    answer::{ProvenMove, Source},
    bounds::{Bounds, Outcome},
};

/// A position, with what the rules demand of a win from it.
#[derive(Clone)]
pub struct Case {
    pub position: Chess,
    /// For the side to move, if the game has ended here by anything but the clock.
    pub ended: Option<Outcome>,
    /// The winner must mate, take or move a pawn within this many plies, or force the loser to.
    pub plies_left: u32,
    /// The other positions that draw if they come again.
    pub drawn: Vec<Chess>,
}

/// For the side to move, if the board alone ends the game.
fn ended(position: &Chess) -> Option<Outcome> {
    position.is_game_over().then(|| if position.is_checkmate() { Outcome::Loss } else { Outcome::Draw })
}

impl Case {
    pub fn of(game: &Game, fifty_move_rule: bool) -> Self {
        let position = game.position();
        let is_threefold = game.is_drawn_by_rule(false);
        Self {
            position: position.clone(),
            ended: if is_threefold { Some(Outcome::Draw) } else { ended(position) },
            plies_left: if fifty_move_rule { FIFTY_MOVE_PLIES.saturating_sub(position.halfmoves()) } else { u32::MAX },
            // The shortest win never returns to where it began.
            drawn: game.seen_twice().filter(|&repeated| repeated != position).cloned().collect(),
        }
    }

    /// With no history, and with the clock at zero.
    pub fn afresh(position: &Chess) -> Self {
        let reset = from_setup(Setup { halfmoves: 0, ..position.to_setup(EnPassantMode::Legal) });
        Self::unbound(reset.unwrap_or_else(|| position.clone()))
    }

    fn unbound(position: Chess) -> Self {
        Self { ended: ended(&position), position, plies_left: u32::MAX, drawn: Vec::new() }
    }

    /// The position after each move. A game that could be claimed as drawn may still go on, so its moves are then
    /// told apart as if no rule had applied.
    pub fn after_each(game: &Game, moves: &[Move], fifty_move_rule: bool) -> Vec<Self> {
        let is_drawn = game.is_drawn_by_rule(fifty_move_rule);
        let mut cases = Vec::new();
        for &legal in moves {
            if is_drawn {
                cases.push(Self::unbound(after(game.position(), legal)));
            } else {
                cases.push(Self::of(&game.after(legal), fifty_move_rule));
            }
        }
        cases
    }

    /// For the side to move, if the game has ended here in any way.
    pub fn result(&self) -> Option<Outcome> {
        self.ended.or((self.plies_left == 0).then_some(Outcome::Draw))
    }
}

/// What a source has found of a [`Case`], for the side to move.
#[derive(Clone, Copy)]
pub struct Finding {
    pub bounds: Bounds,
    /// In a proven win or loss, at most this many plies to zeroing. 0 if the clock has just been reset.
    pub plies: u32,
    pub on_board: Option<Outcome>,
    pub dtz: Option<Dtz>,
}

/// The record of a move of the game, from the finding about the position after it.
pub fn proven_move(game: &Game, fifty_move_rule: bool, legal: Move, finding: Finding, source: Source) -> ProvenMove {
    let mut bounds = -finding.bounds;
    let mut on_board = finding.on_board.map(|outcome| -outcome);
    if game.is_drawn_by_rule(false) {
        bounds = Outcome::Draw.into();
        on_board = on_board.and(Some(Outcome::Draw));
    } else if game.is_drawn_by_rule(fifty_move_rule) {
        on_board = on_board.or(bounds.exact());
        bounds = Outcome::Draw.into();
    }
    let verdict = bounds.exact().map(|outcome| match outcome {
        Outcome::Win if after(game.position(), legal).is_checkmate() => Verdict::Mates(1),
        Outcome::Win => Verdict::Wins(finding.plies + 1),
        Outcome::Draw => Verdict::Draw,
        Outcome::Loss => Verdict::Loses(finding.plies + 1),
    });
    let dtz = finding.dtz.map(|theirs| match theirs {
        Dtz::Win(plies) => Dtz::Loss(plies + 1),
        Dtz::Draw => Dtz::Draw,
        Dtz::Loss(plies) => Dtz::Win(plies + 1),
    });
    ProvenMove { legal, bounds, verdict, on_board, dtm: None, dtz, source: Some(source) }
}
