//! Measures distances in one game: the tables, corrected for its castling rights and repetitions.

use std::{cell::Cell, collections::HashMap, sync::Arc};

use shakmaty::{Bitboard, ByColor, Chess, Color, Position};

use super::{
    castling, half::Metric, material::Material, placement::Placement, shelf::Shelf, slice::Slice,
    solver::solve_with_draws, store::Tables, verdict::Distance,
};
use crate::rules::{Game, key};

#[derive(Default)]
struct Corrections {
    with_rights: HashMap<u64, Distance>,
    /// By attacker: the current slice, solved again with the positions seen twice as draws.
    repeated: ByColor<Option<Slice>>,
}

pub struct Ruler {
    shelf: Arc<Shelf>,
    /// A position lies in the current slice if it has the same [`slice_of`].
    slice: (Bitboard, usize),
    /// By metric.
    corrections: [Corrections; 2],
    probes: Cell<u64>,
}

/// Any capture or pawn move changes one of these two.
fn slice_of(position: &Chess) -> (Bitboard, usize) {
    (position.board().pawns(), position.board().occupied().count())
}

impl Ruler {
    pub fn new(game: &Game, shelf: Arc<Shelf>) -> Self {
        Self { shelf, slice: slice_of(game.position()), corrections: Default::default(), probes: Cell::new(0) }
    }

    pub fn shelf(&self) -> &Shelf {
        &self.shelf
    }

    pub fn probes(&self) -> u64 {
        self.probes.get()
    }

    /// Makes `metric` available; [`Metric::Mate`] comes first. `None` if `give_up` says so.
    pub fn prepare(
        &mut self,
        game: &Game,
        ending: &Material,
        metric: Metric,
        tables: &Tables,
        give_up: &(dyn Fn() -> bool + Sync),
    ) -> Option<()> {
        self.shelf = if ending.men() < 4 {
            tables.solve(std::slice::from_ref(ending), metric)
        } else {
            tables.wait_for(ending, metric, give_up)?
        };
        if game.position().castles().any() {
            let with_rights =
                castling::solve(game, metric, &|position, metric| self.distance(position, metric), give_up)?;
            self.corrections[metric as usize].with_rights = with_rights;
            return Some(());
        }
        for attacker in Color::ALL {
            let Some(half) = ending.attacked_by(attacker) else { continue };
            let mut drawn = Vec::new();
            for position in game.seen_twice() {
                let attacks = position.turn() == attacker;
                let distance = self.shelf.distance(position, Metric::Mate)?;
                if distance != Distance::Draw && (distance > Distance::Draw) == attacks {
                    let (placement, king) = Placement::of(position.board(), attacker)?;
                    drawn.push((placement, king, Color::from_white(attacks)));
                }
            }
            if !drawn.is_empty() {
                let slice = tables.in_pool(|| solve_with_draws(&half, metric, &self.shelf, &drawn, give_up))?;
                self.corrections[metric as usize].repeated[attacker] = Some(slice);
            }
        }
        Some(())
    }

    /// The distance of a position that the game can reach from here, in a prepared metric.
    pub fn distance(&self, position: &Chess, metric: Metric) -> Distance {
        self.probes.update(|probes| probes + 1);
        let corrections = &self.corrections[metric as usize];
        if position.castles().any() {
            return corrections.with_rights[&key(position)];
        }
        let plain = self.shelf.distance(position, metric).expect("an ending is solved with all that it leads to");
        let attacks = plain > Distance::Draw;
        let attacker = if attacks { position.turn() } else { !position.turn() };
        match &corrections.repeated[attacker] {
            Some(slice) if plain != Distance::Draw && slice_of(position) == self.slice => {
                Placement::of(position.board(), attacker)
                    .and_then(|(placement, king)| slice.probe(&placement, king, Color::from_white(attacks)))
                    .map_or(Distance::Draw, |plies| Distance::decisive(attacks, plies.into()))
            }
            _ => plain,
        }
    }
}
