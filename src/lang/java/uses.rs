//! The classes and members that a student's compiled code refers to, each with its line.

use super::bytecode::instructions;
use super::class_file::{ClassFile, Reference};
use super::profile::PROFILE;
use crate::lang::language::CompiledUse;
use crate::lang::lexer::Token::{self, Mark, Word};
use crate::prelude::*;

/// `javac` calls these by itself, for loops, switches, boxing, `+` on strings and the like.
const CALLED_BY_JAVAC: &str = "addSuppressed append clone close equals getClass hasNext hashCode \
    iterator next ordinal requireNonNull toString valueOf values booleanValue byteValue charValue \
    doubleValue floatValue intValue longValue shortValue";
const USED_BY_JAVAC: [&str; 2] = ["java/lang/StringBuilder", "java/util/Iterator"];
const OBJECT: &str = "java/lang/Object";

pub fn read(program: &Program, built: &FileSet) -> Vec<CompiledUse> {
    let parsed = built.iter().filter_map(|(path, bytes)| {
        Some((path.as_str().strip_suffix(".class")?, ClassFile::parse(bytes)?))
    });
    let classes = parsed.map(|(name, class)| (name, (source_of(program, name, &class), class)));
    let classes = BuiltClasses(classes.collect());
    let mut uses = Vec::new();
    for (file, text) in program.texts() {
        let text = decode_lines(text);
        let reader = SourceReader::new(&classes, file, &text);
        let own = classes.0.iter().filter(|(_, (source, _))| *source == Some(file));
        own.for_each(|(name, (_, class))| reader.read(name, class, &mut uses));
        // Some, such as `@Override`, leave nothing in a class.
        let annotations = reader.annotations.iter();
        uses.extend(annotations.map(|&(name, line)| reader.name_use(name, None, line)));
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

    /// The built class that declares a member or, failing that, the others that it may come from.
    fn owners<'c>(&'c self, member: Reference<'c>) -> Vec<&'c str> {
        let (mut family, mut next) = (vec![member.class], 0);
        while let Some(&class) = family.get(next) {
            if let Some((_, built)) = self.0.get(class) {
                if built.declared(member.name, member.descriptor).is_some() {
                    return vec![class];
                }
                family.extend(built.parents().filter(|it| !family.contains(it)).collect_vec());
            }
            next += 1;
        }
        family.retain(|class| !self.0.contains_key(class));
        let has_others = family.len() > 1;
        family.into_iter().filter(|class| !has_others || *class != OBJECT).collect()
    }
}

/// The compiler adds references of its own, so only a name that the source has counts.
struct SourceReader<'a> {
    classes: &'a BuiltClasses<'a>,
    file: &'a RelPath,
    /// The lines of each word, outside imports; and of each word that follows `::`.
    words: BTreeMap<&'a str, Vec<u32>>,
    method_values: BTreeMap<&'a str, Vec<u32>>,
    annotations: Vec<(&'a str, u32)>,
    /// The classes whose `valueOf` is called by name. Boxing calls it too.
    before_value_of: Vec<(&'a str, u32)>,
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
        let words = tokens.iter().filter_map(word).tuple_windows();
        let before_value_of =
            words.filter(|(_, next)| next.0 == "valueOf").map(|(it, _)| it).collect();
        let after_at_sign = tokens.windows(2).filter(|it| it[0].0 == Mark('@'));
        Self {
            classes,
            file,
            words: grouped(code.filter_map(word)),
            method_values: grouped(after_colons.filter_map(|it| word(&it[2]))),
            annotations: after_at_sign.filter_map(|it| word(&it[1])).collect(),
            before_value_of,
            spells_in_escapes: tokens.iter().any(|(token, _)| *token == Mark('\\')),
        }
    }

    fn read(&self, name: &str, class: &ClassFile<'_>, uses: &mut Vec<CompiledUse>) {
        let lines_of = |word: &str| self.words.get(word).into_iter().flatten().copied();
        // As in `java/util/List<+Ljava/util/Stack`.
        let with_arguments = class.mentions().flat_map(|mention| mention.split('<').enumerate());
        let mentions = with_arguments
            .filter_map(|(at, it)| if at == 0 { Some(it) } else { Some(it.split_once('L')?.1) });
        for other in mentions.unique() {
            uses.extend(lines_of(own_name(other)).map(|line| self.name_use(other, None, line)));
        }
        for handle in class.handles() {
            let lines = self.method_values.get(handle.name).into_iter().flatten();
            uses.extend(lines.flat_map(|&line| self.member_uses(handle, line)));
        }
        for member in &class.members {
            let own = class.name_of(member);
            uses.extend(lines_of(own).take(1).map(|line| self.name_use(name, Some(own), line)));
            let (lines, mut at) = (class.line_numbers(member), 0);
            for step in instructions(member.code).unwrap_or_default() {
                // These get or set a field, or call a method.
                if let [0xB2..=0xB9, high, low, ..] = *step
                    && let Some(used) = class.reference(u16::from_be_bytes([high, low]))
                {
                    let line = lines.range(..=at).next_back().map_or(1, |(_, line)| *line);
                    uses.extend(self.member_uses(used, line.into()));
                }
                at += step.len();
            }
        }
    }

    fn member_uses(&self, used: Reference<'_>, line: u32) -> Vec<CompiledUse> {
        let is_here = |word: &str| self.words.get(word).is_some_and(|lines| lines.contains(&line));
        let class = own_name(used.class);
        let is_written = match CALLED_BY_JAVAC.split(' ').contains(&used.name) {
            true if used.name == "valueOf" => self.before_value_of.contains(&(class, line)),
            true if USED_BY_JAVAC.contains(&used.class) => {
                is_here(used.name) && self.words.contains_key(class)
            }
            true => is_here(used.name),
            false => self.words.contains_key(used.name) || self.spells_in_escapes,
        };
        let owners = if is_written { self.classes.owners(used) } else { Vec::new() };
        owners.into_iter().map(|owner| self.name_use(owner, Some(used.name), line)).collect()
    }

    fn name_use(&self, class: &str, member: Option<&str>, line: u32) -> CompiledUse {
        let mut package = class.split('/').map(str::to_owned).collect_vec();
        let nested = package.pop().unwrap_or_default();
        CompiledUse {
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
