//! Decides which of a suite's items its visible tests need.

use std::ops::Range;

use super::items::{Atom, CALL, words};
use super::modules::RustModule;
use super::uses::{WordRole, used_in};
use crate::prelude::*;

/// An item, one method of a type, or one name of a `use`.
pub struct SuiteItem<'a> {
    pub module: &'a RustModule,
    pub range: Range<usize>,
    pub atoms: Vec<Atom<'a>>,
    pub is_import: bool,
    /// It is needed if any of these is used.
    pub names: Vec<&'a str>,
    /// Other modules than its own and those inside that can use it.
    pub is_open: bool,
    pub role: Keeping<'a>,
    pub kind: &'a str,
}

#[derive(PartialEq)]
pub enum Keeping<'a> {
    Never,
    Always,
    IfUsed,
    /// An `impl`, with the words of its heading: if the suite's own among those are kept.
    WithItsType(Vec<&'a str>),
    /// A method, with the heading of its `impl`: if it is used too.
    IfUsedWithItsType(Vec<&'a str>),
    /// It may be a trait, which is used without being named: unless it is the suite's own.
    UnlessOwn,
}

impl SuiteItem<'_> {
    /// Whether `name`, used like that in `user`, could mean it. `opened` are the words of the imports
    /// that end in `*`.
    fn could_be(
        &self,
        (name, usage): (&str, WordRole),
        user: &RustModule,
        opened: &HashSet<&str>,
    ) -> bool {
        let is_around = user.path.starts_with(&self.module.path);
        let is_a_member = matches!(self.role, Keeping::IfUsedWithItsType(_))
            || (self.kind == "trait" && self.names.last() != Some(&name));
        let fits = match usage {
            _ if matches!(self.kind, "enum" | "macro_rules" | CALL) => true,
            WordRole::Member => is_a_member,
            WordRole::Call => {
                !is_a_member
                    && (is_around
                        || self.module.path.last().is_some_and(|it| opened.contains(&**it)))
            }
            WordRole::Any => true,
        };
        fits && self.role != Keeping::Never && (self.is_open || is_around)
    }
}

/// Imports may give a module another name.
fn names_of_modules<'a>(all: &[SuiteItem<'a>], mut names: HashSet<&'a str>) -> HashSet<&'a str> {
    names.extend(["self", "super", "crate"]);
    let renames = all.iter().filter(|it| it.is_import && words(&it.atoms).contains(&"as"));
    names.extend(renames.flat_map(|it| &it.names));
    names
}

/// `modules` are the names of the suite's own, and of those that its tests lie in.
pub fn needed<'a>(all: &[SuiteItem<'a>], modules: HashSet<&'a str>) -> Vec<bool> {
    let by_name = grouped(
        all.iter().enumerate().flat_map(|(at, it)| it.names.iter().map(move |name| (*name, at))),
    );
    let modules = names_of_modules(all, modules);
    // A function may have such an import of its own.
    let statements = all.iter().flat_map(|it| it.atoms.split(|atom| atom.text == ";"));
    let imports =
        statements.filter_map(|it| Some(&it[it.iter().position(|it| it.text == "use")?..]));
    let opened = imports.filter(|it| it.iter().any(|it| it.text == "*")).flat_map(words).collect();
    let (mut is_kept, mut is_used) = (vec![false; all.len()], vec![false; all.len()]);
    loop {
        // Only types and traits count: a function or a variant may share a name with anything.
        let is_gone = |name: &&str| {
            let is_it = |at: &&usize| !all[**at].is_import && all[**at].names.last() == Some(name);
            let own = by_name.get(name).into_iter().flatten().filter(is_it);
            name.starts_with(char::is_uppercase) && own.map(|at| is_kept[*at]).max() == Some(false)
        };
        let is_due = |at: &usize| match &all[*at].role {
            Keeping::Always => true,
            Keeping::WithItsType(heading) => !heading.iter().any(is_gone),
            Keeping::IfUsedWithItsType(heading) => is_used[*at] && !heading.iter().any(is_gone),
            Keeping::UnlessOwn => !words(&all[*at].atoms).any(|name| is_gone(&name)),
            Keeping::Never | Keeping::IfUsed => false,
        };
        let mut waiting = (0..all.len()).filter(|at| !is_kept[*at]).filter(is_due).collect_vec();
        if waiting.is_empty() {
            return is_kept;
        }
        while let Some(at) = waiting.pop() {
            if std::mem::replace(&mut is_kept[at], true) {
                continue;
            }
            for used in used_in(&all[at].atoms, &modules) {
                let named = by_name.get(used.0).into_iter().flatten();
                for &it in named.filter(|it| all[**it].could_be(used, all[at].module, &opened)) {
                    is_used[it] = true;
                    let is_a_method = matches!(all[it].role, Keeping::IfUsedWithItsType(_));
                    waiting.extend((!is_a_method).then_some(it));
                }
            }
        }
    }
}
