//! Gathers one exercise's files into tests, by their names.

use std::ops::Range;

use crate::author::init::inputs::{self, FileRole, is_one_of, role, role_named, stem, words};
use crate::paths;
use crate::prelude::*;

/// An output that is named so was written by some program, and not by the instructor.
const NOT_EXPECTED: &str = "actual my student tmp temp";

#[derive(Clone, Default)]
pub struct PairedTest {
    /// No two are alike.
    pub name: String,
    pub files: BTreeMap<CaseFile, String>,
    /// Nothing in its name says that it is an input.
    pub is_guess: bool,
}

impl PairedTest {
    /// The file by which messages name it.
    pub fn path(&self) -> &str {
        self.files.values().next().map_or("", String::as_str)
    }

    pub fn get(&self, file: CaseFile) -> Option<&str> {
        self.files.get(&file).map(String::as_str)
    }

    pub fn expects_an_error(&self) -> bool {
        self.files.contains_key(&CaseFile::Status) || self.files.contains_key(&CaseFile::Stderr)
    }

    pub fn has_expected(&self) -> bool {
        self.files.contains_key(&CaseFile::Output) || self.files.contains_key(&CaseFile::Outputs)
    }
}

#[derive(Default)]
pub struct PairedTests {
    pub tests: Vec<PairedTest>,
    /// Outputs that belong to no test.
    pub orphans: Vec<String>,
    /// Other files that are named like a test's, and that none uses.
    pub unused: Vec<String>,
}

/// From the surest likeness to the loosest, so that a loose one takes nobody's partner.
const LIKENESSES: [fn(&str) -> String; 4] = [
    |path| stem(path).to_owned(),
    without_roles,
    |path| without_roles(paths::file_name(path)),
    |path| words(path).iter().filter(|word| is_number(word)).join("-"),
];

impl PairedTests {
    pub fn among(paths: &[String]) -> Self {
        let with = |wanted| paths.iter().filter(move |path| role(path) == wanted).cloned();
        let said = |file| with(Some(FileRole::Said(file))).collect_vec();
        let mut found = Self::default();
        said(CaseFile::Input).into_iter().for_each(|it| found.start(CaseFile::Input, it, false));
        with(Some(FileRole::Unsaid)).for_each(|it| found.start(CaseFile::Input, it, true));
        for file in [CaseFile::Args, CaseFile::Files] {
            let alone = found.attach(file, said(file), 0..2);
            alone.into_iter().for_each(|path| found.start(file, path, false));
        }
        let mut outputs = said(CaseFile::Output);
        let is_expected = |path: &String| !words(path).iter().any(|it| is_one_of(NOT_EXPECTED, it));
        // Beside `a.expected`, `a.out` is what a program printed.
        outputs.sort_by_key(|path| (!is_expected(path), !says_expected(path)));
        let outputs = found.attach(CaseFile::Output, outputs, 0..2);
        let (mut outputs, seconds): (Vec<_>, Vec<_>) =
            (outputs.into_iter()).partition(|path| is_expected(path) && !found.has_answered(path));
        found.unused = seconds;
        let mut others = with(None).filter(|path| inputs::may_be_of_a_test(path)).collect_vec();
        found.pair_unknown_endings(&mut outputs, &mut others);
        found.orphans = found.attach(CaseFile::Output, outputs, 2..4);
        found.pair_solved();
        for file in [CaseFile::Outputs, CaseFile::Status, CaseFile::Stderr] {
            let alone = found.attach(file, said(file), 0..3);
            found.unused.extend(alone);
        }
        found
    }

    pub fn start(&mut self, file: CaseFile, path: String, is_guess: bool) {
        let is_free =
            |name: &String| self.tests.iter().all(|test| !test.name.eq_ignore_ascii_case(name));
        let own = stem(paths::file_name(&path)).to_owned();
        let name =
            if is_free(&own) { own } else { free_name(&stem(&path).replace('/', "-"), is_free) };
        self.tests.push(PairedTest { name, files: [(file, path)].into(), is_guess });
    }

    /// Gives those of `paths` that fit no test, or several, by the likenesses of these `ranks`.
    fn attach(
        &mut self,
        file: CaseFile,
        mut paths: Vec<String>,
        ranks: Range<usize>,
    ) -> Vec<String> {
        for (rank, likeness) in ranks.map(|rank| (rank, LIKENESSES[rank])) {
            let open = self.tests.iter().enumerate().filter(|(_, test)| test.get(file).is_none());
            let mut open = grouped(open.map(|(index, test)| (likeness(test.path()), index)));
            // `input.txt` goes with `output.txt`, but files without numbers are not all alike.
            open.retain(|key, _| !key.is_empty() || rank == 1);
            paths.retain(|path| {
                let mut fitting = open.remove(&likeness(path)).unwrap_or_default();
                if fitting.iter().any(|index| !self.tests[*index].is_guess) {
                    fitting.retain(|index| !self.tests[*index].is_guess);
                }
                let [index] = fitting[..] else { return true };
                self.tests[index].files.insert(file, path.clone());
                false
            });
        }
        paths
    }

    fn has_answered(&self, output: &str) -> bool {
        let key = without_roles(output);
        (self.tests.iter().filter_map(|test| test.get(CaseFile::Output)))
            .any(|taken| without_roles(taken) == key)
    }

