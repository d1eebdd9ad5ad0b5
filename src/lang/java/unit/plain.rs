//! Finds the JUnit 5 tests that need nothing of JUnit's engine but calls in a fixed order.
//!
//! Starting the engine costs several times what most suites do. `helpers/unit/Plain.java` makes
//! the calls instead, wherever every annotation in sight is known to change nothing else.

use super::sources::{Declared, TestTrees};
use super::tree::DeclarationKind;
use crate::prelude::*;

const WITHOUT_EFFECT: [&str; 10] = [
    "DisplayName",
    "Tag",
    "Order",
    "Disabled",
    "GradedTest",
    "SuppressWarnings",
    "Deprecated",
    "Retention",
    "Target",
    "Documented",
];

/// In the order in which they run, with whether each must be static.
const AROUND: [(&str, bool); 4] =
    [("BeforeAll", true), ("BeforeEach", false), ("AfterEach", false), ("AfterAll", true)];

/// The names of the methods that run around `test`, between commas, and blank where there is none.
pub fn calls_around<'a>(
    trees: &TestTrees<'a>,
    class: Declared<'_, 'a>,
    test: Declared<'_, 'a>,
) -> Option<String> {
    let effects = |of: Declared<'_, 'a>| {
        let names = trees.annotations(of).into_iter().map(|it| it.1.name);
        names.filter(|name| !WITHOUT_EFFECT.contains(name)).collect_vec()
    };
    let takes_nothing = |method: Declared<'_, 'a>| method.get().parameters.is_empty();
    let is_plain_member = |member: Declared<'_, 'a>| match member.get().kind {
        DeclarationKind::Field => effects(member).is_empty(),
        DeclarationKind::Method if member.get().name() == class.get().name() => {
            takes_nothing(member) && effects(member).is_empty()
        }
        // An annotation of a library's could stand for one of those in `AROUND`.
        DeclarationKind::Method if !is_a_test(&effects(member)) => effects(member)
            .iter()
            .all(|name| *name == "Override" || AROUND.iter().any(|it| it.0 == *name)),
        _ => true,
    };
    let is_plain = class.parents().is_empty()
        && effects(class).is_empty()
        && class.members().all(is_plain_member)
        && effects(test) == ["Test"]
        && takes_nothing(test);
    let call = |(annotation, is_static): (&str, bool)| {
        // JUnit's order among several is its own secret.
        let method =
            class.members().filter(|it| effects(*it).contains(&annotation)).at_most_one().ok()?;
        let Some(method) = method else { return Some("") };
        let is_sound = takes_nothing(method)
            && method.says("void")
            && !method.says("private")
            && method.says("static") == is_static;
        (is_sound && effects(method).len() == 1).then(|| method.get().name())
    };
    Some(AROUND.map(call).into_iter().collect::<Option<Vec<_>>>().filter(|_| is_plain)?.join(","))
}

fn is_a_test(annotations: &[&str]) -> bool {
    annotations.iter().any(|name| name.ends_with("Test") || *name == "TestFactory")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anything_that_the_engine_might_act_on_is_left_to_it() {
        for (heading, members, expected) in [
            (
                "@DisplayName(\"a\") class T",
                "@BeforeEach void b() {} @RepeatedTest(2) void r() {}",
                Some(",b,,"),
            ),
            ("class T extends Base", "", None),
            ("@ExtendWith(E.class) class T", "", None),
            ("class T", "@TempDir Path folder;", None),
            ("class T", "T(TestInfo info) {}", None),
            ("class T", "@BeforeEach void b() {} @BeforeEach void c() {}", None),
            ("class T", "@BeforeEach @Timeout(1) void b() {}", None),
            ("class T", "@BeforeAll void b() {}", None),
            ("class T", "@Libraries void b() {}", None),
        ] {
            let text = format!("{heading} {{ @Test void t() {{}} {members} }}");
            let files = [(RelPath::new("T.java").unwrap(), text.as_bytes().into())].into();
            let trees = TestTrees::of(&files).unwrap();
            let (class, test) = trees.all().next_tuple().unwrap();
            assert_eq!(calls_around(&trees, class, test).as_deref(), expected, "{text}");
        }
    }
}
