//! Our own classes for the warm JVM: compiled once, kept in the cache, and copied to scratch.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Java;
use super::javac::Compiled;
use crate::exec::Scratch;
use crate::lang::workspace;
use crate::model::{Digest, FileSet, RelPath, digest_files};
use crate::store::atomic;

/// Each with the first JDK that can compile it.
const SOURCES: [(&str, &str, u32); 5] = [
    ("Attempt.java", include_str!("helpers/Attempt.java"), 11),
    ("Hooks.java", include_str!("helpers/Hooks.java"), 11),
    ("RecordHooks.java", include_str!("helpers/RecordHooks.java"), 16),
    ("Usage.java", include_str!("helpers/Usage.java"), 11),
    ("Worker.java", include_str!("helpers/Worker.java"), 11),
];

pub struct WorkerJar {
    pub path: PathBuf,
    _folder: Scratch,
}

impl WorkerJar {
    /// `None` leaves every run to a fresh JVM.
    pub fn prepare(java: &Java) -> Option<Self> {
        let sources: FileSet = (SOURCES.iter())
            .filter(|(_, _, since)| java.jdk.release >= *since)
            .filter_map(|(name, text, _)| Some((RelPath::new(name)?, text.as_bytes().into())))
            .collect();
        let key = Digest::builder("worker")
            .field(java.identify().digest)
            .field(digest_files(&sources))
            .finish();
        let kept = java.support.join(format!("worker-{}", key.short()));
        let jar = match read_sealed(&kept) {
            Some(jar) => jar,
            None => {
                let jar = compile(java, &sources)?;
                // An unwritable cache only means compiling again next time.
                let _ = atomic::write(&kept, [Digest::of(&jar).as_ref(), &jar].concat());
                jar
            }
        };
        let folder = java.sandbox.scratch().ok()?;
        let path = folder.path().join("worker.jar");
        workspace::write_file(&path, &jar).ok()?;
        Some(Self { path, _folder: folder })
    }
}

/// The contents of a file that begins with their hash.
fn read_sealed(path: &Path) -> Option<Vec<u8>> {
    let bytes = std::fs::read(path).ok()?;
    let (seal, contents) = bytes.split_at_checked(size_of::<Digest>())?;
    (Digest::of(contents).as_ref() == seal).then(|| contents.to_vec())
}

fn compile(java: &Java, sources: &FileSet) -> Option<Vec<u8>> {
    let roots: Vec<_> = sources.keys().cloned().collect();
    let Ok(Compiled::Classes(classes)) = java.compile(sources, &roots, &[]) else { return None };
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (path, bytes) in &classes {
        jar.start_file(path.as_str(), stored).ok()?;
        jar.write_all(bytes).ok()?;
    }
    Some(jar.finish().ok()?.into_inner())
}
