//! What the machine does with values that are not words.

use std::io::Write;

use smallvec::SmallVec;

use super::Scope;
use super::code::{Code, Exact, Label, List, Orders, Register};
use super::machine::{Machine, Position};
use super::survey::survey;
use crate::expr::automatic::{Automata, LONGEST_LOOP};
use crate::expr::builtins::{Builtin, Magnitude, cheaply};
use crate::expr::tree::{Kind, NodeId, Tree};
use crate::expr::value::{Elements, Repr, unset};
use crate::expr::{Value, algebra, recurrence};
use crate::int::Operation;
use crate::limits::MaxDigits;
use crate::{Error, ErrorKind, Int, Result, context};

/// A number that takes more memory than this is past the cheap limit.
const CHEAP_BYTES: u64 = 3000;

/// No result that is computed in place has more digits.
const IN_PLACE_DIGITS: u64 = 10_000;

type Values = SmallVec<[Value; 4]>;

impl Machine {
    #[inline]
    pub(super) fn read(&mut self, register: Register, base: usize) -> Result<Value> {
        match &mut self.registers[register.at(base)] {
            Value(Repr::Word(word)) => Ok((*word).into()),
            value if !value.is_set() => Err(unset()),
            value if register.is_last_use() => Ok(std::mem::replace(value, Value::ZERO)),
            value => Ok(value.clone()),
        }
    }

    /// The value of a counter if it is an integer, and whether it is a float.
    fn integer(&mut self, counter: Register, base: usize) -> Result<Option<(Int, bool)>> {
        self.read(counter, base).map(|value| value.as_int().map(|n| (n, value.is_float())))
    }

    pub(super) fn read_all(&mut self, registers: &[Register], base: usize) -> Result<Values> {
        registers.iter().map(|&register| self.read(register, base)).collect()
    }

    /// The value of an operand, which stays in its register until it is [released](Self::release).
    #[inline]
    fn operand(&self, register: Register, base: usize) -> Result<&Value> {
        Some(&self.registers[register.at(base)]).filter(|value| value.is_set()).ok_or_else(unset)
    }

    /// Drops the values that no later instruction reads.
    #[inline]
    pub(super) fn release(&mut self, operands: &[Register], base: usize) {
        for operand in operands.iter().filter(|operand| operand.is_last_use()) {
            self.set_word(operand.at(base), 0);
        }
    }

    pub(super) fn compare(&mut self, orders: Orders, x: Register, y: Register, base: usize) -> Result<bool> {
        context::check()?;
        let sides = [self.operand(x, base)?, self.operand(y, base)?];
        // Any two values can be tested for equality, but only numbers and strings have an order.
        let holds = match orders == Orders::EQUAL || orders == Orders::EQUAL.opposite() {
            true => sides[0].equals(sides[1])? == (orders == Orders::EQUAL),
            false => orders.accepts(sides[0].compare(sides[1])?),
        };
        self.release(&[x, y], base);
        Ok(holds)
    }

    pub(super) fn step(&mut self, counter: Register, end: Register, base: usize) -> Result<bool> {
        let operands = [self.read(counter, base)?, 1.into()];
        let next = context::with_max_digits(MaxDigits::CEILING, || Builtin::Add.apply_quickly(&operands))?;
        self.registers[counter.at(base)] = next;
        self.compare(Orders::GREATER.opposite(), counter, end, base)
    }

    #[inline(never)]
    pub(super) fn set_element(
        &mut self,
        vector: Register,
        path: &[Register],
        value: Register,
        base: usize,
    ) -> Result<()> {
        if let [index] = *path {
            let (index, value) = (self.read(index, base)?, self.read(value, base)?);
            return self.registers[vector.at(base)].elements_mut()?.set(&[index], value);
        }
        let (path, value) = (self.read_all(path, base)?, self.read(value, base)?);
        self.registers[vector.at(base)].elements_mut()?.set(&path, value)
    }

    #[inline(never)]
    pub(super) fn apply(
        &mut self,
        tree: &Tree,
        at: Position,
        builtin: Builtin,
        to: Register,
        operands: &[Register],
    ) -> Result<()> {
        context::check()?;
        if let [x, y] = *operands {
            let most_digits = context::max_digits().get().min(self.max_value_digits.unwrap_or(u64::MAX));
            let [place, x, y] = [to, x, y].map(|register| register.at(at.base));
            // Short operands stay in their registers, where the next results can take their memory.
            if most_digits >= IN_PLACE_DIGITS && self.overwrite(builtin, place, x, y).is_some() {
                return Ok(());
            } else if let Some(value) =
                algebra::short(builtin, &self.registers[x], &self.registers[y], most_digits)
            {
                return self.store(to, at.base, value);
            }
        }
        let value = self.of_any_values(tree, at, builtin, operands)?;
        self.release(operands, at.base);
        self.store(to, at.base, value)
    }

