//! Reads `javac`'s errors in the form that has codes and arguments, and neither prose nor source.

/// How the codes begin of the errors that no other file can cause.
const SYNTAX: [&str; 9] = [
    "expected",
    "illegal.char",
    "illegal.start",
    "illegal.esc",
    "unclosed",
    "premature.eof",
    "not.stmt",
    "feature.not.supported",
    "preview.feature",
];

#[derive(Clone)]
pub struct JavacError {
    /// Without its folder; empty if the error has no place.
    pub file: String,
    pub line: usize,
    /// From 1, with a tab stop every 8.
    pub column: usize,
    pub diagnostic: Diagnostic,
}

/// An error, or a part of one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    /// Such as `doesnt.exist`.
    pub code: String,
    pub args: Vec<String>,
}

/// A name that stands for nothing, or a call that fits no method of its name.
#[derive(Debug, PartialEq, Eq)]
pub struct Unresolved {
    /// Such as `class`, `variable` or `method`.
    pub kind: String,
    /// `<init>` for a constructor.
    pub name: String,
    /// For a call.
    pub arguments: Option<usize>,
    /// Where it was looked for: in a package, or in these classes.
    pub package: Option<String>,
    pub classes: Vec<String>,
}

/// Each line is like `Sum.java:3:17: compiler.err.doesnt.exist: java.utils`.
pub fn read(output: &str) -> Vec<JavacError> {
    let error = |line: &str| {
        let (place, rest) = line.split_once(' ')?;
        let diagnostic = Diagnostic::parse(rest.strip_prefix("compiler.err.")?);
        let (file, numbers) = place.split_once(':').unwrap_or_default();
        let mut numbers = numbers.split(':').map(|number| number.parse().unwrap_or(0));
        let [line, column] = [(); 2].map(|()| numbers.next().unwrap_or(0));
        Some(JavacError { file: file.to_owned(), line, column, diagnostic })
    };
    output.lines().filter_map(error).collect()
}

impl Diagnostic {
    fn parse(text: &str) -> Self {
        let (code, args) = text.split_once(": ").unwrap_or((text, ""));
        let args = outside_brackets(args, ", ").into_iter().map(str::to_owned).collect();
        Self { code: code.to_owned(), args }
    }

    /// An argument that is a diagnostic itself.
    fn nested(text: &str) -> Option<Self> {
        Some(Self::parse(text.strip_prefix("(compiler.misc.")?.strip_suffix(')')?))
    }

    pub fn arg(&self, at: usize) -> &str {
        self.args.get(at).map_or("", String::as_str)
    }

    pub fn parts(&self) -> impl Iterator<Item = Self> {
        self.args.iter().filter_map(|arg| Self::nested(arg))
    }

    /// The system's reason comes last, after a path that is made of class names.
    pub fn is_full_disk(&self) -> bool {
        let reasons = ["No space left on device", "quota exceeded", "not enough space on the disk"];
        self.code == "class.cant.write" && reasons.iter().any(|it| self.arg(1).ends_with(it))
    }

    pub fn is_about_syntax(&self) -> bool {
        SYNTAX.iter().any(|start| self.code.starts_with(start))
    }

    /// A class that compiled, but whose file could not be made.
    pub fn unwritten_class(&self) -> Option<&str> {
        (self.code == "class.cant.write").then(|| self.arg(0))
    }

    pub fn absent_package(&self) -> Option<&str> {
        (self.code == "doesnt.exist").then(|| self.arg(0))
    }

    pub fn unresolved(&self) -> Option<Unresolved> {
        let kind = self.arg(0).trim_start_matches("kindname.").to_owned();
        let name = if kind == "constructor" { "<init>" } else { self.arg(1) }.to_owned();
        let mut found = Unresolved { kind, name, arguments: None, package: None, classes: vec![] };
        match self.code.as_str() {
            // Whether the first argument is the receiver is not known, so none are counted.
            "invalid.mref" => {
                let inner = self.parts().next()?.unresolved()?;
                return Some(Unresolved { arguments: None, ..inner });
            }
            "cant.apply.symbol" => {
                found.arguments = Some(count_types(self.arg(3)));
                found.classes.push(erased(self.arg(5)));
            }
            "cant.apply.symbols" => {
                let (arguments, candidates) = self.arg(2).split_once(",{")?;
                let candidates = outside_brackets(candidates.strip_suffix('}')?, ",");
                found.arguments = Some(count_types(arguments));
                let candidates = candidates.into_iter().filter_map(Self::nested);
                found.classes.extend(candidates.map(|each| erased(each.arg(1))));
            }
            code if code.starts_with("cant.resolve") => {
                found.arguments = code.contains(".args").then(|| count_types(self.arg(3)));
                match self.parts().find(|part| part.code.starts_with("location")) {
                    Some(it) if it.arg(0) == "kindname.package" => {
                        found.package = Some(it.arg(1).to_owned());
                    }
                    Some(it) if it.code == "location" => found.classes.push(erased(it.arg(1))),
                    Some(variable) => found.classes.push(erased(variable.arg(2))),
                    None => {}
                }
            }
            _ => return None,
        }
        Some(found)
    }
}

/// A type without its type arguments.
pub fn erased(name: &str) -> String {
    name.split('<').next().unwrap_or(name).to_owned()
}

pub fn count_types(list: &str) -> usize {
    if list == "compiler.misc.no.args" { 0 } else { outside_brackets(list, ",").len() }
}

fn outside_brackets<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, c) in text.char_indices() {
        match c {
            '(' | '{' | '<' => depth += 1,
            ')' | '}' | '>' => depth = depth.saturating_sub(1),
            _ if depth == 0 && text[at..].starts_with(separator) => {
                pieces.push(&text[start..at]);
                start = at + separator.len();
            }
            _ => {}
        }
    }
    pieces.extend((!text.is_empty()).then(|| &text[start..]));
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_a_failure_to_write_a_class_is_a_full_disk() {
        let errors = read(
            "A.java:1:8: compiler.err.class.cant.write: A, classes/A.class: No space left on device\n\
             A.java:2:1: compiler.err.other: A, No space left on device\n\
             - compiler.err.error\nA.java:3:1: compiler.warn.sun.proprietary: B\n3 errors",
        );
        let full: Vec<_> =
            errors.iter().map(|it| (it.line, it.diagnostic.is_full_disk())).collect();
        assert_eq!(full, [(1, true), (2, false), (0, false)]);
    }

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn a_calls_arguments_are_counted_whatever_their_types(
            types in prop::collection::vec("é?[a-z]{1,3}(<a,b(<c,d>)?>)?(\\[\\])?", 0..4),
            damage in "[(){}<>, :é]{0,8}",
        ) {
            let line = format!(
                "A.java:1:2: compiler.err.cant.resolve.location.args: kindname.method, f, , {}, \
                 (compiler.misc.location.1: kindname.variable, x, a.B<c,d>)",
                types.join(",")
            );
            let found = read(&line)[0].diagnostic.unresolved().unwrap();
            prop_assert_eq!((found.arguments, found.classes), (Some(types.len()), vec!["a.B".into()]));
            let damaged = read(&line.replace(", f", &damage));
            prop_assert_eq!(damaged[0].diagnostic.unresolved().is_some(), true);
        }
    }
}
