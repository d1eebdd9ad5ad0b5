//! One course through a term: two assignments of different kinds, two markers and two exports.

use std::process::Command;

use serde_json::Value;

use crate::common::{Project, Ran};
use crate::support::*;

const PEOPLE: [(&str, &str); 4] =
    [("11", "Ann Ash"), ("12", "Bob Birch"), ("13", "Cy Cedar"), ("14", "Dee Dogwood")];

const GRADEBOOK: &str = "Username,Last Name,First Name,\
    lab1 Points Grade <Numeric MaxPoints:120>,lab2 Points Grade <Numeric MaxPoints:100>,\
    End-of-Line Indicator\n#ann,Ash,Ann,,,#\n#bob,Birch,Bob,,,#\n#cy,Cedar,Cy,,,#\n#dee,Dogwood,Dee,,,#\n";

fn git(project: &Project, line: &str) -> Ran {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=marker", "-c", "user.email=marker@example.org"]);
    Ran::of(command.args(line.split(' ')).current_dir(project.root())).exits(0)
}

fn commit(project: &Project) {
    git(project, "add .");
    git(project, "commit -m marks");
}

/// A Brightspace download. Each upload is a place in [`PEOPLE`], a time and a text for `file`.
fn download(
    lms: &Project,
    name: &str,
    id: u32,
    file: &str,
    uploads: &[(usize, &str, String)],
) -> String {
    let entry = |(who, time, text): &(usize, &str, String)| {
        let (user, person) = PEOPLE[*who];
        (format!("{user}-{id} - {person} - {time}/{file}"), text.clone())
    };
    lms.zip(name, &uploads.iter().map(entry).collect::<Vec<_>>());
    lms.path(name).display().to_string()
}

fn set_deadline(course: &Project, assignment: &str, due: &str) {
    let mut settings: toml_edit::DocumentMut = course.read("grader.toml").parse().unwrap();
    let table = &mut settings["assignments"][assignment];
    table["time_zone"] = toml_edit::value("America/Toronto");
    table["due"] = toml_edit::value(due);
    table["late_penalty"] = toml_edit::value(10);
    course.write("grader.toml", settings.to_string());
}

fn clamp(body: &str) -> String {
    format!("pub fn clamp(n: i32) -> i32 {{\n    {body}\n}}\n")
}

