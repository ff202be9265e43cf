//! A sentence is refused in one line, or says one line that starts as its template does.
#![no_main]

use shakmaty::Color;
use torres::Scene;
use torres_fuzz::{POSITIONS, check_message};
use torres_motifs::Source;
use torres_rules::parse_fen;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let sentence = String::from_utf8_lossy(bytes).into_owned();
    let source = Source { name: "Test".into(), sentence, code: "let n = 2; let s = us.king; true".into(), topic: None };
    let motif = match source.compile() {
        Ok(motif) => motif,
        Err(flaw) => return check_message(&flaw),
    };
    for player in Color::ALL {
        let scene = Scene::new(&parse_fen(POSITIONS[1]).unwrap(), player);
        let found = motif.find(&scene);
        assert_eq!(motif.holds(&scene), found.clone().map(|finding| finding.is_some()));
        match found {
            Ok(Some(finding)) if source.sentence.contains('{') => {
                assert!(finding.text.starts_with(source.sentence.split('{').next().unwrap()));
                assert!(!finding.text.contains(char::is_control));
            }
            Ok(Some(finding)) => assert_eq!(finding.text, source.sentence),
            Ok(None) => assert!(source.sentence.contains('{')),
            Err(flaw) => check_message(&flaw),
        }
    }
});
