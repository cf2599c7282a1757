//! Recognises a linear recurrence with constant coefficients, and jumps to its far terms.
//!
//! Let f(n) = Σ c_i·f(n − i) + g(n) from some n on, where g is a sum of terms p(n)·b^n. The shift operator x then
//! has P(x)·f = 0, with P = (x^k − Σ c_i·x^(k−i))·Π (x − b)^(deg p + 1). So if x^m = Σ r_j·x^j modulo P, then
//! f(s + m) = Σ r_j·f(s + j), and x^m takes one squaring for each bit of m (Fiduccia).

use std::collections::BTreeMap;

use super::code::Orders;
use super::constant::Constants;
use super::machine::Machine;
use super::memo::Memo;
use crate::expr::Value;
use crate::expr::builtins::Builtin;
use crate::expr::tree::{Connective, FunctionId, Kind, NodeId, Tree, Variable};
use crate::limits::MaxDigits;
use crate::{Int, Result, context, parallel};

/// The highest degree of P.
const MOST_ORDER: usize = 128;
/// A term is far if it is this many steps past those that the conditions single out.
const FAR: i64 = 2000;

#[derive(Clone, Debug)]
pub(super) struct Recurrence {
    /// The recurrence holds at every n from here on.
    start: i64,
    /// x^d is Σ `reduction[j]`·x^j modulo P, where d is its length.
    reduction: Vec<Int>,
    /// The terms are reduced modulo this positive number.
    modulus: Option<Int>,
}

/// Σ c_i·f(n − i) + g(n).
#[derive(Default)]
struct Combination {
    /// c_i by i.
    lags: BTreeMap<usize, Int>,
    /// For each base b in g, a bound on the degree of its polynomial.
    degrees: BTreeMap<Int, usize>,
}

struct Reader<'a, 'c> {
    tree: &'a Tree,
    function: FunctionId,
    constants: &'a mut Constants<'c>,
    /// The conditions that were read keep their truth from here on.
    start: i64,
}

impl Recurrence {
    /// The recurrence of a pure `function` of one argument, if it has one.
    pub fn of(tree: &Tree, function: FunctionId, constants: &mut Constants) -> Option<Self> {
        let mut reader =
            Reader { tree, function: (tree[function].arity == 1).then_some(function)?, constants, start: 0 };
        let (mut general, mut modulus) = (reader.general_case(tree[function].body)?, None);
        if let Kind::Apply(Builtin::Mod, ref sides) = tree[general].kind {
            (general, modulus) = (sides[0], Some(reader.integer(sides[1]).filter(|modulus| *modulus > 0)?));
        }
        let Combination { lags, degrees } = reader.combination(general, modulus.is_some())?;
        let order = *lags.keys().last()?;
        let mut polynomial: Vec<Int> =
            (1..=order).rev().map(|lag| lags.get(&lag).map_or(Int::ZERO, |c| -c)).chain([1.into()]).collect();
        for (base, degree) in degrees {
            for _ in 0..=Some(degree).filter(|degree| polynomial.len() + degree <= MOST_ORDER)? {
                polynomial.insert(0, Int::ZERO);
                (0..polynomial.len() - 1)
                    .for_each(|j| polynomial[j] = &polynomial[j] - &polynomial[j + 1] * &base);
            }
        }
        polynomial.pop();
        Some(Self { start: reader.start, reduction: polynomial.into_iter().map(|c| -c).collect(), modulus })
    }

    /// Drops a value that the term at `n` was the last to need. It is one jump away if it is asked for again.
    pub fn forget_before(&self, n: &Value, memo: &mut Memo) {
        const KEPT: i64 = 2 * MOST_ORDER as i64;
        if let Some(n) = n.word().filter(|&n| n > self.start + FAR + KEPT && self.modulus.is_none()) {
            memo.forget(&(n - KEPT).into());
        }
    }

