//! The fuzzer's targets among the parsers that the whole crate can reach.

mod extraction;
mod imports;
mod journals;
mod scripts;
mod tasks;
