//! What the user has chosen.

use std::{sync::Arc, time::Duration};

use super::Strength;
use crate::{
    endings::{QUICK_MEN, Syzygy},
    network::{Kind, Network},
};

pub const DEFAULT_PROOF_TIME: Duration = Duration::from_secs(45);

#[derive(Clone)]
pub struct Settings {
    /// How many moves get a score and a line.
    pub lines: usize,
    /// Whether to find a move to hold the best one against.
    pub wants_rival: bool,
    pub search_threads: usize,
    /// Set to play below full strength.
    pub strength: Option<Strength>,
    pub move_overhead: Duration,
    pub fifty_move_rule: bool,
    /// Whether chance picks among equal moves.
    pub variety: bool,
    /// Whether a solve may go on outside our own time.
    pub solves_in_background: bool,
    /// With up to this many men, an analysis that nobody watches waits for its table whatever its limits.
    pub patient_men: usize,
    /// The longest that the proof of a pawn ending may take.
    pub proof_time: Duration,
    pub syzygy: Option<Arc<Syzygy>>,
    /// Which embedded network orders the moves.
    pub network: Kind,
    /// The user's model, which takes its place.
    pub own_network: Option<Arc<Network>>,
    /// Whether the move network plays KRK without the table.
    pub network_plays: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lines: 1,
            wants_rival: false,
            search_threads: 1,
            strength: None,
            move_overhead: Duration::from_millis(20),
            fifty_move_rule: true,
            variety: false,
            solves_in_background: true,
            patient_men: QUICK_MEN,
            proof_time: DEFAULT_PROOF_TIME,
            syzygy: None,
            network: Kind::Sigmoid,
            own_network: None,
            network_plays: false,
        }
    }
}

impl Settings {
    /// The network in use. Only a move network can play alone.
    pub fn network(&self) -> Arc<Network> {
        let own = self.own_network.clone().filter(|own| !self.network_plays || own.kind == Kind::Policy);
        own.unwrap_or_else(|| Network::embedded(if self.network_plays { Kind::Policy } else { self.network }))
    }
}
