//! The grader away from the instructor's desk: packs, CI, Gradescope and clusters.

#[path = "../common/mod.rs"]
mod common;

#[cfg(unix)]
mod clusters;
mod generate;
#[cfg(target_os = "linux")]
mod gradescope;
mod pack;
mod shards;
#[cfg(target_os = "linux")]
mod slurm;
mod student;

use common::workflow::{Background, files_in, wait_until};
