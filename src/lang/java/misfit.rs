//! Tells an error in provided code in the terms of the student whose code caused it.

use super::diagnostics::{Diagnostic, JavacError, Unresolved, erased};
use super::parsed::ParsedSources;
use super::parts::jdk_packages_with;
use super::profile::PROFILE;
use crate::lang::lexer::Token::{Mark, Word};
use crate::lang::lexer::is_in_word;
use crate::lang::provided::Blame;
use crate::lang::simple_name;
use crate::paths;
use crate::prelude::*;

pub struct Misfits<'a> {
    program: &'a Program,
    parsed: &'a ParsedSources<'a>,
    library_classes: &'a [String],
    /// The simple names of the student's classes.
    classes: BTreeSet<&'a str>,
    /// The student's methods, as `size()`, and fields, each with the class of its file.
    members: BTreeMap<String, &'a str>,
}

impl<'a> Misfits<'a> {
    pub fn new(
        program: &'a Program,
        parsed: &'a ParsedSources<'a>,
        library_classes: &'a [String],
    ) -> Self {
        let (mut classes, mut members) = (BTreeSet::new(), BTreeMap::new());
        for source in parsed.0.iter().filter(|it| !program.provided.contains(it.path)) {
            classes.extend(source.outline.lineages.iter().map(|each| each.own_name()));
            let class = paths::stem(source.name);
            for tokens in PROFILE.syntax.tokens(&source.text).windows(3) {
                let [before, Word(name), Mark(after @ ('(' | '=' | ';'))] = *tokens else {
                    continue;
                };
                let is_declared = match before {
                    Word(word) => !["new", "return", "else", "throw"].contains(&word),
                    mark => matches!(mark, Mark('>' | ']')),
                };
                if is_declared {
                    members.entry(member(name, after == '(')).or_insert(class);
                }
            }
        }
        Self { program, parsed, library_classes, classes, members }
    }

    /// `error` is in the provided file at `path`.
    pub fn blame(&self, path: &RelPath, error: &JavacError) -> Blame {
        let diagnostic = &error.diagnostic;
        if diagnostic.is_about_syntax() {
            return Blame::Course;
        }
        let unresolved = diagnostic.unresolved();
        let is_outside = |it: &&Unresolved| {
            it.classes.iter().all(|class| self.own(class).is_none())
                && self.parsed.means_a_class(it, error)
        };
        let class = unresolved.as_ref().filter(is_outside).map(|it| it.name.as_str());
        let reason = match (class.or(diagnostic.absent_package()), &unresolved) {
            (Some(name), _) if self.is_the_courses_to_give(name) => return Blame::Course,
            (Some(name), _) if self.classes.contains(name) => None,
            (Some(name), _) => Some(format!("your submission has no class {name}")),
            (None, Some(unresolved)) => self.no_such_member(unresolved, diagnostic),
            (None, None) => self.wrong_declaration(path, error),
        };
        let line =
            self.program.hidden.is_empty().then(|| format!(" ({}:{})", error.file, error.line));
        let reason = reason.or_else(|| self.wrong_use(path, error));
        reason.map_or(Blame::Unknown, |it| Blame::Student(it + line.as_deref().unwrap_or_default()))
    }

    pub fn is_own(&self, class: &str) -> bool {
        self.own(class).is_some()
    }

