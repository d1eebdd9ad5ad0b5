//! The release of Java that programs are written for, which may be older than the JDK.

use super::jdk::Jdk;
use super::jdk_history;
use super::parsed::ParsedSources;
use super::profile::RELEASE;
use crate::prelude::*;

#[derive(Clone, Copy)]
pub struct JavaRelease {
    pub number: u32,
    /// The course names it, so students' own checks hold them to it too.
    pub is_pinned: bool,
}

impl JavaRelease {
    pub fn of(jdk: &Jdk, settings: &LanguageSettings) -> Result<Self, Fault> {
        let pinned = settings.number(RELEASE.name);
        match pinned.unwrap_or(jdk.release) {
            number if number > jdk.release => Err(Fault(format!(
                "the course is for Java {number}, and this JDK is {}; install JDK {number} or later, \
                 and set JAVA_HOME to it",
                jdk.version
            ))),
            number => Ok(Self { number, is_pinned: pinned.is_some() }),
        }
    }

    pub fn javac_options(self) -> Vec<String> {
        let options = ["--release".to_owned(), self.number.to_string()];
        options.into_iter().filter(|_| self.is_pinned).collect()
    }

    /// For a program that another release would accept. `message` is the compiler's.
    pub fn refuse(self, why: Explanation, message: &str) -> BuildFailure {
        match self.is_pinned {
            true => {
                let text = format!("{}\n\n{message}", why.for_all);
                BuildFailure::Rejected(text.trim_end().to_owned(), Vec::new())
            }
            false => BuildFailure::NeedsAttention(why),
        }
    }

    /// A package of this release compiles, but is not there to run if the `jdk` has dropped it.
    pub fn dropped_package(self, jdk: &Jdk, sources: &FileSet) -> Option<Explanation> {
        let parsed = (self.number < jdk.release).then(|| ParsedSources::of(sources))?;
        let imports = parsed.outlines().flat_map(|outline| &outline.imports);
        let entry = (imports.filter_map(|name| jdk_history::named(name.rsplit_once('.')?.0)))
            .find(|it| it.releases.contains(&self.number) && !it.releases.contains(&jdk.release))?;
        let (name, last) = (entry.name, entry.releases.end());
        let what =
            format!("The program uses {name}, which this JDK, {}, no longer has.", jdk.release);
        Some(Explanation::new(
            what,
            &format!("grade with JDK {last} or older, {}", jdk_history::OR_MEND),
        ))
    }
}

/// The oldest JDK that Ubuntu packages and that can compile for the course's release.
pub fn packaged_jdk(settings: &LanguageSettings) -> Option<u32> {
    let wanted = settings.number(RELEASE.name)?;
    Some([11, 17, 21, 25].into_iter().find(|it| *it >= wanted).unwrap_or(wanted))
}
