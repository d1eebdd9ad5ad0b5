//! The settings under which a suite is exactly the tests that were found, where they lie.

use super::pairing::PairedTest;
use super::solution::common_folder;
use crate::config::{NamedFiles, named_files, usual_files};
use crate::paths;
use crate::prelude::*;

type Patterns = BTreeMap<CaseFile, String>;

pub struct SuiteInPlace {
    pub folder: String,
    /// Empty for the usual names. Those that follow from the others are left out.
    pub patterns: Patterns,
}

impl SuiteInPlace {
    /// `may_own` says whether all that a folder holds, now and later, may count as the suite.
    pub fn of(home: &Path, tests: &[PairedTest], may_own: impl Fn(&str) -> bool) -> Option<Self> {
        let all = tests.iter().flat_map(|it| it.files.values()).map(String::as_str).collect_vec();
        let folder = common_folder(&all);
        let is_exact = |listed: NamedFiles, outputs_alone: bool| {
            // An output that has no input is only warned of.
            let is_stray =
                |it: &BTreeMap<_, _>| !outputs_alone && it.keys().eq([&CaseFile::Output]);
            let on_disk = |test: &PairedTest| -> BTreeMap<_, _> {
                test.files.iter().map(|(file, path)| (*file, home.join(path))).collect()
            };
            let listed: BTreeSet<_> = listed.into_values().filter(|it| !is_stray(it)).collect();
            listed == tests.iter().map(on_disk).collect()
        };
        // With the folder above them, samples keep their name and other tests can lie beside them.
        let top = folder.split('/').next().filter(|top| super::portions::labels_of(top).is_empty());
        let top = top.filter(|_| super::portions::labels_of(folder).is_empty());
        let is_usual = |folder: &&str| {
            may_own(folder) && usual_files(&home.join(folder)).is_ok_and(|it| is_exact(it, false))
        };
        if let Some(folder) = top.into_iter().chain([folder]).find(is_usual) {
            return Some(Self { folder: folder.to_owned(), patterns: Patterns::new() });
        }
        let within = |test: &PairedTest| -> Patterns {
            (test.files.iter().map(|(file, it)| (*file, paths::below(it, folder).to_owned())))
                .collect()
        };
        let answered = tests.iter().filter(|it| it.get(CaseFile::Output).is_some());
        let answered = answered.map(within).collect_vec();
        let first = answered.first()?;
        let output = first.get(&CaseFile::Output)?;
        let outputs = match first.keys().any(|file| file.is_given()) {
            true => output_patterns(output, tests.len() > 1 || !tests[0].is_guess),
            false => vec![output.clone()],
        };
        let mut tried =
            outputs.into_iter().filter_map(|output| patterns_beside(&output, &answered));
        let patterns = tried.find(|patterns| {
            let names = FileNaming::new(patterns.clone());
            named_files(&home.join(folder), &names)
                .is_ok_and(|it| is_exact(it, names.outputs_alone))
        })?;
        Some(Self { folder: folder.to_owned(), patterns })
    }

    /// Where a file that `test` lacks belongs.
    pub fn place_for(&self, test: &PairedTest, file: CaseFile) -> Option<String> {
        if self.patterns.is_empty() {
            let (stem, _) = test.path().rsplit_once('.')?;
            return Some(format!("{stem}.{}", file.ending()));
        }
        let names = FileNaming::new(self.patterns.clone());
        Some(paths::join(&self.folder, &names.path(file, self.label_of(test, &names)?)?))
    }

    /// The name of its case.
    pub fn name_of(&self, test: &PairedTest) -> Option<String> {
        if self.patterns.is_empty() {
            return Some(paths::below(test.path(), &self.folder).rsplit_once('.')?.0.to_owned());
        }
        let names = FileNaming::new(self.patterns.clone());
        Some(names.case_name(self.label_of(test, &names)?))
    }

    fn label_of<'t>(&self, test: &'t PairedTest, names: &FileNaming) -> Option<&'t str> {
        let (first, path) = test.files.iter().next()?;
        Some(names.part_of(paths::below(path, &self.folder), first.is_folder())?.1)
    }
}

/// Every pattern that `output` fits, those that would take in most first. Unless it `is_open`, it
/// is half of a lone pair, whose names show no scheme.
fn output_patterns(output: &str, is_open: bool) -> Vec<String> {
    let ending = paths::ending(output);
    let has_ending = !ending.is_empty() && !is_number(&ending);
    let end = output.len() - if has_ending { ending.len() + 1 } else { 0 };
    let words = word_places(&output[..end]);
    let spans = words.iter().rev().flat_map(|last| {
        words
            .iter()
            .take_while(|first| first.start <= last.start)
            .map(|first| first.start..last.end)
    });
    let spans = spans.filter(|span| !output[span.clone()].contains('/'));
    let spans = spans.chain(is_open.then_some(end..end));
    let starred = spans.map(|span| format!("{}*{}", &output[..span.start], &output[span.end..]));
    starred.chain([output.to_owned()]).filter(|it| it.matches('*').count() < 2).collect()
}

/// The patterns of the other files of `tests`, if their outputs follow `output`.
fn patterns_beside(output: &str, tests: &[Patterns]) -> Option<Patterns> {
    let mut patterns = Patterns::from([(CaseFile::Output, output.to_owned())]);
    for file in CaseFile::ALL.into_iter().filter(|file| *file != CaseFile::Output) {
        let Some(test) = tests.iter().find(|test| test.contains_key(&file)) else { continue };
        let (path, label) = (&test[&file], label_in(output, &test[&CaseFile::Output])?);
        let stem =
            path.rsplit_once('.').filter(|(_, ending)| !ending.contains('/') && !is_number(ending));
        let stem = stem.map_or(&**path, |(stem, _)| stem);
        let at = stem.rfind(label)?;
        let star = if output.contains('*') { "*" } else { "" };
        let pattern = format!("{}{star}{}", &path[..at], &path[at + label.len()..]);
        let so_far = FileNaming::new(patterns.clone());
        let follows = !so_far.outputs_alone && so_far.path(file, "*").as_ref() == Some(&pattern);
        patterns.extend((!follows).then_some((file, pattern)));
    }
    Some(patterns)
}
