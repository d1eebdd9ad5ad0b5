//! Reads as much of a class file as tells what it refers to (JVM specification, chapter 4).

use std::borrow::Cow;
use std::ops::Range;

pub const PUBLIC: u16 = 0x0001;
pub const PRIVATE: u16 = 0x0002;
pub const STATIC: u16 = 0x0008;
pub const NATIVE: u16 = 0x0100;
/// Interfaces have it too.
pub const ABSTRACT: u16 = 0x0400;

const POOL_COUNT_AT: usize = 8;

/// In a reference to a field or method, `at` is where `class` lies in the file.
enum Constant<'a> {
    Text(Cow<'a, str>),
    Class { name: u16 },

    Reference { class: u16, signature: u16, at: usize },
    Signature { name: u16, descriptor: u16 },
    Handle { reference: u16 },
    Other,
}

/// A field or method that a class uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference<'a> {
    pub class: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
}

/// A field or method that a class declares.
pub struct Declaration<'a> {
    pub flags: u16,
    name: u16,
    descriptor: u16,
    pub code: &'a [u8],
    /// Where the body of its `Code` attribute lies in the file.
    pub code_attribute: Option<Range<usize>>,
    /// Eight bytes for each, of which the last two give the class that it catches.
    handlers: &'a [u8],
}

pub struct ClassFile<'a> {
    pub bytes: &'a [u8],
    pool: Vec<Constant<'a>>,
    pool_end: usize,
    pub flags: u16,
    /// The superclass, then the interfaces.
    parents: Vec<u16>,
    pub members: Vec<Declaration<'a>>,
}

