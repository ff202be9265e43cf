use std::sync::LazyLock;

use torres_tablebase::{
    Dtm, Dtz, Game, Material, Options, Tablebase, Wdl,
    shakmaty::{
        Board, CastlingMode, Chess, Color, EnPassantMode, Move, Position, PositionError, Setup, Square, fen::Fen,
        uci::UciMove,
    },
};

/// Shared, so that each ending is solved once.
pub static TABLES: LazyLock<Tablebase> = LazyLock::new(|| tablebase(|_| ()));

/// With no cache, unless `change` names one.
pub fn tablebase(change: impl FnOnce(&mut Options)) -> Tablebase {
    let mut options = Options::default();
    options.cache = None;
    change(&mut options);
    Tablebase::with_options(options)
}

pub fn ending(name: &str) -> Material {
    name.parse().unwrap()
}

pub fn legal(setup: Setup) -> Option<Chess> {
    setup.position(CastlingMode::Standard).or_else(PositionError::ignore_impossible_check).ok()
}

pub fn position(fen: &str) -> Chess {
    legal(fen.parse::<Fen>().unwrap().into_setup()).unwrap()
}

pub fn fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}

pub fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(position(fen));
    for text in moves.split_whitespace() {
        game.play(text.parse::<UciMove>().unwrap().to_move(game.position()).unwrap());
    }
    game
}

pub fn after(position: &Chess, legal: Move) -> Chess {
    position.clone().play(legal).unwrap()
}

fn scatter(fixed: &Board, men: &[shakmaty::Piece], rng: &mut fastrand::Rng) -> Chess {
    loop {
        let mut board = fixed.clone();
        men.iter().for_each(|&piece| board.set_piece_at(Square::new(rng.u32(..64)), piece));
        if board.occupied().count() == fixed.occupied().count() + men.len()
            && let Some(position) = legal(Setup { board, turn: Color::from_white(rng.bool()), ..Setup::empty() })
        {
            return position;
        }
    }
}

pub fn random_position(ending: &Material, rng: &mut fastrand::Rng) -> Chess {
    scatter(&Board::empty(), &[&Color::ALL.map(Color::king), ending.others()].concat(), rng)
}

/// The same men, with the pawns where they are and the others anywhere.
pub fn shuffled(position: &Chess, rng: &mut fastrand::Rng) -> Chess {
    let (pawns, men): (Vec<_>, Vec<_>) =
        position.board().iter().partition(|(square, _)| position.board().pawns().contains(*square));
    scatter(&pawns.into_iter().collect(), &Vec::from_iter(men.into_iter().map(|(_, piece)| piece)), rng)
}

pub fn assert_mate_follows(tablebase: &Tablebase, position: &Chess) {
    let by_move = |legal| tablebase.probe_dtm(&after(position, legal)).unwrap().before();
    let ended = if position.is_check() { Dtm::Loss(0) } else { Dtm::Draw };
    let best = position.legal_moves().into_iter().map(by_move).max().unwrap_or(ended);
    assert_eq!(tablebase.probe_dtm(position), Ok(best), "{}", fen(position));
}

pub fn assert_zeroing_follows(tablebase: &Tablebase, position: &Chess) {
    let by_move = |legal: Move| {
        let child = after(position, legal);
        if legal.is_zeroing() {
            return match tablebase.probe_wdl_after_zeroing(&child).unwrap() {
                Wdl::Loss => Dtz::Win(1),
                Wdl::BlessedLoss => Dtz::Win(101),
                Wdl::Draw => Dtz::Draw,
                Wdl::CursedWin => Dtz::Loss(101),
                Wdl::Win => Dtz::Loss(1),
            };
        }
        match tablebase.probe_dtz(&child).unwrap() {
            Dtz::Loss(plies) => Dtz::Win(plies + 1),
            Dtz::Draw => Dtz::Draw,
            Dtz::Win(plies) => Dtz::Loss(plies + 1),
        }
    };
    let ended = if position.is_check() { Dtz::Loss(0) } else { Dtz::Draw };
    let best = position.legal_moves().into_iter().map(by_move).max().unwrap_or(ended);
    assert_eq!(tablebase.probe_dtz(position), Ok(best), "{}", fen(position));
}

pub fn assert_follows_from_successors(position: &Chess) {
    assert_mate_follows(&TABLES, position);
    assert_zeroing_follows(&TABLES, position);
}
