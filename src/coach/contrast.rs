//! Finds what tells the lines of two moves apart.

use std::time::Duration;

use shakmaty::{Chess, Move, Position};
use torres_motifs::{LINE_PLIES, Rejection, chosen, pool::GAMES};
use torres_oracle::{Patience, Wait};
use torres_rules::{Game, after_line};
use torres_tablebase::{Dtm, Material};

use super::{
    comment::Comment,
    error::CoachError,
    explainer::{Explainer, LONGEST_LINE},
    explanation::Explanation,
    fault::fault,
    ideas::{Findings, Idea, WhatIf},
    job::Job,
    libraries::embedded,
    outcome::{describe, is_plain, played},
    pool::{self, MISTAKE},
    reasons::{self, Reason},
};
use crate::engine::{Record, play_on};

/// Ideas and motifs together.
const MOST_REASONS: usize = 3;

impl Explainer {
    /// Compares two moves. One alone meets the best. With none, or where the one is the best move,
    /// the best meets the natural mistake.
    ///
    /// # Errors
    ///
    /// If the game is over, an engine or a motif fails, or the job is stopped.
    pub fn explain(&mut self, game: &Game, moves: &[Move], job: &Job<'_>) -> Result<Explanation, CoachError> {
        self.begin(job);
        if !self.is_exact(game) && self.oracle().ask(game, &self.patience()).bounds.exact().is_some() {
            self.take_as_proven(game);
        }
        job.reach(0.25)?;
        let mut records = self.candidates(game, moves)?;
        job.reach(0.5)?;
        for record in &mut records {
            self.lengthen(game, record)?;
        }
        job.reach(0.75)?;
        let mut records = records.into_iter();
        let mut explanation = self.compare(game, records.next().expect("there is a best move"), records.next())?;
        explanation.defences = self.defences(game, &explanation.best)?;
        job.reach(1.0)?;
        Ok(explanation)
    }

    /// Plays a proven draw on, until it is plain to see.
    fn play_out_draw(&self, game: &Game, line: &mut Vec<Move>) {
        let oracle = self.oracle();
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
        let proof_time = patience.proof_time;
        if best.proven.is_none_or(|proven| proven.verdict.is_none()) {
            patience.proof_time = Duration::ZERO;
        }
        WhatIf::new(self.oracle(), patience, proof_time)
    }

    /// Works from the lines in hand. It searches only to confirm an idea.
    pub fn compare(&mut self, game: &Game, first: Record, second: Option<Record>) -> Result<Explanation, CoachError> {
        // A solve in the background would hold up the tables that the ideas ask for.
        self.engine().stop_solving();
        let position = game.position().clone();
        let mut records = Vec::from_iter([first].into_iter().chain(second));
        records.sort_by_key(|record| std::cmp::Reverse(record.score.centipawns()));
        let mut ends = Vec::new();
        for record in &mut records {
            self.play_out_draw(game, &mut record.line);
            ends.push(describe(&played(game, &record.line), self.oracle()));
        }
        let mut best = records.remove(0);
        let other = records.pop();
        let ending = if best.is_line_proven { Material::of(position.board()) } else { None };
        let source = self.source(&best);
        let worse = other.as_ref().filter(|other| best.score.beats(other.score));
        let findings = Findings::of(&position, &best, worse, &self.what_if(&best));
        // Of the many ways to draw, show the method's.
        if let Some(method) =
            findings.method.as_ref().filter(|method| method.idea.line.len() > 1 && best.score.centipawns() == 0)
        {
            best.line.clone_from(&method.idea.line);
            self.play_out_draw(game, &mut best.line);
            ends[0] = describe(&played(game, &best.line), self.oracle());
        }
        let comment = worse.map(|worse| Comment::new(game, &best, worse, &findings));
        let loss = findings.allowed.iter().find(|idea| idea.gain.is_some() && idea.ply == 1).map(Idea::sentence);
        let fault = worse.and_then(|worse| fault(&position, &best, worse)).or(loss);
        let (ideas, method) = (findings.chosen(), findings.method);
        let mut reasons = Vec::new();
        if let Some(worse) = worse {
            // A tactic, or an idea that changes the result, says all that there is to say.
            let is_decided = best.score.result() != worse.score.result();
            let is_told = ideas.iter().any(|idea| is_decided || !idea.theme.is_strategic());
            let is_over = after_line(&position, &worse.line[..worse.line.len().min(2)]).is_game_over();
            if !(is_told || is_over && fault.is_some()) {
                let fitting = self.reasons(&position, ending.as_ref(), &best, worse)?;
                reasons = chosen(fitting, MOST_REASONS.saturating_sub(ideas.len()));
            }
        }
        let defences = Vec::new();
        Ok(Explanation { position, source, best, other, ends, ideas, method, fault, reasons, comment, defences })
    }

    /// The mover's motifs. In a table ending there are those of a winner and of a defender who draws.
    fn reasons(
        &self,
        position: &Chess,
        ending: Option<&Material>,
        best: &Record,
        worse: &Record,
    ) -> Result<Vec<Reason>, Rejection> {
        let mover = position.turn();
        let library = |pool: &str| self.library.as_deref().unwrap_or_else(|| embedded(pool));
        let pool = match (ending, best.score.centipawns()) {
            (Some(ending), 1..) => pool::name(ending, mover),
            (Some(ending), 0) => pool::defence_name(ending, mover),
            (Some(_), _) => return Ok(Vec::new()),
            (None, value) if value - worse.score.centipawns() >= MISTAKE => library(GAMES).pool_for_mistakes().into(),
            (None, _) => GAMES.into(),
        };
        if pool::is_defence(&pool) && !library(&pool).pools().any(pool::is_defence) {
            return Ok(Vec::new());
        }
        let mut reasons = reasons::fitting(library(&pool), &pool, position, &best.line, &worse.line)?;
        // With few men, whatever differs is the move's doing.
        reasons.retain(|reason| ending.is_some() || reasons::is_of_the_move(reason, &best.line));
        Ok(reasons)
    }
}
