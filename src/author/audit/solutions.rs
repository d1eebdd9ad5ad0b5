//! A problem's known solutions: `right/`, `wrong/`, and the bugs that `wrong/bugs.toml` describes.
//! Or they are filed by verdict, as in a Kattis package.

use super::filing::{ACCEPTED, Filing, WRONG};
use crate::config::TomlFile;
use crate::intake;
use crate::paths::sorted_entries;
use crate::prelude::*;

const FORMAT: u32 = 1;
const BUGS_FILE: &str = "bugs.toml";
/// Files that may lie among the solutions without being one.
const NOTES: [&str; 4] = ["md", "txt", "toml", "class"];

pub struct KnownSolution {
    pub name: String,
    /// Or why it could not be made.
    pub submission: Result<Submission, String>,
    pub filing: Option<&'static Filing>,
}

#[derive(Default)]
pub struct Solutions {
    pub right: Vec<KnownSolution>,
    pub wrong: Vec<KnownSolution>,
    /// Folders whose names say nothing that is known.
    pub unknown: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BugsFile {
    #[serde(default, rename = "bug")]
    bugs: Vec<Bug>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Bug {
    name: String,
    /// An entry of `right/`.
    base: String,
    edits: Vec<Replacement>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Replacement {
    find: String,
    replace: String,
}

impl Solutions {
    pub fn load(folder: &Path) -> Result<Self> {
        let (right, wrong) = (folder.join("right"), folder.join("wrong"));
        if !right.is_dir() && !wrong.is_dir() {
            if folder.join(ACCEPTED.folder).is_dir() {
                return Self::by_verdict(folder);
            }
            let cause = "there is no right/, wrong/ or accepted/ folder here; make them, or correct `solutions`";
            return Err(Error::in_file(folder, cause));
        }
        let bugs_file = wrong.join(BUGS_FILE);
        let (right, mut wrong) = (entries(&right, None)?, entries(&wrong, None)?);
        if bugs_file.exists() {
            for bug in TomlFile::read(&bugs_file, FORMAT)?.parse::<BugsFile>()?.bugs {
                let name = visible(&bug.name);
                if wrong.iter().any(|known| known.name == name) {
                    let cause = format!("two wrong solutions are named `{name}`; rename one");
                    return Err(Error::in_file(&bugs_file, cause));
                }
                wrong.push(KnownSolution { name, submission: bug.apply(&right), filing: None });
            }
        }
        Ok(Self { right, wrong, unknown: Vec::new() })
    }

    fn by_verdict(folder: &Path) -> Result<Self> {
        let filed = |filing: &'static Filing| entries(&folder.join(filing.folder), Some(filing));
        let mut wrong: Vec<_> = WRONG.iter().map(filed).flatten_ok().try_collect()?;
        let shared: HashSet<_> = wrong.iter().map(|it| it.name.clone()).duplicates().collect();
        for known in wrong.iter_mut().filter(|it| shared.contains(&it.name)) {
            known.name = format!("{}/{}", known.filing.map_or("", |it| it.folder), known.name);
        }
        let folders = sorted_entries(folder).map_err(in_file(folder))?;
        let names = folders.iter().filter(|it| it.is_dir()).filter_map(|it| it.file_name());
        let is_known = |name: &str| WRONG.iter().chain([&ACCEPTED]).any(|it| it.folder == name);
        let unknown = names.map(|it| visible(it.as_encoded_bytes()));
        let unknown = unknown.filter(|name| !is_known(name) && !name.starts_with('.')).collect();
        Ok(Self { right: filed(&ACCEPTED)?, wrong, unknown })
    }
}

impl KnownSolution {
    pub fn at(path: &Path, filing: Option<&'static Filing>) -> Self {
        Self {
            name: visible(path.file_name().unwrap_or_default().as_encoded_bytes()),
            submission: intake::load_one(path, &[]).map_err(|error| error.to_string()),
            filing,
        }
    }
}

fn entries(folder: &Path, filing: Option<&'static Filing>) -> Result<Vec<KnownSolution>> {
    Ok(programs_in(folder)?.iter().map(|path| KnownSolution::at(path, filing)).collect())
}

/// The entries of a folder in which each file or folder is one program.
pub fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let is_program = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_note =
            path.is_file() && NOTES.iter().any(|ending| name.ends_with(&format!(".{ending}")));
        !name.starts_with('.') && !is_note
    };
    Ok(sorted_entries(folder).map_err(in_file(folder))?.into_iter().filter(is_program).collect())
}

impl Bug {
    fn apply(&self, right: &[KnownSolution]) -> Result<Submission, String> {
        let base = right.iter().find(|known| known.name == self.base).ok_or_else(|| {
            let hint = suggestion(&self.base, right.iter().map(|known| known.name.as_str()));
            format!("its base, `{}`, is not in right/{hint}", self.base)
        })?;
        let mut submission = base.submission.clone()?;
        for Replacement { find, replace } in &self.edits {
            let texts = submission.files.values_mut().filter_map(|bytes| {
                let text = unix_newlines(str::from_utf8(bytes).ok()?).into_owned();
                text.contains(find).then_some((bytes, text))
            });
            let mut texts: Vec<_> = texts.collect();
            let matches: usize = texts.iter().map(|(_, text)| text.matches(find).count()).sum();
            let Some((bytes, text)) = texts.pop().filter(|_| matches == 1) else {
                let find = visible(&*clip(find, 60));
                let base = &self.base;
                return Err(format!("`{find}` must occur once in {base}, not {matches} times"));
            };
            *bytes = text.replace(find, replace).into_bytes().into();
        }
        Ok(submission)
    }
}
