//! The product tree of a run of terms. Runs with the same terms share a node, so a period gives a tree with
//! a few distinct nodes on each level: the powers of the period's matrix.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::Places;
use super::split::{Constants, Slope, Splitter};
use crate::int::gcd::matrix::{Matrix, ring_for};
use crate::int::limbs::Limbs;
use crate::int::parallel;
use crate::int::{Int, IntRadix};

/// The number of places from which the two halves run side by side.
pub(super) const PARALLEL_FROM: usize = 1 << 14;

/// The weights of a leaf are below this. Together they are below 3 times as much, so that their sum with digits of
/// a byte each fits two limbs in either radix.
const LEAF_LIMIT: u128 = 1 << 116;

/// What a tree is for, which decides the constants that it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Job {
    Digits,
    Value,
    Sum,
}

/// A run of `len` terms, as a numeration of its own.
pub(super) struct Node<R: IntRadix> {
    pub len: usize,
    /// The numbers of x and of y in the standard words s_len and s_(len − 1). The root has no use for it.
    pub matrix: Matrix<R>,
    /// The length of s_len. The node takes the numbers below it.
    pub limit: Limbs<R>,
    /// Only for a node that is split off as a high half.
    pub slope: Option<Slope<R>>,
    pub kind: Kind<R>,
}

pub(super) enum Kind<R: IntRadix> {
    /// Places whose weights fit two words.
    Leaf(Vec<Place>),
    /// One place with a term that is too long for a leaf.
    Single,
    Branch(Box<Branch<R>>),
}

/// The length and the height of a standard word, and the number of bits in the term of its place.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub weight: u128,
    pub height: u128,
    pub bits: u32,
}

pub(super) struct Branch<R: IntRadix> {
    pub low: Arc<Node<R>>,
    pub high: Arc<Node<R>>,
    /// For digits and sums.
    pub splitter: Option<Splitter<R>>,
    /// The low half's numbers of x, for values.
    pub widths: Option<Constants<R, 2>>,
    /// The low half's numbers of y, for values and sums.
    pub heights: Option<Constants<R, 2>>,
}

/// A tree over at least the first `count` ≥ 1 places.
pub(super) fn build<R: IntRadix>(places: &Places, count: usize, job: Job) -> Arc<Node<R>> {
    let (head, period) = (places.head.len(), places.period.len());
    let mut builder = Builder { places, job, count, block: period.max(1), shared: Mutex::default() };
    if period > 0 && count > head + period && leaf(places, 0..count).is_none() {
        // A block is as many periods as fill a leaf. With a round number of blocks, the halves are equal.
        let fitting = leaf_places(places, head..count).count();
        builder.block = period * (fitting.saturating_sub(1) / period).max(1);
        let blocks = (count - head).div_ceil(builder.block);
        builder.count = head + builder.block * blocks.next_multiple_of(1 << blocks.ilog2().saturating_sub(4));
    }
    builder.node(0..builder.count, false)
}

/// The nodes within the periodic part, by their start in the period and their length.
type Shared<R> = HashMap<(usize, usize), Arc<Node<R>>>;

struct Builder<'a, R: IntRadix> {
    places: &'a Places,
    job: Job,
    count: usize,
    /// Longer runs of the period are split at multiples of this.
    block: usize,
    shared: Mutex<Shared<R>>,
}

