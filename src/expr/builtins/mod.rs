//! The constants, operators and functions that every program has.
//!
//! To add one, write its entry in [`table`] and its implementation in the file of its subject.

mod golden;
mod integer;
mod magnitude;
pub(super) mod morphism;
mod prime;
mod real;
mod table;
mod vector;

use std::ops::RangeInclusive;

pub(super) use magnitude::Magnitude;
pub(crate) use table::Builtin;

use super::Value;
use crate::ball::FloatBall;
use crate::real::Real;
use crate::{Error, Int, Result, context};

/// One entry of the table.
struct Spec {
    /// The usual name, and then the others. An operator has its symbol here.
    names: &'static [&'static str],
    /// The parameters and the value, as in `(x): the greatest integer that is at most x`.
    help: &'static str,
    exact: Exact,
    quick: Option<Quick>,
    /// The size of the value from the sizes of the first and the last argument.
    magnitude: Option<fn(Magnitude, Magnitude) -> Option<Magnitude>>,
    /// Whether a program that uses it has a vector.
    has_vector: bool,
    /// Whether the quick implementation shares no code or table with the exact one.
    is_independent: bool,
}

/// An implementation on all values. What could be far longer than its arguments checks the limit first.
enum Exact {
    Constant(fn() -> Real),
    /// It applies to each element of a vector too.
    OfReal(fn(&Real) -> Result<Real>),
    OfReals(fn(&Real, &Real) -> Result<Real>),
    OfInt(fn(&Int) -> Result<Int>),
    OfInts(fn(&Int, &Int) -> Result<Int>),
    /// The least and the greatest number of arguments, and the function.
    OfValues(usize, usize, fn(&[Value]) -> Result<Value>),
}

/// An implementation in machine words. Where it has no answer, the exact one is asked.
#[derive(Clone, Copy)]
pub(super) enum Quick {
    Word(fn(i64) -> Option<i64>),
    Words(fn(i64, i64) -> Option<i64>),
    Ball(fn(FloatBall) -> FloatBall),
}

impl Spec {
    const fn new(names: &'static [&'static str], help: &'static str, exact: Exact) -> Self {
        Self { names, help, exact, quick: None, magnitude: None, has_vector: false, is_independent: false }
    }

    const fn word(self, quick: fn(i64) -> Option<i64>) -> Self {
        Self { quick: Some(Quick::Word(quick)), ..self }
    }

    const fn words(self, quick: fn(i64, i64) -> Option<i64>) -> Self {
        Self { quick: Some(Quick::Words(quick)), ..self }
    }

    const fn ball(self, quick: fn(FloatBall) -> FloatBall) -> Self {
        Self { quick: Some(Quick::Ball(quick)), ..self }
    }

    const fn size(self, magnitude: fn(Magnitude, Magnitude) -> Option<Magnitude>) -> Self {
        Self { magnitude: Some(magnitude), ..self }
    }

    const fn independent(self) -> Self {
        Self { is_independent: true, ..self }
    }

    const fn vector(self) -> Self {
        Self { has_vector: true, ..self }
    }
}

impl Builtin {
    /// The built-in of this name. Case matters only in a single letter: `a(n)` is not `A(n)`.
    pub fn named(name: &str) -> Option<Self> {
        let matches = |known: &&str| *known == name || (name.len() > 1 && known.eq_ignore_ascii_case(name));
        Self::ALL.iter().copied().find(|builtin| builtin.spec().names.iter().any(matches))
    }

