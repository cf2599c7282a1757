//! Quantifiers, sums and searches: the nodes that bind a variable.

use std::mem;

use super::term::Term;
use super::translate::Translator;
use crate::expr::Value;
use crate::expr::graph::Id;
use crate::logic::{Builder, Formula, Linear, Var};
use crate::{Error, Int, Result};

impl Translator<'_> {
    pub fn quantifier(&mut self, universal: bool, operands: &[Id]) -> Result<Term> {
        let (&body, bound) = operands.split_last().expect("a quantifier has a body");
        let (first_argument, first_fault) = (self.builder.argument_count(), self.faults.len());
        let outer = mem::replace(&mut self.is_logical, true);
        let bindings = bound.iter().map(|&variable| self.bind(variable)).collect::<Result<Vec<_>>>()?;
        let (variables, mut ranges): (Vec<Var>, Vec<_>) =
            bindings.iter().map(|own| (own.track, own.range)).unzip();
        let mut holds = self.formula(body)?;

        let offsets: Vec<Linear> = variables
            .iter()
            .map(|&variable| self.builder.common_offset(first_argument, variable, &variables))
            .collect();

        if !offsets.iter().all(Linear::is_zero) {
            self.faults.truncate(first_fault);
            for ((&id, &variable), offset) in
                bound.iter().zip(&variables).zip(&offsets).filter(|(_, offset)| !offset.is_zero())
            {
                ranges.push(self.builder.at_most(offset, &Linear::variable(variable))?);
                self.set(id, Linear::variable(variable) - offset);
            }
            holds = self.formula(body)?;
        }
        self.is_logical = outer;
        let in_range = self.builder.and(ranges);
        self.restrict_faults(first_fault, in_range);
        let witness = self.builder.and([in_range, if universal { !holds } else { holds }]);
        let found = self.builder.exists(&variables, witness);
        Ok(if universal { !found } else { found }.into())
    }

    /// Makes the variable of a sum or a search range from its first value on. Gives that, its track, its value, and the
    /// condition that it is in range.
    pub fn bind_from(&mut self, id: Id) -> Result<(Linear, Var, Linear, Formula)> {
        let from = self.end(id, 1)?;
        let offset: Linear =
            self.builder.least(&from).map_or_else(|| from.clone(), |least| least.min(Int::ZERO).into());
        let variable = self.graph[id].operands[0];
        let binding = self.bind(variable)?;
        let value = match binding.index {
            None => Linear::variable(binding.track) + offset,
            Some((1, value)) if offset.is_zero() => value,
            Some(_) => return Err(Error::domain("no automaton follows this variable as an index")),
        };
        self.set(variable, value.clone());
        let parts = [binding.range, self.builder.at_most(&from, &value)?];
        Ok((from, binding.track, value, self.builder.and(parts)))
    }

    fn end(&mut self, id: Id, position: usize) -> Result<Linear> {
        let term = self.term(self.graph[id].operands[position])?;
        self.integer(&term, id)
    }

    pub fn sum(&mut self, id: Id) -> Result<Term> {
        let is_endless = self
            .graph
            .value(self.graph[id].operands[2])
            .is_some_and(|end| end.equals(&Value::infinity(true)).unwrap_or(false));
        let to = (!is_endless).then(|| self.end(id, 2)).transpose()?;
        let (_, variable, value, has_begun) = self.bind_from(id)?;
        let ends = [has_begun, to.map_or(Ok(Formula::TRUE), |to| self.builder.at_most(&value, &to))?];
        let (in_range, first_fault) = (self.builder.and(ends), self.faults.len());
        let item = self.operand(self.graph[id].operands[3], true)?;
        self.restrict_faults(first_fault, in_range);
        let item = self.polynomial(&item)?;
        Ok(Term::Polynomial(self.builder.sum(&[variable], in_range, item), id))
    }

    pub fn least(&mut self, id: Id) -> Result<Term> {
        let (from, variable, value, has_begun) = self.bind_from(id)?;
        let first_fault = self.faults.len();
        let parts = [has_begun, self.formula(self.graph[id].operands[2])?];
        let found = self.builder.and(parts);
        let found_where = |builder: &mut Builder, place| {
            let both = builder.and([found, place]);
            builder.exists(&[variable], both)
        };
        let least = self.builder.define((self.builder.least(&from), None), |builder, least| {
            let (at, before) = (builder.equal(&value, least)?, builder.less(&value, least)?);
            let parts = [found_where(builder, at), !found_where(builder, before)];
            Ok(builder.and(parts))
        })?;
        let reached = [has_begun, !self.builder.less(&least, &value)?];
        let reached = self.builder.and(reached);
        self.restrict_faults(first_fault, reached);
        let ends = found_where(&mut self.builder, Formula::TRUE);
        self.assume(ends, id, "this search does not always end");
        Ok(least.into())
    }
}
