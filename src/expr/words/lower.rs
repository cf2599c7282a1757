//! Reads a tree as operations on columns. Calls are inlined, and both branches of a condition are computed.

use std::collections::HashMap;

use super::linear::{Builder, Linear};
use super::{BallColumn, BallStep, Column, WordStep};
use crate::ball::FloatBall;
use crate::expr::Value;
use crate::expr::builtins::{Builtin, Quick};
use crate::expr::eval::cheaply;
use crate::expr::tree::{Connective, Fold, FunctionId, Kind, NodeId, Tree, Variable};
use crate::real::Real;

/// The most nodes that are read, and the most operations. Inlining could otherwise take exponential time.
const MOST_NODES: usize = 2000;
const MOST_STEPS: usize = 300;
const DEEPEST: usize = 48;
/// A sum with constant ends is written out if it has at most this many terms.
const MOST_TERMS: i64 = 32;

const NEGATIVE: [bool; 3] = [true, false, false];
const ZERO: [bool; 3] = [false, true, false];
const NOT_ZERO: [bool; 3] = [true, false, true];
const POSITIVE: [bool; 3] = [false, false, true];

/// What is known of a node's values.
#[derive(Clone, Debug)]
pub(super) enum Symbolic {
    Known(Value),
    Linear(Linear),
    Ball(BallColumn),
}

/// The values of a function's local variables. `None` is one that cannot be used.
type Locals = Vec<Option<Symbolic>>;

pub(super) struct Lowering<'a> {
    tree: &'a Tree,
    globals: &'a [Value],
    pub builder: Builder,
    /// Nodes whose values are given.
    pub leaves: HashMap<NodeId, Symbolic>,
    /// Whether any value on the way may be other than an integer.
    pub has_fraction: bool,
    nodes_read: usize,
    depth: usize,
}

impl Symbolic {
    fn column(column: Column) -> Self {
        Self::Linear(Linear::of(column))
    }

    fn known(&self) -> Option<Real> {
        if let Self::Known(value) = self { value.to_real().ok() } else { None }
    }

    fn linear(&self) -> Option<Linear> {
        match self {
            Self::Known(value) => value.to_real().ok().map(Linear::constant),
            Self::Linear(form) => Some(form.clone()),
            Self::Ball(_) => None,
        }
    }

    fn is_integral(&self) -> bool {
        self.linear().is_some_and(|form| form.is_integral())
    }
}

impl<'a> Lowering<'a> {
    pub fn new(tree: &'a Tree, globals: &'a [Value]) -> Self {
        let (builder, leaves) = Default::default();
        Self { tree, globals, builder, leaves, has_fraction: false, nodes_read: 0, depth: 0 }
    }

    pub fn call(&mut self, function: FunctionId, arguments: Vec<Symbolic>) -> Option<Symbolic> {
        let mut locals: Locals = arguments.into_iter().map(Some).collect();
        locals.resize(self.tree[function].locals.len(), None);
        self.node(self.tree[function].body, &mut locals)
    }

    pub fn node(&mut self, node: NodeId, locals: &mut Locals) -> Option<Symbolic> {
        (self.nodes_read, self.depth) = (self.nodes_read + 1, self.depth + 1);
        if self.nodes_read > MOST_NODES || self.depth > DEEPEST || self.builder.steps.len() > MOST_STEPS {
            return None;
        }
        let value = self.leaves.get(&node).cloned().or_else(|| self.kind(&self.tree[node].kind, locals))?;
        self.depth -= 1;
        self.has_fraction |= !value.is_integral();
        Some(value)
    }

    fn nodes(&mut self, nodes: &[NodeId], locals: &mut Locals) -> Option<Vec<Symbolic>> {
        nodes.iter().map(|&node| self.node(node, locals)).collect()
    }

    /// Reads a node that is evaluated only in some lanes, so that what it assigns cannot be used after it.
    fn branch(&mut self, node: NodeId, locals: &mut Locals) -> Option<Symbolic> {
        let value = self.node(node, &mut locals.clone())?;
        for inner in self.tree.descendants(node) {
            if let Kind::Assign { target: Variable::Local(variable), .. } = self.tree[inner].kind {
                locals[variable] = None;
            }
        }
        Some(value)
    }

