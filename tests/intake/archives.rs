//! Archives of every kind, sound and not.

use crate::packing::{files, gzip, patched, seven_z, tar, tar_header, write_all, zip};
use crate::{assert_each, course, right};

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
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
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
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
        "cluttered.tar" => [tar_header(".git/x", 0).as_bytes().repeat(20_001), tar(&files!["Sum.java" => right()])].concat(),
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
            ("cluttered", "right", ""),
            ("deep", "needs-attention", "limit of 6 archives"),
            ("deep-enough", "right", "inner.zip"),
            ("huge", "needs-attention", "limit of 512 MiB"),
            ("long-source", "needs-attention", "limit of 32 MiB of source"),
            ("many", "needs-attention", "limit of 20000 files"),
        ],
    );
}

/// A tar header that says `size` bytes about the next file, and those bytes.
fn tar_extension(kind: tar::EntryType, size: usize) -> Vec<u8> {
    let mut header = tar_header("x", size as u64);
    header.set_entry_type(kind);
    header.set_cksum();
    [header.as_bytes(), &vec![b'a'; size][..]].concat()
}

/// A 7z with nothing in it but this header. Its checksums are never reached.
fn seven_z_of(header: &[u8]) -> Vec<u8> {
    let length = (header.len() as u64).to_le_bytes();
    [&b"7z\xBC\xAF\x27\x1C\0\x04"[..], &[1; 4], &[0; 8], &length, &[0; 4], header].concat()
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn limits_cover_headers_and_lists_of_files() {
    use tar::EntryType::{GNULongLink, GNULongName, GNUSparse, XGlobalHeader, XHeader};

    let project = course("");
    let plain = tar(&files!["Sum.java" => right()]);
    let after = |kind, size| [tar_extension(kind, size), plain.clone()].concat();
    let mut sparse = tar_header("holes", 0);
    sparse.set_entry_type(GNUSparse);
    sparse.as_gnu_mut().unwrap().set_is_extended(true);
    sparse.set_cksum();
    let mut more_holes = tar::GnuExtSparseHeader::new();
    more_holes.set_is_extended(true);
    let [million, gibibyte] = [&b"\xE0\x40\x42\x0F"[..], b"\xF0\0\0\0\x40"];
    // One block of one LZMA coder, with a dictionary and a size of 1 GiB.
    let block =
        [b"\x07\x0B\x01\0\x01\x23\x03\x01\x01\x05\x5D\0\0\0\x40\x0C", gibibyte, b"\0\0"].concat();
    let class = files![
        "7z-dictionary.7z" => seven_z_of(&[b"\x01\x04", &block[..]].concat()),
        "7z-files.7z" => seven_z_of(&[b"\x01\x05", million].concat()),
        "7z-header.7z" => seven_z_of(&[b"\x17", &block[..]].concat()),
        "global.tar" => after(XGlobalHeader, 2 << 20),
        "globals.tar" => [tar_extension(XGlobalHeader, 4096).repeat(300), plain.clone()].concat(),
        "link.tar" => after(GNULongLink, 2 << 20),
        "modest.tar" => after(XGlobalHeader, 4096),
        "name.tgz" => gzip(&after(GNULongName, 2 << 20)),
        "pax.tar" => after(XHeader, 2 << 20),
        "sparse.tar" => [&sparse.as_bytes()[..], &more_holes.as_bytes().repeat(3000)].concat(),
    ];
    write_all(&project, "class", &class);
    let header = "limit of 1 MiB in a file's header";
    assert_each(
        &project.grade("class"),
        &[
            ("7z-dictionary", "needs-attention", "limit of 256 MiB of memory"),
            ("7z-files", "needs-attention", "limit of 100000 files"),
            ("7z-header", "needs-attention", "limit of 32 MiB of names"),
            ("global", "needs-attention", header),
            ("globals", "needs-attention", header),
            ("link", "needs-attention", header),
            ("modest", "right", ""),
            ("name", "needs-attention", header),
            ("pax", "needs-attention", header),
            ("sparse", "needs-attention", header),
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
