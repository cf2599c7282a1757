//! The constants, operators and functions that every program has.
//!
//! To add one, write its entry in [`table`] and its implementation in the file of its subject.

mod bernoulli;
mod change;
mod combinatorics;
mod divisors;
mod factorial;
mod golden;
mod integer;
pub(super) mod loaded;
mod magnitude;
mod matrix;
pub(super) mod morphism;
pub(super) mod numeration;
mod operators;
mod polynomial;
mod primes;
mod real;
mod sets;
mod steps;
mod strings;
mod table;
mod vector;

use std::ops::RangeInclusive;

pub(crate) use change::Change;
pub(super) use magnitude::Magnitude;
pub(super) use operators::on_elements;
pub(crate) use table::Builtin;

use super::tree::Literal;
use super::{Value, algebra};
use crate::ball::FloatBall;
use crate::real::Real;
use crate::{Error, ErrorKind, Int, Result, context};

/// The argument at `position`, unless it is missing or left out.
fn optional(arguments: &[Value], position: usize) -> Option<&Value> {
    arguments.get(position).filter(|argument| !argument.is_omitted())
}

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
    /// Whether it is there for other values than numbers, which an OEIS formula does not have.
    is_for_vectors: bool,
    floats: Floats,
    /// Whether an argument after the first may be left out, as in `vecsort(v, , 4)`.
    may_omit: bool,
    /// Whether the quick implementation shares no code or table with the exact one.
    is_independent: bool,
}

/// What a built-in makes of the numbers that PARI/GP would hold as floats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Floats {
    /// Its value is an integer, whatever its arguments are.
    Integer,
    /// Its value is a float only if an argument is one.
    Kept,
    /// Its value is always a float.
    Made,
    /// PARI/GP gives a float another answer than the equal fraction, and nobody means that one.
    Refused,
}

