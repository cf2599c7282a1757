//! Ostrowski digits and floor sums in O(M(n) log n), by divide and conquer over the terms of a continued fraction.
//!
//! Positive terms c₀, c₁, … give the weights w₋₁ = w₀ = 1 and wₖ₊₁ = cₖ·wₖ + wₖ₋₁. The digits dₖ of a number are the
//! greedy ones: dₖ ≤ cₖ, and dₖ = cₖ only if dₖ₋₁ = 0. The same terms give the *standard words* s₋₁ = y, s₀ = x and
//! sₖ₊₁ = sₖ^cₖ·sₖ₋₁, of length wₖ. The first n letters of a long standard word are … s₁^d₁·s₀^d₀, for the digits of n.
//! Their *height*, the number of letters y, is ⌊(n + 1)γ⌋, where γ = [0; c₀ + 1, c₁, c₂, …] is the *slope*.
//!
//! The word of the terms from K on becomes the whole word when x is replaced by s_K and y by s_(K−1). So the high
//! digits of n are the digits, in the terms from K on, of the greatest m whose first m letters expand to at most n
//! letters. The low digits are those of what is left. `tree` holds the constants for that, and `walk` uses them.

mod split;
mod tree;
mod walk;

use tree::{Job, Node};

use crate::int::limbs::{Binary, Decimal};
use crate::int::parallel;
use crate::int::{Int, IntRadix, in_radix_of};

/// The places of a numeration, given by the terms c₀, c₁, …: some that come once, and then a period or nothing.
#[derive(Clone, Debug)]
pub(crate) struct Places {
    head: Vec<Int>,
    period: Vec<Int>,
    /// Whether the slope is 1 − α instead of α.
    reflected: bool,
}

/// Digits by place, from the least significant. Nearly all fit a byte, and the others are listed apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PlaceDigits {
    /// Each digit, or [`Self::LONG`].
    pub bytes: Vec<u8>,
    /// The digits of [`Self::LONG`] and more, in order, with their places.
    pub long: Vec<(usize, Int)>,
}

impl PlaceDigits {
    pub const LONG: u8 = u8::MAX;

    pub fn get(&self, place: usize) -> Int {
        match self.bytes[place] {
            Self::LONG => self.long[self.long.partition_point(|(at, _)| *at < place)].1.clone(),
            byte => byte.into(),
        }
    }

    /// Drops the zeros at the most significant end.
    pub fn trim(&mut self) {
        self.bytes.truncate(self.bytes.iter().rposition(|&byte| byte != 0).map_or(0, |top| top + 1));
    }
}

impl Places {
    /// The places whose weights are the distinct denominators of the convergents of α = [0; `head`, (`period`)].
    pub fn new(mut head: Vec<Int>, mut period: Vec<Int>) -> Self {
        if head.is_empty() && !period.is_empty() {
            head.push(period[0].clone());
            period.rotate_left(1);
        }
        // [0; 1, a, b, …] is 1 − [0; a + 1, b, …].
        let reflected = head.first().is_some_and(|first| *first == 1);
        if reflected {
            head.remove(0);
        } else if let Some(first) = head.first_mut() {
            *first -= 1;
        }
        Self { head, period, reflected }
    }

    /// The terms of α that make the first `count` places, or all that make a period: the arguments of [`Self::new`].
    pub fn fraction(&self, count: usize) -> (Vec<Int>, Vec<Int>) {
        let count = if self.period.is_empty() { count.min(self.head.len()) } else { self.head.len() };
        let mut head = self.head[..count].to_vec();
        if self.reflected {
            head.insert(0, 1.into());
        } else if let Some(first) = head.first_mut() {
            *first += 1;
        }
        (head, self.period.clone())
    }

    /// Estimates of the base-2 logarithms of the weights, from w₀ on.
    pub fn log2_weights(&self) -> impl Iterator<Item = f64> {
        std::iter::once(0.0).chain(log2_continuants(self.terms(), 1.0))
    }

    /// The terms from c₀ on. They end only if there is no period.
    pub fn terms(&self) -> impl Iterator<Item = &Int> {
        self.head.iter().chain(self.period.iter().cycle())
    }

    /// The term c of a place that exists, which is its greatest digit.
    pub fn term(&self, place: usize) -> &Int {
        self.head.get(place).unwrap_or_else(|| &self.period[(place - self.head.len()) % self.period.len()])
    }

