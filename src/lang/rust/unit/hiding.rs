//! Takes hidden tests out of a suite, with all that no other test uses.
//!
//! Uses are told by names, within what Rust's privacy allows. So a mistake keeps too much, and
//! never breaks a visible test.

use std::ops::Range;

use super::attributes::Conditions;
use super::finding::TestFinder;
use super::items::{
    Atom, CALL, INNER_ATTRIBUTE, RustItem, blanked, imports, inside, items, text_of, trees, words,
};
use super::modules::RustModule;
use super::roots::{roots, settings_of};
use crate::lang::lexer::is_in_word;
use crate::lang::rust::profile::PROFILE;
use crate::lang::unit::drop_data_of_hidden;
use crate::prelude::*;

/// An item, one method of a type, or one name of a `use`.
struct SuiteItem<'a> {
    module: &'a RustModule,
    range: Range<usize>,
    atoms: Vec<Atom<'a>>,
    is_import: bool,
    /// It is needed if any of these is used.
    names: Vec<&'a str>,
    /// Other modules than its own and those inside that can use it.
    is_open: bool,
    role: Keeping<'a>,
}

#[derive(PartialEq)]
enum Keeping<'a> {
    Never,
    Always,
    IfUsed,
    /// An `impl`, with the words of its heading: if the suite's own among those are kept.
    WithItsType(Vec<&'a str>),
    /// It may be a trait, which is used without being named: unless it is the suite's own.
    UnlessOwn,
}

pub fn without(files: &FileSet, places: &BTreeSet<&CodePlace>) -> FileSet {
    let settings = settings_of(files);
    let finder = TestFinder::new(files, Conditions(&settings.features));
    let roots = roots(files, &settings);
    // A starter's test modules are all in one crate, and may use each other.
    let crates = grouped(roots.iter().map(|it| (it.host.is_none().then_some(&it.file), it)));
    let (mut kept, mut dropped, mut used_files) = (HashSet::new(), HashSet::new(), BTreeSet::new());
    let (mut visible, mut hidden) = (Vec::new(), Vec::new());
    for roots in crates.into_values() {
        let trees = roots.iter().map(|root| root.modules(files, finder.conditions)).collect_vec();
        let atoms = trees.iter().flatten().map(|it| (it, it.atoms(files))).collect_vec();
        let all = atoms.iter().flat_map(|(module, atoms)| {
            items(atoms).into_iter().flat_map(|item| declarations(module, &item, &finder, places))
        });
        let all = all.collect_vec();
        let is_kept = needed(&all);
        for (each, is_kept) in all.iter().zip(&is_kept) {
            let strings = each.atoms.iter().filter_map(|atom| atom.string().map(String::from));
            (if *is_kept { &mut visible } else { &mut hidden }).extend(strings);
            let place = (each.module.file.clone(), each.range.clone());
            (if *is_kept { &mut kept } else { &mut dropped }).insert(place);
        }
        for modules in &trees {
            let is_left = modules_left(modules, &all, &is_kept);
            for (module, is_left) in modules.iter().zip(is_left) {
                used_files.extend(is_left.then(|| module.file.clone()));
                let Some((parent, range)) = module.declared.clone() else { continue };
                let place = (modules[parent].file.clone(), range);
                (if is_left { &mut kept } else { &mut dropped }).insert(place);
            }
        }
    }
    let dropped = grouped(dropped.into_iter().filter(|place| !kept.contains(place)));
    let left = files.iter().filter_map(|(path, bytes)| {
        if !PROFILE.is_source(path.as_str()) {
            return Some((path.clone(), bytes.clone()));
        }
        let text = blanked(text_of(files, path), dropped.get(path).into_iter().flatten().cloned());
        used_files.contains(path).then(|| (path.clone(), text.as_bytes().into()))
    });
    let mut left = left.collect();
    let [hidden, visible] =
        [&hidden, &visible].map(|it| it.iter().map(String::as_str).collect_vec());
    drop_data_of_hidden(&mut left, &hidden, &visible);
    left
}

