//! The words that a class's code has in common. Covering `max` would spoil Max's code, and name him.

use super::spellings::plain;
use crate::lang::{self, Lexeme};
use crate::prelude::*;
use crate::store::ResultsFolder;

const SUBMISSIONS_READ: usize = 24;
/// Fewer may be namesakes, or copies of one student's work.
const FEWEST_USERS: usize = 3;

pub type Vocabulary = HashSet<String>;

/// What at least a quarter of a sample of the class use outside comments.
pub fn of_class(record: &RunRecord, folder: &ResultsFolder) -> Vocabulary {
    let step = record.students.len().div_ceil(SUBMISSIONS_READ).max(1);
    let sample = record.students.iter().step_by(step).unique_by(|student| student.digest);
    // Sources that cannot be read only leave more covered.
    let sample = sample.filter_map(|student| folder.sources(student).ok()).collect_vec();
    let fewest = (sample.len() / 4).max(FEWEST_USERS);
    let users = sample.iter().flat_map(words_in).counts();
    users.into_iter().filter(|(_, users)| *users >= fewest).map(|(word, _)| word).collect()
}

fn words_in(sources: &FileSet) -> Vocabulary {
    let mut words = Vocabulary::new();
    for (path, bytes) in sources {
        let Some(language) = lang::of_source(path.as_str()) else { continue };
        let source = decode_lines(bytes);
        let tokens = language.profile().syntax.lex(&source);
        for (_, token) in tokens.filter(|(kind, _)| *kind != Lexeme::Comment) {
            words.extend(word_places(token).into_iter().map(|place| plain(&token[place])));
        }
    }
    words
}
