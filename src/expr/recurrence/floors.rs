//! Sums of ⌊αk + β⌋, of k times it and of its square, for any real α and β, by Euclid's algorithm on a rational line.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::long_sum::lower_sum;
use super::{Recurrences, refusal};
use crate::expr::graph::{Id, Op};
use crate::expr::tree::NodeId;
use crate::expr::{Builtin, Scope, Value};
use crate::line;
use crate::real::Real;
use crate::{Int, Result, context};

/// A product of at most two of k and the floors. The numbers count the floors from 1, and 0 is k.
type Monomial = Vec<usize>;
type Form = BTreeMap<Monomial, Real>;

struct Terms<'r, 'a> {
    recurrences: &'r mut Recurrences<'a>,
    variable: Id,
    /// The α and the β of each floor.
    floors: Vec<(Id, [Real; 2])>,
    budget: usize,
}

fn combined(terms: impl Iterator<Item = Result<(Monomial, Real)>>) -> Result<Form> {
    let mut all = Form::new();
    for term in terms {
        let (mut monomial, factor) = term?;
        monomial.sort_unstable();
        if monomial.len() > 2 {
            return Err(refusal("a floor sum of this degree"));
        }
        let sum = all.remove(&monomial).map_or(Ok(factor.clone()), |old| old.try_add(&factor))?;
        all.insert(monomial, sum);
    }
    Ok(all)
}

fn product(x: &Form, y: &Form) -> Result<Form> {
    combined(x.iter().flat_map(|(first, a)| {
        y.iter().map(move |(second, b)| Ok(([&first[..], second].concat(), a.try_mul(b)?)))
    }))
}

impl Terms<'_, '_> {
    fn form(&mut self, id: Id) -> Result<Form> {
        self.budget = self.budget.checked_sub(1).ok_or_else(|| refusal("so long a term"))?;
        let constant = |value: Real| Form::from([(Vec::new(), value)]);
        if !self.recurrences.graph.uses(id, self.variable) {
            return Ok(constant(self.recurrences.value(id, &mut Default::default())?.into_real()?));
        }
        let square = |id: Id| self.recurrences.graph.value(id).and_then(Value::word) == Some(2);
        match (self.recurrences.graph[id].op, &self.recurrences.graph[id].operands.clone()[..]) {
            (Op::Variable, _) => Ok([(vec![0], 1.into())].into()),
            (Op::After, &[ref others @ .., value]) => others
                .iter()
                .try_for_each(|&other| self.form(other).map(drop))
                .and_then(|()| self.form(value)),
            (Op::Apply(Builtin::Pow), &[x, exponent]) if square(exponent) => {
                self.form(x).and_then(|x| product(&x, &x))
            }
            (Op::Apply(Builtin::Add), &[x, y]) => {
                combined(self.form(x)?.into_iter().chain(self.form(y)?).map(Ok))
            }
            (Op::Apply(Builtin::Sub), &[x, y]) => combined(
                self.form(x)?
                    .into_iter()
                    .chain(self.form(y)?.into_iter().map(|(monomial, factor)| (monomial, -&factor)))
                    .map(Ok),
            ),
            (Op::Apply(Builtin::Neg), &[x]) => product(&self.form(x)?, &constant((-1).into())),
            (Op::Apply(Builtin::Mul), &[x, y]) => product(&self.form(x)?, &self.form(y)?),
            (Op::Apply(Builtin::Div), &[x, y]) if !self.recurrences.graph.uses(y, self.variable) => {
                let divisor = self.form(y)?.into_values().next().unwrap_or(0.into());
                product(&self.form(x)?, &constant(Real::from(1).try_div(&divisor)?))
            }
            (Op::Apply(Builtin::Floor), &[x]) => {
                let mut form = self.form(x)?;
                let line = [vec![0], Vec::new()].map(|monomial| form.remove(&monomial).unwrap_or(0.into()));
                form.is_empty().then_some(()).ok_or_else(|| refusal("the floor of what is no line"))?;
                let known = self.floors.iter().position(|(own, _)| *own == id);
                self.floors.extend(known.is_none().then_some((id, line)));
                Ok([(vec![known.map_or(self.floors.len(), |place| place + 1)], 1.into())].into())
            }
            _ => self
                .recurrences
                .graph
                .definition(id)
                .ok_or_else(|| refusal("this term"))
                .and_then(|definition| self.form(definition)),
        }
    }

    fn sum(&mut self, term: Id, from: &Int, to: &Int) -> Result<Real> {
        let (form, count) = (self.form(term)?, to - from + 1);
        let squares = |n: Int| (&n * (&n + 1) * (&n * 2 + 1)).floor_div(&6.into());
        let mut moments = BTreeMap::new();
        let mut total = Real::from(0);
        for (monomial, factor) in form.iter().rev() {
            let sum = match monomial[..] {
                [] => count.clone(),
                [0] => ((from + to) * &count).half(),
                [0, 0] => squares(to.clone()) - squares(from - 1),
                [first, second] if first > 0 && first != second => {
                    return Err(refusal("a product of two floors"));
                }
                [.., floor] => {
                    if let Entry::Vacant(place) = moments.entry(floor) {
                        let ([alpha, beta], is_plain) = (
                            &self.floors[floor - 1].1,
                            !form.keys().any(|other| other.len() == 2 && other[1] == floor),
                        );
                        let start = alpha.try_mul(&from.clone().into())?.try_add(beta)?;
                        place.insert(line::real_sums(alpha, &start, &count, is_plain)?);
                    }
                    let [plain, weighted, squared] = &moments[&floor];
                    match monomial[..] {
                        [_] => plain.clone(),
                        [0, _] => weighted + from * plain,
                        _ => squared.clone(),
                    }
                }
            };
            total = total.try_add(&factor.try_mul(&sum.into())?)?;
        }
        Ok(total)
    }
}

/// The value of the sum `node` from `from` to `to`, if its term is of degree 2 at most in its variable and in floors of lines.
pub(in crate::expr) fn floor_sum(
    scope: Scope,
    node: NodeId,
    [from, to]: [&Int; 2],
    is_float: bool,
) -> Result<Option<Value>> {
    let sum = scope.tree.with_stack(|| {
        let (mut recurrences, sum) =
            lower_sum(scope, node, [from, to].map(|end| end.clone().into()), is_float)?;
        let (variable, term) = (recurrences.graph[sum].operands[0], recurrences.graph[sum].operands[3]);
        recurrences.with_stack(|recurrences| {
            let total =
                Terms { recurrences, variable, floors: Vec::new(), budget: 2000 }.sum(term, from, to)?;
            let is_float = |k: i64| {
                Ok::<_, crate::Error>(
                    recurrences
                        .value(term, &mut [(variable, (from + k).into())].into_iter().collect())?
                        .is_float(),
                )
            };
            let floats = (0..3).map(is_float).collect::<Result<Vec<_>>>()?;
            let is_sure = floats.contains(&true) || !recurrences.graph.may_be_float(term);
            is_sure
                .then(|| Value::number(total, floats.contains(&true)))
                .ok_or_else(|| refusal("which terms are floats"))
        })
    });
    sum.map(Some).or_else(|_| context::check().map(|()| None))
}
