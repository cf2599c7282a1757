//! Where a whole formula goes wrong in a given arithmetic.
//!
//! [`read`] turns a formula, and [`code`] a piece of code, into a [`Source`]. With an arithmetic, that becomes a [`Program`] of exact operations
//! and roundings, which has the true and the computed value as its two results. [`evaluate`] defines their meaning.
//! [`bounds`] proves ranges of n right without evaluating them, [`scan`] evaluates many n quickly, and [`search`]
//! chooses between the two.

mod balls;
mod band;
mod block;
mod bounds;
mod candidates;
mod code;
mod estimate;
mod evaluate;
mod expansion;
mod line;
mod monotonic;
mod operations;
mod program;
mod progression;
mod read;
mod scale;
mod scan;
mod search;
mod source;
mod structure;
mod trace;
mod translate;

use std::cmp::Ordering;
use std::ops::ControlFlow;

pub use code::Language;
pub(super) use code::{Options, Signature};
use expansion::Expansions;
use monotonic::Monotonic;
pub(super) use program::Guards;
use program::{Op, Program};
use progression::Progression;
pub(super) use read::{Parsed, Side, parse, parse_code};
use scan::Scanner;
use search::{Found, Search};
pub(super) use source::Source;

use super::{Arithmetic, Failure, Step, Stopped};
use crate::float::Format;
use crate::real::Real;
use crate::{Error, ErrorKind, Int, Result, context, parallel};

/// The most floors, one inside another, that are searched each on its own.
const MOST_NESTED: u32 = 8;

/// The most ranges that are bounded to find where the guards of pasted code pass, for each size of n.
const MOST_GUARD_BOUNDS: u32 = 400;

/// A formula in one arithmetic, with all that a search works out in advance.
#[derive(Debug)]
pub(super) struct Compiled {
    program: Program,
    scanner: Scanner,
    scale: scale::Scale,
    expansions: Expansions,
    period: Option<Int>,
    monotonic: Option<Monotonic>,
    scaling_format: Option<Format>,
    /// The inner and the outer part, if the formula is a linear one of the floor of a rising line.
    parts: Option<Box<[Self; 2]>>,
    /// Whether some part is not linear in n.
    is_curved: bool,
}

impl Compiled {
    /// `computed` in `arithmetic`, against `exact`, or against itself with no rounding.
    pub(super) fn new(
        computed: &Source,
        exact: Option<&Source>,
        arithmetic: &Arithmetic,
        guards: Guards,
    ) -> Result<Self> {
        Self::of(Program::new(computed, exact, arithmetic, guards)?, MOST_NESTED)
    }

    fn of(program: Program, most_nested: u32) -> Result<Self> {
        let varies = |id: usize| program[id].constant.is_none();
        let is_curved = program.needed.iter().filter(|&&id| varies(id)).any(|&id| match &program[id].op {
            Op::Mul => program[id].operands.iter().all(|&operand| varies(operand)),
            Op::Div => varies(program[id].operands[1]),
            op => matches!(op, Op::Pow | Op::Function(_)),
        });
        let rises = |inner: &Program| {
            let line = inner[inner[inner.exact].operands[0]].line.as_ref();
            line.is_some_and(|line| line.coefficient(()).sign().is_ok_and(Ordering::is_gt))
        };
        let parts = match (!is_curved && most_nested > 0).then(|| program.decomposed()).flatten() {
            Some([inner, outer]) if rises(&inner) => {
                Some([Self::of(inner, 0)?, Self::of(outer, most_nested - 1)?].into())
            }
            _ => None,
        };
        let (period, scale) = (scale::period(&program), scale::Scale::of(&program));
        Ok(Self {
            scaling_format: period.as_ref().and_then(|_| program.scaling_format()),
            parts,
            scanner: Scanner::new(&program)?,
            expansions: Expansions::of(&program, &scale),
            scale,
            period,
            monotonic: Monotonic::of(&program),
            is_curved,
            program,
        })
    }

