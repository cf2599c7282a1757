//! The quadratic surds in an interval, simplest first.

use num_integer::Integer;

use crate::real::Real;
use crate::{Int, Result};

/// Surds are tried in the order of p²D, up to this.
const MAX_SURD_COST: i64 = 20_000;

/// (m ± √D)/2p, a root of the primitive polynomial px² − mx + (m² − D)/4p.
pub(super) struct Surd {
    m: i64,
    sign: i64,
    discriminant: i64,
    p: i64,
}

impl Surd {
    fn is_primitive(&self) -> bool {
        let (constant, rest) = (self.m * self.m - self.discriminant).div_rem(&(4 * self.p));
        rest == 0 && constant.gcd(&self.m).gcd(&self.p) == 1
    }

    /// How unusual it is as a slope, with the integer part `whole`: pD, and less for a root or a root plus an integer.
    pub fn cost_as_slope(&self, whole: &Int) -> f64 {
        let share = match (self.m % (2 * self.p) == 0, self.sign > 0) {
            (true, true) if (whole * (2 * self.p) + self.m).is_zero() => 0.25,
            (true, true) => 0.75,
            (_, true) => 1.0,
            (_, false) => 1.5,
        };
        share * (self.p * self.discriminant) as f64
    }

    pub fn to_f64(&self) -> f64 {
        (self.m as f64 + self.sign as f64 * (self.discriminant as f64).sqrt()) / (2 * self.p) as f64
    }

    pub fn plus(&self, whole: &Int) -> Result<Real> {
        let root = Real::from(Int::from(self.discriminant)).sqrt()?.try_mul(&Int::from(self.sign).into())?;
        root.try_add(&(whole * (2 * self.p) + self.m).into())?.try_div(&Int::from(2 * self.p).into())
    }
}

/// The surds between two floats or within their rounding error of that, simplest first.
pub(super) fn surds_near([lower, upper]: [f64; 2]) -> impl Iterator<Item = Surd> {
    const SLACK: f64 = 1e-9;
    let shapes = (1..=MAX_SURD_COST.isqrt()).flat_map(|p| (2..=MAX_SURD_COST / (p * p)).map(move |d| (p, d)));
    let mut shapes: Vec<(i64, i64)> = shapes.filter(|(_, d)| d % 4 < 2 && d.isqrt().pow(2) != *d).collect();
    shapes.sort_by_key(|(p, d)| p * p * d);
    let signed = shapes.into_iter().flat_map(|(p, d)| [(p, d, 1), (p, d, -1)]);
    signed.flat_map(move |(p, discriminant, sign)| {
        let m_at = |x: f64| 2.0 * p as f64 * x - sign as f64 * (discriminant as f64).sqrt();
        let range = (m_at(lower) - SLACK).ceil() as i64..=(m_at(upper) + SLACK).floor() as i64;
        range.map(move |m| Surd { m, sign, discriminant, p }).filter(Surd::is_primitive)
    })
}
