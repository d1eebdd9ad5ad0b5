//! Builds Rust programs with `rustc` or Cargo.

mod binary;
mod cargo;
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
mod profile;
mod secrecy;
mod site;
mod survey;
mod transcript;
mod with_provided;

use std::ffi::OsString;

use binary::Binary;
use flags::Lints;
use installation::Installation;
pub use language::Rust;
use profile::RustEntry;
use secrecy::HiddenNames;
use site::{CompilerRun, Site, file_names};
use transcript::{RustcMessage, Transcript};

use super::compiling;
use super::toolchain::{Executable, Libraries, Toolchain, ToolchainId};
use crate::exec::{Command, Exchange, Sandbox};
use crate::prelude::*;
use crate::threads::Memo;

/// Tried in turn for a program that has no manifest to name one.
const EDITIONS: [&str; 2] = ["2021", "2024"];

struct RustToolchain {
    sandbox: Arc<Sandbox>,
    installation: Installation,
    /// By edition.
    denied_lints: Memo<String, Result<Arc<BTreeSet<String>>, Fault>>,
}

impl Toolchain for RustToolchain {
    fn identify(&self) -> ToolchainId {
        let pins = (EDITIONS, self.flags(Lints::AsWritten), compiling::LIMITS);
        let digest = Digest::builder("rust").field(self.installation.digest).value(&pins).finish();
        ToolchainId { version: self.installation.version.clone(), digest }
    }

    fn build(&self, program: &Program, _: &Libraries) -> Result<Build<FileSet>, Fault> {
        if let Some(why) = secrecy::could_read_hidden_code(program) {
            return Ok(Err(BuildFailure::NeedsAttention(why)));
        }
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
        let (names, hidden) = (file_names(program), HiddenNames::of(program));
        Ok(Box::new(Binary::install(self.sandbox.clone(), names, hidden, built)?))
    }
}

impl RustToolchain {
    fn build_file(&self, program: &Program, root: &RelPath) -> Result<Build<FileSet>, Fault> {
        let site = Site::new(&self.sandbox, &program.files)?;
        let product = binary::file_name("program");
        let attempt = |edition: &str| {
            self.sparing_warnings(|lints| {
                let mut command = self.command(&site, self.installation.rustc.clone())?;
                let plain = "--crate-name=program --crate-type=bin --error-format=json --edition";
                command.args.extend(plain.split(' ').chain([edition]).map(Into::into));
                command.args.extend(self.flags(lints).into_iter().map(Into::into));
                let output = site.root().join(&product).into();
                command.args.extend(["-o".into(), output, "--".into(), argument(root)]);
                let execution = self.sandbox.run(&command, Exchange::default())?;
                site.outcome(
                    "rustc",
                    &execution,
                    Transcript::of_rustc(&execution, edition),
                    &product,
                )
            })
        };
        let [usual, later] = EDITIONS;
        let mut run = attempt(usual)?;
        // A compile that reached a limit would only reach it again.
        if let CompilerRun::Refused(_) = run
            && let built @ CompilerRun::Built(..) = attempt(later)?
        {
            run = built;
        }
        Ok(site.build(run, program))
    }

    fn build_package(
        &self,
        program: &Program,
        manifest: &RelPath,
        binary: &str,
    ) -> Result<Build<FileSet>, Fault> {
        let site = Site::new(&self.sandbox, &manifest::without_build_settings(&program.files))?;
        let product = format!("target/release/{}", binary::file_name(binary));
        let run = self.sparing_warnings(|lints| {
            let mut command = self.command(&site, self.installation.cargo()?)?;
            let fixed = "build --release --offline --quiet --jobs=1 --color=never \
                         --ignore-rust-version --message-format=json";
            command.args.extend(fixed.split(' ').map(Into::into));
            command.args.push(format!("--bin={binary}").into());
            command.args.push(format!("--manifest-path={manifest}").into());
            let settings: [(&str, OsString); 4] = [
                ("CARGO_HOME", site.root().join("home").into()),
                ("CARGO_TARGET_DIR", site.root().join("target").into()),
                ("CARGO_ENCODED_RUSTFLAGS", self.flags(lints).join("\x1f").into()),
                ("RUSTC", self.installation.rustc.clone().into()),
            ];
            command.env.extend(settings.map(|(name, value)| (name.to_owned(), value)));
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

    fn flags(&self, lints: Lints) -> Vec<String> {
        flags::for_build(&self.installation.host, lints)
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
}

/// `rustc` reads `@NAME` as a file of options, even after `--`.
fn argument(path: &RelPath) -> OsString {
    let lead = if path.as_str().starts_with(['@', '-']) { "./" } else { "" };
    format!("{lead}{path}").into()
}
