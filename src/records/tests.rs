use proptest::prelude::*;

use super::{store::StoreError, *};
use crate::testing::seeded;

const DAY: i64 = 86_400;
/// As release 1 of the format exports it.
const VERSION_1: &str = r#"{"format": "torres-practice", "version": 1,
    "mistakes": [{"fen": "8/8/8/4k3/8/8/4PK2/8 w - - 0 1", "played": "e2e4", "source": "Key squares", "time": 100}],
    "tries": [{"id": "a", "fen": "8/8/8/4k3/8/8/4PK2/8 w - - 0 1", "rating": "passed", "time": 200}],
    "drills": [{"id": "b", "ending": "KPvK", "lesson": "key-squares", "rating": "failed", "time": 100}]}"#;

fn archive() -> Archive {
    Archive::parse(VERSION_1.as_bytes()).unwrap()
}

/// The waits after tries that are each made when they are due.
fn waits(ratings: &[Rating]) -> Vec<i64> {
    let (mistake, mut tries, mut waits) = (archive().mistakes.remove(0), Vec::new(), Vec::new());
    for &rating in ratings {
        let time = due(&mistake, &Vec::from_iter(&tries));
        tries.push(Try { time, ..Try::new(mistake.fen.clone(), rating) });
        waits.push(due(&mistake, &Vec::from_iter(&tries)) - time);
    }
    waits
}

#[test]
fn a_mistake_is_due_at_once_then_ever_later_and_soon_after_a_failure() {
    assert_eq!(due(&archive().mistakes[0], &[]), 100);
    let waits = waits(&[Rating::Passed, Rating::Passed, Rating::Passed, Rating::Failed, Rating::Passed]);
    assert!(DAY <= waits[0] && waits[0] < waits[1] && waits[1] < waits[2], "{waits:?}");
    assert!(waits[3] == 600 && waits[4] < waits[2], "{waits:?}");
}

#[test]
fn an_export_comes_back_whole_and_a_second_import_adds_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    assert_eq!((store.add(&archive()).unwrap(), store.add(&archive()).unwrap()), (3, 0));
    let exported = serde_json::to_vec(&Store::open(folder.path()).unwrap().everything().unwrap()).unwrap();
    assert_eq!(Archive::parse(&exported).unwrap(), archive());
}

#[test]
fn stores_that_share_a_file_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let store = Store::open(folder.path()).unwrap();
                for _ in 0..10 {
                    let mut one = Archive::default();
                    one.drills.push(DrillRecord::new("KRvK".into(), None, Rating::Passed));
                    store.add(&one).unwrap();
                }
            });
        }
    });
    assert_eq!(Store::open(folder.path()).unwrap().everything().unwrap().drills.len(), 40);
}

#[test]
fn what_cannot_be_read_is_refused_with_the_cause_and_left_alone() {
    for (old, new, cause) in [
        ("\"version\": 1", "\"version\": 2", "format version 2"),
        ("torres-practice", "other", "its format is 'other'"),
        ("e2e4", "e2e5", "e2e5"),
        ("\"time\": 200", "\"time\": -1", "impossible time"),
        ("\"drills\"", "\"drill\"", "missing field `drills`"),
    ] {
        let message = Archive::parse(VERSION_1.replace(old, new).as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("practice.sqlite");
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 2).unwrap();
    let before = std::fs::read(&path).unwrap();
    assert!(matches!(Store::open(folder.path()), Err(StoreError::Version(2))));
    assert_eq!(std::fs::read(&path).unwrap(), before);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn help_never_puts_a_mistake_off_longer_than_a_clean_pass(history in prop::collection::vec(0..3_usize, 0..12)) {
        let ratings = Vec::from_iter(history.iter().map(|&rating| [Rating::Failed, Rating::Helped, Rating::Passed][rating]));
        let [helped, passed] = [Rating::Helped, Rating::Passed].map(|last| waits(&[&ratings[..], &[last]].concat()).pop());
        prop_assert!(Some(DAY) <= helped && helped <= passed);
    }
}
