//! Resolves the forms: conditions, loops, declarations and quantifiers.

use super::Body;
use crate::expr::builtins::{Builtin, Change};
use crate::expr::syntax::{Form, Head, ItemId, SERIES_PRECISION, Usage};
use crate::expr::tree::require_count;
use crate::expr::tree::{Fold, Kind, NodeId, Variable};
use crate::expr::value::Algebraic;
use crate::{Error, Result};

impl<'r> Body<'r> {
    /// Resolves `item`, which is a call of `form`.
    pub fn form(&mut self, form: &Form, item: ItemId) -> Result<Kind> {
        let (&Form { name, arguments: ref counts, usage, .. }, arguments) =
            (form, &self.syntax[item].children[..]);
        let misuse = |error: Error| {
            if error.hint().is_some() { error } else { error.with_hint(format!("write {usage}")) }
        };
        require_count(name, arguments.len(), *counts.start(), *counts.end()).map_err(misuse)?;
        let malformed = || misuse(Error::syntax(format!("{name} needs the name of a variable")));
        let syntax = self.syntax;
        let header = || syntax.binding(arguments[0]).ok_or_else(malformed);
        let variable = |argument: ItemId| syntax.name(argument).ok_or_else(malformed);
        Ok(match (name, arguments) {
            ("if", _) => self.conditions(arguments, item)?,
            ("forstep", &[_, _, step, _])
                if matches!(syntax[step].head, Head::Apply(Builtin::Vector))
                    || syntax.callee(step) == Some("Mod") =>
            {
                self.other_loop(name, arguments, item)?
            }
            ("for" | "forstep" | "least", &[_, ref ends @ .., body]) => {
                let (variable, from) = header()?;
                let is_endless = ends
                    .first()
                    .is_some_and(|&to| syntax.name(to) == Some("oo") && self.variable("oo").is_none());
                let ends = self.expressions(&[&[from], &ends[usize::from(is_endless)..]].concat())?;
                let fold = if name == "least" { Fold::Least } else { Fold::Discard };
                if is_endless {
                    self.endless(variable, ends, body, item)?
                } else {
                    self.count(fold, variable, &ends, body)?
                }
            }
            ("sum" | "prod", &[_, to, body, ref start @ ..]) => {
                let fold = if name == "sum" { Fold::Sum } else { Fold::Product };
                let (name, from) = header()?;
                let is_endless = syntax.name(to) == Some("oo") && self.variable("oo").is_none();
                let ends = self.expressions(&[from, to][..2 - usize::from(is_endless)])?;
                match start.first().filter(|&&start| !syntax.is_omitted(start)) {
                    Some(&start) => self.count_from_start(fold, name, ends, [body, start], item)?,
                    None => self.count(fold, name, &ends, body)?,
                }
            }
            ("suminf" | "prodinf", &[_, body]) => {
                let (variable, from) = header()?;
                let from = [self.expression(from)?];
                self.count(if name == "suminf" { Fold::Sum } else { Fold::Product }, variable, &from, body)?
            }
            ("vector" | "vectorv" | "vectorsmall", &[length, ref rest @ ..]) => {
                let length = self.expression(length)?;
                let all = self.vector(
                    length,
                    rest.first().copied(),
                    |this| this.sequence(rest.get(1..).unwrap_or_default()),
                    item,
                )?;
                match name {
                    "vector" => all,
                    _ => Kind::Apply(
                        if name == "vectorv" { Builtin::Transpose } else { Builtin::Vecsmall },
                        vec![self.add(all, item)],
                    ),
                }
            }
            ("matrix", &[rows, ref rest @ ..]) => {
                let mut steps = Vec::new();
                let rows = self.expression(rows).map(|rows| self.stored(rows, &mut steps, item))?;
                let columns = rest
                    .first()
                    .filter(|&&columns| !syntax.is_omitted(columns))
                    .map_or(Ok(rows), |&columns| self.expression(columns))?;
                let column = |this: &mut Self| {
                    let own = rest
                        .get(2)
                        .and_then(|&j| syntax.name(j))
                        .and_then(|name| Some((name, this.local_named(name)?)));
                    let entry = |this: &mut Self| match own.zip(rest.get(3)) {
                        Some(((name, variable), &entry)) => this.with_own_copy(name, variable, entry),
                        None => this.sequence(rest.get(3..).unwrap_or_default()),
                    };
                    let column = this.vector(rows, rest.get(1).copied(), entry, item)?;
                    Ok(this.add(column, item))
                };
                let all = self
                    .vector(columns, rest.get(2).copied(), column, item)
                    .map(|all| self.add(all, item))?;
                steps.push(self.add(Kind::Apply(Builtin::Columns, vec![all]), item));
                Kind::Sequence(steps)
            }
            ("self", _) => match self.own.clone() {
                Some((function, captures)) if captures.is_empty() => {
                    Kind::Constant(crate::expr::Value::function(function))
                }
                Some((function, captures)) => {
                    Kind::Closure(function, captures.map(|local| self.local(local, item)).collect())
                }
                None => Kind::Variable(
                    self.variable(self.name)
                        .ok_or_else(|| Error::syntax("self() can stand only in a function"))?,
                ),
            },
            ("solve", &[_, to, body]) => {
                let (name, from) = header()?;
                let (mut steps, mut operands) = (Vec::new(), self.expressions(&[from, to])?);
                operands.iter_mut().for_each(|end| *end = self.stored(*end, &mut steps, item));
                let unknown =
                    self.constant(Algebraic::Unknown(self.resolver.tree.nodes.len()).value()?, item);
                let (variable, body) =
                    self.in_loop(Fold::Least, |this| (this.declare(name), this.expression(body)));
                operands.extend([unknown, body?]);
                steps.extend(
                    [Kind::assign(Variable::Local(variable), unknown), Kind::Apply(Builtin::Solve, operands)]
                        .map(|kind| self.add(kind, item)),
                );
                Kind::Sequence(steps)
            }
            ("foreach" | "fordiv" | "fordivfactored" | "sumdiv" | "sumdivmult", &[source, element, body]) => {
                let (element, mut source) = (variable(element)?, self.expression(source)?);
                if name != "foreach" {
                    let flag = (name == "fordivfactored").then(|| self.number(1, item));
                    source = self.add(
                        Kind::Apply(Builtin::Divisors, [source].into_iter().chain(flag).collect()),
                        item,
                    );
                }
                let fold = if name.starts_with("sum") { Fold::Sum } else { Fold::Discard };
                let (variable, body) =
                    self.in_loop(fold, |this| (this.declare(element), this.expression(body)));
                Kind::Each { fold, variable, source, filter: None, body: body? }
            }
            ("select" | "apply", &[function, source, ref flag @ ..]) => {
                self.mapping(name, function, source, flag)?
            }
            ("while" | "until", _) => {
                let nodes = self.in_loop(Fold::Discard, |this| this.expressions(arguments))?;
                let (condition, body) = (nodes[0], nodes[1]);
                if name == "while" {
                    Kind::While { condition, body }
                } else {
                    Kind::Until { condition, body }
                }
            }
            ("break" | "next", _) => {
                let levels = self.levels(name, arguments.first().copied())?;
                if name == "break" { Kind::Break(levels) } else { Kind::Next(levels) }
            }
            ("return", _) => Kind::Return(self.scoped(|this| this.sequence(arguments))?),
            ("my" | "local", _) => self.declarations(arguments, name == "local")?,
            ("write" | "write1", &[file, ..])
                if self.resolver.goal == crate::expr::Goal::Sequence && syntax.writes_another_file(file) =>
            {
                return Err(Error::syntax("the program writes two files, and a table is one sequence"));
            }
            ("print" | "print1" | "write" | "write1", _) => {
                let items = arguments[usize::from(name.starts_with("write"))..].iter().copied();
                let items: Vec<_> = items.filter(|&item| !syntax.is_omitted(item)).collect();
                Kind::Print { items: self.expressions(&items)?, newline: !name.ends_with('1') }
            }
            ("printf", _) => {
                let text = Kind::Apply(Builtin::StrPrintf, self.expressions(arguments)?);
                Kind::Print { items: vec![self.add(text, item)], newline: false }
            }
            ("default", &[setting, value]) if syntax.name(setting) == Some("seriesprecision") => {
                let value = self.expression(value)?;
                Kind::assign(self.target(SERIES_PRECISION), value)
            }
            ("default", &[setting]) if syntax.name(setting) == Some("primelimit") => {
                Kind::Constant(500_000.into())
            }
            ("default", &[_]) => {
                return Err(Error::syntax("zeckon has no settings to read, since every number is exact"));
            }
            ("default" | "localprec" | "localbitprec" | "allocatemem" | "addhelp", _) => {
                Kind::Sequence(Vec::new())
            }

            ("forall" | "exists", &[ref names @ .., body]) => self.in_loop(Fold::Least, |this| {
                let variables =
                    names.iter().map(|&name| Ok(this.declare(variable(name)?))).collect::<Result<_>>()?;
                Ok::<_, Error>(Kind::Quantifier {
                    universal: name == "forall",
                    variables,
                    body: this.expression(body)?,
                })
            })?,
            _ => match Change::named(name) {
                Some(change) => {
                    let ((target, indices, _), arguments) =
                        (self.place(arguments[0])?, self.arguments(&arguments[1..])?);
                    Kind::Change { change, target, indices, arguments }
                }
                None => self.other_loop(name, arguments, item).map_err(misuse)?,
            },
        })
    }

