//! JUnit's tests: listed from their sources, built with each submission, and run by JUnit itself.

mod blame;
mod build;
mod feedback;
mod hiding;
mod installed;
mod jvm;
mod listing;
mod marking;
mod mending;
mod plain;
mod references;
mod resources;
mod rows;
mod run;
mod selector;
mod sources;
mod tree;
mod vocabulary;

pub use build::build;
pub use hiding::without;
pub use installed::InstalledFrameworks;
pub use listing::{check_inherited, list};
pub use resources::add_resources;
pub use run::install;
pub use vocabulary::as_compiled;
