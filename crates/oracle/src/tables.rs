//! Torres's own tables as a source.

use std::time::Instant;

use shakmaty::{Chess, Move, Position};
use torres_rules::{Game, men};
use torres_tablebase::{Error, Material, Metric, ProbedMove, Tablebase, Wdl};

use crate::{
    answer::{Answer, ProvenMove, Source, Work},
    bounds::{Bounds, Outcome},
    judge::{Plies, Values},
    obstacle::Obstacle,
    patience::{Detail, Patience, QUICK_MEN, Wait},
};

/// These take a millisecond, so they are solved even for a caller that has been stopped.
pub const INSTANT_MEN: usize = 3;

#[derive(Clone)]
pub struct Tables {
    pub solving: Tablebase,
    /// Fails where the other would solve.
    pub solved: Tablebase,
}

impl Tables {
    pub fn new(solving: Tablebase) -> Self {
        Self { solved: solving.solved_only(), solving }
    }

    /// The solve that the position needs, unless it has too many men.
    pub fn work(&self, position: &Chess) -> Option<Work> {
        let work = if men(position) <= QUICK_MEN { Work::QuickSolve } else { Work::LongSolve };
        self.solving.covers(position).then_some(work)
    }

    /// A handle that solves as much for this position as the patience allows.
    pub fn handle(&self, position: &Chess, patience: &Patience) -> Tablebase {
        match (men(position), patience.wait) {
            (..=INSTANT_MEN, _) => self.solving.clone(),
            (..=QUICK_MEN, Wait::Briefly) | (_, Wait::Fully) => self.solving.with_cancel(patience.stop.clone()),
            _ => self.solved.with_cancel(patience.stop.clone()),
        }
    }

    /// The complete answer. The tablebase follows the clock and repetitions itself, and exactly, as it can solve a
    /// slice again with the repeated positions as draws. What fails without costing the answer goes to `obstacles`.
    pub fn answer(
        &self,
        game: &Game,
        moves: &[Move],
        patience: &Patience,
        obstacles: &mut Vec<Obstacle>,
    ) -> Result<Answer, Error> {
        let mut handle = self.handle(game.position(), patience);
        let metric = if patience.detail == Detail::Results { Metric::Dtz } else { Metric::Dtm };
        if is_costly_to_correct(game) {
            handle.probe_dtz(game.position())?;
            if metric == Metric::Dtm && patience.wait == Wait::Fully {
                handle.probe_dtm(game.position())?;
            }
            handle = handle.solved_only();
        }
        let mut probe = match patience.mate_time {
            Some(time) if men(game.position()) > QUICK_MEN => {
                let stop = patience.stop.child();
                stop.cancel_at(Instant::now() + time);
                handle.with_cancel(stop).probe_game(game, metric)
            }
            _ => handle.probe_game(game, metric),
        };
        let work = self.work(game.position()).unwrap_or(Work::LongSolve);
        let mut next = None;
        if metric == Metric::Dtm
            && let Err(error) = &probe
            && let Ok(by_zeroing) = handle.solved_only().probe_game(game, Metric::Dtz)
        {
            obstacles.push(error.clone().into());
            probe = Ok(by_zeroing);
            next = Some(work);
        }
        let probe = probe?;
        let mut proven = Vec::from_iter(probe.moves().iter().map(proven_move));
        let bounds = Bounds::of_best(proven.iter().map(|proven| proven.bounds));
        proven.retain(|proven| moves.contains(&proven.legal));
        let mut answer = Answer { bounds, next, ..Answer::new(game.position(), proven, Some(Source::Tables)) };
        answer.probe = Some((probe, work));
        if patience.detail == Detail::Both && next.is_none() {
            match handle.probe_game(game, Metric::Dtz) {
                Ok(by_zeroing) => add_dtz(&mut answer.moves, by_zeroing.moves()),
                Err(error) => obstacles.push(error.into()),
            }
        }
        Ok(answer)
    }

    /// The quick endings that one capture can bring about, where the position itself is beyond the tables.
    pub fn endings_ahead(&self, position: &Chess) -> Vec<Material> {
        let board = position.board();
        let mut endings = Vec::new();
        if men(position) == QUICK_MEN + 1 && self.solving.options().max_men == QUICK_MEN {
            for victim in board.occupied() & !board.kings() {
                let mut rest = board.clone();
                rest.discard_piece_at(victim);
                endings.extend(Material::of(&rest));
            }
        }
        endings
    }
}

/// Five men without pawns are too large to solve again exactly, with the repeated positions as draws. If the
/// tablebase's short search does not settle them, they are judged as [`Values`].
fn is_costly_to_correct(game: &Game) -> bool {
    let position = game.position();
    let is_plain = position.board().pawns().is_empty() && !position.castles().any();
    men(position) > QUICK_MEN && is_plain && game.seen_twice().next().is_some()
}

fn proven_move(probed: &ProbedMove) -> ProvenMove {
    ProvenMove {
        legal: probed.legal,
        bounds: Outcome::from(probed.verdict).into(),
        verdict: Some(probed.verdict),
        on_board: Some(Outcome::of(probed.wdl, false)),
        dtm: probed.dtm,
        dtz: probed.dtz,
        source: Some(Source::Tables),
    }
}

fn add_dtz(moves: &mut [ProvenMove], by_zeroing: &[ProbedMove]) {
    for proven in moves {
        proven.dtz = by_zeroing.iter().find(|probed| probed.legal == proven.legal).and_then(|probed| probed.dtz);
    }
}

/// What is solved already. It serves while the distances are still being solved.
impl Values for Tables {
    fn wdl(&self, position: &Chess) -> Result<Wdl, Obstacle> {
        Ok(self.solved.probe_wdl_after_zeroing(position)?)
    }

    fn plies(&self, position: &Chess) -> Result<Plies, Obstacle> {
        let plies = self.solved.probe_dtz(position)?.plies().unwrap_or(0);
        Ok(Plies { least: plies, most: plies })
    }

    fn plies_avoiding(&self, position: &Chess, drawn: &[Chess]) -> Result<Option<u32>, Obstacle> {
        Ok(self.solving.probe_dtz_avoiding(position, drawn)?.plies())
    }
}