    /// A vector of `length` elements, in which the variable `index` counts if there is one.
    fn vector(
        &mut self,
        length: NodeId,
        index: Option<ItemId>,
        element: impl FnOnce(&mut Self) -> Result<NodeId>,
        item: ItemId,
    ) -> Result<Kind> {
        let name = index
            .filter(|&index| !self.syntax.is_omitted(index))
            .map_or(Some(""), |index| self.syntax.name(index));
        let (name, from) =
            (name.ok_or_else(|| Error::syntax("expected the name of a variable"))?, self.number(1, item));
        self.in_loop(Fold::Vector, |this| {
            let variable = this.declare(name);
            Ok(Kind::Count {
                fold: Fold::Vector,
                variable,
                from,
                to: Some(length),
                step: None,
                body: this.scoped(element)?,
            })
        })
    }

    /// `if(a, x, b, y, …, otherwise)`.
    fn conditions(&mut self, arguments: &[ItemId], item: ItemId) -> Result<Kind> {
        let (condition, then) = (self.expression(arguments[0])?, self.expression(arguments[1])?);
        let otherwise = match &arguments[2..] {
            last @ ([] | [_]) => self.scoped(|this| this.sequence(last))?,
            more => self.conditions(more, item).map(|kind| self.add(kind, item))?,
        };
        Ok(Kind::If { condition, then, otherwise })
    }

