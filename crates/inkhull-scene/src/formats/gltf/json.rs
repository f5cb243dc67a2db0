//! Fills plain structs from JSON, through one trait object.
//!
//! Serde's derived code is a parser for each type, which came to a tenth of what a web page downloads.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// Reads a whole JSON text. What `T` has no place for is skipped.
pub(super) fn parse<T: Slot + Default>(text: &str) -> serde_json::Result<T> {
    let (mut value, mut parser) = (T::default(), serde_json::Deserializer::from_str(text));
    Fill(Some(&mut value)).deserialize(&mut parser)?;
    parser.end().map(|()| value)
}

/// A value, or one step through an object or an array.
#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(&'a str),
    Object,
    Member(&'a str),
    Item(usize),
    /// With the number of items.
    ArrayEnd(usize),
}

/// The place for a member or an item, if it is wanted; or else what was expected.
pub(super) type Taken<'a> = Result<Option<&'a mut dyn Slot>, &'static str>;

/// A place that JSON is read into.
pub(super) trait Slot {
    fn take(&mut self, token: Token) -> Taken<'_>;
}

/// Declares JSON objects, whose members are all optional.
macro_rules! objects {
    ($($name:ident { $($key:pat => $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default)]
        pub(super) struct $name {
            $(pub $field: $type,)*
        }

        impl json::Slot for $name {
            fn take(&mut self, token: json::Token) -> json::Taken<'_> {
                Ok(match json::member(token)? {
                    $(Some($key) => Some(&mut self.$field),)*
                    _ => None,
                })
            }
        }
    )*};
}
pub(super) use objects;

/// What a token means to an object: the name of a member, or nothing.
pub(super) fn member(token: Token<'_>) -> Result<Option<&str>, &'static str> {
    match token {
        Token::Member(name) => Ok(Some(name)),
        // Some languages write an empty object as `[]`.
        Token::Object | Token::ArrayEnd(0) => Ok(None),
        _ => Err("an object"),
    }
}

macro_rules! scalars {
    ($($type:ty, $expected:literal: $token:pat => $value:expr;)*) => {$(
        impl Slot for $type {
            fn take(&mut self, token: Token) -> Taken<'_> {
                let $token = token else { return Err($expected) };
                *self = $value;
                Ok(None)
            }
        }
    )*};
}

scalars! {
    bool, "true or false": Token::Bool(value) => value;
    f32, "a number": Token::Number(value) => value as f32;
    f64, "a number": Token::Number(value) => value;
    String, "a string": Token::Text(text) => text.to_owned();
}

/// Any value. In an `Option`, it tells whether a member is there.
impl Slot for () {
    fn take(&mut self, _: Token) -> Taken<'_> {
        Ok(None)
    }
}

impl<T: Slot + Default> Slot for Option<T> {
    fn take(&mut self, token: Token) -> Taken<'_> {
        if matches!(token, Token::Null) { Ok(None) } else { self.get_or_insert_default().take(token) }
    }
}

impl<T: Slot + Default> Slot for Vec<T> {
    fn take(&mut self, token: Token) -> Taken<'_> {
        match token {
            Token::Item(index) if index == self.len() => Ok(Some(self.push_mut(T::default()))),
            Token::ArrayEnd(count) if count == self.len() => Ok(None),
            _ => Err("one array"),
        }
    }
}

impl<T: Slot, const N: usize> Slot for [T; N] {
    fn take(&mut self, token: Token) -> Taken<'_> {
        match token {
            Token::Item(index) if index < N => Ok(Some(&mut self[index])),
            Token::ArrayEnd(count) if count == N => Ok(None),
            _ => Err("an array of the length that glTF gives it"),
        }
    }
}

impl<T: Slot + Default> Slot for BTreeMap<String, T> {
    fn take(&mut self, token: Token) -> Taken<'_> {
        Ok(member(token)?.map(|name| self.entry(name.to_owned()).or_default() as &mut dyn Slot))
    }
}

fn give<'a, E: de::Error>(slot: &'a mut dyn Slot, token: Token) -> Result<Option<&'a mut dyn Slot>, E> {
    slot.take(token).map_err(|expected| E::custom(format_args!("expected {expected}")))
}

/// Reads a value into a slot, or skips it.
struct Fill<'a>(Option<&'a mut dyn Slot>);
/// Reads the item of an array that has this index.
struct Item<'a>(&'a mut dyn Slot, usize);
/// Reads the name of a member, and finds its slot.
struct Name<'a>(&'a mut dyn Slot);
struct Value<'a>(&'a mut dyn Slot);

impl<'de> DeserializeSeed<'de> for Fill<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        match self.0 {
            Some(slot) => parser.deserialize_any(Value(slot)),
            None => parser.deserialize_ignored_any(IgnoredAny).map(drop),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Item<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        Fill(give(self.0, Token::Item(self.1))?).deserialize(parser)
    }
}

impl<'de, 'a> DeserializeSeed<'de> for Name<'a> {
    type Value = Fill<'a>;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Fill<'a>, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'a> Visitor<'_> for Name<'a> {
    type Value = Fill<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Fill<'a>, E> {
        give(self.0, Token::Member(name)).map(Fill)
    }
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        give(self.0, Token::Null).map(drop)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        give(self.0, Token::Bool(value)).map(drop)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        give(self.0, Token::Number(value)).map(drop)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        give(self.0, Token::Text(text)).map(drop)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let mut count = 0;
        while items.next_element_seed(Item(self.0, count))?.is_some() {
            count += 1;
        }
        give(self.0, Token::ArrayEnd(count)).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        give::<A::Error>(self.0, Token::Object)?;
        while let Some(fill) = members.next_key_seed(Name(self.0))? {
            members.next_value_seed(fill)?;
        }
        Ok(())
    }
}
