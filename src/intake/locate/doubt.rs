//! Telling a problem that was not attempted from one that a person should look for, and saying so.

use super::likeness::is_near;
use super::{Located, Search, Wanted};
use crate::lang::{Candidate, Clash, languages, simple_name};
use crate::paths;
use crate::prelude::*;

/// No more programs than this are compiled to find one that is worth offering.
const MOST_TRIED: usize = 8;

impl<'a> Search<'a> {
    pub(super) fn explain_absence(&self) -> Located {
        (self.in_an_earlier_upload())
            .or_else(|| self.near_names())
            .or_else(|| self.in_another_form())
            .or_else(|| self.unnamed_programs())
            .or_else(|| self.unplaced_sources())
            .or_else(|| self.only_edited_copies())
            .unwrap_or_else(|| Located::Missing(format!("There is no {}.", self.expected_files())))
    }

    fn in_an_earlier_upload(&self) -> Option<Located> {
        let superseded = Some(&self.submission.superseded).filter(|files| !files.is_empty())?;
        let earlier = Search::new(self.submission, superseded, self.wanted);
        match self.is_driven {
            true => earlier.by_driver(None)?,
            false => earlier.by_name().or_else(|| earlier.only_main())?,
        };
        let (wanted, choose) = (self.expected_files(), self.or_missing("--upload NUMBER"));
        let what = format!("The upload that counts has no {wanted}, but an earlier one does");
        let remedy = choose.after("set `uploads = \"overlay\"` in the settings, or ");
        Some(doubt(what, "Hand in every file each time", remedy))
    }

    fn near_names(&self) -> Option<Located> {
        self.names.first()?;
        let others = [self.wanted.other_mains, self.wanted.other_parts].concat();
        let claimed = self.claimed_sources();
        let near = self.select(|each| {
            let may_serve = each.may_run() || self.is_driven;
            let is_like =
                |name: &str| self.names.iter().any(|it| is_near(name, it, &others, may_serve));
            let is_filed_under = |folder: &str| self.wanted.is_filed_under(folder);
            let mut folders = paths::folder(each.path.as_str()).split('/');
            let is_numbered = each.names.iter().any(|name| is_filed_under(name));
            let is_helper = claimed.contains(each.path) && !each.has_main;
            !(each.is_test || is_helper || self.is_claimed(each))
                && (each.names.iter().any(|name| is_like(name))
                    || (may_serve && (is_numbered || folders.any(is_filed_under))))
        });
        (!near.is_empty()).then(|| self.which_if_any(&near))
    }

    /// Programs that may be this problem's for want of anything better.
    fn unnamed_programs(&self) -> Option<Located> {
        let Wanted { main, other_mains, only_problem, has_unit_tests, .. } = self.wanted;
        let claimed = self.claimed_sources();
        let programs = self.select(|each| {
            let is_anothers =
                |name: &String| other_mains.iter().any(|m| is_near(name, m, &[], true));
            let may_serve = each.has_main || self.is_driven;
            let is_generic = each.names.iter().any(|name| name.eq_ignore_ascii_case("main"));
            let is_all_there_is =
                claimed.is_empty() && (main.is_none() || only_problem) && !has_unit_tests;
            !(each.is_test || claimed.contains(each.path) || each.names.iter().any(is_anothers))
                && (is_all_there_is || (may_serve && (claimed.is_empty() || is_generic)))
        });
        (!programs.is_empty()).then(|| self.which_if_any(&programs))
    }

    /// A part that the program lacks was handed in, though not as source that counts.
    pub(super) fn part_in_another_form(&self, program: &Program) -> Option<Located> {
        const EARLIER: (&str, &str) =
            ("is only in an earlier upload", "set `uploads = \"overlay\"`, or ");
        const UNUSABLE: (&str, &str) = ("cannot be compiled as it is", "");
        let lacking = |unused: Vec<_>| match unused.is_empty() {
            true => unused,
            false => self.surveys[program.language].lacking(program, unused),
        };
        let (mut parts, mut which) =
            (lacking(self.submission.superseded.keys().collect()), EARLIER);
        if parts.is_empty() {
            (parts, which) = (lacking(self.other_files().collect()), UNUSABLE);
        }
        let names = listed(parts.iter().map(|path| path.as_str()));
        let what = format!("The program seems to need {names}, which {}", which.0);
        let remedy = self.run(PATCHED).after("mend a copy and ").after(which.1);
        (!parts.is_empty()).then(|| doubt(what, "Hand in all of its sources together", remedy))
    }