    /// x^`exponent` modulo P.
    fn power(&self, exponent: &Int) -> Result<Vec<Int>> {
        let (order, limit) = (self.reduction.len(), context::max_digits());
        let size = |power: &[Int]| power.iter().map(Int::log10).fold(0.0, f64::max);
        let mut power = vec![Int::ZERO; order];
        power[0] = 1.into();
        for bit in (0..exponent.bits()).rev() {
            context::check()?;
            let (before, shift) = (size(&power), usize::from(exponent.bit(bit)));
            let pairs = (0..order).flat_map(|i| (i..order).map(move |j| (i, j)));
            let products = parallel::map(before > 5000.0, pairs.clone(), |(i, j)| {
                if i == j { power[i].square() } else { &power[i] * &power[j] * 2 }
            });
            let mut square = vec![Int::ZERO; 2 * order];
            pairs.zip(products).for_each(|((i, j), product)| square[i + j + shift] += product);
            for low in (0..order).rev() {
                let top = square.pop().expect("the square is longer than the order");
                square[low..].iter_mut().zip(&self.reduction).for_each(|(c, factor)| *c += &top * factor);
            }
            let reduced = |c: Int| {
                if let Some(modulus) = &self.modulus { c.floor_mod(modulus) } else { c.for_printing() }
            };
            power = square.into_iter().map(reduced).collect();
            // Once the length doubles with each squaring, it shows how long the last power will be.
            let after = size(&power);
            let doubles = self.modulus.is_none() && before > 5000.0 && after > 1.9 * before;
            limit.check_estimate(if doubles {
                after * 0.9 * 2f64.powi(bit.min(2000) as i32)
            } else {
                after * 0.9
            })?;
        }
        Ok(power)
    }
}

impl Reader<'_, '_> {
    fn integer(&mut self, node: NodeId) -> Option<Int> {
        self.constants.known(node)?.real().ok()?.as_int().cloned()
    }

    /// c, if `node` is n + c.
    fn shift(&mut self, node: NodeId) -> Option<i64> {
        let short =
            |this: &mut Self, node| this.integer(node)?.to_i64().filter(|word| word.unsigned_abs() < 1 << 20);
        match self.tree[node].kind {
            Kind::Variable(Variable::Local(0)) => Some(0),
            Kind::Apply(Builtin::Add, ref terms) => Some(self.shift(terms[0])? + short(self, terms[1])?),
            Kind::Apply(Builtin::Sub, ref terms) => Some(self.shift(terms[0])? - short(self, terms[1])?),
            _ => None,
        }
    }

    /// The truth that `node` has for all large n.
    fn eventually(&mut self, node: NodeId) -> Option<bool> {
        match self.tree[node].kind {
            Kind::Apply(Builtin::Not, ref arguments) => self.eventually(arguments[0]).map(|truth| !truth),
            Kind::Connective(Connective::And, left, right) => {
                Some(self.eventually(left)? && self.eventually(right)?)
            }
            Kind::Connective(Connective::Or, left, right) => {
                Some(self.eventually(left)? || self.eventually(right)?)
            }
            Kind::Apply(builtin, ref sides) if Orders::of(builtin).is_some() => {
                let side = usize::from(self.integer(sides[0]).is_some());
                let bound =
                    self.integer(sides[1 - side])?.to_i64().filter(|bound| bound.unsigned_abs() < 1 << 20)?;
                self.start = self.start.max(bound - self.shift(sides[side])? + 1);
                Some(Orders::of(builtin)?.accepts(1.cmp(&(2 * side))))
            }
            _ => {
                self.start = self.start.max(1 - self.shift(node)?);
                Some(true)
            }
        }
    }

    /// The node that gives the value of `node` for all large n.
    fn general_case(&mut self, node: NodeId) -> Option<NodeId> {
        match self.tree[node].kind {
            Kind::If { condition, then, otherwise } => {
                let arm = if self.eventually(condition)? { then } else { otherwise };
                self.general_case(arm)
            }
            Kind::Return(value) => self.general_case(value),
            Kind::Sequence(ref statements) if !statements.is_empty() => {
                // What comes before the last statement must do nothing, as `if(n < 2, return(n))` does.
                let (&last, before) = statements.split_last()?;
                for &statement in before {
                    let Kind::If { condition, otherwise, .. } = self.tree[statement].kind else {
                        return None;
                    };
                    (!self.eventually(condition)? && self.constants.known(otherwise).is_some())
                        .then_some(())?;
                }
                self.general_case(last)
            }
            _ => Some(node),
        }
    }

