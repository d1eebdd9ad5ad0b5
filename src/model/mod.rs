//! The types that every layer speaks in. Nothing here does I/O.

mod advice;
mod course;
mod digest;
mod documents;
mod execution;
mod failure;
mod files;
mod language;
mod marks;
mod names;
mod outside;
mod people;
mod program;
mod record;
mod setting;
mod submission;
mod suite;
mod unit;

pub use advice::{PATCHED, Remedy, StaffCommand};
pub use course::*;
pub use digest::{Digest, DigestBuilder};
pub use documents::*;
pub use execution::*;
pub use failure::*;
pub use files::*;
pub use language::*;
pub use marks::{Marks, rounded};
pub use names::{FileNaming, label_in};
pub use outside::OutsideCause;
pub use people::*;
pub use program::*;
pub use record::*;
pub use setting::SettingPlace;
pub use submission::{ClutterNotes, DisplacedUpload, Explanation, Submission};
pub use suite::*;
pub use unit::*;
