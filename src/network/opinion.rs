//! What a network's outputs say about the legal moves, whatever its kind.

use shakmaty::{Chess, Move, Position, Role};

use super::{Kind, Krk, ModelError, Network};

/// Which pieces have an optimal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    King,
    Rook,
    Mixed,
    /// Only a network ever says this.
    Neither,
}

impl Category {
    pub const ALL: [Self; 4] = [Self::King, Self::Rook, Self::Mixed, Self::Neither];

    pub fn of([king, rook]: [bool; 2]) -> Self {
        match (king, rook) {
            (true, false) => Self::King,
            (false, true) => Self::Rook,
            (true, true) => Self::Mixed,
            (false, false) => Self::Neither,
        }
    }

    pub fn of_moves(moves: &[Move]) -> Self {
        Self::of([Role::King, Role::Rook].map(|role| moves.iter().any(|legal| legal.role() == role)))
    }

    /// For king and rook.
    pub fn labels(self) -> [bool; 2] {
        [Self::King, Self::Rook].map(|piece| self == piece || self == Self::Mixed)
    }

    pub fn name(self) -> &'static str {
        ["king", "rook", "mixed", "neither"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Opinion {
    /// For king and rook, from 0 to 1. A move network's are the sums over each piece's moves.
    pub pieces: [f32; 2],
    pub category: Category,
    /// Every legal move with its score, in the order in which to try them.
    pub moves: Vec<(Move, f32)>,
}

impl Network {
    /// `None` unless the position is KRK with the rook's side to move.
    pub fn opinion(&self, position: &Chess) -> Option<Result<Opinion, ModelError>> {
        let krk = Krk::of(position)?;
        Some(self.run(krk).map(|outputs| self.interpret(position, krk, &outputs)))
    }

    fn interpret(&self, position: &Chess, krk: Krk, outputs: &[f32]) -> Opinion {
        let piece = |legal: Move| usize::from(legal.role() == Role::Rook);
        let output = |legal: Move| match self.kind {
            Kind::Policy => krk.slot(legal).map_or(f32::NEG_INFINITY, |slot| outputs[slot]),
            _ => outputs[piece(legal)],
        };
        let mut moves: Vec<(Move, f32)> = position.legal_moves().into_iter().map(|m| (m, output(m))).collect();
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut pieces = [outputs[0], outputs[1]];
        if self.kind == Kind::Policy {
            let top = moves.first().map_or(0.0, |first| first.1);
            let total: f32 = moves.iter().map(|(_, logit)| (logit - top).exp()).sum();
            pieces = [0.0; 2];
            for (legal, score) in &mut moves {
                *score = (*score - top).exp() / total;
                pieces[piece(*legal)] += *score;
            }
        }
        let threshold = if self.kind == Kind::Sigmoid { 0.5 } else { self.mixed_threshold };
        Opinion { pieces, category: Category::of(pieces.map(|score| score >= threshold)), moves }
    }
}
