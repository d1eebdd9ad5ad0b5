//! Tells a program that was written for another JDK from one with an ordinary mistake.

use super::diagnostics::{Diagnostic, JavacError, Unresolved, count_types, erased};
use super::jdk_history::{self, ApiEntry, OR_MEND, needs};
use super::newer_syntax;
use super::parsed::{ParsedSource, ParsedSources};
use crate::lang::simple_name;
use crate::prelude::*;

/// The JDK's own workings, which Java 8 let anyone import and editors still offer.
const INTERNALS: [&str; 4] = ["sun.", "com.sun.", "jdk.", "com.oracle."];

/// Errors for what other releases allow, and what that is.
const RULES_THAT_CHANGED: [(&[&str], &str); 6] = [
    (
        &["invalid.yield", "restricted.type.not.allowed", "var.not.allowed"],
        "a word that is now reserved, as a name",
    ),
    (&["use.of.underscore.not.allowed", "underscore.as.identifier"], "`_` as a name"),
    (&["extraneous.semicolon"], "a spare semicolon among its imports"),
    (
        &[
            "icls.cant.have.static.decl",
            "static.declaration.not.allowed.in.inner.classes",
            "enums.must.be.static",
            "local.enum",
            "intf.not.allowed.here",
        ],
        "something static in an inner class or a method",
    ),
    (
        &[
            "instanceof.pattern.no.subtype",
            "illegal.generic.type.for.instof",
            "feature.not.supported.in.source.plural",
        ],
        "a newer form of `instanceof`",
    ),
    (&["is.preview"], "a part of the JDK that is not yet standard"),
];

/// Why a person must look, if a JDK other than release `ours` would accept what was refused.
pub fn explain(
    errors: &[JavacError],
    sources: &ParsedSources<'_>,
    ours: u32,
) -> Option<Explanation> {
    if errors.iter().any(is_later_class_file) {
        let what = format!("A jar that it uses was built for a later Java than {ours}.");
        return Some(Explanation::new(what, "grade with a newer JDK"));
    }
    let refused = sources.0.iter().filter(|it| errors.iter().any(|error| error.file == it.name));
    let newest = refused.filter_map(|source| newer_syntax::newest(source, errors)).max();
    if let Some((since, feature)) = newest.filter(|(since, _)| *since > ours) {
        return Some(needs(feature, since, ours));
    }
    let comparison = JdkComparison { sources, ours };
    errors.iter().find_map(|error| comparison.difference(error))
}

pub fn is_later_class_file(error: &JavacError) -> bool {
    let mut causes = error.diagnostic.parts().flat_map(|part| part.parts().collect_vec());
    causes.any(|cause| cause.code == "wrong.version")
}

struct JdkComparison<'a> {
    sources: &'a ParsedSources<'a>,
    ours: u32,
}

