//! The Zeckendorf weights of consecutive numbers of any size.

use crate::Int;
use crate::fibonacci::SMALL;
use crate::numeration::Zeckendorf;

/// The index of the least Fibonacci number that is not a term of a number in [`LOW`].
const LOW_END: usize = 18;

/// The weights of the numbers below F(`LOW_END`), from weight(n) = 1 + weight(n − topterm(n)).
static LOW: [u8; SMALL[LOW_END] as usize] = {
    let (mut weights, mut n, mut top) = ([0; _], 1, 2);
    while n < weights.len() {
        top += (n == SMALL[top + 1] as usize) as usize;
        weights[n] = weights[n - SMALL[top] as usize] + 1;
        n += 1;
    }
    weights
};

/// The terms from this index up are the same for at least F(`HIGH` − 1) consecutive numbers, which is over 2^65.
const HIGH: usize = 98;

/// The weights of an origin plus any word. The high terms change at most once among those numbers.
#[derive(Clone, Debug)]
pub(super) struct Weights([Stretch; 2]);

/// Numbers that have the same high terms.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    /// The sum of those terms, less the origin.
    start: i128,
    weight: i64,
}

impl Weights {
    pub fn around(origin: &Int) -> Option<Self> {
        let stretch = |offset: i128| {
            let n = (origin + Int::from(offset)).max(Int::ZERO);
            let form = Zeckendorf::encode(&n).ok()?;
            let low: Vec<u128> =
                form.indices().filter_map(|k| SMALL[..HIGH].get(k as usize).copied()).collect();
            let start = (n - origin).to_i128()? - low.iter().sum::<u128>() as i128;
            Some(Stretch { start, weight: form.weight() as i64 - low.len() as i64 })
        };
        Some(Self([stretch(i64::MIN.into())?, stretch(1 << 64)?]))
    }

    /// Fills `out` with the weights from the origin plus `first` on. A lane whose number is negative fails.
    pub fn run(&self, first: i64, out: &mut [i64], failed: &mut [bool]) {
        let (Self([lower, upper]), mut lane) = (self, 0);
        while lane < out.len() {
            let offset = i128::from(first) + lane as i128;
            let Stretch { start, mut weight } = if offset < upper.start { *lower } else { *upper };
            let Ok(mut rest) = u128::try_from(offset - start) else {
                (failed[lane], lane) = (true, lane + 1);
                continue;
            };
            // The terms above the low ones stay while the rest is below the Fibonacci number before the least of them.
            let mut end = LOW.len();
            for k in (LOW_END..SMALL.partition_point(|&term| term <= rest)).rev() {
                if rest >= SMALL[k] {
                    (rest, weight, end) = (rest - SMALL[k], weight + 1, SMALL[(k - 1).min(LOW_END)] as usize);
                }
            }
            let lows = &LOW[rest as usize..end];
            out[lane..].iter_mut().zip(lows).for_each(|(word, &low)| *word = weight + i64::from(low));
            lane += lows.len();
        }
    }
}
