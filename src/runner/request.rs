//! What one run of a program is given.

use crate::config::{read_data, read_input};
use crate::exec::Exchange;
use crate::lang::Invocation;
use crate::prelude::*;

/// One run to make.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub io: &'a ProgramIo,
    pub input: &'a [u8],
    pub data: &'a DataFiles,
    pub limits: Limits,
    /// Use a new process whatever the program.
    pub fresh: bool,
}

impl Request<'_> {
    /// Covers all that a program can notice.
    pub(super) fn key(&self) -> Digest {
        let hash = Digest::builder("run").value(self.io).value(&self.limits).field(self.input);
        with_data(hash, self.data).finish()
    }

    pub(super) fn invoke<T>(&self, run: impl FnOnce(Invocation<'_>) -> T) -> T {
        let name = self.io.input_file.as_deref();
        let args = self.io.filled_in_args();
        let file = name.map(|name| (name, self.input));
        let outputs = self.io.output_file.iter().chain(&self.io.outputs);
        let collect = outputs.map(String::as_str).collect_vec();
        let exchange = Exchange {
            stdin: self.input,
            echo: self.io.echo_input,
            data: self.data,
            files: file.as_slice(),
            collect: &collect,
        };
        run(Invocation { args: &args, exchange, limits: self.limits, fresh: self.fresh })
    }
}

/// All that one test gives a program, read from the suite.
pub struct Stimulus {
    pub io: ProgramIo,
    pub input: Vec<u8>,
    pub data: DataFiles,
    pub checking: CaseChecking,
}

impl Stimulus {
    pub fn of(problem: &Problem, test: &OutputTest) -> Result<Self> {
        let mut data = read_data(&problem.data)?;
        data.extend(read_data(&test.data)?);
        let (io, checking) = (problem.io.for_test(test), test.checking.clone());
        Ok(Self { io, input: read_input(problem, test)?, data, checking })
    }

    pub fn question(&self) -> Question<'_> {
        Question { input: &self.input, data: &self.data, checking: &self.checking }
    }

    pub fn request(&self, limits: Limits, fresh: bool) -> Request<'_> {
        Request { io: &self.io, input: &self.input, data: &self.data, limits, fresh }
    }
}

/// What a checker is shown of all that a program was given.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub input: &'a [u8],
    pub data: &'a DataFiles,
    pub checking: &'a CaseChecking,
}
