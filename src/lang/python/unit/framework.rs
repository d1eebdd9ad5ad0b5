//! Which framework an interpreter has, and the package that drives it.

use super::selector::PyEngine;
use crate::exec::{Command, Exchange, Scratch};
use crate::lang::python::interpreter::PythonInterpreter;
use crate::lang::python::toolchain::PythonToolchain;
use crate::lang::toolchain::Libraries;
use crate::lang::unit::Framework;
use crate::lang::{compiling, disk};
use crate::paths;
use crate::prelude::*;

macro_rules! package {
    ($($name:literal)*) => {
        [$((concat!("_grader/", $name, ".py"), include_str!(concat!("_grader/", $name, ".py")))),*]
    };
}

const RUNNER: [(&str, &str); 14] = package!(
    "__init__" "channel" "choosing" "comparing" "course" "missing" "results" "rewriting" "serving"
    "stand_ins" "traces" "with_doctest" "with_pytest" "with_unittest"
);

/// The fault for a missing one says how to install it.
pub fn find(
    engine: PyEngine,
    interpreter: &PythonInterpreter,
    given: &Libraries,
) -> Result<Framework, Fault> {
    let found = |name, version, place| Framework {
        name,
        version,
        places: vec![place],
        installed: FileSet::new(),
    };
    let standard = |name| Ok(found(name, None, Some(interpreter.executable.clone())));
    match engine {
        PyEngine::Unittest => return standard("unittest"),
        PyEngine::Doctest => return standard("doctest"),
        PyEngine::Pytest => {}
    }
    if given.files.keys().any(|path| path.as_str() == "pytest/__init__.py") {
        return Ok(found("pytest", None, None));
    }
    let Some(site) = interpreter.path.iter().find(|it| it.join("pytest/__init__.py").is_file())
    else {
        let (python, version) =
            (quoted(&interpreter.executable.to_string_lossy()), &interpreter.id.version);
        return Err(Fault(format!(
            "these tests need pytest, which {version} does not have; run `{python} -m pip install pytest` \
             (without `--user`), or set `interpreter` in [languages.python] to an environment that has it"
        )));
    };
    let version = paths::entries(site).find_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let version = paths::stem(&name).strip_prefix("pytest-")?;
        version.starts_with(|it: char| it.is_ascii_digit()).then(|| version.to_owned())
    });
    Ok(found("pytest", version, Some(site.clone())))
}

/// The folder that holds the package, which is compiled once for a class.
pub fn runner_folder(python: &PythonToolchain) -> Result<&Path, Fault> {
    let make = || -> Result<Scratch, Fault> {
        let folder = python.sandbox.scratch()?;
        let sources = RUNNER
            .iter()
            .filter_map(|(path, text)| Some((RelPath::new(path)?, text.as_bytes().into())));
        let sources: FileSet = sources.collect();
        let data = sources
            .iter()
            .map(|(path, text)| (path.clone(), DataFile::new(text.to_vec())))
            .collect();
        let names = sources.keys().map(|path| format!("{path}c")).collect_vec();
        let command = Command {
            args: ["-m", "compileall", "-q", "-b", "_grader"].map(Into::into).into(),
            limits: compiling::LIMITS,
            is_compiler: true,
            ..python.interpreter.command()
        };
        let collect = &names.iter().map(String::as_str).collect_vec();
        let run = python
            .sandbox
            .run(&command, Exchange { data: &data, collect, ..Exchange::default() })?;
        if run.files.len() < names.len() {
            return Err(compiling::broke(
                "python",
                &String::from_utf8_lossy(&[run.stdout, run.stderr].concat()),
            ));
        }
        let built = run
            .files
            .into_iter()
            .filter_map(|(name, code)| Some((RelPath::new(&name)?, code.into())));
        disk::write_all(folder.path(), &built.collect())?;
        Ok(folder)
    };
    python.test_runner.get_or_init(make).as_ref().map(Scratch::path).map_err(Fault::clone)
}
