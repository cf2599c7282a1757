//! A modulus that is prepared for many reductions.

use std::borrow::Cow;

use super::limbs::binary::Montgomery;
use super::limbs::{Binary, Decimal, Divider, Divisor};
use super::{Int, IntRadix, Residues, with_residues};
use crate::{Result, context};

/// The length from which a modulus keeps its reciprocal.
const LONG: usize = 200;

/// A positive modulus. A long one keeps its reciprocal and their transforms, so that reducing a product costs about
/// as much as the product did.
pub(crate) struct Modulus(Kind);

enum Kind {
    /// Held in binary.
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
        Self(match (modulus.limb_count() < LONG, modulus.is_decimal()) {
            (true, _) => Kind::Short(modulus.clone().for_short_steps()),
            (false, false) => Kind::Binary(divider(modulus)),
            (false, true) => Kind::Decimal(divider(modulus)),
        })
    }

    /// The residue of `base` to a power that is at least 0, for a modulus above 1.
    pub fn power(&self, base: &Int, exponent: &Int) -> Result<Int> {
        let (base, exponent) = (self.reduce(base), exponent.words());
        if exponent.is_empty() || base.is_zero() {
            return Ok(u8::from(exponent.is_empty()).into());
        }
        let Kind::Short(modulus) = &self.0 else { return power_in(self, &base, &exponent, LONG) };
        if let Some((base, modulus)) = base.to_u64().zip(modulus.to_u64()) {
            return power_of_word(base, &exponent, modulus).map(Int::from);
        } else if !modulus.is_odd() {
            return power_in(self, &base, &exponent, LONG);
        }
        if modulus.limb_count() <= 4 {
            return with_residues!(modulus, ring => power_in(ring, &base, &exponent, modulus.limb_count()));
        }
        let (mut ring, is_two) = (Montgomery::new(modulus.limbs()), base == 2);
        let power = by_windows(
            ring.residue(&base.words()),
            &exponent,
            modulus.limb_count(),
            is_two,
            |x, y| match y {
                Some(_) if is_two => ring.double(x),
                _ => ring.multiply(x, y.map(Vec::as_slice)),
            },
        )?;
        Ok(Int::signed(false, ring.number(power)))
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

/// `base` to a positive power, where a product takes as long as one of `len` limbs.
fn power_in<R: Residues>(ring: &R, base: &Int, exponent: &[u64], len: usize) -> Result<Int> {
    let is_two = *base == 2;
    let is_cheap = is_two || (len >= LONG && base.limb_count() == 1);
    let power = by_windows(ring.element(base), exponent, len, is_cheap, |x, y| {
        *x = if is_two && y.is_some() { ring.add(x, x) } else { ring.mul(x, y.unwrap_or(x)) }
    })?;
    Ok(ring.number(&power))
}

/// A residue to the positive power with these words.
///
/// From the low bit up, the squares and the products do not wait for each other, and no branch depends on a bit.
pub(crate) fn power_of_word(mut square: u64, exponent: &[u64], modulus: u64) -> Result<u64> {
    let (divisor, mut power) = (Divisor::new(modulus), 1);
    let times = |x: u64, y: u64| divisor.split(u128::from(x) * u128::from(y)).1;
    for (count, &word) in (1..).zip(exponent) {
        if count % 1024 == 0 {
            context::check()?;
        }
        for bit in 0..if count < exponent.len() { 64 } else { 64 - word.leading_zeros() } {
            power = times(power, std::hint::select_unpredictable(word >> bit & 1 == 1, square, 1));
            square = times(square, square);
        }
    }
    Ok(power)
}

/// `base` to the positive power with these words. `times` multiplies by a residue of `len` limbs, or without one squares.
///
/// Each product takes several bits of the exponent, from a table of odd powers. If a product by the base `is_cheap`, all
/// products are by the base.
fn by_windows<T: Clone>(
    base: T,
    exponent: &[u64],
    len: usize,
    is_cheap: bool,
    mut times: impl FnMut(&mut T, Option<&T>),
) -> Result<T> {
    let bit = |place: usize| (exponent[place / 64] >> (place % 64) & 1) as usize;
    let mut left = 64 * exponent.len() - exponent[exponent.len() - 1].leading_zeros() as usize;
    let width = if is_cheap { 1 } else { 1 + [12, 36, 100, 300].partition_point(|&bits| bits < left) };
    let mut powers = vec![base];
    if width > 1 {
        let mut square = powers[0].clone();
        times(&mut square, None);
        for index in 1..1 << (width - 1) {
            powers.push(powers[index - 1].clone());
            times(&mut powers[index], Some(&square));
        }
    }
    let (mut power, mut work) = (powers[0].clone(), 0);
    left -= 1;
    while left > 0 {
        work += len * len;
        if work > 1 << 14 {
            (work, ()) = (0, context::check()?);
        }
        // The window is one zero, or it starts and ends with a one.
        let end = (left.saturating_sub(width)..left)
            .find(|&end| bit(left - 1) == 1 && bit(end) == 1)
            .unwrap_or(left - 1);
        (end..left).for_each(|_| times(&mut power, None));
        let digit = (end..left).rev().fold(0, |digit, place| 2 * digit + bit(place));
        if digit > 0 {
            times(&mut power, Some(&powers[digit / 2]));
        }
        left = end;
    }
    Ok(power)
}
