//! The course that a folder's solution and inputs make, before anything is written there.

use super::exercise::Exercise;
use super::inputs::{self, Input};
use crate::author::expected::{OutputState, Review};
use crate::config::{list_data, read_data};
use crate::intake::{self, Located, Wanted};
use crate::lang::{self, Libraries, profiles};
use crate::paths;
use crate::prelude::*;
use crate::workspace::CONFIG_NAME;

pub const PROBLEM: &str = "p1";

const STARTER_CASES: [(&str, &str, &str); 2] =
    [("small", "1 2\n", "3\n"), ("negative", "-7 4\n", "-3\n")];

#[derive(Default)]
pub struct Draft {
    /// Every file of the course, those that the folder already has included.
    pub files: FileSet,
    pub suite: String,
    /// The solution's folder.
    pub reference: Option<String>,
    /// The folder held nothing to start from.
    pub is_starter: bool,
    /// What was done that the user might not expect, and what was left out.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// What a reader found.
    pub found: Option<String>,
    inputs: Vec<Input>,
}

impl From<Exercise> for Draft {
    fn from(Exercise { found, settings, files, notes, warnings }: Exercise) -> Self {
        let reference = settings.get("reference").and_then(|it| it.as_str()).map(str::to_owned);
        let mut draft =
            Self { files, reference, notes, warnings, found: Some(found), ..Self::default() };
        let mut problems = toml_edit::Table::new();
        problems.set_implicit(true);
        problems.insert(PROBLEM, settings.into());
        let mut document = toml_edit::DocumentMut::new();
        document.insert("problems", problems.into());
        draft.add(CONFIG_NAME, document.to_string().as_bytes());
        draft
    }
}

impl Draft {
    /// `main` chooses among several programs.
    pub fn of(folder: &Path, main: Option<&str>) -> Result<Self> {
        let exists = folder.exists();
        let found = if exists { inputs::find(folder)? } else { inputs::FoundFiles::default() };
        let submission = exists.then(|| intake::load_one(folder, &[])).transpose()?;
        let submission = submission.filter(|submission| submission.files.keys().any(is_source));
        let refuse = |cause: &str| Err(Error::in_file(folder, cause));
        let mut draft = Self { suite: unused(folder, "suites") + "/" + PROBLEM, ..Self::default() };
        let entry = match (&submission, &found.inputs[..]) {
            (None, []) => draft.add_starter(folder),
            (Some(_), []) => {
                let cause = "there is a solution but no input; add a few, as NAME.in, and run `grader init` again";
                return refuse(cause);
            }
            (Some(submission), _) => draft.add_solution(folder, submission, main)?,
            (None, inputs) if inputs.iter().all(|input| input.output.is_some()) => {
                main.map(str::to_owned)
            }
            (None, _) => {
                let cause = "there are inputs but no solution to answer them; add one, and run `grader init` again";
                return refuse(cause);
            }
        };
        draft.add_inputs(folder, found.inputs)?;
        let is_in_suite = |output: &&RelPath| {
            let has = |file: CaseFile| output.under(folder).with_extension(file.ending()).exists();
            paths::is_within(output.as_str(), &draft.suite)
                && (has(CaseFile::Args) || has(CaseFile::Files))
        };
        draft.warnings.extend(
            (found.orphans.iter().filter(|output| !is_in_suite(output)))
                .map(|path| format!("left out {path}, an output that has no input")),
        );
        let config = settings(entry.as_deref(), &draft.suite, draft.reference.as_deref());
        draft.add(CONFIG_NAME, config.as_bytes());
        Ok(draft)
    }

    pub fn cases(&self) -> usize {
        let is_input = |path: &str| {
            let is_data = Path::new(path).ancestors().any(CaseFile::names_a_folder);
            path.starts_with(&format!("{}/", self.suite)) && path.ends_with(".in") && !is_data
        };
        self.files.keys().filter(|path| is_input(path.as_str())).count()
    }

