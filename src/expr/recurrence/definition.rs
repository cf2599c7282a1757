//! The recurrences of recursive functions.
//!
//! Let each function be, from some n on, a sum of constant multiples of earlier values of the functions, plus a sequence g.
//! As polynomials in the shift these make a matrix M, and det M times the recurrence of g is one of every function.

use std::sync::Arc;

use indexmap::IndexSet;

use super::analysis::{Analysis, Behaviour, Obstacle, Outcome};
use super::ring::{Residues, Ring, WordResidues};
use super::sequence::{self, Recurrence};
use super::spectrum::{Spectra, Spectrum, polynomial};
use super::{Point, Recurrences, refusal};
use crate::expr::algebra::{self, matrix};
use crate::expr::builtins::Floats;
use crate::expr::effects::Effects;
use crate::expr::graph::{Id, Op};
use crate::expr::tree::{FunctionId, Tree};
use crate::expr::value::{Polynomial, Symbol};
use crate::expr::{Builtin, Value};
use crate::int::Modulus;
use crate::linear::Linear;
use crate::{ErrorKind, Int, Result, context};

const MOST_LAG: usize = 4096;
const MOST_FUNCTIONS: usize = 8;
/// The latest index from which a recurrence may hold.
const LATEST: i64 = 1 << 20;

/// The values of a function from the index `start` on.
#[derive(Debug)]
pub(in crate::expr) struct Definition {
    pub start: i64,
    pub(super) sequence: Recurrence,
    /// The function gives the remainders of that sequence modulo this positive number.
    pub modulus: Option<Int>,
    /// Whether those remainders are floats.
    has_floats: bool,
    /// Whether its terms are floats where the index is one, if it has the same values there.
    pub at_floats: Option<bool>,
}

/// A function's value: the multiple of each function at each lag, and the parts that call none.
#[derive(Default)]
struct Equation {
    calls: Vec<(FunctionId, usize, Value)>,
    rest: Vec<(Id, Value)>,
}

impl Definition {
    /// Up to this index, terms come from those before them.
    pub const FAR: i64 = 2000;

    /// That of a pure `function` of one argument, if it has one.
    pub fn of(tree: &Tree, globals: &[Value], function: FunctionId) -> Result<Option<Arc<Self>>> {
        tree.with_stack(|| {
            let effects = Effects::of(tree, globals, tree[function].body);
            let read = Recurrences::new(tree, &effects, |lowering| {
                let n = lowering.graph.variable();
                lowering.function(function, &[n])
            });
            read.ok().map_or_else(
                || context::check().map(|()| None),
                |(mut recurrences, _)| recurrences.with_stack(|recurrences| recurrences.definition(function)),
            )
        })
    }

    pub fn order(&self) -> usize {
        self.sequence.first.len()
    }

    pub fn term(&self, n: &Int) -> Result<Value> {
        fn residue<R: Ring>(ring: R, own: &Recurrence, index: &Int) -> Result<R::Number> {
            let first = own.first.iter().map(|term| ring.of(term)).collect::<Result<Vec<_>>>()?;
            sequence::term(&ring, &own.denominator, &first, index)
        }
        let index = n - self.start;
        let rest: Int = match self.modulus.as_ref().map(|modulus| (modulus, modulus.to_i64())) {
            Some((_, Some(word))) => residue(WordResidues(word as u64), &self.sequence, &index)?.into(),
            Some((modulus, None)) => {
                residue(Residues(modulus.clone(), Modulus::new(modulus)), &self.sequence, &index)?
            }
            None => return self.sequence.term(&index),
        };
        Ok(Value::number(rest.into(), self.has_floats))
    }
}

impl Recurrences<'_> {
    pub(super) fn definition(&mut self, function: FunctionId) -> Result<Option<Arc<Definition>>> {
        if let Some(known) = self.definitions.get(&function) {
            return Ok(known.clone());
        }
        self.definitions.insert(function, None);
        let mut start = 0;
        let found = loop {
            match Analysis::new(self).define(function, start) {
                Ok(definition) => break Some(Arc::new(definition)),
                Err(Obstacle::Threshold(_, count)) if &count + start <= LATEST => {
                    start += i64::try_from(&count)?
                }
                Err(Obstacle::Refusal(error)) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(_) => break context::check().map(|()| None)?,
            }
        };
        self.definitions.insert(function, found.clone());
        Ok(found)
    }
}