    /// `1.maze` is the input for `1.out`, and `1.sol` the output for `1.in`.
    fn pair_unknown_endings(&mut self, outputs: &mut Vec<String>, others: &mut Vec<String>) {
        let mut partner = |path: &str| {
            let is_partner = |other: &String| {
                paths::join(paths::folder(other), paths::stem(other)) == stem(path)
            };
            let index = others.iter().positions(is_partner).exactly_one().ok()?;
            Some(others.remove(index))
        };
        for test in self.tests.iter_mut().filter(|it| it.get(CaseFile::Output).is_none()) {
            let output = partner(test.path()).filter(|_| !test.is_guess);
            test.files.extend(output.map(|path| (CaseFile::Output, path)));
        }
        outputs.retain(|output| {
            let Some(input) = partner(output) else { return true };
            self.start(CaseFile::Input, input, true);
            self.tests.last_mut().map(|test| test.files.insert(CaseFile::Output, output.clone()));
            false
        });
    }

    /// `a_correct.txt` and `solutions/a.txt` are outputs where there is an input `a` to go with.
    fn pair_solved(&mut self) {
        let says_it = |word: &String| is_one_of(inputs::OUTPUT_NAMES, word);
        let is_solved = |test: &PairedTest| words(test.path()).iter().any(says_it);
        let key = |test: &PairedTest| {
            let mut words = words(&without_roles(paths::file_name(test.path())));
            words.retain(|word| !says_it(word));
            words
        };
        let solved = self.tests.iter().filter(|it| it.is_guess && it.files.len() == 1);
        for output in solved.filter(|it| is_solved(it)).cloned().collect_vec() {
            // Both may lie in a folder that is called so.
            let said = |test: &PairedTest| words(test.path()).into_iter().filter(says_it).count();
            let open = self.tests.iter_mut().filter(|it| !it.has_expected());
            let open = open.filter(|it| said(it) < said(&output) && key(it) == key(&output));
            let Ok(test) = open.exactly_one() else { continue };
            test.files.insert(CaseFile::Output, output.path().to_owned());
            self.tests.retain(|it| it.path() != output.path());
        }
    }

    /// A lone output belongs to the lone input, whatever their names, or to a test with no input.
    pub fn pair_the_lone(&mut self) {
        if self.orphans.len() != 1 || self.tests.iter().any(PairedTest::has_expected) {
            return;
        }
        if self.tests.is_empty() {
            let output = self.orphans.remove(0);
            return self.start(CaseFile::Output, output, false);
        }
        let has_sure = self.tests.iter().any(|test| !test.is_guess);
        let likely = self.tests.iter_mut().filter(|test| !(has_sure && test.is_guess));
        if let Ok(test) = likely.exactly_one() {
            test.files.insert(CaseFile::Output, self.orphans.remove(0));
        }
    }

    /// It is named as the outputs that did find their inputs are, so its own is simply not there.
    pub fn is_named_like_others(&self, orphan: &str) -> bool {
        let shape = |path: &str| {
            let roles = words(path).into_iter().filter(|word| role_named(word).is_some());
            (roles.collect_vec(), paths::ending(path))
        };
        (self.tests.iter().filter_map(|test| test.get(CaseFile::Output)))
            .any(|paired| shape(paired) == shape(orphan))
    }
}

fn says_expected(path: &str) -> bool {
    let is_surer = |word: &String| {
        role_named(word) == Some(CaseFile::Output) && !word.contains("out") && word != "results"
    };
    words(path).iter().any(is_surer)
}

/// What `input/01.txt` and `output/01.txt`, or `in1.txt` and `out1.txt`, have in common.
fn without_roles(path: &str) -> String {
    let mut words = words(stem(path));
    words.retain(|word| role_named(word).is_none() && !is_one_of(NOT_EXPECTED, word));
    words.join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_pair_up_however_they_are_named() {
        for (files, tests) in [
            ("a.in a.out b.in README.txt Makefile Main.java", "a.in+a.out b.in"),
            ("out-of-range.in out-of-range.ans", "out-of-range.in+out-of-range.ans"),
            ("input1.txt input2.txt output2.txt", "input1.txt input2.txt+output2.txt"),
            ("input.txt output.txt", "input.txt+output.txt"),
            ("input.txt expected_output.txt output.txt", "input.txt+expected_output.txt"),
            ("in/1.txt out/1.txt args/1.txt", "in/1.txt+args/1.txt+out/1.txt"),
            ("t.txt t_expected.txt", "t.txt+t_expected.txt"),
            ("smallInput.txt smallOutput.txt", "smallInput.txt+smallOutput.txt"),
            ("a.in.txt a.out.txt", "a.in.txt+a.out.txt"),
            ("input.1 output.1", "input.1+output.1"),
            ("x/1.in y/1.in y/1.out", "x/1.in y/1.in+y/1.out"),
            ("a.in a.gold a.out", "a.in+a.gold"),
            ("a.args a.err a.expected a.rc", "a.args+a.expected+a.rc+a.err"),
            ("maze1.txt maze2.txt answer2.txt", "maze1.txt maze2.txt+answer2.txt"),
            ("puzzle1.txt solution1.txt", "puzzle1.txt+solution1.txt"),
            ("t1.txt t1_correct.txt", "t1.txt+t1_correct.txt"),
            ("solutions/a.txt tests/a.in tests/b.in", "tests/a.in+solutions/a.txt tests/b.in"),
            ("sol/a.in sol/a_sol.txt sol/b.txt", "sol/a.in+sol/a_sol.txt sol/b.txt"),
            ("1.in 1.sol 2.maze 2.out", "1.in+1.sol 2.maze+2.out"),
            ("tests/a.txt expected/a.txt", "tests/a.txt+expected/a.txt"),
            ("data.txt expected_output.txt", "data.txt+expected_output.txt"),
            ("expected_output.txt", "expected_output.txt"),
        ] {
            let mut found = PairedTests::among(&files.split(' ').map(String::from).collect_vec());
            found.pair_the_lone();
            let shown = found.tests.iter().map(|test| test.files.values().join("+"));
            assert_eq!(shown.format(" ").to_string(), tests);
            assert!(found.orphans.is_empty(), "{files}");
        }
    }
}
