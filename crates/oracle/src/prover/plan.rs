//! The nodes that some others need, what they will cost, and their solving on all the threads.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakmaty::{ByColor, Color, Role};

use super::{
    claim::Goal,
    effort::{Effort, Shortfall},
    node::Node,
    slice::{MOST_MOVERS, Man, Plane, Point, Problem, Worth, read_table, solve},
    store::Store,
};

/// About what a step takes while it waits in a plan.
const STEP_BYTES: usize = 512;
const PLANNING_WORK: u64 = 4;
/// The threads get this much work each between two looks at the memory.
const BATCH_WORK: u64 = 40_000;
/// Less work than this is done before other threads could wake.
const SHARED_WORK: u64 = 200;

/// A plane that an exit leads into.
enum Read {
    Solved(Arc<Plane>),
    Step(u32, Color),
}

struct Step {
    node: Node,
    reads: Vec<Read>,
    /// It reads only steps of lower waves.
    wave: u32,
    /// By the side to move: how many steps have yet to read the plane, and the plane until they have.
    readers: ByColor<u32>,
    planes: ByColor<Option<Arc<Plane>>>,
}

pub struct Plan<'a> {
    effort: &'a Effort,
    steps: Vec<Step>,
    numbers: FxHashMap<Node, u32>,
    /// In about microseconds on one thread.
    pub work: u64,
    most_work: u64,
}

fn work(node: &Node, effort: &Effort) -> u64 {
    let grids = node.slice.grids() as u64;
    if node.is_table() {
        return if effort.needs_long_solve(&node.slice) { 500_000 } else { 20 + 2 * grids };
    }
    let tenths = |man: &Man| match man.piece.role {
        _ if !man.moves() => 5,
        Role::Queen => 30,
        Role::Rook => 12,
        _ => 7,
    };
    8 + grids * (10 + node.slice.pieces.iter().map(tenths).sum::<u64>()) / 10
}

/// The solver has three planes, and then packs two of them, one at a time.
fn working_bytes(node: &Node) -> usize {
    Plane::most_bytes(node.slice.grids()) * if node.is_table() { 3 } else { 6 } / 2
}

impl<'a> Plan<'a> {
    /// Planning fails with [`Shortfall::Time`] once the plan would take more than `most_work`.
    pub fn new(effort: &'a Effort, most_work: u64) -> Self {
        Self { effort, steps: Vec::new(), numbers: FxHashMap::default(), work: 0, most_work }
    }

    /// Adds what it takes to have a node's plane.
    fn want(&mut self, store: &mut Store, node: Node, turn: Color) -> Result<Read, Shortfall> {
        let number = match self.numbers.get(&node) {
            Some(&number) => number,
            None => match store.get(&node, turn) {
                Some(plane) => return Ok(Read::Solved(plane)),
                None => self.add(store, node)?,
            },
        };
        self.steps[number as usize].readers[turn] += 1;
        Ok(Read::Step(number, turn))
    }

    fn add(&mut self, store: &mut Store, node: Node) -> Result<u32, Shortfall> {
        self.work += work(&node, self.effort);
        self.effort.count(PLANNING_WORK);
        if self.work > self.most_work || self.steps.len().is_multiple_of(256) && self.effort.is_stopped() {
            return Err(Shortfall::Time);
        } else if working_bytes(&node) + 2 * STEP_BYTES * self.steps.len() > self.effort.bytes() {
            return Err(Shortfall::Memory);
        }
        let mut reads = Vec::new();
        for (next, turn) in node.reads(self.effort) {
            reads.push(self.want(store, next, turn)?);
        }
        let wave_after = |read: &Read| match *read {
            Read::Solved(_) => 0,
            Read::Step(number, _) => self.steps[number as usize].wave + 1,
        };
        let (wave, number) = (reads.iter().map(wave_after).max().unwrap_or(0), self.steps.len() as u32);
        self.numbers.insert(node.clone(), number);
        self.steps.push(Step { node, reads, wave, readers: ByColor::default(), planes: ByColor::default() });
        Ok(number)
    }

    /// Refuses at once what could not fit. Any pawn of ours may be taken, and each of theirs may stand on any square ahead.
    fn admit(&self, node: &Node) -> Result<(), Shortfall> {
        let (us, pawns) = (node.goal.us(), node.slice.pawns);
        let theirs: u64 = pawns[!us].into_iter().map(|pawn| us.relative_rank(pawn.rank()) as u64 + 1).product();
        // Blocked pawns have far fewer squares.
        let nodes = (theirs << pawns[us].count()) / 8;
        if nodes > (self.effort.bytes() / STEP_BYTES) as u64 { Err(Shortfall::Memory) } else { Ok(()) }
    }

