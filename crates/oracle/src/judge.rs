//! Judges a [`Case`] from values that know nothing of the game's clock and history.
//!
//! A win stands if its distance to zeroing fits the clock, and falls if it surely does not. A distance that is rounded
//! or missing may leave that open. Best play only ever shortens the distance, so it can meet a repeated position only
//! if that one is nearer to zeroing. Where one is, a short search looks for a way past it.

use shakmaty::{Chess, Color, Position};
use torres_rules::{FIFTY_MOVE_PLIES, after};
use torres_tablebase::{Cancel, Dtz, Wdl};

use crate::{
    bounds::{Bounds, Outcome},
    obstacle::Obstacle,
    rules::{Case, Finding},
};

/// How many positions the search past repetitions may look up, for each case.
const MOST_LOOKUPS: usize = 1_000;
/// No distance to zeroing with up to seven men comes near this.
const LONGEST_DTZ: u32 = 2_000;

/// The least and the most that a distance to zeroing can be.
#[derive(Clone, Copy)]
pub struct Plies {
    pub least: u32,
    pub most: u32,
}

/// A source that has a value for each position, as if the clock were at zero.
pub trait Values {
    fn wdl(&self, position: &Chess) -> Result<Wdl, Obstacle>;

    /// Of a position that is not drawn.
    fn plies(&self, position: &Chess) -> Result<Plies, Obstacle>;

    /// Plies to zeroing that the winner can keep to without meeting a `drawn` position, if the source knows of any.
    fn plies_avoiding(&self, _position: &Chess, _drawn: &[Chess]) -> Result<Option<u32>, Obstacle> {
        Ok(None)
    }
}

/// Whether a win on the board is one in the game.
#[derive(Clone, Copy)]
enum Win {
    /// With at most this many plies to zeroing.
    Stands(u32),
    Falls,
    Unknown,
}

pub struct Judge<'a> {
    values: &'a dyn Values,
    fifty_move_rule: bool,
    stop: &'a Cancel,
    /// Why a distance was missing, if one was.
    pub lack: Option<Obstacle>,
}

/// The search for one case.
struct Detour<'a> {
    winner: Color,
    drawn: &'a [Chess],
    /// The least distance of a drawn position that the winner would otherwise win.
    nearest_drawn: u32,
    path: Vec<Chess>,
    lookups_left: usize,
}

impl<'a> Judge<'a> {
    pub fn new(values: &'a dyn Values, fifty_move_rule: bool, stop: &'a Cancel) -> Self {
        Self { values, fifty_move_rule, stop, lack: None }
    }

    pub fn finding(&mut self, case: &Case) -> Result<Finding, Obstacle> {
        let position = &case.position;
        let wdl = match case.ended {
            Some(Outcome::Draw) => Wdl::Draw,
            Some(_) => Wdl::Loss,
            None => self.values.wdl(position)?,
        };
        let on_board = Outcome::of(wdl, false);
        let result = Outcome::of(wdl, self.fifty_move_rule);
        let as_dtz = |plies| if wdl > Wdl::Draw { Dtz::Win(plies) } else { Dtz::Loss(plies) };
        let mut finding = Finding { bounds: result.into(), plies: 0, on_board: Some(on_board), dtz: Some(Dtz::Draw) };
        if wdl == Wdl::Draw {
            return Ok(finding);
        }
        if case.ended.is_some() || position.halfmoves() == 0 {
            // As in Syzygy files, the zeroing move before a cursed win counts as 101 plies.
            finding.dtz = Some(as_dtz(if is_spoiled(wdl) { FIFTY_MOVE_PLIES } else { 0 }));
            return Ok(finding);
        }
        let known = self.known_plies(position, wdl);
        finding.dtz = known.map(|plies| as_dtz(plies.least));
        if result == Outcome::Draw {
            return Ok(finding);
        }
        let plies = known.unwrap_or(any_plies(wdl));
        match self.win(case, if wdl > Wdl::Draw { position.turn() } else { !position.turn() }, plies)? {
            Win::Stands(plies) => finding.plies = plies,
            Win::Unknown => finding.bounds = Bounds::between(result, Outcome::Draw),
            Win::Falls if plies.least > case.plies_left => finding.bounds = Outcome::Draw.into(),
            Win::Falls => {
                let on_board = Some(Outcome::Draw);
                finding = Finding { bounds: Outcome::Draw.into(), plies: 0, on_board, dtz: Some(Dtz::Draw) };
            }
        }
        Ok(finding)
    }

    fn known_plies(&mut self, position: &Chess, wdl: Wdl) -> Option<Plies> {
        match self.values.plies(position) {
            // The result is never rounded, and so limits the distance.
            Ok(plies) => Some(Plies { most: plies.most.min(any_plies(wdl).most), ..plies }),
            Err(obstacle) => {
                self.lack.get_or_insert(obstacle);
                None
            }
        }
    }

