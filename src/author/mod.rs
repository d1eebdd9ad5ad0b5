//! Writing a course: starting one, its expected outputs, and finding what its tests miss.

pub mod audit;
pub mod expected;
pub mod hunt;
pub mod init;
pub mod leniency;
