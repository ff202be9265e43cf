//! Static exchange evaluation: what a move wins once both sides have captured on its square.

use shakmaty::{Chess, Move, Position, Role, attacks};

pub fn piece_value(role: Role) -> i32 {
    [100, 320, 320, 500, 950, 0][role as usize - 1]
}

/// What the move wins at once.
pub fn gain(legal: Move) -> i32 {
    let promoted = legal.promotion().map_or(0, |role| piece_value(role) - piece_value(Role::Pawn));
    legal.capture().map_or(0, piece_value) + promoted
}

/// Whether the exchange leaves the mover at least `threshold` up. Pins are ignored.
pub fn wins_at_least(position: &Chess, legal: Move, threshold: i32) -> bool {
    let Move::Normal { role, from, to, promotion, .. } = legal else { return gain(legal) >= threshold };
    // What the side that captured last has to spare, if its man is taken too.
    let mut spare = gain(legal) - threshold;
    if spare < 0 {
        return false;
    }
    spare -= piece_value(promotion.unwrap_or(role));
    if spare >= 0 {
        return true;
    }
    let (board, mut side) = (position.board(), !position.turn());
    let mut occupied = board.occupied().without(from);
    let mut attackers = board.attacks_to(to, side, occupied) | board.attacks_to(to, !side, occupied);
    loop {
        attackers &= occupied;
        let ours = attackers & board.by_color(side);
        let weakest = Role::ALL.into_iter().find_map(|role| Some((role, (ours & board.by_role(role)).first()?)));
        let Some((role, square)) = weakest else { break };
        if role == Role::King && (attackers & board.by_color(!side)).any() {
            break;
        }
        side = !side;
        spare = -spare - 1 - piece_value(role);
        if spare >= 0 {
            break;
        }
        occupied.discard(square);
        attackers |= attacks::bishop_attacks(to, occupied) & board.bishops_and_queens();
        attackers |= attacks::rook_attacks(to, occupied) & board.rooks_and_queens();
    }
    // `side` has run out of good captures.
    side != position.turn()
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
