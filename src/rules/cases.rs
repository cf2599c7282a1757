//! Reads the lowered form of a rule as a union of [`Clause`]s. A term that is not linear makes its clause wider.

use std::rc::Rc;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::clause::{self, BOUND, Clause, Form, VARIABLES};
use crate::expr::Builtin;
use crate::expr::graph::{Graph, Id, Op};
use crate::expr::tree::Connective;
use crate::{Result, context};

const MOST_CASES: usize = 3000;
/// A floor with a larger denominator is not split by its remainder.
const LARGEST_DIVISOR: i64 = 256;

/// A form over a positive denominator.
#[derive(Clone, Copy)]
pub(super) struct Fraction {
    pub form: Form,
    pub denominator: i64,
    /// Whether the clause that it comes with makes it an integer.
    is_whole: bool,
}

impl Fraction {
    fn new(form: Form, denominator: i64, is_whole: bool) -> Option<Self> {
        let common = form.content().gcd(&form.constant).gcd(&denominator) * denominator.signum();
        let form = Form { terms: form.terms.map(|term| term / common), constant: form.constant / common };
        let denominator = denominator / common;
        form.combined(1, form, 0).filter(|_| denominator < 1 << 24).map(|form| Self {
            form,
            denominator,
            is_whole: is_whole || denominator == 1,
        })
    }

    fn plus(self, other: Self, sign: i64) -> Option<Self> {
        let form = self.form.combined(other.denominator, other.form, sign * self.denominator)?;
        Self::new(form, self.denominator * other.denominator, self.is_whole && other.is_whole)
    }

    fn times(self, other: Self) -> Option<Self> {
        let (own, factor) = if other.form.content() == 0 { (self, other) } else { (other, self) };
        let form =
            own.form.combined(factor.form.constant, own.form, 0).filter(|_| factor.form.content() == 0)?;
        Self::new(form, own.denominator * factor.denominator, own.is_whole && factor.is_whole)
    }

    fn inverse(self) -> Option<Self> {
        (self.form.content() == 0 && self.form.constant != 0)
            .then(|| Self::new(Form::constant(self.denominator), self.form.constant, false))?
    }
}

/// Where a term has a value, and that value if it is linear.
type Piece = (Clause, Option<Fraction>);

pub(super) struct Cases<'a> {
    graph: &'a mut Graph,
    variables: FxHashMap<Id, usize>,
    /// How many variables of quantifiers are in use.
    bound: usize,
    truths: FxHashMap<(Id, bool), Rc<[Clause]>>,
    values: FxHashMap<Id, Rc<[Piece]>>,
}

fn both(left: &[Clause], right: &[Clause]) -> Result<Vec<Clause>> {
    let mut all = Vec::new();
    for clause in left {
        context::check()?;
        all.extend(right.iter().filter_map(|other| clause.and(other)));
        if all.len() > MOST_CASES {
            return Ok(left.iter().map(|clause| Clause { is_wider: true, ..clause.clone() }).collect());
        }
    }
    Ok(all)
}

impl<'a> Cases<'a> {
    pub fn new(graph: &'a mut Graph, variables: impl IntoIterator<Item = (Id, usize)>) -> Self {
        Self {
            graph,
            variables: variables.into_iter().collect(),
            bound: 0,
            truths: FxHashMap::default(),
            values: FxHashMap::default(),
        }
    }

    /// Clauses that cover all places where `id` has the truth value `wanted`.
    pub fn truth(&mut self, id: Id, wanted: bool) -> Result<Rc<[Clause]>> {
        if let Some(known) = self.truths.get(&(id, wanted)) {
            return Ok(known.clone());
        }
        let mut clauses = self.new_truth(id, wanted)?;
        let mut seen = rustc_hash::FxHashSet::default();
        clauses.retain(|clause| seen.insert(clause.clone()));
        let clauses = if clauses.len() > MOST_CASES { vec![Clause::unknown()] } else { clauses };
        Ok(self.truths.entry((id, wanted)).or_insert(clauses.into()).clone())
    }

