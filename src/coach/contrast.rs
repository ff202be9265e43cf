//! Gets the lines of two moves, and finds what tells them apart.

use std::time::{Duration, Instant};

use shakmaty::{Chess, Move, Position};
use torres_motifs::{LINE_PLIES, Rejection, chosen, pool::GAMES};
use torres_oracle::{Outcome, Patience, Source, Wait};
use torres_rules::{Game, after_line, key, men};
use torres_tablebase::{Dtm, Material};

use super::{
    error::CoachError,
    explanation::Explanation,
    fault::fault,
    ideas::{self, WhatIf},
    job::Job,
    libraries::{Library, embedded},
    outcome::{describe, is_plain, played},
    pool::{self, MISTAKE},
    reasons::{self, Reason},
};
use crate::engine::{Analyst, Engine, EngineError, External, Limits, Record, Score, play_on};

/// Ideas and motifs together.
const MOST_REASONS: usize = 3;
/// In plies, of a line that does not end in mate.
const LONGEST_LINE: usize = 30;
const FEW_MEN: usize = 10;
/// A quick search takes this many times fewer nodes than a full one.
const QUICK_SHARE: u64 = 8;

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
    pub library: Option<Library>,
    /// If it is set, ideas are confirmed only until then, and no table is solved for them.
    pub deadline: Option<Instant>,
}

impl Explainer {
    pub fn new(engine: Engine) -> Self {
        Self {
            engine,
            exact: None,
            proven: None,
            outside: None,
            limits: Limits::default(),
            library: None,
            deadline: None,
        }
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

    /// As much as the engine's settings give to tables and to a proof.
    fn patience(&self) -> Patience {
        let settings = self.engine.settings();
        Patience {
            proof_time: settings.proof_time,
            stop: self.limits.stop.clone(),
            ..Patience::for_tables(settings.wait)
        }
    }

    /// Whether the oracle proves that the move changes the result. If so, our own engine gives its records.
    pub(super) fn proves_mistake(&mut self, game: &Game, legal: Move) -> bool {
        let patience = Patience { wait: Wait::Briefly, thoroughness: 0, ..self.patience() };
        let oracle = self.engine.oracle();
        let most = oracle.ask_among(game, &[legal], &patience).moves[0].bounds.at_most;
        let is_mistake = most < Outcome::Win && most < oracle.ask(game, &patience).bounds.at_least;
        self.proven = is_mistake.then(|| key(game.position()));
        is_mistake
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
        self.exact = None;
    }

    /// The best of these moves, or of all if there are none.
    pub(super) fn best_of(&mut self, game: &Game, moves: &[Move]) -> Result<Record, EngineError> {
        let limits = Limits { moves: moves.to_vec(), ..self.limits.clone() };
        self.analyst(game).best(game, &limits)
    }

    pub(super) fn record(&mut self, game: &Game, legal: Move) -> Result<Record, EngineError> {
        let limits = self.limits.clone();
        self.analyst(game).record(game, &limits, legal)
    }

    /// Compares two moves. One alone meets the best. With none, or where the one is the only best move,
    /// the best meets the next that is worse.
    ///
    /// # Errors
    ///
    /// If the game is over, an engine or a motif fails, or the job is stopped.
    pub fn explain(&mut self, game: &Game, moves: &[Move], job: &Job<'_>) -> Result<Explanation, CoachError> {
        self.begin(job);
        self.proven = None;
        if !self.is_exact(game) && self.engine.oracle().ask(game, &self.patience()).bounds.exact().is_some() {
            self.proven = Some(key(game.position()));
        }
        job.reach(0.25)?;
        let mut records = self.records(game, moves)?;
        job.reach(0.5)?;
        for record in &mut records {
            self.lengthen(game, record)?;
        }
        job.reach(0.75)?;
        let mut records = records.into_iter();
        let explanation = self.compare(game, records.next().expect("there is a best move"), records.next())?;
        job.reach(1.0)?;
        Ok(explanation)
    }

    /// The one or two moves that [`Explainer::explain`] compares.
    fn records(&mut self, game: &Game, moves: &[Move]) -> Result<Vec<Record>, EngineError> {
        let all = game.position().legal_moves();
        if let [first, second] = *moves
            && first != second
        {
            return Ok(vec![self.record(game, first)?, self.record(game, second)?]);
        }
        if self.is_exact(game) {
            let ranked = self.engine.lines(game, &self.limits, all.len())?;
            let best = &ranked[0];
            let other = match ranked.iter().find(|record| moves.contains(&record.first())) {
                Some(asked) if asked.first() != best.first() => Some(asked),
                Some(_) => ranked.get(1),
                None => ranked.iter().find(|record| best.score.beats(record.score)).or(ranked.get(1)),
            };
            return Ok([best].into_iter().chain(other).cloned().collect());
        }
        let best = self.best_of(game, &[])?;
        let rest: Vec<Move> = all.into_iter().filter(|&legal| legal != best.first()).collect();
        let other = match moves.first().filter(|asked| rest.contains(asked)) {
            Some(&asked) => Some(self.record(game, asked)?),
            None if rest.is_empty() => None,
            None => Some(self.best_of(game, &rest)?),
        };
        Ok([best].into_iter().chain(other).collect())
    }

    /// Searches on from the end of a line that is too short to read, or whose result is not yet plain.
    pub(super) fn lengthen(&mut self, game: &Game, record: &mut Record) -> Result<(), EngineError> {
        if record.is_line_proven || record.score.mate().is_some() {
            return Ok(());
        }
        let fifty_move_rule = self.engine.oracle().fifty_move_rule();
        let mut end = game.clone();
        let mut rest = std::mem::take(&mut record.line).into_iter();
        // The far end of a searched line is a guess, unless there are so few men that it runs deep.
        let least =
            if men(game.position()) <= FEW_MEN { rest.len().clamp(LINE_PLIES, LONGEST_LINE) } else { LINE_PLIES + 2 };
        while record.line.len() < LONGEST_LINE && (record.line.is_empty() || !end.is_over(fifty_move_rule)) {
            if record.line.len() >= least && is_plain(&end) {
                break;
            } else if rest.len() == 0 {
                rest = self.quickly(|explainer| explainer.best_of(&end, &[]))?.line.into_iter();
            }
            let legal = rest.next().expect("a record has a move");
            end.play(legal);
            record.line.push(legal);
        }
        Ok(())
    }

    /// Does some work with a fraction of the nodes, if nodes are the limit.
    pub(super) fn quickly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let nodes = self.limits.nodes;
        self.limits.nodes = nodes.map(|nodes| nodes.div_ceil(QUICK_SHARE));
        let result = work(self);
        self.limits.nodes = nodes;
        result
    }

