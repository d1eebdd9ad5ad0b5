//! Files and echo give the same in a warm JVM as in a fresh one.

use std::fs::File;

use serde_json::Value;

use crate::common::{Project, Ran, java, repository, verdicts};
use crate::support::{
    assert_has, assert_same, counter, grade, jdk_tool, printed, problem, showing,
};

const CLEAN: &str = "one|two|bee|2097152[]";

/// What a warm JVM settles by itself, and what that prints unless it crashes.
const WARM: [(&str, Option<&str>); 16] = [
    ("readers", Some("oneoneone98[one, two]onebee")),
    ("writers", Some("12345|678")),
    ("unclosed", Some("0 true")),
    ("overwrite", Some("!bee|2097152[]")),
    ("append", Some("one|two|bee|+2097152[]")),
    ("rename", Some("true true newbee|2097152[]")),
    ("move", Some("one|two|bee|false")),
    ("folders", Some("true made/x true true")),
    ("random", Some("zne|two|bee|2097152[]")),
    ("loop", Some("20")),
    ("missing-caught", Some("none.txt (No such file or directory)")),
    ("missing", None),
    ("missing-path", None),
    ("missing-folder", None),
    ("null", None),
    ("exit", None),
];

/// What it must notice that it cannot settle.
const FRESH: [&str; 10] = [
    "absolute",
    "absolute-caught",
    "parent",
    "absolute-name",
    "listing",
    "own-class",
    "change-big",
    "temporary",
    "many",
    "full",
];

/// Each way is followed by a look at the folder, which also keeps the grader trying the warm JVM.
fn probing(ways: &[&str]) -> Project {
    let inputs = ways.iter().flat_map(|way| [way, "state"]).zip(10..);
    let inputs: Vec<String> = inputs.map(|(way, number)| format!("{way} {number}")).collect();
    let inputs: Vec<&str> = inputs.iter().map(String::as_str).collect();
    let settings = "time_limit = 10\ndisk_limit = 1\nfiles = [\"data\"]\n";
    let project = showing("FileProbe", settings, &inputs);
    project.write("data/a.txt", "one\ntwo\n").write("data/sub/b.txt", "bee\n");
    project.write("data/big.txt", "z".repeat(2 << 20));
    project.write("class/probe/FileProbe.java", include_str!("programs/FileProbe.java"));
    project
}

/// The case of each way, having checked that the next run found nothing of it.
fn cases_of_ways(results: &Value) -> Vec<&Value> {
    let graded = problem(results, "probe");
    assert_eq!(graded["status"], "graded", "{graded:#}");
    let pairs = graded["cases"].as_array().unwrap().chunks(2);
    pairs.inspect(|pair| assert_eq!(printed(&pair[1]), CLEAN)).map(|pair| &pair[0]).collect()
}

