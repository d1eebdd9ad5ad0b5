//! Compiles and runs Java.

mod allowed;
mod archive;
mod bytecode;
mod class_file;
mod class_path;
mod copies;
mod diagnostics;
mod entries;
mod flags;
mod fresh;
mod guards;
mod helpers;
mod hints;
mod instance_mains;
mod javac;
mod jdk;
mod jdk_history;
mod junit;
mod junit_jars;
mod language;
mod launcher;
mod libraries;
mod misfit;
mod missing;
mod names;
mod newer_syntax;
mod other_jdks;
mod outline;
mod outside;
mod parsed;
mod parts;
mod profile;
mod project;
mod rejection;
mod release;
mod resident;
mod reuse;
mod runs;
mod shared_files;
mod shelf;
mod skeleton;
mod source_file;
mod splice;
mod survey;
mod unit;
mod uses;
mod warm;

use std::ffi::OsString;
use std::sync::{Mutex, OnceLock};

use class_path::ClassPath;
use helpers::Helpers;
use javac::Compilation;
use jdk::Jdk;
pub use language::Java;
use profile::JavaEntry;
use release::JavaRelease;
use resident::Compilers;
use reuse::Reusable;
use runs::{HeavyInputs, History};
use shared_files::RecentCompiles;
use shelf::Originals;
use warm::WarmJvms;

use super::compiling;
use super::disk::with_extension;
use super::file_names::FileNames;
use super::toolchain::{Executable, Libraries, Toolchain, ToolchainId};
use crate::exec::{Command, Sandbox};
use crate::prelude::*;
use crate::threads::{Memo, lock};

pub struct JavaToolchain {
    jdk: Jdk,
    release: JavaRelease,
    /// Compile and run with a new process every time.
    always_fresh: bool,
    compilers: Compilers,
    recent_compiles: RecentCompiles,
    /// Each problem's libraries, compiled once.
    libraries: Memo<Digest, Result<Arc<ClassPath>, Fault>>,
    frameworks: unit::InstalledFrameworks,
    warm_jvms: WarmJvms,
    heavy_inputs: HeavyInputs,
    originals: Originals,
    helpers: OnceLock<Option<Helpers>>,
    readable: OnceLock<Vec<PathBuf>>,
    counters: Mutex<Counters>,
    sandbox: Arc<Sandbox>,
}

/// How the Java work so far was done.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Counters {
    /// Resident compilers started.
    pub resident_compilers: u64,
    /// `javac` processes started, each for one program.
    pub plain_compiles: u64,
    /// Sources whose classes were taken from another program's compile.
    pub shared_sources: u64,
    /// Reusable JVMs used.
    pub warm_jvms: u64,
    /// Runs that a reusable JVM settled.
    pub warm_runs: u64,
    /// JVMs started for one run each.
    pub fresh_jvms: u64,
    /// JVMs started for unit tests.
    pub test_jvms: u64,
}

/// A compiled program with all that it runs on.
pub struct Application {
    java: Arc<JavaToolchain>,
    main_class: String,
    libraries: Arc<ClassPath>,
    own: ClassPath,
    names: FileNames,
    reusable: OnceLock<Option<Arc<Reusable>>>,
    history: History,
}

impl Application {
    fn reusable(&self) -> Option<&Arc<Reusable>> {
        let prepare = || {
            let class_path = [self.libraries.unpacked()?, self.own.unpacked()?];
            reuse::prepare(&self.main_class, &class_path, self.java.jdk.release).map(Arc::new)
        };
        self.reusable.get_or_init(prepare).as_ref()
    }
}

