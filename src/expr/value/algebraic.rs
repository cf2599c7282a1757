//! Residues, complex numbers, polynomials, power series and rational functions. Their arithmetic is in
//! [`algebra`](crate::expr::algebra).

use smol_str::SmolStr;
use triomphe::Arc;

use super::vector::check_depth;
use super::{Repr, Value};
use crate::expr::Builtin;
use crate::{Result, context};

/// The variable of a polynomial. One of a lower rank may have the others in its coefficients.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::expr) struct Symbol {
    pub rank: usize,
    /// It is held inline, since threads would wait for each other on a count of references.
    pub name: SmolStr,
}

impl Symbol {
    pub fn x() -> Self {
        Self { rank: 0, name: SmolStr::new_inline("x") }
    }
}

#[derive(Clone, Debug)]
pub(in crate::expr) struct Polynomial {
    pub variable: Symbol,
    /// From the constant term up. The last is no exact zero, unless it is the only one and is a residue.
    pub coefficients: Vec<Value>,
}

/// x^valuation·(c₀ + c₁x + …), known up to its last coefficient. With none, it is O(x^valuation).
#[derive(Clone, Debug)]
pub(in crate::expr) struct Series {
    pub variable: Symbol,
    pub valuation: i64,
    /// The first is no exact zero.
    pub coefficients: Vec<Value>,
}

#[derive(Clone, Debug)]
pub(in crate::expr) enum Algebraic {
    /// The least representative, and the modulus. That is a positive integer or a polynomial.
    Residue([Value; 2]),
    /// a + b·w, for the generator w of a negative discriminant. That of −4 is i.
    Complex(i64, [Value; 2]),
    Polynomial(Polynomial),
    Series(Series),
    /// A numerator, and a denominator that is not constant. They have one variable, and no common factor if they are exact.
    Quotient([Polynomial; 2]),
    /// The unknown of the `solve` that has this number.
    Unknown(usize),
    /// An operation that depends on such an unknown.
    Term(Builtin, Vec<Value>),
}

/// An [`Algebraic`] with its size.
#[derive(Debug)]
pub(in crate::expr) struct Measured {
    pub(super) algebraic: Algebraic,
    pub(super) bytes: u64,
    pub(super) depth: u32,
}

impl Algebraic {
    pub fn parts(&self) -> impl Iterator<Item = &Value> {
        let (first, second): (&[Value], &[Value]) = match self {
            Self::Residue(parts) | Self::Complex(_, parts) => (parts, &[]),
            Self::Polynomial(Polynomial { coefficients, .. })
            | Self::Series(Series { coefficients, .. })
            | Self::Term(_, coefficients) => (coefficients, &[]),
            Self::Quotient([numerator, denominator]) => (&numerator.coefficients, &denominator.coefficients),
            Self::Unknown(_) => (&[], &[]),
        };
        first.iter().chain(second)
    }

    /// What a message calls it.
    pub fn title(&self) -> String {
        match self {
            Self::Residue(_) => "a residue".into(),
            Self::Complex(..) => "a complex number".into(),
            Self::Polynomial(polynomial) => format!("a polynomial in {}", polynomial.variable.name),
            Self::Series(series) => format!("a power series in {}", series.variable.name),
            Self::Quotient([numerator, _]) => format!("a rational function of {}", numerator.variable.name),
            Self::Unknown(_) | Self::Term(..) => "a value that depends on the unknown of solve".into(),
        }
    }

    /// The value, within the limit on memory.
    pub fn value(self) -> Result<Value> {
        let (bytes, depth) = self.parts().fold((0u64, 0), |(bytes, depth), part| match part.word() {
            Some(_) => (bytes.saturating_add(Value::BYTES), depth),
            None => (bytes.saturating_add(part.bytes()), part.depth().max(depth)),
        });
        check_depth(depth)?;
        if bytes > 1 << 14 && context::check_memory(bytes, "").is_err() {
            context::check_memory(bytes, &self.title())?;
        }
        Ok(Value(Repr::Algebraic(Arc::new(Measured { algebraic: self, bytes, depth }))))
    }
}

