//! Gradescope: `submission_ID` folders, and who made them in `submission_metadata.yml`.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{Listing, dates};
use crate::intake::tree::Node;
use crate::model::{Member, StudentId};
use crate::text::{is_number, unless_blank};

const METADATA: &str = "submission_metadata.yml";

#[derive(Default)]
struct Details {
    /// Each one's `name`, `sid` and `email`.
    submitters: Vec<BTreeMap<String, String>>,
    created: Option<Timestamp>,
}

pub fn read(folder: &Node, entries: &[Node]) -> Listing {
    let mut listing = Listing::default();
    let text = entries.iter().find(|node| node.name() == METADATA).and_then(Node::text);
    // Without the metadata these are plain folders, whose names are their ids either way.
    let details = parse(&text.unwrap_or_default());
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
                let names: Vec<&str> =
                    members.iter().filter_map(|each| each.name.as_deref()).collect();
                identity.name = unless_blank(&names.join(", "));
                identity.members = members;
            }
        }
    }
    listing
}

/// Reads the few keys that we need by their indentation, and so skips `:history` and `:results`.
fn parse(yaml: &str) -> BTreeMap<String, Details> {
    let mut all: BTreeMap<String, Details> = BTreeMap::new();
    let (mut submission, mut section) = ("", "");
    for line in yaml.lines() {
        let text = line.trim_start();
        let indent = line.len() - text.len();
        let item = text.strip_prefix("- ");
        let Some((key, value)) = item.unwrap_or(text).trim_start_matches(':').split_once(':')
        else {
            continue;
        };
        if indent == 0 {
            submission = key;
            continue;
        }
        let details = all.entry(submission.to_owned()).or_default();
        if indent == 2 && item.is_none() {
            section = key;
            if key == "created_at" {
                details.created = scalar(value).as_deref().and_then(dates::absolute);
            }
        } else if section == "submitters" {
            details.submitters.extend(item.map(|_| BTreeMap::new()));
            if let Some((person, value)) = details.submitters.last_mut().zip(scalar(value)) {
                person.insert(key.to_owned(), value);
            }
        }
    }
    all
}

fn scalar(value: &str) -> Option<String> {
    let value = value.trim();
    let inside = |quote: char| value.strip_prefix(quote)?.strip_suffix(quote);
    match (inside('\''), inside('"')) {
        (Some(text), _) => unless_blank(&text.replace("''", "'")),
        (_, Some(text)) => unless_blank(&serde_json::from_str(value).unwrap_or(text.to_owned())),
        _ => unless_blank(value).filter(|text| text != "~" && text != "null"),
    }
}
