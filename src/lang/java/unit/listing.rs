//! Lists the tests that JUnit would find, from their sources alone.

use super::marking::TestMarking;
use super::selector::{Selector, TestEngine};
use super::sources::{Annotated, Declared, TestTrees};
use super::tree::DeclarationKind;
use super::vocabulary::{DISABLING, engine_of};
use super::{plain, rows};
use crate::lang::simple_name;
use crate::prelude::*;

/// Bounds nested classes that inherit the class around them.
const DEEPEST_NESTING: usize = 8;

/// Those of `junit-platform.properties` that make every class's tests share their state.
const SHARING_SETTINGS: [&str; 2] = ["junit.jupiter.testmethod.order.default", "per_class"];

pub struct Lister<'t, 'a> {
    trees: &'t TestTrees<'a>,
    /// There is a `junit-platform.properties`.
    has_settings: bool,
    always_shares: bool,
    /// With whether each has a `@GradedTest`.
    found: Vec<(UnitTest, Selector, bool)>,
    /// The methods that JUnit would have looked at.
    reached: HashSet<CodePlace>,
    warnings: Vec<String>,
}

/// The tests, and warnings about what only looks like one.
pub fn list(files: &FileSet) -> Result<(Vec<UnitTest>, Vec<String>), String> {
    let trees = &TestTrees::of(files)?;
    for (path, tree) in &trees.0 {
        if tree.imports.iter().any(|it| it.name.starts_with("org.testng.")) {
            return Err(format!("{path} is written for TestNG, and only JUnit's tests can be run"));
        }
    }
    let settings = files.iter().filter(|(path, _)| path.file_name() == "junit-platform.properties");
    let has_settings = settings.clone().next().is_some();
    let always_shares = settings.map(|(_, bytes)| decode_lines(bytes).to_lowercase()).any(|text| {
        let mut lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', '!']));
        lines.any(|line| SHARING_SETTINGS.iter().any(|setting| line.contains(setting)))
    });
    let (found, reached, warnings) = Default::default();
    let mut lister = Lister { trees, has_settings, always_shares, found, reached, warnings };
    let types = trees.all().filter(|it| it.get().kind == DeclarationKind::Type);
    for class in types.filter(|it| it.parent().is_none() || it.says("static")) {
        lister.add_class(&[class]);
    }
    lister.warn_of_the_rest();
    Ok(lister.finish())
}

/// Refuses a class among the `tests` that inherits tests from one of the other `files`.
pub fn check_inherited(files: &FileSet, tests: &BTreeSet<RelPath>) -> Result<(), String> {
    // The compiler says what is wrong with provided code that cannot be read.
    let Ok(trees) = TestTrees::of(files) else { return Ok(()) };
    let classes =
        trees.all().filter(|it| it.get().kind == DeclarationKind::Type && tests.contains(it.path));
    let mut parents =
        classes.flat_map(|class| trees.lineage(class)).filter(|it| !tests.contains(it.path));
    let is_a_test = |it: Declared<'_, '_>| {
        it.get().annotations.iter().any(|each| engine_of(it.tree, each).is_some())
    };
    parents.find(|parent| parent.members().any(is_a_test)).map_or(Ok(()), |parent| {
        Err(format!(
            "the tests inherit others from the provided {}; move it among the tests",
            parent.path
        ))
    })
}

