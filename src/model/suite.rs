//! What is scored, apart from what is run.

use std::path::PathBuf;

use super::execution::Limits;
use super::marks::Marks;

/// One thing that passes or does not, and earns its share of a problem's marks.
#[derive(Debug, Clone)]
pub struct Case {
    pub name: String,
    pub weight: Marks,
    /// Students see its verdict and nothing else.
    pub hidden: bool,
}

/// One run of a student's program, which decides one case or many. Each variant is a kind of test.
#[derive(Debug, Clone)]
pub enum Step {
    Output(OutputTest),
}

impl Step {
    /// The names of the cases that it decides.
    pub fn cases(&self) -> &[String] {
        match self {
            Self::Output(test) => std::slice::from_ref(&test.name),
        }
    }

    pub fn limits(&self) -> Limits {
        match self {
            Self::Output(test) => test.limits,
        }
    }

    pub fn limits_mut(&mut self) -> &mut Limits {
        match self {
            Self::Output(test) => &mut test.limits,
        }
    }
}

/// Gives the program an input, and judges what it prints.
#[derive(Debug, Clone)]
pub struct OutputTest {
    /// Its case's: the input's path within the suite, without `.in`.
    pub name: String,
    pub input: PathBuf,
    /// It may not exist yet.
    pub expected: PathBuf,
    pub limits: Limits,
}

impl OutputTest {
    /// Samples have hand-written outputs.
    pub fn is_sample(&self) -> bool {
        self.name.split('/').any(|part| part.to_lowercase().starts_with("sample"))
    }
}
