//! Reals that are not surds: a graph of the operations that made them.
//!
//! A chain of operations can be as long as its input, so nothing here recurses, not even `drop`. Each node gets a
//! [`FloatBall`] when it is made, so most questions about a long chain take constant time.

mod display;
mod evaluate;
mod height;
mod refine;
mod zero;

use std::f64::consts::{LN_10, LOG10_E};
use std::sync::{Arc, Mutex, OnceLock};

pub(super) use height::Height;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub(super) use zero::{Function, Zero};

use super::{Surd, log10_of_sum};
use crate::ball::{Ball, Constant, FloatBall, MAX_EXPONENT};
use crate::limits::MaxDigits;
use crate::{Error, Rational, Result, context};

/// A node with its allocation, its ball and its place in a list of steps.
const NODE_BYTES: u64 = 300;

/// An operation on numbers that it is defined for. A divisor or the base of a power is not zero, and a radicand or
/// the argument of a logarithm is positive.
pub(super) enum Operation {
    Exact(Arc<Surd>),
    Constant(Constant),
    /// 2·cos(πr), which is an algebraic integer.
    TwiceCos(Box<Rational>),
    Zero(Box<Zero>),
    /// What a message calls it, and a ball around it for each precision.
    Approximated(&'static str, Box<dyn Fn(i64) -> Option<Ball> + Send + Sync>),
    Neg,
    Add,
    Sub,
    Mul,
    Div,
    Pow(u64),
    Root(u64),
    Exp,
    Ln,
    Sin,
    Cos,
    Atan,
    /// The first operand, which is the function of this name at the second. The name is only for printing.
    Named(&'static str),
}

pub(super) struct Node {
    operation: Operation,
    operands: SmallVec<[Arc<Node>; 2]>,
    estimate: FloatBall,
    /// About the base-10 logarithm of an upper bound on the absolute value. Only limits depend on it.
    magnitude: f64,
    /// About how many digits the longest exact operand has, at any depth.
    longest: f64,
    /// About how much memory it holds with its operands. Of two operands, one is taken to be mostly shared.
    bytes: u64,
    /// The most transcendental functions that are applied to one another in it.
    nesting: u32,
    /// An [`Operation::Exact`] that the node has been proved to equal.
    proved: OnceLock<Operation>,
    /// The finest ball so far, with the precision that gave it. The lock is never held during arithmetic.
    cache: Mutex<Option<(i64, Arc<Ball>)>>,
}

/// A node in the list of [`Node::steps`], where its operands come earlier.
pub(super) struct Step<'a> {
    pub node: &'a Node,
    pub operation: &'a Operation,
    pub operands: SmallVec<[usize; 2]>,
}

impl Node {
    pub(super) fn exact(surd: Arc<Surd>) -> Arc<Self> {
        let magnitude = surd.log10_of_numerator() - surd.parts()[3].log10();
        Arc::new(Self::with_magnitude(Operation::Exact(surd), [], magnitude))
    }

    pub(super) fn rational(value: Rational) -> Arc<Self> {
        Self::exact(Arc::new(Surd::rational(value)))
    }

    /// A node whose size needs no check: it is no larger than an operand, or it is used only for balls.
    pub(super) fn unchecked<const N: usize>(operation: Operation, operands: [Arc<Self>; N]) -> Arc<Self> {
        let magnitude = operands.first().map_or(1.0, |x| x.magnitude);
        Arc::new(Self::with_magnitude(operation, operands, magnitude))
    }

    /// A node whose value is neither too large nor too small to compute with.
    pub(super) fn new<const N: usize>(operation: Operation, operands: [Arc<Self>; N]) -> Result<Arc<Self>> {
        let mut node = Self::with_magnitude(operation, operands, f64::INFINITY);
        if node.bytes > 1 << 20 {
            context::check_memory(node.bytes, "a real number that is made in so many steps")?;
        }
        if node.magnitude.is_infinite() {
            node.magnitude = node.magnitude_from_operands()?;
        }
        if node.magnitude < -MAX_EXPONENT {
            return Err(Error::limit("a number would be closer to zero than 10^-(10^13)"));
        } else if node.magnitude > MaxDigits::CEILING.get() as f64 {
            // The bound for a long chain of sums and products can be far too high.
            if matches!(node.operation, Operation::Add | Operation::Sub | Operation::Mul | Operation::Div) {
                node.magnitude = node.log10()?.max(0.0);
            }
            MaxDigits::CEILING.check_estimate(node.magnitude)?;
        }
        Ok(Arc::new(node))
    }

