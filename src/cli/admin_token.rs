//! The file that keeps a server's admin token when none is given.

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write as _};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};

use crate::server::random_token;

const EXTENSION: &str = "admin-token";

/// Beside a SQLite database and named after it; otherwise in the current folder.
pub(super) fn default_path(database: &str) -> PathBuf {
    let path = database.strip_prefix("sqlite://").or_else(|| database.strip_prefix("sqlite:"));
    let path = path.and_then(|path| path.split('?').next()).filter(|path| !matches!(*path, "" | ":memory:"));
    Path::new(path.unwrap_or("ordertick")).with_extension(EXTENSION)
}

/// The token in the file, or `None` if there is no such file.
pub(super) fn read(path: &Path) -> anyhow::Result<Option<String>> {
    let context = || format!("cannot read the admin token in {}", path.display());
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        bytes => bytes.with_context(context)?,
    };
    let token = crate::json::decode(&bytes).with_context(context)?.trim().to_owned();
    ensure!(!token.is_empty(), "{} is empty; put an admin token in it, or delete it to have one made", path.display());
    Ok(Some(token))
}

pub(super) fn read_or_create(path: &Path) -> anyhow::Result<String> {
    if let Some(token) = read(path)? {
        return Ok(token);
    }
    create(path).with_context(|| format!("cannot write an admin token to {}", path.display()))?;
    read(path)?.with_context(|| format!("{} vanished", path.display()))
}

/// The file appears whole or not at all, and of several nodes that start together, the first makes it.
fn create(path: &Path) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let draft = path.with_added_extension(format!("{:08x}", rand::random::<u32>()));
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(&draft)?;
    let outcome = writeln!(file, "{}", random_token()).and_then(|()| file.sync_all()).and_then(|()| {
        match fs::hard_link(&draft, path) {
            // Not every file system has links.
            Err(error) if error.kind() != ErrorKind::AlreadyExists => fs::rename(&draft, path),
            _ => Ok(()),
        }
    });
    let _ = fs::remove_file(&draft);
    outcome
}
