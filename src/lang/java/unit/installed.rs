//! Each framework's jars on disk, written once for a whole class.

use std::ffi::OsString;
use std::io::{Cursor, Read, Write};
use std::sync::OnceLock;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::exec::{Command, Sandbox, Scratch};
use crate::lang::disk;
use crate::lang::java::archive::ClassArchive;
use crate::lang::java::class_path::ClassPath;
use crate::lang::java::diagnostics::JavacError;
use crate::lang::java::{JavaToolchain, flags, join_class_path, junit_jars};
use crate::lang::toolchain::Libraries;
use crate::prelude::*;
use crate::threads::Memo;

pub const MAIN_CLASS: &str = "grader.unit.Runner";

/// So one student's `check` makes none.
const STARTS_WITHOUT_ARCHIVE: usize = 4;

pub struct InstalledFrameworks {
    folder: OnceLock<Result<Scratch, Fault>>,
    by_libraries: Memo<Digest, Result<Arc<InstalledFramework>, Fault>>,
}

pub struct InstalledFramework {
    pub jars: ClassPath,
    /// The problem's other libraries.
    pub libraries: Arc<ClassPath>,
    /// Whether each package has each name.
    names: Memo<String, bool>,
    /// By the digest of the sources.
    errors_alone: Memo<Digest, Result<Arc<[JavacError]>, Fault>>,
    /// It halves a JVM's start.
    archive: ClassArchive,
}

impl InstalledFrameworks {
    pub fn new() -> Self {
        Self { folder: OnceLock::new(), by_libraries: Memo::new() }
    }

    /// Every resident compiler can read it, though it may be filled after that has started.
    pub fn folder(&self, sandbox: &Sandbox) -> Result<&Path, Fault> {
        let folder = self.folder.get_or_init(|| sandbox.scratch());
        folder.as_ref().map(Scratch::path).map_err(Fault::clone)
    }

    pub fn get(
        &self,
        java: &JavaToolchain,
        all: &Libraries,
    ) -> Result<Arc<InstalledFramework>, Fault> {
        self.by_libraries.get(&all.digest, || {
            let (jars, rest) = junit_jars::split(all);
            let folder = self.folder(&java.sandbox)?.join(all.digest.short());
            disk::make_folder(&folder)?;
            let write = |(number, jar): (usize, &Arc<[u8]>)| {
                let path = folder.join(format!("{number}.jar"));
                disk::write_file(&path, without_class_path(jar).as_deref().unwrap_or(jar))
                    .map(|()| path)
            };
            let jars =
                ClassPath::of_jars_at(jars.files.values().enumerate().map(write).try_collect()?);
            let libraries =
                Arc::new(crate::lang::java::libraries::compile(java, &rest.files, &jars)?);
            Ok(Arc::new(InstalledFramework {
                jars,
                libraries,
                names: Memo::new(),
                errors_alone: Memo::new(),
                archive: ClassArchive::default(),
            }))
        })
    }
}

impl InstalledFramework {
    /// What is wrong with the course's `sources` when no student's code is there.
    pub fn errors_alone(
        &self,
        java: &JavaToolchain,
        sources: &FileSet,
    ) -> Result<Arc<[JavacError]>, Fault> {
        self.errors_alone.get(&digest_files(sources), || {
            let (roots, every_error) =
                (sources.keys().cloned().collect_vec(), ["-Xmaxerrs", "5000"]);
            let compiled =
                java.compile_with(&every_error, sources, &roots, &[&self.jars, &self.libraries])?;
            Ok(compiled.err().map(|it| it.errors).unwrap_or_default().into())
        })
    }

