//! Sums of products with reusable transforms: whole, top part only, or wrapped around.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

use super::carry::{add_into, in_shares};
use super::shares::copied;
use super::{Limbs, Radix, schoolbook};
use crate::int::ntt::{Operand, Plan, Spectrum};
use crate::int::parallel;

/// The number of limb products in a column from which a transform beats the schoolbook method.
pub(super) const TRANSFORM_FROM: usize = 64;

/// The columns that are computed apart are at most one in this many. They cost twice their share.
const OVERHANG: usize = 14;

/// The lengths of a transform at which those columns are computed beside it. They are too few to fill threads alone.
const SIDE_BY_SIDE: Range<usize> = 1 << 12..1 << 19;

/// Room for products of up to `len` limbs, and the way to compute them.
///
/// Longer products wrap around: with the schoolbook method this is the ring of integers modulo B^len, and with a transform
/// that is k limbs shorter than `len`, modulo B^len − B^k. A difference that is known to be short can be read off either,
/// for about half the cost of the whole product.
#[derive(Clone, Copy)]
pub(crate) struct Ring {
    len: usize,
    plan: Option<Plan>,
}

/// One side of a product, with its transform if it has been [prepared](Ring::prepare). Its sign is ignored.
pub(crate) struct Factor<'a, R: Radix> {
    value: Cow<'a, Limbs<R>>,
    spectrum: Option<Spectrum>,
}

impl<'a, R: Radix> Factor<'a, R> {
    /// A factor that is transformed anew each time it is used.
    pub fn plain(value: &'a Limbs<R>) -> Self {
        Self { value: Cow::Borrowed(value), spectrum: None }
    }

    /// As [`Self::plain`], but owning its value.
    pub fn owned(value: Limbs<R>) -> Self {
        Self { value: Cow::Owned(value), spectrum: None }
    }

    pub fn value(&self) -> &Limbs<R> {
        &self.value
    }
}

impl<'a, R: Radix> From<Cow<'a, Limbs<R>>> for Factor<'a, R> {
    fn from(value: Cow<'a, Limbs<R>>) -> Self {
        Self { value, spectrum: None }
    }
}

type Terms<'a, R> = [(&'a Factor<'a, R>, &'a Factor<'a, R>)];

impl Ring {
    /// Room for at least `len` limbs. `overlap` bounds the sum, over the terms, of the shorter factor's length.
    pub fn new<R: Radix>(len: usize, overlap: usize) -> Self {
        Self::with_transform::<R>(len, len, overlap)
    }

    /// If it has a transform, that is of at least the length `least`.
    fn with_transform<R: Radix>(least: usize, len: usize, overlap: usize) -> Self {
        let plan = (overlap.min(len) >= TRANSFORM_FROM).then(|| Plan::new::<R>(least, overlap));
        Self { len: plan.map_or(len, |plan| plan.len().max(len)), plan }
    }