    /// Plans for these planes.
    pub fn of(mut self, store: &mut Store, wanted: Vec<(Node, Color)>) -> Result<Ready<'a>, Shortfall> {
        let mut reads = Vec::new();
        for (node, turn) in wanted {
            self.admit(&node)?;
            reads.push(self.want(store, node, turn)?);
        }
        self.numbers = FxHashMap::default();
        Ok(Ready { plan: self, reads })
    }

    fn plane<'p>(&'p self, read: &'p Read) -> &'p Arc<Plane> {
        match read {
            Read::Solved(plane) => plane,
            Read::Step(number, turn) => {
                self.steps[*number as usize].planes[*turn].as_ref().expect("it is of an earlier wave")
            }
        }
    }

    fn take_step(&self, step: &Step) -> Result<ByColor<Option<Plane>>, Shortfall> {
        let Step { node, reads, readers, .. } = step;
        if self.effort.is_stopped() {
            return Err(Shortfall::Time);
        } else if !node.is_table() {
            let planes = Vec::from_iter(reads.iter().map(|read| &**self.plane(read)));
            return Ok(solve_node(node, &planes, &[], self.effort, |_, _| true)?.map(Some));
        }
        let mut planes = ByColor::default();
        for turn in Color::ALL.into_iter().filter(|&turn| readers[turn] > 0) {
            planes[turn] =
                Some(read_table(&self.effort.tables, &node.slice, turn, node.goal == Goal::Hold, &self.effort.stop)?);
        }
        Ok(planes)
    }

    /// How many of these steps, which are in order, can be taken side by side.
    fn batch(&self, order: &[usize]) -> usize {
        let (first, mut sum) = (&self.steps[order[0]], 0);
        let fits = |&&number: &&usize| {
            let step = &self.steps[number];
            let is_in_time = sum < BATCH_WORK * self.effort.threads() as u64;
            sum += work(&step.node, self.effort);
            is_in_time && step.wave == first.wave && step.node.slice.movers() < MOST_MOVERS
        };
        order.iter().take_while(fits).count().max(1)
    }

    /// Stores the step's planes, and lets go of those that it was the last to read.
    fn finish(&mut self, store: &mut Store, number: usize, planes: ByColor<Option<Plane>>) {
        let step = &mut self.steps[number];
        for (turn, plane) in planes.zip_color() {
            let stored = plane.map(|plane| store.insert(&step.node, turn, plane));
            step.planes[turn] = stored.filter(|_| step.readers[turn] > 0);
        }
        for read in std::mem::take(&mut step.reads) {
            if let Read::Step(earlier, turn) = read {
                let earlier = &mut self.steps[earlier as usize];
                earlier.readers[turn] -= 1;
                if earlier.readers[turn] == 0 {
                    earlier.planes[turn] = None;
                }
            }
        }
    }
}

/// A plan that is complete.
pub struct Ready<'a> {
    plan: Plan<'a>,
    reads: Vec<Read>,
}

impl Ready<'_> {
    pub fn work(&self) -> u64 {
        self.plan.work
    }

    /// Returns the planes that were asked for. What it has solved stays in the store if it fails.
    pub fn run(self, store: &mut Store) -> Result<Vec<Arc<Plane>>, Shortfall> {
        let Self { mut plan, reads } = self;
        let effort = plan.effort;
        let mut order = Vec::from_iter(0..plan.steps.len());
        order.sort_by_key(|&number| (plan.steps[number].wave, plan.steps[number].node.slice.movers()));
        let (mut rest, mut done) = (&order[..], 0);
        while !rest.is_empty() {
            let batch;
            (batch, rest) = rest.split_at(plan.batch(rest));
            let nodes = || batch.iter().map(|&number| &plan.steps[number].node);
            let batch_work: u64 = nodes().map(|node| work(node, effort)).sum();
            effort.make_room(store, nodes().map(working_bytes).sum::<usize>() + STEP_BYTES * order.len())?;
            let take = |&number: &usize| plan.take_step(&plan.steps[number]);
            let solved: Vec<_> = if batch_work < SHARED_WORK {
                batch.iter().map(take).collect()
            } else {
                effort.on_threads(|| Ok(batch.par_iter().map(take).collect()))?
            };
            for (&number, planes) in batch.iter().zip(solved) {
                plan.finish(store, number, planes?);
            }
            done += batch_work;
            effort.spend(batch_work, done as f64 / plan.work as f64)?;
        }
        Ok(reads.iter().map(|read| Arc::clone(plan.plane(read))).collect())
    }
}

/// Solves a node from the planes that it reads. `drawn` and `watch` are the solver's.
fn solve_node(
    node: &Node,
    planes: &[&Plane],
    drawn: &[Point],
    effort: &Effort,
    watch: impl FnMut(u32, &dyn Fn(Point) -> bool) -> bool,
) -> Result<ByColor<Plane>, Shortfall> {
    let mut planes = planes.iter();
    let exits =
        node.exits(effort, &mut |_, _| Worth::Plane(planes.next().expect("the exits are as they were planned")));
    let favours_white = node.goal == Goal::Hold;
    solve(
        &Problem {
            slice: &node.slice,
            exits: &exits,
            favours_white,
            most_rounds: node.most_rounds(),
            drawn,
            stop: &effort.stop,
        },
        watch,
    )
}

/// For points of a node of wins: at most how many plies each takes to the next zeroing move or mate, in a win that
/// never meets a `drawn` point. It solves the node again.
pub fn plies_to_win(
    store: &mut Store,
    effort: &Effort,
    node: &Node,
    points: &[Point],
    drawn: &[Point],
) -> Result<Vec<Option<u32>>, Shortfall> {
    let planes = Plan::new(effort, u64::MAX).of(store, node.reads(effort))?.run(store)?;
    let planes = Vec::from_iter(planes.iter().map(Arc::as_ref));
    effort.make_room(store, working_bytes(node))?;
    let mut plies = vec![None; points.len()];
    let watch = |round: u32, is_won: &dyn Fn(Point) -> bool| {
        for (plies, &point) in plies.iter_mut().zip(points) {
            if plies.is_none() && is_won(point) {
                *plies = Some(2 * round + u32::from(point.turn.is_black()));
            }
        }
        plies.contains(&None)
    };
    effort.on_threads(|| solve_node(node, &planes, drawn, effort, watch).map(drop))?;
    Ok(plies)
}