    /// The `magnitude` is used if the estimate gives none.
    fn with_magnitude<const N: usize>(
        operation: Operation,
        operands: [Arc<Self>; N],
        magnitude: f64,
    ) -> Self {
        let estimate = operation.estimate(|index| operands[index].estimate);
        let magnitude =
            if (1e-100..1e100).contains(&estimate.upper()) { estimate.upper().log10() } else { magnitude };
        let own = if let Operation::Exact(surd) = &operation { surd.digits() } else { 0.0 };
        let longest = operands.iter().fold(own, |longest, x| longest.max(x.longest));
        let sizes = || operands.iter().map(|x| x.bytes);
        let shared = sizes().min().filter(|_| N > 1).map_or(0, |least| least.min(4 * NODE_BYTES));
        let bytes = NODE_BYTES + own as u64 + sizes().max().unwrap_or(0) + shared;
        let is_function = matches!(
            operation,
            Operation::Exp | Operation::Ln | Operation::Sin | Operation::Cos | Operation::Atan
        );
        let nesting =
            operands.iter().map(|x| x.nesting).max().unwrap_or(0).saturating_add(is_function.into());
        let (operands, proved, cache) = (operands.into_iter().collect(), OnceLock::new(), Mutex::default());
        Self { operation, operands, estimate, magnitude, longest, bytes, nesting, proved, cache }
    }

    fn magnitude_from_operands(&self) -> Result<f64> {
        let x = |index: usize| &self.operands[index];
        Ok(match self.operation {
            Operation::Exact(_) | Operation::Constant(_) | Operation::TwiceCos(_) | Operation::Cos => 1.0,
            Operation::Zero(_) => self.log10()?,
            Operation::Approximated(name, ref ball) => {
                let failure = || {
                    context::check()
                        .err()
                        .unwrap_or_else(|| Error::undecided(format!("no digits of {name} were found")))
                };
                ball(20).ok_or_else(failure)?.upper().log10().max(-1e6)
            }
            Operation::Neg | Operation::Named(_) => x(0).magnitude,
            Operation::Add | Operation::Sub => log10_of_sum(x(0).magnitude, x(1).magnitude),
            Operation::Mul => x(0).magnitude + x(1).magnitude,
            Operation::Div => x(0).magnitude - x(1).log10()?,
            Operation::Pow(k) => k as f64 * x(0).log10()?,
            Operation::Root(k) => x(0).magnitude / k as f64,
            Operation::Exp => x(0).log10_of_exp()?,
            Operation::Ln => (x(0).log10()?.abs() * LN_10 + 1.0).log10(),
            Operation::Sin | Operation::Atan => x(0).magnitude.min(0.2),
        })
    }

    /// About the base-10 logarithm of eˣ.
    pub(super) fn log10_of_exp(&self) -> Result<f64> {
        let (mid, _, radius) = self.estimate.parts();
        let x = if radius < 0.1 {
            mid
        } else {
            self.enclose(|ball| {
                (ball.radius().exponent() < -1 || ball.has_digits(17)).then(|| ball.to_f64())
            })?
        };
        Ok(x * LOG10_E)
    }

    pub(super) fn magnitude(&self) -> f64 {
        self.magnitude
    }

    pub(super) fn nesting(&self) -> u32 {
        self.nesting
    }

    pub(super) fn longest(&self) -> f64 {
        self.longest
    }

    pub(super) fn estimate(&self) -> FloatBall {
        self.estimate
    }

    pub(super) fn is_constant(&self, constant: Constant) -> bool {
        matches!(self.operation, Operation::Constant(own) if own == constant)
    }

    /// The surd that the node is, or has been proved to equal.
    pub(super) fn exact_value(&self) -> Option<&Arc<Surd>> {
        if let Operation::Exact(surd) = self.definition().0 { Some(surd) } else { None }
    }

    /// Records a proved value, so that no later question looks at the operands again.
    pub(super) fn set_exact_value(&self, surd: Arc<Surd>) {
        self.proved.get_or_init(|| Operation::Exact(surd));
    }

    /// The simplest known way to compute the node.
    fn definition(&self) -> (&Operation, &[Arc<Self>]) {
        match (self.proved.get(), &self.operation) {
            (Some(exact), _) => (exact, &[]),
            (None, named @ Operation::Named(_)) => (named, &self.operands[..1]),
            (None, operation) => (operation, &self.operands),
        }
    }

    /// Every node that this one is computed from, once each, with this one last.
    pub(super) fn steps(&self) -> Vec<Step<'_>> {
        let (mut steps, mut results) = (Vec::new(), Vec::new());
        let mut shared = FxHashMap::<*const Self, usize>::default();
        // Each entry is a node, whether another may refer to it, and its definition once the operands are listed.
        let mut pending = vec![(self, false, None)];
        while let Some((node, is_shared, listed)) = pending.pop() {
            if let Some((operation, count)) = listed {
                let operands = results.drain(results.len() - count..).collect();
                if is_shared {
                    shared.insert(node, steps.len());
                }
                results.push(steps.len());
                steps.push(Step { node, operation, operands });
            } else if let Some(&index) = shared.get(&std::ptr::from_ref(node)) {
                results.push(index);
            } else {
                let (operation, operands) = node.definition();
                pending.push((node, is_shared, Some((operation, operands.len()))));
                pending.extend(operands.iter().rev().map(|x| (&**x, Arc::strong_count(x) > 1, None)));
            }
        }
        steps
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        while let Some(operand) = self.operands.pop() {
            if let Some(mut node) = Arc::into_inner(operand) {
                self.operands.append(&mut node.operands);
            }
        }
    }
}