    /// As [`Self::new`], but the transform may be a little shorter than `len`, with the other columns computed apart.
    ///
    /// So a length just past that of a transform does not pay for the next one. Except in [`Self::wrapped`], a factor has at
    /// most three quarters of `len` limbs.
    pub fn tight<R: Radix>(len: usize, overlap: usize) -> Self {
        Self::with_transform::<R>(len - len / OVERHANG, len, overlap)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// How many limbs the transform is short of `len`.
    fn overhang(&self) -> usize {
        self.plan.map_or(0, |plan| self.len - plan.len())
    }

    /// Transforms a factor once, for any number of products in this ring.
    pub fn prepare<'a, R: Radix>(&self, factor: Factor<'a, R>) -> Factor<'a, R> {
        let spectrum = self.plan.map(|plan| plan.transform(fold(&factor.value, 0, plan.len()).limbs()));
        Factor { spectrum, ..factor }
    }

    /// The sum of the products, which must have at most `len` limbs.
    pub fn sum<R: Radix>(&self, terms: &Terms<R>) -> Limbs<R> {
        let [sum] = self.sums([terms]);
        sum
    }

    /// Up to four [sums](Self::sum). A factor that several products share is transformed once.
    pub fn sums<R: Radix, const N: usize>(&self, sums: [&Terms<R>; N]) -> [Limbs<R>; N] {
        self.sums_from(sums, 0)
    }

    /// The sum of the products over B^`dropped`: its floor, or one less. It must have at most `len` limbs.
    pub fn high<R: Radix>(&self, terms: &Terms<R>, dropped: usize) -> Limbs<R> {
        let [high] = self.highs([terms], dropped);
        high
    }

    /// The [top parts](Self::high) of up to four sums. A factor that several products share is transformed once.
    pub fn highs<R: Radix, const N: usize>(&self, sums: [&Terms<R>; N], dropped: usize) -> [Limbs<R>; N] {
        // A column is below overlap·B², so all those under `from` add up to less than B^dropped.
        let from = dropped.saturating_sub(2);
        self.sums_from(sums, from).map(|sum| sum.drop_low(dropped - from))
    }

    /// A number congruent to the sum of the products, however long they are.
    pub fn wrapped<R: Radix>(&self, terms: &Terms<R>) -> Limbs<R> {
        let (k, wrap) = (self.overhang(), self.len - self.overhang());
        let [sum] = self.columns([terms], 0..wrap);
        if k == 0 {
            return sum;
        }
        // Adding j·(B^wrap − 1) takes j from the last k limbs, which come from those of the factors.
        let lows: SmallVec<[_; 2]> =
            terms.iter().map(|&(a, b)| [a, b].map(|x| Factor::owned(x.value.low(k)))).collect();
        let terms: SmallVec<[_; 2]> = lows.iter().map(|[a, b]| (a, b)).collect();
        let [low] = Self::new::<R>(2 * k, terms.len() * k).columns([&terms], 0..k);
        let j = (Limbs::base_power(k) + &sum.low(k) - &low.low(k)).low(k);
        sum.plus_shifted(&j, wrap) - &j
    }

    /// The number of fewer than `len` limbs that is congruent to `value`. The caller knows that there is one.
    pub fn centre<R: Radix>(&self, value: Limbs<R>) -> Limbs<R> {
        let value = match self.plan {
            _ if value.len() <= self.len => value,
            Some(plan) => fold(&value, self.overhang(), plan.len()).into_owned(),
            None => value.low(self.len).with_sign(value.negative),
        };
        if value.len() < self.len {
            return value;
        }
        // The answer is `value` ∓ the modulus, and B^len − 1 − |value| is the complement of each limb.
        let Limbs { negative, mut limbs, .. } = value;
        in_shares::<R, false>(&mut limbs, self.len, |_, share| {
            share.iter_mut().for_each(|limb| *limb = R::MAX - *limb);
            0
        });
        let mut gap = Limbs::new(limbs) + 1;
        if self.plan.is_some() {
            gap = gap - &Limbs::base_power(self.overhang());
        }
        if negative { gap } else { -gap }
    }

    /// The columns from `from` on of each sum, without what the lower ones carry into them.
    fn sums_from<R: Radix, const N: usize>(&self, sums: [&Terms<R>; N], from: usize) -> [Limbs<R>; N] {
        let longest = sums.into_iter().flatten().map(|(a, b)| a.value.len() + b.value.len()).max();
        let end = self.len.min(longest.unwrap_or(0) + 1);
        let Some(wrap) = self.plan.map(|plan| plan.len()).filter(|&wrap| wrap < end) else {
            return self.columns(sums, from.min(end)..end);
        };
        if from >= wrap {
            return sums.map(|terms| top_columns(terms, from));
        }
        // Column `wrap` + i has been added to column i. Take it off there, and put it in its place.
        let (mut results, tops) = parallel::join(
            SIDE_BY_SIDE.contains(&wrap),
            || self.columns(sums, from..wrap),
            || sums.map(|terms| top_columns(terms, wrap)),
        );
        for ((result, terms), top) in results.iter_mut().zip(sums).zip(tops) {
            let wrapped = std::mem::take(result);
            let low = if from == 0 { wrapped - &top } else { wrapped - &top_columns(terms, wrap + from) };
            *result = low.plus_shifted(&top, wrap - from);
        }
        results
    }

    fn columns<R: Radix, const N: usize>(
        &self,
        sums: [&Terms<R>; N],
        columns: Range<usize>,
    ) -> [Limbs<R>; N] {
        let Some(plan) = self.plan else {
            return sums.map(|terms| {
                let terms: SmallVec<[_; 2]> =
                    terms.iter().map(|(a, b)| (a.value.limbs(), b.value.limbs())).collect();
                Limbs::new(schoolbook::columns::<R>(&terms, columns.clone()).collect())
            });
        };
        // A number that stands in several places becomes one operand.
        let mut factors = SmallVec::<[&Factor<R>; 8]>::new();
        let sums = sums.map(|terms| {
            let places = terms.iter().map(|&(a, b)| {
                [a, b].map(|factor| {
                    let known = factors.iter().position(|known| std::ptr::eq(known.value(), factor.value()));
                    known.unwrap_or_else(|| {
                        factors.push(factor);
                        factors.len() - 1
                    })
                })
            });
            places.collect()
        });
        let values: SmallVec<[_; 8]> =
            factors
                .iter()
                .map(|factor| {
                    if factor.spectrum.is_none() {
                        fold(&factor.value, 0, plan.len())
                    } else {
                        Cow::default()
                    }
                })
                .collect();
        let operands: SmallVec<[_; 8]> = std::iter::zip(&factors, &values)
            .map(|(factor, value)| {
                factor.spectrum.as_ref().map_or(Operand::Limbs(value.limbs()), Operand::Spectrum)
            })
            .collect();
        plan.convolve::<R, N>(&operands, sums, columns, self.overhang()).map(Limbs::new)
    }
}

