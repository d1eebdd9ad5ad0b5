//! The copy of a program that a checker reads.

use percent_encoding::percent_decode_str;

use super::raw::RawFinding;
use crate::lang::registry::with_id;
use crate::paths;
use crate::prelude::*;

/// Holds the sources, so that no name of a student's is an option or one of the course's files.
pub const SOURCES_FOLDER: &str = "src";

const LONGEST_RULE: usize = 80;
const LONGEST_MESSAGE: usize = 300;

#[derive(Default)]
pub struct StyleSources {
    /// Where each source lies in the working folder, entry first.
    pub(super) places: Vec<RelPath>,
    /// Their paths in the submission.
    own: Vec<RelPath>,
    /// The sources, and what their language needs around them.
    pub(super) files: FileSet,
}

impl StyleSources {
    /// Each of the `builds`' own sources, once. It has the name that it was compiled under, but the
    /// text in the `submission`, since a build may have put the course's tests into it.
    pub fn of(builds: &[&Program], submission: &FileSet) -> Self {
        let (mut all, mut compiled) = (Self::default(), Vec::new());
        for (program, own) in builds.iter().flat_map(|it| it.sources.iter().map(move |s| (it, s))) {
            let Some(bytes) = submission.get(own) else { continue };
            let name = program.compiled_as(own);
            let place = RelPath::new(&paths::join(SOURCES_FOLDER, &on_one_line(name.as_str())));
            let is_new = |place: &RelPath| !all.own.contains(own) && !all.places.contains(place);
            let Some(place) = place.filter(is_new) else { continue };
            all.files.insert(place.clone(), decode_lines(bytes).into_bytes().into());
            all.places.push(place);
            all.own.push(own.clone());
            compiled.push(name.clone());
        }
        if let Some(first) = builds.first().filter(|_| !compiled.is_empty()) {
            all.files.extend(with_id(first.language).style_project(
                first,
                &compiled,
                SOURCES_FOLDER,
            ));
        }
        all
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn digest(&self) -> Digest {
        let hash = Digest::builder("style sources").value(&self.places).value(&self.own);
        hash.field(digest_files(&self.files)).finish()
    }

    /// Those of the `given` that are about a source, in the order of the code. One that names no
    /// rule goes by the `checker`'s id.
    pub(super) fn findings(&self, given: &[RawFinding], checker: &str) -> Vec<StyleFinding> {
        let lines_in =
            |place| memchr::memchr_iter(b'\n', self.files[place].trim_ascii_end()).count();
        let last_lines = self.places.iter().map(|place| lines_in(place) as u32 + 1).collect_vec();
        let finding = |raw: &RawFinding| {
            let index = self.index_of(&raw.file)?;
            let finding = StyleFinding {
                rule: tidy(raw.rule.as_deref().unwrap_or(checker), LONGEST_RULE),
                file: self.own[index].clone(),
                line: raw.line.filter(|line| *line > 0).map(|it| it.min(last_lines[index])),
                message: tidy(&raw.message, LONGEST_MESSAGE),
            };
            Some((index, finding))
        };
        let found = given.iter().filter_map(finding).sorted_by_key(|(at, it)| (*at, it.line));
        found.map(|(_, finding)| finding).collect()
    }

    /// The first line of `text` that names a source, by its path or by its URI.
    pub(super) fn named_in<'t>(&self, text: &'t str) -> Option<&'t str> {
        let names = |line: &str| self.places.iter().any(|it| line.contains(it.file_name()));
        text.lines().find(|it| names(it) || names(&percent_decode_str(it).decode_utf8_lossy()))
    }

    fn index_of(&self, path: &str) -> Option<usize> {
        let path = path.replace('\\', "/");
        let fits = |place: &RelPath| Path::new(&path).ends_with(place.as_str());
        self.places.iter().positions(fits).max_by_key(|at| self.places[*at].as_str().len())
    }
}

/// A line break in a name would hide that file's findings from a reader of lines.
fn on_one_line(name: &str) -> String {
    let spelled = |c: char| match c.is_control() {
        true => format!("_{:02X}", u32::from(c)),
        false => c.to_string(),
    };
    name.chars().map(spelled).collect()
}

/// One short line of a checker's text, which may quote a student's.
pub(super) fn tidy(text: &str, most: usize) -> String {
    clip(&printable(text.split_whitespace().join(" ")), most).into_owned()
}