    fn combination(&mut self, node: NodeId, is_modular: bool) -> Option<Combination> {
        let forcing = |base: Int, degree| {
            Some(Combination { degrees: [(base, degree)].into(), ..Combination::default() })
        };
        if let Some(constant) = self.constants.known(node) {
            return constant
                .real()
                .ok()
                .filter(|real| !is_modular || real.as_int().is_some())
                .and_then(|_| forcing(1.into(), 0));
        }
        let (builtin, arguments) = match self.tree[node].kind {
            Kind::Variable(Variable::Local(0)) => return forcing(1.into(), 1),
            Kind::Call(function, ref arguments) if function == self.function => {
                let lag = usize::try_from(-self.shift(arguments[0])?)
                    .ok()
                    .filter(|lag| (1..=MOST_ORDER).contains(lag))?;
                return Some(Combination { lags: [(lag, 1.into())].into(), ..Combination::default() });
            }
            Kind::Apply(builtin, ref arguments) => (builtin, arguments),
            _ => return None,
        };
        let (left, right) = (*arguments.first()?, *arguments.last()?);
        let part = |this: &mut Self, node| this.combination(node, is_modular);
        match (builtin, self.integer(left), self.integer(right)) {
            (Builtin::Add, ..) => Some(part(self, left)?.plus(part(self, right)?)),
            (Builtin::Sub, ..) => Some(part(self, left)?.plus(part(self, right)?.times(&(-1).into()))),
            (Builtin::Neg, ..) => Some(part(self, left)?.times(&(-1).into())),
            (Builtin::Mul, Some(factor), _) => Some(part(self, right)?.times(&factor)),
            (Builtin::Mul, _, Some(factor)) => Some(part(self, left)?.times(&factor)),
            (Builtin::Mul, ..) => part(self, left)?.product(&part(self, right)?),
            (Builtin::Div, _, Some(divisor)) if !divisor.is_zero() && !is_modular => {
                part(self, left).filter(|part| part.lags.is_empty())
            }
            (Builtin::Pow, Some(base), _) if !base.is_zero() => {
                self.start = self.start.max(-self.shift(right)?);
                forcing(base, 0)
            }
            (Builtin::Pow, _, Some(exponent)) if exponent > 0 && exponent <= 16 => {
                let base = part(self, left)?;
                (0..exponent.to_i64()?).try_fold(forcing(1.into(), 0)?, |power, _| power.product(&base))
            }
            _ => None,
        }
    }
}

impl Combination {
    fn plus(mut self, other: Self) -> Self {
        other.lags.into_iter().for_each(|(lag, c)| *self.lags.entry(lag).or_default() += c);
        other.degrees.into_iter().for_each(|(base, degree)| self.raise(base, degree));
        self
    }

    fn raise(&mut self, base: Int, degree: usize) {
        let known = self.degrees.entry(base).or_default();
        *known = degree.max(*known);
    }

    fn times(mut self, factor: &Int) -> Self {
        self.lags.values_mut().for_each(|c| *c = &*c * factor);
        self
    }

    /// The product of two forcing terms.
    fn product(&self, other: &Self) -> Option<Self> {
        let is_short = self.degrees.len() * other.degrees.len() <= MOST_ORDER;
        let mut product = (self.lags.is_empty() && other.lags.is_empty() && is_short).then(Self::default)?;
        for (base, degree) in &self.degrees {
            other.degrees.iter().for_each(|(other_base, other_degree)| {
                product.raise(base * other_base, degree.saturating_add(*other_degree).min(MOST_ORDER))
            });
        }
        Some(product)
    }
}

impl Machine {
    /// The term at `n` by powering, if it is far and the terms just before it are not known.
    #[inline(never)]
    pub(super) fn jump(
        &mut self,
        tree: &Tree,
        routine: u32,
        recurrence: &Recurrence,
        n: Value,
    ) -> Result<Option<Value>> {
        let order = recurrence.reduction.len() as i64;
        if n.word().is_some_and(|n| n < recurrence.start + FAR) {
            return Ok(None);
        }
        let Some(index) = n.real().ok().and_then(|n| n.as_int().cloned()).filter(|n| !n.is_negative()) else {
            return Ok(None);
        };
        if (1..=order).any(|lag| self.memos[routine as usize].has((&index - lag).into())) {
            return Ok(None);
        }
        let mut stepper = self.fork();
        (stepper.may_jump, stepper.max_value_digits) = (false, None);
        let first = |j: i64| {
            stepper.call_routine(tree, routine, &[(recurrence.start + j).into()], &mut std::io::sink())
        };
        // Some near terms may be undefined although this one is not, and only integers can be reduced.
        let Ok(firsts) = (0..order).map(first).collect::<Result<Vec<_>>>() else {
            return context::check().map(|()| None);
        };
        if recurrence.modulus.is_some() && firsts.iter().any(|first| first.int().is_err()) {
            return Ok(None);
        }
        let mut term = Value::ZERO;
        for (factor, first) in recurrence.power(&(index - recurrence.start))?.into_iter().zip(firsts) {
            term = context::with_max_digits(MaxDigits::CEILING, || {
                Builtin::Add.apply(&[term, Builtin::Mul.apply(&[factor.into(), first])?])
            })?;
        }
        if let Some(modulus) = &recurrence.modulus {
            term = term.int()?.floor_mod(modulus).into();
        }
        term.check()?;
        self.memos[routine as usize].insert(&[n], &term);
        Ok(Some(term))
    }
}
