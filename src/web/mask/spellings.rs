//! The ways in which one submission's people may write who they are, in plain small letters.

use deunicode::deunicode;
use unicode_normalization::UnicodeNormalization;

use crate::prelude::*;

/// A shorter id turns up everywhere by chance.
const SHORTEST_ID: usize = 3;
const SHORTEST_NUMBER: usize = 4;
/// Each pair of a name's words is kept, so a very long name is cut.
const MOST_WORDS: usize = 8;

#[derive(Default)]
pub struct Spellings {
    /// Two words of a name or more, run together; or an id.
    pub wholes: BTreeSet<String>,
    /// One word of a name.
    pub words: BTreeSet<String>,
    /// One word and another's first letter, as in `jpark`.
    pub initialled: BTreeSet<String>,
    /// The words of ids, which may be a name's or may not.
    pub id_words: BTreeSet<String>,
    /// Names whose words the download ran together.
    pub unspaced: BTreeSet<String>,
}

impl Spellings {
    pub fn add_name(&mut self, name: &str) {
        let name: String = name.nfc().filter(|c| !matches!(c, '\'' | '’')).collect();
        let spelt_out = [('ä', "ae"), ('ö', "oe"), ('ü', "ue"), ('ø', "oe"), ('å', "aa")]
            .iter()
            .fold(name.to_lowercase(), |name, (letter, two)| name.replace(*letter, two));
        for spelling in [deunicode(&name), deunicode(&spelt_out)] {
            let words = words_of(&spelling).take(MOST_WORDS).map(plain).collect_vec();
            // Such as "Team 3", or an id in a name's place.
            if spelling.contains(|c: char| c.is_ascii_digit()) {
                return self.add_id(&name);
            }
            for (first, second) in words.iter().cartesian_product(&words).filter(|(a, b)| a != b) {
                self.wholes.insert(format!("{first}{second}"));
                let initial = &first[..1];
                self.initialled
                    .extend([format!("{initial}{second}"), format!("{second}{initial}")]);
            }
            match &words[..] {
                [only] => self.unspaced.insert(only.clone()),
                _ => self.wholes.insert(words.concat()),
            };
            self.words.extend(words.into_iter().filter(|word| word.len() > 1));
        }
    }

    /// Of an email address, only what comes before the `@` is theirs.
    pub fn add_id(&mut self, id: &str) {
        let own = id.split('@').next().unwrap_or(id);
        let whole = plain(own);
        if own.chars().all(char::is_alphabetic) {
            return self.add_name(own);
        }
        if whole.len() >= if is_number(&whole) { SHORTEST_NUMBER } else { SHORTEST_ID } {
            self.wholes.insert(whole);
        }
        let words = word_places(own).into_iter().map(|place| plain(&own[place]));
        let is_telling = |it: &String| it.len() >= if is_number(it) { SHORTEST_NUMBER } else { 2 };
        self.id_words.extend(words.filter(is_telling));
    }
}

/// Its letters and digits, without case or accents.
pub fn plain(text: &str) -> String {
    deunicode(text).chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

/// As an LMS leaves a name when it drops the letters that are not ASCII.
pub fn stripped(text: &str) -> String {
    plain(&text.replace(|c: char| !c.is_ascii(), ""))
}
