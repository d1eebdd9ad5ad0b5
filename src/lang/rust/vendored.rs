//! The crates that a course supplies, and which of them a program asks for.

use super::gaps::{MANIFEST, other_crates};
use super::outline::module_name;
use super::package::{Dependencies, Dependency, PackageSettings, in_code};
use super::profile::PROFILE;
use super::site::CompilerRun;
use crate::lang::code::sources_in;
use crate::lang::lexer::Token::Word;
use crate::prelude::*;

const NO_SUCH_CRATE: [&str; 3] = ["E0432", "E0433", "E0463"];

/// The packages' names, by what code calls their libraries.
pub struct Supplied(BTreeMap<String, String>);

impl Supplied {
    pub fn of(crates: &FileSet) -> Self {
        let manifests = crates.iter().filter(|(path, _)| is_a_manifest(path));
        let settings = manifests.filter_map(|(_, bytes)| PackageSettings::read(bytes).ok());
        Self(settings.filter_map(|it| it.library.zip(it.name)).collect())
    }

    pub fn has_library(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// `name` is as code spells it.
    pub fn has_package(&self, name: &str) -> bool {
        self.0.values().any(|it| in_code(it) == name)
    }

    /// What `program` is built with: the crates that are `declared`, the later with the features of
    /// the earlier too, and those that its code names. `own` are names that are no other crate's.
    pub fn needed_by<'a>(
        &self,
        program: &Program,
        declared: impl IntoIterator<Item = (&'a String, &'a Dependency)>,
        own: &[&str],
    ) -> Build<Dependencies> {
        let sources = sources_in(program).map(|(_, text)| text).collect_vec();
        let tokens = sources.iter().flat_map(|text| PROFILE.syntax.tokens(text)).collect_vec();
        let named = other_crates(&tokens);
        let mut needed = Dependencies::new();
        for (name, dependency) in declared.into_iter().filter(|it| !own.contains(&it.0.as_str())) {
            let supplied =
                self.0.iter().find(|(_, it)| in_code(it) == in_code(&dependency.package));
            let Some((library, package)) = supplied else {
                let is_used = named.contains(&name.as_str())
                    || tokens.windows(2).any(|pair| pair == [Word("crate"), Word(name)]);
                if is_used { return Err(not_supplied(&dependency.package)) } else { continue }
            };
            let name = if *name == in_code(package) { library } else { name };
            let mut dependency = Dependency { package: package.clone(), ..dependency.clone() };
            if let Some(earlier) = needed.remove(name) {
                dependency.features.extend(earlier.features);
                dependency.default_features |= earlier.default_features;
            }
            needed.insert(name.clone(), dependency);
        }
        for name in named.into_iter().filter(|name| !own.contains(name)) {
            if let Some(package) = self.0.get(name) {
                needed
                    .entry(name.to_owned())
                    .or_insert_with(|| Dependency::any_version_of(package));
            }
        }
        Ok(needed)
    }

    /// Where a course has crates, a file that came without its manifest may well be using another.
    pub fn check(&self, program: &Program, run: &CompilerRun) -> Build<()> {
        let CompilerRun::Refused(transcript) = run else { return Ok(()) };
        let sources = program.texts().map(|(_, text)| String::from_utf8_lossy(text)).join("\n");
        let named = other_crates(&PROFILE.syntax.tokens(&sources));
        let unresolved = transcript
            .errors()
            .filter(|it| it.code().is_some_and(|it| NO_SUCH_CRATE.contains(&it)));
        let mut names = unresolved.filter_map(|error| error.names().next()?.split("::").next());
        let is_a_module = |name: &str| program.spare.iter().any(|it| module_name(it) == name);
        let absent =
            names.find(|it| named.contains(it) && !self.has_library(it) && !is_a_module(it));
        absent.filter(|_| !self.0.is_empty()).map_or(Ok(()), |name| Err(not_supplied(name)))
    }
}

/// Of a crate in the folder that `cargo vendor` wrote.
pub fn is_a_manifest(path: &RelPath) -> bool {
    path.as_str().split_once('/').is_some_and(|(_, inside)| inside == MANIFEST)
}

fn not_supplied(package: &str) -> BuildFailure {
    let what = format!(
        "The code needs the crate {}, which the course does not supply. Builds have no network.",
        shown(package)
    );
    BuildFailure::NeedsAttention(Explanation::new(what, HOW_TO_SUPPLY))
}

pub const HOW_TO_SUPPLY: &str = "have `cargo vendor` add it to the folder that `crates` names, and \
                                 grade again; or, if it is not allowed, use `grader marks override`";