    fn which_if_any(&self, candidates: &[&Candidate<'a>]) -> Located {
        let candidates = &self.best_first(candidates);
        let fix = match self.wanted.main.map(simple_name) {
            _ if self.is_driven => {
                "give it the name, package and language that the course asks for".into()
            }
            Some(main) if candidates[0].class.is_some() => {
                format!("rename it and its class {main}")
            }
            Some(_) => "rename it".into(),
            None => "give it a main".into(),
        };
        let is_misplaced =
            self.is_driven && self.names.iter().any(|it| candidates[0].is_called(it));
        let what = match is_misplaced {
            true => format!(
                "The {} cannot use {} as it is",
                self.wanted.provided.title(),
                paths(candidates)
            ),
            false => {
                format!("There is no {}, but there is {}", self.expected_files(), paths(candidates))
            }
        };
        let remedy = self.or_missing(&self.choosing(candidates[0]));
        doubt(what, &format!("If that is the program, {fix}"), remedy)
    }

    pub(super) fn several(&self, candidates: &[&Candidate<'a>]) -> Located {
        let candidates = &self.best_first(candidates);
        let (problem, found) = (self.wanted.problem, paths(candidates));
        let what = format!("Different programs could be the one for {problem}: {found}");
        let remedy = self.choose_one(&self.choosing(candidates[0]));
        doubt(what, "Remove or rename all but one", remedy)
    }

    pub(super) fn clash(&self, clash: &Clash) -> Located {
        let (name, found) = (shown(&clash.name), listed(clash.paths.iter().map(RelPath::as_str)));
        let what =
            format!("The program needs {name}, and there are different versions of it: {found}");
        doubt(what, "Remove all but one", self.run(PATCHED).after("do that in a copy and "))
    }

    pub(super) fn driven(&self, named: &Candidate<'a>, drivers: &[&Candidate<'a>]) -> Located {
        let what = format!("{} has no main, but is used by {}", paths(&[named]), paths(drivers));
        doubt(what, "Move the main into it", self.run(&self.choosing(self.best_first(drivers)[0])))
    }

    pub(super) fn has_no_main(&self, candidate: &Candidate<'a>) -> Explanation {
        let (file, mains) = (paths(&[candidate]), self.best_first(&self.unclaimed_mains()));
        let (others, options) = match mains.first() {
            Some(best) => (format!(", but there is one in {}", paths(&mains)), self.choosing(best)),
            None => (String::new(), PATCHED.to_owned()),
        };
        let what = format!("{file} has no main{others}. Give the problem's program a main.");
        Explanation::new(what, self.or_missing(&options))
    }

    /// Those with a main come first, led by one that compiles.
    fn best_first<'c>(&self, candidates: &[&'c Candidate<'a>]) -> Vec<&'c Candidate<'a>> {
        let mut ranked = candidates.to_vec();
        ranked.sort_by_key(|each| (!each.may_run(), each.is_broken));
        let works = |each: &&Candidate<'a>| {
            each.has_main
                && !self.is_driven
                && self.assemble(each).is_ok_and(|it| (self.wanted.compiles)(it.program))
        };
        if ranked.len() > 1
            && let Some(best) = ranked.iter().take(MOST_TRIED).position(works)
        {
            ranked[..=best].rotate_right(1);
        }
        ranked
    }

    pub(super) fn holds_another_problem(&self, candidate: &Candidate<'a>) -> Located {
        let (file, class) = (paths(&[candidate]), shown(&candidate.names[0]));
        let what = format!("{file} holds the class {class}, which is another problem's");
        doubt(
            what,
            "Give the file and the class the same name",
            self.or_missing(&self.choosing(candidate)),
        )
    }

    pub(super) fn choice_is_gone(&self, choice: &str) -> Located {
        let (choice, problem, sources) =
            (shown(choice), self.wanted.problem, self.select(|_| true));
        let what =
            format!("The instructor chose {choice} for {problem}, but it is not among the sources");
        let found = if sources.is_empty() { "none".into() } else { paths(&sources) };
        doubt(
            what,
            &format!("They are: {found}"),
            self.run(&format!("--main {}=FILE", quoted(problem))),
        )
    }

    /// Names only the languages that the problem lists, or of which the submission shows some sign.
    pub(super) fn expected_files(&self) -> String {
        if self.is_driven {
            return self.expected_parts();
        }
        let Submission { files, superseded, left_out, .. } = self.submission;
        let paths = || files.keys().chain(superseded.keys()).chain(left_out);
        let used = languages().filter(|language| match &self.wanted.languages.accepted {
            Some(ids) => ids.contains(&language.profile().id),
            None => paths().any(|path| language.profile().is_suggested_by(path.as_str())),
        });
        let main = self.wanted.main.map(simple_name);
        let names = match main {
            Some(main) => used.map(|language| language.file_for(main)).join(" or "),
            None => {
                used.map(|language| format!("{} program", language.profile().name)).join(" or ")
            }
        };
        unless_blank(&names)
            .unwrap_or(main.map_or("source file".into(), |it| format!("source file for {it}")))
    }

    pub(super) fn run(&self, options: &str) -> Remedy {
        Remedy::settle(&self.submission.identity.id, options).after("run ")
    }

    pub(super) fn choose_one(&self, options: &str) -> Remedy {
        self.run(options).after("choose one, and ").then(" or the like")
    }

    pub(super) fn or_missing(&self, options: &str) -> Remedy {
        let missing = format!("--missing {}", quoted(self.wanted.problem));
        self.run(options).then(", or ").then(self.run(&missing))
    }

    /// A file with no main could only score 0, so it has to be mended instead.
    fn choosing(&self, candidate: &Candidate<'a>) -> String {
        match (self.is_driven, candidate.may_run()) {
            (true, _) => self.choosing_part(candidate.path),
            (_, true) => self.choosing_path(candidate.path),
            _ => PATCHED.to_owned(),
        }
    }

    pub(super) fn choosing_path(&self, path: &RelPath) -> String {
        format!("--main {}={}", quoted(self.wanted.problem), quoted(path.as_str()))
    }
}

/// A file with several mains is listed once for each, with its class.
fn paths(candidates: &[&Candidate<'_>]) -> String {
    listed(candidates.iter().enumerate().map(|(at, each)| {
        match at > 0 && candidates[at - 1].path == each.path {
            true => format!("its class {}", each.names[0]),
            false => each.path.to_string(),
        }
    }))
}

pub(super) fn doubt(what: String, fix: &str, instructor_can: Remedy) -> Located {
    Located::NeedsAttention(Explanation::new(format!("{what}. {fix}."), instructor_can))
}
