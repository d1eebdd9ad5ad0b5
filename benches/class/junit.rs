//! A course of 20 JUnit 5 tests, and the usual way of running it on a class.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use crate::course::{Course, Passes, Problem, Test, name_of};
use crate::generated::put;
use crate::peers::{on_all_cores, succeeds};

/// Debian's. `JUNIT_CONSOLE_JAR` names another.
const CONSOLE: &str = "/usr/share/java/junit-platform-console-standalone.jar";
const CONFIG: &str = "[problems.stock]\nunit_tests = \"test\"\nmarks = 20\n";

/// Each starts with 10 bolts at 5, 4 nuts at 2 and 1 drill at 900.
const TESTS: [(&str, &str); 20] = [
    ("addsToAnItem", "stock.add(\"nut\", 3, 2); assertEquals(7, stock.count(\"nut\"));"),
    ("countsAnItem", "assertEquals(10, stock.count(\"bolt\"));"),
    ("countsItems", "assertEquals(3, stock.size());"),
    ("countsNothingUnknown", "assertEquals(0, stock.count(\"saw\"));"),
    ("describesItself", "assertEquals(\"bolt x10, drill x1, nut x4\", stock.toString());"),
    ("describesNothing", "assertEquals(\"\", new Stock().toString());"),
    ("dropsAnEmptyItem", "stock.take(\"drill\", 1); assertEquals(2, stock.size());"),
    ("findsNoDearestOfNothing", "assertTrue(new Stock().dearest().isEmpty());"),
    ("findsTheDearest", "assertEquals(Optional.of(\"drill\"), stock.dearest());"),
    (
        "holdsManyItems",
        "for (int i = 0; i < 500; i++) stock.add(\"part\" + i, 1, 1); assertEquals(503, stock.size());",
    ),
    ("listsLowItems", "assertEquals(List.of(\"drill\", \"nut\"), stock.atMost(5));"),
    ("listsLowItemsAtTheBound", "assertEquals(List.of(\"drill\", \"nut\"), stock.atMost(4));"),
    ("listsNoLowItems", "assertEquals(List.of(), stock.atMost(0));"),
    (
        "refusesANegativeAmount",
        "assertThrows(IllegalArgumentException.class, () -> stock.add(\"nut\", -1, 2));",
    ),
    (
        "refusesToTakeTooMany",
        "assertThrows(IllegalStateException.class, () -> stock.take(\"nut\", 5));",
    ),
    (
        "refusesToTakeUnknown",
        "assertThrows(IllegalStateException.class, () -> stock.take(\"saw\", 1));",
    ),
    (
        "startsEmpty",
        "assertAll(() -> assertEquals(0, new Stock().size()), () -> assertEquals(0, new Stock().value()));",
    ),
    ("takesSome", "stock.take(\"bolt\", 4); assertEquals(6, stock.count(\"bolt\"));"),
    ("valuesEverything", "assertEquals(958, stock.value());"),
    (
        "valuesLargeStocks",
        "stock.add(\"gem\", 70_000, 70_000); assertEquals(4_900_000_958L, stock.value());",
    ),
];

const HEADING: &str = "import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.*;

class StockTest {
    private final Stock stock = new Stock();

