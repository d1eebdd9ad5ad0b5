//! Takes tests out of their sources, with the helpers, constants and files that only they use.

use super::sources::{Declared, TestTrees};
use super::tree::{DeclarationKind, SourceTree, edited};
use super::vocabulary::AROUND_TESTS_BY_NAME;
use crate::lang::lexer::Token::{Text, Word};
use crate::lang::lexer::is_in_word;
use crate::lang::simple_name;
use crate::lang::unit::drop_data_of_hidden;
use crate::prelude::*;

type Id<'a> = (&'a RelPath, usize);

pub fn without(suite: &UnitSuite, places: &BTreeSet<&CodePlace>) -> FileSet {
    let trees = TestTrees::of(&suite.files).expect("these sources were read when they were listed");
    let removed = removed(&trees, suite, places);
    let mut files = suite.files.clone();
    let is_gone = |it: Declared<'_, '_>| {
        it.tree.outwards(it.index).any(|at| removed.contains(&(it.path, at)))
    };
    let (gone, kept): (Vec<_>, Vec<_>) = trees.all().partition(|it| is_gone(*it));
    let types = gone.iter().filter(|it| it.get().kind == DeclarationKind::Type);
    let types: HashSet<_> =
        types.map(|it| it.tree.binary_name(it.index).replace('$', ".")).collect();
    for (path, tree) in &trees.0 {
        let in_file = |all: &[Declared<'_, '_>]| -> HashSet<String> {
            all.iter()
                .filter(|it| it.path == *path)
                .flat_map(|it| names_used(*it))
                .map(str::to_owned)
                .collect()
        };
        let (gone_names, kept_names) = (in_file(&gone), in_file(&kept));
        let imports = tree.imports.iter().filter(|import| {
            let (owner, name) = import.name.rsplit_once('.').unwrap_or_default();
            types.contains(owner)
                || types.contains(&import.name)
                || (gone_names.contains(name) && !kept_names.contains(name))
        });
        let declarations = gone.iter().filter(|it| it.path == *path).map(|it| &it.get().whole);
        let edits = declarations
            .map(|it| tree.bytes_with_comments(it))
            .chain(imports.map(|it| tree.bytes(&it.whole)));
        let text = edited(tree.text, edits.map(|bytes| (bytes, String::new())).collect());
        match tree.declarations.is_empty() || kept.iter().any(|it| it.path == *path) {
            true => files.insert((*path).clone(), text.as_bytes().into()),
            false => files.remove(path),
        };
    }
    let [hidden, visible] =
        [gone, kept].map(|all| all.into_iter().flat_map(literals).collect_vec());
    drop_data_of_hidden(&mut files, &hidden, &visible);
    files
}

/// All that the hidden tests lead to by name, less all that anything else leads to.
fn removed<'t, 'a>(
    trees: &'t TestTrees<'a>,
    suite: &UnitSuite,
    places: &BTreeSet<&CodePlace>,
) -> HashSet<Id<'a>> {
    let tests: HashSet<_> = suite.tests.iter().map(|test| &test.code).collect();
    let is_method = |it: &Declared<'t, 'a>| it.get().kind == DeclarationKind::Method;
    let hidden =
        trees.all().filter(|it| is_method(it) && places.contains(&it.place())).collect_vec();
    let is_visible =
        |it: Declared<'t, 'a>| tests.contains(&it.place()) && !places.contains(&it.place());
    let has = |class: Declared<'t, 'a>, is_one: &dyn Fn(Declared<'t, 'a>) -> bool| {
        let mut members = trees.lineage(class).into_iter().flat_map(Declared::members);
        members.any(|it| is_method(&it) && is_one(it))
    };
    // What JUnit or a student's code may call without naming it goes only with its class.
    let can_go = |it: &Declared<'t, 'a>| match it.get().kind {
        DeclarationKind::Type => !has(*it, &is_visible),
        DeclarationKind::Field => it.get().annotations.is_empty(),
        DeclarationKind::Method => {
            let is_in_tests =
                it.parent().is_some_and(|class| has(class, &|it| tests.contains(&it.place())));
            (it.says("private") || it.says("static") || is_in_tests)
                && it
                    .get()
                    .annotations
                    .iter()
                    .all(|it| it.name == "SuppressWarnings" || it.name == "SafeVarargs")
                && !AROUND_TESTS_BY_NAME.contains(&it.get().name())
                && it.parent().is_none_or(|class| class.get().name() != it.get().name())
                && !tests.contains(&it.place())
        }
        DeclarationKind::Initializer => false,
    };
    let movable = trees.all().filter(can_go).collect_vec();
    let by_name =
        grouped(movable.iter().flat_map(|it| it.get().names.iter().map(move |name| (*name, *it))));
    let movable: HashSet<_> = movable.iter().chain(&hidden).map(|it| it.id()).collect();
    let reach = |mut waiting: Vec<Declared<'t, 'a>>| {
        let mut reached = HashSet::new();
        while let Some(each) = waiting.pop() {
            if reached.insert(each.id()) {
                waiting.extend(names_used(each).filter_map(|name| by_name.get(name)).flatten());
                waiting.extend(
                    each.parent()
                        .into_iter()
                        .chain(each.members().filter(|it| !movable.contains(&it.id()))),
                );
            }
        }
        reached
    };
    let is_heir = |it: &Declared<'t, 'a>| {
        it.get().kind == DeclarationKind::Type
            && movable.contains(&it.id())
            && has(*it, &|it| places.contains(&it.place()))
    };
    let starts = hidden.iter().copied().chain(trees.all().filter(is_heir));
    let mut removed = reach(starts.collect());
    let is_loose = |it: &Declared<'t, 'a>| {
        removed.contains(&it.id())
            && it.tree.outwards(it.index).any(|at| movable.contains(&(it.path, at)))
    };
    let inside_loose = |it: &Declared<'t, 'a>| {
        it.tree.outwards(it.index).any(|index| is_loose(&Declared { index, ..*it }))
    };
    let kept = reach(trees.all().filter(|it| is_visible(*it) || !inside_loose(it)).collect());
    removed.retain(|id| !kept.contains(id));
    // A visible test that calls a hidden one cannot keep it.
    removed.extend(hidden.iter().map(|it| it.id()));
    removed
}

/// Its tokens, without those of its members.
fn own_tokens<'t, 'a>(of: Declared<'t, 'a>) -> impl Iterator<Item = &'t crate::lang::Token<'a>> {
    let tree: &SourceTree<'_> = of.tree;
    let members = of.members().map(|it| it.get().whole.clone()).collect_vec();
    let own =
        of.get().whole.clone().filter(move |at| members.iter().all(|member| !member.contains(at)));
    own.map(|at| &tree.tokens[at])
}

/// A factory method is named in a string, as `"rows"` or `"shop.Data#rows"`.
fn names_used<'a>(by: Declared<'_, 'a>) -> impl Iterator<Item = &'a str> {
    own_tokens(by).flat_map(|token| match *token {
        Word(word) => vec![word],
        Text(text) if text.chars().all(|c| is_in_word(c) || ".#".contains(c)) => {
            text.split('#').map(simple_name).collect()
        }
        _ => Vec::new(),
    })
}

fn literals<'a>(of: Declared<'_, 'a>) -> impl Iterator<Item = &'a str> {
    own_tokens(of).filter_map(|token| match *token {
        Text(text) => Some(text),
        _ => None,
    })
}
