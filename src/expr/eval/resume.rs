//! Lets a loop go on from where its last run ended, if it starts in the same state and goes at least as far.
//!
//! So a table of partial sums takes linear time, and so does one whose term n comes from n rounds of a recurrence.

use super::code::{Instruction, List, Register};
use super::compile::Compiler;
use super::invariants::DEEPEST;
use super::machine::Machine;
use crate::expr::Value;
use crate::expr::tree::{Fold, Kind, NodeId, Variable};
use crate::expr::value::Key;

/// What a loop is tried for, in rounds. Each run costs a few, and gains those that it skips.
const FIRST_CREDIT: i64 = 256;
const COST_OF_A_RUN: i64 = 4;
/// A vector that is kept has to be copied when the program changes it. So many bytes cost as much as a round.
const BYTES_OF_A_ROUND: u64 = 256;

/// The registers of a loop that may be resumed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Resumable {
    counter: Register,
    end: Register,
    /// All that the rounds depend on, with the counter first. Their first values are in `copies` while the loop runs.
    inputs: List,
    copies: List,
    /// All that the rounds change, but for the counter.
    outputs: List,
}

/// The last run of a loop.
pub(super) struct Checkpoint {
    /// The loop is never resumed again once this is used up.
    credit: i64,
    inputs: Vec<Value>,
    /// The counter of the round that would have been next.
    next: i64,
    outputs: Vec<Value>,
}

impl Default for Checkpoint {
    fn default() -> Self {
        Self { credit: FIRST_CREDIT, inputs: Vec::new(), next: 0, outputs: Vec::new() }
    }
}

impl Compiler<'_> {
    /// Emits the instruction that resumes the loop `node`, if its end may change while all else stays. It counts by 1, and
    /// is about to start. Returns the number for its [`Instruction::Keep`].
    pub fn resume(&mut self, node: NodeId, [counter, end, total]: [Register; 3]) -> Option<u32> {
        let Kind::Count { fold, variable, to: Some(last), step: None, body, .. } = self.tree[node].kind
        else {
            return None;
        };
        let is_wanted =
            self.in_words && self.is_repeated && self.loops.len() < DEEPEST && fold != Fold::Least;
        if !is_wanted || self.changes.contains_key(&variable) || self.tree[body].kind.children().is_empty() {
            return None;
        }
        let summary = self.effects.summary(body);
        let varies =
            |&own: &Variable| own != Variable::Local(variable) && self.constants.variable(own).is_none();
        let is_free = |read: &Variable| varies(read) && !summary.reads.contains(read);
        if summary.prints
            || !self.effects.summary(last).reads.iter().any(is_free)
            || summary.written().any(|written| self.replacements_of(written).is_some())
        {
            return None;
        }
        let uses = self.effects.first_uses(body);
        let is_scratch =
            |own: &Variable| !summary.jumps() && uses.assigned.contains(own) && !uses.read.contains(own);
        let written: std::collections::BTreeSet<Variable> = summary.written().collect();
        let state = written.union(&summary.reads).copied().filter(|own| varies(own) && !is_scratch(own));
        let inputs: Vec<Register> = [counter].into_iter().chain(state.map(Self::register)).collect();
        let outputs: Vec<Register> = written.into_iter().map(Self::register).chain([total]).collect();
        let copies: Vec<Register> = inputs.iter().map(|_| self.temporary()).collect();
        let [inputs, copies, outputs] = [inputs, copies, outputs].map(|registers| self.list(&registers));
        self.code.resumables.push(Resumable { counter, end, inputs, copies, outputs });
        let number = self.code.resumables.len() as u32 - 1;
        self.emit(Instruction::Resume(number), node);
        Some(number)
    }
}

/// Whether no program can tell two values apart, as far as that is quick to see.
fn is_interchangeable(x: &Value, y: &Value) -> bool {
    x.is_same(y)
        || (x.word().is_none()
            && x.bytes() == y.bytes()
            && Key::of(x).is_some_and(|key| Key::of(y) == Some(key)))
}

impl Machine {
    /// Starts a loop, from the end of its last run if it can.
    #[inline]
    pub(super) fn resume(&mut self, number: usize, base: usize) {
        let (Self { code, checkpoints, registers, .. }, at) = (self, |register: &Register| register.at(base));
        let (own, last) = (&code.resumables[number], &mut checkpoints[number]);
        if last.credit <= 0 {
            return;
        }
        let [inputs, copies, outputs] =
            [own.inputs, own.copies, own.outputs].map(|list| &code.lists[list.range()]);
        let is_same = !last.inputs.is_empty()
            && inputs
                .iter()
                .zip(&last.inputs)
                .all(|(input, old)| is_interchangeable(&registers[at(input)], old));
        let ends = registers[at(&own.counter)].word().zip(registers[at(&own.end)].word());
        let skipped = ends
            .filter(|&(_, end)| is_same && last.next - 1 <= end)
            .map(|(from, _)| last.next.saturating_sub(from));
        let bytes = || inputs.iter().map(|input| registers[at(input)].bytes()).sum::<u64>();
        last.credit =
            last.credit.saturating_add(skipped.unwrap_or_else(|| -((bytes() / BYTES_OF_A_ROUND) as i64)))
                - COST_OF_A_RUN;
        if last.credit <= 0 {
            (last.inputs, last.outputs) = Default::default();
            return;
        }
        inputs
            .iter()
            .zip(copies)
            .for_each(|(input, copy)| registers[at(copy)] = registers[at(input)].clone());
        if skipped.is_some() {
            outputs
                .iter()
                .zip(&last.outputs)
                .for_each(|(output, value)| registers[at(output)] = value.clone());
            registers[at(&own.counter)] = last.next.into();
        }
    }

    /// Notes the state after the last round of a loop.
    #[inline]
    pub(super) fn keep(&mut self, number: usize, base: usize) {
        let Self { code, checkpoints, registers, .. } = self;
        let (own, last) = (&code.resumables[number], &mut checkpoints[number]);
        let Some(next) =
            registers[own.counter.at(base)].word().filter(|&next| last.credit > 0 && next > i64::MIN)
        else {
            return;
        };
        let [copies, outputs] = [own.copies, own.outputs]
            .map(|list| code.lists[list.range()].iter().map(|register| register.at(base)));
        last.next = next;
        last.inputs.splice(.., copies.map(|place| std::mem::replace(&mut registers[place], Value::ZERO)));
        last.outputs.splice(.., outputs.map(|place| registers[place].clone()));
    }
}
