//! The SAT search for kernels among the vertices that propagation leaves open.

use std::time::{Duration, Instant};

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, Var, lbool};

use super::{Digraph, Vertex, check_at};
use crate::{Error, Result, Setting, context};

/// Each kernel that is found costs a clause, which slows every later search. From this many, a case is split.
const SPLIT_AT: usize = 512;

/// What is known of a vertex when the search begins.
#[derive(Clone, Copy)]
enum Status {
    Settled(bool),
    /// The variable is true when the vertex is in the kernel.
    Open(Var),
}

/// The kernels that make some literals true.
#[derive(Default)]
struct Case {
    given: Vec<Lit>,
    /// The open vertices of each one that has been found, ascending.
    found: Vec<Vec<Var>>,
}

/// The solver's clock, which runs only while it searches.
#[derive(Clone, Copy)]
struct Clock {
    started: Instant,
    left: Duration,
}

impl Callbacks for Clock {
    fn stop(&self) -> bool {
        self.started.elapsed() >= self.left || context::check().is_err()
    }
}

pub(super) struct Search<'a> {
    digraph: &'a Digraph,
    statuses: Vec<Status>,
    budget: Duration,
    /// Holds the clauses of `case`.
    solver: Solver<Clock>,
    case: Case,
    /// With `case`, these hold each kernel that is still to come, once.
    waiting: Vec<Case>,
}

impl<'a> Search<'a> {
    pub fn new(digraph: &'a Digraph, settled: &[Option<bool>], budget: Duration) -> Result<Self> {
        let mut solver = Solver::new(SolverOpts::default(), Clock { started: Instant::now(), left: budget });
        let mut open = || Status::Open(solver.new_var_default());
        let statuses = settled.iter().map(|known| known.map_or_else(&mut open, Status::Settled)).collect();
        let mut search =
            Self { digraph, statuses, budget, solver, case: Case::default(), waiting: Vec::new() };
        search.add_clauses()?;
        Ok(search)
    }

    /// A kernel that no earlier call has returned.
    pub fn advance(&mut self) -> Result<Option<Vec<&'a str>>> {
        self.solver.cb_mut().started = Instant::now();
        self.split_if_many_found()?;
        while !self.solve()? {
            let Some(case) = self.waiting.pop() else { return Ok(None) };
            self.enter(case)?;
        }
        let clock = self.solver.cb_mut();
        clock.left = clock.left.saturating_sub(clock.started.elapsed());

        let (mut kernel, mut members) = (Vec::new(), Vec::new());
        for (name, &status) in self.digraph.vertices().zip(&self.statuses) {
            match status {
                Status::Settled(true) => kernel.push(name),
                Status::Open(variable) if self.solver.value_var(variable) == lbool::TRUE => {
                    kernel.push(name);
                    members.push(variable);
                }
                Status::Settled(false) | Status::Open(_) => {}
            }
        }
        self.solver.add_clause_reuse(&mut other_than(&members));
        self.case.found.push(members);
        Ok(Some(kernel))
    }

    /// Whether the current case has another kernel.
    fn solve(&mut self) -> Result<bool> {
        if !self.solver.is_ok() || self.solver.num_vars() == 0 {
            return Ok(self.solver.is_ok());
        }
        let verdict = self.solver.solve_limited(&[]);
        context::check()?;
        if verdict == lbool::UNDEF {
            let (seconds, open) = (self.budget.as_secs_f64(), self.solver.num_vars());
            let cause = format!("the search among {open} vertices was not finished after {seconds} s");
            return Err(Error::limit(cause).with_setting(Setting::Timeout));
        }
        Ok(verdict == lbool::TRUE)
    }

    /// Splits the case on the vertex that divides its known kernels most evenly, if each side gets an eighth.
    fn split_if_many_found(&mut self) -> Result<()> {
        let count = self.case.found.len();
        if count < SPLIT_AT || !count.is_power_of_two() {
            return Ok(());
        }
        let mut uses = vec![0usize; self.solver.num_vars() as usize];
        self.case.found.iter().flatten().for_each(|variable| uses[variable.idx() as usize] += 1);
        let smaller_side = uses.iter().map(|&uses| uses.min(count - uses));
        let Some((_, index)) =
            smaller_side.zip(0..).max().filter(|&(smaller_side, _)| smaller_side >= count / 8)
        else {
            return Ok(());
        };
        let variable = self.solver.var_of_int(index);
        let Case { given, found } = std::mem::take(&mut self.case);
        let (with, without) = found.into_iter().partition(|members| members.binary_search(&variable).is_ok());
        let half =
            |member, found| Case { given: [&given[..], &[Lit::new(variable, member)]].concat(), found };
        self.waiting.push(half(false, without));
        self.enter(half(true, with))
    }

    /// Starts a new solver on `case`, since clauses cannot be taken out of one.
    fn enter(&mut self, case: Case) -> Result<()> {
        let variables = self.solver.num_vars();
        self.solver = Solver::new(SolverOpts::default(), *self.solver.cb());
        for _ in 0..variables {
            self.solver.new_var_default();
        }
        self.case = case;
        self.add_clauses()
    }

    fn add_clauses(&mut self) -> Result<()> {
        let Self { digraph, statuses, solver, case, .. } = self;
        let mut add = |mut clause| {
            solver.add_clause_reuse(&mut clause);
        };
        let literal = |vertex: Vertex| match statuses[vertex.index()] {
            Status::Settled(_) => None,
            Status::Open(variable) => Some(Lit::new(variable, true)),
        };
        case.given.iter().for_each(|&given| add(vec![given]));
        case.found.iter().for_each(|members| add(other_than(members)));
        for vertex in digraph.graph.node_indices() {
            check_at(vertex.index())?;
            let Some(member) = literal(vertex) else { continue };
            // The vertex or a successor is in, and never both.
            let successors = || digraph.graph.neighbors(vertex).filter_map(literal);
            successors().for_each(|successor| add(vec![!member, !successor]));
            add(successors().chain([member]).collect());
        }
        Ok(())
    }
}

/// The clause that rules out one kernel. No kernel contains another, so any other leaves out one of its members.
fn other_than(members: &[Var]) -> Vec<Lit> {
    members.iter().map(|&member| Lit::new(member, false)).collect()
}
