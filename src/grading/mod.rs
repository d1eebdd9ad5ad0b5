//! From work handed in to saved results: for a class, or for one student's own check.

mod aim;
mod alternatives;
mod check;
mod class;
mod fit;
mod merge;
mod save;
mod settle;
mod settled_work;
mod status;
mod watch;

pub use aim::{check_download, check_work, take_in_held_problems};
pub use alternatives::{Alternatives, alternatives};
pub use check::{CheckScope, CheckedWork, Checking, check_submission};
pub use class::{ClassRun, GradeOptions};
pub use fit::WorkSample;
pub use save::{Joining, Saved, refuse_mixing, republish, save};
pub use settle::{Choices, amended_settlement};
pub use status::{AssignmentStatus, ResultsStatus};
pub use watch::Watch;
