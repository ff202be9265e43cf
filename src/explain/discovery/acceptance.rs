//! Measures a proposal on each pool, and decides whether it joins the library.

use std::collections::BTreeMap;

use crate::{
    explain::{
        ExplainError, Library,
        library::{Entry, Example, MOST_MOTIFS, Stored},
        motif::{Motif, Source},
        pool::{Pool, Truth},
    },
    rules::{excerpt, fen, listed},
};

pub const LEAST_DELTA: f64 = 0.01;
const RAREST: f64 = 0.005;
const COMMONEST: f64 = 0.95;
const MOST_OVERLAP: f64 = 0.7;
/// The mirror test takes every nth scene.
const MIRROR_STRIDE: usize = 16;

/// A library with the pools that it is being fitted to.
pub struct Bench<'a> {
    pub library: Library,
    pub pools: &'a [Pool],
    /// For each pool, by name, the motifs that it has accepted.
    pub kept: Vec<BTreeMap<String, Truth>>,
}

/// Of the good positions where either holds, the share where both do.
fn overlap(pool: &Pool, a: &Truth, b: &Truth) -> f64 {
    let count = |test: fn(bool, bool) -> bool| pool.good.iter().filter(|&&scene| test(a[scene], b[scene])).count();
    count(|a, b| a && b) as f64 / count(|a, b| a || b).max(1) as f64
}

fn example(pool: &Pool, motif: &Motif, truth: &Truth) -> Option<Example> {
    let holds = &pool.scenes[*pool.good.iter().find(|&&scene| truth[scene])?];
    let fails = &pool.scenes[*pool.bad.iter().find(|&&scene| !truth[scene])?];
    Some(Example { holds: fen(holds.position()), says: motif.find(holds).ok()??.text, fails: fen(fails.position()) })
}

fn check_mirror(pool: &Pool, motif: &Motif) -> Result<(), String> {
    pool.scenes.iter().step_by(MIRROR_STRIDE).try_for_each(|scene| {
        let squares = |scene| motif.find(scene).map(|found| found.map(|f| f.squares)).map_err(|flaw| flaw.to_string());
        let agrees = squares(scene)?.map(|squares| squares.flip_horizontal()) == squares(&scene.mirrored())?;
        if agrees { Ok(()) } else { Err(format!("it answers otherwise when {} is mirrored", fen(scene.position()))) }
    })
}

impl<'a> Bench<'a> {
    pub fn new(library: Library, pools: &'a [Pool]) -> Result<Self, ExplainError> {
        let measure = |pool: &Pool| {
            let own = library.entries.iter().filter(|entry| entry.stored.rates.contains_key(&pool.name));
            own.map(|e| Ok((e.name().into(), pool.measure(&e.motif).map_err(|cause| e.rejection(cause))?))).collect()
        };
        Ok(Self { kept: pools.iter().map(measure).collect::<Result<_, ExplainError>>()?, library, pools })
    }

    /// Returns the feedback. A proposal with a kept motif's code is a new wording of it.
    pub fn judge(&mut self, source: Source, proposer: &str, round: u32) -> String {
        let name = excerpt(&source.name);
        let (rates, mut before) = (BTreeMap::new(), None);
        if let Some(old) = self.library.entries.iter().find(|entry| entry.stored.source.code == source.code) {
            let old = old.name().to_owned();
            before = Some((self.library.clone(), self.kept.clone()));
            (0..self.pools.len()).for_each(|index| self.retire(index, &old));
        }
        match self.admit(Stored { source, proposer: proposer.into(), round: Some(round), example: None, rates }) {
            Ok(praise) => format!("Accepted '{name}': {praise}."),
            Err(reason) => {
                if let Some(before) = before {
                    (self.library, self.kept) = before;
                }
                format!("Rejected '{name}': {reason}.")
            }
        }
    }

    fn admit(&mut self, mut stored: Stored) -> Result<String, String> {
        let (name, motif) = (stored.source.name.clone(), stored.source.compile().map_err(|flaw| flaw.to_string())?);
        if self.library.entries.iter().any(|entry| entry.name() == name) {
            return Err("a kept motif has that name".into());
        } else if self.library.entries.len() >= MOST_MOTIFS {
            return Err("the library is full".into());
        }
        let measure = |pool| check_mirror(pool, &motif).and_then(|()| pool.measure(&motif).map_err(|f| f.to_string()));
        let truths = self.pools.iter().map(measure).collect::<Result<Vec<Truth>, String>>()?;
        let (mut praise, mut objections) = (Vec::new(), Vec::new());
        for (index, (pool, truth)) in self.pools.iter().zip(truths).enumerate() {
            let rates = pool.rates(&truth);
            let figures = format!("in {} {:.1}% good, {:.1}% bad", pool.name, 100.0 * rates.good, 100.0 * rates.bad);
            match self.beaten(index, &truth) {
                Ok(beaten) => {
                    let replaces = if beaten.is_empty() { "" } else { ", replacing " };
                    praise.push(format!("{figures}{replaces}{}", listed(&beaten, "and")));
                    beaten.iter().for_each(|name| self.retire(index, name));
                    stored.example = stored.example.or_else(|| example(pool, &motif, &truth));
                    stored.rates.insert(pool.name.clone(), rates);
                    self.kept[index].insert(name.clone(), truth);
                }
                Err(objection) => objections.push((rates.good + rates.bad, format!("{figures}: {objection}"))),
            }
        }
        if praise.is_empty() {
            // The pool in which it holds most often has the most to say.
            return Err(objections.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1);
        }
        praise
            .extend(stored.example.iter().map(|example| format!("of {} it says \"{}\"", example.holds, example.says)));
        self.library.entries.push(Entry { stored, motif });
        Ok(praise.join("; "))
    }

    /// The kept motifs that this one would replace in a pool, or why the pool does not want it.
    fn beaten(&self, index: usize, truth: &Truth) -> Result<Vec<String>, String> {
        let pool = &self.pools[index];
        let rates = pool.rates(truth);
        if !(RAREST..=COMMONEST).contains(&rates.good.midpoint(rates.bad)) {
            return Err("it must hold in 0.5% to 95% of positions".into());
        } else if rates.delta() < LEAST_DELTA {
            let board = |class: &[usize], holds: bool| {
                let scene = class.iter().find(|&&scene| truth[scene] == holds);
                scene.map_or("none".into(), |&scene| fen(pool.scenes[scene].position()))
            };
            let (missed, fooled) = (board(&pool.good, false), board(&pool.bad, true));
            return Err(format!("the delta is too small; good but false: {missed}; bad but true: {fooled}"));
        }
        let rivals = self.kept[index].iter().filter(|(_, kept)| overlap(pool, truth, kept) >= MOST_OVERLAP);
        let beat = |(name, kept): (&String, &Truth)| match pool.rates(kept).delta() < rates.delta() {
            true => Ok(name.clone()),
            false => Err(format!("it overlaps '{name}' and does not beat it")),
        };
        rivals.map(beat).collect()
    }

    /// A motif leaves the library with its last pool.
    fn retire(&mut self, index: usize, name: &str) {
        self.kept[index].remove(name);
        self.library.entries.retain_mut(|entry| {
            let is_named = entry.name() == name;
            !(is_named && entry.stored.rates.remove(&self.pools[index].name).is_some() && entry.stored.rates.is_empty())
        });
    }
}