    /// Computes `x builtin y` in the memory of the integer at `place`, if it has one that suits.
    #[inline(always)]
    fn overwrite(&mut self, builtin: Builtin, place: usize, x: usize, y: usize) -> Option<()> {
        let operation = match builtin {
            Builtin::Add => Operation::Add,
            Builtin::Sub => Operation::Sub,
            Builtin::Mul => Operation::Mul,
            _ => return None,
        };
        (place != y && self.registers[place].own_int().is_some()).then_some(())?;
        let (before, rest) = self.registers.split_at_mut(place);
        let (own, after) = rest.split_first_mut()?;
        let other = |at: usize| if at < place { &before[at] } else { &after[at - place - 1] };
        let (first, second, n) = (&mut None, &mut None, own.own_int()?);
        let x = if x == place { None } else { Some(other(x).exact_int_in(first)?) };
        n.overwrite(operation, x, other(y).exact_int_in(second)?).then_some(())?;
        if let Some(word) = n.to_i64() {
            *own = word.into();
        }
        Some(())
    }

    #[inline(never)]
    fn of_any_values(
        &mut self,
        tree: &Tree,
        at: Position,
        builtin: Builtin,
        operands: &[Register],
    ) -> Result<Value> {
        // A variable with no value hides no built-in.
        if builtin == Builtin::IsFunction && !self.registers[operands[0].at(at.base)].is_set() {
            return Ok(Value::ZERO);
        }
        let is_long = |&operand: &Register| {
            let value = &self.registers[operand.at(at.base)];
            value.word().is_none() && value.as_slice().is_none() && value.bytes() > CHEAP_BYTES
        };
        if operands.iter().any(is_long) {
            self.survey(tree, at)?;
        }
        if self.max_value_digits.is_some()
            && matches!(
                builtin,
                Builtin::Pow | Builtin::RealPow | Builtin::Fibonacci | Builtin::Lucas | Builtin::Factorial
            )
        {
            // The operands may be values of calls, which a survey knows nothing of.
            let size = |operand: &Register| Magnitude::of(&*self.registers[operand.at(at.base)].real().ok()?);
            let sizes: SmallVec<[_; 2]> = operands.iter().map(size).collect();
            self.refuse_long_value(tree, self.code.sources[at.next - 1].node, builtin.magnitude(&sizes))?;
        }
        self.with_size_check(tree, at, |this| match *operands {
            [x] => builtin.apply(std::slice::from_ref(this.operand(x, at.base)?)),
            [x, y] => builtin.apply_to_pair(this.operand(x, at.base)?, this.operand(y, at.base)?),
            _ => builtin.apply(
                &operands.iter().map(|&x| this.operand(x, at.base).cloned()).collect::<Result<Values>>()?,
            ),
        })
    }

    /// Calls `compute` within the cheap limit, and within the real one only after a survey of the whole expression.
    fn with_size_check(
        &mut self,
        tree: &Tree,
        at: Position,
        compute: impl Fn(&Self) -> Result<Value>,
    ) -> Result<Value> {
        if !self.surveyed.contains(&self.code.sources[at.next - 1].expression) {
            match cheaply(|| compute(self)) {
                Err(error) if error.kind() == ErrorKind::Limit => self.survey(tree, at)?,
                outcome => return outcome,
            }
        }
        compute(self).or_else(|error| {
            if error.kind() == ErrorKind::Limit {
                self.avoid_long_number(tree, at).and(Err(error))
            } else {
                Err(error)
            }
        })
    }

    fn survey(&mut self, tree: &Tree, at: Position) -> Result<()> {
        let expression = self.code.sources[at.next - 1].expression;
        if !self.surveyed.contains(&expression) {
            self.avoid_long_number(tree, at)?;
            let scope = self.scope(tree, at.base);
            if self.max_value_digits.is_some() {
                self.refuse_long_value(tree, expression, survey(scope, expression, false)?)?;
            }
            survey(scope, expression, true)?;
            self.surveyed.push(expression);
        }
        Ok(())
    }

