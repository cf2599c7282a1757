//! Turns a graph into operations on columns. Both arms of a selection are computed in every lane.

use rustc_hash::FxHashMap;

use super::builder::{Builder, Linear};
use super::weights::Weights;
use super::{BallColumn, BallStep, Column, WordStep};
use crate::Int;
use crate::ball::FloatBall;
use crate::expr::builtins::{Builtin, Quick};
use crate::expr::graph::{Graph, Id, Op};
use crate::real::Real;

/// The most operations of a formula.
const MOST_STEPS: usize = 300;

const NEGATIVE: [bool; 3] = [true, false, false];
const ZERO: [bool; 3] = [false, true, false];
const NOT_ZERO: [bool; 3] = [true, false, true];
const POSITIVE: [bool; 3] = [false, false, true];

/// What is known of a node's values.
#[derive(Clone, Debug)]
pub(super) enum Symbolic {
    Linear(Linear),
    Ball(BallColumn),
}

pub(super) struct Translator {
    graph: Graph,
    /// The nodes from this number on are parts of definitions.
    first_defined: usize,
    pub builder: Builder,
    /// The inputs, and the nodes that are done.
    pub known: FxHashMap<Id, Symbolic>,
    /// The column that rises by 1 from lane to lane, if there are many lanes.
    pub index: Option<Column>,
    /// Whether any value that the program has on the way may be other than an integer.
    pub has_fraction: bool,
}

impl Symbolic {
    pub fn column(column: Column) -> Self {
        Self::Linear(Linear::of(column))
    }

    fn constant(constant: impl Into<Real>) -> Self {
        Self::Linear(Linear::constant(constant.into()))
    }

    fn linear(&self) -> Option<&Linear> {
        if let Self::Linear(form) = self { Some(form) } else { None }
    }

    fn known(&self) -> Option<&Real> {
        self.linear()?.as_constant()
    }

    fn is_integral(&self) -> bool {
        self.linear().is_some_and(Linear::is_integral)
    }
}

impl Translator {
    pub fn new(graph: Graph) -> Self {
        Self {
            first_defined: graph.len(),
            graph,
            builder: Builder::default(),
            known: FxHashMap::default(),
            index: None,
            has_fraction: false,
        }
    }

    pub fn node(&mut self, id: Id) -> Option<Symbolic> {
        if let Some(known) = self.known.get(&id) {
            return Some(known.clone());
        }
        let operands = self.graph[id].operands.clone();
        let value = match self.graph[id].op {
            Op::Constant(_) => Symbolic::constant(self.graph.value(id)?.to_real().ok()?),
            Op::Apply(builtin) => {
                let operands =
                    operands.iter().map(|&operand| self.node(operand)).collect::<Option<Vec<_>>>()?;
                self.apply(id, builtin, &operands)?
            }
            Op::Select => self.select(operands[0], operands[1], operands[2])?,
            Op::Connective(_) => self.defined(id)?,
            Op::After => operands.iter().try_fold(None, |_, &operand| self.node(operand).map(Some))??,
            Op::Variable
            | Op::Fail(_)
            | Op::Quantifier { .. }
            | Op::Sum
            | Op::Least
            | Op::Call(_)
            | Op::Closure(_)
            | Op::Round(_)
            | Op::Written(_) => return None,
        };
        self.has_fraction |= id.0 < self.first_defined && !value.is_integral();
        (self.builder.steps.len() <= MOST_STEPS).then(|| self.known.entry(id).or_insert(value).clone())
    }

    fn defined(&mut self, id: Id) -> Option<Symbolic> {
        let definition = self.graph.definition(id)?;
        self.node(definition)
    }

