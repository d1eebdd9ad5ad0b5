//! Moodle: folders named `Name_PARTICIPANT_assignsubmission_file`, or files with that prefix.

use super::Listing;
use crate::intake::tree::Node;
use crate::text::{is_number, unless_blank};

#[derive(Debug, PartialEq, Eq)]
pub struct Name<'a> {
    pub person: &'a str,
    pub participant: &'a str,
    /// Such as `file` or `onlinetext`.
    pub plugin: &'a str,
    /// Empty for a folder.
    pub file: &'a str,
}

pub fn parse(name: &str) -> Option<Name<'_>> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    // The default team has no number, so its name must serve.
    let unnumbered = who.trim_end_matches('_');
    let (person, participant) =
        who.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((unnumbered, unnumbered));
    (!participant.is_empty()).then_some(Name { person, participant, plugin, file })
}

pub fn read(entries: &[Node]) -> Listing {
    let mut listing = Listing::default();
    for node in entries {
        let Some(name) = parse(node.name()) else {
            listing.reject(node);
            continue;
        };
        let upload = listing.upload(name.participant, name.participant, node);
        upload.identity.name = unless_blank(name.person).filter(|name| name != "Participant");
        let under = if name.file.is_empty() && !node.is_folder { node.name() } else { name.file };
        let parts = if name.plugin == "file" { &mut upload.parts } else { &mut upload.typed };
        parts.push((node.clone(), under.to_owned()));
    }
    listing
}
