//! The records in SQLite. Entries are only ever added, each set in one transaction, so neither a kill nor a second
//! server can lose any.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, Row, TransactionBehavior, params};
use shakmaty::Move;
use torres_rules::Game;

use super::entries::{Archive, DrillRecord, Mistake, Rating, Try, VERSION};

const FILE: &str = "practice.sqlite";
/// For another process to finish writing.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

const TABLES: &str = "
    CREATE TABLE mistakes (fen TEXT PRIMARY KEY, played TEXT NOT NULL, source TEXT NOT NULL, time INTEGER NOT NULL);
    CREATE TABLE tries (id TEXT PRIMARY KEY, fen TEXT NOT NULL, rating INTEGER NOT NULL, time INTEGER NOT NULL);
    CREATE TABLE drills (
        id TEXT PRIMARY KEY, ending TEXT NOT NULL, lesson TEXT, rating INTEGER NOT NULL, time INTEGER NOT NULL
    );";

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the practice records: {0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error("these practice records have format version {0}, and this release reads version {VERSION}")]
    Version(u32),
    #[error("this is not an export of Torres's practice records: {0}")]
    Unfit(String),
}

#[derive(Clone)]
pub struct Store {
    path: PathBuf,
}

fn rating(row: &Row<'_>, column: usize) -> rusqlite::Result<Rating> {
    let stored: i64 = row.get(column)?;
    let rating = [Rating::Failed, Rating::Helped, Rating::Passed].into_iter().find(|&rating| rating as i64 == stored);
    rating.ok_or(rusqlite::Error::IntegralValueOutOfRange(column, stored))
}

fn all<T>(connection: &Connection, table: &str, read: fn(&Row<'_>) -> rusqlite::Result<T>) -> rusqlite::Result<Vec<T>> {
    connection.prepare(&format!("SELECT * FROM {table} ORDER BY time, rowid"))?.query_map([], read)?.collect()
}

impl Store {
    /// Makes the folder and the file if they are not there.
    ///
    /// # Errors
    ///
    /// If the file cannot be used, or is of a later release. It is then left as it is.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        std::fs::create_dir_all(folder)?;
        let store = Self { path: folder.join(FILE) };
        let mut connection = store.connect()?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        match transaction.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => {
                transaction.execute_batch(TABLES)?;
                transaction.pragma_update(None, "user_version", VERSION)?;
            }
            VERSION => {}
            other => return Err(StoreError::Version(other)),
        }
        transaction.commit()?;
        Ok(store)
    }

    fn connect(&self) -> rusqlite::Result<Connection> {
        let connection = Connection::open(&self.path)?;
        connection.busy_timeout(LONGEST_WAIT)?;
        Ok(connection)
    }

    /// Adds the entries that are new, all or none, and returns their number.
    pub fn add(&self, archive: &Archive) -> Result<usize, StoreError> {
        let mut connection = self.connect()?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut added = 0;
        for Mistake { fen, played, source, time } in &archive.mistakes {
            added += transaction
                .execute("INSERT OR IGNORE INTO mistakes VALUES (?, ?, ?, ?)", params![fen, played, source, time])?;
        }
        for Try { id, fen, rating, time } in &archive.tries {
            added += transaction
                .execute("INSERT OR IGNORE INTO tries VALUES (?, ?, ?, ?)", params![id, fen, *rating as i64, time])?;
        }
        for DrillRecord { id, ending, lesson, rating, time } in &archive.drills {
            let values = params![id, ending, lesson, *rating as i64, time];
            added += transaction.execute("INSERT OR IGNORE INTO drills VALUES (?, ?, ?, ?, ?)", values)?;
        }
        transaction.commit()?;
        Ok(added)
    }

    /// Keeps a mistake. One that is known already counts as a failed try, if it has been `made_anew`.
    pub fn note_mistake(&self, game: &Game, played: Move, source: &str, made_anew: bool) -> Result<(), StoreError> {
        let Some(mistake) = Mistake::new(game, played, source) else { return Ok(()) };
        let mut entries = Archive::default();
        entries.mistakes.push(mistake.clone());
        if self.add(&entries)? == 0 && made_anew {
            entries.tries.push(Try::new(mistake.fen, Rating::Failed));
            self.add(&entries)?;
        }
        Ok(())
    }

    pub fn everything(&self) -> Result<Archive, StoreError> {
        let mut connection = self.connect()?;
        let snapshot = connection.transaction()?;
        let mut archive = Archive::default();
        archive.mistakes = all(&snapshot, "mistakes", |row| {
            Ok(Mistake { fen: row.get(0)?, played: row.get(1)?, source: row.get(2)?, time: row.get(3)? })
        })?;
        archive.tries = all(&snapshot, "tries", |row| {
            Ok(Try { id: row.get(0)?, fen: row.get(1)?, rating: rating(row, 2)?, time: row.get(3)? })
        })?;
        archive.drills = all(&snapshot, "drills", |row| {
            let (id, ending, lesson) = (row.get(0)?, row.get(1)?, row.get(2)?);
            Ok(DrillRecord { id, ending, lesson, rating: rating(row, 3)?, time: row.get(4)? })
        })?;
        Ok(archive)
    }
}
