//! One slice to solve for one claim, and what each of its exits is worth within the scope.

use std::fmt;

use arrayvec::ArrayVec;
use shakmaty::{ByColor, Color, Rank, Role, Square};

use super::{
    claim::Goal,
    effort::Effort,
    scope::{Answer, Hope, NO_PUSHES, RUNNER_ONLY, Scope, UNRATIONED},
    slice::{Change, Exit, Man, Origin, Range, Slice, Worth, is_readable},
};

/// This many rounds fit between two zeroing moves under the fifty-move rule.
const MOST_ROUNDS: u32 = 49;
const FORCING_ROUNDS: u32 = 6;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub slice: Slice,
    pub goal: Goal,
    pub scope: Scope,
}

/// Gives the worth of an exit that leads to a node, with this side to move.
pub type Reader<'r, 'a> = dyn FnMut(Node, Color) -> Worth<'a> + 'r;

impl Node {
    pub fn new(slice: Slice, goal: Goal, scope: Scope) -> Self {
        Self { scope: scope.within(&slice, goal.us()), slice, goal }
    }

    /// The node that gives a plane exactly, if the tables have its slice. A side to move that they lack is solved from
    /// its exits, which they do have.
    pub fn by_tables(slice: &Slice, goal: Goal, scope: Scope, turn: Color, effort: &Effort) -> Option<Self> {
        if !effort.has_table(slice, scope) {
            return None;
        } else if is_readable(slice, turn) {
            return Some(Self { slice: slice.clone(), goal, scope: Scope::TABLE });
        }
        let scope = Scope { solves_five_men: scope.solves_five_men, ..Scope::INTO_TABLES };
        (slice.movers() == slice.pieces.len()).then(|| Self::new(slice.clone(), goal, scope))
    }

    /// Itself or, in place of a table, one that is solved from its exits.
    pub fn with_exits(&self) -> Self {
        if self.is_table() { Self::new(self.slice.clone(), self.goal, Scope::INTO_TABLES) } else { self.clone() }
    }

    pub fn is_table(&self) -> bool {
        self.scope == Scope::TABLE
    }

    /// The most moves that a win may take to leave the slice.
    pub fn most_rounds(&self) -> u32 {
        if self.scope.answer == Answer::Forcing && self.slice.movers() > 1 { FORCING_ROUNDS } else { MOST_ROUNDS }
    }

    /// By the side that takes them. `read` is called in the same order each time.
    pub fn exits<'a>(&self, effort: &Effort, read: &mut Reader<'_, 'a>) -> ByColor<Vec<Exit<'a>>> {
        let mut builder = Builder { goal: self.goal, us: self.goal.us(), effort, read };
        ByColor::new_with(|side| {
            let mut exits = Vec::with_capacity(8);
            Change::all(&self.slice, side, |change| builder.add(&self.slice, self.scope, change, &mut exits));
            exits
        })
    }

    /// The planes that its exits lead into, in that order.
    pub fn reads(&self, effort: &Effort) -> Vec<(Self, Color)> {
        let mut reads = Vec::new();
        if !self.is_table() {
            self.exits(effort, &mut |next, turn| {
                reads.push((next, turn));
                Worth::Never
            });
        }
        reads
    }
}

/// As a file's name.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.slice, self.goal, self.scope)
    }
}

struct Builder<'b, 'r, 'a> {
    goal: Goal,
    us: Color,
    effort: &'b Effort,
    read: &'b mut Reader<'r, 'a>,
}

/// An exit that is worth nothing yet. A pawn that promotes becomes a `role` that stands still.
fn exit_of<'a>(slice: &Slice, change: Change, role: Role) -> Exit<'a> {
    let (pawns, mut pieces) = change.play(slice);
    if let Some(square) = change.promotion() {
        pieces.push((Man { piece: role.of(change.side), range: Range::Only(square) }, Origin::Arrival));
    }
    let (next, origins) = Slice::new(pawns, pieces);
    Exit { change, next, origins, worth: Worth::Never, replies: Vec::new() }
}

