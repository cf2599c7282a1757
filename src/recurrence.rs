//! The least linear recurrence of a sequence, with its generating function and its closed form.
//!
//! Nothing here is a guess from terms. The operations in the formula bound the order, and that many terms then give the
//! least recurrence.

use crate::expr::recurrence::Description;
use crate::real::Real;
use crate::sequence::Sequence;
use crate::{Error, Result};

/// A linear recurrence with constant coefficients. Its texts read back in as programs.
///
/// ```
/// # use zeckon::recurrence::Recurrence;
/// let found = Recurrence::of(&"F(n)^2".parse()?, 0)?;
/// assert_eq!(found.program, "a(0) = 0, a(1) = 1, a(2) = 1; a(n) = 2*a(n-1) + 2*a(n-2) - a(n-3)");
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recurrence {
    /// c₁, c₂, … in a(n) = c₁·a(n − 1) + c₂·a(n − 2) + ….
    pub coefficients: Vec<Real>,
    /// The first index.
    pub from: i64,
    /// The terms from there on that the recurrence does not give. They may be more than its order.
    pub initial: Vec<Real>,
    /// Those terms and the recurrence, as a definition of `a`.
    pub program: String,
    /// The sum of a(n)·x^n.
    pub generating_function: String,
    /// A formula in n and the index from which it holds, if each root is rational or quadratic.
    pub closed_form: Option<(String, i64)>,
}

impl Recurrence {
    /// That of the terms of `sequence` from the index `from` on. A rational function stands for its coefficients.
    ///
    /// # Errors
    /// If the sequence is not made in a way that is known to keep a linear recurrence, or the order would be too high.
    pub fn of(sequence: &Sequence, from: i64) -> Result<Self> {
        let formula =
            sequence.formula()?.ok_or_else(|| Error::domain("this entry of the catalogue has no formula"))?;
        let found = Description::of(&formula, from)?;
        Ok(Self {
            coefficients: found.coefficients()?,
            from,
            initial: found.initial()?,
            program: found.program()?,
            generating_function: found.generating_function()?,
            closed_form: found.closed_form()?,
        })
    }

    /// Whether the three texts give twice as many terms of `sequence` as are initial, and 40 more, by plain evaluation.
    ///
    /// # Errors
    /// If a term is not an integer, and as [`Sequence::term`].
    pub fn verify(&self, sequence: &Sequence) -> Result<bool> {
        let terms = |sequence: Sequence, from: i64| {
            sequence
                .without_fast_paths()
                .terms(from.into())
                .take(2 * self.initial.len() + 40)
                .collect::<Result<Vec<_>>>()
        };
        let series = format!("polcoef({}, n)", self.generating_function);
        let mut texts = [(&self.program, self.from), (&series, self.from)]
            .into_iter()
            .chain(self.closed_form.iter().map(|(text, from)| (text, *from)));
        texts.try_fold(true, |all, (text, from)| {
            Ok(all && terms(text.parse()?, from)? == terms(sequence.clone(), from)?)
        })
    }
}