    /// Whether `winner` wins the position at a fresh clock and, if so, with which result for the side to move.
    fn won_by(&self, winner: Color, position: &Chess) -> Result<Option<Wdl>, Obstacle> {
        let wdl = self.values.wdl(position)?;
        let winners = if position.turn() == winner { wdl } else { -wdl };
        Ok((Outcome::of(winners, self.fifty_move_rule) == Outcome::Win).then_some(wdl))
    }

    fn win(&mut self, case: &Case, winner: Color, plies: Plies) -> Result<Win, Obstacle> {
        let mut nearest_drawn = u32::MAX;
        for repeated in &case.drawn {
            if let Some(wdl) = self.won_by(winner, repeated)? {
                nearest_drawn = nearest_drawn.min(self.known_plies(repeated, wdl).unwrap_or(any_plies(wdl)).least);
            }
        }
        let mut detour =
            Detour { winner, drawn: &case.drawn, nearest_drawn, path: Vec::new(), lookups_left: MOST_LOOKUPS };
        let win = self.follow(&mut detour, &case.position, plies, case.plies_left)?;
        if matches!(win, Win::Unknown) && plies.most > nearest_drawn {
            match self.values.plies_avoiding(&case.position, &case.drawn) {
                Ok(Some(plies)) if plies <= case.plies_left => return Ok(Win::Stands(plies)),
                Ok(_) => {}
                Err(obstacle) => drop(self.lack.get_or_insert(obstacle)),
            }
        }
        Ok(win)
    }

    /// Whether the winner gets from a position with this distance to zeroing, within the plies that are `left`.
    fn follow(&mut self, detour: &mut Detour<'_>, position: &Chess, plies: Plies, left: u32) -> Result<Win, Obstacle> {
        if plies.least > left {
            return Ok(Win::Falls);
        } else if plies.most <= detour.nearest_drawn {
            return Ok(if plies.most <= left { Win::Stands(plies.most) } else { Win::Unknown });
        }
        let attacks = position.turn() == detour.winner;
        let mut children = Vec::from_iter(position.legal_moves().into_iter().map(|legal| after(position, legal)));
        let move_count = children.len();
        children.retain(|child| !detour.drawn.contains(child) && !detour.path.contains(child));
        if !attacks && children.len() < move_count {
            return Ok(Win::Falls);
        } else if children.len() > detour.lookups_left || self.stop.is_cancelled() {
            return Ok(Win::Unknown);
        }
        detour.lookups_left -= children.len();
        let mut unfinished = Vec::new();
        for child in children {
            match self.won_by(detour.winner, &child)? {
                None if attacks => {}
                None => return Ok(Win::Falls),
                Some(_) if child.halfmoves() == 0 || child.is_checkmate() => {
                    if attacks {
                        return Ok(Win::Stands(1));
                    }
                }
                Some(wdl) => unfinished.push((self.known_plies(&child, wdl).unwrap_or(any_plies(wdl)), child)),
            }
        }
        // Each side's best tries come first.
        unfinished.sort_by_key(|(plies, _)| if attacks { plies.least } else { u32::MAX - plies.least });
        detour.path.push(position.clone());
        let win = self.follow_each(detour, &unfinished, attacks, left - 1);
        detour.path.pop();
        win
    }

    /// The winner needs one of these positions to hold, and the loser one to fail.
    fn follow_each(
        &mut self,
        detour: &mut Detour<'_>,
        children: &[(Plies, Chess)],
        attacks: bool,
        left: u32,
    ) -> Result<Win, Obstacle> {
        let mut longest = 0;
        let mut is_unknown = false;
        for (plies, child) in children {
            match self.follow(detour, child, *plies, left)? {
                Win::Stands(plies) if attacks => return Ok(Win::Stands(plies + 1)),
                Win::Stands(plies) => longest = longest.max(plies),
                Win::Falls if attacks => {}
                Win::Falls => return Ok(Win::Falls),
                Win::Unknown => is_unknown = true,
            }
        }
        Ok(match (is_unknown, attacks) {
            (true, _) => Win::Unknown,
            (false, true) => Win::Falls,
            (false, false) => Win::Stands(longest + 1),
        })
    }
}

fn is_spoiled(wdl: Wdl) -> bool {
    matches!(wdl, Wdl::CursedWin | Wdl::BlessedLoss)
}

/// All that a result says of the distance.
fn any_plies(wdl: Wdl) -> Plies {
    if is_spoiled(wdl) {
        Plies { least: FIFTY_MOVE_PLIES + 1, most: LONGEST_DTZ }
    } else {
        Plies { least: 1, most: FIFTY_MOVE_PLIES }
    }
}
