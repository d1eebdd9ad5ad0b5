//! Takes out of the course's code what does not compile with one submission, so the rest can run.
//!
//! A body is replaced by one that fails. Any other declaration is removed, and so the code that
//! uses it fails to compile in the next round, for the same reason.

use std::ops::Range;

use super::blame::Reason;
use super::selector::method_key;
use super::sources::{Declared, TestTrees};
use super::tree::{DeclarationKind, SourceTree};
use super::vocabulary::{AROUND_TESTS, AROUND_TESTS_BY_NAME, engine_of};
use crate::lang::java::diagnostics::JavacError;
use crate::lang::lexer::Token::{Mark, Word};
use crate::lang::provided::edited;
use crate::lang::simple_name;
use crate::prelude::*;

/// `helpers/unit/Results.java` reads it, so that a test fails even if it catches the error.
const MARK: &str = "java.lang.System.setProperty(\"grader.unbuilt\"";

/// A field with one of these takes part in every test, named or not.
const FOR_EVERY_TEST: [&str; 4] = ["Rule", "ClassRule", "RegisterExtension", "Parameter"];

/// No call can change a value of these types.
const UNCHANGING: [&str; 6] = ["int", "long", "double", "boolean", "char", "String"];

/// What was taken out of one build.
#[derive(Default, Serialize, Deserialize)]
pub struct Unbuilt {
    /// Each failing body gives the number of its own.
    pub reasons: Vec<Reason>,
    /// The classes and test methods that cannot run, as [`super::selector::Selector::needs`] names them.
    pub tests: BTreeMap<String, Reason>,
    /// By simple name.
    #[serde(skip)]
    removed: HashMap<String, Reason>,
    /// By file, for an import of a whole package or class.
    #[serde(skip)]
    open_imports: HashMap<RelPath, Reason>,
}

struct MendingRound<'m, 't, 'a> {
    unbuilt: &'m mut Unbuilt,
    trees: &'t TestTrees<'a>,
    /// By file.
    edits: BTreeMap<&'a RelPath, BTreeMap<(usize, usize), String>>,
}

impl Unbuilt {
    /// If the error only follows from something that was removed.
    pub fn earlier_reason(&self, error: &JavacError) -> Option<&Reason> {
        let unresolved = error.diagnostic.unresolved().map(|it| it.name);
        let package = error.diagnostic.absent_package().and_then(|it| it.split('.').next());
        self.removed.get(unresolved.as_deref().or(package)?)
    }

    /// The course's files that change for want of what the `errors` are in. `blame` explains one that
    /// is new.
    pub fn mend(
        &mut self,
        trees: &TestTrees<'_>,
        errors: &[(&RelPath, JavacError)],
        blame: impl Fn(&RelPath, &JavacError) -> Reason,
    ) -> FileSet {
        let mut mender = MendingRound { unbuilt: self, trees, edits: BTreeMap::new() };
        let mut found = Vec::new();
        for (path, tree) in &trees.0 {
            let own = errors.iter().filter(|(own, _)| own == path);
            let placed = own.filter_map(|(_, it)| Some((tree.token_at(it.line, it.column)?, it)));
            // Imports come first, so their uses have their reasons.
            for (token, error) in placed.sorted_by_key(|(token, _)| *token) {
                let reason = mender.reason(path, tree, error, &blame);
                let Some(import) = tree.imports.iter().find(|it| it.whole.contains(&token)) else {
                    let at = tree.innermost_at(token).map(|index| Declared { path, tree, index });
                    found.extend(at.map(|at| (at, token, reason)));
                    continue;
                };
                mender.replace(path, tree.bytes(&import.whole), "");
                match simple_name(&import.name) {
                    "*" => mender.unbuilt.open_imports.insert((*path).clone(), reason),
                    name => mender.unbuilt.removed.insert(name.to_owned(), reason),
                };
            }
        }
        // Of several errors in one place, one that the student's code explains is the cause.
        found.sort_by_key(|(.., reason)| !reason.is_students);
        found.into_iter().for_each(|(at, token, reason)| mender.mend(at, token, reason));
        let mended = trees.0.iter().filter_map(|(path, tree)| {
            let edits = mender
                .edits
                .remove(path)?
                .into_iter()
                .map(|((start, end), text)| (start..end, text));
            Some(((*path).clone(), edited(tree.text, edits).as_bytes().into()))
        });
        mended.collect()
    }
}

