//! The register machine: its registers, its calls and its remembered values.

use std::io::Write;
use std::sync::Arc;

use super::code::{Code, Register};
use super::compile::compile;
use super::jump::Jumps;
use super::memo::Memo;
use super::resume::Checkpoint;
use super::tabulated::Tables;
use super::{Route, Scope};
use crate::catalogue::{Entry, Walker};
use crate::expr::Value;
use crate::expr::automatic::Automata;
use crate::expr::tree::{FunctionId, NodeId, Tree};
use crate::expr::words::Columns;
use crate::{Result, Setting, context};

/// A compiled function with its global variables and its remembered values. Each method takes the tree that it is from.
pub(crate) struct Machine {
    pub(super) code: Arc<Code>,
    pub(super) registers: Vec<Value>,
    /// The calls that are under way, innermost last.
    pub(super) frames: Vec<Frame>,
    /// The arguments of those calls whose values will be remembered.
    pub(super) keys: Vec<Value>,
    /// The places and the values that `local` has put aside, innermost last.
    pub(super) saved: Vec<(usize, Value)>,
    /// The values that the changed global variables get again before each call, if they do.
    first_values: Option<Vec<(usize, Value)>>,
    /// One for each routine.
    pub(super) memos: Vec<Memo>,
    pub(super) jumps: Jumps,
    /// One for each loop that may be resumed.
    pub(super) checkpoints: Vec<Checkpoint>,
    pub(super) tables: Tables,
    /// A call whose value is sure to have more digits than this fails before that is computed.
    pub max_value_digits: Option<u64>,
    pub(super) automata: Automata,
    /// The sums that no formula has been found for.
    pub(super) without_formula: Vec<NodeId>,
    pub(super) walkers: Vec<(&'static Entry, Walker)>,
    /// The expressions whose sizes have been looked at in this call.
    pub(super) surveyed: Vec<NodeId>,
    /// About how much memory has been allocated since the last look at how much is held.
    pub(super) allocated: u64,
    pub(super) text: String,
    pub(super) columns: Columns<1>,
    /// The jumps and calls of this call so far.
    pub(super) steps: u64,
    /// A call is cancelled some time after so many.
    pub(super) most_steps: Option<u64>,
}

/// A call that is under way.
pub(super) struct Frame {
    pub routine: u32,
    /// The instruction after the call, and the caller's register for the value.
    pub resume: u32,
    pub to: Register,
}

/// The next instruction, and the first register of the current frame.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub next: usize,
    pub base: usize,
}

impl Machine {
    /// A machine whose calls are those of `function`.
    pub fn for_function(
        tree: &Tree,
        globals: Vec<Value>,
        function: FunctionId,
        route: Route,
    ) -> Result<Self> {
        let (code, fixed) = compile(tree, globals, function, tree[function].body, None, route)?;
        Ok(Self::new(Arc::new(code), fixed))
    }

    /// A machine whose calls take the local variables of the function of `scope`, and evaluate `node`.
    pub(super) fn for_node(scope: Scope, node: NodeId, results: &[usize]) -> Result<Self> {
        let (code, fixed) =
            compile(scope.tree, scope.globals.to_vec(), scope.function, node, Some(results), Route::Fastest)?;
        Ok(Self::new(Arc::new(code), fixed))
    }

    /// The values that the last call left in those `results`, and more after them.
    pub(super) fn results(&self, tree: &Tree) -> &[Value] {
        &self.registers[tree.globals.len()..]
    }

    /// Makes each call start with the global variables as they are now.
    pub fn starting_afresh(self) -> Self {
        let first_values =
            self.code.changed_globals.iter().map(|&global| (global, self.registers[global].clone()));
        Self { first_values: Some(first_values.collect()), ..self }
    }

