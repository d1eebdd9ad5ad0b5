//! Which of the tests' declarations each one uses, as far as names can tell without a compiler.

use super::sources::{Declared, Id, TestTrees};
use super::tree::DeclarationKind;
use crate::lang::java::profile::PROFILE;
use crate::lang::lexer::Token::{Mark, Text, Word};
use crate::lang::lexer::is_in_word;
use crate::lang::simple_name;
use crate::prelude::*;

pub struct References<'t, 'a> {
    trees: &'t TestTrees<'a>,
    /// Those that are reached only by name. Any other comes with its class.
    by_name: BTreeMap<&'a str, Vec<Declared<'t, 'a>>>,
    ids: HashSet<Id<'a>>,
}

/// One use of a name.
struct NameUse<'a> {
    name: &'a str,
    is_call: bool,
    /// What stands before its dot: a word, or blank for anything else.
    qualifier: Option<&'a str>,
}

impl<'t, 'a> References<'t, 'a> {
    pub fn new(trees: &'t TestTrees<'a>, named: Vec<Declared<'t, 'a>>) -> Self {
        let by_name =
            grouped(named.iter().flat_map(|it| it.get().names.iter().map(|name| (*name, *it))));
        Self { trees, by_name, ids: named.into_iter().map(Declared::id).collect() }
    }

    pub fn can_go(&self, declared: Declared<'_, 'a>) -> bool {
        self.ids.contains(&declared.id())
    }

    /// The `waiting` declarations, and all that they need.
    pub fn reach(&self, mut waiting: Vec<Declared<'t, 'a>>) -> HashSet<Id<'a>> {
        let mut reached = HashSet::new();
        // Members of objects, each of which counts once its class is reached some other way.
        let mut if_class_is: Vec<Declared<'t, 'a>> = Vec::new();
        while let Some(user) = waiting.pop() {
            if reached.insert(user.id()) {
                waiting.extend(
                    user.parent().into_iter().chain(user.members().filter(|it| !self.can_go(*it))),
                );
                for used in uses(user) {
                    for target in self.by_name.get(used.name).into_iter().flatten() {
                        match self.means(user, &used, *target) {
                            Some(true) => waiting.push(*target),
                            Some(false) => {}
                            None => if_class_is.push(*target),
                        }
                    }
                }
            }
            if waiting.is_empty() {
                let is_due = |it: &mut Declared<'t, 'a>| {
                    it.parent().is_some_and(|it| reached.contains(&it.id()))
                };
                waiting.extend(if_class_is.extract_if(.., is_due));
            }
        }
        reached
    }

    /// `None` if that depends on the type of an object.
    fn means(
        &self,
        user: Declared<'t, 'a>,
        used: &NameUse<'_>,
        target: Declared<'t, 'a>,
    ) -> Option<bool> {
        let Some(owner) = target.parent() else { return Some(true) };
        let kind = target.get().kind;
        if kind != DeclarationKind::Type && used.is_call != (kind == DeclarationKind::Method) {
            return Some(false);
        }
        let has_it = |class| self.trees.lineage(class).iter().any(|it| it.id() == owner.id());
        let class_called = |name| self.trees.named(DeclarationKind::Type, name, user.tree);
        match used.qualifier {
            None | Some("this" | "super") => {
                let mut around = std::iter::successors(Some(user), |it| it.parent());
                let imports = user.tree.imports.iter().filter_map(|it| it.name.rsplit_once('.'));
                let mut imports = imports.filter(|(_, name)| ["*", used.name].contains(name));
                Some(
                    around.any(|it| it.get().kind == DeclarationKind::Type && has_it(it))
                        || imports
                            .any(|(class, _)| class_called(simple_name(class)).is_some_and(has_it)),
                )
            }
            Some(name) if let Some(class) = class_called(name) => Some(has_it(class)),
            Some(name)
                if name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) =>
            {
                Some(false)
            }
            Some(_)
                if target.says("static")
                    || (target.says("private") && target.path != user.path) =>
            {
                Some(false)
            }
            Some(_) => None,
        }
    }
}

/// All but its own names and its local variables'.
fn uses<'a>(by: Declared<'_, 'a>) -> Vec<NameUse<'a>> {
    let (tokens, mut found, mut locals) = (&by.tree.tokens, Vec::new(), HashSet::new());
    for at in by.own_tokens() {
        let is_in_annotation = at < by.get().heading.start;
        match (&tokens[..at], tokens[at], tokens.get(at + 1)) {
            // A method that gives rows is named as `"rows"` or `"shop.Data#rows"`, or not at all.
            (_, Word("MethodSource"), next) if next != Some(&Mark('(')) => {
                found.push(NameUse { name: by.get().name(), is_call: true, qualifier: None });
            }
            (_, Text(text), _) if text.chars().all(|c| is_in_word(c) || ".#".contains(c)) => {
                let (class, name) =
                    text.split_once('#').map_or((None, text), |(class, name)| (Some(class), name));
                let qualifier = class.and_then(|class| class.rsplit(['.', '$']).next());
                let calls = [
                    is_in_annotation.then_some(true),
                    (is_in_annotation || text.starts_with(char::is_uppercase)).then_some(false),
                ];
                found.extend(calls.into_iter().flatten().map(|is_call| NameUse {
                    name: simple_name(name),
                    is_call,
                    qualifier,
                }));
                found.extend(qualifier.map(|name| NameUse {
                    name,
                    is_call: false,
                    qualifier: None,
                }));
            }
            ([.., before, Mark(':'), Mark(':')] | [.., before, Mark('.')], Word(name), next) => {
                let qualifier = Some(if let Word(word) = before { *word } else { "" });
                let is_call = next == Some(&Mark('(')) || tokens[at - 1] == Mark(':');
                found.push(NameUse { name, is_call, qualifier });
            }
            ([.., Word(before)], Word(name), Some(Mark('=' | ';' | ':' | ',' | ')')))
                if is_a_type(before) && by.get().kind == DeclarationKind::Method =>
            {
                locals.insert(name);
            }
            (_, Word(name), _)
                if at + 1 == by.get().heading.end && by.get().names.contains(&name) => {}
            (_, Word(name), next) => {
                found.push(NameUse { name, is_call: next == Some(&Mark('(')), qualifier: None })
            }
            _ => {}
        }
    }
    found.retain(|used| used.is_call || used.qualifier.is_some() || !locals.contains(used.name));
    found
}

fn is_a_type(word: &str) -> bool {
    let primitives = ["var", "int", "long", "short", "byte", "char", "boolean", "double", "float"];
    primitives.contains(&word) || !PROFILE.syntax.is_keyword(word)
}
