//! Finds the entries in a folder.

use std::path::{Path, PathBuf};

use crate::Result;

/// The `.seq` and `.txt` files below `folder`, in the order of their names, without b-files, a-files and hidden files.
pub fn entry_files(folder: &Path) -> impl Iterator<Item = Result<PathBuf>> + use<> {
    let walk = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    walk.filter_entry(|found| found.depth() == 0 || !found.file_name().as_encoded_bytes().starts_with(b"."))
        .map(|found| Ok(found.map_err(std::io::Error::from)?.into_path()))
        .filter(|found| found.as_deref().map_or(true, is_entry))
}

fn is_entry(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let has_extension = |wanted: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
    let is_attached =
        name.strip_prefix(['a', 'b']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    (has_extension("seq") || (has_extension("txt") && !is_attached)) && path.is_file()
}
