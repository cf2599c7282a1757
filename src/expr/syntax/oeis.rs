//! The reader of the OEIS's formulas.
//!
//! A formula is mathematics: definitions and at most one expression, with no vectors, loops or assignments. `[x]` is the
//! floor, `[P]` is 1 if P holds and 0 if not, and `=` in a condition is equality.

use super::operator::Level;
use super::parse::Parser;
use super::token::Token;
use super::{Form, Head, ItemId, Syntax, Usage, two_readings};
use crate::expr::builtins::Builtin;
use crate::expr::tree::Span;
use crate::{Error, Result};

/// The spellings that are a formula's, and that PARI/GP reads too, in another way.
#[derive(Default)]
struct AmbiguousSpellings {
    /// `!n` where a number is wanted: the subfactorial, or "not n".
    subfactorial: Option<Span>,
    /// `if(n = 0, …)`: an equation, or an assignment.
    equation: Option<Span>,
    /// Whether one of them is as `if(n = n\2, …)`, which is how a program steps a variable.
    has_step: bool,
    /// `hammingweight([x])`: of a floor, or of a vector.
    bracket: Option<Span>,
    /// Whether a `;` follows a definition, so that PARI/GP goes on with its body.
    has_open_body: bool,
}

/// What is wanted of an item.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Number,
    Condition,
}

