//! From work handed in to saved results: for a class, or for one student's own check.

mod check;
mod class;
mod merge;
mod save;
mod settle;
mod watch;

pub use check::{Checking, check_submission};
pub use class::{ClassRun, GradeOptions};
pub use save::{Joining, Saved, refuse_mixing, republish, save};
pub use settle::{Choices, clear_settlement, settle_student};
pub use watch::Watch;
