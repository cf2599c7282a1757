//! Finds the least Zeckendorf term without computing the others.
//!
//! With ψ = −1/φ, F(i − 1) − F(i)/φ = ψ^i. So δ = G(n) − n/φ is the sum of ψ^i over the indices i of n's
//! terms. If the least is k, the rest add up to between −φ^(−k−2) and φ^(−k−1), seen from k's side. Hence δ
//! has the sign (−1)^k, and −log_φ|δ| lies strictly between k − 1 and k + 1.

use crate::fibonacci::{self, LOG_MARGIN, LOG2_PHI, SMALL};
use crate::int::phi::{self, norm};
use crate::{Int, Result};

/// From this size on, an error of 2^−51 in δ moves its logarithm by far less than [`LOG_MARGIN`].
const READABLE: f64 = 1e-10;

/// The index k ≥ 2 of the least Zeckendorf term of n ≥ 0, or `None` for zero. Takes O(M(n)) time.
pub(crate) fn least_index(n: &Int) -> Option<u64> {
    let Some(mut rest) = n.to_u128() else {
        return Some(from_offset(n));
    };
    let top = SMALL.partition_point(|&f| f <= rest);
    let least = (2..top).rev().find(|&k| {
        rest = rest.checked_sub(SMALL[k]).unwrap_or(rest);
        rest == 0
    });
    least.map(|k| k as u64)
}

/// The least Zeckendorf term of n, or 0 for zero. A negative n is an error.
pub(crate) fn least_term(n: &Int) -> Result<Int> {
    n.require_non_negative("the argument")?;
    Ok(fibonacci::pair(least_index(n).unwrap_or(0)).0)
}

fn from_offset(n: &Int) -> u64 {
    let [floors] = phi::floors([n]);
    // G(n) is above n/φ just when the floor steps.
    let (odd, offset) = (!floors.steps, f64::from(floors.steps) - floors.fraction);
    let g = || &floors.floor + i64::from(floors.steps);
    let log2 = if offset.abs() >= READABLE {
        offset.abs().log2()
    } else {
        // The norm is 4δ(G + nφ), and n > 2^127 makes the last factor n√5 to all the places that count.
        norm(n, &g()).log2() - n.log2() - 80f64.log2() / 2.0
    };
    let estimate = -log2 / LOG2_PHI;
    // Of the other parity, j is the end of k's interval that is nearer to the estimate.
    let shift = f64::from(!odd);
    let j = (((estimate - shift) / 2.0).round() * 2.0 + shift) as u64;
    let below = if (estimate - j as f64).abs() > LOG_MARGIN {
        estimate < j as f64
    } else {
        // δ + ψ^j keeps the sign of δ just when |δ| > φ^−j.
        let (before, f) = phi::fibonacci::pair_for(j - 1, n);
        norm(&(n + f), &(g() + before)).is_negative() == odd
    };
    if below { j - 1 } else { j + 1 }
}
