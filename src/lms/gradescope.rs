//! Gradescope: `submission_ID` folders, and who made them in `submission_metadata.yml`.

use jiff::Timestamp;
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError};

use super::dates;
use super::listing::Listing;
use super::system::Lms;
use crate::prelude::*;
use crate::unpack::Node;

pub static GRADESCOPE: Lms =
    Lms { id: "gradescope", read: |folder, entries, _| read(folder, entries), ..Lms::USUAL };

const METADATA: &str = "submission_metadata.yml";

#[derive(Default)]
struct Details {
    /// Each one's `name`, `sid` and `email`.
    submitters: Vec<BTreeMap<String, String>>,
    created: Option<Timestamp>,
}

fn read(folder: &Node, entries: &[Node]) -> Listing {
    let mut listing = Listing::default();
    let mut details = BTreeMap::new();
    // Without the metadata these are plain folders, whose names are their ids either way.
    if let Some(node) = entries.iter().find(|node| node.name() == METADATA)
        && parse(&node.text().unwrap_or_default(), &mut details).is_err()
    {
        listing.unmatched.push((node.clone(), "it is damaged, so names and times may be missing"));
    }
    let number =
        folder.name().strip_prefix("assignment_").and_then(|id| id.strip_suffix("_export"));
    listing.assignment = number.map(String::from);
    for node in entries.iter().filter(|node| node.name() != METADATA) {
        if !node.is_folder || !node.name().strip_prefix("submission_").is_some_and(is_number) {
            listing.reject(node);
            continue;
        }
        let upload = listing.upload(node.name(), node.name(), node);
        upload.parts.push((node.clone(), String::new()));
        let Some(details) = details.get(node.name()) else { continue };
        let identity = &mut upload.identity;
        identity.submitted = details.created;
        let people = details.submitters.iter().map(|person| Member {
            id: StudentId(
                person.get("sid").or(person.get("email")).map_or(node.name(), |id| id).into(),
            ),
            name: person.get("name").cloned(),
        });
        match (&details.submitters[..], people.collect::<Vec<Member>>()) {
            ([person], mut only) => {
                Member { id: identity.id, name: identity.name } = only.remove(0);
                identity.username = person.get("email").cloned();
            }
            (_, members) => {
                let names = members.iter().filter_map(|each| each.name.as_deref()).join(", ");
                identity.name = unless_blank(&names);
                identity.members = members;
            }
        }
    }
    listing
}

/// Reads it as a stream, since the `:history` and `:results` that we skip can be huge.
fn parse(yaml: &str, all: &mut BTreeMap<String, Details>) -> Result<(), ScanError> {
    // For each open collection: whether it is a mapping, and its key that awaits a value.
    let mut open: Vec<(bool, Option<String>)> = Vec::new();
    let mut anchored: BTreeMap<usize, String> = BTreeMap::new();
    for event in Parser::new_from_str(yaml) {
        let (event, _) = event?;
        let path: Vec<&str> = open.iter().map(|(_, key)| key.as_deref().unwrap_or("")).collect();
        let value = match event {
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                if let [submission, "submitters", ""] = path[..] {
                    all.entry(submission.into()).or_default().submitters.push(BTreeMap::new());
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
            ([submission, "created_at"], Some(time)) => {
                all.entry((*submission).into()).or_default().created = dates::absolute(time);
            }
            ([submission, "submitters", "", key @ ("name" | "sid" | "email")], Some(value)) => {
                let person = all.get_mut(*submission).and_then(|it| it.submitters.last_mut());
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
