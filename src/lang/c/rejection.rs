//! Whose doing a failed build is.

use super::directives::{Include, SplitSource};
use super::headers;
use super::messages::{self, CompilerError};
use super::outline::COutline;
use super::profile::{CPP_PROFILE, is_source};
use super::recipe::CRecipe;
use crate::lang::lexer::Token::{Mark, Word};
use crate::lang::lexer::is_in_word;
use crate::lang::provided::{Blame, verdict_on};
use crate::paths;
use crate::prelude::*;

const OVERRIDE: &str =
    "and grade again; or, if the submission is at fault, use `grader marks override`";

pub struct FailedBuild<'a> {
    pub program: &'a Program,
    pub recipe: &'a CRecipe,
    pub libraries: &'a FileSet,
    /// As [`messages::tidied`] gives it.
    pub said: &'a str,
}

impl FailedBuild<'_> {
    pub fn verdict(&self) -> BuildFailure {
        let program = self.program;
        let folder = self.recipe.makefile.as_ref().map_or("", |it| paths::folder(it.as_str()));
        let errors = messages::errors(program, folder, self.said);
        let shown = &messages::without_hidden(program, self.said);
        if let Some(doubt) = errors.iter().find_map(|it| self.unsupplied_header(it)) {
            return doubt;
        }
        if errors.is_empty() {
            return self.unlinked(shown);
        }
        let is_provided =
            |error: &&CompilerError<'_>| error.file.is_some_and(|it| program.provided.contains(it));
        let blames = errors.iter().filter(is_provided).map(|it| self.blame(it)).collect_vec();
        let has_own_errors = blames.len() < errors.len();
        let shown = if shown.is_empty() && blames.is_empty() { UNSHOWN } else { shown };
        verdict_on(program, blames, has_own_errors.then(Vec::new), self.said, shown)
    }

    /// The include on the line of a fatal error.
    fn missing(&self, error: &CompilerError<'_>) -> Option<Include> {
        let source =
            String::from_utf8_lossy(&self.program.files[error.file.filter(|_| error.is_fatal)?]);
        let line = source.lines().nth(error.line.checked_sub(1)?)?;
        SplitSource::of(line).includes.pop()
    }

    fn unsupplied_header(&self, error: &CompilerError<'_>) -> Option<BuildFailure> {
        let Include { name, is_quoted, .. } = self.missing(error)?;
        let is_a_part =
            is_quoted && error.file.is_some_and(|it| self.program.provided.contains(it));
        let is_a_header = name.chars().all(|c| is_in_word(c) || "./\\+-".contains(c))
            && name.starts_with(is_in_word)
            && (is_source(&name) || !name.contains('.'));
        let known = self.program.files.keys().chain(self.libraries.keys());
        let known = known.map(RelPath::file_name).filter(|it| paths::ending(it).starts_with('h'));
        let what = format!(
            "The program includes {}, which was not handed in and which the course does not supply.",
            shown(&name)
        );
        let remedy = format!("install it or add it to `libraries`, {OVERRIDE}");
        (is_a_header && !is_a_part && !headers::is_a_slip(&name, is_quoted, known))
            .then(|| BuildFailure::NeedsAttention(Explanation::new(what, &remedy)))
    }

    /// For an error in provided code.
    fn blame(&self, error: &CompilerError<'_>) -> Blame {
        if let Some(Include { name, .. }) = self.missing(error) {
            return Blame::Student(format!(
                "the provided code includes {}, which was not handed in",
                shown(name)
            ));
        }
        // Only through a header can a student's code break another file.
        let is_a_unit = |path: &RelPath| self.recipe.units.iter().any(|(unit, _)| unit == path);
        if self.program.sources.iter().all(is_a_unit) {
            return Blame::Course;
        }
        let is_broken = |path: &&RelPath| {
            !is_a_unit(path)
                && COutline::of(&String::from_utf8_lossy(&self.program.files[*path])).is_broken
        };
        if let Some(header) = self.program.sources.iter().find(is_broken) {
            return Blame::Student(format!(
                "the braces in {} do not match",
                shown(header.as_str())
            ));
        }
        let names = error
            .names()
            .filter(|name| !name.is_empty())
            .map(|name| format!("`{name}`"))
            .collect_vec();
        let is_hidden = error.file.is_some_and(|it| self.program.hidden.contains(it));
        let lead = "the provided code does not fit what was handed in";
        match is_hidden {
            // The course's code may earn a warning all by itself.
            _ if error.text.starts_with("expected") || error.text.contains("[-Werror") => {
                Blame::Unknown
            }
            false => Blame::Student(format!("{lead}: {}", shown(error.text))),
            true if names.is_empty() => Blame::Student(lead.to_owned()),
            true => Blame::Student(format!("{lead}, where it uses {}", listed(names))),
        }
    }

    fn unlinked(&self, shown_part: &str) -> BuildFailure {
        let undefined = messages::undefined(self.said).collect_vec();
        if undefined.contains(&"main") {
            let message = "error: the program has no function called `main`".to_owned();
            return BuildFailure::Rejected(message, vec![OutsideCause::NoMain]);
        }
        if let Some(doubt) = self.unsupplied_library(&undefined) {
            return doubt;
        }
        let is_wanted = |symbol: &&str| self.recipe.wanted.contains(bare(symbol));
        let (wanted, own): (Vec<&str>, Vec<&str>) = undefined.into_iter().partition(is_wanted);
        let lacking = wanted
            .iter()
            .map(|it| format!("the provided code needs `{}`, which is not defined", shown(it)));
        let twice =
            messages::defined_twice(self.said).filter(|_| !self.program.provided.is_empty());
        let twice = twice.map(|it| format!("`{}` is defined twice", shown(it)));
        let blames = lacking.chain(twice).map(Blame::Student).collect_vec();
        let shown_part =
            if shown_part.is_empty() && blames.is_empty() { UNSHOWN } else { shown_part };
        let absent = own.into_iter().map(shown).collect();
        verdict_on(self.program, blames, Some(absent), self.said, shown_part)
    }

    /// The compiler found a library's header, and the linker lacks what no source here declares.
    fn unsupplied_library(&self, undefined: &[&str]) -> Option<BuildFailure> {
        let sources = self.program.files.iter().filter(|(path, _)| is_source(path.as_str()));
        let texts = sources.map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect_vec();
        let outlines = texts.iter().map(|text| COutline::of(text)).collect_vec();
        let is_declared = |symbol: &str| {
            outlines.iter().flat_map(|it| &it.declares).any(|it| bare(it) == bare(symbol))
        };
        let was_guessed = |symbol: &str| {
            self.said
                .lines()
                .any(|line| line.contains("[-Wimplicit-function") && line.contains(symbol))
        };
        let symbol = undefined
            .iter()
            .find(|it| !is_declared(it) && !was_guessed(it) && !it.contains(" for "))?;
        let is_own = |name: &str| {
            self.program.files.keys().any(|it| {
                paths::bare_name(it.as_str()).eq_ignore_ascii_case(paths::bare_name(name))
            })
        };
        let mut names = outlines.iter().flat_map(|it| &it.includes).map(|it| &it.name);
        let header =
            names.find(|name| !headers::is_standard(&name.to_lowercase()) && !is_own(name))?;
        let what = format!(
            "The program includes {} and uses `{}`, from a library that the course does not link.",
            shown(header),
            shown(symbol)
        );
        let id = self.program.language;
        let remedy = format!("add it to `link` in [languages.{id}] or to `libraries`, {OVERRIDE}");
        Some(BuildFailure::NeedsAttention(Explanation::new(what, &remedy)))
    }
}

