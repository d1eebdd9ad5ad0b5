//! Tells punctuation from symbols that are the answer.
//!
//! The same character can be either: a full stop ends a sentence, or is an empty square of a maze.
//! So a mark is dropped only if both outputs use it, everywhere, as writing does.

/// Any other symbol, such as `*`, `+` or `<`, is always compared.
const MARKS: &str = ".,;:!?'\"`-()[]{}=$#%‘’“”–—…¡¿«»。、";
/// Marks that label a value. They can be forgiven, but nobody would call them punctuation.
pub const LABEL_MARKS: [u8; 4] = *b"=$#%";
const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 3] = [')', ']', '}'];
const OPERATORS: [char; 7] = ['+', '*', '^', '<', '>', '&', '|'];

/// What `ignore_punctuation` drops from one pair of outputs.
#[derive(Clone, Copy, Default)]
pub struct Punctuation {
    /// The marks that are part of the answer, each as its [`bit`].
    in_answer: u64,
}

impl Punctuation {
    pub fn of(expected: &[u8], actual: &[u8]) -> Self {
        let mut in_answer = 0;
        let mut before_numbers = [0, 0];
        for (output, brackets) in [expected, actual].into_iter().zip(&mut before_numbers) {
            for line in String::from_utf8_lossy(output).split(['\n', '\r']) {
                let mut kind = None;
                for mark in marks(line).filter(|mark| mark.previous() != mark.sign) {
                    if !mark.is_in_place(*kind.get_or_insert_with(|| LineKind::of(line))) {
                        in_answer |= bit(mark.sign);
                    }
                    if OPENING.contains(&mark.sign) && starts_number(mark.after) {
                        *brackets |= bit(mark.sign);
                    }
                }
            }
        }
        // `[0, 5]` may be printed as `0 5`, but `(0, 5)` is another answer.
        let [wanted, given] = before_numbers;
        if wanted != 0 && given != 0 && wanted != given {
            in_answer |= wanted | given;
        }
        Self { in_answer }
    }

    /// It depends on nothing beyond each token, so that looser spacing never forgives less.
    pub fn removed_from(self, text: &str) -> String {
        let mut kept = String::with_capacity(text.len());
        let mut from = 0;
        for mark in marks(text).filter(|it| self.in_answer & bit(it.sign) == 0 || it.ends_a_word())
        {
            kept.push_str(&mark.before[from..]);
            let stood_alone = kept.is_empty() || kept.ends_with(' ');
            let space = usize::from(stood_alone && mark.next() == ' ' && !mark.after.is_empty());
            from = text.len() - mark.after.len() + space;
        }
        kept + &text[from..]
    }
}

/// The marks of an output that are no part of a number.
pub fn signs(output: &[u8]) -> String {
    marks(&String::from_utf8_lossy(output)).map(|mark| mark.sign).collect()
}

/// 0 for what is not a mark.
fn bit(sign: char) -> u64 {
    if sign.is_ascii_alphanumeric() || sign == ' ' {
        return 0;
    }
    MARKS.chars().position(|mark| mark == sign).map_or(0, |at| 1 << at)
}

/// Leaves out what is part of a number: `-5` is not `5`, nor `1.5` `15`.
fn marks(text: &str) -> impl Iterator<Item = Mark<'_>> {
    let mark = |(at, sign): (usize, char)| Mark {
        sign,
        before: &text[..at],
        after: &text[at + sign.len_utf8()..],
    };
    let signs = text.char_indices().filter(|(_, sign)| bit(*sign) != 0);
    signs.map(mark).filter(|mark| !mark.is_in_number())
}

fn starts_number(text: &str) -> bool {
    let text = text.strip_prefix('-').unwrap_or(text);
    text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a sentence could end, or pause, after `c`.
fn closes_text(c: char) -> bool {
    c.is_alphanumeric() || CLOSING.contains(&c) || "'\"`’”»%".contains(c)
}

struct Mark<'a> {
    sign: char,
    before: &'a str,
    after: &'a str,
}

