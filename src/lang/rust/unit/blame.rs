//! Says what a test needs that the student's code lacks.

use super::items::{Atoms, atoms, items, starts_with, text_of, words};
use crate::lang::lexer::is_in_word;
use crate::lang::provided::Blame;
use crate::lang::rust::misfit::{OwnWork, UNRESOLVED};
use crate::lang::rust::test_plan::{TestPlace, TestPlan};
use crate::lang::rust::transcript::{RustcMessage, SourceSpan};
use crate::prelude::*;

const UNRESOLVED_IMPORT: &str = "E0432";

/// Why some of the tests' code was not built.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct UnbuiltCause {
    pub text: String,
    pub is_students: bool,
}

pub struct Blamer<'a> {
    work: OwnWork<'a>,
    /// The words with which a path to the student's code starts.
    ways_in: BTreeSet<&'a str>,
    /// The tests import all of some module of the student's.
    is_opened: bool,
    /// The names of the tests' own items that use the student's code.
    users: BTreeSet<String>,
}

impl<'a> Blamer<'a> {
    pub fn new(program: &'a Program, plan: &'a TestPlan) -> Self {
        let work = OwnWork::of(program);
        let is_inside = plan.parts.iter().any(|it| matches!(it.place, TestPlace::Module { .. }));
        let mut ways_in = BTreeSet::from([plan.crate_name.as_str()]);
        ways_in.extend(["super", "crate"].into_iter().filter(|_| is_inside));
        let mut blamer = Self { work, ways_in, is_opened: false, users: BTreeSet::new() };
        let files =
            program.tests.iter().map(|path| atoms(text_of(&program.files, path))).collect_vec();
        let mut waiting = files.iter().flat_map(|atoms| items(atoms)).collect_vec();
        let mut all = Vec::new();
        while let Some(item) = waiting.pop() {
            if matches!(item.kind, "mod" | "impl") {
                waiting.extend(item.members())
            } else {
                all.push(item)
            }
        }
        let opens = |atoms: Atoms<'_>| {
            let statements = atoms.split(|it| matches!(it.text, ";" | "fn"));
            statements.filter(|it| words(it).any(|word| blamer.is_own(word))).any(|statement| {
                let is_whole = |near: Atoms<'_>| starts_with(near, &[":", ":", "*"]);
                statement.windows(3).any(is_whole)
                    || words(statement).any(|it| matches!(it, "macro_use" | "include"))
            })
        };
        let is_opened = files.iter().any(|atoms| opens(atoms));
        blamer.is_opened = is_opened;
        while let Some(item) =
            all.iter().find(|it| !blamer.users.contains(it.name) && blamer.uses_work(it.atoms))
        {
            blamer.users.insert(item.name.to_owned());
        }
        blamer
    }

    fn is_own(&self, word: &str) -> bool {
        self.ways_in.contains(word) || self.work.defines(word)
    }

    fn uses_work(&self, code: Atoms<'_>) -> bool {
        words(code).any(|word| self.is_own(word) || self.users.contains(word))
    }

    /// `span` is the error's place in the tests, `text` is what is there, and `code` the item around it.
    pub fn cause(
        &self,
        error: &RustcMessage,
        span: &SourceSpan,
        text: &str,
        code: Atoms<'_>,
    ) -> UnbuiltCause {
        let told = match self.work.blame(error, span) {
            _ if is_unresolved(error) => self.absent(error, text, code),
            Blame::Student(reason) => Some(reason),
            Blame::Course => None,
            Blame::Unknown => self.uses_work(code).then(|| {
                let called = words(code).skip(2).find(|word| self.work.defines(word));
                let label =
                    span.label.as_ref().map_or(String::new(), |label| format!(" ({label})"));
                format!(
                    "your {} does not fit how the test uses it: {}{label}",
                    called.unwrap_or("code"),
                    error.message
                )
            }),
        };
        let file = crate::paths::file_name(&span.file_name);
        let is_students = told.is_some();
        let text =
            told.unwrap_or_else(|| format!("{} ({file}:{})", error.message, span.line_start));
        UnbuiltCause { text: printable(clip(&text, 600).as_bytes()), is_students }
    }

    fn absent(&self, error: &RustcMessage, text: &str, code: Atoms<'_>) -> Option<String> {
        let first =
            text.split(|c| !is_in_word(c)).find(|word| !word.is_empty()).unwrap_or_default();
        let starts_in_work = |path: &str| path.split("::").any(|part| self.is_own(part));
        if error.code() == Some(UNRESOLVED_IMPORT) {
            let is_this =
                |path: &&str| text.split(" as ").next().is_some_and(|it| path.ends_with(it.trim()));
            let path = error.names().find(is_this).or(error.names().next())?;
            let (outer, name) = path.rsplit_once("::")?;
            return starts_in_work(outer).then(|| self.lacks(name, "public "));
        }
        let (name, outer) = (error.names().next().unwrap_or(first), error.names().nth(1));
        let at = code.iter().position(|atom| atom.text == name);
        let is = |offset: usize, text: &str| {
            at.and_then(|at| code.get(at + offset)).is_some_and(|it| it.text == text)
        };
        let is_called = is(1, "(") && name.starts_with(char::is_lowercase);
        let mut mends = error.places().filter_map(|it| it.suggested_replacement.as_deref());
        // The tests may lack an import of their own, though many functions have namesakes there.
        let is_standard = !is_called && mends.any(|it| it.starts_with("use std::"));
        let kind = match () {
            () if is(1, "!") => "macro ",
            () if is_called => "public function ",
            () => "public ",
        };
        (outer.is_some_and(starts_in_work) || (self.is_opened && !is_standard))
            .then(|| self.lacks(name, kind))
    }

    fn lacks(&self, name: &str, kind: &str) -> String {
        // Tests that are inside the crate see what is private.
        let kind =
            if self.ways_in.contains("super") { kind.trim_start_matches("public ") } else { kind };
        format!("your code has no {kind}`{name}`")
    }
}

pub fn is_unresolved(error: &RustcMessage) -> bool {
    // The compiler gives no code to a macro or attribute that it cannot find.
    error
        .code()
        .map_or(error.message.starts_with("cannot find "), |code| UNRESOLVED.contains(&code))
}
