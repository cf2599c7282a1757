//! Recognises a linear recurrence with constant coefficients, and jumps to its far terms.
//!
//! Let f(n) = Σ c_i·f(n − i) + g(n) from some n on, where g is a sum of terms p(n)·b^n. The shift operator x then
//! has P(x)·f = 0, with P = (x^k − Σ c_i·x^(k−i))·Π (x − b)^(deg p + 1). So if x^m = Σ r_j·x^j modulo P, then
//! f(s + m) = Σ r_j·f(s + j), and x^m takes one squaring for each bit of m (Fiduccia).

use std::collections::BTreeMap;

use super::builtins::cheaply;
use super::effects::Effects;
use super::graph::{Graph, Id, Lowering, Mode, Op};
use super::tree::{FunctionId, Tree};
use super::{Builtin, Value};
use crate::linear::Linear;
use crate::{Error, Int, Result, context, parallel};

/// The highest degree of P.
pub(super) const MOST_ORDER: usize = 128;

#[derive(Clone, Debug)]
pub(super) struct Recurrence {
    /// The recurrence holds at every n from here on.
    pub start: i64,
    /// x^d is Σ `reduction[j]`·x^j modulo P, where d is its length.
    reduction: Vec<Int>,
    /// The terms are reduced modulo this positive number.
    pub modulus: Option<Value>,
}

/// For each base b in g, a bound on the degree of its polynomial.
type Degrees = BTreeMap<Int, usize>;

/// Reads a graph for all large n.
struct Reader {
    graph: Graph,
    n: Id,
    function: FunctionId,
    /// The conditions that were read keep their truth from here on.
    start: i64,
    /// Whether every part has to be an integer.
    is_modular: bool,
    /// How many more nodes may be read. One that is used many times is read each time.
    budget: usize,
}