    @BeforeEach
    void fill() {
        stock.add(\"bolt\", 10, 5);
        stock.add(\"nut\", 4, 2);
        stock.add(\"drill\", 1, 900);
    }
";

const QUERIES: [&str; 2] = [
    "public long value() {
        long value = 0;
        for (Item item : items.values()) value += (long) item.count * item.price;
        return value;
    }
    public List<String> atMost(int most) {
        List<String> names = new ArrayList<>();
        for (Item item : items.values()) if (item.count <= most) names.add(item.name);
        return names;
    }",
    "public long value() {
        return items.values().stream().mapToLong(item -> (long) item.count * item.price).sum();
    }
    public List<String> atMost(int most) {
        return items.values().stream().filter(item -> item.count <= most).map(item -> item.name)
            .collect(Collectors.toList());
    }",
];

/// What the right code says, and what a bug says instead. The last one crashes.
const SLIPS: [(&str, &str); 4] = [
    ("count <= most", "count < most"),
    ("(long) item.count", "item.count"),
    ("if (item.count == 0) items.remove(name);", ""),
    ("item == null ? 0 : item.count", "item.count"),
];

/// Of ten students, three have a bug and one lacks a method. No two sources are the same.
pub fn write(root: &Path, students: usize) -> Course {
    assert!(!root.exists(), "{} exists already; remove it or name another", root.display());
    let method =
        |(name, body)| format!("\n    @Test\n    void {name}() {{\n        {body}\n    }}\n");
    put(&root.join("test/StockTest.java"), &format!("{HEADING}{}}}\n", TESTS.map(method).concat()));
    let (config, class) = (root.join("grader.toml"), root.join("class"));
    put(&config, CONFIG);
    let folder = |student| {
        let folder = class.join(format!("example-{student:04}"));
        put(&folder.join("Stock.java"), &stock(student));
        folder
    };
    let students = (0..students).map(folder).collect();
    let test = |(name, _)| Test { name: format!("StockTest.{name}"), ..Test::default() };
    let (suite, tests) = (root.join("test"), TESTS.map(test).into());
    let problem = Problem { id: "stock".to_owned(), suite, tests, ..Problem::default() };
    Course { config, class, problems: vec![problem], students }
}

fn stock(student: usize) -> String {
    let source = format!(
        "import java.util.*;
import java.util.stream.*;

public class Stock {{
    static final String AUTHOR = \"example {student}\";
    private final Map<String, Item> items = new TreeMap<>();

    public void add(String name, int count, int price) {{
        if (count < 0) throw new IllegalArgumentException(\"negative: \" + count);
        items.computeIfAbsent(name, key -> new Item(key, price)).count += count;
    }}
    public void take(String name, int count) {{
        Item item = items.get(name);
        if (item == null || item.count < count) throw new IllegalStateException(name);
        item.count -= count;
        if (item.count == 0) items.remove(name);
    }}
    public int size() {{ return items.size(); }}
    public int count(String name) {{
        Item item = items.get(name);
        return item == null ? 0 : item.count;
    }}
    {queries}
    public Optional<String> dearest() {{
        return items.values().stream().max(Comparator.comparingInt(item -> item.price))
            .map(item -> item.name);
    }}
    @Override public String toString() {{
        StringJoiner text = new StringJoiner(\", \");
        for (Item item : items.values()) text.add(item.name + \" x\" + item.count);
        return text.toString();
    }}
}}

class Item {{
    final String name;
    final int price;
    int count;

    Item(String name, int price) {{ this.name = name; this.price = price; }}
}}
",
        queries = QUERIES[student / 2 % QUERIES.len()],
    );
    let (right, wrong) = match student % 10 {
        3 => ("dearest()", "mostExpensive()"),
        1 | 6 | 8 => SLIPS[student / 2 % SLIPS.len()],
        _ => return source,
    };
    source.replace(right, wrong)
}

/// One `javac` and one console launcher a student, with a student on each core. Those whose tests
/// do not compile get no result from it, and are left out of the passes but not of the time.
pub fn console_launcher(course: &Course) -> Option<(Duration, Passes)> {
    let jar = std::env::var_os("JUNIT_CONSOLE_JAR").map_or(CONSOLE.into(), PathBuf::from);
    jar.is_file().then_some(())?;
    let (problem, scratch) = (&course.problems[0], tempfile::tempdir().unwrap());
    let start = Instant::now();
    let passes = on_all_cores(&course.students, |student| {
        let built = scratch.path().join(name_of(student));
        let mut javac = Command::new("javac");
        javac.arg("-d").arg(&built).arg("-cp").arg(&jar).arg(student.join("Stock.java"));
        succeeds(javac.arg(problem.suite.join("StockTest.java"))).then_some(())?;
        let mut java = Command::new("java");
        java.args(["-Xmx256m", "-jar"]).arg(&jar).args(["--select-class", "StockTest", "-cp"]);
        java.arg(&built).arg("--reports-dir").arg(&built).output().unwrap();
        let report = fs::read_to_string(built.join("TEST-junit-jupiter.xml")).unwrap();
        Some((name_of(student), TESTS.map(|(name, _)| has_passed(&report, name)).into()))
    });
    Some((start.elapsed(), passes.into_iter().flatten().collect()))
}

fn has_passed(report: &str, name: &str) -> bool {
    let mut cases = report.split("<testcase name=\"");
    let case = cases.find(|case| case.starts_with(&format!("{name}()"))).expect("every test ran");
    !["<failure", "<error", "<skipped"].iter().any(|tag| case.contains(tag))
}

/// What a student who lacks `dearest` should pass.
pub fn passes_without_the_method() -> Vec<bool> {
    TESTS.iter().map(|(_, body)| !body.contains("dearest()")).collect()
}
