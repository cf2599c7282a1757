//! [`Analysis`]: the failures of any [`Subject`] in one arithmetic.

use std::ops::ControlFlow;

use super::formula::{Compiled, Guards, Source};
use super::{Arithmetic, Failure, MAX_EXPONENT, Outcome, Step, Stopped, Study, Subject, alpha};
use crate::real::Real;
use crate::{Error, Int, Result, Setting};

/// The work after which a search with no end stops, where scanning one n costs 1.
pub(super) const OPEN_SEARCH_WORK: u64 = 1 << 32;

/// A [`Subject`] against what an [`Arithmetic`] makes of it, for any integers n.
///
/// A single product ⌊nα⌋ is handed to a [`Study`], and has its costs. Any other formula is bounded over whole ranges
/// of n, so that a linear one takes O(log n) steps for each failure, and a slowly growing one a few evaluations for
/// each value that it takes. What cannot be bounded is scanned on all threads, at some nanoseconds an n.
///
/// Code is searched as a formula wherever bounds show that nothing in it overflows.
///
/// A search that meets the timeout of its [`Context`](crate::Context), another limit or an undecided floor returns an
/// [`Outcome`] that says how far it came. Every method fails with [`ErrorKind::Domain`](crate::ErrorKind::Domain) if
/// it meets an n at which the true value is undefined or a value is no integer, or that the type of a variable cannot hold, and with
/// [`ErrorKind::Limit`](crate::ErrorKind::Limit) on an n past ±10^[`MAX_EXPONENT`].
#[derive(Debug)]
pub struct Analysis {
    pub(super) subject: Subject,
    pub(super) arithmetic: Arithmetic,
    source: Source,
    pub(super) formula: Compiled,
    /// For a single product, the studies of n ≥ 1 and, if it is symmetric, of −n for n ≤ −1.
    pub(super) positive: Option<Study>,
    negative: Option<Study>,
    /// For code, the same without its guards. It answers for the ranges where they are proved to pass.
    unguarded: Option<Box<Self>>,
}

