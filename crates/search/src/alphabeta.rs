//! Principal variation search, with its pruning, reductions and extensions.

use arrayvec::ArrayVec;
use once_cell::sync::Lazy;

use super::{
    history::Arrival,
    node::{Move16, Node},
    picker::Picker,
    request::{MATE, MATE_BOUND, MAX_EVALUATION, MAX_PLY, is_decisive},
    searcher::{Searcher, Stopped},
    tables::Known,
    transposition::{Bound, Entry},
};

/// Reductions are counted in this many parts of a ply.
const PLY: i32 = 1024;
const MOST_DOUBLE_EXTENSIONS: u32 = 6;
/// Past this many centipawns the game is decided, and nothing is pruned in these first plies.
const DECIDED: i32 = 600;
const UNPRUNED_PLIES: usize = 4;

/// The late move reduction of a quiet move, by the depth and the number of moves tried.
fn late_move_reduction(depth: i32, tried: usize) -> i32 {
    static LOGARITHMS: Lazy<[i32; 64]> = Lazy::new(|| std::array::from_fn(|n| (21.0 * (n.max(1) as f32).ln()) as i32));
    PLY * 3 / 4 + LOGARITHMS[depth.min(63) as usize] * LOGARITHMS[(tried + 1).min(63)]
}

/// Where in the tree a node is searched, and with what window.
#[derive(Clone, Copy)]
pub struct Visit {
    pub depth: i32,
    pub ply: usize,
    pub alpha: i32,
    pub beta: i32,
    /// Whether a cutoff is expected.
    pub is_cut: bool,
}

impl Visit {
    fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// In a decided game the evaluation cannot tell a quick mate from any other move, so pruning would hide it.
    fn may_prune(self, node: &Node) -> bool {
        self.alpha.abs() < DECIDED || self.ply > UNPRUNED_PLIES && !self.is_hunt(node)
    }

    /// Whether a bare king is hunted, and no mate is known yet.
    fn is_hunt(self, node: &Node) -> bool {
        node.is_king_hunt() && !is_decisive(self.alpha)
    }

    /// The visit to a child that only asks whether the move reaches `bar`.
    fn scout(self, depth: i32, bar: i32, is_cut: bool) -> Self {
        Self { depth, ply: self.ply + 1, alpha: -bar, beta: 1 - bar, is_cut }
    }
}

/// What is known of a node before its moves are searched.
#[derive(Clone, Copy)]
struct Outlook {
    entry: Option<Entry>,
    /// The corrected evaluation; `None` in check.
    standing: Option<i32>,
    /// Whether that is better than two plies ago.
    is_improving: bool,
    was_principal: bool,
}