impl Parser<'_> {
    pub fn formula(mut self) -> Result<Syntax> {
        let ambiguous = self.definitions_and_expression()?;
        ambiguous.subfactorial.map_or(Ok(()), |span| Err(self.subfactorial(span)))?;
        Ok(self.syntax)
    }

    /// The formula, unless the text is not wholly one, or is a program that PARI/GP runs as it is in another way.
    pub fn formula_if_wholly_one(mut self) -> Result<Option<Syntax>> {
        let read = (!self.is_labelled_program).then(|| self.definitions_and_expression().ok());
        let Some(ambiguous) = read.flatten() else { return Ok(None) };
        match ambiguous {
            AmbiguousSpellings { bracket: Some(span), .. } => {
                Err(two_readings(self.text, span, "a floor in a formula", "a vector in PARI/GP")
                    .with_setting(crate::Setting::Notation))
            }
            AmbiguousSpellings { subfactorial: Some(span), .. }
                if self.has_oeis_spelling || self.text.trim_end().ends_with('.') =>
            {
                Err(self.subfactorial(span))
            }
            _ if self.has_oeis_spelling => Ok(Some(self.syntax)),
            AmbiguousSpellings { subfactorial: Some(_), .. } | AmbiguousSpellings { has_step: true, .. } => {
                Ok(None)
            }
            AmbiguousSpellings { equation: Some(span), .. } => Err(self.equation(span)),
            AmbiguousSpellings { has_open_body, .. } => Ok((!has_open_body).then_some(self.syntax)),
        }
    }

    pub fn equation(&self, span: Span) -> Error {
        two_readings(self.text, span, "an equation in a formula", "an assignment in PARI/GP")
            .with_hint("write == to compare")
            .with_setting(crate::Setting::Notation)
    }

    fn subfactorial(&self, span: Span) -> Error {
        two_readings(self.text, span, "the subfactorial in a formula", "\"not\" in PARI/GP")
            .with_hint("write (n == 0) for the second, and define the first as n!*sum(k = 0, n, (-1)^k/k!)")
    }

    fn definitions_and_expression(&mut self) -> Result<AmbiguousSpellings> {
        let (mut statements, mut ambiguous, mut has_expression) =
            (Vec::new(), AmbiguousSpellings::default(), false);
        while !self.at_end() {
            let (start, headers) = (self.peek(0).span.clone(), self.headers()?);
            let is_definition = !headers.is_empty();
            if !is_definition && std::mem::replace(&mut has_expression, true) {
                return Err(
                    Error::syntax("a formula has only one expression, besides its definitions").at(start)
                );
            }
            let body = self.expression(Level::Any)?;
            let tail = self.tail(is_definition)?;
            let is_statement = !is_definition && self.goal == crate::expr::Goal::Statement;
            self.check(body, if is_statement { Role::Condition } else { Role::Number }, &mut ambiguous)?;
            if let Some(condition) = tail.condition {
                self.check(condition, Role::Condition, &mut AmbiguousSpellings::default())?;
            }
            for &binding in &tail.bindings {
                let value =
                    self.syntax.function(binding).map_or(self.syntax[binding].children[1], |f| f.body);
                self.check(value, Role::Number, &mut ambiguous)?;
            }
            for &parameter in headers.iter().flat_map(|header| &header.parameters) {
                if self.syntax.binding(parameter).is_some() {
                    return Err(self.lacks("default values", parameter));
                }
            }
            statements.extend((!is_definition).then_some(body));
            statements
                .extend(headers.into_iter().map(|header| self.definition(header, body, tail.condition)));
            self.attach(&mut statements, tail.bindings)?;
            self.end_of_statement(is_definition)?;
            self.syntax.ends_in_semicolon = self.symbol(0) == ";";
            while self.take(";") {}
            ambiguous.has_open_body |= is_definition && !self.at_end() && !self.at_new_line();
        }
        // A name on the left of `=` that has no value otherwise can only be assigned one there.
        if let Some(span) = &ambiguous.equation
            && Usage::of(&self.syntax, statements.iter().copied())
                .read
                .iter()
                .any(|name| self.is_only_assigned(name))
        {
            return Err(Error::syntax("a formula has no assignments").at(span.clone()));
        }
        (self.syntax.lines, self.syntax.is_formula) = (vec![statements], true);
        Ok(ambiguous)
    }

    fn is_only_assigned(&self, name: &str) -> bool {
        let is_assignment = |pair: &[super::token::Lexeme]| matches!((&pair[0].token, &pair[1].token), (Token::Name(left), Token::Symbol("=")) if *left == name);
        !self.goal.allows_free(name) && self.lexemes.windows(2).any(is_assignment)
    }

    fn lacks(&self, what: &str, item: ItemId) -> Error {
        Error::syntax(format!("a formula has no {what}")).at(self.syntax[item].span.clone())
    }

    /// Whether `item` is a truth value by its form.
    fn is_condition(&self, item: ItemId) -> bool {
        match &self.syntax[item].head {
            Head::Apply(Builtin::Not) => self.is_condition(self.syntax[item].children[0]),
            Head::Apply(operator) => operator.is_comparison() || *operator == Builtin::Equivalent,
            Head::Call(name) => name == "forall" || name == "exists" || name.starts_with("is"),
            head => matches!(head, Head::Connective(_) | Head::Assign(None)),
        }
    }

    /// Refuses what is no mathematics below `item`, and gives brackets, powers and equations their meanings.
    fn check(&mut self, item: ItemId, role: Role, ambiguous: &mut AmbiguousSpellings) -> Result<()> {
        let (children, span) = (self.syntax[item].children.clone(), self.syntax[item].span.clone());
        let mut roles = vec![Role::Number; children.len()];
        let head = match (&self.syntax[item].head, &children[..]) {
            (Head::Number(_) | Head::Text(_) | Head::Name(_), _) => None,
            (Head::Call(name), _) => {
                let name = name.clone();
                return self.check_call(item, &name, ambiguous);
            }
            (Head::Connective(_) | Head::Apply(Builtin::Equivalent), _) => {
                roles.fill(Role::Condition);
                None
            }
            (Head::Apply(Builtin::Not), _) => {
                roles.fill(Role::Condition);
                if role == Role::Number && !self.is_condition(item) {
                    ambiguous.subfactorial.get_or_insert(span);
                }
                None
            }
            (Head::Assign(None), &[left, right]) if role == Role::Condition => {
                ambiguous.has_step |=
                    self.syntax.name(left).is_some_and(|name| Usage::of(&self.syntax, [right]).has(name));
                if [left, right].iter().any(|&side| self.is_condition(side) && !self.syntax[side].bracketed) {
                    return Err(self.lacks("assignments", item));
                }
                // PARI/GP assigns to whatever stands just before the sign, and only a name can be assigned.
                let before = self.text[..self.syntax[left].span.end].chars().next_back();
                let last = self.syntax.descendants(left).find(|part| part.children.is_empty());
                let is_assignable =
                    before != Some(')') && last.is_some_and(|last| matches!(last.head, Head::Name(_)));
                self.has_oeis_spelling |= !is_assignable;
                ambiguous.equation.get_or_insert(span);
                Some(Head::Apply(Builtin::Equal))
            }
            (Head::Assign(_), _) => {
                return Err(self
                    .lacks("assignments", item)
                    .with_hint("write == to compare, or give the value after \"where\""));
            }
            (Head::Apply(Builtin::Vector), &[inner]) if !self.is_plainly_whole(inner) => {
                roles[0] = if self.is_condition(inner) { Role::Condition } else { Role::Number };
                self.has_oeis_spelling = true;
                Some(Head::Apply(Builtin::Bracket))
            }
            // A root of a negative number is real here, and complex in PARI/GP.
            (Head::Apply(Builtin::Pow), &[_, exponent]) => {
                let is_fraction = matches!(self.syntax[exponent].head, Head::Apply(Builtin::Div));
                is_fraction.then_some(Head::Apply(Builtin::RealPow))
            }
            (Head::Apply(operator), _) if operator.is_mathematics() => None,
            (Head::Apply(_) | Head::Comprehension, _) => return Err(self.lacks("vectors", item)),
            (Head::Omitted | Head::Invoke | Head::Sequence | Head::Lambda | Head::Definition(_), _) => {
                return Err(self.lacks("such statement", item));
            }
        };
        if let Some(head) = head {
            self.syntax.items[item.0].head = head;
        }
        children.into_iter().zip(roles).try_for_each(|(child, role)| self.check(child, role, ambiguous))
    }

    /// Whether nobody would take the floor of `item`, so that brackets around it make a vector.
    fn is_plainly_whole(&self, item: ItemId) -> bool {
        self.syntax.descendants(item).all(|part| match &part.head {
            Head::Number(literal) => literal.is_plain,
            Head::Text(_) => true,
            head => matches!(head, Head::Apply(Builtin::Neg | Builtin::Add | Builtin::Sub | Builtin::Mul)),
        })
    }

    fn check_call(&mut self, item: ItemId, name: &str, ambiguous: &mut AmbiguousSpellings) -> Result<()> {
        let (arguments, is_defined) = (self.syntax[item].children.clone(), self.functions.contains(name));
        let form = Form::named(name).filter(|_| !is_defined);
        let takes_vector = |builtin: Builtin| {
            let is_bracket =
                |&argument: &ItemId| matches!(self.syntax[argument].head, Head::Apply(Builtin::Vector));
            !builtin.is_mathematics()
                || (matches!(builtin, Builtin::Gcd | Builtin::Lcm) && arguments.len() == 1)
                || (matches!(builtin, Builtin::Numerator | Builtin::Denominator)
                    && arguments.iter().any(is_bracket))
        };
        if form.is_some_and(|form| !form.is_mathematics) {
            return Err(self.lacks("loops or commands", item));
        } else if Builtin::named(name).filter(|_| !is_defined).is_some_and(takes_vector) {
            return Err(self.lacks("vectors", item));
        }
        if let (Some(Builtin::HammingWeight), &[only]) = (Builtin::named(name), &arguments[..])
            && matches!(self.syntax[only].head, Head::Apply(Builtin::Vector))
        {
            ambiguous.bracket.get_or_insert(self.syntax[only].span.clone());
        }
        // PARI/GP's function gives a float, and mathematics has none.
        if Builtin::named(name) == Some(Builtin::FloatFactorial) && !is_defined && arguments.len() == 1 {
            self.syntax.items[item.0].head = Head::Apply(Builtin::Factorial);
        }
        for (position, &argument) in arguments.iter().enumerate() {
            let is_last = position + 1 == arguments.len();
            match (form.map(|form| form.name), self.syntax.binding(argument)) {
                (Some("sum" | "prod" | "least" | "suminf" | "prodinf" | "solve"), Some((_, from)))
                    if position == 0 =>
                {
                    self.check(from, Role::Number, ambiguous)
                }
                (Some("if"), _) if position % 2 == 0 && !is_last => {
                    self.check(argument, Role::Condition, ambiguous)
                }
                (Some("least" | "forall" | "exists"), _) if is_last => {
                    self.check(argument, Role::Condition, ambiguous)
                }
                _ => self.check(argument, Role::Number, ambiguous),
            }?;
        }
        Ok(())
    }
}
