//! A compiler with a course's settings.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use super::binary::{CBinary, PLAIN, SANITIZED};
use super::build::{self, CBuild, Product};
use super::compiler::{CCompiler, ToolRun};
use super::options::{BuildOptions, Sanitizing};
use super::precompiled::PrecompiledHeaders;
use super::profile::Dialect;
use super::recipe::CRecipe;
use super::rejection::{self, FailedBuild};
use super::runtime::{self, CRuntime};
use super::shelf::CShelf;
use super::{make, messages};
use crate::exec::Sandbox;
use crate::lang::compiling;
use crate::lang::toolchain::{Executable, Libraries, Toolchain, ToolchainId};
use crate::prelude::*;
use crate::threads::Memo;

/// GCC's exit status for an error of its own.
const INTERNAL_ERROR: i32 = 4;

pub struct CToolchain {
    compiler: Arc<CCompiler>,
    options: BuildOptions,
    always_fresh: bool,
    runtime: OnceLock<Result<Arc<CRuntime>, Fault>>,
    headers: PrecompiledHeaders,
    /// By the libraries' digest.
    shelves: Memo<Digest, Result<Arc<CShelf>, Fault>>,
    /// By that, and whether it is with the sanitizers.
    trials: Memo<(Digest, bool), Result<(), Fault>>,
    forgiving: OnceLock<Option<Arc<dyn Toolchain>>>,
}

impl CToolchain {
    pub fn find(
        dialect: Dialect,
        sandbox: Arc<Sandbox>,
        always_fresh: bool,
        settings: &LanguageSettings,
    ) -> Result<Self, Fault> {
        let options = BuildOptions::of(dialect, settings);
        if options.sanitize.is_some() && !runtime::IS_SUPPORTED {
            return Err(Fault::new("`sanitize` works only on Linux; grade there, or take it out"));
        }
        Ok(Self::new(
            Arc::new(CCompiler::find(sandbox, &options, settings)?),
            options,
            always_fresh,
        ))
    }

    fn new(compiler: Arc<CCompiler>, options: BuildOptions, always_fresh: bool) -> Self {
        let (runtime, headers, forgiving) = Default::default();
        Self {
            compiler,
            options,
            always_fresh,
            runtime,
            headers,
            shelves: Memo::new(),
            trials: Memo::new(),
            forgiving,
        }
    }

    fn supplies(&self, libraries: &Libraries) -> Result<(Arc<CRuntime>, Arc<CShelf>), Fault> {
        let Self { compiler, options, .. } = self;
        let runtime = || Ok(Arc::new(CRuntime::new(compiler.sandbox.scratch()?)));
        let shelf = || CShelf::new(compiler, options, &libraries.files).map(Arc::new);
        Ok((
            self.runtime.get_or_init(runtime).clone()?,
            self.shelves.get(&libraries.digest, shelf)?,
        ))
    }

    /// A failure is the student's only if an empty program builds in the same way.
    fn try_settings(&self, build: CBuild<'_>, libraries: &Libraries) -> Result<(), Fault> {
        self.trials.get(&(libraries.digest, build.is_sanitized), || {
            let dialect = self.options.dialect;
            let (id, ending) = (dialect.profile().id, dialect.profile().extensions[0]);
            let path = RelPath::try_from(format!("empty.{ending}")).map_err(Fault)?;
            let source = format!("int main({}) {{ return 0; }}\n", dialect.pick("void", ""));
            let files = FileSet::from([(path.clone(), source.into_bytes().into())]);
            let recipe = &CRecipe {
                units: vec![(path, dialect)],
                main_returns_a_value: true,
                ..CRecipe::default()
            };
            let Err(run) = (CBuild { recipe, ..build }).product(&files)? else { return Ok(()) };
            let remedy = match build.is_sanitized {
                true => "install its sanitizers' runtime, or take `sanitize` out of",
                false => "install what it lacks, or correct",
            };
            let what = format!(
                "{} cannot build an empty program; {remedy} [languages.{id}]",
                self.compiler.name
            );
            ToolRun { stderr: messages::tidied(&run.stderr), ..run }.or_fault(&what).map(drop)
        })
    }