    /// Takes in what the solution made of one case. An output that the user gave is kept.
    pub fn settle(&mut self, root: &Path, review: Review<'_>) -> Result<()> {
        let Review { test: case, path, state: standing, warnings } = review;
        let Some(input) = self.inputs.iter().find(|input| input.name == case.name) else {
            return Ok(());
        };
        let (stem, source) = (format!("{}/{}", self.suite, case.name), &input.path);
        let file = path.strip_prefix(root).unwrap_or(&path).display();
        self.warnings.extend(warnings.iter().map(|it| format!("{file}: {it}")));
        match standing {
            OutputState::Current | OutputState::Unwritten { .. } => {}
            OutputState::Missing { output } => {
                // An empty file that the user left for `regen` stays as it is.
                if let Some(path) = path.strip_prefix(root).ok().filter(|_| !path.exists()) {
                    self.add(&path.to_string_lossy(), &output);
                }
            }
            OutputState::Stale { .. } | OutputState::Disagrees { .. } => {
                let line =
                    standing.line().map(|line| format!(", at line {line}")).unwrap_or_default();
                self.warnings.push(format!(
                    "on {source} the solution differs from your output{line}; yours is kept, so mend one of them"
                ));
            }
            OutputState::ReferenceFailed(_)
                if input.is_guess && input.output.is_none() && self.cases() > 1 =>
            {
                self.warnings.push(format!(
                    "left out {source}, which may be no input: the solution fails on it"
                ));
                self.files.retain(|path, _| path.as_str() != format!("{stem}.in"));
            }
            OutputState::ReferenceFailed(how) => {
                return Err(Error::input(format!(
                    "the solution fails on {source}, so nothing was written. {how}"
                )));
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &str, bytes: &[u8]) {
        self.files.extend(RelPath::new(path).map(|path| (path, bytes.into())));
    }

    fn add_from(&mut self, folder: &Path, source: &RelPath, path: &str) -> Result<()> {
        self.add(path, &read_file(&source.under(folder))?);
        Ok(())
    }

    fn add_starter(&mut self, folder: &Path) -> Option<String> {
        let reference = unused(folder, "reference");
        let (file, source) = profiles().find_map(|profile| profile.starter)?;
        self.add(&format!("{reference}/{file}"), source.as_bytes());
        for (name, input, output) in STARTER_CASES {
            self.add(&format!("{}/{name}.in", self.suite), input.as_bytes());
            self.add(&format!("{}/{name}.out", self.suite), output.as_bytes());
        }
        (self.reference, self.is_starter) = (Some(reference), true);
        Some(paths::stem(file).to_owned())
    }

    /// Gives the name of its entry. A solution in a folder of its own is used where it lies. Any
    /// other is copied, since a reference that was the whole course would take in students' work.
    fn add_solution(
        &mut self,
        folder: &Path,
        submission: &Submission,
        main: Option<&str>,
    ) -> Result<Option<String>> {
        let program = only_program(folder, submission, main)?;
        let paths: Vec<&RelPath> =
            program.files.keys().map(|path| program.original(path)).collect();
        let on_disk = |path: &&RelPath| path.under(folder).is_file();
        let home = common_folder(paths.iter().copied()).filter(|_| paths.iter().all(on_disk));
        let reference = home.map_or_else(|| unused(folder, "reference"), str::to_owned);
        for path in paths {
            match (home, submission.files.get(path)) {
                (Some(_), _) => self.add_from(folder, path, path.as_str())?,
                (None, Some(bytes)) => self.add(&format!("{reference}/{path}"), bytes),
                (None, None) => {}
            }
        }
        if home.is_none() {
            self.notes.push(format!(
                "The solution was copied to {reference}/; from now on, edit it there."
            ));
        }
        self.reference = Some(reference);
        Ok(lang::with_id(program.language).main_of(&program))
    }

    /// Inputs that already form a suite stay where they are; others are copied under new names.
    fn add_inputs(&mut self, folder: &Path, mut inputs: Vec<Input>) -> Result<()> {
        let is_a_case = |input: &Input| {
            let stem = input.path.as_str().strip_suffix(".in");
            let is_beside = |output: &RelPath| {
                output.as_str().rsplit_once('.').is_some_and(|(before, ending)| {
                    Some(before) == stem && ["out", "ans", "expected"].contains(&ending)
                })
            };
            stem.is_some() && input.output.as_ref().is_none_or(is_beside)
        };
        // The suite is handed to students, so it must not hold the solution.
        let home = common_folder(inputs.iter().map(|input| &input.path))
            .filter(|home| inputs.iter().all(is_a_case) && Some(*home) != self.reference.as_deref())
            .map(str::to_owned);
        if let Some(home) = &home {
            self.suite.clone_from(home);
        } else if !inputs.is_empty() {
            self.notes.push(format!("The inputs were copied to {}/.", self.suite));
        }
        for input in &mut inputs {
            if home.is_some() {
                let path = input.path.as_str();
                input.name = path[self.suite.len() + 1..path.len() - ".in".len()].to_owned();
            }
            let stem = format!("{}/{}", self.suite, input.name);
            self.add_from(folder, &input.path, &format!("{stem}.in"))?;
            self.add_companions(&input.path.under(folder), &stem)?;
            if let Some(output) = &input.output {
                let path = if home.is_some() { output.to_string() } else { format!("{stem}.out") };
                self.add_from(folder, output, &path)?;
            }
        }
        self.inputs = inputs;
        Ok(())
    }

    /// The other files of the case that `input` belongs to, without which it would be another test.
    fn add_companions(&mut self, input: &Path, stem: &str) -> Result<()> {
        for file in [CaseFile::Args, CaseFile::Files, CaseFile::Outputs, CaseFile::Status] {
            let (place, to) =
                (input.with_extension(file.ending()), format!("{stem}.{}", file.ending()));
            if file.is_folder() && place.is_dir() {
                for (name, data) in read_data(&list_data(&place)?)? {
                    self.add(&format!("{to}/{name}"), &data.bytes);
                }
            } else if !file.is_folder() && place.is_file() {
                self.add(&to, &read_file(&place)?);
            }
        }
        Ok(())
    }
}

fn is_source(path: &RelPath) -> bool {
    lang::is_source(path.as_str())
}

fn only_program(folder: &Path, submission: &Submission, main: Option<&str>) -> Result<Program> {
    let main = main.map(lang::without_extension);
    let none = Libraries::new(FileSet::new());
    let wanted = Wanted { only_problem: main.is_none(), ..Wanted::alone(PROBLEM, main, &none) };
    if let Located::Found { program, .. } = intake::locate(submission, wanted) {
        return Ok(*program);
    }
    let sources = submission.files.keys().filter(|path| is_source(path));
    let sources = sources.take(10).map(|path| visible(path.as_str())).join(", ");
    let what = main
        .map_or("one program with a main".to_owned(), |main| format!("one program named {main}"));
    let cause = format!("there is not exactly {what} in {sources}; name the solution with --main");
    Err(Error::in_file(folder, cause))
}

/// The top-level folder that holds all of `paths`.
fn common_folder<'a>(paths: impl Iterator<Item = &'a RelPath>) -> Option<&'a str> {
    let mut folders = paths.map(|path| path.as_str().split_once('/').map(|(top, _)| top));
    let first = folders.next()??;
    folders.all(|folder| folder == Some(first)).then_some(first)
}

