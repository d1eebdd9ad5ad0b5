//! Prompts and debugging lines around an answer.

use memchr::memmem;

use super::{Evidence, lines};
use crate::judge::compare;
use crate::prelude::*;

const ASKING: [&str; 6] = ["enter ", "please ", "input ", "type ", "how many ", "give "];
const DEBUGGING: [&str; 3] = ["debug", "dbg", "trace"];
/// How many expected lines show what an answer looks like, and how many extras are examined.
const SAMPLED_LINES: usize = 200;
/// Longer text is no prompt, and has its shape by then.
const SAMPLED_BYTES: usize = 400;

pub fn explain(evidence: &Evidence<'_>) -> Option<Hint> {
    let extras = extras(evidence).or_else(|| unordered_extras(evidence)).unwrap_or_default();
    let Some(first) = extras.first() else { return opening_prompt(evidence) };
    let shown = snippet(first);
    if extras.iter().all(|extra| is_prompt(extra)) {
        if is_expected(evidence, first) {
            return None;
        }
        let text = format!(
            "The answer is right, but the program also prints a prompt or label, \"{shown}\". \
             Print only what is asked for."
        );
        let is_answer_like = |extra: &&[u8]| looks_like_an_answer(evidence, extra);
        let certain =
            is_written_in_source(evidence, first) && !extras.iter().take(10).any(is_answer_like);
        return Some(Hint::new("prompts", certain, text));
    }
    // `Trace: 5` may be the trace of a matrix.
    let may_be_debugging = !lines(evidence.expected).any(is_debugging);
    let is_labelled = |extra: &&[u8]| (may_be_debugging && is_debugging(extra)) || is_prompt(extra);
    let certain = extras.iter().all(is_labelled);
    // A line like the answer's own is more likely a wrong answer than a stray remark.
    let shapes = shapes(evidence.expected);
    let is_odd = |extra: &&[u8]| is_labelled(extra) || !shapes.contains(&shape(extra));
    let text = format!(
        "The answer is all there, among other lines such as \"{shown}\". Remove debugging \
         output, or send it to standard error, which is not judged."
    );
    let is_stray = certain || (!shapes.is_empty() && extras.iter().all(is_odd));
    (is_stray && !lines(evidence.expected).any(|line| line == *first))
        .then(|| Hint::new("debug-lines", certain, text))
}

/// The first pieces of text whose removal leaves the expected lines, if there are such.
fn extras<'a>(evidence: &Evidence<'a>) -> Option<Vec<&'a [u8]>> {
    let (rules, tails) = (Comparison { any_order: false, ..evidence.rules() }, evidence.tails());
    let is_loose = rules != Comparison::default();
    let same = |wanted: &[u8], line: &[u8]| {
        // The bound keeps one long expected line from being read again for every short one.
        let could_match = is_loose && wanted.len() <= 2 * line.len() + 16;
        wanted == line || (could_match && compare::matches(wanted, line, rules))
    };
    let mut wanted = lines(tails.expected).peekable();
    let (mut extras, mut kept) = (Vec::new(), Vec::new());
    for whole_line in tails.actual.split_inclusive(|byte| *byte == b'\n') {
        let line = whole_line.trim_ascii_end();
        let lead = wanted.peek().and_then(|next| match same(next, line) {
            true => Some(&line[..0]),
            false => line.strip_suffix(*next).filter(|lead| ends_a_prompt(lead)),
        });
        if let Some(lead) = lead {
            wanted.next();
            kept.extend_from_slice(&whole_line[lead.len()..]);
        }
        let extra = lead.unwrap_or(line);
        if !extra.is_empty() && extras.len() < SAMPLED_LINES {
            extras.push(extra);
        }
    }
    let is_whole = wanted.peek().is_none() && evidence.would_pass(&[tails.head, &kept].concat());
    is_whole.then_some(extras)
}

/// The first lines that are left over when every expected one is there, and any order will do.
fn unordered_extras<'a>(evidence: &Evidence<'a>) -> Option<Vec<&'a [u8]>> {
    let (rules, tails) = (evidence.rules(), evidence.tails());
    if !rules.any_order || lines(tails.actual).count() <= lines(tails.expected).count() {
        return None;
    }
    let unmatched = compare::unmatched(evidence.expected, evidence.output, rules);
    let extras = unmatched.extra.iter().map(|(_, line)| *line).filter(|line| !line.is_empty());
    unmatched.missing.is_empty().then(|| extras.take(SAMPLED_LINES).collect())
}

