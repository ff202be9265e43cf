//! Carries out commands in order, on the thread that thinks.

use std::time::Duration;

use shakmaty::{Chess, Position};
use vampirc_uci::UciMessage;

use super::{
    command::{Command, Go},
    options, reply,
};
use crate::{
    diagnose::{Grade, Tally, optimal_moves},
    engine::{Analysis, Engine, Signals},
    explain::Explainer,
    network::Krk,
    rules::{Game, parse_uci_move, san},
    table::{Cache, Judge, Tables},
};

/// Some clients drop lines that come too fast, so finished analysis is shown again this often.
const REPEAT_EVERY: Duration = Duration::from_millis(500);

pub struct Session {
    pub engine: Engine,
    /// The error names what was wrong with the last `position`.
    game: Result<Box<Game>, String>,
    pub show_wdl: bool,
    pub diagnostics: bool,
    debug: bool,
    tally: Tally,
}

impl Session {
    pub fn new() -> Self {
        Self {
            engine: Engine::new(Tables::new(1, Cache::standard())),
            game: Ok(Box::new(Game::new(Chess::default()))),
            show_wdl: false,
            diagnostics: false,
            debug: false,
            tally: Tally::default(),
        }
    }

    pub fn execute(&mut self, command: Command, signals: &Signals) {
        match command {
            Command::Position(game) => self.game = game.inspect_err(|error| reply::say(&format!("error: {error}"))),
            Command::Go(go) => self.go(go, signals),
            Command::Unusable(message) => reply::say(&message),
            Command::Other(message) => self.other(*message),
        }
    }

    fn other(&mut self, message: UciMessage) {
        match message {
            UciMessage::Uci => {
                reply::send(&UciMessage::id_name(concat!("Torres ", env!("CARGO_PKG_VERSION"))));
                reply::send(&UciMessage::id_author("the Torres developers"));
                options::declarations().for_each(|option| reply::send(&UciMessage::Option(option)));
                reply::send(&UciMessage::UciOk);
            }
            UciMessage::IsReady => reply::send(&UciMessage::ReadyOk),
            UciMessage::Debug(on) => self.debug = on,
            UciMessage::UciNewGame => {
                self.engine.hash.clear();
                self.tally = Tally::default();
            }
            UciMessage::SetOption { name, value } => {
                options::set(self, &name, &value.unwrap_or_default()).unwrap_or_else(|message| reply::say(&message));
            }
            _ => {}
        }
    }

    fn go(&mut self, mut go: Go, signals: &Signals) {
        go.complaint.iter().for_each(|complaint| reply::say(complaint));
        let game = self.game.clone().and_then(|game| restrict(&mut go, &game).map(|()| game));
        let game = game.inspect_err(|error| reply::say(&format!("no move to give: {error}"))).ok();
        let show_wdl = self.show_wdl;
        let show = |analysis: &Analysis| reply::analysis(analysis, signals.elapsed(), show_wdl);
        let mut analysis = Analysis::default();
        if let Some(game) = &game {
            analysis = self.engine.think(game, &go.limits, signals, &mut |analysis| show(analysis));
            analysis.warning.iter().for_each(|warning| reply::say(warning));
            if analysis.records.is_empty() {
                reply::game_over(game.position().is_check());
            }
        }
        // A pondered move counts only once the opponent has played into it.
        let mut unsaid = game.as_deref();
        let mut shown = signals.elapsed();
        loop {
            if let Some(game) = unsaid.take_if(|_| !signals.is_pondering()) {
                self.comment(game, &analysis);
            }
            if signals.is_stopped() || !(go.infinite || signals.is_pondering()) {
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
            if go.infinite && signals.elapsed() > shown + REPEAT_EVERY {
                shown = signals.elapsed();
                show(&analysis);
            }
        }
        reply::best_move(analysis.records.first());
    }

    fn comment(&mut self, game: &Game, analysis: &Analysis) {
        if self.diagnostics || self.debug {
            self.diagnose(game, analysis).iter().for_each(|text| reply::say(&format!("diagnostics: {text}")));
        }
        if self.engine.settings.wants_rival {
            self.explain(game, analysis).iter().for_each(|text| reply::say(&format!("why: {text}")));
        }
    }

    /// Works from the lines in hand, so that it costs next to no time.
    fn explain(&self, game: &Game, analysis: &Analysis) -> Vec<String> {
        let Some(best) = analysis.records.first() else { return Vec::new() };
        let mut explainer = Explainer::new(self.engine.tables.clone(), self.engine.settings.fifty_move_rule);
        let explanation = match &analysis.rival {
            // The move network has no lines of its own, so the table judges its move.
            None if Krk::of(game.position()).is_some() => explainer.explain(game, &[best.first()]),
            rival => explainer.compare(game, best.clone(), rival.clone()),
        };
        explanation.map_or_else(|error| vec![error.to_string()], |explanation| explanation.sentences())
    }

    fn diagnose(&mut self, game: &Game, analysis: &Analysis) -> Option<String> {
        let (position, best) = (game.position(), analysis.records.first()?.first());
        let is_krk = position.board().occupied().count() == 3 && position.board().rooks().any();
        let mut judge =
            is_krk.then(|| Judge::patient(game, &self.engine.tables, self.engine.settings.fifty_move_rule))?.ok()?;
        let verdicts = judge.verdicts();
        let played = format!("{} {}", san(position, best), verdicts.iter().find(|(legal, _)| *legal == best)?.1);
        if Krk::of(position).is_none() {
            return Some(format!("{played}; the network speaks only for the rook's side"));
        }
        let grade = Grade::new(&self.engine.settings.network().opinion(position)?.ok()?, &optimal_moves(&verdicts));
        self.tally.add(&grade);
        Some(format!("{played}; {grade}; this game: {}", self.tally))
    }
}

/// Reads `searchmoves`. It is an error if moves are named and none is legal.
fn restrict(go: &mut Go, game: &Game) -> Result<(), String> {
    let mut refusal = None;
    for text in &go.search_moves {
        match parse_uci_move(game.position(), text) {
            Ok(legal) if go.limits.moves.contains(&legal) => {}
            Ok(legal) => go.limits.moves.push(legal),
            Err(error) => refusal = refusal.or(Some(format!("searchmoves: {error}"))),
        }
    }
    match refusal {
        Some(refusal) if go.limits.moves.is_empty() => return Err(refusal),
        Some(refusal) => reply::say(&refusal),
        None => {}
    }
    Ok(())
}
