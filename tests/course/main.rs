//! The shipped course: its reference, inputs, checker, BasicIO stand-in and example classes.

#[path = "../common/mod.rs"]
mod common;

#[path = "../../reference/authoring/mod.rs"]
pub mod authoring;
#[path = "../../reference/wordsearch/mod.rs"]
pub mod wordsearch;

mod basicio;
mod checker;
mod classes;
mod inputs;
mod java;
mod model;
mod solver;
