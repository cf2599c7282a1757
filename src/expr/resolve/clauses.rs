//! Joins the clauses of a function: its first values, those with a condition, and the general one.

use std::sync::Arc;

use super::Resolver;
use crate::expr::Value;
use crate::expr::builtins::Builtin;
use crate::expr::tree::{Connective, Function, FunctionId, Kind, Literal, NodeId, Origin, Variable};

/// So many first values in a row are found by bisection.
const LONG_RUN: usize = 16;

/// All the clauses that a name has been given, in order.
#[derive(Default)]
pub(super) struct Clauses {
    pub cases: Vec<Case>,
    /// The last function that was made of them, and from how many.
    pub built: Option<(FunctionId, usize)>,
}

/// A resolved clause. The clauses of one function share its parameters, and its places for other local variables.
pub(super) struct Case {
    pub kind: CaseKind,
    pub defaults: Vec<bool>,
    /// The statements that give missing arguments their default values.
    pub prologue: Vec<NodeId>,
    pub condition: Option<NodeId>,
    pub body: NodeId,
    pub locals: Vec<String>,
    /// The variables of the code around it that it copies.
    pub captures: Vec<usize>,
}

/// In the order in which clauses are tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum CaseKind {
    FirstValue,
    Conditional,
    General,
}

impl Resolver {
    /// The function that the clauses of `name` make now.
    pub(super) fn join(&mut self, name: &str, origin: Origin) -> FunctionId {
        let Clauses { cases, built } = self.clauses.remove(name).unwrap_or_default();
        let last = &cases[cases.len() - 1];
        let function = self.reserve(name, origin, last.defaults.clone());
        match built
            .filter(|&(old, count)| count + 1 == cases.len() && !self.tree[old].defaults.contains(&true))
        {
            // A prompt gets first values one at a time, and each only comes before the function so far.
            Some((old, _)) if last.kind == CaseKind::FirstValue => {
                let (mut locals, body) =
                    (self.tree[old].locals.clone(), self.before(last, self.tree[old].body));
                locals.resize(locals.len().max(last.locals.len()), String::new());
                (self.tree.functions[function.0].locals, self.tree.functions[function.0].body) =
                    (locals, body);
                self.kept_nodes = self.tree.nodes.len();
            }
            _ => {
                // Of two first values for one place the later holds, and so does the later of two general clauses.
                let of_kind = |kind| cases.iter().filter(move |case| case.kind == kind);
                let firsts = of_kind(CaseKind::FirstValue).rev();
                let order: Vec<_> = firsts
                    .chain(of_kind(CaseKind::Conditional))
                    .chain(of_kind(CaseKind::General).next_back())
                    .collect();
                self.finish(function, &order);
            }
        }
        self.clauses.insert(name.to_owned(), Clauses { built: Some((function, cases.len())), cases });
        function
    }

    /// Gives `function` the body of the first of the `cases` that holds.
    pub(super) fn finish(&mut self, function: FunctionId, cases: &[&Case]) {
        let main = cases[cases.len() - 1];
        self.tree.functions[function.0].defaults = main.defaults.clone();
        let mut body = match main.kind {
            CaseKind::General => main.body,
            CaseKind::FirstValue | CaseKind::Conditional => self.undefined(function),
        };
        let mut rest = cases;
        while !rest.is_empty() {
            let follows = |pair: &&[&Case]| {
                self.place(pair[1]).zip(self.place(pair[0])).is_some_and(|(a, b)| a.checked_add(1) == Some(b))
            };
            let length = 1 + rest.windows(2).rev().take_while(follows).count();
            let run;
            (rest, run) = rest.split_at(rest.len() - length);
            body = match length {
                LONG_RUN.. => self.run_before(run, body),
                _ => run.iter().rev().fold(body, |body, case| self.before(case, body)),
            };
        }
        if !main.prologue.is_empty() {
            let statements = Kind::Sequence([&main.prologue[..], &[body]].concat());
            body = self.tree.push(statements, self.tree[body].span.clone(), main.defaults.len());
        }
        let mut locals = main.locals.clone();
        locals.resize(cases.iter().map(|case| case.locals.len()).max().unwrap_or(0), String::new());
        let function = &mut self.tree.functions[function.0];
        (function.locals, function.captures, function.body) = (locals, main.captures.len(), body);
        self.kept_nodes = self.tree.nodes.len();
    }

