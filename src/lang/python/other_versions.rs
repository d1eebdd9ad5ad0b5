//! Code for another Python: the second, which is a mistake, or a later one, which may not be.

use super::checking::PythonSyntaxError;
use super::interpreter::PythonInterpreter;
use super::profile::{INTERPRETER, PROFILE};
use crate::lang::code::{last_word, sources_in};
use crate::lang::indented::{IndentedLine, block_of, statements};
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::prelude::*;

/// Names that the standard library has gained, with the Python 3 that brought each.
const NEWER_NAMES: [(&str, u32); 17] = [
    ("removeprefix", 9),
    ("removesuffix", 9),
    ("lcm", 9),
    ("cache", 9),
    ("randbytes", 9),
    ("pairwise", 10),
    ("bit_count", 10),
    ("TypeAlias", 10),
    ("correlation", 10),
    ("cbrt", 11),
    ("exp2", 11),
    ("Self", 11),
    ("StrEnum", 11),
    ("UTC", 11),
    ("batched", 12),
    ("sumprod", 12),
    ("override", 12),
];

/// What a student's `errors` come to.
pub fn rejection(
    program: &Program,
    errors: &[&PythonSyntaxError],
    interpreter: &PythonInterpreter,
) -> BuildFailure {
    let message = errors.iter().map(|it| it.describe(program)).join("\n\n");
    let mut is_python_2 = false;
    for error in errors {
        let source = String::from_utf8_lossy(&program.files[&error.file]);
        if source.lines().next().is_some_and(|it| it.starts_with("#!") && it.contains("python2")) {
            let what = format!(
                "The first line of {} asks for Python 2, and the course uses {}.",
                program.original(&error.file),
                interpreter.id.version
            );
            let remedy = "mark it by hand, or have it handed in again in Python 3";
            return BuildFailure::NeedsAttention(Explanation::new(what, remedy));
        }
        let lines = statements(&PROFILE.syntax, &source);
        let start = lines.iter().map(|it| it.number).rfind(|it| *it <= error.line);
        for at in lines.iter().positions(|line| Some(line.number) == start) {
            is_python_2 |= shows_python_2(&lines[at].tokens);
            let end =
                lines.iter().map(|it| it.number).find(|it| *it > error.line).unwrap_or(usize::MAX);
            let text = source.lines().take(end - 1).skip(lines[at].number - 1).join("\n");
            let feature = newer_syntax(&lines, at, &text).filter(|(_, it)| *it > interpreter.minor);
            if let Some((feature, minor)) = feature {
                let place = format!("{}:{}", program.original(&error.file), error.line);
                return BuildFailure::NeedsAttention(too_new(feature, &place, minor, interpreter));
            }
        }
    }
    let hint = format!(
        "\n\nThis looks like Python 2, and the course uses {}, where `print` needs brackets, as in \
         print(\"text\"), and an error is named with `as`.",
        interpreter.id.version
    );
    BuildFailure::Rejected(message + if is_python_2 { &hint } else { "" }, Vec::new())
}

/// What the program uses that parses, but that only a later Python can run.
pub fn newer_library(program: &Program, interpreter: &PythonInterpreter) -> Option<Explanation> {
    let texts = sources_in(program).collect_vec();
    let sources =
        texts.iter().map(|(path, it)| (*path, statements(&PROFILE.syntax, it))).collect_vec();
    let all = || sources.iter().flat_map(|(_, lines)| lines);
    let is_defined = |name: &str| {
        all().flat_map(|line| line.tokens.windows(2)).any(|pair| match *pair {
            [Word("def" | "class"), Word(own)] | [Word(own), Mark('=')] => own == name,
            _ => false,
        })
    };
    let newer =
        NEWER_NAMES.into_iter().filter(|(name, it)| *it > interpreter.minor && !is_defined(name));
    let newer = newer.collect_vec();
    sources.iter().find_map(|(path, lines)| {
        let is_lazy = lines.iter().any(|line| line.has("__future__") && line.has("annotations"));
        lines.iter().find_map(|line| {
            let is_used = |name: &str| {
                (line.starts_with("from") && line.has(name))
                    || line.tokens.windows(2).any(|pair| pair == [Mark('.'), Word(name)])
            };
            let named = newer.iter().find(|(name, _)| is_used(name));
            let annotated =
                newer_annotation(line).filter(|(_, it)| !is_lazy && *it > interpreter.minor);
            let (feature, minor) = named.copied().or(annotated)?;
            let place = format!("{}:{}", program.original(path), line.number);
            Some(too_new(feature, &place, minor, interpreter))
        })
    })
}

