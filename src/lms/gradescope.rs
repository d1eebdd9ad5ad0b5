//! Gradescope: `submission_ID` folders, and who made them in `submission_metadata.yml`.

use std::io::{self, BufRead, BufReader, Read};

use jiff::Timestamp;
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError};

use super::dates;
use super::listing::{Listing, OWN_FILE};
use super::system::Lms;
use crate::prelude::*;
use crate::unpack::Node;

pub static GRADESCOPE: Lms =
    Lms { id: "gradescope", read: |folder, entries, _| read(folder, entries), ..Lms::USUAL };

const METADATA: &str = "submission_metadata.yml";
/// A field of more bytes than this, other than `:submitters`, is test output or history.
const LONG_FIELD: usize = 1024;

#[derive(Default)]
struct Details {
    /// Each one's `name`, `sid` and `email`.
    submitters: Vec<BTreeMap<String, String>>,
    created: Option<Timestamp>,
}

fn read(folder: &Node, entries: &[Node]) -> Listing {
    let mut listing = Listing::default();
    let number =
        folder.name().strip_prefix("assignment_").and_then(|id| id.strip_suffix("_export"));
    listing.assignment = number.map(String::from);
    for node in entries.iter().filter(|node| node.name() != METADATA) {
        if !node.is_folder || !node.name().strip_prefix("submission_").is_some_and(is_number) {
            listing.reject(node);
            continue;
        }
        listing.upload(node.name(), node.name(), node).parts.push((node.clone(), String::new()));
    }
    // Without the metadata these are plain folders, whose names are their ids either way.
    let metadata = entries.iter().find(|node| node.name() == METADATA);
    let Some(metadata) = metadata.filter(|_| !listing.uploads.is_empty()) else { return listing };
    let text = decode_lines(&listing.keep(metadata, without_long_fields));
    let (details, mut is_damaged) = parse_each(&text);
    let people = details.values().flat_map(|details| &details.submitters);
    let emails = grouped(people.filter_map(|it| Some((it.get("sid")?, it.get("email")?))));
    // Students type their own ids, so several may have `0` or `none`.
    let is_own = |sid: &&String| emails.get(sid).is_none_or(|emails| emails.iter().all_equal());
    let member = |person: &BTreeMap<String, String>| {
        let mut ids = person.get("sid").filter(is_own).into_iter().chain(person.get("email"));
        let name = person.get("name");
        match ids.next() {
            Some(id) => {
                Member { aliases: ids.cloned().collect(), ..Member::new(id, name.cloned()) }
            }
            None => Member::named(name.map_or("unnamed", |name| name)),
        }
    };
    for (folder, upload) in &mut listing.uploads {
        let Some(details) = details.get(&**folder) else {
            is_damaged = true;
            continue;
        };
        let identity = &mut upload.identity;
        identity.submitted = details.created;
        let names = details.submitters.iter().filter_map(|person| person.get("name"));
        identity.name = unless_blank(&names.into_iter().join(", "));
        match &details.submitters[..] {
            [person] => {
                identity.username = person.get("email").cloned();
                if let Member { id, private_id: false, .. } = member(person) {
                    identity.id = id;
                }
            }
            several => identity.members = several.iter().map(member).collect(),
        }
    }
    listing.tell_namesakes_apart();
    if is_damaged {
        let why = "it is damaged or cut short, so names and times may be missing";
        listing.unmatched.push((metadata.clone(), why));
    }
    listing
}

/// The file without each submission's results and history, which can run to gigabytes.
fn without_long_fields(content: &mut dyn Read) -> io::Result<Vec<u8>> {
    let (mut content, mut kept, mut piece) = (BufReader::new(content), Vec::new(), Vec::new());
    // Where the present field starts in `kept`, if it is one that may be dropped.
    let (mut unwanted, mut is_dropped, mut starts_line) = (None, false, true);
    while kept.len() as u64 <= OWN_FILE {
        piece.clear();
        if content.by_ref().take(1 << 16).read_until(b'\n', &mut piece)? == 0 {
            break;
        }
        let is_field = piece.starts_with(b"  :");
        if starts_line && (is_field || piece.starts_with(b"submission_")) {
            unwanted = (is_field && !piece.starts_with(b"  :submitters:")).then_some(kept.len());
            is_dropped = false;
        }
        starts_line = piece.ends_with(b"\n");
        if !is_dropped {
            kept.extend(&piece);
        }
        if let Some(start) = unwanted.filter(|start| kept.len() - start > LONG_FIELD) {
            kept.truncate(start);
            is_dropped = true;
        }
    }
    Ok(kept)
}

/// Ruby writes some test output in ways that YAML forbids. So each submission is read alone, and
/// only as far as it can be: its people and its time come first. Also says whether any were lost.
fn parse_each(text: &str) -> (BTreeMap<&str, Details>, bool) {
    let (mut details, mut is_damaged) = (BTreeMap::new(), false);
    let starts = text.match_indices("\nsubmission_").map(|(at, _)| at + 1);
    for (start, end) in [0].into_iter().chain(starts).chain([text.len()]).tuple_windows() {
        let (yaml, mut found) = (&text[start..end], Details::default());
        is_damaged |= parse(yaml, &mut found).is_err() && found.created.is_none();
        details.insert(yaml.split(':').next().unwrap_or(yaml), found);
    }
    (details, is_damaged)
}

/// Reads it as a stream, to keep what comes before an error.
fn parse(yaml: &str, details: &mut Details) -> Result<(), ScanError> {
    // For each open collection: whether it is a mapping, and its key that awaits a value.
    let mut open: Vec<(bool, Option<String>)> = Vec::new();
    let mut anchored: BTreeMap<usize, String> = BTreeMap::new();
    for event in Parser::new_from_str(yaml) {
        let (event, _) = event?;
        let path: Vec<&str> = open.iter().map(|(_, key)| key.as_deref().unwrap_or("")).collect();
        let value = match event {
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                if let [_, "submitters", ""] = path[..] {
                    details.submitters.push(BTreeMap::new());
                }
                open.push((matches!(event, Event::MappingStart(..)), None));
                continue;
            }
            Event::Scalar(text, ScalarStyle::Plain, ..) if ["~", "null"].contains(&&*text) => None,
            Event::Scalar(text, _, 0, _) => unless_blank(&text),
            Event::Scalar(text, _, anchor, _) => {
                unless_blank(anchored.entry(anchor).or_insert(text.into()))
            }
            Event::Alias(anchor) => anchored.get(&anchor).cloned(),
            _ => {
                open.pop();
                open.iter_mut().rev().take(1).for_each(|(_, key)| *key = None);
                continue;
            }
        };
        match (&path[..], &value) {
            ([_, "created_at"], Some(time)) => details.created = dates::absolute(time),
            ([_, "submitters", "", key @ ("name" | "sid" | "email")], Some(value)) => {
                let person = details.submitters.last_mut();
                person.into_iter().for_each(|it| drop(it.insert((*key).into(), value.clone())));
            }
            _ => {}
        }
        if let Some((true, key)) = open.last_mut() {
            *key = key.is_none().then(|| value.unwrap_or_default().trim_start_matches(':').into());
        }
    }
    Ok(())
}