impl<'t, 'a> Lister<'t, 'a> {
    /// `nesting` ends with the class, after those whose instances it runs inside.
    fn add_class(&mut self, nesting: &[Declared<'t, 'a>]) {
        let Some(&class) = nesting.last().filter(|_| nesting.len() <= DEEPEST_NESTING) else {
            return;
        };
        if !class.says("class") || class.says("abstract") || class.says("private") {
            return;
        }
        let lineage = self.trees.lineage(class);
        let is_test_case = lineage.iter().any(|it| it.parents().contains(&"TestCase"));
        let (mut seen, known) = (HashSet::new(), self.found.len());
        for member in lineage.iter().flat_map(|it| it.members()) {
            match member.get().kind {
                DeclarationKind::Type
                    if !member.says("static")
                        && self.trees.annotations(member).iter().any(|it| it.is("Nested")) =>
                {
                    self.add_class(&[nesting, &[member]].concat());
                }
                DeclarationKind::Method => {
                    self.reached.insert(member.place());
                    let signature = (member.get().name(), member.parameters());
                    let is_overridden = !seen.insert(signature.clone());
                    let engine = self.engine_of(member).or_else(|| {
                        let is_named =
                            member.get().name().starts_with("test") && signature.1.is_empty();
                        (is_test_case && is_named && member.says("public") && member.says("void"))
                            .then_some(TestEngine::JUnit4)
                    });
                    let is_listed = |(_, it, _): &(_, Selector, _)| {
                        (&*it.method, &it.parameters) == (signature.0, &signature.1)
                    };
                    match engine {
                        // JUnit 4 runs an override whether or not that is annotated again.
                        Some(TestEngine::Jupiter) if is_overridden => {}
                        Some(_) if is_overridden && self.found[known..].iter().any(is_listed) => {}
                        Some(engine) => self.add_test(nesting, member, engine),
                        None => {}
                    }
                }
                _ => {}
            }
        }
        let is_outside = |name: &&str| {
            *name != "TestCase"
                && ["Test", "Tests", "TestBase", "TestCase"].iter().any(|end| name.ends_with(end))
                && lineage.iter().all(|it| it.get().name() != *name)
        };
        for parent in class.parents().into_iter().filter(is_outside) {
            self.warnings.push(format!(
                "{}: {parent} is not among the tests, so any that {} inherits from it are not marked; move it beside them",
                class.line(),
                class.get().name()
            ));
        }
    }

    /// No test leaves the marks without a word.
    fn warn_of_the_rest(&mut self) {
        let empty = self.trees.0.iter().filter(|(_, tree)| tree.tokens.is_empty());
        self.warnings.extend(empty.map(|(path, _)| format!("{path} has no code, and so no tests")));
        let methods = self.trees.all().filter(|it| it.get().kind == DeclarationKind::Method);
        for (method, class) in methods.filter_map(|it| Some((it, it.parent()?))) {
            let is_inner = class.parent().is_some() && class.says("class") && !class.says("static");
            let why = match (self.engine_of(method), self.reached.contains(&method.place())) {
                (None, _) if method.get().annotation("Test").is_some() => "import @Test from JUnit",
                (Some(_), false) if is_inner && !class.says("abstract") => {
                    "add @Nested, and make it not private"
                }
                (Some(_), false) => "add a class among the tests that inherits them",
                _ => continue,
            };
            let (place, name) = (class.line(), class.get().name());
            self.warnings.push(format!("{place}: JUnit does not run the tests in {name}; {why}"));
        }
    }

    fn engine_of(&self, method: Declared<'t, 'a>) -> Option<TestEngine> {
        let mut annotations = self.trees.annotations(method).into_iter();
        annotations
            .find_map(|Annotated(tree, it)| engine_of(tree, it))
            .filter(|_| method.get().kind == DeclarationKind::Method)
    }

