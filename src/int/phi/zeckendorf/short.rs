//! Up to [`MOST_WORDS`] words of digits, one word at a time. Each costs a pass over the limbs.

use std::sync::OnceLock;

use super::word;
use crate::int::limbs::{Binary, Limbs, Radix};
use crate::int::phi::fibonacci::SMALL;
use crate::int::phi::floor_over_phi_u64;

/// From here on, splitting the digits in halves is faster.
pub(super) const MOST_WORDS: usize = 96;

/// The limbs that any value of so many words needs, and one to spare. A word has 44.5 bits, and a limb over 63.
const MOST_LIMBS: usize = MOST_WORDS * 45 / 63 + 2;

/// The constants of the word that has s digits below it.
struct Place {
    /// The limbs of F(s) and F(s + 1), in pairs. The last of F(s + 1) is not zero.
    weights: Vec<[u64; 2]>,
    /// The weight of that last limb over φ^s, to a relative 2^−50.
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
            let weights = &Self::get::<R>(below).weights;
            let [f, next] = [0, 1].map(|side| Limbs::new(weights.iter().map(|pair| pair[side]).collect()));
            [64, 65].map(|k| f.mul_limb(SMALL[k - 1] as u64) + &next.mul_limb(SMALL[k] as u64))
        });
        let top = |number: &Limbs<R>| {
            let below = next.len().checked_sub(2).map_or(0, |below| number.limb(below));
            number.limb(next.len() - 1) as f64 + below as f64 / R::BASE as f64
        };
        Self {
            weights: (0..next.len()).map(|limb| [f.limb(limb), next.limb(limb)]).collect(),
            reciprocal: 1.0 / (top(&next) + top(&f) * word::OVER_PHI),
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
        let Place { weights, reciprocal } = Place::get::<Binary>(index);
        // The quotient is below 2^45, so the number has at most one limb more than the weights. The reciprocal's
        // error moves the quotient by 2^−5, and six roundings by 2^−8 each.
        let n = &mut padded[..weights.len() + 2];
        let &[.., third, second, first] = &*n else { unreachable!("a weight has a limb") };
        let quotient = (first as f64 * BASE + second as f64 + third as f64 / BASE) * reciprocal;
        let mut m = (quotient + 0.25) as i64 as u64;
        let g = floor_over_phi_u64(m + 1);
        if add_multiples::<true>(&mut n[1..], weights, [g, m]) {
            add_multiples::<false>(&mut n[1..], weights, [g - floor_over_phi_u64(m), 1]);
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

/// Adds g·F(s) + m·F(s + 1) to `n`, or subtracts it. `n` has one limb more than the weights. Tells whether it wrapped.
#[inline(always)]
fn add_multiples<const SUBTRACT: bool>(n: &mut [u64], weights: &[[u64; 2]], [g, m]: [u64; 2]) -> bool {
    let (body, top) = n.split_at_mut(weights.len());
    let mut carry = 0;
    for (limb, &[f, next]) in weights.iter().enumerate() {
        // The multipliers are below 2^46, so nothing here overflows. Subtracting is adding to the complement.
        let value = if SUBTRACT { !body[limb] } else { body[limb] };
        let sum = u128::from(g) * u128::from(f) + u128::from(m) * u128::from(next) + u128::from(value);
        let (low, overflow) = (sum as u64).overflowing_add(carry);
        body[limb] = if SUBTRACT { !low } else { low };
        carry = (sum >> 64) as u64 + u64::from(overflow);
    }
    let wrapped;
    (top[0], wrapped) = if SUBTRACT { top[0].overflowing_sub(carry) } else { top[0].overflowing_add(carry) };
    wrapped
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
        let weights = &Place::get::<R>(index).weights;
        len = weights.len();
        let columns = &mut columns[..len];
        for (limb, &[f, next]) in weights.iter().enumerate() {
            for (column, [a, b]) in columns[limb].iter_mut().zip(multipliers) {
                *column += a * u128::from(f) + b * u128::from(next);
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
