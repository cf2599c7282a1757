//! The instructions of the register machine.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::resume::Resumable;
use crate::Error;
use crate::catalogue::Entry;
use crate::expr::builtins::{Builtin, Change};

use crate::expr::tree::{FunctionId, NodeId};
use crate::expr::words::WordFormula;

/// A register. The first ones hold the global variables and the constants, and the frames of calls follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Register(u32);

impl Register {
    /// Set if the number counts from the start of the current frame.
    const IN_FRAME: u32 = 1 << 31;
    /// Set if the instruction that reads it is the last to, and so may take its value.
    const LAST_USE: u32 = 1 << 30;
    /// No program has more registers than twice its nodes, and no program that fits memory has this many.
    pub const COUNT: usize = 1 << 30;

    pub fn fixed(number: usize) -> Self {
        Self(number as u32)
    }

    pub fn in_frame(number: usize) -> Self {
        Self(number as u32 | Self::IN_FRAME)
    }

    pub fn last_use(self) -> Self {
        Self(self.0 | Self::LAST_USE)
    }

    pub fn kept(self) -> Self {
        Self(self.0 & !Self::LAST_USE)
    }

    pub fn is_last_use(self) -> bool {
        self.0 & Self::LAST_USE != 0
    }

    /// Its place among all registers, when the current frame starts at `base`.
    #[inline(always)]
    pub fn at(self, base: usize) -> usize {
        let mask = (self.0 as i32 >> 31) as usize;
        (self.0 as usize & (Self::COUNT - 1)) + (base & mask)
    }
}

/// Some consecutive entries of [`Code::lists`].
#[derive(Clone, Copy, Debug)]
pub(super) struct List {
    pub start: u32,
    pub end: u32,
}

impl List {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place in [`Code::labels`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Label(pub u32);

/// The orders of two values that a comparison accepts: bit 0 for less, bit 1 for equal and bit 2 for greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Orders(u8);

impl Orders {
    pub const LESS: Self = Self(1);
    pub const EQUAL: Self = Self(2);
    pub const GREATER: Self = Self(4);

    pub fn of(comparison: Builtin) -> Option<Self> {
        let orders = [
            (Builtin::Less, Self::LESS),
            (Builtin::Equal, Self::EQUAL),
            (Builtin::Greater, Self::GREATER),
            (Builtin::GreaterEqual, Self::LESS.opposite()),
            (Builtin::NotEqual, Self::EQUAL.opposite()),
            (Builtin::LessEqual, Self::GREATER.opposite()),
        ];
        orders.into_iter().find(|&(known, _)| known == comparison).map(|(_, orders)| orders)
    }

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 7)
    }

    #[inline(always)]
    pub fn accepts(self, order: std::cmp::Ordering) -> bool {
        self.0 >> (order as i8 + 1) & 1 != 0
    }
}

/// One instruction. Those on words do as [`Self::Apply`] does when an operand or the result is no word.
#[derive(Clone, Debug)]
pub(super) enum Instruction {
    Move {
        to: Register,
        from: Register,
    },
    Add {
        to: Register,
        x: Register,
        y: Register,
    },
    Sub {
        to: Register,
        x: Register,
        y: Register,
    },
    Mul {
        to: Register,
        x: Register,
        y: Register,
    },
    Unary {
        builtin: Builtin,
        quick: fn(i64) -> Option<i64>,
        to: Register,
        x: Register,
    },
    Binary {
        builtin: Builtin,
        quick: fn(i64, i64) -> Option<i64>,
        to: Register,
        x: Register,
        y: Register,
    },
    Index {
        builtin: Builtin,
        to: Register,
        x: Register,
        y: Register,
    },
    /// `M[i, j]` or `M[, j]`.
    Cell {
        to: Register,
        operands: [Register; 3],
    },
    /// `#v`, or `#M~` if it is that `builtin`.
    Length {
        builtin: Builtin,
        to: Register,
        x: Register,
    },
    Apply {
        builtin: Builtin,
        to: Register,
        arguments: List,
    },
    SetElement {
        vector: Register,
        path: List,
        value: Register,
    },
    Append {
        vector: Register,
        value: Register,
    },
    /// The start of the loop that has this place among [`Code::resumables`], and the end of its last round.
    Resume(u32),
    Keep(u32),
    /// Goes to `done` with the value that a table has for `key`, if it has one.
    Recall {
        table: u32,
        key: Register,
        to: Register,
        done: Label,
    },
    Record {
        table: u32,
        key: Register,
        value: Register,
    },
    /// Leaves a register with no value.
    Unset(Register),
    JumpIfSet {
        register: Register,
        target: Label,
    },
    /// Goes to `done` if the formula gives a value, and else on to the exact instructions for the same value.
    Words {
        formula: u32,
        to: Register,
        inputs: List,
        done: Label,
    },
    Jump(Label),
    Branch {
        orders: Orders,
        x: Register,
        y: Register,
        target: Label,
    },
    /// Adds 1 to the counter, and goes to `target` unless that passes `end`.
    Step {
        counter: Register,
        end: Register,
        target: Label,
    },
    Call {
        routine: u32,
        to: Register,
        arguments: List,
    },
    /// A call of the function that a register holds.
    Invoke {
        function: Register,
        to: Register,
        arguments: List,
    },
    Return(Register),
    Exact(Exact),
}

