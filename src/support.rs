//! Small helpers that know nothing of runs.

pub(crate) mod book_root;
pub(crate) mod folders;
#[cfg(test)]
pub(crate) mod fuzzer;
pub(crate) mod language;
pub(crate) mod limits;
pub(crate) mod memo;
pub(crate) mod parallel;
pub(crate) mod repository;
pub(crate) mod stored_format;
pub(crate) mod text;
pub(crate) mod timer;
pub(crate) mod typed_file;
pub(crate) mod whole_file;
