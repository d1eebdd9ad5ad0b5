//! The types that every layer speaks in. Nothing here does I/O.

mod course;
mod digest;
mod execution;
mod files;
mod marks;
mod people;
mod program;
mod record;
mod submission;
mod suite;

pub use course::{Assignment, Problem, UploadRule, *};
pub use digest::{Digest, DigestBuilder};
pub use execution::{Tier, *};
pub use files::{RelPath, digest_files, *};
pub use marks::{Marks, rounded};
pub use people::{Enrolled, Identity, StudentId, plain_key, *};
pub use program::*;
pub use record::{
    CaseRecord, Counterexample, DownloadFacts, Failure, Hunt, Origin, ProblemRecord, RECORD_FORMAT,
    RunRecord, Status, StudentRecord, SuiteRecord, Untimed, Verdict, *,
};
pub use submission::{Explanation, Submission};
pub use suite::{OutputTest, Step, *};