    /// Fails if `node` gives the value of the outermost call, and its `size` is past [`Self::max_value_digits`].
    fn refuse_long_value(&self, tree: &Tree, node: NodeId, size: Option<Magnitude>) -> Result<()> {
        let Some((digits, size)) = self.max_value_digits.zip(size) else { return Ok(()) };
        let calls = self.frames.iter().skip(1).map(|frame| self.code.sources[frame.resume as usize - 1].node);
        let bodies =
            self.frames.iter().map(|frame| tree[self.code.routines[frame.routine as usize].function].body);
        let is_too_long = size.log10() > digits as f64 * 1.001 + 1.0;
        match is_too_long && bodies.zip(calls.chain([node])).all(|(body, node)| is_result(tree, body, node)) {
            true => Err(Error::long_term(digits)),
            false => Ok(()),
        }
    }

    fn scope<'a>(&'a self, tree: &'a Tree, base: usize) -> Scope<'a> {
        let function = self.code.routines[self.frames[self.frames.len() - 1].routine as usize].function;
        let (globals, locals) =
            (&self.registers[..tree.globals.len()], &self.registers[base..][..tree[function].locals.len()]);
        Scope { tree, globals, function, locals }
    }

    /// Stores a new value. A recursion may hold one in each frame, so now and then all registers are added up.
    #[inline]
    fn store(&mut self, to: Register, base: usize, value: Value) -> Result<()> {
        const DEEP: usize = 8;
        self.allocated += if self.frames.len() > DEEP { value.share_of_bytes() } else { 0 };
        self.put(to.at(base), value);
        if self.allocated > (1 << 24).max(self.registers.len() as u64 * Value::BYTES) {
            self.allocated = 0;
            self.check_stack(self.registers[self.code.fixed..].iter().map(Value::share_of_bytes).sum())?;
        }
        Ok(())
    }

    /// Asks the automata about the node of the current instruction.
    fn ask<T>(
        &mut self,
        tree: &Tree,
        at: Position,
        question: impl FnOnce(&mut Automata, Scope, NodeId) -> Result<T>,
    ) -> Result<T> {
        // What they have built holds only while the global variables stay as they are.
        let mut automata =
            if self.has_effects() { Automata::default() } else { std::mem::take(&mut self.automata) };
        let answer = question(&mut automata, self.scope(tree, at.base), self.code.sources[at.next - 1].node);
        self.automata = automata;
        answer
    }

    /// The sum of the current instruction between these `ends`, unless it is better added up term by term.
    fn long_sum(
        &mut self,
        tree: &Tree,
        at: Position,
        ends: [&Int; 2],
        is_float: bool,
    ) -> Result<Option<Value>> {
        let node = self.code.sources[at.next - 1].node;
        let has_formula = !self.without_formula.contains(&node);
        if let Some(sum) = has_formula
            .then(|| recurrence::floor_sum(self.scope(tree, at.base), node, ends, is_float))
            .transpose()?
            .flatten()
        {
            return Ok(Some(sum));
        }
        let by_automaton =
            self.ask(tree, at, |automata, scope, node| automata.sum(scope, node, ends, is_float));
        if matches!(by_automaton, Ok(Some(_))) || !has_formula {
            self.without_formula.extend(has_formula.then_some(node));
            return by_automaton;
        }
        self.avoid_long_number(tree, at)?;
        let sum = recurrence::long_sum(self.scope(tree, at.base), node, ends, is_float)?;
        self.without_formula.extend(sum.is_none().then_some(node));
        sum.map_or(by_automaton, |sum| Ok(Some(sum)))
    }

