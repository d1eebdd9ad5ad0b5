//! Code that was handed in, though not as source that we can compile.

use super::doubt::{PATCHED, doubt};
use super::likeness::is_near;
use super::{Located, Search};
use crate::lang::{is_built, is_code, is_source, profiles, simple_name};
use crate::paths::{self, bare_name};
use crate::prelude::*;
use crate::unpack::kinds::is_document;

/// No list of languages is complete, so it is the endings of prose, data and settings that are
/// listed. A file with any other may be a program.
const NOT_CODE: &str = "txt text md markdown rst log csv tsv dat data in out ans expected err \
                        json xml yaml yml toml ini cfg conf properties lock mf gradle kts form";
/// Files that come with a project, whatever their ending.
const SCAFFOLDING: &str = "readme license licence copying makefile gradlew mvnw dockerfile";
/// Names that could be any problem's.
const GENERIC: [&str; 3] = ["main", "solution", "program"];

impl<'a> Search<'a> {
    /// The work may be there, but not as source that we can compile.
    pub(super) fn in_another_form(&self) -> Option<Located> {
        let has_no_source = self.candidates.is_empty();
        let has_no_program = self.claimed_sources().is_empty();
        let suspects: Vec<&str> = (self.other_files())
            .filter(|path| {
                let name = path.as_str();
                // What a student types into an LMS arrives as a web page, and may be a link.
                let is_telling =
                    paths::ending(name) == "html" || is_built(name) || is_document(name);
                let is_telling = is_telling || is_source(name) || self.reads_as_code(path);
                let is_named = self.is_named_for_main(path);
                let is_for_this = is_named
                    || GENERIC.contains(&&*bare_name(name).to_lowercase())
                    || (paths::folder(name).split('/').chain([bare_name(name)]))
                        .any(|it| self.wanted.is_filed_under(it));
                (is_telling && (has_no_source || is_named))
                    || (self.may_be_a_program(path) && (has_no_program || is_for_this))
                    || (has_no_source && is_named)
                    || self.declares_main_class(path)
            })
            .map(RelPath::as_str)
            .collect();
        let (wanted, found) = (self.expected_files(), listed(&suspects));
        let what = format!("There is no {wanted} with code in it, but there is {found}");
        let remedy = format!("mend a copy and {}", self.or_missing(PATCHED));
        (!suspects.is_empty()).then(|| doubt(what, "Hand in the source under that name", remedy))
    }

    /// Where another main stands in for the one wanted, a file that has the wanted name.
    pub(super) fn named_in_another_language(&self) -> Option<Explanation> {
        let is_rival =
            |path: &&RelPath| self.is_named_for_main(path) && self.may_be_a_program(path);
        let rival = shown(self.other_files().find(is_rival)?.as_str());
        let what = format!(
            "The only main fails, and {rival} may be the real program, which cannot be run here. \
             Hand in one program, as {}.",
            self.expected_files()
        );
        let choose = self.run(&format!("--main {}=FILE", quoted(self.wanted.problem)));
        Some(Explanation::new(what, &format!("{choose} to count the main that was run")))
    }

    /// The wanted source is there under another ending, so no other main should stand in for it.
    pub(super) fn is_misnamed_source(&self) -> bool {
        self.files.keys().any(|path| self.is_named_for_main(path) && self.reads_as_code(path))
    }

    /// Everything handed in that is not usable code.
    pub(super) fn other_files(&self) -> impl Iterator<Item = &'a RelPath> {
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
        let (name, text) = (path.file_name().to_lowercase(), self.text_of(path));
        !is_source(&name)
            && !is_built(&name)
            && (profiles().any(|it| it.is_suggested_by(&name) || text.contains(it.main_sign))
                || ["int main(", "__main__"].iter().any(|sign| text.contains(sign)))
    }

    /// In any language at all.
    fn may_be_a_program(&self, path: &RelPath) -> bool {
        let is_among =
            |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
        let (name, ending) = (path.as_str(), paths::ending(path.as_str()));
        let is_scaffolding =
            is_among(SCAFFOLDING, bare_name(name)) || path.file_name().starts_with('.');
        let is_plain_text = is_among("txt text md", &ending);
        !(is_scaffolding || is_source(name) || is_built(name) || is_document(name))
            && (!is_among(NOT_CODE, &ending)
                || (is_plain_text && self.text_of(path).lines().any(is_a_statement)))
    }

    fn declares_main_class(&self, path: &RelPath) -> bool {
        let declaration = self.wanted.main.map(|main| format!("class {}", simple_name(main)));
        self.reads_as_code(path) && declaration.is_some_and(|it| self.text_of(path).contains(&it))
    }

    /// Empty for a file that was not kept.
    fn text_of(&self, path: &RelPath) -> std::borrow::Cow<'a, str> {
        self.files.get(path).map(|bytes| decode(bytes).0).unwrap_or_default()
    }
}

/// A call, an assignment or a block, as most languages write them and prose does not.
fn is_a_statement(line: &str) -> bool {
    let line = line.trim();
    let is_call =
        |(at, _): (usize, &str)| line[..at].chars().next_back().is_none_or(char::is_alphanumeric);
    line.ends_with('{')
        || (line.ends_with([')', ';', ':']) && line.match_indices('(').any(is_call))
        || line.split_once(" = ").is_some_and(|(name, _)| name.split(' ').count() <= 2)
}
