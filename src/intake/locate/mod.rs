//! Finding one problem's program among a submission's files.

mod choosing;
mod doubt;
mod driven;
mod likeness;
mod other_code;
mod replaced;
mod skeleton;
mod undriven;
mod wanted;

#[cfg(test)]
mod tests;

pub use wanted::Wanted;
use wanted::is_called;

use crate::lang::{
    Assembled, Candidate, Clash, ProvidedContext, ProvidedEntry, Survey, copies_note, languages,
    same_text, simple_name,
};

use crate::prelude::*;

/// More copies than this are not compared, but left to a person.
const MOST_COPIES: usize = 16;

pub enum Located {
    Found {
        program: Box<Program>,
        /// One for each repair to its packaging.
        notes: Vec<String>,
        /// Why it may not be the work that the student meant. It matters only if the program fails.
        doubt: Option<Box<Explanation>>,
        /// What would show a mistake in the set-up, if the whole class had it.
        outside: Vec<OutsideCause>,
    },
    /// What was looked for.
    Missing(String),
    /// The candidates, and how to settle it.
    NeedsAttention(Explanation),
}

impl Located {
    fn found(program: Program, notes: Vec<String>) -> Self {
        Self::Found { program: program.into(), notes, doubt: None, outside: Vec::new() }
    }

    /// A program that passes every test needs no second look.
    fn unless_it_fails(mut self, why: impl FnOnce(&Program) -> Option<Explanation>) -> Self {
        if let Self::Found { program, doubt: doubt @ None, .. } = &mut self {
            *doubt = why(program).map(Box::new);
        }
        self
    }

    pub fn found_program(&self) -> Option<&Program> {
        match self {
            Self::Found { program, .. } => Some(program),
            _ => None,
        }
    }

    /// Or why there is none, without any advice on settling it.
    pub fn program(self) -> Result<Program, String> {
        match self {
            Self::Found { program, .. } => Ok(*program),
            Self::Missing(why) => Err(why),
            Self::NeedsAttention(why) => Err(why.for_all),
        }
    }
}

/// Finds one problem's program, mending its packaging but never its code.
pub fn locate(submission: &Submission, wanted: Wanted<'_>) -> Located {
    locate_with_signs(submission, wanted).0
}

/// Also gives what would show a forgotten driver, if the whole class had it.
pub fn locate_with_signs(
    submission: &Submission,
    wanted: Wanted<'_>,
) -> (Located, Vec<OutsideCause>) {
    let (search, found) = Search::deciding(submission, wanted);
    let located = match search.with_provided_in_mind(search.with_libraries_in_mind(found)) {
        Some(found @ Located::Found { .. }) => found,
        _ if submission.confirmed_missing.contains(wanted.problem) => {
            Located::Missing("The instructor confirmed that it was not handed in.".into())
        }
        doubt => doubt.unwrap_or_else(|| search.explain_absence()),
    };
    let signs = search.signs_of_no_driver(&located);
    (located, signs)
}

/// What an instructor might choose as the problem's main, or as the part that its driver needs.
/// A file's further mains go by their class.
pub fn entries(submission: &Submission, wanted: Wanted<'_>) -> Vec<String> {
    let search = Search::new(submission, &submission.files, wanted);
    let may_serve = |each: &Candidate<'_>| match search.is_driven {
        true => search.names.iter().any(|name| each.is_called(name)),
        false => each.may_run() && !search.is_claimed(each),
    };
    let mut seen = BTreeSet::new();
    let name = |each: &Candidate<'_>| match seen.insert(each.path.clone()) {
        true => Some(each.path.to_string()),
        false => each.class.clone(),
    };
    search.select(|each| !each.is_test && may_serve(each)).into_iter().filter_map(name).collect()
}

/// Each provided file of which `submission` has a copy, with that copy's text.
pub fn copies(submission: &Submission, wanted: Wanted<'_>) -> Vec<(RelPath, String)> {
    let search = Search::new(submission, &submission.files, wanted);
    let whole = search.replaced().filter(|copy| copy.part.is_none());
    whole.map(|copy| (copy.by.clone(), copy.text.clone())).collect()
}

struct Search<'a> {
    submission: &'a Submission,
    files: &'a FileSet,
    wanted: Wanted<'a>,
    /// By language.
    surveys: BTreeMap<&'static str, Box<dyn Survey<'a> + 'a>>,
    candidates: Vec<Candidate<'a>>,
    /// The problem starts in provided code.
    is_driven: bool,
    /// What students were to write: the program, or the parts that its driver needs.
    names: Vec<&'a str>,
}

impl Candidate<'_> {
    fn is_called(&self, main: &str) -> bool {
        is_called(self.language, &self.names, main)
    }

    fn may_run(&self) -> bool {
        self.has_main || self.is_broken
    }

    /// What an instructor may call it in a settlement file.
    fn answers_to(&self, choice: &str) -> bool {
        let is_class = self.class.as_deref() == Some(choice);
        is_class || self.path.as_str().ends_with(&format!("/{choice}")) || self.is_called(choice)
    }
}

impl<'a> Search<'a> {
    fn new(submission: &'a Submission, files: &'a FileSet, wanted: Wanted<'a>) -> Self {
        let chosen = driven::chosen_file(submission, files, wanted.problem);
        Self::choosing_file(submission, files, wanted, chosen)
    }