impl JavaToolchain {
    pub fn find(
        sandbox: Arc<Sandbox>,
        always_fresh: bool,
        settings: &LanguageSettings,
    ) -> Result<Self, Fault> {
        let jdk = Jdk::find()?;
        Ok(Self {
            release: JavaRelease::of(&jdk, settings)?,
            jdk,
            always_fresh,
            compilers: Compilers::default(),
            recent_compiles: RecentCompiles::default(),
            libraries: Memo::new(),
            frameworks: unit::InstalledFrameworks::new(),
            warm_jvms: WarmJvms::default(),
            heavy_inputs: HeavyInputs::default(),
            originals: Originals::new(),
            helpers: OnceLock::new(),
            readable: OnceLock::new(),
            counters: Mutex::default(),
            sandbox,
        })
    }

    fn class_path(&self, libraries: &Libraries) -> Result<Arc<ClassPath>, Fault> {
        self.libraries.get(&libraries.digest, || {
            libraries::compile(self, &libraries.files, &ClassPath::default()).map(Arc::new)
        })
    }

    fn compile(
        &self,
        sources: &FileSet,
        roots: &[RelPath],
        class_path: &[&ClassPath],
    ) -> Result<Compilation, Fault> {
        self.compile_with(&[], sources, roots, class_path)
    }

    /// The same, without compiling again what a recent program had too.
    fn compile_sharing(
        &self,
        sources: &FileSet,
        roots: &[RelPath],
        (libraries, digest): (&ClassPath, Digest),
    ) -> Result<Compilation, Fault> {
        let from_earlier = || {
            let shared = self.recent_compiles.shared_with(digest, sources)?;
            let (mut rest, mut own_roots) = (sources.clone(), roots.to_vec());
            rest.retain(|path, _| !shared.has(path));
            own_roots.retain(|path| !shared.has(path));
            own_roots.first()?;
            let (earlier, count) =
                (ClassPath::new(shared.classes(), FileSet::new()), shared.count());
            let own = self.compile(&rest, &own_roots, &[&earlier, libraries]).ok()?.ok()?;
            let classes = shared.joined_with(own, roots)?;
            self.count(|counters| counters.shared_sources += count as u64);
            Some(Ok(classes))
        };
        let compiled =
            from_earlier().map_or_else(|| self.compile(sources, roots, &[libraries]), Ok)?;
        Ok(compiled.inspect(|classes| self.recent_compiles.keep(digest, sources, classes)))
    }

    fn compile_with(
        &self,
        options: &[&str],
        sources: &FileSet,
        roots: &[RelPath],
        class_path: &[&ClassPath],
    ) -> Result<Compilation, Fault> {
        let release = self.release.javac_options();
        let options =
            &release.iter().map(String::as_str).chain(options.iter().copied()).collect_vec();
        if !self.always_fresh
            && let Some(compiled) =
                self.compilers.compile(self, options, sources, roots, class_path)
        {
            return Ok(compiled);
        }
        let mut entries = Vec::new();
        for part in class_path {
            entries.extend_from_slice(part.entries(&self.sandbox)?);
        }
        javac::compile(self, options, sources, roots, &entries)
    }

    fn helpers_jar(&self) -> Option<&PathBuf> {
        Some(&self.helpers.get_or_init(|| Helpers::install(&self.sandbox)).as_ref()?.jar)
    }

    /// A JVM that stays, on one of our helpers. `folder` is its last argument, to read.
    fn helper(
        &self,
        options: &[&str],
        main: &[&str],
        folder: &Path,
        limits: Limits,
    ) -> Option<Command> {
        let jar = self.helpers_jar()?;
        let usual = flags::every_jvm(self.jdk.release);
        let options = usual.iter().chain(&flags::HELPER_JVM).chain(options);
        let mut args: Vec<OsString> = options.map(Into::into).collect();
        args.extend(["-cp".into(), jar.into()]);
        args.extend(main.iter().map(Into::into).chain([folder.into()]));
        let mut readable = [self.readable(), std::slice::from_ref(jar)].concat();
        readable.push(folder.into());
        Some(Command {
            program: self.jdk.program("java"),
            args,
            readable,
            limits,
            ..Command::default()
        })
    }

