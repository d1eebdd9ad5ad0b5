//! Archives of every kind, sound and not.

use crate::packing::{files, gzip, patched, seven_z, tar, tar_header, write_all, zip};
use crate::{assert_each, course, right};

#[test]
fn archives_are_known_by_content_and_a_bad_one_costs_only_its_student() {
    let project = course("");
    let plain = files!["Sum.java" => right()];
    let half = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    let mut encrypted = zip(&plain);
    let directory = memchr::memmem::find(&encrypted, b"PK\x01\x02").unwrap();
    encrypted[6] |= 1;
    encrypted[directory + 8] |= 1;
    let outside = project.path("escaped.txt");
    let class = files![
        "7z.7z" => seven_z(&plain, None),
        "7z-locked.7z" => seven_z(&plain, Some("secret")),
        "7z-short.7z" => half(seven_z(&plain, None)),
        "backslashes.zip" => patched(zip(&files!["lab#src#Sum.java" => right()]), b"lab#src#", b"lab\\src\\"),
        "climbing.tar" => tar(&files!["../../Sum.java" => right(), outside.display() => "x"]),
        "empty.zip" => "",
        "encrypted.zip" => encrypted,
        "legacy.zip" => patched(zip(&files!["caf#/Sum.java" => right()]), b"caf#", b"caf\x82"),
        "misnamed.zip" => gzip(&tar(&plain)),
        "nested.zip" => zip(&files!["inner.tgz" => gzip(&tar(&files!["last" => seven_z(&plain, None)]))]),
        "rar/lab.rar" => b"Rar!\x1A\x07\x01\0rest",
        "short.zip" => half(zip(&plain)),
        "tar-short.tar" => tar(&plain)[..600],
        "tgz.tar.gz" => gzip(&tar(&plain)),
        "tgz-short.tgz" => half(gzip(&tar(&plain))),
    ];
    write_all(&project, "class", &class);
    assert_each(
        &project.grade("class"),
        &[
            ("7z", "right", ""),
            ("7z-locked", "needs-attention", "7z-locked.7z is encrypted"),
            ("7z-short", "needs-attention", "cut short"),
            ("backslashes", "right", "wrapper folder lab was"),
            ("climbing", "right", "led out of their archive|../../Sum.java"),
            ("empty", "needs-attention", "empty.zip is empty"),
            ("encrypted", "needs-attention", "encrypted.zip is encrypted"),
            ("legacy", "right", "café"),
            ("misnamed", "right", ""),
            ("nested", "right", "another archive: inner.tgz and last"),
            ("rar", "needs-attention", "lab.rar is a rar archive|grader settle rar --patched"),
            ("short", "needs-attention", "cut short"),
            ("tar-short", "needs-attention", "cut short"),
            ("tgz", "right", ""),
            ("tgz-short", "needs-attention", "cut short"),
        ],
    );
    assert!(!outside.exists());
}

#[test]
fn each_limit_refuses_only_the_submission_that_is_over_it() {
    let project = course("");
    let nested = |depth| {
        (0..depth).fold(right().into_bytes(), |inner, level| {
            zip(&files![if level == 0 { "Sum.java" } else { "inner.zip" } => inner])
        })
    };
    let class = files![
        "big-data/Sum.java" => right(),
        "big-data/data.bin" => vec![0; 2 << 20],
        "deep.zip" => nested(7),
        "deep-enough.zip" => nested(6),
        "huge.tgz" => gzip(tar_header("zeros.bin", 1 << 40).as_bytes()),
        "long-source.tar" => tar_header("Sum.java", 33 << 20).as_bytes(),
        "many.tar" => tar_header("empty.txt", 0).as_bytes().repeat(20_001),
    ];
    write_all(&project, "class", &class);
    assert_each(
        &project.grade("class"),
        &[
            ("big-data", "right", "large files|data.bin"),
            ("deep", "needs-attention", "limit of 6 archives"),
            ("deep-enough", "right", "inner.zip"),
            ("huge", "needs-attention", "limit of 512 MiB"),
            ("long-source", "needs-attention", "limit of 32 MiB of source"),
            ("many", "needs-attention", "limit of 20000 files"),
        ],
    );
}

#[cfg(unix)]
#[test]
fn links_never_lead_out_and_pipes_are_never_opened() {
    use std::os::unix::fs::symlink;

    let project = course("");
    project.write("solution/Sum.java", right());
    let mut link = tar_header("Sum.java", 0);
    link.set_entry_type(tar::EntryType::Symlink);
    link.set_link_name_literal("../../solution/Sum.java").unwrap();
    link.set_cksum();
    let class = files![
        "inward/real.txt" => right(),
        "outward/notes.txt" => "",
        "packed.tar" => link.as_bytes(),
        "pipe/Sum.java" => right(),
    ];
    write_all(&project, "class", &class);
    symlink("real.txt", project.path("class/inward/Sum.java")).unwrap();
    symlink(project.path("solution/Sum.java"), project.path("class/outward/Sum.java")).unwrap();
    symlink(project.path("solution"), project.path("class/pipe/more")).unwrap();
    symlink("nowhere", project.path("class/pipe/dangling")).unwrap();
    symlink(project.path("solution"), project.path("class/whole")).unwrap();
    let made =
        std::process::Command::new("mkfifo").arg(project.path("class/pipe/Pipe.java")).status();
    assert!(made.unwrap().success());
    assert_each(
        &project.grade("class"),
        &[
            ("inward", "right", ""),
            ("outward", "needs-attention", "never followed: Sum.java"),
            ("packed", "needs-attention", "never followed: Sum.java"),
            ("pipe", "right", "Pipe.java, dangling and more"),
            ("whole", "needs-attention", "whole is a link"),
        ],
    );
}
