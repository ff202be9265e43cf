//! An explanation in about thirty words: what went wrong, and then what was better.

use shakmaty::{Bitboard, Chess, Position};
use torres_rules::{Game, after, after_line, numbered_line, points, role_name, san, side_name};

use super::{
    fault::result_fault,
    ideas::{Findings, Idea, Theme},
    outcome::played,
    standing::{CLEAR, kept, state},
};
use crate::engine::{Record, Score};

/// How much of a line is quoted where no idea is found in it.
const QUOTED_PLIES: usize = 3;
/// In centipawns. A pawn that is really lost costs at least this.
const PLAIN_SWING: i32 = 80;
const FARTHEST_PLY: usize = 7;
/// In moves: a mate that a pupil could have seen.
const SHORT_MATE: i32 = 5;
/// The better move's idea is told only if the comment stays within this many words.
const MOST_WORDS: usize = 44;

#[derive(Clone, Debug)]
pub struct Comment {
    pub wrong: String,
    pub better: String,
    /// Those of the ideas that it tells.
    pub themes: Vec<Theme>,
    /// The mover's men that the refutation hits, on the board after the worse move.
    pub squares: Bitboard,
    /// Whether it names a mate, or an idea that shows within two moves.
    pub has_plain_reason: bool,
}

struct Case<'a> {
    game: &'a Game,
    position: &'a Chess,
    best: &'a Record,
    worse: &'a Record,
}

impl Comment {
    pub fn new(game: &Game, best: &Record, worse: &Record, findings: &Findings) -> Self {
        let case = Case { game, position: game.position(), best, worse };
        let method = findings.method.as_ref().filter(|lesson| lesson.is_of_the_move).map(|lesson| &lesson.idea);
        let (allowed, achieved) = worth_telling(first_fit(&findings.allowed), method.or(first_fit(&findings.achieved)));
        let achieved = achieved.or(method);
        let still_mates = worse.score.mate().is_some_and(|moves| moves > 0);
        let missed_mate = best.score.mate().filter(|moves| (1..=SHORT_MATE).contains(moves) && !still_mates);
        let wrong = match (allowed, missed_mate) {
            (Some(idea), _) if missed_mate.is_none() || weight(allowed) >= 3 => idea.sentence(),
            (_, Some(moves)) => format!("{} misses mate in {moves}.", case.name(worse)),
            _ => case.cost(achieved),
        };
        let better = achieved
            .map(|idea| case.point(idea))
            .filter(|point| allowed.is_none() || wrong.split(' ').count() + point.split(' ').count() <= MOST_WORDS);
        let mut themes = Vec::from_iter(missed_mate.map(|_| Theme::MissedMate));
        themes.extend(allowed.into_iter().flat_map(|idea| idea.cause.into_iter().chain([idea.theme])));
        themes.extend(achieved.filter(|_| better.is_some() && missed_mate.is_none()).map(|idea| idea.theme));
        themes.dedup_by_key(|theme| theme.topic());
        let better = better.unwrap_or_else(|| case.remedy(allowed));
        let squares = allowed.map(|idea| case.victims(idea)).unwrap_or_default();
        let swing = best.score.centipawns() - worse.score.centipawns();
        let is_plain = |idea: &Idea| {
            idea.last_blow() <= 3 && idea.gain.is_some() && swing >= PLAIN_SWING || idea.theme == Theme::LostEnding
        };
        let has_plain_reason =
            allowed.or(achieved).is_some_and(is_plain) || best.score.mate().or(worse.score.mate()).is_some();
        Self { wrong, better, themes, squares, has_plain_reason }
    }

    pub fn text(&self) -> String {
        format!("{} {}", self.wrong, self.better)
    }
}

/// Beside a piece that one move wins or loses, a late or slight idea of the other is beside the point.
fn worth_telling<'a>(allowed: Option<&'a Idea>, achieved: Option<&'a Idea>) -> (Option<&'a Idea>, Option<&'a Idea>) {
    let (Some(blow), Some(point)) = (allowed, achieved) else { return (allowed, achieved) };
    let is_dwarfed = |idea: &Idea, first: usize, other: &Idea| {
        let is_prompt = idea.gain.is_some() && idea.last_blow() <= first + 2 * usize::from(weight(Some(idea)) > 1)
            || idea.theme == Theme::Stalemate;
        !is_prompt && weight(Some(other)) >= 3 * weight(Some(idea))
    };
    let is_repeated = blow.theme.is_strategic() && blow.theme.family() == point.theme.family();
    if is_repeated || is_dwarfed(blow, 1, point) {
        (None, achieved)
    } else {
        (allowed, achieved.filter(|_| !is_dwarfed(point, 0, blow)))
    }
}

/// The most telling idea that is near enough to follow without a board.
fn first_fit(ideas: &[Idea]) -> Option<&Idea> {
    ideas.iter().find(|idea| idea.ply <= FARTHEST_PLY)
}

/// In about points.
fn weight(idea: Option<&Idea>) -> i32 {
    let Some(idea) = idea else { return 0 };
    let decides =
        idea.theme.is_strategic() || matches!(idea.theme, Theme::LostEnding | Theme::Stalemate | Theme::PerpetualCheck);
    idea.gain.unwrap_or(if decides { 3 } else { 1 })
}

