//! Principal variation search, with its extensions.

use arrayvec::ArrayVec;

use super::{
    node::{Move16, Node},
    picker::Picker,
    pruning::is_futile,
    reductions::{PLY, late_move_reduction, node_reduction},
    request::{MATE, MATE_BOUND, MAX_EVALUATION, MAX_PLY, is_decisive},
    rewards::bonus,
    searcher::{Searcher, Stopped},
    tables::Known,
    transposition::{Bound, Entry},
    visit::{Outlook, UNPRUNED_PLIES, Visit},
};

const MOST_DOUBLE_EXTENSIONS: u32 = 6;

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

        let standing = (!node.is_check()).then(|| self.corrected(node, ply, evaluation));
        let before = |plies: usize| ply.checked_sub(plies).and_then(|ply| self.frames[ply].standing);
        let (last, earlier) = (before(1), before(2).or(before(4)));
        let was_principal = visit.is_principal() || entry.is_some_and(|entry| entry.was_principal);
        let doubt = standing.map_or(0, |standing| (standing - evaluation).abs());
        let outlook = Outlook { entry, standing, is_improving: standing > earlier, was_principal, doubt };
        self.frames[ply].standing = standing;
        self.frames[ply].context = self.context(node, ply);
        self.frames[ply].double_extensions = self.frames[ply - 1].double_extensions;
        (self.frames[ply + 1].killer, self.frames[ply + 2].cutoffs) = (Move16::NONE, 0);
        if let Some((last, standing)) = last.zip(standing).filter(|_| is_whole) {
            let (gain, reduction) = (-standing - last, self.frames[ply - 1].reduction);
            self.reward_gain(ply, gain + 30);
            // With the evaluation in hand, the last move's reduction is mended.
            visit.depth += i32::from(reduction >= 3 && gain > 0);
            visit.depth -= i32::from(reduction >= 1 && visit.depth >= 2 && gain < -90 && visit.may_prune(node));
        }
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
            if best.is_none() && (visit.is_cut || visit.is_principal()) {
                self.reward_last(ply, bonus(visit.depth) / 4);
            }
            if let Some(standing) = standing.filter(|&standing| found.settles(standing) && !is_decisive(value))
                && !best.is_some_and(|best| node.is_noisy(best))
            {
                self.history.correct(node, self.previous(ply, [1, 2]), value - standing, visit.depth);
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

    /// The node's value, and the move that raised alpha last.
    fn search_moves(
        &mut self,
        node: &Node,
        mut visit: Visit,
        outlook: Outlook,
    ) -> Result<(i32, Option<Move16>), Stopped> {
        let Visit { depth, ply, beta, .. } = visit;
        let (context, excluded) = (self.frames[ply].context, self.frames[ply].excluded);
        let hashed = outlook.entry.map_or(Move16::NONE, |entry| entry.best);
        let mut picker = Picker::new(hashed, self.frames[ply].killer);
        let (mut most, mut best, mut tried, mut seen) = (-MATE, None, 0, 0);
        let mut failed = ArrayVec::<Move16, 32>::new();
        let (is_principal, is_hunt) = (visit.is_principal(), visit.is_hunt(node));
        let is_hashed_noisy = hashed != Move16::NONE && node.is_noisy(hashed);
        let at_node = node_reduction(visit, outlook);
        while let Some(legal) = picker.next(node, self.history, &context) {
            if legal == excluded {
                continue;
            }
            seen += 1;
            let is_quiet = !node.is_noisy(legal);
            let record = if is_quiet {
                self.history.quiet_records(node, &context).of(node.mover(legal), legal)
            } else {
                self.history.noisy(node, node.mover(legal), legal)
            };
            let mut reduction =
                late_move_reduction(depth, tried) - if is_quiet { record / 12 } else { PLY + record / 8 };
            if most >= -MAX_EVALUATION && !is_decisive(visit.alpha) && visit.may_prune(node) {
                // Late move pruning.
                if node.has_piece() && seen >= (5 + depth * depth) / (2 - i32::from(outlook.is_improving)) {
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
            reduction += at_node - PLY * i32::from(gives_check);
            reduction +=
                PLY * 3 / 4 * (i32::from(self.frames[ply + 1].cutoffs > 2) + i32::from(is_quiet && is_hashed_noisy));
            let reduction = if is_hunt { reduction.min(PLY * i32::from(!gives_check)) } else { reduction };
            let reduction = if depth >= 2 && tried > usize::from(is_principal) { reduction / PLY } else { 0 };
            let visit_child = Visit { depth: depth + extension, ..visit };
            let value = self.search_child(&child, visit_child, (tried > 0).then_some(reduction), most, is_principal)?;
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
                self.frames[ply].cutoffs += 1;
                break;
            }
            if !failed.is_full() {
                failed.push(legal);
            }
        }
        if seen == 0 && excluded == Move16::NONE {
            return Ok((if node.is_check() { ply as i32 - MATE } else { 0 }, None));
        }
        // The shallower the search, the less it is trusted past beta.
        if most >= beta && !is_decisive(most) && !is_decisive(beta) {
            most = (most * depth + beta) / (depth + 1);
        }
        Ok((if tried == 0 { visit.alpha } else { most }, best))
    }

    /// A move's value. With a `reduction`, a cheap search first tries to show that it is no better than alpha.
    /// `most` is the best value of the moves before it.
    pub fn search_child(
        &mut self,
        child: &Node,
        visit: Visit,
        reduction: Option<i32>,
        most: i32,
        is_principal: bool,
    ) -> Result<i32, Stopped> {
        let Visit { ply, alpha, beta, is_cut, .. } = visit;
        let mut depth = visit.depth - 1;
        if let Some(reduction) = reduction {
            let reduced = (depth - reduction).max(1).min(depth);
            self.frames[ply].reduction = depth - reduced;
            let value = self.search(child, visit.scout(reduced, alpha + 1, reduced < depth || !is_cut));
            self.frames[ply].reduction = 0;
            let mut value = -value?;
            if value > alpha && reduced < depth {
                // A move that does much better than the rest gets a ply more, and one that barely does a ply less.
                if ply > 0 && !is_decisive(value) && !is_decisive(most) {
                    depth += i32::from(value > most + 45 + 2 * depth) - i32::from(value < most + 9);
                }
                if reduced < depth {
                    value = -self.search(child, visit.scout(depth, alpha + 1, !is_cut))?;
                }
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
        if depth < 5 || !is_trusted || is_decisive(entry.value) || ply >= 2 * self.root_depth as usize {
            return Ok(Singularity::Extension(0));
        }
        let bar = entry.value - depth;
        self.frames[ply].excluded = entry.best;
        let others = self.search(node, Visit { depth: (depth - 1) / 2, alpha: bar - 1, beta: bar, ..visit });
        self.frames[ply].excluded = Move16::NONE;
        let others = others?;
        let may_double = !visit.is_principal() && self.frames[ply - 1].double_extensions < MOST_DOUBLE_EXTENSIONS;
        Ok(if others < bar {
            Singularity::Extension(
                1 + i32::from(may_double && others < bar - 16)
                    + i32::from(may_double && others < bar - 90 && !node.is_noisy(entry.best)),
            )
        } else if bar >= beta && !visit.is_principal() {
            Singularity::MultiCut(bar)
        } else {
            Singularity::Extension(-2 * i32::from(entry.value >= beta || visit.is_cut))
        })
    }
}

enum Singularity {
    /// Plies to add to the hashed move's search; negative where another move is as good.
    Extension(i32),
    /// Other moves reach beta too.
    MultiCut(i32),
}
