//! The elementary functions of a [`Real`].
//!
//! exp, log, sin, cos and atan are operations of their own. The others are written in terms of those, so that
//! the same bounds and the same identities serve them all.

use std::cmp::Ordering;

use super::arithmetic::MAX_ROOT;
use super::lazy::{Node, Operation};
use super::{Real, Repr};
use crate::ball::Constant;
use crate::{Error, Int, Result, context};

impl Real {
    /// eˣ. Like every function here, it takes O(M(n) log² n) time for n digits, once they are asked for.
    ///
    /// # Errors
    /// If the value passes the current context's limit on digits, or is below 10^−(10¹³).
    pub fn exp(&self) -> Result<Self> {
        if self.is(0) {
            return Ok(1.into());
        } else if self.is(1) {
            return Ok(Self::e());
        }
        context::max_digits().check_estimate(self.node().log10_of_exp()?)?;
        self.apply(Operation::Exp)
    }

    /// The natural logarithm.
    ///
    /// # Errors
    /// If the number is not positive, and as [`Self::sign`].
    pub fn ln(&self) -> Result<Self> {
        if self.sign()?.is_le() {
            return Err(self.outside("a logarithm", "positive"));
        }
        match self.as_int().and_then(Int::to_i64) {
            Some(1) => Ok(0.into()),
            Some(2) => Ok(Self::constant(Constant::Ln2)),
            Some(10) => Ok(Self::constant(Constant::Ln10)),
            _ => self.apply(Operation::Ln),
        }
    }

    /// The logarithm to base 2.
    ///
    /// # Errors
    /// As [`Self::ln`].
    pub fn log2(&self) -> Result<Self> {
        self.log_to(2, Constant::Ln2, "log2")
    }

    /// The logarithm to base 10.
    ///
    /// # Errors
    /// As [`Self::ln`].
    pub fn log10(&self) -> Result<Self> {
        self.log_to(10, Constant::Ln10, "log10")
    }

    fn log_to(&self, base: u64, ln_base: Constant, name: &'static str) -> Result<Self> {
        if let Some(n) = self.as_int().and_then(Int::to_u64)
            && let Some(k) = n.checked_ilog(base)
            && base.pow(k) == n
        {
            return Ok(k.into());
        }
        Ok(self.named(name, self.ln()?.try_div(&Self::constant(ln_base))?))
    }

    /// The number to any real power, with 0⁰ = 1. A fraction p/q gives the real q-th root to the power p.
    ///
    /// # Errors
    /// For a negative power of zero, for a power of a negative number that is not real, if the power passes the
    /// current context's limit on digits, and as [`Self::sign`].
    pub fn pow_real(&self, exponent: &Self) -> Result<Self> {
        if let Some(k) = exponent.as_int() {
            return self.pow(k);
        }
        let sign = self.sign()?;
        // A power with a disguised integer for its exponent stays exact, and a negative base needs a fraction.
        let near_integer =
            matches!(exponent.estimate().nearest_integer(), Some((_, None | Some(Ordering::Equal))));
        let exponent = &if near_integer || sign.is_lt() { exponent.simplified()? } else { exponent.clone() };
        if let Some((p, q)) = exponent.as_ratio()
            && (q <= MAX_ROOT as i64 && (q <= 1000 || p.bits() < 32) || sign.is_lt())
        {
            return self.root(&q)?.pow(&p);
        }
        match sign {
            Ordering::Less => Err(Error::domain(format!(
                "the exponent of a negative number must be a fraction, but it is {}",
                exponent.brief()
            ))),
            Ordering::Equal => self.pow(&exponent.signum()?),
            Ordering::Greater if self.node().is_constant(Constant::E) => exponent.exp(),
            Ordering::Greater => exponent.try_mul(&self.ln()?)?.exp(),
        }
    }

    /// The sine of an angle in radians.
    ///
    /// # Errors
    /// If the work is cancelled.
    pub fn sin(&self) -> Result<Self> {
        if self.is(0) { Ok(0.into()) } else { self.apply(Operation::Sin) }
    }

    /// The cosine of an angle in radians.
    ///
    /// # Errors
    /// As [`Self::sin`].
    pub fn cos(&self) -> Result<Self> {
        if self.is(0) { Ok(1.into()) } else { self.apply(Operation::Cos) }
    }

    /// The tangent of an angle in radians.
    ///
    /// # Errors
    /// At an odd multiple of π/2, and as [`Self::sign`] for the cosine.
    pub fn tan(&self) -> Result<Self> {
        let cos = self.cos()?;
        if cos.sign()?.is_eq() {
            return Err(Error::domain("tan is not defined at an odd multiple of pi/2"));
        }
        Ok(self.named("tan", self.sin()?.try_div(&cos)?))
    }

