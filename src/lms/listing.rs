//! What a download holds, and what reading one takes.

use crate::prelude::*;
use crate::unpack::Node;

/// What one student handed in at one time.
pub struct Upload {
    pub identity: Identity,
    /// Each folder or file, and the path that it takes in the submission.
    pub parts: Vec<(Node, String)>,
    /// What was typed into the LMS. It is looked at only where no file came with it.
    pub typed: Vec<(Node, String)>,
}

#[derive(Default)]
pub struct Listing {
    /// By whatever the files of one upload have in common.
    pub uploads: BTreeMap<String, Upload>,
    pub assignment: Option<String>,
    /// Entries that are no student's work, each with the reason.
    pub unmatched: Vec<(Node, &'static str)>,
}

impl Listing {
    /// The upload filed under `key`, which starts with `node` if it is new.
    pub fn upload(&mut self, key: &str, id: &str, node: &Node) -> &mut Upload {
        self.uploads.entry(key.to_owned()).or_insert_with(|| Upload {
            identity: Identity::new(id, &node.entry),
            parts: Vec::new(),
            typed: Vec::new(),
        })
    }

    pub fn reject(&mut self, node: &Node) {
        self.unmatched.push((node.clone(), "its name does not follow the download's pattern"));
    }

    /// The uploads outnumber the strays that could be students in a plain folder.
    pub fn is_convincing(&self) -> bool {
        let strays = self.unmatched.iter().filter(|(node, _)| node.is_folder || node.is_archive());
        !self.uploads.is_empty() && self.uploads.len() >= strays.count()
    }
}

/// `Name (id)` as its two parts.
pub fn name_and_id(text: &str) -> Option<(&str, &str)> {
    let (name, id) = text.trim().strip_suffix(')')?.rsplit_once('(')?;
    (!id.is_empty()).then(|| (name.trim(), id))
}

/// The rows of a CSV file, however many fields each has.
pub fn rows(text: &str, separator: u8) -> Vec<csv::StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator);
    reader.from_reader(text.as_bytes()).into_records().flatten().collect()
}

/// The start that all of `names` share, up to its last `separator`.
pub fn shared_start<'a>(
    names: impl IntoIterator<Item = &'a str>,
    separator: char,
) -> Option<&'a str> {
    let shared = names.into_iter().reduce(|shared, name| {
        let same = shared.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
        &shared[..shared.floor_char_boundary(same)]
    })?;
    shared.rsplit_once(separator).map(|(start, _)| start)
}