fn declarations<'a>(
    module: &'a RustModule,
    item: &RustItem<'a>,
    finder: &TestFinder<'_>,
    hidden: &BTreeSet<&CodePlace>,
) -> Vec<SuiteItem<'a>> {
    let is_open = words(item.heading).contains(&"pub") || matches!(item.kind, "macro_rules" | CALL);
    let whole = |item: &RustItem<'a>, names, role| SuiteItem {
        module,
        range: item.range(),
        atoms: item.atoms.to_vec(),
        is_import: false,
        names,
        is_open,
        role,
    };
    let has_tests = finder.in_item(item, &module.file).is_ok_and(|tests| !tests.is_empty());
    let acts_unasked = finder.conditions.attribute(item, "global_allocator").is_some();
    let own_name = vec![item.name];
    vec![match item.kind {
        "mod" => return Vec::new(),
        CALL if item.name == "include" => return Vec::new(),
        _ if hidden.contains(&CodePlace::new(&module.file, item.start())) => {
            whole(item, own_name, Keeping::Never)
        }
        // One that a `cfg` leaves out is no case, so nothing says that it may be seen.
        _ if has_tests && !(module.is_built && finder.conditions.is_built(item)) => {
            whole(item, own_name, Keeping::Never)
        }
        _ if has_tests || acts_unasked => whole(item, own_name, Keeping::Always),
        "use" => {
            let all = imports(item);
            let import = |(name, range): &(&'a str, Range<usize>)| {
                let is_anothers =
                    |at: usize| !range.contains(&at) && all.iter().any(|it| it.1.contains(&at));
                let role = if name.starts_with(char::is_lowercase) {
                    Keeping::IfUsed
                } else {
                    Keeping::UnlessOwn
                };
                let atoms =
                    item.heading.iter().filter(|atom| !is_anothers(atom.start)).copied().collect();
                SuiteItem {
                    range: range.clone(),
                    atoms,
                    is_import: true,
                    ..whole(item, vec![name], role)
                }
            };
            return all.iter().map(import).collect();
        }
        "impl" => {
            let role = Keeping::WithItsType(words(item.heading).collect());
            if item.implements_a_trait() {
                whole(item, Vec::new(), role)
            } else {
                let method = |it: &RustItem<'a>| SuiteItem {
                    is_open: true,
                    ..whole(it, vec![it.name], Keeping::IfUsed)
                };
                let shell =
                    SuiteItem { atoms: item.heading.to_vec(), ..whole(item, Vec::new(), role) };
                return item.members().iter().map(method).chain([shell]).collect();
            }
        }
        "trait" => whole(
            item,
            item.members().iter().map(|it| it.name).chain(own_name).collect(),
            Keeping::IfUsed,
        ),
        "enum" => {
            let variants = trees(inside(item.body)).filter_map(|tree| tree[0].word());
            whole(item, variants.chain(own_name).collect(), Keeping::IfUsed)
        }
        // It may define any name that it is given, or that its macro has.
        CALL if matches!(item.name, "thread_local" | "lazy_static") => {
            let names = item.body.windows(2).filter(|it| matches!(it[0].text, "static" | "ref"));
            whole(item, names.map(|it| it[1].text).collect(), Keeping::IfUsed)
        }
        CALL | INNER_ATTRIBUTE | "crate" | "" => whole(item, Vec::new(), Keeping::Always),
        _ => whole(item, own_name, Keeping::IfUsed),
    }]
}

/// Its words, and the names that its format strings capture.
fn used_by<'a>(declaration: &SuiteItem<'a>) -> impl Iterator<Item = &'a str> {
    let strings = declaration.atoms.iter().filter_map(|atom| atom.string());
    let holes = strings.flat_map(|it| it.split('{').skip(1).filter_map(|it| it.split('}').next()));
    declaration
        .atoms
        .iter()
        .filter_map(Atom::word)
        .chain(holes.flat_map(|it| it.split(|c| c == '$' || !is_in_word(c))))
}

fn needed(all: &[SuiteItem<'_>]) -> Vec<bool> {
    let by_name = grouped(
        all.iter().enumerate().flat_map(|(at, it)| it.names.iter().map(move |name| (*name, at))),
    );
    let mut is_kept = vec![false; all.len()];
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
            Keeping::UnlessOwn => !used_by(&all[*at]).any(|name| is_gone(&name)),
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
            let user = all[at].module;
            let is_in_reach = |it: &&usize| {
                let SuiteItem { module, is_open, role, .. } = &all[**it];
                *role != Keeping::Never && (*is_open || user.path.starts_with(&module.path))
            };
            waiting.extend(
                used_by(&all[at])
                    .filter_map(|name| by_name.get(name))
                    .flatten()
                    .filter(is_in_reach),
            );
        }
    }
}

/// A module goes whole if hidden tests were all that it was for.
fn modules_left(modules: &[RustModule], all: &[SuiteItem<'_>], is_kept: &[bool]) -> Vec<bool> {
    let (mut has_hidden, mut has_more) = (vec![false; modules.len()], vec![false; modules.len()]);
    for (at, module) in modules.iter().enumerate().rev() {
        for (each, is_kept) in
            all.iter().zip(is_kept).filter(|(it, _)| std::ptr::eq(it.module, module))
        {
            let is_a_test = each.role == Keeping::Always && !each.names.is_empty();
            has_hidden[at] |= each.role == Keeping::Never;
            has_more[at] |=
                *is_kept && (is_a_test || (each.is_open && each.role == Keeping::IfUsed));
        }
        if let Some((parent, _)) = module.declared {
            has_hidden[parent] |= has_hidden[at];
            has_more[parent] |= has_more[at];
        }
    }
    let mut is_left = Vec::new();
    for (at, module) in modules.iter().enumerate() {
        let is_reached = module.declared.as_ref().is_none_or(|(parent, _)| is_left[*parent]);
        is_left.push(is_reached && (has_more[at] || !has_hidden[at]));
    }
    is_left
}
