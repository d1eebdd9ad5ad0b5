//! From submissions to verdicts: builds each program once, runs it on every case and judges it.

mod ending;
mod engine;
mod judge;
mod low_limits;
mod objection;
mod output_test;
mod pool;
mod runnable;
mod sessions;
mod suite;
mod verdict;

pub use ending::{describe_ending, how_it_ended};
pub use engine::{Engine, Settings};
pub use judge::Judge;
pub use low_limits::LowLimits;
pub use pool::{Batch, Event, grade, locate};
pub use runnable::{Request, Runnable, Sessions, tool_limits};
pub use sessions::TestSessions;
pub use suite::Suite;
pub use verdict::Attempt;
