//! Python. A program is laid out by the names that its imports use, in the working folder of each
//! run, and is started there as a person would start it.

mod building;
mod checking;
mod encoding;
mod forkable;
mod forking;
mod gradescope;
mod hints;
mod imports;
mod interpreter;
mod language;
mod layout;
mod libraries;
mod modules;
mod names;
mod other_versions;
mod outline;
mod outside;
mod profile;
mod script;
mod services;
mod survey;
mod toolchain;
mod traceback;
mod unit;
mod unsupplied;

#[cfg(test)]
mod tests;

pub use language::Python;
