//! How one case is picked out for a run. `helpers/unit/Wanted.java` reads it too.

use std::fmt;

use crate::lang::java::source_file::qualify;
use crate::lang::simple_name;
use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestEngine {
    /// Which runs JUnit 3's tests too.
    JUnit4,
    Jupiter,
    /// Our own calls, in place of Jupiter's.
    Plain,
}

impl TestEngine {
    pub fn name(self) -> &'static str {
        match self {
            Self::JUnit4 => "junit4",
            Self::Jupiter => "jupiter",
            Self::Plain => "plain",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Selector {
    pub engine: TestEngine,
    /// By binary name, from the outermost to the one that the test runs in.
    pub classes: Vec<String>,
    pub declarer: String,
    pub method: String,
    /// Their types' simple names, between commas.
    pub parameters: String,
    /// From 1, and how many there are; or both 0.
    pub row: (usize, usize),
    /// From [`super::plain::calls_around`], if it can be run without its engine.
    pub calls_around: Option<String>,
}

impl Selector {
    pub fn read(text: &str) -> Option<Self> {
        let (engine, classes, declarer, method, parameters, row, rows, calls_around) =
            text.split(' ').collect_tuple()?;
        Some(Self {
            engine: [TestEngine::JUnit4, TestEngine::Jupiter]
                .into_iter()
                .find(|it| it.name() == engine)?,
            classes: classes.split(',').map(str::to_owned).collect(),
            declarer: declarer.to_owned(),
            method: method.to_owned(),
            parameters: parameters.to_owned(),
            row: (row.parse().ok()?, rows.parse().ok()?),
            calls_around: unless_blank(calls_around),
        })
    }

    /// For tests that were compiled in another package than their own.
    pub fn moved_to(mut self, package: &str) -> Self {
        for class in self.classes.iter_mut().chain([&mut self.declarer]) {
            *class = qualify(package, simple_name(class));
        }
        self
    }

    /// Any of these that could not be compiled takes the test with it.
    pub fn needs(&self) -> impl Iterator<Item = String> {
        let outwards = |class: &'_ String| {
            let ends = class.match_indices('$').map(|(at, _)| at).chain([class.len()]);
            ends.map(|end| class[..end].to_owned()).collect_vec()
        };
        let method = method_key(&self.declarer, &self.method, &self.parameters);
        [method].into_iter().chain(self.classes.iter().chain([&self.declarer]).flat_map(outwards))
    }
}

pub fn method_key(class: &str, method: &str, parameters: &str) -> String {
    format!("{class}#{method}({parameters})")
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { classes, declarer, method, parameters, row: (row, rows), .. } = self;
        let (engine, classes) = (self.engine.name(), classes.join(","));
        let calls = self.calls_around.as_deref().unwrap_or_default();
        write!(f, "{engine} {classes} {declarer} {method} {parameters} {row} {rows} {calls}")
    }
}