/// A number of the same sign and at most k + `wrap` limbs that is congruent modulo B^k·(B^`wrap` − 1).
fn fold<R: Radix>(value: &Limbs<R>, k: usize, wrap: usize) -> Cow<'_, Limbs<R>> {
    if value.len() <= k + wrap {
        return Cow::Borrowed(value);
    }
    let mut limbs = copied(&value.limbs[..k + wrap], 0);
    for piece in value.limbs[k + wrap..].chunks(wrap) {
        // After a carry the limbs are below their greatest value, so adding it back gives none.
        if add_into::<R>(&mut limbs[k..], piece) {
            add_into::<R>(&mut limbs[k..], &[1]);
        }
    }
    Cow::Owned(Limbs::new(limbs).with_sign(value.negative))
}

/// The columns from `first` on of a sum of products, without what the lower ones carry into them.
fn top_columns<R: Radix>(terms: &Terms<R>, first: usize) -> Limbs<R> {
    let reach = terms.iter().map(|(a, b)| (a.value.len(), b.value.len()));
    let (a_len, b_len) = reach.fold((0, 0), |(a_len, b_len), (a, b)| (a.max(a_len), b.max(b_len)));
    let Some(count) = (a_len + b_len).checked_sub(first).filter(|&count| count > 0) else {
        return Limbs::default();
    };
    // Only the top `count` limbs of each side reach these columns.
    let (a_cut, b_cut) = (a_len.saturating_sub(count), b_len.saturating_sub(count));
    let top = |factor: &Factor<R>, cut| Factor::owned(factor.value.shift_down(cut));
    let tops: Vec<_> = terms.iter().map(|(a, b)| (top(a, a_cut), top(b, b_cut))).collect();
    let terms: Vec<_> = tops.iter().map(|(a, b)| (a, b)).collect();
    let [top] =
        Ring::tight::<R>(2 * count + 1, terms.len() * count).sums_from([&terms], first - a_cut - b_cut);
    top
}
