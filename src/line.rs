//! Lattice points under a line with a rational slope, counted and found by Euclid's algorithm.

use crate::continued_fraction::ContinuedFraction;
use crate::int::gcd::Places;
use crate::real::Real;
use crate::{Error, Int, Rational, Result, context};

/// From this many bits in both the denominator and the count, a sum goes through the half-gcd.
const LONG_SUM_BITS: u64 = 600;

/// The function x ↦ ⌊(a·x + b)/m⌋ on the integers.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    a: Int,
    b: Int,
    /// Positive.
    m: Int,
}

impl Line {
    /// ⌊(a·x + b)/m⌋, for a positive `m`.
    pub(crate) fn new(a: Int, b: Int, m: Int) -> Self {
        debug_assert!(m > 0);
        Self { a, b, m }
    }

    pub(crate) fn at(&self, x: &Int) -> Int {
        (&self.a * x + &self.b).floor_div(&self.m)
    }

    /// The same line, read at `start`, `start + step` and so on.
    pub(crate) fn along(&self, start: &Int, step: &Int) -> Self {
        Self::new(&self.a * step, &self.a * start + &self.b, self.m.clone())
    }

    /// The sum of the values at 0 ≤ x < `count`, in O(M(d) log d) time for numbers of d digits.
    pub(crate) fn sum(&self, count: &Int) -> Int {
        if count.is_negative() || self.m.bits().min(count.bits()) < LONG_SUM_BITS {
            return self.sum_by_steps(count);
        }
        // With the slope p/q in lowest terms, the offset b/q may be rounded down. For some start, p·start − b is then
        // a multiple of q, and the line is ⌊p·(start + x)/q⌋ less a constant.
        let (common, inverse, _) = self.a.bezout(&self.m);
        let [p, b, q] = [&self.a, &self.b, &self.m].map(|part| part.floor_div(&common));
        let start = (&b * inverse).floor_mod(&q);
        let constant = (&p * &start - b).floor_div(&q);
        let sums = FractionSums::new(Rational::coprime(p, q));
        sums.below(&(&start + count)) - sums.below(&start) - constant * count
    }

    /// As [`Self::sum`], with one step for each quotient of Euclid's algorithm, in O(d²) time.
    ///
    /// Whole parts of the slope and the offset are summed directly. What is left counts the lattice points
    /// in a triangle, which is the same kind of sum with the axes swapped.
    fn sum_by_steps(&self, count: &Int) -> Int {
        let mut n = count.clone().max(Int::ZERO);
        let (slope, a) = self.a.floor_div_rem(&self.m);
        let (offset, b) = self.b.floor_div_rem(&self.m);
        let whole = (((&n - 1) * slope + offset * 2) * &n).half();
        if let Some(rest) = sum_in_words([&a, &b, &self.m, &n]) {
            return whole + Int::from(rest);
        }
        // After a swap there are `next` terms, whose whole parts add up to (s·next − s + 2o)·next/2. As s·next
        // is n − after + carry − o, the long products telescope: `twice` is double the sum so far plus n·next,
        // and a step multiplies by short quotients only.
        let (mut next, mut rest) = (&a * &n + &b).floor_div_rem(&self.m);
        let (mut a, mut b, mut m) = (a, b, self.m.clone());
        let mut twice = &n * &next;
        while next > 0 {
            let [(s, a2), (o, b2), (carry, rest2)] = [&m, &rest, &b].map(|part| part.floor_div_rem(&a));
            twice += (&carry + &o - &s) * &next;
            let after = n - s * &next + (carry - o);
            (m, a, b, rest, n, next) = (a, a2, b2, rest2, next, after);
            if let Some(rest) = sum_in_words([&a, &b, &m, &n]) {
                return whole + (twice - n * next).half() + Int::from(rest);
            }
        }
        whole + twice.half()
    }

