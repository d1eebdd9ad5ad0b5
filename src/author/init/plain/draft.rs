//! Turns what was found of one exercise into settings, and the few files that those need.

use toml_edit::{InlineTable, value};

use super::hiding;
use super::in_place::SuiteInPlace;
use super::pairing::{PairedTest, PairedTests};
use super::running::RunStyle;
use super::solution::PlainSolution;
use super::trial::SolutionOutput;
use crate::author::init::exercise::{Exercise, Site};
use crate::author::init::writing::{copy_into, unused};
use crate::paths;
use crate::prelude::*;

/// Its paths are within the site's folder.
pub struct Draft<'a> {
    pub(super) site: Site<'a>,
    pub(super) main: Option<String>,
    pub(super) solution: Option<PlainSolution>,
    /// Where the solution can be used as it lies.
    pub(super) place: Option<String>,
    pub(super) found: PairedTests,
    pub(super) style: RunStyle,
    /// The outputs that the solution gave, where the instructor gave none.
    pub(super) made: Vec<SolutionOutput>,
    pub(super) warnings: Vec<String>,
}

impl Draft<'_> {
    /// `is_alone` if it is all of a new course.
    pub fn exercise(mut self, id: &str, is_alone: bool) -> Result<Exercise> {
        let (mut exercise, in_place) = self.laid_out(id, is_alone)?;
        hiding::hide(&mut exercise, &self.found.tests, |test| {
            in_place.as_ref().and_then(|suite| suite.name_of(test)).unwrap_or(test.name.clone())
        });
        Ok(exercise)
    }

    fn laid_out(&mut self, id: &str, is_alone: bool) -> Result<(Exercise, Option<SuiteInPlace>)> {
        if self.style.inputs_are_args {
            for PairedTest { files, .. } in &mut self.found.tests {
                files.remove(&CaseFile::Input).map(|path| files.insert(CaseFile::Args, path));
            }
        }
        let in_place = self.in_place();
        let mut exercise =
            Exercise { found: self.summary(in_place.as_ref()), ..Exercise::default() };
        self.main.iter().for_each(|main| exercise.settings["main"] = value(main));
        exercise.notes.extend(self.style.note());
        self.add_suite(&mut exercise, id, in_place.as_ref())?;
        if self.found.tests.iter().any(|test| test.get(CaseFile::Stderr).is_some()) {
            exercise.settings["check_stderr"] = value(true);
        }
        self.add_data(&mut exercise, id)?;
        let copy = if is_alone {
            unused(self.site.root, "reference")
        } else {
            unused(self.site.root, &format!("references/{id}"))
        };
        self.add_solution(&mut exercise, &copy, in_place.is_none() && is_alone);
        // The suite itself warns of an output that is named like its own.
        let is_in_suite =
            |path: &&String| in_place.is_some() && self.found.is_named_like_others(path);
        let orphans =
            &self.found.orphans.iter().filter(|it| !is_in_suite(it)).cloned().collect_vec();
        let unused = &self.found.unused;
        for (paths, why) in [(orphans, "an output needs an input"), (unused, "no test uses that")] {
            let paths = unless_blank(&listed(paths.iter().map(|path| self.site.setting(path))));
            exercise.warnings.extend(paths.map(|paths| format!("left out {paths}: {why}")));
        }
        exercise.warnings.append(&mut self.warnings);
        Ok((exercise, in_place))
    }

    /// For a problem whose solution is named already. Gives their number too.
    pub fn tests_alone(self, id: &str) -> Result<(Exercise, usize)> {
        let number = self.found.tests.len();
        Ok((Self { solution: None, ..self }.laid_out(id, false)?.0, number))
    }

    fn in_place(&self) -> Option<SuiteInPlace> {
        // A suite with the usual names takes in all below it, and more may come to lie there.
        let solution = self.solution.iter().flat_map(|it| it.files.keys());
        let may_own = |suite: &str| {
            !suite.is_empty() && !solution.clone().any(|it| paths::is_within(it.as_str(), suite))
        };
        SuiteInPlace::of(&self.site.folder(), &self.found.tests, may_own)
    }

    fn summary(&self, in_place: Option<&SuiteInPlace>) -> String {
        let tests = &self.found.tests;
        let shown = |path: &str| self.site.setting(path);
        let example = tests.iter().find(|it| it.has_expected()).or(tests.first());
        let example = example.map(|it| it.files.values().map(|path| shown(path)).collect_vec());
        let example = match &example.unwrap_or_default()[..] {
            [first, rest @ ..] if !rest.is_empty() => format!("{first} with {}", listed(rest)),
            alone => alone.concat(),
        };
        let which = match in_place.filter(|suite| suite.patterns.is_empty()) {
            Some(suite) => format!("in {}/", shown(&suite.folder)),
            None if tests.len() > 1 => format!("(such as {example})"),
            None => format!("({example})"),
        };
        let solution =
            self.solution.as_ref().map(|it| format!("the solution {}", shown(it.entry())));
        let (tests, solution) =
            (count(tests.len(), "test"), solution.unwrap_or("no solution".into()));
        format!("{tests} {which} and {solution}")
    }

    fn add_suite(
        &self,
        exercise: &mut Exercise,
        id: &str,
        in_place: Option<&SuiteInPlace>,
    ) -> Result<()> {
        let (folder, tests) = (self.site.folder(), &self.found.tests);
        let suite = match in_place {
            Some(suite) => self.site.setting(&suite.folder),
            None => unused(self.site.root, &format!("suites/{id}")),
        };
        exercise.settings["suite"] = value(&suite);
        let place_for = |test: &PairedTest, file: CaseFile| match in_place {
            Some(suite) => suite.place_for(test, file).map(|path| self.site.setting(&path)),
            None => Some(format!("{suite}/{}.{}", test.name, file.ending())),
        };
        match in_place {
            Some(SuiteInPlace { patterns, .. }) if patterns.is_empty() => {}
            Some(SuiteInPlace { patterns, .. }) => {
                let names = patterns.iter().map(|(file, pattern)| (file.ending(), pattern));
                exercise.settings["names"] = value(InlineTable::from_iter(names));
            }
            None => {
                for (test, (file, path)) in
                    tests.iter().flat_map(|it| std::iter::repeat(it).zip(&it.files))
                {
                    let to = place_for(test, *file).unwrap_or_default();
                    copy_into(&mut exercise.files, &folder.join(path), &to)?;
                }
                exercise.notes.push(match tests.iter().any(PairedTest::has_expected) {
                    true => format!("No one pattern fits the tests' names, so they were copied to {suite}/; from now on, edit them there."),
                    false => format!("The inputs were copied to {suite}/; from now on, edit them there."),
                });
            }
        }
        let mut written = Vec::new();
        for made in &self.made {
            let test = tests.iter().find(|test| test.name == made.test);
            let Some(place) = test.and_then(|test| place_for(test, made.file)) else { continue };
            let place = paths::join(&place, &made.inside);
            exercise.warnings.extend(made.warnings.iter().map(|it| format!("{place}: {it}")));
            // An empty file that the user left for `regen` stays as it is.
            let path = RelPath::new(&place).filter(|it| !it.under(self.site.root).exists());
            if let Some((path, output)) = path.zip(made.new_output()) {
                exercise.files.insert(path, output.into());
                written.push(place);
            }
        }
        exercise.notes.extend(unless_blank(&listed(&written)).map(|files| {
            format!("The solution's output was saved as {files}; read it before you rely on it.")
        }));
        let silent = tests.iter().filter(|test| self.solution.is_none() && !test.has_expected());
        for place in silent.filter_map(|test| RelPath::new(&place_for(test, CaseFile::Output)?)) {
            exercise
                .notes
                .push(format!("Its test expects only an error, so {place} was written empty."));
            exercise.files.insert(place, Arc::default());
        }
        let guesses = tests.iter().filter(|test| test.is_guess && !test.has_expected());
        exercise.notes.extend(unless_blank(&listed(guesses.map(PairedTest::path))).map(|files| {
            format!("Taken for inputs, though no name says so: {files}. If one is data, remove its test and list it in `files`.")
        }));
        Ok(())
    }

    fn add_data(&self, exercise: &mut Exercise, id: &str) -> Result<()> {
        let data = &self.style.data;
        // `files` lays a file in the working folder itself, and never in a folder there.
        let (nested, plain): (Vec<_>, Vec<_>) = data.iter().partition(|it| it.name.contains('/'));
        let mut places = plain.iter().map(|it| self.site.setting(&it.path)).collect_vec();
        exercise.notes.extend(
            unless_blank(&listed(data.iter().map(|it| &it.name))).map(|names| {
                format!("Every program finds {names} in its working folder, as data.")
            }),
        );
        if !nested.is_empty() {
            let copy = unused(self.site.root, &format!("files/{id}"));
            for used in &nested {
                let from = self.site.folder().join(&used.path);
                copy_into(&mut exercise.files, &from, &format!("{copy}/{}", used.name))?;
            }
            exercise.notes.push(format!(
                "Data in a folder was copied to {copy}/; from now on, edit it there."
            ));
            places.push(copy);
        }
        self.style.write_to(&mut exercise.settings, &places);
        Ok(())
    }

    /// With `follows_tests`, a solution at the top is copied as they were, so that the course is whole.
    fn add_solution(&self, exercise: &mut Exercise, copy: &str, follows_tests: bool) {
        let Some(solution) = &self.solution else { return };
        let is_at_top = |place: &&String| solution.entry() == *place && !place.contains('/');
        if let Some(place) = self.place.as_ref().filter(|it| !(follows_tests && is_at_top(it))) {
            exercise.settings["reference"] = value(self.site.setting(place));
            return;
        }
        let copied = |(path, bytes): (&RelPath, &Arc<[u8]>)| {
            Some((RelPath::new(&format!("{copy}/{path}"))?, bytes.clone()))
        };
        exercise.files.extend(solution.files.iter().filter_map(copied));
        exercise.settings["reference"] = value(copy);
        exercise
            .notes
            .push(format!("The solution was copied to {copy}/; from now on, edit it there."));
    }
}
