//! Carries out commands in order, on the thread that thinks.

use std::time::Duration;

use shakmaty::{Chess, Position};
use torres_rules::{Game, parse_uci_move, san};
use torres_text::excerpt;
use vampirc_uci::UciMessage;

use super::{
    command::{self, Command, Go},
    options, reply,
    state::State,
};
use crate::{
    coach::{Explainer, Job},
    diagnose::{Grade, Tally, optimal_moves, verdicts},
    engine::{Analysis, Engine, Limits, Record, Report, Score, Signals},
    network::Krk,
};

/// Some clients drop lines that come too fast, so finished analysis is shown again this often.
const REPEAT_EVERY: Duration = Duration::from_millis(500);

/// About the most that an explanation or a diagnosis takes.
const COMMENT_TIME: Duration = Duration::from_millis(10);
/// The most that the searches which confirm its ideas add, where the clock has room for that.
const IDEA_TIME: Duration = Duration::from_millis(300);

pub struct Session {
    state: State,
    /// The error names what was wrong with the last `position`.
    game: Result<Box<Game>, String>,
    debug: bool,
    tally: Tally,
}

impl Session {
    pub fn new() -> Self {
        Self {
            state: State::new(),
            game: Ok(Box::new(Game::new(Chess::default()))),
            debug: false,
            tally: Tally::default(),
        }
    }

    pub fn execute(&mut self, command: Command, signals: &Signals) {
        match command {
            Command::Position(arguments) => {
                let game = arguments.and_then(|arguments| command::position(&arguments, self.state.castling));
                match &game {
                    Ok(game) => self.state.engine.follow(game.position()),
                    Err(error) => reply::say(&format!("error: {error}")),
                }
                self.game = game;
            }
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
            UciMessage::Stop => self.state.engine.stop_solving(),
            UciMessage::Debug(on) => self.debug = on,
            UciMessage::UciNewGame => {
                self.state.new_game();
                self.tally = Tally::default();
            }
            UciMessage::SetOption { name, value } => {
                options::set(&mut self.state, &name, &value.unwrap_or_default())
                    .unwrap_or_else(|message| reply::say(&message));
            }
            _ => {}
        }
    }

    fn go(&mut self, mut go: Go, signals: &Signals) {
        go.complaint.iter().for_each(|complaint| reply::say(complaint));
        let game = self.game.clone().and_then(|game| restrict(&mut go, &game).map(|()| game));
        let game = game.inspect_err(|error| reply::say(&format!("no move to give: {error}"))).ok();
        let State { show_wdl, castling, .. } = self.state;
        let show = |analysis: &Analysis| reply::analysis(analysis, signals.elapsed(), show_wdl, castling);
        let mut analysis = Analysis::default();
        if let Some(game) = &game {
            let report = |report: Report<'_>| match report {
                Report::Analysis(analysis) => show(analysis),
                Report::Message(message) => reply::say(message),
            };
            let thought = surviving(|| self.state.engine.think(game, &go.limits, signals, &report));
            analysis = thought.unwrap_or_else(|| any_move(game, &go.limits));
            if analysis.records.is_empty() {
                reply::game_over(game.position().is_check());
            }
        }
        // A pondered move counts only once the opponent has played into it.
        let mut unsaid = game.as_deref();
        let mut shown = signals.elapsed();
        loop {
            if let Some(game) = unsaid.take_if(|_| !signals.is_pondering()) {
                surviving(|| self.comment(game, &go.limits, &analysis, signals.is_stopped()));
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
        reply::best_move(analysis.records.first(), castling);
    }

    fn comment(&mut self, game: &Game, limits: &Limits, analysis: &Analysis, is_stopped: bool) {
        let settings = self.state.engine.settings();
        let (diagnoses, explains) = (self.state.diagnostics || self.debug, settings.wants_rival);
        let has_time = limits.has_room_for(COMMENT_TIME, game.position().turn(), settings.move_overhead);
        if !has_time {
            if diagnoses || explains {
                reply::say("there is too little time to comment on this move");
            }
            return;
        }
        if diagnoses {
            self.diagnose(game, analysis).iter().for_each(|text| reply::say(&format!("diagnostics: {text}")));
        }
        if explains {
            let overhead = self.state.engine.settings().move_overhead;
            let has_room =
                limits.has_room_for(IDEA_TIME, game.position().turn(), overhead) && limits.move_time.is_none();
            let time = if has_room && !is_stopped { IDEA_TIME } else { COMMENT_TIME / 2 };
            self.explain(game, analysis, time).iter().for_each(|text| reply::say(&format!("why: {text}")));
        }
    }

    /// Works from the lines in hand, and confirms ideas for no longer than `time`.
    fn explain(&self, game: &Game, analysis: &Analysis, time: Duration) -> Vec<String> {
        let Some(best) = analysis.records.first() else { return Vec::new() };
        let mut explainer = Explainer::new(Engine::new(self.state.engine.oracle().clone()));
        explainer.deadline = Some(std::time::Instant::now() + time);
        let explanation = match &analysis.rival {
            // The move network has no lines of its own, so the table judges its move.
            None if Krk::of(game.position()).is_some() => explainer.explain(game, &[best.first()], &Job::unwatched()),
            rival => explainer.compare(game, best.clone(), rival.clone()),
        };
        explanation.map_or_else(|error| vec![error.to_string()], |explanation| explanation.sentences())
    }

    fn diagnose(&mut self, game: &Game, analysis: &Analysis) -> Option<String> {
        let (position, best) = (game.position(), analysis.records.first()?.first());
        let is_krk = position.board().occupied().count() == 3 && position.board().rooks().any();
        if !is_krk {
            return None;
        }
        let verdicts = verdicts(self.state.engine.oracle().tablebase(), game).ok()?;
        let played = format!("{} {}", san(position, best), verdicts.iter().find(|(legal, _)| *legal == best)?.1);
        if Krk::of(position).is_none() {
            return Some(format!("{played}; the network speaks only for the rook's side"));
        }
        let grade =
            Grade::new(&self.state.engine.settings().network().opinion(position)?.ok()?, &optimal_moves(&verdicts));
        self.tally.add(&grade);
        Some(format!("{played}; {grade}; this game: {}", self.tally))
    }
}

/// Reports a panic in `work`, so that the game can go on.
fn surviving<T>(work: impl FnOnce() -> T) -> Option<T> {
    let panic = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)) {
        Ok(value) => return Some(value),
        Err(panic) => panic,
    };
    let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    reply::say(&format!("internal error: {}", excerpt(cause.unwrap_or("no cause is known"))));
    None
}

/// Better than losing on time.
fn any_move(game: &Game, limits: &Limits) -> Analysis {
    let legal = limits.moves.first().or(game.position().legal_moves().first()).copied();
    let record = legal.map(|legal| Record::new(Score::Centipawns(0), vec![legal]));
    Analysis { records: Vec::from_iter(record), depth: 1, ..Analysis::default() }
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
