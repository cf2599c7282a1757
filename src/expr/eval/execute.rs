//! The machine's general loop: calls, and the instructions that the [`quick`] one leaves to it.

use std::io::Write;

use super::code::{Code, Instruction, Label, List, Register};
use super::in_words::MOST_INPUTS;
use super::machine::{Frame, Machine, Position};
use super::quick;
use crate::expr::Value;
use crate::expr::builtins::Builtin;
use crate::expr::tree::Tree;
use crate::{Error, Result, context};

/// How many jumps and calls there are between two looks at the context.
const STEPS: u32 = 1 << 16;

impl Machine {
    /// Runs until the outermost call returns. After an error, `failed` is just past the instruction at fault.
    pub(super) fn run(
        &mut self,
        tree: &Tree,
        code: &Code,
        failed: &mut Position,
        out: &mut dyn Write,
    ) -> Result<Value> {
        let (mut at, mut steps_left) = (*failed, STEPS);
        let place = |label: Label| code.labels[label.0 as usize];
        macro_rules! attempt {
            ($outcome:expr) => {
                match $outcome {
                    Ok(value) => value,
                    Err(error) => {
                        *failed = at;
                        return Err(error);
                    }
                }
            };
        }
        macro_rules! go_to {
            ($next:expr) => {{
                steps_left -= 1;
                if steps_left == 0 {
                    steps_left = STEPS;
                    attempt!(self.report_progress());
                }
                at.next = $next;
            }};
        }
        macro_rules! enter {
            ($routine:expr, $to:expr, $inner:expr, $count:expr) => {{
                let frame = Frame { routine: $routine, resume: at.next as u32, to: $to };
                match attempt!(self.enter(tree, code, frame, $inner, $count)) {
                    Some(value) => self.registers[$to.at(at.base)] = value,
                    None => {
                        go_to!(code.routines[$routine as usize].start);
                        at.base = $inner;
                    }
                }
            }};
        }
        loop {
            quick::run(code, &mut self.registers, &self.tables, &mut at, &mut steps_left);
            let (instruction, base) = (&code.instructions[at.next], at.base);
            at.next += 1;
            match *instruction {
                Instruction::Move { to, from } => {
                    self.registers[to.at(base)] = attempt!(self.read(from, base))
                }
                Instruction::Add { to, x, y } => attempt!(self.apply(tree, at, Builtin::Add, to, &[x, y])),
                Instruction::Sub { to, x, y } => attempt!(self.apply(tree, at, Builtin::Sub, to, &[x, y])),
                Instruction::Mul { to, x, y } => attempt!(self.apply(tree, at, Builtin::Mul, to, &[x, y])),
                Instruction::Unary { builtin, to, x, .. } | Instruction::Length { builtin, to, x } => {
                    attempt!(self.apply(tree, at, builtin, to, &[x]))
                }
                Instruction::Binary { builtin, to, x, y, .. } | Instruction::Index { builtin, to, x, y } => {
                    attempt!(self.apply(tree, at, builtin, to, &[x, y]))
                }
                Instruction::Cell { to, ref operands } => {
                    attempt!(self.apply(tree, at, Builtin::Cell, to, operands))
                }
                Instruction::Apply { builtin, to, arguments } => {
                    attempt!(self.apply(tree, at, builtin, to, &code.lists[arguments.range()]))
                }
                Instruction::SetElement { vector, path, value } => {
                    attempt!(self.set_element(vector, &code.lists[path.range()], value, base))
                }
                Instruction::Append { vector, value } => {
                    let value = attempt!(self.read(value, base));
                    attempt!(
                        self.registers[vector.at(base)]
                            .elements_mut()
                            .and_then(|elements| elements.push(value))
                    );
                }
                Instruction::Unset(register) => self.registers[register.at(base)] = Value::UNSET,
                Instruction::JumpIfSet { .. } | Instruction::Recall { .. } => {
                    unreachable!("the quick loop runs them")
                }
                Instruction::Record { table, key, value } => {
                    self.tables.insert(table, &self.registers[key.at(base)], &self.registers[value.at(base)])
                }
                Instruction::Resume(number) => self.resume(number as usize, base),
                Instruction::Keep(number) => self.keep(number as usize, base),
                Instruction::Words { formula, to, inputs, done } => {
                    if let Some(word) = self.in_words(code, formula, inputs, base) {
                        self.set_word(to.at(base), word);
                        at.next = place(done);
                    }
                }
                Instruction::Jump(target) => go_to!(place(target)),
                Instruction::Branch { orders, x, y, target } => {
                    if attempt!(self.compare(orders, x, y, base)) {
                        go_to!(place(target));
                    }
                }
                Instruction::Step { counter, end, target } => {
                    if attempt!(self.step(counter, end, base)) {
                        go_to!(place(target));
                    }
                }
                Instruction::Call { routine, to, arguments } => {
                    let (caller, callee) =
                        (self.frames[self.frames.len() - 1].routine, &code.routines[routine as usize]);
                    let (inner, arguments) =
                        (base + code.routines[caller as usize].frame, &code.lists[arguments.range()]);
                    if let ([argument], true) = (arguments, callee.is_memoised)
                        && let Some(word) = self.word(*argument, base)
                        && let Some(word) = self.memos[routine as usize].get_word(word)
                    {
                        self.set_word(to.at(base), word);
                        continue;
                    }
                    attempt!(self.reserve(inner + callee.frame));
                    for (place, &argument) in (inner..).zip(arguments) {
                        match self.word(argument, base) {
                            Some(word) => self.set_word(place, word),
                            None => self.registers[place] = attempt!(self.read(argument, base)),
                        }
                    }
                    enter!(routine, to, inner, arguments.len());
                }
                Instruction::Invoke { function, to, arguments } => {
                    let inner =
                        base + code.routines[self.frames[self.frames.len() - 1].routine as usize].frame;
                    let (routine, count) = attempt!(self.pass(tree, code, function, arguments, base, inner));
                    enter!(routine, to, inner, count);
                }
                Instruction::Return(from) => {
                    let value = match self.word(from, base) {
                        Some(word) => word.into(),
                        None => attempt!(self.read(from, base)),
                    };
                    let routine = self.frames[self.frames.len() - 1].routine as usize;
                    if code.routines[routine].is_memoised {
                        attempt!(self.remember(tree, routine, &value));
                    }
                    self.clear(base..base + code.routines[routine].frame);
                    let (Some(frame), Some(caller)) = (self.frames.pop(), self.frames.last()) else {
                        self.steps += u64::from(STEPS - steps_left);
                        return Ok(value);
                    };
                    at = Position {
                        next: frame.resume as usize,
                        base: base - code.routines[caller.routine as usize].frame,
                    };
                    self.put(frame.to.at(at.base), value);
                }
                Instruction::Exact(ref instruction) => {
                    if let Some(target) = attempt!(self.exact(tree, code, at, instruction, out)) {
                        at.next = place(target);
                    }
                }
            }
        }
    }

