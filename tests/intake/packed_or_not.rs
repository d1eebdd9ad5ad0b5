//! The same files give the same result in a folder and in any archive.

#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::common::{Project, seeded};
use crate::packing::{files, zip};
use crate::{course, right};

#[derive(Debug, Clone)]
enum Item {
    File(Vec<u8>),
    Folder,
    Link(String),
}

type Work = Vec<(String, Item)>;

fn file(path: impl ToString, bytes: impl Into<Vec<u8>>) -> (String, Item) {
    (path.to_string(), Item::File(bytes.into()))
}

/// As the students `ID-folder`, `ID-zip` and `ID-tar`. The tar has them in the opposite order.
fn hand_in(project: &Project, id: &str, work: &Work) {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (path, item) in work {
        let place = project.path(&format!("class/{id}-folder/{path}"));
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        match item {
            Item::File(bytes) => {
                fs::write(place, bytes).unwrap();
                zip.start_file(path, stored).unwrap();
                zip.write_all(bytes).unwrap();
            }
            Item::Folder => {
                fs::create_dir_all(place).unwrap();
                zip.add_directory(path, stored).unwrap();
            }
            Item::Link(target) => {
                std::os::unix::fs::symlink(target, place).unwrap();
                zip.add_symlink(path, target, stored).unwrap();
            }
        }
    }
    project.write(&format!("class/{id}-zip.zip"), zip.finish().unwrap().into_inner());

    let mut tar = tar::Builder::new(Vec::new());
    for (path, item) in work.iter().rev() {
        let (kind, bytes) = match item {
            Item::File(bytes) => (tar::EntryType::Regular, &bytes[..]),
            Item::Folder => (tar::EntryType::Directory, &[][..]),
            Item::Link(_) => (tar::EntryType::Symlink, &[][..]),
        };
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(kind);
        header.set_size(bytes.len() as u64);
        match item {
            Item::Link(target) => tar.append_link(&mut header, path, target).unwrap(),
            _ => tar.append_data(&mut header, path, bytes).unwrap(),
        }
    }
    project.write(&format!("class/{id}-tar.tar"), tar.into_inner().unwrap());
}

/// Asserts that each student's forms agree, and gives their statuses.
fn graded_alike(project: &Project) -> BTreeMap<String, String> {
    project.grade("class");
    let record: Value = serde_json::from_str(&project.read("results/run.json")).unwrap();
    let mut first: BTreeMap<String, Value> = BTreeMap::new();
    for student in record["students"].as_array().unwrap() {
        let whole_id = student["identity"]["id"].as_str().unwrap();
        let notes = student["notes"].as_array().unwrap().iter();
        let notes = notes.filter(|note| !note.as_str().unwrap().contains("inside another archive"));
        // The digest covers the path and the bytes of every file that was kept.
        let result =
            json!([student["problems"][0]["status"], student["digest"], Vec::from_iter(notes)]);
        let id = whole_id.rsplit_once('-').unwrap().0;
        assert_eq!(*first.entry(id.to_owned()).or_insert(result.clone()), result, "{whole_id}");
    }
    first.into_iter().map(|(id, result)| (id, result[0].as_str().unwrap().to_owned())).collect()
}

fn any_work() -> impl Strategy<Value = Work> {
    let folders = [
        "",
        "lab/",
        "Lab/",
        "lab/src/",
        "caf\u{E9}/",
        "cafe\u{301}/",
        ".git/",
        "target/debug/",
        "__MACOSX/",
    ];
    let link = |target: &str| Item::Link(target.to_owned());
    let items = vec![
        file("Draft.java", "class Draft {}"),
        file("draft.java", "class Other {}"),
        file("data.txt", "1"),
        file("data.txt", "2"),
        file("empty.txt", ""),
        file("Draft.class", "x"),
        file("._Draft.java", "x"),
        file("report.pdf", "x"),
        file("inner.zip", zip(&files!["a/Inner.java" => "class Inner {}", ".DS_Store" => ""])),
        ("hollow".to_owned(), Item::Folder),
        (".idea".to_owned(), Item::Folder),
        ("Near.java".to_owned(), link("Draft.java")),
        ("Chain.java".to_owned(), link("./Near.java")),
        ("up.txt".to_owned(), link("../data.txt")),
        ("round".to_owned(), link("round")),
        ("out.txt".to_owned(), link("../../../../grader.toml")),
    ];
    let entry = (select(folders.to_vec()), select(items))
        .prop_map(|(folder, (name, item))| (format!("{folder}{name}"), item));
    prop::collection::vec(entry, 1..24)
        .prop_map(|work| Vec::from_iter(BTreeMap::from_iter(work)))
        .prop_shuffle()
}

#[test]
fn any_files_are_read_alike() {
    let (project, mut runner) = (course(""), TestRunner::new(seeded(1)));
    for number in 0..60 {
        hand_in(
            &project,
            &number.to_string(),
            &any_work().new_tree(&mut runner).unwrap().current(),
        );
    }
    assert_eq!(graded_alike(&project).len(), 60);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn limits_and_links_fall_alike() {
    let project = course("");
    let with_sum = |mut work: Work| {
        work.push(file("Sum.java", right()));
        work
    };
    let path_of =
        |length: usize| format!("{}{}", "folder789/".repeat(100), "x".repeat(length - 1000));
    let sizes = (0..36).map(|n| file(format!("data-{n}"), vec![0; (1 << 20) - n * 7 % 36]));
    for (id, work) in [
        ("deep-clutter", with_sum(vec![file(format!("node_modules/{}", path_of(1100)), "")])),
        (
            "linked",
            vec![file("real.txt", right()), ("Sum.java".into(), Item::Link("real.txt".into()))],
        ),
        ("longest", with_sum(vec![file(path_of(1024), "")])),
        ("longer", with_sum(vec![file(path_of(1025), "")])),
        ("no-room", with_sum(sizes.collect())),
    ] {
        hand_in(&project, id, &work);
    }
    let statuses = graded_alike(&project);
    let withheld = statuses.iter().filter(|(_, status)| *status != "graded");
    assert_eq!(Vec::from_iter(withheld.map(|(id, _)| id)), ["longer"]);
}

#[test]
fn a_hard_link_in_a_tar_is_the_file_itself() {
    let project = course("");
    let packed = |first: &str, second: &str| {
        let mut tar = crate::packing::tar(&files![first => right()]);
        let mut link = crate::packing::tar_header(second, 0);
        link.set_entry_type(tar::EntryType::Link);
        link.set_link_name(first).unwrap();
        link.set_cksum();
        tar.splice(tar.len() - 1024.., *link.as_bytes());
        tar
    };
    project.write("class/ann.tar", packed("lab/copy.txt", "lab/Sum.java"));
    crate::assert_class(&project.grade("class"), &[("ann", "right")]);
    project.write("class.tar", packed("ann/Sum.java", "bob/Sum.java"));
    let results = project.run(&["grade", "class.tar", "--afresh", "--json"]).exits(0).json();
    crate::assert_class(&results, &[("ann", "right"), ("bob", "right")]);
}
