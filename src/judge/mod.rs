//! What is right or wrong about an output. Nothing here runs a program.

pub mod checker_score;
pub mod compare;
pub mod hints;
pub mod outside;
