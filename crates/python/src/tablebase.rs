//! The class `Tablebase`. Its comments are its docstrings, and `torres.pyi` has its types.

use std::{path::PathBuf, time::Duration};

use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyDict, PyString, PyTuple},
};
use shakmaty::{CastlingMode, Position};
use torres_oracle::DEFAULT_PROOF_TIME;
use torres_tablebase::{Metric, Options};

use crate::{board, bulk, errors::if_found, files, tables::Holder, values};

const LEAST_MEMORY_MIB: usize = 16;
/// A year, which stands in for infinity.
const LONGEST_PROOF_SECONDS: f64 = 365.0 * 86_400.0;

/// Endgame tables that stand in for those of `chess.syzygy` and `chess.gaviota`. It takes the options of
/// `open_tablebase`.
///
/// Each method takes a `chess.Board` or a FEN, and answers for the side to move. It solves what the position needs,
/// or reads that from the cache. Threads may share a tablebase, and it can be pickled or inherited by a fork.
#[pyclass(frozen, module = "torres")]
pub struct Tablebase(Holder);

#[derive(FromPyObject)]
pub enum CacheChoice {
    Switch(bool),
    Folder(PathBuf),
}

/// Opens the tables of up to five men. Nothing is downloaded, and nothing is solved before a probe needs it.
///
/// The Syzygy files in `directory` are added, as by `add_directory`.
/// `cache` is the folder for solved tables: True for the one that the engine uses, or False for none.
/// `cache_size` is its cap in MiB, and 0 lifts that. `memory` is the budget in MiB for tables and solving.
/// `threads` is how many solve at once; the default is one for each core.
#[pyfunction]
#[pyo3(
    signature = (directory = None, *, load_wdl = true, load_dtz = true, **options),
    text_signature = "(directory=None, *, load_wdl=True, load_dtz=True, cache=True, cache_size=2048, memory=1024, threads=None)"
)]
pub fn open_tablebase<'py>(
    py: Python<'py>,
    directory: Option<PathBuf>,
    load_wdl: bool,
    load_dtz: bool,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, Tablebase>> {
    let tablebase = py.get_type::<Tablebase>().call((), options)?.cast_into::<Tablebase>()?;
    if let Some(directory) = directory {
        tablebase.get().add_directory(py, directory, load_wdl, load_dtz)?;
    }
    Ok(tablebase)
}

impl Tablebase {
    fn probe(&self, board: &Bound<'_, PyAny>, metric: Metric) -> PyResult<i16> {
        let position = board::position(board)?;
        self.0
            .tables(board.py())?
            .ask(board.py(), |oracle, patience| values::value(oracle, patience, &position, metric))
    }

    fn get(&self, board: &Bound<'_, PyAny>, metric: Metric, default: Option<Py<PyAny>>) -> PyResult<Option<Py<PyAny>>> {
        let Some(value) = if_found(board.py(), self.probe(board, metric))? else { return Ok(default) };
        Ok(Some(value.into_pyobject(board.py())?.into_any().unbind()))
    }
}

