//! Says why a piece of test code does not compile, and whether the student's code explains that.

use super::installed::InstalledFramework;
use super::tree::SourceTree;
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
    /// The JDK's.
    pub release: u32,
    /// The compiler's, for people.
    pub message: &'a str,
}

impl ErrorBlamer<'_> {
    /// `error` is in the course's file at `path`.
    pub fn reason(&self, path: &RelPath, tree: &SourceTree<'_>, error: &JavacError) -> Reason {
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
        match self.misfits.blame(path, error) {
            Blame::Student(text) => students(text),
            Blame::Unknown
                if self.is_about_types(error) && self.uses_students_code(tree, error) =>
            {
                students(format!(
                    "your code does not have the types that the test needs: {}",
                    self.said(path, error)
                ))
            }
            _ => reason(self.said(path, error), false),
        }
    }

    fn lack_of_this_machine(&self, error: &JavacError) -> Option<&'static str> {
        if other_jdks::explain(std::slice::from_ref(error), self.parsed, self.release).is_some() {
            return Some("it seems to be written for another JDK");
        }
        let wanted = error.diagnostic.unresolved()?;
        (wanted.classes.iter().any(|class| is_frameworks(class))
            && !self.framework.knows(&wanted.name))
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

    /// Rather than about a name that the test's own class lacks, which is a slip of its author's.
    fn is_about_types(&self, error: &JavacError) -> bool {
        let sources = self.parsed.0.iter().filter(|it| self.program.provided.contains(it.path));
        let courses =
            sources.flat_map(|it| &it.outline.lineages).map(|it| it.own_name()).collect_vec();
        match error
            .diagnostic
            .unresolved()
            .filter(|_| error.diagnostic.code.starts_with("cant.resolve"))
        {
            Some(wanted) => {
                wanted.classes.iter().any(|class| !courses.contains(&simple_name(class)))
            }
            None => [
                "prob.found.req",
                "cant.apply",
                "ref.ambiguous",
                "operator.cant",
                "incomparable",
                "cant.deref",
            ]
            .iter()
            .any(|start| error.diagnostic.code.starts_with(start)),
        }
    }

    /// Anywhere in the declaration, since a type that is inferred shows its error lines later.
    fn uses_students_code(&self, tree: &SourceTree<'_>, error: &JavacError) -> bool {
        let around = tree.token_at(error.line, error.column).and_then(|at| tree.innermost_at(at));
        around.is_some_and(|at| {
            tree.words(tree.declarations[at].whole.clone()).any(|it| self.misfits.declares(it))
        })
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