impl<'a> ClassFile<'a> {
    /// `None` unless every index that this type follows leads to the right kind of constant.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let mut input = Cursor::new(bytes);
        if input.take(POOL_COUNT_AT)?[..4] != [0xCA, 0xFE, 0xBA, 0xBE] {
            return None;
        }
        let pool = read_pool(&mut input)?;
        let pool_end = input.at;
        let (flags, _own_name) = (input.u16()?, input.u16()?);
        let (parents, members) = (Vec::new(), Vec::new());
        let mut class = Self { bytes, pool, pool_end, flags, parents, members };
        class.parents.push(input.u16()?);
        for _ in 0..input.u16()? {
            class.parents.push(input.u16()?);
        }
        for _fields_then_methods in 0..2 {
            for _ in 0..input.u16()? {
                let member = class.read_member(&mut input)?;
                class.members.push(member);
            }
        }
        class.is_consistent().then_some(class)
    }

    fn read_member(&self, input: &mut Cursor<'a>) -> Option<Declaration<'a>> {
        let (flags, name, descriptor) = (input.u16()?, input.u16()?, input.u16()?);
        self.text(name).and(self.text(descriptor))?;
        let mut member =
            Declaration { flags, name, descriptor, code: &[], code_attribute: None, handlers: &[] };
        for _ in 0..input.u16()? {
            let (kind, length) = (input.u16()?, input.length()?);
            let mut attribute = Cursor::new(input.take(length)?);
            if self.text(kind)? == "Code" {
                member.code_attribute = Some(input.at - length..input.at);
                let length = attribute.take(4).and_then(|_| attribute.length())?;
                member.code = attribute.take(length)?;
                let handlers = attribute.u16()?;
                member.handlers = attribute.take(usize::from(handlers) * 8)?;
            }
        }
        Some(member)
    }

    fn is_consistent(&self) -> bool {
        let holds = |(index, constant): (u16, &Constant<'_>)| match constant {
            Constant::Class { .. } => self.class(index).is_some(),
            Constant::Reference { .. } => self.reference(index).is_some(),
            Constant::Handle { reference } => self.reference(*reference).is_some(),
            _ => true,
        };
        self.constants().all(holds) && self.parents.iter().all(|&at| self.class(at).is_some())
    }

    fn constants(&self) -> impl Iterator<Item = (u16, &Constant<'a>)> {
        (0..=u16::MAX).zip(&self.pool)
    }

    pub fn text(&self, index: u16) -> Option<&str> {
        match self.pool.get(usize::from(index))? {
            Constant::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn class(&self, index: u16) -> Option<&str> {
        match self.pool.get(usize::from(index))? {
            Constant::Class { name } => self.text(*name),
            _ => None,
        }
    }

    pub fn reference(&self, index: u16) -> Option<Reference<'_>> {
        let Constant::Reference { class, signature, .. } = self.pool.get(usize::from(index))?
        else {
            return None;
        };
        let Constant::Signature { name, descriptor } = self.pool.get(usize::from(*signature))?
        else {
            return None;
        };
        let (name, descriptor) = (self.text(*name)?, self.text(*descriptor)?);
        Some(Reference { class: self.class(*class)?, name, descriptor })
    }

    pub fn references(&self) -> impl Iterator<Item = Reference<'_>> {
        self.constants().filter_map(|(index, _)| self.reference(index))
    }

    /// The references that are used as values, as in `String::length`.
    pub fn handles(&self) -> impl Iterator<Item = Reference<'_>> {
        self.pool.iter().filter_map(|constant| match constant {
            Constant::Handle { reference } => self.reference(*reference),
            _ => None,
        })
    }

    /// The classes that its methods catch.
    pub fn caught(&self) -> impl Iterator<Item = &str> {
        let handlers = self.members.iter().flat_map(|member| member.handlers.chunks_exact(8));
        handlers.filter_map(|handler| self.class(u16::from_be_bytes([handler[6], handler[7]])))
    }

    /// The superclass, then the interfaces.
    pub fn parents(&self) -> impl Iterator<Item = &str> {
        self.parents.iter().filter_map(|&index| self.class(index))
    }

    pub fn declared(&self, name: &str, descriptor: &str) -> Option<&Declaration<'a>> {
        self.members.iter().find(|member| {
            self.text(member.name) == Some(name) && self.text(member.descriptor) == Some(descriptor)
        })
    }

    /// Every class that it names, by itself or in a descriptor, among some text that is no class.
    pub fn mentions(&self) -> impl Iterator<Item = &str> {
        let named = self.constants().filter_map(|(index, _)| self.class(index));
        let in_descriptors = (self.constants().filter_map(|(index, _)| self.text(index)))
            .filter(|text| text.starts_with(['(', '[', 'L']))
            .flat_map(|descriptor| descriptor.split(';'))
            .filter_map(|part| Some(part.split_once('L')?.1));
        named.chain(in_descriptors)
    }

    /// The same class, with the chosen references pointing at the class `target` instead.
    /// `None` if the constant pool is full.
    pub fn redirected(
        &self,
        target: &str,
        is_chosen: impl Fn(Reference<'_>) -> bool,
    ) -> Option<Vec<u8>> {
        let mut additions = self.additions()?;
        let class = additions.class(target)?;
        let mut bytes = self.with(additions);
        for (index, constant) in self.constants() {
            if let Constant::Reference { at, .. } = constant
                && self.reference(index).is_some_and(&is_chosen)
            {
                bytes[*at..at + 2].copy_from_slice(&class);
            }
        }
        Some(bytes)
    }

    /// The same class with a reference to each of these methods of `target`, and their indices.
    /// `None` if the constant pool is full.
    pub fn referring_to(
        &self,
        target: &str,
        names: &[&str],
        descriptor: &str,
    ) -> Option<(Vec<u8>, Vec<u16>)> {
        let mut additions = self.additions()?;
        let (class, descriptor) = (additions.class(target)?, additions.text(descriptor)?);
        let mut indices = Vec::new();
        for name in names {
            let name = additions.text(name)?;
            let signature = additions.add(12, &[name, descriptor].concat())?;
            indices.push(u16::from_be_bytes(additions.add(10, &[class, signature].concat())?));
        }
        Some((self.with(additions), indices))
    }

    fn additions(&self) -> Option<NewConstants> {
        Some(NewConstants { bytes: Vec::new(), next: self.pool.len().try_into().ok()? })
    }

    fn with(&self, additions: NewConstants) -> Vec<u8> {
        let (start, rest) = self.bytes.split_at(self.pool_end);
        let mut bytes = [start, &additions.bytes, rest].concat();
        bytes[POOL_COUNT_AT..][..2].copy_from_slice(&additions.next.to_be_bytes());
        bytes
    }
}

