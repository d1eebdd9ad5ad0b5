//! Markers' work.
