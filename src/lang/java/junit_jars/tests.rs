//! Made-up jars, which hold empty classes of the right names.

use std::io::{Cursor, Write};

use super::catalogue::{JUPITER, Kit, called_for};
use super::*;
use crate::lang::disk::write_file;

const JUPITER_TEST: &str = "import org.junit.jupiter.api.Test; class T { @Test void t() {} }";
const SHADED: &str = "org.junit.jupiter.params.shadow.Csv";

fn jar(classes: &[&str], release: u8) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for class in classes {
        let name = format!("{}.class", class.replace('.', "/"));
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&[0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 44 + release]).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each jar of Jupiter `5.minor`, with opentest4j: its group, name, version and bytes.
fn jupiter(minor: &str, release: u8) -> Vec<(&'static str, &'static str, String, Vec<u8>)> {
    let jars = JUPITER.members.iter().map(|member| {
        let (group, name) = member.artifacts[0].split_once(':').unwrap();
        let major = if group.ends_with("platform") { 1 } else { 5 };
        let shaded = Vec::from_iter(name.ends_with("params").then_some(SHADED));
        (group, name, format!("{major}.{minor}"), jar(&[member.classes, &shaded].concat(), release))
    });
    let opentest = jar(&["org.opentest4j.AssertionFailedError"], 8);
    jars.chain([("org.opentest4j", "opentest4j", "1.3.0".to_owned(), opentest)]).collect()
}

struct Machine(tempfile::TempDir);

impl Machine {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// All but the jars whose names end with `lacking`.
    fn with(self, place: &str, minor: &str, release: u8, lacking: &str) -> Self {
        for (group, name, version, bytes) in jupiter(minor, release) {
            let path = match place {
                "maven" => {
                    format!("{}/{name}/{version}/{name}-{version}.jar", group.replace('.', "/"))
                }
                "gradle" => format!("{group}/{name}/{version}/0a1b/{name}-{version}.jar"),
                _ if name == "opentest4j" => format!("{name}/{name}.jar"),
                _ => format!("junit5/{name}.jar"),
            };
            let path = self.0.path().join(place).join(path);
            if !name.ends_with(lacking) {
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                write_file(&path, &bytes).unwrap();
            }
        }
        self
    }

    fn names(&self, test: &str, given: FileSet) -> Result<Vec<String>, Fault> {
        let [maven, gradle, system] =
            ["maven", "gradle", "system"].map(|it| Some(self.0.path().join(it)));
        let tests = FileSet::from([file("T.java", test.into())]);
        let found = assemble(&tests, &Libraries::new(given), &Places { maven, gradle, system })?;
        Ok(found.files.keys().map(RelPath::to_string).collect())
    }

    fn first(&self, given: FileSet) -> String {
        self.names(JUPITER_TEST, given).unwrap().remove(0)
    }
}

fn file(name: &str, bytes: Vec<u8>) -> (RelPath, Arc<[u8]>) {
    (RelPath::new(name).unwrap(), bytes.into())
}

fn without_launcher(minor: &str) -> FileSet {
    let jars = jupiter(minor, 8).into_iter().filter(|it| !it.1.ends_with("launcher"));
    jars.map(|(_, name, version, bytes)| file(&format!("{name}-{version}.jar"), bytes)).collect()
}

fn kits(names: &[&str]) -> Vec<Kit> {
    called_for(&names.iter().map(|name| (*name).to_owned()).collect(), &[])
}

#[test]
fn the_newest_whole_set_is_taken_from_the_caches_before_the_system() {
    let machine = Machine::new().with("system", "12.0", 8, "-");
    assert_eq!(machine.first(FileSet::new()), ".framework/00-junit-jupiter-api.jar");
    let machine = machine.with("maven", "9.3", 8, "-").with("gradle", "10.2", 8, "-");
    let machine = machine.with("maven", "11.0", 8, "launcher").with("maven", "13.0-M1", 8, "-");
    assert_eq!(machine.first(FileSet::new()), ".framework/00-junit-jupiter-api-5.10.2.jar");
}