    /// The sums of the values, of x times them and of their squares at 0 ≤ x < `count`, in O(d·M(d)) time.
    ///
    /// Once the whole parts are gone, the values count the rows y that the line has passed, and each sum is one over those rows
    /// of the line with its axes swapped.
    fn moments(&self, count: &Int) -> Result<[Int; 3]> {
        let (mut line, mut count, mut steps) = (self.clone(), count.clone(), Vec::new());
        while count > 0 {
            context::check()?;
            let ((slope, a), (offset, b)) = (line.a.floor_div_rem(&line.m), line.b.floor_div_rem(&line.m));
            let rest = Self::new(a, b, line.m);
            let rows = rest.at(&(&count - 1));
            context::check_memory(steps.len() as u64 * rows.bits() / 8, "a sum of floors")?;
            steps.push([slope, offset, count, rows.clone()]);
            (line, count) = (if rows > 0 { rest.swapped() } else { rest }, rows);
        }
        Ok(steps.into_iter().rev().fold(
            Default::default(),
            |[f, g, h]: [Int; 3], [slope, offset, n, rows]| {
                let (last, sum) = (&n - 1, ((&n - 1) * &n).half());
                let squares = (&sum * (&n * 2 - 1)).floor_div(&3.into());
                let plain = &rows * &last - &f;
                let weighted = &rows * &sum - (h + &f).half();
                let squared = rows.square() * &last - g * 2 - f;
                [
                    &slope * &sum + &offset * &n + &plain,
                    &slope * &squares + &offset * &sum + &weighted,
                    slope.square() * squares
                        + offset.square() * n
                        + (&slope * &offset * sum + slope * weighted + offset * plain) * 2
                        + squared,
                ]
            },
        ))
    }

    /// The sum of max(0, self − other) at 0 ≤ x < `count`: the lattice points between the two lines.
    pub(crate) fn excess(&self, other: &Self, count: &Int) -> Int {
        // Floors keep the order of the lines, so only the side of the crossing where `self` is higher counts.
        let (slope, offset) = self.gap(other);
        let (start, end) = match slope.signum() {
            1 => (((-offset).floor_div(&slope) + 1).max(Int::ZERO), count.clone()),
            -1 => (Int::ZERO, (offset.floor_div(&-slope) + 1).min(count.clone())),
            _ if offset > 0 => (Int::ZERO, count.clone()),
            _ => return Int::ZERO,
        };
        let sum = |line: &Self| line.along(&start, &1.into()).sum(&(&end - &start));
        sum(self) - sum(other)
    }

    /// The least x ≥ 0 at which `self` is greater than `other`, in O(log m) products and quotients.
    ///
    /// That is the first lattice point above one line and on or under the other. While the slopes have the
    /// same whole part, a shear removes it and the axes are swapped: one step of Euclid's algorithm on both.
    pub(crate) fn first_above(&self, other: &Self) -> Option<Int> {
        let (mut upper, mut lower) = (self.clone(), other.clone());
        let mut swaps = Vec::new();
        let found = loop {
            let (slope, offset);
            (slope, lower.a) = lower.a.floor_div_rem(&lower.m);
            (offset, lower.b) = lower.b.floor_div_rem(&lower.m);
            upper.a -= slope * &upper.m;
            upper.b -= offset * &upper.m;
            // Now the lower line starts in [0, 1) and has a slope in [0, 1), so the point has y ≥ 1.
            if upper.b >= upper.m {
                break Int::ZERO;
            } else if upper.a <= 0 {
                return None;
            } else if lower.a.is_zero() {
                break upper.first_apart(&lower);
            } else if upper.a >= upper.m {
                upper.a -= &upper.m;
                lower.a -= &lower.m;
                break upper.first_apart(&lower);
            }
            (upper, lower) = (lower.swapped(), upper.swapped());
            swaps.push(lower.clone());
        };
        Some(swaps.iter().rev().fold(found, |y, before| before.at(&y) + 1))
    }

    /// The greatest value of p·x + q·self(x) at 0 ≤ x ≤ `last`, in O(log m) steps.
    ///
    /// Once a shear has left a slope in [0, 1), p and q either favour one end, or one end of each row of the lattice. Those
    /// ends lie under the line with the axes swapped.
    pub(crate) fn greatest(&self, p: &Int, q: &Int, last: &Int) -> Int {
        let (mut line, mut p, mut q, mut last) = (self.clone(), p.clone(), q.clone(), last.clone());
        let (mut base, mut best) = (Int::ZERO, &q * self.at(&Int::ZERO));
        loop {
            let (slope, offset);
            ((slope, line.a), (offset, line.b)) =
                (line.a.floor_div_rem(&line.m), line.b.floor_div_rem(&line.m));
            (p, base) = (p + slope * &q, base + offset * &q);
            let rows = line.at(&last);
            best = best.max(base.clone()).max(&base + &p * &last + &q * &rows);
            if rows.is_zero() || p.signum() * q.signum() >= 0 {
                return best;
            }
            // Row y ends at swapped(y), and row y + 1 starts one further on.
            if p.is_negative() {
                base = base + &p + &q;
            }
            (line, p, q, last) = (line.swapped(), q, p, rows - 1);
        }
    }

