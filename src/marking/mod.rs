//! Every change that a marker can make, written once for the page and the command line.

mod comments;
mod decisions;
mod deductions;
mod history;
mod import;
mod markbook;
mod marker;
mod marks_sheet;
mod roster;
mod rubric;
mod settlements;
mod split;
mod work;

pub use comments::{CommentEdit, FileChoice};
pub use decisions::{Exception, Overridden};
pub use import::ImportSummary;
pub use markbook::Markbook;
pub use marker::{Marker, marker_name};
pub use roster::{NO_ROSTER, set_course_roster};
pub use rubric::RubricEdit;
pub use split::deal;
pub use work::WorkEdit;