#[test]
#[ignore = "slow, and needs git; run by .ci/steps/40-marks.sh"]
fn a_whole_term_gives_the_totals_that_were_worked_out_apart() {
    let (head, second, lms) = (Project::empty(), Project::empty(), Project::empty());
    let gradebook = lms.write("grades.csv", GRADEBOOK).path("grades.csv").display().to_string();

    // The first lab is a Java program with four pairs of files, and 20 marks by hand.
    for (number, (a, b)) in [(1, 2), (-4, 1), (5, 0), (30, 12)].into_iter().enumerate() {
        head.write(&format!("tests/input{number}.txt"), format!("{a} {b}\n"));
        head.write(&format!("tests/output{number}.txt"), format!("{}\n", a + b));
    }
    head.write("solution/Sum.java", program(RIGHT)).ok("init");
    let first = "\n# Week 2\n[assignments.lab1]\nmanual = { clarity = 20 }\n";
    head.write("grader.toml", head.read("grader.toml") + first);
    set_deadline(&head, "lab1", "2027-01-29 16:00");
    let mut uploads = vec![
        (0, "Jan 28, 2027 900 AM", program(RIGHT)),
        (1, "Jan 29, 2027 359 PM", program(THREE_OF_FOUR)),
        (2, "Jan 31, 2027 1000 AM", program(RIGHT)),
    ];
    head.ok(&format!("grade {}", download(&lms, "early.zip", 501, "Sum.java", &uploads)))
        .says("1 late");
    head.ok(&format!("marks roster {gradebook} --course"));
    head.ok("marks extend 'Cy Cedar' '2027-01-30 16:00' --reason illness");

    // The second is a Rust library with four unit tests.
    let tests =
        [("low", -5, 0), ("inside", 4, 4), ("edge", 9, 9), ("high", 50, 9)].map(|(name, n, to)| {
            format!("#[test]\nfn {name}() {{ assert_eq!(clamp::clamp({n}), {to}); }}\n")
        });
    head.write(
        "lab2/Cargo.toml",
        "[package]\nname = \"clamp\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
    );
    head.write("lab2/tests/clamp.rs", tests.concat())
        .write("lab2/src/lib.rs", clamp("n.clamp(0, 9)"));
    head.ok("init --add lab2");
    assert!(head.read("grader.toml").contains("# Week 2"));
    set_deadline(&head, "lab2", "2027-02-12 16:00");
    let libraries = [
        (0, "Feb 11, 2027 900 AM", clamp("n.max(0)")),
        (1, "Feb 12, 2027 400 PM", clamp("n.clamp(0, 9)")),
        (2, "Feb 15, 2027 100 PM", clamp("n.max(0).min(9)")),
        (3, "Feb 13, 2027 800 AM", clamp("n")),
    ];
    let second_lab = download(&lms, "download.zip", 502, "lib.rs", &libraries);
    head.refused(&format!("grade {second_lab}")).says("--assignment lab2").never_says("--afresh");
    head.ok(&format!("grade {second_lab} --assignment lab2"));

    // An extension goes to the wrong lab, and is put right.
    head.ok("marks extend 'Cy Cedar' 2027-02-15")
        .says("in lab1")
        .says("Replaced: extended to 2027-01-30");
    head.ok("marks restore 'Cy Cedar' --assignment lab1");
    head.ok("marks extend 'Cy Cedar' 2027-02-15 --assignment lab2").never_says("Replaced");

    // Bob mends his first lab a day late.
    uploads.push((1, "Jan 30, 2027 900 AM", program(RIGHT)));
    let first_lab = download(&lms, "later.zip", 501, "Sum.java", &uploads);
    head.ok(&format!("grade {first_lab}")).says("new code");
    head.ok("marks set 'Cy Cedar' clarity 10");
    head.ok("marks share");
    git(&head, "init -b main");
    head.write(".gitignore", ".user-cache\n");
    commit(&head);
    let shared = git(&head, "ls-files results").stdout;
    let is_generated = |path: &str| {
        ["run.json", ".html", ".csv", "cache/", "sources/", "lock"]
            .iter()
            .any(|it| path.contains(it))
    };
    assert!(!shared.lines().any(is_generated), "{shared}");

    // Both replace a decision about Cy, and their histories merge.
    git(&second, &format!("clone {} .", head.root().display()));
    second.ok(&format!("grade {first_lab}")).says("In results:");
    assert_eq!(git(&second, "status --porcelain").stdout, "");
    second.ok("marks set 'Bob Birch' clarity 15 --by sam");
    second.ok("marks set 'Cy Cedar' clarity 19 --by sam");
    commit(&second);
    head.ok("marks set 'Ann Ash' clarity 18");
    head.ok("marks excuse 'Cy Cedar'");
    head.ok("marks excuse 'Cy Cedar' --undo");
    commit(&head);
    git(&head, &format!("pull --no-rebase --no-edit {} main", second.root().display()));
    head.ok("explain 'Cy Cedar'")
        .says("clarity given 10")
        .says("excused, by")
        .says("clarity marked, by sam");

    head.ok("marks roster --zeros");
    head.ok(&format!("export --to brightspace --gradebook {gradebook} --output one.csv"));
    head.ok("export --to brightspace --gradebook one.csv --output both.csv --assignment lab2");
    let rows = head.read("both.csv");
    let totals = rows.lines().skip(1).map(|row| {
        let cells: Vec<&str> = row.split(',').collect();
        (cells[3].parse().unwrap(), cells[4].parse().unwrap())
    });
    let expected = [
        // 100 + 18; three tests of four.
        (118.0, 75.0),
        // (100 + 15) less a tenth; in the deadline's own minute.
        (103.5, 100.0),
        // (100 + 19) less a tenth, being 18 hours past the extension; within the other one.
        (107.1, 100.0),
        // Nothing handed in; two tests of four, less a tenth.
        (0.0, 45.0),
    ];
    assert_eq!(totals.collect::<Vec<(f64, f64)>>(), expected);
    let status = head.ok("status --json").json();
    let next: Vec<&Value> =
        status["assignments"].as_array().unwrap().iter().map(|it| &it["next"]).collect();
    assert_eq!(next, [&Value::Null; 2], "{status:#}");
}
