//! C and C++, as the rest of the grader sees them.

use super::compiler::driver_name;
use super::directives::SplitSource;
use super::hints;
use super::keys::COMPILER;
use super::options;
use super::outline::COutline;
use super::profile::{Dialect, is_source};
use super::survey::{self, CSurvey};
use super::toolchain::CToolchain;
use crate::exec::Sandbox;
use crate::lang::language::{FailedRun, Language};
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::lang::namesakes::is_same_name;
use crate::lang::profile::Profile;
use crate::lang::provided::{ProvidedContext, ProvidedEntry};
use crate::lang::settings::SettingMistake;
use crate::lang::skeleton::fills_in;
use crate::lang::survey::{Clash, Survey};
use crate::lang::toolchain::{Libraries, Toolchain};
use crate::paths;
use crate::prelude::*;

pub static C: Dialect = Dialect::C;
pub static CPP: Dialect = Dialect::Cpp;

impl Language for Dialect {
    fn profile(&self) -> &'static Profile {
        Dialect::profile(*self)
    }

    fn survey<'a>(
        &self,
        files: &'a FileSet,
        libraries: &Libraries,
        given: ProvidedContext<'a>,
    ) -> Box<dyn Survey<'a> + 'a> {
        Box::new(CSurvey::new(*self, files, libraries, given))
    }

    fn other_test_framework(&self, source: &str) -> Option<&'static str> {
        super::test_frameworks::included_by(source)
    }

    fn provided_entries(
        &self,
        files: &FileSet,
        libraries: &Libraries,
    ) -> Result<Vec<ProvidedEntry>, Clash> {
        survey::provided_entries(*self, files, libraries)
    }

    fn includes(&self, source: &str, path: &str) -> bool {
        let includes = SplitSource::of(source).includes;
        includes.iter().any(|it| paths::file_name(&it.name) == paths::file_name(path))
    }

    fn file_for(&self, main: &str) -> String {
        format!("{main}.{}", self.profile().extensions[0])
    }

    fn is_called(&self, name: &str, main: &str) -> bool {
        is_same_name(name, main)
    }

    fn main_of(&self, program: &Program) -> Option<String> {
        let name = paths::stem(program.sources.first()?.as_str());
        (!is_same_name(name, "main")).then(|| name.to_owned())
    }

    fn fills_in_library(&self, source: &[u8], libraries: &Libraries) -> bool {
        let source = String::from_utf8_lossy(source);
        let exports = COutline::of(&source).exports;
        let sources = libraries.files.iter().filter(|(path, _)| is_source(path.as_str()));
        sources.map(|(_, bytes)| String::from_utf8_lossy(bytes)).any(|original| {
            !COutline::of(&original).exports.is_disjoint(&exports)
                && fills_in(&self.profile().syntax, &original, &source)
        })
    }

    fn explain(&self, run: &FailedRun<'_>) -> Vec<Hint> {
        hints::from_account(run.program, run.stderr).filter(|_| run.crashed).into_iter().collect()
    }

    fn missing_imports(&self, message: &str) -> Vec<String> {
        hints::missing_imports(message)
    }

    /// A crash is a signal, but for Windows, where it is a status with its top bits set.
    fn has_crashed(&self, status: i32, _: &[u8]) -> bool {
        cfg!(windows) && status.cast_unsigned() >> 24 == 0xC0
    }

    fn outside_causes(&self, run: &FailedRun<'_>, _: usize) -> Vec<OutsideCause> {
        let arguments = hints::wants_arguments(run).then_some(OutsideCause::Arguments);
        let in_provided = hints::crashed_in_provided(run).then_some(OutsideCause::CrashInProvided);
        arguments.into_iter().chain(in_provided).collect()
    }

    fn reads_arguments(&self, tokens: &[Token<'_>]) -> bool {
        tokens.windows(3).any(|near| matches!(near, [Word("argv"), Mark('['), Word(_)]))
    }

    fn reads_files(&self, tokens: &[Token<'_>]) -> bool {
        let opens = tokens.iter().any(|it| matches!(it, Word("fopen" | "freopen")));
        tokens.contains(&Word("ifstream"))
            || (opens && tokens.iter().any(|it| matches!(it, Text("r" | "rb" | "rt"))))
    }

    fn unflushed_output(&self, _: &Program) -> Option<String> {
        None
    }

    fn find_toolchain(
        &self,
        sandbox: Arc<Sandbox>,
        always_fresh: bool,
        settings: &LanguageSettings,
    ) -> Result<Arc<dyn Toolchain>, Fault> {
        Ok(Arc::new(CToolchain::find(*self, sandbox, always_fresh, settings)?))
    }

    fn check_settings(&self, settings: &LanguageSettings) -> Result<(), SettingMistake> {
        options::check(*self, settings)
    }

    /// Ubuntu's packages.
    fn gradescope_wants(&self, settings: &LanguageSettings) -> Result<Vec<String>, Fault> {
        let name =
            driver_name(paths::file_name(settings.text(COMPILER).unwrap_or("gcc")), Dialect::C);
        let version = name
            .rsplit_once('-')
            .filter(|it| is_number(it.1))
            .map_or(String::new(), |it| format!("-{}", it.1));
        Ok(match name.contains("clang") {
            true => {
                let runtime = options::BuildOptions::of(*self, settings)
                    .sanitize
                    .map(|_| format!("libclang-rt{version}-dev"));
                [format!("clang{version}"), "g++".into()].into_iter().chain(runtime).collect()
            }
            false => vec![format!("{}{version}", self.pick("gcc", "g++"))],
        })
    }
}
