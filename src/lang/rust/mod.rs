//! Builds Rust programs with `rustc` or Cargo.

mod binary;
mod cargo;
mod hints;
mod installation;
mod language;
mod manifest;
mod profile;
mod survey;

use std::ffi::OsString;

use binary::Binary;
use installation::Installation;
pub use language::Rust;
use profile::RustEntry;

use super::file_names::{FileNames, without_folder};
use super::toolchain::{Executable, Libraries, Toolchain, ToolchainId};
use super::{compiling, disk};
use crate::exec::{Command, Exchange, Sandbox, Scratch};
use crate::prelude::*;

/// Tried in turn for a program that has no manifest to name one.
const EDITIONS: [&str; 2] = ["2021", "2024"];

/// Every program is built alike: optimised, wrapping on overflow, and small enough to cache.
const FLAGS: [&str; 7] = [
    "-Copt-level=3",
    "-Ccodegen-units=1",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cdebuginfo=0",
    "-Cstrip=symbols",
    "-Awarnings",
];

/// What Cargo says, offline, about a dependency that is not in the submission.
const MISSING_CRATE: [&str; 5] = [
    "error: no matching package",
    "error: failed to get `",
    "error: failed to download",
    "error: failed to load source for dependency",
    "error: failed to select a version",
];

struct RustToolchain {
    sandbox: Arc<Sandbox>,
    installation: Installation,
}

impl Toolchain for RustToolchain {
    fn identify(&self) -> ToolchainId {
        let pins = (EDITIONS, FLAGS, compiling::LIMITS);
        let digest = Digest::builder("rust").field(self.installation.digest).value(&pins).finish();
        ToolchainId { version: self.installation.version.clone(), digest }
    }

    fn build(&self, program: &Program, _: &Libraries) -> Result<Build<FileSet>, Fault> {
        match program.entry.read() {
            RustEntry::Rustc { root } => self.build_file(program, &root),
            RustEntry::Cargo { manifest, binary } => {
                self.build_package(program, &manifest, &binary)
            }
        }
    }

    fn install(
        self: Arc<Self>,
        program: &Program,
        built: &FileSet,
        _: &Libraries,
    ) -> Result<Box<dyn Executable>, Fault> {
        Ok(Box::new(Binary::install(self.sandbox.clone(), file_names(program), built)?))
    }
}

impl RustToolchain {
    fn build_file(&self, program: &Program, root: &RelPath) -> Result<Build<FileSet>, Fault> {
        let site = Site::new(&self.sandbox, &program.files)?;
        let product = binary::file_name("program");
        let attempt = |edition: &str| {
            let mut command = self.command(&site, self.installation.rustc.clone())?;
            let plain = ["--crate-name=program", "--crate-type=bin", "--color=never", "--edition"];
            command.args.extend(plain.into_iter().chain([edition]).chain(FLAGS).map(Into::into));
            let output = site.root().join(&product).into();
            command.args.extend(["-o".into(), output, "--".into(), argument(root)]);
            self.compile("rustc", &command, &site, program, &product)
        };
        let [usual, later] = EDITIONS;
        match attempt(usual)? {
            // A compile that reached a limit would only reach it again.
            Err(BuildFailure::Rejected(message)) if message.starts_with("error") => {
                Ok(attempt(later)?.or(Err(BuildFailure::Rejected(message))))
            }
            build => Ok(build),
        }
    }

    fn build_package(
        &self,
        program: &Program,
        manifest: &RelPath,
        binary: &str,
    ) -> Result<Build<FileSet>, Fault> {
        let site = Site::new(&self.sandbox, &manifest::without_build_settings(&program.files))?;
        let mut command = self.command(&site, self.installation.cargo()?)?;
        let fixed =
            "build --release --offline --quiet --jobs=1 --color=never --ignore-rust-version";
        command.args.extend(fixed.split(' ').map(Into::into));
        command.args.push(format!("--bin={binary}").into());
        command.args.push(format!("--manifest-path={manifest}").into());
        let settings: [(&str, OsString); 4] = [
            ("CARGO_HOME", site.root().join("home").into()),
            ("CARGO_TARGET_DIR", site.root().join("target").into()),
            ("CARGO_ENCODED_RUSTFLAGS", FLAGS.join("\x1f").into()),
            ("RUSTC", self.installation.rustc.clone().into()),
        ];
        command.env.extend(settings.map(|(name, value)| (name.to_owned(), value)));
        let product = format!("target/release/{}", binary::file_name(binary));
        Ok(match self.compile("cargo", &command, &site, program, &product)? {
            Err(BuildFailure::Rejected(message))
                if MISSING_CRATE.iter().any(|sign| message.starts_with(sign)) =>
            {
                let cause = message.lines().next().unwrap_or("").trim_start_matches("error: ");
                let why = format!("The package needs a crate that it does not include ({cause}).");
                Err(BuildFailure::NeedsAttention((why + " Builds have no network.").into()))
            }
            build => build,
        })
    }

