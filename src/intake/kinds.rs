//! What a file is, going by its path.

use crate::paths::{ending, file_name};

/// What tools leave beside a student's work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clutter {
    /// Too ordinary to mention.
    VersionControl,
    System,
    Backup,
    BuildOutput,
    Ide,
    BuildSettings,
    ModuleInfo,
}

impl Clutter {
    /// It may be all that is left of a program whose source was not handed in.
    pub fn may_be_work(self) -> bool {
        matches!(self, Self::Backup | Self::BuildOutput)
    }

    pub fn description(self) -> Option<&'static str> {
        Some(match self {
            Self::VersionControl => return None,
            Self::System => "files added by macOS or Windows",
            Self::Backup => "editor backups",
            Self::BuildOutput => "build output, since the sources are compiled afresh",
            Self::Ide => "IDE and project files",
            Self::BuildSettings => "build settings, since everybody is built the same way",
            Self::ModuleInfo => "module declarations, since programs run on the class path",
        })
    }
}

/// The kind of clutter, and the start of `path` that makes it so.
pub fn clutter(path: &str, is_folder: bool) -> Option<(Clutter, &str)> {
    let mut parent = "";
    let mut end = 0;
    for part in path.split('/') {
        end += part.len();
        let is_file = end == path.len() && !is_folder;
        let found = match part {
            "__MACOSX" | ".DS_Store" | "Thumbs.db" | "desktop.ini" => Some(Clutter::System),
            ".svn" | ".hg" => Some(Clutter::VersionControl),
            ".cargo" | "rust-toolchain" | "rust-toolchain.toml" => Some(Clutter::BuildSettings),
            _ if part.starts_with("._") => Some(Clutter::System),
            _ if part.starts_with(".git") => Some(Clutter::VersionControl),
            // A Java package may be called `target`, so only what Cargo puts there counts.
            "debug" | "release" | "doc" | "tmp" | "package" | "flycheck0" | "rust-analyzer"
            | "CACHEDIR.TAG" | ".rustc_info.json"
                if parent == "target" =>
            {
                return Some((Clutter::BuildOutput, &path[..end - part.len() - 1]));
            }
            _ if is_file => cluttering_file(part),
            "nbproject" | "node_modules" => Some(Clutter::Ide),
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
    match (name, ending(name).as_str()) {
        ("module-info.java", _) => Some(Clutter::ModuleInfo),
        (_, "class") => Some(Clutter::BuildOutput),
        (_, "bak" | "swp" | "orig" | "bk") => Some(Clutter::Backup),
        _ if name.ends_with('~') || name.starts_with(".#") => Some(Clutter::Backup),
        _ if name.starts_with('#') && name.ends_with('#') => Some(Clutter::Backup),
        (_, "iml" | "drjava" | "pjt" | "bluej" | "ctxt" | "classpath" | "project" | "gpj") => {
            Some(Clutter::Ide)
        }
        _ => None,
    }
}

pub fn is_java(path: &str) -> bool {
    ending(path) == "java"
}

pub fn is_rust(path: &str) -> bool {
    ending(path) == "rs"
}

pub fn is_source(path: &str) -> bool {
    is_java(path) || is_rust(path)
}

pub fn is_jar(path: &str) -> bool {
    ending(path) == "jar"
}

/// Text that a compiler or Cargo reads.
pub fn is_code(path: &str) -> bool {
    is_source(path) || matches!(file_name(path), "Cargo.toml" | "Cargo.lock")
}

/// Meant for a person to read, though it may be a zip inside.
pub fn is_document(path: &str) -> bool {
    const ENDINGS: &str = "pdf doc docx odt rtf pages xls xlsx ods numbers ppt pptx odp key epub \
                           xps vsdx png jpg jpeg gif heic bmp webp mp4 mov";
    let ending = ending(path);
    ENDINGS.split(' ').any(|each| each == ending)
}

/// A built program or library, though it may be a zip inside.
pub fn is_built(path: &str) -> bool {
    matches!(ending(path).as_str(), "jar" | "war" | "jmod" | "apk" | "exe" | "class" | "rlib")
}