    /// The body of `case` where its condition holds, and `otherwise` elsewhere.
    fn before(&mut self, case: &Case, otherwise: NodeId) -> NodeId {
        case.condition.map_or(otherwise, |condition| {
            let (choice, span) =
                (Kind::If { condition, then: case.body, otherwise }, self.tree[case.body].span.clone());
            self.tree.push(choice, span, case.defaults.len())
        })
    }

    /// The integer at which a first value of one argument holds.
    fn place(&self, case: &Case) -> Option<i64> {
        let condition =
            case.condition.filter(|_| case.kind == CaseKind::FirstValue && case.defaults.len() == 1)?;
        if let Kind::Apply(Builtin::Equal, sides) = &self.tree[condition].kind {
            self.tree.word(sides[1])
        } else {
            None
        }
    }

    fn unplaced(&mut self, kind: Kind) -> NodeId {
        self.tree.push(kind, 0..0, usize::MAX)
    }

    /// A comparison of the argument with the place of `case`.
    fn compared(&mut self, comparison: Builtin, case: &Case) -> NodeId {
        let place = Kind::Number(Arc::new(Literal::plain(self.place(case).unwrap_or_default().into())));
        let sides = vec![self.unplaced(Kind::Variable(Variable::Local(0))), self.unplaced(place)];
        self.unplaced(Kind::Apply(comparison, sides))
    }

    /// As [`Self::before`], for first values whose places fall by 1.
    fn run_before(&mut self, run: &[&Case], otherwise: NodeId) -> NodeId {
        let argument = self.unplaced(Kind::Variable(Variable::Local(0)));
        let sides = vec![self.unplaced(Kind::Apply(Builtin::Floor, vec![argument])), argument];
        let tests = [
            self.compared(Builtin::GreaterEqual, run[run.len() - 1]),
            self.unplaced(Kind::Apply(Builtin::Equal, sides)),
        ];
        let is_early = self.compared(Builtin::LessEqual, run[0]);
        let condition = tests
            .into_iter()
            .fold(is_early, |left, right| self.unplaced(Kind::Connective(Connective::And, left, right)));
        let choice = Kind::If { condition, then: self.bisection(run), otherwise };
        self.tree.push(choice, self.tree[otherwise].span.clone(), 1)
    }

    fn bisection(&mut self, run: &[&Case]) -> NodeId {
        let (high @ [.., least], low) = run.split_at(run.len() / 2) else { return run[0].body };
        let (condition, then) = (self.compared(Builtin::Less, least), self.bisection(low));
        let otherwise = self.bisection(high);
        self.unplaced(Kind::If { condition, then, otherwise })
    }

    /// The error for arguments at which no clause holds.
    fn undefined(&mut self, function: FunctionId) -> NodeId {
        let Function { name, defaults, .. } = &self.tree[function];
        let text = |text: String| Kind::Constant(Value::text(text));
        let mut parts = vec![text(format!("no definition gives {name}("))];
        for variable in 0..defaults.len() {
            let after = if variable + 1 == defaults.len() { ")" } else { ", " };
            parts.extend([Kind::Variable(Variable::Local(variable)), text(after.into())]);
        }
        let parts = parts.into_iter().map(|part| self.tree.push(part, 0..0, usize::MAX)).collect();
        self.tree.push(Kind::Apply(Builtin::Error, parts), 0..0, usize::MAX)
    }

    pub(super) fn reserve(&mut self, name: &str, origin: Origin, defaults: Vec<bool>) -> FunctionId {
        let (name, locals) = (name.to_owned(), Vec::new());
        self.tree.functions.push(Function { name, origin, defaults, captures: 0, locals, body: NodeId(0) });
        FunctionId(self.tree.functions.len() - 1)
    }
}
