//! Puts provided classes in the place of a submission's copies of them.

use std::ops::Range;

use super::names::without_unicode_escapes;
use super::outline::Outline;
use super::profile::PROFILE;
use super::source_file::{Author, JavaFile};
use super::unit::as_compiled;
use crate::lang::lexer::Lexeme;
use crate::lang::provided::{Provided, ProvidedContext, is_edited, line_breaks};
use crate::lang::survey::{Replaced, simple_name};
use crate::prelude::*;

/// The provided sources. Where a student worked in another package than theirs, they are moved to
/// it, and that package is given too.
pub fn provided_beside<'a>(
    own: &[JavaFile<'a>],
    given: ProvidedContext<'a>,
) -> (Vec<JavaFile<'a>>, Option<String>) {
    let files = given.provided.files.iter().filter(|(path, _)| PROFILE.is_source(path.as_str()));
    let read = |(path, bytes): (&'a RelPath, &Arc<[u8]>)| {
        let is_test = given.provided.tests.contains(path);
        JavaFile::new(
            path,
            if is_test { as_compiled(bytes) } else { bytes.clone() },
            Author::Instructor,
        )
    };
    let provided = files.map(read).collect_vec();
    let Some(package) = other_package(own, &provided, given) else { return (provided, None) };
    let heading = if package.is_empty() { String::new() } else { format!("package {package}; ") };
    let moved = |source: &JavaFile<'a>| {
        let text = heading.clone() + &without_package(&source.text());
        JavaFile::new(source.path, text.as_bytes().into(), Author::Instructor)
    };
    (provided.iter().map(moved).collect(), Some(package.to_owned()))
}

pub fn moved_note(provided: &Provided, package: &str) -> String {
    let code = provided.title();
    match package {
        "" => format!("The {code} was compiled without its package, as this work has none"),
        _ => format!("The {code} was compiled in this work's package, {}", shown(package)),
    }
}

/// The one package that holds the student's work, if it is not the provided code's one package.
fn other_package<'s>(
    own: &'s [JavaFile<'_>],
    provided: &[JavaFile<'_>],
    given: ProvidedContext<'_>,
) -> Option<&'s str> {
    let home = provided.iter().map(|each| &each.outline.package).all_equal_value().ok()?;
    let names_it = |source: &JavaFile<'_>| {
        source.outline.imports.iter().any(|name| name.starts_with(&format!("{home}.")))
    };
    // A package that is imported is meant to be another one.
    if !home.is_empty() && (given.driver.is_none() || own.iter().chain(provided).any(names_it)) {
        return None;
    }
    let is_the_work = |source: &&JavaFile<'_>| {
        let mut types = source.outline.types.iter();
        match (given.driver, given.main) {
            _ if given.chosen.is_some() => given.chosen == Some(source.path),
            (Some(driver), _) => types
                .any(|each| driver.parts.iter().chain(&driver.possible_parts).contains(&each.name)),
            (None, Some(main)) => types.any(|each| each.name == simple_name(main)),
            (None, None) => types.any(|each| each.main.is_some()),
        }
    };
    let work = own.iter().filter(is_the_work);
    let package = work.map(|each| &each.outline.package).all_equal_value().ok()?;
    let is_imported = |source: &JavaFile<'_>| {
        let mut names = source.outline.imports.iter().chain(source.mentions());
        let is_a_class = |name: &str| name.starts_with(|c: char| c.is_uppercase() || c == '*');
        names.any(|name| name.strip_prefix(&format!("{package}.")).is_some_and(is_a_class))
    };
    (package != home && !provided.iter().any(is_imported)).then_some(package)
}

