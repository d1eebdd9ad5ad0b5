//! A file that was written under nearly the right name.

use crate::lang::{self, Token};
use crate::paths;
use crate::prelude::*;

/// Why the program left no file called `wanted`. Only likely: other files are never read back, so
/// the evidence is the student's own source.
pub fn misnamed_file(program: &Program, wanted: &str) -> Option<Hint> {
    let syntax = &lang::with_id(program.language).profile().syntax;
    let own = lang::sources_in(program).filter(|(path, _)| !program.provided.contains(*path));
    let sources = own.map(|(_, text)| text).collect_vec();
    let is_near =
        |name: &str, right: &str| name != right && name.to_lowercase() == right.to_lowercase();
    let name = sources.iter().flat_map(|it| syntax.tokens(it)).find_map(|token| {
        let Token::Text(text) = token else { return None };
        let name = paths::without_leading_dot(text);
        (is_near(name, wanted) || is_near(name, paths::file_name(wanted))).then_some(name)
    })?;
    let text = format!(
        "The program names the file \"{}\", but it must be \"{}\": capitals and small letters \
         matter in a file's name.",
        shown(name),
        shown(wanted)
    );
    Some(Hint::new("file-name", false, text))
}
