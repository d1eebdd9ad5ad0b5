//! Reads a folder of solutions, inputs and outputs, however they are named and laid out.

mod answers;
mod data;
mod draft;
mod hiding;
mod in_place;
mod others;
mod pairing;
mod portions;
mod running;
mod solution;
mod trial;

use data::{DataSearch, reads_as_a_text};
pub use draft::Draft;
use pairing::{PairedTest, PairedTests};
use portions::Portion;
pub use portions::{labels_of, natural_order, without_solution};
use running::RunStyle;
use solution::{FolderCode, PlainSolution};
use trial::TrialCourse;

use super::exercise::Site;
use super::inputs::{self, is_said, role};
use crate::prelude::*;
use crate::{lang, paths};

/// A folder that has been looked through.
pub struct PlainFolder<'a> {
    site: Site<'a>,
    folder: PathBuf,
    code: FolderCode,
    /// All but code.
    files: Vec<String>,
    portions: Vec<Portion>,
    /// The folders that were taken for students' work.
    classes: Vec<String>,
}

impl<'a> PlainFolder<'a> {
    /// Leaves out the folders in `taken`.
    pub fn of(site: Site<'a>, taken: &[PathBuf]) -> Result<Self> {
        let folder = site.folder();
        let mut listed = inputs::list(&folder, taken)?;
        let mut code = FolderCode::of(&folder, &listed)?;
        let mut classes = others::classes(&listed.paths, &code.entries);
        if !classes.is_empty() {
            let left = classes.iter().map(|it| folder.join(it)).chain(taken.iter().cloned());
            listed = inputs::list(&folder, &left.collect_vec())?;
            code = FolderCode::of(&folder, &listed)?;
        }
        let skipped = listed.skipped.iter().filter(|it| it.is_dir() && !taken.contains(it));
        let skipped =
            skipped.filter_map(|it| RelPath::new(it.strip_prefix(&folder).ok()?.to_str()?));
        classes
            .extend(skipped.filter(|it| inputs::names_students(it.file_name())).map(String::from));
        let is_built =
            |path: &str| paths::file_name(path) == "a.out" && !reads_as_a_text(&folder.join(path));
        let files = listed.paths.into_iter().filter(|it| !lang::is_code(it) && !is_built(it));
        let files = files.collect_vec();
        let mut portions = portions::split(&files, &code.entries);
        if let Some(main) = site.main {
            portions.retain(|it| it.entries.iter().any(|entry| solution::is_called(entry, main)));
            if portions.is_empty() {
                let (entries, files) = (code.entries.clone(), files.clone());
                portions.push(Portion { labels: Vec::new(), entries, files });
            }
        }
        Ok(Self { site, folder, code, files, portions, classes })
    }

    /// It has neither code nor tests.
    pub fn is_empty(&self) -> bool {
        self.code.sources().next().is_none() && self.files.iter().all(|it| role(it).is_none())
    }

    /// Some file is named as a test's.
    pub fn has_tests(&self) -> bool {
        self.files.iter().any(|path| is_said(path))
    }

    /// The names that tell its exercises apart, where it has several.
    pub fn labels(&self) -> impl Iterator<Item = &[String]> {
        self.portions.iter().map(|portion| &portion.labels[..])
    }

    /// The names of the folder that holds all of its tests.
    pub fn home(&self) -> Vec<String> {
        let tests = self.files.iter().map(String::as_str).filter(|path| is_said(path));
        labels_of(solution::common_folder(&tests.collect_vec()))
    }

    /// What belongs to none of its exercises.
    pub fn warnings(&self) -> Vec<String> {
        let taken: HashSet<_> =
            self.portions.iter().flat_map(|it| it.files.iter().chain(&it.entries)).collect();
        let left_out = |paths: Vec<&String>, why: &str| {
            let paths = paths.into_iter().filter(|path| !taken.contains(path));
            let paths = unless_blank(&listed(paths.map(|path| self.site.setting(path))))?;
            Some(format!("left out {paths}: {why}"))
        };
        let tests = left_out(
            self.files.iter().filter(|it| is_said(it)).collect(),
            "no exercise has that name",
        );
        let programs = left_out(self.code.entries.iter().collect(), "no test has that name");
        let classes = self.classes.iter().map(|it| format!("{}/", self.site.setting(it)));
        let classes = unless_blank(&listed(classes)).map(|folders| {
            format!(
                "left out {folders} as students' work; an exercise there needs `grader init --add`"
            )
        });
        let unmatched = tests.into_iter().chain(programs).filter(|_| self.site.main.is_none());
        unmatched.chain(classes).collect()
    }