    fn user(&self, path: &RelPath) -> &'static str {
        if self.program.tests.contains(path) { "the test" } else { "the provided code" }
    }

    /// A package, or a class that lacks only its import.
    fn is_the_courses_to_give(&self, name: &str) -> bool {
        !name.starts_with(char::is_uppercase)
            || jdk_packages_with(name).next().is_some()
            || self.library_classes.iter().any(|class| paths::file_name(class) == name)
    }

    /// The simple name of a type that is the student's.
    fn own(&self, name: &str) -> Option<&'a str> {
        let name = erased(name);
        let is_the_jdks = name.starts_with("java.");
        self.classes.get(simple_name(&name)).copied().filter(|_| !is_the_jdks)
    }

    /// The student's class that a provided one extends or implements.
    fn parent_of(&self, class: &str) -> Option<&'a str> {
        let lineages = self.parsed.outlines().flat_map(|outline| &outline.lineages);
        let heirs = lineages.filter(|each| each.own_name() == simple_name(class));
        heirs.flat_map(|each| &each.parents).find_map(|parent| self.own(parent))
    }

    fn no_such_member(&self, wanted: &Unresolved, diagnostic: &Diagnostic) -> Option<String> {
        let own = |class: &String| self.own(class).or_else(|| self.parent_of(class));
        let (class, name) = (wanted.classes.iter().find_map(own)?, &wanted.name);
        let types = match diagnostic.code.as_str() {
            "cant.apply.symbols" => diagnostic.arg(2).split(",{").next().unwrap_or_default(),
            _ => diagnostic.arg(3),
        };
        let types = plain(types);
        let own_version = match diagnostic.code.as_str() {
            "cant.apply.symbol" => format!("; yours takes ({})", plain(diagnostic.arg(2))),
            _ => String::new(),
        };
        let what = match wanted.kind.as_str() {
            "constructor" => format!("constructor {class}({types}){own_version}"),
            "method" if wanted.arguments.is_none() => format!("method {name}"),
            "method" => format!("method {name}({types}){own_version}"),
            "class" => format!("class {name}"),
            _ => format!("field {name}"),
        };
        Some(format!("your {class} has no {what}"))
    }

    /// For errors that name what the student declared.
    fn wrong_declaration(&self, path: &RelPath, error: &JavacError) -> Option<String> {
        let (diagnostic, user) = (&error.diagnostic, self.user(path));
        let (own, arg) = (|at| self.own(diagnostic.arg(at)), |at| plain(diagnostic.arg(at)));
        Some(match diagnostic.code.as_str() {
            "report.access" => {
                format!("{} is {} in your {}, so {user} cannot use it", arg(0), arg(1), own(2)?)
            }
            "not.def.public.cant.access" => own(1)
                .map(|class| format!("{} is not public in your {class}", arg(0)))
                .or_else(|| own(0).map(|class| format!("your {class} is not public")))?,
            // A submission with no class at all is for a person to look at.
            "cant.access" if !self.classes.is_empty() => {
                diagnostic.parts().find(|it| it.code == "bad.source.file.header")?;
                format!("your {0}.java does not declare {0}", arg(0))
            }
            "encl.class.required" => format!("your nested class {} must be static", own(0)?),
            "non-static.cant.be.ref" => {
                let (class, name) = self.member_at(path, error)?;
                format!("{name} in your {class} must be static")
            }
            "abstract.cant.be.instantiated" => {
                format!("your {} is abstract or an interface, so none can be made", own(0)?)
            }
            "cant.apply.diamond" | "cant.apply.diamond.1"
                if diagnostic.parts().all(|it| it.code != "diamond.non.generic") =>
            {
                let (class, _) = self.member_at(path, error)?;
                format!("your {class} has no constructor that takes what {user} gives")
            }
            "type.doesnt.take.params" | "cant.apply.diamond.1" => {
                format!("your {0} must be generic, as in {0}<T>", own(0)?)
            }
            "foreach.not.applicable.to.type" => format!("your {} must implement Iterable", own(0)?),
            "cant.inherit.from.final" => format!("your {} must not be final", own(0)?),
            "unreported.exception.need.to.catch.or.throw" => {
                let (class, name) = self.member_at(path, error)?;
                format!("{name} in your {class} throws {}, which {user} does not expect", arg(0))
            }
            "except.never.thrown.in.try" => {
                format!(
                    "{user} catches {}, which none of your methods declares that it throws",
                    arg(0)
                )
            }
            "prob.found.req" => {
                // With generics, the two types come last in the innermost cause.
                let causes =
                    std::iter::successors(diagnostic.parts().last(), |it| it.parts().last());
                let cause = causes.last()?;
                let [found, wanted] = cause.args.last_chunk()?;
                let class = self.own(found);
                let [found, wanted] = [found, wanted].map(|it| plain(it));
                match (self.member_at(path, error), class) {
                    (Some((class, name)), _) if !name.starts_with(&format!("{class}(")) => {
                        let gives = if name.ends_with(')') { "returns" } else { "is" };
                        format!("{name} in your {class} {gives} {found}, but {user} needs {wanted}")
                    }
                    (_, class) => format!("your {} must extend or implement {wanted}", class?),
                }
            }
            "void.not.allowed.here" | "illegal.initializer.for.type" => {
                let (class, name) = self.member_at(path, error)?;
                format!("{name} in your {class} returns nothing, but {user} needs a value")
            }
            _ => return None,
        })
    }

    /// For any other error that names a class of the student's, or is at a use of one.
    fn wrong_use(&self, path: &RelPath, error: &JavacError) -> Option<String> {
        let (unresolved, user) = (error.diagnostic.unresolved(), self.user(path));
        // A name that stands alone is no member of what a student's method returned.
        let looked_in =
            unresolved.iter().flat_map(|it| &it.classes).map(|class| simple_name(class));
        let is_provided = |class: &str| {
            self.parsed.outlines().flat_map(|it| &it.lineages).any(|it| it.own_name() == class)
        };
        if error.diagnostic.code.starts_with("cant.resolve")
            && looked_in.into_iter().all(is_provided)
        {
            return None;
        }
        let words =
            error.diagnostic.args.iter().flat_map(|arg| arg.split(|c| !is_in_word(c) && c != '.'));
        let named = words.into_iter().find_map(|word| self.own(word));
        match self.member_at(path, error).or_else(|| self.member_tested(path, error)) {
            Some((class, name)) => {
                Some(format!("{name} in your {class} does not have the type that {user} needs"))
            }
            None => Some(format!("your {} is not declared as {user} needs it", named?)),
        }
    }

    /// The student's method, field or constructor that is used nearest to the error, on its line.
    fn member_at(&self, path: &RelPath, error: &JavacError) -> Option<(&'a str, String)> {
        let source = String::from_utf8_lossy(&self.program.files[path]);
        self.member_in(source.lines().nth(error.line.checked_sub(1)?)?, error.column)
    }

    /// For an error in a `case` label, the student's member that the `switch` tests.
    fn member_tested(&self, path: &RelPath, error: &JavacError) -> Option<(&'a str, String)> {
        let source = String::from_utf8_lossy(&self.program.files[path]);
        let lines = source.lines().take(error.line).collect_vec();
        lines.last().filter(|line| line.trim_start().starts_with("case "))?;
        let line = lines.iter().rfind(|line| line.contains("switch"))?;
        self.member_in(line, line.len())
    }

    fn member_in(&self, line: &str, near_column: usize) -> Option<(&'a str, String)> {
        let (mut column, mut pieces) = (1, Vec::new());
        for (_, piece) in PROFILE.syntax.lex(line) {
            pieces.extend((!piece.trim().is_empty()).then_some((column, piece)));
            let next = |at: usize, c| if c == '\t' { at.next_multiple_of(8) + 1 } else { at + 1 };
            column = piece.chars().fold(column, next);
        }
        let uses = pieces.windows(3).filter_map(|near| {
            let [(start, before), (_, name), (end, after)] = *near else { return None };
            let class = match before {
                "new" => self.classes.get(name),
                "." => self.members.get(&member(name, after == "(")),
                _ => None,
            };
            let distance = start.abs_diff(near_column).min(end.abs_diff(near_column));
            Some((distance, *class?, member(name, after == "(" || before == "new")))
        });
        uses.min().map(|(_, class, name)| (class, name))
    }
}

fn member(name: &str, is_called: bool) -> String {
    if is_called { format!("{name}()") } else { name.to_owned() }
}

/// Types as a student would write them: `String, int` for `java.lang.String,int`.
fn plain(types: &str) -> String {
    let types =
        types.replace("compiler.misc.no.args", "").replace("compiler.misc.type.null", "null");
    let pieces = types.split_inclusive(|c| !is_in_word(c) && c != '.');
    let short = |piece| if str::contains(piece, "...") { piece } else { simple_name(piece) };
    pieces.map(short).collect::<String>().replace(',', ", ")
}