fn too_new(feature: &str, place: &str, minor: u32, interpreter: &PythonInterpreter) -> Explanation {
    let what = format!(
        "The program uses {feature} at {}, which needs Python 3.{minor}, and it is marked with {}.",
        shown(place),
        interpreter.id.version
    );
    let remedy = format!(
        "set `{INTERPRETER}` in [languages.python] to a later Python and grade again; or, if the \
         course does not allow it, use `grader marks override`"
    );
    Explanation::new(what, &remedy)
}

fn shows_python_2(tokens: &[Token<'_>]) -> bool {
    match tokens {
        [Word("print" | "exec"), Text(_) | Word(_) | Mark('>'), ..] => true,
        [Word("except"), .., Mark(','), Word(name)] => name.starts_with(char::is_lowercase),
        [Word("raise"), Word(_), Mark(','), ..] => true,
        _ => tokens.windows(2).any(|pair| pair == [Mark('<'), Mark('>')]),
    }
}

/// In the statement at `at`, whose lines are `text`.
fn newer_syntax(lines: &[IndentedLine<'_>], at: usize, text: &str) -> Option<(&'static str, u32)> {
    let line = &lines[at];
    let has_cases = || block_of(lines, at).first().is_some_and(|it| it.starts_with("case"));
    let is_a_template = |pair: &[Token<'_>]| matches!(pair, [Word("t" | "rt" | "tr"), Text(_)]);
    Some(match &line.tokens[..] {
        [Word("match"), .., Mark(':')] if has_cases() => ("a `match` statement", 10),
        [Word("with"), Mark('('), .., Mark(')')] if line.has("as") => {
            ("brackets around the items of a `with`", 9)
        }
        [Word("except"), Mark('*'), ..] => ("`except*`", 11),
        [Word("def" | "class"), Word(_), Mark('['), Word(_) | Mark('*'), ..] => {
            ("type parameters", 12)
        }
        [Word("lazy"), Word("import" | "from"), ..] => ("a lazy import", 15),
        [Word("type"), Word(_), Mark('=' | '['), ..] => ("a `type` statement", 12),
        tokens @ [Word("except"), Word(_), Mark(','), ..]
            if !shows_python_2(tokens) && !line.has("as") =>
        {
            ("several errors without brackets after `except`", 14)
        }
        _ if has_a_free_f_string(text) => {
            ("an f-string with its own quotes or a backslash in braces", 12)
        }
        tokens
            if tokens.windows(2).any(is_a_template)
                && (text.contains("t\"") || text.contains("t'")) =>
        {
            ("a template string", 14)
        }
        _ => return None,
    })
}

/// As in `f"{row["name"]}"`.
fn has_a_free_f_string(text: &str) -> bool {
    const MOST_TRIED: usize = 32;
    let starts = text.match_indices(['"', '\'']).filter(|(at, _)| {
        let prefix = last_word(&text[..*at]).to_lowercase();
        ["f", "rf", "fr"].contains(&&*prefix)
    });
    starts.take(MOST_TRIED).any(|(at, quote)| {
        let (mut depth, mut inner, mut is_free) = (0, None, false);
        for c in text[at + 1..].chars() {
            let is_own_quote = quote.starts_with(c);
            is_free |= depth > 0 && (is_own_quote || c == '\\' || c == '\n');
            match c {
                _ if inner.is_some() => inner = inner.filter(|open| *open != c),
                _ if is_own_quote && depth == 0 => return is_free,
                '"' | '\'' if depth > 0 => inner = Some(c),
                '{' => depth += 1,
                '}' if depth > 0 => depth -= 1,
                _ => {}
            }
        }
        false
    })
}

fn newer_annotation(line: &IndentedLine<'_>) -> Option<(&'static str, u32)> {
    let annotations = match &line.tokens[..] {
        tokens if line.function().is_some() => tokens,
        tokens @ [Word(_), Mark(':'), ..] => tokens.split(|it| *it == Mark('=')).next()?,
        _ => return None,
    };
    let is_generic =
        |pair: &[Token<'_>]| matches!(pair, [Word("list" | "dict" | "tuple" | "set"), Mark('[')]);
    match annotations.contains(&Mark('|')) {
        true => Some(("`|` between types", 10)),
        false => {
            annotations.windows(2).any(is_generic).then_some(("a type such as `list[int]`", 9))
        }
    }
}
