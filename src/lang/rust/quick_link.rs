//! What a build is linked with on Linux. Each part only saves time, and may be missing.

use super::flags::BuildPurpose;
use super::installation::Installation;
use crate::exec::{Command, Exchange, Sandbox, Scratch};
use crate::lang::{compiling, disk, forking, gold};
use crate::prelude::*;

/// Room in a fork for a test's arguments.
pub const ARGUMENT_BYTES: usize = 4096;

const OBJECT: &str = "forking.o";

#[derive(Default)]
pub struct QuickLink {
    /// A program that loads it is linked sooner, and is a tenth of the size.
    shared_std: Option<PathBuf>,
    /// Holds [`OBJECT`].
    forking: Option<Scratch>,
    /// The flags for a linker that starts sooner.
    gold: Vec<String>,
}

impl QuickLink {
    pub fn prepare(sandbox: &Sandbox, installation: &Installation) -> Self {
        if !cfg!(target_os = "linux") {
            return Self::default();
        }
        let (shared_std, forking) = (installation.shared_std(), compile(sandbox, installation));
        let folder = forking.as_ref().map(Scratch::path).filter(|_| shared_std.is_some());
        let gold = folder.and_then(|it| gold_flags(sandbox, installation, it)).unwrap_or_default();
        Self { shared_std, forking, gold }
    }

    /// An optimised build has its own copy, as it would on the student's machine.
    pub fn shared_std(&self, purpose: BuildPurpose) -> Option<&Path> {
        self.shared_std.as_deref().filter(|_| purpose.is_quick())
    }

    /// For the compiler to read.
    pub fn folder(&self) -> Option<PathBuf> {
        self.forking.as_ref().map(|it| it.path().to_owned())
    }

    pub fn flags(&self, purpose: BuildPurpose) -> Vec<String> {
        let for_linker = |path: &Path| format!("-Clink-arg={}", path.display());
        let mut flags = Vec::new();
        if let Some(folder) = self.shared_std(purpose).and_then(Path::parent) {
            let words = ["-Cprefer-dynamic", "-Clink-args=-Xlinker -rpath -Xlinker"];
            flags.extend(words.map(String::from).into_iter().chain([for_linker(folder)]));
        }
        flags.extend(self.folder().map(|folder| for_linker(&folder.join(OBJECT))));
        // Only there does the optimised build have the last word on a failure. Gold can also lose a
        // section that the code names, and such a program gets no quick build.
        if purpose == BuildPurpose::QuickProgram {
            flags.extend(self.gold.iter().map(|flag| format!("-Clink-arg={flag}")));
        }
        flags
    }
}

fn gold_flags(
    sandbox: &Sandbox,
    installation: &Installation,
    folder: &Path,
) -> Option<Vec<String>> {
    let system = Path::new("/usr/bin");
    let program = system.join("cc").canonicalize().ok()?;
    let is_gcc = program.starts_with(system) && program.file_name()?.to_str()?.contains("gcc");
    if !(is_gcc && installation.host.ends_with("-gnu") && system.join(gold::PROGRAM).is_file()) {
        return None;
    }
    let args = vec![gold::QUESTION.into()];
    let command = Command { program, args, limits: compiling::LIMITS, ..Command::default() };
    let answer = sandbox.run(&command, Exchange::default()).ok()?.stdout;
    let narrow = gold::prepare(&folder.join("link"), &String::from_utf8_lossy(&answer))?;
    // `rustc` may have asked for another.
    Some([vec!["-fuse-ld=gold".to_owned()], narrow].concat())
}

fn compile(sandbox: &Sandbox, installation: &Installation) -> Option<Scratch> {
    if sandbox.tier().ok()? == Tier::LimitsOnly {
        return None;
    }
    let (site, (path, readable)) = (sandbox.scratch().ok()?, installation.surroundings().ok()?);
    disk::write_file(&site.path().join("forking.c"), forking::SOURCE.as_bytes()).ok()?;
    let args = format!("-c -O1 -std=gnu11 -fPIC -DARGUMENT_BYTES={ARGUMENT_BYTES} forking.c");
    let command = Command {
        program: std::env::split_paths(&path).map(|it| it.join("cc")).find(|it| it.is_file())?,
        args: args.split(' ').map(Into::into).collect(),
        env: vec![("PATH".to_owned(), path)],
        readable,
        writable: vec![site.path().to_owned()],
        folder: Some(site.path().to_owned()),
        limits: compiling::LIMITS,
        is_compiler: true,
        ..Command::default()
    };
    (sandbox.run(&command, Exchange::default()).ok()?.ending == Ending::Exited(0)).then_some(site)
}
