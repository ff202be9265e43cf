//! A position of the tree, with its Zobrist key kept up move by move.

use shakmaty::{
    Bitboard, Chess, Move, MoveList, Position, Role, Square, attacks,
    zobrist::{Zobrist64, ZobristValue},
};
use torres_rules::{after, key};

pub struct Node {
    pub position: Chess,
    pub key: u64,
    /// Plies since the root, a capture, a pawn move or a null move: how far back a repetition could be.
    pub reversible: usize,
}

/// A capture or a promotion to a queen.
#[inline]
pub fn is_noisy(legal: Move) -> bool {
    legal.is_capture() || legal.promotion() == Some(Role::Queen)
}

impl Node {
    pub fn root(position: Chess) -> Self {
        Self { key: key(&position), position, reversible: 0 }
    }

    pub fn after(&self, legal: Move) -> Self {
        let (before, position) = (&self.position, after(&self.position, legal));
        let changes_only_men = before.castles().castling_rights() == position.castles().castling_rights()
            && before.pseudo_legal_ep_square().or(position.pseudo_legal_ep_square()).is_none();
        let key = match legal {
            Move::Normal { role, from, capture, to, promotion } if changes_only_men => {
                let (us, of) = (before.turn(), |square, piece| Zobrist64::zobrist_for_piece(square, piece).0);
                let moved = of(from, role.of(us)) ^ of(to, promotion.unwrap_or(role).of(us));
                let taken = capture.map_or(0, |victim| of(to, victim.of(!us)));
                self.key ^ moved ^ taken ^ Zobrist64::zobrist_for_white_turn().0
            }
            _ => key(&position),
        };
        Self { position, key, reversible: if legal.is_zeroing() { 0 } else { self.reversible + 1 } }
    }

    pub fn after_null_move(&self) -> Option<Self> {
        let position = self.position.clone().swap_turn().ok()?;
        let has_en_passant = self.position.pseudo_legal_ep_square().is_some();
        let key = if has_en_passant { key(&position) } else { self.key ^ Zobrist64::zobrist_for_white_turn().0 };
        Some(Self { position, key, reversible: 0 })
    }

    /// Whether the side to move has more than its king and pawns.
    pub fn has_piece(&self) -> bool {
        (self.position.us() & !self.position.board().pawns()).more_than_one()
    }

    /// Whether a bare king faces two rooks or queens, or more, so that mate is near whatever the evaluation says.
    pub fn is_king_hunt(&self) -> bool {
        let board = self.position.board();
        board.rooks_and_queens().more_than_one() && !(board.white().more_than_one() && board.black().more_than_one())
    }

    /// The legal captures and promotions, with no underpromotion, of a side that is not in check.
    pub fn noisy_moves(&self) -> MoveList {
        let (position, board) = (&self.position, self.position.board());
        let (us, occupied) = (position.turn(), board.occupied());
        let king = board.king_of(us).unwrap_or(Square::A1);
        let mut moves = position.en_passant_moves();
        let mut add = |role: Role, from: Square, targets: Bitboard| {
            for to in targets {
                let exposed =
                    if role == Role::King { Some(to) } else { attacks::ray(king, from).any().then_some(king) };
                let attackers = |square| board.attacks_to(square, !us, occupied.without(from).with(to)).without(to);
                if exposed.is_none_or(|square| attackers(square).is_empty()) {
                    let promotion = (role == Role::Pawn && Bitboard::BACKRANKS.contains(to)).then_some(Role::Queen);
                    moves.push(Move::Normal { role, from, capture: board.role_at(to), to, promotion });
                }
            }
        };
        let them = position.them();
        for from in position.our(Role::Pawn) {
            let promotion = Bitboard::from(from).shift(us.fold_wb(8, -8)) & Bitboard::BACKRANKS & !occupied;
            add(Role::Pawn, from, attacks::pawn_attacks(us, from) & them | promotion);
        }
        for from in position.our(Role::Knight) {
            add(Role::Knight, from, attacks::knight_attacks(from) & them);
        }
        for from in position.our(Role::Bishop) {
            add(Role::Bishop, from, attacks::bishop_attacks(from, occupied) & them);
        }
        for from in position.our(Role::Rook) {
            add(Role::Rook, from, attacks::rook_attacks(from, occupied) & them);
        }
        for from in position.our(Role::Queen) {
            add(Role::Queen, from, attacks::queen_attacks(from, occupied) & them);
        }
        add(Role::King, king, attacks::king_attacks(king) & them);
        moves
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use torres_rules::{fen, random_chess960};

    use super::*;

    #[test]
    fn keys_and_noisy_moves_are_right_throughout_random_games() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let mut node = Node::root(random_chess960(&mut rng));
            for _ in 0..200 {
                let moves = node.position.legal_moves();
                assert_eq!(node.key, key(&node.position), "{}", fen(&node.position));
                if let Some(passed) = node.after_null_move() {
                    assert_eq!(passed.key, key(&passed.position));
                    let is_due =
                        |legal: &Move| is_noisy(*legal) && legal.promotion().is_none_or(|role| role == Role::Queen);
                    let due: HashSet<Move> = moves.iter().copied().filter(is_due).collect();
                    assert_eq!(HashSet::from_iter(node.noisy_moves()), due, "{}", fen(&node.position));
                }
                let Some(legal) = rng.choice(moves) else { break };
                node = node.after(legal);
            }
        }
    }
}
