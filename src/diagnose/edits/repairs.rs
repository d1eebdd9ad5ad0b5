//! What keeps a source from compiling: a mark or an import, missing or one too many.

use super::Edit;
use super::EditKind::{Import, Punctuation};
use super::source::EditableSource;
use crate::lang::Lexeme;
use crate::prelude::*;

/// How many characters may stand between a file's name and its line's number, as in `", line `.
const BEFORE_THE_NUMBER: usize = 8;
const ERRORS_FOLLOWED: usize = 2;

/// The lines of this file that a complaint names first.
pub fn named_lines(complaint: &str, file_name: &str) -> Vec<usize> {
    let numbers = complaint.split(file_name).skip(1).filter_map(|rest| {
        let digits = &rest[rest.find(|c: char| c.is_ascii_digit() || c == '\n')?..];
        let number = digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
        number.filter(|_| rest.len() - digits.len() <= BEFORE_THE_NUMBER)
    });
    numbers.unique().take(ERRORS_FOLLOWED).collect()
}

/// A compiler often notices a slip only on the next line that has code.
pub fn suspects(source: &EditableSource<'_>, named: &[usize]) -> Vec<usize> {
    let above = |line: &usize| source.tokens.iter().map(|it| it.line).rfind(|it| it < line);
    named.iter().flat_map(|line| [Some(*line), above(line)]).flatten().unique().collect()
}

/// The ends of lines first, since most marks go missing there.
pub fn marks(source: &EditableSource<'_>, suspects: &[usize]) -> Vec<Edit> {
    let ending = if source.has_braces { ";" } else { ":" };
    let on_line =
        |line: &usize| source.all().filter(|&at| source.tokens[at].line == *line).collect_vec();
    let tokens = suspects.iter().flat_map(on_line).collect_vec();
    let (last, inner): (Vec<usize>, Vec<usize>) =
        tokens.iter().partition(|&&at| source.ends_line(at));
    let mut edits = last.iter().map(|&at| source.append(Punctuation, at, ending)).collect_vec();
    edits.extend(brackets(source));
    for &at in last.iter().chain(inner.iter().rev()) {
        let token = &source.tokens[at];
        if token.kind == Lexeme::Mark {
            edits.push(source.remove(Punctuation, at..at + 1));
        }
        let others: &[&str] = match token.text {
            "," => &[";", "."],
            ";" => &[",", ":"],
            ":" => &[";"],
            "." => &[",", ";"],
            _ => &[],
        };
        edits.extend(others.iter().map(|it| source.replace(Punctuation, at..at + 1, *it)));
        if token.kind == Lexeme::Literal {
            // A string that is never closed takes in the rest of its line.
            let inside = token.text.trim_end_matches([')', ';', ':', ' ']);
            let end = token.place.start + inside.len();
            let quote = token.text.chars().find(|it| matches!(it, '"' | '\''));
            let closed =
                quote.map(|it| Edit { kind: Punctuation, place: end..end, text: it.into() });
            edits.extend(closed.filter(|_| end < token.place.end));
        }
        if source.has_braces && source.before(at) == "," && source.is_name(at) {
            edits.push(source.replace(Punctuation, at..at + 1, format!("&{}", token.text)));
        }
        if source.ends_value(at)
            && !source.ends_line(at)
            && (source.ends_value(at + 1) || source.at(at + 1) == "}")
        {
            edits.extend([ending, ",", " +"].map(|mark| source.append(Punctuation, at, mark)));
        }
    }
    edits
}

/// A comment to the end of a named line as a block comment, which older standards insist on.
pub fn comments(source: &EditableSource<'_>, named: &[usize]) -> Vec<Edit> {
    let Some((opening, closing)) = source.syntax.block_comment else { return Vec::new() };
    let (mut edits, mut start, mut line) = (Vec::new(), 0, 1);
    for (kind, piece) in source.syntax.lex(source.text) {
        let words = piece.strip_prefix(source.syntax.line_comment);
        if let Some(words) = words.filter(|_| kind == Lexeme::Comment && named.contains(&line)) {
            let text = format!("{opening}{words} {closing}");
            edits.push(Edit { kind: Punctuation, place: start..start + piece.len(), text });
        }
        (start, line) = (start + piece.len(), line + piece.matches('\n').count());
    }
    edits
}

/// For each bracket that has no partner: without it, or with one where it may belong.
fn brackets(source: &EditableSource<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    let lone = |marks: [&str; 2]| {
        let count = |mark| source.all().filter(|&at| source.at(at) == mark).count();
        count(marks[0]).cmp(&count(marks[1]))
    };
    for marks @ [opening, closing] in [["(", ")"], ["[", "]"]] {
        let is_lone =
            |&at: &usize| marks.contains(&source.at(at)) && source.tokens[at].partner.is_none();
        let Some(at) = source.all().find(is_lone).filter(|_| lone(marks).is_ne()) else { continue };
        let line = source.all().filter(|&it| source.tokens[it].line == source.tokens[at].line);
        edits.extend(match source.at(at) == opening {
            true => line
                .rev()
                .filter(|&it| it >= at)
                .map(|it| source.append(Punctuation, it, closing))
                .collect_vec(),
            false => line
                .filter(|&it| it < at)
                .map(|it| source.append(Punctuation, it, opening))
                .collect_vec(),
        });
        edits.push(source.remove(Punctuation, at..at + 1));
    }
    // Braces pair up wrongly from the slip onward, so indentation must say where that was.
    let statements = source.all().filter(|&at| source.starts_line(at)).collect_vec();
    let width = |at: usize| source.indentation(at).len();
    for (&above, &below) in statements.iter().tuple_windows() {
        let is_closing = source.at(below) == "}";
        let is_opened = source.before(below) == "{" || source.at(below) == "{";
        let is_misplaced = |open: usize| width(open) != width(below);
        match lone(["{", "}"]) {
            std::cmp::Ordering::Greater if width(below) < width(above) || is_closing => {
                let open = source.tokens[below].partner.or(source.tokens[below].inside);
                let open = open.filter(|&open| width(open) > width(below) || !is_closing);
                let brace = open.map(|open| format!("\n{}}}", source.indentation(open)));
                edits.extend(brace.map(|brace| source.append(Punctuation, below - 1, brace)));
            }
            std::cmp::Ordering::Less if width(below) > width(above) && !is_opened => {
                edits.push(source.append(Punctuation, below - 1, " {"));
            }
            std::cmp::Ordering::Less
                if is_closing && source.tokens[below].partner.is_none_or(is_misplaced) =>
            {
                edits.push(source.remove(Punctuation, below..below + 1));
            }
            _ => {}
        }
    }
    let last = source.all().last().filter(|_| lone(["{", "}"]).is_gt());
    edits.extend(last.map(|last| source.append(Punctuation, last, "\n}")));
    edits
}

/// Each of `lines` before the others of its kind, or else after any line that names the package.
pub fn imports(source: &EditableSource<'_>, lines: &[String]) -> Vec<Edit> {
    let import = |line: &String| {
        let mut starts = source.all().filter(|&at| source.starts_line(at));
        let alike = starts
            .clone()
            .find(|&at| source.indentation(at).is_empty() && line.starts_with(source.at(at)));
        let first = alike.or_else(|| starts.find(|&at| source.at(at) != "package"));
        let start = first.map_or(0, |at| source.line_start(at));
        Edit { kind: Import, place: start..start, text: format!("{line}\n") }
    };
    lines.iter().map(import).collect()
}