#[pymethods]
impl Tablebase {
    #[new]
    #[pyo3(
        signature = (*, cache = CacheChoice::Switch(true), cache_size = 2048, memory = 1024, threads = None),
        text_signature = "(*, cache=True, cache_size=2048, memory=1024, threads=None)"
    )]
    fn new(cache: CacheChoice, cache_size: u64, memory: usize, threads: Option<usize>) -> PyResult<Self> {
        if memory < LEAST_MEMORY_MIB || threads == Some(0) {
            let rule = format!("memory must be at least {LEAST_MEMORY_MIB}, and threads at least 1");
            return Err(PyValueError::new_err(rule));
        }
        let mut options = Options::default();
        match cache {
            CacheChoice::Switch(true) => {}
            CacheChoice::Switch(false) => options.cache = None,
            CacheChoice::Folder(folder) => options.cache = Some(std::path::absolute(folder)?),
        }
        options.cache_mib = if cache_size == 0 { u64::MAX } else { cache_size };
        options.memory_mib = memory;
        options.threads = threads.unwrap_or(options.threads);
        Ok(Self(Holder::new(options)))
    }

    /// Adds the Syzygy files of a folder, and returns how many there are. They answer `probe_wdl` and `probe_dtz`
    /// with no solve, for up to seven men. A file that cannot be used is skipped with a warning.
    #[pyo3(signature = (directory, *, load_wdl = true, load_dtz = true))]
    fn add_directory(&self, py: Python<'_>, directory: PathBuf, load_wdl: bool, load_dtz: bool) -> PyResult<usize> {
        let usable = files::usable_in(py, &directory, load_wdl, load_dtz)?;
        let count = usable.len();
        self.0.add_files(usable);
        Ok(count)
    }

    /// The result as Syzygy has it, with a fresh clock: 2 for a win, 0 for a draw and -2 for a loss, and 1 or -1 for
    /// a win or a loss that the fifty-move rule makes a draw.
    ///
    /// Raises KeyError for a castling right, an illegal position, or more than five men and no Syzygy file.
    fn probe_wdl(&self, board: &Bound<'_, PyAny>) -> PyResult<i16> {
        self.probe(board, Metric::Wdl)
    }

    /// The plies to the next capture, pawn move or mate, as Syzygy has them: negative in a loss, 0 in a draw, -1 when
    /// mated, and beyond 100 where the fifty-move rule makes a draw. Only Syzygy files may round it down by a ply.
    /// Raises as `probe_wdl` does.
    fn probe_dtz(&self, board: &Bound<'_, PyAny>) -> PyResult<i16> {
        self.probe(board, Metric::Dtz)
    }

    /// The plies to mate as Gaviota has them, with no fifty-move rule: negative in a loss, and 0 in a draw or when
    /// mated. Raises as `probe_wdl` does.
    fn probe_dtm(&self, board: &Bound<'_, PyAny>) -> PyResult<i16> {
        self.probe(board, Metric::Dtm)
    }

    /// The least and the most that the result can be, each as -2, 0 or 2. Where they meet, it is proven.
    ///
    /// It takes any number of men, and heeds castling rights, the clock, and the repetitions among a board's moves.
    /// Beyond the tables, up to three pieces with any pawns go to the prover, for at most `proof_time` seconds.
    #[pyo3(
        signature = (board, *, proof_time = DEFAULT_PROOF_TIME.as_secs_f64()),
        text_signature = "($self, board, *, proof_time=50.0)"
    )]
    fn probe_bounds(&self, board: &Bound<'_, PyAny>, proof_time: f64) -> PyResult<(i32, i32)> {
        let py = board.py();
        let game = board::game(board)?;
        let Ok(proof_time) = Duration::try_from_secs_f64(proof_time.clamp(f64::MIN, LONGEST_PROOF_SECONDS)) else {
            return Err(PyValueError::new_err(format!("proof_time must be a number of seconds, not {proof_time}")));
        };
        self.0.tables(py)?.solve(py, |oracle, patience| values::bounds(oracle, patience, &game, proof_time), || Ok(()))
    }

    /// `probe_wdl`, with `default` in place of a KeyError.
    #[pyo3(signature = (board, default = None))]
    fn get_wdl(&self, board: &Bound<'_, PyAny>, default: Option<Py<PyAny>>) -> PyResult<Option<Py<PyAny>>> {
        self.get(board, Metric::Wdl, default)
    }

    /// `probe_dtz`, with `default` in place of a KeyError.
    #[pyo3(signature = (board, default = None))]
    fn get_dtz(&self, board: &Bound<'_, PyAny>, default: Option<Py<PyAny>>) -> PyResult<Option<Py<PyAny>>> {
        self.get(board, Metric::Dtz, default)
    }

    /// `probe_dtm`, with `default` in place of a KeyError.
    #[pyo3(signature = (board, default = None))]
    fn get_dtm(&self, board: &Bound<'_, PyAny>, default: Option<Py<PyAny>>) -> PyResult<Option<Py<PyAny>>> {
        self.get(board, Metric::Dtm, default)
    }

    /// The moves that mate soonest, resist longest or keep the draw; none if the game is over. They are `chess.Move`s
    /// for a board, and UCI strings for a FEN.
    ///
    /// Unlike a probe, this heeds castling rights, the clock, and the repetitions among a board's moves.
    fn best_moves<'py>(&self, board: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let py = board.py();
        let game = board::game(board)?;
        let best = self.0.tables(py)?.ask(py, |oracle, patience| values::best_moves(oracle, patience, &game))?;
        let is_fen = board.is_instance_of::<PyString>();
        let mode = match is_fen {
            true => game.position().castles().mode(),
            false => CastlingMode::from_chess960(board.getattr("chess960")?.is_truthy()?),
        };
        let mut moves = Vec::new();
        for legal in best {
            let text = PyString::new(py, &legal.to_uci(mode).to_string()).into_any();
            moves.push(if is_fen {
                text
            } else {
                py.import("chess")?.getattr("Move")?.call_method1("from_uci", (text,))?
            });
        }
        Ok(moves)
    }

    /// Probes each of many positions. Returns, for each of the `metrics`, an `array.array` of 16-bit integers in the
    /// order of the positions, which `numpy.asarray` takes without a copy.
    ///
    /// A position that would raise KeyError gets `default`, if that is given.
    #[pyo3(
        signature = (boards, metrics = vec!["wdl".to_owned(), "dtz".to_owned(), "dtm".to_owned()], *, default = None),
        text_signature = "($self, boards, metrics=['wdl', 'dtz', 'dtm'], *, default=None)"
    )]
    fn probe_many<'py>(
        &self,
        boards: &Bound<'py, PyAny>,
        metrics: Vec<String>,
        default: Option<i16>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let tables = self.0.tables(boards.py())?;
        bulk::probe_many(&tables, boards, &metrics, default)
    }

    /// Frees the tables' memory. Later probes raise KeyError, and the cache stays.
    fn close(&self) {
        self.0.close();
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, PyTuple>) {
        self.close();
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>, Vec<PathBuf>)> {
        let options = &self.0.options;
        let keywords = PyDict::new(py);
        match &options.cache {
            Some(folder) => keywords.set_item("cache", folder)?,
            None => keywords.set_item("cache", false)?,
        }
        keywords.set_item("cache_size", options.cache_mib)?;
        keywords.set_item("memory", options.memory_mib)?;
        keywords.set_item("threads", options.threads)?;
        let open = py.import("torres")?.getattr("open_tablebase")?;
        let reopen = py.import("functools")?.call_method("partial", (open,), Some(&keywords))?;
        Ok((reopen, PyTuple::empty(py), self.0.files()))
    }

    fn __setstate__(&self, files: Vec<PathBuf>) {
        self.0.add_files(files);
    }
}
