//! Takes marks and feedback back to the LMS, in its own files.

mod column;
mod feedback;
mod matching;
mod plan;
mod upload;

pub use feedback::Feedback;
pub use matching::parse_matches;
pub use plan::{ExportPlan, Filling, MarkChange, PlannedMark};
pub use upload::Destination;
