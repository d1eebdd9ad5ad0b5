//! Builds Rust programs with `rustc` or Cargo.

/// Ends the function with the failure of a build, if it is one.
macro_rules! built {
    ($build:expr) => {
        match $build? {
            Ok(built) => built,
            Err(why) => return Ok(Err(why)),
        }
    };
}

mod binary;
mod cargo;
mod crates;
mod flags;
mod gaps;
mod hints;
mod installation;
mod language;
mod lints;
mod manifest;
mod misfit;
mod outline;
mod overlay;
mod package;
mod profile;
mod project;
mod quick;
mod quick_link;
mod secrecy;
mod sensitive;
mod site;
mod style_package;
mod survey;
mod test_plan;
mod transcript;
mod unit;
mod vendored;
mod with_provided;

use std::ffi::OsString;
use std::sync::OnceLock;

use binary::{Binary, BinaryStart};
use crates::{CrateStore, Externs};
use flags::{BuildPurpose, Lints};
use installation::Installation;
pub use language::Rust;
use package::PackageSettings;
use profile::RustEntry;
use quick_link::QuickLink;
use site::{CompilerRun, RustcSite};
pub use transcript::{RustcMessage, Transcript};

use super::compiling;
use super::disk::as_argument;
use super::toolchain::{Executable, Libraries, QuickBuild, Toolchain, ToolchainId};
use crate::exec::{Command, Exchange, Sandbox, SiteUse};
use crate::prelude::*;
use crate::threads::Memo;

/// Tried in turn for a program that has no manifest to name one.
const EDITIONS: [&str; 2] = ["2021", "2024"];

struct RustToolchain {
    sandbox: Arc<Sandbox>,
    installation: Installation,
    /// By edition.
    denied_lints: Memo<String, Result<Arc<BTreeSet<String>>, Fault>>,
    /// By the digest of a problem's libraries.
    crate_stores: Memo<Digest, Arc<CrateStore>>,
    /// No program gets a quick build, and no test is forked.
    always_fresh: bool,
    quick_link: OnceLock<QuickLink>,
}

/// One crate for `rustc` to compile.
struct RustcRequest<'a> {
    root: &'a RelPath,
    edition: &'a str,
    /// Its name in the site.
    product: &'a str,
    args: Vec<String>,
    env: Vec<(String, OsString)>,
    externs: &'a Externs,
    purpose: BuildPurpose,
}

impl Toolchain for RustToolchain {
    fn identify(&self) -> ToolchainId {
        let pins =
            (EDITIONS, self.flags(BuildPurpose::Program, Lints::AsWritten), compiling::LIMITS);
        let digest = Digest::builder("rust").field(self.installation.digest).value(&pins).finish();
        ToolchainId { version: self.installation.version.clone(), digest }
    }

    fn build(&self, program: &Program, libraries: &Libraries) -> Result<Build<FileSet>, Fault> {
        self.build_for(BuildPurpose::Program, program, libraries)
    }

    fn install(
        self: Arc<Self>,
        program: &Program,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Box<dyn Executable>, Fault> {
        self.install_as(BuildPurpose::Program, program, built, libraries)
    }

    fn quick_build(self: Arc<Self>, program: &Program, given: &Libraries) -> Option<QuickBuild> {
        quick::offer(self, program, given)
    }
}

impl RustToolchain {
    fn build_for(
        &self,
        of_a_program: BuildPurpose,
        program: &Program,
        libraries: &Libraries,
    ) -> Result<Build<FileSet>, Fault> {
        if let Some(why) = secrecy::could_read_hidden_code(program) {
            return Ok(Err(BuildFailure::NeedsAttention(why)));
        }
        match program.entry.read() {
            RustEntry::Rustc { root } => self.build_file(program, &root, libraries, of_a_program),
            RustEntry::Cargo { manifest, binary } => {
                self.build_package(program, &manifest, &binary, libraries, of_a_program)
            }
            RustEntry::Tests(plan) => {
                unit::build(self, program, &plan, libraries, unit::first_build(program))
            }
        }
    }