impl Value {
    /// The first answer of `test`, for this value or for one of its elements and coefficients at any depth.
    pub(in crate::expr) fn find<'a, T>(&'a self, test: impl Fn(&'a Self) -> Option<T> + Copy) -> Option<T> {
        let elements = self.as_slice().into_iter().flatten();
        let mut parts = elements.chain(self.as_algebraic().into_iter().flat_map(Algebraic::parts));
        test(self).or_else(|| parts.find_map(|part| part.find(test)))
    }

    /// Whether `test` holds for any of those.
    pub(in crate::expr) fn has(&self, test: impl Fn(&Self) -> bool + Copy) -> bool {
        self.find(|part| test(part).then_some(())).is_some()
    }

    #[inline]
    pub(in crate::expr) fn as_algebraic(&self) -> Option<&Algebraic> {
        if let Repr::Algebraic(measured) = &self.0 { Some(&measured.algebraic) } else { None }
    }

    pub(in crate::expr) fn as_polynomial(&self) -> Option<&Polynomial> {
        if let Some(Algebraic::Polynomial(polynomial)) = self.as_algebraic() {
            Some(polynomial)
        } else {
            None
        }
    }

    pub(in crate::expr) fn as_series(&self) -> Option<&Series> {
        if let Some(Algebraic::Series(series)) = self.as_algebraic() { Some(series) } else { None }
    }

    /// Where the coefficients of a power series or a rational function start: at the exponent 0, or at a negative one.
    pub(crate) fn first_exponent(&self) -> Result<Option<i64>> {
        let is_series = matches!(self.as_algebraic(), Some(Algebraic::Series(_) | Algebraic::Quotient(_)));
        let low = self.variable().filter(|_| is_series).map(|variable| Series::valuation_of(self, variable));
        Ok(low.transpose()?.map(|low| low.unwrap_or(0).min(0)))
    }

    /// A vector of at least `count` of those coefficients from the exponent `start`, or of all that are known.
    pub(crate) fn coefficients(&self, start: i64, count: usize) -> Result<Self> {
        let variable = self.variable().ok_or_else(|| self.expected("a power series"))?;
        Self::vector(Series::of(self, variable, count)?.coefficients_from(start)?)
    }

    /// The representative and the modulus of a residue.
    #[inline]
    pub(in crate::expr) fn as_residue(&self) -> Option<&[Self; 2]> {
        if let Some(Algebraic::Residue(parts)) = self.as_algebraic() { Some(parts) } else { None }
    }

    /// The main variable, if the value has one.
    pub(in crate::expr) fn variable(&self) -> Option<&Symbol> {
        match self.as_algebraic()? {
            Algebraic::Polynomial(Polynomial { variable, .. })
            | Algebraic::Series(Series { variable, .. })
            | Algebraic::Quotient([Polynomial { variable, .. }, _]) => Some(variable),
            Algebraic::Residue([_, modulus]) => modulus.variable(),
            Algebraic::Complex(..) | Algebraic::Unknown(_) | Algebraic::Term(..) => None,
        }
    }

    /// The value of a constant polynomial, or of a complex number that is real.
    pub(super) fn as_constant(&self) -> Option<&Self> {
        static ZERO: Value = Value::ZERO;
        match self.as_algebraic()? {
            Algebraic::Polynomial(Polynomial { coefficients, .. }) if coefficients.len() <= 1 => {
                Some(coefficients.first().unwrap_or(&ZERO))
            }
            Algebraic::Complex(_, [real, imaginary]) if imaginary.word() == Some(0) => Some(real),
            _ => None,
        }
    }

    /// Whether it is zero, and not only as far as it is known.
    #[inline]
    pub(in crate::expr) fn is_exact_zero(&self) -> Result<bool> {
        match (self.word(), self.as_algebraic()) {
            (Some(word), _) => Ok(word == 0),
            (None, None) => self.is_zero(),
            (None, Some(Algebraic::Residue([value, _]))) => value.is_exact_zero(),
            (None, Some(own @ (Algebraic::Polynomial(_) | Algebraic::Complex(..)))) => {
                own.parts().try_fold(true, |all, part| Ok(all && part.is_exact_zero()?))
            }
            (
                None,
                Some(
                    Algebraic::Series(_)
                    | Algebraic::Quotient(_)
                    | Algebraic::Unknown(_)
                    | Algebraic::Term(..),
                ),
            ) => Ok(false),
        }
    }
}
