"""Runs a course's unit tests for the grader. `process.rs` is the other half."""
