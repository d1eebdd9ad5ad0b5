//! Holds a program to what a course forbids or requires.

use super::language::CompiledUse;
use super::lexer::{Syntax, Token, is_in_word};
use super::provided::edited;
use super::registry::with_id;
use crate::prelude::*;

const MOST_USES_KEPT: usize = 20;

/// One of the builds of a submission, with a way to get what that gave.
pub type BuiltProgram<'a> = (&'a Program, Box<dyn Fn() -> Result<FileSet, Fault> + 'a>);

/// Only the student's own sources count. All the `builds` are in one language.
pub fn check_rules(
    rules: &[CodeRule],
    builds: &[BuiltProgram<'_>],
) -> Result<Vec<RuleCheck>, Fault> {
    let Some((first, _)) = builds.first().filter(|_| !rules.is_empty()) else {
        return Ok(Vec::new());
    };
    let language = with_id(first.language);
    let (syntax, reader) = (&language.profile().syntax, language.uses_reader());
    let mut uses = Vec::new();
    if let Some(read) = reader {
        for (program, built) in builds {
            uses.extend(read(program, &built()?));
        }
    }
    let texts: BTreeMap<_, _> = builds.iter().flat_map(|(program, _)| program.texts()).collect();
    let without_tests = |text: String| {
        edited(&text, language.tests_in(&text).into_iter().map(|it| (it, String::new())))
    };
    let texts = texts.into_iter().map(|(path, text)| (path, without_tests(decode_lines(text))));
    let texts = texts.collect_vec();
    let sources =
        texts.iter().map(|(path, text)| (*path, syntax.tokens_by_line(text))).collect_vec();
    let check = |rule: &CodeRule| {
        let name = reader.and_then(|_| dotted_name(&rule.text, syntax));
        let places = match &name {
            // Whoever writes their own `sort` has kept a rule against it.
            Some(name) => (uses.iter().filter(|it| rule.is_required || !it.is_own))
                .filter(|it| it.is_called(name))
                .map(|it| it.place.clone())
                .collect_vec(),
            None => written_at(&syntax.tokens(&rule.text), &sources),
        };
        let uses = places.into_iter().sorted().dedup().take(MOST_USES_KEPT).collect();
        RuleCheck { rule: rule.clone(), uses, by_tokens: name.is_none() }
    };
    Ok(rules.iter().map(check).collect())
}

/// The parts of `a.b.C.d`, `C::d` or `C#d`, which may end in `.*` or `()`.
fn dotted_name<'a>(text: &'a str, syntax: &Syntax) -> Option<Vec<&'a str>> {
    let name = [".*", "()", "("].iter().find_map(|end| text.strip_suffix(end)).unwrap_or(text);
    let is_a_name =
        |part: &&str| !part.is_empty() && part.chars().all(is_in_word) && !syntax.is_keyword(part);
    Some(name.trim_start_matches('.').split(['.', '#']).flat_map(|it| it.split("::")).collect_vec())
        .filter(|it| it.iter().all(is_a_name))
}

impl CompiledUse {
    /// `wanted` starts with the whole package, or leaves it out.
    fn is_called(&self, wanted: &[&str]) -> bool {
        let whole = self.package.iter().chain(&self.names).map(String::as_str).collect_vec();
        whole.starts_with(wanted)
            || whole[self.package.len()..].windows(wanted.len()).any(|part| part == wanted)
    }
}

fn written_at(
    wanted: &[Token<'_>],
    sources: &[(&RelPath, Vec<(Token<'_>, u32)>)],
) -> Vec<CodeLine> {
    let mut places = Vec::new();
    for (file, tokens) in sources {
        let runs = tokens.windows(wanted.len().max(1));
        let runs = runs.filter(|run| run.iter().map(|(token, _)| token).eq(wanted));
        places.extend(runs.map(|run| CodeLine { file: (*file).clone(), line: run[0].1 }));
    }
    places
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_rule_names_a_package_from_its_start_and_the_rest_by_any_part() {
        let place = CodeLine { file: RelPath::new("a").unwrap(), line: 1 };
        let [package, names] = [&["java", "util"][..], &["Map", "Entry", "getKey"]]
            .map(|parts| parts.iter().map(ToString::to_string).collect());
        let used = CompiledUse { package, names, is_own: false, place };
        let fits = |rule: &str| used.is_called(&rule.split('.').collect_vec());
        assert!(["java.util", "java.util.Map", "Map", "Map.Entry", "getKey"].into_iter().all(fits));
        assert!(!["util", "util.Map", "java.Map", "Map.getKey", "Ma"].into_iter().any(fits));
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn tokens_are_found_on_the_lines_that_have_them_as_code(
            lines in prop::collection::vec(0..5_usize, 0..12),
        ) {
            const LINES: [&str; 5] =
                ["x . sort (y)", "// .sort(", "f(\".sort(\")", "x.sorted(y)", "/* a\u{e9} */"];
            let syntax = &with_id("rust").profile().syntax;
            let (file, text) = (RelPath::new("a").unwrap(), lines.iter().map(|&it| LINES[it]).join("\n"));
            let found = written_at(&syntax.tokens(".sort("), &[(&file, syntax.tokens_by_line(&text))]);
            let expected = lines.iter().positions(|&it| it == 0).map(|at| at as u32 + 1);
            prop_assert_eq!(found.iter().map(|it| it.line).collect_vec(), expected.collect_vec());
        }
    }
}
