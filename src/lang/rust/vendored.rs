//! The crates that a course supplies, and which of them a program asks for.

use super::gaps::{MANIFEST, other_crates};
use super::package::{Dependencies, Dependency, PackageSettings, in_code};
use super::profile::PROFILE;
use crate::lang::code::sources_in;
use crate::lang::lexer::Token::Word;
use crate::prelude::*;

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
}

/// Of a crate in the folder that `cargo vendor` wrote.
pub fn is_a_manifest(path: &RelPath) -> bool {
    path.as_str().split_once('/').is_some_and(|(_, inside)| inside == MANIFEST)
}

pub fn not_supplied(package: &str) -> BuildFailure {
    let what = format!(
        "The code needs the crate {}, which the course does not supply. Builds have no network.",
        shown(package)
    );
    BuildFailure::NeedsAttention(Explanation::new(what, HOW_TO_SUPPLY))
}

pub const HOW_TO_SUPPLY: &str = "have `cargo vendor` add it to the folder that `crates` names, and \
                                 grade again; or, if it is not allowed, use `grader marks override`";
