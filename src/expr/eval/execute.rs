//! The machine's loop, which runs the instructions on words itself.

use std::io::Write;

use super::code::{Code, Instruction, Label, List, Register};
use super::in_words::MOST_INPUTS;
use super::machine::{Frame, Machine, Position};
use crate::expr::Value;
use crate::expr::builtins::Builtin;
use crate::expr::tree::Tree;
use crate::expr::value::Shape;
use crate::{Error, Result, context};

/// How many jumps and calls there are between two looks at the context.
const STEPS: u32 = 1 << 16;

/// The element at an `index` from 1, if there is one.
#[inline(always)]
fn element(vector: &Value, index: Option<i64>) -> Option<&Value> {
    vector.as_slice()?.get(usize::try_from(index?.wrapping_sub(1)).ok()?)
}

impl Machine {
    /// Puts `quick` into `to`, or else the exact value of `builtin` on the `operands`.
    #[inline(always)]
    fn finish<const N: usize>(
        &mut self,
        tree: &Tree,
        at: Position,
        quick: Option<i64>,
        builtin: Builtin,
        to: Register,
        operands: [Register; N],
    ) -> Result<()> {
        match quick {
            Some(word) => self.set_word(to.at(at.base), word),
            None => self.apply(tree, at, builtin, to, &operands)?,
        }
        Ok(())
    }

    /// As [`Self::finish`], for a `part` of the first operand.
    #[inline(always)]
    fn finish_with<const N: usize>(
        &mut self,
        tree: &Tree,
        at: Position,
        part: Option<Value>,
        builtin: Builtin,
        to: Register,
        operands: [Register; N],
    ) -> Result<()> {
        let Some(part) = part else { return self.apply(tree, at, builtin, to, &operands) };
        self.release(&operands[..1], at.base);
        self.put(to.at(at.base), part);
        Ok(())
    }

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
            let (instruction, base) = (&code.instructions[at.next], at.base);
            at.next += 1;
            match *instruction {
                Instruction::Move { to, from } => match self.word(from, base) {
                    Some(word) => self.set_word(to.at(base), word),
                    None => self.registers[to.at(base)] = attempt!(self.read(from, base)),
                },
                Instruction::Add { to, x, y } => {
                    let quick = self.words(x, y, base).and_then(|(x, y)| x.checked_add(y));
                    attempt!(self.finish(tree, at, quick, Builtin::Add, to, [x, y]));
                }
                Instruction::Sub { to, x, y } => {
                    let quick = self.words(x, y, base).and_then(|(x, y)| x.checked_sub(y));
                    attempt!(self.finish(tree, at, quick, Builtin::Sub, to, [x, y]));
                }
                Instruction::Mul { to, x, y } => {
                    let quick = self.words(x, y, base).and_then(|(x, y)| x.checked_mul(y));
                    attempt!(self.finish(tree, at, quick, Builtin::Mul, to, [x, y]));
                }
                Instruction::Unary { builtin, quick, to, x } => {
                    attempt!(self.finish(tree, at, self.word(x, base).and_then(quick), builtin, to, [x]));
                }
                Instruction::Binary { builtin, quick, to, x, y } => {
                    let quick = self.words(x, y, base).and_then(|(x, y)| quick(x, y));
                    attempt!(self.finish(tree, at, quick, builtin, to, [x, y]));
                }
                Instruction::Index { builtin, to, x, y } => {
                    let vector = &self.registers[x.at(base)];
                    let element = element(vector, self.word(y, base))
                        .filter(|_| builtin == Builtin::Part || vector.shape() != Shape::Matrix);
                    attempt!(self.finish_with(tree, at, element.cloned(), builtin, to, [x, y]));
                }
                Instruction::Cell { to, operands: [x, i, j] } => {
                    let (matrix, row) = (&self.registers[x.at(base)], &self.registers[i.at(base)]);
                    let column =
                        element(matrix, self.word(j, base)).filter(|_| matrix.shape() == Shape::Matrix);
                    let part = column.and_then(|column| {
                        if row.is_omitted() { Some(column) } else { element(column, row.word()) }
                    });
                    attempt!(self.finish_with(tree, at, part.cloned(), Builtin::Cell, to, [x, i, j]));
                }
                Instruction::Length { builtin, to, x } => {
                    let whole = &self.registers[x.at(base)];
                    let counted = if builtin == Builtin::Length {
                        Some(whole)
                    } else {
                        element(whole, Some(1)).filter(|_| whole.shape() == Shape::Matrix)
                    };
                    let length = counted.and_then(Value::as_slice).map(|all| Value::from(all.len() as i64));
                    attempt!(self.finish_with(tree, at, length, builtin, to, [x]));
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
                Instruction::JumpIfSet { register, target } => {
                    if self.registers[register.at(base)].is_set() {
                        at.next = place(target);
                    }
                }
                Instruction::Words { formula, to, inputs, done } => {
                    if let Some(word) = self.in_words(code, formula, inputs, base) {
                        self.set_word(to.at(base), word);
                        at.next = place(done);
                    }
                }
                Instruction::Jump(target) => go_to!(place(target)),
                Instruction::Branch { orders, x, y, target } => {
                    let holds = match self.words(x, y, base) {
                        Some((x, y)) => orders.accepts(x.cmp(&y)),
                        None => attempt!(self.compare(orders, x, y, base)),
                    };
                    if holds {
                        go_to!(place(target));
                    }
                }
                Instruction::Step { counter, end, target } => {
                    let goes_on = match self.words(counter, end, base) {
                        Some((count, end)) if count < i64::MAX => {
                            self.set_word(counter.at(base), count + 1);
                            count < end
                        }
                        _ => attempt!(self.step(counter, end, base)),
                    };
                    if goes_on {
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
        if self.steps > self.most_steps {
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
