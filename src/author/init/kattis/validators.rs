//! A package's output validator as the checker, and one of its input validators as the validator.

use toml_edit::{InlineTable, value};

use super::data::TestData;
use super::package::{KattisPackage, cannot_mark};
use super::tables::list;
use super::{comparison, sources};
use crate::author::audit::programs_in;
use crate::author::init::exercise::{Exercise, Site};
use crate::lang::{self, Libraries};
use crate::prelude::*;
use crate::{intake, paths};

pub struct PackageValidators<'a> {
    pub site: &'a Site<'a>,
    pub package: &'a KattisPackage,
    pub data: &'a TestData,
}

/// A file or folder of the package that holds a program which we can build.
struct OwnProgram {
    /// What the package calls it.
    name: String,
    path: String,
    main: Option<String>,
}

impl PackageValidators<'_> {
    /// Adds the checker or else a comparison, and says whether scores may be written.
    pub fn add_output(&self, exercise: &mut Exercise) -> Result<bool> {
        let Self { package, data, .. } = self;
        let folder = self.first_of(&["output_validator", "output_validators"]);
        let is_custom = package.is("custom") || (!package.is_legacy && folder.is_some());
        if !is_custom {
            exercise.warnings.extend(folder.map(|folder| {
                format!("{folder}/ is not used, because problem.yaml has no `validation: custom`")
            }));
            comparison::add(package, data, exercise)?;
            comparison::warn_of_joined_numbers(data, exercise);
            return Ok(false);
        }
        let program = self.output_validator(folder)?;
        let args = |case: &str| comparison::validator_args(package, data, case, &program.name);
        self.add_tool("checker", &program, args, exercise)?;
        let names_a_score = |bytes: &[u8]| {
            let text = decode_lines(bytes);
            text.contains("score.txt") || text.contains("score_multiplier.txt")
        };
        let files = sources::files_at(package, &program.path)?;
        Ok(package.is("score") || files.values().any(|bytes| names_a_score(bytes)))
    }

    pub fn add_input(&self, exercise: &mut Exercise) -> Result<()> {
        let Self { package, data, .. } = self;
        let Some(folder) = self.first_of(&["input_validators", "input_format_validators"]) else {
            return Ok(());
        };
        let (programs, others) = self.programs(folder)?;
        if !others.is_empty() {
            let names = listed(others);
            exercise.notes.push(format!("Left out {names}, which grader cannot run."));
        }
        let Some((first, more)) = programs.split_first() else { return Ok(()) };
        if !more.is_empty() {
            let names = listed(more.iter().map(|program| &program.name));
            exercise.notes.push(format!(
                "A problem has one input validator, so `audit` runs {} and not {names}.",
                first.name
            ));
        }
        let args = |case: &str| {
            let keys = ["input_validator_args", "input_validator_flags"];
            let own = data.arguments(case, &keys, &first.name)?;
            let given =
                if package.is_legacy { vec![] } else { data.arguments(case, &["args"], "")? };
            Ok([own, given].concat())
        };
        self.add_tool("validator", first, args, exercise)
    }

    fn first_of(&self, folders: &[&'static str]) -> Option<&'static str> {
        let has_files = |name: &&str| programs_in(&self.package.folder.join(name));
        folders.iter().copied().find(|name| has_files(name).is_ok_and(|it| !it.is_empty()))
    }

    fn output_validator(&self, folder: Option<&str>) -> Result<OwnProgram> {
        let Some(folder) = folder else {
            let cause = "problem.yaml asks for `validation: custom`, but there is no program in \
                         output_validators/; add it";
            return Err(Error::in_file(&self.package.folder, cause));
        };
        if folder == "output_validator" && self.is_program(folder) {
            return Ok(OwnProgram { name: folder.to_owned(), path: folder.to_owned(), main: None });
        }
        let (mut programs, others) = self.programs(folder)?;
        let why = match (programs.len(), others.len()) {
            (1, 0) => return Ok(programs.remove(0)),
            (0, _) => "has an output validator that is no program in a known language",
            _ => "has several output validators",
        };
        Err(Error::in_file(&self.package.folder.join(folder), cannot_mark(why)))
    }

    fn is_program(&self, path: &str) -> bool {
        let tool = Tool { path: self.package.folder.join(path), main: None, args: Vec::new() };
        intake::locate_tool("it", &tool, &Libraries::new(FileSet::new())).is_ok()
    }

    /// Those in `folder`, and the paths of those that we cannot run.
    fn programs(&self, folder: &str) -> Result<(Vec<OwnProgram>, Vec<String>)> {
        let entries = programs_in(&self.package.folder.join(folder))?;
        let names = entries.iter().filter_map(|entry| entry.file_name()?.to_str());
        let (programs, rest): (Vec<_>, Vec<_>) =
            names.map(|name| paths::join(folder, name)).partition(|path| self.is_program(path));
        let (shared, others): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|it| lang::is_source(it));
        let program = |path: String| {
            let name = paths::stem(paths::file_name(&path)).to_owned();
            // A header beside it is found only in their folder.
            match !shared.is_empty() && lang::is_source(&path) {
                true => OwnProgram { path: folder.to_owned(), main: Some(name.clone()), name },
                false => OwnProgram { name, path, main: None },
            }
        };
        Ok((programs.into_iter().map(program).collect(), others))
    }

    fn add_tool(
        &self,
        key: &str,
        program: &OwnProgram,
        args_of: impl Fn(&str) -> Result<Vec<String>>,
        exercise: &mut Exercise,
    ) -> Result<()> {
        let Self { site, package, data } = self;
        let is_there = |name: &&str| package.folder.join(&program.path).join(name).is_file();
        if let Some(script) = ["run", "build"].into_iter().find(is_there) {
            exercise.warnings.push(format!(
                "{}/{script} is not run; the {key} is built from its sources as a submission is",
                program.path
            ));
        }
        let all: Vec<_> = data.cases.iter().map(|case| args_of(case)).try_collect()?;
        let mut tool = InlineTable::new();
        tool.insert("path", sources::setting(site, package, &program.path, exercise)?.into());
        tool.extend(program.main.iter().map(|main| ("main", main)));
        match all.iter().all_equal() {
            true => tool.extend(list(&all[0]).map(|args| ("args", args))),
            false => data.set_each(&mut exercise.settings, &format!("{key}_args"), |case| {
                args_of(case).map(|args| list(&args))
            })?,
        }
        exercise.settings[key] = if tool.len() == 1 { value(&tool["path"]) } else { value(tool) };
        Ok(())
    }
}
