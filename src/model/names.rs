//! The names of a suite's files, where they are not `NAME.in` and `NAME.out`.

use std::collections::BTreeMap;

use super::suite::CaseFile;
use crate::paths;

/// Patterns for paths within the suite. In each, a `*` stands for what tells the cases apart, which
/// is called the label here. It never holds a `/`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileNaming {
    /// For every kind of file.
    patterns: BTreeMap<CaseFile, String>,
    /// No pattern was given for what programs get, so each output is a case.
    pub outputs_alone: bool,
}

impl FileNaming {
    /// A file that has no pattern lies beside the first that has, under its usual ending.
    pub fn new(mut patterns: BTreeMap<CaseFile, String>) -> Self {
        let outputs_alone = !patterns.keys().any(|file| file.is_given());
        let stem = patterns.values().next().map_or("*", |first| without_ending(first)).to_owned();
        for file in CaseFile::ALL {
            let usual = format!("{stem}.{}", file.ending());
            if !patterns.values().any(|taken| *taken == usual) {
                patterns.entry(file).or_insert(usual);
            }
        }
        Self { patterns, outputs_alone }
    }

    pub fn patterns(&self) -> impl Iterator<Item = (CaseFile, &str)> {
        self.patterns.iter().map(|(file, pattern)| (*file, pattern.as_str()))
    }

    pub fn path(&self, file: CaseFile, label: &str) -> Option<String> {
        Some(self.patterns.get(&file)?.replace('*', label))
    }

    /// The pattern that says most wins, so that `*.txt` leaves `a_expected.txt` to its own.
    pub fn part_of<'p>(&self, path: &'p str, is_folder: bool) -> Option<(CaseFile, &'p str)> {
        let fitting = (self.patterns().filter(|(file, _)| file.is_folder() == is_folder))
            .filter_map(|(file, pattern)| Some((file, label_in(pattern, path)?)));
        fitting.min_by_key(|(_, label)| label.len())
    }

    /// With no label, as in `input.txt` for `input*.txt`, a case is named after its first file.
    pub fn case_name(&self, label: &str) -> String {
        let first = self.patterns().find(|(file, _)| file.is_given() != self.outputs_alone);
        match first.filter(|_| label.is_empty()) {
            Some((_, pattern)) => paths::stem(&pattern.replace('*', "")).to_owned(),
            None => label.to_owned(),
        }
    }
}

/// What the `*` of `pattern` stands for in `path`.
pub fn label_in<'p>(pattern: &str, path: &'p str) -> Option<&'p str> {
    let Some((before, after)) = pattern.split_once('*') else {
        return (pattern == path).then_some("");
    };
    path.strip_prefix(before)?.strip_suffix(after).filter(|label| !label.contains('/'))
}

fn without_ending(pattern: &str) -> &str {
    let parts = pattern.rsplit_once('.').filter(|(_, ending)| !ending.contains(['*', '/']));
    parts.map_or(pattern, |(stem, _)| stem)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(17),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_file_of_a_case_leads_back_to_it(
            label in "[a-z0-9 é-]{1,8}",
            (input, output) in prop::sample::select(&[
                ("input*.txt", "output*.txt"),
                ("*.txt", "*_expected.txt"),
                ("in/*", "out/*"),
                ("case*/stdin", "case*/stdout"),
                ("input.*", "output.*"),
            ][..]),
        ) {
            let given = [(CaseFile::Input, input.into()), (CaseFile::Output, output.into())];
            let names = FileNaming::new(given.into());
            for file in CaseFile::ALL {
                let path = names.path(file, &label).unwrap();
                prop_assert_eq!(names.part_of(&path, file.is_folder()), Some((file, &*label)));
            }
        }
    }
}
