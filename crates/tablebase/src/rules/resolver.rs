//! The distance of any position, with its castling and en passant rights but with no history.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Position};

use super::{
    castling::{Frame, Graph},
    plain::with_en_passant,
    repetition::Correction,
};
use crate::{Error, Metric, schedule::Access, value::Distance};

/// For graphs. One position reaches graphs of less than half this size in all.
const MOST_BYTES: usize = 64 << 20;
/// Enough for both sides' wins in both metrics.
const MOST_CORRECTIONS: usize = 4;

/// What has been worked out above the tables, for the next move to use again.
#[derive(Default)]
struct Memo {
    /// By frame, metric and the keys of the positions that count as drawn.
    graphs: FxHashMap<(Frame, Metric, Vec<u64>), Arc<Graph>>,
    corrections: Vec<Arc<Correction>>,
}

#[derive(Clone)]
pub struct Resolver {
    pub access: Access,
    memo: Arc<Mutex<Memo>>,
}

impl Resolver {
    pub fn new(access: Access) -> Self {
        Self { access, memo: Arc::default() }
    }

    pub fn with_access(&self, access: Access) -> Self {
        Self { access, memo: Arc::clone(&self.memo) }
    }

    fn memo(&self) -> MutexGuard<'_, Memo> {
        self.memo.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn distance(&self, position: &Chess, metric: Metric) -> Result<Distance, Error> {
        with_en_passant(position, metric, &mut |position, metric| match metric {
            _ if !position.castles().any() => self.access.look_up(position, metric),
            Metric::Wdl => Ok(self.graph(position, Metric::Dtz, &[])?.distance(position).as_result()),
            _ => Ok(self.graph(position, metric, &[])?.distance(position)),
        })
    }

    /// The graph of a position that has a castling right.
    pub(super) fn graph(&self, position: &Chess, metric: Metric, drawn: &[Chess]) -> Result<Arc<Graph>, Error> {
        let name = (Frame::of(position), metric, drawn.iter().map(super::game::repetition_key).collect());
        if let Some(graph) = self.memo().graphs.get(&name) {
            return Ok(Arc::clone(graph));
        } else if !self.access.may_solve {
            return Err(Error::NotSolved);
        }
        // One solve for all that the position can reach, so that its progress is reported as one.
        self.access.look_up(position, metric)?;
        let check = |done| self.access.pause_point(position, metric, done);
        let graph =
            Arc::new(Graph::solve(&name.0, metric, drawn, &mut |next, metric| self.distance(next, metric), &check)?);
        let graphs = &mut self.memo().graphs;
        if graphs.values().map(|graph| graph.bytes()).sum::<usize>() > MOST_BYTES {
            graphs.clear();
        }
        graphs.insert(name, Arc::clone(&graph));
        Ok(graph)
    }

    pub(super) fn recall(&self, serves: impl Fn(&Correction) -> bool) -> Option<Arc<Correction>> {
        self.memo().corrections.iter().find(|correction| serves(correction)).cloned()
    }

    pub(super) fn remember(&self, correction: Correction) -> Arc<Correction> {
        let (correction, corrections) = (Arc::new(correction), &mut self.memo().corrections);
        corrections.insert(0, Arc::clone(&correction));
        corrections.truncate(MOST_CORRECTIONS);
        correction
    }
}
