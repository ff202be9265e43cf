//! What a slice starts from: its legal positions, and the news that captures and pawn moves bring
//! from tables already solved, filed under the ply at which it becomes true.

use shakmaty::{Bitboard, ByColor, Color, Role, Square};

use super::{Known, pawns};
use crate::storage::{
    half::Metric,
    placement::Placement,
    plies::Plies,
    slice::{Layout, digit},
};

#[derive(Clone, Copy)]
pub enum News {
    /// In these entries Black has just captured, and White wins.
    WonAfterCapture,
    /// In these entries White has just captured, and Black loses.
    LostAfterCapture,
    /// White wins by a pawn move.
    PawnMoveWins,
    /// The last of Black's pawn moves has turned out to lose.
    PawnMovesLose,
}

#[derive(Clone, Copy)]
pub struct Event {
    pub news: News,
    pub lane: u8,
    pub cell: u32,
    pub squares: u64,
}

pub struct Seeds {
    /// By side to move, cell and lane: the legal entries, less those where Black has a pawn move.
    pub open: ByColor<Vec<u64>>,
    /// By ply.
    pub events: Vec<Vec<Event>>,
    metric: Metric,
}

impl Seeds {
    /// `None` if `give_up` says so. Once it has, it must go on saying so.
    pub fn new(layout: &Layout, metric: Metric, known: &Known<'_>, give_up: &dyn Fn() -> bool) -> Option<Self> {
        let open = ByColor::new_with(|_| vec![0; layout.cells() * layout.lanes]);
        let mut seeds = Self { open, events: Vec::new(), metric };
        let has_pawn = ByColor::new_with(|color| layout.men().iter().any(|man| man.piece == color.pawn()));
        layout.for_each(
            |_| !give_up(),
            |cell, lane, placement| {
                for turn in Color::ALL {
                    let mut legal = placement.legal(turn);
                    if has_pawn[turn] && legal != 0 {
                        let (can_move, best) = pawns::best_move(placement, turn, known);
                        let news = turn.fold_wb(News::PawnMoveWins, News::PawnMovesLose);
                        // White's win comes a ply after its successor; Black's position only reopens.
                        for (ply, squares) in seeds.groups(best, legal & can_move) {
                            seeds.file(ply + u8::from(turn.is_white()), news, cell, lane, squares);
                        }
                        legal &= turn.fold_wb(!0, !can_move);
                    }
                    seeds.open[turn][cell * layout.lanes + lane] = legal;
                }
            },
        );
        for victim in 0..layout.men().len() {
            seeds.add_captures(layout, victim, known, give_up);
        }
        (!give_up()).then_some(seeds)
    }

    /// Fills the entries in which `victim` shares its square with an enemy, and so has been taken.
    fn add_captures(&mut self, layout: &Layout, victim: usize, known: &Known<'_>, give_up: &dyn Fn() -> bool) {
        let man = layout.men()[victim];
        let turn = man.piece.color;
        let is_pawn = man.piece.role == Role::Pawn;
        let visit = |cell: usize, lane: usize, placement: &Placement| {
            let rest = placement.without(victim);
            let legal = rest.legal(turn);
            if legal == 0 {
                return;
            }
            let cell_with = |square: Square| if is_pawn { cell } else { cell | (square as usize) << (6 * victim) };
            let places = if is_pawn { Bitboard::from(man.square) } else { Bitboard::FULL };
            let enemies = rest.men.iter().filter(|man| man.piece.color != turn && man.piece.role != Role::Pawn);
            let mut takers: Bitboard = enemies.map(|man| man.square).collect();
            if turn.is_black() {
                takers.add(rest.king);
            }
            // A taker that is part of the placement fills a whole word; Black's king fills one bit.
            let entries = |squares: u64| {
                let by_king = if turn.is_white() { places & squares } else { Bitboard::EMPTY };
                let whole = (takers & places).into_iter().map(move |square| (cell_with(square), squares));
                whole.chain(by_king.into_iter().map(move |square| (cell_with(square), Bitboard::from(square).0)))
            };
            if entries(legal).next().is_none() {
                return;
            }
            if turn.is_white() {
                entries(legal).for_each(|(cell, squares)| self.open.white[cell * layout.lanes + lane] |= squares);
            }
            let news = turn.fold_wb(News::WonAfterCapture, News::LostAfterCapture);
            for (ply, squares) in self.groups(known.word(&rest, turn), legal) {
                entries(squares).for_each(|(cell, squares)| self.file(ply, news, cell, lane, squares));
            }
        };
        layout.for_each(|cell| (is_pawn || digit(cell, victim) == Square::A1) && !give_up(), visit);
    }

    /// A capture or pawn move ends the count to zeroing, however far off the mate is.
    fn groups(&self, to_mate: Plies, mask: u64) -> impl Iterator<Item = (u8, u64)> + use<> {
        match self.metric {
            Metric::Dtm => to_mate.groups(mask),
            _ => Plies::ZERO.groups(mask & to_mate.won()),
        }
    }

    fn file(&mut self, ply: u8, news: News, cell: usize, lane: usize, squares: u64) {
        let ply = usize::from(ply);
        if self.events.len() <= ply {
            self.events.resize_with(ply + 1, Vec::new);
        }
        self.events[ply].push(Event { news, lane: lane as u8, cell: cell as u32, squares });
    }
}
