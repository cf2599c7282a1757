//! Decides given n that fit a machine word, by the cheapest of three evaluations that can.
//!
//! These are blocks of doubles, then 128-bit integers and balls, and then exact real numbers.

use super::block::{BLOCK, Column, Plan, RIGHT, WRONG};

use super::balls::{Balls, Known};
use super::program::Program;

use crate::precision::Computed;
use crate::{Error, Int, Result, context};

/// What the slower evaluations cost, where one n of a block costs 1.
const BALL_WORK: u64 = 10;
pub(super) const EXACT_WORK: u64 = 4000;

/// A program, prepared for evaluation in machine words.
#[derive(Debug)]
pub(super) struct Scanner {
    plan: Plan,
    balls: Balls,
}

/// What a scan found, up to its first error.
#[derive(Default)]
pub(super) struct Scanned {
    pub(super) wrong: Vec<i64>,
    pub(super) work: u64,
    pub(super) error: Option<(i64, Error)>,
}

/// What the formula gives at one n.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    /// The true value, which is given if it fits a word.
    Right(Option<i64>),
    Wrong,
}

impl Scanner {
    pub(super) fn new(program: &Program) -> Result<Self> {
        let (balls, constants) = Balls::new(program)?;
        Ok(Self { plan: Plan::new(program, &constants), balls })
    }

    /// The wrong ones of `count` n, which `nth` gives in ascending order. With `first_only`, at most one.
    pub(super) fn scan(
        &self,
        program: &Program,
        count: usize,
        nth: impl Fn(usize) -> i64,
        first_only: bool,
    ) -> Scanned {
        if let Err(error) = context::check() {
            return Scanned { wrong: Vec::new(), work: 0, error: Some((nth(0), error)) };
        }
        let (mut block, mut wrong) = (Block::new(self, program), Vec::new());
        for start in (0..count).step_by(BLOCK) {
            let length = BLOCK.min(count - start);
            match block.evaluate(length, |index| nth(start + index)) {
                RIGHT => continue,
                WRONG if !first_only => {
                    block.append_wrong(length, &mut wrong);
                    continue;
                }
                _ => {}
            }
            for index in 0..length {
                if block.verdicts[index] == RIGHT {
                    continue;
                }
                let n = block.ns[index];
                match block.verdict(index) {
                    Ok(Verdict::Right(_)) => {}
                    Ok(Verdict::Wrong) if first_only => {
                        return Scanned { wrong: vec![n], work: block.work, error: None };
                    }
                    Ok(Verdict::Wrong) => wrong.push(n),
                    Err(error) => return Scanned { wrong, work: block.work, error: Some((n, error)) },
                }
            }
        }
        Scanned { wrong, work: block.work, error: None }
    }

    /// Calls `visit` on each of `ns` in turn, until it returns false or one cannot be evaluated. Returns the work.
    pub(super) fn visit(
        &self,
        program: &Program,
        ns: &[i64],
        mut visit: impl FnMut(i64, Verdict) -> bool,
    ) -> u64 {
        let mut block = Block::new(self, program);
        ns.chunks(BLOCK).all(|ns| {
            block.evaluate(ns.len(), |index| ns[index]);
            (0..ns.len()).all(|index| block.verdict(index).is_ok_and(|verdict| visit(ns[index], verdict)))
        });
        block.work
    }
}

/// One thread's evaluation of one block of n after another.
struct Block<'a> {
    scanner: &'a Scanner,
    program: &'a Program,
    ns: [i64; BLOCK],
    verdicts: [u64; BLOCK],
    columns: Vec<Column>,
    balls: Vec<Known>,
    work: u64,
}

impl<'a> Block<'a> {
    fn new(scanner: &'a Scanner, program: &'a Program) -> Self {
        let (columns, balls) = (scanner.plan.columns(), scanner.balls.constants.clone());
        Self { scanner, program, ns: [0; BLOCK], verdicts: [RIGHT; BLOCK], columns, balls, work: 0 }
    }

    /// Evaluates the next `length` n in doubles, as [`Plan::run`] does.
    fn evaluate(&mut self, length: usize, nth: impl Fn(usize) -> i64) -> u64 {
        self.ns[..length].iter_mut().enumerate().for_each(|(index, n)| *n = nth(index));
        self.work += length as u64;
        self.scanner.plan.run(&self.ns, &mut self.columns, &mut self.verdicts)
    }

    /// Appends the n that doubles show to be wrong. It does not branch, since those may be any half of them.
    fn append_wrong(&self, length: usize, wrong: &mut Vec<i64>) {
        let (mut found, mut count) = ([0; BLOCK], 0);
        for (&n, &verdict) in self.ns[..length].iter().zip(&self.verdicts) {
            found[count % BLOCK] = n;
            count += usize::from(verdict == WRONG);
        }
        wrong.extend_from_slice(&found[..count]);
    }

    fn verdict(&mut self, index: usize) -> Result<Verdict> {
        let (Scanner { plan, .. }, program, n) = (self.scanner, self.program, self.ns[index]);
        match self.verdicts[index] {
            RIGHT => return Ok(Verdict::Right(self.columns[plan.exact].integer(index))),
            WRONG => return Ok(Verdict::Wrong),
            _ => {}
        }
        let mut side = |side: usize, column: usize| match self.columns[column].integer(index) {
            Some(value) => Known::Whole(value.into()),
            None => {
                self.work += BALL_WORK;
                self.scanner.balls.evaluate(program, side, n, &mut self.balls)
            }
        };
        match (side(0, plan.exact), side(1, plan.computed)) {
            (Known::Whole(exact), Known::Whole(computed)) if exact == computed => {
                Ok(Verdict::Right(exact.try_into().ok()))
            }
            (Known::Whole(_), Known::Whole(_) | Known::Faulty) => Ok(Verdict::Wrong),
            sides => {
                self.work += EXACT_WORK;
                let [exact, computed] = <[Known; 2]>::from(sides)
                    .map(|side| if let Known::Whole(value) = side { Some(value) } else { None });
                exactly(program, n, exact, computed)
            }
        }
    }
}

/// Evaluates in real numbers the sides that are not yet known.
fn exactly(program: &Program, n: i64, exact: Option<i128>, computed: Option<i128>) -> Result<Verdict> {
    context::check()?;
    let exact = exact.map_or_else(|| program.exact_at(&n.into()), |value| Ok(value.into()))?;
    let computed = computed
        .map_or_else(|| program.computed_at(&n.into()), |value| Ok(Computed::Finite(Int::from(value))))?;
    Ok(if computed.is(&exact) { Verdict::Right(exact.to_i64()) } else { Verdict::Wrong })
}