    /// α and the arithmetic of a [`Study`](super::Study) that is the same for n ≥ 1, if the formula is one product.
    pub(super) fn as_product(&self, arithmetic: &Arithmetic) -> Option<(Real, Arithmetic)> {
        let (program, format) = (&self.program, arithmetic.format());
        let constant = program.multiplier(program.computed, format)?;
        let arithmetic = match format {
            Some(format) => Arithmetic::RoundedConstant(constant, format),
            None => Arithmetic::Constant(constant),
        };
        Some((program.multiplier(program.exact, None)?, arithmetic))
    }

    pub(super) fn has_irrational_slope(&self) -> bool {
        !self.is_curved && self.period.is_none()
    }

    /// Whether the two values are the same operations, so that nothing is rounded.
    pub(super) fn is_exact(&self) -> bool {
        self.program.exact == self.program.computed
    }

    /// Whether the true and the computed value are made of the same operations as in `other`.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.program.is_like(&other.program)
    }

    /// The places in `source` of each call of the math library. Equal calls go together.
    pub(super) fn library_calls(&self, source: &Source) -> Vec<Vec<usize>> {
        let mut calls: indexmap::IndexMap<_, Vec<_>> = Default::default();
        for (place, _) in source.nodes.iter().enumerate().filter(|(_, node)| node.library.is_some()) {
            calls.entry(self.program.steps[place]).or_default().push(place);
        }
        calls.into_values().collect()
    }

    /// Cuts `from..=to` into ascending ranges, and says of each whether the guards that were dropped are proved to pass.
    pub(super) fn guarded_ranges(
        &self,
        from: &Int,
        to: &Int,
    ) -> impl Iterator<Item = ([Int; 2], bool)> + use<'_> {
        let mut rest = Progression::between(from, to);
        let windows = std::iter::from_fn(move || {
            let count = rest.first_window().unwrap_or_else(|| rest.count.clone());
            let window = rest.take(&count);
            rest = rest.skip(&count).restarted();
            (count > 0).then_some(window)
        });
        windows.flat_map(|window| {
            let (mut open, mut ranges, mut budget) =
                (vec![window], Vec::<([Int; 2], bool)>::new(), MOST_GUARD_BOUNDS);
            while let Some(range) = open.pop() {
                budget = if context::check().is_ok() { budget.saturating_sub(1) } else { 0 };
                let passes =
                    match (budget > 0).then(|| bounds::guards_pass(&self.program, &self.scale, &range)) {
                        Some(None) if range.count > 8 => {
                            open.extend([range.skip(&range.middle()), range.take(&range.middle())]);
                            continue;
                        }
                        passes => passes == Some(Some(true)),
                    };
                match ranges.last_mut() {
                    Some(([_, end], earlier)) if *earlier == passes => *end = range.last(),
                    _ => ranges.push(([range.start.clone(), range.last()], passes)),
                }
            }
            ranges
        })
    }

    /// The true value, if it is ⌊α·n + β⌋ or another floor of a line, as α, β, and whether it is the negative of that.
    pub(super) fn floor_of_line(&self) -> Option<([Real; 2], bool)> {
        let program = &self.program;
        let is_negated = program[program.exact].op == Op::Neg;
        let floor = &program[if is_negated { program[program.exact].operands[0] } else { program.exact }];
        let line = program[*floor.operands.first().filter(|_| floor.op == Op::Floor)?].line.as_ref()?;
        Some(([line.coefficient(()), line.constant.clone()], is_negated))
    }

    pub(super) fn at(&self, n: &Int) -> Result<Option<Failure>> {
        self.program.at(n)
    }

    /// The operations of `source`, from which this was compiled, at `n`.
    pub(super) fn trace(&self, source: &Source, n: &Int) -> Result<Vec<Step>> {
        self.program.trace(source, n)
    }

    /// Searches `from..=to`, and gives the failures to `found` in ascending batches until it breaks.
    ///
    /// Returns how far it came if a limit, or a `budget` of work, stopped it first.
    fn search(
        &self,
        [from, to]: [&Int; 2],
        first_only: bool,
        budget: Option<u64>,
        mut found: impl FnMut(Found) -> ControlFlow<()>,
    ) -> Result<Option<Stopped>> {
        let mut search = Search::new(self, Progression::between(from, to), first_only);
        let total = (to - from + 1).to_u64();
        while !search.is_finished() {
            let cause = match search.advance() {
                Ok(Some(batch)) => match found(batch) {
                    ControlFlow::Break(()) => break,
                    ControlFlow::Continue(()) => continue,
                },
                Ok(None) if budget.is_some_and(|budget| search.work > budget) && !search.is_finished() => {
                    Error::limit("the search has no end, and has used up its share of work")
                        .with_hint("give the range an end, and it is searched however long that takes")
                }
                Ok(None) => {
                    if let Some(done) = search.undecided().and_then(|n| (n - from).to_u64()) {
                        context::report(done, total, "values of n");
                    }
                    continue;
                }
                Err(error) if matches!(error.kind(), ErrorKind::Limit | ErrorKind::Undecided) => error,
                Err(error) => return Err(error),
            };
            return Ok(Some(Stopped { checked_to: search.undecided().map_or(to.clone(), |n| n - 1), cause }));
        }
        Ok(None)
    }

    /// Calls `wrong` on each wrong n of a range, ascending, until it breaks. With `first_only` it must break at once.
    pub(super) fn each(
        &self,
        range: [&Int; 2],
        first_only: bool,
        budget: Option<u64>,
        mut wrong: impl FnMut(Int) -> ControlFlow<()>,
    ) -> Result<Option<Stopped>> {
        self.search(range, first_only, budget, |found| found.into_iter().try_for_each(&mut wrong))
    }

    pub(super) fn count(&self, range: [&Int; 2]) -> Result<(Int, Option<Stopped>)> {
        let mut count = Int::ZERO;
        let stopped = self.search(range, false, None, |found| {
            count += Int::from(found.len());
            ControlFlow::Continue(())
        })?;
        Ok((count, stopped))
    }

    /// Counts the failures of a short range by evaluating every n in real numbers, which no search relies on alone.
    pub(super) fn count_directly(&self, from: &Int, length: u64) -> Result<u64> {
        let count = |start: u64| {
            context::check()?;
            (start..length.min(start + 64))
                .try_fold(0, |sum, x| Ok(sum + u64::from(self.at(&(from + Int::from(x)))?.is_some())))
        };
        parallel::map(length > 64, (0..length).step_by(64), count).into_iter().sum()
    }

    /// Counts the failures of a range by scanning it, with no bounds. `None` if that is more than `budget` work.
    pub(super) fn count_by_scan(&self, [from, to]: [&Int; 2], budget: u64) -> Result<Option<u64>> {
        const PART: u64 = 1 << 10;
        let range = Progression::between(from, to).in_words().filter(|&(_, _, length)| length <= budget);
        let Some((start, _, length)) = range else { return Ok(None) };
        let (mut count, mut work, mut done) = (0, 0, 0);
        while done < length {
            let end = length.min((done + PART).max(done * 2).min(done + (PART << 12)));
            let size = ((end - done) / 16).max(PART);
            for scanned in parallel::map(true, (done..end).step_by(size as usize), |first| {
                self.scanner.scan(
                    &self.program,
                    size.min(end - first) as usize,
                    |x| start + first as i64 + x as i64,
                    false,
                )
            }) {
                scanned.error.map_or(Ok(()), |(_, error)| Err(error))?;
                (count, work) = (count + scanned.wrong.len() as u64, work + scanned.work);
            }
            done = end;
            context::report(done, Some(length), "values of n");
            if work > budget && done < length {
                return Ok(None);
            }
        }
        Ok(Some(count))
    }
}
