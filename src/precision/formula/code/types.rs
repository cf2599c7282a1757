//! The arithmetic types of each language, their names, and the type of an operation on two of them.

use super::super::program::Id;
use super::Language::{self, C, Cpp, Java, JavaScript, Python};
use crate::Int;
use crate::float::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Integer {
    pub bits: u64,
    pub is_signed: bool,
}

impl Integer {
    pub const INT: Self = Self::signed(32);
    pub const LONG: Self = Self::signed(64);

    pub const fn signed(bits: u64) -> Self {
        Self { bits, is_signed: true }
    }

    pub const fn unsigned(bits: u64) -> Self {
        Self { bits, is_signed: false }
    }

    /// The least and the greatest value.
    pub fn range(self) -> [Int; 2] {
        let end = Int::from(1).shl(self.bits - u64::from(self.is_signed));
        [if self.is_signed { -&end } else { Int::ZERO }, end - 1]
    }

    pub fn holds(self, value: &Int) -> bool {
        let [least, greatest] = self.range();
        least <= *value && *value <= greatest
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Bool,
    Integer(Integer),
    /// Python's `int`, or a `BigInt`.
    Unbounded,
    Float(Format),
    /// A double where this operation is not 0. Elsewhere it is an `int` in Python, and a truth value in JavaScript.
    Either(Id),
}

impl Type {
    pub const INT: Self = Self::Integer(Integer::INT);
    pub const LONG: Self = Self::Integer(Integer::LONG);
    pub const FLOAT: Self = Self::Float(Format::F32);
    pub const DOUBLE: Self = Self::Float(Format::F64);

    /// The type that these words name.
    pub fn named(words: &[&str], language: Language) -> Option<Self> {
        Some(match (language, words) {
            (C | Cpp, _) => return in_c(words),
            (Java, ["byte"]) => Self::Integer(Integer::signed(8)),
            (Java, ["char"]) => Self::Integer(Integer::unsigned(16)),
            (Java, ["boolean"]) => Self::Bool,
            (Java, ["short" | "int" | "long" | "float" | "double"]) => return in_c(words),
            (JavaScript, ["number" | "Number" | "double"]) | (Python, ["float"]) => Self::DOUBLE,
            (JavaScript, ["bigint" | "BigInt"]) | (Python, ["int"]) => Self::Unbounded,
            (Java | JavaScript | Python, _) => return None,
        })
    }

    pub fn name(self, language: Language) -> String {
        match (self, language) {
            (Self::Bool, _) => "boolean",
            (Self::INT, _) | (Self::Unbounded, Python) => "int",
            (Self::LONG, _) => "long",
            (Self::Integer(Integer { bits: 8, .. }), Java) => "byte",
            (Self::Integer(Integer { is_signed, .. }), Java) => {
                if is_signed {
                    "short"
                } else {
                    "char"
                }
            }
            (Self::Integer(Integer { bits: 128, is_signed }), _) => {
                if is_signed {
                    "__int128"
                } else {
                    "unsigned __int128"
                }
            }
            (Self::Integer(Integer { bits, is_signed }), _) => {
                return format!("{}int{bits}_t", if is_signed { "" } else { "u" });
            }
            (Self::Unbounded, _) => "BigInt",
            (Self::Float(_) | Self::Either(_), JavaScript) => "number",
            (Self::Float(_) | Self::Either(_), Python) | (Self::FLOAT, _) => "float",
            (Self::DOUBLE, _) => "double",
            (Self::Float(_) | Self::Either(_), _) => "long double",
        }
        .into()
    }

    /// The type after the integer promotions, or that of a truth value in arithmetic.
    pub fn promoted(self, language: Language) -> Self {
        match (self, language) {
            (Self::Bool, Python) => Self::Unbounded,
            (Self::Bool | Self::Either(_), JavaScript) => Self::DOUBLE,
            (Self::Bool | Self::Integer(Integer { bits: ..32, .. }), _) => Self::INT,
            (Self::Integer(_) | Self::Unbounded | Self::Float(_) | Self::Either(_), _) => self,
        }
    }

    /// The type of an operation on both, by the usual arithmetic conversions.
    pub fn common(self, other: Self, language: Language) -> Self {
        let rank = |operand: &Self| match *operand {
            Self::Bool | Self::Unbounded => (0, 0, false),
            Self::Integer(Integer { bits, is_signed }) => (0, bits, !is_signed),
            Self::Either(_) => (1, 0, false),
            Self::Float(format) => (2, format.digits().into(), false),
        };
        std::cmp::max_by_key(self.promoted(language), other.promoted(language), rank)
    }
}

/// Whether the name of a type can have this word.
pub(super) fn is_word(word: &str, language: Language) -> bool {
    language.is_static() && Type::named(&[word], language).is_some()
}

fn in_c(words: &[&str]) -> Option<Type> {
    let is_signed = !words.contains(&"unsigned");
    let mut sizes: Vec<&str> =
        words.iter().copied().filter(|word| !matches!(*word, "signed" | "unsigned")).collect();
    sizes.sort_unstable();
    let bits = match sizes[..] {
        ["char"] => 8,
        ["short"] | ["int", "short"] => 16,
        [] | ["int"] if !words.is_empty() => 32,
        ["long"] | ["int", "long"] | ["long", "long"] | ["int", "long", "long"] => 64,
        ["__int128"] => 128,
        _ if sizes.len() < words.len() => return None,
        ["bool" | "_Bool"] => return Some(Type::Bool),
        ["float"] => return Some(Type::FLOAT),
        ["double"] => return Some(Type::DOUBLE),
        ["double", "long"] => return Some(Type::Float(Format::F80)),
        ["__float128" | "_Float128"] => return Some(Type::Float(Format::F128)),
        ["size_t" | "uintmax_t" | "uintptr_t"] => return Some(Type::Integer(Integer::unsigned(64))),
        ["ssize_t" | "ptrdiff_t" | "intmax_t" | "intptr_t"] => 64,
        [name] => return of_fixed_width(name).map(Type::Integer),
        _ => return None,
    };
    Some(Type::Integer(Integer { bits, is_signed }))
}

/// `uint32_t` and its like, and the short names `u32`, `s32` and `i32`.
fn of_fixed_width(name: &str) -> Option<Integer> {
    let (prefix, width) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let (is_signed, width) = match prefix {
        "int" | "uint" | "__int" | "__uint" => (!prefix.contains('u'), width.strip_suffix("_t")?),
        "u" | "s" | "i" => (prefix != "u", width),
        _ => return None,
    };
    width
        .parse()
        .ok()
        .filter(|bits| matches!(bits, 8 | 16 | 32 | 64 | 128))
        .map(|bits| Integer { bits, is_signed })
}