/// A prompt fails every test, so it is worth naming even where something else is wrong too.
fn opening_prompt(evidence: &Evidence<'_>) -> Option<Hint> {
    // Where a checker judges, prompts may be allowed.
    evidence.comparison?;
    let line = lines(evidence.output).next().filter(|line| asks(line))?;
    let prompt = match line.iter().position(|byte| b":?>".contains(byte)) {
        Some(end) => &line[..=end],
        None if lines(evidence.output).count() > lines(evidence.expected).count() => line,
        // `Input is invalid` is a wrong answer.
        None => return None,
    };
    let prompts_too = |line: &[u8]| asks(line) || ends_a_prompt(line) || line.contains(&b'?');
    let wants_prompts = lines(evidence.expected).take(1).any(prompts_too)
        || lines(evidence.expected).take(SAMPLED_LINES).any(asks);
    let text = format!(
        "The output starts with a prompt, \"{}\". Print only what is asked for.",
        snippet(prompt)
    );
    (!wants_prompts && !is_expected(evidence, prompt)).then(|| Hint::new("prompts", false, text))
}

/// Then a prompt is asked for, though not just there or not so often.
fn is_expected(evidence: &Evidence<'_>, prompt: &[u8]) -> bool {
    let [expected, prompt] =
        [evidence.expected, prompt.trim_ascii()].map(<[u8]>::to_ascii_lowercase);
    memmem::find(&expected, &prompt).is_some()
}

fn is_prompt(text: &[u8]) -> bool {
    !is_debugging(text) && (asks(text) || ends_a_prompt(text))
}

fn asks(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    let starts_with = |word: &&str| {
        text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
    };
    ASKING.iter().any(starts_with)
}

fn ends_a_prompt(text: &[u8]) -> bool {
    let has_words = || text.iter().any(u8::is_ascii_alphabetic);
    text.len() <= SAMPLED_BYTES
        && match text.trim_ascii_end().last() {
            Some(b':' | b'?' | b'=') => has_words(),
            Some(b'>') => true,
            _ => asks(text) && text.ends_with(b" "),
        }
}

fn is_debugging(text: &[u8]) -> bool {
    let first_word = text.split(|byte| !byte.is_ascii_alphabetic()).find(|word| !word.is_empty());
    first_word.is_some_and(|word| {
        DEBUGGING.iter().any(|label| word.eq_ignore_ascii_case(label.as_bytes()))
    })
}

/// Text that is in the source did not come from the input or from a computation.
fn is_written_in_source(evidence: &Evidence<'_>, prompt: &[u8]) -> bool {
    let prompt = prompt.trim_ascii();
    let is_word = |byte: &&u8| byte.is_ascii_alphabetic() || **byte == b' ';
    let words = &prompt[..prompt.iter().take_while(is_word).count().max(1).min(prompt.len())];
    let quoted = [b"\"", words].concat();
    let after_a_break = [b"\\n", words].concat();
    evidence.program.texts().any(|(_, source)| {
        [&quoted, &after_a_break].iter().any(|text| memmem::find(source, text).is_some())
    })
}

fn looks_like_an_answer(evidence: &Evidence<'_>, extra: &[u8]) -> bool {
    !asks(extra) && shapes(evidence.expected).contains(&shape(extra))
}

fn shapes(expected: &[u8]) -> HashSet<Vec<u8>> {
    lines(expected).filter(|line| !line.is_empty()).take(SAMPLED_LINES).map(shape).collect()
}

/// A line with each word and number reduced to one character: `-12 pears!` is `9 a!`.
fn shape(line: &[u8]) -> Vec<u8> {
    let class = |byte: &u8| match byte {
        b'0'..=b'9' | b'-' => b'9',
        _ if byte.is_ascii_alphabetic() || !byte.is_ascii() => b'a',
        _ => *byte,
    };
    let mut shape: Vec<u8> = line.iter().take(SAMPLED_BYTES).map(class).collect();
    shape.dedup();
    shape
}
