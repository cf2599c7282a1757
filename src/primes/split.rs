//! Splits a long composite: by Pollard's rho method, and then by elliptic curves.

use super::ecm::try_curve;
use crate::int::{Residues, with_residues};
use crate::{Int, Result, context, parallel};

const RHO_STEPS: u64 = 1 << 13;

/// The bound of the first stage and the number of curves, which together find most factors of 12, 15, 20 and 25 digits.
const ROUNDS: [(usize, u64); 4] = [(400, 12), (2000, 26), (11_000, 90), (50_000, 200)];

/// The cost of a product modulo `n`, which is 1 up to 256 bits.
fn cost(n: &Int) -> u64 {
    n.bits().div_ceil(256).pow(2)
}

/// A proper divisor of an odd composite `n`, unless the `effort` is used up. A curve takes its bound times [`cost`] of that.
pub(super) fn divisor_of(n: &Int, effort: &mut u64) -> Result<Option<Int>> {
    if let Some(divisor) = with_residues!(n, ring => rho(n, ring))? {
        return Ok(Some(divisor));
    }
    let (whole, bounds) =
        (*effort, ROUNDS.into_iter().flat_map(|(bound, curves)| (0..curves / 2).map(move |_| bound)));
    for (bound, seed) in bounds.zip((8..).step_by(2)) {
        let Some(left) = effort.checked_sub(2 * bound as u64 * cost(n)) else { break };
        *effort = left;
        context::report(whole - left, Some(whole), "steps of factoring");
        let curve = |seed| with_residues!(n, ring => try_curve(n, ring, seed, bound));
        for found in <[_; 2]>::from(parallel::join(true, || curve(seed), || curve(seed + 1))) {
            let common = found?.gcd(n);
            if common > 1 && common < *n {
                return Ok(Some(common));
            }
        }
    }
    Ok(None)
}

fn rho(n: &Int, ring: &impl Residues) -> Result<Option<Int>> {
    const BATCH: u64 = 64;
    let [one, two] = [1, 2].map(|x| ring.element(&x.into()));
    let (mut shift, mut slow, mut fast) = (one.clone(), two.clone(), two.clone());
    // Longer numbers get fewer steps, but always as many as a few tests for a prime take.
    for _ in 0..(RHO_STEPS / cost(n)).max(n.bits()) / BATCH {
        context::check()?;
        let (step, mut product) = (|x: &_| ring.add(&ring.mul(x, x), &shift), one.clone());
        for _ in 0..BATCH {
            (slow, fast) = (step(&slow), step(&step(&fast)));
            product = ring.mul(&product, &ring.sub(&slow, &fast));
        }
        match ring.number(&product).gcd(n) {
            all if all == *n => (shift, slow, fast) = (ring.add(&shift, &one), two.clone(), two.clone()),
            divisor if divisor > 1 => return Ok(Some(divisor)),
            _ => {}
        }
    }
    Ok(None)
}
