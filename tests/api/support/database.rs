use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

/// A database of one test's own, which the first server on it creates, and a scratch folder. Clones share both.
#[derive(Clone)]
pub struct Database {
    pub url: String,
    folder: Arc<TempDir>,
}

impl Database {
    /// On PostgreSQL if `ORDERTICK_TEST_POSTGRES` is set, else on SQLite.
    pub fn fresh() -> Self {
        Self::postgres().unwrap_or_else(Self::sqlite)
    }

    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { url: format!("sqlite://{}", folder.path().join("test.db").display()), folder: Arc::new(folder) }
    }

    pub fn postgres() -> Option<Self> {
        let server = std::env::var("ORDERTICK_TEST_POSTGRES").ok().filter(|url| !url.is_empty())?;
        let url = format!("{}/t_{}", server.trim_end_matches('/'), uuid::Uuid::new_v4().simple());
        Some(Self { url, ..Self::sqlite() })
    }

    /// The database at `url`, such as another one through a proxy.
    pub fn at(url: impl Into<String>) -> Self {
        Self { url: url.into(), ..Self::sqlite() }
    }

    pub fn is_postgres(&self) -> bool {
        self.url.starts_with("postgres")
    }

    /// A SQLite database is `test.db` in here.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}