    fn product(
        &self,
        build: CBuild<'_>,
        program: &Program,
        libraries: &Libraries,
    ) -> Result<Build<Arc<[u8]>>, Fault> {
        let product: Option<Product> = match &build.recipe.makefile {
            Some(makefile) => make::product(build, program, makefile)?,
            None => Some(build.product(&program.files)?),
        };
        let run = match product {
            Some(Ok(bytes)) => return Ok(Ok(bytes)),
            Some(Err(run)) => run,
            None => return Ok(Err(unmade(build.recipe))),
        };
        self.try_settings(build, libraries)?;
        let (name, said) = (&self.compiler.name, &messages::tidied(&run.stderr));
        match run.status {
            Err(limit) => Ok(Err(BuildFailure::Rejected(limit, Vec::new()))),
            Ok(status)
                if status == INTERNAL_ERROR || messages::shows_a_breakdown(&run.stderr, name) =>
            {
                Err(compiling::broke(name, &messages::without_hidden(program, said)))
            }
            Ok(_) => Ok(Err(FailedBuild {
                program,
                recipe: build.recipe,
                libraries: &libraries.files,
                said,
            }
            .verdict())),
        }
    }
}

fn unmade(recipe: &CRecipe) -> BuildFailure {
    let what = format!(
        "The Makefile ran, but did not make exactly one program from {}. Have its first target make that program.",
        shown(recipe.units[0].0.as_str())
    );
    let remedy = "mend or remove the Makefile in a copy, and use `grader settle --patched`";
    BuildFailure::NeedsAttention(Explanation::new(what, Remedy::advising(remedy, PATCHED)))
}

impl Toolchain for CToolchain {
    fn identify(&self) -> ToolchainId {
        let digest = Digest::builder("c").field(self.compiler.digest).value(&self.options).finish();
        ToolchainId { version: self.compiler.version.clone(), digest }
    }

    fn build(&self, program: &Program, libraries: &Libraries) -> Result<Build<FileSet>, Fault> {
        if let Some(doubt) = rejection::snooping(program) {
            return Ok(Err(doubt));
        }
        let ((runtime, shelf), recipe) = (&self.supplies(libraries)?, &program.entry.read());
        let Self { compiler, options, headers, .. } = self;
        let build =
            CBuild { compiler, options, runtime, headers, shelf, recipe, is_sanitized: false };
        let named = |name, bytes| (RelPath::new(name).expect("it is a plain name"), bytes);
        let mut built = match self.product(build, program, libraries)? {
            Ok(bytes) => FileSet::from([named(PLAIN, bytes)]),
            Err(failure) => return Ok(Err(failure)),
        };
        let Some(mode) = options.sanitize else { return Ok(Ok(built)) };
        match self.product(CBuild { is_sanitized: true, ..build }, program, libraries)? {
            Ok(bytes) => built.extend([named(SANITIZED, bytes)]),
            Err(_) if mode == Sanitizing::Note => {}
            Err(failure) => {
                let what = format!(
                    "The program compiles, but not with the sanitizers.\n{}\n",
                    excerpt(failure.to_string().as_bytes(), 12, 200).trim_end()
                );
                let why = Explanation::new(what, "mark it with `grader marks override`");
                return Ok(Err(BuildFailure::NeedsAttention(why)));
            }
        }
        Ok(Ok(built))
    }

    fn install(
        self: Arc<Self>,
        program: &Program,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Box<dyn Executable>, Fault> {
        let (runtime, shelf) = self.supplies(libraries)?;
        let is_preloaded = runtime::IS_SUPPORTED && !build::is_static(&self.options);
        let (compiler, sanitize) = (self.compiler.clone(), self.options.sanitize);
        Ok(Box::new(CBinary::install(
            compiler,
            (runtime, shelf),
            is_preloaded,
            self.always_fresh,
            sanitize,
            program,
            built,
        )?))
    }

    fn forgiving_warnings(&self) -> Option<Arc<dyn Toolchain>> {
        let toolchain =
            |options| Arc::new(Self::new(self.compiler.clone(), options, self.always_fresh)) as _;
        self.forgiving.get_or_init(|| self.options.forgiving().map(toolchain)).clone()
    }

    fn expect_students(&self, students: usize) {
        self.headers.expect_students(students);
    }

    fn counters(&self) -> Option<serde_json::Value> {
        let (runtime, mut counters) =
            (self.runtime.get().into_iter().flatten(), self.headers.counters());
        counters["forked_runs"] =
            runtime.map(|it| it.forked_runs.load(Relaxed)).sum::<usize>().into();
        Some(counters)
    }
}
