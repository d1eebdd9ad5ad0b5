//! Takes out of the tests what does not compile with one submission, so that the rest can run.

use std::ops::Range;

use super::attributes::Conditions;
use super::blame::{TestBlamer, UnbuiltCause, file_of, is_unresolved};
use super::items::{Atom, RustItem, atoms, imports, items, starts_with, text_of, trees, words};
use super::own_errors::OwnErrors;
use super::protocol::{stub, stubbed_for};
use crate::lang::provided::edited;
use crate::lang::rust::transcript::{RustcMessage, SourceSpan, Transcript};
use crate::prelude::*;

/// A method that its trait does not have.
const NOT_A_MEMBER: &str = "E0407";

/// If the student's item of such a name is missing, its users would get the standard one unnoticed.
const PRELUDE: &str = "Box Vec String Option Some None Result Ok Err Iterator IntoIterator Extend \
                       Default From Into ToString drop size_of vec matches format";

/// One change to a file.
pub struct Cut {
    pub file: RelPath,
    pub range: Range<usize>,
    /// Among [`Mender::causes`].
    pub cause: usize,
    is_a_body: bool,
    /// No test of the crate means anything without what it takes out.
    pub spoils_all: bool,
}

pub struct Mender<'a> {
    program: &'a Program,
    blamer: TestBlamer<'a>,
    conditions: Conditions<'a>,
    pub causes: Vec<UnbuiltCause>,
    /// The names that were taken out, with their causes. `*` stands for any.
    gone: BTreeMap<String, usize>,
}

impl<'a> Mender<'a> {
    pub fn new(program: &'a Program, blamer: TestBlamer<'a>, conditions: Conditions<'a>) -> Self {
        Self { program, blamer, conditions, causes: Vec::new(), gone: BTreeMap::new() }
    }

    pub fn start_crate(&mut self) {
        self.gone.clear();
    }

    pub fn add_cause(&mut self, cause: UnbuiltCause) -> usize {
        self.causes.iter().position(|it| *it == cause).unwrap_or_else(|| {
            self.causes.push(cause);
            self.causes.len() - 1
        })
    }

