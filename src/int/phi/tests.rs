//! The algorithms for φ in both radices, against formulas and the greedy method.

use fastrand::Rng;

use super::fibonacci::{self, SMALL};
use super::zeckendorf::{decode, encode};
use super::{Ratio, WORD_RATIO, floor_times, floors};
use crate::int::limbs::{Binary, Limbs, trimmed};
use crate::int::{Int, IntRadix};
use crate::testing::{all_ones, cases, in_both_radices, operand};

fn floor_over_phi(n: &Int) -> Int {
    ((n.square() * 5).floor_sqrt() - n).half()
}

#[test]
fn the_word_ratio_is_as_its_bound_needs() {
    assert_eq!(floor_over_phi(&Int::from(1000).shl(128)) - Int::from(WORD_RATIO) * 1000, 64);
}

#[test]
fn floors_match_the_formula() {
    fn test<R: IntRadix>() {
        let mut rng = Rng::with_seed(1);
        for len in (0..cases(150)).map(|case| case % 300).chain([1000, 1001, 1002, 1003, 3070, 9000]) {
            for n in [operand::<R>(&mut rng, len), all_ones(len)].map(R::wrap) {
                let [found] = floors([&n]);
                assert!(found.floor == floor_over_phi(&n) && floor_times(&n) == &found.floor + &n, "{len}");
                assert!(found.floor + i64::from(found.steps) == floor_over_phi(&(n + 1)), "{len}");
            }
        }
    }
    in_both_radices!(test);
}

/// These have unrolled loops. Next to a Fibonacci number, the guard limb does not decide.
#[test]
fn floors_of_a_few_limbs_match_the_formula() {
    let mut rng = Rng::with_seed(3);
    let random = (0..cases(3000)).map(|case| Binary::wrap(operand(&mut rng, 2 + case % 3)));
    let near_terms = (90..400).flat_map(|k| [-1, 0, 1].map(|step| fibonacci::term(k) + step));
    for n in random.chain(near_terms) {
        assert_eq!(floor_times(&n), floor_over_phi(&n) + &n);
    }
}

#[test]
fn the_ratio_keeps_its_error_bound() {
    fn test<R: IntRadix>() {
        let mut rng = Rng::with_seed(4);
        for len in (1..100).chain(999..1010).chain([1150, 1600, 5000]) {
            let ratio = Ratio::<R>::new(len);
            for len in [len, len / 3 + 1, len / 3, (len / 3).saturating_sub(1), rng.usize(..len)] {
                for n in [operand::<R>(&mut rng, len), all_ones(len)] {
                    let short = floor_over_phi(&R::wrap(n.shift_up(1))) - R::wrap(ratio.estimate(&n));
                    assert!(matches!(short.to_i64(), Some(0..=2)), "{len}: {short}");
                }
            }
        }
    }
    in_both_radices!(test);
}

#[test]
fn doubling_matches_addition() {
    let (mut f, mut next) = (Int::ZERO, Int::from(1));
    for k in 0..6000 {
        if k < 800 || k % 7 == 0 {
            assert!(fibonacci::term(k) == f && fibonacci::lucas(k) == &next * 2 - &f, "{k}");
            assert!(fibonacci::pair(k) == (f.clone(), next.clone()), "{k}");
        }
        (f, next) = (next.clone(), f + next);
    }
}

/// Digits with no adjacent ones, in runs of zeros, of `10` and of random ones. The runs put quotients next to ties.
fn digits(rng: &mut Rng, len: usize) -> Vec<u64> {
    let mut words = Vec::new();
    while words.len() < len {
        let (kind, run) = (rng.u8(..5), rng.usize(1..=len - words.len()));
        words.extend((0..run).map(|_| match kind {
            0 => 0,
            1 => 0x5555_5555_5555_5555,
            2 => 0xaaaa_aaaa_aaaa_aaaa,
            _ => rng.u64(..),
        }));
    }
    let mut below = 0;
    for word in &mut words {
        (*word, below) = (*word & !(*word << 1 | below), *word >> 63);
    }
    words
}

/// The value by Horner's rule on the pair (m, G(m)), a word at a time.
fn value(words: &[u64]) -> Int {
    let step = |[m, g]: [Limbs<Binary>; 2], &word: &u64| {
        [1, 0].map(|up| {
            let ones = (0..64).filter(|bit| word >> bit & 1 == 1).map(|bit| SMALL[bit + 1 + up] as u64);
            m.mul_limb(SMALL[64 + up] as u64) + &g.mul_limb(SMALL[63 + up] as u64) + ones.sum::<u64>()
        })
    };
    let [m, _] = words.iter().rev().fold(Default::default(), step);
    Binary::wrap(m)
}

#[test]
fn zeckendorf_digits_match_horners_rule() {
    fn test<R: IntRadix>() {
        let mut rng = Rng::with_seed(2);
        let random: Vec<_> = (0..cases(20)).map(|_| rng.usize(20..800)).collect();
        for len in (0..20).chain(92..100).chain(190..196).chain(random).chain([1536, 1537, 3000]) {
            let full = vec![0xaaaa_aaaa_aaaa_aaaa; len];
            for words in [digits(&mut rng, len), digits(&mut rng, len), full] {
                let n = value(&words).held_in::<R>();
                assert!(decode(&words) == n, "{len}");
                assert!(trimmed(&encode(&n)) == trimmed(&words), "{len}");
                assert!(decode(&encode(&(&n + 1))) == n + 1, "{len}");
            }
            // All ones make the columns of a decoding as large as they can be.
            assert!(decode(&vec![u64::MAX; len]) == value(&vec![u64::MAX; len]), "{len}");
        }
    }
    in_both_radices!(test);
}

/// There are more sizes than the context keeps constants for, and each comes several times.
#[test]
fn kept_constants_serve_the_right_size_and_radix() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..cases(60) {
        let len = [97, 98, 100, 150, 192, 193, 196, 300, 385, 400][rng.usize(..10)];
        let words = digits(&mut rng, len);
        let n = if rng.bool() { value(&words).for_printing() } else { value(&words).for_short_steps() };
        assert_eq!(trimmed(&encode(&n)), trimmed(&words));
    }
}

#[test]
fn single_words_next_to_a_boundary_of_their_halves() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..cases(20_000) {
        let random = rng.u64(..);
        let word = (random & !(random << 1)) >> rng.u32(..64) << [0, 16, 32, 48][rng.usize(..4)];
        for n in [value(&[word]), (value(&[word]) - 1).abs()] {
            let found = encode(&n)[0];
            assert!(found & found << 1 == 0 && value(&[found]) == n, "{n}");
        }
    }
}