impl<R: IntRadix> Builder<'_, R> {
    fn node(&self, range: Range<usize>, is_high: bool) -> Arc<Node<R>> {
        let Places { head, period, .. } = self.places;
        let repeats = !period.is_empty() && self.count > head.len() + period.len();
        if !repeats || range.start < head.len() || range.len() == self.count {
            return Arc::new(self.new_node(range, is_high, false));
        }
        let shared = || self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let key = ((range.start - head.len()) % period.len(), range.len());
        let known = shared().get(&key).cloned();
        known.unwrap_or_else(|| {
            // A stored transform pays only if it is used several times.
            let often = 4 * range.len().max(period.len()) <= self.count;
            let node = Arc::new(self.new_node(range, true, often));
            shared().insert(key, node.clone());
            node
        })
    }

    fn new_node(&self, range: Range<usize>, is_high: bool, often: bool) -> Node<R> {
        let (matrix, limit, kind) = if let Some((places, matrix)) = leaf(self.places, range.clone()) {
            let limit = Limbs::from_u128(matrix[0][0] + matrix[0][1]);
            (Matrix(matrix.map(|row| row.map(Limbs::from_u128))), limit, Kind::Leaf(places))
        } else if range.len() == 1 {
            let term = R::view(self.places.term(range.start)).into_owned();
            let [one, zero] = [1, 0].map(Limbs::from_u64);
            (Matrix([[term.clone(), one.clone()], [one, zero]]), term + 1, Kind::Single)
        } else {
            self.branch(range.clone(), often)
        };
        let slope = (is_high && self.job != Job::Value).then(|| Slope::new(&matrix.0[0][1], &limit, often));
        Node { len: range.len(), matrix, limit, slope, kind }
    }

    fn branch(&self, range: Range<usize>, often: bool) -> (Matrix<R>, Limbs<R>, Kind<R>) {
        parallel::checkpoint();
        let middle = self.middle(&range);
        let (low, high) = parallel::join(
            range.len() >= PARALLEL_FROM && self.places.period.is_empty(),
            || self.node(range.start..middle, false),
            || self.node(middle..range.end, true),
        );
        let [[x, y], [x_before, y_before]] = &low.matrix.0;
        let (matrix, limit) = if range.len() < self.count {
            let matrix = high.matrix.times(&low.matrix);
            let limit = matrix.0[0][0].clone() + &matrix.0[0][1];
            (matrix, limit)
        } else if self.job == Job::Value {
            Default::default()
        } else {
            let [high_x, high_y] = &high.matrix.0[0];
            (Matrix::default(), high_x.mul(&low.limit) + &high_y.mul(&(x_before.clone() + y_before)))
        };
        // Digits that are not greedy may make the high half a limb longer than its limit.
        let ring = ring_for::<R>(low.limit.len(), high.limit.len() + 1, 2);
        let column = |entries: [&Limbs<R>; 2]| Constants::new(ring, entries.map(Limbs::clone), often);
        let branch = Branch {
            splitter: (self.job != Job::Value).then(|| Splitter::new(&low, &high, &limit, often)),
            widths: (self.job == Job::Value).then(|| column([x, x_before])),
            heights: (self.job != Job::Digits).then(|| column([y, y_before])),
            low,
            high,
        };
        (matrix, limit, Kind::Branch(Box::new(branch)))
    }

    /// Where to split a run of two or more places: at a whole block near the middle, if it has one.
    fn middle(&self, range: &Range<usize>) -> usize {
        let middle = range.start + range.len() / 2;
        let start = range.start.max(self.places.head.len());
        let blocks = range.end.saturating_sub(start) / self.block;
        match blocks {
            _ if middle < start || self.places.period.is_empty() => middle,
            0 | 1 if start == range.start => middle,
            _ => start + blocks / 2 * self.block,
        }
    }
}

impl<R: IntRadix> Node<R> {
    /// The limbs of a number that the node takes.
    pub fn accept(&self, n: &Int) -> Limbs<R> {
        let n = R::view(n).into_owned();
        assert!(!n.is_negative() && n < self.limit, "the caller provides enough places");
        n
    }
}

/// The places of `range` for as long as they fit a leaf, each with the length and the height of the next word.
fn leaf_places(places: &Places, range: Range<usize>) -> impl Iterator<Item = (Place, [u128; 2])> {
    let (mut word, mut before) = ([1u128, 0], [1, 1]);
    range.map_while(move |place| {
        let term = places.term(place).to_u128()?;
        let length =
            term.checked_mul(word[0])?.checked_add(before[0]).filter(|&length| length < LEAF_LIMIT)?;
        (word, before) = ([length, term * word[1] + before[1]], word);
        Some((Place { weight: before[0], height: before[1], bits: term.ilog2() + 1 }, word))
    })
}

/// The places of `range` and their matrix, if they fit a leaf.
fn leaf(places: &Places, range: Range<usize>) -> Option<(Vec<Place>, [[u128; 2]; 2])> {
    // No leaf has more places than the Fibonacci numbers below the limit.
    if range.len() > 168 {
        return None;
    }
    let (mut list, mut last) = (Vec::with_capacity(range.len()), [0; 2]);
    for (place, next) in leaf_places(places, range.clone()) {
        list.push(place);
        last = next;
    }
    let before = *list.last().filter(|_| list.len() == range.len())?;
    Some((list, [last, [before.weight, before.height]].map(|[length, height]| [length - height, height])))
}
