//! A defined language, as the rest of the grader sees it.

use super::commands;
use super::keys::{BUILD, COMMENT, DEFINITION_KEYS, EXTENSIONS, MAIN_SIGN, READABLE, RUN};
use super::survey::{self, DefinedSurvey};
use super::toolchain::DefinedToolchain;
use super::tools::DefinedTools;
use crate::exec::Sandbox;
use crate::lang::code::quote;
use crate::lang::language::{FailedRun, Language};
use crate::lang::lexer::{Syntax, Token};
use crate::lang::named_tools::{check_readable, script_in_course};
use crate::lang::namesakes::is_same_name;
use crate::lang::profile::Profile;
use crate::lang::provided::{ProvidedContext, ProvidedEntry};
use crate::lang::settings::SettingMistake;
use crate::lang::survey::{Clash, Survey};
use crate::lang::toolchain::{Libraries, Toolchain};
use crate::paths;
use crate::prelude::*;

pub struct Defined(&'static Profile);

impl Defined {
    /// `others` are the languages that there are already.
    pub fn new(
        id: &str,
        settings: &LanguageSettings,
        others: &[&'static Profile],
    ) -> Result<Self, SettingMistake> {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        if !id.starts_with(|c: char| c.is_ascii_lowercase()) || !id.chars().all(is_plain) {
            return Err(("", "a language's id must be in lower-case letters, digits and _".into()));
        }
        let endings = settings.words(EXTENSIONS).iter();
        let endings =
            endings.map(|it| it.trim_start_matches(['*', '.']).to_lowercase()).collect_vec();
        let is_an_ending = |it: &String| !it.is_empty() && !it.contains(['.', ',', ' ', '/', '*']);
        if endings.is_empty() || !endings.iter().all(is_an_ending) {
            let cause =
                "`extensions` must list the endings of its sources, such as [\"pl\", \"pm\"]";
            return Err((EXTENSIONS, cause.into()));
        }
        for (ending, other) in endings.iter().cartesian_product(others) {
            if other.extensions.contains(&&**ending) {
                let Profile { name, id, .. } = other;
                let cause = format!("files that end in .{ending} are {name}; use [languages.{id}]");
                return Err((EXTENSIONS, cause));
            }
        }
        let kept = |text: &str| &*text.to_owned().leak();
        Ok(Self(Box::leak(Box::new(Profile {
            id: kept(id),
            name: kept(&(id[..1].to_uppercase() + &id[1..])),
            extensions: endings.iter().map(|it| kept(it)).collect_vec().leak(),
            project_files: &[],
            library_endings: &[],
            built_endings: &[],
            clutter: &[],
            main_sign: settings.text(MAIN_SIGN).map(kept),
            has_precedence: false,
            settings: DEFINITION_KEYS,
            syntax: Syntax {
                keywords: "",
                line_comment: settings.text(COMMENT).map_or("", kept),
                block_comment: None,
                comments_nest: false,
                quotes: &[("\"", false)],
                raw_prefixes: &[],
            },
            variables: &[],
            starter: None,
            gradescope_script: "",
            gradescope_release: None,
        }))))
    }

    pub fn facts(&self) -> &'static Profile {
        self.0
    }
}

impl Language for Defined {
    fn profile(&self) -> &'static Profile {
        self.0
    }

    fn survey<'a>(
        &self,
        files: &'a FileSet,
        _: &Libraries,
        given: ProvidedContext<'a>,
    ) -> Box<dyn Survey<'a> + 'a> {
        Box::new(DefinedSurvey::new(self.0, files, given))
    }

    fn provided_entries(
        &self,
        files: &FileSet,
        _: &Libraries,
    ) -> Result<Vec<ProvidedEntry>, Clash> {
        Ok(survey::provided_entries(self.0, files))
    }

    fn file_for(&self, main: &str) -> String {
        format!("{main}.{}", self.0.extensions[0])
    }

    fn is_called(&self, name: &str, main: &str) -> bool {
        is_same_name(name, main)
    }

    fn main_of(&self, program: &Program) -> Option<String> {
        let name = paths::stem(program.sources.first()?.as_str());
        (!is_same_name(name, "main")).then(|| name.to_owned())
    }

    fn explain(&self, run: &FailedRun<'_>) -> Vec<Hint> {
        let hint = |place| Hint::new("crash-line", false, format!("The error names {place}."));
        own_line(run).filter(|_| run.crashed).map(hint).into_iter().collect()
    }

    /// Nothing tells a runtime's status from the program's own.
    fn has_crashed(&self, _: i32, _: &[u8]) -> bool {
        false
    }

    fn outside_causes(&self, run: &FailedRun<'_>, _: usize) -> Vec<OutsideCause> {
        let said = String::from_utf8_lossy(run.stderr);
        let is_nameless = !run.program.files.keys().any(|path| said.contains(path.file_name()));
        let first = said.lines().find(|line| !line.trim().is_empty());
        let first = first.filter(|_| run.crashed && is_nameless);
        first.map(|line| OutsideCause::RunCommand(snippet(line.as_bytes()))).into_iter().collect()
    }

    fn reads_arguments(&self, tokens: &[Token<'_>]) -> bool {
        let is_one = |word: &str| ["argv", "args"].iter().any(|it| word.eq_ignore_ascii_case(it));
        tokens.iter().any(|token| matches!(token, Token::Word(word) if is_one(word)))
    }

    fn reads_files(&self, _: &[Token<'_>]) -> bool {
        false
    }

    fn unflushed_output(&self, _: &Program) -> Option<String> {
        None
    }

    fn find_toolchain(
        &self,
        sandbox: Arc<Sandbox>,
        _: bool,
        settings: &LanguageSettings,
    ) -> Result<Arc<dyn Toolchain>, Fault> {
        Ok(Arc::new(DefinedToolchain(Arc::new(DefinedTools::find(self.0, sandbox, settings)?))))
    }

    fn scripts_in_course(&self, settings: &LanguageSettings) -> Vec<RelPath> {
        let firsts = [BUILD, RUN].into_iter().filter_map(|key| settings.words(key).first());
        firsts.filter_map(|it| script_in_course(it, &settings.course)).collect()
    }

    /// Both read any language as plain text.
    fn similarity_options(&self) -> [String; 2] {
        [format!("-l text -p {}", quoted(&self.0.extensions.join(","))), "-l char".to_owned()]
    }

    fn check_settings(&self, settings: &LanguageSettings) -> Result<(), SettingMistake> {
        commands::check(settings)?;
        check_readable(settings.words(READABLE), &settings.course).map_err(|why| (READABLE, why))
    }
}

/// The first of the student's lines that standard error names, as `a.go:3` or `a.pl line 3`.
fn own_line(run: &FailedRun<'_>) -> Option<String> {
    let said = String::from_utf8_lossy(run.stderr);
    let places = run.program.texts().flat_map(|(path, source)| {
        let said = &said;
        said.match_indices(path.file_name()).filter_map(move |(at, name)| {
            let after = said[at + name.len()..].trim_start_matches([':', '(', '"', ',', ' ']);
            let after = after.strip_prefix("line ").unwrap_or(after);
            let number = after.split(|c: char| !c.is_ascii_digit()).next()?;
            Some((at, quote(path.as_str(), source, number)?))
        })
    });
    places.min().map(|(_, place)| place)
}
