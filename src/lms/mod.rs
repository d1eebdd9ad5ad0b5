//! The systems that a class's work comes from, and that its marks go back to.
//!
//! Each is one file or folder that fills in an [`Lms`], and one entry in the registry.

mod blackboard;
mod brightspace;
mod canvas;
mod classroom;
mod columns;
mod dates;
#[cfg(test)]
mod download_tests;
mod folders;
mod gradebook;
mod gradescope;
mod listing;
mod moodle;
mod registry;
mod sakai;
mod system;
#[cfg(test)]
mod tests;

pub use gradebook::{LmsSheet, MarkColumn, read_roster};
pub use listing::{Listing, Upload};
pub use registry::*;
pub use sakai::FEEDBACK_FOLDER;
pub use system::{BareEdits, FeedbackFile, GradebookFormat, Lms};
