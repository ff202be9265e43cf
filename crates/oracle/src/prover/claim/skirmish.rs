//! Proves a claim about one position with pieces, by a search of our forcing moves against all of theirs.

use std::cmp::Reverse;

use shakmaty::{Chess, Color, Move, Position, Rank, Role};
use torres_rules::after;
use torres_tablebase::{Error, FIFTY_MOVE_PLIES};

use super::{Claim, Test};
use crate::prover::{
    effort::{Shortfall, Work},
    exit::Target,
    races,
    scope::Scope,
    structure::{Goal, Side, Structure, kings},
};

/// What a move of ours takes from the depth. A check, a capture or a threat to queen takes one.
const EVASION_COST: u8 = 2;
const QUIET_COST: u8 = 4;

/// The positions that lead to the one being searched.
struct Path {
    scope: Scope,
    positions: Vec<Chess>,
    /// The first of them that a line below has repeated. A draw by that holds only on this path.
    repeated: Option<usize>,
}

fn cost(position: &Chess, legal: Move, next: &Chess) -> u8 {
    let is_threat = legal.role() == Role::Pawn && legal.to().rank() == Rank::Seventh;
    if legal.is_capture() || next.is_check() || is_threat || legal.promotion() == Some(Role::Queen) {
        1
    } else if position.is_check() {
        EVASION_COST
    } else {
        QUIET_COST
    }
}

impl Claim<'_> {
    /// We are White, and the last move was a capture or a pawn's.
    pub fn skirmish(&mut self, position: &Chess, scope: Scope) -> Result<bool, Shortfall> {
        for depth in 1..=scope.reach.depth.max(1) {
            if self.search(position, depth, &mut Path { scope, positions: Vec::new(), repeated: None })? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn search(&mut self, position: &Chess, depth: u8, path: &mut Path) -> Result<bool, Shortfall> {
        if let Some(index) = path.positions.iter().position(|earlier| earlier == position) {
            path.repeated = Some(path.repeated.map_or(index, |first| first.min(index)));
            return Ok(self.aim.goal == Goal::Hold);
        }
        let key = (position.clone(), path.scope.reach.men);
        let mut searched = self.knowledge().skirmishes.get(&key);
        if searched.proven.is_some_and(|least| least <= depth) {
            return Ok(true);
        } else if searched.failed >= Some(depth) {
            return Ok(false);
        }
        self.effort.spend(Work::Position)?;
        if let Some(holds) = self.leaf(position, path)? {
            return Ok(holds);
        }
        let holds = self.branch(position, depth, path)?;
        path.repeated = path.repeated.filter(|&first| first < path.positions.len());
        if !holds {
            searched.failed = Some(depth);
        } else if self.aim.goal == Goal::Win || path.repeated.is_none() {
            searched.proven = Some(depth);
        }
        self.findings.of_mut(self.aim).skirmishes.insert(key, searched);
        Ok(holds)
    }

    /// One move of ours that holds will do, and one of theirs that does not will refute.
    fn branch(&mut self, position: &Chess, depth: u8, path: &mut Path) -> Result<bool, Shortfall> {
        let (is_ours, moves, mut children) = (position.turn().is_white(), position.legal_moves(), Vec::new());
        if moves.is_empty() {
            return Ok(if position.is_check() { !is_ours } else { self.aim.goal == Goal::Hold });
        } else if is_ours && depth == 0 {
            return Ok(false);
        }
        for legal in moves {
            let next = after(position, legal);
            if let Some(left) = depth.checked_sub(if is_ours { cost(position, legal, &next) } else { 0 }) {
                children.push(((legal.capture().max(legal.promotion()), next.is_check()), next, left));
            }
        }
        children.sort_by_key(|&(urgency, ..)| Reverse(urgency));
        path.positions.push(position.clone());
        let mut holds = !is_ours;
        for (_, next, left) in &children {
            if self.search(next, *left, path)? == is_ours {
                holds = is_ours;
                break;
            }
        }
        path.positions.pop();
        Ok(holds)
    }

    /// The answer of a table or a slice, where one settles the position.
    fn leaf(&mut self, position: &Chess, path: &Path) -> Result<Option<bool>, Shortfall> {
        let (board, reach) = (position.board(), path.scope.reach);
        let side = if position.turn().is_white() { Side::Us } else { Side::Them };
        let (structure, pieces) = (Structure::of(board), board.occupied() & !board.pawns() & !board.kings());
        if self.aim.goal == Goal::Hold && board.black().count() == 1 {
            return Ok(Some(true));
        } else if position.has_insufficient_material(Color::White) && self.aim.goal == Goal::Win {
            return Ok(Some(false));
        } else if pieces.is_empty() {
            return self
                .passes(Test::Proof, Target::Pawns(structure, side), kings(board), path.scope.without_skirmishes())
                .map(Some);
        }
        if let Some(queen) = pieces.single_square()
            && board.piece_at(queen) == Some(Color::White.queen())
            && position.legal_ep_square().is_none()
        {
            let slice = self.queen_slice(structure)?;
            let is_in_time = self.aim.goal == Goal::Hold
                || position.halfmoves() == 0
                || 2 * u32::from(reach.depth) + slice.plies < FIFTY_MOVE_PLIES;
            if is_in_time && slice.holds(side, kings(board), queen) {
                return Ok(Some(true));
            }
        }
        // A table of five men is solved only for the play that no slice follows.
        let is_worth_five =
            pieces.intersects(board.black()) && (path.positions.is_empty() || board.queens().intersects(board.white()));
        if board.occupied().count() > if is_worth_five { reach.men.into() } else { 4 } || position.halfmoves() > 0 {
            return Ok(None);
        }
        match races::reaches(position, self.aim.goal, self.tables) {
            Ok(holds) => Ok(Some(holds)),
            Err(Error::Cancelled) => Err(Shortfall::Time),
            Err(_) => Ok(None),
        }
    }
}