    /// [`Self::first_above`] for a line that does not fall against one that does not rise, not both level.
    fn first_apart(&self, other: &Self) -> Int {
        let (slope, offset) = self.gap(other);
        let crossing = (-offset.floor_div(&slope)).max(Int::ZERO);
        let row = other.at(&crossing);
        if self.at(&crossing) > row {
            return crossing;
        }
        // Both lines are in one row of the lattice, until either leaves it.
        let last_in_row = [
            (self.a > 0).then(|| ((&row + 1) * &self.m - &self.b - 1).floor_div(&self.a)),
            (other.a < 0).then(|| (&row * &other.m - &other.b).floor_div(&other.a)),
        ];
        last_in_row.into_iter().flatten().min().unwrap_or(crossing) + 1
    }

    /// The slope and the offset of the difference of the lines, times both denominators.
    fn gap(&self, other: &Self) -> (Int, Int) {
        (&self.a * &other.m - &other.a * &self.m, &self.b * &other.m - &other.b * &self.m)
    }

    /// y ↦ the last x at which a rising line is still at most y.
    fn swapped(self) -> Self {
        let offset = &self.m - self.b - 1;
        Self::new(self.m, offset, self.a)
    }
}

/// The sums of ⌊αx + β⌋, of x times it and of its square at 0 ≤ x < `count`. Only the first is computed if it `is_plain`.
///
/// Two rational lines enclose the true one. Where their sums agree so do their floors, and a place where they differ is
/// decided by itself. The line of an irrational α has at most one lattice point on it.
pub(crate) fn real_sums(alpha: &Real, beta: &Real, count: &Int, is_plain: bool) -> Result<[Int; 3]> {
    let (mut total, mut start, mut bits) = (<[Int; 3]>::default(), Int::ZERO, 2 * count.bits() + 40);
    for _ in 0..6 {
        let [lower, upper] = match alpha.to_rational()?.map(Rational::into_parts) {
            Some((p, q)) => {
                [(); 2].map(|()| beta.floor_times(&q).map(|b| Line::new(p.clone(), b, q.clone())))
            }
            None => {
                let (a, b) = (alpha.enclosure_bits(bits)?, beta.enclosure_bits(bits)?);
                [0, 1].map(|side| Ok(Line::new(a[side].clone(), b[side].clone(), Int::from(1).shl(bits))))
            }
        }
        .map(|line| line.map(|line| line.along(&start, &1.into())));
        let (lower, upper, rest) = (lower?, upper?, count - &start);
        let whole = lower.sum(&rest);
        let length = if whole == upper.sum(&rest) {
            rest.clone()
        } else {
            upper.first_above(&lower).unwrap_or_default()
        };
        let mut add = |[f, g, h]: [Int; 3], start: &Int| {
            total = [&total[0] + &f, &total[1] + g + start * f, &total[2] + h]
        };
        add(
            match is_plain {
                true => [if length == rest { whole } else { lower.sum(&length) }, Int::ZERO, Int::ZERO],
                false => lower.moments(&length)?,
            },
            &start,
        );
        if length == rest {
            return Ok(total);
        }
        start += length;
        let value = crate::beatty::shifted_term(alpha, beta, &start)?;
        add([value.clone(), Int::ZERO, value.square()], &start);
        (start, bits) = (start + 1, 2 * bits);
    }
    Err(Error::undecided("cannot tell the slope of this line from a fraction"))
}

/// Sums of ⌊kx⌋ for a fraction x, from the Ostrowski digits of the number of terms.
pub(crate) struct FractionSums {
    x: Rational,
    whole: Int,
    places: Places,
}

impl FractionSums {
    pub(crate) fn new(x: Rational) -> Self {
        let (mut terms, _) = ContinuedFraction::from(&x).into_parts();
        Self { x, whole: terms.remove(0), places: Places::new(terms, Vec::new()) }
    }

    /// The sum over 0 ≤ k < `count`.
    pub(crate) fn below(&self, count: &Int) -> Int {
        // For x = p/q, the first q terms add up to (p − 1)(q − 1)/2, and each later term is p more than the one q before.
        let (p, q) = (self.x.numerator(), self.x.denominator());
        let (rounds, rest) = count.floor_div_rem(q);
        let full = if rounds.is_zero() {
            Int::ZERO
        } else {
            (((p - 1) * (q - 1) + p * (count - q + &rest)) * rounds).half()
        };
        if rest <= 1 {
            return full;
        }
        let last = &rest - 1;
        full + (rest * &last).half() * &self.whole + self.places.floor_sum(&last)
    }
}