    /// The arc tangent, between −π/2 and π/2.
    ///
    /// # Errors
    /// As [`Self::sin`].
    pub fn atan(&self) -> Result<Self> {
        if self.is(0) { Ok(0.into()) } else { self.apply(Operation::Atan) }
    }

    /// The arc sine, from −π/2 to π/2.
    ///
    /// # Errors
    /// If the number is not from −1 to 1, and as [`Self::compare`] with those.
    pub fn asin(&self) -> Result<Self> {
        let cos = self.other_leg("asin")?;
        let angle = if cos.is(0) {
            Self::pi().try_div(&(self.signum()? * 2).into())?
        } else {
            self.try_div(&cos)?.atan()?
        };
        Ok(self.named("asin", angle))
    }

    /// The arc cosine, from 0 to π.
    ///
    /// # Errors
    /// As [`Self::asin`].
    pub fn acos(&self) -> Result<Self> {
        let sin = self.other_leg("acos")?;
        // Next to 1, π/2 − asin x would cancel.
        let angle = if self.estimate().compare(0.5.into()) == Some(Ordering::Greater) {
            sin.try_div(self)?.atan()?
        } else {
            Self::pi().try_div(&2.into())?.try_sub(&self.asin()?)?
        };
        Ok(self.named("acos", angle))
    }

    /// √(1 − x²), for the function of this name.
    fn other_leg(&self, name: &str) -> Result<Self> {
        let one = Self::from(1);
        if self.compare(&one)?.is_gt() || self.compare(&-&one)?.is_lt() {
            return Err(self.outside(name, "from -1 to 1"));
        }
        one.try_sub(&self.try_mul(self)?)?.sqrt()
    }

    /// The hyperbolic sine.
    ///
    /// # Errors
    /// As [`Self::exp`] of |x|.
    pub fn sinh(&self) -> Result<Self> {
        Ok(self.named("sinh", self.exp()?.try_sub(&(-self).exp()?)?.try_div(&2.into())?))
    }

    /// The hyperbolic cosine.
    ///
    /// # Errors
    /// As [`Self::exp`] of |x|.
    pub fn cosh(&self) -> Result<Self> {
        Ok(self.named("cosh", self.exp()?.try_add(&(-self).exp()?)?.try_div(&2.into())?))
    }

    /// The hyperbolic tangent.
    ///
    /// # Errors
    /// As [`Self::exp`] of −2|x|.
    pub fn tanh(&self) -> Result<Self> {
        let (one, sign) = (Self::from(1), if self.node().log10_of_exp()? < 0.0 { -1 } else { 1 });
        let small = self.try_mul(&(-2 * sign).into())?.exp()?;
        let size = one.try_sub(&small)?.try_div(&one.try_add(&small)?)?;
        Ok(self.named("tanh", size.try_mul(&sign.into())?))
    }

    /// The inverse hyperbolic sine.
    ///
    /// # Errors
    /// As [`Self::try_mul`], for x².
    pub fn asinh(&self) -> Result<Self> {
        let root = self.try_mul(self)?.try_add(&1.into())?.sqrt()?;
        let negative = self.node().log10_of_exp()? < 0.0;
        let value = if negative { -root.try_sub(self)?.ln()? } else { root.try_add(self)?.ln()? };
        Ok(self.named("asinh", value))
    }

    /// The inverse hyperbolic cosine, which is not negative.
    ///
    /// # Errors
    /// If the number is below 1, and as [`Self::compare`] with 1.
    pub fn acosh(&self) -> Result<Self> {
        if self.compare(&1.into())?.is_lt() {
            return Err(self.outside("acosh", "at least 1"));
        }
        Ok(self.named("acosh", self.try_mul(self)?.try_sub(&1.into())?.sqrt()?.try_add(self)?.ln()?))
    }

    /// The inverse hyperbolic tangent.
    ///
    /// # Errors
    /// If the number is not strictly between −1 and 1, and as [`Self::compare`] with those.
    pub fn atanh(&self) -> Result<Self> {
        let [above, below] = [Self::from(1).try_add(self)?, Self::from(1).try_sub(self)?];
        if above.sign()?.is_le() || below.sign()?.is_le() {
            return Err(self.outside("atanh", "strictly between -1 and 1"));
        }
        Ok(self.named("atanh", above.try_div(&below)?.ln()?.try_div(&2.into())?))
    }

    /// `value`, to be printed as the function `name` of this number.
    fn named(&self, name: &'static str, value: Self) -> Self {
        let Repr::Lazy(node) = value.0 else { return value };
        Self(Repr::Lazy(Node::unchecked(Operation::Named(name), [node, self.node()])))
    }

    fn outside(&self, function: &str, domain: &str) -> Error {
        let found = match self.brief() {
            long if long == "the value" => "it is not".to_owned(),
            short => format!("it is {short}"),
        };
        Error::domain(format!("the argument of {function} must be {domain}, but {found}"))
    }
}