    /// Plays a proven draw on, until it is plain to see.
    fn play_out_draw(&self, game: &Game, line: &mut Vec<Move>) {
        let oracle = self.engine.oracle();
        // A draw that only the clock or a repetition brings about cannot be played on by the board alone.
        if oracle.dtm_at_hand(&after_line(game.position(), line)) != Some(Dtm::Draw) {
            return;
        }
        for plies in LINE_PLIES..=LONGEST_LINE {
            play_on(game, oracle, line, plies, oracle.fifty_move_rule());
            if is_plain(&played(game, line)) {
                break;
            }
        }
    }

    /// The questions that confirm an idea may cost as much as the move's own answer did: a solve if its line is from
    /// the tables, and a proof if its result is proven.
    fn what_if(&self, best: &Record) -> WhatIf {
        let mut patience = Patience { stop: self.limits.stop.child(), ..self.patience() };
        if let Some(deadline) = self.deadline {
            patience.stop.cancel_at(deadline);
        }
        if !best.is_line_proven || self.deadline.is_some() {
            patience.wait = Wait::Never;
        }
        if best.proven.is_none_or(|proven| proven.verdict.is_none()) {
            patience.proof_time = Duration::ZERO;
        }
        WhatIf::new(self.engine.oracle(), patience)
    }

    /// Names where the lines come from.
    fn source(&mut self, best: &Record) -> String {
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

    /// Works from the lines in hand. It searches only to confirm an idea.
    pub fn compare(&mut self, game: &Game, first: Record, second: Option<Record>) -> Result<Explanation, CoachError> {
        // A solve in the background would hold up the tables that the ideas ask for.
        self.engine.stop_solving();
        let position = game.position().clone();
        let mut records = Vec::from_iter([first].into_iter().chain(second));
        records.sort_by_key(|record| std::cmp::Reverse(record.score.centipawns()));
        let mut ends = Vec::new();
        for record in &mut records {
            self.play_out_draw(game, &mut record.line);
            ends.push(describe(&played(game, &record.line), self.engine.oracle()));
        }
        let best = records.remove(0);
        let other = records.pop();
        let ending = if best.is_line_proven { Material::of(position.board()) } else { None };
        let source = self.source(&best);
        let worse = other.as_ref().filter(|other| best.score.beats(other.score));
        let ideas = ideas::find(&position, &best, worse, &self.what_if(&best));
        let fault = worse.and_then(|worse| fault(&position, &best, worse));
        let mut reasons = Vec::new();
        if let Some(worse) = worse {
            // A tactic, or an idea that changes the result, says all that there is to say.
            let is_decided = best.score.result() != worse.score.result();
            let is_told = ideas.iter().any(|idea| is_decided || !idea.theme.is_strategic());
            let is_over = after_line(&position, &worse.line[..worse.line.len().min(2)]).is_game_over();
            if !(is_told || is_over && fault.is_some()) {
                let fitting = self.reasons(&position, ending.as_ref(), &best, worse)?;
                reasons = chosen(fitting, MOST_REASONS - ideas.len());
            }
        }
        Ok(Explanation { position, source, best, other, ends, ideas, fault, reasons })
    }

    /// In a table ending the motifs are the winner's or, where a draw is at stake, the defender's. Elsewhere they are
    /// either side's.
    fn reasons(
        &self,
        position: &Chess,
        ending: Option<&Material>,
        best: &Record,
        worse: &Record,
    ) -> Result<Vec<Reason>, Rejection> {
        let (mover, mut reasons) = (position.turn(), Vec::new());
        let library = |pool: &str| self.library.as_ref().unwrap_or_else(|| embedded(pool));
        if let Some(ending) = ending
            && best.score.centipawns() == 0
        {
            let pool = pool::defence_name(ending, mover);
            if library(&pool).pools().any(pool::is_defence) {
                return reasons::fitting(library(&pool), &pool, position, mover, &best.line, &worse.line);
            }
        }
        for (player, good, bad) in [(mover, best, worse), (!mover, worse, best)] {
            let wins = (good.score.centipawns() > 0) == (player == mover) && good.score.centipawns() != 0;
            if ending.is_none() || wins {
                let is_mistake = best.score.centipawns() - worse.score.centipawns() >= MISTAKE;
                let general = if is_mistake { library(GAMES).pool_for_mistakes() } else { GAMES };
                let pool = ending.map_or(general.into(), |ending| pool::name(ending, player));
                reasons.extend(reasons::fitting(library(&pool), &pool, position, player, &good.line, &bad.line)?);
            }
        }
        Ok(reasons)
    }
}