    fn apply(&mut self, id: Id, builtin: Builtin, operands: &[Symbolic]) -> Option<Symbolic> {
        use Builtin::*;
        let (x, y, are_integral) =
            (operands.first()?, operands.last()?, operands.iter().all(Symbolic::is_integral));
        match builtin {
            Add => self.sum(x, y),
            Sub => self.difference(x, y),
            Neg => self.product(x, &Symbolic::constant(-1)),
            Mul => self.product(x, y),
            Div => match x.linear().zip(y.known()) {
                Some((x, y)) => x.over(y).map(Symbolic::Linear),
                None => self.of_balls(|x, y| x / y, x, y),
            },
            Pow => self.power(x, y),
            Root => {
                let degree = y.known()?.as_int()?.to_u64()?.try_into().ok().filter(|&degree| degree > 0)?;
                let step = BallStep::Root(self.ball(x)?, degree);
                Some(Symbolic::Ball(self.builder.ball(step)))
            }
            Floor => self.floor(x),
            Whole => self.whole(x).map(Symbolic::Linear),
            Not => self.test(x, ZERO),
            Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual => {
                let Some(Quick::Words(compare)) = builtin.quick(2) else { return None };
                let difference = self.difference(x, y)?;
                self.test(&difference, [-1, 0, 1].map(|sign| compare(sign, 0) == Some(1)))
            }
            Truncate if x.linear().is_none_or(|form| form.denominator().is_none()) => {
                self.of_ball(FloatBall::truncate, x)
            }
            Sign if !are_integral => self.of_ball(|x| Some(x.sign()? as i64), x),
            Abs if !are_integral => self.of_balls(|x, _| x.abs(), x, x),
            Min | Max if operands.len() == 2 && !are_integral => {
                self.of_balls(if builtin == Min { FloatBall::min } else { FloatBall::max }, x, y)
            }
            Weight
                if self.index.zip(x.linear()).is_some_and(|(index, form)| {
                    form.is_integral()
                        && form.terms.len() == 1
                        && form.coefficient(index).as_int().is_some_and(|slope| *slope == 1)
                }) =>
            {
                let step = WordStep::Weights(Weights::around(x.linear()?.constant.as_int()?)?, self.index?);
                Some(Symbolic::column(self.builder.word(step)))
            }
            // On integers these take one instruction, and their definitions take several.
            Abs | Sign | Min | Max | ShiftLeft | ShiftRight
                if are_integral && operands.len() <= 2 && !self.graph.may_be_float(id) =>
            {
                self.by_table(builtin, operands)
            }
            _ if self.graph.divides_by_variable(id)
                && are_integral
                && !self.graph.may_be_float(id)
                && builtin != RoundDiv =>
            {
                self.by_table(builtin, operands)
            }
            _ => match self.graph.definition(id) {
                Some(definition) => self.node(definition),
                None => self.by_table(builtin, operands),
            },
        }
    }

    /// Runs a built-in as its entry in the table says.
    fn by_table(&mut self, builtin: Builtin, operands: &[Symbolic]) -> Option<Symbolic> {
        let step = match builtin.quick(operands.len())? {
            Quick::Word(f) => WordStep::Unary(f, self.integer(&operands[0])?),
            Quick::Words(f) => WordStep::Binary(f, self.integer(&operands[0])?, self.integer(&operands[1])?),
            Quick::Ball(f) => {
                let step = BallStep::Unary(f, self.ball(&operands[0])?);
                return Some(Symbolic::Ball(self.builder.ball(step)));
            }
        };
        self.builder.in_words.push(builtin);
        Some(Symbolic::column(self.builder.word(step)))
    }

    fn sum(&mut self, x: &Symbolic, y: &Symbolic) -> Option<Symbolic> {
        match x.linear().zip(y.linear()) {
            Some((x, y)) => x.clone().plus(y).map(Symbolic::Linear),
            None => self.of_balls(|x, y| x + y, x, y),
        }
    }

    fn difference(&mut self, x: &Symbolic, y: &Symbolic) -> Option<Symbolic> {
        let negative = self.product(y, &Symbolic::constant(-1))?;
        self.sum(x, &negative)
    }

    fn product(&mut self, x: &Symbolic, y: &Symbolic) -> Option<Symbolic> {
        let Some((left, right)) = x.linear().zip(y.linear()) else {
            return self.of_balls(|x, y| x * y, x, y);
        };
        if let Some((form, factor)) = y.known().map(|y| (left, y)).or_else(|| Some((right, x.known()?))) {
            return form.times(factor).map(Symbolic::Linear);
        }
        let (rational, other) = if right.denominator().is_some() { (right, left) } else { (left, right) };
        if rational.denominator().is_none() {
            return self.of_balls(|x, y| x * y, x, y);
        }
        let (column, denominator) = self.builder.fraction(rational)?;
        self.builder.product(other, column)?.over(&denominator).map(Symbolic::Linear)
    }

    fn power(&mut self, base: &Symbolic, exponent: &Symbolic) -> Option<Symbolic> {
        let word = exponent.known().and_then(|exponent| exponent.as_int()?.to_i64());
        let step = match word {
            Some(count @ 1..=4) => {
                return (1..count).try_fold(base.clone(), |power, _| self.product(&power, base));
            }
            _ if base.is_integral() && exponent.is_integral() && word.is_none_or(|word| word >= 0) => {
                let Some(Quick::Words(power)) = Builtin::Pow.quick(2) else { return None };
                let step = WordStep::Binary(power, self.integer(base)?, self.integer(exponent)?);
                return Some(Symbolic::column(self.builder.word(step)));
            }
            Some(word) => BallStep::Power(self.ball(base)?, word),
            None => BallStep::Binary(FloatBall::pow, self.ball(base)?, self.ball(exponent)?),
        };
        Some(Symbolic::Ball(self.builder.ball(step)))
    }

