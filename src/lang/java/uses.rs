//! The classes and members that a student's compiled code refers to, each with its line.

use super::bytecode::instructions;
use super::class_file::{ClassFile, Reference};
use super::profile::PROFILE;
use crate::lang::language::NameUse;
use crate::lang::lexer::Token::{self, Mark, Word};
use crate::prelude::*;

/// `javac` calls these for `+` on strings and for a loop over a collection, by common names.
const CALLED_BY_JAVAC: [&str; 2] = ["java/lang/StringBuilder", "java/util/Iterator"];

pub fn read(program: &Program, built: &FileSet) -> Vec<NameUse> {
    let parsed = built.iter().filter_map(|(path, bytes)| {
        Some((path.as_str().strip_suffix(".class")?, ClassFile::parse(bytes)?))
    });
    let classes = parsed.map(|(name, class)| (name, (source_of(program, name, &class), class)));
    let classes = BuiltClasses(classes.collect());
    let mut uses = Vec::new();
    for (file, text) in program.texts() {
        let text = decode_lines(text);
        let reader = SourceReader::new(&classes, file, &text);
        let own = classes.0.values().filter(|(source, _)| *source == Some(file));
        own.for_each(|(_, class)| reader.read(class, &mut uses));
    }
    uses
}

/// Which of the student's sources it came from, if any.
fn source_of<'p>(program: &'p Program, name: &str, class: &ClassFile<'_>) -> Option<&'p RelPath> {
    let (package, file) = (name.rsplit_once('/').map_or("", |it| it.0), class.source_file()?);
    let namesakes = program.files.keys().filter(|path| path.file_name() == file);
    let compiled =
        namesakes.max_by_key(|path| path.as_str() == crate::paths::join(package, file))?;
    program.sources.iter().find(|own| program.compiled_as(own) == compiled)
}

/// By name, each with the student's source of it.
struct BuiltClasses<'a>(BTreeMap<&'a str, (Option<&'a RelPath>, ClassFile<'a>)>);

impl BuiltClasses<'_> {
    fn is_own(&self, class: &str) -> bool {
        self.0.get(class).is_some_and(|(source, _)| source.is_some())
    }

    /// A member that a built class only inherits is its superclass's.
    fn owner<'c>(&'c self, member: Reference<'c>) -> &'c str {
        let superclass = |class: &&'c str| {
            let (_, built) = self.0.get(class)?;
            let parent = built.parents().next().filter(|it| *it != "java/lang/Object");
            parent.filter(|_| built.declared(member.name, member.descriptor).is_none())
        };
        let line = std::iter::successors(Some(member.class), superclass);
        line.take(self.0.len() + 1).last().unwrap_or(member.class)
    }
}

/// The compiler adds references of its own, so only a name that the source has counts.
struct SourceReader<'a> {
    classes: &'a BuiltClasses<'a>,
    file: &'a RelPath,
    /// The lines of each word, outside imports; and of each word that follows `::`.
    words: BTreeMap<&'a str, Vec<u32>>,
    method_values: BTreeMap<&'a str, Vec<u32>>,
    /// A letter can be written as an escape, so `words` may lack any name.
    spells_in_escapes: bool,
}

impl<'a> SourceReader<'a> {
    fn new(classes: &'a BuiltClasses<'a>, file: &'a RelPath, text: &'a str) -> Self {
        let tokens = PROFILE.syntax.tokens_by_line(text);
        let statements = tokens.split_inclusive(|(token, _)| *token == Mark(';'));
        let code = statements.filter(|it| it[0].0 != Word("import")).flatten();
        let word = |&(token, line): &(Token<'a>, u32)| match token {
            Word(word) => Some((word, line)),
            _ => None,
        };
        let after_colons =
            tokens.windows(3).filter(|it| it[0].0 == Mark(':') && it[1].0 == it[0].0);
        Self {
            classes,
            file,
            words: grouped(code.filter_map(word)),
            method_values: grouped(after_colons.filter_map(|it| word(&it[2]))),
            spells_in_escapes: tokens.iter().any(|(token, _)| *token == Mark('\\')),
        }
    }

    fn read(&self, class: &ClassFile<'_>, uses: &mut Vec<NameUse>) {
        for name in class.mentions().unique() {
            let lines = self.words.get(own_name(name)).into_iter().flatten();
            uses.extend(lines.map(|&line| self.name_use(name, None, line)));
        }
        for handle in class.handles() {
            let lines = self.method_values.get(handle.name).into_iter().flatten();
            uses.extend(lines.filter_map(|&line| self.member_use(handle, line)));
        }
        for member in &class.members {
            let (lines, mut at) = (class.line_numbers(member), 0);
            for step in instructions(member.code).unwrap_or_default() {
                // These get or set a field, or call a method.
                if let [0xB2..=0xB9, high, low, ..] = *step {
                    let line = lines.range(..=at).next_back().map_or(1, |(_, line)| *line);
                    let used = class.reference(u16::from_be_bytes([high, low]));
                    uses.extend(used.and_then(|used| self.member_use(used, line.into())));
                }
                at += step.len();
            }
        }
    }

    fn member_use(&self, used: Reference<'_>, line: u32) -> Option<NameUse> {
        let has = |word: &str| self.words.contains_key(word);
        let is_written = (has(used.name) || self.spells_in_escapes)
            && (has(own_name(used.class)) || !CALLED_BY_JAVAC.contains(&used.class));
        is_written.then(|| self.name_use(self.classes.owner(used), Some(used.name), line))
    }

    fn name_use(&self, class: &str, member: Option<&str>, line: u32) -> NameUse {
        let mut package = class.split('/').map(str::to_owned).collect_vec();
        let nested = package.pop().unwrap_or_default();
        NameUse {
            package,
            names: nested.split('$').chain(member).map(str::to_owned).collect(),
            is_own: self.classes.is_own(class),
            place: CodeLine { file: self.file.clone(), line },
        }
    }
}

/// Without its package, the classes around it, or the number that a local class is given.
fn own_name(class: &str) -> &str {
    let name = class.rsplit(['/', '$']).next().unwrap_or(class);
    name.trim_start_matches(|c: char| c.is_ascii_digit())
}
