//! Takes hidden tests out of a suite, with all that no other test uses.
//!
//! Uses are told by names and how they are written, within what Rust's privacy allows. In doubt an
//! item stays, so that no visible test is broken.

use std::ops::Range;

use super::attributes::Conditions;
use super::finding::TestFinder;
use super::items::{
    Atom, CALL, INNER_ATTRIBUTE, RustItem, blanked, imports, inside, items, text_of, trees, words,
};
use super::keeping::{Keeping, SuiteItem, needed};
use super::modules::RustModule;
use super::roots::{roots, settings_of};
use crate::lang::rust::profile::PROFILE;
use crate::lang::unit::drop_data_of_hidden;
use crate::prelude::*;

pub fn without(files: &FileSet, places: &BTreeSet<&CodePlace>) -> FileSet {
    let settings = settings_of(files);
    let finder = TestFinder::new(files, Conditions(&settings.features));
    let roots = roots(files, &settings);
    // A starter's test modules are all in one crate, and may use each other.
    let crates = grouped(roots.iter().map(|it| (it.host.is_none().then_some(&it.file), it)));
    let (mut kept, mut dropped, mut used_files) = (HashSet::new(), HashSet::new(), BTreeSet::new());
    let (mut visible, mut hidden) = (Vec::new(), Vec::new());
    for roots in crates.into_values() {
        let hosts = roots.iter().filter_map(|it| it.host.as_ref()).flat_map(|it| &it.path);
        let trees = roots.iter().map(|root| root.modules(files, finder.conditions)).collect_vec();
        let atoms = trees.iter().flatten().map(|it| (it, it.atoms(files))).collect_vec();
        let all = atoms.iter().flat_map(|(module, atoms)| {
            let items = items(atoms);
            let mut all =
                items.iter().flat_map(|it| declarations(module, it, &finder, places)).collect_vec();
            // Comments that end a module belong with its last item.
            let end = atoms.last().map(Atom::end);
            if let Some(last) = all.last_mut().filter(|it| {
                !it.is_import && it.kind != "impl" && it.atoms.last().map(Atom::end) == end
            }) {
                last.range.end = module.range.end;
            }
            all
        });
        let all = all.collect_vec();
        let inner = trees.iter().flatten().flat_map(|it| &it.path);
        let is_kept = needed(&all, hosts.chain(inner).map(String::as_str).collect());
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
        kind: item.kind,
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
                    ..whole(
                        it,
                        vec![it.name],
                        Keeping::IfUsedWithItsType(words(item.heading).collect()),
                    )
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

/// A module goes whole if hidden tests were all that it was for.
fn modules_left(modules: &[RustModule], all: &[SuiteItem<'_>], is_kept: &[bool]) -> Vec<bool> {
    let (mut has_hidden, mut has_more) = (vec![false; modules.len()], vec![false; modules.len()]);
    for (at, module) in modules.iter().enumerate().rev() {
        for (each, is_kept) in
            all.iter().zip(is_kept).filter(|(it, _)| std::ptr::eq(it.module, module))
        {
            let is_a_test = each.role == Keeping::Always && !each.names.is_empty();
            has_hidden[at] |= each.role == Keeping::Never;
            has_more[at] |= *is_kept
                && (is_a_test
                    || (each.is_open
                        && matches!(each.role, Keeping::IfUsed | Keeping::IfUsedWithItsType(_))));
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