/// The instructions that are too rare or too slow to belong in the machine's loop.
#[derive(Clone, Debug)]
pub(super) enum Exact {
    /// The value of the instruction's node, which is a long number.
    Literal {
        to: Register,
    },
    Entry {
        entry: &'static Entry,
        to: Register,
        index: Register,
    },
    Closure {
        function: FunctionId,
        to: Register,
        captures: List,
    },
    /// An empty vector, with room for as many elements as `length` says. It has the shape of `like`.
    NewVector {
        to: Register,
        length: Register,
        like: Register,
    },
    /// Pushes the value of a register onto the stack of saved values.
    Save(Register),
    /// The height of that stack.
    Height {
        to: Register,
    },
    /// Gives back the values that were saved above this height.
    Restore {
        height: Register,
    },
    Change {
        change: Change,
        target: Register,
        path: List,
        arguments: List,
    },
    Print {
        items: List,
        newline: bool,
    },
    /// The truth of the instruction's node, which is a quantifier.
    Decide {
        to: Register,
    },
    /// Adds the rest of a sum to `total` and goes to `done`, if it has over `terms` terms and a formula or an automaton gives it.
    LongSum {
        counter: Register,
        end: Register,
        total: Register,
        terms: u32,
        done: Label,
    },
    /// A sum or a product from `from` to infinity.
    Infinite {
        from: Register,
        to: Register,
        is_product: bool,
    },
    /// Moves the counter of a search to its answer and goes to `done`, if an automaton gives it.
    LongSearch {
        counter: Register,
        done: Label,
    },
    Fail(Error),
}

/// Where an instruction comes from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub node: NodeId,
    /// The enclosing expression, whose size is checked. It has only built-ins above the node, and assigns nothing.
    pub expression: NodeId,
}

/// The instructions of one function.
#[derive(Clone, Debug)]
pub(super) struct Routine {
    pub function: FunctionId,
    pub start: usize,
    /// The registers of a call: the local variables, and then intermediate values.
    pub frame: usize,
    pub is_memoised: bool,
    /// Whether it calls itself, or a function that does.
    pub is_recursive: bool,
    /// Whether it may have a linear recurrence.
    pub may_jump: bool,
}

/// A compiled function, with all that it calls. Routine 0 is the function itself.
#[derive(Clone, Debug, Default)]
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    pub sources: Vec<Source>,
    pub routines: Vec<Routine>,
    pub routine_of: FxHashMap<FunctionId, u32>,
    pub lists: Vec<Register>,
    /// The position of each label among the instructions.
    pub labels: Vec<usize>,
    pub formulas: Vec<WordFormula>,
    pub resumables: Vec<Resumable>,
    /// The number of tables for the values of expressions.
    pub tables: u32,
    /// The remainders and sizes, the inner ones first. Each has the instructions of its operands and its own, and its register.
    pub reductions: Vec<(NodeId, std::ops::Range<usize>, Register)>,
    /// The number of registers before the first frame.
    pub fixed: usize,
    /// The global variables that the code may change.
    pub changed_globals: Vec<usize>,
    /// Whether a call may read one of them before it gives it a value.
    pub carries_values: bool,
    /// Whether a call leaves work behind that a later one needs, such as the remembered values of a recursion.
    pub keeps_work: bool,
}
