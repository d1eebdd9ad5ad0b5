//! Telling a problem that was not attempted from one that a person should look for, and saying so.

use super::likeness::{is_near, squashed, suggests_problem};
use super::{Located, Search, Wanted};
use crate::intake::settlement::{settle_command, unsettled};
use crate::lang::{
    Candidate, Clash, LANGUAGES, is_built, is_code, is_source, profiles, simple_name,
};
use crate::paths::{
    bare_name, {self},
};
use crate::prelude::*;
use crate::unpack::kinds::is_document;

impl<'a> Search<'a> {
    pub(super) fn explain_absence(&self) -> Located {
        (self.in_an_earlier_upload())
            .or_else(|| self.near_names())
            .or_else(|| self.in_another_form())
            .or_else(|| self.unnamed_programs())
            .unwrap_or_else(|| Located::Missing(format!("There is no {}.", self.expected_files())))
    }

    fn in_an_earlier_upload(&self) -> Option<Located> {
        let superseded = Some(&self.submission.superseded).filter(|files| !files.is_empty())?;
        let earlier = Search::new(self.submission, superseded, self.wanted);
        earlier.by_name().or_else(|| earlier.only_main())?;
        Some(doubt(
            format!(
                "The upload that counts has no {}, but an earlier one does. Hand in every file each time.",
                self.expected_files()
            ),
            format!(
                "set `uploads = \"overlay\"` in the settings, or run {} or {}",
                self.settle("--upload NUMBER"),
                self.settle_as_missing()
            ),
        ))
    }

    fn near_names(&self) -> Option<Located> {
        let main = self.wanted.main?;
        let claimed = self.claimed_sources();
        let near = self.select(|each| {
            let is_like = |name: &str| is_near(name, main, self.wanted.other_mains, each.may_run());
            let is_filed_under = |folder: &str| {
                squashed(folder) == squashed(main) || suggests_problem(folder, self.wanted.problem)
            };
            let mut folders = paths::folder(each.path.as_str()).split('/');
            let is_numbered = each.names.iter().any(|name| is_filed_under(name));
            let is_helper = claimed.contains(each.path) && !each.has_main;
            !(each.is_test || is_helper || self.is_claimed(each))
                && (each.names.iter().any(|name| is_like(name))
                    || (each.may_run() && (is_numbered || folders.any(is_filed_under))))
        });
        (!near.is_empty()).then(|| self.which_if_any(&near))
    }

    /// Programs that may be this problem's for want of anything better.
    fn unnamed_programs(&self) -> Option<Located> {
        let Wanted { main, other_mains, only_problem, .. } = self.wanted;
        let claimed = self.claimed_sources();
        let programs = self.select(|each| {
            let is_anothers =
                |name: &String| other_mains.iter().any(|m| is_near(name, m, &[], true));
            let is_generic = each.names.iter().any(|name| name.eq_ignore_ascii_case("main"));
            let is_all_there_is = claimed.is_empty() && (main.is_none() || only_problem);
            !(each.is_test || claimed.contains(each.path) || each.names.iter().any(is_anothers))
                && (is_all_there_is || (each.has_main && (claimed.is_empty() || is_generic)))
        });
        (!programs.is_empty()).then(|| self.which_if_any(&programs))
    }

    /// The work may be there, but not as source that we can compile.
    fn in_another_form(&self) -> Option<Located> {
        let is_all_there_is = self.candidates.is_empty();
        let suspects: Vec<&str> = (self.other_files())
            .filter(|path| {
                // What a student types into an LMS arrives as a web page, and may be a link.
                let is_page = paths::ending(path.as_str()) == "html";
                let is_telling = is_page || is_built(path.as_str()) || is_document(path.as_str());
                let is_telling = is_telling || is_source(path.as_str()) || self.reads_as_code(path);
                (is_telling && (is_all_there_is || self.is_named_for_main(path)))
                    || self.declares_main_class(path)
            })
            .map(RelPath::as_str)
            .collect();
        (!suspects.is_empty()).then(|| {
            doubt(format!("There is no {} with code in it, but there is {}. Hand in the source under that name.", self.expected_files(), listed(suspects)), format!("run {} with a mended copy, or {}", self.settle("--patched FOLDER"), self.settle_as_missing()))
        })
    }

    /// A part that the program lacks was handed in, though not as source that counts.
    pub(super) fn part_in_another_form(&self, program: &Program) -> Option<Located> {
        let lacking = |unused| self.surveys[program.language].lacking(program, unused);
        let earlier = lacking(self.submission.superseded.keys().collect());
        let (parts, what, remedy) = match earlier.is_empty() {
            true => {
                (lacking(self.other_files().collect()), "which cannot be compiled as it is", "")
            }
            false => {
                (earlier, "which is only in an earlier upload", "set `uploads = \"overlay\"`, or ")
            }
        };
        (!parts.is_empty()).then(|| {
            doubt(
                format!(
                    "The program seems to need {}, {what}. Hand in all of its sources together.",
                    listed(parts.iter().map(|path| path.as_str()))
                ),
                format!("{remedy}run {} with a mended copy", self.settle("--patched FOLDER")),
            )
        })
    }

    /// The wanted source is there under another ending, so no other main should stand in for it.
    pub(super) fn is_misnamed_source(&self) -> bool {
        self.files.keys().any(|path| self.is_named_for_main(path) && self.reads_as_code(path))
    }