/// The parts of a range, ascending, that have one method each.
enum Part<'a> {
    Formula(&'a Analysis, Int, Int),
    Product(&'a Study, Int, Int),
}

impl Analysis {
    /// Sets `subject` against `arithmetic`.
    ///
    /// # Errors
    /// If the arithmetic replaces α and the subject is a formula, and as [`Study::new`].
    pub fn new(subject: &Subject, arithmetic: &Arithmetic) -> Result<Self> {
        let unguarded = Self::with_guards(subject, arithmetic, Guards::Dropped)?;
        if !subject.computed.source.has_guards() {
            return Ok(unguarded);
        }
        Ok(Self {
            unguarded: Some(unguarded.into()),
            ..Self::with_guards(subject, arithmetic, Guards::Kept)?
        })
    }

    fn with_guards(subject: &Subject, arithmetic: &Arithmetic, guards: Guards) -> Result<Self> {
        let Subject { computed, exact, .. } = subject;
        let mut truth = exact.as_ref().map(|side| &side.source);
        let source = match arithmetic {
            Arithmetic::Constant(constant) | Arithmetic::RoundedConstant(constant, _) => {
                if computed.multiplier.is_none() || exact.is_some() {
                    return Err(Error::domain(
                        "a constant takes the place of a number alpha, but this is a formula",
                    )
                    .with_hint("write the constant into the formula, and compare that with the exact one"));
                }
                truth = Some(&computed.source);
                alpha::check_size(constant)?;
                Source::product(constant)
            }
            Arithmetic::Float(_) | Arithmetic::Decimals(_) | Arithmetic::Exact => computed.source.clone(),
        };
        let given = match (&computed.multiplier, exact) {
            (Some(alpha), None) => Some(Study::new(alpha, arithmetic)?),
            _ => None,
        };
        let formula = Compiled::new(&source, truth, arithmetic, guards)?;
        let product = formula.as_product(arithmetic);
        let study = |(alpha, arithmetic): (Real, Arithmetic)| Study::new(&alpha, &arithmetic).ok();
        // Rounding is symmetric, so ⌊−m·α⌋ fails as ⌊m·(−α)⌋ does. A cast to an integer is not a floor there.
        let mirrored =
            product.as_ref().filter(|_| subject.multiplier().is_some()).map(|(alpha, arithmetic)| {
                let arithmetic = match arithmetic {
                    Arithmetic::RoundedConstant(constant, format) => {
                        Arithmetic::RoundedConstant(-constant, *format)
                    }
                    Arithmetic::Constant(constant) => Arithmetic::Constant(-constant),
                    other @ (Arithmetic::Float(_) | Arithmetic::Decimals(_) | Arithmetic::Exact) => {
                        other.clone()
                    }
                };
                (-alpha, arithmetic)
            });
        Ok(Self {
            subject: subject.clone(),
            arithmetic: arithmetic.clone(),
            unguarded: None,
            source,
            formula,
            positive: given.or_else(|| study(product?)),
            negative: mirrored.and_then(study),
        })
    }

    /// The study that answers for n ≥ 1, if the subject is a single product.
    pub fn as_study(&self) -> Option<&Study> {
        self.positive.as_ref()
    }

    /// Whether the true value is linear in n, with a slope that is not known to be a fraction. A significand of p bits
    /// then first fails near n = 2^(p/2), for most slopes.
    pub fn has_irrational_slope(&self) -> bool {
        self.unguarded.as_deref().unwrap_or(self).formula.has_irrational_slope()
    }

    /// The failure at `n`, if there is one, by direct evaluation.
    ///
    /// # Errors
    /// As for [every method](Self).
    pub fn at(&self, n: &Int) -> Result<Option<Failure>> {
        self.check_n(n)?;
        match &self.positive {
            Some(study) if *n > 0 => study.at(n),
            _ => self.formula.at(n),
        }
    }

    /// The computation at `n`, operation by operation. Literals that are exact are left out.
    ///
    /// # Errors
    /// As for [every method](Self).
    pub fn steps(&self, n: &Int) -> Result<Vec<Step>> {
        self.check_n(n)?;
        self.formula.trace(&self.source, n)
    }

    /// The greatest n that a search with no end looks at, and whether it is the greatest of the variable's type.
    pub(super) fn end(&self) -> (Int, bool) {
        match self.subject.signature().and_then(|signature| signature.variable.as_ref()?.range.clone()) {
            Some([_, greatest]) => (greatest, true),
            None => (Int::power_of_ten(MAX_EXPONENT), false),
        }
    }

    fn check_n(&self, n: &Int) -> Result<()> {
        let variable = self.subject.signature().and_then(|signature| signature.variable.as_ref());
        if let Some(variable) = variable.filter(|variable| !variable.is_only_cast)
            && variable.range.as_ref().is_some_and(|[least, greatest]| n < least || n > greatest)
        {
            let cause = format!(
                "{} has the type {}, which cannot hold {}",
                variable.name,
                variable.type_name,
                n.brief()
            );
            return Err(Error::domain(cause).with_setting(Setting::VariableType));
        }
        alpha::check_n(n)
    }

    /// The study that answers for all of `from..=to`, if one does.
    pub(super) fn study_of(&self, from: &Int, to: &Int) -> Option<&Study> {
        let own = self.unguarded.as_deref().unwrap_or(self);
        let passes =
            || self.unguarded.is_none() || own.formula.guarded_ranges(from, to).all(|(_, passes)| passes);
        own.positive.as_ref().filter(|_| *from > 0 && passes())
    }

    fn parts<'a>(&'a self, from: &Int, to: &Int) -> Result<Box<dyn Iterator<Item = Part<'a>> + 'a>> {
        [from, to]
            .into_iter()
            .try_for_each(|n| if from <= to { self.check_n(n) } else { alpha::check_n(n) })?;
        let Some(unguarded) = &self.unguarded else {
            return Ok(Box::new(self.by_sign(from.clone(), to.clone())));
        };
        let ranges = unguarded.formula.guarded_ranges(from, to);
        Ok(Box::new(
            ranges.flat_map(move |([from, to], passes)| {
                if passes { unguarded } else { self }.by_sign(from, to)
            }),
        ))
    }

    fn by_sign(&self, from: Int, to: Int) -> std::vec::IntoIter<Part<'_>> {
        match &self.positive {
            Some(study) if to > 0 && from <= to => {
                vec![
                    Part::Formula(self, from.clone(), Int::ZERO),
                    Part::Product(study, from.max(1.into()), to),
                ]
            }
            _ => vec![Part::Formula(self, from, to)],
        }
        .into_iter()
    }

    /// The least n in `from..=to` that is wrong. With no `to`, `None` and a complete search mean that no n ever is,
    /// of those that the type of the variable holds.
    ///
    /// A search with no end stops after about as much work as scanning 4·10^9 n.
    ///
    /// # Errors
    /// As for [every method](Self).
    pub fn first(&self, from: &Int, to: Option<&Int>) -> Result<Outcome<Option<Failure>>> {
        self.first_within(from, to, to.is_none().then_some(OPEN_SEARCH_WORK))
    }

    pub(super) fn first_within(
        &self,
        from: &Int,
        to: Option<&Int>,
        budget: Option<u64>,
    ) -> Result<Outcome<Option<Failure>>> {
        let (greatest, is_bounded) = self.end();
        // A failure that the variable's type can hold is the first, even if the range goes on past that type.
        let last =
            to.filter(|&to| !is_bounded || *to <= greatest || self.check_n(to).is_ok()).unwrap_or(&greatest);
        for part in self.parts(from, last)? {
            let (value, stopped) = match part {
                Part::Product(study, from, _) if to.is_none() && !is_bounded && self.unguarded.is_none() => {
                    return Ok(Outcome { value: study.first(&from)?, stopped: None });
                }
                Part::Product(study, from, to) => (study.list(&from, &to)?.next().transpose()?, None),
                // Even so, the formula must be defined and give an integer, which its first value shows.
                Part::Formula(own, from, to) if own.formula.is_exact() => (
                    (from <= to).then(|| self.at(&from)).transpose()?.flatten().map(|failure| failure.n),
                    None,
                ),
                Part::Formula(own, from, to) => {
                    let mut first = None;
                    let stopped = own.formula.each([&from, &to], true, budget, |n| {
                        first = Some(n);
                        ControlFlow::Break(())
                    })?;
                    (first, stopped)
                }
            };
            if value.is_some() || stopped.is_some() {
                return Ok(Outcome {
                    value: value.map_or(Ok(None), |n| self.failure(&n).map(Some))?,
                    stopped,
                });
            }
        }
        to.map_or(Ok(()), |to| if from <= to { self.check_n(to) } else { Ok(()) })?;
        let is_open = to.is_none() && !is_bounded && !self.formula.is_exact();
        let cause = || Error::limit(format!("10^{MAX_EXPONENT} is the greatest n that is studied"));
        Ok(Outcome {
            value: None,
            stopped: is_open.then(|| Stopped { checked_to: greatest, cause: cause() }),
        })
    }

    /// The failure at an `n` that a search found.
    ///
    /// # Errors
    /// If `n` is right, and as for [every method](Self).
    pub fn failure(&self, n: &Int) -> Result<Failure> {
        self.at(n)?.ok_or_else(|| Error::domain(format!("n = {} comes out right", n.brief())))
    }

    /// Calls `wrong` on each wrong n in `from..=to`, ascending, until it breaks.
    ///
    /// # Errors
    /// As for [every method](Self).
    pub fn for_each(
        &self,
        from: &Int,
        to: &Int,
        mut wrong: impl FnMut(Int) -> ControlFlow<()>,
    ) -> Result<Outcome<()>> {
        for part in self.parts(from, to)? {
            let mut flow = ControlFlow::Continue(());
            let mut visit = |n| {
                flow = wrong(n);
                flow
            };
            let stopped = match part {
                Part::Formula(own, from, to) => own.formula.each([&from, &to], false, None, visit)?,
                Part::Product(study, from, to) => {
                    let mut checked_to = &from - 1;
                    let listed = study.list(&from, &to)?.try_for_each(|n| match n {
                        Ok(n) => {
                            checked_to = n.clone();
                            visit(n).map_break(Ok)
                        }
                        Err(error) => ControlFlow::Break(Err(error)),
                    });
                    match listed.break_value().transpose() {
                        Err(cause) if cause.settings().contains(&crate::Setting::Timeout) => {
                            Some(Stopped { checked_to, cause })
                        }
                        other => other.map(|_| None)?,
                    }
                }
            };
            if stopped.is_some() || flow.is_break() {
                return Ok(Outcome { value: (), stopped });
            }
        }
        Ok(Outcome { value: (), stopped: None })
    }

    /// How many n in `from..=to` are wrong. Only a single product is counted without meeting each failure.
    ///
    /// # Errors
    /// As for [every method](Self), and as [`Study::count`].
    pub fn count(&self, from: &Int, to: &Int) -> Result<Outcome<Int>> {
        let mut value = Int::ZERO;
        for part in self.parts(from, to)? {
            let (count, stopped) = match part {
                Part::Product(study, from, to) => (study.count(&from, &to)?, None),
                Part::Formula(Self { negative: Some(mirrored), .. }, from, to) if from < 0 && to <= 0 => {
                    let at_zero = to.is_zero() && self.at(&to)?.is_some();
                    (mirrored.count(&(-to).max(1.into()), &-from)? + i64::from(at_zero), None)
                }
                Part::Formula(own, from, to) => own.formula.count([&from, &to])?,
            };
            value += count;
            if stopped.is_some() {
                return Ok(Outcome { value, stopped });
            }
        }
        Ok(Outcome { value, stopped: None })
    }
}
