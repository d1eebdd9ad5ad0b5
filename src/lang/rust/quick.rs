//! The unoptimised build, which takes a fraction of the time and serves a program's light tests.

use super::flags::BuildPurpose;
use super::profile::RustEntry;
use super::{RustToolchain, sensitive};
use crate::lang::toolchain::{Executable, Libraries, QuickBuild, Toolchain, ToolchainId};
use crate::prelude::*;

/// About what optimising adds to the build of a short program.
const WORTH_CPU_MS: u64 = 150;

struct Unoptimised(Arc<RustToolchain>);

pub fn offer(
    rust: Arc<RustToolchain>,
    program: &Program,
    libraries: &Libraries,
) -> Option<QuickBuild> {
    // Unit tests choose between the two builds themselves.
    let is_alike = !matches!(program.entry.read(), RustEntry::Tests(_))
        && libraries.crates.is_empty()
        && !sensitive::could_notice_optimising(program);
    (is_alike && !rust.always_fresh)
        .then(|| QuickBuild { toolchain: Arc::new(Unoptimised(rust)), worth_cpu_ms: WORTH_CPU_MS })
}

impl Toolchain for Unoptimised {
    fn identify(&self) -> ToolchainId {
        let usual = self.0.identify();
        ToolchainId { digest: Digest::builder("quick").field(usual.digest).finish(), ..usual }
    }

    fn build(&self, program: &Program, libraries: &Libraries) -> Result<Build<FileSet>, Fault> {
        self.0.build_for(BuildPurpose::QuickProgram, program, libraries)
    }

    fn install(
        self: Arc<Self>,
        program: &Program,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Box<dyn Executable>, Fault> {
        Arc::clone(&self.0).install_as(BuildPurpose::QuickProgram, program, built, libraries)
    }
}
