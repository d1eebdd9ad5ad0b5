//! Tells whether code treats a `Class` object as a value, which it could then hash.
//!
//! The warm JVM notices a program drawing identity hashes, but a `Class` has drawn its hash
//! beforehand. Ordinary code, such as `equals` or an enum, only compares one or asks its name.

use super::class_file::{ClassFile, Reference};

const LDC: u8 = 0x12;
const LDC_W: u8 = 0x13;
const ALOAD: u8 = 0x19;
const POP: u8 = 0x57;
const IINC: u8 = 0x84;
const IF_ACMPEQ: u8 = 0xA5;
const IF_ACMPNE: u8 = 0xA6;
pub const TABLESWITCH: u8 = 0xAA;
pub const LOOKUPSWITCH: u8 = 0xAB;
const WIDE: u8 = 0xC4;

/// Code that cannot be read counts as keeping one.
pub fn keeps_a_class_object(class: &ClassFile<'_>) -> bool {
    let in_code = |code| {
        let Some(steps) = instructions(code) else { return true };
        (0..steps.len())
            .any(|at| gives_class(class, steps[at]) && !uses_up(class, &steps[at + 1..]))
    };
    class.handles().any(|handle| handle.name == "getClass")
        || class.members.iter().any(|member| in_code(member.code))
}

fn gives_class(class: &ClassFile<'_>, step: &[u8]) -> bool {
    match *step {
        [LDC, index] => class.class(index.into()).is_some(),
        [LDC_W, high, low] => class.class(u16::from_be_bytes([high, low])).is_some(),
        _ => call(class, step).is_some_and(|(_, name)| name == "getClass"),
    }
}

/// Whether the instructions after a `Class` is pushed take it straight off the stack again.
fn uses_up(class: &ClassFile<'_>, next: &[&[u8]]) -> bool {
    let compares = |step: &[u8]| matches!(step[0], IF_ACMPEQ | IF_ACMPNE);
    let loads = |step: &[u8]| matches!(step[0], ALOAD | 0x2A..=0x2D);
    let takes_it = |step| {
        let takers = ["java/lang/Class", "java/util/EnumMap", "java/util/EnumSet"];
        call(class, step).is_some_and(|(owner, name)| takers.contains(&owner) && name != "put")
    };
    match *next {
        [first, ..] if first[0] == POP || compares(first) || takes_it(first) => true,
        [first, second, ..] if gives_class(class, first) => compares(second),
        [first, second, third, ..] if loads(first) => {
            call(class, second) == Some(("java/lang/Enum", "valueOf"))
                || (gives_class(class, second) && compares(third))
        }
        _ => false,
    }
}

/// The class and method that an instruction calls.
fn call<'a>(class: &'a ClassFile<'_>, step: &[u8]) -> Option<(&'a str, &'a str)> {
    called(class, step).map(|method| (method.class, method.name))
}

pub fn called<'a>(class: &'a ClassFile<'_>, step: &[u8]) -> Option<Reference<'a>> {
    let [0xB6..=0xB9, high, low, ..] = *step else { return None };
    class.reference(u16::from_be_bytes([high, low]))
}

pub fn instructions(code: &[u8]) -> Option<Vec<&[u8]>> {
    let (mut steps, mut at) = (Vec::new(), 0);
    while at < code.len() {
        let step = code[at..].get(..length(code, at)?)?;
        steps.push(step);
        at += step.len();
    }
    Some(steps)
}

/// By the JVM specification, chapter 6.
fn length(code: &[u8], at: usize) -> Option<usize> {
    let padded = 4 - at % 4;
    let operand = |number: usize| {
        let bytes = code.get(at + padded + 4 * number..)?.first_chunk()?;
        Some(i64::from(i32::from_be_bytes(*bytes)))
    };
    let after_words = |words: i64| Some(padded + 4 * usize::from(u16::try_from(words).ok()?));
    Some(match code[at] {
        0x10 | LDC | 0x15..=ALOAD | 0x36..=0x3A | 0xA9 | 0xBC => 2,
        0x11 | LDC_W | 0x14 | IINC | 0x99..=0xA8 | 0xB2..=0xB8 | 0xBB | 0xBD => 3,
        0xC0 | 0xC1 | 0xC6 | 0xC7 => 3,
        0xC5 => 4,
        0xB9 | 0xBA | 0xC8 | 0xC9 => 5,
        WIDE if *code.get(at + 1)? == IINC => 6,
        WIDE => 4,
        TABLESWITCH => after_words(3 + operand(2)? - operand(1)? + 1)?,
        LOOKUPSWITCH => after_words(2 + 2 * operand(1)?)?,
        _ => 1,
    })
}
