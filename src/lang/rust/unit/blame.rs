//! Says what a test needs that the student's code lacks.

use super::items::{Atoms, atoms, first_tree, items, starts_with, text_of, words};
use crate::lang::lexer::is_in_word;
use crate::lang::provided::Blame;
use crate::lang::rust::misfit::{OwnWork, UNRESOLVED};
use crate::lang::rust::test_plan::{TestPlace, TestPlan};
use crate::lang::rust::transcript::{RustcMessage, SourceSpan};
use crate::paths::resolve;
use crate::prelude::*;

const UNRESOLVED_IMPORT: &str = "E0432";
const NO_SUCH_METHOD: &str = "E0599";

/// Tests that lack one of these forgot to import it. Other names of the standard library, such as
/// `Error`, `Entry` or `LinkedList`, are as likely to be what students were asked to write.
const SELDOM_SET: &str = "HashMap HashSet BTreeMap BTreeSet VecDeque Rc Arc Cell RefCell Mutex \
                          Duration Instant Ordering Path PathBuf File Command Stdio \
                          env fmt fs io mem panic thread";

/// Why some of the tests' code was not built.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct UnbuiltCause {
    pub text: String,
    pub is_students: bool,
}

impl UnbuiltCause {
    pub fn of_the_course(error: &RustcMessage, span: &SourceSpan) -> Self {
        let file = crate::paths::file_name(&span.file_name);
        Self::new(&format!("{} ({file}:{})", error.message, span.line_start), false)
    }

    fn new(text: &str, is_students: bool) -> Self {
        Self { text: printable(clip(text, 600).as_bytes()), is_students }
    }
}

pub struct TestBlamer<'a> {
    work: OwnWork<'a>,
    /// The words with which a path to the student's code starts.
    ways_in: BTreeSet<&'a str>,
    /// The tests import all of some module of the student's.
    is_opened: bool,
    /// The names of the tests' own items that use the student's code.
    users: BTreeSet<String>,
    macros: BTreeSet<&'a str>,
}

impl<'a> TestBlamer<'a> {
    pub fn new(program: &'a Program, plan: &'a TestPlan) -> Self {
        let work = OwnWork::of(program);
        let is_inside = plan.parts.iter().any(|it| matches!(it.place, TestPlace::Module { .. }));
        let mut ways_in = BTreeSet::from([plan.crate_name.as_str()]);
        ways_in.extend(["super", "crate"].into_iter().filter(|_| is_inside));
        let own = program
            .sources
            .iter()
            .flat_map(|it| atoms(text_of(&program.files, program.compiled_as(it))));
        let definitions = own.tuple_windows().filter(|(first, _, _)| first.text == "macro_rules");
        let macros = definitions.map(|(_, _, name)| name.text).collect();
        let mut blamer = Self { work, ways_in, macros, is_opened: false, users: BTreeSet::new() };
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
            let is_a_way_in = |word: &str| blamer.is_own(word) || word == "include";
            statements.filter(|it| words(it).any(is_a_way_in)).any(|statement| {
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
            _ if is_unresolved(error) => self.absent(error, span, text, code),
            _ if error.code().is_none()
                && let Some(name) = self.own_macro_around(span, code) =>
            {
                Some(format!("your {name}! does not fit how the test uses it: {}", error.message))
            }
            Blame::Student(reason) => Some(reason),
            Blame::Course => None,
            // A trait that `*` should have brought in.
            Blame::Unknown if self.is_opened && error.code() == Some(NO_SUCH_METHOD) => {
                Some(format!("your code does not give what the test uses: {}", error.message))
            }
            Blame::Unknown => (self.uses_work(code) || self.work.is_pointed_to(error)).then(|| {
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
        told.map_or_else(
            || UnbuiltCause::of_the_course(error, span),
            |it| UnbuiltCause::new(&it, true),
        )
    }

    /// The compiler does not always point to the macro whose rules refused a call.
    fn own_macro_around<'c>(&self, span: &SourceSpan, code: Atoms<'c>) -> Option<&'c str> {
        let calls = (0..code.len()).filter(|at| starts_with(&code[at + 1..], &["!"]));
        calls.filter(|at| self.macros.contains(code[*at].text)).find_map(|at| {
            let end = first_tree(&code[at + 2..])?.0.last()?.end();
            (code[at].start < span.byte_end && span.byte_start < end).then_some(code[at].text)
        })
    }

    fn absent(
        &self,
        error: &RustcMessage,
        span: &SourceSpan,
        text: &str,
        code: Atoms<'_>,
    ) -> Option<String> {
        // Tests that are inside the crate see what is private.
        let public = if span.file_name.starts_with("test") { "public " } else { "" };
        let lacks = |kind: &str, name: &str| format!("your code has no {kind}`{name}`");
        let first =
            text.split(|c| !is_in_word(c)).find(|word| !word.is_empty()).unwrap_or_default();
        let starts_in_work = |path: &str| path.split("::").any(|part| self.is_own(part));
        if error.code() == Some(UNRESOLVED_IMPORT) {
            let is_this =
                |path: &&str| text.split(" as ").next().is_some_and(|it| path.ends_with(it.trim()));
            let path = error.names().find(is_this).or(error.names().next())?;
            let (outer, name) = path.rsplit_once("::")?;
            return starts_in_work(outer).then(|| lacks(public, name));
        }
        let (name, outer) = (error.names().next().unwrap_or(first), error.names().nth(1));
        let at = code.iter().position(|atom| atom.text == name);
        let is = |offset: usize, text: &str| {
            at.and_then(|at| code.get(at + offset)).is_some_and(|it| it.text == text)
        };
        let is_called = is(1, "(") && name.starts_with(char::is_lowercase);
        let mends =
            error.places().filter_map(|it| it.suggested_replacement.as_deref()).collect_vec();
        let is_standard = !is_called
            && SELDOM_SET.split_whitespace().contains(&name)
            && mends.iter().any(|it| it.starts_with("use std::"));
        let is_a_typo = !is_called
            && !is(1, "!")
            && !is(1, ":")
            && name.starts_with(char::is_lowercase)
            && mends.iter().any(|mend| {
                code.windows(2).any(|it| matches!(it[0].text, "let" | "mut") && it[1].text == *mend)
            });
        let kind = match () {
            () if is(1, "!") => "macro ".to_owned(),
            () if is_called => format!("{public}function "),
            () => public.to_owned(),
        };
        (outer.is_some_and(starts_in_work) || (self.is_opened && !is_standard && !is_a_typo))
            .then(|| lacks(&kind, name))
    }
}

pub fn file_of(span: &SourceSpan) -> Option<RelPath> {
    RelPath::new(&resolve("", &span.file_name)?)
}

pub fn is_unresolved(error: &RustcMessage) -> bool {
    // The compiler gives no code to a macro or attribute that it cannot find.
    error
        .code()
        .map_or(error.message.starts_with("cannot find "), |code| UNRESOLVED.contains(&code))
}
