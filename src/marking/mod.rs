//! Every change that a marker can make, written once for the page and the command line.

mod comments;
mod decisions;
mod deductions;
mod file_choice;
mod group_comments;
mod history;
mod import;
mod markbook;
mod marker;
mod marks_sheet;
mod roster;
mod rubric;
mod settlements;
mod split;
mod undo;
mod work;

pub use comments::{CommentChoice, CommentEdit};
pub use decisions::{Exception, Overridden};
pub use file_choice::FileChoice;
pub use group_comments::holders_of;
pub use import::ImportSummary;
pub use markbook::Markbook;
pub use marker::{Marker, marker_name};
pub use roster::{NO_ROSTER, set_course_roster};
pub use rubric::RubricEdit;
pub use split::deal;
pub use work::WorkEdit;
