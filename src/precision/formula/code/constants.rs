//! The constants of each language's library.

use super::Language::{self, C, Cpp, Java, JavaScript, Python};
use super::types::{Integer, Type};
use crate::Int;
use crate::float::Format;

/// Doubles, by their names in C, in `Math` and in `math`, with their values as formulas.
const DOUBLES: [[&str; 4]; 15] = [
    ["M_PI", "PI", "pi", "pi"],
    ["M_E", "E", "e", "exp(1)"],
    ["", "TAU", "tau", "2*pi"],
    ["M_PI_2", "", "", "pi/2"],
    ["M_PI_4", "", "", "pi/4"],
    ["M_1_PI", "", "", "1/pi"],
    ["M_2_PI", "", "", "2/pi"],
    ["M_SQRT2", "SQRT2", "", "sqrt(2)"],
    ["M_SQRT1_2", "SQRT1_2", "", "1/sqrt(2)"],
    ["M_LN2", "LN2", "", "log(2)"],
    ["M_LN10", "LN10", "", "log(10)"],
    ["M_LOG2E", "LOG2E", "", "1/log(2)"],
    ["M_LOG10E", "LOG10E", "", "1/log(10)"],
    ["", "", "inf", "1/0"],
    ["", "", "nan", "0/0"],
];

/// The value of the constant `name` as a formula, and its type.
pub(super) fn find(name: &str, language: Language) -> Option<(String, Type)> {
    let (column, member) = match (language, name.split_once('.')) {
        (C | Cpp, None) => (0, name),
        (Java | JavaScript, Some(("Math" | "StrictMath", member))) => (1, member),
        (Python, Some(("math", member))) => (2, member),
        _ => (0, ""),
    };
    if let Some(row) = DOUBLES.iter().find(|row| row[column] == member && !member.is_empty()) {
        return Some((row[3].into(), Type::DOUBLE));
    }
    let (value, of_type) = match (language, name) {
        (Python, "True") | (C | Cpp | Java | JavaScript, "true") => ("1", Type::Bool),
        (Python, "False") | (C | Cpp | Java | JavaScript, "false") => ("0", Type::Bool),
        (C | Cpp, "INFINITY") | (Java, "Float.POSITIVE_INFINITY") => ("1/0", Type::FLOAT),
        (C | Cpp, "NAN") | (Java, "Float.NaN") => ("0/0", Type::FLOAT),
        (C | Cpp, "HUGE_VAL") | (Java, "Double.POSITIVE_INFINITY") | (JavaScript, "Infinity") => {
            ("1/0", Type::DOUBLE)
        }
        (Java, "Double.NEGATIVE_INFINITY") | (Python, "math.-inf") => ("-1/0", Type::DOUBLE),
        (Java, "Double.NaN") | (JavaScript, "NaN") => ("0/0", Type::DOUBLE),
        (C | Cpp, "FLT_EPSILON") => ("1/8388608", Type::FLOAT),
        (C | Cpp, "DBL_EPSILON") | (JavaScript, "Number.EPSILON") => ("1/4503599627370496", Type::DOUBLE),
        (C | Cpp, "LDBL_EPSILON") => ("1/9223372036854775808", Type::Float(Format::F80)),
        (JavaScript, "Number.MAX_SAFE_INTEGER") => ("9007199254740991", Type::DOUBLE),
        (Cpp, "std::numbers::pi") => ("pi", Type::DOUBLE),
        (Cpp, "std::numbers::phi") => ("phi", Type::DOUBLE),
        _ => {
            return limit(name, language).map(|(value, integer)| (value.to_string(), Type::Integer(integer)));
        }
    };
    Some((value.into(), of_type))
}

/// The end of an integer type's range, such as `INT_MAX`.
fn limit(name: &str, language: Language) -> Option<(Int, Integer)> {
    let (kind, end) =
        if language == Java { name.strip_suffix("_VALUE")?.split_once('.')? } else { name.split_once('_')? };
    let integer = match (language, kind) {
        (C | Cpp, "INT" | "INT32") | (Java, "Integer") => Integer::INT,
        (C | Cpp, "LONG" | "LLONG" | "INT64") | (Java, "Long") => Integer::LONG,
        (C | Cpp, "UINT" | "UINT32") => Integer::unsigned(32),
        (C | Cpp, "ULONG" | "ULLONG" | "UINT64" | "SIZE") => Integer::unsigned(64),
        _ => return None,
    };
    Some((integer.range()[["MIN", "MAX"].iter().position(|&known| known == end)?].clone(), integer))
}
