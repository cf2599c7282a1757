//! Games that are given by their rules: their losing positions, a proof of those, and then answers at any size.
//!
//! ```
//! # use zeckon::{Int, games::Game, rules::Rules};
//! let wythoff = Rules::parse("(k,0), (k,k)", None, true)?;
//! assert_eq!(wythoff.losing(5)?.iter().map(|position| position.to_vec()).collect::<Vec<_>>(), [[0, 0], [1, 2], [3, 5]]);
//! assert_eq!(wythoff.prove(None)?.automaton.numeration().to_string(), "Zeckendorf");
//!
//! let large = Int::from(10).pow(30)?;
//! assert_eq!(wythoff.solve(&[&large + 5, large])?.moves, [[8, 13]]);
//! # Ok::<(), zeckon::Error>(())
//! ```

mod axes;
mod cases;
mod clause;
mod ending;
mod formula;
mod function;
mod game;
mod kernel;
mod lines;
mod list;
mod plan;
mod relation;
mod rule;
mod sum;
mod sweep;
mod verify;

use std::sync::{Arc, Mutex, PoisonError};

pub use sum::parse_sum;

use crate::expr::Notation;
use crate::games::{Game, Play, Position, Search};
use crate::limits::MaxDigits;
use crate::logic::Table;
use crate::numeration::DigitSystem;
use crate::proof::Automaton;
use crate::{Context, Error, Result, context};
use kernel::Kernel;
use lines::Lines;
use rule::Rule;
use sweep::Sweep;

/// The largest pile in a table, by the number of piles: for a list that [`Lines`] takes, and for any other rule.
const LARGEST: [[u32; 3]; 2] = [[1_000_000_000, 100_000_000, 5000], [100_000_000, 100_000, 2000]];
const MOST_BLOCKED: u32 = 250;

/// A game on one to three piles, as its rule gives it. It is a [`Game`].
#[derive(Clone, Debug)]
pub struct Rules {
    rule: Arc<Rule>,
    play: Play,
    /// Whether the game is proved to end.
    must_end: bool,
    /// The last search for a proof.
    attempt: Arc<Mutex<Option<Attempt>>>,
}

#[derive(Debug)]
struct Attempt {
    outcome: Result<Arc<Kernel>>,
    /// The limits on memory and on digits. A failure is final only under those.
    limits: (u64, MaxDigits),
}

/// The losing positions of a game, with a proof behind them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// It accepts just the losing positions. It reads the piles x, y and z.
    pub automaton: Automaton,
    /// A program whose function `losing` is proved to hold for just those, if one was found.
    pub formula: Option<String>,
}

impl Rules {
    /// Reads a list of the amounts that a move may take, in which `k` is any integer from 1. Or reads a program that defines
    /// `move`, whose arguments are the piles before and then after. A `symmetric` rule holds for the piles in any order.
    ///
    /// # Errors
    /// If the text is neither, or the rule is seen to allow an endless game or infinitely many moves.
    pub fn parse(text: &str, notation: Option<Notation>, symmetric: bool) -> Result<Self> {
        let rule = Rule::new(text, notation, symmetric)?;
        Ok(Self {
            must_end: ending::is_proved(&rule)?,
            rule: rule.into(),
            play: Play::default(),
            attempt: Arc::default(),
        })
    }

    /// The same moves in another kind of `play`.
    ///
    /// # Errors
    /// If it blocks over 250 moves.
    pub fn with_play(self, play: Play) -> Result<Self> {
        match play.block {
            ..=MOST_BLOCKED => Ok(Self { play, attempt: Arc::default(), ..self }),
            _ => Err(Error::limit(format!("at most {MOST_BLOCKED} moves can be blocked"))),
        }
    }

    /// Whether the rule holds for the piles in any order.
    pub fn is_symmetric(&self) -> bool {
        self.rule.is_symmetric
    }

    /// The losing positions with no pile above `size`, in dictionary order. Those of a symmetric rule have their piles
    /// ascending.
    ///
    /// A list of directions and fixed amounts takes about constant time for each row of the board. Linear conditions take
    /// constant time for each position, and for each losing position in each row. Other rules try each move.
    ///
    /// # Errors
    /// If `size` is past the limit, or the search meets an endless game.
    pub fn losing(&self, size: u32) -> Result<Vec<Position>> {
        let (rule, [for_lines, for_others]) = (&*self.rule, LARGEST.map(|own| own[self.rule.piles - 1]));
        let is_normal = self.play == Play::default();
        if let Some(lines) =
            (is_normal && size <= for_lines).then(|| Lines::new(rule, size)).transpose()?.flatten()
        {
            return lines.losing();
        } else if size > for_others {
            let most = if is_normal && Lines::new(rule, 0)?.is_some() { for_lines } else { for_others };
            return Err(Error::limit(format!("a table for this rule is limited to piles of {most}")));
        } else if let Some(sweep) = Sweep::new(rule, self.play, size) {
            return sweep.losing();
        }
        let wanted =
            Position::all(rule.piles, size).filter(|position| !rule.is_symmetric || position.is_sorted());
        Search::new(rule.piles, size).zeros(
            self,
            wanted.inspect(|position| context::report(position[0].into(), Some(size.into()), "rows")),
        )
    }

    /// Each position with no pile above `size` and its Grundy value, in the order of [`Self::losing`].
    ///
    /// # Errors
    /// As [`Self::losing`], with a lower limit.
    pub fn grundy_values(&self, size: u32) -> Result<Vec<(Position, u32)>> {
        self.position(&vec![size.into(); self.rule.piles])?;
        let mut table = self.table(size);
        let shown = Position::all(self.rule.piles, size).filter(|&position| self.shown(position) == position);
        shown.map(|position| Ok((position, table.at(self, position)?))).collect()
    }

    /// Finds an automaton for the losing positions, in this `numeration` or in any, and proves it. Then looks for a formula.
    ///
    /// # Errors
    /// [`Undecided`](crate::ErrorKind::Undecided), with how far the search went, if it finds no automaton.
    pub fn prove(&self, numeration: Option<DigitSystem>) -> Result<Proof> {
        let kernel = if numeration.is_some() { self.find_kernel(numeration)?.into() } else { self.kernel()? };
        let names = ["x", "y", "z"][..self.rule.piles].iter().map(|&name| name.into()).collect();
        let table = Table {
            numeration: kernel.numeration.clone(),
            arity: self.rule.piles,
            cases: vec![(kernel.losing.clone(), 1.into())],
        };
        Ok(Proof { automaton: Automaton::new(names, table)?, formula: self.formula(&kernel)? })
    }

    fn kernel(&self) -> Result<Arc<Kernel>> {
        let last = || self.attempt.lock().unwrap_or_else(PoisonError::into_inner);
        let limits = (Context::current().max_memory(), context::max_digits());
        if let Some(last) = last().as_ref().filter(|last| last.outcome.is_ok() || last.limits == limits) {
            return last.outcome.clone();
        }
        let outcome = self.find_kernel(None).map(Arc::new);
        context::check()?;
        last().insert(Attempt { outcome, limits }).outcome.clone()
    }
}

/// Reports the progress of a table, and holds its list of losing positions to the limits.
fn check_list(losing: &Vec<Position>, row: u32, rows: u32) -> Result<()> {
    context::check()?;
    context::report(row.into(), Some(rows.into()), "rows");
    context::check_memory((losing.capacity() * size_of::<Position>()) as u64, "the losing positions")
}
