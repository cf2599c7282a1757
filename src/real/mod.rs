//! Exact real numbers: [`Real`].
//!
//! Rationals and quadratic surds (a + b·√d)/c are held as such. Any other number remembers how it was made,
//! and is enclosed in narrower and narrower intervals until its floor or its sign is certain. When an interval
//! cannot decide, exact identities are tried.

mod arithmetic;
mod decimal;
mod functions;
mod lazy;
mod leading;
mod linear;
mod order;
mod recognize;
mod roots;
mod surd;
mod symbolic;

use std::borrow::Cow;
use std::fmt;
use std::io::{Cursor, Write};
use std::sync::Arc;

pub use decimal::{Decimals, Shown};
use lazy::{Node, Operation};
pub use order::Enclosure;
pub(crate) use surd::Surd;

use crate::ball::Constant;
use crate::{Int, Rational, Result, context};

/// An exact real number.
///
/// Questions about it get a proved answer or an error, never a guess. For rationals and quadratic surds there
/// is always an answer, in O(M(n)) time. Other numbers are refined up to a precision limit. Only a value that is
/// exactly an integer or zero, by an identity that is not recognised, is likely to meet it, and the error is then
/// [`Undecided`](crate::ErrorKind::Undecided). Clones share what has been computed. `Display` gives an expression
/// that [`Expr`](crate::expr::Expr) reads back.
///
/// ```
/// # use zeckon::{Int, real::Real};
/// let root = Real::from(8).sqrt()?;
/// assert_eq!(root.try_add(&Real::phi())?.floor()?, 4);
/// assert_eq!(root.to_string(), "2*sqrt(2)");
/// assert_eq!(Real::pi().floor_times(&Int::from(10_000))?, 31_415);
///
/// let ratio = Real::from(4).ln()?.try_div(&Real::from(8).ln()?)?;
/// assert_eq!(ratio.simplified()?.to_string(), "2/3");
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone)]
pub struct Real(Repr);

#[derive(Clone)]
enum Repr {
    Int(Int),
    /// Never an integer.
    Rational(triomphe::Arc<Rational>),
    /// Never rational.
    Surd(Arc<Surd>),
    Lazy(Arc<Node>),
}

/// The integers of (a + b·√d)/c in lowest terms: see [`Real::surd_parts`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SurdParts {
    /// The rational part of the numerator.
    pub a: Int,
    /// The factor of the root. It is zero for a rational.
    pub b: Int,
    /// The radicand. It is zero for a rational, and else no square. A long one may have square factors.
    pub d: Int,
    /// The denominator, which is positive.
    pub c: Int,
}

impl Real {
    /// The golden ratio, (1 + √5)/2.
    pub fn phi() -> Self {
        Self::from_surd(Surd::phi())
    }

    /// π. Its first n digits take O(M(n) log² n) time.
    pub fn pi() -> Self {
        Self::constant(Constant::Pi)
    }

    /// Euler's number, e. Its first n digits take O(M(n) log n) time.
    pub fn e() -> Self {
        Self::constant(Constant::E)
    }

    /// Euler's constant, γ = 0.577…. Its first n digits take O(M(n) log² n) time.
    pub fn euler_gamma() -> Self {
        Self::constant(Constant::EulerGamma)
    }

    fn constant(constant: Constant) -> Self {
        Self(Repr::Lazy(Node::unchecked(Operation::Constant(constant), [])))
    }

    /// A fraction.
    ///
    /// # Errors
    /// If `denominator` is zero.
    pub fn ratio(numerator: Int, denominator: Int) -> Result<Self> {
        Rational::new(numerator, denominator).map(Self::from)
    }

    /// The number, if it is held as a rational.
    ///
    /// One that is rational by a cancellation, such as ∛2³, gives `None`. [`Self::to_rational`] finds those too.
    pub fn as_rational(&self) -> Option<Rational> {
        self.rational().map(Cow::into_owned)
    }

    /// The numerator and the positive denominator of [`Self::as_rational`].
    pub fn as_ratio(&self) -> Option<(Int, Int)> {
        self.as_rational().map(Rational::into_parts)
    }

    /// Whether [`Self::as_rational`] has an answer.
    pub fn is_ratio(&self) -> bool {
        matches!(self.0, Repr::Int(_) | Repr::Rational(_))
    }

    /// The parts of the number, if it is held as a rational or a quadratic surd.
    ///
    /// Call [`Self::simplified`] first to find a surd such as 2·cos(π/5).
    pub fn surd_parts(&self) -> Option<SurdParts> {
        let [a, b, d, c] = self.surd()?.parts().map(Int::clone);
        Some(SurdParts { a, b, d, c })
    }

    /// The number, if it is held as an integer.
    pub(crate) fn as_int(&self) -> Option<&Int> {
        if let Repr::Int(n) = &self.0 { Some(n) } else { None }
    }

    pub(crate) fn as_int_mut(&mut self) -> Option<&mut Int> {
        if let Repr::Int(n) = &mut self.0 { Some(n) } else { None }
    }

    /// The number, if it is held as a fraction that is no integer.
    pub(crate) fn as_fraction(&self) -> Option<&Rational> {
        if let Repr::Rational(x) = &self.0 { Some(x) } else { None }
    }

    /// The limbs of the integers that a rational or a surd is written with.
    pub(crate) fn limb_count(&self) -> usize {
        match &self.0 {
            Repr::Int(n) => n.limb_count(),
            Repr::Rational(x) => x.numerator().limb_count() + x.denominator().limb_count(),
            Repr::Surd(surd) => surd.parts().into_iter().map(Int::limb_count).sum(),
            Repr::Lazy(_) => 0,
        }
    }