    /// What to take out for these errors. Empty if none of them is in code that can go.
    pub fn cuts_for(
        &mut self,
        transcript: &Transcript,
        files: &FileSet,
        own_errors: Option<&OwnErrors>,
    ) -> Vec<Cut> {
        let mut places = Vec::new();
        for error in transcript.errors() {
            let primary = error.spans.iter().filter(|span| span.is_primary);
            // A test's own macro is sound for other calls, so the outermost call goes.
            let in_tests = |span: &'_ SourceSpan| {
                file_of(span).is_some_and(|it| self.program.tests.contains(&it))
            };
            let mut spans = primary
                .clone()
                .filter_map(|it| it.with_calls().filter(|it| in_tests(it)).last())
                .collect_vec();
            if spans.is_empty() {
                spans.extend(primary.flat_map(SourceSpan::with_calls).last());
                spans.extend(error.places().find(|it| in_tests(it)));
            }
            places
                .extend(spans.into_iter().filter_map(|span| Some((file_of(span)?, (error, span)))));
        }
        let (mut cuts, known) = (Vec::new(), self.gone.clone());
        for (file, errors) in grouped(places) {
            let text = text_of(files, &file);
            let atoms = atoms(text);
            for (error, span) in errors {
                let around = items_around(items(&atoms), span.byte_start);
                if self.program.tests.contains(&file) {
                    let cause = match own_errors.is_some_and(|it| it.has(error)) {
                        true => self.add_cause(UnbuiltCause::of_the_course(error, span)),
                        false => self.cause_of(error, span, text, &around, &known),
                    };
                    cuts.extend(self.cuts_in_tests(&file, text, (error, span), &around, cause));
                } else if let Some(item) =
                    around.iter().find(|it| self.conditions.is_only_for_tests(it))
                {
                    // It was for the student's own tests.
                    let text = format!(
                        "your code has an error that shows only in tests: {}",
                        error.message
                    );
                    let cause =
                        self.add_cause(UnbuiltCause { text: printable(text), is_students: true });
                    cuts.push(Cut {
                        file: file.clone(),
                        range: item.range(),
                        cause,
                        is_a_body: false,
                        spoils_all: false,
                    });
                }
            }
        }
        // What the student can mend is the better reason for a test that has two.
        cuts.sort_by_key(|cut| !self.causes[cut.cause].is_students);
        cuts
    }

    fn cause_of(
        &mut self,
        error: &RustcMessage,
        span: &SourceSpan,
        text: &str,
        around: &[RustItem<'_>],
        gone: &BTreeMap<String, usize>,
    ) -> usize {
        // A body that was replaced cannot give an `impl Trait`.
        if let Some(cause) = around
            .last()
            .and_then(|item| cause_of_stub(item, text))
            .filter(|it| *it < self.causes.len())
        {
            return cause;
        }
        let code = around.last().map_or(&[][..], |item| item.atoms);
        let here = text.get(span.byte_start..span.byte_end).unwrap_or_default();
        let named = error.names().next().and_then(|name| gone.get(name.rsplit("::").next()?));
        let cause = self.blamer.cause(error, span, here, code);
        let earlier = || {
            words(code)
                .find_map(|word| gone.get(word))
                .or(gone.get("*").filter(|_| is_unresolved(error)))
        };
        let inherited = named.or_else(|| earlier().filter(|_| !cause.is_students));
        inherited.copied().unwrap_or_else(|| self.add_cause(cause))
    }

    fn cuts_in_tests(
        &mut self,
        file: &RelPath,
        text: &str,
        (error, span): (&RustcMessage, &SourceSpan),
        around: &[RustItem<'_>],
        cause: usize,
    ) -> Vec<Cut> {
        let cut =
            |range| Cut { file: file.clone(), range, cause, is_a_body: false, spoils_all: false };
        let Some((mut item, outer)) = around.split_last() else { return Vec::new() };
        if let ("fn", [opening, .., closing]) = (item.kind, item.body)
            && opening.start <= span.byte_start
            && cause_of_stub(item, text).is_none()
            && !self.conditions.is_a_test(item)
        {
            return vec![Cut { is_a_body: true, ..cut(opening.start..closing.end()) }];
        }
        // Without one method, a trait's own version of it would be used unnoticed.
        if let Some(whole) =
            outer.last().filter(|it| it.implements_a_trait() && error.code() != Some(NOT_A_MEMBER))
        {
            item = whole;
        }
        let mut names = if item.kind == "use" { imports(item) } else { Vec::new() };
        let is_hit = |(_, range): &(&str, Range<usize>)| {
            range.start < span.byte_end && span.byte_start < range.end
        };
        let (range, names) = match names.iter().filter(|it| is_hit(it)).exactly_one() {
            Ok((name, range)) => (range.clone(), vec![*name]),
            Err(_) if item.kind == "use" => match nested_list(item, span) {
                Some(range) => {
                    names.retain(|(_, it)| range.contains(&it.start));
                    (range, names.iter().map(|it| it.0).collect())
                }
                None => (item.range(), names.iter().map(|it| it.0).collect()),
            },
            Err(_) if item.kind == "impl" => (
                item.range(),
                item.members().iter().map(|it| it.name).chain(words(item.heading).last()).collect(),
            ),
            Err(_) if matches!(item.kind, "mod" | "!") => (item.range(), vec![item.name, "*"]),
            Err(_) => (item.range(), vec![item.name]),
        };
        let spoils_all = self.conditions.attribute(item, "global_allocator").is_some();
        let mut cuts = vec![Cut { spoils_all, ..cut(range) }];
        for name in names {
            self.gone.entry(name.to_owned()).or_insert(cause);
            if PRELUDE.split_whitespace().contains(&name) {
                let atoms = atoms(text);
                let is_bare =
                    |near: &&[Atom<'_>]| near[2].text == name && !starts_with(near, &[":", ":"]);
                let uses = atoms.windows(3).filter(is_bare).map(|near| near[2]);
                let users = uses.filter_map(|it| items_around(items(&atoms), it.start).pop());
                cuts.extend(users.filter(|it| it.kind != "use").map(|it| cut(it.range())));
            }
        }
        cuts
    }
}

pub fn apply(cuts: &[Cut], files: &mut FileSet, std: &str) {
    for (file, cuts) in grouped(cuts.iter().map(|cut| (&cut.file, cut))) {
        let edit = |cut: &Cut| {
            (cut.range.clone(), if cut.is_a_body { stub(std, cut.cause) } else { String::new() })
        };
        let text = edited(text_of(files, file), cuts.into_iter().map(edit));
        files.insert(file.clone(), text.as_bytes().into());
    }
}

fn cause_of_stub(item: &RustItem<'_>, text: &str) -> Option<usize> {
    stubbed_for(&text[item.body.first()?.end()..])
}

/// From the outermost.
fn items_around(mut level: Vec<RustItem<'_>>, place: usize) -> Vec<RustItem<'_>> {
    let mut around = Vec::new();
    while let Some(item) = level.into_iter().find(|item| item.range().contains(&place)) {
        level =
            if matches!(item.kind, "mod" | "impl" | "trait") { item.members() } else { Vec::new() };
        around.push(item);
    }
    around
}

/// In `use a::{b::{c, d}, e}`, the part from `b` to its comma, if the error is at `b`.
fn nested_list(item: &RustItem<'_>, span: &SourceSpan) -> Option<Range<usize>> {
    let at = item.heading.iter().position(|atom| atom.start >= span.byte_start)?;
    let first = item.heading[..at].iter().rposition(|atom| matches!(atom.text, "{" | ","))? + 1;
    let rest = trees(&item.heading[first..]);
    let part = rest.take_while(|it| it[0].text != "}").take_while_inclusive(|it| it[0].text != ",");
    Some(item.heading[first].start..part.last()?.last()?.end())
}
