//! The tables' values as python-chess's integers.

use shakmaty::Chess;
use torres_tablebase::{Dtm, Dtz, Error, Metric, Tablebase};

/// For a side that is mated, Syzygy has a distance of -1, and Gaviota one of 0.
pub fn value(tables: &Tablebase, position: &Chess, metric: Metric) -> Result<i16, Error> {
    Ok(match metric {
        Metric::Wdl => tables.probe_wdl_after_zeroing(position)? as i16,
        Metric::Dtz => match tables.probe_dtz(position)? {
            Dtz::Win(plies) => plies as i16,
            Dtz::Draw => 0,
            Dtz::Loss(plies) => -(plies.max(1) as i16),
        },
        Metric::Dtm => match tables.probe_dtm(position)? {
            Dtm::Win(plies) => plies as i16,
            Dtm::Draw => 0,
            Dtm::Loss(plies) => -(plies as i16),
        },
    })
}
