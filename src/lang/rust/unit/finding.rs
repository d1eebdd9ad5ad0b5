//! Finds the tests in a crate's modules, under the names that the harness will have for them.

use super::attributes::Conditions;
use super::items::{CALL, RustItem, atoms, inside, items, range_of, text_of, words};
use super::macros::expand;
use super::modules::RustModule;
use crate::lang::rust::profile::PROFILE;
use crate::prelude::*;

/// The compiler's own limit on macros that call macros.
const DEEPEST: usize = 128;
/// Of all that one call expands to.
const MOST_BYTES: usize = 4 << 20;

pub struct FoundTest {
    /// As in `empty::sums`.
    pub name: String,
    /// Of its function, or of the call that makes it.
    pub code: CodePlace,
    pub is_ignored: bool,
    /// No `cfg` leaves it out.
    pub is_built: bool,
}

pub struct TestFinder<'a> {
    files: &'a FileSet,
    pub conditions: Conditions<'a>,
    /// By name: each definition's place and rules.
    macros: BTreeMap<String, Vec<(CodePlace, &'a str)>>,
}

impl<'a> TestFinder<'a> {
    pub fn new(files: &'a FileSet, conditions: Conditions<'a>) -> Self {
        let mut macros = Vec::new();
        for path in files.keys().filter(|path| PROFILE.is_source(path.as_str())) {
            let text = text_of(files, path);
            let atoms = if text.contains("macro_rules") { atoms(text) } else { Vec::new() };
            for at in atoms.iter().positions(|it| it.text == "macro_rules") {
                let Some([name, body @ ..]) = atoms.get(at + 2..) else { continue };
                let rules = &text[range_of(inside(body))];
                macros.push((name.text.to_owned(), (CodePlace::new(path, name.start), rules)));
            }
        }
        Self { files, conditions, macros: grouped(macros) }
    }

    /// An error starts with a file's name.
    pub fn in_modules(&self, modules: &[RustModule]) -> Result<Vec<FoundTest>, String> {
        let mut all = Vec::new();
        for module in modules {
            for item in items(&module.atoms(self.files)).iter().filter(|it| it.kind != "mod") {
                all.extend(self.in_item(item, &module.file)?.into_iter().map(|test| FoundTest {
                    name: module.path.iter().chain([&test.name]).join("::"),
                    is_built: test.is_built && module.is_built,
                    ..test
                }));
            }
        }
        Ok(all)
    }

    /// Those that `item` is, makes or holds in its own text.
    pub fn in_item(&self, item: &RustItem<'_>, file: &RelPath) -> Result<Vec<FoundTest>, String> {
        let (code, mut budget) = (CodePlace::new(file, item.start()), MOST_BYTES);
        self.made_by(item, &code, 0, &mut budget).map_err(|why| {
            let line = text_of(self.files, file)[..code.start].lines().count() + 1;
            format!("{file}:{line}: {why}; write each as a function with `#[test]`")
        })
    }

    fn made_by(
        &self,
        item: &RustItem<'_>,
        code: &CodePlace,
        depth: usize,
        budget: &mut usize,
    ) -> Result<Vec<FoundTest>, String> {
        let (name, is_built) = (item.name, self.conditions.is_built(item));
        let unlisted = |maker: String| format!("the tests that {maker} makes cannot be listed");
        if let Some(maker) = self.conditions.test_maker(item).filter(|_| is_built) {
            return Err(unlisted(format!("`#[{maker}]`")));
        }
        if self.conditions.is_a_test(item) {
            let is_ignored = self.conditions.attribute(item, "ignore").is_some();
            return Ok(vec![FoundTest {
                name: name.to_owned(),
                code: code.clone(),
                is_ignored,
                is_built,
            }]);
        }
        let rules = self.rules_of(name, code).filter(|_| item.kind == CALL);
        let expansion = rules.and_then(|rules| expand(rules, inside(item.body)));
        *budget = budget.saturating_sub(expansion.as_ref().map_or(0, String::len));
        let is_unread = |rules| expansion.is_none() && words(&atoms(rules)).contains(&"test");
        if depth > DEEPEST || *budget == 0 || rules.is_some_and(is_unread) {
            return Err(unlisted(format!("`{name}!`")));
        }
        let expanded = expansion.as_deref().map(atoms);
        let members = match &expanded {
            Some(atoms) => items(atoms),
            // A crate's macro, such as `proptest!`, keeps the names of the tests that it is given.
            None if matches!(item.kind, CALL | "mod") => item.members(),
            None => Vec::new(),
        };
        let mut all = Vec::new();
        for member in &members {
            all.extend(self.made_by(member, code, depth + 1, budget)?);
        }
        for test in &mut all {
            test.is_built &= is_built;
            if item.kind == "mod" {
                test.name = format!("{name}::{}", test.name);
            }
        }
        Ok(all)
    }

    /// The nearest definition before the call in its own file, or else any.
    fn rules_of(&self, name: &str, call: &CodePlace) -> Option<&'a str> {
        let all = self.macros.get(name)?;
        let own =
            all.iter().rfind(|(place, _)| place.file == call.file && place.start < call.start);
        own.or(all.first()).map(|(_, rules)| *rules)
    }
}
