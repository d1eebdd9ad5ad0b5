//! Runs tests.
