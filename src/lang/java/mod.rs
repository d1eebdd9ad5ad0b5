//! Compiles and runs Java.

mod allowed;
mod bytecode;
mod class_file;
mod class_path;
mod flags;
mod fresh;
mod helpers;
mod javac;
mod jdk;
mod libraries;
mod missing;
mod resident;
mod reuse;
mod runs;
mod warm;
mod wire;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use class_path::ClassPath;
use helpers::Helpers;
use javac::{Compiled, SOURCES};
use jdk::Jdk;
pub use libraries::Libraries;
use resident::Compilers;
use reuse::Reusable;
pub use runs::Runs;
use runs::{HeavyInputs, History};
use wire::Channel;

use super::file_names::FileNames;
use super::workspace::with_extension;
use super::{Build, Counters, ToolchainId, compiling};
use crate::error::Fault;
use crate::exec::{Command, Sandbox};
use crate::model::{Digest, FileSet, Limits, Program, RelPath};
use crate::threads::lock;

pub struct Java {
    jdk: Jdk,
    /// Compile and run with a new process every time.
    fresh_jvm: bool,
    compilers: Compilers,
    heavy_inputs: HeavyInputs,
    helpers: OnceLock<Option<Helpers>>,
    readable: OnceLock<Vec<PathBuf>>,
    counters: Mutex<Counters>,
    sandbox: Arc<Sandbox>,
}

/// A compiled program with all that it runs on.
pub struct Application {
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
            reuse::prepare(&self.main_class, &class_path).map(Arc::new)
        };
        self.reusable.get_or_init(prepare).as_ref()
    }
}

impl Java {
    pub fn find(sandbox: Arc<Sandbox>, fresh_jvm: bool) -> Result<Self, Fault> {
        Ok(Self {
            jdk: Jdk::find()?,
            fresh_jvm,
            compilers: Compilers::default(),
            heavy_inputs: HeavyInputs::default(),
            helpers: OnceLock::new(),
            readable: OnceLock::new(),
            counters: Mutex::default(),
            sandbox,
        })
    }

    pub fn identify(&self) -> ToolchainId {
        let digest = Digest::builder("java")
            .field(self.jdk.digest)
            .value(&(flags::EVERY_JVM, flags::JAVAC, flags::generous_stacks(), compiling::LIMITS))
            .finish();
        ToolchainId { version: format!("javac {}", self.jdk.version), digest }
    }

    pub fn build(
        &self,
        program: &Program,
        roots: &[RelPath],
        libraries: &Libraries,
    ) -> Result<Build, Fault> {
        let libraries = libraries.class_path(self)?;
        let library_classes = libraries.names();
        let mut sources = with_extension(&program.files, "java");
        // A library's class is the one that will run, so a submitted copy is not compiled.
        let supplied: BTreeSet<_> =
            library_classes.iter().map(|class| format!("{class}.java")).collect();
        sources.retain(|path, _| roots.contains(path) || !supplied.contains(path.as_str()));
        let jars = ClassPath::new(FileSet::new(), usable_jars(program));
        let message = match self.compile(&sources, roots, &[&libraries, &jars])? {
            Compiled::Classes(classes) => return Ok(Build::Built(classes)),
            Compiled::Rejected(message) => message,
        };
        if message.lines().any(|line| line.trim_start().starts_with("class file has wrong version"))
        {
            let jdk = &self.jdk.version;
            let why = format!(
                "A jar that it uses was built for a later Java than {jdk}; grade with a newer JDK."
            );
            return Ok(Build::NeedsAttention(why));
        }
        let known = missing::Known {
            library_classes: &library_classes,
            sources: &sources,
            folder: SOURCES,
        };
        if let Some(reason) = missing::explain(&message, &known) {
            return Ok(Build::NeedsAttention(reason));
        }
        let names = FileNames::of_paths(program, |path| Some(format!("{SOURCES}/{path}")));
        Ok(Build::Failed(names.restore_text(message.trim_end())))
    }

    pub fn install(
        &self,
        program: &Program,
        main_class: &str,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Application, Fault> {
        Ok(Application {
            main_class: main_class.to_owned(),
            libraries: libraries.class_path(self)?,
            own: ClassPath::new(built.clone(), usable_jars(program)),
            names: FileNames::of_bare_names(program),
            reusable: OnceLock::new(),
            history: History::default(),
        })
    }

    pub fn counters(&self) -> Counters {
        *lock(&self.counters)
    }

    fn compile(
        &self,
        sources: &FileSet,
        roots: &[RelPath],
        class_path: &[&ClassPath],
    ) -> Result<Compiled, Fault> {
        if !self.fresh_jvm
            && let Some(compiled) = self.compilers.compile(self, sources, roots, class_path)
        {
            return Ok(compiled);
        }
        let mut entries = Vec::new();
        for part in class_path {
            entries.extend_from_slice(part.entries(&self.sandbox)?);
        }
        javac::compile(self, sources, roots, &entries)
    }

    /// Starts a JVM that stays, on one of our helpers.
    fn start_helper(&self, options: &[&str], main: &[&str], limits: Limits) -> Option<Channel> {
        let jar = &self.helpers.get_or_init(|| Helpers::install(&self.sandbox)).as_ref()?.jar;
        let options = flags::EVERY_JVM.iter().chain(&flags::HELPER_JVM).chain(options);
        let mut args: Vec<OsString> = options.map(Into::into).collect();
        args.extend(["-cp".into(), jar.into()]);
        args.extend(main.iter().map(Into::into));
        let command = Command {
            program: self.jdk.program("java"),
            args,
            readable: [self.readable(), std::slice::from_ref(jar)].concat(),
            limits,
            ..Command::default()
        };
        self.sandbox.spawn(&command).ok().map(Channel::new)
    }

    fn count(&self, change: impl FnOnce(&mut Counters)) {
        change(&mut lock(&self.counters));
    }

    /// What every JVM must be able to read.
    fn readable(&self) -> &[PathBuf] {
        self.readable.get_or_init(|| self.jdk.readable())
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
