//! Our own Java classes, for the resident compiler and the warm JVM.
//!
//! They are kept compiled, so that building the grader needs no JDK and a first `check` does not
//! wait for them. `scripts/build-helpers.sh` makes the jar, and CI holds it equal to its sources.

use crate::exec::{Sandbox, Scratch};
use crate::lang::disk;
use crate::prelude::*;

const JAR: &[u8] = include_bytes!("helpers/helpers.jar");

pub struct Helpers {
    pub jar: PathBuf,
    _folder: Scratch,
}

impl Helpers {
    /// `None` leaves every compile and every run to a fresh JVM.
    pub fn install(sandbox: &Sandbox) -> Option<Self> {
        let folder = sandbox.scratch().ok()?;
        let jar = folder.path().join("helpers.jar");
        disk::write_file(&jar, JAR).ok()?;
        Some(Self { jar, _folder: folder })
    }
}