    /// Whether any class in the package of `class` has, or uses, a member of this name.
    pub fn knows(&self, class: &str, name: &str) -> bool {
        let package =
            class.split('.').take_while(|it| it.starts_with(char::is_lowercase)).join("/");
        // As it stands among a class's constants.
        let constant = [&(name.len() as u16).to_be_bytes(), name.as_bytes()].concat();
        let is_in = |path: &PathBuf| {
            let mut jar = ZipArchive::new(std::fs::File::open(path).ok()?).ok()?;
            (0..jar.len()).find_map(|index| {
                let mut bytes = Vec::new();
                let entry = jar.by_index(index).ok();
                entry
                    .filter(|it| it.name_raw().starts_with(package.as_bytes()))?
                    .read_to_end(&mut bytes)
                    .ok()?;
                memchr::memmem::find(&bytes, &constant)
            })
        };
        self.names.get(&format!("{package} {name}"), || {
            self.jars.jars_on_disk().iter().find_map(is_in).is_some()
        })
    }

    /// A JVM that has the framework and our runner on its class path. `options` go before those.
    pub fn command(&self, java: &JavaToolchain, options: Vec<OsString>) -> Result<Command, Fault> {
        let mut command = self.plain_command(java, options)?;
        self.archive.add_to(&mut command, &java.sandbox, STARTS_WITHOUT_ARCHIVE, || {
            let options = vec![flags::QUICK_JIT.into(), "-Xmx256m".into()];
            let mut sample = self.plain_command(java, options).ok()?;
            sample.args.push("samples".into());
            Some(sample)
        });
        Ok(command)
    }

    fn plain_command(
        &self,
        java: &JavaToolchain,
        options: Vec<OsString>,
    ) -> Result<Command, Fault> {
        let helpers = java
            .helpers_jar()
            .ok_or_else(|| Fault::new("cannot write the test runner to the temporary folder"))?;
        let class_path = [std::slice::from_ref(helpers), self.jars.jars_on_disk()].concat();
        let usual = flags::every_jvm(java.jdk.release);
        let mut args: Vec<OsString> =
            usual.iter().chain(&flags::HELPER_JVM).map(Into::into).collect();
        args.extend(options);
        args.extend(["-cp".into(), join_class_path(&class_path)?, MAIN_CLASS.into()]);
        let readable = [java.readable(), &class_path].concat();
        Ok(Command { program: java.jdk.program("java"), args, readable, ..Command::default() })
    }
}

/// Debian's jars name others by their places on the system, which may hold another release.
/// `None` if this one names none.
fn without_class_path(jar: &[u8]) -> Option<Vec<u8>> {
    const MANIFEST: &str = "META-INF/MANIFEST.MF";
    let mut jar = ZipArchive::new(Cursor::new(jar)).ok()?;
    let manifest = std::io::read_to_string(jar.by_name(MANIFEST).ok()?).ok()?;
    manifest.find("\nClass-Path:")?;
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    copy.start_file(MANIFEST, SimpleFileOptions::default()).ok()?;
    copy.write_all(manifest.replace("\nClass-Path:", "\nUnused-Path:").as_bytes()).ok()?;
    for index in 0..jar.len() {
        let entry = jar.by_index_raw(index).ok()?;
        if entry.name_raw() != MANIFEST.as_bytes() {
            copy.raw_copy_file(entry).ok()?;
        }
    }
    Some(copy.finish().ok()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jar_brings_no_others_onto_the_class_path() {
        let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
        let manifest = "Manifest-Version: 1.0\r\nClass-Path: /usr/a.jar\r\nMulti-Release: true\r\n";
        for (name, text) in [("META-INF/MANIFEST.MF", manifest), ("a/B.class", "code")] {
            jar.start_file(name, SimpleFileOptions::default()).unwrap();
            jar.write_all(text.as_bytes()).unwrap();
        }
        let copy = without_class_path(&jar.finish().unwrap().into_inner()).unwrap();
        assert_eq!(without_class_path(&copy), None);
        let mut copy = ZipArchive::new(Cursor::new(copy)).unwrap();
        let [manifest, class] =
            [0, 1].map(|at| std::io::read_to_string(copy.by_index(at).unwrap()).unwrap());
        assert!(manifest.contains("Multi-Release: true") && class == "code");
    }
}
