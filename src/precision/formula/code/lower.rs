//! Follows the statements and calls of a piece of code, and builds its operations.

use super::super::program::{Id, Op};
use super::super::read::{self, Parsed, Side};
use super::super::source::Source;
use super::Language::{self, JavaScript, Python};
use super::build::{Builder, Value};
use super::functions::CallSettings;
use super::syntax::{Declaration, Expression, Function, Kind, Slot, Statement, Unit};
use super::types::Type;
use super::{Options, Signature, Variable, constants, literal};
use crate::error::quote;
use crate::expr::{Builtin, Expr};
use crate::float::Format;
use crate::{Error, Result};

/// The names that stand for a constant if the code gives them no value.
fn well_known(name: &str) -> Option<&'static str> {
    match name {
        "phi" | "φ" => Some("phi"),
        "pi" | "π" => Some("pi"),
        "e" => Some("exp(1)"),
        _ => None,
    }
}

struct Lowering<'a> {
    builder: Builder,
    unit: &'a Unit<'a>,
    library: CallSettings,
    /// The value of each variable, where it has one.
    values: Vec<Option<Value>>,
    /// The values that the current branch has computed, and may not use.
    evaluated: Vec<Id>,
    /// The functions that are being written out.
    calls: Vec<&'a Function<'a>>,
    /// The variable of the study, and how often it is used other than in a cast.
    subject: Option<(Slot, usize)>,
}

pub(super) fn run<'a>(
    text: &str,
    unit: &'a Unit<'a>,
    language: Language,
    options: &Options,
) -> Result<Source> {
    let source = Source { text: text.into(), ..Source::default() };
    let builder = Builder { source, language, span: 0..0, widest: None };
    let library = CallSettings { imports_all: unit.imports_all, is_named: options.language.is_some() };
    let values = vec![None; unit.variables.len()];
    let mut lowering =
        Lowering { builder, unit, library, values, evaluated: Vec::new(), calls: Vec::new(), subject: None };
    let (slot, function) = subject(unit)?;
    for (free, Declaration { name, span, is_free, declared, .. }) in unit.variables.iter().enumerate() {
        if let Some(constant) = well_known(name).filter(|_| *is_free && Some(free) != slot) {
            lowering.builder.span = span.clone();
            lowering.values[free] = Some(lowering.constant(constant, declared.unwrap_or(Type::DOUBLE))?);
        }
    }
    let variable = slot.map(|slot| lowering.variable(slot, options)).transpose()?;
    let root = lowering.branch(|this| {
        match (this.statements(&[&unit.statements])?, function, unit.statements.last()) {
            (_, Some(function), _) => this.body(function),
            (Some(value), ..) => Ok(value),
            (None, None, Some(&(Statement::Assign(last, _) | Statement::Update(last, _)))) => this.read(last),
            (None, ..) => {
                Err(Error::syntax("this code has no value")
                    .with_hint("end it with an expression or a return"))
            }
        }
    })?;
    let is_cast = lowering.subject.is_some_and(|(_, uses)| uses == 0);
    let variable =
        variable.map(|variable| Variable { is_only_cast: variable.is_only_cast && is_cast, ..variable });
    let Builder { source, widest, .. } = lowering.builder;
    Ok(Source { root: root.id, signature: Some(Signature { language, variable, widest }), ..source })
}

/// The variable of the study, and the function whose parameter it is, if it is one.
fn subject<'a>(unit: &'a Unit<'a>) -> Result<(Option<Slot>, Option<&'a Function<'a>>)> {
    let free = || unit.variables.iter().enumerate().filter(|(_, variable)| variable.is_free);
    let mut unknown: Vec<_> = free().filter(|(_, variable)| well_known(variable.name).is_none()).collect();
    unknown.sort_by_key(|(_, variable)| (variable.name != "n", variable.name.len() > 1));
    let has_value = matches!(unit.statements.last(), Some(Statement::Return(_) | Statement::If(..)));
    let function = unit.functions.last().filter(|_| !has_value);
    if let Some((_, extra)) = unknown.get(usize::from(function.is_none())) {
        let error = Error::syntax(format!("unknown name {}", quote(extra.name))).at(extra.span.clone());
        return Err(error.with_hint("code has one variable; give any other name a value first"));
    }
    match function {
        Some(function @ Function { parameters, .. }) if parameters.len() == 1 => {
            Ok((Some(parameters[0]), Some(function)))
        }
        Some(Function { name, span, .. }) => {
            let error = Error::syntax(format!("{} must have one parameter to be studied", quote(name)))
                .at(span.clone());
            Err(error.with_hint("end the code with a call of it, in n"))
        }
        None => Ok((
            unknown
                .first()
                .copied()
                .or_else(|| free().find(|(_, variable)| variable.name == "e"))
                .map(|(slot, _)| slot),
            None,
        )),
    }
}

