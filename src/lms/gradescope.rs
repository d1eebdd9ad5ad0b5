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
    let metadata = entries.iter().find(|node| node.name() == METADATA);
    let text = metadata.and_then(Node::text).unwrap_or_default();
    // Ruby writes some test output in ways that YAML forbids. So each submission is read alone,
    // and only as far as it can be: its people and its time come first.
    let starts = text.match_indices("\nsubmission_").map(|(at, _)| at + 1);
    let mut is_damaged = false;
    for (start, end) in [0].into_iter().chain(starts).chain([text.len()]).tuple_windows() {
        let (yaml, mut found) = (&text[start..end], Details::default());
        is_damaged |= parse(yaml, &mut found).is_err() && found.created.is_none();
        details.insert(yaml.split(':').next(), found);
    }
    let damage = "it is damaged, so names and times may be missing";
    listing.unmatched.extend(metadata.filter(|_| is_damaged).map(|node| (node.clone(), damage)));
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
        let Some(details) = details.get(&Some(node.name())) else { continue };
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
