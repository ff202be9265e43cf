//! A small tapered evaluation, in centipawns for the side to move.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, Square, attacks};

const FULL_PHASE: i32 = 24;
const TEMPO: i32 = 12;
/// By rank from the pawn's own side.
const PASSED_PAWN: [i32; 8] = [0, 8, 12, 25, 48, 85, 140, 0];

/// A middlegame and an endgame value.
#[derive(Clone, Copy, Default)]
struct Pair(i32, i32);

impl Pair {
    fn add(&mut self, times: i32, middlegame: i32, endgame: i32) {
        self.0 += times * middlegame;
        self.1 += times * endgame;
    }
}

pub fn piece_value(role: Role) -> i32 {
    [100, 325, 335, 520, 980, 0][role as usize - 1]
}

/// From 0 in a corner to 6 in the centre.
fn centrality(square: Square) -> i32 {
    let (file, rank) = (square.file() as i32, square.rank() as i32);
    file.min(7 - file) + rank.min(7 - rank)
}

/// The squares, and all those ahead of them as `color` advances.
fn fill_ahead(squares: Bitboard, color: Color) -> Bitboard {
    [8, 16, 32].into_iter().fold(squares, |filled, step| filled | filled.shift(color.fold_wb(step, -step)))
}

fn beside(squares: Bitboard) -> Bitboard {
    const FILE_A: u64 = 0x0101_0101_0101_0101;
    Bitboard((squares.0 & !FILE_A) >> 1 | squares.0 << 1 & !FILE_A)
}

fn pawn_attacks(board: &Board, color: Color) -> Bitboard {
    beside(board.by_piece(color.pawn())).shift(color.fold_wb(8, -8))
}

fn pawns(board: &Board, us: Color, kings: [Square; 2], sum: &mut Pair) {
    let (ours, theirs) = (board.by_piece(us.pawn()), board.by_piece((!us).pawn()));
    let stopped = fill_ahead((theirs | beside(theirs)).shift(us.fold_wb(-8, 8)), !us);
    let files = fill_ahead(fill_ahead(ours, us), !us);
    sum.add(ours.count() as i32, 85, 110);
    sum.add((ours & !beside(files)).count() as i32, -10, -12);
    sum.add((ours & fill_ahead(ours.shift(8), Color::White)).count() as i32, -10, -20);
    sum.add((ours & (pawn_attacks(board, us) | beside(ours))).count() as i32, 6, 6);
    sum.add((ours & Bitboard::CENTER).count() as i32, 20, 0);
    for pawn in ours {
        let rank = us.relative_rank(pawn.rank()) as usize;
        sum.add(rank as i32 - 1, 2, 3);
        if let Some(next) = pawn.offset(us.fold_wb(8, -8)).filter(|_| !stopped.contains(pawn)) {
            let bonus = PASSED_PAWN[rank] * if board.occupied().contains(next) { 2 } else { 3 } / 3;
            let escort = 2 * kings[1].distance(next) as i32 - kings[0].distance(next) as i32;
            sum.add(1, bonus / 2, bonus + escort * PASSED_PAWN[rank] / 12);
        }
    }
}

fn pieces(board: &Board, us: Color, their_king: Square, sum: &mut Pair) {
    let harassed = pawn_attacks(board, !us);
    let safe = !(board.by_color(us) | harassed);
    let king_zone = attacks::king_attacks(their_king);
    let (mut attackers, mut pressure) = (0, 0);
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        for square in board.by_piece(role.of(us)) {
            let reach = attacks::attacks(square, role.of(us), board.occupied());
            let mobility = (reach & safe).count() as i32;
            let rank = us.relative_rank(square.rank()) as i32;
            sum.add(piece_value(role), 1, 1);
            sum.add(harassed.contains(square).into(), -35, -25);
            match role {
                Role::Knight => sum.add(2 * centrality(square) + mobility - 11, 4, 3),
                Role::Bishop => sum.add(centrality(square) / 2 + mobility - 7, 5, 4),
                Role::Rook => {
                    let file = Bitboard::from_file(square.file()) & board.pawns();
                    sum.add(mobility - 7, 3, 4);
                    sum.add(i32::from(file.is_empty()) + i32::from((file & board.by_color(us)).is_empty()), 15, 5);
                    sum.add((rank == 6).into(), 10, 20);
                    sum.add(1, -40, 30);
                }
                _ => sum.add(mobility - 12, 1, 4),
            }
            sum.add((rank == 0 && role < Role::Rook).into(), -15, 0);
            let hits = (reach & king_zone).count() as i32;
            attackers += hits.min(1);
            pressure += hits * if role == Role::Queen { 4 } else { 3 };
        }
    }
    if board.by_piece(us.queen()).any() {
        sum.add((pressure * pressure * attackers.min(3) / 6).min(450), 1, 0);
    }
    sum.add(board.by_piece(us.bishop()).more_than_one().into(), 30, 50);
}

fn king(board: &Board, us: Color, kings: [Square; 2], sum: &mut Pair) {
    let ahead = |squares: Bitboard| squares.shift(us.fold_wb(8, -8));
    let front = ahead(beside(kings[0].into()).with(kings[0]));
    let shelter = board.by_piece(us.pawn());
    sum.add(2 * (shelter & front).count() as i32 + (shelter & ahead(front)).count() as i32, 8, 0);
    sum.add(1, [15, 30, 15, -15, -5, -10, 30, 15][kings[0].file() as usize], 10 * centrality(kings[0]));
    sum.add((us.relative_rank(kings[0].rank()) as i32).min(4), -22, 0);
    if !board.by_color(!us).more_than_one() {
        // Against a bare king, close in on it.
        sum.add(14 - 2 * kings[0].distance(kings[1]) as i32 - 2 * centrality(kings[1]), 6, 6);
    }
}

pub fn evaluate(position: &Chess) -> i32 {
    let board = position.board();
    let side = |us: Color| {
        let kings = [us, !us].map(|color| board.king_of(color).unwrap_or(Square::A1));
        let mut sum = Pair::default();
        pawns(board, us, kings, &mut sum);
        pieces(board, us, kings[1], &mut sum);
        king(board, us, kings, &mut sum);
        sum
    };
    let force = |color: Color| {
        let men = board.material_side(color);
        i32::from(men.knight + men.bishop + 2 * men.rook + 4 * men.queen)
    };
    let us = position.turn();
    let (ours, theirs) = (side(us), side(!us));
    let phase = (force(us) + force(!us)).min(FULL_PHASE);
    let value = ((ours.0 - theirs.0) * phase + (ours.1 - theirs.1) * (FULL_PHASE - phase)) / FULL_PHASE;
    // Without pawns, a lead of one minor piece seldom wins.
    let leader = if value > 0 { us } else { !us };
    let is_drawish = board.by_piece(leader.pawn()).is_empty() && force(leader) - force(!leader) <= 1;
    (if is_drawish { value / 6 } else { value }).clamp(-4_000, 4_000) + TEMPO
}