    fn choosing_file(
        submission: &'a Submission,
        files: &'a FileSet,
        wanted: Wanted<'a>,
        chosen: Option<&'a RelPath>,
    ) -> Self {
        let Wanted { provided, main, libraries, other_mains, other_parts, .. } = wanted;
        let surveys = languages().filter(|it| wanted.looks_for(it.profile())).map(|language| {
            let id = language.profile().id;
            let driver = wanted.drivers().find(|driver| driver.language == id);
            (
                id,
                language.survey(
                    files,
                    libraries,
                    ProvidedContext {
                        provided,
                        main,
                        driver,
                        chosen,
                        other_mains,
                        other_parts,
                        settings: wanted.languages.settings_of(id),
                    },
                ),
            )
        });
        let surveys: BTreeMap<_, _> = surveys.collect();
        let mut candidates: Vec<_> = surveys.values().flat_map(|it| it.candidates()).collect();
        candidates.retain(|each| !files[each.path].trim_ascii().is_empty());
        wanted.name_by_folder(submission, &mut candidates);
        // Of identical copies, the first is used: the one nearest the top, with the plainest name.
        candidates.sort_by_key(|each| {
            let path = each.path.as_str();
            (path.matches('/').count(), path.len())
        });
        let is_driven = wanted.drivers().next().is_some();
        let names = match is_driven {
            true => wanted.drivers().flat_map(ProvidedEntry::likely_parts).unique().collect(),
            false => main.into_iter().collect(),
        };
        Self { submission, files, wanted, surveys, candidates, is_driven, names }
    }

    fn select(&self, test: impl Fn(&Candidate<'a>) -> bool) -> Vec<&Candidate<'a>> {
        self.candidates.iter().filter(|each| test(each)).collect()
    }

    fn find(&self) -> Option<Located> {
        match self.submission.chosen_mains.get(self.wanted.problem) {
            choice if self.is_driven => self.by_driver(choice),
            Some(choice) => Some(self.chosen(choice)),
            None => (self.by_name().or_else(|| self.only_main()))
                .map(|found| found.unless_it_fails(|_| self.named_in_another_language())),
        }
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
        if chosen.iter().any(|each| each.may_run()) {
            chosen.retain(|each| each.may_run());
            return self.decide(&chosen, None);
        }
        let sources = self.sources_of(chosen[0]);
        let may_inherit = !self.wanted.libraries.files.is_empty()
            || !self.wanted.provided.files.is_empty()
            || self.candidates.iter().any(|each| each.has_main && sources.contains(each.path));
        let why = self.has_no_main(chosen[0]);
        match may_inherit {
            true => self.decide(&chosen, None).unless_it_fails(|_| Some(why)),
            false => Located::NeedsAttention(why),
        }
    }

    fn by_name(&self) -> Option<Located> {
        let main = self.wanted.main?;
        let named = self.select(|each| each.is_called(main));
        let runnable = self.select(|each| each.is_called(main) && each.may_run());
        let first = *runnable.first().or(named.first())?;
        let is_titled = first.names[0] == simple_name(main);
        if !is_titled && self.wanted.other_mains.contains(&first.names[0].as_str()) {
            let holds_both = self.select(|each| each.path == first.path).len() > 1;
            if !holds_both && first.class.is_some() {
                return Some(self.holds_another_problem(first));
            }
        }
        if !runnable.is_empty() {
            let renamed =
                first.class.as_ref().filter(|class| simple_name(class) != simple_name(main));
            let note = renamed.map(|class| {
                format!("{} was run as the class {}", shown(first.path.as_str()), shown(class))
            });
            return Some(self.decide(&runnable, note));
        }
        // It has no main of its own. It may inherit one, or be driven from another file.
        let mut drivers = self.unclaimed_mains();
        drivers.retain(|driver| self.sources_of(driver).contains(first.path));
        let own = self.sources_of(first);
        drivers.retain(|driver| !own.contains(driver.path));
        Some(match drivers.is_empty() {
            true => self.decide(&named, None).unless_it_fails(|_| {
                let others = self.unclaimed_mains();
                others.iter().any(|it| !own.contains(it.path)).then(|| self.has_no_main(first))
            }),
            false => self.only_main().unwrap_or_else(|| self.driven(first, &drivers)),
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
        let mut names = self.wanted.other_mains.iter().chain(self.wanted.other_parts);
        names.any(|name| candidate.is_called(name))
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
            (Ok(ours), Ok(theirs)) => {
                first.class == copy.class && same_program(&ours.program, &theirs.program)
            }
            _ => false,
        };
        if copies.len() > MOST_COPIES || !copies.iter().all(is_copy) {
            return self.several(candidates);
        }
        let Assembled { mut program, mut notes } = match assembled {
            Ok(assembled) => assembled,
            Err(clash) => return self.clash(&clash),
        };
        if let Some(doubt) = self.part_in_another_form(&program) {
            return doubt;
        }
        notes.splice(0..0, note);
        notes.extend(copies_note(first.path, copies.iter().map(|copy| copy.path)));
        program.spare = self.spare_sources(&program, copies);
        Located::found(program, notes)
    }

    fn assemble(&self, candidate: &Candidate<'a>) -> Result<Assembled, Clash> {
        self.surveys[candidate.language].assemble(candidate)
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

    fn spare_sources(&self, program: &Program, copies: &[&Candidate<'a>]) -> BTreeSet<RelPath> {
        let others =
            self.select(|each| !program.sources.contains(each.path) && !self.is_claimed(each));
        // Usually there are none, and the other problems' programs need not be traced.
        if others.is_empty() {
            return BTreeSet::new();
        }
        let mut sources = self.claimed_sources();
        sources.extend(copies.iter().flat_map(|each| self.sources_of(each)));
        let spare = others.into_iter().filter(|it| !sources.contains(it.path) && !it.is_notes);
        spare.map(|each| each.path.clone()).collect()
    }
}

fn same_program(a: &Program, b: &Program) -> bool {
    a.sources.len() == b.sources.len()
        && a.texts().zip(b.texts()).all(|(ours, theirs)| same_text(ours.1, theirs.1))
}