const UNSHOWN: &str = "error: the program does not compile with the provided code";

/// `push`, for `Stack<int>::push(int)`.
fn bare(symbol: &str) -> &str {
    let name = symbol.split(['(', '[']).next().unwrap_or(symbol);
    name.rsplit("::").next().unwrap_or(name)
}

/// A program could have the assembler or the preprocessor copy hidden code into it.
pub fn snooping(program: &Program) -> Option<BuildFailure> {
    const SIGNS: [&str; 3] = ["asm", "__asm", "__asm__"];
    let own = program
        .files
        .iter()
        .filter(|(path, _)| !program.hidden.is_empty() && !program.provided.contains(path));
    let reads_files = |source: &[u8]| {
        let text = String::from_utf8_lossy(source);
        let is_hidden_unit = |include: &Include| {
            let name = paths::file_name(&include.name);
            !paths::ending(name).starts_with('h')
                && program.hidden.iter().any(|it| it.file_name().eq_ignore_ascii_case(name))
        };
        let tokens = CPP_PROFILE.syntax.tokens(&text);
        text.contains(".incbin")
            || SIGNS.iter().any(|sign| tokens.contains(&Word(sign)))
            || tokens.windows(2).any(|pair| pair == [Mark('#'), Word("embed")])
            || SplitSource::of(&text).includes.iter().any(is_hidden_unit)
    };
    let (path, _) = own.into_iter().find(|(_, source)| reads_files(source))?;
    let what = format!(
        "{} has assembly or includes a hidden source, so it was not built beside the course's hidden code.",
        shown(path.as_str())
    );
    let remedy = "read it, take that out of a copy, and use `grader settle --patched`";
    Some(BuildFailure::NeedsAttention(Explanation::new(what, Remedy::advising(remedy, PATCHED))))
}
