//! Says why a piece of test code does not compile, and whether the student's code explains that.

use super::installed::InstalledFramework;
use crate::lang::java::diagnostics::JavacError;
use crate::lang::java::junit_jars::is_frameworks;
use crate::lang::java::misfit::Misfits;
use crate::lang::java::other_jdks;
use crate::lang::java::parsed::ParsedSources;
use crate::lang::java::rejection::heading;
use crate::lang::provided::Blame;
use crate::lang::simple_name;
use crate::prelude::*;

/// How the packages of published libraries begin.
const LIBRARY_ROOTS: [&str; 7] = ["org", "com", "net", "io", "java", "javax", "javafx"];

/// How the codes begin of errors that no class of a student's can cause, but that `javac` looks for
/// only once every class is there.
const ABOUT_FLOW: [&str; 4] =
    ["var.might", "missing.ret.stmt", "unreachable.stmt", "cant.ref.non.effectively"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    pub text: String,
    /// Otherwise it may be a mistake in the tests, or a library that the course lacks.
    pub is_students: bool,
    pub place: (RelPath, usize),
}

pub struct ErrorBlamer<'a> {
    pub program: &'a Program,
    pub parsed: &'a ParsedSources<'a>,
    pub misfits: Misfits<'a>,
    pub framework: &'a InstalledFramework,
    /// Those of the course's code with no student's beside it. `javac` reports nothing that involves
    /// a class which is not there, so any other error here is the course's own.
    pub errors_alone: &'a [JavacError],
    /// The JDK's.
    pub release: u32,
    /// The compiler's, for people.
    pub message: &'a str,
}

impl ErrorBlamer<'_> {
    /// `error` is in the course's file at `path`.
    pub fn reason(&self, path: &RelPath, error: &JavacError) -> Reason {
        let reason =
            |text, is_students| Reason { text, is_students, place: (path.clone(), error.line) };
        let students = |text| reason(text, true);
        if let Some(package) =
            error.diagnostic.absent_package().filter(|it| self.is_students_package(it))
        {
            return students(format!("your submission has no package {package}"));
        }
        if let Some(lack) = self.lack_of_this_machine(error) {
            let text = format!("{lack}: {}", self.said(path, error));
            return reason(text, false);
        }
        if let Some(text) = self.switched_on(error).or_else(|| self.statically_imported(error)) {
            return students(text);
        }
        match self.misfits.blame(path, error) {
            _ if self.is_the_tests_own(error) => reason(self.said(path, error), false),
            Blame::Student(text) => students(text),
            Blame::Unknown if !self.is_a_slip_in_a_name(error) => {
                let said = self.said(path, error);
                students(format!("your code does not have the types that the test needs: {said}"))
            }
            _ => reason(self.said(path, error), false),
        }
    }

    /// For a name that would come from `import static Students.*`.
    fn statically_imported(&self, error: &JavacError) -> Option<String> {
        let wanted = error.diagnostic.unresolved().filter(|_| self.is_a_slip_in_a_name(error))?;
        let opened = self.parsed.imports_at(error).filter_map(|name| name.strip_suffix(".*"));
        let classes =
            opened.map(simple_name).filter(|class| self.misfits.is_own(class)).join(" or ");
        let is_likely =
            !self.parsed.means_a_class(&wanted, error) && !wanted.name.starts_with("assert");
        let kind = if wanted.kind == "method" { "method" } else { "field" };
        (is_likely && !classes.is_empty()).then(|| {
            format!("your {classes} has no static {kind} {} that the test can use", wanted.name)
        })
    }

    /// A `case` names an enum's constant, which means nothing if what is tested has another type.
    fn switched_on(&self, error: &JavacError) -> Option<String> {
        let name = error.diagnostic.unresolved().filter(|it| it.kind == "variable")?.name;
        let line =
            self.parsed.at(error).find_map(|it| it.text.lines().nth(error.line.checked_sub(1)?))?;
        let mut labels =
            line.split("case ").skip(1).filter_map(|rest| rest.split([':', '>']).next());
        labels
            .any(|label| label.contains(&name))
            .then(|| format!("the test needs your code to give an enum that has {name}"))
    }

    fn is_the_tests_own(&self, error: &JavacError) -> bool {
        let diagnostic = &error.diagnostic;
        if diagnostic.code.starts_with("unreported.exception") {
            let own = self.parsed.0.iter().filter(|it| !self.program.provided.contains(it.path));
            return !{ own }.any(|source| source.text.contains(simple_name(diagnostic.arg(0))));
        }
        let is_for_want_of_a_class = diagnostic.absent_package().is_some()
            || diagnostic.unresolved().is_some_and(|it| {
                self.parsed.means_a_class(&it, error)
                    || it.classes.is_empty()
                    || self.is_a_slip_in_a_name(error)
            })
            || diagnostic.code.starts_with("method.does.not.override");
        let is_same = |other: &JavacError| {
            (&other.file, other.line, &other.diagnostic) == (&error.file, error.line, diagnostic)
        };
        ABOUT_FLOW.iter().any(|start| diagnostic.code.starts_with(start))
            || (!is_for_want_of_a_class && self.errors_alone.iter().any(is_same))
    }

    fn lack_of_this_machine(&self, error: &JavacError) -> Option<&'static str> {
        if other_jdks::explain(std::slice::from_ref(error), self.parsed, self.release).is_some() {
            return Some("it seems to be written for another JDK");
        }
        let wanted = error.diagnostic.unresolved()?;
        wanted
            .classes
            .iter()
            .any(|class| is_frameworks(class) && !self.framework.knows(class, &wanted.name))
            .then_some("it may need a newer release of its test library than the one installed")
    }

    fn is_students_package(&self, package: &str) -> bool {
        let start = |package: &str| {
            let is_published =
                LIBRARY_ROOTS.iter().any(|root| package.split('.').next() == Some(root));
            package.split('.').take(if is_published { 2 } else { 1 }).join(".")
        };
        let is_imported = self
            .parsed
            .outlines()
            .flat_map(|it| &it.imports)
            .any(|it| it.starts_with(&format!("{package}.")));
        is_imported
            && !is_frameworks(package)
            && self.parsed.outlines().any(|it| start(&it.package) == start(package))
    }

    /// A name that one of the course's own classes lacks.
    fn is_a_slip_in_a_name(&self, error: &JavacError) -> bool {
        let sources = self.parsed.0.iter().filter(|it| self.program.provided.contains(it.path));
        let courses =
            sources.flat_map(|it| &it.outline.lineages).map(|it| it.own_name()).collect_vec();
        let wanted = error
            .diagnostic
            .unresolved()
            .filter(|_| error.diagnostic.code.starts_with("cant.resolve"));
        wanted
            .is_some_and(|it| it.classes.iter().all(|class| courses.contains(&simple_name(class))))
    }

    /// The compiler's own words, without the line that it quotes.
    fn said(&self, path: &RelPath, error: &JavacError) -> String {
        let start = format!("{}{}: error: ", heading(path), error.line);
        let mut lines = self.message.lines().skip_while(|line| !line.starts_with(&start));
        let first = lines.next().map_or(&*error.diagnostic.code, |line| &line[start.len()..]);
        let details = lines.skip(2).take_while(|line| line.starts_with("  ")).take(2);
        let said =
            [first].into_iter().chain(details).map(|it| it.split_whitespace().join(" ")).join("; ");
        format!("{said} ({}:{})", error.file, error.line)
    }
}
