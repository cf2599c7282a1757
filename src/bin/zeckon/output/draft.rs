//! A file that takes the place of another only once it is whole.
//!
//! On Linux a draft has no name until then, so nothing that ends the program can leave it behind. Elsewhere,
//! and on file systems that cannot do that, it has a hidden name that is removed on failure and on Ctrl-C.
//!
//! The crate atomic-write-file does not tell that name, so Ctrl-C would leave it behind. It also copies setuid and
//! setgid, and keeps no permissions on Windows.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::{Builder, TempPath};

use super::folder;

/// The drafts that have a name.
static NAMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub struct Draft {
    file: File,
    name: Option<TempPath>,
    target: PathBuf,
}

impl Draft {
    /// A draft for the regular file `target`, which is no symbolic link.
    pub fn new(target: PathBuf) -> io::Result<Self> {
        // Renaming would replace even a file that is protected from writing, so ask first.
        let old = match File::options().write(true).open(&target) {
            Ok(old) => Some(old.metadata()?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let draft = match unnamed::create(folder(&target)) {
            Some(file) => Self { file, name: None, target },
            None => Self::named(target)?,
        };
        old.map_or(Ok(()), |old| inherit(&draft.file, &old))?;
        Ok(draft)
    }

    fn named(target: PathBuf) -> io::Result<Self> {
        crate::stop::catch_signals();
        let mut named = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
        let (file, name) = hidden().make_in(folder(&target), |path| File::create_new(path))?.into_parts();
        named.push(name.to_path_buf());
        Ok(Self { file, name: Some(name), target })
    }

    pub fn file(&mut self) -> &mut File {
        &mut self.file
    }

    pub fn publish(self) -> io::Result<()> {
        // Some file systems report a full disk only now.
        unless_unsupported(self.file.sync_data())?;
        let name = match self.name {
            Some(name) => name,
            None => hidden()
                .make_in(folder(&self.target), |path| unnamed::link(&self.file, path))?
                .into_temp_path(),
        };
        Ok(name.persist(&self.target)?)
    }
}

/// Removes the drafts, for an exit that runs no destructors.
pub fn abandon_drafts() {
    for path in NAMED.try_lock().iter().flat_map(|named| named.iter()) {
        let _ = fs::remove_file(path);
    }
}

fn hidden() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".zeckon-");
    builder
}

/// Gives `file` the owner, the group and the permissions of the file that it replaces, without setuid or setgid.
#[cfg(unix)]
fn inherit(file: &File, old: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    // Only root may give a file away, and only a member may give it to a group.
    let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
    unless_unsupported(file.set_permissions(PermissionsExt::from_mode(old.mode() & 0o777)))
}

#[cfg(not(unix))]
fn inherit(file: &File, old: &fs::Metadata) -> io::Result<()> {
    unless_unsupported(file.set_permissions(old.permissions()))
}

/// Passes over the refusal of a file system that lacks an operation.
fn unless_unsupported(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        Err(error) if matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput) => {
            Ok(())
        }
        outcome => outcome,
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    const DESCRIPTORS: &str = "/proc/self/fd";

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?;
        Path::new(DESCRIPTORS).exists().then(|| file.into())
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let source = format!("{DESCRIPTORS}/{}", file.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, source, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_named_draft_is_published_or_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("answer");
        let files = || fs::read_dir(folder.path()).unwrap().count();
        drop(Draft::named(target.clone()).unwrap());
        assert_eq!(files(), 0);
        let _interrupted = Draft::named(target.clone()).unwrap();
        abandon_drafts();
        assert_eq!(files(), 0);
        let mut draft = Draft::named(target.clone()).unwrap();
        draft.file().write_all(b"whole").unwrap();
        draft.publish().unwrap();
        assert_eq!((files(), fs::read(&target).unwrap()), (1, b"whole".to_vec()));
    }
}