    fn kind(&mut self, kind: &Kind, locals: &mut Locals) -> Option<Symbolic> {
        match *kind {
            Kind::Number(ref literal) => cheaply(|| Value::literal(literal)).ok().map(Symbolic::Known),
            Kind::Variable(Variable::Local(variable)) => locals.get(variable)?.clone(),
            Kind::Variable(Variable::Global(variable)) => {
                self.globals.get(variable).filter(|value| value.is_set()).cloned().map(Symbolic::Known)
            }
            Kind::Apply(builtin, ref arguments) => {
                let arguments = self.nodes(arguments, locals)?;
                self.apply(builtin, &arguments)
            }
            Kind::Call(function, ref arguments) => {
                let arguments = self.nodes(arguments, locals)?;
                self.call(function, arguments)
            }
            Kind::Assign { target: Variable::Local(variable), ref indices, value } if indices.is_empty() => {
                locals[variable] = Some(self.node(value, locals)?);
                locals[variable].clone()
            }
            Kind::Sequence(ref statements) => {
                Some(self.nodes(statements, locals)?.pop().unwrap_or(Symbolic::Known(Value::ZERO)))
            }
            Kind::If { condition, then, otherwise } => match self.node(condition, locals)? {
                Symbolic::Known(truth) => {
                    self.node(if truth.is_true().ok()? { then } else { otherwise }, locals)
                }
                condition => {
                    let (then, otherwise) =
                        (self.branch(then, &mut *locals)?, self.branch(otherwise, locals)?);
                    self.select(&condition, &then, &otherwise)
                }
            },
            Kind::Connective(connective, left, right) => {
                let (left, right) = (self.node(left, locals)?, self.branch(right, locals)?);
                let (right, truth) =
                    (self.test(&right, NOT_ZERO)?, |truth: bool| Symbolic::Known(truth.into()));
                match connective {
                    Connective::And => self.select(&left, &right, &truth(false)),
                    Connective::Or => self.select(&left, &truth(true), &right),
                    Connective::Implies => self.select(&left, &right, &truth(true)),
                }
            }
            Kind::Count { fold: Fold::Sum, variable, from, to: Some(to), step: None, body } => {
                let mut end = |node| self.node(node, locals)?.known()?.as_int()?.to_i64();
                let (from, to, mut sum) = (end(from)?, end(to)?, Symbolic::Known(Value::ZERO));
                for k in from..=Some(to).filter(|to| to.saturating_sub(from) < MOST_TERMS)? {
                    locals[variable] = Some(Symbolic::Known(k.into()));
                    let term = self.node(body, locals)?;
                    sum = self.apply(Builtin::Add, &[sum, term])?;
                }
                Some(sum)
            }
            Kind::Text(_)
            | Kind::Entry(..)
            | Kind::Foreign(..)
            | Kind::Assign { .. }
            | Kind::Append { .. }
            | Kind::Count { .. }
            | Kind::Each { .. }
            | Kind::While { .. }
            | Kind::Until { .. }
            | Kind::Break(_)
            | Kind::Next(_)
            | Kind::Return(_)
            | Kind::Print { .. }
            | Kind::Quantifier { .. } => None,
        }
    }