    /// Puts the inputs of the `function` in a register at `inner`. Returns its routine, and how many they are.
    #[inline(never)]
    fn pass(
        &mut self,
        tree: &Tree,
        code: &Code,
        function: Register,
        arguments: List,
        base: usize,
        inner: usize,
    ) -> Result<(u32, usize)> {
        let function = self.registers[function.at(base)].clone();
        let (closure, given) = (function.callee()?, self.read_all(&code.lists[arguments.range()], base)?);
        let given = given.into_iter().map(|value| (!value.is_omitted()).then_some(value));
        let (routine, inputs) =
            (code.routine_of[&closure.function], tree[closure.function].complete(given, |value| value)?);
        self.reserve(inner + code.routines[routine as usize].frame)?;
        (inner..)
            .zip(inputs.iter().chain(closure.captures()))
            .for_each(|(place, value)| self.set(place, value));
        Ok((routine, tree[closure.function].inputs()))
    }

    #[cold]
    fn report_progress(&mut self) -> Result<()> {
        self.steps += u64::from(STEPS);
        if self.most_steps.is_some_and(|most| self.steps > most) {
            return Err(Error::cancelled());
        }
        // A caller that counts terms has the better report, until one term takes long.
        if self.steps >= 1 << 22 {
            context::report(self.steps, None, "steps");
        }
        context::check()
    }

    fn in_words(&mut self, code: &Code, formula: u32, inputs: List, base: usize) -> Option<i64> {
        let (mut words, mut failed) = ([0; MOST_INPUTS], [false]);
        for (word, &input) in words.iter_mut().zip(&code.lists[inputs.range()]) {
            *word = self.word(input, base)?;
        }
        let [word] = *code.formulas[formula as usize].run(&words, &mut self.columns, &mut failed);
        (failed == [false]).then_some(word)
    }
}
