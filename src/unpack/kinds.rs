//! What a file is, going by its path.

use crate::lang::{Clutter, profiles};
use crate::paths::{ending, is_backup, is_system_clutter};

/// The kind of clutter, and the start of `path` that makes it so.
pub fn clutter(path: &str, is_folder: bool) -> Option<(Clutter, &str)> {
    let mut parent = "";
    let mut end = 0;
    for part in path.split('/') {
        end += part.len();
        let is_file = end == path.len() && !is_folder;
        let found = match part {
            ".svn" | ".hg" => Some(Clutter::VersionControl),
            _ if is_system_clutter(part) => Some(Clutter::System),
            _ if part.starts_with(".git") => Some(Clutter::VersionControl),
            _ if let Some((kind, with_parent)) =
                profiles().find_map(|it| it.clutter(parent, part, is_file)) =>
            {
                return Some((kind, &path[..if with_parent { end - part.len() - 1 } else { end }]));
            }
            _ if is_file => cluttering_file(part),
            "node_modules" => Some(Clutter::Ide),
            _ => part.starts_with('.').then_some(Clutter::Ide),
        };
        if let Some(kind) = found {
            return Some((kind, &path[..end]));
        }
        parent = part;
        end += 1;
    }
    None
}

fn cluttering_file(name: &str) -> Option<Clutter> {
    match ending(name).as_str() {
        _ if is_backup(name) => Some(Clutter::Backup),
        "iml" | "project" => Some(Clutter::Ide),
        _ => None,
    }
}

/// Meant for a person to read, though it may be a zip inside.
pub fn is_document(path: &str) -> bool {
    const ENDINGS: &str = "pdf doc docx odt rtf pages xls xlsx ods numbers ppt pptx odp key epub \
                           xps vsdx png jpg jpeg gif heic bmp webp mp4 mov";
    let ending = ending(path);
    ENDINGS.split(' ').any(|each| each == ending)
}

/// Named as plain text for a person to read.
pub fn is_prose(path: &str) -> bool {
    matches!(&*ending(path), "txt" | "md")
}
