//! Finding one problem's program among a submission's files.

mod cargo;
mod doubt;
mod java;
mod likeness;
mod outline;
mod rust;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::BTreeSet;

pub use cargo::package_of;
pub use java::matches_its_package;

use self::java::Java;
use self::likeness::{simple_name, snake_case};
use self::rust::Rust;
use crate::model::{Entry, FileSet, Program, RelPath, Submission};
use crate::paths;
use crate::text::{listed, shown};

/// More copies than this are not compared, but left to a person.
const MOST_COPIES: usize = 16;

/// What to look for in a submission.
#[derive(Debug, Clone, Copy)]
pub struct Wanted<'a> {
    /// The problem's id, for `Submission::chosen_mains`.
    pub problem: &'a str,
    pub main: Option<&'a str>,
    /// The mains of the assignment's other problems, which are no near names for this one.
    pub other_mains: &'a [&'a str],
    /// A submission's only main serves even if it has another name.
    pub only_problem: bool,
    /// From [`super::load_libraries`]. A submission's own copies of these classes are left out.
    pub libraries: &'a FileSet,
}

pub enum Located {
    Found {
        program: Program,
        notes: Vec<String>,
    },
    /// What was looked for.
    Missing(String),
    /// The candidates, and how to settle it.
    NeedsAttention(String),
}

/// Finds one problem's program, mending its packaging but never its code.
pub fn locate(submission: &Submission, wanted: Wanted<'_>) -> Located {
    let search = Search::new(submission, &submission.files, wanted);
    if let Some(choice) = submission.chosen_mains.get(wanted.problem) {
        return search.chosen(choice);
    }
    match search.by_name().or_else(|| search.only_main()) {
        Some(found @ Located::Found { .. }) => found,
        _ if submission.confirmed_missing.contains(wanted.problem) => {
            Located::Missing("The instructor confirmed that it was not handed in.".into())
        }
        doubt => doubt.unwrap_or_else(|| search.explain_absence()),
    }
}

/// A place where a program could start.
struct Candidate<'a> {
    path: &'a RelPath,
    /// What it goes by: its class or binary, then its file.
    names: Vec<String>,
    has_main: bool,
    /// So malformed that it may have a main which we cannot see.
    is_broken: bool,
    is_test: bool,
    start: Start,
}

enum Start {
    Java { index: usize, class: String },
    Rustc,
    Cargo { manifest: usize, binary: String },
}

struct Assembled {
    program: Program,
    notes: Vec<String>,
}

/// Different files that would each serve as the same part of a program.
struct Clash {
    name: String,
    paths: Vec<RelPath>,
}

struct Search<'a> {
    submission: &'a Submission,
    files: &'a FileSet,
    wanted: Wanted<'a>,
    java: Java<'a>,
    rust: Rust<'a>,
    candidates: Vec<Candidate<'a>>,
}

impl Candidate<'_> {
    fn is_called(&self, main: &str) -> bool {
        let main = simple_name(main);
        let is_java = matches!(self.start, Start::Java { .. });
        (self.names.iter())
            .any(|name| name == main || (!is_java && name.replace('-', "_") == snake_case(main)))
    }

    fn may_run(&self) -> bool {
        self.has_main || self.is_broken
    }

    /// What an instructor may call it in an settlement file.
    fn answers_to(&self, choice: &str) -> bool {
        let is_class = matches!(&self.start, Start::Java { class, .. } if class == choice);
        is_class || self.path.as_str().ends_with(&format!("/{choice}")) || self.is_called(choice)
    }
}

impl<'a> Search<'a> {
    fn new(submission: &'a Submission, files: &'a FileSet, wanted: Wanted<'a>) -> Self {
        let (java, rust) = (Java::new(files, wanted.libraries), Rust::new(files));
        let mut candidates = java.candidates();
        candidates.extend(rust.candidates());
        candidates.retain(|each| !files[each.path].trim_ascii().is_empty());
        // Of identical copies, the first is used: the one nearest the top, with the plainest name.
        candidates.sort_by_key(|each| {
            let path = each.path.as_str();
            (path.matches('/').count(), path.len())
        });
        Self { submission, files, wanted, java, rust, candidates }
    }

