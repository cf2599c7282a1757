//! Keeps the values of a costly expression that depends on the variable of a loop alone, for the later runs of that loop.

use super::code::{Instruction, Register};
use super::compile::Compiler;
use crate::expr::Value;
use crate::expr::builtins::Builtin;
use crate::expr::tree::{Kind, NodeId};

/// The values of the variable that a table has room for.
const KEYS: std::ops::Range<i64> = -64..1 << 17;

/// No more values are kept once the tables of a machine take this much memory.
const MOST_BYTES: u64 = 1 << 24;

/// For each expression, its values from the first of the [`KEYS`] on, with unset gaps.
pub(super) struct Tables {
    values: Vec<Vec<Value>>,
    bytes: u64,
}

#[inline]
fn position(key: &Value) -> Option<usize> {
    key.word().filter(|key| KEYS.contains(key)).map(|key| (key - KEYS.start) as usize)
}

impl Tables {
    pub fn new(count: u32) -> Self {
        Self { values: vec![Vec::new(); count as usize], bytes: 0 }
    }

    #[inline]
    pub fn get(&self, table: u32, key: &Value) -> Option<&Value> {
        self.values[table as usize].get(position(key)?).filter(|value| value.is_set())
    }

    pub fn insert(&mut self, table: u32, key: &Value, value: &Value) {
        let (Some(position), values) = (position(key), &mut self.values[table as usize]) else { return };
        let added = (position + 1).saturating_sub(values.len());
        let bytes = self.bytes + added as u64 * Value::BYTES + (value.bytes() - Value::BYTES);
        if bytes <= MOST_BYTES {
            values.resize(values.len() + added, Value::UNSET);
            (values[position], self.bytes) = (value.clone(), bytes);
        }
    }
}

impl Compiler<'_> {
    /// Whether `root` takes clearly longer than looking it up. A function whose values are remembered has its own table.
    pub fn is_costly(&self, root: NodeId) -> bool {
        use Builtin::{
            Abs, Add, BitAnd, BitOr, BitTest, BitXor, Cell, Index, Length, Max, Min, Mul, Neg, Not, Pow,
            Quotient, Remainder, ShiftLeft, ShiftRight, Sub,
        };
        let is_remembered = |callee| {
            self.effects.callee(callee).is_some_and(|own| self.effects.is_worth_remembering(own.function))
        };
        self.tree.descendants(root).any(|node| match self.tree[node].kind {
            Kind::Apply(Pow, ref operands) => !matches!(self.tree[operands[1]].kind, Kind::Number(_)),
            Kind::Apply(
                Add | Sub | Mul | Neg | Quotient | Remainder | ShiftLeft | ShiftRight | Index | Cell | Length
                | Not | Abs | Min | Max | BitAnd | BitOr | BitXor | BitTest,
                _,
            ) => false,
            Kind::Apply(builtin, _) => !builtin.is_comparison() && !builtin.is_constant(),
            Kind::Call(function, _) => !self.effects.is_worth_remembering(function),
            Kind::Invoke(callee, _) => !is_remembered(callee),
            ref kind => kind.is_loop(),
        })
    }

    /// Puts the value of `node` into `to`, from its table if that has one for the `key`.
    pub fn look_up(&mut self, node: NodeId, key: Register, to: Register) {
        let (table, done) = (self.code.tables, self.label());
        self.code.tables += 1;
        self.emit(Instruction::Recall { table, key, to, done }, node);
        self.tabulated.remove(&node);
        self.store(node, to);
        self.tabulated.insert(node, key);
        self.emit(Instruction::Record { table, key, value: to }, node);
        self.place(done);
    }
}
