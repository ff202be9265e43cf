//! Move generation. It gives *possible* moves, which are legal unless they expose the king. Most are never tried, so
//! that test is made apart.

use shakmaty::{Bitboard, File, Rank, Role, Square, attacks};

use super::{Move16, Node, castled};

const UNDERPROMOTIONS: [Role; 3] = [Role::Knight, Role::Rook, Role::Bishop];

/// The square `steps` before this one, in the order of their numbers.
#[inline(always)]
fn back(square: Square, steps: i32) -> Square {
    Square::new((i32::from(square) - steps) as u32 % 64)
}

/// What a man attacks, unless it is a pawn.
#[inline(always)]
fn reach(role: Role, from: Square, occupied: Bitboard) -> Bitboard {
    match role {
        Role::Pawn => Bitboard::EMPTY,
        Role::Knight => attacks::knight_attacks(from),
        Role::Bishop => attacks::bishop_attacks(from, occupied),
        Role::Rook => attacks::rook_attacks(from, occupied),
        Role::Queen => attacks::queen_attacks(from, occupied),
        Role::King => attacks::king_attacks(from),
    }
}

impl Node {
    /// Where a man other than the king may go, for all that a check has to say.
    #[inline(always)]
    fn parries(&self) -> Bitboard {
        match self.checkers.first() {
            None => Bitboard::FULL,
            Some(_) if self.checkers.more_than_one() => Bitboard::EMPTY,
            Some(checker) => attacks::between(self.king(self.turn), checker).with(checker),
        }
    }

    /// The pawns of the side to move that may take en passant on this square.
    pub(super) fn en_passant_captors(&self, passed: Square) -> Bitboard {
        let (us, victim) = (self.turn, back(passed, self.turn.fold_wb(8, -8)));
        let mut captors = attacks::pawn_attacks(!us, passed) & self.of(Role::Pawn) & self.side(us);
        for from in captors {
            let occupied = self.occupied().without(from).without(victim).with(passed);
            captors.set(from, self.attackers(self.king(us), !us, occupied).without(victim).is_empty());
        }
        captors
    }

    /// The targets of the pawns' moves: straight on, towards the a-file and towards the h-file. Each has its steps.
    #[inline(always)]
    fn pawn_targets(&self) -> [(Bitboard, i32); 3] {
        let forward = self.turn.fold_wb(8, -8);
        let ahead = Bitboard((self.of(Role::Pawn) & self.side(self.turn)).0.rotate_left(forward as u32));
        let enemies = self.side(!self.turn);
        [
            (ahead & !self.occupied(), forward),
            (ahead.without(File::A).shift(-1) & enemies, forward - 1),
            (ahead.without(File::H).shift(1) & enemies, forward + 1),
        ]
    }

    #[inline(always)]
    fn piece_moves(&self, targets: Bitboard, parries: Bitboard, add: &mut impl FnMut(Role, Move16)) {
        let (ours, occupied) = (self.side(self.turn), self.occupied());
        macro_rules! each {
            ($($role:expr),*) => {$(
                for from in self.of($role) & ours {
                    for to in reach($role, from, occupied) & targets & parries {
                        add($role, Move16::plain(from, to));
                    }
                }
            )*};
        }
        // Written out, so that no loop asks which role it has.
        each!(Role::Knight, Role::Bishop, Role::Rook, Role::Queen);
        let king = self.king(self.turn);
        for to in attacks::king_attacks(king) & targets {
            add(Role::King, Move16::plain(king, to));
        }
    }

    /// The possible moves that are [noisy](Self::is_noisy), each with the role that moves.
    #[inline(always)]
    pub fn noisy_moves(&self, mut add: impl FnMut(Role, Move16)) {
        let (parries, mut targets) = (self.parries(), self.pawn_targets());
        targets[0].0 &= Bitboard::BACKRANKS;
        if ((targets[0].0 | targets[1].0 | targets[2].0) & parries).any() {
            for (squares, steps) in targets {
                for to in squares & parries {
                    let (from, promotes) = (back(to, steps), Bitboard::BACKRANKS.contains(to));
                    add(
                        Role::Pawn,
                        if promotes { Move16::promoting(from, to, Role::Queen) } else { Move16::plain(from, to) },
                    );
                }
            }
        }
        if let Some(passed) = self.en_passant {
            for from in self.en_passant_captors(passed) {
                add(Role::Pawn, Move16::en_passant(from, passed));
            }
        }
        self.piece_moves(self.side(!self.turn), parries, &mut add);
    }

    /// The other possible moves.
    #[inline(always)]
    pub fn quiet_moves(&self, mut add: impl FnMut(Role, Move16)) {
        let (parries, targets, empty) = (self.parries(), self.pawn_targets(), !self.occupied());
        let (pushes, forward) = targets[0];
        let double_steps =
            Bitboard((pushes & self.turn.relative_rank(Rank::Third)).0.rotate_left(forward as u32)) & empty;
        for to in (pushes & !Bitboard::BACKRANKS | double_steps) & parries {
            add(Role::Pawn, Move16::plain(back(to, forward << u32::from(double_steps.contains(to))), to));
        }
        if (targets[0].0 | targets[1].0 | targets[2].0).intersects(Bitboard::BACKRANKS) {
            for (squares, steps) in targets {
                for to in squares & parries & Bitboard::BACKRANKS {
                    for role in UNDERPROMOTIONS {
                        add(Role::Pawn, Move16::promoting(back(to, steps), to, role));
                    }
                }
            }
        }
        self.piece_moves(empty, parries, &mut add);
        for rook in self.castling_rooks & self.side(self.turn) {
            if self.may_castle(rook) {
                add(Role::King, Move16::castling(self.king(self.turn), rook));
            }
        }
    }

