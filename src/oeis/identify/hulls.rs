//! The lines ⌊nf + β⌋ whose differences are a word of zeros and ones.
//!
//! Let h(n) be the partial sums of the word. A line fits if it passes between the points (n, h(n)) and (n, h(n) + 1),
//! so only their convex hulls matter, and those give the interval of f exactly.

/// The hulls of points near a line have O(log n) corners, so a longer one rules a line out.
const MAX_CORNERS: usize = 300;

/// The fraction of least denominator strictly between two others that are in [0, 1], by the Stern–Brocot tree.
pub(super) fn simplest_between([lower, upper]: [[i64; 2]; 2]) -> [i64; 2] {
    let (mut below, mut above) = ([0, 1], [1, 1]);
    loop {
        let middle = [below[0] + above[0], below[1] + above[1]];
        if !is_less(lower, middle) {
            below = middle;
        } else if !is_less(middle, upper) {
            above = middle;
        } else {
            return middle;
        }
    }
}

/// Compares two fractions whose denominators are positive.
fn is_less([a, b]: [i64; 2], [c, d]: [i64; 2]) -> bool {
    i128::from(a) * i128::from(d) < i128::from(c) * i128::from(b)
}

/// The corners of the points that a line must be on or above, and of those that it must be below.
pub(super) struct Hulls {
    floor: Vec<[i64; 2]>,
    ceiling: Vec<[i64; 2]>,
}

impl Hulls {
    pub fn of(word: &[bool], origin: i64) -> Option<Self> {
        let hull = |lift: i64, bends: fn([i64; 2], [i64; 2]) -> bool| {
            let mut corners = vec![[origin, lift]];
            let slope = |from: [i64; 2], to: [i64; 2]| [to[1] - from[1], to[0] - from[0]];
            for &one in word {
                let [n, height] = *corners.last()?;
                let point = [n + 1, height + i64::from(one)];
                while matches!(corners[..], [.., a, b] if !bends(slope(a, b), slope(b, point))) {
                    corners.pop();
                }
                corners.push(point);
            }
            Some(corners).filter(|corners| corners.len() <= MAX_CORNERS)
        };
        Some(Self { floor: hull(0, |before, after| is_less(after, before))?, ceiling: hull(1, is_less)? })
    }

    /// The open interval of the slopes that some line has, as two fractions.
    pub fn slopes(&self) -> Option<[[i64; 2]; 2]> {
        let (mut lower, mut upper) = ([0, 1], [1, 1]);
        for [n, low] in &self.floor {
            for [m, high] in &self.ceiling {
                if n > m && is_less(lower, [low - high, n - m]) {
                    lower = [low - high, n - m];
                } else if n < m && is_less([high - low, m - n], upper) {
                    upper = [high - low, m - n];
                }
            }
        }
        is_less(lower, upper).then_some([lower, upper])
    }

    /// The length of the interval of slopes that fit, for lines through the point `anchor` or else for all.
    pub fn width(&self, anchor: Option<[f64; 2]>) -> f64 {
        let [mut lower, mut upper] =
            self.slopes().map_or([0.0; 2], |ends| ends.map(|[rise, run]| rise as f64 / run as f64));
        let Some([x, y]) = anchor else { return upper - lower };
        for (corners, is_floor) in [(&self.floor, true), (&self.ceiling, false)] {
            for &[n, height] in corners.iter().filter(|corner| corner[0] as f64 != x) {
                let slope = (height as f64 - y) / (n as f64 - x);
                if (n as f64 > x) == is_floor { lower = lower.max(slope) } else { upper = upper.min(slope) }
            }
        }
        upper - lower
    }

    /// The interval of β for a slope, without its upper end.
    pub fn intercepts(&self, slope: f64) -> [f64; 2] {
        let intercept = |&[n, height]: &[i64; 2]| height as f64 - n as f64 * slope;
        let lower = self.floor.iter().map(intercept).fold(f64::MIN, f64::max);
        [lower, self.ceiling.iter().map(intercept).fold(f64::MAX, f64::min)]
    }

    /// The least u for which (np + u)/q is on or above the floor.
    pub fn least_numerator(&self, p: i64, q: i64) -> i64 {
        self.floor.iter().map(|[n, height]| height * q - n * p).max().unwrap_or(0)
    }
}
