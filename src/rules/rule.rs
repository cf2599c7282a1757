//! A rule as it was written, its clauses, and the moves that it allows.

use super::cases::Cases;
use super::clause::{AFTER, Clause, Form};
use super::function::{Function, Lowered};
use super::list::{self, Amounts};
use super::plan::Plan;
use crate::expr::{Notation, Value};
use crate::games::Position;
use crate::{Error, Int, Result, context};

#[derive(Debug)]
pub(super) struct Rule {
    pub text: String,
    pub notation: Option<Notation>,
    pub piles: usize,
    pub is_symmetric: bool,
    pub source: Source,
    /// Together they cover the moves. The rule itself decides where a clause is wider, with the piles in that order.
    pub clauses: Vec<(Clause, Position)>,
    /// The plan of each clause for the piles after a move, if all are bounded.
    plans: Option<Vec<Option<Plan>>>,
}

#[derive(Debug)]
pub(super) enum Source {
    List(Vec<Amounts>),
    Program(Box<(Function, Lowered)>),
}

impl Rule {
    pub fn new(text: &str, notation: Option<Notation>, is_symmetric: bool) -> Result<Self> {
        let (source, piles, own): (_, _, Vec<_>) =
            if text.split(|c: char| !c.is_alphanumeric()).any(|word| word == "move") {
                let function = Function::new(text, notation, "move")?;
                if ![2, 4, 6].contains(&function.arity) {
                    return Err(Error::syntax(
                        "move takes one, two or three piles before a move, and then as many after it",
                    ));
                }
                let (piles, lowered) = (function.arity / 2, function.lowered()?);
                let own = clauses_of(&function, lowered.clone(), &[])?;
                (Source::Program((function, lowered).into()), piles, own)
            } else {
                let all = list::read(text, notation)?;
                let (piles, own) = (all[0].0.len(), all.iter().filter_map(Amounts::clause).collect());
                (Source::List(all), piles, own)
            };
        let mut clauses: Vec<(Clause, Position)> = Vec::new();
        for order in orders(piles, is_symmetric) {
            for clause in own.iter().filter_map(|clause| clause.rewritten(|form| permuted(form, order))) {
                if clause.is_wider || clauses.iter().all(|(known, _)| *known != clause) {
                    clauses.push((clause, order));
                }
            }
        }
        let plans =
            Some(clauses.iter().map(|(clause, _)| Plan::new(clause, AFTER, piles)).collect::<Vec<_>>());
        let plans = plans.filter(|all| all.iter().flatten().all(Plan::is_bounded));
        Ok(Self { text: text.into(), notation, piles, is_symmetric, source, clauses, plans })
    }

    /// The orders of the piles in which the rule holds.
    pub fn orders(&self) -> impl Iterator<Item = Position> + use<> {
        orders(self.piles, self.is_symmetric)
    }

    pub fn is_linear(&self) -> bool {
        self.clauses.iter().all(|(clause, _)| !clause.is_wider)
    }

    /// Whether each position is seen to have finitely many moves.
    pub fn is_finite(&self) -> bool {
        self.plans.is_some()
    }

    /// Whether the program allows the move when the piles are in this `order`.
    pub fn test(&self, from: Position, to: Position, order: Position) -> Result<bool> {
        let Source::Program(program) = &self.source else { return Ok(false) };
        let arguments: smallvec::SmallVec<[Value; 6]> = [from, to]
            .into_iter()
            .flat_map(|piles| order.iter().map(move |&place| i64::from(piles[place as usize]).into()))
            .collect();
        program.0.call(&arguments).and_then(|value| value.is_true()).map_err(|error| {
            let [from, to] = [from, to].map(|piles| Position::tuple(&piles.to_ints()));
            error.within(&format!("from {from} to {to}"), true)
        })
    }

