//! What motifs can ask about each side.

use rhai::{Engine, INT};
use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, attacks};
use torres_rules::{after, material};

use super::{
    Scene,
    squares::{around, spread},
};

/// `us` or `them`.
type Handle = torres_motifs::Side<Scene>;

pub struct Side<'a> {
    pub position: &'a Chess,
    pub color: Color,
}

fn side(handle: &Handle) -> Side<'_> {
    Side { position: handle.scene.position(), color: Color::from_white(handle.is_own) }
}

impl Side<'_> {
    fn board(&self) -> &Board {
        self.position.board()
    }

    fn men(&self) -> Bitboard {
        self.board().by_color(self.color)
    }

    fn attacks(&self, men: Bitboard) -> Bitboard {
        spread(men & self.men(), |square| self.board().attacks_from(square))
    }

    fn attackers(&self, squares: Bitboard) -> Bitboard {
        spread(squares, |square| self.board().attacks_to(square, self.color, self.board().occupied()))
    }

    /// The targets of the men's moves, castling aside, whose outcome passes the test.
    fn targets(&self, men: Bitboard, test: Option<fn(&Chess) -> bool>) -> Bitboard {
        let position = self.position.clone();
        let on_turn = if position.turn() == self.color { Some(position) } else { position.swap_turn().ok() };
        let Some(position) = on_turn else { return Bitboard::EMPTY };
        let moves = position.legal_moves().into_iter();
        let own = moves.filter(|legal| !legal.is_castle() && legal.from().is_some_and(|from| men.contains(from)));
        own.filter(|&legal| test.is_none_or(|test| test(&after(&position, legal)))).map(|legal| legal.to()).collect()
    }

    pub fn room(&self) -> Bitboard {
        let board = self.board();
        let king = self.men() & board.kings();
        let (enemies, blockers) = (board.by_color(!self.color), board.occupied() & !king);
        let guarded =
            spread(enemies, |at| board.piece_at(at).map_or(Bitboard::EMPTY, |man| attacks::attacks(at, man, blockers)));
        let mut room = king;
        loop {
            let wider = room | around(room) & !guarded & !blockers;
            if std::mem::replace(&mut room, wider) == wider {
                return room;
            }
        }
    }

    fn pinned(&self) -> Bitboard {
        let board = self.board();
        spread(self.men() & board.kings(), |king| {
            let snipers = attacks::rook_attacks(king, Bitboard::EMPTY) & board.rooks_and_queens()
                | attacks::bishop_attacks(king, Bitboard::EMPTY) & board.bishops_and_queens();
            spread(snipers & !self.men(), |sniper| {
                let shield = attacks::between(king, sniper) & board.occupied();
                if shield.more_than_one() { Bitboard::EMPTY } else { shield & self.men() }
            })
        })
    }
}

pub fn register(engine: &mut Engine) {
    type Set = Bitboard;
    for (name, role) in ["pawns", "knights", "bishops", "rooks", "queens", "king"].into_iter().zip(Role::ALL) {
        engine.register_get(name, move |of: &mut Handle| side(of).men() & side(of).board().by_role(role));
    }
    let points = |of: &mut Handle, men: Set| INT::from(material(side(of).board(), men & side(of).men()));
    engine
        .register_get("men", |of: &mut Handle| side(of).men())
        .register_get("pieces", |of: &mut Handle| {
            side(of).men() & !side(of).board().kings() & !side(of).board().pawns()
        })
        .register_get("attacks", |of: &mut Handle| side(of).attacks(Set::FULL))
        .register_get("room", |of: &mut Handle| side(of).room())
        .register_get("pinned", |of: &mut Handle| side(of).pinned())
        .register_get("points", move |of: &mut Handle| points(of, Set::FULL))
        .register_fn("points", points)
        .register_fn("attacks", |of: &mut Handle, men: Set| side(of).attacks(men))
        .register_fn("attackers", |of: &mut Handle, squares: Set| side(of).attackers(squares))
        .register_fn("moves", |of: &mut Handle, men: Set| side(of).targets(men, None))
        .register_fn("checks", |of: &mut Handle, men: Set| side(of).targets(men, Some(Chess::is_check)))
        .register_fn("mates", |of: &mut Handle, men: Set| side(of).targets(men, Some(Chess::is_checkmate)));
}
