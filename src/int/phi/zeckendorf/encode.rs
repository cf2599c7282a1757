//! From a number to digits: each node splits its value n into those of its high and its low s digits.
//!
//! The high value m comes from n/φ^s, and G(m) from n/φ^(s+1). Those two products share the transform of n. The
//! low value is n − S(m), which is short, so its two products may wrap around.

use std::collections::VecDeque;
use std::mem;
use std::sync::{Arc, Mutex, PoisonError};

use super::tree::Tree;
use super::{short, word};
use crate::context;
use crate::int::limbs::{Binary, Factor, Limbs, Radix, Ring};
use crate::int::parallel;
use crate::int::phi::{Floors, fibonacci, floor_over_phi_u64};
use crate::int::{Int, IntRadix, in_radix_of};

/// The context keeps the constants of so many trees of up to this height, which is 20 000 decimal digits, for batches.
const KEPT_TREES: usize = 8;
const KEPT_HEIGHT: u32 = 4;

/// The digits of n ≥ 0. There may be words of zeros at the top.
pub(crate) fn encode(n: &Int) -> Vec<u64> {
    if let Some(small) = n.to_u64().filter(|&small| small < word::LIMIT) {
        return vec![word::encode(small)];
    }
    let tree = Tree::new(word::count(n.log2()));
    if tree.height == 0 {
        let mut words = vec![0; tree.leaf];
        short::encode(Binary::view(n).limbs(), &mut words);
        return words;
    }
    in_radix_of!(n, R => parallel::enter(tree.is_parallel(), || by_tree(R::view(n).copy(), tree)))
}

fn by_tree<R: Radix>(n: Limbs<R>, tree: Tree) -> Vec<u64> {
    let mut nodes = vec![n];
    let mut split = |level: &Level<R>| {
        nodes = tree.map(level.height, mem::take(&mut nodes), |n| level.split(n)).into_flattened();
    };
    if tree.height <= KEPT_HEIGHT {
        context::cache::<Kept<R>>().levels(tree).iter().for_each(split);
    } else {
        Level::all(tree).for_each(|level| split(&level));
    }
    let mut words = vec![0; tree.words(tree.height)];
    tree.map(0, nodes.into_iter().zip(words.chunks_mut(tree.leaf)), |(n, words)| {
        short::encode(n.convert::<Binary>().limbs(), words);
    });
    words
}

/// The levels of the last few short trees, by age. Making them is half the work for one number.
#[derive(Default)]
struct Kept<R: Radix>(Mutex<VecDeque<(Tree, Levels<R>)>>);

type Levels<R> = Arc<[Level<R>]>;

impl<R: Radix> Kept<R> {
    fn levels(&self, tree: Tree) -> Levels<R> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().iter().find(|(known, _)| *known == tree).map(|(_, levels)| levels.clone());
        known.unwrap_or_else(|| {
            let levels: Arc<[_]> = Level::all(tree).collect();
            let mut kept = lock();
            kept.truncate(KEPT_TREES - 1);
            kept.push_front((tree, levels.clone()));
            levels
        })
    }
}

/// B^(2·`len` + 1) over φ^s and over φ^(s+1), each to a relative 4/B^(`len` + 1).
///
/// The Lucas number L(s) stands in for φ^s. It differs by a relative φ^−2s, which is far below that error.
struct Reciprocals<R> {
    /// The limbs of L(s + 1). The value of a node is below 2·L(s)², and those of its halves below 2·L(s).
    len: usize,
    values: [Limbs<R>; 2],
}