/// An implementation on all values. What could be far longer than its arguments checks the limit first.
enum Exact {
    Constant(fn() -> Real),
    /// An operator of arithmetic, on two numbers. [`operators::dispatch`] extends it to the other kinds.
    Operator(fn(&Value, &Value) -> Result<Value>),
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
        let (is_for_vectors, may_omit, is_independent) = (false, false, false);
        Self {
            names,
            help,
            exact,
            quick: None,
            magnitude: None,
            is_for_vectors,
            floats: Floats::Integer,
            may_omit,
            is_independent,
        }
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
        Self { is_for_vectors: true, floats: Floats::Kept, ..self }
    }

    const fn floats(self, floats: Floats) -> Self {
        Self { floats, ..self }
    }

    const fn may_omit(self) -> Self {
        Self { may_omit: true, ..self }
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
            Exact::Operator(_) | Exact::OfReals(_) | Exact::OfInts(_) => 2..=2,
            Exact::OfValues(least, most, _) => least..=most,
        }
    }

    /// Whether an OEIS formula may have it.
    pub fn is_mathematics(self) -> bool {
        !self.spec().is_for_vectors
    }

    pub fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::Less | Self::LessEqual | Self::Greater | Self::GreaterEqual | Self::Equal | Self::NotEqual
        )
    }

    pub(super) fn floats(self) -> Floats {
        self.spec().floats
    }

    pub(super) fn may_omit(self) -> bool {
        self.spec().may_omit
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
        let Spec { exact, floats, .. } = self.spec();
        let has_float = || arguments.iter().any(Value::is_float);
        let number =
            |real| Value::number(real, *floats == Floats::Made || (*floats == Floats::Kept && has_float()));
        if *floats == Floats::Refused {
            self.refuse_floats(arguments)?;
        }
        let value = match *exact {
            Exact::Constant(constant) => number(constant()),
            Exact::Operator(_) => return self.apply_to_pair(&arguments[0], &arguments[1]),
            Exact::OfReal(_) if arguments[0].as_slice().is_some() => {
                operators::on_elements(&arguments[0], |x| self.apply(std::slice::from_ref(x)))?
            }
            Exact::OfReal(f) => match arguments[0].as_algebraic() {
                Some(own) => algebra::unary(self, &arguments[0], own)?,
                None if !arguments[0].is_number() => operators::of_infinity(self, &arguments[0])?,
                None => number(f(&*arguments[0].real()?)?),
            },
            Exact::OfInt(_)
                if arguments[0].as_slice().is_some()
                    && matches!(self, Self::IsPrime | Self::IsPseudoprime) =>
            {
                operators::on_elements(&arguments[0], |x| self.apply_quickly(std::slice::from_ref(x)))?
            }

            Exact::OfReals(f) => number(f(&*arguments[0].real()?, &*arguments[1].real()?)?),
            Exact::OfInt(f) => number(f(&*arguments[0].int()?)?.into()),
            Exact::OfInts(f) => f(&*arguments[0].int()?, &*arguments[1].int()?)?.into(),
            Exact::OfValues(_, _, f) => f(arguments)?,
        };
        finished(value, arguments.iter())
    }

    /// As [`Self::apply`], for two arguments that need not be side by side.
    pub(super) fn apply_to_pair(self, x: &Value, y: &Value) -> Result<Value> {
        match self.spec().exact {
            Exact::Operator(f) => finished(operators::dispatch(self, f, x, y)?, [x, y].into_iter()),
            _ => self.apply(&[x.clone(), y.clone()]),
        }
    }

    /// As [`Self::apply`], in machine words where they are enough.
    pub(super) fn apply_quickly(self, arguments: &[Value]) -> Result<Value> {
        let word = |position: usize| arguments[position].word();
        let quick = match self.quick(arguments.len()).filter(|_| context::max_digits().holds_words()) {
            Some(Quick::Word(f)) => word(0).and_then(f),
            Some(Quick::Words(f)) => word(0).zip(word(1)).and_then(|(x, y)| f(x, y)),
            Some(Quick::Ball(_)) | None => None,
        };
        let short = || {
            if let [x, y] = arguments {
                algebra::short(self, x, y, context::max_digits().get())
            } else {
                None
            }
        };
        quick.map(Value::from).or_else(short).map_or_else(|| self.apply(arguments), Ok)
    }

    /// The one way in which a value is computed ahead of its use. `None` if that would not be cheap.
    pub(super) fn fold(self, arguments: &[Value]) -> Option<Result<Value>> {
        /// An operation on a longer value is left until it is needed.
        const CHEAP_BYTES: u64 = 1 << 16;
        let is_cheap = arguments.iter().all(|argument| argument.bytes() <= CHEAP_BYTES);
        is_cheap
            .then(|| cheaply(|| self.apply(arguments)))
            .filter(|outcome| !outcome.as_ref().is_err_and(is_past_a_limit))
    }

    fn refuse_floats(self, arguments: &[Value]) -> Result<()> {
        let mut numbers =
            arguments.iter().flat_map(|value| value.as_slice().unwrap_or(std::slice::from_ref(value)));
        if numbers.any(Value::is_float) {
            let cause = format!(
                "{} of a float means one thing in PARI/GP, and another for the equal fraction",
                self.name()
            );
            return Err(Error::domain(cause).with_hint(
                "write 3/2 for 1.5, 10^6 for 1e6 and n! for factorial(n), and take the floor of a root",
            ));
        }
        Ok(())
    }
}

/// The `value` of a built-in, within the limit on digits. What is made from one quadgen has its discriminant.
#[inline]
fn finished<'a>(value: Value, arguments: impl Iterator<Item = &'a Value>) -> Result<Value> {
    value.check()?;
    let mut discriminants = arguments.map(Value::discriminant).filter(|&discriminant| discriminant != 0);
    Ok(match discriminants.next() {
        Some(first) if value.discriminant() == 0 && discriminants.all(|other| other == first) => {
            value.with_discriminant(first)
        }
        _ => value,
    })
}

/// Calls `work` within a limit under which a value costs next to nothing.
pub(super) fn cheaply<T>(work: impl FnOnce() -> T) -> T {
    context::with_max_digits(context::max_digits().at_most(5000), work)
}

fn is_past_a_limit(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Limit | ErrorKind::Cancelled)
}

/// As [`Builtin::fold`], for a number as it is written.
pub(super) fn fold_literal(literal: &Literal) -> Option<Value> {
    cheaply(|| Value::literal(literal)).ok()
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
