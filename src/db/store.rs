//! The file: opening it, its schema, and transactions.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::key::{rules_bytes, rules_of};
use crate::files::{self, FileError, Kind};
use crate::rules::Rules;

/// SQLite's mark for the program that owns a file, and its place in the file.
const APPLICATION_ID: [u8; 4] = *b"krow";
const APPLICATION_ID_AT: usize = 68;
const VERSION: u32 = 1;
/// How long a change waits for that of another process, which may be a large import.
const PATIENCE: Duration = Duration::from_secs(3600);
const BRIEF_PATIENCE: Duration = Duration::from_millis(250);

const SCHEMA: &str = "
    CREATE TABLE rules (rules BLOB PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE games (
        id INTEGER PRIMARY KEY, digest INTEGER NOT NULL, start BLOB NOT NULL, moves BLOB NOT NULL,
        black TEXT NOT NULL, white TEXT NOT NULL, result TEXT, outcome INTEGER NOT NULL,
        event TEXT NOT NULL, date TEXT NOT NULL, year INTEGER, opening_rule TEXT NOT NULL);
    CREATE INDEX games_by_digest ON games (digest);
    CREATE TABLE positions (
        slot INTEGER PRIMARY KEY, game INTEGER NOT NULL, ply INTEGER NOT NULL, games INTEGER NOT NULL,
        black_wins INTEGER NOT NULL, white_wins INTEGER NOT NULL, draws INTEGER NOT NULL);
    CREATE TABLE visits (slot INTEGER, game INTEGER, PRIMARY KEY (slot, game)) WITHOUT ROWID;
    CREATE TABLE entries (key BLOB NOT NULL UNIQUE, finding TEXT, claim TEXT);
    CREATE TABLE comments (key BLOB NOT NULL, text TEXT NOT NULL);
    CREATE INDEX comments_by_key ON comments (key);
    CREATE TABLE labels (key BLOB, point INTEGER, text TEXT NOT NULL, PRIMARY KEY (key, point)) WITHOUT ROWID;";

pub(crate) const DATABASE: Kind = Kind {
    name: "a position database",
    ending: None,
    holds: is_ours,
};

fn is_ours(path: &Path) -> bool {
    let head = files::head(path);
    head.starts_with(b"SQLite format 3\0")
        && head[APPLICATION_ID_AT.min(head.len())..].starts_with(&APPLICATION_ID)
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum DbError {
    #[error("it is damaged")]
    Damaged,
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Sql(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<serde_json::Error> for DbError {
    fn from(_: serde_json::Error) -> DbError {
        DbError::Damaged
    }
}

/// An open database. Several processes may have one file open.
#[derive(Debug)]
pub(crate) struct Database {
    connection: Connection,
    path: PathBuf,
}

/// A transaction: all that is read in it is of one moment, and all that is written is kept or none.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a>(pub(super) &'a Connection);

impl Database {
    pub(crate) fn open(path: &Path) -> Result<Database, FileError> {
        let open = || {
            files::open(path)?;
            // SQLite may write to a file that it opens, so another program's is refused before that.
            if !is_ours(path) {
                return Err(DbError::Refused(
                    "it is not a position database of inarow".into(),
                ));
            }
            let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let connection = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
            connection.busy_timeout(PATIENCE)?;
            let version: u32 =
                connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
            if version > VERSION {
                let cause = format!("it has format version {version}, which needs a newer inarow");
                return Err(DbError::Refused(cause));
            }
            connection.set_prepared_statement_cache_capacity(64);
            connection.execute_batch("PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 67108864; SELECT * FROM rules")?;
            Ok(connection)
        };
        Ok(Database {
            connection: open().map_err(|error| FileError::at(path, error))?,
            path: path.to_owned(),
        })
    }

    /// Opens the file, which is made first if there is none or it is empty.
    pub(crate) fn open_or_create(path: &Path) -> Result<Database, FileError> {
        let create = || {
            let connection = Connection::open(std::path::absolute(path)?)?;
            connection.busy_timeout(PATIENCE)?;
            connection.execute_batch("BEGIN IMMEDIATE")?;
            // Another process may have come first.
            if connection.pragma_query_value(None, "user_version", |row| row.get(0)) == Ok(0) {
                let id = i32::from_be_bytes(APPLICATION_ID);
                connection.execute_batch(&format!(
                    "PRAGMA application_id = {id}; PRAGMA user_version = {VERSION}; {SCHEMA}"
                ))?;
            }
            // With a write-ahead log, nobody who reads waits for anybody who writes.
            Ok::<_, DbError>(connection.execute_batch("COMMIT; PRAGMA journal_mode = WAL")?)
        };
        // A journal is left by a process that was killed while it made the file.
        let mut journal = path.as_os_str().to_owned();
        journal.push("-journal");
        let is_unfinished = is_ours(path) && Path::new(&journal).exists();
        if is_unfinished
            || path
                .metadata()
                .map_or(true, |file| file.is_file() && file.len() == 0)
        {
            create().map_err(|error| FileError::at(path, error))?;
        }
        Database::open(path)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn read<T>(
        &self,
        work: impl FnOnce(Batch) -> Result<T, DbError>,
    ) -> Result<T, FileError> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// What `work` writes is on disk when this returns, and is undone if it fails.
    pub(crate) fn write<T>(
        &self,
        work: impl FnOnce(Batch) -> Result<T, DbError>,
    ) -> Result<T, FileError> {
        self.transact(TransactionBehavior::Immediate, work)
    }

    fn transact<T>(
        &self,
        how: TransactionBehavior,
        work: impl FnOnce(Batch) -> Result<T, DbError>,
    ) -> Result<T, FileError> {
        let run = || {
            let transaction = rusqlite::Transaction::new_unchecked(&self.connection, how)?;
            let result = work(Batch(&transaction))?;
            transaction.commit()?;
            Ok::<_, DbError>(result)
        };
        run().map_err(|error| FileError::at(&self.path, error))
    }
}

/// A database for the engines of one process. Their changes are a by-product, so they do not
/// wait long for another process's.
#[derive(Clone, Debug)]
pub(crate) struct Shared(Arc<Mutex<Database>>);

impl Shared {
    pub(crate) fn open(path: &Path) -> Result<Shared, FileError> {
        let database = Database::open_or_create(path)?;
        let brief = database.connection.busy_timeout(BRIEF_PATIENCE);
        brief.map_err(|error| FileError::at(path, error))?;
        Ok(Shared(Arc::new(Mutex::new(database))))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Database> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Batch<'_> {
    /// Runs one statement, and returns how many rows it changed.
    pub(super) fn run(self, sql: &str, values: impl rusqlite::Params) -> Result<usize, DbError> {
        Ok(self.0.prepare_cached(sql)?.execute(values)?)
    }

    /// Hands each row of a query to `visit`.
    pub(super) fn each(
        self,
        sql: &str,
        values: impl rusqlite::Params,
        mut visit: impl FnMut(&rusqlite::Row) -> Result<(), DbError>,
    ) -> Result<(), DbError> {
        let mut statement = self.0.prepare_cached(sql)?;
        let mut rows = statement.query(values)?;
        while let Some(row) = rows.next()? {
            visit(row)?;
        }
        Ok(())
    }

    /// The rows of a query, each as `read` makes it.
    pub(super) fn all<T>(
        self,
        sql: &str,
        values: impl rusqlite::Params,
        mut read: impl FnMut(&rusqlite::Row) -> Result<T, DbError>,
    ) -> Result<Vec<T>, DbError> {
        let mut all = Vec::new();
        self.each(sql, values, |row| read(row).map(|one| all.push(one)))?;
        Ok(all)
    }

    pub(super) fn note_rules(self, rules: &Rules) -> Result<(), DbError> {
        self.run(
            "INSERT OR IGNORE INTO rules VALUES (?)",
            [rules_bytes(rules)],
        )
        .map(drop)
    }

    /// The games, each with its board, of which it holds anything.
    pub(crate) fn rules(self) -> Result<Vec<Rules>, DbError> {
        self.all("SELECT rules FROM rules", [], |row| {
            rules_of(&row.get::<_, Vec<u8>>(0)?).ok_or(DbError::Damaged)
        })
    }
}
