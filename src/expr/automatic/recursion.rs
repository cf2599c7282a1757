//! Recursive functions. An automaton is guessed for each, and then proved.
//!
//! The guesses must be functions that satisfy the definitions, and each call in a definition must have smaller arguments than
//! the call that it is in. Then they are the functions, by induction.

use std::io::sink;
use std::sync::Arc;

use super::guessed::{Guessed, Values};
use super::optional;
use super::term::Term;
use super::translate::Translator;
use crate::automata::Dfa;
use crate::context::with_memory;
use crate::expr::graph::Id;
use crate::expr::tree::FunctionId;
use crate::expr::{Machine, Route, Value};
use crate::logic::{self, Builder, Compiler, Formula, Linear, Sample, Teacher};
use crate::numeration::DigitSystem;
use crate::{Error, Int, Result};

/// A function of one argument may have no value below this.
const LATEST_START: u32 = 4;
/// A call whose arguments are not smaller is replaced by its body, up to this many times over.
const MOST_UNFOLDINGS: u8 = 2;

pub(super) struct Recursive {
    pub function: FunctionId,
    pub parameters: Vec<Id>,
    pub body: Result<Id>,
    pub guessed: Option<Guessed>,
}

/// What makes some arguments smaller than others.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Sum,
    FirstToLast,
    LastToFirst,
}

/// What is asked of the calls that are met.
#[derive(Clone, Default)]
pub(super) enum Calls {
    #[default]
    Any,
    /// There must be none. This gives the values at arguments that no automaton reads.
    None,
    /// They must be smaller than these arguments.
    Below(Descent),
}

#[derive(Clone)]
pub(super) struct Descent {
    arguments: Vec<Linear>,
    order: Order,
    unfoldings: u8,
}

impl Descent {
    fn holds(&self, inner: &[Linear], builder: &mut Builder) -> Result<Formula> {
        let mut pairs: Vec<_> = inner.iter().zip(&self.arguments).collect();
        if self.order == Order::Sum || inner.len() != self.arguments.len() {
            let sum = |all: &[Linear]| all.iter().fold(Linear::default(), |sum, argument| sum + argument);
            return if self.order == Order::Sum {
                builder.less(&sum(inner), &sum(&self.arguments))
            } else {
                Ok(Formula::FALSE)
            };
        } else if self.order == Order::FirstToLast {
            pairs.reverse();
        }
        pairs.into_iter().try_fold(Formula::FALSE, |later, (inner, outer)| {
            let (is_equal, is_less) = (builder.equal(inner, outer)?, builder.less(inner, outer)?);
            Ok(builder.if_else(is_equal, later, is_less))
        })
    }
}

