//! The figures for one set of graded positions.

use serde::Serialize;
use shakmaty::Position;

use super::{
    dataset::Sample,
    grade::{Grade, Tally},
};
use crate::network::{Category, Kind, Opinion};

const MATE_RANGES: [(u32, u32); 4] = [(1, 4), (5, 8), (9, 12), (13, 16)];
const CALIBRATION_BINS: usize = 10;

pub struct Graded<'a> {
    pub sample: &'a Sample,
    pub grade: Grade,
    /// The loss that this kind of network is trained on, in nats.
    pub loss: f64,
    /// What the two piece scores should be. A move network has no such target.
    targets: Option<[f64; 2]>,
    unordered_probes: usize,
}

impl<'a> Graded<'a> {
    pub fn new(sample: &'a Sample, kind: Kind, opinion: &Opinion) -> Self {
        let grade = Grade::new(opinion, &sample.optimal);
        let surprise = |probability: f64| -probability.clamp(1e-7, 1.0).ln();
        let [king, rook] = opinion.pieces.map(f64::from);
        let labels = grade.table.labels().map(f64::from);
        let (loss, targets) = match kind {
            Kind::Sigmoid => {
                let binary = |score: f64, label: f64| surprise(1.0 - (score - label).abs());
                (f64::midpoint(binary(king, labels[0]), binary(rook, labels[1])), Some(labels))
            }
            Kind::Softmax => {
                let shares = labels.map(|label| label / (labels[0] + labels[1]));
                (shares[0] * surprise(king) + shares[1] * surprise(rook), Some(shares))
            }
            Kind::Policy => {
                let optimal = opinion.moves.iter().filter(|(legal, _)| sample.optimal.contains(legal));
                (surprise(optimal.map(|&(_, probability)| f64::from(probability)).sum()), None)
            }
        };
        let slower = sample.position().legal_moves().iter().take_while(|m| !sample.optimal.contains(m)).count();
        Self { sample, grade, loss, targets, unordered_probes: slower + 1 }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Accuracy {
    pub positions: usize,
    pub top_piece_optimal: f64,
    pub exact_set: f64,
    pub top_move_optimal: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Group {
    pub name: String,
    #[serde(flatten)]
    pub accuracy: Accuracy,
}

#[derive(Clone, Debug, Serialize)]
pub struct Baselines {
    /// Of always answering "rook".
    pub top_piece_optimal: f64,
    pub exact_set: f64,
}

/// Mean moves tried up to the first optimal one.
#[derive(Clone, Debug, Serialize)]
pub struct Probes {
    pub network_order: f64,
    pub generator_order: f64,
    pub legal_moves: f64,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Bin {
    pub outputs: usize,
    pub mean_output: f64,
    pub mean_target: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Metrics {
    #[serde(flatten)]
    pub accuracy: Accuracy,
    pub always_rook: Baselines,
    pub cross_entropy: f64,
    /// A row for each of the table's categories, a column for each of the network's.
    pub confusion: [[usize; 4]; 3],
    pub by_category: Vec<Group>,
    pub by_mate: Vec<Group>,
    pub probes: Probes,
    pub calibration: Vec<Bin>,
}

fn accuracy<'a>(graded: impl Iterator<Item = &'a &'a Graded<'a>>) -> Accuracy {
    let mut tally = Tally::default();
    graded.for_each(|entry| tally.add(&entry.grade));
    let share = |count: usize| count as f64 / tally.positions.max(1) as f64;
    Accuracy {
        positions: tally.positions,
        top_piece_optimal: share(tally.top_piece_optimal),
        exact_set: share(tally.exact_set),
        top_move_optimal: share(tally.top_move_optimal),
    }
}

fn calibration(graded: &[&Graded<'_>]) -> Vec<Bin> {
    let mut bins = [Bin::default(); CALIBRATION_BINS];
    for entry in graded {
        for (output, target) in
            [entry.grade.king, entry.grade.rook].into_iter().zip(entry.targets.into_iter().flatten())
        {
            let bin = &mut bins[((output * CALIBRATION_BINS as f32) as usize).min(CALIBRATION_BINS - 1)];
            bin.outputs += 1;
            bin.mean_output += (f64::from(output) - bin.mean_output) / bin.outputs as f64;
            bin.mean_target += (target - bin.mean_target) / bin.outputs as f64;
        }
    }
    bins.into_iter().filter(|bin| bin.outputs > 0).collect()
}

impl Metrics {
    pub fn of(graded: &[&Graded<'_>]) -> Self {
        let mean =
            |value: &dyn Fn(&Graded<'_>) -> f64| graded.iter().map(|g| value(g)).sum::<f64>() / graded.len() as f64;
        let group = |name: String, belongs: &dyn Fn(&Graded<'_>) -> bool| Group {
            name,
            accuracy: accuracy(graded.iter().filter(|entry| belongs(entry))),
        };
        let mut confusion = [[0; 4]; 3];
        graded.iter().for_each(|entry| confusion[entry.grade.table as usize][entry.grade.network as usize] += 1);
        Self {
            accuracy: accuracy(graded.iter()),
            always_rook: Baselines {
                top_piece_optimal: mean(&|entry| entry.grade.table.labels()[1].into()),
                exact_set: mean(&|entry| (entry.grade.table == Category::Rook).into()),
            },
            cross_entropy: mean(&|entry| entry.loss),
            confusion,
            by_category: Category::ALL[..3].iter().map(|&c| group(c.name().into(), &|g| g.grade.table == c)).collect(),
            by_mate: MATE_RANGES
                .iter()
                .map(|&(from, to)| group(format!("mate in {from}-{to}"), &|g| (from..=to).contains(&g.sample.mate)))
                .collect(),
            probes: Probes {
                network_order: mean(&|entry| entry.grade.probes as f64),
                generator_order: mean(&|entry| entry.unordered_probes as f64),
                legal_moves: mean(&|entry| entry.grade.legal_moves as f64),
            },
            calibration: calibration(graded),
        }
    }
}
