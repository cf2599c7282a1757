//! Answers as JSON, through serde. They are written as they are made, so a long number is never held as text.

use std::fmt::Display;
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::{CompactFormatter, Formatter};
use zeckon::Int;

/// The fields of an answer, in order.
pub type Fields<'a> = [(&'a str, &'a dyn Field)];

/// The value of a field: anything that is `Serialize`, or a [`Number`].
pub trait Field {
    fn write(&self, out: &mut dyn Write) -> io::Result<()>;

    /// The integer that is held to the limit on digits.
    fn number(&self) -> Option<&Int> {
        None
    }
}

impl<T: Serialize + ?Sized> Field for T {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        Ok(self.serialize(&mut serde_json::Serializer::with_formatter(out, QuotedIntegers::default()))?)
    }
}

/// An integer that may be long. It is held to `--max-digits`, and its digits are not searched for escapes.
pub struct Number<'a>(pub &'a Int);

impl Field for Number<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "\"{}\"", self.0)
    }

    fn number(&self) -> Option<&Int> {
        Some(self.0)
    }
}

/// Fields as an object inside another.
pub struct Object<'a>(pub &'a Fields<'a>);

impl Field for Object<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write_object(out, self.0)
    }
}

/// A value that is written as the string of its `Display`.
pub struct Plain<T>(pub T);

impl<T: Display> Serialize for Plain<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// An array of whatever the closure's iterator gives.
pub struct Each<F>(pub F);

impl<F: Fn() -> I, I: IntoIterator<Item: Serialize>> Serialize for Each<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// An object of the names and values that the closure's iterator gives, in that order.
pub struct Entries<F>(pub F);

impl<F: Fn() -> I, I: IntoIterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize for Entries<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0())
    }
}

/// Writes an object whose names are our own, and so need no escapes.
pub fn write_object(out: &mut dyn Write, fields: &Fields) -> io::Result<()> {
    out.write_all(b"{")?;
    for (index, (name, value)) in fields.iter().enumerate() {
        let start = if index == 0 { "\"" } else { ",\"" };
        [start, name, "\":"].iter().try_for_each(|part| out.write_all(part.as_bytes()))?;
        value.write(out)?;
    }
    out.write_all(b"}")
}

/// Writes every integer as a string, since many readers of JSON round a number to 53 bits.
#[derive(Default)]
struct QuotedIntegers {
    /// Whether a string is open already, as it is for an integer that names an entry.
    in_string: bool,
}

macro_rules! quoted {
    ($($method:ident $type:ty),*) => {$(
        fn $method<W: Write + ?Sized>(&mut self, out: &mut W, value: $type) -> io::Result<()> {
            if self.in_string { write!(out, "{value}") } else { write!(out, "\"{value}\"") }
        }
    )*};
}

impl Formatter for QuotedIntegers {
    quoted!(write_i8 i8, write_i16 i16, write_i32 i32, write_i64 i64, write_i128 i128);
    quoted!(write_u8 u8, write_u16 u16, write_u32 u32, write_u64 u64, write_u128 u128);

    fn begin_string<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.in_string = true;
        CompactFormatter.begin_string(out)
    }

    fn end_string<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.in_string = false;
        CompactFormatter.end_string(out)
    }
}
