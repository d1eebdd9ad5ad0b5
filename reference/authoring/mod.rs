//! Making inputs, and judging whether they are fair to score.

pub mod fairness;
pub mod large;
mod random;
pub mod small;