    /// Whether there are at least `count` places.
    pub fn has(&self, count: usize) -> bool {
        !self.period.is_empty() || count <= self.head.len()
    }

    /// A number of places that is enough for every number below 2^`bits`, if there are so many.
    pub fn needed_for(&self, bits: u64) -> Option<usize> {
        // Each of the fewer than 2^35 additions of a logarithm is off by a relative 2^−53, and the margin covers that.
        let wanted = bits as f64 * (1.0 + 1e-5) + 0.01;
        let once = self.head.len() + self.period.len() * 100usize.div_ceil(self.period.len().max(1));
        let (mut weights, mut before) = (self.log2_weights().skip(1), 0.0);
        for count in 1..=once {
            before = weights.next()?;
            if before >= wanted {
                return Some(count);
            }
        }
        // After a hundred terms of the period, the ratios of the weights repeat to within 2^−130.
        let gain = weights.nth(self.period.len().checked_sub(1)?)? - before;
        Some(once + self.period.len() * ((wanted - before) / gain).ceil() as usize)
    }

    /// The digits of `n` ≥ 0. The weight after the last place must be above `n`.
    pub fn digits(&self, n: &Int) -> PlaceDigits {
        let mut digits = in_radix_of!(n, R => self.with_tree::<R, _>(self.count_for(n), Job::Digits, |tree| {
            let mut bytes = vec![0; tree.len];
            let long = tree.digits(tree.accept(n), 0, &mut bytes);
            PlaceDigits { bytes, long }
        }));
        digits.trim();
        digits
    }

    /// The sum of the digits times their weights, whether or not they are greedy. Each must have a place.
    pub fn value(&self, digits: &PlaceDigits) -> Int {
        fn value_in<R: IntRadix>(places: &Places, digits: &PlaceDigits) -> Int {
            places.with_tree::<R, _>(digits.bytes.len(), Job::Value, |tree| {
                let [x, y] = tree.letters(digits, 0);
                R::wrap(x + &y)
            })
        }
        match digits.bytes.len() {
            0 => Int::ZERO,
            // A long value will most likely be printed.
            1..2000 => value_in::<Binary>(self, digits),
            _ => value_in::<Decimal>(self, digits),
        }
    }

    /// ⌊α⌋ + ⌊2α⌋ + … + ⌊nα⌋ for the α of [`Self::new`]. The weight after the last place must be above `n` ≥ 0.
    pub fn floor_sum(&self, n: &Int) -> Int {
        let [height, area] = in_radix_of!(n, R => self.with_tree::<R, _>(self.count_for(n), Job::Sum, |tree| {
            tree.height_and_area(tree.accept(n)).map(R::wrap)
        }));
        // The sum for the slope is that of the heights after 0 to n − 1 letters: the pairs of a y and a later letter.
        // Those are Y(Y − 1)/2 pairs of two y, and (A + XY)/2 of a y and an x, where A is the area plus Y − X.
        let twice = (n + 1) * height + area - n;
        // No kα is whole, so ⌊k(1 − α)⌋ = k − 1 − ⌊kα⌋.
        if self.reflected { (n * (n - 1) - twice).half() } else { twice.half() }
    }

    fn count_for(&self, n: &Int) -> usize {
        self.needed_for(n.bits()).unwrap_or(self.head.len())
    }

    fn with_tree<R: IntRadix, T: Send>(
        &self,
        count: usize,
        job: Job,
        work: impl FnOnce(&Node<R>) -> T + Send,
    ) -> T {
        parallel::enter(count >= tree::PARALLEL_FROM, || work(&tree::build(self, count, job)))
    }
}

/// Estimates of log₂ wₖ for k ≥ 1, where w₋₁ = `before`, w₀ = 1 and wₖ₊₁ = cₖ·wₖ + wₖ₋₁ for the positive `terms` cₖ.
pub(crate) fn log2_continuants<'a>(
    terms: impl IntoIterator<Item = &'a Int>,
    before: f64,
) -> impl Iterator<Item = f64> {
    terms.into_iter().scan((before, 0.0), |(inverse_ratio, log2), term| {
        let ratio = term.approx() + *inverse_ratio;
        *inverse_ratio = ratio.recip();
        *log2 += if ratio < 1e30 { ratio.log2() } else { term.log2() };
        Some(*log2)
    })
}
