//! The UCI options: one entry each, which both declares it and applies it.

use std::{path::Path, sync::Arc, time::Duration};

use vampirc_uci::UciOptionConfig;

use super::{reply, session::Session};
use crate::{
    engine::{DEFAULT_HASH_MIB, Settings},
    network::{Kind, Network},
    rules::excerpt,
    search::HashTable,
    table::{Cache, Syzygy},
};

/// The protocol's way to write an empty string.
const EMPTY: &str = "<empty>";

enum Control {
    Check(bool, fn(&mut Session, bool)),
    /// The default, the least and the most.
    Spin([i64; 3], fn(&mut Session, usize)),
    /// The first choice is the default.
    Combo(Vec<&'static str>, fn(&mut Session, usize)),
    Text(fn(&mut Session, &str) -> Result<(), String>),
}

fn controls() -> Vec<(&'static str, Control)> {
    use Control::{Check, Combo, Spin, Text};
    let overhead = Settings::default().move_overhead.as_millis() as i64;
    vec![
        ("Hash", Spin([DEFAULT_HASH_MIB as i64, 1, 4096], |s, size| s.engine.hash = HashTable::new(size))),
        ("Threads", Spin([1, 1, 256], |s, threads| s.engine.tables.set_threads(threads))),
        ("MultiPV", Spin([1, 1, 256], |s, lines| s.engine.settings.lines = lines)),
        // This only tells the client that it may send `go ponder`.
        ("Ponder", Check(false, |_, _| ())),
        (
            "Move Overhead",
            Spin([overhead, 0, 10_000], |s, time| s.engine.settings.move_overhead = Duration::from_millis(time as u64)),
        ),
        ("UCI_ShowWDL", Check(false, |s, on| s.show_wdl = on)),
        ("FiftyMoveRule", Check(true, set_fifty_move_rule)),
        ("CachePath", Text(set_cache)),
        ("SyzygyPath", Text(set_syzygy)),
        ("Variety", Check(false, |s, on| s.engine.settings.variety = on)),
        ("Explain", Check(false, |s, on| s.engine.settings.wants_rival = on)),
        ("Diagnostics", Check(false, |s, on| s.diagnostics = on)),
        (
            "Network",
            Combo(Kind::ALL.map(Kind::name).to_vec(), |s, choice| s.engine.settings.network = Kind::ALL[choice]),
        ),
        ("PlayMode", Combo(vec!["table", "network"], |s, choice| s.engine.settings.network_plays = choice == 1)),
        ("WeightsFile", Text(set_weights)),
    ]
}

fn set_fifty_move_rule(session: &mut Session, on: bool) {
    session.engine.settings.fifty_move_rule = on;
    session.engine.hash.clear();
}

fn set_cache(session: &mut Session, folder: &str) -> Result<(), String> {
    session.engine.tables.set_cache(match folder {
        "" => Cache::standard(),
        _ if folder.eq_ignore_ascii_case("off") => None,
        _ => Some(Cache::at(folder)),
    });
    Ok(())
}

fn set_syzygy(session: &mut Session, folders: &str) -> Result<(), String> {
    session.engine.settings.syzygy = None;
    session.engine.hash.clear();
    if !folders.is_empty() {
        let syzygy = Syzygy::open(folders).map_err(|error| error.to_string())?;
        reply::say(&format!("found {} Syzygy files, of up to {} men", syzygy.file_count, syzygy.most_men()));
        session.engine.settings.syzygy = Some(Arc::new(syzygy));
    }
    Ok(())
}

fn set_weights(session: &mut Session, path: &str) -> Result<(), String> {
    session.engine.settings.own_network = None;
    if !path.is_empty() {
        let network = Network::open(Path::new(path))
            .map_err(|error| format!("cannot use the model '{}': {error}; the embedded one stays", excerpt(path)))?;
        session.engine.settings.own_network = Some(Arc::new(network));
    }
    Ok(())
}

pub fn declarations() -> impl Iterator<Item = UciOptionConfig> {
    controls().into_iter().map(|(name, control)| {
        let name = name.to_owned();
        match control {
            Control::Check(default, _) => UciOptionConfig::Check { name, default: Some(default) },
            Control::Spin([default, min, max], _) => {
                UciOptionConfig::Spin { name, default: Some(default), min: Some(min), max: Some(max) }
            }
            Control::Combo(choices, _) => {
                let var: Vec<String> = choices.into_iter().map(str::to_owned).collect();
                UciOptionConfig::Combo { name, default: var.first().cloned(), var }
            }
            Control::Text(_) => UciOptionConfig::String { name, default: Some(EMPTY.into()) },
        }
    })
}

/// The error is a message for the user.
pub fn set(session: &mut Session, name: &str, value: &str) -> Result<(), String> {
    let spelled = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let (name, control) = controls()
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(&spelled))
        .ok_or_else(|| format!("there is no option '{}'", excerpt(name)))?;
    let value = value.trim();
    let refusal = |allowed: &str| format!("{name} takes {allowed}, not '{}'", excerpt(value));
    match control {
        Control::Check(_, apply) => {
            apply(session, value.to_ascii_lowercase().parse().map_err(|_| refusal("true or false"))?);
        }
        Control::Spin([_, min, max], apply) => {
            let number = value.parse().ok().filter(|number| (min..=max).contains(number));
            apply(session, number.ok_or_else(|| refusal(&format!("a number from {min} to {max}")))? as usize);
        }
        Control::Combo(choices, apply) => {
            let choice = choices.iter().position(|choice| choice.eq_ignore_ascii_case(value));
            apply(session, choice.ok_or_else(|| refusal(&choices.join(" or ")))?);
        }
        // Windows puts quotes around a copied path.
        Control::Text(apply) => apply(session, if value == EMPTY { "" } else { value.trim_matches('"') })?,
    }
    Ok(())
}
