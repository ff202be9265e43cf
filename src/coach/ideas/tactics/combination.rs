//! The part of a line that mates or wins material, and what it wins.

use std::{cmp::Reverse, ops::Deref};

use shakmaty::{Color, Position, Role, Square};
use torres_rules::{material_lead, points, role_name, settled_lead};
use torres_text::listed;

use crate::coach::ideas::{
    idea::{Idea, Theme},
    line::Line,
    story::Story,
};

/// A combination is over within this many of the player's moves.
const MOST_MOVES: usize = 5;
/// A gain of this many points ends it, unless it only restores the balance.
const CLEAR_GAIN: i32 = 2;
const QUOTED_PLIES: usize = 4;
/// The gain of a mate.
pub const MATE: i32 = 100;

pub struct Combination<'a> {
    story: &'a Story<'a>,
    /// The ply of the player's move that completes it.
    pub last: usize,
    pub gain: i32,
}

impl<'a> Deref for Combination<'a> {
    type Target = Story<'a>;

    fn deref(&self) -> &Story<'a> {
        self.story
    }
}

/// The points that the player has gained at the end of the line. `None` if that is mate, for which anything is given.
pub fn final_gain(line: &Line, player: Color) -> Option<i32> {
    let gain = settled_lead(line.end(), player) - material_lead(line.before(0).board(), player);
    (!line.end().is_checkmate()).then_some(gain)
}

/// The points that the player has gained by `ply`, and has both two moves later and at the end of the line.
fn lasting_gain(line: &Line, player: Color, ply: usize) -> i32 {
    // Where best play declines to take back, there is a reason.
    let is_declined = ply + 4 < line.len() && !line.moves[ply + 1].is_capture() && !line.moves[ply + 3].is_capture();
    let mut lead =
        if is_declined { material_lead(line.board_after(ply), player) } else { settled_lead(line.after(ply), player) };
    for later in (ply + 2..line.len()).step_by(2).take(2) {
        lead = lead.min(material_lead(line.board_after(later), player));
    }
    let gain = lead - material_lead(line.before(0).board(), player);
    gain.min(final_gain(line, player).unwrap_or(gain))
}

/// Each of the player's first moves, with the gain by then. A mate comes alone.
pub fn gains(line: &Line, player: Color) -> Vec<(usize, i32)> {
    let first = usize::from(line.mover(0) != player);
    if line.end().is_checkmate() && line.end().turn() != player && line.len() < first + 2 * MOST_MOVES {
        return vec![(line.len() - 1, MATE)];
    }
    let takes = |&ply: &usize| line.moves[ply].is_capture() || line.moves[ply].is_promotion();
    let plies = (first..line.len()).step_by(2).take(MOST_MOVES).filter(takes);
    plies.map(|ply| (ply, lasting_gain(line, player, ply))).collect()
}

impl<'a> Combination<'a> {
    pub fn of(story: &'a Story<'a>) -> Option<Self> {
        let gains = gains(&story.line, story.player);
        let most = gains.iter().map(|&(_, gain)| gain).max().filter(|&gain| gain > 0)?;
        let deficit = -material_lead(story.line.before(0).board(), story.player);
        let takes_pawns =
            gains.iter().all(|&(ply, gain)| gain < 2 || story.line.moves[ply].capture() == Some(Role::Pawn));
        let is_grazing = takes_pawns
            && most <= 3
            && !story.line.after(story.first()).is_check()
            && gains.iter().any(|&(_, gain)| gain == 1);
        let enough = if is_grazing { 1 } else { most.min(CLEAR_GAIN.max(deficit + CLEAR_GAIN)) };
        let &(mut last, gain) = gains.iter().find(|&&(_, gain)| gain >= enough)?;
        // A gain that rests on a capture elsewhere, after the man is taken back, is complete only then.
        if let Some([reply, next]) = story.line.moves.get(last + 1..last + 3)
            && (last == story.first() || material_lead(story.line.board_after(last + 1), story.player) <= -deficit)
            && reply.is_capture()
            && next.is_capture()
            && next.to() != reply.to()
        {
            last += 2;
        }
        Some(Self { story, last, gain })
    }

    /// With what the rest of the line adds.
    pub fn whole_gain(&self) -> i32 {
        self.gain.max(final_gain(&self.line, self.player).unwrap_or(0))
    }

    pub fn is_mate(&self) -> bool {
        self.gain == MATE
    }

    /// The plies of the player's moves.
    pub fn turns(&self) -> impl Iterator<Item = usize> + use<> {
        (self.first()..=self.last).step_by(2)
    }

    /// Whether the man on `square` after `ply` is taken within this many more of the player's moves.
    pub fn falls(&self, square: Square, ply: usize, moves: usize) -> bool {
        self.line.capture_of(square, ply, self.last.min(ply + 2 * moves)).is_some()
    }

