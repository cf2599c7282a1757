//! The lowered form of a program, which machine words, automata, recurrences and rounded arithmetic all read.
//!
//! A graph has no variables that change, no calls but recursive ones, and no node twice. [`Lowering`] makes it from a
//! tree. A back end handles the operations that it has, and asks for the [definition](Graph::definition) of any other.
//!
//! A node has a value where its operation has one on the operands that it needs. It needs all of them, unless
//! [`Op`] says otherwise.

mod class;
mod definition;
mod lower;
mod membership;
mod parts;
mod statements;

use std::ops::Index;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use class::Class;
pub(crate) use lower::{Lowering, Mode, never_returns};

use super::tree::{Connective, FunctionId, NodeId, Span};
use super::value::Key;
use super::{Builtin, Value};
use crate::Error;
use crate::float::Format;
use crate::linear::Linear;

/// The place of a [`Node`] in its [`Graph`]. A node comes after its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Id(pub usize);

pub(crate) type Operands = SmallVec<[Id; 3]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// The [value](Graph::value) of this number.
    Constant(usize),
    /// An integer: an input, or the variable of a sum, a search or a quantifier.
    Variable,
    /// It has no value, and the [error](Graph::error) of this number says why.
    Fail(usize),
    Apply(Builtin),
    /// It needs its first operand, and then the second if that is true and else the third.
    Select,
    /// It needs the right side only if the left does not decide.
    Connective(Connective),
    /// The value of the last operand. The others were evaluated on the way, and may have failed.
    After,
    /// The variables, and the body.
    Quantifier {
        universal: bool,
    },
    /// The variable, its first and its last value, and the term.
    Sum,
    /// The variable, its first value, and the condition.
    Least,
    /// A recursive call, with all its inputs.
    Call(FunctionId),
    /// A function as a value, with the variables that it copies.
    Closure(FunctionId),
    /// Its operand, rounded to a format.
    Round(Format),
    /// The value of the first operand, as this node of the tree computes it from the others in one step.
    /// Only [`Mode::AsWritten`] gives these.
    Written(NodeId),
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub operands: Operands,
    /// The first place in the user's text that gave it.
    pub span: Span,
    class: Class,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    values: Vec<Value>,
    errors: Vec<Error>,
    known: FxHashMap<(Op, Operands), Id>,
    constants: FxHashMap<Key, Id>,
    forms: FxHashMap<Id, Linear<Id>>,
    floats: FxHashMap<Id, Option<Id>>,
    /// Whether operations on constants stay as they are.
    keeps_constants: bool,
    /// Whether each recursive function is taken to give integers. Who sets this must prove it.
    pub has_integer_calls: bool,
    /// The place that new nodes get.
    span: Span,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn value(&self, id: Id) -> Option<&Value> {
        if let Op::Constant(value) = self[id].op { Some(&self.values[value]) } else { None }
    }

    pub fn error(&self, number: usize) -> &Error {
        &self.errors[number]
    }

    /// Points `error` at `id`, unless it has a place already or the node has none.
    pub fn locate(&self, error: Error, id: Id) -> Error {
        let span = self[id].span.clone();
        if span.is_empty() { error } else { error.at(span) }
    }

    /// Whether PARI/GP may hold the value of `id` as a float.
    pub fn may_be_float(&self, id: Id) -> bool {
        self[id].class.may_be_float()
    }

    /// Whether the value of `id` is a float wherever it is not 0.
    pub fn is_float_or_zero(&self, id: Id) -> bool {
        self[id].class.is_float_or_zero()
    }

    pub fn is_number(&self, id: Id) -> bool {
        self[id].class.is_number()
    }

    /// The integer `id`, as a float if it `is_float`.
    fn with_kind(&mut self, id: Id, is_float: bool) -> Id {
        if !is_float {
            return id;
        }
        let zero = self.constant(Value::number(0.into(), true));
        self.apply(Builtin::Add, &[id, zero])
    }

    fn push(&mut self, op: Op, operands: &[Id]) -> Id {
        let class = Class::of(self, op, operands);
        self.nodes.push(Node { op, operands: operands.into(), span: self.span.clone(), class });
        Id(self.nodes.len() - 1)
    }

    pub fn add(&mut self, op: Op, operands: &[Id]) -> Id {
        self.remembered(op, operands, |graph| graph.push(op, operands))
    }

    fn remembered(&mut self, op: Op, operands: &[Id], make: impl FnOnce(&mut Self) -> Id) -> Id {
        let key = (op, operands.into());
        self.known.get(&key).copied().unwrap_or_else(|| {
            let id = make(self);
            *self.known.entry(key).or_insert(id)
        })
    }

    pub fn variable(&mut self) -> Id {
        self.push(Op::Variable, &[])
    }

    pub fn constant(&mut self, value: impl Into<Value>) -> Id {
        let value = value.into();
        let key = Key::of(&value);
        key.as_ref().and_then(|key| self.constants.get(key)).copied().unwrap_or_else(|| {
            self.values.push(value);
            let id = self.push(Op::Constant(self.values.len() - 1), &[]);
            self.constants.extend(key.map(|key| (key, id)));
            id
        })
    }

    fn fail(&mut self, error: Error) -> Id {
        self.errors.push(error);
        self.push(Op::Fail(self.errors.len() - 1), &[])
    }

    pub fn apply(&mut self, builtin: Builtin, operands: &[Id]) -> Id {
        use Builtin::{Bracket, Ceil, Floor, IsFunction, IsOmitted, Round, Truncate, Whole};
        self.remembered(Op::Apply(builtin), operands, |graph| {
            let is_about_kind = matches!(builtin, IsOmitted | IsFunction);
            let values: Option<Vec<Value>> = operands.iter().map(|&id| graph.value(id).cloned()).collect();
            let values = values.filter(|_| is_about_kind || !graph.keeps_constants);
            match (values.and_then(|values| builtin.fold(&values)), builtin, operands) {
                (Some(Ok(value)), ..) => graph.constant(value),
                (Some(Err(error)), ..) => graph.fail(error),
                (None, IsOmitted | IsFunction, &[x]) if graph[x].class.is_number() => graph.constant(0),
                (None, Whole, &[x]) if graph[x].class.is_integer() => x,
                (None, Floor | Bracket | Ceil | Round | Truncate, &[x])
                    if graph[x].class.is_integer() && !graph.keeps_constants =>
                {
                    x
                }
                (None, ..) => graph.push(Op::Apply(builtin), operands),
            }
        })
    }

    /// The truth of `id`, if it is a constant.
    fn truth(&self, id: Id) -> Option<bool> {
        self.value(id)?.is_true().ok()
    }

    pub fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        match self.truth(condition) {
            Some(truth) => {
                if truth {
                    then
                } else {
                    otherwise
                }
            }
            None => self.add(Op::Select, &[condition, then, otherwise]),
        }
    }

    /// The value of `id` as a sum of integer multiples of nodes that are no such sums.
    pub fn linear(&mut self, id: Id) -> Linear<Id> {
        let mut waiting = vec![id];
        while let Some(&next) = waiting.last() {
            let is_linear =
                matches!(self[next].op, Op::Apply(Builtin::Add | Builtin::Sub | Builtin::Neg | Builtin::Mul));
            match self[next].operands.iter().find(|operand| is_linear && !self.forms.contains_key(operand)) {
                Some(&operand) => waiting.push(operand),
                None => {
                    let form = self.combined(next);
                    self.forms.insert(next, form.unwrap_or_else(|| Linear::of(next)));
                    waiting.pop();
                }
            }
        }
        self.forms[&id].clone()
    }

    /// The form of `id` from those of its operands, unless it would be long.
    fn combined(&self, id: Id) -> Option<Linear<Id>> {
        let form = |operand: &Id| &self.forms[operand];
        let sum = match (self[id].op, &self[id].operands[..]) {
            (Op::Apply(Builtin::Add), [x, y]) => form(x) + form(y),
            (Op::Apply(Builtin::Sub), [x, y]) => form(x) - form(y),
            (Op::Apply(Builtin::Neg), [x]) => -form(x),
            (Op::Apply(Builtin::Mul), [x, y] | [y, x]) if form(y).terms.is_empty() => {
                form(x) * &form(y).constant
            }
            _ => Linear::constant(self.value(id)?.as_int()?),
        };
        (sum.terms.len() <= 256 && sum.numbers().all(|number| number.bits() < 1 << 14)).then_some(sum)
    }
}

impl Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0]
    }
}
