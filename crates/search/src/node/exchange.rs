//! Static exchange evaluation: what a move wins once both sides have captured on its square.

use shakmaty::{Chess, Move, Role, attacks};

use super::{Move16, Node};

#[inline]
pub fn piece_value(role: Role) -> i32 {
    [100, 320, 320, 500, 950, 0][role as usize - 1]
}

/// Whether the exchange leaves the mover at least `threshold` up. Pins are ignored.
pub fn wins_at_least(position: &Chess, legal: Move, threshold: i32) -> bool {
    Node::root(position).wins_at_least(Move16::of(legal), threshold)
}

impl Node {
    /// What the move wins at once.
    #[inline]
    pub fn gain(&self, legal: Move16) -> i32 {
        let promoted = legal.promotion().map_or(0, |role| piece_value(role) - piece_value(Role::Pawn));
        self.victim(legal).map_or(0, piece_value) + promoted
    }

    #[inline]
    pub fn wins_at_least(&self, legal: Move16, threshold: i32) -> bool {
        // What the side that captured last has to spare, if its man is taken too.
        let spare = self.gain(legal) - threshold;
        if spare < 0 || legal.is_castling() || legal.is_en_passant() {
            return spare >= 0;
        }
        let spare = spare - piece_value(legal.promotion().unwrap_or(self.mover(legal)));
        spare >= 0 || self.wins_exchange(legal, spare)
    }

    fn wins_exchange(&self, legal: Move16, mut spare: i32) -> bool {
        let (to, mut side, mut occupied) = (legal.to(), !self.turn, self.occupied().without(legal.from()));
        let pawns =
            attacks::pawn_attacks(side, to) & self.side(!side) | attacks::pawn_attacks(!side, to) & self.side(side);
        let steppers = pawns & self.of(Role::Pawn)
            | attacks::knight_attacks(to) & self.of(Role::Knight)
            | attacks::king_attacks(to) & self.of(Role::King);
        loop {
            let attackers = (steppers | self.sliders_at(to, occupied)) & occupied;
            let ours = attackers & self.side(side);
            if ours.is_empty() {
                break;
            }
            let role = Role::ALL.into_iter().find(|&role| ours.intersects(self.of(role))).unwrap_or(Role::King);
            if role == Role::King && attackers.intersects(self.side(!side)) {
                break;
            }
            side = !side;
            spare = -spare - 1 - piece_value(role);
            if spare >= 0 {
                break;
            }
            occupied ^= (ours & self.of(role)).isolate_first();
        }
        // `side` has run out of good captures.
        side != self.turn
    }
}

#[cfg(test)]
mod tests {
    use torres_rules::{parse_fen, parse_move};

    use super::*;

    #[test]
    fn exchanges_have_their_values() {
        for (fen, played, value) in [
            ("4k3/8/8/4p3/8/8/4R3/4K3 w", "Rxe5", 100),
            ("4k3/8/3p4/4p3/8/8/4R3/4K3 w", "Rxe5", -400),
            ("k3r3/8/8/4p3/8/8/4R3/K3R3 w", "Rxe5", 100),
            ("k3r3/4r3/8/4p3/8/8/4R3/K3R3 w", "Rxe5", -400),
            ("8/8/5k2/4p3/8/8/4R3/K3R3 w", "Rxe5", 100),
            ("8/8/5k2/4p3/8/8/4R3/K7 w", "Rxe5", -400),
            ("4k3/8/3p4/8/8/5N2/8/4K3 w", "Ne5", -320),
            ("r3k3/1P6/8/8/8/8/8/4K3 w", "b8=Q", -100),
        ] {
            let position = parse_fen(fen).unwrap();
            let legal = parse_move(&position, played).unwrap();
            assert!(wins_at_least(&position, legal, value) && !wins_at_least(&position, legal, value + 1), "{fen}");
        }
    }
}
