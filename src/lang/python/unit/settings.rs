//! The course's own pytest settings, as far as they decide which tests there are.

use wildmatch::WildMatch;

use super::names::folders_above;
use crate::paths;
use crate::prelude::*;

/// In the order in which pytest looks for them, each with the start of its section.
pub const FILES: [(&str, &str); 5] = [
    ("pytest.toml", "[pytest]"),
    ("pytest.ini", "[pytest]"),
    ("pyproject.toml", "[tool.pytest"),
    ("tox.ini", "[pytest]"),
    ("setup.cfg", "[tool:pytest]"),
];

#[derive(Default)]
pub struct PytestSettings {
    pub path: Option<String>,
    section: String,
}

impl PytestSettings {
    /// Those that apply to the file at `path`.
    pub fn of(path: &str, files: &FileSet) -> Self {
        let read = |(folder, (name, heading)): (&str, (&str, &str))| {
            let path = paths::join(folder, name);
            let text = decode_lines(files.get(&RelPath::new(&path)?)?);
            let (_, rest) = text.split_once(heading)?;
            let lines = rest.lines().skip(1).take_while(|line| !line.starts_with('['));
            Some(Self {
                path: Some(path),
                section: lines.map(|line| format!("{line}\n")).collect(),
            })
        };
        folders_above(path).cartesian_product(FILES).find_map(read).unwrap_or_default()
    }

    /// The words of a setting, in either of pytest's formats.
    pub fn words(&self, key: &str) -> Vec<&str> {
        let value = |line| str::strip_prefix(line, key)?.trim_start().strip_prefix(['=', ':']);
        let mut lines = self.section.lines().skip_while(|line| value(line).is_none());
        let first = lines.next().and_then(value);
        let all = first.into_iter().chain(lines.take_while(|it| it.starts_with([' ', '\t'])));
        let words =
            all.flat_map(|line| line.split('#').next().unwrap_or(line).split([' ', '\t', ',']));
        words.map(|it| it.trim_matches(['[', ']', '"', '\''])).filter(|it| !it.is_empty()).collect()
    }

    /// `key` gives the starts of names, or patterns for them, in place of the `usual` start.
    pub fn selects(&self, key: &str, usual: &str, name: &str) -> bool {
        let own = self.words(key);
        let matches = |it: &&str| name.starts_with(it) || WildMatch::new(it).matches(name);
        if own.is_empty() { name.starts_with(usual) } else { own.iter().any(matches) }
    }

    pub fn runs_examples(&self) -> bool {
        self.words("addopts").contains(&"--doctest-modules")
    }

    /// Whether pytest or unittest would look in a file of this name by themselves.
    pub fn is_test_file(&self, name: &str) -> bool {
        let usual = ["test*.py", "*_test.py", "*_tests.py"];
        self.words("python_files")
            .into_iter()
            .chain(usual)
            .any(|it| WildMatch::new(it).matches(name))
    }
}
