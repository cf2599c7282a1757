//! The instructions that need nothing but the registers and cannot fail, in a loop of their own.
//!
//! It calls little and keeps its state in the processor's registers.

use super::code::{Code, Instruction, Label, Register};
use super::machine::Position;
use super::tabulated::Tables;
use crate::expr::Value;
use crate::expr::builtins::Builtin;
use crate::expr::value::Shape;

/// The registers, as seen from the current frame.
struct Registers<'a> {
    all: &'a mut [Value],
    base: usize,
}

/// The element at an `index` from 1, if there is one.
#[inline(always)]
fn element(vector: &Value, index: Option<i64>) -> Option<&Value> {
    vector.as_slice()?.get(usize::try_from(index?.wrapping_sub(1)).ok()?)
}

impl Registers<'_> {
    #[inline(always)]
    fn get(&self, register: Register) -> Option<&Value> {
        self.all.get(register.at(self.base))
    }

    #[inline(always)]
    fn word(&self, register: Register) -> Option<i64> {
        self.get(register)?.word()
    }

    #[inline(always)]
    fn set_word(&mut self, to: Register, word: i64) -> Option<()> {
        self.all.get_mut(to.at(self.base)).map(|register| register.set_word(word))
    }

    /// Stores a `value` that was read from the register `from`, which is dropped if no later instruction reads it.
    #[inline(always)]
    fn set(&mut self, to: Register, value: Value, from: Register) -> Option<()> {
        if from.is_last_use() {
            self.set_word(from, 0)?;
        }
        match value.word() {
            Some(word) => self.set_word(to, word),
            None => self.all.get_mut(to.at(self.base)).map(|register| *register = value),
        }
    }
}

/// Runs instructions until one needs the general loop, and leaves `at` there. That is so for the last of the `steps_left`.
#[inline(always)]
pub(super) fn run(
    code: &Code,
    registers: &mut [Value],
    tables: &Tables,
    at: &mut Position,
    steps_left: &mut u32,
) {
    let (mut own, mut next, mut left) = (Registers { all: registers, base: at.base }, at.next, *steps_left);
    let (instructions, labels) = (&code.instructions[..], &code.labels[..]);
    let place = |label: Label| labels.get(label.0 as usize).copied();
    let mut step = || {
        match *instructions.get(next)? {
            Instruction::Move { to, from } => own.set_word(to, own.word(from)?)?,
            Instruction::Add { to, x, y } => own.set_word(to, own.word(x)?.checked_add(own.word(y)?)?)?,
            Instruction::Sub { to, x, y } => own.set_word(to, own.word(x)?.checked_sub(own.word(y)?)?)?,
            Instruction::Mul { to, x, y } => own.set_word(to, own.word(x)?.checked_mul(own.word(y)?)?)?,
            Instruction::Unary { quick, to, x, .. } => own.set_word(to, quick(own.word(x)?)?)?,
            Instruction::Binary { quick, to, x, y, .. } => {
                own.set_word(to, quick(own.word(x)?, own.word(y)?)?)?
            }
            Instruction::Index { builtin, to, x, y } => {
                let vector = own
                    .get(x)
                    .filter(|vector| vector.shape() != Shape::Matrix || builtin == Builtin::Part)?;
                own.set(to, element(vector, own.word(y))?.clone(), x)?;
            }
            Instruction::Cell { to, operands: [x, i, j] } => {
                let (matrix, row) =
                    (own.get(x).filter(|matrix| matrix.shape() == Shape::Matrix)?, own.get(i)?);
                let column = element(matrix, own.word(j))?;
                own.set(to, if row.is_omitted() { column } else { element(column, row.word())? }.clone(), x)?;
            }
            Instruction::Length { builtin, to, x } => {
                let whole = own
                    .get(x)
                    .filter(|whole| builtin == Builtin::Length || whole.shape() == Shape::Matrix)?;
                let counted = if builtin == Builtin::Length { whole } else { element(whole, Some(1))? };
                own.set(to, (counted.as_slice()?.len() as i64).into(), x)?;
            }
            Instruction::Recall { table, key, to, done } => {
                if let Some(value) = tables.get(table, own.get(key)?) {
                    own.set(to, value.clone(), key)?;
                    return place(done).map(|target| next = target);
                }
            }
            Instruction::JumpIfSet { register, target } => {
                if own.get(register)?.is_set() {
                    return place(target).map(|target| next = target);
                }
            }
            Instruction::Jump(target) if left > 1 => {
                (next, left) = (place(target)?, left - 1);
                return Some(());
            }
            Instruction::Branch { orders, x, y, target } if left > 1 => {
                if orders.accepts(own.word(x)?.cmp(&own.word(y)?)) {
                    (next, left) = (place(target)?, left - 1);
                    return Some(());
                }
            }
            Instruction::Step { counter, end, target } if left > 1 => {
                let (count, end) = (own.word(counter)?, own.word(end)?);
                own.set_word(counter, count.checked_add(1)?)?;
                if count < end {
                    (next, left) = (place(target)?, left - 1);
                    return Some(());
                }
            }
            _ => return None,
        }
        next += 1;
        Some(())
    };
    while step().is_some() {}
    (at.next, *steps_left) = (next, left);
}
