use super::java::{BOOK, DRIVER, PROVIDED, SETTINGS, SHELF};
use super::{Files, assert_class, course};
use crate::common::{java, java_printing};

const SKELETON: &str = "public class Shelf { void add(Book book) {} int size() { return 0; } }";

#[test]
fn what_could_give_nobody_a_fair_mark_is_refused_at_its_line() {
    let whole = &java_printing("Sum", "a + b");
    let blank = &java("Sum", "// Your code here");
    let marked = &format!("{SKELETON} // TODO");
    let second = &DRIVER.replace("Driver", "Other");
    let with_reference = &format!("{SETTINGS}\nreference = \"solution\"");
    let cases: [(&str, Files<'_>, &str); 12] = [
        (
            "\nprovided = [\"driver\"]",
            &[("driver/Shelf.java", marked)],
            "Shelf.java is left for students",
        ),
        (
            "main = \"Sum\"\nprovided = [\"a\"]",
            &[("a/Sum.java", whole)],
            "the whole program is provided",
        ),
        (
            "main = \"Sum\"\nprovided = [\"a\"]",
            &[("a/sum.rs", "fn main() { println!(\"3\") }")],
            "the whole program is provided",
        ),
        ("\nprovided = [\"a\"]", &[("a/Sum.java", blank)], "does nothing yet"),
        (SETTINGS, &[("driver/Shelf.java", SKELETON)], "the whole program is provided"),
        ("main = \"Book\"\nprovided = [\"driver\"]", &[], "is provided and has no main"),
        ("\nprovided = [\"driver\"]", &[("driver/Other.java", second)], "set `main`"),
        (
            with_reference,
            &[("solution/Shelf.java", SHELF), ("solution/Book.java", "class Book {}")],
            "another version of Book.java",
        ),
        (with_reference, &[("solution/Book.java", BOOK)], "all of the reference"),
        (
            "\nprovided = [\"driver\", \"a\"]",
            &[("a/Book.java", "class Book {}")],
            "would both be Book.java",
        ),
        (SETTINGS, &[("driver/old/Copy.java", BOOK)], "Book is given twice"),
        ("\nprovided = [\"a\"]", &[("a/data.txt", "1")], "holds no source"),
    ];
    for (settings, files, says) in cases {
        let project =
            course(settings, &[&PROVIDED, files, &[("class/ada/Shelf.java", SHELF)]].concat());
        project.run(&["grade", "class"]).exits(2).says("grader.toml:5:1:").says(says);
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_mistake_that_shows_only_with_a_submission_withholds_its_mark() {
    let problem =
        |id: &str, settings: &str| format!("[problems.{id}]\nsuite = \"suite\"\n{settings}\n");
    let driven =
        |id: &str| problem(id, &format!("main = \"Driver\"\nprovided = [\"{id}\", \"Book.java\"]"));
    let settings = [
        "main = \"Shelf\"\nprovided = [\"Driver.java\", \"Book.java\"]\n".to_owned(),
        driven("syntax"),
        driven("import"),
        driven("typo") + "reference = \"Shelf.java\"\n",
        problem("skeleton", "main = \"Driver\"\nprovided = [\"Driver.java\", \"skeleton\"]"),
        problem("library", "main = \"Driver\"\nlibraries = [\"Driver.java\"]"),
    ];
    let project = course(
        &settings.concat(),
        &[
            ("Driver.java", DRIVER),
            ("Book.java", BOOK),
            ("Shelf.java", SHELF),
            ("syntax/Driver.java", &DRIVER.replace("size();", "size()")),
            ("import/Driver.java", &DRIVER.replace("import java.util.*;", "")),
            ("typo/Driver.java", &DRIVER.replace("size()", "sise()")),
            ("skeleton/Shelf.java", SKELETON),
        ],
    );
    let says = "';' expected|class Scanner|own solution does not compile|looks unfinished|under `provided` instead";
    let work = [("Shelf.java", SHELF), ("Book.java", BOOK)];
    assert_class(&project, &[("ada", &work, &["needs-attention"; 6].join(" "), says)]);
}

#[test]
fn libraries_that_use_a_students_class_get_one_line() {
    let project = course("main = \"Sum\"\nlibraries = [\"driver\"]", &PROVIDED);
    let says = "without Shelf; if students write that, list the code that uses it under `provided`|!error:";
    assert_class(
        &project,
        &[("ada", &[("Sum.java", &java_printing("Sum", "a + b"))], "grader-fault", says)],
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn each_problem_has_its_own_driver_or_interface() {
    let settings = format!(
        "{SETTINGS}\n[problems.rack]\nsuite = \"suite\"\nmain = \"Driver\"\nprovided = [\"rack\", \"driver/Book.java\"]\n\
         [problems.own]\nsuite = \"suite\"\nmain = \"Sum\"\nprovided = [\"Adder.java\"]"
    );
    let adder = "public interface Adder { static int of(int a, int b) { return Help.add(a, b); } }";
    let rack_driver = &DRIVER.replace("Shelf", "Rack");
    let project = course(
        &settings,
        &[PROVIDED[0], PROVIDED[1], ("rack/Driver.java", rack_driver), ("Adder.java", adder)],
    );
    let sum = &format!("package own;\n{}", java_printing("Sum", "Adder.of(a, b)"));
    let help = "package own; class Help { static int add(int a, int b) { return a + b; } }";
    let rack = &SHELF.replace("Shelf", "Rack");
    assert_class(
        &project,
        &[
            (
                "all",
                &[
                    ("Shelf.java", SHELF),
                    ("Rack.java", rack),
                    ("own/Sum.java", sum),
                    ("own/Help.java", help),
                ],
                "4 4 4",
                "!Left out",
            ),
            (
                "one",
                &[("Rack.java", rack), ("Driver.java", rack_driver), ("Book.java", BOOK)],
                "missing 4 missing",
                "!Left out|!edited",
            ),
        ],
    );
}

#[test]
fn a_pack_has_the_visible_code_and_leaves_out_what_needs_the_hidden() {
    let secret =
        "[problems.secret]\nsuite = \"suite\"\nprovided = [{ path = \"secret\", hidden = true }]";
    let hidden = &DRIVER.replace("Book", "Tome").replace("SECRET", "UNSEEN");
    let files =
        [PROVIDED[0], PROVIDED[1], ("secret/Driver.java", hidden), ("solution/Shelf.java", SHELF)];
    let project = course(&format!("{SETTINGS}\nreference = \"solution\"\n{secret}"), &files);
    project
        .run(&["pack", "--output", "pack"])
        .exits(0)
        .says("secret is left out, because it needs hidden");
    assert_eq!(project.read("pack/provided/sum/Driver.java"), DRIVER);
    for file in walkdir::WalkDir::new(project.path("pack")).into_iter().flatten() {
        let text = std::fs::read_to_string(file.path()).unwrap_or_default();
        assert!(!text.contains("UNSEEN") && !text.contains("int size()"), "{file:?}");
    }
    project.write("pack/Shelf.java", SHELF);
    let mut check = project.command(&["check", "--json"]);
    let checked = crate::common::Ran::of(check.current_dir(project.path("pack"))).exits(0).json();
    assert_eq!(checked["students"][0]["problems"][0]["sources"], serde_json::json!(["Shelf.java"]));

    let leak = "[problems.next]\nsuite = \"suite\"\nmain = \"Next\"\nprovided = [\"copy\"]\n";
    project
        .write("grader.toml", project.read("grader.toml") + leak)
        .write("copy/Shelf.java", SHELF);
    project.run(&["pack", "--output", "other"]).exits(2).says("a pack would hand out Shelf.java");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn the_reference_and_known_solutions_are_built_with_the_driver_and_other_tools_are_not() {
    let settings = format!(
        "{SETTINGS}\nreference = \"known/right/one\"\nsolutions = \"known\"\ngenerator = \"make\""
    );
    let generator = &java("Driver", "System.out.println(args[0] + \" 7\");");
    let wrong = &SHELF.replace("+=", "=");
    let files = [
        PROVIDED[0],
        PROVIDED[1],
        ("known/right/one/Shelf.java", SHELF),
        ("known/wrong/last/Shelf.java", wrong),
        ("make/Driver.java", generator),
    ];
    let project = course(&settings, &files);
    project.write("suite/new.in", "20 22\n");
    project.run(&["regen"]).exits(0);
    assert_eq!(project.read("suite/new.out"), "42\n");
    project.run(&["audit"]).exits(0);
    project.run(&["hunt", "known/wrong/last"]).exits(1).says("7");

    let before = assert_class(&project, &[("ada", &[("Shelf.java", SHELF)], "5", "")]);
    project.write("driver/Book.java", BOOK.replace("= pages", "= 0"));
    let after = assert_class(&project, &[("ada", &[], "0", "")]);
    assert_eq!(
        [&before, &after].map(|results| results["stats"]["tests_from_cache"].clone()),
        [0, 0]
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_mistake_that_shows_only_across_the_class_withholds_its_marks() {
    let settings = format!(
        "{SETTINGS}\n[problems.typo]\nsuite = \"suite\"\nprovided = [\"typo\"]\n\
         [problems.crash]\nsuite = \"suite\"\nprovided = [\"crash\"]\n"
    );
    let typo = &DRIVER.replace("size()", "sise()");
    let project = course(
        &settings,
        &[
            PROVIDED[0],
            PROVIDED[1],
            ("typo/Driver.java", typo),
            ("crash/Driver.java", &DRIVER.replace("Shelf();", "Shelf(); in.nextLine();")),
        ],
    );
    let books = ["+ 0", "* 1", "- 1"].map(|it| BOOK.replace("= pages", &format!("= pages {it}")));
    let files = books.each_ref().map(|book| [("Shelf.java", SHELF), ("Book.java", book)]);
    let says = "their own version of Book.java|no method sise()|crash in the provided code";
    let class = [("ada", 0), ("bob", 1), ("cy", 2)].map(|(id, at)| {
        (id, &files[at][..], "needs-attention needs-attention needs-attention", says)
    });
    assert_class(&project, &class);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_driver_that_is_forgotten_or_never_run_withholds_the_classs_marks() {
    let main = "public static void main(String[] a) { System.out.println(\"ok\"); } int n;";
    let self_testing = &SHELF.replace("int n;", main);
    let beside = "main = \"Driver\"\n[problems.other]\nsuite = \"suite\"\nmain = \"Sum\"";
    let sum = &java_printing("Sum", "a + b");
    for (settings, shelf, status, says) in [
        ("main = \"Driver\"", SHELF, "needs-attention", "add it to `provided`"),
        ("main = \"Driver\"", self_testing, "needs-attention", "add it to `provided`"),
        (beside, SHELF, "needs-attention 4", "add it to `provided`"),
        (&SETTINGS.replace("Driver", "Shelf"), self_testing, "needs-attention", "Driver calls"),
    ] {
        let files = [("Shelf.java", shelf), ("Book.java", BOOK), ("Sum.java", sum)];
        let files = &files[..if settings == beside { 3 } else { 2 }];
        let class = ["ada", "bob", "cy"].map(|id| (id, files, status, says));
        assert_class(&course(settings, &PROVIDED), &class);
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn one_student_who_has_the_forgotten_class_leaves_nobody_with_zero() {
    let sum = ("Sum.java", &*java_printing("Sum", "new Book(a + b).pages"));
    let lacking = |id| (id, std::slice::from_ref(&sum), "needs-attention", "lack Book");
    let whole = [sum, ("Book.java", BOOK)];
    let class = [lacking("ada"), lacking("bob"), lacking("cy"), ("dee", &whole, "4", "")];
    assert_class(&course("main = \"Sum\"", &[]), &class);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_hidden_driver_runs_on_gradescope_and_its_own_error_quotes_none_of_it() {
    let broken = &DRIVER.replace("size();", "size()");
    let hidden =
        |id: &str| format!("provided = [{{ path = \"{id}\", hidden = true }}, \"Book.java\"]\n");
    let settings = hidden("good") + "[problems.bad]\nsuite = \"suite\"\n" + &hidden("bad");
    let files = [("good/Driver.java", DRIVER), ("bad/Driver.java", broken), ("Book.java", BOOK)];
    let project = course(&settings, &files);
    assert_class(
        &project,
        &[("ada", &[("Shelf.java", SHELF)], "4 needs-attention", "Driver.java:8: error|!SECRET")],
    );
    project.run(&["check", "class/ada", "--json"]).says("set-up").never_says("SECRET");
    project.run(&["pack", "--output", "pack"]).exits(2).says("needs hidden provided code");

    project.write("stand-in", b"\x7fELF");
    project.run(&["gradescope", "--output", "a.zip", "--binary", "stand-in"]).exits(0);
    let zip = std::fs::File::open(project.path("a.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(project.path("zip")).unwrap();
    let run = "gradescope run class/ada --config zip/course/grader.toml --results out.json \
               --hidden-tests hidden";
    project.run(&run.split(' ').collect::<Vec<_>>());
    for file in ["out.json", "results/feedback/ada.txt", "results/feedback/ada.html"] {
        let text = project.read(file);
        assert!(text.contains("set-up") && !text.contains("SECRET"), "{text}");
    }
}
