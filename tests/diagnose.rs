//! `torres diagnose`

mod common;

use common::*;
use serde_json::json;

#[test]
fn the_three_founding_positions() {
    for (fen, mate, optimal, category) in [
        ("8/8/3k4/8/8/8/8/KR6 w - - 0 0", 15, ["Kb2", "Re1"], "mixed"),
        ("8/8/8/8/7R/2K5/8/k7 w - - 0 0", 2, ["Kb3", "Kc2"], "king"),
        ("8/8/8/2R5/8/2K5/8/1k6 w - - 0 0", 2, ["Kb3", "Ra5"], "mixed"),
    ] {
        let report = json(&["diagnose", fen]);
        assert_eq!(
            [&report["mate"], &report["optimal"], &report["grade"]["table"]],
            [&json!(mate), &json!(optimal), &json!(category)]
        );
    }
    assert!(refusal(&["diagnose", "8/8/3k4/8/8/8/8/KQ6 w"]).contains("king and rook against king"));
}

#[test]
fn the_full_report_has_its_keys_and_a_page_that_escapes_file_names() {
    let folder = tempfile::tempdir().unwrap();
    let [model, page] = ["a&b.onnx", "report.html"].map(|name| folder.path().join(name).display().to_string());
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/models/category-sigmoid.onnx"), &model).unwrap();
    let report = json(&["diagnose", "--model", &model, "--html", &page]);
    assert_eq!(report["categories"], json!({ "king": 42_476, "rook": 85_920, "mixed": 46_772 }));
    for key in ["top_piece_optimal", "exact_set"] {
        assert!((0.9..1.0).contains(&report["held_out"][key].as_f64().unwrap()));
    }
    let page = std::fs::read_to_string(page).unwrap();
    assert!(page.contains("a&amp;b.onnx") && !page.contains("a&b") && page.matches("class=\"board\"").count() == 8);
}

#[test]
fn the_evaluation_network_is_held_against_any_ending() {
    let scratch = Scratch::new();
    let report = json(&["diagnose", "--ending", "KRvKP", "--positions", "400", "--html", &scratch.path("a.html")]);
    let [network, chance] = ["network", "baseline"].map(|key| report["keeps_result"][key].as_f64().unwrap());
    assert!(network > chance && report["sign_right"]["cases"].as_u64() > Some(200), "{report}");
    assert_eq!(
        scratch.read("a.html").matches("class=\"board\"").count(),
        report["worst_misses"].as_array().unwrap().len()
    );
    let drawn = json(&["diagnose", "--ending", "KNvK", "--positions", "20"]);
    assert_eq!(drawn["sign_right"], json!({ "cases": 0, "network": null, "baseline": null }));
}
