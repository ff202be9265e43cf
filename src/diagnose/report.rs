//! A network held against the table in every KRK position.

use rayon::prelude::*;
use serde::Serialize;
use shakmaty::Move;
use torres_rules::{fen, san};
use torres_tablebase::Tablebase;

use super::{
    dataset::{Part, Sample},
    grade::Grade,
    metrics::{Graded, Metrics},
    playout::{Playout, play_out},
};
use crate::network::{Category, Kind, ModelError, Network};

const MISSES_SHOWN: usize = 8;

#[derive(Serialize)]
pub struct Categories {
    pub king: usize,
    pub rook: usize,
    pub mixed: usize,
}

#[derive(Serialize)]
pub struct Miss {
    pub fen: String,
    pub mate: u32,
    pub optimal: Vec<String>,
    pub first_choice: String,
    pub held_out: bool,
    #[serde(flatten)]
    pub grade: Grade,
}

#[derive(Serialize)]
pub struct Report {
    pub model: String,
    pub kind: Kind,
    pub bytes: usize,
    /// If so, `held_out` shows memory and not generalization.
    pub trained_on_all: bool,
    pub categories: Categories,
    pub training: Metrics,
    pub validation: Metrics,
    pub held_out: Metrics,
    /// The highest losses among the wrong answers, one for each symmetry class.
    pub worst_misses: Vec<Miss>,
    pub playout: Option<Playout>,
}

impl Report {
    pub fn new(network: &Network, samples: &[Sample], tables: &Tablebase) -> Result<Self, ModelError> {
        let grade = |sample| {
            let opinion = network.opinion(&Sample::position(sample))?;
            Some(opinion.map(|opinion| (Graded::new(sample, network.kind, &opinion), opinion.moves[0].0)))
        };
        let (graded, choices): (Vec<Graded<'_>>, Vec<Move>) =
            samples.par_iter().filter_map(grade).collect::<Result<_, _>>()?;
        let metrics = |part| Metrics::of(&graded.iter().filter(|entry| entry.sample.part == part).collect::<Vec<_>>());
        let count = |category: Category| graded.iter().filter(|entry| entry.grade.table == category).count();
        let is_policy = network.kind == Kind::Policy;

        let is_miss = |entry: &Graded<'_>| if is_policy { entry.grade.probes > 1 } else { !entry.grade.exact_set };
        let mut misses: Vec<_> = graded.iter().zip(&choices).filter(|(entry, _)| is_miss(entry)).collect();
        misses.retain(|(entry, _)| entry.sample.krk == entry.sample.krk.folded());
        misses.sort_by(|a, b| b.0.loss.total_cmp(&a.0.loss));
        Ok(Self {
            model: network.name.clone(),
            kind: network.kind,
            bytes: network.bytes,
            trained_on_all: network.trained_on_all,
            categories: Categories {
                king: count(Category::King),
                rook: count(Category::Rook),
                mixed: count(Category::Mixed),
            },
            training: metrics(Part::Training),
            validation: metrics(Part::Validation),
            held_out: metrics(Part::HeldOut),
            worst_misses: misses
                .into_iter()
                .take(MISSES_SHOWN)
                .map(|(entry, &choice)| Miss::new(entry, choice))
                .collect(),
            playout: is_policy.then(|| play_out(samples, &choices, tables)),
        })
    }
}

impl Miss {
    fn new(Graded { sample, grade, .. }: &Graded<'_>, choice: Move) -> Self {
        let position = sample.position();
        Self {
            fen: fen(&position),
            mate: sample.mate,
            optimal: sample.optimal.iter().map(|&legal| san(&position, legal)).collect(),
            first_choice: san(&position, choice),
            held_out: sample.part == Part::HeldOut,
            grade: grade.clone(),
        }
    }

    pub fn summary(&self) -> String {
        let Grade { king, rook, .. } = self.grade;
        format!(
            "mate in {} by {}; the network gives king {king:.2}, rook {rook:.2} and tries {} first{}",
            self.mate,
            self.optimal.join(" or "),
            self.first_choice,
            if self.held_out { " (held out)" } else { "" },
        )
    }
}
