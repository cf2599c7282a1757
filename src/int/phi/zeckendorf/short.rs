//! Up to [`MOST_WORDS`] words of digits, one word at a time. Each costs a pass over the limbs.

use std::sync::OnceLock;

use super::word;
use crate::int::limbs::binary::row;
use crate::int::limbs::{Binary, Limbs, Radix};
use crate::int::phi::fibonacci::SMALL;
use crate::int::phi::floor_over_phi_u64;

/// From here on, splitting the digits in halves is faster.
pub(super) const MOST_WORDS: usize = 96;

/// The limbs that any value of so many words needs, and one to spare. A word has 44.5 bits, and a limb over 63.
const MOST_LIMBS: usize = MOST_WORDS * 45 / 63 + 2;

/// The constants of the word that has s digits below it.
struct Place {
    /// F(s) and F(s + 1), each in as many limbs as the second needs.
    weights: [Vec<u64>; 2],
    /// The last two limbs of each.
    tops: [[u64; 2]; 2],
    /// The weight of the last limb over φ^s, to a relative 2^−50.
    reciprocal: f64,
}

impl Place {
    /// The constants of word `index`. They are made on first use, and take 100 KiB for all the words.
    #[inline]
    fn get<R: Radix>(index: usize) -> &'static Self {
        static PLACES: [[OnceLock<Place>; MOST_WORDS]; 2] = [const { [const { OnceLock::new() }; _] }; _];
        PLACES[usize::from(R::BASE == Binary::BASE)][index].get_or_init(|| Self::new::<R>(index))
    }

    fn new<R: Radix>(index: usize) -> Self {
        let [f, next] = index.checked_sub(1).map_or([0, 1].map(Limbs::<R>::from_u64), |below| {
            let [f, next] = Self::get::<R>(below).weights.clone().map(Limbs::new);
            [64, 65].map(|k| f.mul_limb(SMALL[k - 1] as u64) + &next.mul_limb(SMALL[k] as u64))
        });
        let len = next.len();
        let tops = [&f, &next].map(|number| [2, 1].map(|depth| number.limb(len.wrapping_sub(depth))));
        let [f_top, next_top] = tops.map(|[below, last]| last as f64 + below as f64 / R::BASE as f64);
        Self {
            weights: [f, next].map(|number| (0..len).map(|limb| number.limb(limb)).collect()),
            tops,
            reciprocal: 1.0 / (next_top + f_top * word::OVER_PHI),
        }
    }
}

/// Writes the digits of the number with these binary `limbs` into `words`, which have room for them.
pub(super) fn encode(limbs: &[u64], words: &mut [u64]) {
    const BASE: f64 = Binary::BASE as f64;
    // The number starts at the second limb, so that there is always one below its top.
    let mut padded = [0; MOST_LIMBS + 2];
    padded[1..=limbs.len()].copy_from_slice(limbs);
    for index in (1..words.len()).rev() {
        let Place { weights: [f, next], tops, reciprocal } = Place::get::<Binary>(index);
        // The quotient is below 2^45, so the number has at most one limb more than the weights. The reciprocal's
        // error moves the quotient by 2^−5, and six roundings by 2^−8 each.
        let n = &mut padded[..next.len() + 2];
        let &[.., third, second, first] = &*n else { unreachable!("a weight has a limb") };
        let quotient = (first as f64 * BASE + second as f64 + third as f64 / BASE) * reciprocal;
        let guess = (quotient + 0.25) as i64 as u64;
        // A quarter of the guesses are too large, and the top limbs nearly always show that.
        let above = floor_over_phi_u64(guess + 1);
        let times = |limb: usize| {
            u128::from(above) * u128::from(tops[0][limb]) + u128::from(guess) * u128::from(tops[1][limb])
        };
        let top = (times(1) + (times(0) >> 64), times(0) as u64);
        let mut m = guess - u64::from(top > (u128::from(first) << 64 | u128::from(second), third));
        let g = floor_over_phi_u64(m + 1);
        let (body, top) = n[1..].split_at_mut(next.len());
        top[0] = top[0].wrapping_sub(row::<true>(body, f, g) + row::<true>(body, next, m));
        if top[0].cast_signed() < 0 {
            top[0] = top[0]
                .wrapping_add(row::<false>(body, f, g - floor_over_phi_u64(m)) + row::<false>(body, next, 1));
            m -= 1;
        }
        words[index] = m;
    }
    if let Some(last) = words.first_mut() {
        *last = padded[1];
    }
    // In a loop of their own, the processor works on several words at once.
    words.iter_mut().for_each(|word| *word = word::encode(*word));
}

/// The value m of `words`, which may have adjacent ones, and if `N` is 2 its G(m) too.
pub(super) fn decode<R: Radix, const N: usize>(words: &[u64]) -> [Limbs<R>; N] {
    // A column sums two products below 2^110 for each word, so its quotient by B fits a word.
    let mut columns = [[0u128; N]; MOST_LIMBS];
    let mut len = 0;
    for (index, &word) in words.iter().enumerate() {
        let [m, g] = word::decode(word);
        // G(S(m)) = m·F(s) + G(m)·F(s − 1) = (m − G(m))·F(s) + G(m)·F(s + 1).
        let multipliers = [[g, m], [m - g, g]].map(|pair| pair.map(u128::from));
        let [f, next] = &Place::get::<R>(index).weights;
        len = next.len();
        let (columns, f) = (&mut columns[..len], &f[..len]);
        for (limb, &next) in next.iter().enumerate() {
            for (column, [a, b]) in columns[limb].iter_mut().zip(multipliers) {
                *column += a * u128::from(f[limb]) + b * u128::from(next);
            }
        }
    }
    std::array::from_fn(|side| {
        let mut carry = 0;
        let limbs = columns[..=len].iter().map(|column| {
            let limb;
            (carry, limb) = R::split(column[side] + u128::from(carry));
            limb
        });
        Limbs::new(limbs.collect())
    })
}
