//! Measures a proposal on each pool, and decides whether it joins the library.

use std::collections::BTreeMap;

use rayon::prelude::*;
use torres_text::{excerpt, listed};

use crate::{
    Entry, Library, Motif, Rejection, Scene, Source,
    library::{Example, MOST_MOTIFS, Stored},
    pool::{Pool, Truth},
};

pub const LEAST_DELTA: f64 = 0.01;
const RAREST: f64 = 0.005;
const COMMONEST: f64 = 0.95;
const MOST_OVERLAP: f64 = 0.7;
/// Every nth scene is used to check that a motif gives the same answer on a mirrored board.
const MIRROR_STRIDE: usize = 16;

/// A library with the pools that it is being fitted to.
pub struct Bench<'a, S> {
    pub library: Library<S>,
    pub pools: &'a [Pool<S>],
    /// For each pool, by name, the motifs that it has accepted.
    pub kept: Vec<BTreeMap<String, Truth>>,
    /// Scenes with their mirror images, for the symmetry check. They are reused, as a scene may cache its analysis.
    mirrored: Vec<(S, Vec<S>)>,
}

/// Of the good positions where either holds, the share where both do.
fn overlap<S: Scene>(pool: &Pool<S>, a: &Truth, b: &Truth) -> f64 {
    let count = |test: fn(bool, bool) -> bool| pool.good.iter().filter(|&&scene| test(a[scene], b[scene])).count();
    count(|a, b| a && b) as f64 / count(|a, b| a || b).max(1) as f64
}

fn example<S: Scene>(pool: &Pool<S>, motif: &Motif<S>, truth: &Truth) -> Option<Example> {
    let holds = &pool.scenes[*pool.good.iter().find(|&&scene| truth[scene])?];
    let fails = &pool.scenes[*pool.bad.iter().find(|&&scene| !truth[scene])?];
    Some(Example { holds: holds.notation(), says: motif.find(holds).ok()??.text, fails: fails.notation() })
}

/// A scene, and its image under each symmetry.
fn with_images<S: Scene>(scene: &S) -> (S, Vec<S>) {
    (scene.clone(), (1..S::SYMMETRIES).map(|symmetry| scene.image(symmetry)).collect())
}

fn check_mirror<S: Scene>((scene, images): &(S, Vec<S>), motif: &Motif<S>) -> Result<(), String> {
    let places = |scene: &S| match motif.find(scene) {
        Ok(finding) => Ok(finding.map(|finding| finding.places)),
        Err(flaw) => Err(flaw.to_string()),
    };
    let named = places(scene)?;
    for (image, symmetry) in images.iter().zip(1..) {
        if places(image)? != named.map(|set| scene.set_image(set, symmetry)) {
            return Err(format!("it answers otherwise when {} is mirrored", scene.notation()));
        }
    }
    Ok(())
}

impl<'a, S: Scene> Bench<'a, S> {
    pub fn new(library: Library<S>, pools: &'a [Pool<S>]) -> Result<Self, Rejection> {
        let mut kept = Vec::new();
        for pool in pools {
            let mut truths = BTreeMap::new();
            for entry in library.entries.iter().filter(|entry| entry.stored.rates.contains_key(&pool.name)) {
                truths.insert(entry.name().into(), pool.measure(&entry.motif).map_err(|cause| entry.rejection(cause))?);
            }
            kept.push(truths);
        }
        let mirrored =
            pools.iter().flat_map(|pool| pool.scenes.iter().step_by(MIRROR_STRIDE)).map(with_images).collect();
        Ok(Self { library, pools, kept, mirrored })
    }

    /// Accepts or rejects a proposal, and returns the feedback for the proposer. A proposal with the same code as a
    /// kept motif rewords that motif, and keeps its rates for the pools that this run does not use.
    pub fn judge(&mut self, source: Source, proposer: &str, round: u32) -> String {
        let name = excerpt(&source.name);
        let (mut rates, mut before) = (BTreeMap::new(), None);
        if let Some(old) = self.library.entries.iter().find(|entry| entry.stored.source.code == source.code) {
            let old = old.name().to_owned();
            before = Some((self.library.clone(), self.kept.clone()));
            (0..self.pools.len()).for_each(|index| self.retire(index, &old));
            if let Some(place) = self.library.entries.iter().position(|entry| entry.name() == old) {
                rates = self.library.entries.remove(place).stored.rates;
            }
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
        self.mirrored.par_iter().map(|scenes| check_mirror(scenes, &motif)).find_first(Result::is_err).transpose()?;
        let mut truths = Vec::new();
        for pool in self.pools {
            truths.push(pool.measure(&motif).map_err(|flaw| flaw.to_string())?);
        }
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
            // Report the objection of the pool where the motif holds most often, as it is the most informative.
            return Err(objections.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1);
        }
        if let Some(example) = &stored.example {
            praise.push(format!("of {} it says \"{}\"", example.holds, example.says));
        }
        self.library.entries.push(Entry { stored, motif });
        Ok(praise.join("; "))
    }

    /// The kept motifs that this one would replace in a pool, or why the pool rejects it.
    fn beaten(&self, index: usize, truth: &Truth) -> Result<Vec<String>, String> {
        let pool = &self.pools[index];
        let rates = pool.rates(truth);
        if !(RAREST..=COMMONEST).contains(&rates.good.midpoint(rates.bad)) {
            return Err("it must hold in 0.5% to 95% of positions".into());
        } else if rates.delta() < LEAST_DELTA {
            let board = |class: &[usize], holds: bool| {
                let scene = class.iter().find(|&&scene| truth[scene] == holds);
                scene.map_or("none".into(), |&scene| pool.scenes[scene].notation())
            };
            let (missed, fooled) = (board(&pool.good, false), board(&pool.bad, true));
            return Err(format!("the delta is too small; good but false: {missed}; bad but true: {fooled}"));
        }
        let mut beaten = Vec::new();
        for (name, kept) in &self.kept[index] {
            if overlap(pool, truth, kept) < MOST_OVERLAP {
                continue;
            } else if pool.rates(kept).delta() >= rates.delta() {
                return Err(format!("it overlaps '{name}' and does not beat it"));
            }
            beaten.push(name.clone());
        }
        Ok(beaten)
    }

    /// Removes a motif from one pool, and from the library if no other pool has it.
    fn retire(&mut self, index: usize, name: &str) {
        self.kept[index].remove(name);
        self.library.entries.retain_mut(|entry| {
            let leaves_pool = entry.name() == name && entry.stored.rates.remove(&self.pools[index].name).is_some();
            !(leaves_pool && entry.stored.rates.is_empty())
        });
    }
}