/// [`Line::sum`] for 0 ≤ a, b < m, if nothing in it can overflow.
///
/// With count < 2^63 the sum is below count² < 2^126. Neither m nor count ever grows, and a·count + b is
/// below m·(count + 1).
fn sum_in_words(numbers: [&Int; 4]) -> Option<u128> {
    let [mut a, mut b, mut m, mut count] = match numbers.map(Int::to_u128) {
        [Some(a), Some(b), Some(m), Some(count)] if count < 1 << 63 => [a, b, m, count],
        _ => return None,
    };
    m.checked_mul(count + 1)?;
    let mut total = 0;
    loop {
        let top = a * count + b;
        if top < m {
            return Some(total);
        }
        (count, b, a, m) = (top / m, top % m, m, a);
        total += count * (count - 1) / 2 * (a / m) + count * (b / m);
        (a, b) = (a % m, b % m);
    }
}

/// The least x ≥ `start` that passes `test`, which must hold from some point on and nowhere before it.
/// Takes O(log(x − start)) tests.
pub(crate) fn least(start: &Int, test: impl Fn(&Int) -> bool) -> Int {
    let (mut failing, mut step) = (start - 1, Int::from(1));
    while !test(&(&failing + &step)) {
        failing += &step;
        step *= 2;
    }
    while step > 1 {
        step = step.half();
        let middle = &failing + &step;
        if !test(&middle) {
            failing = middle;
        }
    }
    failing + 1
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn random_line(rng: &mut Rng) -> (Line, impl Fn(i64) -> i64 + use<>) {
        let (a, b, m) = (rng.i64(-40..40), rng.i64(-90..90), rng.i64(1..30));
        (Line::new(a.into(), b.into(), m.into()), move |x: i64| (a * x + b).div_euclid(m))
    }

    #[test]
    fn sums_and_searches_match_a_scan() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..4000 {
            let ((f, naive_f), (g, naive_g)) = (random_line(&mut rng), random_line(&mut rng));
            let count = rng.i64(0..60);
            assert_eq!(f.sum(&count.into()), (0..count).map(&naive_f).sum::<i64>());
            let moment = |term: &dyn Fn(i64) -> i64| Int::from((0..count).map(term).sum::<i64>());
            let naive = [moment(&naive_f), moment(&|x| x * naive_f(x)), moment(&|x| naive_f(x).pow(2))];
            assert_eq!(f.moments(&count.into()).unwrap(), naive);
            let excess: i64 = (0..count).map(|x| (naive_f(x) - naive_g(x)).max(0)).sum();
            assert_eq!(f.excess(&g, &count.into()), excess);
            let (p, q) = (rng.i64(-50..50), rng.i64(-50..50));
            let greatest = (0..=count).map(|x| p * x + q * naive_f(x)).max().unwrap();
            assert_eq!(f.greatest(&p.into(), &q.into(), &count.into()), greatest, "{f:?} {p} {q} {count}");
            // Slopes that differ do so by over 1/(mm'), which makes up for any offset within 180·30·2 steps.
            let first = (0..11_000).find(|&x| naive_f(x) > naive_g(x));
            assert_eq!(f.first_above(&g), first.map(Int::from), "{f:?} {g:?}");
        }
    }

    #[test]
    fn sums_agree_on_both_sides_of_the_word_limit() {
        let mut rng = Rng::with_seed(2);
        for bits in 50..140 {
            // Over a whole period, with a prime to m, the remainders are 0..m in some order.
            let m = Int::from(1).shl(bits);
            let (a, b) = (Int::from(rng.u128(..) | 1), Int::from(rng.u128(..)));
            let expected = ((&a - 1) * (&m - 1)).half() + &b;
            assert_eq!(Line::new(a, b, m.clone()).sum(&m), expected);
        }
    }

    #[test]
    fn long_sums_grow_by_their_terms() {
        let mut rng = Rng::with_seed(4);
        for _ in 0..1000 {
            let mut number = || Int::from_words(&[(); 4].map(|()| rng.u64(..))).shr(rng.u64(..250));
            let (line, count) = (Line::new(number() - number(), number() - number(), number() + 1), number());
            assert_eq!(line.sum(&(&count + 1)) - line.sum(&count), line.at(&count), "{line:?} {count}");
        }
    }

    #[test]
    fn sums_through_the_half_gcd_match_those_by_steps() {
        let mut rng = Rng::with_seed(5);
        for case in 0..crate::testing::cases(150) {
            let mut number =
                || Int::from_words(&(0..rng.usize(10..30)).map(|_| rng.u64(..)).collect::<Vec<_>>());
            let common = if case % 3 == 0 { number() } else { 1.into() };
            let line = Line::new((number() - number()) * &common, number() - number(), number() * common);
            let count = number();
            assert_eq!(line.sum(&count), line.sum_by_steps(&count), "{line:?} {count}");
        }
    }
}
