//! Fast, fresh and cached runs are equal, on programs written to notice a reused JVM.

use serde_json::Value;

use crate::common::{Project, java};
use crate::support::{
    assert_has, assert_same, counter, grade, jdk_release, printed, problem, showing,
};

/// What a warm JVM settles by itself.
const WARM: [&str; 17] = [
    "static-state",
    "arguments",
    "arguments",
    "available",
    "close-output",
    "close-error",
    "close-input",
    "unflushed-writer",
    "exit-finally",
    "exit-caught",
    "exit-wraps",
    "exit-reference",
    "exit-initialiser",
    "uncaught",
    "cause",
    "null",
    "unicode",
];

/// What it must notice that it cannot settle.
const FRESH: [&str; 16] = [
    "unflushed-byte",
    "cast",
    "initialiser",
    "own-trace",
    "own-report",
    "lambda-name",
    "object-order",
    "enum-order",
    "array-text",
    "skip",
    "exit-loop",
    "deep",
    "deep-lock",
    "overflow-caught",
    "large-heap",
    "overflow-swallowed",
];

/// Programs that would leave something behind in a JVM, and what each prints in a fresh one.
const LEAVING: [(&str, &str, &str); 10] = [
    (
        "property",
        r#"Object old = System.setProperty("seen", "yes"); System.out.print(old);"#,
        "null",
    ),
    ("locale", r#"System.out.printf("%.1f", 1.5); Locale.setDefault(Locale.GERMANY);"#, "1.5"),
    ("intern", r#"String s = "q" + args.length; System.out.print(s.intern() == s);"#, "true"),
    (
        "file-reference",
        r#"System.out.print(Optional.of(new File("/")).filter(File::exists).isPresent());"#,
        "true",
    ),
    ("thread", r#"new Thread(() -> System.out.print("later")).start();"#, "later"),
    (
        "hook",
        r#"Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print("last")));"#,
        "last",
    ),
    ("descriptor", "new FileOutputStream(FileDescriptor.out).write(65);", "A"),
    ("frames", "System.out.print(new Error().getStackTrace().length);", "1"),
    (
        "inherited",
        "class Own extends ArrayList<String> {} System.out.print(new Own().parallelStream().count());",
        "0",
    ),
    (
        "class-key",
        "System.out.print(new HashSet<Object>(List.of(args.getClass(), Main.class)).size());",
        "2",
    ),
];

/// Grades three ways, and gives the fast run.
fn all_ways_agree(project: &Project) -> Value {
    let fast = grade(project, &[]);
    let cached = grade(project, &[]);
    let fresh = grade(project, &["--fresh-jvm", "--out", "fresh"]);
    assert_same(&fast, &fresh);
    assert_same(&cached, &fresh);
    assert_eq!(cached["stats"]["tests_run"], 0);
    for started in ["resident_compilers", "plain_compiles", "warm_jvms", "fresh_jvms"] {
        assert_eq!(counter(&cached, started), 0, "{started}");
    }
    assert_eq!(counter(&fresh, "resident_compilers") + counter(&fresh, "warm_jvms"), 0);
    fast
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn a_program_cannot_notice_the_warm_jvm() {
    // On JDK 11, even two fresh JVMs now and then draw different identity hashes.
    let varying: &[&str] =
        if jdk_release() == 11 { &["object-order", "enum-order", "array-text"] } else { &[] };
    let fresh: Vec<_> = FRESH.into_iter().filter(|way| !varying.contains(way)).collect();
    // A settled run after each unsettled one keeps the grader trying the warm JVM.
    let ways: Vec<&str> = (WARM.into_iter())
        .chain(fresh.iter().flat_map(|way| [way, "static-state"]))
        .chain(["heap-caught"])
        .collect();
    // The second line keeps equal ways from being answered by the cache.
    let inputs: Vec<String> = ways.iter().zip(10..).map(|(way, n)| format!("{way}\n{n}")).collect();
    let inputs: Vec<&str> = inputs.iter().map(String::as_str).collect();
    let project = showing("Probe", "args = [\"one\", \"t w o\"]\ntime_limit = 10\n", &inputs);
    project.write("class/probe/Probe.java", include_str!("programs/Probe.java"));

    let fast = all_ways_agree(&project);
    assert_eq!(counter(&fast, "warm_runs"), (WARM.len() + fresh.len()) as u64);
    let case = |way| {
        &problem(&fast, "probe")["cases"][ways.iter().rposition(|each| *each == way).unwrap()]
    };
    assert_eq!(printed(case("static-state")), "1 [static-state]");
    assert_eq!(printed(case("arguments")), "[one, t w o]");
    assert_eq!(printed(case("exit-finally")), "in");
    assert_eq!(printed(case("overflow-caught")), "100000");
    assert_eq!(printed(case("deep-lock")), "300000");
    assert_eq!(printed(case("large-heap")), "157286400");
    assert_eq!(case("exit-caught")["verdict"], "crashed");
    assert_eq!(case("heap-caught")["verdict"], "memory-limit");
    assert_has(&case("uncaught")["stderr"], "at Probe.main(Probe.java:");
}

fn leaving_class() -> Project {
    let project = showing("Main", "", &["1", "2"]);
    for (name, body, _) in LEAVING {
        project.write(&format!("class/{name}/Main.java"), java("Main", body));
    }
    project
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn programs_that_could_leave_something_behind_never_share_a_jvm() {
    let results = grade(&leaving_class(), &[]);
    assert_eq!(counter(&results, "warm_jvms"), 0);
    for (name, _, expected) in LEAVING {
        assert_eq!(printed(&problem(&results, name)["cases"][1]), expected, "{name}");
    }
}

#[test]
#[ignore = "starts a javac for each of many programs"]
fn the_resident_compiler_and_the_launcher_agree_with_plain_ones() {
    let project = leaving_class();
    let main = "public static void main(String[] args)";
    let sources = [
        ("syntax", java("Main", "int x = ;\n\tSystem.out.println(\"é\"")),
        ("types", java("Main", "int x = \"1\"; new ArrayList<String>().add(1, 2, 3); Foo y;")),
        ("argument", java("Main", "Integer.parseInt(1); List raw = List.of(); raw.add(1);")),
        ("preview", java("Main", "var text = \"\"\"\n  block\"\"\"; System.out.print(text);")),
        ("hidden-api", java("Main", "System.out.print(jdk.internal.misc.VM.isBooted());")),
        ("hidden-class", format!("class Main {{ {main} {{ System.out.print(1); }} }}")),
        ("instance-main", "class Main { void main() { System.out.print(1); } }".to_owned()),
        ("private-main", "class Main { private static void main(String[] a) {} }".to_owned()),
        ("bad-start", format!("class Main {{ static int n = 1 / \"\".length(); {main} {{}} }}")),
        ("inherited-main", format!("class Main extends Base {{}} class Base {{ {main} {{}} }}")),
        ("uses-broken", java("Main", "parts.Part.run();")),
    ];
    for (name, source) in sources {
        project.write(&format!("class/{name}/Main.java"), source);
    }
    project.write("class/uses-broken/parts/Part.java", "package parts; public class Part { x }");
    let fast = all_ways_agree(&project);
    assert_eq!(counter(&fast, "plain_compiles"), 0);
    assert_has(&problem(&fast, "uses-broken")["message"], "parts/Part.java:1: error");
    assert_eq!(printed(&problem(&fast, "hidden-class")["cases"][0]), "1");
}

#[test]
#[ignore = "spends seconds on reaching each limit"]
fn limits_are_judged_in_a_fresh_jvm() {
    let project = showing("Main", "time_limit = 1\nmemory_limit = 64\n", &["1", "2", "3"]);
    let programs = [
        (
            "loop",
            "long end = System.nanoTime() + 60_000_000_000L; while (System.nanoTime() < end);",
            "time-limit",
        ),
        (
            "flood",
            "for (int n = 0; n < 99_999; n++) System.out.print(\"x\".repeat(999));",
            "output-limit",
        ),
        (
            "hoard",
            "List<int[]> all = new ArrayList<>(); for (;;) all.add(new int[99_999]);",
            "memory-limit",
        ),
        ("fits", "System.out.print(new byte[36 << 20].length);", "wrong-output"),
    ];
    for (name, body, _) in programs {
        project.write(&format!("class/{name}/Main.java"), java("Main", body));
    }
    let fast = grade(&project, &[]);
    assert_eq!(counter(&fast, "warm_runs"), 0);
    // One attempt for each program that reached a limit; the other is given a second.
    assert_eq!(counter(&fast, "warm_jvms"), 5);
    let fresh = grade(&project, &["--fresh-jvm", "--out", "fresh"]);
    for (name, _, verdict) in programs {
        for results in [&fast, &fresh] {
            assert_eq!(crate::common::verdicts(problem(results, name)), [verdict; 3], "{name}");
        }
    }
}
