//! Compiled classes and jars, in memory and, when a process needs them, on disk.

use std::io::{Cursor, Read};
use std::sync::OnceLock;

use crate::exec::{Sandbox, Scratch};
use crate::lang::disk;
use crate::prelude::*;

/// More than this is left in its jars, for a JVM to read.
const MOST_UNPACKED_BYTES: u64 = 16 << 20;

/// Class files by internal name, such as `shapes/Circle`.
pub type Classes = BTreeMap<String, Arc<[u8]>>;

/// Loose classes, then jars.
#[derive(Default)]
pub struct ClassPath {
    classes: FileSet,
    jars: FileSet,
    /// In place of those, jars that every compiler can read where they are.
    jars_on_disk: Vec<PathBuf>,
    on_disk: OnceLock<Result<(Scratch, Vec<PathBuf>), Fault>>,
    unpacked: OnceLock<Option<Classes>>,
}

impl ClassPath {
    pub fn new(classes: FileSet, jars: FileSet) -> Self {
        Self { classes, jars, ..Self::default() }
    }

    pub fn of_jars_at(jars_on_disk: Vec<PathBuf>) -> Self {
        Self { jars_on_disk, ..Self::default() }
    }

    pub fn jars_on_disk(&self) -> &[PathBuf] {
        &self.jars_on_disk
    }

    /// Its entries, written to scratch on first use.
    pub fn entries(&self, sandbox: &Sandbox) -> Result<&[PathBuf], Fault> {
        if self.classes.is_empty() && self.jars.is_empty() {
            return Ok(&self.jars_on_disk);
        }
        let written = self.on_disk.get_or_init(|| self.write(sandbox));
        written.as_ref().map(|(_, entries)| entries.as_slice()).map_err(Fault::clone)
    }

    fn write(&self, sandbox: &Sandbox) -> Result<(Scratch, Vec<PathBuf>), Fault> {
        let scratch = sandbox.scratch()?;
        let mut entries = vec![scratch.path().join("classes")];
        disk::write_all(&entries[0], &self.classes)?;
        // Numbered, because a jar's own name could hold the path separator.
        for (number, jar) in self.jars.values().enumerate() {
            let path = scratch.path().join(format!("{number}.jar"));
            disk::write_file(&path, jar)?;
            entries.push(path);
        }
        Ok((scratch, entries))
    }

    /// Every class, the first of each name winning. `None` if a jar is large, damaged, or more
    /// than a bag of classes.
    pub fn unpacked(&self) -> Option<&Classes> {
        let unpack = || {
            let mut classes: Classes = (self.classes.iter())
                .filter_map(|(path, bytes)| Some((class_name(path.as_str())?, bytes.clone())))
                .collect();
            let mut room = MOST_UNPACKED_BYTES;
            for jar in self.jars.values() {
                unpack_jar(jar, &mut classes, &mut room)?;
            }
            Some(classes)
        };
        self.unpacked.get_or_init(unpack).as_ref()
    }

    /// The internal name of every class.
    pub fn names(&self) -> Vec<String> {
        let loose = self.classes.keys().filter_map(|path| class_name(path.as_str()));
        let in_jars = (self.jars.values())
            .filter_map(|jar| zip::ZipArchive::new(Cursor::new(&jar[..])).ok())
            .flat_map(|jar| {
                jar.file_names().filter_map(|name| class_name(&name.ok()?)).collect::<Vec<_>>()
            });
        loose.chain(in_jars).collect()
    }
}

fn class_name(path: &str) -> Option<String> {
    path.strip_suffix(".class").map(str::to_owned)
}

fn unpack_jar(jar: &[u8], classes: &mut Classes, room: &mut u64) -> Option<()> {
    let mut jar = zip::ZipArchive::new(Cursor::new(jar)).ok()?;
    for index in 0..jar.len() {
        let entry = jar.by_index(index).ok()?;
        let path = entry.name().ok()?.into_owned();
        let is_manifest = path.eq_ignore_ascii_case("META-INF/MANIFEST.MF");
        if path.starts_with("META-INF/services/") {
            return None;
        }
        if !is_manifest && !path.ends_with(".class") {
            continue;
        }
        let mut bytes = Vec::new();
        entry.take(*room + 1).read_to_end(&mut bytes).ok()?;
        *room = room.checked_sub(bytes.len() as u64)?;
        match class_name(&path) {
            Some(name) => drop(classes.entry(name).or_insert_with(|| bytes.into())),
            None if changes_loading(&bytes) => return None,
            None => {}
        }
    }
    Some(())
}

fn changes_loading(manifest: &[u8]) -> bool {
    let manifest = String::from_utf8_lossy(manifest).to_lowercase();
    ["multi-release:", "sealed:", "-digest:"].iter().any(|key| manifest.contains(key))
}

pub fn is_jar(bytes: &[u8]) -> bool {
    zip::ZipArchive::new(Cursor::new(bytes)).is_ok()
}