    fn new(code: Arc<Code>, registers: Vec<Value>) -> Self {
        let memos = code.routines.iter().map(|routine| Memo::new(routine.is_recursive)).collect();
        let mut jumps = Jumps::default();
        jumps.definitions = code.routines.iter().map(|routine| (!routine.may_jump).then_some(None)).collect();
        let (frames, keys, saved, automata, walkers, surveyed, text, columns) = Default::default();
        Self {
            checkpoints: code.resumables.iter().map(|_| Checkpoint::default()).collect(),
            tables: Tables::new(code.tables),
            code,
            registers,
            frames,
            keys,
            saved,
            first_values: None,
            memos,
            jumps,
            max_value_digits: None,
            automata,
            without_formula: Vec::new(),
            walkers,
            surveyed,
            allocated: 0,
            text,
            columns,
            steps: 0,
            most_steps: None,
        }
    }

    /// Another machine with the same code and variables, and no remembered values.
    ///
    /// The code is copied, since threads that shared its reference count would wait for each other in every call.
    pub fn fork(&self) -> Self {
        Self {
            max_value_digits: self.max_value_digits,
            first_values: self.first_values.clone(),
            ..Self::new(Arc::new(Code::clone(&self.code)), self.registers[..self.code.fixed].to_vec())
        }
    }

    /// Whether calls share work or variables, and so belong on one machine and in order.
    pub fn is_stateful(&self) -> bool {
        self.code.keeps_work || self.carries_values()
    }

    /// Whether a call may read what an earlier one left in a global variable.
    pub fn carries_values(&self) -> bool {
        self.code.carries_values && self.first_values.is_none()
    }

    /// Whether a call may change a global variable, and so the value of a later call.
    pub fn has_effects(&self) -> bool {
        !self.code.changed_globals.is_empty()
    }

    pub fn call(&mut self, tree: &Tree, arguments: &[Value], out: &mut dyn Write) -> Result<Value> {
        self.first_values.iter().flatten().for_each(|(place, value)| self.registers[*place] = value.clone());
        let outcome = self.call_first_routine(tree, arguments, out);
        self.restore(0);
        outcome
    }

    /// Gives back the values that were saved above this `height`.
    pub(super) fn restore(&mut self, height: usize) {
        while self.saved.len() > height {
            self.saved.pop().into_iter().for_each(|(place, value)| self.registers[place] = value);
        }
    }

    fn call_first_routine(&mut self, tree: &Tree, arguments: &[Value], out: &mut dyn Write) -> Result<Value> {
        // A call that failed or was cancelled has left its frames.
        if !self.frames.is_empty() {
            self.frames.clear();
            self.keys.clear();
            self.registers.truncate(self.code.fixed);
        }
        self.surveyed.clear();
        self.steps = 0;
        let code = Arc::clone(&self.code);
        self.reserve(code.fixed + code.routines[0].frame)?;
        (code.fixed..).zip(arguments).for_each(|(place, argument)| self.set(place, argument));
        let frame = Frame { routine: 0, resume: 0, to: Register::fixed(0) };
        if let Some(value) = self.enter(tree, &code, frame, code.fixed, arguments.len())? {
            return Ok(value);
        }
        let mut position = Position { next: code.routines[0].start, base: code.fixed };
        let mut outcome = self.run(tree, &code, &mut position, out);
        while let Some(after) = self.take_early_result(tree) {
            position = after;
            outcome = self.run(tree, &code, &mut position, out);
        }
        outcome.map_err(|error| {
            // The innermost place that is in the user's text is the one to show.
            let calls = self.frames.iter().skip(1).rev().map(|frame| frame.resume as usize);
            let nodes = [position.next].into_iter().chain(calls).map(|next| code.sources[next - 1].node);
            match nodes.into_iter().find(|&node| !tree[node].span.is_empty()) {
                Some(node) if error.settings() != [Setting::Timeout] => tree.locate(error, node),
                _ => error,
            }
        })
    }