/// Lets the piece that stands still move: the one that has just arrived, or else any.
fn set_free(exit: &mut Exit<'_>) {
    let mut pieces = ArrayVec::from_iter(exit.next.pieces.iter().copied().zip(exit.origins.iter().copied()));
    let still = pieces.iter_mut().filter(|(man, _)| !man.moves());
    if let Some((man, _)) = still.max_by_key(|(_, origin)| *origin == Origin::Arrival) {
        *man = Man::free(man.piece, man.square(0));
        (exit.next, exit.origins) = Slice::new(exit.next.pawns, pieces);
    }
}

fn has_room(slice: &Slice, scope: Scope) -> bool {
    slice.movers() < usize::from(scope.movers)
}

impl<'a> Builder<'_, '_, 'a> {
    fn add(&mut self, slice: &Slice, scope: Scope, change: Change, exits: &mut Vec<Exit<'a>>) {
        match change.promotion() {
            Some(_) if change.side == self.us => self.add_our_promotion(slice, scope, change, exits),
            Some(_) => self.add_their_promotion(slice, scope, change, exits),
            None => exits.push(self.plain(slice, scope, change)),
        }
    }

    /// Any exit but a promotion.
    fn plain(&mut self, slice: &Slice, scope: Scope, change: Change) -> Exit<'a> {
        let mut exit = exit_of(slice, change, Role::Pawn);
        let Some(scope) = self.scope_after(slice, scope, &exit) else {
            exit.worth = if change.side == self.us { Worth::Never } else { Worth::Always };
            return exit;
        };
        if !self.look_up(&mut exit, scope) {
            if has_room(&exit.next, scope) {
                set_free(&mut exit);
            }
            self.follow(&mut exit, scope);
        }
        for capture in change.en_passant(slice) {
            let reply = self.plain(&exit.next, scope, capture);
            exit.replies.push(reply);
        }
        exit
    }

    /// What is left of the scope after an exit, unless the exit lies beyond it.
    fn scope_after(&self, slice: &Slice, mut scope: Scope, exit: &Exit<'_>) -> Option<Scope> {
        let (change, is_ours) = (exit.change, exit.change.side == self.us);
        let is_queening = is_ours && change.promotion().is_some();
        if scope.answer == Answer::Forcing && !change.takes_piece() && !is_queening && (!is_ours || slice.movers() > 1)
        {
            return None;
        }
        match change.push() {
            Some(_) if is_ours && scope.ration == NO_PUSHES => return None,
            Some(pawn) if is_ours && scope.ration != UNRATIONED && !slice.runners(self.us).contains(pawn) => {
                scope.ration = Some(scope.ration - 1).filter(|&left| left >= RUNNER_ONLY)?;
            }
            None if change.takes_piece() && is_ours && scope.answer == Answer::Forcing => scope.answer = Answer::Force,
            // The piece that was to win without the pawns may be gone.
            None if change.takes_piece() && !is_ours && slice.pieces.len() > 1 => {
                scope.ration = scope.ration.max(RUNNER_ONLY);
            }
            _ => {}
        }
        let is_running = change.push().is_some_and(|pawn| slice.runners(!self.us).contains(pawn));
        if !is_ours && scope.slack != UNRATIONED && !is_running && !change.takes_piece() {
            match scope.slack.checked_sub(1) {
                Some(left) => scope.slack = left,
                None => scope.answer = Answer::Capture,
            }
        }
        Some(scope)
    }

    /// Gives the exit its exact worth, if the rules or the tables have it.
    fn look_up(&mut self, exit: &mut Exit<'a>, scope: Scope) -> bool {
        let turn = !exit.change.side;
        if !exit.next.has_wins() {
            exit.worth = if turn.is_white() { Worth::Always } else { Worth::Never };
        } else if let Some(node) = Node::by_tables(&exit.next, self.goal, scope, turn, self.effort) {
            exit.worth = (self.read)(node, turn);
        } else {
            return false;
        }
        true
    }

    fn follow(&mut self, exit: &mut Exit<'a>, scope: Scope) {
        exit.worth = (self.read)(Node::new(exit.next.clone(), self.goal, scope), !exit.change.side);
    }

    /// The promotion succeeds for its side, unless the new piece is taken at once with success. Which piece it is
    /// makes no difference to that.
    fn unless_taken(&mut self, mut exit: Exit<'a>, scope: Scope) -> Exit<'a> {
        exit.worth = Worth::Always;
        if let Some(piece) = exit.origins.iter().position(|&origin| origin == Origin::Arrival) {
            let Exit { next, replies, .. } = &mut exit;
            // No pawn attacks its own first rank.
            Change::of_piece(next, piece, &mut |capture| {
                replies.extend((!capture.is_by_pawn()).then(|| self.plain(next, scope, capture)));
            });
        }
        exit
    }

    fn add_our_promotion(&mut self, slice: &Slice, scope: Scope, change: Change, exits: &mut Vec<Exit<'a>>) {
        let queening = exit_of(slice, change, Role::Queen);
        let Some(scope) = self.scope_after(slice, scope, &queening) else { return exits.push(queening) };
        let later = Scope { ration: if scope.is_thorough { scope.ration } else { NO_PUSHES }, ..scope };
        for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
            let mut exit = exit_of(slice, change, role);
            if self.look_up(&mut exit, scope) {
                exits.push(exit);
                continue;
            } else if scope.hope == Hope::Promotions && !has_room(&exit.next, scope) {
                return exits.push(self.unless_taken(exit, scope));
            }
            if has_room(&exit.next, scope) && (role == Role::Queen || scope.is_thorough) {
                set_free(&mut exit);
                self.follow(&mut exit, later);
            } else if role != Role::Queen {
                continue;
            } else if exit.next.pieces.len() == exit.next.movers() + 1 {
                self.follow(&mut exit, later);
            }
            exits.push(exit);
        }
    }

    fn add_their_promotion(&mut self, slice: &Slice, scope: Scope, change: Change, exits: &mut Vec<Exit<'a>>) {
        let queening = exit_of(slice, change, Role::Queen);
        let scope = self.scope_after(slice, scope, &queening).unwrap_or(scope);
        let is_met = scope.answer != Answer::Capture && (scope.is_thorough || self.can_meet(&queening.next, scope));
        let mut later = Scope { slack: UNRATIONED, ..scope };
        if scope.answer == Answer::Force {
            later.answer = Answer::Forcing;
        }
        // With no room for another mover, being thorough would only keep the scopes from sharing.
        later.is_thorough &= queening.next.movers() + 1 < usize::from(scope.movers);
        if !later.is_thorough {
            later.ration = scope.ration.min(RUNNER_ONLY);
        }
        if scope.hope == Hope::Underpromotions {
            later.hope = Hope::None;
        }
        for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
            let mut exit = exit_of(slice, change, role);
            let is_followed = is_met && has_room(&exit.next, scope);
            let is_assumed = match scope.hope {
                Hope::None => false,
                Hope::Underpromotions => role != Role::Queen,
                Hope::Promotions => role != Role::Queen || is_met && !is_followed,
            };
            if self.look_up(&mut exit, scope) || is_assumed {
                exits.push(exit);
            } else if is_followed {
                set_free(&mut exit);
                exit = self.unless_taken(exit, scope);
                self.follow(&mut exit, later);
                exits.push(exit);
            } else {
                return exits.push(self.unless_taken(exit, scope));
            }
        }
    }

    /// Whether their promotion is worth following: we need a piece, or a pawn that is about to be one.
    fn can_meet(&self, slice: &Slice, scope: Scope) -> bool {
        let near = if self.goal == Goal::Win { Rank::Seventh } else { Rank::Sixth };
        let is_near = |pawn: Square| self.us.relative_rank(pawn.rank()) >= near;
        slice.pieces_of(self.us) > 0 || scope.ration != NO_PUSHES && slice.pawns[self.us].into_iter().any(is_near)
    }
}
