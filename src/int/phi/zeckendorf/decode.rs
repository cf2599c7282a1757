//! From digits to a number: each node joins the pairs (m, G(m)) of its halves.
//!
//! Here G sums F(i − 1) where m sums F(i). Both are linear in the digits, so adjacent ones do no harm.

use super::tree::Tree;
use super::{short, word};
use crate::int::limbs::{Factor, Limbs, Radix, Ring};
use crate::int::parallel;
use crate::int::phi::fibonacci::{self, in_radix_for};
use crate::int::{Int, IntRadix};

/// The sum of F(place + 2) over the ones of any digits.
pub(crate) fn decode(words: &[u64]) -> Int {
    if let &[word] = words {
        return word::decode(word)[0].into();
    }
    in_radix_for!(64 * words.len() as u64, R => R::wrap(match words.len() {
        ..=short::MOST_WORDS => {
            let [value] = short::decode(words);
            value
        }
        len => {
            let tree = Tree::new(len);
            parallel::enter(tree.is_parallel(), || by_tree::<R>(words, tree))
        }
    }))
}

fn by_tree<R: Radix>(words: &[u64], tree: Tree) -> Limbs<R> {
    let mut nodes = tree.map(0, words.chunks(tree.leaf), short::decode::<R, 2>);
    let mut pair = fibonacci::limbs::<R>(tree.digits(0));
    for height in 1..=tree.height {
        if height > 1 {
            pair = fibonacci::double(&pair, tree.digits(height - 2));
        }
        // A half is below F(s + 4) < 5·F(s + 1), so the sum of two products is below 10·F(s + 1)².
        let (len, before) = (pair[1].len() + 1, pair[1].clone() - &pair[0]);
        let ring = Ring::tight::<R>(2 * len, 2 * len);
        let [before, f, next] =
            [&before, &pair[0], &pair[1]].map(|value| tree.constant(height, ring, Factor::plain(value)));
        let mut halves = nodes.into_iter();
        let halves = std::iter::from_fn(|| Some((halves.next()?, halves.next().unwrap_or_default())));
        nodes = tree.map(height, halves.enumerate(), |(index, ([low, low_g], high))| {
            if high[0].is_zero() {
                return [low, low_g];
            }
            let [m, g] = high.map(Factor::owned);
            // The lowest node of a level is never a high half, so its G is never used.
            if index == 0 {
                return [ring.sum(&[(&m, &next), (&g, &f)]) + &low, low_g];
            }
            let [value, shifted] = ring.sums([&[(&m, &next), (&g, &f)], &[(&m, &f), (&g, &before)]]);
            [value + &low, shifted + &low_g]
        });
    }
    let [value, _] = nodes.swap_remove(0);
    value
}
