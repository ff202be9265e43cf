//! A position of the tree. It keeps up, move by move, what the search asks of every node and `Chess` would work out anew.

mod exchange;
mod moves;
mod packed;
#[cfg(test)]
mod tests;

pub use exchange::{piece_value, wins_at_least};
pub use packed::{Man, Move16};
use shakmaty::{Bitboard, Board, ByColor, ByRole, Chess, Color, File, Move, Position, Role, Setup, Square, attacks};
use torres_rules::{from_setup, points};

/// Zobrist keys. Those of nobody serve for a castling rook's or an en passant square.
static KEYS: [u64; Man::COUNT] = {
    let (mut keys, mut index) = ([0; Man::COUNT], 0);
    while index < Man::COUNT {
        // Steele, Lea and Flood's SplitMix64.
        let mut key = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        keys[index] = key ^ key >> 31;
        index += 1;
    }
    keys
};
const WHITE_KEY: u64 = KEYS[64];

/// What the last move did to the board.
#[derive(Clone, Copy)]
pub struct Change {
    pub arrived: Man,
    pub left: Man,
    pub taken: Man,
    /// False at the root and after castling, where those three do not say it all.
    pub is_whole: bool,
}

impl Change {
    const NONE: Self = Self { arrived: Man::NOBODY, left: Man::NOBODY, taken: Man::NOBODY, is_whole: true };
}

#[derive(Clone)]
pub struct Node {
    by_role: [Bitboard; 6],
    by_side: [Bitboard; 2],
    roles: [Option<Role>; 64],
    castling_rooks: Bitboard,
    /// Set only if the capture is legal.
    en_passant: Option<Square>,
    pub turn: Color,
    pub checkers: Bitboard,
    pub key: u64,
    /// Of Black's pieces, of White's, and of the pawns.
    pub part_keys: [u16; 3],
    pub men: u8,
    /// White's lead in points.
    lead: i16,
    pub halfmoves: u32,
    /// Plies since the root, a capture, a pawn move or a null move: how far back a repetition could be.
    pub reversible: u8,
    pub change: Change,
}

impl Node {
    pub fn root(position: &Chess) -> Self {
        let mut node = Self {
            by_role: [Bitboard::EMPTY; 6],
            by_side: [Bitboard::EMPTY; 2],
            roles: [None; 64],
            castling_rooks: position.castles().castling_rights(),
            en_passant: position.legal_ep_square(),
            turn: position.turn(),
            checkers: position.checkers(),
            key: position.turn().fold_wb(WHITE_KEY, 0),
            part_keys: [0; 3],
            men: position.board().occupied().count() as u8,
            lead: torres_rules::material_lead(position.board(), Color::White) as i16,
            halfmoves: position.halfmoves(),
            reversible: 0,
            change: Change { is_whole: false, ..Change::NONE },
        };
        for (square, piece) in position.board() {
            node.put(piece.role, piece.color, square);
        }
        for square in node.castling_rooks.into_iter().chain(node.en_passant) {
            node.key ^= KEYS[usize::from(square)];
        }
        node
    }

    /// For the oracle.
    pub fn position(&self) -> Option<Chess> {
        let (by_role, by_color) = (ByRole::new_with(|role| self.of(role)), ByColor::new_with(|side| self.side(side)));
        from_setup(Setup {
            board: Board::try_from_bitboards(by_role, by_color).ok()?,
            turn: self.turn,
            castling_rights: self.castling_rooks,
            ep_square: self.en_passant,
            halfmoves: self.halfmoves,
            ..Setup::empty()
        })
    }

    pub fn unpack(&self, legal: Move16) -> Move {
        let (from, to) = (legal.from(), legal.to());
        if legal.is_castling() {
            Move::Castle { king: from, rook: to }
        } else if legal.is_en_passant() {
            Move::EnPassant { from, to }
        } else {
            Move::Normal { role: self.mover(legal), from, capture: self.role_at(to), to, promotion: legal.promotion() }
        }
    }

