//! Whatever one test does to its data files, the next finds them clean.

use std::collections::HashSet;

use crate::common::java;
use crate::rig::Rig;
use crate::suite::{self, PASSED, assert_fates, case, find, problem};

const MEDDLE: (&str, &str) = ("rust/meddle.rs", include_str!("programs/meddle.rs"));
const ACTS: &str =
    "append overwrite truncate delete rename litter chmod touch forge map redirect read";

pub fn copies_are_clean(rig: &Rig) {
    rig.course.write("data/in/large.bin", vec![b'.'; 3 << 20]);
    rig.course.write("data/in/small.bin", [b'.'; 10]);
    rig.outside.write("victim/large.bin", "not yours");
    let victim = rig.outside.path("victim");
    // A second name counts as a second file.
    let too_much = ("resource-limit", "");
    let mut cases =
        vec![case("00-outgrow", "outgrow", too_much), case("01-link", "link", too_much)];
    for act in ACTS.split(' ') {
        let input = format!("{act} {}", victim.display());
        cases.push(case(&format!("{:02}-{act}", cases.len()), input, PASSED));
    }
    let readers = ["reader-1", "reader-2", "reader-3"];
    cases.extend(readers.map(|name| case(name, format!("identify {name}"), ("wrong-output", ""))));
    suite::write(rig, "files = [\"data\"]\ndisk_limit = 1", &[MEDDLE], &cases);

    let results = rig.run(&["grade", "class", "--json", "--jobs", "1"]).exits(0).json();
    let meddle = problem(&results, "rust");
    assert_fates(meddle, &cases);
    let copies = readers.map(|name| find(meddle, name)["difference"].to_string());
    assert!(copies[0].contains("inode"), "{meddle:#}");
    assert_eq!(HashSet::from(copies).len(), 1, "a file that was only read was copied again");
    assert_eq!(rig.outside.read("victim/large.bin"), "not yours");
    rig.assert_tidy();
}

/// Java's runs have no fork server.
pub fn copies_are_clean_in_new_sandboxes(rig: &Rig) {
    let body = "File file = new File(\"large.bin\");
        if (file.length() == 1 << 20) System.out.println(\"ok\");
        if (System.in.read() == 'w') new FileOutputStream(file).close();";
    rig.course.write("large.bin", vec![0; 1 << 20]);
    let cases = [case("1", "r", PASSED), case("2", "w", PASSED), case("3", "r again", PASSED)];
    let program = ("java/Main.java", &*java("Main", body));
    suite::write(rig, "files = [\"large.bin\"]", &[program], &cases);
    let ran = rig.run(&["grade", "class", "--json", "--jobs", "1", "--fresh-jvm"]);
    assert_fates(problem(&ran.exits(0).json(), "java"), &cases);
    rig.assert_tidy();
}