    fn rational(&self) -> Option<Cow<'_, Rational>> {
        match &self.0 {
            Repr::Int(n) => Some(Cow::Owned(n.into())),
            Repr::Rational(x) => Some(Cow::Borrowed(x)),
            Repr::Surd(_) | Repr::Lazy(_) => None,
        }
    }

    /// The number as a surd, if it is held as an integer, a fraction or a surd.
    pub(crate) fn surd(&self) -> Option<Arc<Surd>> {
        self.surd_or_node().ok()
    }

    fn surd_or_node(&self) -> Result<Arc<Surd>, &Arc<Node>> {
        match &self.0 {
            Repr::Int(n) => Ok(Arc::new(Surd::integer(n.clone()))),
            Repr::Rational(x) => Ok(Arc::new(Surd::rational(Rational::clone(x)))),
            Repr::Surd(surd) => Ok(surd.clone()),
            Repr::Lazy(node) => Err(node),
        }
    }

    fn node(&self) -> Arc<Node> {
        self.surd_or_node().map_or_else(Arc::clone, Node::exact)
    }

    /// A ball around it, from operations that are each rounded to so many `digits`.
    pub(crate) fn ball(&self, digits: i64) -> Option<crate::ball::Ball> {
        let ball = self.node().ball(digits)?;
        // The two parts of a surd may cancel, but not by more than their length.
        let longer = self
            .surd()
            .filter(|_| !ball.has_digits(digits - 5))
            .map(|surd| digits + 2 * surd.digits() as i64 + 5);
        Some(
            Arc::unwrap_or_clone(longer.map_or(Some(ball), |longer| self.node().ball(longer))?)
                .trim(digits + 5),
        )
    }

    /// The number that each of these balls holds. They must shrink to a point as their precision rises.
    pub(crate) fn approximated(
        name: &'static str,
        ball: impl Fn(i64) -> Option<crate::ball::Ball> + Send + Sync + 'static,
    ) -> Result<Self> {
        Ok(Self(Repr::Lazy(Node::new(lazy::Operation::Approximated(name, Box::new(ball)), [])?)))
    }

    fn from_surd(surd: Surd) -> Self {
        surd.into_rational().map_or_else(|surd| Self(Repr::Surd(surd)), Self::from)
    }

    /// The base-10 logarithm of the magnitude, to about 14 places. Zero gives −∞.
    pub(crate) fn log10_estimate(&self) -> Result<f64> {
        self.as_int().map_or_else(|| self.node().log10(), |n| Ok(n.log10()))
    }

    /// About the base-10 logarithm of an upper bound on the magnitude, in constant time.
    fn log10_bound(&self) -> f64 {
        match &self.0 {
            Repr::Int(n) => n.log10(),
            Repr::Rational(x) => x.numerator().log10() - x.denominator().log10(),
            Repr::Surd(surd) => surd.log10_of_numerator(),
            Repr::Lazy(node) => node.magnitude(),
        }
    }

    /// Checks the integers that a rational or a surd is written with, or the magnitude of any other number.
    ///
    /// # Errors
    /// If one has more digits than the limit.
    pub fn check(&self) -> Result<()> {
        let limit = context::max_digits();
        match &self.0 {
            Repr::Int(n) => limit.check(n),
            Repr::Rational(x) => limit.check(x.numerator()).and_then(|()| limit.check(x.denominator())),
            Repr::Surd(surd) => surd.parts().into_iter().try_for_each(|part| limit.check(part)),
            Repr::Lazy(node) if node.magnitude() < limit.get() as f64 => Ok(()),
            Repr::Lazy(node) => limit.check_estimate(node.log10()?),
        }
    }

    /// The number for a message: in full if that is short.
    pub(crate) fn brief(&self) -> String {
        if let Some(n) = self.as_int() {
            return n.brief();
        }
        // The write fails as soon as the buffer is full, however long the whole text would be.
        let mut text = Cursor::new([0; 60]);
        if self.node().longest() > 60.0 || write!(text, "{self}").is_err() {
            return "the value".to_owned();
        }
        String::from_utf8_lossy(&text.get_ref()[..text.position() as usize]).into_owned()
    }
}

/// log10(10^`x` + 10^`y`), where at least one of the two is finite.
pub(crate) fn log10_of_sum(x: f64, y: f64) -> f64 {
    x.max(y) + (1.0 + 10f64.powf(-(x - y).abs())).log10()
}

macro_rules! from_integer {
    ($($type:ty)*) => {$(
        impl From<$type> for Real {
            fn from(value: $type) -> Self {
                Self(Repr::Int(value.into()))
            }
        }
    )*};
}

from_integer!(Int i32 i64 i128 u32 u64 u128 usize);

impl From<&Int> for Real {
    fn from(value: &Int) -> Self {
        value.clone().into()
    }
}

impl From<Rational> for Real {
    fn from(value: Rational) -> Self {
        Self(if value.is_integer() {
            Repr::Int(value.into_parts().0)
        } else {
            Repr::Rational(triomphe::Arc::new(value))
        })
    }
}

impl From<&Rational> for Real {
    fn from(value: &Rational) -> Self {
        value.clone().into()
    }
}

impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Int(n) => write!(f, "{n}"),
            Repr::Rational(x) => write!(f, "{x}"),
            Repr::Surd(surd) => surd.fmt(f),
            Repr::Lazy(node) => node.fmt(f),
        }
    }
}

impl fmt::Debug for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
