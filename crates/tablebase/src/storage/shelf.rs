//! The halves solved so far, as a snapshot that can be probed without a lock.

use std::sync::Arc;

use shakmaty::{Chess, Color, Position};

use super::{
    half::{Half, Metric},
    material::Material,
    placement::Placement,
};
use crate::value::Distance;

#[derive(Clone, Debug)]
pub struct Shelf {
    halves: Vec<[Option<Arc<Half>>; 3]>,
}

impl Default for Shelf {
    fn default() -> Self {
        Self { halves: vec![[None, None, None]; Material::SLOTS] }
    }
}

impl Shelf {
    pub fn insert(&mut self, half: Arc<Half>) {
        let (slot, metric) = (half.material.slot(), half.metric);
        self.halves[slot][metric as usize] = Some(half);
    }

    pub fn half(&self, slot: usize, metric: Metric) -> Option<&Half> {
        self.halves[slot][metric as usize].as_deref()
    }

    /// Castling and en passant rights are ignored.
    pub fn distance(&self, position: &Chess, metric: Metric) -> Option<Distance> {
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