/// For the end of a pool. Adding one gives its index, as it is written.
struct NewConstants {
    bytes: Vec<u8>,
    next: u16,
}

impl NewConstants {
    fn add(&mut self, tag: u8, body: &[u8]) -> Option<[u8; 2]> {
        let index = self.next;
        self.next = index.checked_add(1)?;
        self.bytes.extend([&[tag], body].concat());
        Some(index.to_be_bytes())
    }

    fn text(&mut self, text: &str) -> Option<[u8; 2]> {
        let length = u16::try_from(text.len()).ok()?.to_be_bytes();
        self.add(1, &[&length, text.as_bytes()].concat())
    }

    fn class(&mut self, name: &str) -> Option<[u8; 2]> {
        let name = self.text(name)?;
        self.add(7, &name)
    }
}

fn read_pool<'a>(input: &mut Cursor<'a>) -> Option<Vec<Constant<'a>>> {
    let count = usize::from(input.u16()?);
    let mut pool = vec![Constant::Other];
    while pool.len() < count {
        let tag = input.take(1)?[0];
        let at = input.at;
        let constant = match tag {
            1 => {
                let length = input.u16()?;
                Constant::Text(String::from_utf8_lossy(input.take(length.into())?))
            }
            7 => Constant::Class { name: input.u16()? },
            9..=11 => Constant::Reference { class: input.u16()?, signature: input.u16()?, at },
            12 => Constant::Signature { name: input.u16()?, descriptor: input.u16()? },
            15 => Constant::Handle { reference: input.take(1).and_then(|_| input.u16())? },
            8 | 16 => input.take(2).map(|_| Constant::Other)?,
            3 | 4 | 17 | 18 => input.take(4).map(|_| Constant::Other)?,
            // A long or a double takes two places.
            5 | 6 => {
                pool.push(Constant::Other);
                input.take(8).map(|_| Constant::Other)?
            }
            _ => return None,
        };
        pool.push(constant);
    }
    (pool.len() == count).then_some(pool)
}