    /// Makes sure that there are `count` registers.
    #[inline]
    pub(super) fn reserve(&mut self, count: usize) -> Result<()> {
        if count > self.registers.len() { self.grow(count) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, count: usize) -> Result<()> {
        let count = count + count / 8;
        if self.frames.len() > 8 {
            let bytes = (count + self.keys.len()) as u64 * Value::BYTES
                + (self.frames.len() * size_of::<Frame>()) as u64;
            self.check_stack(bytes)?;
        }
        self.registers.reserve_exact(count - self.registers.len());
        self.registers.resize(count, Value::ZERO);
        Ok(())
    }

    pub(super) fn check_stack(&self, bytes: u64) -> Result<()> {
        let what = format!("a recursion that is {} calls deep", self.frames.len());
        context::check_memory(bytes + self.remembered_bytes(), &what)
            .map_err(|error| error.with_hint("it may never reach a base case"))
    }

    pub fn remembered_bytes(&self) -> u64 {
        self.memos.iter().map(Memo::bytes).sum()
    }

    /// Starts a call whose `count` arguments are in place at `base`, unless its value is known without one.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        tree: &Tree,
        code: &Code,
        frame: Frame,
        base: usize,
        count: usize,
    ) -> Result<Option<Value>> {
        let (routine, arguments) = (frame.routine as usize, base..base + count);
        if code.routines[routine].is_memoised {
            let mut known = self.memos[routine].get(&self.registers[arguments.clone()]);
            if known.is_none() && !matches!(self.jumps.definitions[routine], Some(None)) {
                let caller =
                    self.frames.last().map_or(0, |caller| code.routines[caller.routine as usize].frame);
                let at = Position { next: frame.resume as usize, base: base - caller };
                known = self.jump(tree, at, routine, self.registers[base].clone())?;
            }
            if known.is_some() {
                self.clear(arguments);
                return Ok(known);
            }
            for argument in &self.registers[arguments] {
                self.keys.push(argument.word().map_or_else(|| argument.clone(), Value::from));
            }
        }
        self.frames.push(frame);
        Ok(None)
    }

    /// Drops what the registers in `range` point to.
    #[inline(always)]
    pub(super) fn clear(&mut self, range: std::ops::Range<usize>) {
        self.registers[range]
            .iter_mut()
            .filter(|value| value.word().is_none())
            .for_each(|value| *value = Value::ZERO);
    }

    #[inline(always)]
    pub(super) fn word(&self, register: Register, base: usize) -> Option<i64> {
        self.registers[register.at(base)].word()
    }

    #[inline(always)]
    pub(super) fn set_word(&mut self, place: usize, word: i64) {
        self.registers[place].set_word(word);
    }

    #[inline(always)]
    pub(super) fn set(&mut self, place: usize, value: &Value) {
        match value.word() {
            Some(word) => self.set_word(place, word),
            None => self.registers[place] = value.clone(),
        }
    }

    /// As [`Self::set`], for a value that is given away.
    #[inline(always)]
    pub(super) fn put(&mut self, place: usize, value: Value) {
        match value.word() {
            Some(word) => self.set_word(place, word),
            None => self.registers[place] = value,
        }
    }

    /// Stores the value of the call that is returning.
    #[inline]
    pub(super) fn remember(&mut self, tree: &Tree, routine: usize, value: &Value) -> Result<()> {
        let start = self.keys.len() - tree[self.code.routines[routine].function].inputs();
        let (memo, key) = (&mut self.memos[routine], &self.keys[start..]);
        let has_grown = memo.insert(key, value);
        self.forget_before(routine, self.keys.get(start).and_then(Value::word));
        self.keys.truncate(start);
        if has_grown { self.check_memos(tree, routine) } else { Ok(()) }
    }

    #[cold]
    fn check_memos(&self, tree: &Tree, routine: usize) -> Result<()> {
        let name = tree[self.code.routines[routine].function].title();
        context::check_memory(self.remembered_bytes(), &format!("the remembered values of {name}"))
    }
}

impl std::fmt::Debug for Machine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Machine").finish_non_exhaustive()
    }
}
