//! Puts instructions into a method, and moves all that points into its code to match (JVM
//! specification, section 4.7.3). Line numbers and the names of variables stay as they were.

use super::bytecode::{self, LOOKUPSWITCH, TABLESWITCH};
use super::class_file::{ClassFile, Cursor};

const NOP: u8 = 0x00;

/// The body of a `Code` attribute, with `before(instruction)` ahead of each instruction. What is
/// added must not branch, and must leave the stack as it was after using at most `stack` places.
/// `None` if the code cannot be read, or would be too long.
pub fn insert(
    class: &ClassFile<'_>,
    attribute: &[u8],
    stack: u16,
    before: impl Fn(&[u8]) -> Vec<u8>,
) -> Option<Vec<u8>> {
    let mut input = Cursor::new(attribute);
    let (max_stack, max_locals, length) = (input.u16()?, input.u16()?, input.length()?);
    let (mut steps, mut moves, mut at) = (Vec::new(), Moves(Vec::new()), 0);
    for step in bytecode::instructions(input.take(length)?)? {
        let mut added = before(step);
        if !added.is_empty() {
            // A switch is padded to a multiple of four, which then stays right.
            added.resize(added.len().next_multiple_of(4), NOP);
            moves.0.push((at, added.len()));
        }
        steps.push((at, added, step));
        at += step.len();
    }
    if moves.0.is_empty() {
        return Some(attribute.to_vec());
    }

    let mut output = [max_stack.checked_add(stack)?, max_locals].map(u16::to_be_bytes).concat();
    output.extend(u32::from(moves.of(length)?).to_be_bytes());
    for (at, added, step) in steps {
        output.extend(added);
        output.extend(moves.in_instruction(at, step)?);
    }
    output.extend(table(&mut input, |[start, end, handler, caught]| {
        Some([moves.of(start)?, moves.of(end)?, moves.of(handler)?, caught])
    })?);
    let mut kept = Vec::new();
    for _ in 0..input.u16()? {
        let (name, length) = (input.u16()?, input.length()?);
        let body = &mut Cursor::new(input.take(length)?);
        let body = match class.text(name)? {
            "StackMapTable" => moves.in_frames(body)?,
            "LineNumberTable" => table(body, |[start, line]| Some([moves.of(start)?, line]))?,
            "LocalVariableTable" | "LocalVariableTypeTable" => {
                table(body, |[start, length, name, kind, slot]| {
                    let (start, end) = (moves.of(start)?, moves.of(start.checked_add(length)?)?);
                    Some([start, end - start, name, kind, slot])
                })?
            }
            // The JVM reads no others.
            _ => continue,
        };
        kept.push([&name.to_be_bytes()[..], &counted(&body)?].concat());
    }
    output.extend(u16::try_from(kept.len()).ok()?.to_be_bytes());
    output.extend(kept.concat());
    Some(output)
}

/// An attribute's body after its length.
pub fn counted(body: &[u8]) -> Option<Vec<u8>> {
    Some([&u32::try_from(body.len()).ok()?.to_be_bytes(), body].concat())
}

/// Copies a count and as many rows of numbers.
fn table<const N: usize>(
    input: &mut Cursor<'_>,
    change: impl Fn([u16; N]) -> Option<[u16; N]>,
) -> Option<Vec<u8>> {
    let mut numbers = vec![input.u16()?];
    for _ in 0..numbers[0] {
        let row: Vec<u16> = (0..N).map(|_| input.u16()).collect::<Option<_>>()?;
        numbers.extend(change(row.try_into().ok()?)?);
    }
    Some(numbers.into_iter().flat_map(u16::to_be_bytes).collect())
}

/// The old places at which code is added, and how many bytes at each.
struct Moves(Vec<(usize, usize)>);

impl Moves {
    /// What pointed at an instruction points at what was added before it.
    fn of(&self, old: impl Into<usize>) -> Option<u16> {
        let old = old.into();
        let added = self.0.iter().take_while(|(at, _)| *at < old).map(|(_, length)| length);
        (old + added.sum::<usize>()).try_into().ok()
    }

    fn in_instruction(&self, at: usize, step: &[u8]) -> Option<Vec<u8>> {
        let moved = |distance: i32| {
            let target = at.checked_add_signed(distance.try_into().ok()?)?;
            // The instruction itself comes after what was added at its place.
            let own = self.of(at + 1)? - 1;
            Some(i32::from(self.of(target)?) - i32::from(own))
        };
        let mut step = step.to_vec();
        let default = 4 - at % 4;
        let cases = |stride| (default + 12..step.len()).step_by(stride).chain([default]).collect();
        let wide_distances: Vec<usize> = match step[0] {
            0x99..=0xA8 | 0xC6 | 0xC7 => {
                let distance = moved(i16::from_be_bytes([step[1], step[2]]).into())?;
                step[1..].copy_from_slice(&i16::try_from(distance).ok()?.to_be_bytes());
                Vec::new()
            }
            0xC8 | 0xC9 => vec![1],
            TABLESWITCH => cases(4),
            LOOKUPSWITCH => cases(8),
            _ => Vec::new(),
        };
        for place in wide_distances {
            let distance = step.get_mut(place..)?.first_chunk_mut()?;
            *distance = moved(i32::from_be_bytes(*distance))?.to_be_bytes();
        }
        Some(step)
    }

    /// Section 4.7.4. Every frame is written in the form that has room for any distance.
    fn in_frames(&self, input: &mut Cursor<'_>) -> Option<Vec<u8>> {
        const ONE_ON_STACK: u8 = 247;
        const SAME: u8 = 251;
        const FULL: u8 = 255;
        let count = input.u16()?;
        let mut output = count.to_be_bytes().to_vec();
        let (mut old_next, mut new_next) = (0, 0);
        for _ in 0..count {
            let (kind, distance) = match input.take(1)?[0] {
                short @ 0..64 => (SAME, short.into()),
                short @ 64..128 => (ONE_ON_STACK, (short - 64).into()),
                128..ONE_ON_STACK => return None,
                kind => (kind, input.u16()?),
            };
            let old = old_next + usize::from(distance);
            let new = self.of(old)?;
            output.push(kind);
            output.extend((new - new_next).to_be_bytes());
            (old_next, new_next) = (old + 1, new.checked_add(1)?);
            match kind {
                ONE_ON_STACK => self.in_types(1, input, &mut output)?,
                FULL => {
                    for _locals_then_stack in 0..2 {
                        let count = input.u16()?;
                        output.extend(count.to_be_bytes());
                        self.in_types(count, input, &mut output)?;
                    }
                }
                _ => self.in_types(kind.saturating_sub(SAME).into(), input, &mut output)?,
            }
        }
        Some(output)
    }

    fn in_types(&self, count: u16, input: &mut Cursor<'_>, output: &mut Vec<u8>) -> Option<()> {
        const OBJECT: u8 = 7;
        /// Followed by the place of its `new`.
        const UNINITIALISED: u8 = 8;
        for _ in 0..count {
            let tag = input.take(1)?[0];
            output.push(tag);
            match tag {
                OBJECT => output.extend(input.take(2)?),
                UNINITIALISED => output.extend(self.of(input.u16()?)?.to_be_bytes()),
                _ => {}
            }
        }
        Some(())
    }
}
