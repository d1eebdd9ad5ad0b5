//! From work handed in to saved results: for a class, or for one student's own check.

mod aim;
mod check;
mod class;
mod fit;
mod merge;
mod save;
mod settle;
mod status;
mod watch;

pub use aim::{check_download, check_work, take_in_held_problems};
pub use check::{CheckedWork, Checking, check_submission};
pub use class::{ClassRun, GradeOptions};
pub use fit::WorkSample;
pub use save::{Joining, Saved, refuse_mixing, republish, save};
pub use settle::{Choices, clear_settlement, settle_student};
pub use status::{AssignmentStatus, ResultsStatus};
pub use watch::Watch;
