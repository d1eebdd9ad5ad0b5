//! `grade`, `check`, `regen` and their settings, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod cache;
mod checking;
mod comparison;
mod grading;
mod leftovers;
mod regenerating;
mod settings;
mod stuck;