pub struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.at..)?.get(..count)?;
        self.at += count;
        Some(taken)
    }

    pub fn u16(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?))
    }

    pub fn length(&mut self) -> Option<usize> {
        u32::from_be_bytes(self.take(4)?.try_into().ok()?).try_into().ok()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::super::{bytecode, splice};
    use super::*;

    type Call = (String, String, bool);

    /// A class with one method, whose pool refers to each class and name, some after a `long`.
    fn class_calling(calls: &[Call], code: &[u8]) -> Vec<u8> {
        let (mut pool, mut count) = (Vec::new(), 1u16);
        let mut add = |tag: u8, body: &[u8]| {
            pool.extend([&[tag], body].concat());
            count += if tag == 5 { 2 } else { 1 };
            (count - 1).to_be_bytes()
        };
        let text = |text: &str| [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat();
        let (word, descriptor) = (add(1, &text("Code")), add(1, &text("()V")));
        let own = add(7, &word);
        for (class, name, after_a_long) in calls {
            if *after_a_long {
                add(5, &[0xFF; 8]);
            }
            let (class, name) = (add(1, &text(class)), add(1, &text(name)));
            let (class, signature) = (add(7, &class), add(12, &[name, descriptor].concat()));
            add(10, &[class, signature].concat());
        }
        let length = |extra: usize| ((code.len() + extra) as u32).to_be_bytes();
        let start = [0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 55];
        let outline = [[0, 1], own, own, [0, 0], [0, 0], [0, 1]].concat();
        let method = [[0, 9], word, descriptor, [0, 1], word].concat();
        let body = [&length(12)[..], &[0; 4], &length(0), code, &[0; 6]].concat();
        [&start[..], &count.to_be_bytes(), &pool, &outline, &method, &body].concat()
    }

    fn calls() -> impl Strategy<Value = Vec<Call>> {
        vec(("[a-cé/]{1,6}", "[x-z]{1,2}", any::<bool>()), 0..8)
    }

    fn targets(class: &ClassFile<'_>) -> Vec<(String, String)> {
        class.references().map(|each| (each.class.to_owned(), each.name.to_owned())).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn redirecting_changes_the_chosen_references_alone(calls in calls(), code: Vec<u8>) {
            let bytes = class_calling(&calls, &code);
            let class = ClassFile::parse(&bytes).unwrap();
            let expected = |target: Option<&str>| -> Vec<_> {
                (calls.iter().cloned())
                    .map(|(class, name, _)| match target {
                        Some(target) if name.starts_with('x') => (target.to_owned(), name),
                        _ => (class, name),
                    })
                    .collect()
            };
            prop_assert_eq!(targets(&class), expected(None));

            let bytes = class.redirected("Hook", |each| each.name.starts_with('x')).unwrap();
            let class = ClassFile::parse(&bytes).unwrap();
            prop_assert_eq!(targets(&class), expected(Some("Hook")));
            prop_assert_eq!(class.declared("Code", "()V").unwrap().code, &code[..]);
        }

        #[test]
        fn a_jump_lands_on_what_is_put_before_its_target(targets in vec(any::<Index>(), 1..30)) {
            const GOTO: u8 = 0xA7;
            let targets: Vec<_> = targets.iter().map(|it| it.index(targets.len()) as i16).collect();
            let jumps = |added: &[u8]| -> Vec<u8> {
                let jump = |(at, target): (i16, &i16)| {
                    let (before, each) = (added.len() as i16, added.len() as i16 + 3);
                    [added, &[GOTO], &((target - at) * each - before).to_be_bytes()].concat()
                };
                (0..).zip(&targets).flat_map(jump).collect()
            };
            let bytes = class_calling(&[], &jumps(&[]));
            let class = ClassFile::parse(&bytes).unwrap();
            let old = &bytes[class.members[0].code_attribute.clone().unwrap()];
            let new = splice::insert(&class, old, 0, |_| vec![1, 0x57]).unwrap();
            prop_assert_eq!(&new[8..new.len() - 4], jumps(&[1, 0x57, 0, 0]));
        }

        #[test]
        fn a_damaged_class_is_refused_or_stays_readable(
            calls in calls(),
            code: Vec<u8>,
            damage in vec(any::<(Index, u8)>(), 1..4),
            cut: Index,
        ) {
            let mut bytes = class_calling(&calls, &code);
            prop_assert!(ClassFile::parse(&bytes[..cut.index(bytes.len() - 2)]).is_none());
            for (place, byte) in damage {
                *place.get_mut(&mut bytes) = byte;
            }
            if let Some(class) = ClassFile::parse(&bytes) {
                for place in class.members.iter().filter_map(|it| it.code_attribute.clone()) {
                    let same = splice::insert(&class, &bytes[place.clone()], 0, |_| Vec::new());
                    prop_assert!(same.is_none_or(|same| same == bytes[place.clone()]));
                    splice::insert(&class, &bytes[place], 2, |_| vec![0]);
                }
                let copy = class.redirected("Hook", |_| false).unwrap();
                let copy = ClassFile::parse(&copy).unwrap();
                prop_assert_eq!(targets(&copy), targets(&class));
                prop_assert_eq!(
                    bytecode::keeps_a_class_object(&copy),
                    bytecode::keeps_a_class_object(&class)
                );
            }
        }
    }
}