#[test]
fn a_set_for_a_newer_java_is_passed_over() {
    let machine = Machine::new().with("maven", "9.3", 8, "-").with("maven", "14.0", 99, "-");
    assert_eq!(machine.first(FileSet::new()), ".framework/00-junit-jupiter-api-5.9.3.jar");
}

#[test]
fn a_courses_partial_set_is_completed_with_its_own_version_or_replaced_whole() {
    let machine = Machine::new().with("maven", "10.2", 8, "-");
    let replaced = machine.names(JUPITER_TEST, without_launcher("4.2")).unwrap();
    assert!(replaced.len() == 7 && !replaced.concat().contains(".4.2"), "{replaced:?}");
    let machine = machine.with("gradle", "4.2", 8, "-");
    let completed = machine.names(JUPITER_TEST, without_launcher("4.2")).unwrap();
    assert_eq!(completed[0], ".framework/00-junit-jupiter-api-5.4.2.jar");
    assert_eq!(completed[6..], [".framework/06-junit-platform-launcher-1.4.2.jar"]);
}

#[test]
fn a_bundle_is_judged_by_its_classes_and_other_libraries_stay() {
    let classes = JUPITER.members.iter().flat_map(|member| member.classes).copied();
    let classes = classes.chain([SHADED, "org.opentest4j.AssertionFailedError"]).collect_vec();
    let given = |classes| {
        FileSet::from([file("all.jar", jar(classes, 8)), file("io.jar", jar(&["io.In"], 8))])
    };
    let names = Machine::new().names(JUPITER_TEST, given(&classes));
    assert_eq!(names.unwrap(), [".framework/00-all.jar", "io.jar"]);
    let Fault(why) = Machine::new().names(JUPITER_TEST, given(&classes[..4])).unwrap_err();
    assert!(why.starts_with("the unit tests need JUnit Jupiter, "), "{why}");
}

#[test]
fn a_junit_4_that_no_test_uses_still_needs_hamcrest() {
    let given = FileSet::from([file("junit.jar", jar(&["org.junit.runner.JUnitCore"], 8))]);
    let Fault(why) =
        Machine::new().with("maven", "9.3", 8, "-").names(JUPITER_TEST, given).unwrap_err();
    assert!(why.starts_with("the unit tests need Hamcrest, "), "{why}");
}

#[test]
fn the_command_suits_the_system() {
    let missing = kits(&["org.junit.Test"]);
    let command = |system| install::command(&missing, system);
    assert_eq!(command("ID=ubuntu\nID_LIKE=debian"), "sudo apt install junit4 libhamcrest-java");
    assert_eq!(command("ID_LIKE=\"rhel fedora\""), "sudo dnf install junit hamcrest");
    assert!(install::command(&[JUPITER], "ID=arch").starts_with("mvn dependency:get "));
}

#[test]
fn only_what_the_tests_name_is_called_for() {
    let names = |names| kits(names).iter().map(|kit| kit.name).join(", ");
    assert_eq!(names(&["org.junit", "org.junit.jupiter", "org.assertj"]), "JUnit Jupiter, AssertJ");
    assert_eq!(names(&["org.junit", "org.junit.*"]), "JUnit 4, Hamcrest");
    assert!(is_frameworks("org.junit.Assert") && !is_frameworks("org.junitx.Assert"));
}

#[test]
fn annotations_are_declared_only_where_nothing_else_declares_them() {
    let declared = |test: &str, given| Machine::new().names(test, given).unwrap();
    let unimported = "package a; class T { @GradedTest void t() {} }";
    assert_eq!(declared(unimported, FileSet::new()), [".declared/a/GradedTest.java"]);
    let own = FileSet::from([file("g.jar", jar(&["a.GradedTest"], 8))]);
    assert_eq!(declared(unimported, own), ["g.jar"]);
    let opened = "import com.spertus.jacquard.junittester.*; class T { @GradedTest void t() {} }";
    assert_eq!(
        declared(opened, FileSet::new()),
        [
            ".declared/com/spertus/jacquard/common/Visibility.java",
            ".declared/com/spertus/jacquard/junittester/GradedTest.java"
        ]
    );
}