impl<R: Radix> Reciprocals<R> {
    /// From F(s) and F(s + 1), and from the reciprocals for 2s if there are any.
    fn new([f, next]: &[Limbs<R>; 2], above: Option<&Self>, large: bool) -> Self {
        let lucas = [next.clone() + next - f, f.clone() + f + next];
        let len = lucas[1].len();
        let Some(above) = above else {
            let value = |lucas: &Limbs<R>| lucas.reciprocal(2 * len + 1 - lucas.len());
            let values = parallel::join(large && len < 1 << 20, || value(&lucas[0]), || value(&lucas[1]));
            return Self { len, values: values.into() };
        };
        // Multiply by φ^s. The limbs that are cut off move the product by under 1/B, and its rounding by under 2. It is at
        // least B^(len + 1).
        let [first, second] =
            above.values.each_ref().map(|value| Factor::owned(value.shift_down(2 * above.len - 3 * len - 1)));
        let (ring, power) = (Ring::tight::<R>(first.value().len() + len, len), Factor::plain(&lucas[0]));
        Self { len, values: ring.highs([&[(&first, &power)], &[(&second, &power)]], len + 1) }
    }
}

/// The constants that split each node of one level.
struct Level<R: Radix> {
    height: u32,
    len: usize,
    /// The [`Reciprocals`], and the ring of their products with the top limbs of a node.
    reciprocals: (Ring, [Factor<'static, R>; 2]),
    /// F(s) and F(s + 1), and the ring in which a remainder fits.
    fibonacci: (Ring, [Factor<'static, R>; 2]),
}

impl<R: Radix> Level<R> {
    /// The levels from the top down. Each is made only when it is asked for.
    fn all(tree: Tree) -> impl Iterator<Item = Self> {
        let mut pairs = vec![fibonacci::limbs::<R>(tree.digits(0))];
        for height in 1..tree.height {
            pairs.push(fibonacci::double(&pairs[height as usize - 1], tree.digits(height - 1)));
        }
        let mut next = None;
        (1..=tree.height).rev().filter_map(move |height| {
            let pair = pairs.pop()?;
            let reciprocals =
                next.take().unwrap_or_else(|| Reciprocals::new(&pair, None, tree.is_parallel()));
            next = pairs.last().map(|below| Reciprocals::new(below, Some(&reciprocals), tree.is_parallel()));
            let Reciprocals { len, values } = reciprocals;
            let constants = |ring, values: [Limbs<R>; 2]| {
                (ring, values.map(|value| tree.constant(height, ring, Factor::owned(value))))
            };
            Some(Self {
                height,
                len,
                reciprocals: constants(Ring::tight::<R>(2 * len + 7, len + 3), values),
                fibonacci: constants(Ring::tight::<R>(len + 2, 2 * len), pair),
            })
        })
    }

    /// The values of the low and the high digits.
    fn split(&self, n: Limbs<R>) -> [Limbs<R>; 2] {
        let ((whole, [first, second]), (wrapped, [f, next])) = (&self.reciprocals, &self.fibonacci);
        if n < *next.value() {
            return [n, Limbs::default()];
        }
        // These are nB/φ^s and nB/φ^(s+1) to within 12: the reciprocal gives 8, the cut 2 and the rounding 2.
        let top = Factor::owned(n.shift_down(self.len - 3));
        let [quotient, lowered] = whole.highs([&[(&top, first)], &[(&top, second)]], self.len + 3);
        drop(top);
        // Rounding up to mB adds `quarter` less the guard limb. Adding that over φ to `lowered` gives mB/φ to within 21.
        let quarter = (R::BASE / 4) as u64;
        let quotient = quotient + quarter;
        let (guard, m) = (quotient.limb(0), quotient.drop_low(1));
        if m.is_zero() {
            return [n, m];
        }
        let floors = Floors::settle(&m, lowered + floor_over_phi_u64(quarter) - floor_over_phi_u64(guard));
        let g = floors.floor + u64::from(floors.steps);
        let rest =
            wrapped.centre(n - &wrapped.wrapped(&[(&Factor::plain(&m), next), (&Factor::plain(&g), f)]));
        match (rest.is_negative(), floors.steps) {
            (false, _) => [rest, m],
            (true, false) => [rest + next.value(), m - 1],
            (true, true) => [rest + next.value() + f.value(), m - 1],
        }
    }
}