    /// Visits the moves, some perhaps twice, while `visit` returns true.
    pub fn moves(&self, from: Position, visit: &mut dyn FnMut(Position) -> bool) -> Result<()> {
        let (mut outcome, mut count) = (Ok(()), 0_u32);
        let mut reach = |piles: [i64; AFTER], test: Option<Position>| {
            let to = Position::new(piles[..self.piles].iter().map(|&pile| pile as u32));
            count = count.wrapping_add(1);
            let is_allowed = match test {
                _ if piles.iter().any(|&pile| pile < 0) => Ok(false),
                _ if piles.iter().any(|&pile| pile > i64::from(u32::MAX)) => Err(Error::limit(format!(
                    "a move from {} leads to a pile of over 32 bits",
                    Position::tuple(&from.to_ints())
                ))),
                _ if count.is_multiple_of(1 << 14) && context::check().is_err() => {
                    context::check().map(|()| false)
                }
                Some(order) => self.test(from, to, order),
                None => Ok(true),
            };
            is_allowed.map(|is_allowed| !is_allowed || visit(to)).unwrap_or_else(|error| {
                outcome = Err(error);
                false
            })
        };
        match (&self.source, &self.plans) {
            (Source::List(all), _) => {
                for (order, amounts) in
                    self.orders().flat_map(|order| all.iter().map(move |amounts| (order, amounts)))
                {
                    let after = |take: list::Take| {
                        let mut piles = [0; AFTER];
                        order.iter().zip(take).for_each(|(&place, amount)| {
                            piles[place as usize] = i64::from(from[place as usize]).saturating_sub(amount)
                        });
                        piles
                    };
                    if !amounts.takes(from.permuted(order), |take| reach(after(take), None))? {
                        break;
                    }
                }
            }
            (Source::Program(_), Some(plans)) => {
                let mut all =
                    plans.iter().zip(&self.clauses).filter_map(|(plan, own)| Some((plan.as_ref()?, own)));
                all.all(|(plan, (clause, order))| {
                    plan.solutions(&from, &mut |piles| reach(piles, clause.is_wider.then_some(*order)))
                });
            }
            // With the piles put in, more of the rule may be linear.
            (Source::Program(program), None) => {
                let mut all = Vec::new();
                for order in self.orders() {
                    let own = clauses_of(&program.0, program.1.clone(), &from.permuted(order))?;
                    for clause in
                        own.iter().filter_map(|clause| clause.rewritten(|form| permuted(form, order)))
                    {
                        let Some(plan) = Plan::new(&clause, AFTER, self.piles) else { continue };
                        if !plan.is_bounded() {
                            return Err(self.unbounded(&clause, &from.to_ints()));
                        }
                        all.push((plan, clause.is_wider.then_some(order)));
                    }
                }
                all.iter().all(|(plan, test)| plan.solutions(&from, &mut |piles| reach(piles, *test)));
            }
        }
        outcome
    }

    /// The error for a `clause` that sets no bound on the moves `from` a position.
    pub fn unbounded(&self, clause: &Clause, from: &[Int]) -> Error {
        let hint = "bound each pile after a move by a plain condition, as in move(n, m) = m < n && …";
        match clause.is_wider {
            true => Error::undecided(format!(
                "the rule is not seen to allow only finitely many moves from {}",
                Position::tuple(from)
            )),
            false => {
                Error::domain(format!("the rule allows infinitely many moves from {}", Position::tuple(from)))
            }
        }
        .with_hint(hint)
    }

    /// A program that defines `move`.
    pub fn program(&self) -> String {
        let Source::List(all) = &self.source else { return self.text.clone() };
        let names = |letter: char| {
            (0..self.piles).map(|pile| format!("{letter}{pile}")).collect::<Vec<_>>().join(", ")
        };
        let case = |amounts: &Amounts| {
            let equations = amounts
                .0
                .iter()
                .enumerate()
                .map(|(pile, amount)| format!(" && p{pile} - q{pile} == ({})", amount.text));
            format!("exists(k, k >= 1{})", equations.collect::<String>())
        };
        format!(
            "move({}, {}) = {}",
            names('p'),
            names('q'),
            all.iter().map(case).collect::<Vec<_>>().join(" || ")
        )
    }
}

/// Every order of the piles, or only the written one.
pub(super) fn orders(piles: usize, is_symmetric: bool) -> impl Iterator<Item = Position> {
    Position::permutations(piles).take(if is_symmetric { usize::MAX } else { 1 })
}

/// The form for piles that are given to the rule in this `order`.
fn permuted(form: Form, order: Position) -> Form {
    let places = order
        .iter()
        .enumerate()
        .flat_map(|(own, &place)| [0, AFTER].map(|side| (side + place as usize, form.terms[side + own])));
    Form::of(places).plus(form.constant)
}

/// The clauses of `move`, whose first parameters have the values `given`.
fn clauses_of(
    function: &Function,
    Lowered(mut graph, inputs, value): Lowered,
    given: &[u32],
) -> Result<Vec<Clause>> {
    function.tree.with_stack(|| {
        let mut values = inputs
            .iter()
            .zip(given)
            .map(|(&input, &pile)| (input, graph.constant(i64::from(pile))))
            .collect();
        let (value, piles) = (graph.substituted(value, &mut values), inputs.len() / 2);
        let variables = inputs.iter().copied().zip((0..piles).chain(AFTER..));
        Ok(Cases::new(&mut graph, variables)
            .truth(value, true)?
            .iter()
            .cloned()
            .map(Clause::simplified)
            .collect())
    })
}
