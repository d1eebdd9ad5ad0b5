//! From verdicts to the LMS: manual marks, policy, regrades and exports.

#[path = "../common/mod.rs"]
mod common;

mod arithmetic;
mod files;
mod gradebooks;
mod import;
mod journeys;
mod lms_files;
mod people;
mod places;
mod policy;
mod regrades;
mod support;
