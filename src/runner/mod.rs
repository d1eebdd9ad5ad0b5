//! From submissions to verdicts: builds each program once, runs it on every case and judges it.

mod engine;
mod judge;
mod low_limits;

mod output_test;
mod pool;
mod runnable;
mod sessions;
mod suite;

pub use engine::{Engine, Settings};
pub use judge::{Attempt, Judge, describe_ending, how_it_ended};
pub use low_limits::LowLimits;
pub use pool::{Batch, Event, grade, locate};
pub use runnable::{Request, Runnable, Sessions, tool_limits};
pub use sessions::TestSessions;
pub use suite::Suite;