    fn apply(&mut self, builtin: Builtin, arguments: &[Symbolic]) -> Option<Symbolic> {
        let known = |argument: &Symbolic| {
            if let Symbolic::Known(value) = argument { Some(value.clone()) } else { None }
        };
        if let Some(values) = arguments.iter().map(known).collect::<Option<Vec<_>>>() {
            return cheaply(|| builtin.apply(&values)).ok().map(Symbolic::Known);
        }
        let constant = |real: Real| Symbolic::Known(real.into());
        let (x, y) = (&arguments[0], &arguments[arguments.len() - 1]);
        let linear = |form: Option<Linear>| form.map(Symbolic::Linear);
        match builtin {
            Builtin::Add => match x.linear().zip(y.linear()) {
                Some((x, y)) => linear(x.plus(&y)),
                None => self.of_balls(|x, y| x + y, x, y),
            },
            Builtin::Sub => {
                let negative = self.apply(Builtin::Neg, std::slice::from_ref(y))?;
                self.apply(Builtin::Add, &[x.clone(), negative])
            }
            Builtin::Neg => self.product(x, &constant((-1).into())),
            Builtin::Mul | Builtin::Sqr => self.product(x, y),
            Builtin::Div => match x.linear().zip(y.known()) {
                Some((x, y)) => linear(x.over(&y)),
                None => self.of_balls(|x, y| x / y, x, y),
            },
            Builtin::FloorDiv | Builtin::Quotient | Builtin::Mod
                if y.known().is_some_and(|y| y.sign().is_ok_and(|sign| sign.is_gt())) =>
            {
                let ratio = self.apply(Builtin::Div, arguments)?;
                let quotient = self.floor(&ratio)?;
                if builtin != Builtin::Mod {
                    return Some(quotient);
                }
                let multiple = self.product(&quotient, y)?;
                self.apply(Builtin::Sub, &[x.clone(), multiple])
            }
            Builtin::Pow => self.power(x, y),
            Builtin::Root => {
                let step = BallStep::Root(
                    self.ball(x)?,
                    y.known()?.as_int()?.to_u64()?.try_into().ok().filter(|&degree| degree > 0)?,
                );
                Some(Symbolic::Ball(self.builder.ball(step)))
            }
            Builtin::Floor => self.floor(x),
            Builtin::Ceil => {
                let negative = self.apply(Builtin::Neg, arguments)?;
                linear(self.floor(&negative)?.linear()?.negated())
            }
            Builtin::Round => {
                let shifted =
                    self.apply(Builtin::Add, &[x.clone(), constant(Real::ratio(1.into(), 2.into()).ok()?)])?;
                self.floor(&shifted)
            }
            Builtin::Frac => {
                let floor = self.floor(x)?;
                self.apply(Builtin::Sub, &[x.clone(), floor])
            }
            Builtin::Truncate if !x.is_integral() => self.of_ball(FloatBall::truncate, x),
            Builtin::Sign if !x.is_integral() => self.of_ball(|x| Some(x.sign()? as i64), x),
            Builtin::Abs if !x.is_integral() => self.of_balls(|x, _| x.abs(), x, x),
            Builtin::Min if arguments.len() == 2 && !(x.is_integral() && y.is_integral()) => {
                self.of_balls(FloatBall::min, x, y)
            }
            Builtin::Max if arguments.len() == 2 && !(x.is_integral() && y.is_integral()) => {
                self.of_balls(FloatBall::max, x, y)
            }
            Builtin::LowerWythoff | Builtin::UpperWythoff => {
                let factor = Real::phi().try_add(&i32::from(builtin == Builtin::UpperWythoff).into()).ok()?;
                let multiple = self.linear_integer(x.clone())?.times(&factor)?;
                linear(self.builder.floor(&multiple))
            }
            Builtin::Not => self.test(x, ZERO),
            Builtin::Less
            | Builtin::LessEqual
            | Builtin::Greater
            | Builtin::GreaterEqual
            | Builtin::Equal
            | Builtin::NotEqual => {
                let difference = self.apply(Builtin::Sub, arguments)?;
                let Some(Quick::Words(compare)) = builtin.quick(2) else { return None };
                self.test(&difference, [-1, 0, 1].map(|sign| compare(sign, 0) == Some(1)))
            }
            // Any other built-in runs as its table entry says.
            _ => {
                let step = match builtin.quick(arguments.len())? {
                    Quick::Word(f) => WordStep::Unary(f, self.integer(x.clone())?),
                    Quick::Words(f) => {
                        WordStep::Binary(f, self.integer(x.clone())?, self.integer(y.clone())?)
                    }
                    Quick::Ball(f) => {
                        let step = BallStep::Unary(f, self.ball(x)?);
                        return Some(Symbolic::Ball(self.builder.ball(step)));
                    }
                };
                self.builder.borrowed.push(builtin);
                Some(Symbolic::column(self.builder.word(step)))
            }
        }
    }

