//! Reads a suite's files as programs get them, and as outputs are compared with them.

use crate::prelude::*;

/// Each file is read and hashed only the first time that anything asks for it.
pub fn read_data(sources: &DataSources) -> Result<DataFiles> {
    sources.iter().map(|(name, source)| Ok((name.clone(), contents(source)?))).collect()
}

fn contents(source: &DataSource) -> Result<DataFile> {
    source.contents.get_or_init(|| read_file(&source.path).map(DataFile::new)).clone()
}

/// Empty for a test that has none.
pub fn read_input(problem: &Problem, test: &OutputTest) -> Result<Vec<u8>> {
    let saved = test.path(CaseFile::Input).map(read_file).transpose()?;
    Ok(as_input(problem, saved.unwrap_or_default()))
}

/// All that the test's files expect so far.
pub fn read_all_expected(problem: &Problem, test: &OutputTest) -> Result<Expected> {
    let text = |file| -> Result<_> {
        Ok(test.path(file).map(read_file).transpose()?.map(|saved| as_expected(problem, saved)))
    };
    let files = read_data(&test.outputs)?
        .into_iter()
        .map(|(name, saved)| (name.to_string(), expected_file(problem, name.as_str(), saved)));
    Ok(Expected {
        output: text(CaseFile::Output)?,
        files: files.collect(),
        status: test.status.unwrap_or_default(),
        stderr: text(CaseFile::Stderr)?,
    })
}

pub fn expected_file(problem: &Problem, name: &str, saved: DataFile) -> ExpectedFile {
    let text = is_text(name, &saved.bytes).then(|| as_expected(problem, saved.bytes.to_vec()));
    ExpectedFile { saved, text }
}

/// An input as programs get it, whether it was saved or generated.
pub fn as_input(problem: &Problem, bytes: Vec<u8>) -> Vec<u8> {
    if problem.crlf_input {
        return decode_lines(&bytes).replace('\n', "\r\n").into_bytes();
    }
    as_expected(problem, bytes)
}

/// UTF-8 with LF line endings, however it was saved.
pub fn as_expected(problem: &Problem, bytes: Vec<u8>) -> Vec<u8> {
    if problem.raw_files {
        return bytes;
    }
    decode_lines(&bytes).into_bytes()
}

pub fn require_expected(problem: &Problem, test: &OutputTest) -> Result<()> {
    let can_regen = problem.reference.is_some() && !problem.comparison.mode.is_hand_written();
    if !test.has_expected() {
        let fix = if can_regen { "run `grader regen`" } else { "write that file" };
        let output = test.place_for(CaseFile::Output);
        let name = match problem.names {
            Some(_) => output.strip_prefix(&problem.suite).unwrap_or(&output).as_os_str(),
            None => output.file_name().unwrap_or_default(),
        };
        let name = name.display();
        let cause = format!("it has no expected output, {name}; {fix}");
        return Err(Error::in_file(test.place(), cause));
    }
    let (empty, by_hand) = if test.status.is_none() {
        (CaseFile::Status, "write the exit status in it")
    } else if test.has(CaseFile::Outputs) && test.outputs.is_empty() {
        (CaseFile::Outputs, "put in it the files that programs must write")
    } else {
        return Ok(());
    };
    let fix = if can_regen { "run `grader regen`" } else { by_hand };
    Err(Error::in_file(&test.place_for(empty), format!("it is empty; {fix}, or remove it")))
}

pub fn require_cases(problem: &Problem) -> Result<()> {
    let cause = match problem.names {
        Some(_) => "the suite is empty, since no file fits `names`; add tests, or correct that",
        None => "the suite is empty; add tests as NAME.in with NAME.out",
    };
    if problem.cases.is_empty() { Err(Error::in_file(&problem.suite, cause)) } else { Ok(()) }
}
