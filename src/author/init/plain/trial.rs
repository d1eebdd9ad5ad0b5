//! Runs a solution in a copy of its exercise, so that a failure leaves the user's folder as it was.

use toml_edit::{DocumentMut, Item, Table, value};

use super::pairing::PairedTest;
use super::running::RunStyle;
use super::solution::PlainSolution;
use crate::author::expected::{self, OutputState, Review};
use crate::author::init::exercise::Site;
use crate::author::init::writing::{copy_into, write_all};
use crate::config;
use crate::exec::Scratch;
use crate::prelude::*;
use crate::runner::Engine;
use crate::workspace::{CONFIG_NAME, Selection, Silent, Workspace};

const ID: &str = "p1";
/// So many tests show how a solution is run.
const SAMPLED: usize = 3;
/// An input of arguments is no longer.
const MOST_ARGS_BYTES: u64 = 1000;

pub struct TrialCourse<'a> {
    pub folder: &'a Path,
    pub solution: &'a PlainSolution,
    pub site: Site<'a>,
    /// The `[languages]` of the course that is added to.
    pub languages: Option<&'a Item>,
    /// Kept from one run to the next, with what it has built.
    pub engine: Option<(Workspace, Engine)>,
}

/// How the solution did on one of a test's expected files.
pub struct SolutionOutput {
    pub test: String,
    pub file: CaseFile,
    /// Its name, for one of the files that a program writes.
    pub inside: String,
    pub state: OutputState,
    pub warnings: Vec<String>,
}

impl TrialCourse<'_> {
    /// The one of `styles` in which the solution does best, or the first.
    pub fn best(&mut self, styles: Vec<RunStyle>, tests: &[PairedTest]) -> Result<RunStyle> {
        let size = |path: &str| self.folder.join(path).metadata().map_or(0, |it| it.len());
        let has_answer =
            |test: &PairedTest| test.get(CaseFile::Output).is_some_and(|it| size(it) > 0);
        let is_answered = tests.iter().any(has_answer);
        let sample = tests.iter().filter(|test| has_answer(test) == is_answered);
        let sample =
            sample.sorted_by_key(|test| (test.is_guess, test.files.len(), size(test.path())));
        let sample = sample.take(SAMPLED).cloned().collect_vec();
        let may_be_args = tests
            .iter()
            .all(|test| test.get(CaseFile::Args).is_none() && size(test.path()) <= MOST_ARGS_BYTES);
        let mut best = (0, styles.first().cloned().unwrap_or_default());
        for (index, style) in styles.iter().enumerate() {
            // Without an output to go by, nothing shows that such a style is the right one.
            let is_bold = style.inputs_are_args || style.data.len() > best.1.data.len();
            if (style.inputs_are_args && !may_be_args) || (is_bold && !is_answered) {
                continue;
            }
            let results = match self.run(&style.as_tried_among(&styles), &sample) {
                Err(Error::Input(_)) if index > 0 => continue,
                results => results?,
            };

            let good = results
                .iter()
                .filter(|it| is_good(it, is_answered))
                .unique_by(|it| &it.test)
                .count();
            if good > best.0 {
                best = (good, style.clone());
            }
            if good == sample.len() || (good > 0 && (index == 0 || !is_answered)) {
                break;
            }
        }
        Ok(best.1)
    }

    pub fn run(&mut self, style: &RunStyle, tests: &[PairedTest]) -> Result<Vec<SolutionOutput>> {
        let copy = Scratch::new()?;
        write_all(copy.path(), &self.files(style, tests)?)?;
        let path = copy.path().join(CONFIG_NAME);
        let (course, _) = config::load(&path)?;
        let (_, engine) = match &mut self.engine {
            Some(made) => made,
            empty => {
                let selection = Selection { config: Some(&path), ..Selection::default() };
                let workspace = Workspace::open(selection, &Silent)?;
                let engine = workspace.engine_for_own_code(self.site.options);
                empty.insert((workspace, engine))
            }
        };
        let problem = &course.assignments[0].problems[0];
        let Some(reference) = &problem.reference else { return Ok(Vec::new()) };
        let _busy = self.site.observer.progress("Running the solution".to_owned(), None);
        let reviews =
            expected::review(engine, problem, reference).map_err(|error| match error {
                Error::Input(why) => {
                    let place = format!("{}: ", reference.path.display());
                    Error::input(why.replace(&place, "").replace("reference of p1", "solution"))
                }
                fault => fault,
            })?;
        Ok(reviews.into_iter().map(SolutionOutput::of).collect())
    }

    fn files(&self, style: &RunStyle, tests: &[PairedTest]) -> Result<FileSet> {
        let mut files = FileSet::new();
        for (path, bytes) in &self.solution.files {
            files.extend(RelPath::new(&format!("reference/{path}")).map(|it| (it, bytes.clone())));
        }
        for test in tests {
            for (file, path) in &test.files {
                let is_args = style.inputs_are_args && *file == CaseFile::Input;
                let ending = if is_args { CaseFile::Args } else { *file }.ending();
                copy_into(
                    &mut files,
                    &self.folder.join(path),
                    &format!("suite/{}.{ending}", test.name),
                )?;
            }
        }
        for used in &style.data {
            copy_into(&mut files, &self.folder.join(&used.path), &format!("data/{}", used.name))?;
        }
        let mut settings = Table::new();
        self.solution.main().into_iter().for_each(|main| settings["main"] = value(main));
        (settings["suite"], settings["reference"]) = (value("suite"), value("reference"));
        settings["check_stderr"] = value(tests.iter().any(|it| it.get(CaseFile::Stderr).is_some()));
        style.write_to(
            &mut settings,
            &Vec::from_iter(style.data.first().map(|_| "data".to_owned())),
        );
        let mut languages = DocumentMut::new();
        self.languages.into_iter().for_each(|it| languages["languages"] = it.clone());
        let text = format!("{languages}\n[problems.{ID}]\n{settings}");
        files.extend(RelPath::new(CONFIG_NAME).map(|path| (path, text.as_bytes().into())));
        Ok(files)
    }
}

impl SolutionOutput {
    fn of(Review { test, path, state, warnings }: Review<'_>) -> Self {
        let file = CaseFile::ALL.into_iter().find(|file| path.starts_with(test.place_for(*file)));
        let file = file.unwrap_or(CaseFile::Input);
        let inside = path.strip_prefix(test.place_for(file)).unwrap_or(&path).to_string_lossy();
        Self { test: test.name.clone(), file, inside: inside.into_owned(), state, warnings }
    }

    /// What the solution gave where the instructor has given nothing.
    pub fn new_output(&self) -> Option<&[u8]> {
        let OutputState::Missing { output } = &self.state else { return None };
        Some(output)
    }
}

/// It meets the instructor's output or, failing one, looks like an answer and not a complaint.
fn is_good(result: &SolutionOutput, is_answered: bool) -> bool {
    if is_answered {
        return result.file == CaseFile::Output && matches!(result.state, OutputState::Current);
    }
    let is_an_answer = |output: &[u8]| {
        let start = output.trim_ascii().get(..5);
        !output.trim_ascii().is_empty()
            && !start.is_some_and(|it| it.eq_ignore_ascii_case(b"usage"))
    };
    matches!(result.file, CaseFile::Output | CaseFile::Outputs)
        && result.warnings.is_empty()
        && result.new_output().is_none_or(is_an_answer)
}