    fn product(&mut self, x: &Symbolic, y: &Symbolic) -> Option<Symbolic> {
        let Some((left, right)) = x.linear().zip(y.linear()) else {
            return self.of_balls(|x, y| x * y, x, y);
        };
        if let Some((form, factor)) = y.known().map(|y| (&left, y)).or_else(|| Some((&right, x.known()?))) {
            return form.times(&factor).map(Symbolic::Linear);
        }
        let (rational, other) = if right.denominator().is_some() { (right, left) } else { (left, right) };
        if rational.denominator().is_none() {
            return self.of_balls(|x, y| x * y, x, y);
        }
        let (column, denominator) = self.builder.fraction(&rational)?;
        self.builder.product(&other, column)?.over(&denominator).map(Symbolic::Linear)
    }

    fn power(&mut self, base: &Symbolic, exponent: &Symbolic) -> Option<Symbolic> {
        let word = exponent.known().and_then(|exponent| exponent.as_int()?.to_i64());
        let step = match word {
            Some(count @ 1..=4) => {
                return (1..count).try_fold(base.clone(), |power, _| self.product(&power, base));
            }
            _ if base.is_integral() && exponent.is_integral() && word.is_none_or(|word| word >= 0) => {
                let Some(Quick::Words(power)) = Builtin::Pow.quick(2) else { return None };
                let step =
                    WordStep::Binary(power, self.integer(base.clone())?, self.integer(exponent.clone())?);
                return Some(Symbolic::column(self.builder.word(step)));
            }
            Some(word) => BallStep::Power(self.ball(base)?, word),
            None => BallStep::Binary(FloatBall::pow, self.ball(base)?, self.ball(exponent)?),
        };
        Some(Symbolic::Ball(self.builder.ball(step)))
    }

    fn floor(&mut self, x: &Symbolic) -> Option<Symbolic> {
        match x.linear() {
            Some(form) => self.builder.floor(&form).map(Symbolic::Linear),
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
            (None, [_, zero, positive]) if zero == positive => self.builder.floor(&form)?,
            (None, [negative, zero, _]) if zero == negative => {
                self.builder.floor(&form.negated()?)?.negated()?
            }
            (None, _) => {
                let sides = [self.test(x, POSITIVE)?, self.test(x, NEGATIVE)?];
                self.apply(Builtin::Sub, &sides)?.linear()?
            }
        };
        if let Some(sign) = integral.constant_sign() {
            return Some(Symbolic::Known(signs[if sign < 0 { 0 } else { 2 }].into()));
        }
        let column = self.builder.column(&integral)?;
        Some(Symbolic::column(self.builder.word(WordStep::Test(column, signs))))
    }

    fn select(&mut self, condition: &Symbolic, then: &Symbolic, otherwise: &Symbolic) -> Option<Symbolic> {
        let condition =
            if condition.is_integral() { condition.clone() } else { self.test(condition, NOT_ZERO)? };
        let (condition, then, otherwise) = (self.integer(condition)?, then.linear()?, otherwise.linear()?);
        let denominator = Real::from(then.denominator()?.lcm(&otherwise.denominator()?));
        let [then, otherwise] = [then, otherwise].map(|form| self.builder.column(&form.times(&denominator)?));
        Linear::of(self.builder.word(WordStep::Select(condition, then?, otherwise?)))
            .over(&denominator)
            .map(Symbolic::Linear)
    }

    /// `x` as an integral form. The lanes in which it is no integer fail.
    pub fn linear_integer(&mut self, x: Symbolic) -> Option<Linear> {
        if x.is_integral() {
            return x.linear();
        }
        let floor = self.floor(&x)?;
        let fraction = self.apply(Builtin::Sub, &[x, floor.clone()])?;
        let is_whole = self.test(&fraction, ZERO)?;
        let is_whole = self.integer(is_whole)?;
        self.builder.word(WordStep::Unary(|is_whole| (is_whole == 1).then_some(1), is_whole));
        floor.linear()
    }

    /// The column of [`Self::linear_integer`].
    pub fn integer(&mut self, x: Symbolic) -> Option<Column> {
        let form = self.linear_integer(x)?;
        self.builder.column(&form)
    }

    fn ball(&mut self, x: &Symbolic) -> Option<BallColumn> {
        if let Symbolic::Ball(ball) = x { Some(*ball) } else { self.builder.enclose(&x.linear()?) }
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
