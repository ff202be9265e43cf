//! Gets the lines of two moves, and finds what tells them apart.

use shakmaty::{Chess, Color, Move, Position};
use torres_tablebase::{Dtm, Material, Tablebase};

use super::{
    ExplainError, Explanation, Library,
    explanation::Reason,
    fault::fault,
    fit::{LINE_PLIES, READINGS, fit, readings},
    motif::Finding,
    pool::{self, GAMES},
};
use crate::{
    engine::{Analyst, Engine, EngineError, Limits, Record, Score, play_on},
    rules::{Game, after_line, numbered_line},
};

const MOST_REASONS: usize = 3;

pub struct Explainer {
    own: Analyst,
    tables: Tablebase,
    fifty_move_rule: bool,
    /// Analyses what the tables do not cover, in place of our own search.
    pub outside: Option<Analyst>,
    pub limits: Limits,
    /// Takes the place of the embedded libraries.
    pub library: Option<Library>,
}

impl Explainer {
    pub fn new(tables: Tablebase, fifty_move_rule: bool) -> Self {
        let mut engine = Engine::new(tables);
        engine.settings.fifty_move_rule = fifty_move_rule;
        Self::with_engine(engine)
    }

    pub fn with_engine(engine: Engine) -> Self {
        let (tables, fifty_move_rule) = (engine.tablebase.clone(), engine.settings.fifty_move_rule);
        let own = Analyst::Own(engine.into());
        Self { own, tables, fifty_move_rule, outside: None, limits: Limits::default(), library: None }
    }

    /// Has whoever searches forget the last game.
    pub fn new_game(&mut self) -> Result<(), EngineError> {
        self.outside.as_mut().unwrap_or(&mut self.own).new_game()
    }

    fn analyst(&mut self, game: &Game) -> &mut Analyst {
        let is_exact = self.is_exact(game.position());
        self.outside.as_mut().filter(|_| !is_exact).unwrap_or(&mut self.own)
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

    /// Searches on from the end of a line that is too short to read.
    pub fn lengthen(&mut self, game: &Game, record: &mut Record) -> Result<(), EngineError> {
        let has_table_line = matches!(record.score, Score::Proven(_)) && self.tables.covers(game.position());
        while record.line.len() < LINE_PLIES && !has_table_line && record.score.mate().is_none() {
            let end = record.line.iter().fold(game.clone(), |game, &legal| game.after(legal));
            if end.is_over(self.fifty_move_rule) {
                break;
            }
            record.line.extend(self.best_of(&end, &[])?.line.into_iter().take(LINE_PLIES));
        }
        Ok(())
    }

    /// Neither searches nor solves.
    pub fn compare(&self, game: &Game, first: Record, second: Option<Record>) -> Result<Explanation, ExplainError> {
        let position = game.position().clone();
        let mut records = Vec::from_iter([first].into_iter().chain(second));
        records.sort_by_key(|record| std::cmp::Reverse(record.score.centipawns()));
        let solved = self.tables.solved_only();
        for record in &mut records {
            // A draw that only the clock or a repetition brings about cannot be played on by the table alone.
            if solved.probe_dtm(&after_line(&position, &record.line)).ok() == Some(Dtm::Draw) {
                play_on(game, &solved, &mut record.line, LINE_PLIES, self.fifty_move_rule);
            }
        }
        let (best, other) = (records.remove(0), records.pop());
        let is_proven = matches!(best.score, Score::Proven(_));
        let ending = Material::of(position.board()).filter(|_| is_proven && self.tables.covers(&position));
        let source = match ending {
            Some(_) => "the table".into(),
            None if is_proven && (self.outside.is_none() || self.is_exact(&position)) => "the rules and tables".into(),
            None => format!("a search by {}", self.outside.as_ref().unwrap_or(&self.own).name()),
        };
        let mut explanation = Explanation { position, source, best, other, fault: None, reasons: Vec::new() };
        let Explanation { position, best, .. } = &explanation;
        let Some(other) = explanation.worse() else { return Ok(explanation) };
        // In a table ending the motifs are the winner's.
        let (mover, mut ranked) = (position.turn(), Vec::new());
        for (player, good, bad) in [(mover, best, other), (!mover, other, best)] {
            if ending.is_none() || (good.score.centipawns() > 0) == (player == mover) && good.score.centipawns() != 0 {
                let pool = ending.as_ref().map_or(GAMES.into(), |ending| pool::name(ending, player));
                ranked.extend(self.reasons(position, player, &pool, &good.line, &bad.line)?);
            }
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Motifs that name no squares are mostly counts of material, which would repeat each other.
        let mut has_counted = false;
        ranked.retain(|(_, reason)| reason.squares.any() || !std::mem::replace(&mut has_counted, true));
        let fault = fault(position, best, other);
        // Nothing that follows a stalemate or the loss of the last man needs a motif.
        let is_over = after_line(position, &other.line[..other.line.len().min(2)]).is_game_over();
        let shown = if is_over && fault.is_some() { 0 } else { MOST_REASONS };
        explanation.reasons = ranked.into_iter().take(shown).map(|(_, reason)| reason).collect();
        explanation.fault = fault;
        Ok(explanation)
    }

    /// The motifs that fit the line that is good for `player`, each with its fit times its delta.
    fn reasons(
        &self,
        position: &Chess,
        player: Color,
        pool: &str,
        good: &[Move],
        bad: &[Move],
    ) -> Result<Vec<(f64, Reason)>, ExplainError> {
        let [here, there] = [good, bad].map(|line| readings(position, line, player));
        let mut reasons = Vec::new();
        for (entry, delta) in self.library.as_ref().unwrap_or_else(|| Library::embedded(pool)).serving(pool) {
            let found = here.iter().chain(&there).map(|(_, scene)| entry.motif.find(scene));
            let mut found = found.collect::<Result<Vec<_>, _>>().map_err(|cause| entry.rejection(cause))?;
            let [ours, theirs] = [0, READINGS].map(|first| std::array::from_fn(|step| found[first + step].is_some()));
            let step = (0..READINGS).find(|&step| ours[step] && !theirs[step]);
            if let Some((fit, step)) = fit(ours, theirs).zip(step).filter(|_| delta > 0.0)
                && let Some(Finding { text, squares }) = found.swap_remove(step)
            {
                let (name, plies, in_best_line) = (entry.name().into(), here[step].0, player == position.turn());
                let text = format!("after {}, {text}.", numbered_line(position, &good[..plies]));
                reasons.push((fit * delta, Reason { name, text, squares, in_best_line, plies, fit }));
            }
        }
        Ok(reasons)
    }
}
