//! What a download holds, and what reading one takes.

use std::io::{self, Read};

use crate::prelude::*;
use crate::sheet::{Row, Sheet};
use crate::unpack::limits::MIB;
use crate::unpack::{Node, Refusal};

/// The most that is kept of one of the LMS's own files.
pub const OWN_FILE: u64 = 64 * MIB;

pub const OTHER_ASSIGNMENT: &str = "it was handed in for another assignment";

/// What one student handed in at one time.
pub struct Upload {
    pub identity: Identity,
    /// Each folder or file, and the path that it takes in the submission.
    pub parts: Vec<(Node, String)>,
    /// What was typed into the LMS. It is looked at only where no file came with it.
    pub typed: Vec<(Node, String)>,
    /// Why the parts may not be the student's own work.
    pub doubt: Option<Explanation>,
}

#[derive(Default)]
pub struct Listing {
    /// By whatever the files of one upload have in common.
    pub uploads: BTreeMap<String, Upload>,
    pub assignment: Option<String>,
    /// Entries that are no student's work, each with the reason.
    pub unmatched: Vec<(Node, &'static str)>,
    /// Where they are not those of the LMS's usual downloads.
    pub facts: Option<DownloadFacts>,
    /// Why one of the LMS's own files cannot be read whole, which stops the run.
    pub unreadable: Option<String>,
}

impl Listing {
    /// The upload filed under `key`, which starts with `node` if it is new.
    pub fn upload(&mut self, key: &str, id: &str, node: &Node) -> &mut Upload {
        self.uploads.entry(key.to_owned()).or_insert_with(|| Upload {
            identity: Identity::new(id, &node.entry),
            parts: Vec::new(),
            typed: Vec::new(),
            doubt: None,
        })
    }

    /// What `read` keeps of one of the LMS's own files; nothing, if it is unreadable.
    pub fn keep(&mut self, node: &Node, read: fn(&mut dyn Read) -> io::Result<Vec<u8>>) -> Vec<u8> {
        let mut bytes = Vec::new();
        let why = match node.stream(&mut |content| read(content).map(|kept| bytes = kept)) {
            Ok(()) if bytes.len() as u64 <= OWN_FILE => return bytes,
            Ok(()) => over_limit(),
            Err(Refusal::File(why) | Refusal::Said(why)) => why,
            Err(Refusal::Scratch(cause)) => format!("cannot be read ({cause})"),
        };
        self.unreadable.get_or_insert(format!("{} {why}", shown(&node.entry)));
        Vec::new()
    }

    pub fn text(&mut self, node: &Node) -> String {
        decode_lines(&self.keep(node, up_to_limit))
    }

    /// The table in `bytes`, which are `node`'s, if `header` finds one.
    pub fn sheet(
        &mut self,
        node: &Node,
        bytes: &[u8],
        header: fn(&[Row]) -> Option<usize>,
    ) -> Option<Sheet> {
        Sheet::parse(Path::new(&node.entry), bytes, header).unwrap_or_else(|why| {
            self.unreadable.get_or_insert(why.to_string());
            None
        })
    }

    /// Gives ids of their own to members who are known by one and the same name.
    pub fn tell_namesakes_apart(&mut self) {
        let members = self.uploads.values().flat_map(|upload| &upload.identity.members);
        let uses = grouped(members.map(|member| (member.id.clone(), ())));
        let mut taken = BTreeSet::new();
        for Upload { identity, .. } in self.uploads.values_mut() {
            let is_shared = |member: &&mut Member| member.private_id && uses[&member.id].len() > 1;
            for member in identity.members.iter_mut().filter(is_shared) {
                let id = format!("{} of {}", member.id, identity.id);
                member.id.0 = free_name(&id, |id| taken.insert(id.clone()));
            }
        }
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

/// All of `content`, or one byte more than [`OWN_FILE`] to show that there is too much.
pub fn up_to_limit(content: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    content.take(OWN_FILE + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// Completes a sentence that starts with a file's name.
pub fn over_limit() -> String {
    format!("is over the limit of {} MiB", OWN_FILE / MIB)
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