impl Searcher<'_> {
    /// The value of a position below the root.
    pub fn search(&mut self, node: &Node, visit: Visit) -> Result<i32, Stopped> {
        let Visit { depth, ply, alpha, beta, .. } = visit;
        if depth <= 0 || ply + 1 >= MAX_PLY {
            return self.quiesce(node, ply, alpha, beta);
        }
        self.enter(node, ply)?;
        let circumstantial = self.circumstantial;
        if self.frames[ply].excluded != Move16::NONE {
            return self.expand(node, visit, circumstantial);
        } else if let Some(value) = self.known_value(node, visit) {
            return Ok(value);
        }
        let Some(result) = self.tables.result(node, depth, ply) else {
            return self.expand(node, visit, circumstantial);
        };
        // A result with no mate distance would hide a quick mate, so near the root it is only a bound.
        let is_open = result > 0 && result < beta || result < 0 && result > alpha;
        if is_open && ply <= UNPRUNED_PLIES {
            let value = self.expand(node, visit, circumstantial)?;
            if value * result.signum() > MATE_BOUND {
                return Ok(value);
            }
            self.frames[ply].line.clear();
        }
        Ok(result)
    }

    /// The value of a position that neither the rules nor a table decide.
    fn expand(&mut self, node: &Node, mut visit: Visit, circumstantial: u64) -> Result<i32, Stopped> {
        let Visit { ply, beta, .. } = visit;
        let is_whole = self.frames[ply].excluded == Move16::NONE;
        let evaluation = self.evaluation(node, ply);
        let entry = self.recall(node, ply);
        if let Some(entry) = entry.filter(|entry| entry.depth >= visit.depth && entry.settles(beta))
            && is_whole
            && !visit.is_principal()
        {
            return Ok(entry.value);
        }

        let standing = (!node.is_check()).then(|| self.corrected(node, evaluation));
        let earlier = ply.checked_sub(2).and_then(|ply| self.frames[ply].standing);
        let was_principal = visit.is_principal() || entry.is_some_and(|entry| entry.was_principal);
        let outlook = Outlook { entry, standing, is_improving: standing > earlier, was_principal };
        self.frames[ply].standing = standing;
        self.frames[ply + 1].killer = Move16::NONE;
        if is_whole
            && visit.may_prune(node)
            && let Some(value) = self.prune_node(node, visit, outlook)?
        {
            return Ok(value);
        }
        // Internal iterative reduction.
        if visit.depth >= 4
            && (visit.is_principal() || visit.is_cut)
            && entry.is_none_or(|entry| entry.best == Move16::NONE)
        {
            visit.depth -= 1;
        }

        let (value, best) = self.search_moves(node, visit, outlook)?;
        if is_whole {
            let bound = if value >= beta { Bound::Lower } else { best.map_or(Bound::Upper, |_| Bound::Exact) };
            let found = Entry { best: best.unwrap_or(Move16::NONE), value, depth: visit.depth, bound, was_principal };
            self.remember(node, ply, circumstantial, found);
            if let Some(standing) = standing.filter(|&standing| found.settles(standing) && !is_decisive(value))
                && !best.is_some_and(|best| node.is_noisy(best))
            {
                self.history.correct(node, value - standing, visit.depth);
            }
        }
        Ok(value)
    }

    /// A value that the rules or a distance to mate give.
    fn known_value(&mut self, node: &Node, Visit { ply, alpha, beta, .. }: Visit) -> Option<i32> {
        if self.is_drawn(node, ply) {
            return Some(0);
        }
        // Mate distance pruning.
        if alpha >= MATE - ply as i32 {
            return Some(alpha);
        } else if beta < ply as i32 - MATE {
            return Some(beta);
        }
        match self.tables.distance(node, ply) {
            Some(Known::Exactly(value)) => return Some(value),
            Some(Known::Likely(_)) => self.circumstantial += 1,
            None => {}
        }
        None
    }

    /// A value for a node that is so far outside the window that its moves need no search.
    fn prune_node(&mut self, node: &Node, visit: Visit, outlook: Outlook) -> Result<Option<i32>, Stopped> {
        let Visit { depth, ply, alpha, beta, is_cut } = visit;
        let Some(standing) = outlook.standing.filter(|_| !visit.is_principal() && !is_decisive(beta)) else {
            return Ok(None);
        };
        let hashed = outlook.entry.filter(|entry| !is_decisive(entry.value) && entry.settles(standing));
        let estimate = hashed.map_or(standing, |entry| entry.value);
        // Reverse futility pruning.
        if depth <= 8 && estimate - 70 * (depth - i32::from(outlook.is_improving)) - 10 >= beta {
            return Ok(Some((estimate + beta) / 2));
        }
        // Razoring.
        if depth <= 3 && estimate + 100 + 200 * depth <= alpha && alpha.abs() < 1_000 {
            let value = self.quiesce(node, ply, alpha, beta)?;
            if value <= alpha {
                return Ok(Some(value));
            }
        }
        // Null move pruning. With only pawns, or next to no men, passing would often be the best move.
        let may_pass = ply >= self.null_move_from && self.frames[ply - 1].played != Arrival::NONE;
        let has_moves_to_spare = node.has_piece() && node.men > 5;
        if depth < 3 || estimate < beta || !may_pass || !has_moves_to_spare {
            return Ok(None);
        }
        let passed = node.after_null_move();
        self.shared.hash.prefetch(passed.key);
        let reduced = depth - 4 - depth / 3 - ((estimate - beta) / 200).min(3);
        self.frames[ply].played = Arrival::NONE;
        self.frames[ply].double_extensions = self.frames[ply - 1].double_extensions;
        let value = -self.search(&passed, visit.scout(reduced, beta, !is_cut))?;
        if value < beta {
            return Ok(None);
        }
        // Zugzwang is common once few pieces are left, so there a search with real moves must agree.
        let pieces = node.pieces(node.turn).count();
        if self.null_move_from == 0 && depth >= if pieces <= 2 { 8 } else { 14 } {
            self.null_move_from = ply + 1 + 3 * reduced.max(0) as usize / 4;
            let verified = self.search(node, Visit { depth: reduced.max(1), is_cut: false, ..visit });
            self.null_move_from = 0;
            if verified? < beta {
                return Ok(None);
            }
        }
        Ok(Some(if is_decisive(value) { beta } else { value }))
    }

    /// The node's value, and the move that raised alpha last.
    fn search_moves(
        &mut self,
        node: &Node,
        mut visit: Visit,
        outlook: Outlook,
    ) -> Result<(i32, Option<Move16>), Stopped> {
        let Visit { depth, ply, beta, .. } = visit;
        let (previous, excluded) = (self.previous(ply), self.frames[ply].excluded);
        let hashed = outlook.entry.map_or(Move16::NONE, |entry| entry.best);
        let mut picker = Picker::new(hashed, self.frames[ply].killer, previous);
        let (mut most, mut best, mut tried, mut seen) = (-MATE, None, 0, 0);
        let mut failed = ArrayVec::<Move16, 32>::new();
        let (is_principal, is_hunt) = (visit.is_principal(), visit.is_hunt(node));
        while let Some(legal) = picker.next(node, self.history) {
            if legal == excluded {
                continue;
            }
            seen += 1;
            let is_quiet = !node.is_noisy(legal);
            let record = if is_quiet {
                self.history.quiet_records(node, previous).of(node.mover(legal), legal)
            } else {
                self.history.noisy(node, node.mover(legal), legal)
            };
            let mut reduction =
                late_move_reduction(depth, tried) - if is_quiet { record / 10 } else { PLY + record / 8 };
            if most >= -MAX_EVALUATION && !is_decisive(visit.alpha) && visit.may_prune(node) {
                // Late move pruning.
                if node.has_piece() && seen >= (3 + depth * depth) / (2 - i32::from(outlook.is_improving)) {
                    picker.skip_quiets();
                }
                if is_futile(node, legal, visit, outlook, (depth - reduction / PLY).max(0), record) {
                    continue;
                }
            }
            let mut extension = 0;
            if let Some(entry) = outlook.entry.filter(|_| legal == hashed && excluded == Move16::NONE) {
                match self.singularity(node, visit, entry)? {
                    Singularity::Extension(plies) => extension = plies,
                    Singularity::MultiCut(value) => return Ok((value, None)),
                }
            }
            self.frames[ply].double_extensions = self.frames[ply - 1].double_extensions + u32::from(extension > 1);
            let child = self.play(node, legal, ply);
            let gives_check = child.is_check();
            // A check at the horizon may be a mate, or part of one.
            let is_forcing = gives_check && (depth == 1 || is_hunt) && ply < 2 * self.root_depth as usize;
            let extension = if is_forcing { 1 } else { extension };
            reduction += PLY * (i32::from(visit.is_cut) * 3 + i32::from(!outlook.is_improving) * 2) / 2;
            reduction -= PLY * (i32::from(outlook.was_principal) + i32::from(gives_check));
            let reduction = if is_hunt { reduction.min(PLY * i32::from(!gives_check)) } else { reduction };
            let reduction = if depth >= 2 && tried > usize::from(is_principal) { reduction / PLY } else { 0 };
            let visit_child = Visit { depth: depth + extension, ..visit };
            let value = self.search_child(&child, visit_child, (tried > 0).then_some(reduction), is_principal)?;
            tried += 1;
            most = most.max(value);
            if value > visit.alpha {
                (visit.alpha, best) = (value, Some(legal));
                if is_principal {
                    self.extend_line(ply, legal);
                }
            }
            if value >= beta {
                self.reward(node, legal, &failed, visit);
                break;
            }
            if !failed.is_full() {
                failed.push(legal);
            }
        }
        if seen == 0 && excluded == Move16::NONE {
            return Ok((if node.is_check() { ply as i32 - MATE } else { 0 }, None));
        }
        Ok((if tried == 0 { visit.alpha } else { most }, best))
    }

    /// A move's value. With a `reduction`, a cheap search first tries to show that it is no better than alpha.
    pub fn search_child(
        &mut self,
        child: &Node,
        visit: Visit,
        reduction: Option<i32>,
        is_principal: bool,
    ) -> Result<i32, Stopped> {
        let Visit { ply, alpha, beta, is_cut, .. } = visit;
        let depth = visit.depth - 1;
        if let Some(reduction) = reduction {
            let reduced = (depth - reduction).max(1).min(depth);
            let mut value = -self.search(child, visit.scout(reduced, alpha + 1, reduced < depth || !is_cut))?;
            if value > alpha && reduced < depth {
                value = -self.search(child, visit.scout(depth, alpha + 1, !is_cut))?;
            }
            if value <= alpha || !is_principal {
                return Ok(value);
            }
        }
        let is_cut = !is_principal && !is_cut;
        Ok(-self.search(child, Visit { depth, ply: ply + 1, alpha: -beta, beta: -alpha, is_cut })?)
    }

    /// Singular extension: searches the other moves, to see whether the hashed one stands alone.
    fn singularity(&mut self, node: &Node, visit: Visit, entry: Entry) -> Result<Singularity, Stopped> {
        let Visit { depth, ply, beta, .. } = visit;
        let is_trusted = entry.depth >= depth - 3 && matches!(entry.bound, Bound::Lower | Bound::Exact);
        if depth < 6 || !is_trusted || is_decisive(entry.value) || ply >= 2 * self.root_depth as usize {
            return Ok(Singularity::Extension(0));
        }
        let bar = entry.value - depth;
        self.frames[ply].excluded = entry.best;
        let others = self.search(node, Visit { depth: (depth - 1) / 2, alpha: bar - 1, beta: bar, ..visit });
        self.frames[ply].excluded = Move16::NONE;
        let others = others?;
        let may_double = !visit.is_principal() && self.frames[ply - 1].double_extensions < MOST_DOUBLE_EXTENSIONS;
        Ok(if others < bar {
            Singularity::Extension(1 + i32::from(may_double && others < bar - 20))
        } else if bar >= beta && !visit.is_principal() {
            Singularity::MultiCut(bar)
        } else {
            Singularity::Extension(-i32::from(entry.value >= beta || visit.is_cut))
        })
    }

    /// Notes that a move refuted the last one, after the `failed` ones had not.
    fn reward(&mut self, node: &Node, refutation: Move16, failed: &[Move16], Visit { depth, ply, .. }: Visit) {
        let (previous, bonus) = (self.previous(ply), (250 * depth - 120).min(2_200));
        if node.is_noisy(refutation) {
            self.history.reward_noisy(node, refutation, bonus);
        } else {
            self.frames[ply].killer = refutation;
            self.history.reward_quiet(node, refutation, previous, bonus);
        }
        for &legal in failed {
            if node.is_noisy(legal) {
                self.history.reward_noisy(node, legal, -bonus);
            } else if !node.is_noisy(refutation) {
                self.history.reward_quiet(node, legal, previous, -bonus);
            }
        }
    }
}

enum Singularity {
    /// Plies to add to the hashed move's search; negative where another move is as good.
    Extension(i32),
    /// Other moves reach beta too.
    MultiCut(i32),
}

/// Futility, history and exchange pruning of one move, which would be searched to the `reduced` depth.
fn is_futile(node: &Node, legal: Move16, visit: Visit, outlook: Outlook, reduced: i32, record: i32) -> bool {
    if node.is_noisy(legal) {
        return visit.depth <= 8 && !node.wins_at_least(legal, -95 * visit.depth - record / 128);
    }
    let falls_short = outlook.standing.is_some_and(|standing| standing + 110 + 90 * reduced <= visit.alpha);
    if reduced <= 7 && (falls_short || record < -5_000 * visit.depth) && !node.gives_check(legal) {
        return true;
    }
    reduced <= 8 && !node.wins_at_least(legal, -25 * reduced * reduced - 20 * visit.depth)
}
