//! Building archives and folders from lists of files.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;

use crate::common::Project;

pub type Files = Vec<(String, Vec<u8>)>;

/// `files!["a.txt" => "text", name => bytes]`.
macro_rules! files {
    ($($path:expr => $content:expr),* $(,)?) => {
        vec![$(($path.to_string(), AsRef::<[u8]>::as_ref(&$content).to_vec())),*]
    };
}
pub(crate) use files;

pub fn write_all(project: &Project, folder: &str, files: &Files) {
    for (path, bytes) in files {
        project.write(&format!("{folder}/{path}"), bytes);
    }
}

pub fn zip(files: &Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Names are written as they are, even ones that a careful tool would refuse.
pub fn tar(files: &Files) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        tar.append(&tar_header(path, bytes.len() as u64), &bytes[..]).unwrap();
    }
    tar.into_inner().unwrap()
}

pub fn tar_header(path: &str, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
    header.set_size(size);
    header.set_cksum();
    header
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

pub fn seven_z(files: &Files, password: Option<&str>) -> Vec<u8> {
    use sevenz_rust2::encoder_options::{AesEncoderOptions, Lzma2Options};
    let mut archive = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    let encryption = password.map(|password| AesEncoderOptions::new(password.into()).into());
    let compression = Lzma2Options::from_level(1).into();
    archive.set_content_methods(encryption.into_iter().chain([compression]).collect());
    for (path, bytes) in files {
        let entry = sevenz_rust2::ArchiveEntry::new_file(path);
        archive.push_archive_entry(entry, Some(&bytes[..])).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// `bytes` with `old` replaced by `new`, of the same length, wherever it occurs.
pub fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    for at in memchr::memmem::find_iter(&bytes.clone(), old) {
        bytes[at..at + new.len()].copy_from_slice(new);
    }
    bytes
}

/// Every path below `folder`, with the bytes of each ordinary file.
pub fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    (walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap))
        .map(|entry| {
            let bytes = entry.file_type().is_file().then(|| std::fs::read(entry.path()).unwrap());
            (entry.into_path(), bytes)
        })
        .collect()
}