    fn gain_after(&self, ply: usize) -> i32 {
        material_lead(self.line.board_after(ply), self.player) - material_lead(self.line.before(0).board(), self.player)
    }

    /// Whether the gain after this ply is still there at the end of the line. Where a piece is won, a pawn may go back.
    fn holds(&self, ply: usize) -> bool {
        let gain = self.gain_after(ply);
        let start = material_lead(self.line.before(0).board(), self.player);
        let kept =
            final_gain(&self.line, self.player).unwrap_or(settled_lead(self.line.after(ply), self.player) - start);
        gain > 0 && kept >= gain - i32::from(gain >= 3)
    }

    /// The ply at which the exchanges that follow the last move are over, and those that give something back.
    pub fn settled(&self) -> usize {
        let is_quiet = |ply: &usize| !self.line.moves.get(ply + 1).is_some_and(|next| next.is_capture());
        let mut quiet = (self.last..self.line.len()).filter(is_quiet).peekable();
        let first = quiet.peek().copied().unwrap_or(self.last);
        // What is won later is another story.
        let is_near =
            |&ply: &usize| ply <= first + QUOTED_PLIES && self.gain_after(ply) <= self.gain_after(first).max(self.gain);
        quiet.filter(is_near).find(|&ply| self.is_mate() || self.holds(ply)).unwrap_or(first)
    }

    /// The last ply worth quoting: the capture that settles the gain or, if that is far off, the one that brings it.
    pub fn last_quoted(&self) -> usize {
        let last_capture = (self.last..=self.settled()).rfind(|&ply| self.line.moves[ply].is_capture());
        last_capture.filter(|&ply| ply <= self.first() + QUOTED_PLIES).unwrap_or(self.last)
    }

    /// `wins the rook for a pawn`
    pub fn payoff(&self) -> Option<String> {
        if self.is_mate() {
            return Some(format!("mates with {}", self.line.quote(self.last, self.last)));
        }
        let (line, end) = (&self.line, self.settled());
        if !self.holds(end) {
            return Some("wins material".into());
        }
        let (mut won, mut given, mut promoted) = (Vec::new(), Vec::new(), Vec::new());
        for ply in 0..=end {
            let (legal, is_ours) = (line.moves[ply], line.mover(ply) == self.player);
            // A new queen that is taken has cost only a pawn.
            let victim = if promoted.contains(&Some(ply)) { Some(Role::Pawn) } else { legal.capture() };
            (if is_ours { &mut won } else { &mut given }).extend(victim);
            if let Some(role) = legal.promotion() {
                promoted.push(line.capture_of(line.to(ply), ply, end));
                if promoted.last() == Some(&None) {
                    return is_ours.then(|| format!("gets a new {}", role_name(role)));
                }
            }
        }
        for role in Role::ALL {
            while let Some((ours, theirs)) =
                given.iter().position(|&r| r == role).zip(won.iter().position(|&r| r == role))
            {
                given.remove(ours);
                won.remove(theirs);
            }
        }
        won.sort_by_key(|&role| Reverse(role));
        given.sort_by_key(|&role| Reverse(role));
        // A knight for a bishop is an even trade.
        let minor = |roles: &[Role]| roles.iter().position(|&role| points(role) == 3);
        while let Some((ours, theirs)) = minor(&given).zip(minor(&won)) {
            given.remove(ours);
            won.remove(theirs);
        }
        Some(match (&won[..], &given[..]) {
            ([Role::Rook], [Role::Knight | Role::Bishop]) => "wins the exchange".into(),
            ([], _) => "wins material".into(),
            _ if won.len() + given.len() > 3 => "wins material".into(),
            (_, []) => format!("wins {}", named(&won, "the")),
            _ => format!("wins {} for {}", named(&won, "the"), named(&given, "a")),
        })
    }

    /// As [`Story::tell`], with the payoff.
    pub fn tell(&self, theme: Theme, ply: usize, deed: &str) -> Idea {
        let payoff = match self.detour {
            // Best play declines the offer, so the gain is not forced.
            Some(detour) if ply < detour => Some("cannot safely be taken".into()),
            _ if self.is_mate() && ply == self.last => None,
            _ => self.payoff(),
        };
        Idea {
            payoff,
            gain: Some(self.gain),
            gained_at: self.last,
            ..self.story.tell(theme, ply, self.settled(), deed)
        }
    }
}

/// `the rook and two pawns`
fn named(roles: &[Role], article: &str) -> String {
    let name = |alike: &[Role]| match (alike.len(), role_name(alike[0])) {
        (1, _) if alike[0] == Role::Pawn => "a pawn".into(),
        (1, name) => format!("{article} {name}"),
        (2, name) => format!("two {name}s"),
        (3, name) => format!("three {name}s"),
        (count, name) => format!("{count} {name}s"),
    };
    listed(roles.chunk_by(|a, b| a == b).map(name), "and")
}
