//! The distance of any position, with its castling and en passant rights but with no history.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, Position};

use super::{
    castling::{Frame, Graph},
    halves::{self, Halves},
    plain::with_en_passant,
    repetition::{Correction, Question},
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
    halves: Arc<Halves>,
    memo: Arc<Mutex<Memo>>,
}

impl Resolver {
    pub fn new(access: Access) -> Self {
        Self { access, halves: Arc::default(), memo: Arc::default() }
    }

    pub fn with_access(&self, access: Access) -> Self {
        Self { access, halves: Arc::clone(&self.halves), memo: Arc::clone(&self.memo) }
    }

    fn memo(&self) -> MutexGuard<'_, Memo> {
        self.memo.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn distance(&self, position: &Chess, metric: Metric) -> Result<Distance, Error> {
        with_en_passant(position, metric, &mut |position, metric| match metric {
            _ if !position.castles().any() => self.halves.look_up(&self.access, position, metric),
            Metric::Wdl => Ok(self.graph(position, Metric::Dtz, &[])?.distance(position).as_result()),
            _ => Ok(self.graph(position, metric, &[])?.distance(position)),
        })
    }

    /// The distance to mate, from the tables that are open. The position must have no castling right.
    pub fn peek(&self, position: &Chess) -> Option<Distance> {
        with_en_passant(position, Metric::Dtm, &mut |position, _| halves::peek(&self.access, position).ok_or(())).ok()
    }

    /// The question for one side's wins, where these positions of a slice are draws.
    pub(super) fn question(&self, attacker: Color, metric: Metric, drawn: &[Chess]) -> Result<Question, Error> {
        let mut question = Question { attacker, metric, drawn: Vec::new() };
        for position in drawn {
            if question.plies(position, self.distance(position, metric)?).is_some() {
                question.drawn.push(position.clone());
            }
        }
        question.drawn.sort_by_key(super::game::repetition_key);
        Ok(question)
    }

    /// The distance to zeroing, where these positions and their mirror images are draws.
    pub fn distance_avoiding(&self, position: &Chess, drawn: &[Chess]) -> Result<Distance, Error> {
        let plain = self.distance(position, Metric::Dtz)?;
        let Some(plies) = plain.plies() else { return Ok(plain) };
        if position.castles().any() || position.legal_ep_square().is_some() {
            return Ok(Distance::Draw);
        }
        let attacks = plain > Distance::Draw;
        let same_slice = |other: &&Chess| {
            other.board().material() == position.board().material() && other.board().pawns() == position.board().pawns()
        };
        let drawn = Vec::from_iter(drawn.iter().filter(same_slice).cloned());
        let question = self.question(position.turn() ^ !attacks, Metric::Dtz, &drawn)?;
        let correction = match self.recall(|known| known.serves_with_images(&question)) {
            _ if question.drawn.is_empty() => return Ok(plain),
            Some(known) => known,
            None if !self.access.may_solve => return Err(Error::NotSolved),
            None => {
                // Such tables are large, and a game needs only the latest.
                self.memo().corrections.clear();
                self.remember(Correction::with_images(question, position, &self.access)?)
            }
        };
        Ok(correction.correct(position, plies)?.map_or(Distance::Draw, |plies| Distance::decisive(attacks, plies)))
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
        self.halves.look_up(&self.access, position, metric)?;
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
