//! Hints, `hunt`, `audit`, `init`, and the author's guide.

#[path = "../common/mod.rs"]
mod common;

mod adding;
mod auditing;
mod diagnosing;
mod guide;
mod hints;
mod hunting;
mod kattis;
mod line_endings;
mod mending;
mod own_folders;
mod projects;
mod shipped;
mod starting;
mod untidy_folders;
