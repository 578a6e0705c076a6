//! The line of a place in a file. The parser only gives positions in errors, so this fails on purpose on arrival.

use core::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

const ARRIVED: &str = "arrived";

/// The line, from 1, on which a place such as `gaze.joints[1].joint` starts.
pub(super) fn line_of(text: &str, place: &str) -> Option<usize> {
    let error = Seek(&format!(".{place}")).deserialize(&mut serde_json::Deserializer::from_str(text)).err()?;
    error.to_string().contains(ARRIVED).then(|| error.line())
}

/// What is left of the place. Keys may hold dots, so it is matched against the file rather than split.
struct Seek<'a>(&'a str);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Seek<'_> {
    fn check<E: Error>(&self) -> Result<(), E> {
        if self.0.is_empty() { Err(E::custom(ARRIVED)) } else { Ok(()) }
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    /// A plain value is refused with these words.
    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(ARRIVED)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        self.check()?;
        for index in 0.. {
            let item = match self.0.strip_prefix(&format!("[{index}]")) {
                Some(rest) => list.next_element_seed(Seek(rest))?,
                None => list.next_element::<IgnoredAny>()?.map(drop),
            };
            if item.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        self.check()?;
        while let Some(key) = object.next_key::<String>()? {
            match self.0.strip_prefix(&format!(".{key}")) {
                Some(rest) if rest.is_empty() || rest.starts_with(['.', '[']) => object.next_value_seed(Seek(rest))?,
                _ => drop(object.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}
