//! The facts about a language that need no code.

use super::lexer::Syntax;
use super::settings::SettingKey;
use crate::paths;

pub struct Profile {
    /// In results and on the command line.
    pub id: &'static str,
    /// For people.
    pub name: &'static str,
    /// Of its sources, the usual one first.
    pub extensions: &'static [&'static str],
    /// Other text that its build reads.
    pub project_files: &'static [&'static str],
    /// What a problem's `libraries` may hold: sources, and compiled code.
    pub library_endings: &'static [&'static str],
    /// Of compiled code, which is never unpacked.
    pub built_endings: &'static [&'static str],
    /// Patterns between spaces: `NAME`, `*.ENDING`, `FOLDER/`, and `FOLDER/NAME` for what gives
    /// a whole folder away.
    pub clutter: &'static [(Clutter, &'static str)],
    /// Text that nearly every program's entry has.
    pub main_sign: Option<&'static str>,
    /// Its programs win over those in other languages beside them, as they did when it was among
    /// the only ones graded.
    pub has_precedence: bool,
    /// What it takes in `[languages.ID]`.
    pub settings: &'static [SettingKey],
    pub syntax: Syntax,
    /// Those that choose its toolchain, which a cluster's jobs must be given.
    pub variables: &'static [&'static str],
    /// The file name and text of a program that adds two numbers, for a new course.
    pub starter: Option<(&'static str, &'static str)>,
    /// Defines the shell functions `install_ID` and `use_ID` for Gradescope's Ubuntu.
    pub gradescope_script: &'static str,
    pub gradescope_release: Option<ReleaseFlag>,
}

/// An option of `grader gradescope`. The script gets its value in a variable of the same name.
pub struct ReleaseFlag {
    pub name: &'static str,
    pub help: &'static str,
    pub default: &'static str,
    pub oldest: i64,
}

impl Profile {
    pub fn is_source(&self, path: &str) -> bool {
        self.extensions.contains(&&*paths::ending(path))
    }

    /// Text that its build reads.
    pub fn is_code(&self, path: &str) -> bool {
        self.is_source(path) || self.project_files.contains(&paths::file_name(path))
    }

    pub fn shows_a_main(&self, text: &str) -> bool {
        self.main_sign.is_some_and(|sign| text.contains(sign))
    }

    /// Whether a file's name says that it is, or once was, this language's code.
    pub fn is_suggested_by(&self, path: &str) -> bool {
        let name = paths::file_name(path).to_lowercase();
        let mut endings = (name.split('.').skip(1))
            .filter_map(|it| it.split(|c: char| !c.is_alphabetic()).next());
        endings
            .any(|ending| self.extensions.contains(&ending) || self.built_endings.contains(&ending))
    }

    /// The kind of clutter that `name` is, and whether its whole `parent` folder is too.
    pub fn clutter(&self, parent: &str, name: &str, is_file: bool) -> Option<(Clutter, bool)> {
        let ending = name.rsplit_once('.').filter(|_| is_file).map_or("", |(_, ending)| ending);
        let matches = |pattern: &str| match pattern.split_once('/') {
            Some((folder, "")) => (!is_file && name == folder).then_some(false),
            Some(both) => (both == (parent, name)).then_some(true),
            None => {
                let by_ending =
                    pattern.strip_prefix("*.").map(|it| it.eq_ignore_ascii_case(ending));
                by_ending.unwrap_or(pattern == name).then_some(false)
            }
        };
        (self.clutter.iter())
            .find_map(|(kind, patterns)| Some((*kind, patterns.split(' ').find_map(matches)?)))
    }
}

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
    /// An environment, in whose folders beginners save their work too.
    Packages,
    /// With its description.
    Other(&'static str),
}

impl Clutter {
    /// It may be all that is left of a program whose source was not handed in.
    pub fn may_be_work(self) -> bool {
        matches!(self, Self::Backup | Self::BuildOutput | Self::Packages)
    }

    pub fn description(self) -> Option<&'static str> {
        Some(match self {
            Self::VersionControl => return None,
            Self::System => "files added by macOS or Windows",
            Self::Backup => "editor backups",
            Self::BuildOutput => "build output, since the sources are compiled afresh",
            Self::Ide => "IDE and project files",
            Self::BuildSettings => "build settings, since everybody is built the same way",
            Self::Packages => "installed packages, since the course's are used",
            Self::Other(description) => description,
        })
    }
}