fn unused(folder: &Path, name: &str) -> String {
    free_name(name, |name| folder.join(name).symlink_metadata().is_err())
}

fn settings(main: Option<&str>, suite: &str, reference: Option<&str>) -> String {
    let set = |key: &str, value: Option<&str>, example: &str| match value {
        Some(value) => format!("{key} = {}", toml::Value::from(value)),
        None => format!("# {key} = \"{example}\""),
    };
    let lines = [
        (set("main", main, "Main"), "the class or program that students write"),
        (set("suite", Some(suite), ""), "tests: NAME.in with NAME.out"),
        (set("reference", reference, "reference"), "your solution, for `grader regen`"),
        ("marks = 100".to_owned(), "shared by pass rate"),
        ("time_limit = 2".to_owned(), "CPU seconds a test"),
        ("memory_limit = 256".to_owned(), "MiB"),
        ("# manual = { style = 20 }".to_owned(), "marks that a person gives"),
        (set("compare", None, "tokens"), "forgive differences in spacing"),
        (set("generator", None, "generator"), "random inputs, for `grader hunt`"),
        (set("solutions", None, "solutions"), "right/ and wrong/, for `grader audit`"),
    ];
    let body: String = lines.iter().map(|(line, why)| format!("{line:32} # {why}\n")).collect();
    format!(
        "# Paths are relative to this file. Add a table for each further problem.\n[problems.{PROBLEM}]\n{body}"
    )
}