    fn floor(&mut self, x: &Symbolic) -> Option<Symbolic> {
        match x.linear() {
            Some(form) => self.builder.floor(form).map(Symbolic::Linear),
            None => self.of_ball(FloatBall::floor, x),
        }
    }

    /// 1 where the sign of `x` is among `signs`, and else 0.
    fn test(&mut self, x: &Symbolic, signs: [bool; 3]) -> Option<Symbolic> {
        let Some(form) = x.linear() else {
            let sign = self.of_ball(|x| Some(x.sign()? as i64), x)?;
            return self.test(&sign, signs);
        };
        let integral = match (form.denominator(), signs) {
            (Some(denominator), _) => form.times(&denominator.into())?,
            // A number is negative just if its floor is, and positive just if its negative is negative.
            (None, [_, zero, positive]) if zero == positive => self.builder.floor(form)?,
            (None, [negative, zero, _]) if zero == negative => {
                self.builder.floor(&form.negated()?)?.negated()?
            }
            (None, _) => {
                let (above, below) = (self.test(x, POSITIVE)?, self.test(x, NEGATIVE)?);
                self.difference(&above, &below)?.linear()?.clone()
            }
        };
        // A constant that outweighs any words settles the sign.
        let reach = integral.terms.values().map(|x| Some(x.as_int()?.abs() << 63)).sum::<Option<Int>>()?;
        if let Some(constant) = integral.constant.as_int().filter(|constant| constant.abs() > reach) {
            return Some(Symbolic::constant(i64::from(signs[if constant.is_negative() { 0 } else { 2 }])));
        }
        let column = self.builder.column(&integral)?;
        Some(Symbolic::column(self.builder.word(WordStep::Test(column, signs))))
    }

    fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Option<Symbolic> {
        let condition = self.node(condition)?;
        let fails = |id: Id| matches!(self.graph[id].op, Op::Fail(_) | Op::Apply(Builtin::Error));
        if fails(then) || fails(otherwise) {
            let (wanted, arm) = if fails(then) { (ZERO, otherwise) } else { (NOT_ZERO, then) };
            self.require(&condition, wanted)?;
            return self.node(arm);
        }
        let condition = if condition.is_integral() { condition } else { self.test(&condition, NOT_ZERO)? };
        if let Some(truth) = condition.known() {
            return self.node(if truth.as_int()?.is_zero() { otherwise } else { then });
        }
        let (condition, then, otherwise) =
            (self.integer(&condition)?, self.node(then)?, self.node(otherwise)?);
        let (then, otherwise) = (then.linear()?, otherwise.linear()?);
        let denominator = Real::from(then.denominator()?.lcm(&otherwise.denominator()?));
        let [then, otherwise] = [then, otherwise].map(|form| self.builder.column(&form.times(&denominator)?));
        let selected = self.builder.word(WordStep::Select(condition, then?, otherwise?));
        Linear::of(selected).over(&denominator).map(Symbolic::Linear)
    }

    /// Makes the lanes fail in which the sign of `x` is not among `signs`.
    fn require(&mut self, x: &Symbolic, signs: [bool; 3]) -> Option<()> {
        let holds = self.test(x, signs)?;
        if holds.known().and_then(Real::as_int).is_none_or(Int::is_zero) {
            let holds = self.integer(&holds)?;
            self.builder.word(WordStep::Unary(|holds| (holds == 1).then_some(1), holds));
        }
        Some(())
    }

    /// `x` as an integral form. The lanes in which it is no integer fail.
    pub fn whole(&mut self, x: &Symbolic) -> Option<Linear> {
        if x.is_integral() {
            return x.linear().cloned();
        }
        let floor = self.floor(x)?;
        let fraction = self.difference(x, &floor)?;
        self.require(&fraction, ZERO)?;
        floor.linear().cloned()
    }

    /// The column of [`Self::whole`].
    pub fn integer(&mut self, x: &Symbolic) -> Option<Column> {
        let form = self.whole(x)?;
        self.builder.column(&form)
    }

    fn ball(&mut self, x: &Symbolic) -> Option<BallColumn> {
        match x {
            Symbolic::Ball(ball) => Some(*ball),
            Symbolic::Linear(form) => self.builder.enclose(form),
        }
    }

    fn of_ball(&mut self, f: fn(FloatBall) -> Option<i64>, x: &Symbolic) -> Option<Symbolic> {
        let step = WordStep::OfBall(f, self.ball(x)?);
        Some(Symbolic::column(self.builder.word(step)))
    }

    fn of_balls(
        &mut self,
        f: fn(FloatBall, FloatBall) -> FloatBall,
        x: &Symbolic,
        y: &Symbolic,
    ) -> Option<Symbolic> {
        let step = BallStep::Binary(f, self.ball(x)?, self.ball(y)?);
        Some(Symbolic::Ball(self.builder.ball(step)))
    }
}