impl Analysis<'_, '_> {
    /// The definition of `function`, if its recursion has one case from the index `start` on.
    fn define(&mut self, function: FunctionId, start: i64) -> Outcome<Definition> {
        let (n, mut functions, mut equations) =
            (self.recurrences.graph.variable(), IndexSet::from([function]), Vec::new());
        let (mut forcing, mut modulus, mut has_floats) = (None::<Spectrum>, None, false);
        while let Some(&next) =
            functions.get_index(equations.len()).filter(|_| functions.len() <= MOST_FUNCTIONS)
        {
            let &(parameter, body) =
                self.recurrences.bodies.get(&next).ok_or_else(|| refusal("this function"))?;
            let body = self.recurrences.substituted(body, parameter, &(Linear::of(n) + start));
            let (mut general, mut equation) = (self.general_case(body)?, Equation::default());
            if let (Op::Apply(Builtin::Mod | Builtin::Remainder), &[x, size], 1) = (
                self.recurrences.graph[general].op,
                &self.recurrences.graph[general].operands[..],
                functions.len(),
            ) {
                has_floats = self.recurrences.graph.may_be_float(size);
                let size = self.recurrences.graph.value(size).and_then(Value::as_int);
                (general, modulus) =
                    (x, Some(size.filter(|size| *size > 0).ok_or_else(|| refusal("this modulus"))?));
            }
            self.combination(general, &1.into(), &(Linear::of(n) + start), &mut equation)?;
            for (part, factor) in &equation.rest {
                let spectrum = self.spectra(*part)?.of(n);
                let terms = modulus.as_ref().map(|_| self.sequence(*part, n, &spectrum)).transpose()?;
                if terms.is_some_and(|terms| {
                    !terms.is_integral()
                        || terms.first.iter().any(Value::is_float)
                        || factor.as_int().is_none()
                }) {
                    return self.refuse(*part, "a fraction before a remainder");
                }
                forcing = Some(forcing.map_or(Ok(spectrum.clone()), |all| all.plus(&spectrum))?);
            }
            functions.extend(equation.calls.iter().map(|&(called, ..)| called));
            equations.push(equation);
        }
        let (own, zeros) = determinant(&functions, &equations)?;
        let characteristic =
            forcing.map_or(Ok(own.clone()), |forcing| own.times(&forcing.characteristic()?))?;
        let (start, order) = (start + zeros, characteristic.coefficients.len() as i64 - 1);
        // Each value is computed from those before it, and so all the later ones have a value too.
        let lag = equations
            .iter()
            .flat_map(|equation| &equation.calls)
            .map(|&(_, lag, _)| lag as i64)
            .max()
            .unwrap_or(0);
        let mut first = (start..start + order.max(lag))
            .map(|n| self.recurrences.step(function, &[n.into()]))
            .collect::<Result<Vec<_>>>()?;
        first.truncate(order as usize);
        let sequence = Recurrence::new(&characteristic, first);
        has_floats |= sequence.first.iter().any(Value::is_float);

        if !sequence.first.iter().all(Value::is_number)
            || (modulus.is_some() && (functions.len() > 1 || !sequence.is_integral()))
        {
            return Err(refusal("these values").into());
        }
        let graph = &self.recurrences.graph;
        let tells_floats_apart = |part: Id| {
            matches!(graph[part].op, Op::Apply(builtin)
            if builtin.floats() == Floats::Refused || matches!(builtin, Builtin::ShiftLeft | Builtin::ShiftRight))
        };
        let is_sensitive = functions
            .iter()
            .flat_map(|own| graph.parts(self.recurrences.bodies[own].1))
            .any(tells_floats_apart);
        let at_float = |n: i64| {
            Ok::<_, crate::Error>(
                self.recurrences.step(function, &[Value::number(n.into(), true)])?.is_float(),
            )
        };
        let at_floats = (start..start + order)
            .filter(|_| !is_sensitive && start + order < Definition::FAR)
            .map(at_float)
            .reduce(|any, next| Ok(any? || next?));
        Ok(Definition { start, sequence, modulus, has_floats, at_floats: at_floats.and_then(Result::ok) })
    }

    /// The node that gives the value of `id` in the present case.
    fn general_case(&mut self, id: Id) -> Outcome<Id> {
        match (self.recurrences.graph[id].op, &self.recurrences.graph[id].operands.clone()[..]) {
            (Op::Select, &[condition, then, otherwise]) => {
                let arm = if self.truth(condition)? { then } else { otherwise };
                self.general_case(arm)
            }
            (Op::After, &[ref others @ .., value]) => {
                // What was evaluated on the way must have a value too.
                for &other in others {
                    if !self.recurrences.graph.uses(value, other) {
                        self.shape(other)?;
                    }
                }
                self.general_case(value)
            }
            (Op::Sum, _) => Ok(self.if_short(id)?.unwrap_or(id)),
            _ => Ok(id),
        }
    }

