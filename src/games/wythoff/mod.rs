//! Wythoff's game, with Fraenkel's generalisation and misère play, and the Wythoff array.
//!
//! There are two piles. A move takes any number from one pile, or the same number from both, and the player
//! who takes the last counter wins. The free functions play that game, and [`Rules`] plays its variants.

mod array;
mod classic;
mod fraenkel;
mod game;
mod grundy;
pub mod verify;

pub use array::{Location, Side, array, locate};
use fraenkel::Fraenkel;
pub use grundy::GrundyTable;

use crate::{Int, Result, context};

/// A losing position, with its smaller pile first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pair {
    /// The smaller pile.
    pub lower: Int,
    /// The larger pile.
    pub upper: Int,
}

/// Who wins a position, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether the player about to move wins. In misère play, two empty piles win with no move.
    pub winning: bool,
    /// Every position that a winning move leaves: piles in the order given, sorted, without repeats.
    pub moves: Vec<(Int, Int)>,
}

/// The `k`-th losing position of Wythoff's game, `(⌊kφ⌋, ⌊kφ⌋ + k)`.
///
/// Takes O(M(n)) time and O(n) memory for an n-digit `k`.
///
/// # Errors
/// As [`Rules::pair`].
///
/// ```
/// # use zeckon::{games::wythoff, Int};
/// let pair = wythoff::pair(&Int::from(10))?;
/// assert_eq!((pair.lower, pair.upper), (16.into(), 26.into()));
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn pair(k: &Int) -> Result<Pair> {
    Rules::default().pair(k)
}

/// The verdict on piles of `x` and `y` in Wythoff's game, and every winning move.
///
/// Takes O(M(n)) time and O(n) memory for n-digit piles.
///
/// # Errors
/// If a pile is negative.
///
/// ```
/// # use zeckon::{games::wythoff, Int};
/// let solution = wythoff::solve(&Int::from(5), &Int::from(8))?;
/// assert_eq!(solution.moves, [(4.into(), 7.into()), (5.into(), 3.into())]);
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn solve(x: &Int, y: &Int) -> Result<Solution> {
    Rules::default().solve(x, y)
}

/// A variant of the game. The default is Wythoff's own: a = 1, in normal play.
///
/// Every method takes O(M(n)) time and O(n) memory, where n counts the digits of its arguments and of a.
///
/// ```
/// # use zeckon::{games::wythoff::Rules, Int};
/// let rules = Rules::with_a(Int::from(2))?.misere();
/// let pair = rules.pair(&Int::from(3))?;
/// assert_eq!((&pair.lower, &pair.upper), (&4.into(), &11.into()));
/// assert_eq!(rules.partner(&pair.upper)?, pair.lower);
/// assert!(rules.is_losing(&pair.upper, &pair.lower)?);
/// assert_eq!(rules.solve(&4.into(), &12.into())?.moves, [(4.into(), 11.into())]);
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// The parameter a, unless it is 1.
    wide: Option<Int>,
    misere: bool,
}

impl Rules {
    /// Fraenkel's game, in which a move on both piles takes amounts that differ by less than `a`.
    ///
    /// # Errors
    /// If `a` is below 1.
    pub fn with_a(a: Int) -> Result<Self> {
        a.require_at_least(1, "the parameter a")?;
        Ok(Self { wide: (a > 1).then_some(a), misere: false })
    }

    /// The same moves in misère play: the player who takes the last counter loses.
    #[must_use]
    pub fn misere(self) -> Self {
        Self { misere: true, ..self }
    }

    /// The parameter a.
    pub fn a(&self) -> Int {
        self.wide.clone().unwrap_or_else(|| 1.into())
    }

    /// Whether the player who takes the last counter loses.
    pub fn is_misere(&self) -> bool {
        self.misere
    }

    /// The `k`-th losing position, counted from 0 in order of size.
    ///
    /// # Errors
    /// If `k` is negative, or the larger pile is certain to pass the limit on digits.
    pub fn pair(&self, k: &Int) -> Result<Pair> {
        k.require_non_negative("the index")?;
        context::max_digits().check_estimate(k.log10() + self.a().log10())?;
        Ok(match self.fraenkel() {
            Some(game) => game.pair(k),
            None => classic::pair(k, self.misere),
        })
    }

    /// The one pile that makes a losing position together with `pile`.
    ///
    /// # Errors
    /// If `pile` is negative.
    pub fn partner(&self, pile: &Int) -> Result<Int> {
        pile.require_non_negative("a pile")?;
        Ok(match self.fraenkel() {
            Some(game) => game.partner(pile),
            None => classic::partner(pile, self.misere),
        })
    }

    /// Whether the player about to move loses. It costs less than [`Self::solve`].
    ///
    /// # Errors
    /// If a pile is negative.
    pub fn is_losing(&self, x: &Int, y: &Int) -> Result<bool> {
        Ok(self.partner(x.min(y))? == *y.max(x))
    }

    /// The verdict on piles of `x` and `y`, and every winning move.
    ///
    /// # Errors
    /// If a pile is negative.
    pub fn solve(&self, x: &Int, y: &Int) -> Result<Solution> {
        let swapped = x > y;
        let (small, large) = if swapped { (y, x) } else { (x, y) };
        small.require_non_negative("a pile")?;
        let targets = match self.fraenkel() {
            Some(game) => game.targets(small, large),
            None => classic::targets(small, large, self.misere),
        };
        let mut moves = targets.reachable_from(small, large);
        if swapped {
            moves.iter_mut().for_each(|(first, second)| std::mem::swap(first, second));
        }
        moves.sort_unstable();
        Ok(Solution { winning: !moves.is_empty() || (self.misere && large.is_zero()), moves })
    }

    /// The positions that one move leads to from piles of `x` and `y`.
    fn targets_of_moves(&self, x: usize, y: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let from_one = (0..x).map(move |u| (u, y)).chain((0..y).map(move |v| (x, v)));
        from_one.chain(self.takes_from_both(x, y).map(move |(s, t)| (x - s, y - t)))
    }

    /// The amounts that one move may take from both piles.
    fn takes_from_both(&self, x: usize, y: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let a = self.width(x.max(y));
        (1..=x).flat_map(move |s| (s.saturating_sub(a) + 1..=y.min(s + a - 1)).map(move |t| (s, t)))
    }

    fn fraenkel(&self) -> Option<Fraenkel<'_>> {
        self.wide.as_ref().map(|a| Fraenkel::new(a, self.misere))
    }

    /// The parameter a for a board with piles up to `size`, where every a from `size` up allows the same moves.
    fn width(&self, size: usize) -> usize {
        let a = self.wide.as_ref().map_or(Ok(1), usize::try_from);
        a.unwrap_or(usize::MAX).min(size.max(1))
    }
}

/// The losing positions that share a pile or nearly the difference with (small, large), reachable or not.
struct Targets {
    partner_of_small: Int,
    /// `None` if it is known to be out of reach.
    partner_of_large: Option<Int>,
    /// Those whose difference is within a of large − small, with the piles in that order.
    diagonal: Vec<(Int, Int)>,
}

impl Targets {
    /// The three kinds of move change different piles, so no position comes twice.
    fn reachable_from(self, small: &Int, large: &Int) -> Vec<(Int, Int)> {
        let mut moves = self.diagonal;
        moves.retain(|(first, second)| first < small && second < large);
        if self.partner_of_small < *large {
            moves.push((small.clone(), self.partner_of_small));
        }
        if let Some(partner) = self.partner_of_large.filter(|partner| partner < small) {
            moves.push((partner, large.clone()));
        }
        moves
    }
}
