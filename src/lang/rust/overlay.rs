//! One tree of the provided files and a student's, in which the provided ones always win.

use super::gaps::module_path;
use super::outline::module_name;
use super::profile::PROFILE;
use super::survey::RustSurvey;
use crate::lang::lexer::Lexeme;
use crate::lang::provided::{Provided, line_breaks};
use crate::lang::survey::{Assembled, Clash};
use crate::prelude::*;

#[derive(Clone, Default)]
pub struct Overlay<'a> {
    pub files: FileSet,
    /// The path in the submission of each file that is the student's.
    own: BTreeMap<RelPath, &'a RelPath>,
    /// The path among the provided files of each other one.
    provided: BTreeMap<RelPath, RelPath>,
    /// The modules that those are.
    taken: BTreeSet<String>,
}

impl<'a> Overlay<'a> {
    pub fn add_provided(&mut self, place: RelPath, path: &RelPath, bytes: &Arc<[u8]>) {
        self.taken.extend(PROFILE.is_source(place.as_str()).then(|| module_path(&place)));
        self.provided.insert(place.clone(), path.clone());
        self.files.insert(place, bytes.clone());
    }

    /// Unless the place, or its module, is taken.
    pub fn add_own(&mut self, place: RelPath, path: &'a RelPath, bytes: Arc<[u8]>) {
        let is_taken =
            PROFILE.is_source(place.as_str()) && self.taken.contains(&module_path(&place));
        if !is_taken && !self.files.contains_key(&place) {
            self.own.insert(place.clone(), path);
            self.files.insert(place, bytes);
        }
    }

    /// The program that starts at `root`, with each file traced back to where it came from.
    pub fn assemble(&self, root: &RelPath, provided: &Provided) -> Result<Assembled, Clash> {
        let lost = || Clash { name: root.file_name().to_owned(), paths: vec![root.clone()] };
        let (root, _) = self.files.get_key_value(root).ok_or_else(lost)?;
        self.traced(RustSurvey::new(&self.files).assemble_root(root), provided)
    }

    /// Traces back each file of a program that was laid out from these.
    pub fn traced(
        &self,
        laid_out: Result<Assembled, Clash>,
        provided: &Provided,
    ) -> Result<Assembled, Clash> {
        let origin = |path: &RelPath| self.own.get(path).map_or(path, |own| *own).clone();
        let clash =
            |Clash { name, paths }| Clash { name, paths: paths.iter().map(origin).collect() };
        let laid_out = laid_out.map_err(clash)?.program;
        let (mut program, mut notes) =
            (Program::new(PROFILE.id, laid_out.entry.clone()), Vec::new());
        for (place, bytes) in &laid_out.files {
            let here = laid_out.original(place);
            if let Some(path) = self.provided.get(here) {
                provided.add_to(&mut program, path, place.clone(), bytes.clone());
                continue;
            }
            let own = origin(here);
            if own.file_name() != place.file_name() {
                notes.push(format!(
                    "{} was compiled as {}",
                    shown(own.as_str()),
                    shown(place.as_str())
                ));
            }
            program.original_paths.extend((own != *place).then(|| (place.clone(), own)));
            program.files.insert(place.clone(), bytes.clone());
        }
        let sources = laid_out.sources.iter().filter_map(|path| self.own.get(path));
        program.sources = sources.map(|own| (*own).clone()).unique().collect();
        Ok(Assembled { program, notes })
    }
}

/// A crate's root, in which each of the `provided` modules is its file and not a body or a path of
/// the student's own; and each module so changed, with the body that it had.
pub fn with_provided_modules<'p>(
    root: &str,
    provided: &'p Provided,
) -> (String, Vec<(&'p RelPath, String)>) {
    let file_of = |name: &str| {
        let mut sources =
            provided.code().map(|(path, _)| path).filter(|path| PROFILE.is_source(path.as_str()));
        sources.find(|path| module_name(path) == name && !["main", "lib"].contains(&name))
    };
    let (mut text, mut changed) = (String::new(), Vec::new());
    // The top-level item so far, and its words and marks up to its body.
    let (mut item, mut heading, mut depth) = (String::new(), Vec::new(), 0);
    for (kind, piece) in PROFILE.syntax.lex(root) {
        item += piece;
        if depth == 0 && !matches!(kind, Lexeme::Space | Lexeme::Comment) {
            heading.push((piece, item.len()));
        }
        depth += i32::from(piece == "{") - i32::from(piece == "}");
        if depth != 0 || !matches!(piece, "}" | ";") {
            continue;
        }
        if let [before @ .., ("mod", _), (name, _), (opening, at)] = &heading[..]
            && let Some(file) = file_of(name)
            && (*opening == "{" || before.iter().any(|(word, _)| *word == "path"))
        {
            changed.push((file, item[*at..].strip_suffix('}').unwrap_or_default().to_owned()));
            // Attributes of the whole crate come before the first item.
            let is_inner = |pair: &[(&str, usize)]| pair[0].0 == "#" && pair[1].0 != "!";
            let start = heading
                .windows(2)
                .find(|pair| is_inner(pair) || ["pub", "mod"].contains(&pair[0].0));
            let start = start.map_or(0, |pair| pair[0].1 - pair[0].0.len());
            item = format!("{}pub mod {name};{}", &item[..start], line_breaks(&item[start..]));
        }
        text += &std::mem::take(&mut item);
        heading.clear();
    }
    (text + &item, changed)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn only_a_provided_module_is_changed_and_every_line_stays_where_it_was(
            other in "(// mod book \\{é\n|\n|use a::\\{b, c\\};|mod own \\{ mod book \\{\\} \\}|#!\\[a\\]){0,4}",
            copy in "(pub )?mod book \\{(\n|fn f\\(\\) \\{ \"\\}\"; \\}){0,3}\\}|#\\[path = \"x\"\\]\nmod book;",
        ) {
            let files = FileSet::from([(RelPath::new("book.rs").unwrap(), Arc::default())]);
            let provided = Provided { files, ..Provided::default() };
            let (text, changed) = with_provided_modules(&format!("{other}{copy}{other}"), &provided);
            prop_assert_eq!(text, format!("{other}pub mod book;{}{other}", line_breaks(&copy)));
            prop_assert_eq!(changed.len(), 1);
        }
    }
}
