//! Which language counts, where a submission has code in several or in one that is not accepted.

use super::doubt::doubt;
use super::{Located, Search, Wanted};
use crate::lang::{self, Candidate, has_blank_main};
use crate::prelude::*;

impl<'a> Search<'a> {
    /// The search that decides, and what it found. A program in a language that has precedence
    /// wins, so that a script beside it changes no mark.
    pub(super) fn deciding(
        submission: &'a Submission,
        wanted: Wanted<'a>,
    ) -> (Self, Option<Located>) {
        let all = Search::new(submission, &submission.files, wanted);
        let (first, others): (Vec<_>, Vec<_>) =
            all.candidates.iter().partition(|it| it.comes_first());
        if !first.is_empty() && !others.is_empty() {
            let wanted = Wanted { only_with_precedence: true, ..wanted };
            let search = Search::new(submission, &submission.files, wanted);
            match search.find() {
                Some(found @ Located::Found { .. }) => {
                    return (search, Some(all.passing_over(found)));
                }
                Some(doubt) if !all.is_settled() => return (search, Some(doubt)),
                _ => {}
            }
        }
        let why = |it: &Program| all.mere_script(it).or_else(|| all.mistaken_entry(it));
        let found = all.find().map(|it| it.unless_it_fails(why));
        (all, found)
    }

    fn is_settled(&self) -> bool {
        self.submission.chosen_mains.contains_key(self.wanted.problem)
    }

    /// `found`, with the programs in other languages that could have been the one.
    fn passing_over(&self, mut found: Located) -> Located {
        let is_named = |each: &Candidate<'a>| self.names.iter().any(|name| each.is_called(name));
        let rivals = self.select(|each| {
            let is_any = self.names.is_empty() && each.has_main && !self.is_claimed(each);
            !each.comes_first() && !each.is_test && (is_any || is_named(each))
        });
        let Located::Found { program, notes, .. } = &mut found else { return found };
        let Some(rival) = rivals.first().filter(|_| !self.is_settled()) else { return found };
        program.passed_over = rivals.iter().map(|each| each.path.clone()).unique().collect();
        notes.push(format!(
            "Left out {}, since there is a program in {} too",
            listed(program.passed_over.iter().map(RelPath::as_str)),
            lang::with_id(program.language).profile().name
        ));
        found.unless_it_fails(|program| {
            let syntax = &lang::with_id(program.language).profile().syntax;
            let (path, entry) = program.texts().next()?;
            let is_a_stand_in = is_named(rival)
                && self.select(|each| each.path == path && is_named(each)).is_empty();
            let mains = self.select(|each| program.sources.contains(each.path) && each.may_run());
            let is_idle = (mains.is_empty() && !self.is_driven)
                || has_blank_main(syntax, &String::from_utf8_lossy(entry));
            (is_a_stand_in || is_idle).then(|| self.may_be_the_real_one(rival.path, path))
        })
    }

    fn mistaken_entry(&self, program: &Program) -> Option<Explanation> {
        let entry = program.sources.first().filter(|_| !self.is_driven && !self.is_settled())?;
        let rivals = self.surveys[program.language].rivals(program);
        let rivals = self.select(|each| rivals.contains(&each.path) && !each.is_test);
        let claimed = rivals.first().map(|_| self.claimed_sources())?;
        let unclaimed = rivals.into_iter().filter(|each| !claimed.contains(each.path));
        Some(self.may_be_the_real_one(unclaimed.min_by_key(|it| !it.has_main)?.path, entry))
    }

    fn may_be_the_real_one(&self, rival: &RelPath, entry: &RelPath) -> Explanation {
        let what = format!(
            "The program that was run fails, and {} may be the real program. Hand in only one.",
            shown(rival.as_str())
        );
        let [one, other] = [rival, entry].map(|it| self.run(&self.choosing_path(it)));
        Explanation::new(what, one.then(", or ").then(other))
    }

    /// The only main may be a script that came with the real work, which has lost its own or
    /// its source.
    fn mere_script(&self, program: &Program) -> Option<Explanation> {
        let entry = program.sources.first().filter(|_| !self.is_driven && !self.is_settled())?;
        let run = self.candidates.iter().find(|each| each.path == entry)?;
        if self.names.iter().any(|name| run.is_called(name)) || run.comes_first() {
            return None;
        }
        let sources = self.select(|each| {
            each.language != run.language && !each.is_test && !self.is_claimed(each)
        });
        let own = lang::with_id(run.language).profile();
        let built = self.other_files().filter(|path| {
            let mut suggested = lang::profiles().filter(|it| it.is_suggested_by(path.as_str()));
            suggested.next().is_some() && !own.is_suggested_by(path.as_str())
        });
        let mut others = sources.iter().map(|each| each.path).chain(built);
        let what = format!(
            "{} was run and fails, but the work may be {}, which cannot be run. Hand in one program.",
            shown(entry.as_str()),
            shown(others.find(|path| !program.sources.contains(path))?.as_str())
        );
        Some(Explanation::new(what, self.or_missing(&self.choosing_path(entry))))
    }

    /// For `suspects` that may be the work, if some are in a language that the problem refuses.
    pub(super) fn in_a_refused_language(&self, suspects: &[&str]) -> Option<Located> {
        let is_refused = |path: &&&str| lang::is_source(path) && !self.accepts(path);
        let path = suspects.iter().find(is_refused)?;
        let used = lang::profiles().filter(|it| it.is_source(path)).map(|it| it.name).join(" or ");
        let Wanted { problem, languages, .. } = self.wanted;
        let accepted = lang::profiles().filter(|it| languages.accepts(it.id)).map(|it| it.name);
        let what =
            format!("{} is in {used}, and {problem} takes only {}", shown(path), listed(accepted));
        let remedy = self.or_missing(PATCHED).after("add it to `languages` and grade again, or ");
        Some(doubt(what, &format!("Hand in {}", self.expected_files()), remedy))
    }

    /// Whether the file is code in a language that the problem takes.
    pub(super) fn accepts(&self, path: &str) -> bool {
        lang::profiles().any(|it| self.wanted.languages.accepts(it.id) && it.is_code(path))
    }
}

impl Candidate<'_> {
    fn comes_first(&self) -> bool {
        lang::with_id(self.language).profile().has_precedence
    }
}
