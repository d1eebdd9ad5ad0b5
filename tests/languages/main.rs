//! Python, C, C++ and the languages that a course defines, and choosing among them.

#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;

mod c;
mod choosing;
mod defined;
mod python;
mod python_forks;
mod python_setups;
mod python_tests;
