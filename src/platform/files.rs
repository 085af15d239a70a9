//! File modes and inodes.

use std::fs::{DirBuilder, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::Path;

use tempfile::NamedTempFile;

/// Stays the same as a file is written to, and changes when another takes its name.
pub(crate) fn file_identity(file: &Metadata) -> u64 {
    file.ino()
}

/// Makes the folder and any missing parents, for this user alone.
pub(crate) fn make_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// As readable as any other file of the user's, where most temporary files are private.
pub(crate) fn ordinary_temporary_file(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)
}