/// The student's own code, and what was taken out of it.
pub fn without_copies<'a>(
    sources: Vec<JavaFile<'a>>,
    provided: &[JavaFile<'a>],
) -> (Vec<JavaFile<'a>>, Vec<Replaced<'a>>) {
    let originals: BTreeMap<String, &JavaFile<'a>> = (provided.iter())
        .flat_map(|source| source.declared().into_iter().map(move |name| (name, source)))
        .collect();
    let (mut kept, mut replaced) = (Vec::new(), Vec::new());
    for source in sources {
        let original_of = |name: &str| originals.get(&source.qualified(name));
        let types = &source.outline.types;
        let copies = types.iter().filter(|each| original_of(&each.name).is_some()).count();
        let is_all_copied = copies == types.len() || source.outline.is_broken;
        if let Some(original) = original_of(source.title()).filter(|_| is_all_copied) {
            let [text, theirs] = [&source, original].map(|it| without_package(&it.text()));
            let (path, by, is_edited) = (source.path, original.path, is_edited(&text, &theirs));
            replaced.push(Replaced { path, by, part: None, text, is_edited });
        } else if copies == 0 || source.outline.is_broken {
            kept.push(source);
        } else {
            let mut text = without_unicode_escapes(&source.text()).into_owned();
            for (name, span) in declarations(&text).into_iter().rev() {
                let Some(original) = original_of(&name) else { continue };
                let body = |text: &str| text.split_once('{').unwrap_or_default().1.to_owned();
                let theirs = original.text();
                let is_edited = (declarations(&theirs).into_iter())
                    .all(|(_, it)| is_edited(&body(&text[span.clone()]), &body(&theirs[it])));
                let (path, by, copy) = (source.path, original.path, text[span.clone()].to_owned());
                text.replace_range(span, &line_breaks(&copy));
                replaced.push(Replaced { path, by, part: Some(name), text: copy, is_edited });
            }
            kept.push(JavaFile::new(source.path, text.as_bytes().into(), Author::Both));
        }
    }
    (kept, replaced)
}

/// Each top-level type, and where it is.
fn declarations(source: &str) -> Vec<(String, Range<usize>)> {
    let first_type = |span: Range<usize>| {
        Some((Outline::of(&source[span.clone()]).types.into_iter().next()?.name, span))
    };
    statements(source).filter_map(first_type).collect()
}

/// With every line where it was.
fn without_package(source: &str) -> String {
    let is_heading = |span: &Range<usize>| !Outline::of(&source[span.clone()]).package.is_empty();
    match statements(source).next().filter(is_heading) {
        Some(Range { start, end }) => {
            [&source[..start], &line_breaks(&source[start..end]), &source[end..]].concat()
        }
        None => source.to_owned(),
    }
}

/// Where each top-level declaration or import is, without the comments before it.
fn statements(source: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut start, mut end, mut depth) = (None, 0, 0);
    PROFILE.syntax.lex(source).filter_map(move |(kind, piece)| {
        if !matches!(kind, Lexeme::Space | Lexeme::Comment) {
            start = start.or(Some(end));
        }
        end += piece.len();
        depth += i32::from(matches!(piece, "{" | "(")) - i32::from(matches!(piece, "}" | ")"));
        (depth == 0 && matches!(piece, "}" | ";")).then(|| Some(start.take()?..end))?
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn a_copy_is_taken_out_of_a_students_file_and_every_line_stays_where_it_was(
            before in "(// \\} é\n|/\\* ; \\*/|\r?\n|import a\\.b;|@A\\(\\{1\\}\\) class Own \\{\\};?){0,5}",
            inside in "(\n|String s = \"\\}\";|class In \\{\\}|char c = '\\{';){0,4}",
            keyword in "class|interface|\\\\u0063lass",
        ) {
            let text = format!("{before} public {keyword} Book {{ {inside} }}\nclass Shelf {{}}");
            let path = RelPath::new("Book.java").unwrap();
            let file = |text: &str, author| JavaFile::new(&path, text.as_bytes().into(), author);
            let provided = [file("class Book {}", Author::Instructor)];
            let (kept, replaced) = without_copies(vec![file(&text, Author::Student)], &provided);
            prop_assert_eq!(replaced[0].is_edited, !inside.trim().is_empty());
            prop_assert!(kept[0].declared().contains(&"Shelf".into()));
            prop_assert!(!kept[0].text().contains("Book") && !kept[0].outline.is_broken);
            prop_assert_eq!(kept[0].text().lines().count(), text.lines().count());
        }
    }
}