    /// Its usual name, or its symbol.
    pub fn name(self) -> &'static str {
        self.spec().names[0]
    }

    /// A line such as `floor(x): the greatest integer that is at most x`.
    pub fn help(self) -> String {
        format!("{}{}", self.name(), self.spec().help)
    }

    pub fn is_constant(self) -> bool {
        matches!(self.spec().exact, Exact::Constant(_))
    }

    /// How many arguments it takes.
    pub fn arity(self) -> RangeInclusive<usize> {
        match self.spec().exact {
            Exact::Constant(_) => 0..=0,
            Exact::OfReal(_) | Exact::OfInt(_) => 1..=1,
            Exact::OfReals(_) | Exact::OfInts(_) => 2..=2,
            Exact::OfValues(least, most, _) => least..=most,
        }
    }

    pub(super) fn has_vector(self) -> bool {
        self.spec().has_vector
    }

    pub(super) fn is_independent(self) -> bool {
        self.spec().is_independent
    }

    /// Its implementation in machine words for `count` arguments.
    pub(super) fn quick(self, count: usize) -> Option<Quick> {
        self.spec().quick.filter(|quick| count == if matches!(quick, Quick::Words(_)) { 2 } else { 1 })
    }

    /// The size of its value, where that follows from the sizes of the arguments.
    pub(super) fn magnitude(self, arguments: &[Option<Magnitude>]) -> Option<Magnitude> {
        self.spec().magnitude?((*arguments.first()?)?, (*arguments.last()?)?)
    }

    /// Its value, within the current limit on digits.
    pub fn apply(self, arguments: &[Value]) -> Result<Value> {
        debug_assert!(self.arity().contains(&arguments.len()));
        if let Some(value) = self.on_elements(arguments) {
            return value;
        }
        let value = match self.spec().exact {
            Exact::Constant(constant) => constant().into(),
            Exact::OfReal(f) => f(&*arguments[0].real()?)?.into(),
            Exact::OfReals(f) => f(&*arguments[0].real()?, &*arguments[1].real()?)?.into(),
            Exact::OfInt(f) => f(&*arguments[0].int()?)?.into(),
            Exact::OfInts(f) => f(&*arguments[0].int()?, &*arguments[1].int()?)?.into(),
            Exact::OfValues(_, _, f) => f(arguments)?,
        };
        value.check().map(|()| value)
    }

    /// As [`Self::apply`], in machine words where they are enough.
    pub(super) fn apply_quickly(self, arguments: &[Value]) -> Result<Value> {
        let word = |position: usize| arguments[position].word();
        let quick = match self.quick(arguments.len()).filter(|_| context::max_digits().holds_words()) {
            Some(Quick::Word(f)) => word(0).and_then(f),
            Some(Quick::Words(f)) => word(0).zip(word(1)).and_then(|(x, y)| f(x, y)),
            Some(Quick::Ball(_)) | None => None,
        };
        quick.map_or_else(|| self.apply(arguments), |word| Ok(word.into()))
    }

    /// Arithmetic on vectors, element by element. `None` for any other arguments.
    fn on_elements(self, arguments: &[Value]) -> Option<Result<Value>> {
        let pair = |x: &Value, y: &Value| self.apply(&[x.clone(), y.clone()]);
        let vectors = (arguments.first()?.as_slice(), arguments.last()?.as_slice());
        Some(match (self, vectors) {
            (_, (None, None)) => return None,
            (_, (Some(xs), _)) if matches!(self.spec().exact, Exact::OfReal(_)) => {
                Value::try_vector(xs.iter().map(|x| self.apply(std::slice::from_ref(x))))
            }
            (Self::Add | Self::Sub, (Some(xs), Some(ys))) if xs.len() != ys.len() => {
                Err(Error::domain(format!("the vectors have {} and {} elements", xs.len(), ys.len())))
            }
            (Self::Add | Self::Sub, (Some(xs), Some(ys))) => {
                Value::try_vector(xs.iter().zip(ys).map(|(x, y)| pair(x, y)))
            }
            (Self::Mul | Self::Div | Self::Quotient | Self::Mod, (Some(xs), None)) => {
                Value::try_vector(xs.iter().map(|x| pair(x, &arguments[1])))
            }
            (Self::Mul, (None, Some(ys))) => Value::try_vector(ys.iter().map(|y| pair(&arguments[0], y))),
            _ => return None,
        })
    }
}

/// The error for a function's name that stands alone.
pub(super) fn needs_brackets(name: &str) -> Error {
    let error = Error::syntax(format!("{name} is a function, and needs brackets"));
    match Builtin::named(name) {
        Some(builtin) => error.with_hint(builtin.help()),
        None => error,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_is_in_the_manual_and_leads_to_its_own_entry() {
        let manual = include_str!("../../../docs/expressions.md");
        for &builtin in Builtin::ALL {
            for name in builtin.spec().names {
                assert_eq!(Builtin::named(name), Some(builtin));
                let spellings = [format!("`{name}("), format!("`{name}`")];
                let is_word = name.chars().all(|c| c.is_ascii_alphanumeric());
                assert!(!is_word || spellings.iter().any(|spelling| manual.contains(spelling)), "{name}");
            }
        }
    }

    #[test]
    fn words_agree_with_the_exact_implementation_wherever_they_answer() {
        let mut samples: Vec<i64> = (-9..=21).chain([62, 63, 64, 65, 91, 92, 93, 100, 1000]).collect();
        for edge in [1 << 31, 1 << 32, 3_037_000_499, 1 << 62, 7_540_113_804_746_346_429, i64::MAX - 1] {
            samples.extend([edge - 1, edge, edge + 1, -edge, -edge - 2]);
        }
        let limit = crate::limits::MaxDigits::new(100).unwrap();
        let check = |builtin: Builtin, arguments: &[i64], quick: Option<i64>| {
            let values: Vec<Value> = arguments.iter().map(|&word| word.into()).collect();
            if quick.is_some() {
                let exact = context::with_max_digits(limit, || builtin.apply(&values))
                    .ok()
                    .and_then(|value| value.word());
                assert_eq!(quick, exact, "{builtin:?}{arguments:?}");
            }
        };
        for &builtin in Builtin::ALL {
            for &x in &samples {
                match builtin.spec().quick {
                    Some(Quick::Word(f)) => check(builtin, &[x], f(x)),
                    Some(Quick::Words(f)) => samples.iter().for_each(|&y| check(builtin, &[x, y], f(x, y))),
                    Some(Quick::Ball(f)) if x.unsigned_abs() < 30 => {
                        let exact =
                            || builtin.apply(&[x.into()]).unwrap().to_real().unwrap().floor().unwrap();
                        assert!(f(x.into()).floor().is_none_or(|floor| exact() == floor), "{builtin:?}({x})");
                    }
                    Some(Quick::Ball(_)) | None => {}
                }
            }
        }
    }
}
