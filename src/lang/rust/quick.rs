//! The unoptimised build, which takes a fraction of the time and serves a program's light tests.

use super::flags::BuildPurpose;
use super::profile::RustEntry;
use super::{RustToolchain, sensitive};
use crate::lang::toolchain::{Executable, Libraries, QuickBuild, Toolchain, ToolchainId};
use crate::prelude::*;

/// About what optimising adds to the build of a short program, and of a short suite of tests.
const WORTH_FOR_A_PROGRAM_MS: u64 = 150;
const WORTH_FOR_TESTS_MS: u64 = 1000;

struct Unoptimised(Arc<RustToolchain>);

pub fn offer(
    rust: Arc<RustToolchain>,
    program: &Program,
    libraries: &Libraries,
) -> Option<QuickBuild> {
    let (is_alike, worth_cpu_ms) = match program.entry.read() {
        // `cargo test` does not optimise, so the last digit of a sine is no reason to.
        RustEntry::Tests(_) => (!sensitive::is_unsafe(program), WORTH_FOR_TESTS_MS),
        RustEntry::Rustc { .. } | RustEntry::Cargo { .. } => (
            libraries.crates.is_empty() && !sensitive::could_notice_optimising(program),
            WORTH_FOR_A_PROGRAM_MS,
        ),
    };
    (is_alike && !rust.always_fresh)
        .then(|| QuickBuild { toolchain: Arc::new(Unoptimised(rust)), worth_cpu_ms })
}

impl Toolchain for Unoptimised {
    fn identify(&self) -> ToolchainId {
        let usual = self.0.identify();
        ToolchainId { digest: Digest::builder("quick").field(usual.digest).finish(), ..usual }
    }

    fn build(&self, program: &Program, libraries: &Libraries) -> Result<Build<FileSet>, Fault> {
        self.0.build_for([BuildPurpose::QuickProgram, BuildPurpose::QuickTests], program, libraries)
    }

    fn install(
        self: Arc<Self>,
        program: &Program,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Box<dyn Executable>, Fault> {
        Arc::clone(&self.0).install_as(true, program, built, libraries)
    }
}
