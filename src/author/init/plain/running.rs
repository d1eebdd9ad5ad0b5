//! The ways in which a solution may take its input and give its output.

use toml_edit::{Array, Table, value};

use super::data::DataUse;
use crate::config::DEFAULT_INPUT_FILE;
use crate::paths;
use crate::prelude::*;

const INPUT: &str = "{input}";
const USUAL_OUTPUT: &str = "output.txt";
/// Of the names in the code, and of the files that nothing names, so many are tried.
const MOST_TRIED: usize = 3;

#[derive(Clone, Default, PartialEq)]
pub struct RunStyle {
    pub args: Vec<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub data: Vec<DataUse>,
    /// What look like inputs are its arguments.
    pub inputs_are_args: bool,
}

impl RunStyle {
    /// The plainest first. `quoted` are the paths in the code, and `spare` the unused files.
    pub fn all(data: &[DataUse], quoted: &[String], spare: &[String]) -> Vec<Self> {
        let plain = Self { data: data.to_vec(), ..Self::default() };
        let with_args = |args: &[&str]| Self {
            args: args.iter().map(|arg| (*arg).to_owned()).collect(),
            ..plain.clone()
        };
        let is_a_file = |name: &&String| {
            let ending = paths::ending(name);
            !name.contains(['/', ' '])
                && !name.starts_with('.')
                && (2..=4).contains(&ending.len())
                && ending.chars().all(char::is_alphabetic)
        };
        let names = quoted.iter().filter(is_a_file).take(MOST_TRIED).collect_vec();
        let mut reading = vec![plain.clone(), with_args(&[INPUT])];
        let as_input = |name: &&String| Self { input_file: Some((*name).clone()), ..plain.clone() };
        reading.extend(names.iter().map(as_input));
        let mut all = reading.clone();
        for (style, name) in reading.iter().cartesian_product(&names) {
            let writing = Self { output_file: Some((*name).clone()), ..style.clone() };
            all.extend((style.input_file != writing.output_file).then_some(writing));
        }
        all.push(Self {
            output_file: Some(USUAL_OUTPUT.into()),
            ..with_args(&[INPUT, USUAL_OUTPUT])
        });
        all.push(Self { inputs_are_args: true, ..plain.clone() });
        for used in spare.iter().take(MOST_TRIED).map(|path| DataUse::plain(path)) {
            let name = used.name.as_str();
            for args in [&[][..], &[name], &[name, INPUT], &[INPUT, name]] {
                all.push(Self {
                    data: [data, std::slice::from_ref(&used)].concat(),
                    ..with_args(args)
                });
            }
        }
        for Self { input_file, output_file, data, .. } in &mut all {
            data.retain(|it| ![&*input_file, &*output_file].contains(&&Some(it.name.clone())));
        }
        all
    }

    /// A solution that opens the usual name for `{input}` must not seem to take it as an argument.
    pub fn as_tried_among(&self, all: &[Self]) -> Self {
        let names_it = all.iter().any(|it| it.input_file.as_deref() == Some(DEFAULT_INPUT_FILE));
        let is_passed = self.input_file.is_none() && self.args.iter().any(|arg| arg == INPUT);
        let other_name = (names_it && is_passed).then(|| format!("other-{DEFAULT_INPUT_FILE}"));
        Self { input_file: other_name.or(self.input_file.clone()), ..self.clone() }
    }

    /// `files` are where its data lie.
    pub fn write_to(&self, settings: &mut Table, files: &[String]) {
        for (key, list) in [("args", &self.args[..]), ("files", files)] {
            if !list.is_empty() {
                settings[key] = value(Array::from_iter(list));
            }
        }
        for (key, name) in [("input_file", &self.input_file), ("output_file", &self.output_file)] {
            name.iter().for_each(|name| settings[key] = value(name));
        }
    }

    /// For a style other than the plainest.
    pub fn note(&self) -> Option<String> {
        let args =
            self.args.iter().map(|it| if it == INPUT { "the input file's name" } else { it });
        let habits = [
            self.inputs_are_args.then(|| "takes what the inputs hold as its arguments".to_owned()),
            (!self.args.is_empty()).then(|| format!("takes {} on its command line", listed(args))),
            self.input_file.as_ref().map(|name| format!("reads its input from {name}")),
            self.output_file.as_ref().map(|name| format!("writes its output to {name}")),
        ];
        let habits = habits.into_iter().flatten().join(", and ");
        (!habits.is_empty()).then(|| format!("Running the solution shows that it {habits}."))
    }
}