impl Recurrence {
    /// The recurrence of a pure `function` of one argument, if it has one.
    pub fn of(tree: &Tree, effects: &Effects, function: FunctionId) -> Option<Self> {
        let mut lowering = Lowering::new(tree, effects, Mode::Quick, |what| Error::domain(what));
        let n = (tree[function].inputs() == 1).then(|| lowering.graph.variable())?;
        let root = cheaply(|| lowering.function(function, &[n])).ok()?;
        let mut reader =
            Reader { graph: lowering.graph, n, function, start: 0, is_modular: false, budget: 1000 };
        let (lags, degrees, modulus) =
            parallel::with_stack(reader.graph.len(), || Ok(reader.recurrence(root))).ok()??;
        let order = *lags.terms.keys().last()?;
        let mut polynomial: Vec<Int> =
            (1..=order).rev().map(|lag| -lags.coefficient(lag)).chain([1.into()]).collect();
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

    pub fn order(&self) -> usize {
        self.reduction.len()
    }

    /// x^`exponent` modulo P.
    pub fn power(&self, exponent: &Int) -> Result<Vec<Int>> {
        let (order, limit) = (self.reduction.len(), context::max_digits());
        let modulus = self.modulus.as_ref().and_then(Value::as_int);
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
                if let Some(modulus) = &modulus { c.floor_mod(modulus) } else { c.for_printing() }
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

impl Reader {
    /// c_i by i, g, and the modulus.
    fn recurrence(&mut self, root: Id) -> Option<(Linear<usize>, Degrees, Option<Value>)> {
        let (mut general, mut modulus) = (self.general_case(root)?, None);
        if let (Op::Apply(Builtin::Mod | Builtin::Remainder), &[x, y]) =
            (self.graph[general].op, &self.graph[general].operands[..])
        {
            let size = Value::number(
                self.integer(y).filter(|modulus| *modulus > 0)?.into(),
                self.graph.may_be_float(y),
            );
            (general, modulus, self.is_modular) = (x, Some(size), true);
        }
        let (lags, degrees) = self.combination(general)?;
        while let Some(part) = self.graph.cancelled.pop() {
            self.has_value(part).then_some(())?;
        }
        Some((lags, degrees, modulus))
    }

    /// Whether `id` is known to have a value for all large n.
    fn has_value(&mut self, id: Id) -> bool {
        self.combination(id).is_some() || self.eventually(id).is_some()
    }

    fn integer(&mut self, id: Id) -> Option<Int> {
        self.graph.linear(id).as_constant().cloned()
    }

    /// a and b, if `form` is a·n + b and both are short.
    fn line(&self, form: &Linear<Id>) -> Option<(i64, i64)> {
        let short = |number: &Int| number.to_i64().filter(|word| word.unsigned_abs() < 1 << 20);
        form.terms
            .keys()
            .all(|&id| id == self.n)
            .then(|| short(&form.coefficient(self.n)).zip(short(&form.constant)))?
    }

    /// The sign that `form` has for all large n.
    fn final_sign(&mut self, form: &Linear<Id>) -> Option<i64> {
        let (slope, offset) = self.line(form)?;
        if slope != 0 {
            self.start = self.start.max((-offset * slope.signum()).div_euclid(slope.abs()) + 1);
        }
        Some(if slope == 0 { offset } else { slope }.signum())
    }

    /// The truth that `id` has for all large n.
    fn eventually(&mut self, id: Id) -> Option<bool> {
        let id = self.general_case(id)?;
        match (self.graph[id].op, &self.graph[id].operands.clone()[..]) {
            (Op::Apply(comparison), &[x, y]) if comparison.is_comparison() => {
                let difference = self.graph.linear(x) - self.graph.linear(y);
                comparison.apply(&[self.final_sign(&difference)?.into(), 0.into()]).ok()?.is_true().ok()
            }
            (Op::Apply(Builtin::Not), &[x]) => self.eventually(x).map(|truth| !truth),
            (Op::Connective(connective), &[left, right]) => {
                match (self.eventually(left)?, connective.settled()) {
                    (left, (settling, outcome)) if left == settling => Some(outcome),
                    _ => self.eventually(right),
                }
            }
            _ => {
                let form = self.graph.linear(id);
                Some(self.final_sign(&form)? != 0)
            }
        }
    }

    /// The node that gives the value of `id` for all large n.
    fn general_case(&mut self, id: Id) -> Option<Id> {
        self.budget = self.budget.checked_sub(1)?;
        match (self.graph[id].op, &self.graph[id].operands.clone()[..]) {
            (Op::Select, &[condition, then, otherwise]) => {
                let arm = if self.eventually(condition)? { then } else { otherwise };
                self.general_case(arm)
            }
            // What was evaluated on the way must have a value too.
            (Op::After, &[ref others @ .., value]) => {
                let has_values = others.iter().all(|&other| self.has_value(other));
                self.general_case(has_values.then_some(value)?)
            }
            _ => Some(id),
        }
    }

    /// `id` as Σ c_i·f(n − i) + g(n).
    fn combination(&mut self, id: Id) -> Option<(Linear<usize>, Degrees)> {
        let id = self.general_case(id)?;
        let (form, mut lags, mut degrees) = (self.graph.linear(id), Linear::default(), Degrees::new());
        degrees.extend((!form.constant.is_zero()).then(|| (1.into(), 0)));
        for (&part, factor) in &form.terms {
            let (more, forcing) = if part == id { self.term(id)? } else { self.combination(part)? };
            lags = lags + &more * factor;
            forcing.into_iter().for_each(|(base, degree)| raise(&mut degrees, base, degree));
        }
        Some((lags, degrees))
    }

    /// As [`Self::combination`], for a node that is no sum.
    fn term(&mut self, id: Id) -> Option<(Linear<usize>, Degrees)> {
        let forcing = |this: &mut Self, id| {
            this.combination(id).filter(|(lags, _)| lags.is_zero()).map(|(_, degrees)| degrees)
        };
        let degrees = match (self.graph[id].op, &self.graph[id].operands.clone()[..]) {
            (Op::Call(function), &[argument]) if function == self.function => {
                let form = self.graph.linear(argument);
                let lag = self
                    .line(&form)
                    .filter(|&(slope, _)| slope == 1)
                    .and_then(|(_, offset)| usize::try_from(-offset).ok())?;
                return (1..=MOST_ORDER).contains(&lag).then(|| (Linear::of(lag), Degrees::new()));
            }
            (Op::Variable, _) => [(1.into(), 1)].into(),
            (Op::Constant(_), _) if !self.is_modular && self.graph.value(id)?.is_number() => {
                [(1.into(), 0)].into()
            }
            (Op::Apply(Builtin::Mul), &[x, y]) => product(&forcing(self, x)?, &forcing(self, y)?)?,
            (Op::Apply(Builtin::Sqr), &[x]) => forcing(self, x).and_then(|x| product(&x, &x))?,
            (Op::Apply(Builtin::Div), &[x, y]) if !self.is_modular && !self.integer(y)?.is_zero() => {
                forcing(self, x)?
            }
            (Op::Apply(Builtin::Pow | Builtin::RealPow), &[x, y]) => {
                match (self.integer(x), self.graph.linear(y)) {
                    (Some(base), exponent) => {
                        let slope = self
                            .line(&exponent)
                            .map(|(slope, _)| slope)
                            .filter(|slope| (1..=16).contains(slope) && !base.is_zero())?;
                        self.final_sign(&exponent)?;
                        [((1..slope).fold(base.clone(), |power, _| power * &base), 0)].into()
                    }
                    (None, exponent) => {
                        let (base, count) = (
                            forcing(self, x)?,
                            exponent.as_constant()?.to_i64().filter(|count| (1..=16).contains(count))?,
                        );
                        (1..count).try_fold(base.clone(), |power, _| product(&power, &base))?
                    }
                }
            }
            _ => return None,
        };
        Some((Linear::default(), degrees))
    }
}

fn raise(degrees: &mut Degrees, base: Int, degree: usize) {
    let known = degrees.entry(base).or_default();
    *known = degree.max(*known);
}

fn product(left: &Degrees, right: &Degrees) -> Option<Degrees> {
    let mut product = (left.len() * right.len() <= MOST_ORDER).then(Degrees::new)?;
    for (base, degree) in left {
        right
            .iter()
            .for_each(|(other, more)| raise(&mut product, base * other, (degree + more).min(MOST_ORDER)));
    }
    product.keys().all(|base| base.bits() < 1 << 14).then_some(product)
}

/// Whether every call of a pure `function` leads to another.
pub(super) fn never_returns(tree: &Tree, effects: &Effects, function: FunctionId) -> bool {
    let mut lowering = Lowering::new(tree, effects, Mode::AsWritten, |what| Error::domain(what));
    let inputs: Vec<Id> = (0..tree[function].inputs()).map(|_| lowering.graph.variable()).collect();
    let root =
        (!tree[function].defaults.contains(&true)).then(|| cheaply(|| lowering.function(function, &inputs)));
    let (Some(Ok(root)), mut calls) = (root, Vec::<bool>::new()) else { return false };
    for node in (0..=root.0).map(|id| &lowering.graph[Id(id)]) {
        let operand = |position: usize| calls[node.operands[position].0];
        calls.push(match node.op {
            Op::Select => operand(0) || (operand(1) && operand(2)),
            Op::Connective(_) | Op::Written(_) => operand(0),
            op => op == Op::Call(function) || (0..node.operands.len()).any(operand),
        });
    }
    calls[root.0]
}
