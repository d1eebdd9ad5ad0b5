//! Tells an error in provided code in the terms of the student whose code caused it.
//!
//! `rustc` gives a code and places, but names only inside its sentence, between backticks.

use super::cargo::Manifest;
use super::gaps::MANIFEST;
use super::outline::module_name;
use super::profile::{PROFILE, RustEntry};
use super::secrecy::HiddenNames;
use super::transcript::{RustcMessage, SourceSpan, Transcript};
use crate::lang::lexer::Token::{Mark, Word};
use crate::lang::lexer::is_in_word;
use crate::lang::provided::{Blame, verdict_on};
use crate::paths::resolve;
use crate::prelude::*;

const NO_FILE_FOR_MODULE: &str = "E0583";
pub const UNRESOLVED: [&str; 7] = ["E0405", "E0412", "E0422", "E0425", "E0432", "E0433", "E0531"];
const ITEMS: [&str; 8] = ["struct", "enum", "union", "trait", "type", "mod", "const", "static"];

/// Decides whose mistake a failed build is, and what its message may show. `text`
/// gives a transcript as people read it.
pub fn explain(
    program: &Program,
    mut transcript: Transcript,
    text: impl Fn(&Transcript) -> String,
) -> BuildFailure {
    let (work, hidden) = (OwnWork::of(program), HiddenNames::of(program));
    let is_told = |line: &&str| {
        program.hidden.is_empty()
            || line.starts_with("error")
            || line.trim_start().starts_with("--> ")
    };
    let account = text(&transcript).lines().filter(is_told).join("\n");
    let (mut blames, mut absent) = (Vec::new(), None);
    for error in transcript.errors() {
        match work.place_of(error) {
            Some((path, span)) if program.provided.contains(&path) => {
                blames.push(work.blame(error, span))
            }
            Some(_) => {
                let module =
                    error.names().next().filter(|_| error.code() == Some(NO_FILE_FOR_MODULE));
                absent.get_or_insert_with(Vec::new).extend(module.map(String::from));
            }
            None => {}
        }
    }
    // Cargo itself refused a manifest, and quotes it.
    let mut manifests = program.provided.iter().filter(|path| path.file_name() == MANIFEST);
    if transcript.errors().next().is_none() && manifests.next().is_some() {
        blames.push(Blame::Course);
    }
    for message in &mut transcript.messages {
        if message.places().any(|span| hidden.has(&span.file_name)) {
            let own = work.place_of(message).filter(|(path, _)| !program.provided.contains(path));
            let own = own.filter(|_| {
                message.spans.iter().all(|it| !it.is_primary || !hidden.has(&it.file_name))
            });
            message.rendered = own.map(|(_, span)| in_short(message, span));
        }
    }
    verdict_on(program, blames, absent, &account, &text(&transcript))
}

/// An error in the student's code, without the notes that quote other files.
fn in_short(error: &RustcMessage, span: &SourceSpan) -> String {
    let code = error.code().map_or(String::new(), |code| format!("[{code}]"));
    let SourceSpan { file_name, line_start, label, text, .. } = span;
    let lines = text.iter().take(1).map(|line| line.text.trim()).chain(label.as_deref());
    let lines: String = lines.map(|line| format!("  | {line}\n")).collect();
    format!("error{code}: {}\n --> {file_name}:{line_start}\n{lines}\n", error.message)
}

pub struct OwnWork<'a> {
    program: &'a Program,
    /// The student's modules, library, types and constants.
    items: BTreeSet<String>,
    functions: BTreeSet<String>,
    /// A module of the student's that provided code imports whole.
    opened: Option<String>,
    /// What uses the student's code, after "the".
    user: &'static str,
}

impl<'a> OwnWork<'a> {
    pub fn of(program: &'a Program) -> Self {
        let (mut items, mut functions) = (BTreeSet::new(), BTreeSet::new());
        for (path, source) in program.texts() {
            items.insert(module_name(program.compiled_as(path)));
            for pair in PROFILE.syntax.tokens(&String::from_utf8_lossy(source)).windows(2) {
                match *pair {
                    [Word("fn"), Word(name)] => functions.insert(name.to_owned()),
                    [Word(kind), Word(name)] if ITEMS.contains(&kind) => {
                        items.insert(name.to_owned())
                    }
                    _ => false,
                };
            }
        }
        let manifests = program.files.keys().filter(|path| path.file_name() == MANIFEST);
        let libraries = manifests.filter_map(|path| Manifest::read(path, &program.files).library);
        items.extend(libraries.filter(|(_, root)| !program.provided.contains(root)).map(|it| it.0));
        let opened = program.provided.iter().find_map(|path| {
            let text = String::from_utf8_lossy(&program.files[path]);
            PROFILE.syntax.tokens(&text).windows(4).find_map(|near| match *near {
                [Word(name), Mark(':'), Mark(':'), Mark('*')] => items.get(name).cloned(),
                _ => None,
            })
        });
        let user = if program.tests.is_empty() { "provided code" } else { "test" };
        Self { program, items, functions, opened, user }
    }

    pub fn is_pointed_to(&self, error: &RustcMessage) -> bool {
        error.places().any(|it| self.is_own(it))
    }

    pub fn defines(&self, name: &str) -> bool {
        self.items.contains(name) || self.functions.contains(name)
    }

    fn file(&self, span: &SourceSpan) -> Option<RelPath> {
        let folder = self.program.entry.read::<RustEntry>().folder();
        RelPath::new(&resolve(&folder, &span.file_name)?)
            .filter(|it| self.program.files.contains_key(it))
    }

    fn is_own(&self, span: &SourceSpan) -> bool {
        self.file(span).is_some_and(|it| !self.program.provided.contains(&it))
    }

