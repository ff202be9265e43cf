//! Whether a line has run until its result is plain, and how it ends.

use shakmaty::{Bitboard, Chess, Color, Move, Position, Rank, Role};
use torres_oracle::Oracle;
use torres_rules::{Game, key, material_lead, role_name, settled_lead, side_name};
use torres_tablebase::Dtm;
use torres_text::{counted, listed};

pub fn played(game: &Game, line: &[Move]) -> Game {
    let mut game = game.clone();
    line.iter().for_each(|&legal| game.play(legal));
    game
}

pub fn has_repeated(game: &Game) -> bool {
    game.occurrences(key(game.position())) > 1
}

/// No check, exchange or race to promote is under way at the end of the game.
pub fn is_plain(game: &Game) -> bool {
    let (position, board) = (game.position(), game.position().board());
    let is_settled = |position: &Chess| settled_lead(position, Color::White) == material_lead(board, Color::White);
    // With few men, a piece that is attacked may well be lost, and a pawn that has just moved is running.
    let is_threatened =
        board.occupied().count() <= 5 && position.clone().swap_turn().is_ok_and(|again| !is_settled(&again));
    let has_only_pawns = board.occupied() == board.pawns() | board.kings();
    let is_running = |legal: &Move| legal.is_promotion() || legal.role() == Role::Pawn && has_only_pawns;
    let is_racing = game.moves().iter().rev().take(2).any(is_running)
        || Color::ALL.into_iter().any(|side| {
            has_only_pawns && board.by_piece(side.pawn()).intersects(Bitboard::from(side.relative_rank(Rank::Seventh)))
        });
    position.is_game_over()
        || has_repeated(game)
        || !position.is_check() && is_settled(position) && !is_threatened && !is_racing
}

/// `a rook and a pawn`
fn army(position: &Chess, side: Color) -> String {
    let mut names = Vec::new();
    for role in [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn] {
        match position.board().by_piece(role.of(side)).count() {
            0 => {}
            1 => names.push(format!("a {}", role_name(role))),
            count => names.push(counted(count, role_name(role))),
        }
    }
    if names.is_empty() { "the bare king".into() } else { listed(names, "and") }
}

pub fn describe(end: &Game, oracle: &Oracle) -> String {
    let position = end.position();
    let (white, black) = (army(position, Color::White), army(position, Color::Black));
    let lead = settled_lead(position, Color::White);
    match oracle.dtm_at_hand(position) {
        _ if position.is_checkmate() => "checkmate".into(),
        _ if position.is_stalemate() => "stalemate".into(),
        _ if position.is_insufficient_material() => "a draw, as neither side can mate".into(),
        _ if has_repeated(end) => "the moves repeat".into(),
        _ if end.is_drawn_by_rule(oracle.fifty_move_rule()) => "a draw by the fifty-move rule".into(),
        Some(Dtm::Draw) => format!("a proven draw, with {white} against {black}"),
        Some(_) => format!("White has {white}, and Black {black}"),
        None if lead == 0 => "material is level".into(),
        None => format!(
            "{} is {} up",
            side_name(Color::from_white(lead > 0)),
            counted(lead.unsigned_abs() as usize, "point")
        ),
    }
}
