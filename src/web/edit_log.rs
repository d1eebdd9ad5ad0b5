//! What each of the page's latest edits changed, by the name that the page gave it.

use std::collections::VecDeque;

use crate::store::marks::MarksChange;

const MOST_EDITS: usize = 1000;

/// The latest comes first.
#[derive(Default)]
pub struct EditLog(VecDeque<(String, Vec<MarksChange>)>);

impl EditLog {
    pub fn changes(&self, name: &str) -> Option<&[MarksChange]> {
        self.0.iter().find(|(each, _)| each == name).map(|(_, changes)| &changes[..])
    }

    pub fn add(&mut self, name: String, changes: Vec<MarksChange>) -> &[MarksChange] {
        self.0.push_front((name, changes));
        self.0.truncate(MOST_EDITS);
        &self.0[0].1
    }
}
