//! The machine's loop, which runs the instructions on words itself.

use std::io::Write;

use super::code::{Code, Instruction, Label, List, Register};
use super::in_words::MOST_INPUTS;
use super::machine::{Frame, Machine, Position};
use crate::expr::Value;
use crate::expr::builtins::Builtin;
use crate::expr::tree::Tree;
use crate::{Result, context};

/// How many jumps and calls there are between two looks at the context.
const STEPS: u32 = 1 << 16;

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
                    let position =
                        self.word(y, base).and_then(|index| usize::try_from(index.wrapping_sub(1)).ok());
                    let quick = position
                        .and_then(|position| self.registers[x.at(base)].as_slice()?.get(position)?.word());
                    attempt!(self.finish(tree, at, quick.filter(|_| !x.is_last_use()), builtin, to, [x, y]));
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
                        return Ok(value);
                    };
                    at = Position {
                        next: frame.resume as usize,
                        base: base - code.routines[caller.routine as usize].frame,
                    };
                    self.set(frame.to.at(at.base), &value);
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
