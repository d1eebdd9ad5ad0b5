//! Comparing people's names, which each LMS spells in its own way.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::prelude::*;

/// A name without its order, letter case, accents and punctuation, which LMSs do not keep.
pub fn plain_name(name: &str) -> String {
    plain_words(name).into_iter().sorted().join(" ")
}

/// In their order.
pub fn plain_words(name: &str) -> Vec<String> {
    let is_kept = |c: &char| !is_combining_mark(*c) && !matches!(c, '\'' | '’');
    let letters = name.nfkd().filter(is_kept).collect::<String>().to_lowercase();
    words_of(&letters).map(str::to_owned).collect()
}

/// Whether `downloaded` holds nothing but words of `enrolled`, perhaps run together, and perhaps
/// without the letters that are not ASCII.
pub fn is_spelling_of(downloaded: &str, enrolled: &str) -> bool {
    let letters = plain_words(downloaded).concat();
    let ascii: String = enrolled.nfc().filter(char::is_ascii).collect();
    let is_made_of = |words: Vec<String>| {
        let longest_first = words.iter().sorted_by_key(|word| std::cmp::Reverse(word.len()));
        let rest = longest_first.fold(letters.clone(), |rest, word| rest.replacen(word, " ", 1));
        rest.trim().is_empty() || letters.chars().sorted().eq(words.concat().chars().sorted())
    };
    !letters.is_empty() && [enrolled, &ascii].map(plain_words).into_iter().any(is_made_of)
}

/// Also where the download adds to the name, as with a login or a team before it.
pub fn could_be(downloaded: &str, enrolled: &str) -> bool {
    let own = plain_words(downloaded);
    is_spelling_of(downloaded, enrolled) || plain_words(enrolled).iter().all(|it| own.contains(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_students_only_if_nothing_is_left_over() {
        for (downloaded, enrolled, is_spelling, is_possible) in [
            ("amesann", "Ames, Ann", true, true),
            ("amesann", "Ann Marie Ames", true, true),
            ("oneil-rayjo", "O'Neil-Ray, Jo", true, true),
            ("müllerzoë", "Zoe Muller", true, true),
            ("mller_zo", "Müller, Zoë", true, true),
            ("lilili", "Lil, Ili", true, true),
            ("Red-Ann Ames", "Ann Ames", false, true),
            ("annamesandbobbell", "Ames, Ann", false, false),
            ("amesbell", "Ames, Ann", false, false),
            ("ames2", "Ames, Ann", false, false),
            ("🙂", "Ames, Ann", false, false),
        ] {
            let found = (is_spelling_of(downloaded, enrolled), could_be(downloaded, enrolled));
            assert_eq!(found, (is_spelling, is_possible), "{downloaded} and {enrolled}");
        }
    }
}
