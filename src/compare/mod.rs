//! Judges output.