    fn command(&self, site: &Site, program: PathBuf) -> Result<Command, Fault> {
        let (path, readable) = self.installation.surroundings()?;
        Ok(Command {
            program,
            env: vec![("PATH".to_owned(), path)],
            readable,
            writable: vec![site.root()],
            folder: Some(site.sources()),
            limits: compiling::LIMITS,
            is_compiler: true,
            ..Command::default()
        })
    }

    fn compile(
        &self,
        compiler: &str,
        command: &Command,
        site: &Site,
        program: &Program,
        product: &str,
    ) -> Result<Build<FileSet>, Fault> {
        let execution = self.sandbox.run(command, Exchange::default())?;
        let message = String::from_utf8_lossy(&execution.stderr);
        let message = without_folder(&without_folder(&message, &site.sources()), &site.root());
        if binary::allocation_was_refused(&execution) {
            return Ok(Err(BuildFailure::Rejected(compiling::out_of_memory())));
        }
        if matches!(execution.ending, Ending::Exited(_)) && is_our_failure(&message) {
            return Err(compiling::broke(compiler, &message));
        }
        match compiling::exit_code(compiler, execution.ending)? {
            Err(limit) => Ok(Err(BuildFailure::Rejected(limit))),
            Ok(0) => {
                let missing = || Fault::new(format!("{compiler} succeeded but left no program"));
                let product = RelPath::new(product).ok_or_else(missing)?;
                let bytes = disk::read_product(&site.root(), &product)?.ok_or_else(missing)?;
                Ok(Ok(binary::as_built(bytes)))
            }
            Ok(_) if message.lines().any(|line| line.starts_with("error")) => {
                let message = repeatable(message.trim());
                Ok(Err(BuildFailure::Rejected(file_names(program).restore_text(&message))))
            }
            Ok(_) => Err(compiling::broke(compiler, &message)),
        }
    }
}

/// A scratch folder in which the sources lie apart from all that is built.
struct Site(Scratch);

impl Site {
    fn new(sandbox: &Sandbox, files: &FileSet) -> Result<Self, Fault> {
        let site = Self(sandbox.scratch()?);
        disk::write_all(&site.sources(), files)?;
        Ok(site)
    }

    fn root(&self) -> PathBuf {
        self.0.path().to_owned()
    }

    fn sources(&self) -> PathBuf {
        self.0.path().join("sources")
    }
}

/// `rustc` reads `@NAME` as a file of options, even after `--`.
fn argument(path: &RelPath) -> OsString {
    let lead = if path.as_str().starts_with(['@', '-']) { "./" } else { "" };
    format!("{lead}{path}").into()
}

/// A broken installation or a full disk. A link that fails for a symbol or library that the
/// program itself asked for is the program's mistake.
fn is_our_failure(message: &str) -> bool {
    let starts_a_line = |sign: &str| message.lines().any(|line| line.starts_with(sign));
    let link_failed = starts_a_line("error: linking with `")
        && !["undefined symbol", "undefined reference", "Undefined symbols"]
            .iter()
            .any(|sign| message.contains(sign));
    let signs = [
        "error: linker `",
        "error: could not exec the linker",
        "error: internal compiler error",
        "error: the compiler unexpectedly panicked",
        "error: could not execute process",
        "error: couldn't create a temp dir",
        "error[E0463]: can't find crate for `std`",
    ];
    // A full disk, a rustc killed under Cargo, and a Cargo too old for the student's edition.
    let causes = [
        "(os error 28)",
        "(signal: 9",
        "feature `edition2024` is required",
        "this version of Cargo is older",
    ];
    link_failed
        || signs.into_iter().any(starts_a_line)
        || causes.iter().any(|cause| message.contains(cause))
}

/// Drops the lines that name temporary files: the linker's command and where it was reading.
fn repeatable(message: &str) -> String {
    let varies = |line: &&str| {
        let line = line.trim_start();
        line.contains(".rcgu.o") || line.starts_with("process didn't exit successfully")
    };
    message.lines().filter(|line| !varies(line)).join("\n")
}

/// Cargo shows paths from the package's folder.
fn file_names(program: &Program) -> FileNames {
    let package = match program.entry.read() {
        RustEntry::Cargo { manifest, .. } => {
            manifest.as_str().trim_end_matches("Cargo.toml").into()
        }
        RustEntry::Rustc { .. } => String::new(),
    };
    FileNames::of_paths(program, |path| Some(path.as_str().strip_prefix(&package)?.to_owned()))
}