impl<'a> Lowering<'a> {
    fn variable(&mut self, slot: Slot, options: &Options) -> Result<Variable> {
        let (Declaration { name, span, declared, annotation, .. }, language) =
            (&self.unit.variables[slot], self.builder.language);
        let given = options.variable_type.as_deref().map(|text| {
            let named = Type::named(&text.split_whitespace().collect::<Vec<_>>(), language);
            named.ok_or_else(|| Error::syntax(format!("{language} has no type called {}", quote(text))))
        });
        let (given, own) = (given.transpose()?, declared.or(*annotation));
        if let Some((_, own)) = given.zip(own).filter(|(given, own)| given != own) {
            let cause =
                format!("the code gives {name} the type {}, and another is asked for", own.name(language));
            return Err(Error::syntax(cause).at(span.clone()));
        }
        let of_type = given.or(own).unwrap_or(match language {
            JavaScript => Type::DOUBLE,
            Python => Type::Unbounded,
            _ => Type::LONG,
        });
        self.builder.span = span.clone();
        let n = self.builder.op(Op::Variable, []);
        let n = if let Type::Float(format) = of_type { self.builder.round(format, n) } else { n };
        self.builder.shown(n);
        (self.values[slot], self.subject) = (Some(self.builder.value(n, of_type)), Some((slot, 0)));
        let range = match of_type {
            Type::Integer(integer) => Some(integer.range()),
            Type::Bool => Some([0.into(), 1.into()]),
            Type::Unbounded | Type::Float(_) | Type::Either(_) => None,
        };
        Ok(Variable {
            name: (*name).into(),
            type_name: of_type.name(language),
            range,
            is_only_cast: given.or(own).is_none(),
        })
    }

    /// The value of `work`, which has a fault if anything that is evaluated on the way has one.
    fn branch(&mut self, work: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        let outer = std::mem::take(&mut self.evaluated);
        let value = work(self)?;
        let evaluated = std::mem::replace(&mut self.evaluated, outer);
        let others = evaluated.into_iter().filter(|&earlier| earlier != value.id);
        Ok(Value { id: others.fold(value.id, |id, earlier| self.builder.after(earlier, id)), ..value })
    }

    fn set(&mut self, slot: Slot, value: &Value) -> Result<()> {
        let value = match self.type_of(slot) {
            Some(target) => self.builder.assign(value, target)?,
            None => value.clone(),
        };
        self.evaluated.push(value.id);
        self.values[slot] = Some(value);
        Ok(())
    }

    /// The type that a variable keeps: the declared one, or in C and Java that of its first value.
    fn type_of(&self, slot: Slot) -> Option<Type> {
        let first = self.values[slot].as_ref().filter(|_| self.builder.language.is_static());
        self.unit.variables[slot].declared.or(first.map(|value| value.of_type))
    }

    fn read(&self, slot: Slot) -> Result<Value> {
        let value = self.values[slot].clone();
        value.ok_or_else(|| {
            Error::syntax(format!("{} may have no value here", quote(self.unit.variables[slot].name)))
        })
    }