impl Mark<'_> {
    fn previous(&self) -> char {
        self.before.chars().next_back().unwrap_or(' ')
    }

    fn next(&self) -> char {
        self.after.chars().next().unwrap_or(' ')
    }

    fn is_in_number(&self) -> bool {
        match self.sign {
            '-' | '–' => self.next() != '-' && starts_number(self.after),
            '.' => self.next().is_ascii_digit() && !self.previous().is_alphabetic(),
            _ => self.next().is_ascii_digit() && self.previous().is_ascii_digit(),
        }
    }

    /// The full stop of `Solved.` is punctuation even below a maze drawn in dots.
    fn ends_a_word(&self) -> bool {
        let token = || self.before.rsplit(|c: char| c.is_ascii_whitespace()).next();
        ".,;:!?".contains(self.sign)
            && self.next().is_ascii_whitespace()
            && closes_text(self.previous())
            && token().is_some_and(|token| token.starts_with(char::is_alphanumeric))
    }

    /// Three letters or more, unlike the grade `B-`, and perhaps a colon.
    fn follows_a_word(&self) -> bool {
        let word = self.before.strip_suffix(':').unwrap_or(self.before);
        word.chars().rev().take(3).filter(|c| c.is_alphabetic()).count() == 3
    }

    /// Whether writing would put this mark, with any repeats of it that follow, just here.
    fn is_in_place(&self, line: LineKind) -> bool {
        let after = self.after.trim_start_matches(self.sign);
        let length = 1 + (self.after.len() - after.len()) / self.sign.len_utf8();
        let (previous, next) = (self.previous(), after.chars().next().unwrap_or(' '));
        let last_seen = self.before.trim_end().chars().next_back();
        let follows_text = last_seen.is_some_and(closes_text);
        let stands_alone = previous.is_whitespace() && next.is_whitespace();
        let is_in_place = match self.sign {
            '.' | '!' | '?' if next == '=' => false,
            '.' | '!' | '?' if line.is_sentence => {
                closes_text(previous)
                    || ".!?".contains(previous)
                    || (follows_text && stands_alone && length <= 3)
            }
            // Initials, as in `U.S.A.`
            '.' if next.is_alphanumeric() => {
                length == 1 && previous.is_alphabetic() && after.chars().nth(1) == Some('.')
            }
            '.' => closes_text(previous) && (length == 1 || (length == 3 && self.follows_a_word())),
            '!' | '?' => closes_text(previous) && !next.is_alphanumeric(),
            '-' | '–' => {
                // As in `7 - 4`, `x - y` and the postfix `3 4 -`.
                let is_variable = |word: Option<&str>| {
                    word.is_some_and(|it| it.len() == 1 && it.chars().all(char::is_alphabetic))
                };
                let (left, right) =
                    (self.before.split_whitespace().next_back(), after.split_whitespace().next());
                let follows_number = last_seen.is_some_and(char::is_numeric);
                let subtracts = (follows_number && starts_number(after.trim_start()))
                    || ((follows_number || is_variable(left))
                        && (right.is_none() || is_variable(right)));
                let is_dash = stands_alone && (follows_text || last_seen.is_none()) && !subtracts;
                let is_hyphen = (previous.is_alphanumeric() && next.is_alphanumeric())
                    || (self.follows_a_word()
                        && after.starts_with(' ')
                        && !after.trim().is_empty());
                line.is_sentence && !line.is_formula && length <= 2 && (is_dash || is_hyphen)
            }
            ',' | ';' | ':' => length == 1 || (line.is_sentence && next.is_whitespace()),
            '=' => {
                let is_label = line.is_sentence || last_seen.is_some_and(char::is_alphabetic);
                length == 1 && follows_text && is_label
            }
            '$' | '#' => length == 1 && starts_number(after),
            '%' => length == 1 && previous.is_ascii_digit(),
            '(' | ')' | '[' | ']' | '{' | '}' => line.has_plain_brackets,
            _ => true,
        };
        line.has_text && is_in_place
    }
}

#[derive(Clone, Copy)]
struct LineKind {
    /// It has a letter or a digit.
    has_text: bool,
    /// It has words, unlike `X.O` or `AC-GT`.
    is_sentence: bool,
    is_formula: bool,
    /// Its brackets do not say which of its values belong together.
    has_plain_brackets: bool,
}

impl LineKind {
    fn of(line: &str) -> Self {
        let line = line.trim();
        let has_word = line.split(|c: char| !c.is_alphabetic()).any(|run| run.chars().count() > 1);
        let is_sentence = has_word
            && line.contains(|c: char| c.is_whitespace() || c.is_alphabetic() && !c.is_uppercase());
        // The slash of `km/h` is no operator.
        let divides = line.split('/').rev().skip(1).any(|it| !it.ends_with(char::is_alphabetic));
        let is_formula = divides || line.contains(OPERATORS);
        Self {
            has_text: line.contains(char::is_alphanumeric),
            is_sentence,
            is_formula,
            has_plain_brackets: !is_formula && has_plain_brackets(line, is_sentence),
        }
    }
}

/// One pair around the whole line, or in a sentence, pairs with words between them.
fn has_plain_brackets(line: &str, is_sentence: bool) -> bool {
    let is_bracket = |c: char| OPENING.contains(&c) || CLOSING.contains(&c);
    let is_item = |label: &str| matches!(label.len(), 1 | 2) && !label.contains(is_bracket);
    let item = line.split_once(") ").filter(|(label, _)| is_item(label));
    let mut rest = item.map_or(line, |(_, text)| text);
    let mut pairs = 0;
    while let Some(start) = rest.find(is_bracket) {
        let (before, from_bracket) = rest.split_at(start);
        let kind = OPENING.iter().position(|opening| from_bracket.starts_with(*opening));
        let pair = kind.and_then(|kind| from_bracket[1..].split_once(CLOSING[kind]));
        let Some((inside, after)) = pair else { return false };
        let is_placed = match is_sentence {
            true => pairs == 0 || before.contains(char::is_alphabetic),
            false => before.is_empty() && !after.contains(char::is_alphanumeric) && pairs == 0,
        };
        if !is_placed || inside.contains(is_bracket) || !inside.contains(char::is_alphanumeric) {
            return false;
        }
        (rest, pairs) = (after, pairs + 1);
    }
    true
}
