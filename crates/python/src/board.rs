//! Reads a FEN, or a `chess.Board` by its public attributes.

use pyo3::{
    exceptions::{PyAttributeError, PyKeyError, PyTypeError, PyValueError},
    intern,
    prelude::*,
    types::PyString,
};
use shakmaty::{
    Bitboard, Board, ByColor, ByRole, CastlingMode, Chess, Color, Position, PositionError, Setup, Square, fen::Fen,
    uci::UciMove,
};
use torres_tablebase::Game;

/// A position for a probe, which python-chess refuses if it has a castling right.
pub fn position(board: &Bound<'_, PyAny>) -> PyResult<Chess> {
    let setup = setup(board)?;
    if setup.castling_rights.any() {
        return Err(PyKeyError::new_err(format!("the position has castling rights: {}", fen(setup))));
    }
    legal(setup)
}

/// The position with its clock and, from a board, the moves that could make it a repetition.
pub fn game(board: &Bound<'_, PyAny>) -> PyResult<Game> {
    let mut setup = setup(board)?;
    if board.is_instance_of::<PyString>() {
        return Ok(legal(setup)?.into());
    }
    setup.halfmoves = board.getattr("halfmove_clock")?.extract()?;
    let now = legal(setup)?;
    let mut moves = Vec::new();
    let earlier = board.call_method0("copy")?;
    while moves.len() < now.halfmoves() as usize && earlier.getattr("move_stack")?.is_truthy()? {
        moves.push(earlier.call_method0("pop")?.str()?.to_string());
    }
    let replay = || {
        let start = Setup { halfmoves: now.halfmoves() - moves.len() as u32, ..self::setup(&earlier).ok()? };
        let mut game = Game::new(legal(start).ok()?);
        for text in moves.iter().rev() {
            match text.parse::<UciMove>().ok()? {
                UciMove::Null => game = Game::new(game.position().clone().swap_turn().ok()?),
                uci => game.play(uci.to_move(game.position()).ok()?),
            }
        }
        Some(game).filter(|game| *game.position() == now && game.position().halfmoves() == now.halfmoves())
    };
    // A board can be edited into a position that its moves do not lead to.
    Ok(replay().unwrap_or_else(|| now.clone().into()))
}

fn setup(board: &Bound<'_, PyAny>) -> PyResult<Setup> {
    if let Ok(text) = board.cast::<PyString>() {
        return read_fen(text.to_str()?);
    }
    read_board(board).map_err(|error| match error.is_instance_of::<PyAttributeError>(board.py()) {
        true => PyTypeError::new_err(format!("expected a chess.Board or a FEN, not {}", board.get_type())),
        false => error,
    })
}

fn read_fen(text: &str) -> PyResult<Setup> {
    let refusal = |cause: &dyn std::fmt::Display| PyValueError::new_err(format!("{cause}: {text:.120}"));
    let mut setup = text.trim().parse::<Fen>().map_err(|cause| refusal(&cause))?.into_setup();
    if setup.pockets.is_some() || setup.remaining_checks.is_some() {
        return Err(refusal(&"the FEN has more than eight ranks, or belongs to a chess variant"));
    }
    setup.promoted = Bitboard::EMPTY;
    Ok(setup)
}

/// Leaves the clock at zero.
fn read_board(board: &Bound<'_, PyAny>) -> PyResult<Setup> {
    let py = board.py();
    let variant = board.getattr(intern!(py, "uci_variant"))?;
    if !variant.is(intern!(py, "chess")) && variant.ne("chess")? {
        return Err(PyKeyError::new_err(format!("the tables are for chess, not for {variant}")));
    }
    let squares = |name| board.getattr(name)?.extract().map(Bitboard);
    let by_role = ByRole {
        pawn: squares(intern!(py, "pawns"))?,
        knight: squares(intern!(py, "knights"))?,
        bishop: squares(intern!(py, "bishops"))?,
        rook: squares(intern!(py, "rooks"))?,
        queen: squares(intern!(py, "queens"))?,
        king: squares(intern!(py, "kings"))?,
    };
    let occupied = by_role.iter().fold(Bitboard::EMPTY, |all, &men| all | men);
    let white = Bitboard(board.getattr(intern!(py, "occupied_co"))?.get_item(1)?.extract()?);
    let men = Board::try_from_bitboards(by_role, ByColor { white, black: occupied & !white });
    let ep_square: Option<u8> = board.getattr(intern!(py, "ep_square"))?.extract()?;
    Ok(Setup {
        board: men.map_err(|cause| PyValueError::new_err(cause.to_string()))?,
        turn: Color::from_white(board.getattr(intern!(py, "turn"))?.is_truthy()?),
        castling_rights: squares(intern!(py, "castling_rights"))?,
        ep_square: ep_square.and_then(|square| Square::try_from(square).ok()),
        ..Setup::empty()
    })
}

/// No table has an illegal position. As in all tables, a check that no last move could have given is allowed.
fn legal(setup: Setup) -> PyResult<Chess> {
    let mode = if setup.castling_rights.any() { CastlingMode::detect(&setup) } else { CastlingMode::Standard };
    setup
        .clone()
        .position(mode)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|cause| PyKeyError::new_err(format!("{cause}: {}", fen(setup))))
}

fn fen(setup: Setup) -> String {
    Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore()).to_string()
}