impl Case<'_> {
    fn name(&self, record: &Record) -> String {
        san(self.position, record.first())
    }

    /// The first moves after the record's own. An exchange that they start is quoted to its end.
    fn sequel(&self, record: &Record) -> Option<String> {
        let rest = &record.line[1..];
        let captures = rest.iter().skip(QUOTED_PLIES).take_while(|legal| legal.is_capture()).count();
        let plies = rest.len().min(QUOTED_PLIES + captures.min(QUOTED_PLIES));
        (plies > 0).then(|| numbered_line(&after(self.position, record.first()), &rest[..plies]))
    }

    /// Where the worse move allows no idea: its line, and what it costs.
    fn cost(&self, missed: Option<&Idea>) -> String {
        let name = self.name(self.worse);
        let fault = result_fault(self.best.score, self.worse.score);
        if let Some(rule) = self.drawing_rule() {
            return format!("{name} allows a draw by {rule}.");
        }
        let Some(sequel) = self.sequel(self.worse) else {
            return format!("{name} {}.", fault.unwrap_or("lets the game end in a draw"));
        };
        match (fault, self.worse.score.mate(), missed) {
            (_, Some(moves @ ..=0), _) if !matches!(self.worse.score, Score::Proven(_)) => {
                format!("{name} allows mate in {}, starting with {sequel}.", -moves)
            }
            (Some(fault), ..) => format!("{name} {fault}: {sequel}."),
            (_, Some(moves @ 1..), _) => format!("{name} still wins, but takes {moves} moves to mate."),
            (_, Some(moves), _) => format!("{name} is mated in {}.", -moves),
            (.., Some(idea)) if idea.gain.is_some() && !self.is_punished() => {
                format!("{name} misses {}.", idea.theme.as_missed())
            }
            _ => format!("{name} {} {sequel}, and {}.", self.exposure().unwrap_or("allows".into()), self.change()),
        }
    }

    /// The reply takes a man in more than a trade, and the better move does not let it.
    fn exposure(&self) -> Option<String> {
        let (played, reply) = (self.worse.first(), *self.worse.line.get(1)?);
        let is_recapture = played.is_capture() && played.to() == reply.to();
        let victim = reply.capture().filter(|_| !is_recapture && !reply.is_en_passant())?;
        let takes_back = self.worse.line.get(2).is_some_and(|next| next.is_capture() && next.to() == reply.to());
        if takes_back && points(reply.role()) >= points(victim) {
            return None;
        }
        let comes_anyway = self.best.line.iter().take(4).any(|legal| legal.is_capture() && legal.to() == reply.to());
        let taker = side_name(!self.position.turn());
        (!comes_anyway).then(|| format!("lets {taker} take the {} on {}:", role_name(victim), reply.to()))
    }

    /// Whether the move hands the opponent a clear lead, so that what it misses is only half the story.
    fn is_punished(&self) -> bool {
        self.worse.score.centipawns() <= -CLEAR && self.best.score.centipawns() > -CLEAR
    }

    /// How things stand after the worse move.
    fn change(&self) -> String {
        let mover = self.position.turn();
        match state(self.worse.score, mover) {
            same if same != state(self.best.score, mover) => same,
            _ if self.best.score.centipawns() > 0 => format!("{}'s lead shrinks", side_name(mover)),
            _ => format!("{}'s lead grows", side_name(!mover)),
        }
    }

    /// The rule that ends the game with the worse move or with the reply to it, if one does.
    fn drawing_rule(&self) -> Option<&'static str> {
        let end = played(self.game, &self.worse.line);
        let is_by_rule = self.worse.line.len() <= 2 && self.worse.score.centipawns() == 0 && end.is_drawn_by_rule(true);
        is_by_rule.then(|| if end.is_drawn_by_rule(false) { "threefold repetition" } else { "the fifty-move rule" })
    }

    fn point(&self, idea: &Idea) -> String {
        let name = self.name(self.best);
        let is_of_first_move = idea.text.starts_with(&format!("{name} "));
        idea.closing(&format!("Better was {name}{} {}", if is_of_first_move { ", which" } else { ":" }, idea.clause))
    }

    /// What the best move does about the refutation, and what it keeps.
    fn remedy(&self, refutation: Option<&Idea>) -> String {
        let (name, kept) = (self.name(self.best), kept(self.best.score, self.position.turn()));
        match refutation.filter(|idea| idea.cause == Some(Theme::IgnoredThreat)).and_then(|idea| self.parry(idea)) {
            Some(parry) => format!("Better was {name}, which {parry} and {kept}."),
            None => format!("Better was {name}, which {kept}."),
        }
    }

    fn parry(&self, threat: &Idea) -> Option<String> {
        let (best, blow) = (self.best.first(), *threat.line.get(1)?);
        let (before, reached) = (self.position.board(), after(self.position, best));
        let guards =
            |board: &shakmaty::Board| board.attacks_to(blow.to(), self.position.turn(), board.occupied()).count();
        if best.is_capture() && Some(best.to()) == blow.from() {
            Some("takes the attacker".into())
        } else if best.from().is_some_and(|from| self.victims(threat).contains(from)) {
            let role = role_name(best.role());
            Some(if best.is_capture() {
                format!("takes first with that {role}")
            } else {
                format!("moves the {role} away")
            })
        } else if guards(reached.board()) > guards(before) {
            Some(format!("guards {}", blow.to()))
        } else {
            None
        }
    }

    /// The men that the refutation takes where they stand, or the king that it mates or attacks.
    fn victims(&self, idea: &Idea) -> Bitboard {
        let reached = after(self.position, self.worse.first());
        if idea.theme == Theme::ExposedKing || after_line(self.position, &idea.line).is_checkmate() {
            return reached.them() & reached.board().kings();
        }
        let captures = idea.line.iter().skip(1).step_by(2).filter(|legal| legal.is_capture());
        let standing = captures.filter(|capture| reached.board().role_at(capture.to()) == capture.capture());
        Bitboard::from_iter(standing.map(|capture| capture.to()).take(2)) & reached.them()
    }
}
