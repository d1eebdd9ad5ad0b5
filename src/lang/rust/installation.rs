//! Finds the Rust installation behind whatever `rustc` is on the path.

use std::env;
use std::ffi::OsString;

use crate::lang::locate;
use crate::lang::toolchain::ToolHome;
use crate::paths;
use crate::prelude::*;

const HOW_TO_INSTALL: &str = "install Rust from https://rustup.rs";

pub struct Installation {
    sysroot: PathBuf,
    /// The compiler itself, never rustup's proxy, which would obey a submission's settings.
    pub rustc: PathBuf,
    pub version: String,
    /// What it builds for, such as `x86_64-pc-windows-msvc`.
    pub host: String,
    pub digest: Digest,
}

impl Installation {
    pub fn find() -> Result<Self, Fault> {
        let first = locate::on_path("rustc").into_iter().next().ok_or_else(|| {
            Fault::new(format!("there is no `rustc` on the PATH; {HOW_TO_INSTALL}"))
        })?;
        let sysroot = PathBuf::from(ask(&first, "--print=sysroot")?);
        let sysroot = locate::real_path(&sysroot).unwrap_or(sysroot);
        let real = locate::program_in(&sysroot.join("bin"), "rustc");
        let rustc = if real.is_file() { real } else { first };
        let full_version = ask(&rustc, "-vV")?;
        let digest = locate::stamp(Digest::builder("rustc").field(&full_version), &rustc).finish();
        let version = full_version.split_whitespace().take(2).join(" ");
        let host = full_version.lines().find_map(|line| line.strip_prefix("host: "));
        let host = host.unwrap_or_default().to_owned();
        Ok(Self { sysroot, rustc, version, host, digest })
    }

    pub fn cargo(&self) -> Result<PathBuf, Fault> {
        let beside = locate::program_in(&self.sysroot.join("bin"), "cargo");
        (beside.is_file().then_some(beside)).ok_or_else(|| {
            let rustc = self.rustc.display();
            Fault::new(format!("there is no `cargo` beside {rustc}; {HOW_TO_INSTALL}"))
        })
    }

    /// The standard library as a shared one, which not every installation has.
    pub fn shared_std(&self) -> Option<PathBuf> {
        let files = paths::entries(self.sysroot.join("lib/rustlib").join(&self.host).join("lib"));
        let is_std = |name: &str| name.starts_with("libstd-") && name.ends_with(".so");
        let found = files.filter(|it| it.file_name().to_str().is_some_and(is_std));
        locate::real_path(&found.exactly_one().ok()?.path())
    }

    pub fn tool_home(self) -> ToolHome {
        let own = &["cargo", "cargo-clippy", "clippy-driver", "rustc", "rustfmt"];
        let programs = self.sysroot.join("bin");
        ToolHome { programs, own, readable: vec![self.sysroot], digest: self.digest }
    }

    /// The `PATH` that a build needs, and the folders that it must read.
    pub fn surroundings(&self) -> Result<(OsString, Vec<PathBuf>), Fault> {
        let mut readable = vec![self.sysroot.clone()];
        if cfg!(windows) {
            return Ok((env::var_os("PATH").unwrap_or_default(), readable));
        }
        let linker = locate::on_path("cc").into_iter().next().ok_or_else(|| {
            Fault::new(
                "Rust needs a linker, and there is no `cc` on the PATH; install a C compiler \
                 (Debian or Ubuntu: `sudo apt install gcc`; macOS: `xcode-select --install`)",
            )
        })?;
        let mut path = vec![self.sysroot.join("bin"), "/usr/bin".into(), "/bin".into()];
        // The system's linker is preferred, since a wrapper such as ccache needs a home folder.
        if !Path::new("/usr/bin/cc").exists() {
            path.extend(linker.parent().map(Path::to_owned));
            readable.extend(linker.parent().map(Path::to_owned));
            readable.extend(locate::installation_of(&linker));
        }
        let path = env::join_paths(path).map_err(cannot("use", &self.sysroot))?;
        Ok((path, readable))
    }
}

fn ask(rustc: &Path, question: &str) -> Result<String, Fault> {
    let answer = locate::ask(rustc, &[question]).map_err(|cause| {
        Fault::new(format!("{} does not work ({cause}); {HOW_TO_INSTALL}", rustc.display()))
    })?;
    Ok(answer.stdout.trim().to_owned())
}
