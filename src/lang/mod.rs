//! Everything that differs from one programming language to another.
//!
//! A language is one folder that implements [`Language`], and one entry in the registry.

mod c;
mod code;
mod compiling;
mod defined;
mod disk;
mod disk_names;
mod file_names;
mod forking;
mod gist;
mod gold;
mod indented;
mod installed;
mod java;
mod language;
mod lexer;
mod locate;
mod named_tools;
mod namesakes;
mod profile;
mod project;
mod provided;
mod python;
mod registry;
mod rules;
mod rust;
mod settings;
mod skeleton;
mod style;
mod survey;
mod toolchain;
mod unit;
mod wire;

pub use c::is_native_library;
pub use code::sources_in;
pub use compiling::LIMITS as COMPILER_LIMITS;
pub use defined::{DEFINITION_KEYS, Defined, is_a_definition, is_for_whole_course};
pub use disk::read_all;
pub use disk_names::{DiskRules, refused_name};
pub use gist::{compile_error, without_values};
pub use installed::Toolchains;
pub use language::FailedRun;
pub use lexer::{Lexeme, Syntax, Token};
pub use locate::is_a_path;
pub use named_tools::script_in_course;
pub use profile::{Clutter, Profile, ReleaseFlag};
pub use project::{ProjectRules, SourceRole};
pub use provided::{NOT_PROVIDED, Provided, ProvidedContext, ProvidedEntry, is_edited};
pub use registry::*;
pub use rules::{BuiltProgram, check_rules};
pub use settings::{GRADESCOPE_PACKAGES, SettingKey, SettingKind};
pub use skeleton::{fills_in, has_blank_main, is_unfinished};
pub use style::{SOURCES_FOLDER, StyleSources, StyleTool, check_style_command};
pub use survey::{
    Assembled, Candidate, Clash, Driven, Replaced, Survey, copies_note, same_text, simple_name,
};
pub use toolchain::{CaseNote, Executable, Invocation, Libraries, Session, Toolchain, ToolchainId};
pub use unit::{Framework, TestListing, UnitOutcome, UnitReport, UnitTesting, are_tests_of};
