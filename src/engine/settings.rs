//! What the user has chosen.

use std::{sync::Arc, time::Duration};

use torres_oracle::{DEFAULT_PROOF_TIME, Wait};

use super::strength::Strength;
use crate::network::{Kind, Network};

/// The cache's cap for a size that the user gave, where 0 lifts it.
pub fn cache_cap(mebibytes: u64) -> u64 {
    if mebibytes == 0 { u64::MAX } else { mebibytes }
}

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
    /// Whether chance picks among equal moves.
    pub variety: bool,
    /// Whether a solve may go on outside our own time.
    pub solves_in_background: bool,
    /// The tables that an analysis waits for, whatever its limits, when nobody watches it.
    pub wait: Wait,
    /// The longest that a proof may take.
    pub proof_time: Duration,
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
            variety: false,
            solves_in_background: true,
            wait: Wait::Briefly,
            proof_time: DEFAULT_PROOF_TIME,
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
