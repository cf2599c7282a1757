//! Where the machine leaves its instructions for a [`recurrence`](crate::expr::recurrence): far terms of a recursive function,
//! and remainders and sizes of numbers that are about to be long.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Scope;
use super::code::Register;
use super::machine::{Machine, Position};
use crate::expr::Value;
use crate::expr::recurrence::{Definition, Reduction};
use crate::expr::tree::{NodeId, Tree};
use crate::{Error, Result};

/// A remainder is looked for in this many of the innermost calls.
const NEAREST_CALLS: usize = 16;

#[derive(Default)]
pub(super) struct Jumps {
    /// For each routine, its recurrence once that has been looked for.
    pub definitions: Vec<Option<Option<Arc<Definition>>>>,
    reductions: FxHashMap<NodeId, Option<Reduction>>,
    early_result: Option<EarlyResult>,
}

/// The value of a [`Reduction`] that was found without its operands.
struct EarlyResult {
    value: Value,
    register: Register,
    /// How many of the open calls stay.
    depth: usize,
    /// The instruction after those that would have computed it.
    after: Position,
}

impl Machine {
    /// Makes each term come from those before it.
    pub fn without_jumps(mut self) -> Self {
        self.jumps.definitions.fill(Some(None));
        self
    }

    /// Drops a value that the term at `n` was the last to need. It is one jump away if it is asked for again.
    #[inline]
    pub(super) fn forget_before(&mut self, routine: usize, n: Option<i64>) {
        if let (Some(Some(definition)), Some(n)) = (&self.jumps.definitions[routine], n) {
            let kept = 2 * definition.order() as i64 + 256;
            if n > definition.start + Definition::FAR + kept && definition.modulus.is_none() {
                self.memos[routine].forget(&(n - kept).into());
            }
        }
    }

    /// The term at `n` by halving, if it is far and the terms just before it are not known. The call is at `at`.
    #[inline(never)]
    pub(super) fn jump(
        &mut self,
        tree: &Tree,
        at: Position,
        routine: usize,
        n: Value,
    ) -> Result<Option<Value>> {
        let Some(index) = n.as_int().filter(|index| *index >= Definition::FAR) else {
            return Ok(None);
        };
        if self.jumps.definitions[routine].is_none() {
            let globals = &self.registers[..tree.globals.len()];
            self.jumps.definitions[routine] =
                Some(Definition::of(tree, globals, self.code.routines[routine].function)?);
        }
        let Some(Some(definition)) = self.jumps.definitions[routine].clone() else { return Ok(None) };
        let is_known = |lag: i64| self.memos[routine].has((&index - lag).into());
        if index < definition.start + Definition::FAR
            || (n.is_float() && definition.at_floats.is_none())
            || (1..=definition.order() as i64).any(is_known)
        {
            return Ok(None);
        } else if definition.modulus.is_none() {
            self.avoid_long_number(tree, at)?;
        }
        let mut term = definition.term(&index)?;
        if n.is_float() && definition.at_floats == Some(true) {
            term = Value::number(term.into_real()?, true);
        }
        self.memos[routine].insert(&[n], &term);
        Ok(Some(term))
    }

    /// If the instruction before `at` is on the way to a remainder or a size that needs no long number, keeps that
    /// value for [`Self::take_early_result`]. It then fails, since an error is the one way out of the loop over instructions that
    /// costs the other instructions nothing.
    pub(super) fn avoid_long_number(&mut self, tree: &Tree, mut at: Position) -> Result<()> {
        let code = Arc::clone(&self.code);
        for depth in
            (0..self.frames.len()).rev().take(if code.reductions.is_empty() { 0 } else { NEAREST_CALLS })
        {
            let function = code.routines[self.frames[depth].routine as usize].function;
            for (node, instructions, to) in
                code.reductions.iter().filter(|(_, instructions, _)| instructions.contains(&(at.next - 1)))
            {
                let (globals, locals) = (
                    &self.registers[..tree.globals.len()],
                    &self.registers[at.base..][..tree[function].locals.len()],
                );
                let scope = Scope { tree, globals, function, locals };
                let mut reduction = self
                    .jumps
                    .reductions
                    .remove(node)
                    .map_or_else(|| Reduction::new(scope, *node, &code.changed_globals), Ok)?;
                let value =
                    reduction.as_mut().map(|reduction| reduction.value(tree, locals)).transpose()?.flatten();
                if reduction.as_ref().is_none_or(|reduction| !reduction.is_for_once) {
                    self.jumps.reductions.insert(*node, reduction);
                }
                if let Some(value) = value {
                    let after = Position { next: instructions.end, base: at.base };
                    self.jumps.early_result =
                        Some(EarlyResult { value, register: *to, depth: depth + 1, after });
                    return Err(Error::cancelled());
                }
            }
            let caller = depth
                .checked_sub(1)
                .map_or(0, |outer| code.routines[self.frames[outer].routine as usize].frame);
            at = Position { next: self.frames[depth].resume as usize, base: at.base - caller };
        }
        Ok(())
    }

    /// Stores an [`EarlyResult`], if there is one, ends the calls that were computing it, and says where to go on.
    pub(super) fn take_early_result(&mut self, tree: &Tree) -> Option<Position> {
        let EarlyResult { value, register, depth, after } = self.jumps.early_result.take()?;
        for frame in self.frames.drain(depth..) {
            let routine = &self.code.routines[frame.routine as usize];
            self.keys.truncate(
                self.keys.len() - if routine.is_memoised { tree[routine.function].inputs() } else { 0 },
            );
        }
        self.registers[register.at(after.base)] = value;
        Some(after)
    }
}
