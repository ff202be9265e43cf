//! A position as one player sees it, and what motifs can ask about each side.

use std::sync::Arc;

use rhai::{Engine, INT};
use shakmaty::{Bitboard, Board, Chess, Color, EnPassantMode, Position, Role, attacks};

use super::squares::{around, spread};
use crate::rules::{after, from_setup, material};

/// The position with the player as White, so that no motif can tell the colours apart.
#[derive(Clone, Debug)]
pub struct Scene {
    position: Arc<Chess>,
    pub player: Color,
}

impl Scene {
    pub fn new(position: &Chess, player: Color) -> Self {
        let swapped = || from_setup(position.to_setup(EnPassantMode::Legal).into_mirrored());
        let position = if player.is_white() { position.clone() } else { swapped().expect("the rules are symmetric") };
        Self { position: position.into(), player }
    }

    /// With the player as White.
    pub fn position(&self) -> &Chess {
        &self.position
    }

    /// The scene as it would be if the player really were White.
    pub fn into_white(self) -> Self {
        Self { player: Color::White, ..self }
    }

    /// The scene mirrored left to right, without castling rights, which motifs do not see.
    pub fn mirrored(&self) -> Self {
        let mut setup = self.position.to_setup(EnPassantMode::Legal);
        setup.board.flip_horizontal();
        setup.castling_rights = Bitboard::EMPTY;
        setup.ep_square = setup.ep_square.map(|square| square.flip_horizontal());
        Self { position: from_setup(setup).expect("the rules are symmetric").into(), player: self.player }
    }

    /// Where the scene's squares are on the real board.
    pub fn real(&self, squares: Bitboard) -> Bitboard {
        self.player.fold_wb(squares, squares.flip_vertical())
    }

    /// The squares that a king could walk to. The player's is White's.
    pub fn room(&self, side: Color) -> Bitboard {
        self.side(side).room()
    }

    pub(super) fn side(&self, color: Color) -> Side {
        Side { position: Arc::clone(&self.position), color }
    }
}

#[derive(Clone)]
pub(super) struct Side {
    position: Arc<Chess>,
    pub color: Color,
}

impl Side {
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
        let position = Chess::clone(&self.position);
        let on_turn = if position.turn() == self.color { Some(position) } else { position.swap_turn().ok() };
        let Some(position) = on_turn else { return Bitboard::EMPTY };
        let moves = position.legal_moves().into_iter();
        let own = moves.filter(|legal| !legal.is_castle() && legal.from().is_some_and(|from| men.contains(from)));
        own.filter(|&legal| test.is_none_or(|test| test(&after(&position, legal)))).map(|legal| legal.to()).collect()
    }

    fn room(&self) -> Bitboard {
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
        engine.register_get(name, move |side: &mut Side| side.men() & side.board().by_role(role));
    }
    let points = |side: &mut Side, men: Set| INT::from(material(side.board(), men & side.men()));
    engine
        .register_type_with_name::<Side>("side")
        .register_get("men", |side: &mut Side| side.men())
        .register_get("pieces", |side: &mut Side| side.men() & !side.board().kings() & !side.board().pawns())
        .register_get("attacks", |side: &mut Side| side.attacks(Set::FULL))
        .register_get("room", |side: &mut Side| side.room())
        .register_get("pinned", |side: &mut Side| side.pinned())
        .register_get("points", move |side: &mut Side| points(side, Set::FULL))
        .register_fn("points", points)
        .register_fn("attacks", |side: &mut Side, men: Set| side.attacks(men))
        .register_fn("attackers", |side: &mut Side, squares: Set| side.attackers(squares))
        .register_fn("moves", |side: &mut Side, men: Set| side.targets(men, None))
        .register_fn("checks", |side: &mut Side, men: Set| side.targets(men, Some(Chess::is_check)))
        .register_fn("mates", |side: &mut Side, men: Set| side.targets(men, Some(Chess::is_checkmate)));
}
