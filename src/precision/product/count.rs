//! How many n in a range are wrong.

use super::model::{Model, Product};
use super::stretch::{Class, Stretch};
use crate::precision::Computed;
use crate::{Error, Int, Result, context, parallel};

/// The most work to spend where n itself is rounded, in steps of a walk over short numbers.
const BUDGET: f64 = 5e7;

/// The number of wrong n in `from..=to`, which is not empty.
pub(super) fn count(model: &Model, from: &Int, to: &Int) -> Result<Int> {
    let (first, limit) = model.doubtful(from, to);
    let (mut start, mut work, mut plan) = (first.clone(), 0.0, Vec::new());
    while start < limit {
        context::check()?;
        let stretch = Stretch::new(model, start, &limit);
        let (method, cost) = choose(model, &stretch);
        work += cost;
        if work > BUDGET {
            return Err(too_long(model, &stretch, !plan.is_empty()));
        }
        start = stretch.end.clone();
        plan.push((method, stretch));
    }
    let large = work > 1e4 || plan.len() > 100;
    let right: Result<Int> =
        parallel::map(large, plan, |(method, stretch)| method(model, &stretch)).into_iter().sum();
    Ok(to + 1 - first - right?)
}

/// A way to count the right n of a stretch.
type Method = fn(&Model, &Stretch) -> Result<Int>;

/// The cheaper method, and an estimate of the work that the rounding of n adds.
fn choose(model: &Model, stretch: &Stretch) -> (Method, f64) {
    let (Product::Rounded(float), true) = (&model.product, stretch.spacing > 1) else {
        return (by_residue, 0.0);
    };
    let length = &stretch.end - &stretch.start;
    let bits = f64::from(float.format.bits());
    let long_numbers = 1.0 + (stretch.end.bits() + model.alpha.numerator().bits()) as f64 / 1000.0;
    let residues = (&stretch.spacing).min(&length).approx() * (8.0 + bits * bits / 32.0);

    let multiples = length.floor_div(&stretch.spacing).approx() + 2.0;
    let values = match [&stretch.start, &(&stretch.end - 1)].map(|n| model.computed(n)) {
        [Computed::Finite(first), Computed::Finite(last)] => (last - first).abs().approx() + 1.0,
        _ => f64::INFINITY,
    };
    let runs = multiples.min(values * bits);
    if runs < residues { (by_run, runs * long_numbers) } else { (by_residue, residues * long_numbers) }
}

/// The refusal of a range, of which the part before `stretch` could be counted, if there is `any`.
fn too_long(model: &Model, stretch: &Stretch, any: bool) -> Error {
    let bound = match &model.product {
        Product::Rounded(float) => format!("{}^{}", float.format.radix(), float.format.digits()),
        Product::Exact(_) => stretch.start.brief(),
    };
    let error = Error::limit(format!(
        "past {bound} n itself is rounded: there is no closed count, and this range is too long to count in pieces"
    ));
    let last = (&stretch.start - 1).brief();
    error.with_hint(if any {
        format!("a range that ends by {last} can be counted")
    } else {
        "shorten the range".into()
    })
}

/// All n with one remainder by the spacing are rounded by the same amount, so each remainder is one problem
/// about lines. Ties round both ways, and make two.
fn by_residue(model: &Model, stretch: &Stretch) -> Result<Int> {
    let Stretch { start, end, spacing, .. } = stretch;
    let along = |first: &Int, step: &Int| -> Int {
        let terms = (end - first - 1).floor_div(step) + 1;
        stretch.classes(model, first, step).iter().map(|class| in_both(class, &terms)).sum()
    };
    let (mut right, mut first, stop) = (Int::ZERO, start.clone(), (start + spacing).min(end.clone()));
    while first < stop {
        context::check()?;
        right += if first.floor_mod(spacing) * 2 == *spacing {
            along(&first, &(spacing * 2)) + along(&(&first + spacing), &(spacing * 2))
        } else {
            along(&first, spacing)
        };
        first += 1;
    }
    Ok(right)
}

/// The lattice points with 0 ≤ x < `terms` that lie in both bands.
///
/// The intervals (a, b] and (c, d] share (b − c)⁺ − (a − c)⁺ − (b − d)⁺ + (a − d)⁺ integers.
fn in_both(Class { exact, computed }: &Class, terms: &Int) -> Int {
    let over = |line| exact.high.excess(line, terms) - exact.low.excess(line, terms);
    over(&computed.low) - over(&computed.high)
}

/// Walks from one computed value to the next. The n that compute it and the n for which it is true are both
/// intervals.
fn by_run(model: &Model, stretch: &Stretch) -> Result<Int> {
    let (p, q) = (model.alpha.numerator(), model.alpha.denominator());
    let (mut right, mut start) = (Int::ZERO, stretch.start.clone());
    while start < stretch.end {
        context::check()?;
        let end = stretch.end_of_run(model, &start);
        if let Computed::Finite(y) = model.computed(&start) {
            let (low, high) = (&y * q, (&y + 1) * q);
            // The n with low ≤ np < high.
            let (from, until) = match p.signum() {
                1 => ((low - 1).floor_div(p) + 1, (high - 1).floor_div(p) + 1),
                -1 => (high.floor_div(p) + 1, low.floor_div(p) + 1),
                _ => (Int::ZERO, if y.is_zero() { end.clone() } else { Int::ZERO }),
            };
            right += (until.min(end.clone()) - from.max(start)).max(Int::ZERO);
        }
        start = end;
    }
    Ok(right)
}