    fn may_castle(&self, rook: Square) -> bool {
        let king = self.king(self.turn);
        let ((king_to, rook_to), others) = (castled(king, rook), self.occupied().without(king).without(rook));
        let path = attacks::between(king, king_to).with(king_to);
        !self.is_check()
            && !others.intersects(path | attacks::between(rook, rook_to).with(rook_to))
            && path.into_iter().all(|square| self.attackers(square, !self.turn, others).is_empty())
    }

    /// Whether a move that was remembered from some position is possible in this one.
    #[inline]
    pub fn is_possible(&self, guess: Move16) -> bool {
        let (us, from, to) = (self.turn, guess.from(), guess.to());
        if !self.side(us).contains(from) {
            return false;
        } else if !guess.is_plain() {
            return self.any_move(|possible| possible == guess);
        }
        let (role, occupied, forward) = (self.mover(guess), self.occupied(), us.fold_wb(8, -8));
        let targets = if role == Role::Pawn {
            let step = Bitboard::from(from).shift(forward) & !occupied;
            let double_step = (step & us.relative_rank(Rank::Third)).shift(forward) & !occupied;
            (step | double_step | attacks::pawn_attacks(us, from) & occupied) & !Bitboard::BACKRANKS
        } else {
            reach(role, from, occupied)
        };
        (targets & !self.side(us)).contains(to) && (role == Role::King || self.parries().contains(to))
    }

    #[inline(never)]
    fn any_move(&self, is_wanted: impl Fn(Move16) -> bool) -> bool {
        let mut is_found = false;
        self.noisy_moves(|_, possible| is_found = is_found || is_wanted(possible));
        self.quiet_moves(|_, possible| is_found = is_found || is_wanted(possible));
        is_found
    }

    pub fn has_legal_move(&self) -> bool {
        let king = self.king(self.turn);
        let steps = attacks::king_attacks(king) & !self.side(self.turn);
        steps.into_iter().any(|to| self.is_legal(Move16::plain(king, to)))
            || self.any_move(|possible| self.is_legal(possible))
    }

    /// Whether the move opens a line from one of the `enemies` to a king.
    #[inline(always)]
    fn uncovers(&self, possible: Move16, king: Square, enemies: Bitboard) -> bool {
        let (from, to) = (possible.from(), possible.to());
        let line = attacks::ray(king, from);
        let sliders = (self.of(Role::Bishop) | self.of(Role::Rook) | self.of(Role::Queen)) & enemies & line;
        sliders.without(from).any()
            && !line.contains(to)
            && self.sliders_at(king, self.occupied().without(from)).intersects(sliders.without(from))
    }

    #[inline(always)]
    pub fn is_legal(&self, possible: Move16) -> bool {
        let (us, king) = (self.turn, self.king(self.turn));
        if possible.from() != king {
            return !self.uncovers(possible, king, self.side(!us));
        }
        possible.is_castling() || self.attackers(possible.to(), !us, self.occupied().without(king)).is_empty()
    }

    #[inline]
    pub fn gives_check(&self, legal: Move16) -> bool {
        if !legal.is_plain() {
            return self.after(legal).is_check();
        }
        let (us, king) = (self.turn, self.king(!self.turn));
        let role = self.mover(legal);
        let checks =
            if role == Role::Pawn { attacks::pawn_attacks(!us, king) } else { reach(role, king, self.occupied()) };
        checks.contains(legal.to()) || self.uncovers(legal, king, self.side(us))
    }

    /// By role, from the pawn's: the squares from which a man of ours would attack the opponent's king.
    #[inline]
    pub fn checking_squares(&self) -> [Bitboard; 6] {
        let (king, occupied) = (self.king(!self.turn), self.occupied());
        let (diagonal, straight) = (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
        let (pawn, knight) = (attacks::pawn_attacks(!self.turn, king), attacks::knight_attacks(king));
        [pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY]
    }

    /// Whether a lesser man attacks one of ours, by these [threats](Self::threats).
    #[inline]
    pub fn is_threatened(&self, threats: &[Bitboard; 6]) -> bool {
        let minors = self.of(Role::Knight) | self.of(Role::Bishop);
        (minors & threats[1] | self.of(Role::Rook) & threats[3] | self.of(Role::Queen) & threats[4])
            .intersects(self.side(self.turn))
    }

    /// By role, from the pawn's: the squares where a lesser man of the opponent would attack it. For a king, any man.
    #[inline]
    pub fn threats(&self) -> [Bitboard; 6] {
        let (them, occupied) = (self.side(!self.turn), self.occupied());
        let attacked_by = |role: Role| {
            let mut squares = Bitboard::EMPTY;
            for from in self.of(role) & them {
                squares |= reach(role, from, occupied);
            }
            squares
        };
        let ahead = Bitboard((self.of(Role::Pawn) & them).0.rotate_left(self.turn.fold_wb(56, 8)));
        let minor = ahead.without(File::A).shift(-1) | ahead.without(File::H).shift(1);
        let rook = minor | attacked_by(Role::Knight) | attacked_by(Role::Bishop);
        let queen = rook | attacked_by(Role::Rook);
        let king = queen | attacked_by(Role::Queen) | attacks::king_attacks(self.king(!self.turn));
        [Bitboard::EMPTY, minor, minor, rook, queen, king]
    }
}