    /// A loop whose `range` has its first value, and then its last and its step if it has them.
    pub fn count(&mut self, fold: Fold, name: &'r str, range: &[NodeId], body: ItemId) -> Result<Kind> {
        let (variable, body) = self.in_loop(fold, |this| (this.declare(name), this.expression(body)));
        let (to, step) = (range.get(1).copied(), range.get(2).copied());
        Ok(Kind::Count { fold, variable, from: range[0], to, step, body: body? })
    }

    /// A sum or a product that has a `start`.
    ///
    /// A series or a residue there keeps each partial result short, if the terms join it one by one. They do so in a product
    /// whose start is no plain number, and in a sum of quotients whose start has an `O`. Any other sum may have a formula.
    fn count_from_start(
        &mut self,
        fold: Fold,
        name: &'r str,
        mut ends: Vec<NodeId>,
        [body, start]: [ItemId; 2],
        item: ItemId,
    ) -> Result<Kind> {
        let has = |root, fits: fn(&Head) -> bool| self.syntax.descendants(root).any(|part| fits(&part.head));
        let (operator, is_one_by_one) = match fold {
            Fold::Sum => (
                Builtin::Add,
                has(start, |head| matches!(head, Head::Call(name) if name == "O"))
                    && has(body, |head| matches!(head, Head::Apply(Builtin::Div))),
            ),
            _ => (Builtin::Mul, !matches!(self.syntax[start].head, Head::Number(_))),
        };
        // The ends are evaluated before the start.
        let mut steps = Vec::new();
        ends.iter_mut().for_each(|end| *end = self.stored(*end, &mut steps, item));
        let start = self.expression(start)?;
        let total = self.store(start, &mut steps, item);
        let joined = |this: &mut Self, part: NodeId| {
            let operands = vec![this.local(total, item), part];
            this.add(Kind::Apply(operator, operands), item)
        };
        let value = match self.count(fold, name, &ends, body)? {
            Kind::Count { variable, from, to: to @ Some(_), step, body, .. } if is_one_by_one => {
                // The loop stays a product, of ones, because a `for` would go on from a counter that its body assigns.
                let next = joined(self, body);
                let parts = vec![
                    self.add(Kind::assign(Variable::Local(total), next), item),
                    self.constant(1.into(), item),
                ];
                let body = self.add(Kind::Sequence(parts), item);
                steps.push(
                    self.add(Kind::Count { fold: Fold::Product, variable, from, to, step, body }, item),
                );
                self.local(total, item)
            }
            all => {
                let all = self.add(all, item);
                joined(self, all)
            }
        };
        steps.push(value);
        Ok(Kind::Sequence(steps))
    }

