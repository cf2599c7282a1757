//! Fibonacci Nim, and Schwenk's take-away games that generalise it.
//!
//! There is one pile. A move takes at least one counter and at most K times what the move before it took, and
//! the player who takes the last counter wins. Fibonacci Nim has K = 2.

mod fibonacci;
mod game;
mod grundy;
mod recurrence;
mod take_away;
pub mod verify;

pub use grundy::GrundyTable;

use crate::{Error, Int, Result, Setting, context};

/// How much the player about to move may take.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cap {
    /// Anything but the whole pile: the usual rule for the first move.
    #[default]
    AllButOne,
    /// Anything.
    WholePile,
    /// At most this many.
    AtMost(Int),
}

impl Cap {
    /// Whether `take`, which is from 1 to `pile`, may be taken.
    fn allows(&self, take: &Int, pile: &Int) -> bool {
        match self {
            Self::AllButOne => take < pile,
            Self::WholePile => true,
            Self::AtMost(most) => take <= most,
        }
    }

    /// The most that may be taken from `pile`.
    pub fn most(&self, pile: &Int) -> Int {
        match self {
            Self::AllButOne => (pile - 1).max(Int::ZERO),
            Self::WholePile => pile.clone(),
            Self::AtMost(most) => most.min(pile).clone(),
        }
    }

    fn check(&self) -> Result<()> {
        match self {
            Self::AtMost(most) => most.require_non_negative("the cap"),
            Self::AllButOne | Self::WholePile => Ok(()),
        }
    }
}

/// A take-away game, given by its factor K. The default is Fibonacci Nim.
///
/// ```
/// # use zeckon::{games::nim::{Cap, Rules}, Int};
/// let (rules, pile) = (Rules::default(), Int::from(17));
/// assert_eq!(rules.terms(&pile)?, [13, 3, 1]);
/// assert_eq!(rules.smallest_winning_move(&pile, &Cap::AllButOne)?, Some(1.into()));
/// assert_eq!(rules.winning_moves(&pile, &Cap::WholePile)?, [1, 4, 17]);
///
/// let triple = Rules::with_factor(3.into(), 1.into())?;
/// assert_eq!(triple.smallest_winning_move(&21.into(), &Cap::AllButOne)?, None);
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// The factor, unless it is 2.
    factor: Option<Factor>,
}

/// A fraction that is at least 1, in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Factor<T = Int> {
    numerator: T,
    denominator: T,
}

impl Rules {
    /// The game with the factor K = `numerator`/`denominator`.
    ///
    /// # Errors
    /// If the denominator or K is below 1.
    pub fn with_factor(numerator: Int, denominator: Int) -> Result<Self> {
        denominator.require_at_least(1, "the denominator of the factor")?;
        if numerator < denominator {
            return Err(Error::domain("the factor must be at least 1, or a move of 1 would have no reply"));
        }
        let common = numerator.gcd(&denominator);
        let (numerator, denominator) = (numerator.floor_div(&common), denominator.floor_div(&common));
        Ok(Self { factor: (numerator != &denominator * 2).then_some(Factor { numerator, denominator }) })
    }

    /// The most that may be taken after a move of `take`: ⌊K·`take`⌋.
    pub fn cap_after(&self, take: &Int) -> Int {
        match &self.factor {
            Some(factor) => (take * &factor.numerator).floor_div(&factor.denominator),
            None => take * 2,
        }
    }

    /// The piles that lose before the first move, from 1 up, without end.
    ///
    /// Each costs a sum and a comparison. About K·ln K of them are held in memory.
    pub fn losing_piles(&self) -> impl Iterator<Item = Int> + use<> {
        let two = || Factor { numerator: 2.into(), denominator: 1.into() };
        take_away::losing_piles(self.factor.clone().unwrap_or_else(two))
    }

    /// The smallest winning move, or `None` if the position loses.
    ///
    /// It is the least of the pile's [terms](Self::terms). For an n-digit pile, Fibonacci Nim finds it in O(M(n))
    /// time and O(n) memory. A factor K above 2 takes O(M(dn)·log n) time and O(dn) memory, where d is about K·ln K.
    ///
    /// # Errors
    /// If the pile or the cap is negative, or the pile is too long for a factor above 2.
    pub fn smallest_winning_move(&self, pile: &Int, cap: &Cap) -> Result<Option<Int>> {
        if Self::is_over(pile, cap)? {
            return Ok(None);
        }
        Ok(match &self.factor {
            Some(factor) => Some(take_away::least_term(pile, factor)?).filter(|term| cap.allows(term, pile)),
            None => fibonacci::smallest_winning_move(pile, cap)?,
        })
    }

    /// Every winning move, in ascending order.
    ///
    /// An n-digit pile has O(n) of them, so they can take O(n²) time and memory. The limit on digits applies to
    /// the sum of their lengths.
    ///
    /// # Errors
    /// As [`Self::smallest_winning_move`], or if the moves pass the limit.
    pub fn winning_moves(&self, pile: &Int, cap: &Cap) -> Result<Vec<Int>> {
        if Self::is_over(pile, cap)? {
            return Ok(Vec::new());
        }
        let budget = Budget::new("the winning moves");
        match &self.factor {
            Some(factor) => take_away::winning_moves(pile, cap, factor, budget),
            None => fibonacci::winning_moves(pile, cap, budget),
        }
    }

    /// The one way to write `pile` as a sum of losing first piles, each more than K times the next, from the
    /// largest down. For Fibonacci Nim these are its Zeckendorf terms.
    ///
    /// Takes O(n²) time and memory for an n-digit pile. The limit on digits applies to the sum of the terms' lengths.
    ///
    /// # Errors
    /// As [`Self::smallest_winning_move`], or if the terms pass the limit.
    pub fn terms(&self, pile: &Int) -> Result<Vec<Int>> {
        if Self::is_over(pile, &Cap::WholePile)? {
            return Ok(Vec::new());
        }
        let budget = Budget::new("the terms");
        match &self.factor {
            Some(factor) => take_away::terms(pile, factor, budget),
            None => fibonacci::terms(pile, budget),
        }
    }

    /// Checks a position, and tells whether its pile is empty.
    fn is_over(pile: &Int, cap: &Cap) -> Result<bool> {
        pile.require_non_negative("the pile")?;
        cap.check()?;
        Ok(pile.is_zero())
    }

    /// The cap after a move of `take`, for a table or a graph.
    fn small_cap_after(&self, take: usize) -> usize {
        if self.factor.is_none() {
            return take.saturating_mul(2);
        }
        usize::try_from(&self.cap_after(&take.into())).unwrap_or(usize::MAX)
    }
}

/// The digits that a list of numbers has used.
#[derive(Clone)]
struct Budget {
    spent: u64,
    list: &'static str,
}

impl Budget {
    fn new(list: &'static str) -> Self {
        Self { spent: 0, list }
    }

    fn spend(&mut self, digits: u64) -> Result<()> {
        context::check()?;
        let limit = context::max_digits().get();
        self.spent = self.spent.saturating_add(digits);
        if self.spent <= limit {
            return Ok(());
        }
        let cause = format!("{} pass the limit of {limit} digits in all", self.list);
        Err(Error::limit(cause).with_setting(Setting::MaxDigits).with_setting(Setting::Cap))
    }
}
