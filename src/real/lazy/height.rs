//! How close to zero an algebraic number can come without being zero.
//!
//! No ball can show that (√2 + √3)² − 2·√6 is exactly 5. A ball narrower than this bound can. It is due to
//! Burnikel, Funke, Mehlhorn, Schirra and Schmitt.
//!
//! Write the number as U/L with algebraic integers U and L in a field of degree at most D, whose conjugates are no
//! larger than u and l. If U ≠ 0, the product of its conjugates is a non-zero integer, so |U/L| ≥ 1/(u^(D−1)·l).

use num_integer::Integer;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Node, Operation, Step};
use crate::Int;
use crate::ball::Ball;
use crate::real::log10_of_sum;

/// D, and the sizes of the fraction.
#[derive(Clone, Copy, Debug)]
pub(in crate::real) struct Height {
    degree: f64,
    sizes: Sizes,
}

/// The base-10 logarithms of u and l, which are never negative.
#[derive(Clone, Copy, Debug)]
struct Sizes {
    upper: f64,
    lower: f64,
}

impl Height {
    /// `None` if the node is not made from rationals by arithmetic, roots and cosines of rational angles.
    pub(in crate::real) fn of(node: &Node) -> Option<Self> {
        let mut sizes: Vec<Sizes> = Vec::new();
        // The field holds each square root of an integer, and one root of each other radicand, whose degree is
        // the least common multiple of those taken. All the cosines lie in the field of cos(π/n) for one n.
        let mut squares = FxHashSet::<&Int>::default();
        let mut roots = FxHashMap::<usize, Int>::default();
        let (mut n, mut of_roots) = (Int::from(1), 1.0);
        for Step { operation, operands, .. } in node.steps() {
            let x = |index: usize| sizes[operands[index]];
            let (upper, lower) = match operation {
                Operation::Exact(surd) => {
                    let [_, _, d, c] = surd.parts();
                    squares.extend((!surd.is_rational()).then_some(d));
                    (surd.log10_of_numerator(), c.log10())
                }
                Operation::TwiceCos(r) => {
                    n = n.lcm(r.denominator());
                    (0.302, 0.0)
                }
                // The leading coefficient times a root is an algebraic integer, and Cauchy's bound holds for its conjugates.
                Operation::Zero(zero) => {
                    let sizes: Vec<f64> = zero.polynomial.as_ref()?.iter().map(Int::log10).collect();
                    of_roots *= sizes.len() as f64 - 1.0;
                    (sizes.iter().copied().fold(0.0, f64::max) + 0.302, *sizes.last()?)
                }
                Operation::Approximated(..) => return None,
                Operation::Neg | Operation::Named(_) => (x(0).upper, x(0).lower),
                Operation::Add | Operation::Sub => {
                    (log10_of_sum(x(0).upper + x(1).lower, x(0).lower + x(1).upper), x(0).lower + x(1).lower)
                }
                Operation::Mul => (x(0).upper + x(1).upper, x(0).lower + x(1).lower),
                Operation::Div => (x(0).upper + x(1).lower, x(0).lower + x(1).upper),
                Operation::Pow(k) => (x(0).upper * *k as f64, x(0).lower * *k as f64),
                // The root of U/L is the root of U·L^(k−1), over L.
                Operation::Root(k) => {
                    let degree = roots.entry(operands[0]).or_insert_with(|| 1.into());
                    *degree = Int::lcm(degree, &(*k).into());
                    ((x(0).upper + (*k as f64 - 1.0) * x(0).lower) / *k as f64, x(0).lower)
                }
                Operation::Constant(_) | Operation::Exp | Operation::Ln => return None,
                Operation::Sin | Operation::Cos | Operation::Atan => return None,
            };
            sizes.push(Sizes { upper, lower });
        }
        let degree = roots.values().map(Int::approx).product::<f64>() * (squares.len() as f64).exp2();
        Some(Self { degree: degree * of_roots * cosine_degree(&n), sizes: sizes.pop()? })
    }

    /// A value that is below 10^−digits in size is zero. It may be infinite or NaN.
    pub(super) fn digits(self) -> f64 {
        // The slack dwarfs the rounding of these sums of positive floats.
        1.001 * ((self.degree - 1.0) * self.sizes.upper + self.sizes.lower) + 1.0
    }

    /// Whether a number in this ball must be zero.
    pub(super) fn proves_zero(self, ball: &Ball) -> bool {
        ball.upper().log10() < -self.digits()
    }

    /// If the number is rational, its denominator divides the norm of L, and is below 10 to this power.
    pub(in crate::real) fn denominator_digits(self) -> f64 {
        if self.sizes.lower == 0.0 { 1.0 } else { 1.001 * self.degree * self.sizes.lower + 1.0 }
    }
}

/// An upper bound on the degree of cos(π/n), which is φ(2n)/2 for n ≥ 2.
fn cosine_degree(n: &Int) -> f64 {
    let primes = [2, 3, 5, 7, 11, 13].into_iter().filter(|&p| p == 2 || n.is_multiple_of(&p.into()));
    primes.fold(n.approx(), |degree, p| degree * f64::from(p - 1) / f64::from(p)).ceil()
}