    fn place_of<'e>(&self, error: &'e RustcMessage) -> Option<(RelPath, &'e SourceSpan)> {
        let spans =
            error.spans.iter().filter(|span| span.is_primary).flat_map(SourceSpan::with_calls);
        spans.into_iter().find_map(|span| Some((self.file(span)?, span)))
    }

    /// The last of the student's items that is named in `text`.
    fn item_in<'t>(&self, text: &'t str) -> Option<&'t str> {
        text.rsplit(|c| !is_in_word(c)).find(|word| self.items.contains(*word))
    }

    /// The student's function that is called last before the end of `span`, or else on its line.
    fn call_at(&self, span: &SourceSpan) -> Option<String> {
        let line = span.text.first()?;
        let last_call = |text: &str| {
            PROFILE.syntax.tokens(text).windows(2).rev().find_map(|pair| match *pair {
                [Word(name), Mark('(')] => self.functions.get(name).map(|it| format!("{it}()")),
                _ => None,
            })
        };
        last_call(&line.text.chars().take(line.highlight_end).collect::<String>())
            .or_else(|| last_call(&line.text))
    }

    /// `span` is the error's place in provided code.
    pub fn blame(&self, error: &RustcMessage, span: &SourceSpan) -> Blame {
        let user = self.user;
        let points_to_student = self.is_pointed_to(error);
        let mut mends = error.places().filter_map(|it| it.suggested_replacement.as_deref());
        let lacks_an_import = mends.any(|it| it.starts_with("use std::"));
        let code = match error.code() {
            Some(code) => code,
            None if error.message.starts_with("cannot construct") => "",
            None if points_to_student => return Blame::Unknown,
            None => return Blame::Course,
        };
        let names = error.names().collect_vec();
        let label = span.label.as_deref().unwrap_or_default();
        let item = names.iter().chain([&label]).find_map(|name| self.item_in(name));
        let reason = self.reason(code, error, &names, span).or_else(|| {
            let what = self.call_at(span).or(item.map(String::from));
            let what = what.or(points_to_student.then(|| "code".to_owned()))?;
            // The sentence may quote an expression.
            let detail = if self.program.hidden.is_empty() { &error.message } else { code };
            Some(format!("your {what} does not fit how the {user} uses it: {detail}"))
        });
        match reason {
            // A name that the provided code lacks, and that no import of the student's could give.
            _ if UNRESOLVED.contains(&code)
                && item.is_none()
                && (self.opened.is_none() || lacks_an_import) =>
            {
                if lacks_an_import {
                    Blame::Course
                } else {
                    Blame::Unknown
                }
            }
            Some(reason) => Blame::Student(reason),
            None => Blame::Unknown,
        }
    }

    fn reason(
        &self,
        code: &str,
        error: &RustcMessage,
        names: &[&str],
        span: &SourceSpan,
    ) -> Option<String> {
        let (message, user) = (&error.message, self.user);
        let own = |at: usize| self.item_in(names.get(at)?);
        let first = names.first().copied();
        let first_line = span.text.first().map_or("", |line| &line.text);
        Some(match code {
            NO_FILE_FOR_MODULE => format!("your submission has no {}.rs", first?),
            "E0432" => {
                let absent = |path: &&str| {
                    let (module, name) = path.rsplit_once("::")?;
                    Some(format!("your {} has no {name}", self.item_in(module)?))
                };
                unless_blank(&names.iter().filter_map(absent).join(", and "))?
            }
            _ if UNRESOLVED.contains(&code) => {
                let module = own(1).or(self.opened.as_deref().filter(|_| names.len() == 1))?;
                let name = first?;
                match message.starts_with("cannot find function `") {
                    true => format!("your {module} has no public function {name}()"),
                    false => format!("your {module} has no public {name}"),
                }
            }
            "E0599" if message.starts_with("no method") => {
                format!("your {} has no method {}()", own(1)?, first?)
            }
            "E0599" if message.starts_with("no function") => {
                format!("your {} has no function {}()", own(1)?, first?)
            }
            "E0599" if message.starts_with("no ") => format!("your {} has no {}", own(1)?, first?),
            "" | "E0063" | "E0027" => format!(
                "your {} has fields that the {user} does not know",
                names.iter().chain(&[first_line]).find_map(|name| self.item_in(name))?
            ),
            "E0004" => format!(
                "your {} has variants that the {user} does not know",
                names.iter().find_map(|name| self.item_in(name))?
            ),
            "E0382" => {
                let mut places = error.places().filter(|it| self.is_own(it));
                let function = places.find_map(|it| self.call_at(it))?;
                format!(
                    "your {function} takes a value that the {user} uses again; borrow it \
                     instead, as `&self` does"
                )
            }
            "E0609" => format!("your {} has no field {}", own(1)?, first?),
            "E0560" | "E0026" => format!("your {} has no field {}", own(0)?, names.get(1)?),
            "E0616" | "E0451" => {
                format!("the field {} of your {} is private; declare it `pub`", first?, own(1)?)
            }
            "E0603" | "E0624" => match first? {
                name if self.functions.contains(name) => {
                    format!("your {name}() is private; declare it `pub`")
                }
                name if message.starts_with("module") => {
                    format!("your module {name} is private; declare it `pub mod`")
                }
                _ => format!("your {} is private; declare it `pub`", own(0)?),
            },
            "E0061" => format!("your {} has the wrong parameters: {message}", self.call_at(span)?),
            "E0308" => format!(
                "your {} has the wrong types for the {user}: {}",
                self.call_at(span)?,
                span.label.as_ref()?
            ),
            "E0277" | "E0369" | "E0599" => {
                let item = names.iter().find_map(|name| self.item_in(name))?;
                format!("your {item} lacks a trait that the {user} needs: {message}")
            }
            _ => return None,
        })
    }
}