    fn new_truth(&mut self, id: Id, wanted: bool) -> Result<Vec<Clause>> {
        use Builtin::{
            Equal, Greater, GreaterEqual, IsPrime, IsPseudoprime, IsSquare, Less, LessEqual, Not, NotEqual,
            Sub,
        };
        let operands = self.graph[id].operands.clone();
        if let (Op::Apply(relation @ (Equal | NotEqual)), &[left, right]) = (self.graph[id].op, &operands[..])
            && [left, right].iter().all(|&side| self.graph[side].op == Op::Apply(Builtin::Vector))
            && self.graph[left].operands.len() == self.graph[right].operands.len()
        {
            let (pairs, mut all) = (
                self.graph[left].operands.clone().into_iter().zip(self.graph[right].operands.clone()),
                self.graph.constant(1),
            );
            for (x, y) in pairs {
                let equation = self.graph.apply(Equal, &[x, y]);
                all = self.graph.add(Op::Connective(Connective::And), &[all, equation]);
            }
            return Ok(self.truth(all, wanted == (relation == Equal))?.to_vec());
        }
        // The signs of a term that make `id` true.
        let (term, signs) = match (self.graph[id].op, &operands[..]) {
            (Op::Connective(connective), &[left, right]) => {
                let (left, right) = (
                    self.truth(left, wanted != (connective == Connective::Implies))?,
                    self.truth(right, wanted)?,
                );
                return if wanted == (connective == Connective::And) {
                    both(&left, &right)
                } else {
                    Ok([left, right].concat())
                };
            }
            (Op::Select, &[condition, then, otherwise]) => {
                let first = both(&self.truth(condition, true)?, &self.truth(then, wanted)?)?;
                return Ok(
                    [first, both(&self.truth(condition, false)?, &self.truth(otherwise, wanted)?)?].concat()
                );
            }
            (Op::After, &[.., last]) => return Ok(self.truth(last, wanted)?.to_vec()),
            (Op::Apply(Not), &[only]) => return Ok(self.truth(only, !wanted)?.to_vec()),
            (Op::Quantifier { universal }, &[ref variables @ .., body]) => {
                return self.quantified(variables, body, universal, wanted);
            }
            (Op::Apply(test @ (IsPrime | IsPseudoprime | IsSquare)), &[only]) if wanted => {
                let least = if test == IsSquare { 0 } else { 2 };
                let above = |(clause, value): &Piece| {
                    Clause { is_wider: true, ..clause.clone() }.with(
                        value.map_or(Form::default(), |value| value.form.plus(-least * value.denominator)),
                    )
                };
                return Ok(self.value(only)?.iter().filter_map(above).collect());
            }
            (Op::Apply(relation @ (Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual)), _) => {
                let signs = [
                    matches!(relation, Less | LessEqual | NotEqual),
                    matches!(relation, LessEqual | GreaterEqual | Equal),
                    matches!(relation, Greater | GreaterEqual | NotEqual),
                ];
                (self.graph.apply(Sub, &operands), signs)
            }
            _ => (id, [true, false, true]),
        };
        let tests = |form: Form| {
            let (below, above) = (form.negated().plus(-1), form.plus(-1));
            let all: &[&[Form]] = match signs.map(|sign| sign == wanted) {
                [true, false, true] => &[&[below], &[above]],
                [true, true, _] => &[&[form.negated()]],
                [_, true, true] => &[&[form]],
                [true, ..] => &[&[below]],
                [.., true] => &[&[above]],
                _ => &[&[form, form.negated()]],
            };
            all.iter()
                .filter_map(|rows| rows.iter().try_fold(Clause::default(), |clause, &row| clause.with(row)))
                .collect()
        };
        let cases = |(clause, value): &Piece| {
            value
                .map_or(vec![Clause::unknown()], |value| tests(value.form))
                .iter()
                .filter_map(|test| clause.and(test))
                .collect::<Vec<_>>()
        };
        Ok(self.value(term)?.iter().flat_map(cases).collect())
    }

    fn quantified(
        &mut self,
        variables: &[Id],
        body: Id,
        universal: bool,
        wanted: bool,
    ) -> Result<Vec<Clause>> {
        let own = BOUND + self.bound..BOUND + self.bound + variables.len();
        if own.end > VARIABLES {
            return Ok(vec![Clause::unknown()]);
        }
        self.variables.extend(variables.iter().copied().zip(own.clone()));
        self.bound += variables.len();
        let inner = self.truth(body, !universal)?;
        self.bound -= variables.len();
        // The numbers of these variables are given out again.
        (self.truths, self.values) = Default::default();
        let found: Vec<_> = inner
            .iter()
            .filter_map(|clause| {
                clause.clone().natural(own.clone())?.only(|variable| !own.contains(&variable))
            })
            .collect();
        if wanted != universal {
            return Ok(found);
        }
        let is_wider = found.iter().any(|clause| clause.is_wider);
        let rest = (!is_wider).then(|| clause::less(vec![Clause::default()], &found)).flatten();
        Ok(rest.unwrap_or_else(|| vec![Clause::unknown()]))
    }

