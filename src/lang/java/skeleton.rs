//! Tells a library from a starter file that students are meant to finish.

use super::outline::Outline;
use super::profile::PROFILE;
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::lang::skeleton::{comments_say, logic};
use crate::prelude::*;

const INVITATIONS: [&str; 5] = ["todo", "fixme", "your code", "implement", "fill in"];

/// Whether `source` differs from an unfinished class of its name among the `libraries`. If they
/// have that class only compiled, the student did not copy the source from them.
pub fn is_filled_in(source: &[u8], libraries: &FileSet) -> bool {
    let source = String::from_utf8_lossy(source);
    let own = Outline::of(&source);
    let is_namesake = |text: &str| {
        let theirs = Outline::of(text);
        theirs.package == own.package
            && theirs.types.iter().any(|it| own.types.iter().any(|own| own.name == it.name))
    };
    let sources = libraries.iter().filter(|(path, _)| PROFILE.is_source(path.as_str()));
    let supplied = sources.map(|(_, it)| String::from_utf8_lossy(it)).find(|it| is_namesake(it));
    supplied.is_none_or(|supplied| {
        let (theirs, own) = (PROFILE.syntax.tokens(&supplied), PROFILE.syntax.tokens(&source));
        let invites_work = comments_say(&PROFILE.syntax, &supplied, &INVITATIONS);
        theirs != own && (invites_work || has_a_stub(&theirs) || logic(&own) > logic(&theirs))
    })
}

/// A method that returns only what the compiler insists on.
fn has_a_stub(tokens: &[Token<'_>]) -> bool {
    tokens.windows(5).any(|window| {
        matches!(
            window,
            [
                Mark(')'),
                Mark('{'),
                Word("return"),
                Word("0" | "null" | "false") | Text(""),
                Mark(';')
            ]
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_changed_copy_of_an_unfinished_class_is_filled_in() {
        let class = |body: &str| {
            format!(
                "public class Adder {{ private Adder() {{}} int of(int a, int b) {{ {body} }} }}"
            )
        };
        for (supplied, own, expected) in [
            ("return 0;", "return a + b;", true),
            ("return -1;", "return a + b;", true),
            ("", "return a + b;", true),
            ("throw new UnsupportedOperationException();", "return a + b;", true),
            ("int sum = a; /* Your code here */ return sum;", "return a + b;", true),
            ("return 0; // TODO\n", "return  0;", false),
            ("throw new RuntimeException(\"later\");", "return a + b;", true),
            ("int sum = 0; return sum;", "return a + b;", true),
            ("return a;", "return a + b;", true),
            ("return 0;", "return 3;", true),
            ("return a + b;", "return a - b;", false),
            ("return a + b;", "return 3;", false),
        ] {
            let path = RelPath::new("Adder.java").unwrap();
            let libraries = FileSet::from([(path, class(supplied).as_bytes().into())]);
            assert_eq!(is_filled_in(class(own).as_bytes(), &libraries), expected, "{supplied}");
        }
    }
}