fn grade_both_ways(project: &Project) -> Value {
    let (fast, fresh) = (grade(project, &[]), grade(project, &["--fresh-jvm", "--out", "fresh"]));
    assert_same(&fast, &fresh);
    assert_eq!(counter(&fresh, "warm_runs"), 0);
    fast
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn the_usual_ways_with_files_stay_warm_and_leave_nothing_behind() {
    let results = grade(&probing(&WARM.map(|(way, _)| way)), &[]);
    for ((way, expected), case) in WARM.into_iter().zip(cases_of_ways(&results)) {
        match expected {
            Some(expected) => assert_eq!(printed(case), expected, "{way}"),
            None => assert_eq!(case["verdict"], "crashed", "{way}"),
        }
        if way == "missing" {
            assert_has(&case["stderr"], "at FileProbe.act(FileProbe.java:");
        }
    }
    assert_eq!((counter(&results, "warm_jvms"), counter(&results, "fresh_jvms")), (1, 0));
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn a_program_with_files_cannot_notice_the_warm_jvm() {
    let ways: Vec<&str> = WARM.into_iter().map(|(way, _)| way).chain(FRESH).collect();
    let fast = grade_both_ways(&probing(&ways));
    assert_eq!(cases_of_ways(&fast).len(), ways.len());
    assert_eq!(counter(&fast, "fresh_jvms"), FRESH.len() as u64);
    assert_eq!(counter(&fast, "warm_runs"), (2 * WARM.len() + FRESH.len()) as u64);
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn an_output_file_holds_what_had_reached_it_when_the_program_ended() {
    let project = Project::sum("time_limit = 10\noutput_file = \"sum.txt\"\n");
    let programs = [
        ("closes", "out.close();", "passed"),
        ("flushes", "out.flush(); out.println(\"lost\");", "passed"),
        ("forgets", "", "wrong-output"),
        ("exits", "try (out) { System.exit(0); }", "wrong-output"),
        ("overflows", "out.print(\" \".repeat(30_000) + \"lost\");", "passed"),
    ];
    for (id, ending, _) in programs {
        let start = "Scanner in = new Scanner(System.in); var out = new PrintWriter(\"sum.txt\");";
        let body = format!("{start} out.println(in.nextInt() + in.nextInt()); {ending}");
        project.write(&format!("class/{id}/Sum.java"), java("Sum", &body));
    }
    let fast = grade_both_ways(&project);
    for (id, _, verdict) in programs {
        assert_eq!(verdicts(problem(&fast, id)), [verdict; 4], "{id}");
    }
    assert_eq!(counter(&fast, "fresh_jvms"), 0);
}

#[test]
fn a_cases_own_files_and_exit_status_are_its_alone_and_stay_warm() {
    let project = Project::empty();
    let config = "[problems.p]\nmain = \"Main\"\nsuite = \"suite\"\nfiles = [\"data\"]\n";
    project.write("grader.toml", config).write("data/n.txt", "2");
    let linked = format!("4{}", " ".repeat(2 << 20));
    project.write("suite/b.files/n.txt", "3").write("suite/b.files/extra/x", "");
    project.write("suite/c.files/n.txt", linked);
    for (name, status, has_extra) in
        [("a", 2, false), ("b", 3, true), ("c", 4, false), ("d", 2, false)]
    {
        project.write(&format!("suite/{name}.in"), name);
        project.write(&format!("suite/{name}.rc"), status.to_string());
        project.write(&format!("suite/{name}.outputs/seen.txt"), has_extra.to_string());
    }
    let body = r#"new PrintStream("seen.txt").print(new File("extra").exists());
        System.exit(new FileReader("n.txt").read() - '0');"#;
    project.write("class/ada/Main.java", java("Main", body));
    let results = grade(&project, &[]);
    assert_eq!(verdicts(problem(&results, "ada")), ["passed"; 4]);
    assert_eq!((counter(&results, "warm_jvms"), counter(&results, "fresh_jvms")), (1, 0));
}

#[test]
fn basic_io_reads_named_files_beside_the_input_and_stays_warm() {
    let library = repository().join("suites/brock/basicio");
    let settings = format!("time_limit = 10\nfiles = [\"data\"]\nlibraries = [{library:?}]\n");
    let project = showing("Main", &settings, &["typed"]);
    project.write("data/input.txt", "named\n").write("data/in/b.txt", "deep\n");
    let body = r#"
        new BasicIO.ASCIIOutputFile("out/log.txt");
        System.out.print(new BasicIO.ASCIIDataFile().readString());
        System.out.print(" " + new BasicIO.ASCIIDataFile(new File("in/b.txt")).readString());
        for (String name : List.of("input.txt", "in\\b.txt", "C:\\me\\input.txt", "/me/none", "in/log.txt"))
            System.out.print(" " + new BasicIO.ASCIIDataFile(name).readString());"#;
    project.write("class/ada/Main.java", java("Main", body));
    let results = grade(&project, &[]);
    let case = &problem(&results, "ada")["cases"][0];
    assert_eq!(printed(case), "typed deep named deep named typed typed");
    assert_eq!(counter(&results, "fresh_jvms"), 0);
}

/// Inputs for `EchoProbe`, and the dialogue after its first line. Only the last needs a fresh JVM.
fn dialogues() -> Vec<(String, String)> {
    let long = "x".repeat(5000);
    let (long_input, long_dialogue) =
        (format!("r\n{long}\nend"), format!("{long}\n<4096><905>end\n<3><-1>"));
    let all = [
        ("s\n1 2\n\n3", "n? 1 2\n-1\nn? -2\nn? \n3\n-3\nn? "),
        ("s\n", "n? "),
        ("b\né\r\nunread\n", "false? é\r\n1 false\n"),
        ("a\n1\n2\n", "1\n2\n4\n"),
        (&long_input, &long_dialogue),
        ("w\nA\n", "......A\n65\n"),
        ("u\n1\n", "1\nlate? "),
        ("h\n1\n", "1\n?\n"),
    ];
    let whole =
        |(input, rest): (&str, &str)| (input.to_owned(), format!("way? {}[1]{rest}", &input[..2]));
    all.map(whole).into()
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn the_warm_jvm_echoes_as_the_sandbox_does() {
    let settings = "time_limit = 10\necho_input = true\ncompare = \"exact\"\n";
    let (project, dialogues) = (showing("EchoProbe", settings, &[]), dialogues());
    for (number, (input, dialogue)) in dialogues.iter().enumerate() {
        project.write(&format!("suite/{number}.in"), input);
        project.write(&format!("suite/{number}.out"), dialogue);
    }
    project.write("class/probe/EchoProbe.java", include_str!("programs/EchoProbe.java"));
    let fast = grade_both_ways(&project);
    let graded = problem(&fast, "probe");
    assert_eq!(verdicts(graded), vec!["passed"; dialogues.len()], "{graded:#}");
    assert_eq!(counter(&fast, "warm_runs"), dialogues.len() as u64 - 1);
}

/// The grader adds this agent only where the sandbox cannot echo, as on macOS and Windows.
#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn the_agent_echoes_as_the_sandbox_does() {
    let project = Project::empty();
    project.write("EchoProbe.java", include_str!("programs/EchoProbe.java"));
    Ran::of(jdk_tool("javac").arg(project.path("EchoProbe.java"))).exits(0);
    let jar = repository().join("src/lang/java/helpers/helpers.jar");
    for (input, dialogue) in dialogues() {
        let stdin = File::open(project.write("input", input).path("input")).unwrap();
        let mut java = jdk_tool("java");
        java.arg(format!("-javaagent:{}", jar.display())).arg("-Dfile.encoding=UTF-8");
        java.arg("-cp").arg(project.root()).arg("EchoProbe").stdin(stdin);
        assert_eq!(Ran::of(&mut java).exits(0).stdout, dialogue);
    }
}