    /// A loop up to `oo`, whose `range` has its first value and its step if it has one.
    fn endless(&mut self, name: &'r str, mut range: Vec<NodeId>, body: ItemId, item: ItemId) -> Result<Kind> {
        let mut steps = Vec::new();
        let may_fall =
            range.get(1).is_some_and(|&step| !matches!(self.resolver.tree[step].kind, Kind::Number(_)));
        if may_fall {
            range.iter_mut().for_each(|part| *part = self.stored(*part, &mut steps, item));
        }
        let (variable, body) =
            self.in_loop(Fold::Discard, |this| (this.declare(name), this.expression(body)));
        let count = Kind::Count {
            fold: Fold::Discard,
            variable,
            from: range[0],
            to: None,
            step: range.get(1).copied(),
            body: body?,
        };
        if !may_fall {
            return Ok(count);
        }
        let sides = vec![range[1], self.number(0, item)];
        let (condition, then) = (self.add(Kind::Apply(Builtin::Less, sides), item), self.joined(Vec::new()));
        let choice = Kind::If { condition, then, otherwise: self.add(count, item) };
        steps.push(self.add(choice, item));
        Ok(Kind::Sequence(steps))
    }

    /// The number of loops that `break` or `next` goes through.
    fn levels(&self, name: &str, argument: Option<ItemId>) -> Result<usize> {
        let levels = match argument.map(|argument| &self.syntax[argument].head) {
            None => Some(1),
            Some(Head::Number(literal)) if literal.is_plain => usize::try_from(&literal.mantissa).ok(),
            Some(_) => None,
        };
        let wrong = || {
            Error::syntax(format!(
                "{name} must stand in as many for, forstep, while or until loops as it leaves"
            ))
        };
        levels.filter(|levels| (1..=self.loops).contains(levels)).ok_or_else(wrong)
    }

    /// The arguments of `my`, or of `local` if they are `dynamic`. Each variable comes into scope after its own value.
    fn declarations(&mut self, arguments: &'r [ItemId], are_dynamic: bool) -> Result<Kind> {
        let (syntax, mut steps) = (self.syntax, Vec::new());
        for &argument in arguments {
            let (target, mut value) = match (&syntax[argument].head, &syntax[argument].children[..]) {
                (Head::Assign(None), &[target, value]) => (target, self.expression(value)?),
                (Head::Definition(name), _) if !are_dynamic => {
                    let value = self.closure(argument).map(|(_, kind)| self.add(kind, argument))?;
                    let target = Variable::Local(self.declare(name));
                    steps.push(self.add(Kind::assign(target, value), argument));
                    continue;
                }
                _ => (argument, self.number(0, argument)),
            };
            // The value may itself change the variable that is put aside.
            if are_dynamic && syntax.assigned_names(target).iter().any(|name| self.resolver.is_shared(name)) {
                value = self.stored(value, &mut steps, argument);
            }
            let is_vector = matches!(syntax[target].head, Head::Apply(Builtin::Vector));
            for &part in if is_vector { &syntax[target].children[..] } else { std::slice::from_ref(&target) }
            {
                let name = syntax
                    .name(part)
                    .ok_or_else(|| self.locate(Error::syntax("expected the name of a variable"), part))?;
                // Where no other function could tell, `local` is the same as `my`, which is quicker.
                if are_dynamic && self.resolver.is_shared(name) {
                    let global = self.resolver.global(name);
                    self.scope.push((name, Variable::Global(global)));
                    steps.push(self.add(Kind::Save(global), part));
                } else {
                    self.declare(name);
                }
            }
            let assignment = self.assignment(target, None, value, argument)?;
            steps.push(self.add(assignment, argument));
        }
        // A declaration has no value.
        steps.push(self.joined(Vec::new()));
        Ok(Kind::Sequence(steps))
    }

