//! Tells data files from inputs, by what names them.

use super::others;
use super::pairing::{PairedTest, PairedTests};
use crate::author::init::inputs::{self, FileRole, role, stem};
use crate::prelude::*;
use crate::{lang, paths};

/// A larger input is not searched for names.
const MOST_BYTES: u64 = 4096;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct DataUse {
    /// In the exercise's folder.
    pub path: String,
    /// In a program's working folder.
    pub name: String,
}

impl DataUse {
    pub fn plain(path: &str) -> Self {
        Self { path: path.to_owned(), name: paths::file_name(path).to_owned() }
    }
}

/// The files that may be one exercise's data.
pub struct DataSearch<'a> {
    pub folder: &'a Path,
    /// The exercise's own come first.
    pub paths: Vec<&'a String>,
}

impl DataSearch<'_> {
    /// Sorts `own` into tests and data. `quoted` are the paths in the solution's code.
    pub fn sort(&self, own: &[String], quoted: &[String]) -> Result<(PairedTests, Vec<DataUse>)> {
        let is_args = |path: &&String| role(path) == Some(FileRole::Said(CaseFile::Args));
        let (mut data, mut own_inputs) = (Vec::new(), Vec::new());
        for args in own.iter().filter(is_args) {
            for used in self.named_in(args)? {
                own_inputs.extend((stem(&used.path) == stem(args)).then(|| used.path.clone()));
                data.push(used);
            }
        }
        let is_data = |path: &&String| data.iter().any(|it| it.path == **path);
        let rest = own.iter().filter(|path| !is_data(path) || own_inputs.contains(path));
        let mut found = PairedTests::among(&rest.cloned().collect_vec());

        let mut named = quoted.iter().filter_map(|name| self.find(name, "")).collect_vec();
        for used in &mut named {
            // Code often joins a folder's name to a file's.
            let folder = paths::file_name(paths::folder(&used.path));
            if !used.name.contains('/') && quoted.iter().any(|it| it == folder) {
                used.name = paths::join(folder, &used.name);
            }
        }
        for input in found.tests.iter().filter_map(|test| test.get(CaseFile::Input)) {
            named.extend(self.named_in(input)?.into_iter().filter(|it| it.path != input));
        }
        let is_named = |test: &PairedTest| {
            test.is_guess && test.files.len() == 1 && named.iter().any(|it| it.path == test.path())
        };
        // The only file that a program reads is its input.
        if found.tests.len() > 1 {
            found.tests.retain(|test| !is_named(test));
        }
        others::set_sheets_aside(&mut found);
        if found.tests.is_empty() && found.orphans.is_empty() && !named.is_empty() {
            found.start(CaseFile::Input, named[0].path.clone(), true);
        }
        found.pair_the_lone();
        named.retain(|used| !found.tests.iter().any(|it| it.files.values().contains(&used.path)));
        data.extend(named);
        Ok((found, data.into_iter().sorted().unique_by(|it| it.name.clone()).collect()))
    }

    /// The files that the words of a short input, or of arguments, name.
    fn named_in(&self, path: &str) -> Result<Vec<DataUse>> {
        let file = self.folder.join(path);
        if file.metadata().is_ok_and(|it| it.len() > MOST_BYTES) {
            return Ok(Vec::new());
        }
        let text = decode_lines(&read_file(&file)?);
        let words = shlex::split(&text)
            .unwrap_or_else(|| text.split_whitespace().map(String::from).collect());
        let names = words.iter().map(|word| word.rsplit('=').next().unwrap_or(word));
        let own_folder = self.folder.join(format!("{}.files", stem(path)));
        let names =
            names.filter(|name| name.contains(['.', '/']) && !own_folder.join(name).exists());
        Ok(names.unique().filter_map(|name| self.find(name, paths::folder(path))).collect())
    }

    /// An expected output is never data, since programs would be given the answer.
    fn find(&self, name: &str, near: &str) -> Option<DataUse> {
        let name = String::from(RelPath::new(name)?);
        let is_expected = |path: &str| matches!(role(path), Some(FileRole::Said(file)) if file != CaseFile::Input);
        let fits = |path: &&&String| {
            (***path == name || path.ends_with(&format!("/{name}")))
                && !(is_expected(path) || lang::is_code(path) || lang::is_built(path))
                && (name.contains('.') || reads_as_a_text(&self.folder.join(path)))
        };
        let beside = paths::join(near, &name);
        let path = self.paths.iter().filter(fits).min_by_key(|path| ***path != beside)?;
        Some(DataUse { path: (*path).clone(), name })
    }

    /// Those that nothing names and no test uses, which a program might be given as an argument.
    pub fn spare(&self, found: &PairedTests, data: &[DataUse]) -> Vec<String> {
        let answered = found.tests.iter().filter(|test| test.has_expected() || !test.is_guess);
        let used: HashSet<_> = answered.flat_map(|test| test.files.values()).collect();
        let is_spare = |path: &&&String| {
            !used.contains(**path)
                && !data.iter().any(|it| it.path == ***path)
                && inputs::may_be_of_a_test(path)
                && !inputs::is_said(path)
                && reads_as_a_text(&self.folder.join(path))
        };
        self.paths.iter().filter(is_spare).map(|path| (*path).clone()).collect()
    }
}

/// By its start. `a.out` may well be a compiled program.
pub fn reads_as_a_text(path: &Path) -> bool {
    use std::io::Read;
    let mut start = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
    read.is_ok() && reads_as_text(&start)
}
