//! Checks answers about Wythoff's game by a second method. Each function returns whether the answer is right.
//!
//! The checks use the inequalities that define the losing positions, with no square root and no approximation.

use super::{Location, Rules, Side, Solution};
use crate::games::Position;
use crate::{Int, Result};

/// Checks that (`lower`, `upper`) is the `k`-th losing position. It costs a few products.
pub fn pair(rules: &Rules, k: &Int, lower: &Int, upper: &Int) -> bool {
    let (a, misere) = (&rules.a(), rules.is_misere());
    if k.is_negative() {
        return false;
    }
    if misere && *a == 1 && *k < 2 {
        return *lower == k * 2 && *upper == k + 1;
    }
    let shifted = misere && *a > 1;
    let difference = a * k + i64::from(shifted);
    // α is the positive root of x² + (a − 2)x − a. So for p, q ≥ 0, form(q, p) has the sign of q − pα.
    let form = |q: &Int, p: &Int| q * (q + (a - 2) * p) - p * p * a;
    let is_floor = if shifted {
        // Multiplied by α, x ≤ kα + 1/α reads (x + (a − 2)k)·α ≤ ak + 1.
        let p = lower + (a - 2) * k;
        form(&difference, &p) >= 0 && form(&difference, &(p + 1)) < 0
    } else {
        let at_lower = form(lower, k);
        at_lower <= 0 && at_lower + lower * 2 + (a - 2) * k + 1 > 0
    };
    is_floor && !lower.is_negative() && upper - lower == difference
}

/// Checks the answer of [`Rules::is_losing`].
pub fn verdict(rules: &Rules, x: &Int, y: &Int, losing: bool) -> bool {
    let (lower, upper) = (x.min(y), x.max(y));
    losing == indices_near(rules, &(upper - lower)).any(|k| pair(rules, &k, lower, upper))
}

/// Checks the answer of [`Rules::solve`].
///
/// Each pile and each index belongs to one losing position. The check proves those that share a pile or nearly the
/// difference with (`x`, `y`), and keeps the ones that a legal move reaches.
///
/// # Errors
/// If a pile is negative.
pub fn solution(rules: &Rules, x: &Int, y: &Int, solution: &Solution) -> Result<bool> {
    let mut moves = vec![(x.clone(), rules.partner(x)?), (rules.partner(y)?, y.clone())];
    let mut proved = moves.iter().all(|(u, v)| verdict(rules, u, v, true));
    for k in indices_near(rules, &(x - y).abs()) {
        let found = rules.pair(&k)?;
        proved &= pair(rules, &k, &found.lower, &found.upper);
        moves.extend([(found.lower.clone(), found.upper.clone()), (found.upper, found.lower)]);
    }
    moves.retain(|(u, v)| match [x - u, y - v].map(|take| (take.signum(), take)) {
        [(1, s), (1, t)] => (s - t).abs() < rules.a(),
        [(s, _), (t, _)] => s + t == 1,
    });
    moves.sort_unstable();
    moves.dedup();
    Ok(proved && moves == solution.moves && verdict(rules, x, y, !solution.winning))
}

/// Checks the answer of [`locate`](super::locate): the pair passes [`pair`], and the array has `n` in that cell.
///
/// # Errors
/// If the row or the column is below 1.
pub fn location(n: &Int, location: &Location) -> Result<bool> {
    let Location { side, index, partner, row, column } = location;
    let (lower, upper) = match side {
        Side::Lower => (n, partner),
        Side::Upper => (partner, n),
    };
    Ok(pair(&Rules::default(), index, lower, upper) && super::array(row, &(*column).into())? == *n)
}

/// Checks the answer of [`array`](super::array()), by locating it.
///
/// # Errors
/// If `entry` is below 1.
pub fn array(row: &Int, column: &Int, entry: &Int) -> Result<bool> {
    super::locate(entry).map(|found| found.row == *row && Int::from(found.column) == *column)
}

/// Checks that `losing` lists every losing position with piles up to `size`, each once, in any order.
pub fn losing_positions(rules: &Rules, size: u32, losing: &[Position]) -> bool {
    // The smaller pile of the k-th losing position rises with k, so one pass over both finds them all.
    let (mut expected, mut k) = (Vec::new(), Int::ZERO);
    for lower in 0..=size {
        let difference = &rules.a() * &k;
        let mut uppers = [0, 1, -1].into_iter().map(|extra| &difference + extra + i64::from(lower));
        if let Some(upper) = uppers.find(|upper| pair(rules, &k, &lower.into(), upper)) {
            let upper = u32::try_from(&upper).ok().filter(|&upper| upper <= size);
            expected.extend(upper.into_iter().flat_map(|upper| [(lower, upper), (upper, lower)]));
            k += 1;
        }
    }
    expected.sort_unstable();
    expected.dedup();
    let mut losing: Vec<_> = losing.iter().map(|position| (position[0], position[1])).collect();
    losing.sort_unstable();
    losing == expected
}

/// The index of every losing position whose difference is less than a away from this one, and perhaps others.
fn indices_near(rules: &Rules, difference: &Int) -> impl Iterator<Item = Int> + use<> {
    let k = difference.floor_div(&rules.a());
    [k.clone(), &k + 1, k - 1].into_iter().filter(|k| !k.is_negative())
}
