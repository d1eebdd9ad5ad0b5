//! The languages that a course defines: an ending, and the commands to build and run.

mod commands;
mod definition;
mod keys;
mod order;
mod run;
mod survey;
mod toolchain;
mod tools;

pub use commands::{Placeholders, check_command, check_variables, placeholders_in};
pub use definition::Defined;
pub use keys::{DEFINITION_KEYS, is_a_definition, is_for_whole_course};
