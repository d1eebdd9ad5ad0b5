//! From verdicts to the LMS: manual marks, policy, regrades and exports.

#[path = "../common/mod.rs"]
mod common;

mod arithmetic;
mod assignments;
mod files;
mod gradebooks;
mod history;
mod import;
mod journeys;
mod lms_files;
mod own_feedback;
mod people;
mod places;
mod policy;
mod publishing;
mod regrades;
mod rules;
mod status;
mod support;
mod term;
