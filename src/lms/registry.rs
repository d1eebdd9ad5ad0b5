//! The layouts that there are.

use jiff::tz::TimeZone;

pub use super::folders::{FILED_PROGRAMS, FOLDERS, GIT, PROGRAMS};
use super::listing::Listing;
use super::system::{GradebookFormat, Lms};
use super::{blackboard, brightspace, canvas, gradescope, moodle, sakai};
use crate::prelude::*;
use crate::unpack::Node;

/// In the order in which a download is tried against them: the strictest names first.
pub static SYSTEMS: [&Lms; 8] = [
    &brightspace::BRIGHTSPACE,
    &moodle::MOODLE,
    &blackboard::BLACKBOARD,
    &gradescope::GRADESCOPE,
    &sakai::SAKAI,
    &canvas::CANVAS,
    &GIT,
    &FOLDERS,
];

pub fn named(id: &str) -> Option<&'static Lms> {
    SYSTEMS.into_iter().find(|lms| lms.id == id)
}

/// Each with the id of its LMS.
pub fn gradebooks() -> impl Iterator<Item = (&'static str, &'static GradebookFormat)> {
    SYSTEMS.into_iter().filter_map(|lms| Some((lms.id, lms.gradebook.as_ref()?)))
}

/// The layout that `entries` evidently have, other than plain folders.
pub fn recognise(
    folder: &Node,
    entries: &[Node],
    zone: &TimeZone,
) -> Option<(&'static Lms, Listing)> {
    let likely = SYSTEMS.into_iter().filter(|lms| (lms.is_likely)(entries));
    let mut readings = likely.map(|lms| (lms, (lms.read)(folder, entries, zone)));
    readings.find(|(lms, listing)| listing.is_convincing() || lms.lists_everybody)
}

/// Gives a record that was saved without its downloads' facts the ones that it would have now.
pub fn fill_in_facts(record: &mut RunRecord) {
    for origin in &mut record.origins {
        origin.facts = origin.facts.or(named(&origin.layout).map(|lms| lms.facts));
    }
}