    /// Adds `factor` times `id` to an `equation` for the value at the index `n`.
    fn combination(
        &mut self,
        id: Id,
        factor: &Value,
        n: &Linear<Id>,
        equation: &mut Equation,
    ) -> Outcome<()> {
        let id = self.general_case(id)?;
        let (op, operands) = (self.recurrences.graph[id].op, self.recurrences.graph[id].operands.clone());
        let multiple = |this: &mut Self, id| match this.shape(id)? {
            Behaviour::Constant(value) if value.as_exact_ratio().is_some() => Ok(value),
            _ => this.refuse(id, "a coefficient that is no constant rational"),
        };
        if equation.calls.len() + equation.rest.len() > 4 * MOST_LAG {
            return self.refuse(id, "so many terms");
        }
        match (op, &operands[..]) {
            _ if !self.recurrences.graph.has_call(id) => equation.rest.push((id, factor.clone())),
            (Op::Apply(Builtin::Neg), &[x]) => self.combination(x, &algebra::neg(factor)?, n, equation)?,
            (Op::Apply(operator @ (Builtin::Add | Builtin::Sub)), &[x, y]) => {
                self.combination(x, factor, n, equation)?;
                self.combination(y, &operator.apply_quickly(&[Value::ZERO, factor.clone()])?, n, equation)?;
            }
            (Op::Apply(operator @ (Builtin::Mul | Builtin::Div)), &[x, y]) => {
                let (x, y) = if operator == Builtin::Mul && !self.recurrences.graph.has_call(x) {
                    (y, x)
                } else {
                    (x, y)
                };
                let factor = operator.apply_quickly(&[factor.clone(), multiple(self, y)?])?;
                self.combination(x, &factor, n, equation)?;
            }
            (Op::Call(function), &[argument]) => {
                match (n - self.index(argument)?).as_constant().and_then(|lag| usize::try_from(lag).ok()) {
                    Some(lag @ ..=MOST_LAG) => equation.calls.push((function, lag, factor.clone())),
                    _ => equation.rest.push((id, factor.clone())),
                }
            }
            _ => equation.rest.push((id, factor.clone())),
        }
        Ok(())
    }

    /// A call of a recursive function.
    pub(super) fn call(&mut self, id: Id, function: FunctionId, inputs: &[Id]) -> Outcome<Behaviour> {
        let shapes = inputs.iter().map(|&input| self.shape(input)).collect::<Outcome<Vec<_>>>()?;
        let near = |shape: &Behaviour| {
            if let Behaviour::Constant(value) = shape {
                value.word().filter(|&n| n <= LATEST).map(Value::from)
            } else {
                None
            }
        };
        let is_open = self.recurrences.definitions.get(&function).is_some_and(Option::is_none);
        if let Some(values) = shapes.iter().map(near).collect::<Option<Vec<_>>>() {
            return Ok(Behaviour::Constant(if is_open {
                self.recurrences.step(function, &values)
            } else {
                self.recurrences.call(function, &values)
            }?));
        }
        let Some(definition) = self.recurrences.definition(function)? else {
            return self.refuse(id, "this recursive function");
        };
        let (index, (spectrum, _)) =
            (self.index(inputs[0])?, Spectrum::of(&definition.sequence.characteristic()?)?);
        self.require(&index, definition.start, id)?;
        let spectra = Spectra::along(&spectrum, &index.terms)?;
        match &definition.modulus {
            Some(_) if index.terms.is_empty() => {
                Ok(Behaviour::Constant(self.recurrences.value(id, &mut Point::default())?))
            }
            Some(modulus) if index.numbers().all(|number| !number.is_negative()) => {
                self.residues(id, &spectra, modulus)
            }
            Some(_) => self.refuse(id, "this index"),
            None => Ok(Behaviour::Recurrent(spectra)),
        }
    }
}

/// The determinant of the `equations` of the `functions` without its root 0, and how many terms that root leaves out.
fn determinant(functions: &IndexSet<FunctionId>, equations: &[Equation]) -> Result<(Polynomial, i64)> {
    if equations.len() < functions.len() {
        return Err(refusal("so many functions"));
    }
    let entry = |row: usize, column: usize| {
        let most = equations[row].calls.iter().map(|&(_, lag, _)| lag).max().unwrap_or(0);
        let mut terms = algebra::zeros(most + 1)?;
        terms[most] = (row == column).into();
        for (_, lag, factor) in
            equations[row].calls.iter().filter(|(called, ..)| *called == functions[column])
        {
            terms[most - lag] = algebra::sub(&terms[most - lag], factor)?;
        }
        polynomial(terms)?.value()
    };
    let whole = matrix::determinant(&matrix::build([functions.len(); 2], entry)?)?;
    let whole = Polynomial::of(&whole, &Symbol::x())?;
    let zeros = whole.valuation()?.ok_or_else(|| refusal("a recursion that has no end"))?;
    Ok((polynomial(whole.coefficients[zeros..].to_vec())?.monic()?, zeros as i64))
}
