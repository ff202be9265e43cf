use std::collections::HashMap;

use once_cell::sync::Lazy;
use rayon::prelude::*;
use shakmaty::Position;
use torres_tablebase::Dtm;

use super::{
    dataset::{Part, Sample},
    playout::{Playout, play_out},
    *,
};
use crate::{
    network::{Kind, Network},
    testing::TABLES,
};

static SAMPLES: Lazy<Vec<Sample>> = Lazy::new(|| samples(&TABLES).unwrap());

fn report(kind: Kind) -> Report {
    Report::new(&Network::embedded(kind), &SAMPLES, &TABLES).unwrap()
}

#[test]
fn the_labels_have_the_known_distribution() {
    let by_mate: Vec<usize> =
        (1..=16).map(|mate| SAMPLES.iter().filter(|sample| sample.mate == mate).count()).collect();
    let known = [1512, 4676, 3852, 1900, 4848, 8708, 11320, 17172, 20088, 19016, 20476, 21480, 17824, 16136, 5244, 916];
    assert_eq!(by_mate, known);
    let mates: std::collections::HashSet<u64> = SAMPLES
        .iter()
        .filter(|sample| sample.mate == 1)
        .flat_map(|sample| sample.optimal.iter().map(|&legal| torres_rules::after(&sample.position(), legal)))
        .inspect(|mated| assert!(mated.is_checkmate() && TABLES.probe_dtm(mated).ok() == Some(Dtm::Loss(0))))
        .map(|mated| torres_rules::key(&mated))
        .collect();
    assert_eq!(mates.len(), 216);
}

#[test]
fn the_split_keeps_mirror_images_together_and_never_changes() {
    let mut parts = HashMap::new();
    for sample in SAMPLES.iter() {
        assert_eq!(*parts.entry(sample.krk.folded()).or_insert(sample.part), sample.part);
    }
    assert_eq!(parts.len(), 21_959);
    assert_eq!(parts.values().filter(|&&part| part == Part::HeldOut).count(), 21_959 / 5);
    let checksum: usize = (0..SAMPLES.len()).filter(|&row| SAMPLES[row].part == Part::HeldOut).sum();
    assert_eq!(checksum, 3_069_976_842);
}

#[test]
fn the_sigmoid_network_generalizes() {
    let report = report(Kind::Sigmoid);
    assert_eq!((report.categories.king, report.categories.rook, report.categories.mixed), (42_476, 85_920, 46_772));
    let held_out = &report.held_out;
    assert!(!report.trained_on_all && report.bytes <= 66 * 1024);
    assert!(held_out.accuracy.top_piece_optimal >= 0.995 && held_out.accuracy.exact_set >= 0.94, "{held_out:?}");
    let agreed: usize = (0..3).map(|category| held_out.confusion[category][category]).sum();
    assert_eq!(agreed as f64 / held_out.accuracy.positions as f64, held_out.accuracy.exact_set);
    assert!(held_out.probes.network_order < held_out.probes.generator_order);
}

/// Float rounding differs between processors by about 1e-4 in these logits.
#[test]
fn the_move_network_is_optimal_everywhere_by_a_wide_margin() {
    let network = Network::embedded(Kind::Policy);
    assert!(network.bytes <= 66 * 1024 && SAMPLES.len() == 175_168);
    SAMPLES.par_iter().for_each(|sample| {
        let logits = network.run(sample.krk).unwrap();
        let best_of = |optimal: bool| {
            let moves = sample.position().legal_moves().into_iter().filter(|m| sample.optimal.contains(m) == optimal);
            moves.map(|legal| logits[sample.krk.slot(legal).unwrap()]).fold(f32::NEG_INFINITY, f32::max)
        };
        assert!(best_of(true) - best_of(false) >= 0.05, "{:?}", sample.krk);
    });
    assert_eq!(report(Kind::Policy).playout, Some(Playout { games: 175_168, mated: 175_168, wasted_moves: 0 }));
}

#[test]
fn a_playout_counts_failures_and_wasted_moves() {
    let choose = |sample: &Sample| match sample.mate {
        3 => sample.position().legal_moves()[0],
        _ => sample.optimal[0],
    };
    let playout = play_out(&SAMPLES, &SAMPLES.iter().map(choose).collect::<Vec<_>>(), &TABLES);
    assert!((1512 + 4676..playout.games).contains(&playout.mated) && playout.wasted_moves > 0, "{playout:?}");
}

#[test]
fn tract_gives_the_outputs_that_the_trainer_saw() {
    let recorded: HashMap<String, Vec<(usize, Vec<f32>)>> =
        serde_json::from_str(include_str!("../../models/trainer-outputs.json")).unwrap();
    for kind in Kind::ALL {
        let network = Network::embedded(kind);
        assert!(recorded[&network.name].len() >= 16);
        for (row, expected) in &recorded[&network.name] {
            for (ours, theirs) in network.run(SAMPLES[*row].krk).unwrap().iter().zip(expected) {
                assert!((ours - theirs).abs() < 2e-3, "{} row {row}: {ours} and {theirs}", network.name);
            }
        }
    }
}