    /// `[body | x <- source, filter]`.
    pub fn comprehension(&mut self, parts: &'r [ItemId]) -> Result<Kind> {
        let (name, source) = (self.syntax.name(parts[0]).unwrap_or_default(), self.expression(parts[1])?);
        self.in_loop(Fold::Vector, |this| {
            let variable = this.declare(name);
            let has_filter = !this.syntax.is_omitted(parts[2]);
            let filter = has_filter.then(|| this.with_own_copy(name, variable, parts[2])).transpose()?;
            Ok(Kind::Each { fold: Fold::Vector, variable, source, filter, body: this.expression(parts[3])? })
        })
    }

    /// Resolves `body`, in which `name` is `variable`. If it assigns that, it gets a copy, so that the element stays.
    fn with_own_copy(&mut self, name: &'r str, variable: usize, body: ItemId) -> Result<NodeId> {
        if !Usage::of(self.syntax, [body]).assigned.contains(&name) {
            return self.expression(body);
        }
        self.scoped(|this| {
            let (copy, element) = (Variable::Local(this.declare(name)), this.local(variable, body));
            let statements = vec![this.add(Kind::assign(copy, element), body), this.expression(body)?];
            Ok(this.joined(statements))
        })
    }

    /// `apply(f, v)`, `select(f, v)`, or `select(f, v, 1)` for the positions.
    fn mapping(&mut self, name: &str, function: ItemId, source: ItemId, flag: &[ItemId]) -> Result<Kind> {
        let mut steps = Vec::new();
        let (variable, value) = self.function_of_one(function, source, &mut steps)?;
        let source = self.expression(source)?;
        let each = |fold, filter, body| Kind::Each { fold, variable, source, filter, body };
        let all = match flag.first().map(|&flag| &self.syntax[flag].head) {
            // The function is applied to the entries of a matrix, and to the coefficients of a polynomial.
            None if name == "apply" => {
                let (whole, flat) = (self.stored(source, &mut steps, function), Builtin::Entries);
                let source = self.add(Kind::Apply(flat, vec![whole]), function);
                let all = self.add(
                    Kind::Each { fold: Fold::Like, variable, source, filter: None, body: value },
                    function,
                );
                Kind::Apply(Builtin::Reshaped, vec![all, whole])
            }

            Some(Head::Number(literal)) if literal.is_plain && literal.mantissa == 1 => {
                let zero = self.number(0, function);
                let position = self.store(zero, &mut steps, function);
                let operands = vec![self.local(position, function), self.number(1, function)];
                let next = self.add(Kind::Apply(Builtin::Add, operands), function);
                let step = self.add(Kind::assign(Variable::Local(position), next), function);
                let filter = self.add(Kind::Sequence(vec![step, value]), function);
                let positions = each(Fold::Vector, Some(filter), self.local(position, function));
                Kind::Apply(Builtin::Vecsmall, vec![self.add(positions, function)])
            }
            Some(Head::Number(literal)) if literal.mantissa.is_zero() => {
                each(Fold::Like, Some(value), self.local(variable, function))
            }
            None => each(Fold::Like, Some(value), self.local(variable, function)),
            Some(_) => {
                return Err(Error::syntax("the third argument of select can only be 1, for positions"));
            }
        };
        steps.push(self.add(all, function));
        Ok(Kind::Sequence(steps))
    }

    /// A variable, and the value of `function` at that variable. `steps` get what has to run before.
    fn function_of_one(
        &mut self,
        function: ItemId,
        source: ItemId,
        steps: &mut Vec<NodeId>,
    ) -> Result<(usize, NodeId)> {
        let syntax = self.syntax;
        // The body is written in place, unless it returns, or needs its own copy of a variable that changes.
        if let (Head::Lambda, &[parameter, body]) = (&syntax[function].head, &syntax[function].children[..])
            && let (Some(name), usage) = (syntax.name(parameter), Usage::of(syntax, [function, source]))
            && !usage.has("return")
            && !usage.assigned.iter().any(|name| self.local_named(name).is_some())
        {
            return self.in_loop(Fold::Vector, |this| {
                let variable = this.declare(name);
                Ok((variable, this.with_own_copy(name, variable, body)?))
            });
        }
        let value = match syntax.name(function) {
            Some(_) => None,
            None => Some(self.expression(function).map(|value| self.stored(value, steps, function))?),
        };
        let variable = self.hidden();
        let arguments = vec![self.local(variable, function)];
        let call = match value {
            Some(value) => Kind::Invoke(value, arguments),
            None => self.call_with(syntax.name(function).unwrap_or_default(), arguments, function)?,
        };
        Ok((variable, self.add_use(syntax.name(function).unwrap_or_default(), call, function)))
    }
}
