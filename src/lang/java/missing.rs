//! Tells a library that we lack from an ordinary mistake.

use super::diagnostics::{JavacError, Unresolved};
use super::jdk_history;
use super::parsed::ParsedSources;
use super::parts::jdk_packages_with;
use crate::prelude::*;

/// What is left of a JDK package's name when `java.` is forgotten.
const JDK_PACKAGES: [&str; 8] = ["awt", "io", "lang", "math", "nio", "text", "time", "util"];

/// What the program might have meant by a name.
struct KnownClasses<'a> {
    /// Internal names, such as `shapes/Circle`.
    library_classes: &'a [String],
    sources: &'a ParsedSources<'a>,
}

/// Why a person must look, if the program needs a package or library class that is not here.
pub fn explain(
    errors: &[JavacError],
    sources: &ParsedSources<'_>,
    library_classes: &[String],
) -> Option<Explanation> {
    let known = KnownClasses { library_classes, sources };
    let lacking: BTreeSet<String> = errors.iter().filter_map(|it| known.lacking(it)).collect();
    let list = lacking.into_iter().take(5).join(", ");
    let what = format!("The program needs {list}, which neither it nor the course supplies.");
    (!list.is_empty()).then(|| Explanation::new(what, "add it to the problem's `libraries`"))
}

/// The classes that the sources use without an import, and that neither they nor the JDK have.
pub fn absent_classes(errors: &[JavacError], sources: &ParsedSources<'_>) -> Vec<String> {
    let class = |error: &JavacError| {
        let unresolved = error.diagnostic.unresolved();
        let name = unresolved.filter(|it| sources.means_a_class(it, error))?.name;
        let is_imported = sources.imports_at(error).any(|it| it.ends_with(&format!(".{name}")));
        (!is_imported && jdk_packages_with(&name).next().is_none()).then_some(name)
    };
    errors.iter().filter_map(class).unique().collect()
}

impl KnownClasses<'_> {
    fn lacking(&self, error: &JavacError) -> Option<String> {
        if let Some(package) = error.diagnostic.absent_package() {
            // Elsewhere, `system.out.println` gets the same error.
            let is_a_package = package.starts_with("javafx.")
                || self.sources.imports_at(error).any(|name| name.starts_with(package));
            return (is_a_package && !self.is_misspelt_package(package))
                .then(|| format!("the package {package}"));
        }
        let Unresolved { name, package, .. } =
            error.diagnostic.unresolved().filter(|it| self.sources.means_a_class(it, error))?;
        let package = match package {
            Some(package) => (self.library_packages().find(|known| *known == package))
                .filter(|_| !self.library_names().any(|known| is_near(&name, known)))?,
            None if self.could_mean_another_class(&name) => return None,
            None => self.library_packages().find(|package| {
                self.sources.imports_at(error).any(|name| name.strip_suffix(".*") == Some(package))
            })?,
        };
        Some(format!("the class {package}.{name}"))
    }

    fn is_misspelt_package(&self, package: &str) -> bool {
        let (root, rest) = package.split_once('.').unwrap_or((package, ""));
        let is_the_jdks = match root {
            // Many libraries are beneath it too, such as `javax.mail`.
            "javax" => {
                let is_like = |known: &str| {
                    known.split_once('.').is_some_and(|(_, known)| is_near(rest, known))
                };
                let names_a_class = rest.contains(char::is_uppercase);
                rest.is_empty() || names_a_class || jdk_history::packages().any(is_like)
            }
            "javafx" => false,
            _ => is_near(root, "java") || ["jdk", "sun"].contains(&package),
        };
        let own = self.sources.outlines().map(|outline| outline.package.clone());
        is_the_jdks
            || (JDK_PACKAGES.contains(&root) && (root != "io" || package == "io"))
            || (self.library_packages().chain(own))
                .any(|known| !known.is_empty() && is_near(package, &known))
    }

    /// A slip in the name of a class that we have, or a forgotten import.
    fn could_mean_another_class(&self, name: &str) -> bool {
        let own = self.sources.outlines().flat_map(|outline| {
            outline.types.iter().map(|each| &each.name).chain(&outline.nested_types)
        });
        let mut known = (self.library_names())
            .chain(super::allowed::simple_names())
            .chain(own.map(String::as_str));
        !name.starts_with(char::is_uppercase)
            || name.len() <= 2
            || known.any(|known| is_near(name, known))
    }

    fn library_packages(&self) -> impl Iterator<Item = String> {
        self.library_classes.iter().filter_map(|class| package_of(class))
    }

    fn library_names(&self) -> impl Iterator<Item = &str> {
        self.library_classes.iter().filter_map(|class| class.rsplit('/').next())
    }
}

fn package_of(path: &str) -> Option<String> {
    Some(path.rsplit_once('/')?.0.replace('/', "."))
}

/// The same but for case and a slip or two of the fingers.
fn is_near(written: &str, meant: &str) -> bool {
    let slips = if meant.len() < 8 { 1 } else { 2 };
    strsim::osa_distance(&written.to_lowercase(), &meant.to_lowercase()) <= slips
}
