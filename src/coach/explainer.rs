//! Gets the lines that the coach talks about, from the oracle, our own search or an outside engine.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use shakmaty::Move;
use torres_motifs::LINE_PLIES;
use torres_oracle::{Oracle, Patience, Source, Wait};
use torres_rules::{Game, is_pawn_ending, key, men};

use super::{
    job::Job,
    libraries::Library,
    outcome::{has_repeated, is_plain},
    standing::CRUSHING,
};
use crate::engine::{Analyst, Engine, EngineError, External, Limits, Record, Score, Settings};

/// For a proof in one position, and in each position of a game.
pub const PROOF_TIME: Duration = Duration::from_secs(10);
pub const REVIEW_PROOF_TIME: Duration = Duration::from_millis(300);
/// The most for one search. Nodes buy more depth where there are few men, and the time is a backstop.
const NODES: u64 = 400_000;
const SEARCH_TIME: Duration = Duration::from_secs(2);
/// A review spends this many times as much, but only on a move whose grade is in doubt.
const REVIEW_FACTOR: u32 = 3;
/// A quick search takes a tenth of the nodes, and no more than this.
const QUICK_NODES: u64 = 40_000;
/// In plies, of a line that does not end in mate.
pub const LONGEST_LINE: usize = 30;
const FEW_MEN: usize = 10;

pub struct Explainer {
    engine: Engine,
    /// The key of the position that [`Explainer::is_exact`] last looked at, and what it found.
    exact: Option<(u64, bool)>,
    /// The key of the position whose result has just been proven.
    proven: Option<u64>,
    /// Analyses what the oracle leaves open, in place of our own search.
    pub outside: Option<External>,
    pub limits: Limits,
    /// Takes the place of the embedded libraries.
    pub library: Option<Arc<Library>>,
    /// If it is set, ideas are confirmed only until then, and no table is solved for them.
    pub deadline: Option<Instant>,
}

impl Explainer {
    pub fn new(engine: Engine) -> Self {
        let limits = Limits::default();
        Self { engine, exact: None, proven: None, outside: None, limits, library: None, deadline: None }
    }

    /// With the default limits for a search.
    pub fn for_positions(oracle: Oracle, wait: Wait, proof_time: Duration) -> Self {
        let engine = Engine::with_settings(oracle, Settings { wait, proof_time, ..Settings::default() });
        let limits = Limits { nodes: Some(NODES), move_time: Some(SEARCH_TIME), ..Limits::default() };
        Self { limits, ..Self::new(engine) }
    }

    /// For a review: one for each thread that the tables may use.
    pub fn team(oracle: &Oracle, proof_time: Duration) -> Vec<Self> {
        let cores = std::thread::available_parallelism().map_or(1, std::num::NonZero::get);
        let member = |_| {
            let mut explainer = Self::for_positions(oracle.with_own_proofs(), Wait::Fully, proof_time);
            explainer.limits.nodes = Some(NODES * u64::from(REVIEW_FACTOR));
            explainer.limits.move_time = Some(SEARCH_TIME * REVIEW_FACTOR);
            explainer
        };
        (0..oracle.tablebase().options().threads.min(cores)).map(member).collect()
    }

    pub(super) fn oracle(&self) -> &Oracle {
        self.engine.oracle()
    }

    pub(super) fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    /// Forgets the last game's proofs and, if there will be any, its searches.
    pub(super) fn new_game(&mut self, searches: bool) -> Result<(), EngineError> {
        drop(self.engine.oracle().take_proofs());
        if searches { self.searcher().new_game() } else { Ok(()) }
    }

    fn searcher(&mut self) -> &mut dyn Analyst {
        match &mut self.outside {
            Some(outside) => outside,
            None => &mut self.engine,
        }
    }

    /// Our own engine analyses what is proven.
    fn analyst(&mut self, game: &Game) -> &mut dyn Analyst {
        let is_own = self.outside.is_none() || self.is_exact(game) || self.proven == Some(key(game.position()));
        if is_own { &mut self.engine } else { self.searcher() }
    }

    /// Has our own engine give the records of this position, as the oracle knows its result.
    pub(super) fn take_as_proven(&mut self, game: &Game) {
        self.proven = Some(key(game.position()));
    }

    /// As much as the engine's settings give to tables and to a proof.
    pub(super) fn patience(&self) -> Patience {
        let settings = self.engine.settings();
        Patience {
            proof_time: settings.proof_time,
            stop: self.limits.stop.clone(),
            ..Patience::for_tables(settings.wait)
        }
    }