    fn add_test(
        &mut self,
        nesting: &[Declared<'t, 'a>],
        method: Declared<'t, 'a>,
        engine: TestEngine,
    ) {
        let trees = self.trees;
        let own = trees.annotations(method);
        let gives_nothing = method.says("void") != own.iter().any(|it| it.is("TestFactory"));
        let is_runnable = gives_nothing
            && !method.says("private")
            && !method.says("static")
            && method.get().body.is_some();
        if engine == TestEngine::Jupiter && !is_runnable {
            let (place, name) = (method.line(), method.get().name());
            let why = "a test cannot be private or static, or return a value";
            self.warnings.push(format!("{place}: JUnit does not run {name}, since {why}"));
            return;
        }
        let lineages = nesting.iter().map(|class| trees.lineage(*class)).collect_vec();
        let classes = lineages.iter().rev().flatten().copied().collect_vec();
        let around = classes.iter().flat_map(|class| trees.annotations(*class));
        let marking =
            TestMarking { trees, annotations: own.iter().copied().chain(around).collect() };
        // JUnit lets no class inherit it.
        let disabling = nesting.iter().flat_map(|class| trees.annotations(*class)).chain(own);
        let asks_to_share = |lineage: &Vec<Declared<'t, 'a>>| {
            lineage.iter().flat_map(|class| trees.annotations(*class)).any(|it| match it.1.name {
                "TestMethodOrder" | "TestClassOrder" | "FixMethodOrder" => true,
                "TestInstance" => {
                    it.element("value").is_some_and(|it| it.last_word() == "PER_CLASS")
                }
                _ => false,
            })
        };
        let sharing = lineages.iter().position(asks_to_share);
        let binary = |class: &Declared<'_, '_>| class.tree.binary_name(class.index);
        let test = UnitTest {
            code: method.place(),
            runs_in: Some(nesting[0].path.to_string()),
            container: format!(
                "{} {}",
                engine.name(),
                nesting[..=sharing.unwrap_or(0)].iter().map(binary).join(",")
            ),
            shares_state: sharing.is_some()
                || (self.always_shares && engine == TestEngine::Jupiter),
            weight: marking.weight(),
            is_hidden: marking.is_hidden(),
            is_disabled: { disabling }.any(|it| DISABLING.contains(&it.1.name)),
            own_limit_ms: marking.own_limit_ms(method, &classes),
            ..UnitTest::default()
        };
        let has_class_rows = marking
            .annotations
            .iter()
            .any(|it| it.is("ParameterizedClass") || it.is("ClassTemplate"));
        let rows = match engine {
            TestEngine::Jupiter if has_class_rows => None,
            TestEngine::JUnit4 => rows::of_class(&classes),
            _ => rows::of_method(trees, method, &classes),
        };
        let calls_around = match nesting {
            [class] if engine == TestEngine::Jupiter && !self.has_settings => {
                plain::calls_around(trees, *class, method)
            }
            _ => None,
        };
        for row in rows.map_or(0..=0, |rows| 1..=rows) {
            let selector = Selector {
                engine,
                classes: nesting.iter().map(binary).collect(),
                declarer: method.parent().as_ref().map(binary).unwrap_or_default(),
                method: method.get().name().to_owned(),
                parameters: method.parameters(),
                row: (row, rows.unwrap_or(0)),
                calls_around: calls_around.clone(),
            };
            self.found.push((test.clone(), selector, marking.is_graded()));
        }
    }

