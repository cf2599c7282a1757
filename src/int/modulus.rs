//! A modulus that is prepared for many reductions.

use std::borrow::Cow;

use super::limbs::{Binary, Decimal, Divider};
use super::{CROSSOVERS, Int, IntRadix};
use crate::{Result, context};

/// A positive modulus. A long one keeps its reciprocal and their transforms, so that reducing a product costs about
/// as much as the product did.
pub(crate) struct Modulus(Kind);

enum Kind {
    /// Held in the backend, which divides short numbers faster than we do.
    Short(Int),
    Binary(Divider<'static, Binary>),
    Decimal(Divider<'static, Decimal>),
}

impl Modulus {
    pub fn new(modulus: &Int) -> Self {
        fn divider<R: IntRadix>(modulus: &Int) -> Divider<'static, R> {
            // One step takes a whole product of residues, with a limb to spare for small multiples.
            let limbs = R::view(modulus).into_owned();
            let step = limbs.len() + 2;
            Divider::new(Cow::Owned(limbs), step, true)
        }
        Self(match (modulus.limb_count() < CROSSOVERS.mul, modulus.is_decimal()) {
            (true, _) => Kind::Short(modulus.clone().for_short_steps()),
            (false, false) => Kind::Binary(divider(modulus)),
            (false, true) => Kind::Decimal(divider(modulus)),
        })
    }

    /// The residue of `base` to a power that is at least 0, for a modulus above 1. A long base goes four bits at a time.
    pub fn power(&self, base: &Int, exponent: &Int) -> Result<Int> {
        let width = if base.bits() > 64 && exponent.bits() > 64 { 4 } else { 1 };
        let powers: Vec<Int> =
            std::iter::successors(Some(Int::from(1)), |power| Some(self.reduce(&(power * base))))
                .take(1 << width)
                .collect();
        (0..exponent.bits().div_ceil(width)).rev().try_fold(Int::from(1), |power, window| {
            context::check()?;
            let digit =
                (0..width).map(|bit| usize::from(exponent.bit(window * width + bit)) << bit).sum::<usize>();
            let power = (1..width).fold(power, |power, _| self.reduce(&power.square())).square();
            Ok(match (digit, width) {
                (0, _) => self.reduce(&power),
                (_, 1) if base.bits() <= 64 => self.reduce(&(power * base)),
                _ => self.reduce(&(self.reduce(&power) * &powers[digit])),
            })
        })
    }

    /// The residue of `value`, from 0 up to the modulus.
    pub fn reduce(&self, value: &Int) -> Int {
        fn long<R: IntRadix>(divider: &Divider<R>, value: &Int) -> Int {
            let rest = divider.div_rem(&R::view(value).into_owned().with_sign(false)).1;
            R::wrap(if value.is_negative() && !rest.is_zero() { -rest + divider.divisor() } else { rest })
        }
        match &self.0 {
            Kind::Short(modulus) => value.floor_mod(modulus),
            Kind::Binary(divider) => long(divider, value),
            Kind::Decimal(divider) => long(divider, value),
        }
    }
}