    #[inline]
    pub fn of(&self, role: Role) -> Bitboard {
        self.by_role[role as usize - 1]
    }

    #[inline]
    pub fn side(&self, side: Color) -> Bitboard {
        self.by_side[side as usize]
    }

    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.by_side[0] | self.by_side[1]
    }

    #[inline]
    pub fn king(&self, side: Color) -> Square {
        Square::new((self.of(Role::King) & self.side(side)).0.trailing_zeros() % 64)
    }

    #[inline]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.roles[usize::from(square)]
    }

    #[inline]
    pub fn mover(&self, legal: Move16) -> Role {
        self.role_at(legal.from()).unwrap_or(Role::Pawn)
    }

    #[inline]
    pub fn victim(&self, legal: Move16) -> Option<Role> {
        match legal {
            _ if legal.is_castling() => None,
            _ if legal.is_en_passant() => Some(Role::Pawn),
            _ => self.role_at(legal.to()),
        }
    }

    /// A promotion to a queen, or a capture with no promotion.
    #[inline]
    pub fn is_noisy(&self, legal: Move16) -> bool {
        if legal.is_plain() {
            self.role_at(legal.to()).is_some()
        } else {
            legal.is_en_passant() || legal.promotion() == Some(Role::Queen)
        }
    }

    #[inline]
    pub fn is_check(&self) -> bool {
        self.checkers.any()
    }

    pub fn lead(&self, side: Color) -> i32 {
        side.fold_wb(self.lead, -self.lead).into()
    }

    /// The side's men besides its king and pawns.
    #[inline]
    pub fn pieces(&self, side: Color) -> Bitboard {
        self.side(side) & !(self.of(Role::Pawn) | self.of(Role::King))
    }

    /// Whether the side to move has more than its king and pawns.
    #[inline]
    pub fn has_piece(&self) -> bool {
        self.pieces(self.turn).any()
    }

    /// Whether a bare king faces two rooks or queens, or more, so that mate is near whatever the evaluation says.
    #[inline]
    pub fn is_king_hunt(&self) -> bool {
        !(self.by_side[0].more_than_one() && self.by_side[1].more_than_one())
            && (self.of(Role::Rook) | self.of(Role::Queen)).more_than_one()
    }

    #[inline]
    pub fn is_insufficient_material(&self) -> bool {
        let (knights, bishops) = (self.of(Role::Knight), self.of(Role::Bishop));
        let is_one_colour =
            || [Bitboard::DARK_SQUARES, Bitboard::LIGHT_SQUARES].iter().any(|&all| bishops.is_subset(all));
        (self.of(Role::Pawn) | self.of(Role::Rook) | self.of(Role::Queen)).is_empty()
            && (self.men <= 3 || knights.is_empty() && is_one_colour())
    }

    /// The bishops, rooks and queens of either side that attack a square.
    #[inline]
    fn sliders_at(&self, square: Square, occupied: Bitboard) -> Bitboard {
        let queens = self.of(Role::Queen);
        attacks::bishop_attacks(square, occupied) & (self.of(Role::Bishop) | queens)
            | attacks::rook_attacks(square, occupied) & (self.of(Role::Rook) | queens)
    }

    #[inline]
    fn attackers(&self, square: Square, side: Color, occupied: Bitboard) -> Bitboard {
        let steppers = attacks::pawn_attacks(!side, square) & self.of(Role::Pawn)
            | attacks::knight_attacks(square) & self.of(Role::Knight)
            | attacks::king_attacks(square) & self.of(Role::King);
        (steppers | self.sliders_at(square, occupied)) & self.side(side)
    }

    #[inline(always)]
    fn toggle(&mut self, role: Role, side: Color, square: Square) -> Man {
        let man = Man::new(role, side, square);
        self.by_role[role as usize - 1].toggle(square);
        self.by_side[side as usize].toggle(square);
        self.key ^= KEYS[man.index()];
        self.part_keys[if role == Role::Pawn { 2 } else { side as usize }] ^= KEYS[man.index()] as u16;
        man
    }

    #[inline(always)]
    fn put(&mut self, role: Role, side: Color, square: Square) -> Man {
        self.roles[usize::from(square)] = Some(role);
        self.toggle(role, side, square)
    }

    #[inline(always)]
    fn remove(&mut self, role: Role, side: Color, square: Square) -> Man {
        self.roles[usize::from(square)] = None;
        self.toggle(role, side, square)
    }

    /// The side to move must not be in check.
    #[inline(always)]
    pub fn after_null_move(&self) -> Self {
        let key = self.key ^ WHITE_KEY ^ self.en_passant.map_or(0, |square| KEYS[usize::from(square)]);
        Self { turn: !self.turn, key, en_passant: None, reversible: 0, change: Change::NONE, ..*self }
    }

    /// The key that most moves lead to, which is known before the move is made.
    #[inline(always)]
    pub fn likely_key_after(&self, legal: Move16) -> u64 {
        let key = |role, side, square| KEYS[Man::new(role, side, square).index()];
        let (role, to) = (self.mover(legal), legal.to());
        let taken = self.role_at(to).map_or(0, |victim| key(victim, !self.turn, to));
        self.key ^ WHITE_KEY ^ key(role, self.turn, legal.from()) ^ key(role, self.turn, to) ^ taken
    }

    #[inline(always)]
    pub fn after(&self, legal: Move16) -> Self {
        let (us, from, to, role) = (self.turn, legal.from(), legal.to(), self.mover(legal));
        let mut next = self.after_null_move();
        (next.halfmoves, next.reversible) = (self.halfmoves.saturating_add(1), self.reversible + 1);
        next.change.left = next.remove(role, us, from);
        if legal.is_castling() {
            let (king_to, rook_to) = castled(from, to);
            next.remove(Role::Rook, us, to);
            next.put(Role::Rook, us, rook_to);
            next.put(Role::King, us, king_to);
            next.change.is_whole = false;
        } else {
            if let Some(victim) = self.victim(legal) {
                let square = if legal.is_en_passant() { Square::from_coords(to.file(), from.rank()) } else { to };
                next.change.taken = next.remove(victim, !us, square);
                next.lead += us.fold_wb(points(victim), -points(victim)) as i16;
                (next.men, next.halfmoves, next.reversible) = (self.men - 1, 0, 0);
            }
            next.change.arrived = next.put(legal.promotion().unwrap_or(role), us, to);
        }
        next.checkers = next.attackers(next.king(!us), us, next.occupied());
        if role == Role::Pawn {
            next.after_pawn_move(legal);
        }
        let moved =
            Bitboard::from(from).with(to) | if role == Role::King { us.backrank().into() } else { Bitboard::EMPTY };
        for rook in self.castling_rooks & moved {
            next.castling_rooks.discard(rook);
            next.key ^= KEYS[usize::from(rook)];
        }
        next
    }

    #[inline(always)]
    fn after_pawn_move(&mut self, played: Move16) {
        let (from, to) = (u32::from(played.from()), u32::from(played.to()));
        (self.halfmoves, self.reversible) = (0, 0);
        if let Some(role) = played.promotion() {
            self.lead += self.turn.fold_wb(1 - points(role), points(role) - 1) as i16;
        } else if from ^ to == 16 {
            let passed = Square::new((from + to) / 2);
            if self.en_passant_captors(passed).any() {
                self.en_passant = Some(passed);
                self.key ^= KEYS[usize::from(passed)];
            }
        }
    }
}

/// Where castling puts the king and the rook.
fn castled(king: Square, rook: Square) -> (Square, Square) {
    let (king_file, rook_file) = if rook < king { (File::C, File::D) } else { (File::G, File::F) };
    (Square::from_coords(king_file, king.rank()), Square::from_coords(rook_file, king.rank()))
}
