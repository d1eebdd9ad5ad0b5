//! Makes a class show each path to `helpers/FileGuards.java` just before it hands it to the JDK.
//!
//! The call itself is left as it was, so its result, exceptions and stack trace are the JDK's own.

use super::class_file::{ClassFile, Reference};
use super::{allowed, bytecode, splice};
use crate::prelude::*;

const GUARDS: &str = "grader/warm/FileGuards";
const TAKES_AN_OBJECT: &str = "(Ljava/lang/Object;)V";

const POP: u8 = 0x57;
const POP2: u8 = 0x58;
const DUP: u8 = 0x59;
const DUP_X2: u8 = 0x5B;
const DUP2: u8 = 0x5C;
const DUP2_X1: u8 = 0x5D;
const DUP2_X2: u8 = 0x5E;
const INVOKESTATIC: u8 = 0xB8;

/// How to push a copy of the value that has none, one, two or three others above it.
const COPIES: [&[u8]; 4] =
    [&[DUP], &[DUP2, POP], &[DUP2_X1, POP2, DUP_X2], &[DUP2_X2, POP2, DUP2_X2, POP]];
const STACK_FOR_COPIES: u16 = 2;

pub fn is_guarded(used: Reference<'_>) -> bool {
    !guards_of(used).is_empty()
}

/// `None` if some use of a path cannot be guarded.
pub fn add(class: &ClassFile<'_>) -> Option<Vec<u8>> {
    // The call behind `Files::exists` is in a class that the JDK writes.
    if class.handles().any(is_guarded) {
        return None;
    }
    let mut checks = BTreeMap::new();
    for used in class.references().filter(|used| is_guarded(*used)) {
        checks.insert(used, checks_of(used)?);
    }
    if checks.is_empty() {
        return Some(class.bytes.to_vec());
    }
    let names = checks.values().flatten().map(|check| check.guard).sorted().dedup().collect_vec();
    let (bytes, indices) = class.referring_to(GUARDS, &names, TAKES_AN_OBJECT)?;
    let indices: BTreeMap<_, _> = names.into_iter().zip(indices).collect();
    let class = ClassFile::parse(&bytes)?;
    let before = |step: &[u8]| {
        let checks = bytecode::called(&class, step).and_then(|used| checks.get(&used));
        let code = |check: &Check| {
            [check.copy, &[INVOKESTATIC], &indices[check.guard].to_be_bytes()].concat()
        };
        checks.into_iter().flatten().flat_map(code).collect()
    };
    let (mut guarded, mut copied) = (Vec::new(), 0);
    for place in class.members.iter().filter_map(|member| member.code_attribute.clone()) {
        let body = splice::insert(&class, &bytes[place.clone()], STACK_FOR_COPIES, before)?;
        guarded.extend(&bytes[copied..place.start - size_of::<u32>()]);
        guarded.extend(splice::counted(&body)?);
        copied = place.end;
    }
    guarded.extend(&bytes[copied..]);
    Some(guarded)
}

struct Check {
    /// Pushes the operand that the guard is to see.
    copy: &'static [u8],
    guard: &'static str,
}

fn guards_of(used: Reference<'_>) -> &'static [&'static str] {
    allowed::guards(used.class, used.name, used.descriptor).unwrap_or_default()
}

fn checks_of(used: Reference<'_>) -> Option<Vec<Check>> {
    let is_about_itself = matches!(used.class, "java/io/File" | "java/nio/file/Path");
    let operands = parameters(used.descriptor)? + usize::from(is_about_itself);
    let mut checks = Vec::new();
    for (operand, guard) in guards_of(used).iter().enumerate() {
        checks.push(Check { copy: COPIES.get(operands.checked_sub(operand + 1)?)?, guard });
    }
    if used.descriptor.contains("Option;)") {
        checks.push(Check { copy: COPIES[0], guard: "options" });
    }
    Some(checks)
}

/// How many a method takes. `None` if one takes two places on the stack.
fn parameters(descriptor: &str) -> Option<usize> {
    let mut rest = descriptor.strip_prefix('(')?.split_once(')')?.0;
    let mut count = 0;
    while !rest.is_empty() {
        if rest.starts_with(['J', 'D']) {
            return None;
        }
        let element = rest.trim_start_matches('[');
        rest =
            if element.starts_with('L') { element.split_once(';')?.1 } else { element.get(1..)? };
        count += 1;
    }
    Some(count)
}
