//! Grading somewhere else: on a student's machine, on Gradescope, or across a cluster.

pub mod cluster;
pub mod gradescope;
pub mod pack;