    /// Reads the exercise at `index` of [`Self::labels`]. An input error says why it makes no problem.
    pub fn read(&self, index: usize, languages: Option<&toml_edit::Item>) -> Result<Draft<'_>> {
        let (portion, mut warnings) = (&self.portions[index], Vec::new());
        let solution = match self.code.solution(portion, self.site.main) {
            Ok(solution) => solution,
            Err(why) if self.portions.len() > 1 => {
                warnings.push(format!("{why}; name the solution as `reference`"));
                None
            }
            Err(why) => {
                let fix =
                    "name the solution with --main, or move the other programs out of the folder";
                return Err(Error::input(format!("{why}; {fix}")));
            }
        };
        let main = solution.as_ref().and_then(PlainSolution::main);
        let main = main.or(self.site.main.map(|it| lang::without_extension(it).to_owned()));
        let quoted = solution.as_ref().map(PlainSolution::quoted_paths).unwrap_or_default();
        let solution = solution.filter(|it| !it.is_starter);

        let owned: HashSet<_> = self.portions.iter().flat_map(|it| &it.files).collect();
        let shared = self.files.iter().filter(|path| !owned.contains(path));
        let search = DataSearch {
            folder: &self.folder,
            paths: portion.files.iter().chain(shared).collect(),
        };
        let (mut found, data) = search.sort(&portion.files, &quoted)?;
        let mut spare = search.spare(&found, &data);
        spare.extend(
            found
                .orphans
                .iter()
                .filter(|it| quoted.iter().contains(&paths::file_name(it).to_owned()))
                .cloned(),
        );
        let mut guesses = Vec::new();
        // Beside tests that have outputs, a file that nothing marks as an input is more likely data.
        if found.tests.iter().any(|it| it.has_expected()) {
            let is_doubtful = |test: &mut PairedTest| test.is_guess && test.files.len() == 1;
            guesses = found.tests.extract_if(.., is_doubtful).collect();
        }
        self.require_tests(&found, solution.is_some())?;

        let styles = RunStyle::all(&data, &quoted, &spare);
        let (mut style, mut made) = (styles[0].clone(), Vec::new());
        if let Some(solution) = &solution {
            let mut trial = TrialCourse {
                folder: &self.folder,
                solution,
                site: self.site,
                languages,
                engine: None,
            };
            // If it cannot be run, that shows again when an output is needed, or when it is checked.
            style = trial.best(styles, &found.tests).unwrap_or(style);
            made = answers::work_out(&mut trial, &style, &mut found, &mut warnings)?;
        }
        let is_data = |path: &str| style.data.iter().any(|it| it.path == path);
        found.orphans.retain(|path| !is_data(path));
        found.unused.retain(|path| !is_data(path));
        warnings.extend(answers::namesakes(&found, &made, &portion.files, is_data));
        answers::require_no_rival(&found)?;
        let guesses = guesses.iter().map(PairedTest::path).filter(|path| !is_data(path));
        warnings.extend(unless_blank(&listed(guesses)).map(|paths| {
            format!("left out {paths}; give an input its expected output, or list data in `files`")
        }));
        let is_root = self.site.inside.is_none();
        let place = (solution.as_ref())
            .and_then(|it| self.code.place_of(it, &self.folder, is_root, &self.classes));
        Ok(Draft { site: self.site, main, solution, place, found, style, made, warnings })
    }

    fn require_tests(&self, found: &PairedTests, has_solution: bool) -> Result<()> {
        let is_open = |test: &&PairedTest| !test.has_expected() && !test.expects_an_error();
        let open = found.tests.iter().filter(is_open).map(PairedTest::path);
        let cause = match (found.tests.is_empty(), unless_blank(&listed(open))) {
            (true, _) if !found.orphans.is_empty() => format!(
                "there is no input for {}; add them, as NAME.in beside NAME.out",
                listed(&found.orphans)
            ),
            (true, _) => "there is a solution but no input; add a few, as NAME.in".to_owned(),
            (_, Some(open)) if !has_solution => {
                answers::require_no_rival(found)?;
                format!(
                    "there are inputs but no solution to answer them ({open}); add one, or their outputs"
                )
            }
            _ => return Ok(()),
        };
        Err(Error::input(cause))
    }
}
