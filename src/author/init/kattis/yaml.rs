//! A package's YAML files, whose mistakes are shown at their lines.

use std::fmt::Display;
use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::prelude::*;

/// Far deeper than any setting lies.
const DEEPEST: usize = 32;

#[derive(Clone)]
pub struct Yaml {
    file: Rc<Path>,
    line: usize,
    value: Rc<YamlValue>,
}

enum YamlValue {
    Null,
    Text(String),
    List(Vec<Yaml>),
    Map(Vec<(Yaml, Yaml)>),
}

impl Yaml {
    /// The keys in `text`, which is what `file` holds.
    pub fn parse(file: &Path, text: &str) -> Result<Self> {
        let file: Rc<Path> = file.into();
        let node = |line, value| Self { file: file.clone(), line, value: Rc::new(value) };
        // Each open collection's line, anchor and items. A map's keys and values alternate.
        let mut open: Vec<(usize, usize, Vec<Self>)> = Vec::new();
        let mut anchored = HashMap::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|cause| {
                let place = node(cause.marker().line(), YamlValue::Null);
                place.error(format!("this is not valid YAML: {}", cause.info()))
            })?;
            let line = span.start.line();
            let (anchor, item) = match event {
                Event::MappingStart(anchor, _) | Event::SequenceStart(anchor, _) => {
                    if open.len() == DEEPEST {
                        return Err(node(line, YamlValue::Null).error("this is nested too deeply"));
                    }
                    open.push((line, anchor, Vec::new()));
                    continue;
                }
                Event::MappingEnd | Event::SequenceEnd => {
                    let (line, anchor, items) = open.pop().unwrap_or_default();
                    let value = match event {
                        Event::MappingEnd => YamlValue::Map(items.into_iter().tuples().collect()),
                        _ => YamlValue::List(items),
                    };
                    (anchor, node(line, value))
                }
                Event::Scalar(text, ScalarStyle::Plain, anchor, _)
                    if ["", "~", "null"].contains(&&*text) =>
                {
                    (anchor, node(line, YamlValue::Null))
                }
                Event::Scalar(text, _, anchor, _) => {
                    (anchor, node(line, YamlValue::Text(text.into())))
                }
                Event::Alias(anchor) => {
                    (0, anchored.get(&anchor).cloned().unwrap_or(node(line, YamlValue::Null)))
                }
                _ => continue,
            };
            anchored.insert(anchor, item.clone());
            match (open.last_mut(), &*item.value) {
                (Some((.., items)), _) => items.push(item),
                (None, YamlValue::Map(_) | YamlValue::Null) => return Ok(item),
                (None, _) => return Err(item.error("expected lines such as `key: value`")),
            }
        }
        Ok(node(1, YamlValue::Null))
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::input(format!("{}:{}: {cause}", self.file.display(), self.line))
    }

    /// `None` unless it is a map.
    pub fn entries(&self) -> Option<impl Iterator<Item = (&str, &Self)>> {
        let YamlValue::Map(entries) = &*self.value else { return None };
        let given = entries.iter().filter(|(_, value)| !matches!(*value.value, YamlValue::Null));
        Some(given.filter_map(|(key, value)| Some((key.text().ok()?, value))))
    }

    /// The value at a path such as `limits.memory`.
    pub fn get(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, |map, key| map.entry(key))
    }

    pub fn entry(&self, key: &str) -> Option<&Self> {
        self.entries()?.filter(|(name, _)| *name == key).last().map(|(_, value)| value)
    }

    /// The first that is there, where versions of the format differ.
    pub fn any_of(&self, paths: &[&str]) -> Option<&Self> {
        paths.iter().find_map(|path| self.get(path))
    }

    pub fn text(&self) -> Result<&str> {
        match &*self.value {
            YamlValue::Text(text) => Ok(text),
            _ => Err(self.error("expected one word or number here")),
        }
    }

    pub fn is(&self, word: &str) -> bool {
        self.text().is_ok_and(|text| text == word)
    }

    /// A list's items, or a text's words.
    pub fn words(&self) -> Result<Vec<&str>> {
        match &*self.value {
            YamlValue::List(items) => items.iter().map(Self::text).collect(),
            YamlValue::Text(text) => Ok(text.split_whitespace().collect()),
            _ => Err(self.error("expected words, or a list such as [a, b]")),
        }
    }

    pub fn amount(&self) -> Result<f64> {
        let text = self.text()?;
        amount_in(text).ok_or_else(|| {
            self.error(format!("`{}` is not a number from 0 to 1000000", shown(text)))
        })
    }

    pub fn positive(&self) -> Result<f64> {
        Some(self.amount()?)
            .filter(|it| *it > 0.0)
            .ok_or_else(|| self.error("this must be above 0"))
    }
}

/// A number that a setting can hold.
pub fn amount_in(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number| (0.0..=1e6).contains(number))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(text: &str) -> Result<Yaml> {
        Yaml::parse(Path::new("a.yaml"), text)
    }

    #[test]
    fn values_are_found_through_maps_and_aliases() {
        let yaml = parse("a:\n  b: &two 2 # c\n  none:\nlist: [x y, *two]\nflags: p  q\n").unwrap();
        assert_eq!(yaml.get("a.b").unwrap().amount().unwrap(), 2.0);
        assert!(yaml.get("a.none").is_none() && yaml.get("a.b.c").is_none());
        assert_eq!(yaml.get("list").unwrap().words().unwrap(), ["x y", "2"]);
        assert_eq!(yaml.get("flags").unwrap().words().unwrap(), ["p", "q"]);
        let error = yaml.get("flags").unwrap().amount().unwrap_err().to_string();
        assert!(error.starts_with("a.yaml:5: `p  q` is not a number"), "{error}");
        assert!(parse("# only a comment\n").unwrap().get("a").is_none());
        assert!(parse("just words").is_err() && parse(&"- ".repeat(99)).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(17),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_text_is_read_or_refused_at_a_line(text in r#"[-ab1:,&*?#'"{}\[\] \n]{0,40}"#) {
            let refusal = parse(&text).err().map(|error| error.to_string());
            prop_assert!(refusal.is_none_or(|it| it.starts_with("a.yaml:")));
        }
    }
}
