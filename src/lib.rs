//! Marks programming assignments.