    fn install_as(
        self: Arc<Self>,
        of_a_program: BuildPurpose,
        program: &Program,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Box<dyn Executable>, Fault> {
        Ok(match program.entry.read() {
            RustEntry::Tests(plan) => {
                Box::new(unit::Harnesses::install(self, program, *plan, built, libraries)?)
            }
            _ => {
                let start = self.start_of(of_a_program, program, libraries);
                Box::new(Binary::install(self.sandbox.clone(), program, built, &start)?)
            }
        })
    }

    fn start_of(
        &self,
        purpose: BuildPurpose,
        program: &Program,
        libraries: &Libraries,
    ) -> BinaryStart {
        let Some(link) = self.link_for(purpose, program, libraries) else {
            return BinaryStart::default();
        };
        BinaryStart {
            may_give_up: purpose == BuildPurpose::QuickProgram,
            is_optimised: !purpose.is_quick(),
            shared_std: link.shared_std(purpose).map(Path::to_owned),
            may_fork: !self.always_fresh && sensitive::keeps_to_its_streams(program),
        }
    }

    /// A crate could use files, or bring an allocator that the shared library would not know of.
    fn link_for(
        &self,
        purpose: BuildPurpose,
        program: &Program,
        libraries: &Libraries,
    ) -> Option<&QuickLink> {
        let is_plain = || {
            purpose == BuildPurpose::Program
                && !self.always_fresh
                && !sensitive::could_notice_optimising(program)
                && sensitive::keeps_to_its_streams(program)
        };
        let prepare = || QuickLink::prepare(&self.sandbox, &self.installation);
        (libraries.crates.is_empty() && (purpose.is_quick() || is_plain()))
            .then(|| self.quick_link.get_or_init(prepare))
    }

    fn build_file(
        &self,
        program: &Program,
        root: &RelPath,
        libraries: &Libraries,
        purpose: BuildPurpose,
    ) -> Result<Build<FileSet>, Fault> {
        let externs = &built!(self.crates_for(program, &mut FileSet::new(), libraries, purpose));
        let site = RustcSite::new(&self.sandbox, SiteUse::Building, &program.files)?;
        let product = &binary::file_name("program");
        let attempt = |edition: &str| {
            let args = ["--crate-name=program", "--crate-type=bin"].map(String::from).to_vec();
            self.rustc(
                &site,
                &RustcRequest { root, edition, product, args, env: Vec::new(), externs, purpose },
            )
        };
        let [usual, later] = EDITIONS;
        let mut run = attempt(usual)?;
        // A compile that reached a limit would only reach it again.
        if let CompilerRun::Refused(_) = run
            && let built @ CompilerRun::Built(..) = attempt(later)?
        {
            run = built;
        }
        Ok(self
            .crates(libraries)
            .supplied
            .check(program, &run)
            .and_then(|()| site.build(run, program)))
    }

    fn build_package(
        &self,
        program: &Program,
        manifest: &RelPath,
        binary: &str,
        libraries: &Libraries,
        purpose: BuildPurpose,
    ) -> Result<Build<FileSet>, Fault> {
        let mut files = manifest::without_build_settings(&program.files);
        let externs = built!(self.crates_for(program, &mut files, libraries, purpose));
        let site = RustcSite::new(&self.sandbox, SiteUse::Once, &files)?;
        let product = format!("target/release/{}", binary::file_name(binary));
        let run = self.sparing_warnings(|lints| {
            let flags = [self.flags(purpose, lints), externs.flags.clone()].concat();
            let mut command = self.cargo(&site, &flags)?;
            command.readable.extend(externs.readable.clone());
            let fixed = "build --release --offline --quiet --jobs=1 --color=never \
                         --ignore-rust-version --message-format=json";
            command.args.extend(fixed.split(' ').map(Into::into));
            command.args.push(format!("--bin={binary}").into());
            command.args.push(format!("--manifest-path={manifest}").into());
            let execution = self.sandbox.run(&command, Exchange::default())?;
            site.outcome("cargo", &execution, Transcript::of_cargo(&execution), &product)
        })?;
        if let CompilerRun::Refused(transcript) = &run
            && transcript.errors().next().is_none()
        {
            if let Some(cause) = transcript.missing_crate().map(|cause| site.hidden_in(cause)) {
                let why = format!("The package needs a crate that it does not include ({cause}).");
                let why = why + " Builds have no network.";
                return Ok(Err(BuildFailure::NeedsAttention(why.into())));
            }
            // A compiler has no lints for an edition that is later than itself.
            if manifest::recent_editions(&program.files).any(|it| self.denied_in(&it).is_err()) {
                return Err(compiling::broke("cargo", &site.hidden_in(&transcript.for_people())));
            }
        }
        Ok(site.build(run, program))
    }

    /// A program that makes errors of its own warnings is built again without that. What `rustc`
    /// denies unasked still fails it, as on the student's machine.
    fn sparing_warnings(
        &self,
        compile: impl Fn(Lints) -> Result<CompilerRun, Fault>,
    ) -> Result<CompilerRun, Fault> {
        let is_denied = |message: &RustcMessage| match message.lint() {
            Some(lint) => self.denied_in(&message.edition).map(|all| Some(all.contains(lint))),
            None => Ok(None),
        };
        let first = compile(Lints::AsWritten)?;
        let CompilerRun::Refused(transcript) = &first else { return Ok(first) };
        let mut has_raised_a_lint = false;
        for error in transcript.errors() {
            has_raised_a_lint |= error.overrules_forbid() || is_denied(error)? == Some(false);
        }
        if !has_raised_a_lint {
            return Ok(first);
        }
        let (files, mut transcript) = match compile(Lints::OnlyWarn)? {
            CompilerRun::Built(files, transcript) => (Some(files), transcript),
            CompilerRun::Refused(transcript) => (None, transcript),
            limit => return Ok(limit),
        };
        for message in &mut transcript.messages {
            if is_denied(message)? == Some(true) {
                message.make_error();
            }
        }
        Ok(match files.filter(|_| transcript.errors().next().is_none()) {
            Some(files) => CompilerRun::Built(files, transcript),
            None => CompilerRun::Refused(transcript),
        })
    }

    fn denied_in(&self, edition: &str) -> Result<Arc<BTreeSet<String>>, Fault> {
        let ask = || lints::denied_by_default(&self.sandbox, &self.installation, edition);
        self.denied_lints.get(&edition.to_owned(), || ask().map(Arc::new))
    }

    fn flags(&self, purpose: BuildPurpose, lints: Lints) -> Vec<String> {
        flags::for_build(&self.installation.host, purpose, lints)
    }

    fn rustc(&self, site: &RustcSite, request: &RustcRequest<'_>) -> Result<CompilerRun, Fault> {
        let RustcRequest { root, edition, product, args, env, externs, purpose } = request;
        self.sparing_warnings(|lints| {
            let mut command = self.command(site, self.installation.rustc.clone())?;
            command.args.extend(["--error-format=json", "--edition", edition].map(Into::into));
            let flags = self.flags(*purpose, lints);
            command.args.extend(flags.iter().chain(args).chain(&externs.flags).map(Into::into));
            let output = site.root().join(product).into();
            command.args.extend(["-o".into(), output, "--".into(), as_argument(root)]);
            command.env.extend(env.clone());
            command.readable.extend(externs.readable.clone());
            let execution = site.run(&command)?;
            site.outcome("rustc", &execution, Transcript::of_rustc(&execution, edition), product)
        })
    }

    /// With no arguments yet. It keeps all that it writes in the site.
    fn cargo(&self, site: &RustcSite, flags: &[String]) -> Result<Command, Fault> {
        let mut command = self.command(site, self.installation.cargo()?)?;
        let settings: [(&str, OsString); 4] = [
            ("CARGO_HOME", site.root().join("home").into()),
            ("CARGO_TARGET_DIR", site.root().join("target").into()),
            ("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f").into()),
            ("RUSTC", self.installation.rustc.clone().into()),
        ];
        command.env.extend(settings.map(|(name, value)| (name.to_owned(), value)));
        Ok(command)
    }

