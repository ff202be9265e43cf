//! Gets the lines of two moves, and finds what tells them apart.

use std::time::Instant;

use shakmaty::{Chess, Move, Position};
use torres_motifs::{LINE_PLIES, Rejection, chosen, pool::GAMES};
use torres_tablebase::{Dtm, Material, Tablebase};

use super::{
    ExplainError, Explanation, Library, embedded,
    fault::fault,
    ideas::{self, Oracle},
    outcome::{describe, is_plain, played},
    pool::{self, MISTAKE},
    reasons::{self, Reason},
};
use crate::{
    endings::men,
    engine::{Analyst, Engine, EngineError, Limits, Record, Score, play_on},
    rules::{Game, after, after_line, key},
};

/// Ideas and motifs together.
const MOST_REASONS: usize = 3;
/// In plies, of a line that does not end in mate.
const LONGEST_LINE: usize = 30;
const FEW_MEN: usize = 10;
/// A glance takes this many times fewer nodes than a search.
const GLANCE: u64 = 8;

pub struct Explainer {
    own: Analyst,
    tables: Tablebase,
    fifty_move_rule: bool,
    /// The key of the pawn ending whose result has just been proven.
    proven: Option<u64>,
    /// Analyses what the tables do not cover, in place of our own search.
    pub outside: Option<Analyst>,
    pub limits: Limits,
    /// Takes the place of the embedded libraries.
    pub library: Option<Library>,
    /// If it is set, ideas are confirmed only until then, and no table is solved for them.
    pub deadline: Option<Instant>,
}

impl Explainer {
    pub fn new(engine: Engine) -> Self {
        let (tables, fifty_move_rule) = (engine.tablebase.clone(), engine.settings.fifty_move_rule);
        let own = Analyst::Own(engine.into());
        Self {
            own,
            tables,
            fifty_move_rule,
            proven: None,
            outside: None,
            limits: Limits::default(),
            library: None,
            deadline: None,
        }
    }

    /// Has whoever searches forget the last game.
    pub fn new_game(&mut self) -> Result<(), EngineError> {
        self.outside.as_mut().unwrap_or(&mut self.own).new_game()
    }

    fn analyst(&mut self, game: &Game) -> &mut Analyst {
        let is_own = self.is_exact(game.position()) || self.proven == Some(key(game.position()));
        self.outside.as_mut().filter(|_| !is_own).unwrap_or(&mut self.own)
    }

    /// The engine, if this is a pawn ending for its prover.
    fn proving(&self, position: &Chess) -> Option<&Engine> {
        let Analyst::Own(engine) = &self.own else { return None };
        (engine.proves(position) && !engine.settings.proof_time.is_zero()).then_some(engine)
    }

    /// Whether a proof of a pawn ending shows that the move changes the result. If so, its records come from the proof.
    pub fn proves_mistake(&mut self, game: &Game, legal: Move) -> bool {
        let (position, next) = (game.position(), after(game.position(), legal));
        let Some(engine) = self.proving(position) else { return false };
        let deadline = Instant::now() + engine.settings.proof_time;
        let Ok((results, _)) = engine.results(&[position.clone(), next], deadline) else { return false };
        let [due, got] = [results[0], results[1]].map(|bounds| position.turn().fold_wb(bounds, -bounds));
        self.proven = (got.at_most < due.at_least).then(|| key(position));
        self.proven.is_some()
    }

    /// Whether the tables or the Syzygy files answer for this position, and no search is needed.
    pub fn is_exact(&self, position: &Chess) -> bool {
        let Analyst::Own(engine) = &self.own else { return false };
        engine.waits_for(position) || engine.settings.syzygy.as_ref().is_some_and(|files| files.covers(position))
    }

    /// The best of these moves, or of all if there are none.
    pub fn best_of(&mut self, game: &Game, moves: &[Move]) -> Result<Record, EngineError> {
        let limits = Limits { moves: moves.to_vec(), ..self.limits.clone() };
        self.analyst(game).best(game, &limits)
    }

    pub fn record(&mut self, game: &Game, legal: Move) -> Result<Record, EngineError> {
        let limits = self.limits.clone();
        match self.analyst(game) {
            Analyst::Own(_) => self.best_of(game, &[legal]),
            outside => outside.record(game, &limits, legal),
        }
    }