    /// Runs `instruction`, and returns where to go if not on to the next.
    pub(super) fn exact(
        &mut self,
        tree: &Tree,
        code: &Code,
        at: Position,
        instruction: &Exact,
        out: &mut dyn Write,
    ) -> Result<Option<Label>> {
        let (base, list) = (at.base, |list: List| &code.lists[list.range()]);
        match *instruction {
            Exact::Literal { to } => {
                let Kind::Number(literal) = &tree[code.sources[at.next - 1].node].kind else {
                    unreachable!("it is a number")
                };
                self.registers[to.at(base)] = self.with_size_check(tree, at, |_| Value::literal(literal))?;
            }
            Exact::Entry { entry, to, index } => {
                let index = self.read(index, base)?.to_int()?;
                context::check().and_then(|()| entry.require_range(&index, 1))?;
                let known = self.walkers.iter().position(|(known, _)| std::ptr::eq(*known, entry));
                let position = known.unwrap_or_else(|| {
                    self.walkers.extend(entry.walker().map(|walker| (entry, walker)));
                    self.walkers.len() - 1
                });
                let term = self.walkers[position].1(&index)?;
                context::max_digits().check(&term)?;
                self.store(to, base, term.into())?;
            }
            Exact::Closure { function, to, captures } => {
                let closure = Value::closure(function, &self.read_all(list(captures), base)?)?;
                self.store(to, base, closure)?;
            }
            Exact::Save(register) => {
                self.saved.push((register.at(base), self.registers[register.at(base)].clone()))
            }
            Exact::Height { to } => self.set_word(to.at(base), self.saved.len() as i64),
            Exact::Restore { height } => self.restore(self.word(height, base).unwrap_or_default() as usize),
            Exact::NewVector { to, length, like } => {
                let (mut elements, length) = (
                    Elements::new(self.registers[like.at(base)].shape()),
                    self.read(length, base)?.size("the length of a vector")?,
                );
                elements.reserve(length as u64)?;
                self.store(to, base, elements.into())?;
                self.allocated += length as u64 * Value::BYTES;
            }

            Exact::Change { change, target, path, arguments } => {
                let (path, arguments) =
                    (self.read_all(list(path), base)?, self.read_all(list(arguments), base)?);
                change.apply(&mut self.registers[target.at(base)], &path, &arguments)?;
            }
            Exact::Print { items, newline } => {
                self.text.clear();
                for &item in list(items) {
                    self.read(item, base)?.spell(false, &mut self.text)?;
                }
                self.text.extend(newline.then_some('\n'));
                out.write_all(self.text.as_bytes())?;
            }
            Exact::Decide { to } => {
                context::check()?;
                let (truth, locals) = self.ask(tree, at, Automata::holds)?;
                (base..).zip(locals).for_each(|(place, value)| self.registers[place] = value);
                self.registers[to.at(base)] = truth.into();
            }
            Exact::LongSum { counter, end, total, terms, done } => {
                let words = self.word(counter, base).zip(self.word(end, base));
                // A machine whose steps are being counted goes term by term, so that it starts no count of its own.
                if self.most_steps.is_some()
                    || words.is_some_and(|(from, to)| to.saturating_sub(from) < i64::from(terms))
                {
                    return Ok(None);
                }
                let Some((from, is_float)) = self.integer(counter, base)? else {
                    let terms =
                        Builtin::Sub.apply(&self.read_all(&[end, counter], base)?)?.real()?.floor()?;
                    let refusal = || Error::limit("a sum of over 10^13 terms must start at an integer");
                    return if terms.approx() > LONGEST_LOOP { Err(refusal()) } else { Ok(None) };
                };
                let to = self.read(end, base)?.real()?.floor()?;
                if &to - &from >= i64::from(terms)
                    && let Some(rest) = self.long_sum(tree, at, [&from, &to], is_float)?
                {
                    self.registers[total.at(base)] = Builtin::Add.apply(&[self.read(total, base)?, rest])?;
                    return Ok(Some(done));
                }
            }
            Exact::Infinite { from, to, is_product } => {
                let (from, node) = (self.read(from, base)?.to_int()?, code.sources[at.next - 1].node);
                let count = (!is_product).then(|| {
                    self.ask(tree, at, |automata, scope, node| automata.endless_sum(scope, node, &from))
                });
                let series = || recurrence::infinite(self.scope(tree, base), node, &from, is_product);
                let value = count.transpose()?.flatten().map_or_else(series, Ok)?;
                self.store(to, base, value)?;
            }
            Exact::LongSearch { counter, done } => {
                let Some((from, is_float)) = self.integer(counter, base)? else { return Ok(None) };
                if let Some(found) =
                    self.ask(tree, at, |automata, scope, node| automata.least(scope, node, &from, is_float))?
                {
                    self.registers[counter.at(base)] = Value::number(found.into(), is_float);
                    return Ok(Some(done));
                }
            }
            Exact::Fail(ref error) => return Err(Error::clone(error)),
        }
        Ok(None)
    }
}

/// Whether the value of `node`, if it is evaluated, is that of the function whose body is `body`.
fn is_result(tree: &Tree, body: NodeId, node: NodeId) -> bool {
    let returned =
        |inner: NodeId| if let Kind::Return(value) = tree[inner].kind { Some(value) } else { None };
    let mut waiting: Vec<NodeId> = tree.descendants(body).filter_map(returned).chain([body]).collect();
    while let Some(result) = waiting.pop() {
        match tree[result].kind {
            _ if result == node => return true,
            Kind::If { then, otherwise, .. } => waiting.extend([then, otherwise]),
            Kind::Sequence(ref statements) => waiting.extend(statements.last()),
            Kind::Restore(body) => waiting.push(body),
            _ => {}
        }
    }
    false
}
