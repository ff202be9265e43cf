//! The halves solved so far, as a snapshot that can be probed without a lock.

use std::sync::Arc;

use shakmaty::{Chess, Color, Move, Position};

use super::{
    half::{Half, Metric},
    material::{Material, PLAYED_MEN},
    placement::Placement,
    verdict::Distance,
};
use crate::rules::after;

#[derive(Clone, Debug)]
pub struct Shelf {
    halves: Vec<[Option<Arc<Half>>; 2]>,
}

impl Default for Shelf {
    fn default() -> Self {
        Self { halves: vec![[None, None]; Material::SLOTS] }
    }
}

impl Shelf {
    pub(super) fn insert(&mut self, half: Arc<Half>) {
        let (slot, metric) = (half.material.slot(), half.metric);
        self.halves[slot][metric as usize] = Some(half);
    }

    pub(super) fn half(&self, slot: usize, metric: Metric) -> Option<&Half> {
        self.halves[slot][metric as usize].as_deref()
    }

    /// Whether the ending is solved. Everything that it can turn into is then solved for mate.
    pub fn holds(&self, material: &Material, metric: Metric) -> bool {
        let mut halves = Color::ALL.into_iter().filter_map(|attacker| material.attacked_by(attacker));
        halves.all(|half| self.half(half.slot(), metric).is_some())
    }

    /// The distance to mate, with no regard for the clock or repetition. `None` if the position has
    /// castling rights or its ending is not solved.
    pub fn mate_distance(&self, position: &Chess) -> Option<Distance> {
        if position.board().occupied().count() > PLAYED_MEN || position.castles().any() {
            return None;
        }
        self.distance(position, Metric::Mate)
    }

    /// The first move that mates fastest or resists longest, where [`Shelf::mate_distance`] has an answer.
    pub fn best_move(&self, position: &Chess) -> Option<Move> {
        let distance = self.mate_distance(position)?;
        let keeps =
            |&legal: &Move| self.mate_distance(&after(position, legal)).map(|d| d.before(false)) == Some(distance);
        position.legal_moves().into_iter().find(keeps)
    }

    /// Castling rights are ignored.
    pub(super) fn distance(&self, position: &Chess, metric: Metric) -> Option<Distance> {
        if position.legal_ep_square().is_some() {
            let children = position.legal_moves().into_iter().map(|legal| {
                let child = after(position, legal);
                let resets = metric == Metric::Zeroing && legal.is_zeroing();
                Some(self.distance(&child, if resets { Metric::Mate } else { metric })?.before(resets))
            });
            return children.collect::<Option<Vec<_>>>()?.into_iter().max();
        }
        for attacker in [position.turn(), !position.turn()] {
            if position.board().by_color(attacker).more_than_one() {
                let (placement, king) = Placement::of(position.board(), attacker)?;
                let attacks = position.turn() == attacker;
                let half = self.half(placement.slot(), metric)?;
                if let Some(plies) = half.probe(&placement, king, Color::from_white(attacks)) {
                    return Some(Distance::decisive(attacks, plies.into()));
                }
            }
        }
        Some(Distance::Draw)
    }
}
