//! The UCI options: one entry each, which both declares it and applies it.

use std::{path::Path, sync::Arc, time::Duration};

use shakmaty::CastlingMode;
use torres_oracle::{DEFAULT_PROOF_TIME, Syzygy};
use torres_tablebase::{MAX_MEN, Options};
use torres_text::excerpt;
use vampirc_uci::UciOptionConfig;

use super::{
    reply,
    state::{DEFAULT_ELO, State},
};
use crate::{
    engine::{DEFAULT_HASH_MIB, STRONGEST_ELO, Settings, WEAKEST_ELO, cache_cap},
    network::{Kind, Network},
};

/// The protocol's way to write an empty string.
const EMPTY: &str = "<empty>";

const MOST_MIB: i64 = 1 << 20;

enum Control {
    Check(bool, fn(&mut State, bool)),
    /// The default, the least and the most.
    Spin([i64; 3], fn(&mut State, usize)),
    /// The first choice is the default.
    Combo(Vec<&'static str>, fn(&mut State, usize)),
    Text(fn(&mut State, &str) -> Result<(), String>),
}

fn controls() -> Vec<(&'static str, Control)> {
    use Control::{Check, Combo, Spin, Text};
    let overhead = Settings::default().move_overhead.as_millis() as i64;
    let tables = Options::default();
    vec![
        ("Hash", Spin([DEFAULT_HASH_MIB as i64, 1, 4096], set_hash)),
        ("Threads", Spin([1, 1, 256], set_threads)),
        ("MultiPV", Spin([1, 1, 256], |s, lines| s.engine.configure(|c| c.lines = lines))),
        // This only tells the client that it may send `go ponder`.
        ("Ponder", Check(false, |_, _| ())),
        (
            "Move Overhead",
            Spin([overhead, 0, 10_000], |s, time| {
                s.engine.configure(|c| c.move_overhead = Duration::from_millis(time as u64))
            }),
        ),
        ("UCI_ShowWDL", Check(false, |s, on| s.show_wdl = on)),
        ("UCI_Chess960", Check(false, |s, on| s.castling = CastlingMode::from_chess960(on))),
        ("UCI_LimitStrength", Check(false, |s, on| s.set_strength(on, s.elo))),
        (
            "UCI_Elo",
            Spin([DEFAULT_ELO, WEAKEST_ELO, STRONGEST_ELO].map(i64::from), |s, elo| {
                s.set_strength(s.is_limited(), elo as u32)
            }),
        ),
        ("FiftyMoveRule", Check(true, set_fifty_move_rule)),
        ("CachePath", Text(set_cache)),
        (
            "CacheSize",
            Spin([tables.cache_mib as i64, 0, MOST_MIB], |s, size| {
                s.engine.configure_tables(|options| options.cache_mib = cache_cap(size as u64))
            }),
        ),
        (
            "TableMemory",
            Spin([tables.memory_mib as i64, 16, MOST_MIB], |s, size| {
                s.engine.configure_tables(|options| options.memory_mib = size)
            }),
        ),
        (
            "TableMen",
            Spin([MAX_MEN as i64, 3, MAX_MEN as i64], |s, men| {
                s.engine.configure_tables(|options| options.max_men = men)
            }),
        ),
        (
            "ProofTime",
            Spin([DEFAULT_PROOF_TIME.as_millis() as i64, 0, 3_600_000], |s, time| {
                s.engine.configure(|c| c.proof_time = Duration::from_millis(time as u64))
            }),
        ),
        ("BackgroundSolving", Check(true, |s, on| s.engine.configure(|c| c.solves_in_background = on))),
        ("SyzygyPath", Text(set_syzygy)),
        ("Variety", Check(false, |s, on| s.engine.configure(|c| c.variety = on))),
        ("Explain", Check(false, |s, on| s.engine.configure(|c| c.wants_rival = on))),
        ("Diagnostics", Check(false, |s, on| s.diagnostics = on)),
        (
            "Network",
            Combo(Kind::ALL.map(Kind::name).to_vec(), |s, choice| {
                s.engine.configure(|c| c.network = Kind::ALL[choice])
            }),
        ),
        (
            "PlayMode",
            Combo(vec!["table", "network"], |s, choice| s.engine.configure(|c| c.network_plays = choice == 1)),
        ),
        ("WeightsFile", Text(set_weights)),
    ]
}

fn set_threads(state: &mut State, threads: usize) {
    state.engine.configure(|settings| settings.search_threads = threads);
    state.engine.configure_tables(|options| options.threads = threads);
}

fn set_fifty_move_rule(state: &mut State, on: bool) {
    state.engine.set_oracle(state.engine.oracle().with_fifty_move_rule(on));
}

fn set_hash(state: &mut State, mebibytes: usize) {
    let given = state.engine.resize_hash(mebibytes);
    if given < mebibytes {
        reply::say(&format!("the system refuses {mebibytes} MiB for Hash, so it has {given}"));
    }
}

fn set_cache(state: &mut State, folder: &str) -> Result<(), String> {
    let cache = match folder {
        "" => Options::default().cache,
        _ if folder.eq_ignore_ascii_case("off") => None,
        _ => Some(folder.into()),
    };
    state.engine.configure_tables(|options| options.cache = cache);
    Ok(())
}

fn set_syzygy(state: &mut State, folders: &str) -> Result<(), String> {
    state.engine.set_oracle(state.engine.oracle().with_files(None));
    if !folders.is_empty() {
        let syzygy = Syzygy::open(folders).map_err(|error| error.to_string())?;
        syzygy.unusable.iter().for_each(|unusable| reply::say(unusable));
        reply::say(&format!("found {} Syzygy files, of up to {} men", syzygy.file_count, syzygy.most_men()));
        state.engine.set_oracle(state.engine.oracle().with_files(Some(syzygy)));
    }
    Ok(())
}

fn set_weights(state: &mut State, path: &str) -> Result<(), String> {
    state.engine.configure(|settings| settings.own_network = None);
    if !path.is_empty() {
        let network = Network::open(Path::new(path))
            .map_err(|error| format!("cannot use the model '{}': {error}; the embedded one stays", excerpt(path)))?;
        state.engine.configure(|settings| settings.own_network = Some(Arc::new(network)));
    }
    Ok(())
}

/// Windows puts quotes around a copied path. A list of such paths is left for its reader.
fn unquoted(value: &str) -> &str {
    let inside = value.trim_matches('"');
    if inside.contains('"') { value } else { inside }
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
pub fn set(state: &mut State, name: &str, value: &str) -> Result<(), String> {
    let spelled = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let (name, control) = controls()
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(&spelled))
        .ok_or_else(|| format!("there is no option '{}'", excerpt(name)))?;
    let value = value.trim();
    let refusal = |allowed: &str| format!("{name} takes {allowed}, not '{}'", excerpt(value));
    match control {
        Control::Check(_, apply) => {
            apply(state, value.to_ascii_lowercase().parse().map_err(|_| refusal("true or false"))?);
        }
        Control::Spin([_, min, max], apply) => {
            let number = value.parse().ok().filter(|number| (min..=max).contains(number));
            apply(state, number.ok_or_else(|| refusal(&format!("a number from {min} to {max}")))? as usize);
        }
        Control::Combo(choices, apply) => {
            let choice = choices.iter().position(|choice| choice.eq_ignore_ascii_case(value));
            apply(state, choice.ok_or_else(|| refusal(&choices.join(" or ")))?);
        }
        Control::Text(apply) => apply(state, if value == EMPTY { "" } else { unquoted(value) })?,
    }
    Ok(())
}