    /// The course's crates that a program needs.
    fn crates_for(
        &self,
        program: &Program,
        files: &mut FileSet,
        libraries: &Libraries,
        purpose: BuildPurpose,
    ) -> Result<Build<Externs>, Fault> {
        if libraries.crates.is_empty() {
            return self.externs(program, libraries, Ok(Default::default()), purpose);
        }
        let declared = manifest::take_outside_crates(files);
        let manifests = files.iter().filter(|(path, _)| path.file_name() == gaps::MANIFEST);
        let own =
            manifests.filter_map(|(_, it)| PackageSettings::read(it).ok()?.library).collect_vec();
        let (own, declared) = (
            own.iter().map(String::as_str).collect_vec(),
            declared.iter().map(|(name, it)| (name, it)),
        );
        let needed = self.crates(libraries).supplied.needed_by(program, declared, &own);
        self.externs(program, libraries, needed, purpose)
    }

    fn command(&self, site: &RustcSite, program: PathBuf) -> Result<Command, Fault> {
        let (path, readable) = self.installation.surroundings()?;
        let mut command = Command {
            program,
            env: vec![("PATH".to_owned(), path)],
            readable,
            writable: vec![site.root()],
            folder: Some(site.sources()),
            limits: compiling::LIMITS,
            is_compiler: true,
            ..Command::default()
        };
        command.ask_for_huge_pages("MALLOC_CONF", "thp:always,narenas:1");
        Ok(command)
    }
}