impl Translator<'_> {
    pub fn call(&mut self, id: Id, function: FunctionId, operands: &[Id]) -> Result<Term> {
        let title = self.tree[function].title();
        let Some(number) = self.recursive.iter().position(|own| own.function == function) else {
            return Err(Error::domain(format!("{title} is recursive")));
        };
        // A guess is proved for integer parameters, and some operations differ on an equal float.
        if operands.iter().any(|&operand| self.graph.may_be_float(operand)) {
            let error = Error::domain(format!("no automaton follows {title} at a float"));
            return Err(self.graph.locate(error.with_hint("write 10^6 for 1e6, or take the floor"), id));
        }
        let arguments =
            operands.iter().map(|&operand| self.term(operand).and_then(|term| self.integer(&term, id)));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let Some(guessed) = self.recursive[number].guessed.clone() else { return self.placeholder() };
        let bounds = arguments.iter().map(|argument| self.builder.at_most(&guessed.from.into(), argument));
        let bounds = bounds.collect::<Result<Vec<_>>>()?;
        let is_inside = self.builder.and(bounds);
        match self.calls.clone() {
            Calls::Any => {}
            Calls::None => {
                return Ok(self.fail(
                    Error::domain(format!("no automaton follows {title} below {}", guessed.from)),
                    id,
                ));
            }
            Calls::Below(descent) => {
                let parts = [is_inside, !descent.holds(&arguments, &mut self.builder)?];
                let (is_large, first) = (self.builder.and(parts), self.faults.len());
                match descent.unfoldings.checked_sub(1) {
                    Some(unfoldings) => {
                        self.body_at(number, &arguments, Calls::Below(Descent { unfoldings, ..descent }))?
                    }
                    None => self.fail(Error::domain("this call is not smaller"), id),
                };
                self.restrict_faults(first, is_large);
            }
        }
        let (value, first) = (guessed.at(&arguments, &mut self.builder)?.into(), self.faults.len());
        if is_inside == Formula::TRUE {
            return Ok(value);
        }
        let outside = self.body_at(number, &arguments, Calls::None)?;
        // The graph takes each call for an integer, and the proof of the guess shows that only from `from` on.
        let outside = self.integer(&outside, id)?.into();
        self.restrict_faults(first, !is_inside);
        self.choose(is_inside, &value, &outside, id)
    }

    fn body_at(&mut self, number: usize, arguments: &[Linear], calls: Calls) -> Result<Term> {
        let (body, parameters) =
            (self.recursive[number].body.clone()?, self.recursive[number].parameters.clone());
        let outer = std::mem::replace(&mut self.calls, calls);
        let term = self.in_new_scope(|this| {
            parameters
                .iter()
                .zip(arguments)
                .for_each(|(&parameter, argument)| this.set(parameter, argument.clone()));
            this.term(body)
        });
        self.calls = outer;
        term
    }

    /// The body of a function at new variables, those, and the condition that they are at least `from`.
    fn general_body(
        &mut self,
        number: usize,
        from: i64,
        calls: impl Fn(&[Linear]) -> Calls,
    ) -> Result<(Term, Vec<Linear>, Formula)> {
        let arguments: Vec<Linear> = self.recursive[number]
            .parameters
            .iter()
            .map(|_| Linear::variable(self.builder.variable()))
            .collect();
        let bounds = arguments
            .iter()
            .map(|argument| self.builder.at_most(&from.into(), argument))
            .collect::<Result<Vec<_>>>()?;
        Ok((self.body_at(number, &arguments, calls(&arguments))?, arguments, self.builder.and(bounds)))
    }

    /// Reads each definition, which shows the numeration that it needs.
    pub fn find_numeration(&mut self) -> Result<()> {
        for number in 0..self.recursive.len() {
            let body = self.recursive[number].body.clone()?;
            if self.graph.may_be_float(body) {
                return Err(self
                    .graph
                    .locate(Error::domain("no automaton follows a recursion that may give floats"), body));
            }
            self.general_body(number, 0, |_| Calls::Any)?;
        }
        Ok(())
    }

    /// Finds and proves the automata of all recursive functions, and gives their numeration.
    pub fn learn_functions(&mut self, numeration: Option<DigitSystem>) -> Result<DigitSystem> {
        let start = |own: &Recursive| {
            let machine =
                || Machine::for_function(self.tree, self.globals.to_vec(), own.function, Route::Fastest);
            let mut from = 0;
            while own.parameters.len() == 1 && from < LATEST_START {
                // A recursion that misses its first values goes down for ever.
                let first = with_memory(1 << 20, || {
                    machine()?.call(self.tree, &[i64::from(from).into()], &mut sink())
                });
                let None = optional(first)? else { break };
                from += 1;
            }
            Ok((machine()?, Values::new(own.parameters.len(), from)?))
        };
        let tables = self.recursive.iter().map(start).collect::<Result<_>>()?;
        let titles: Vec<_> = self.recursive.iter().map(|own| self.tree[own.function].title()).collect();
        logic::learn(&mut Definitions { translator: self, tables }, numeration, &titles.join(" and "))
    }

    /// Whether no fault occurs in the body of any function if its `calls` are so, and if need be its guess equals it.
    fn bodies_hold(&mut self, calls: impl Fn(&[Linear]) -> Calls, compares: bool) -> Result<bool> {
        let mut compiler = Compiler::new(&mut self.builder);
        for number in 0..self.recursive.len() {
            let Some(guessed) = self.recursive[number].guessed.clone() else { return Ok(false) };
            let (body, arguments, is_inside) = self.general_body(number, guessed.from, &calls)?;
            let mut failures: Vec<Formula> = self.faults.drain(..).map(|fault| fault.condition).collect();
            if compares {
                let (value, id) =
                    (guessed.at(&arguments, &mut self.builder)?.into(), self.recursive[number].parameters[0]);
                failures.push(!self.compare(&value, &body, id, Builder::is_zero)?);
            }
            for failure in failures {
                let failure = self.builder.and([is_inside, failure]);
                if !compiler.is_never(&self.builder, failure)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn recursion_ends(&mut self) -> Result<bool> {
        let has_several = self.recursive.iter().any(|own| own.parameters.len() > 1);
        let orders = [Order::Sum, Order::FirstToLast, Order::LastToFirst];
        for unfoldings in 0..=MOST_UNFOLDINGS {
            for &order in &orders[..if has_several { 3 } else { 1 }] {
                let calls = |arguments: &[Linear]| {
                    Calls::Below(Descent { arguments: arguments.to_vec(), order, unfoldings })
                };
                if self.bodies_hold(calls, false)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

struct Definitions<'t, 'a> {
    translator: &'t mut Translator<'a>,
    tables: Vec<(Machine, Values)>,
}

impl Teacher for Definitions<'_, '_> {
    fn samples(&mut self, bound: u32) -> Result<Option<Vec<Sample>>> {
        let tree = self.translator.tree;
        let sample = |((machine, values), own): (&mut (Machine, Values), &Recursive)| {
            let value = |arguments: &[Int]| {
                let arguments: Vec<Value> = arguments.iter().cloned().map(Value::from).collect();
                machine.call(tree, &arguments, &mut sink())?.to_int()
            };
            // A call that never ends would otherwise fill all memory.
            with_memory(1 << 29, || values.sample(bound, value)).map_err(|error| {
                error.within(&format!("no automaton follows {}", tree[own.function].title()), true)
            })
        };
        self.tables.iter_mut().zip(&self.translator.recursive).map(sample).collect()
    }

    fn proves(&mut self, numeration: &DigitSystem, guesses: &[Arc<Dfa>]) -> Result<bool> {
        self.translator.check_guess(numeration, |this| {
            for (number, ((_, values), graph)) in self.tables.iter().zip(guesses).enumerate() {
                let Some(guessed) = values.function(graph, &mut this.builder)? else { return Ok(false) };
                this.recursive[number].guessed = Some(guessed);
            }
            if !this.bodies_hold(|_| Calls::Any, true)? {
                return Ok(false);
            }
            let cause = "an automaton satisfies the definition, but the recursion is not shown to end";
            this.recursion_ends()?
                .then_some(true)
                .ok_or_else(|| Error::undecided(cause).with_hint("each call needs smaller arguments"))
        })
    }
}