    fn count(&self, change: impl FnOnce(&mut Counters)) {
        change(&mut lock(&self.counters));
    }

    /// What every JVM must be able to read.
    fn readable(&self) -> &[PathBuf] {
        self.readable.get_or_init(|| self.jdk.readable())
    }
}

impl Toolchain for JavaToolchain {
    fn identify(&self) -> ToolchainId {
        let release = self.release.javac_options();
        let usual = flags::every_jvm(self.jdk.release);
        let digest = Digest::builder("java")
            .field(self.jdk.digest)
            .value(&(usual, flags::JAVAC, flags::generous_stacks(), compiling::LIMITS))
            .value(&release)
            .finish();
        let version = ["javac", &self.jdk.version]
            .into_iter()
            .chain(release.iter().map(String::as_str))
            .join(" ");
        ToolchainId { version, digest }
    }

    fn expect_students(&self, students: usize) {
        self.warm_jvms.expect_students(students);
    }

    fn build(&self, program: &Program, libraries: &Libraries) -> Result<Build<FileSet>, Fault> {
        let JavaEntry::Java { compile: roots, main_class } = program.entry.read() else {
            return unit::build(self, program, libraries);
        };
        // A job that waits for the compiler leaves its core free.
        if !self.always_fresh {
            self.warm_jvms.start_early(self, self.compilers.would_wait());
        }
        let (digest, libraries) = (libraries.digest, self.class_path(libraries)?);
        let library_classes = libraries.names();
        let mut sources = with_extension(&program.files, "java");
        // A library's class is the one that will run, so a submitted copy is not compiled.
        let supplied: BTreeSet<_> =
            library_classes.iter().map(|class| format!("{class}.java")).collect();
        sources.retain(|path, _| roots.contains(path) || !supplied.contains(path.as_str()));
        let (jars, release) = (usable_jars(program), self.release);
        let compiled = match jars.is_empty() && !self.always_fresh {
            true => self.compile_sharing(&sources, &roots, (&libraries, digest))?,
            false => self.compile(
                &sources,
                &roots,
                &[&libraries, &ClassPath::new(FileSet::new(), jars)],
            )?,
        };
        Ok(match compiled {
            Ok(classes) => launcher::obstacle(&main_class, &libraries, &classes, release)
                .or_else(|| {
                    release.dropped_package(&self.jdk, &sources).map(BuildFailure::NeedsAttention)
                })
                .map_or(Ok(classes), Err),
            Err(why) => Err(rejection::explain(program, &sources, why, &library_classes, release)),
        })
    }

    fn install(
        self: Arc<Self>,
        program: &Program,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Box<dyn Executable>, Fault> {
        let main_class = match program.entry.read() {
            JavaEntry::Java { main_class, .. } => main_class,
            JavaEntry::Tests { package } => {
                return unit::install(self, program, package, built, libraries);
            }
        };
        Ok(Box::new(Application {
            main_class,
            libraries: self.class_path(libraries)?,
            own: ClassPath::new(built.clone(), usable_jars(program)),
            names: FileNames::of_bare_names(program),
            reusable: OnceLock::new(),
            history: History::default(),
            java: self,
        }))
    }

    fn counters(&self) -> Option<serde_json::Value> {
        Some(serde_json::json!(*lock(&self.counters)))
    }
}

/// A damaged jar would stop `javac` even if the program never used it.
fn usable_jars(program: &Program) -> FileSet {
    let mut jars = with_extension(&program.files, "jar");
    jars.retain(|_, jar| class_path::is_jar(jar));
    jars
}

fn join_class_path<'a>(entries: impl IntoIterator<Item = &'a PathBuf>) -> Result<OsString, Fault> {
    std::env::join_paths(entries).map_err(|cause| {
        Fault::new(format!("Java cannot use the temporary folder ({cause}); set TMPDIR to another"))
    })
}
