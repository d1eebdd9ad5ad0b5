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