    /// Whether the oracle knows the result of every move without a proof, so that no search is needed to judge one.
    pub(super) fn is_exact(&mut self, game: &Game) -> bool {
        let position = game.position();
        if let Some((known, is_exact)) = self.exact
            && known == key(position)
        {
            return is_exact;
        }
        self.engine.follow(position);
        let patience = Patience { proof_time: Duration::ZERO, ..self.patience() };
        let is_exact = self.engine.oracle().ask(game, &patience).knows_every_move();
        self.exact = Some((key(position), is_exact));
        is_exact
    }

    /// Has all that follows end soon after the job is stopped.
    pub(super) fn begin(&mut self, job: &Job<'_>) {
        self.limits.stop = job.stop.clone();
        (self.exact, self.proven) = (None, None);
    }

    /// The best `count` moves.
    pub(super) fn lines(&mut self, game: &Game, count: usize) -> Result<Vec<Record>, EngineError> {
        let limits = self.limits.clone();
        self.analyst(game).lines(game, &limits, count)
    }

    pub(super) fn record(&mut self, game: &Game, legal: Move) -> Result<Record, EngineError> {
        let limits = self.limits.clone();
        self.analyst(game).record(game, &limits, legal)
    }

    /// The search's best of these moves, or of all if there are none. It waits for no long solve and no proof.
    pub(super) fn estimate(&mut self, game: &Game, moves: &[Move]) -> Result<Record, EngineError> {
        // An iteration that starts later would seldom end within the limit.
        let enough_nodes = self.limits.nodes.map(|nodes| nodes * 2 / 5);
        let limits = Limits { moves: moves.to_vec(), enough_nodes, ..self.limits.clone() };
        match &mut self.outside {
            Some(outside) => outside.best(game, &limits),
            None => Ok(self.engine.estimate(game, &limits, 1).swap_remove(0)),
        }
    }

    /// Does some work with a fraction of the nodes, if nodes are the limit.
    pub(super) fn quickly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.with_nodes(|nodes| nodes.div_ceil(10).min(QUICK_NODES), work)
    }

    /// The same with the nodes that a review gives to a suspected mistake.
    pub(super) fn steadily<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.with_nodes(|nodes| nodes.div_ceil(REVIEW_FACTOR.into()), work)
    }

    fn with_nodes<T>(&mut self, share: fn(u64) -> u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let nodes = self.limits.nodes;
        self.limits.nodes = nodes.map(share);
        let result = work(self);
        self.limits.nodes = nodes;
        result
    }

    /// Searches on from the end of a line that is too short to read, or whose result is not yet plain.
    pub(super) fn lengthen(&mut self, game: &Game, record: &mut Record) -> Result<(), EngineError> {
        if record.is_line_proven || record.score.mate().is_some() && record.line.len() > 2 {
            return Ok(());
        }
        let fifty_move_rule = self.engine.oracle().fifty_move_rule();
        let mut end = game.clone();
        let mut rest = std::mem::take(&mut record.line).into_iter();
        // The far end of a searched line is a guess, unless there are so few men that it runs deep.
        // But a winner with pieces and a crushing lead gives men away freely.
        let is_crushing = record.score.centipawns().abs() >= CRUSHING && !is_pawn_ending(game.position());
        let runs_deep = men(game.position()) <= FEW_MEN && !is_crushing;
        let least = if runs_deep { rest.len().clamp(LINE_PLIES, LONGEST_LINE) } else { LINE_PLIES + 2 };
        while record.line.len() < LONGEST_LINE && (record.line.is_empty() || !end.is_over(fifty_move_rule)) {
            if record.line.len() >= least && is_plain(&end)
                || has_repeated(&end) && record.line.len() > 4 && rest.len() == 0
            {
                break;
            } else if rest.len() == 0 {
                rest = self.quickly(|explainer| explainer.estimate(&end, &[]))?.line.into_iter();
            }
            let legal = rest.next().expect("a record has a move");
            end.play(legal);
            record.line.push(legal);
        }
        Ok(())
    }

    /// Names where the lines come from.
    pub(super) fn source(&mut self, best: &Record) -> String {
        let is_proven = matches!(best.score, Score::Proven(_));
        let proven_by = best.proven.and_then(|proven| proven.verdict.and(proven.source));
        match proven_by {
            _ if best.is_line_proven => "the table".into(),
            Some(Source::Prover) => "a search by Torres, and results from a proof".into(),
            _ if is_proven && (proven_by.is_some() || self.outside.is_none()) => "the rules and tables".into(),
            Some(_) => "a search by Torres".into(),
            None => format!("a search by {}", self.searcher().name()),
        }
    }
}
