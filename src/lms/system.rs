//! What the grader needs to know about an LMS, or another way of laying out a class.

use jiff::tz::TimeZone;

use super::columns::IdColumns;
use super::listing::Listing;
use crate::prelude::*;
use crate::sheet::{Row, Sheet, SheetEdit};
use crate::unpack::Node;

pub struct Lms {
    /// For `--lms` and `--to`, and in saved results.
    pub id: &'static str,
    pub facts: DownloadFacts,
    /// Whether a folder's entries could be of this layout, for one whose names prove little.
    pub is_likely: fn(&[Node]) -> bool,
    /// Reads the entries of a folder, with the zone of times that have none.
    pub read: fn(&Node, &[Node], &TimeZone) -> Listing,
    /// Its download has a folder for everybody, even before anybody has handed anything in.
    pub lists_everybody: bool,
    pub gradebook: Option<GradebookFormat>,
}

impl PartialEq for Lms {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Lms {
    pub const USUAL: Self = Self {
        id: "",
        facts: DownloadFacts {
            untimed: Untimed::NotGiven,
            private_ids: false,
            unique_assignment: false,
            id_of: IdOf::Owner,
        },
        is_likely: |_| true,
        read: |_, _, _| Listing::default(),
        lists_everybody: false,
        gradebook: None,
    };
}

/// Where an LMS keeps students and marks in its gradebook file, and how it takes them back.
pub struct GradebookFormat {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// Completes "it is not a … gradebook; …".
    pub where_to_get_it: &'static str,
    pub how_to_upload: &'static str,
    pub is_header: fn(&Row) -> bool,
    /// For an LMS that translates its titles.
    pub header_by_place: fn(&[Row]) -> Option<usize>,
    /// Given the header.
    pub id_columns: fn(&Row) -> IdColumns,
    pub student: fn(&IdColumns, &Row) -> Option<Enrolled>,
    /// The item's name and its maximum as written, if the column at this index could take marks.
    pub item: fn(&Sheet, usize) -> Option<GradeItem<'_>>,
    /// Why the LMS would misread the file, or takes no numbers in it.
    pub objection: fn(&Sheet) -> Option<String>,
    /// Whether a group has one row, and not one for each member.
    pub lists_groups: fn(&Sheet) -> bool,
    /// The title of a column that says "no" where a mark cannot be changed.
    pub changeable_column: Option<&'static str>,
    /// It may write fifteen hundred as `1,500`.
    pub groups_thousands: bool,
    /// Whether the LMS itself writes rows that are longer than this header.
    pub has_long_rows: fn(&Row) -> bool,
    pub excused_mark: Option<&'static str>,
    /// A blank erases any mark that the LMS holds.
    pub blank_erases: bool,
    /// A student has one number in the download and the gradebook, so no other match will do.
    pub shares_ids: bool,
    /// Cuts the file down to what the LMS asks for.
    pub bare: Option<BareEdits>,
    /// Where a student's feedback goes in the archive; `None` if the LMS takes no archive.
    pub feedback_path: Option<fn(&FeedbackFile<'_>) -> Option<String>>,
    /// That place follows from their row. Otherwise it follows from the work, so a group has one.
    pub feedback_by_row: bool,
    /// Where the gradebook goes in that archive, for an LMS that takes the two together.
    pub path_in_archive: Option<fn(&Sheet) -> String>,
}

pub type GradeItem<'a> = (&'a str, Option<&'a str>);

/// Given the item's name, and each student's row with its new mark.
pub type BareEdits = fn(&Sheet, &str, &[(usize, Option<&str>)]) -> Vec<SheetEdit>;

impl GradebookFormat {
    pub const USUAL: Self = Self {
        name: "",
        aliases: &[],
        where_to_get_it: "",
        how_to_upload: "",
        is_header: |_| false,
        header_by_place: |_| None,
        id_columns: IdColumns::of,
        student: IdColumns::student,
        item: |_, _| None,
        objection: |_| None,
        lists_groups: |_| false,
        changeable_column: None,
        groups_thousands: true,
        has_long_rows: |_| false,
        excused_mark: None,
        blank_erases: false,
        shares_ids: false,
        bare: None,
        feedback_path: None,
        feedback_by_row: false,
        path_in_archive: None,
    };
}

/// One student's feedback, to be given a place.
pub struct FeedbackFile<'a> {
    pub name: &'a str,
    pub identity: &'a Identity,
    /// Their work came in a download from this same LMS.
    pub is_own_download: bool,
    pub row: &'a Enrolled,
    pub sheet: &'a Sheet,
    /// What the LMS calls the folder for feedback, where it translates that.
    pub folder: &'a str,
}

impl FeedbackFile<'_> {
    /// The folders down to their upload in the download, and its own name.
    pub fn downloaded_as(&self) -> impl Iterator<Item = &str> {
        self.identity.entry.split(['/', '\\'])
    }
}

pub fn one_name(text: &str) -> String {
    text.replace(|c: char| matches!(c, '/' | '\\') || c.is_control(), " ")
}
