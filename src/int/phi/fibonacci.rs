//! Fibonacci and Lucas numbers by doubling, for callers that have bounded their size.

use std::sync::OnceLock;

use crate::int::limbs::{Binary, Limbs, Radix};
use crate::int::parallel;
use crate::int::{Int, IntRadix, in_radix_of};

/// Every Fibonacci number that fits a `u128`, by index.
pub(crate) static SMALL: [u128; 187] = {
    let mut table = [1; 187];
    table[0] = 0;
    let mut k = 2;
    while k < table.len() {
        table[k] = table[k - 1] + table[k - 2];
        k += 1;
    }
    table
};

/// The last index whose Fibonacci number has two limbs in either radix.
const TWO_LIMBS: u64 = 183;

/// The lengths at which the two squares of a doubling run side by side. Longer ones fill all threads alone.
const SIDE_BY_SIDE: std::ops::Range<usize> = 1 << 10..1 << 16;

/// Evaluates `$body` with `$radix` as the radix for F(`$index`). A long one is likely to be printed.
macro_rules! in_radix_for {
    ($index:expr, $radix:ident => $body:expr) => {{
        use $crate::int::limbs::{Binary, Decimal, Radix};
        let len = ($index as f64 * $crate::int::phi::LOG2_PHI / Decimal::LOG2) as usize;
        if len < $crate::int::COMPUTED_IN_DECIMAL_FROM {
            type $radix = Binary;
            $body
        } else {
            type $radix = Decimal;
            $crate::int::phi::on_pool(len, || $body)
        }
    }};
}
pub(super) use in_radix_for;

/// F(k).
pub(crate) fn term(k: u64) -> Int {
    small(k).or_else(|| from_kept(k, |j| SMALL[j])).unwrap_or_else(|| in_radix_for!(k, R => term_in::<R>(k)))
}

/// L(k).
pub(crate) fn lucas(k: u64) -> Int {
    from_kept(k, |j| 2 * SMALL[j + 1] - SMALL[j]).unwrap_or_else(|| in_radix_for!(k, R => lucas_in::<R>(k)))
}

/// Term `k` of the sequence G with the Fibonacci recurrence and these `first` terms, if k is not large.
///
/// G(i + 1 + j) = F(i)·G(j) + F(i + 1)·G(j + 1), so it takes two products by words. The pairs take 1.5 MB in all.
fn from_kept(k: u64, first: impl Fn(usize) -> u128) -> Option<Int> {
    const STEP: u64 = 64;
    static PAIRS: [OnceLock<[Int; 2]>; 512] = [const { OnceLock::new() }; _];
    let (index, j) = (k.checked_sub(1)? / STEP, ((k - 1) % STEP) as usize);
    let [f, g] =
        PAIRS.get(usize::try_from(index).ok()?)?.get_or_init(|| limbs(index * STEP).map(Binary::wrap));
    Some(f * Int::from(first(j)) + g * Int::from(first(j + 1)))
}

/// F(k), or else L(k), for a caller that will read its bits and not print it.
#[cfg(feature = "python")]
pub(crate) fn for_bits(k: u64, is_lucas: bool) -> Int {
    super::on_pool((k / 92) as usize, || if is_lucas { lucas_in::<Binary>(k) } else { term_in::<Binary>(k) })
}

/// The last doubling needs one product only: F(2h) = F(h)·L(h), and F(2h + 1) = F(h + 1)·L(h) − (−1)^h.
fn term_in<R: IntRadix>(k: u64) -> Int {
    let [f, g] = limbs::<R>(k / 2);
    R::wrap(if k.is_multiple_of(2) {
        (g.twice() - &f).mul(&f)
    } else {
        plus_sign((g.copy().twice() - &f).mul(&g), 1, k / 2 + 1)
    })
}

/// L(2h) = L(h)² − 2·(−1)^h, and L(2h + 1) = 5·F(h)·F(h + 1) + (−1)^h.
fn lucas_in<R: IntRadix>(k: u64) -> Int {
    let [f, g] = limbs::<R>(k / 2);
    R::wrap(if k.is_multiple_of(2) {
        let lucas = g.twice() - &f;
        plus_sign(lucas.mul(&lucas), 2, k / 2 + 1)
    } else {
        plus_sign(f.mul_limb(5).mul(&g), 1, k / 2)
    })
}

/// F(k) and F(k + 1).
pub(crate) fn pair(k: u64) -> (Int, Int) {
    small(k).zip(small(k + 1)).unwrap_or_else(|| in_radix_for!(k, R => limbs::<R>(k).map(R::wrap).into()))
}

/// As [`pair`], in the form that is quickest to add to `partner`.
pub(crate) fn pair_for(k: u64, partner: &Int) -> (Int, Int) {
    in_radix_of!(partner, R => limbs::<R>(k).map(R::wrap).into())
}

fn small(k: u64) -> Option<Int> {
    SMALL.get(usize::try_from(k).ok()?).map(|&f| f.into())
}

/// F(k) and F(k + 1).
pub(super) fn limbs<R: Radix>(k: u64) -> [Limbs<R>; 2] {
    if k < TWO_LIMBS {
        return [k, k + 1].map(|k| Limbs::from_u128(SMALL[k as usize]));
    }
    let [even, odd] = double(&limbs(k / 2), k / 2);
    if k.is_multiple_of(2) {
        return [even, odd];
    }
    let next = even + &odd;
    [odd, next]
}

/// F(2h) and F(2h + 1), from F(h) and F(h + 1).
pub(super) fn double<R: Radix>([f, g]: &[Limbs<R>; 2], h: u64) -> [Limbs<R>; 2] {
    let (f2, g2) = parallel::join(SIDE_BY_SIDE.contains(&f.len()), || f.mul(f), || g.mul(g));
    // Cassini's identity turns F(2h) = 2fg − f² into 2g² − 3f² − 2·(−1)^h.
    [plus_sign((g2.copy() - &f2).twice() - &f2, 2, h + 1), g2 + &f2]
}

/// `value` + `size`·(−1)^`exponent`.
fn plus_sign<R: Radix>(value: Limbs<R>, size: u64, exponent: u64) -> Limbs<R> {
    if exponent.is_multiple_of(2) { value + size } else { value - size }
}
