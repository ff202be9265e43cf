//! Distances in one game: the tables, corrected for en passant, castling rights and repetitions.

use std::{collections::HashMap, sync::Arc};

use shakmaty::{Bitboard, ByColor, Chess, Color, Move, Position};

use super::{
    castling,
    game::{Game, after, repetition_key},
};
use crate::{
    Error, Material, Metric,
    solver::solve_with_draws,
    storage::{Access, Store, placement::Placement, shelf::Shelf, slice::Slice},
    value::Distance,
};

#[derive(Default)]
pub struct Memo {}

fn plain(shelf: &Shelf, position: &Chess, metric: Metric) -> Option<Distance> {
    if position.legal_ep_square().is_none() {
        return shelf.distance(position, metric);
    }
    let mut best = None;
    for legal in position.legal_moves() {
        let resets = metric == Metric::Dtz && legal.is_zeroing();
        let left = plain(shelf, &after(position, legal), if resets { Metric::Dtm } else { metric })?;
        best = best.max(Some(left.before(resets)));
    }
    best
}

pub fn peek(store: &Store, position: &Chess) -> Option<Distance> {
    plain(&store.shelf(), position, Metric::Dtm)
}

pub fn distance(access: &Access, memo: &Arc<Memo>, position: &Chess, metric: Metric) -> Result<Distance, Error> {
    let metric = if metric == Metric::Wdl { Metric::Dtm } else { metric };
    match plain(&access.store.shelf(), position, metric).filter(|_| !position.castles().any()) {
        Some(distance) => Ok(distance),
        None => Distances::new(access.clone(), Arc::clone(memo), &position.clone().into()).of(position, metric),
    }
}

#[derive(Default)]
struct Corrections {
    with_rights: HashMap<u64, Distance>,
    /// By attacker: the current slice, solved again with the positions seen twice as draws.
    repeated: ByColor<Option<Slice>>,
}

pub struct Distances {
    access: Access,
    game: Game,
    /// By metric.
    corrections: [Option<Corrections>; 3],
    hits: u64,
}

/// Any capture or pawn move changes one of these two.
fn slice_of(position: &Chess) -> (Bitboard, usize) {
    (position.board().pawns(), position.board().occupied().count())
}

impl Distances {
    pub fn new(access: Access, _: Arc<Memo>, game: &Game) -> Self {
        Self { access, game: game.clone(), corrections: Default::default(), hits: 0 }
    }

    pub fn hits(&self) -> u64 {
        self.hits
    }

    pub fn is_cancelled(&self) -> bool {
        self.access.cancel.is_cancelled()
    }

    pub fn forget_repetitions(&mut self) {
        self.game = self.game.position().clone().into();
    }

    fn correct(&self, metric: Metric) -> Result<Corrections, Error> {
        let (game, give_up) = (&self.game, &|| self.is_cancelled());
        let ending = Material::of(game.position().board()).ok_or(Error::NotSolved)?;
        let shelf = self.access.solve(std::slice::from_ref(&ending), metric)?;
        let mut corrections = Corrections::default();
        if game.position().castles().any() {
            let beyond = |position: &Chess, metric| plain(&shelf, position, metric).unwrap_or(Distance::Draw);
            corrections.with_rights = castling::solve(game, metric, &beyond, give_up).ok_or(Error::Cancelled)?;
            return Ok(corrections);
        }
        for attacker in Color::ALL {
            let Some(half) = ending.attacked_by(attacker) else { continue };
            let mut drawn = Vec::new();
            for position in game.seen_twice() {
                let attacks = position.turn() == attacker;
                let distance = plain(&shelf, position, Metric::Dtm).ok_or(Error::NotSolved)?;
                if distance != Distance::Draw && (distance > Distance::Draw) == attacks {
                    let placed = Placement::of(position.board(), attacker);
                    drawn.extend(placed.map(|(placement, king)| (placement, king, Color::from_white(attacks))));
                }
            }
            if !drawn.is_empty() {
                let solve = || Ok(solve_with_draws(&half, metric, &shelf, &drawn, give_up));
                corrections.repeated[attacker] = Some(self.access.in_pool(solve)?.ok_or(Error::Cancelled)?);
            }
        }
        Ok(corrections)
    }

    pub fn if_solved(&mut self, position: &Chess, metric: Metric) -> Option<Distance> {
        self.of(position, metric).ok()
    }

    /// The distance of a position that the game can reach from here.
    pub fn of(&mut self, position: &Chess, metric: Metric) -> Result<Distance, Error> {
        self.hits += 1;
        let corrections = match self.corrections[metric as usize].take() {
            Some(corrections) => corrections,
            None => self.correct(metric)?,
        };
        let corrections = self.corrections[metric as usize].insert(corrections);
        if position.castles().any() {
            return Ok(corrections.with_rights[&repetition_key(position)]);
        }
        let Some(plain) = plain(&self.access.store.shelf(), position, metric) else {
            return distance(&self.access, &Arc::default(), position, metric);
        };
        let attacks = plain > Distance::Draw;
        let attacker = if attacks { position.turn() } else { !position.turn() };
        Ok(match &corrections.repeated[attacker] {
            Some(slice) if plain != Distance::Draw && slice_of(position) == slice_of(self.game.position()) => {
                Placement::of(position.board(), attacker)
                    .and_then(|(placement, king)| slice.probe(&placement, king, Color::from_white(attacks)))
                    .map_or(Distance::Draw, |plies| Distance::decisive(attacks, plies.into()))
            }
            _ => plain,
        })
    }

    /// The distance by way of one move, for the side that plays it.
    pub fn after_move(&mut self, position: &Chess, legal: Move, metric: Metric) -> Result<Distance, Error> {
        let resets = metric == Metric::Dtz && legal.is_zeroing();
        Ok(self.of(&after(position, legal), if resets { Metric::Dtm } else { metric })?.before(resets))
    }

    pub fn best_move(&mut self, position: &Chess, metric: Metric) -> Result<Option<Move>, Error> {
        let distance = self.of(position, metric)?;
        for legal in position.legal_moves() {
            if self.after_move(position, legal, metric)? == distance {
                return Ok(Some(legal));
            }
        }
        Ok(None)
    }
}
