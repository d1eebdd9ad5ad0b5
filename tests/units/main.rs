//! Courses that mark with unit tests. What needs JUnit is ignored here, and run by
//! `.ci/steps/35-units.sh`, which installs it.

#[path = "../common/mod.rs"]
mod common;

mod cargo;
mod differential;
mod junit;
mod workflows;