    /// Compares two moves. One alone meets the best. With none, or where the one is the only best move,
    /// the best meets the next that is worse.
    pub fn explain(&mut self, game: &Game, moves: &[Move]) -> Result<Explanation, ExplainError> {
        let all = game.position().legal_moves();
        let proof = self.proving(game.position()).map(|engine| engine.prove(game));
        self.proven = proof.and_then(|proof| proof.bounds().exact()).map(|_| key(game.position()));
        let is_exact = self.is_exact(game.position());
        let mut records = match *moves {
            [first, second] if first != second => vec![self.record(game, first)?, self.record(game, second)?],
            _ if is_exact => {
                let ranked = self.own.lines(game, &self.limits, all.len())?;
                let best = &ranked[0];
                let asked = ranked.iter().find(|record| moves.contains(&record.first()));
                let other = match asked.filter(|asked| asked.first() != best.first()) {
                    None if asked.is_some() => ranked.get(1),
                    None => ranked.iter().find(|record| best.score.beats(record.score)).or(ranked.get(1)),
                    asked => asked,
                };
                [best].into_iter().chain(other).cloned().collect()
            }
            _ => {
                let best = self.best_of(game, &[])?;
                let rest: Vec<Move> = all.into_iter().filter(|&legal| legal != best.first()).collect();
                let other = match moves.first().filter(|asked| rest.contains(asked)) {
                    Some(&asked) => Some(self.record(game, asked)?),
                    None if rest.is_empty() => None,
                    None => Some(self.best_of(game, &rest)?),
                };
                [best].into_iter().chain(other).collect()
            }
        };
        records.iter_mut().try_for_each(|record| self.lengthen(game, record))?;
        let mut records = records.into_iter();
        self.compare(game, records.next().expect("there is a best move"), records.next())
    }

    /// Searches on from the end of a line that is too short to read, or whose result is not yet plain.
    pub fn lengthen(&mut self, game: &Game, record: &mut Record) -> Result<(), EngineError> {
        let has_table_line = matches!(record.score, Score::Proven(_)) && self.tables.covers(game.position());
        if has_table_line || record.score.mate().is_some() {
            return Ok(());
        }
        let (mut end, mut rest) = (game.clone(), std::mem::take(&mut record.line).into_iter());
        // The far end of a searched line is a guess, unless there are so few men that it runs deep.
        let least =
            if men(game.position()) <= FEW_MEN { rest.len().clamp(LINE_PLIES, LONGEST_LINE) } else { LINE_PLIES + 2 };
        while record.line.len() < LONGEST_LINE && (record.line.is_empty() || !end.is_over(self.fifty_move_rule)) {
            if record.line.len() >= least && is_plain(&end) {
                break;
            } else if rest.len() == 0 {
                rest = self.glancing(|explainer| explainer.best_of(&end, &[]))?.line.into_iter();
            }
            let legal = rest.next().expect("a record has a move");
            end.play(legal);
            record.line.push(legal);
        }
        Ok(())
    }

    /// Does some work with a fraction of the nodes, if nodes are the limit.
    pub fn glancing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let nodes = self.limits.nodes;
        self.limits.nodes = nodes.map(|nodes| nodes.div_ceil(GLANCE));
        let result = work(self);
        self.limits.nodes = nodes;
        result
    }

    /// Plays a table draw on, until it is plain to see.
    fn play_out_draw(&self, game: &Game, solved: &Tablebase, line: &mut Vec<Move>) {
        // A draw that only the clock or a repetition brings about cannot be played on by the table alone.
        if solved.probe_dtm(&after_line(game.position(), line)).ok() != Some(Dtm::Draw) {
            return;
        }
        for plies in LINE_PLIES..=LONGEST_LINE {
            play_on(game, solved, line, plies, self.fifty_move_rule);
            if is_plain(&played(game, line)) {
                break;
            }
        }
    }

    fn oracle(&self, position: &Chess, has_proof: bool) -> Oracle {
        let is_patient = matches!(&self.own, Analyst::Own(engine) if engine.waits_for(position));
        let patient_men = if is_patient { men(position) } else { 0 };
        let mut oracle =
            Oracle::new(&self.tables, if self.deadline.is_some() { 0 } else { patient_men }, self.deadline);
        oracle.prover = self.proving(position).filter(|_| has_proof).map(|engine| engine.prover.clone());
        oracle
    }

    /// Works from the lines in hand. It searches only to confirm an idea.
    pub fn compare(&self, game: &Game, first: Record, second: Option<Record>) -> Result<Explanation, ExplainError> {
        let position = game.position().clone();
        let mut records = Vec::from_iter([first].into_iter().chain(second));
        records.sort_by_key(|record| std::cmp::Reverse(record.score.centipawns()));
        let (solved, mut ends) = (self.tables.solved_only(), Vec::new());
        for record in &mut records {
            self.play_out_draw(game, &solved, &mut record.line);
            ends.push(describe(&played(game, &record.line), &solved, self.fifty_move_rule));
        }
        let (best, other) = (records.remove(0), records.pop());
        let is_proven = matches!(best.score, Score::Proven(_));
        let ending = Material::of(position.board()).filter(|_| is_proven && self.tables.covers(&position));
        let has_proof = best.bounds.is_some_and(|bounds| bounds.exact().is_some());
        let source = match ending {
            Some(_) => "the table".into(),
            None if has_proof => "a search by Torres, and results from a proof".into(),
            None if is_proven && (self.outside.is_none() || self.is_exact(&position)) => "the rules and tables".into(),
            None => format!("a search by {}", self.outside.as_ref().unwrap_or(&self.own).name()),
        };
        let worse = other.as_ref().filter(|other| best.score.beats(other.score));
        let ideas = ideas::find(&position, &best, worse, &self.oracle(&position, has_proof));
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
        if let Some(ending) = ending.filter(|_| best.score.centipawns() == 0) {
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