impl<'t, 'a> MendingRound<'_, 't, 'a> {
    /// The first edit of a place stands.
    fn replace(&mut self, path: &'a RelPath, bytes: Range<usize>, text: &str) {
        self.edits
            .entry(path)
            .or_default()
            .entry((bytes.start, bytes.end))
            .or_insert(text.to_owned());
    }

    fn reason(
        &self,
        path: &RelPath,
        tree: &SourceTree<'_>,
        error: &JavacError,
        blame: impl Fn(&RelPath, &JavacError) -> Reason,
    ) -> Reason {
        if let Some(reason) = self.unbuilt.earlier_reason(error) {
            return reason.clone();
        }
        let own = blame(path, error);
        let is_own =
            |class: &String| tree.declarations.iter().any(|it| it.name() == simple_name(class));
        let could_be_imported =
            error.diagnostic.unresolved().is_some_and(|it| it.classes.iter().all(is_own));
        let import = self.unbuilt.open_imports.get(path).filter(|_| could_be_imported);
        import.filter(|import| !(import.is_students && own.is_students)).cloned().unwrap_or(own)
    }

    fn mend(&mut self, at: Declared<'t, 'a>, token: usize, reason: Reason) {
        let (declaration, tree) = (at.get(), at.tree);
        let is_code =
            matches!(declaration.kind, DeclarationKind::Method | DeclarationKind::Initializer);
        // A missing `return` is at the closing brace, and a missing `super(…)` at the opening one.
        let body = declaration.body.clone().filter(|body| is_code && token + 1 >= body.start);
        let throws = (declaration.parameters.end
            ..declaration.body.as_ref().map_or(0, |it| it.start))
            .find(|at| tree.tokens[*at] == Word("throws"));
        match (body, throws) {
            (Some(body), _) if !tree.text[tree.bytes(&body)].starts_with(MARK) => {
                if !(is_around_tests(at) && self.drop_statement(at, body.clone(), token, &reason)) {
                    self.fail_in(at, body, reason);
                }
            }
            (None, Some(throws)) if token > throws && is_around_tests(at) => {
                let clause = throws + 1..declaration.body.as_ref().map_or(token, |it| it.start - 1);
                self.replace(at.path, tree.bytes(&clause), "java.lang.Exception");
            }
            _ => self.remove(at, reason),
        }
    }

    fn fail_in(&mut self, at: Declared<'t, 'a>, body: Range<usize>, reason: Reason) {
        let number = self.unbuilt.reasons.len();
        self.unbuilt.reasons.push(reason);
        // An initializer must seem able to finish, and a method that gives a value must not.
        let guard = if at.get().kind == DeclarationKind::Initializer { "if (true) " } else { "" };
        let failing = format!("{MARK}, \"{number}\"); {guard}throw new java.lang.LinkageError();");
        self.replace(at.path, at.tree.bytes(&body), &failing);
    }

    /// A statement of a set-up goes with the fields that it would have set or could have changed, so
    /// that only their users fail.
    fn drop_statement(
        &mut self,
        method: Declared<'t, 'a>,
        body: Range<usize>,
        token: usize,
        reason: &Reason,
    ) -> bool {
        let tree = method.tree;
        let after =
            |at: usize| if tree.tokens[at] == Mark('{') { tree.inside(at).end + 1 } else { at + 1 };
        let ends =
            tree.outermost(body.clone()).filter(|at| matches!(tree.tokens[*at], Mark(';' | '{')));
        let start =
            ends.map(after).take_while(|start| *start <= token).last().unwrap_or(body.start);
        let Some(end) = tree.outermost(start..body.end).find(|at| tree.tokens[*at] == Mark(';'))
        else {
            return false;
        };
        let tokens = tree.outermost(start..end).map(|at| tree.tokens[at]).collect_vec();
        let tokens = tokens.strip_prefix(&[Word("this"), Mark('.')]).unwrap_or(&tokens);
        let Some(Word(first)) = tokens.first() else { return false };
        let classes = std::iter::successors(method.parent(), |it| it.parent());
        let members =
            classes.flat_map(|class| self.trees.lineage(class)).flat_map(Declared::members);
        let fields = members.filter(|it| it.get().kind == DeclarationKind::Field).collect_vec();
        let field = |name: &str| fields.iter().copied().find(|it| it.get().names.contains(&name));
        let mut sides = tokens.splitn(2, |it| *it == Mark('='));
        let (target, value) = (sides.next(), sides.next());
        match (target, value) {
            _ if let Some(field) = field(first) => self.remove(field, reason.clone()),
            (Some([.., Word(_) | Mark('>' | '['), Word(local)]), Some(_)) if *first != "else" => {
                self.unbuilt.removed.insert((*local).to_owned(), reason.clone());
            }
            _ if self.unbuilt.removed.contains_key(*first)
                && first.starts_with(char::is_lowercase) => {}
            _ => return false,
        }
        if !matches!(value, Some([Word("new"), .., Mark('(')])) {
            let can_change = |it: &Declared<'_, '_>| {
                !UNCHANGING.iter().any(|name| it.says(name))
                    || it.tree.tokens[it.get().heading.clone()]
                        .iter()
                        .any(|it| matches!(it, Mark('[' | '<')))
            };
            for each in tree.words(start..end).filter_map(field).filter(can_change) {
                self.remove(each, reason.clone());
            }
        }
        self.replace(method.path, tree.bytes(&(start..end + 1)), "");
        true
    }

    fn remove(&mut self, at: Declared<'t, 'a>, reason: Reason) {
        let (declaration, tree) = (at.get(), at.tree);
        let is_test = is_test(at);
        // Nothing names these, so nothing would fail for want of them.
        let goes_unnamed = match declaration.kind {
            DeclarationKind::Type => false,
            DeclarationKind::Field => {
                declaration.annotations.iter().any(|it| FOR_EVERY_TEST.contains(&it.name))
            }
            DeclarationKind::Initializer => true,
            DeclarationKind::Method => {
                !is_test && (!at.is_unannotated() || is_around_tests(at) || at.is_constructor())
            }
        };
        if let Some(class) = at.parent().filter(|_| goes_unnamed) {
            return self.remove(class, reason);
        }
        self.replace(at.path, tree.bytes(&declaration.whole), "");
        let key = |it: Declared<'_, '_>| match it
            .parent()
            .filter(|_| it.get().kind == DeclarationKind::Method)
        {
            Some(class) => {
                method_key(&tree.binary_name(class.index), it.get().name(), &it.parameters())
            }
            None => tree.binary_name(it.index),
        };
        // Only a string names a factory of rows, or nothing if the test has the same name.
        let takes_rows_from_it = |test: &Declared<'_, '_>| {
            test.get().annotation("MethodSource").is_some_and(|source| {
                let names = &tree.text[tree.bytes(&source.arguments)];
                let name = declaration.name();
                if names.is_empty() {
                    test.get().name() == name
                } else {
                    names.contains(&format!("{name}\""))
                }
            })
        };
        let all = (0..tree.declarations.len()).map(|index| Declared { index, ..at });
        let lost = all.filter(|it| {
            declaration.kind == DeclarationKind::Method && !is_test && takes_rows_from_it(it)
        });
        for each in lost.chain((declaration.kind != DeclarationKind::Field).then_some(at)) {
            self.unbuilt.tests.entry(key(each)).or_insert_with(|| reason.clone());
        }
        for name in declaration.names.iter().filter(|_| !is_test) {
            self.unbuilt.removed.entry((*name).to_owned()).or_insert_with(|| reason.clone());
        }
    }
}

fn is_test(at: Declared<'_, '_>) -> bool {
    at.get().annotations.iter().any(|it| engine_of(at.tree, it).is_some())
}

fn is_around_tests(at: Declared<'_, '_>) -> bool {
    let declaration = at.get();
    let is_in_tests = at.parent().is_some_and(|class| class.members().any(is_test));
    declaration.annotations.iter().any(|it| AROUND_TESTS.contains(&it.name))
        || AROUND_TESTS_BY_NAME.contains(&declaration.name())
        || (is_in_tests
            && (at.is_constructor() || declaration.kind == DeclarationKind::Initializer))
}