    /// Gives each the shortest name that tells it from the others.
    fn finish(self) -> (Vec<UnitTest>, Vec<String>) {
        let outermost = self.found.iter().map(|(_, it, _)| &it.classes[0]).unique();
        let clashing: HashSet<_> = outermost.map(|name| simple_name(name)).duplicates().collect();
        let methods =
            self.found.iter().map(|(_, it, _)| (&it.classes, &it.method, &it.parameters)).unique();
        let overloaded: HashSet<_> =
            methods.map(|(classes, method, _)| (classes, method)).duplicates().collect();
        let is_any_graded = self.found.iter().any(|(.., is_graded)| *is_graded);
        let named = |(test, selector, _): &(UnitTest, Selector, bool)| {
            let Selector { classes, method, parameters, row: (row, _), .. } = selector;
            let short = simple_name(&classes[0]);
            let outer =
                if clashing.contains(short) { &classes[0] } else { short }.replace('$', ".");
            let inner = classes[1..].iter().filter_map(|class| class.rsplit('$').next());
            let mut name = [&*outer].into_iter().chain(inner).chain([&**method]).join(".");
            if overloaded.contains(&(classes, method)) {
                name += &format!("({parameters})");
            }
            // Each framework's own way of counting.
            let number = row
                .checked_sub(1)
                .map(|it| it + usize::from(selector.engine == TestEngine::Jupiter));
            UnitTest {
                name: number.map_or(name.clone(), |number| format!("{name}[{number}]")),
                row_of: number.map(|_| name),
                selector: selector.to_string(),
                // The graders that have that annotation score no test without it.
                weight: test.weight.clone().or(is_any_graded.then(|| Ok(Marks::zero()))),
                ..test.clone()
            }
        };
        (self.found.iter().map(named).collect(), self.warnings.iter().unique().cloned().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each test as `NAME*WEIGHT`, then `!` if hidden, `~` if it shares state and `<LIMIT`.
    fn listed(imports: &str, source: &str) -> String {
        let text = format!("package a; import {imports}.*; {source}");
        let files = [(RelPath::new("T.java").unwrap(), text.as_bytes().into())].into();
        let told = |test: UnitTest| {
            let weight =
                test.weight.map(|it| format!("*{}", it.map_or("?".into(), |it| it.to_string())));
            let flags = [(test.is_hidden, "!"), (test.shares_state, "~")]
                .map(|(is, sign)| if is { sign } else { "" });
            let limit = test.own_limit_ms.map(|it| format!("<{it}"));
            [test.name, weight.unwrap_or_default(), flags.concat(), limit.unwrap_or_default()]
                .concat()
        };
        list(&files).unwrap().0.into_iter().map(told).join(" ")
    }

    #[test]
    fn weights_visibility_and_limits_are_read_from_the_annotations_that_courses_use() {
        for (members, expected) in [
            (
                "@Test @GradedTest(name = \"x, y\", max_score = 2.5) void a() {} @Test void b() {}",
                "T.a*2.5 T.b*0",
            ),
            (
                "@Test @GradedTest void a() {} @Test @GradedTest(points = 3 * HALF) void b() {} static final double HALF = .5d;",
                "T.a*1 T.b*1.5",
            ),
            (
                "@Test @GradedTest(points = 5 / 2) void a() {} @Test @GradedTest(points = 5.0 / 2) void b() {}",
                "T.a*? T.b*2.5",
            ),
            (
                "@Test @GradedTest(visibility = \"after_published\") void a() {} @Test @GradedTest(visibility = Visibility.VISIBLE) void b() {}",
                "T.a*1! T.b*1",
            ),
            ("@Test @Tag(\"x\") @Tag(\"points=5\") void a() {} @Test void b() {}", "T.a*5 T.b"),
            (
                "@Hidden @Nested class N { @Test void a() {} @PublicTest void b() {} }",
                "T.N.a! T.N.b",
            ),
            ("@Test @Hidden @interface Secret {} @Secret void a() {}", "T.a!"),
            (
                "@Test @Timeout(5) void a() {} @Test void b() { assertTimeout(Duration.ofMillis(30), () -> {}); }",
                "T.a<5000 T.b<30",
            ),
            (
                "@Nested @TestInstance(Lifecycle.PER_CLASS) class N { @Test void a() {} } @Test void b() {}",
                "T.N.a~ T.b",
            ),
            (
                "@Test void a() {} @Test void a(@TempDir java.io.File f, Map<A, B>[] m) {} // @Test void no() {}\n",
                "T.a() T.a(File,Map[])",
            ),
        ] {
            assert_eq!(
                listed("org.junit.jupiter.api", &format!("class T {{ {members} }}")),
                expected
            );
        }
        let rule = "class T { @Rule Timeout t = Timeout.seconds(9); @Test(timeout = 10_000L) void a() {} @Test void b() {} }";
        assert_eq!(listed("org.junit", rule), "T.a<10000 T.b<9000");
    }

    #[test]
    fn an_override_is_a_test_as_its_framework_has_it() {
        let source = "abstract class B { @Test void a() {} @Test void b() {} } class T extends B { void a() {} }";
        assert_eq!(listed("org.junit", source), "T.a T.b");
        assert_eq!(listed("org.junit.jupiter.api", source), "T.b");
    }

    #[test]
    fn rows_are_cases_only_where_their_number_is_certain() {
        for (sources, factory, rows) in [
            ("@ValueSource(strings = {\"a,b\", \"c\",}) @NullAndEmptySource", "", 4),
            ("@CsvSource(value = {\"a;b\"}, delimiter = ';')", "", 1),
            ("@CsvSource(textBlock = \"\"\"\n a, b\n\n c, d\n \"\"\")", "", 2),
            ("@CsvSource(textBlock = \"\"\"\n a, 'b\n c', d\n \"\"\")", "", 0),
            ("@ValueSource(ints = 1) @EnumSource(Students.class)", "", 0),
            ("@MethodSource", "return Stream.of(arguments(1, 2), arguments(3, 4));", 2),
            ("@MethodSource(\"a\")", "return new int[][] {{1, 2}, {3}, {}};", 3),
            ("@MethodSource", "return Arrays.asList(new Object[][] {{1}, {2}});", 2),
            ("@MethodSource", "return Stream.of(1, 2).filter(Students::like);", 0),
            ("@MethodSource", "return Stream.of(Students.values());", 0),
            ("@MethodSource", "return Stream.of(new Pair<A, B>(), new Pair<A, B>());", 0),
            ("@MethodSource", "if (x) return null; return Stream.of(1, 2);", 0),
        ] {
            let source = format!(
                "class T {{ @ParameterizedTest {sources} void a(int n) {{}} static S a() {{ {factory} }} }}"
            );
            let expected = if rows == 0 {
                "T.a".to_owned()
            } else {
                (1..=rows).map(|row| format!("T.a[{row}]")).join(" ")
            };
            assert_eq!(listed("org.junit.jupiter.api", &source), expected, "{sources} {factory}");
        }
    }
}
