//! Reads as much of a class file as tells what it refers to (JVM specification, chapter 4).

mod origins;
mod pool_edits;
#[cfg(test)]
mod tests;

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
    members_end: usize,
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
        let mut class = Self { bytes, pool, pool_end, flags, parents, members, members_end: 0 };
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
        class.members_end = input.at;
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

    pub fn name_of(&self, member: &Declaration<'_>) -> &str {
        self.text(member.name).unwrap_or_default()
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