impl JdkComparison<'_> {
    fn difference(&self, error: &JavacError) -> Option<Explanation> {
        let diagnostic = &error.diagnostic;
        let code = diagnostic.code.as_str();
        if let Some((_, what)) = RULES_THAT_CHANGED.iter().find(|(codes, _)| codes.contains(&code))
        {
            return Some(self.refused_here(what));
        }
        match code {
            "package.not.visible" => {
                Some(self.refused_here(&format!("the package {}", diagnostic.arg(0))))
            }
            "doesnt.exist" => self.package(diagnostic.arg(0), error),
            // A class of the program's shares its name with one that the JDK gained.
            "ref.ambiguous" => (diagnostic.args.iter())
                .find_map(|name| jdk_history::named(name))
                .map(|it| self.refused_here(&format!("a class with the name of {}", it.name))),
            "method.does.not.override.superclass" => self.sources.at(error).find_map(|source| {
                let own = source.outline.lineages.iter().map(|each| each.own_name().to_owned());
                self.member(&own.collect_vec(), &source.method_from(error.line)?, None)
            }),
            // A class of the JDK that became `AutoCloseable`.
            "prob.found.req" => {
                let misuse =
                    diagnostic.parts().find(|it| it.code == "try.not.applicable.to.type")?;
                self.member(&[erased(misuse.parts().next()?.arg(0))], "close", Some(0))
            }
            _ if code.starts_with("override.") => self.clash(&diagnostic.parts().next()?),
            _ => {
                let unresolved = diagnostic.unresolved()?;
                self.class(&unresolved, error).or_else(|| {
                    self.member(&unresolved.classes, &unresolved.name, unresolved.arguments)
                })
            }
        }
    }

    fn package(&self, package: &str, error: &JavacError) -> Option<Explanation> {
        let what = format!("the package {package}");
        if is_internal(package) {
            return Some(self.refused_here(&what));
        }
        // The class in `Outer.Inner` is taken for a package too.
        let entry = jdk_history::named(package).or_else(|| self.in_scope(package, error))?;
        Some(self.only_in(&what, entry))
    }

    fn class(&self, unresolved: &Unresolved, error: &JavacError) -> Option<Explanation> {
        let Unresolved { name, package, classes, arguments, .. } = unresolved;
        if arguments.is_some() {
            return None;
        }
        if let Some(package) = package.as_ref().filter(|package| is_internal(package)) {
            return Some(self.refused_here(&format!("the class {package}.{name}")));
        }
        let mut homes = package.iter().chain(classes);
        let entry = (homes.find_map(|home| jdk_history::named(&format!("{home}.{name}"))))
            .or_else(|| self.in_scope(name, error).filter(|_| package.is_none()))
            .filter(|entry| !entry.releases.contains(&self.ours))?;
        Some(self.only_in(&format!("the class {}", entry.name), entry))
    }

    /// The class that a simple name would stand for in another release.
    fn in_scope(&self, name: &str, error: &JavacError) -> Option<&'static ApiEntry> {
        let opened = self.sources.imports_at(error).filter_map(|name| name.strip_suffix(".*"));
        // These see the whole of `java.base`, or more.
        let sees_modules =
            |it: &ParsedSource<'_>| it.outline.is_compact || !it.outline.modules.is_empty();
        let all = self.sources.at(error).any(sees_modules).then(jdk_history::packages);
        (["java.lang"].into_iter().chain(opened).chain(all.into_iter().flatten()))
            .filter_map(|package| jdk_history::named(&format!("{package}.{name}")))
            .find(|entry| {
                entry.name.contains(char::is_uppercase) && !entry.releases.contains(&self.ours)
            })
    }

    fn member(
        &self,
        classes: &[String],
        name: &str,
        arguments: Option<usize>,
    ) -> Option<Explanation> {
        let ancestry = self.with_ancestors(classes);
        let entry = (ancestry.iter())
            .flat_map(|class| jdk_history::members(class, name, arguments))
            .find(|entry| !entry.releases.contains(&self.ours))?;
        let what = match name {
            "<init>" => format!("a constructor of {}", entry.name),
            _ => format!("{}.{name}", entry.name),
        };
        Some(self.only_in(&what, entry))
    }

    /// The program's own classes inherit the JDK's members, from parents known by simple name.
    fn with_ancestors<'a>(&'a self, classes: &'a [String]) -> BTreeSet<&'a str> {
        let lineages = self.sources.outlines().flat_map(|outline| &outline.lineages);
        let parents = grouped(lineages.map(|each| (each.own_name(), &each.parents)));
        let mut waiting = classes.iter().map(String::as_str).collect_vec();
        let mut found = BTreeSet::new();
        while let Some(class) = waiting.pop() {
            if found.insert(class) && !class.starts_with("java.") {
                let own = parents.get(simple_name(class)).into_iter().flatten();
                waiting.extend(own.copied().flatten().map(String::as_str));
            }
        }
        // A class of the program's called `List` is not the JDK's.
        found.retain(|class| !parents.contains_key(class));
        found
    }

    /// A method of the program's has the name of one that its JDK parent gained.
    fn clash(&self, overriding: &Diagnostic) -> Option<Explanation> {
        let (name, parameters) = overriding.arg(2).strip_suffix(')')?.split_once('(')?;
        let class = Some(erased(overriding.arg(3))).filter(|class| class.contains('.'))?;
        jdk_history::members(&class, name, Some(count_types(parameters))).next()?;
        Some(self.refused_here(&format!("a method of its own with the name of {class}.{name}")))
    }

    fn only_in(&self, what: &str, entry: &ApiEntry) -> Explanation {
        let (first, last) = (*entry.releases.start(), *entry.releases.end());
        if first > self.ours {
            return needs(what, first, self.ours);
        }
        let mut why = self.refused_here(what);
        if last < self.ours {
            why.for_all = format!(
                "The program uses {what}, which was last in Java {last}; this is Java {}.",
                self.ours
            );
        }
        why
    }

    fn refused_here(&self, what: &str) -> Explanation {
        let ours = self.ours;
        let what = format!(
            "The program uses {what}, which other JDKs allow but this one, Java {ours}, does not."
        );
        Explanation::new(what, &format!("grade with another JDK, {OR_MEND}"))
    }
}

fn is_internal(package: &str) -> bool {
    INTERNALS.iter().any(|start| package.starts_with(start))
}