    fn select(&self, test: impl Fn(&Candidate<'a>) -> bool) -> Vec<&Candidate<'a>> {
        self.candidates.iter().filter(|each| test(each)).collect()
    }

    fn chosen(&self, choice: &str) -> Located {
        let choice = choice.replace('\\', "/");
        let mut chosen = self.select(|each| each.path.as_str() == choice);
        chosen.truncate(1);
        if chosen.is_empty() {
            chosen = self.select(|each| each.answers_to(&choice));
        }
        if chosen.is_empty() {
            return self.choice_is_gone(&choice);
        }
        self.decide(&chosen, None)
    }

    fn by_name(&self) -> Option<Located> {
        let main = self.wanted.main?;
        let named = self.select(|each| each.is_called(main));
        let runnable = self.select(|each| each.is_called(main) && each.may_run());
        let first = *runnable.first().or(named.first())?;
        let is_titled = first.names[0] == simple_name(main);
        if !is_titled && self.wanted.other_mains.contains(&first.names[0].as_str()) {
            let holds_both = self.select(|each| each.path == first.path).len() > 1;
            if !holds_both && matches!(first.start, Start::Java { .. }) {
                return Some(self.holds_another_problem(first));
            }
        }
        if !runnable.is_empty() {
            let note = match &first.start {
                Start::Java { class, .. } if simple_name(class) != simple_name(main) => Some(
                    format!("{} was run as the class {}", shown(first.path.as_str()), shown(class)),
                ),
                _ => None,
            };
            return Some(self.decide(&runnable, note));
        }
        // It has no main of its own. It may inherit one, or be driven from another file.
        let mut drivers = self.unclaimed_mains();
        drivers.retain(|driver| self.sources_of(driver).contains(first.path));
        let own = self.sources_of(first);
        drivers.retain(|driver| !own.contains(driver.path));
        Some(match drivers.is_empty() {
            true => self.decide(&named, None),
            false => self.only_main().unwrap_or_else(|| self.main_is_elsewhere(first, &drivers)),
        })
    }

    fn only_main(&self) -> Option<Located> {
        if self.wanted.main.is_some() && (!self.wanted.only_problem || self.is_misnamed_source()) {
            return None;
        }
        let mut mains = self.unclaimed_mains();
        if mains.is_empty() && self.candidates.len() == 1 {
            mains = self.select(|each| each.is_broken && !each.is_test && !self.is_claimed(each));
        }
        let first = mains.first()?;
        let note = self.wanted.main.map(|main| {
            format!("There is no {main}; the only main, in {}, was run", shown(first.path.as_str()))
        });
        Some(self.decide(&mains, note))
    }

    /// It is another problem's program.
    fn is_claimed(&self, candidate: &Candidate<'_>) -> bool {
        let mut choices = self.submission.chosen_mains.iter();
        self.wanted.other_mains.iter().any(|main| candidate.is_called(main))
            || choices.any(|(problem, choice)| {
                problem != self.wanted.problem
                    && (candidate.path.as_str() == choice || candidate.answers_to(choice))
            })
    }

    fn unclaimed_mains(&self) -> Vec<&Candidate<'a>> {
        self.select(|each| each.has_main && !each.is_test && !self.is_claimed(each))
    }

    /// The program, if all of `candidates` are copies of one.
    fn decide(&self, candidates: &[&Candidate<'a>], note: Option<String>) -> Located {
        let (first, copies) = (candidates[0], &candidates[1..]);
        let assembled = self.assemble(first);
        let is_copy = |copy: &&Candidate<'a>| match (&assembled, self.assemble(copy)) {
            (Ok(first), Ok(copy)) => same_program(&first.program, &copy.program),
            _ => false,
        };
        if copies.len() > MOST_COPIES || !copies.iter().all(is_copy) {
            return self.several(candidates);
        }
        let Assembled { program, mut notes } = match assembled {
            Ok(assembled) => assembled,
            Err(clash) => return self.clash(&clash),
        };
        if let Some(doubt) = self.part_in_another_form(&program) {
            return doubt;
        }
        notes.splice(0..0, note);
        notes.extend(copies_note(first.path, copies.iter().map(|copy| copy.path)));
        if !self.java.library_copies.is_empty() && matches!(first.start, Start::Java { .. }) {
            let copies = listed(self.java.library_copies.iter().map(|path| path.as_str()));
            notes.push(format!("The course's own library was used in place of {copies}"));
        }
        notes.extend(self.unused_note(candidates));
        Located::Found { program, notes }
    }

    fn assemble(&self, candidate: &Candidate<'a>) -> Result<Assembled, Clash> {
        match &candidate.start {
            Start::Java { index, class } => self.java.assemble(*index, class),
            Start::Rustc => self.rust.assemble_file(candidate.path),
            Start::Cargo { manifest, binary } => {
                self.rust.assemble_binary(*manifest, binary, candidate.path)
            }
        }
    }

    fn sources_of(&self, candidate: &Candidate<'a>) -> Vec<RelPath> {
        match self.assemble(candidate) {
            Ok(assembled) => assembled.program.sources,
            Err(clash) => [candidate.path.clone()].into_iter().chain(clash.paths).collect(),
        }
    }

    /// The sources of the other problems' programs.
    fn claimed_sources(&self) -> BTreeSet<RelPath> {
        let claimed = self.select(|each| self.is_claimed(each));
        claimed.into_iter().take(MOST_COPIES).flat_map(|each| self.sources_of(each)).collect()
    }

    /// Worded alike for every problem, so that a student reads it once.
    fn unused_note(&self, used: &[&Candidate<'a>]) -> Option<String> {
        let mut sources = self.claimed_sources();
        sources.extend(used.iter().flat_map(|each| self.sources_of(each)));
        let unused: BTreeSet<&str> = (self.candidates.iter())
            .filter(|each| !sources.contains(each.path))
            .map(|each| each.path.as_str())
            .filter(|path| paths::stem(path) != "package-info")
            .collect();
        (!unused.is_empty())
            .then(|| format!("Left out sources that no graded program uses: {}", listed(unused)))
    }
}

fn copies_note<'a>(used: &RelPath, copies: impl Iterator<Item = &'a RelPath>) -> Option<String> {
    let copies: Vec<&str> = copies.filter(|copy| *copy != used).map(RelPath::as_str).collect();
    (!copies.is_empty()).then(|| {
        format!("Left out identical copies of {}: {}", shown(used.as_str()), listed(copies))
    })
}

/// The same but for line endings.
fn same_text(a: &[u8], b: &[u8]) -> bool {
    let [a, b] = [a, b].map(|text| text.trim_ascii_end().iter().filter(|&&byte| byte != b'\r'));
    a.eq(b)
}

fn same_program(a: &Program, b: &Program) -> bool {
    let start = |program: &Program| match &program.entry {
        Entry::Java { main_class, .. } => Some(main_class.clone()),
        Entry::Rustc { .. } | Entry::Cargo { .. } => None,
    };
    let texts = |program: &Program| -> Vec<_> {
        let place = |source| program.original_paths.iter().find(|(_, from)| *from == source);
        (program.sources.iter())
            .map(|source| program.files[place(source).map_or(source, |(to, _)| to)].clone())
            .collect()
    };
    let (ours, theirs) = (texts(a), texts(b));
    start(a) == start(b)
        && ours.len() == theirs.len()
        && ours.iter().zip(&theirs).all(|(ours, theirs)| same_text(ours, theirs))
}
