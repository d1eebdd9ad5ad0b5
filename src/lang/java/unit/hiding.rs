//! Takes tests out of their sources, with the helpers, constants and files that only they use.

use super::references::References;
use super::sources::{Declared, Id, TestTrees};
use super::tree::DeclarationKind;
use super::vocabulary::AROUND_TESTS_BY_NAME;
use crate::lang::lexer::Token::Text;
use crate::lang::provided::edited;
use crate::lang::unit::drop_data_of_hidden;
use crate::prelude::*;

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
                .flat_map(|it| it.own_tokens().flat_map(|at| it.tree.words(at..at + 1)))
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
        let text = edited(tree.text, edits.map(|bytes| (bytes, String::new())));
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

/// All that the hidden tests lead to, less all that anything else leads to.
fn removed<'t, 'a>(
    trees: &'t TestTrees<'a>,
    suite: &UnitSuite,
    places: &BTreeSet<&CodePlace>,
) -> HashSet<Id<'a>> {
    let tests: HashSet<_> = suite.tests.iter().map(|test| &test.code).collect();
    let among = |it: Declared<'t, 'a>, is_one: &dyn Fn(&CodePlace) -> bool| {
        it.get().kind == DeclarationKind::Method && is_one(&it.place())
    };
    let is_test = |it| among(it, &|place| tests.contains(place));
    let is_hidden = |it| among(it, &|place| places.contains(place));
    let members = |class| trees.lineage(class).into_iter().flat_map(Declared::members);
    // What JUnit or a student's code may call without naming it goes only with its class.
    let can_go = |it: &Declared<'t, 'a>| match it.get().kind {
        _ if is_test(*it) => is_hidden(*it),
        DeclarationKind::Type => !members(*it).any(|it| is_test(it) && !is_hidden(it)),
        DeclarationKind::Field => it.get().annotations.is_empty(),
        DeclarationKind::Method => {
            let is_in_tests = it.parent().is_some_and(|class| members(class).any(is_test));
            (it.says("private") || it.says("static") || is_in_tests)
                && it.is_unannotated()
                && !AROUND_TESTS_BY_NAME.contains(&it.get().name())
                && !it.is_constructor()
        }
        DeclarationKind::Initializer => false,
    };
    let references = References::new(trees, trees.all().filter(can_go).collect());
    let is_heir = |it: Declared<'t, 'a>| {
        it.get().kind == DeclarationKind::Type
            && references.can_go(it)
            && members(it).any(is_hidden)
    };
    let mut removed =
        references.reach(trees.all().filter(|it| is_hidden(*it) || is_heir(*it)).collect());
    let is_loose = |it: Declared<'t, 'a>| removed.contains(&it.id()) && references.can_go(it);
    let stays = |it: &Declared<'t, 'a>| {
        let mut outwards = std::iter::successors(Some(*it), |it| it.parent());
        (is_test(*it) && !is_hidden(*it)) || !outwards.any(is_loose)
    };
    let kept = references.reach(trees.all().filter(stays).collect());
    removed.retain(|id| !kept.contains(id));
    // A visible test that calls a hidden one cannot keep it.
    removed.extend(trees.all().filter(|it| is_hidden(*it)).map(Declared::id));
    removed
}

fn literals<'a>(of: Declared<'_, 'a>) -> impl Iterator<Item = &'a str> {
    of.own_tokens().filter_map(move |at| match of.tree.tokens[at] {
        Text(text) => Some(text),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is left of these files without the tests whose names start with `hid`.
    fn left(files: &[(&str, &str)]) -> String {
        let file = |(path, text): &(&str, &str)| {
            let heading =
                if path.ends_with(".java") { "import org.junit.jupiter.api.*;" } else { "" };
            (RelPath::new(path).unwrap(), format!("{heading}{text}").as_bytes().into())
        };
        let files: FileSet = files.iter().map(file).collect();
        let tests = super::super::listing::list(&files).unwrap().0;
        let (places, project, setting) = Default::default();
        let suite = UnitSuite { places, project, language: "java", files, tests, setting };
        let hidden = suite.tests.iter().filter(|it| it.name.contains(".hid")).map(|it| &it.code);
        without(&suite, &hidden.collect()).values().map(|it| String::from_utf8_lossy(it)).join("\n")
    }

    #[test]
    fn what_only_hidden_tests_use_goes_whatever_words_it_shares_with_visible_ones() {
        let left = left(&[
            ("A.java", "import static t.Shared.*; class A { int n; @BeforeEach void b() { n = Tools.KEPT1; }
                @Test void v() { int data = 1, k; int expected = Calc.add(data, kept2()); new Box().size(); \"rows\".length(); }
                @ParameterizedTest @MethodSource void rows(int a) { Object o = new Box().kept3; }
                static Object rows() { return KEPT4; }
                @ParameterizedTest @MethodSource(\"data\") void hid(int a) { Solution.add(Tools.secret(), size()); }
                static Object data() { return SECRET; } static int size() { return SECRET; } }"),
            ("B.java", "class B { private int expected = SECRET; @BeforeEach void b() { SECRET(); } @Test void hid() { f(expected); } }"),
            ("Solution.java", "class Solution { static int add(int a, int b) { return SECRET; } }"),
            ("Tools.java", "class Tools { static int KEPT1; static int secret() { return SECRET; } }"),
            ("Shared.java", "class Shared { static int kept2() { return KEPT2; } }"),
            ("Box.java", "class Box { int kept3 = KEPT3; }"),
        ]);
        assert!(!left.contains("SECRET"), "{left}");
        assert!(
            ["static int KEPT1", "KEPT2", "KEPT3", "KEPT4"].iter().all(|it| left.contains(it)),
            "{left}"
        );
    }

    #[test]
    fn data_goes_with_the_tests_that_name_it_in_any_way() {
        let left = left(&[
            ("A.java", "class A { @Test void v() { f(\"in/open\" + 1); }
                @Test void hid() { f(\"in/a.txt\", \"/case\" + 1, \"big_%d.txt\", \"closed/\" + x); } }"),
            ("in/open1.txt", "KEPT"),
            ("in/a.txt", "SECRET"),
            ("case1.txt", "SECRET"),
            ("big_1.txt", "SECRET"),
            ("closed/z.txt", "SECRET"),
        ]);
        assert!(left.contains("KEPT") && !left.contains("SECRET"), "{left}");
    }
}
