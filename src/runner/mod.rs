//! From submissions to verdicts: builds each program once, runs it on every case and judges it.

mod builds;
mod ending;
mod engine;
mod expected;
mod judge;
mod low_limits;
mod objection;
mod output_test;
mod outputs;
mod pool;
mod request;
mod runnable;
mod sessions;
mod style;
mod suite;
mod timing;
mod unit_doubt;
mod unit_failure;
mod unit_test;
mod verdict;

pub use builds::Builds;
pub use ending::{how_it_ended, uncaught_error};
pub use engine::{Engine, Settings};
pub use expected::{check_expected, check_size, each_expected};
pub use judge::Judge;
pub use low_limits::LowLimits;
pub use outputs::Written;
pub use pool::{Batch, Event, grade, locate};
pub use request::{Question, Request, Stimulus};
pub use runnable::{Runnable, Sessions, tool_limits};
pub use sessions::TestSessions;
pub use suite::{BuildKind, Suite};
pub use verdict::{Attempt, GENERAL_FAILURE};
