//! Reads what one case's files say: its arguments, its exit status and the names in its folders.

use super::data;
use super::links::first_link_out;
use crate::paths::real;
use crate::prelude::*;

/// Windows passes a program little more than this.
const MOST_ARGS_BYTES: usize = 30_000;

/// Its links may lead anywhere in `homes`.
pub fn read(
    name: String,
    paths: BTreeMap<CaseFile, PathBuf>,
    limits: Limits,
    homes: &[&Path],
) -> Result<OutputTest> {
    // Suites have always been free to link their inputs and outputs from anywhere.
    let is_free = |file: CaseFile| matches!(file, CaseFile::Input | CaseFile::Output);
    for (_, path) in paths.iter().filter(|(file, _)| !is_free(**file)) {
        let beside = real(path.parent().unwrap_or(path));
        if let Some(why) = first_link_out(path, &[homes, &[&beside]].concat()) {
            return Err(Error::Input(why));
        }
    }
    let path = |file| paths.get(&file).map(PathBuf::as_path);
    let listed = |file| path(file).map(data::list_data).transpose().map(Option::unwrap_or_default);
    let mut outputs = listed(CaseFile::Outputs)?;
    outputs.retain(|name, _| name.file_name() != FOLDER_KEEPER);
    Ok(OutputTest {
        name,
        args: parsed(path(CaseFile::Args), parse_args)?.unwrap_or_default(),
        data: listed(CaseFile::Files)?,
        outputs,
        status: parsed(path(CaseFile::Status), parse_status)?.unwrap_or(Some(0)),
        limits,
        paths,
        checking: CaseChecking::default(),
        validator_args: Vec::new(),
        named: BTreeMap::new(),
    })
}

fn parsed<T>(path: Option<&Path>, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>> {
    let read = |path| parse(&decode_lines(&read_file(path)?)).map_err(in_file(path));
    path.map(read).transpose()
}

/// Words as a shell would split them, with nothing expanded.
fn parse_args(text: &str) -> Result<Vec<String>, String> {
    if text.len() > MOST_ARGS_BYTES {
        return Err(format!(
            "it has more than {MOST_ARGS_BYTES} bytes of arguments; give that much in a file"
        ));
    }
    if text.contains('\0') {
        return Err("it is not text; save the arguments as plain text".to_owned());
    }
    let text = ready_to_split(text)?;
    let mut words = shlex::Shlex::new(&text);
    let (mut args, mut line) = (Vec::new(), 1);
    while let Some(word) = words.next() {
        args.push(word);
        line = words.line_no;
    }
    match words.had_error {
        false => Ok(args),
        true => Err(format!(
            "from line {line}, a quote is never closed or a \\ ends the file; write arguments as \
             in a shell, such as \"it's\" or 'two words'"
        )),
    }
}

/// Refuses a `\` or `#` that a shell would drop, where it was as likely meant for the program.
fn ready_to_split(text: &str) -> Result<String, String> {
    let mut ready = text.to_owned();
    let (mut rest, mut quote, mut is_in_word) = (text.chars(), None, false);
    while let Some(c) = rest.next() {
        let after = rest.as_str();
        let at = text.len() - after.len() - c.len_utf8();
        let refuse = |cause: &str| {
            let line = text[..at].matches('\n').count() + 1;
            Err(format!("on line {line}, {cause}"))
        };
        match (quote, c) {
            (None, '\\') => {
                let needs_no_escape = |c: char| c.is_alphanumeric() || "._-".contains(c);
                let ends_a_word = is_in_word && after.starts_with('\n');
                if after.starts_with(needs_no_escape) || ends_a_word {
                    return refuse(
                        "a \\ outside quotes would be dropped, as in a shell; write / between \
                         folders, or put the argument in 'single quotes' to keep the \\",
                    );
                }
                is_in_word = rest.next() != Some('\n');
                if !is_in_word {
                    // `shlex` would make an empty argument of a line that is only continued.
                    ready.replace_range(at..=at, " ");
                }
                continue;
            }
            (None, '#') if !is_in_word => {
                if after.starts_with(|c: char| !c.is_whitespace() && c != '#') {
                    return refuse(
                        "a # would drop the rest of the line, as in a shell; put the argument in \
                         'single quotes', or a space after the # of a comment",
                    );
                }
                rest.find(|c| *c == '\n');
                continue;
            }
            (Some('"'), '\\') => _ = rest.next(),
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
        is_in_word = !matches!(c, ' ' | '\t' | '\n');
    }
    Ok(ready)
}

/// `None` if there is nothing yet.
fn parse_status(text: &str) -> Result<Option<i32>, String> {
    let Some(text) = unless_blank(text) else { return Ok(None) };
    text.parse::<u8>().map(|status| Some(status.into())).map_err(|_| {
        let found = snippet(text.as_bytes());
        format!("`{found}` is not an exit status; write one whole number from 0 to 255")
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn arguments_are_split_as_a_shell_would_and_never_expanded() {
        let args = parse_args("-n 'a b' \"it's\" c\\ d ''\n$HOME *.txt ~ > # a comment\n").unwrap();
        assert_eq!(args, ["-n", "a b", "it's", "c d", "", "$HOME", "*.txt", "~", ">"]);
        assert!(parse_args("a\nb\nit's\n").unwrap_err().starts_with("from line 3"));
    }

    #[test]
    fn a_backslash_or_a_hash_is_never_dropped_unawares() {
        for text in [r"sub\in.txt", r"..\.x", r"'a'\b", r"\\host\share", "out\\\n", "# it's\nC:\\é"]
        {
            assert!(parse_args(text).unwrap_err().contains(r"a \ outside quotes"), "{text}");
        }
        assert!(parse_args("a\n-c #ff0000").unwrap_err().starts_with("on line 2, a # would drop"));
        let text = "'a\\b' \"a\\b\" a\\\\b \"\\\"\\b\" \\\n a#b a\\ #b \\#b '#b' ## not a\\b";
        let args = [r"a\b", r"a\b", r"a\b", r#""\b"#, "a#b", "a #b", "#b", "#b"];
        assert_eq!(parse_args(text).unwrap(), args);
    }

    #[test]
    fn a_status_is_one_byte() {
        assert_eq!(parse_status(" 2 \n\n"), Ok(Some(2)));
        assert_eq!(parse_status("\n"), Ok(None));
        assert!(["256", "-1", "1 2", "two"].iter().all(|text| parse_status(text).is_err()));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(2110),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_command_line_that_a_report_shows_gives_the_same_arguments(
            args in prop::collection::vec("[ -~é]{0,8}", 0..5),
        ) {
            let line = args.iter().map(|arg| quoted(arg)).join(" ");
            prop_assert_eq!(parse_args(&line), Ok(args));
        }
    }
}