    pub fn value(&mut self, id: Id) -> Result<Rc<[Piece]>> {
        if let Some(known) = self.values.get(&id) {
            return Ok(known.clone());
        }
        context::check()?;
        let pieces = self
            .new_value(id)?
            .filter(|all| all.len() <= MOST_CASES)
            .unwrap_or_else(|| vec![(Clause::default(), None)]);
        Ok(self.values.entry(id).or_insert(pieces.into()).clone())
    }

    fn new_value(&mut self, id: Id) -> Result<Option<Vec<Piece>>> {
        use Builtin::{
            Add, Div, Equal, Floor, Greater, GreaterEqual, Less, LessEqual, Mul, Neg, Not, NotEqual, Sub,
            Whole,
        };
        let (operands, everywhere) =
            (self.graph[id].operands.clone(), |value| vec![(Clause::default(), value)]);
        let integer = |value: i64| Fraction::new(Form::constant(value), 1, true);
        let each = |pieces: Rc<[Piece]>, change: &dyn Fn(Fraction) -> Option<Fraction>| {
            pieces.iter().map(|(clause, value)| (clause.clone(), value.and_then(change))).collect()
        };
        Ok(Some(match (self.graph[id].op, &operands[..]) {
            (Op::Constant(_), _) => {
                let number =
                    self.graph.value(id).and_then(|value| value.clone().into_real().ok()?.as_rational());
                everywhere(number.and_then(|number| {
                    Fraction::new(
                        Form::constant(
                            number.numerator().to_i64().filter(|size| size.unsigned_abs() < 1 << 56)?,
                        ),
                        number.denominator().to_i64()?,
                        false,
                    )
                }))
            }
            (Op::Variable, _) => everywhere(
                self.variables
                    .get(&id)
                    .and_then(|&variable| Fraction::new(Form::of([(variable, 1)]), 1, true)),
            ),
            (Op::After, &[.., last]) => self.value(last)?.to_vec(),
            (Op::Apply(Neg), &[only]) => {
                each(self.value(only)?, &|value| Some(Fraction { form: value.form.negated(), ..value }))
            }
            (Op::Apply(Whole), &[only]) => {
                each(self.value(only)?, &|value| Some(value).filter(|value| value.is_whole))
            }
            (Op::Apply(Floor), &[only]) => self.value(only)?.iter().flat_map(floors).collect(),
            (Op::Apply(operator @ (Add | Sub | Mul | Div)), &[left, right]) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                if left.len() * right.len() > 10 * MOST_CASES {
                    return Ok(None);
                }
                let result = |x: Fraction, y: Fraction| match operator {
                    Add | Sub => x.plus(y, if operator == Add { 1 } else { -1 }),
                    _ => x.times(if operator == Mul { y } else { y.inverse()? }),
                };
                let pairs = left.iter().flat_map(|x| right.iter().map(move |y| (x, y)));
                pairs
                    .filter_map(|(x, y)| Some((x.0.and(&y.0)?, x.1.zip(y.1).and_then(|(x, y)| result(x, y)))))
                    .collect()
            }
            (Op::Select, &[condition, then, otherwise]) => {
                let mut all = Vec::new();
                for (truth, branch) in [(true, then), (false, otherwise)] {
                    let (clauses, pieces) = (self.truth(condition, truth)?, self.value(branch)?);
                    if clauses.len() * pieces.len() > 10 * MOST_CASES {
                        return Ok(None);
                    }
                    all.extend(clauses.iter().flat_map(|clause| {
                        pieces.iter().filter_map(|(own, value)| Some((clause.and(own)?, *value)))
                    }));
                }
                all
            }
            (
                Op::Connective(_)
                | Op::Quantifier { .. }
                | Op::Apply(Not | Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual),
                _,
            ) => {
                let (yes, no) = (self.truth(id, true)?, self.truth(id, false)?);
                yes.iter()
                    .map(|clause| (clause.clone(), integer(1)))
                    .chain(no.iter().map(|clause| (clause.clone(), integer(0))))
                    .collect()
            }
            _ => {
                return self
                    .graph
                    .definition(id)
                    .filter(|&other| other != id)
                    .map(|other| Ok(self.value(other)?.to_vec()))
                    .transpose();
            }
        }))
    }
}

/// The floor of a piece, for each remainder.
fn floors((clause, value): &Piece) -> Vec<Piece> {
    match *value {
        Some(Fraction { form, denominator: divisor @ ..=LARGEST_DIVISOR, is_whole: false }) => {
            let case = |rest: i64| {
                Some((
                    clause.clone().with_multiple(form.plus(-rest), divisor)?,
                    Fraction::new(form.plus(-rest), divisor, true),
                ))
            };
            (0..divisor).filter_map(case).collect()
        }
        value => vec![(clause.clone(), value.filter(|value| value.is_whole))],
    }
}
