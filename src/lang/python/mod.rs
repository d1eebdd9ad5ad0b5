//! Python. A program is laid out by the names that its imports use, in the working folder of each
//! run, and is started there as a person would start it.

mod building;
mod checking;
mod imports;
mod interpreter;
mod language;
mod layout;
mod modules;
mod names;
mod outline;
mod profile;
mod script;
mod survey;
mod toolchain;
mod unit;

pub use language::Python;
