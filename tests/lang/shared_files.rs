//! A source that several programs have is compiled once, where that cannot change any of them.

use crate::common::{Project, java, student};
use crate::support::{assert_same, counter, grade, printed};

/// Its files beside the two programs, what each prints or why not, and how many sources are shared.
type Sharing = (&'static str, &'static [(&'static str, &'static str)], [&'static str; 2], u64);

const CLASS: [Sharing; 6] = [
    (
        "helper",
        &[
            ("Tool.java", "class Tool { static Object get() { return new Part() { }.name(); } }"),
            (
                "Part.java",
                "class Part { static final int N = 1; String name() { return \"p\" + N; } }",
            ),
        ],
        ["p1", "p1"],
        2,
    ),
    // The same `Tool` as the last student's, over another constant.
    (
        "inlined",
        &[
            ("Tool.java", "class Tool { static Object get() { return new Part() { }.name(); } }"),
            (
                "Part.java",
                "class Part { static final int N = 2; String name() { return \"p\" + N; } }",
            ),
        ],
        ["p2", "p2"],
        2,
    ),
    (
        "jdks",
        &[("Tool.java", "class Tool { static Object get() { return Math.abs(-3); } }")],
        ["3", "3"],
        1,
    ),
    // The same `Tool` again, where a name means the student's own class.
    (
        "own",
        &[
            ("Tool.java", "class Tool { static Object get() { return Math.abs(-3); } }"),
            ("Math.java", "class Math { static int abs(int n) { return n; } }"),
        ],
        ["-3", "-3"],
        2,
    ),
    (
        "second-type",
        &[("Tool.java", "class Tool { static int get() { return 4; } } class More {}")],
        ["4", "4"],
        0,
    ),
    (
        "uses-one",
        &[("Tool.java", "class Tool { static Object get() { return One.class; } }")],
        ["class One"; 2],
        2,
    ),
];

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn shared_sources_give_the_programs_that_plain_compiles_do() {
    let project = Project::empty();
    let problem = |main| format!("[problems.{main}]\nmain = \"{main}\"\nsuite = \"suite\"\n");
    project.write("grader.toml", ["One", "Two"].map(problem).concat());
    project.write("suite/a.in", "\n").write("suite/a.out", "?\n");
    for (id, files, ..) in CLASS {
        files
            .iter()
            .for_each(|(name, text)| _ = project.write(&format!("class/{id}/{name}"), text));
        for main in ["One", "Two"] {
            let body = format!("System.out.print(Tool.get()); // {id}");
            project.write(&format!("class/{id}/{main}.java"), java(main, &body));
        }
    }
    let results = grade(&project, &[]);
    assert_same(&results, &grade(&project, &["--fresh-jvm", "--out", "fresh"]));
    for (id, _, expected, _) in CLASS {
        let said = [0, 1].map(|at| printed(&student(&results, id)["problems"][at]["cases"][0]));
        assert_eq!(said, expected, "{id}");
    }
    let shared = CLASS.iter().map(|(.., shared)| shared).sum::<u64>();
    assert_eq!(counter(&results, "shared_sources"), shared);
}
