//! Code that was handed in, though not as source that we can compile.

use super::doubt::doubt;
use super::likeness::is_near;
use super::{Located, Search};
use crate::lang::{self, is_built, is_source, profiles, simple_name};
use crate::paths::{self, bare_name};
use crate::prelude::*;
use crate::unpack::kinds::is_document;

/// No list of languages is complete, so it is the endings of prose, data and settings that are
/// listed. A file with any other may be a program.
const NOT_CODE: &str = "txt text md markdown rst log csv tsv dat data in out ans expected err \
                        json xml yaml yml toml ini cfg conf properties lock mf form \
                        tex bib";
const PLAIN_TEXT: &str = "txt text md";
/// Files that come with a project, whatever their ending.
const SCAFFOLDING: &str = "readme license licence copying makefile gradle gradlew mvnw dockerfile";
/// Names that could be any problem's.
const GENERIC: [&str; 3] = ["main", "solution", "program"];

impl<'a> Search<'a> {
    /// The work may be there, but not as source that we can compile.
    pub(super) fn in_another_form(&self) -> Option<Located> {
        let has_no_source = self.candidates.is_empty();
        let claimed = self.claimed_sources();
        let has_no_program = claimed.is_empty();
        // Such as a header, which is never a program.
        let stray_sources = self.files.keys().filter(|path| {
            lang::of_source(path.as_str()).is_some_and(|it| !it.profile().has_precedence)
                && !(self.is_driven || claimed.contains(path))
                && self.candidates.iter().all(|it| it.path != *path)
                && self.replaced().all(|it| it.path != *path)
        });
        let suspects: Vec<&str> = (self.other_files().chain(stray_sources).unique())
            .filter(|path| {
                let name = path.as_str();
                // What a student types into an LMS arrives as a web page, and may be a link.
                let is_telling =
                    paths::ending(name) == "html" || is_built(name) || is_document(name);
                let is_telling = is_telling || is_source(name) || self.reads_as_code(path);
                let is_named = self.is_named_for_main(path);
                (is_telling && (has_no_source || is_named))
                    || (self.may_be_a_program(path) && (has_no_program || self.is_for_this(path)))
                    || (has_no_source && is_named)
                    || self.declares_main_class(path)
            })
            .map(RelPath::as_str)
            .collect();
        if let Some(refused) = self.in_a_refused_language(&suspects) {
            return Some(refused);
        }
        let is_empty = |name: &&str| {
            self.files.iter().any(|(path, it)| path.as_str() == *name && it.trim_ascii().is_empty())
        };
        let named =
            suspects.iter().map(|it| format!("{it}{}", if is_empty(it) { " (empty)" } else { "" }));
        let (wanted, found) = (self.expected_files(), listed(named));
        let what = format!("There is no {wanted} with code in it, but there is {found}");
        let remedy = self.or_missing(PATCHED).after("mend a copy and ");
        (!suspects.is_empty()).then(|| doubt(what, "Hand in the source under that name", remedy))
    }

    /// Whether a file that lies beside other problems' programs points to this problem.
    fn is_for_this(&self, path: &RelPath) -> bool {
        let (name, ending) = (bare_name(path.as_str()), paths::ending(path.as_str()));
        let is_near = |main| is_near(name, main, self.wanted.other_mains, true);
        let mut folders = paths::folder(path.as_str()).split('/');
        let is_hinted = GENERIC.contains(&&*name.to_lowercase())
            || folders.any(|folder| self.wanted.is_filed_under(folder));
        // Notes and test data lie in such places too.
        let has_telling_ending = !ending.is_empty() && !is_among(PLAIN_TEXT, &ending);
        self.names.iter().copied().any(is_near)
            || self.wanted.is_filed_under(name)
            || (is_hinted && has_telling_ending)
    }

    /// A script that has the wanted name, beside the program that was found.
    pub(super) fn named_in_another_language(&self) -> Option<Explanation> {
        let is_rival = |path: &&RelPath| {
            // Backups, built programs and documentation are named after the source too.
            let is_by_product = (!is_source(path.as_str()) || self.accepts(path.as_str()))
                && profiles().any(|it| it.is_suggested_by(path.as_str()))
                || paths::ending(path.as_str()) == "html"
                || self.text_of(path).contains('\0');
            self.is_named_for_main(path)
                && !is_by_product
                && !is_among(NOT_CODE, &paths::ending(path.as_str()))
                && self.text_of(path).lines().any(is_a_statement)
        };
        let rival = shown(self.other_files().find(is_rival)?.as_str());
        let what = format!(
            "The program that was run fails, and {rival} may be the real program, which cannot be run here. \
             Hand in one program, as {}.",
            self.expected_files()
        );
        let choose = self.run(&format!("--main {}=FILE", quoted(self.wanted.problem)));
        Some(Explanation::new(what, choose.then(" to count the one that was run")))
    }

    /// The wanted source is there under another ending, so no other main should stand in for it.
    pub(super) fn is_misnamed_source(&self) -> bool {
        self.files.keys().any(|path| self.is_named_for_main(path) && self.reads_as_code(path))
    }

    /// Everything handed in that is not usable code.
    pub(super) fn other_files(&self) -> impl Iterator<Item = &'a RelPath> {
        let kept = self.files.iter();
        let kept = kept
            .filter(|(path, bytes)| !self.accepts(path.as_str()) || bytes.trim_ascii().is_empty());
        kept.map(|(path, _)| path).chain(&self.submission.left_out)
    }

    fn is_named_for_main(&self, path: &RelPath) -> bool {
        let name = bare_name(path.as_str());
        self.names.iter().any(|main| is_near(name, main, self.wanted.other_mains, false))
    }

    /// A file that is not source by its ending, but is by its name or its text.
    fn reads_as_code(&self, path: &RelPath) -> bool {
        let (name, text) = (path.file_name().to_lowercase(), self.text_of(path));
        !is_source(&name)
            && !is_built(&name)
            && profiles().any(|it| it.is_suggested_by(&name) || it.shows_a_main(&text))
    }

    /// In any language at all.
    fn may_be_a_program(&self, path: &RelPath) -> bool {
        let (name, ending) = (path.as_str(), paths::ending(path.as_str()));
        let is_scaffolding = path.file_name().starts_with('.')
            || path.file_name().split('.').any(|word| is_among(SCAFFOLDING, word));
        let is_plain_text = is_among(PLAIN_TEXT, &ending);
        !(is_scaffolding || self.accepts(name) || is_built(name) || is_document(name))
            && (!is_among(NOT_CODE, &ending)
                || (is_plain_text && self.text_of(path).lines().any(is_a_statement)))
    }

    fn declares_main_class(&self, path: &RelPath) -> bool {
        let mut declarations = self.names.iter().map(|main| format!("class {}", simple_name(main)));
        // A part has no main to tell it by.
        (self.is_driven || self.reads_as_code(path))
            && declarations.any(|it| self.text_of(path).contains(&it))
    }

    /// Empty for a file that was not kept.
    fn text_of(&self, path: &RelPath) -> std::borrow::Cow<'a, str> {
        self.files.get(path).map(|bytes| decode(bytes).0).unwrap_or_default()
    }
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

/// A call, an assignment or a block, as most languages write them and prose does not.
fn is_a_statement(line: &str) -> bool {
    let line = line.trim();
    let is_call =
        |(at, _): (usize, &str)| line[..at].chars().next_back().is_none_or(char::is_alphanumeric);
    line.ends_with('{')
        || (!line.ends_with('.') && line.match_indices('(').any(is_call))
        || line.split_once(" = ").is_some_and(|(name, _)| name.split(' ').count() <= 2)
}