    /// Everything handed in that is not usable code.
    fn other_files(&self) -> impl Iterator<Item = &'a RelPath> {
        let kept = self.files.iter();
        let kept =
            kept.filter(|(path, bytes)| !is_code(path.as_str()) || bytes.trim_ascii().is_empty());
        kept.map(|(path, _)| path).chain(&self.submission.left_out)
    }

    fn is_named_for_main(&self, path: &RelPath) -> bool {
        let name = bare_name(path.as_str());
        self.wanted.main.is_some_and(|main| is_near(name, main, self.wanted.other_mains, false))
    }

    /// A file that is not source by its ending, but is by its name or its text.
    fn reads_as_code(&self, path: &RelPath) -> bool {
        let name = path.file_name().to_lowercase();
        let text = self.files.get(path).map(|bytes| decode(bytes).0).unwrap_or_default();
        !is_source(&name)
            && !is_built(&name)
            && (profiles().any(|it| it.is_suggested_by(&name) || text.contains(it.main_sign))
                || ["int main(", "__main__"].iter().any(|sign| text.contains(sign)))
    }

    fn declares_main_class(&self, path: &RelPath) -> bool {
        let (Some(main), Some(bytes)) = (self.wanted.main, self.files.get(path)) else {
            return false;
        };
        self.reads_as_code(path)
            && decode(bytes).0.contains(&format!("class {}", simple_name(main)))
    }

    fn which_if_any(&self, candidates: &[&Candidate<'a>]) -> Located {
        let remedy = match self.wanted.main.map(simple_name) {
            Some(main) if candidates[0].class.is_some() => {
                format!("rename the file, and name its class {main}")
            }
            Some(_) => "rename it".into(),
            None => "give it a main".into(),
        };
        doubt(
            format!(
                "There is no {}, but there is {}. If that is the program, {remedy}.",
                self.expected_files(),
                paths(candidates)
            ),
            self.choose_or_missing(candidates[0]),
        )
    }

    pub(super) fn several(&self, candidates: &[&Candidate<'a>]) -> Located {
        doubt(
            format!(
                "Different programs could be the one for {}: {}. Remove or rename all but one.",
                self.wanted.problem,
                paths(candidates)
            ),
            format!("choose, as in {}", self.settle_on(candidates[0])),
        )
    }

    pub(super) fn clash(&self, clash: &Clash) -> Located {
        doubt(
            format!(
                "The program needs {}, and there are different versions of it: {}. Remove all but one.",
                shown(&clash.name),
                listed(clash.paths.iter().map(RelPath::as_str))
            ),
            format!("do that in a copy and run {}", self.settle("--patched FOLDER")),
        )
    }

    pub(super) fn main_is_elsewhere(
        &self,
        named: &Candidate<'a>,
        drivers: &[&Candidate<'a>],
    ) -> Located {
        doubt(
            format!(
                "{} has no main, but is used by {}. Move the main into it.",
                shown(named.path.as_str()),
                paths(drivers)
            ),
            format!("run {}", self.settle_on(drivers[0])),
        )
    }

    pub(super) fn holds_another_problem(&self, candidate: &Candidate<'a>) -> Located {
        doubt(
            format!(
                "{} holds the class {}, which is another problem's. Name the class like its file.",
                shown(candidate.path.as_str()),
                shown(&candidate.names[0])
            ),
            self.choose_or_missing(candidate),
        )
    }

    pub(super) fn choice_is_gone(&self, choice: &str) -> Located {
        let sources = self.select(|_| true);
        doubt(
            format!(
                "The instructor chose {} for {}, but it is not among the sources ({}).",
                shown(choice),
                self.wanted.problem,
                if sources.is_empty() { "there are none".into() } else { paths(&sources) }
            ),
            format!(
                "choose again with {}",
                self.settle(&format!("--main {}=FILE", self.wanted.problem))
            ),
        )
    }

    /// Names only the languages of which the submission shows some sign.
    fn expected_files(&self) -> String {
        let Submission { files, superseded, left_out, .. } = self.submission;
        let paths = || files.keys().chain(superseded.keys()).chain(left_out);
        let used = LANGUAGES.iter().filter(|language| {
            paths().any(|path| language.profile().is_suggested_by(path.as_str()))
        });
        let main = self.wanted.main.map(simple_name);
        let names: Vec<String> = used
            .map(|language| {
                main.map_or_else(
                    || format!("{} program", language.profile().name),
                    |main| language.file_for(main),
                )
            })
            .collect();
        match (names.is_empty(), main) {
            (false, _) => names.join(" or "),
            (true, Some(main)) => format!("source file for {main}"),
            (true, None) => "source file".to_owned(),
        }
    }

    fn settle(&self, options: &str) -> String {
        settle_command(self.submission.identity.id.as_str(), options)
    }

    fn settle_on(&self, candidate: &Candidate<'a>) -> String {
        let choice = format!("{}={}", quoted(self.wanted.problem), quoted(candidate.path.as_str()));
        self.settle(&format!("--main {choice}"))
    }

    fn choose_or_missing(&self, candidate: &Candidate<'a>) -> String {
        format!("run {}, or {}", self.settle_on(candidate), self.settle_as_missing())
    }

    fn settle_as_missing(&self) -> String {
        self.settle(&format!("--missing {}", quoted(self.wanted.problem)))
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

fn doubt(what: String, instructor_can: String) -> Located {
    Located::NeedsAttention(unsettled(what, &instructor_can))
}