    /// Runs `lists` of statements one after the other, and gives what they return, if they do.
    fn statements(&mut self, lists: &[&'a [Statement<'a>]]) -> Result<Option<Value>> {
        let Some((list, later)) = lists.split_first() else { return Ok(None) };
        for (place, statement) in list.iter().enumerate() {
            match statement {
                Statement::Assign(slot, value) => {
                    self.expression(value).and_then(|value| self.set(*slot, &value))?
                }
                Statement::Update(slot, value) => {
                    let value = self.expression(value)?;
                    let value = self
                        .type_of(*slot)
                        .map_or(value.clone(), |target| self.builder.convert(&value, target));
                    self.set(*slot, &value)?;
                }
                Statement::Return(value) => {
                    let (value, result) =
                        (self.expression(value)?, self.calls.last().and_then(|function| function.result));
                    return result
                        .map_or(Ok(value.clone()), |target| self.builder.assign(&value, target))
                        .map(Some);
                }
                Statement::If(test, branches) if branches.iter().any(|branch| returns(branch)) => {
                    let (condition, before) = (self.condition(test)?, self.values.clone());
                    let mut result = |branch: &'a [Statement<'a>]| {
                        self.values.clone_from(&before);
                        self.branch(|this| {
                            let value = this.statements(&[&[branch, &list[place + 1..]], later].concat())?;
                            value.ok_or_else(|| {
                                Error::syntax("one case of this condition returns no value")
                                    .at(test.span.clone())
                            })
                        })
                    };
                    let results = [result(&branches[0])?, result(&branches[1])?];
                    self.builder.span = test.span.clone();
                    return self.choose(condition, results).map(Some);
                }
                Statement::If(test, branches) => self.assignments(test, branches)?,
            }
        }
        self.statements(later)
    }

    /// A condition whose branches only assign.
    fn assignments(&mut self, test: &'a Expression<'a>, branches: &'a [Vec<Statement<'a>>; 2]) -> Result<()> {
        let (condition, before) = (self.condition(test)?, self.values.clone());
        let mut run = |branch: &'a [Statement<'a>]| {
            let done = self.branch(|this| {
                this.statements(&[branch])?;
                let zero = this.builder.number(0);
                Ok(this.builder.value(zero, Type::Bool))
            });
            done.map(|done| (done.id, std::mem::replace(&mut self.values, before.clone())))
        };
        let ((then, mut first), (otherwise, second)) = (run(&branches[0])?, run(&branches[1])?);
        self.evaluated.push(self.builder.select(condition, then, otherwise));
        self.builder.span = test.span.clone();
        for (value, other) in first.iter_mut().zip(second) {
            *value = match (value.take(), other) {
                (Some(x), Some(y)) if x.id == y.id && x.of_type == y.of_type => Some(x),
                (Some(x), Some(y)) => Some(self.builder.merge(condition, &x, &y)?),
                _ => None,
            };
        }
        self.values = first;
        Ok(())
    }

    fn condition(&mut self, test: &'a Expression<'a>) -> Result<Id> {
        self.expression(test).map(|value| self.builder.truth(&value))
    }

    /// One of two values. C and Java convert them to a common type.
    fn choose(&mut self, condition: Id, mut values: [Value; 2]) -> Result<Value> {
        if self.builder.language.is_static() && values[0].of_type != values[1].of_type {
            let common = values[0].of_type.common(values[1].of_type, self.builder.language);
            values = values.map(|value| self.builder.convert(&value, common));
        }
        self.builder.merge(condition, &values[0], &values[1])
    }

    fn body(&mut self, function: &'a Function<'a>) -> Result<Value> {
        self.calls.push(function);
        let value = self.statements(&[&function.body])?;
        self.calls.pop();
        value.ok_or_else(|| {
            Error::syntax(format!("{} returns no value", quote(function.name))).at(function.span.clone())
        })
    }

    fn expression(&mut self, Expression { kind, span }: &'a Expression<'a>) -> Result<Value> {
        self.builder.check_size()?;
        let outer = std::mem::replace(&mut self.builder.span, span.clone());
        let value = self.value(kind).map_err(|error| error.at(span.clone()))?;
        if !matches!(**kind, Kind::Variable(_)) {
            self.builder.shown(value.id);
        }
        self.builder.span = outer;
        Ok(Value { span: span.clone(), ..value })
    }

    fn value(&mut self, kind: &'a Kind<'a>) -> Result<Value> {
        let language = self.builder.language;
        match kind {
            Kind::Literal(text) => self.literal(text, false),
            Kind::Variable(slot) => {
                self.subject
                    .iter_mut()
                    .filter(|(subject, _)| subject == slot)
                    .for_each(|(_, uses)| *uses += 1);
                self.read(*slot)
            }
            Kind::Constant(name) => match constants::find(name, language) {
                Some((value, of_type)) => self.constant(&value, of_type),
                None => Err(Error::syntax(format!("a study of {language} has no constant {}", quote(name)))),
            },
            Kind::Unary(operator, operand) => {
                let x = match *operand.kind {
                    Kind::Literal(text) => self.literal(text, *operator == "-")?,
                    _ => self.expression(operand)?,
                };
                self.builder.by_cases(&[x], &|builder, x| builder.unary(operator, &x[0]))
            }
            Kind::Binary(operator @ ("&&" | "||"), [left, right]) => {
                let mut values = [self.expression(left)?, self.branch(|this| this.expression(right))?];
                if language.is_static() {
                    values = values.map(|value| self.builder.cast(&value, Type::Bool));
                }
                let condition = self.builder.truth(&values[0]);
                values.rotate_left(usize::from(*operator == "&&"));
                self.choose(condition, values)
            }
            Kind::Binary(operator, [left, right]) => {
                let operands = [self.expression(left)?, self.expression(right)?];
                self.builder.by_cases(&operands, &|builder, x| builder.binary(operator, &x[0], &x[1]))
            }
            Kind::Choice([test, then, otherwise]) => {
                let condition = self.condition(test)?;
                let values = [
                    self.branch(|this| this.expression(then))?,
                    self.branch(|this| this.expression(otherwise))?,
                ];
                self.choose(condition, values)
            }
            Kind::Cast(target, operand) => {
                let x = match *operand.kind {
                    // The cast then holds for a variable of any type.
                    Kind::Variable(slot) if self.is_input(slot) => {
                        let x = self.read(slot)?;
                        Value {
                            of_type: if x.of_type == Type::LONG { Type::Unbounded } else { x.of_type },
                            ..x
                        }
                    }
                    _ => self.expression(operand)?,
                };
                Ok(self.builder.cast(&x, *target))
            }
            Kind::Call(name, arguments) => {
                let arguments =
                    arguments.iter().map(|argument| self.expression(argument)).collect::<Result<Vec<_>>>()?;
                self.call(name, &arguments)
            }
        }
    }

    /// Whether `slot` is the variable of the study, and still has its first value.
    fn is_input(&self, slot: Slot) -> bool {
        let is_first = |value: &Value| self.builder.source.nodes[value.id].op == Op::Variable;
        self.subject.is_some_and(|(subject, _)| subject == slot)
            && self.values[slot].as_ref().is_some_and(is_first)
    }

    fn literal(&mut self, text: &str, is_negated: bool) -> Result<Value> {
        let (number, of_type) = literal::read(text, self.builder.language, is_negated)?;
        let id = self.builder.number(number);
        Ok(self.typed(id, of_type))
    }

    fn typed(&mut self, id: Id, of_type: Type) -> Value {
        let id = if let Type::Float(format) = of_type { self.builder.round(format, id) } else { id };
        self.builder.value(id, of_type)
    }

    fn constant(&mut self, formula: &str, of_type: Type) -> Result<Value> {
        let id = match formula.strip_suffix("/0") {
            Some(numerator) => {
                let numerator = self.builder.number(numerator.parse::<Expr>()?.int()?);
                self.builder.with(Op::Div, numerator, 0)
            }
            None => self.builder.op(Op::constant(formula.parse::<Expr>()?.real()?), []),
        };
        let value = self.typed(id, of_type);
        self.builder.shown(value.id);
        Ok(value)
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Result<Value> {
        let (unit, library, language) = (self.unit, self.library, self.builder.language);
        let Some(function) = unit.functions.iter().find(|function| function.name == name) else {
            let unknown = || {
                Error::syntax(format!(
                    "a study of {language} has no function {} for these arguments",
                    quote(name.trim_start_matches('.'))
                ))
            };
            return self.builder.by_cases(arguments, &|builder, arguments| {
                builder
                    .call(name, arguments, library)?
                    .or_else(|| built_in(builder, name, arguments))
                    .ok_or_else(unknown)
            });
        };
        if self.calls.iter().any(|caller| caller.name == name) {
            return Err(Error::syntax("a study cannot follow a function that calls itself"));
        } else if function.parameters.len() != arguments.len() {
            return Err(Error::syntax(format!(
                "{} has {} parameters",
                quote(name),
                function.parameters.len()
            )));
        }
        let before = self.values.clone();
        let value = self.branch(|this| {
            function
                .parameters
                .iter()
                .zip(arguments)
                .try_for_each(|(&slot, argument)| this.set(slot, argument))?;
            this.body(function)
        });
        self.values = before;
        value
    }
}

fn returns(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::Return(_) => true,
        Statement::If(_, branches) => branches.iter().any(|branch| returns(branch)),
        Statement::Assign(..) | Statement::Update(..) => false,
    })
}

/// In C, a function of one argument that only formulas have, such as `frac` or `F`. It takes and gives a double.
fn built_in(builder: &mut Builder, name: &str, arguments: &[Value]) -> Option<Value> {
    let ([x], true) = (arguments, builder.language.is_c() && Builtin::named(name).is_some()) else {
        return None;
    };
    let Parsed::Formula(formula) = read::formula(&format!("{name}(n)"), None, Side::Computed).ok()? else {
        return None;
    };
    let (x, mut ids) = (builder.in_format(x, Format::F64).id, Vec::new());
    for node in &formula.nodes {
        let operands: Vec<Id> = node.operands.iter().map(|&operand| ids[operand]).collect();
        ids.push(if node.op == Op::Variable { x } else { builder.source.part(node.op.clone(), &operands) });
    }
    let id = builder.round(Format::F64, ids[formula.root]);
    Some(builder.value(id, Type::DOUBLE))
}
