//! The one rule that says which function of a program is meant, for tables and precision studies alike.

use super::effects::Effects;
use super::tree::{Fold, Function, FunctionId, Kind, NodeId, Origin, Span, Tree, Variable};
use super::{Builtin, Value};
use crate::{Result, parallel};

/// What a program offers. Each function is statements of the tree whose parameters are the arguments.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Subjects {
    /// The term at an index.
    pub terms: Option<FunctionId>,
    /// Whether a number is in a set.
    pub members: Option<FunctionId>,
    /// The cell of an array.
    pub array: Option<FunctionId>,
    /// The last expression, if it has no variable. A vector there comes before the functions.
    pub last: Option<FunctionId>,
    /// Whether the sequence is what the program prints, and none of its functions.
    pub is_printed: bool,
    /// The first argument in the loop that prints the terms or the members.
    pub start: Option<i64>,
}

const SETS: [&str; 3] = ["is", "isok", "ok"];

fn is_numbered(name: &str) -> bool {
    crate::catalogue::named(name).is_some()
}

fn is_numbered_set(name: &str) -> bool {
    name.starts_with("isA") || name.starts_with("is_A")
}

/// Whether a function of this name is meant even if the program never calls it.
pub(super) fn is_chosen_by_name(name: &str) -> bool {
    matches!(name, "a" | "T") || SETS.contains(&name) || is_numbered(name) || is_numbered_set(name)
}

/// A loop that prints `f(n)`, or the `n` for which `f(n)` holds.
struct Listing {
    global: usize,
    is_set: bool,
    start: i64,
}

impl Subjects {
    /// Chooses among the functions of `tree`, and adds the statements that call them.
    pub fn of(tree: &mut Tree) -> Result<Self> {
        parallel::with_stack(tree.depth, || Ok(Self::choose(tree)))
    }

    fn choose(tree: &mut Tree) -> Self {
        let array = tree.array().map(|global| tree.caller(global, 2));
        if let Some(main) = tree.main.filter(|&main| tree[main].arity() > 0) {
            return Self { terms: Some(main), array, ..Self::default() };
        }
        let mut subjects = Self { last: tree.main, array, ..Self::default() };
        let (mut terms, mut members) =
            (tree.choose(1, &["a"], |_| false), tree.choose(1, &SETS, is_numbered_set));
        match tree.printing()[..] {
            [] if terms.is_some() || members.is_some() || tree.choose(2, &["T"], |_| false).is_some() => {}
            [] => terms = tree.choose(1, &[], is_numbered).or_else(|| tree.only_function()),
            [only]
                if Some(&only) == tree.setup.last()
                    && tree.main.is_none()
                    && tree.listing(only).is_some() =>
            {
                let Listing { global, is_set, start } = tree.listing(only).expect("it is a listing");
                (terms, members, subjects.start) =
                    ((!is_set).then_some(global), is_set.then_some(global), Some(start));
                tree.setup.pop();
            }
            _ => return Self { is_printed: true, last: None, ..subjects },
        }
        // An expression that comes before the definition is no last one.
        let start = |function: FunctionId| tree[tree[function].body].span.start;
        if tree
            .main
            .zip(terms.or(members))
            .is_some_and(|(main, global)| start(main) < start(tree.definitions[&global]))
        {
            tree.setup.extend(tree.main.take());
            subjects.last = None;
        }
        (subjects.terms, subjects.members) =
            (terms.map(|global| tree.caller(global, 1)), members.map(|global| tree.caller(global, 1)));
        // A last expression such as `n -> n^2` is the function itself.
        if let Some(body) = tree.main.map(|main| tree[main].body)
            && matches!(&tree[body].kind, Kind::Constant(value) if value.as_function().is_some())
        {
            (subjects.terms, subjects.last) = (Some(tree.calling(body, 1, tree[body].span.clone())), None);
        }
        subjects
    }
}

impl Tree {
    /// The global functions that have a value and can be called with `arity` arguments.
    fn candidates(&self, arity: usize) -> impl Iterator<Item = usize> {
        let fits = move |function: FunctionId| {
            let defaults = &self[function].defaults;
            defaults.get(arity..).is_some_and(|more| more.iter().all(|&has_default| has_default))
                && self.has_value(function)
        };
        self.definitions.iter().filter(move |&(_, &function)| fits(function)).map(|(&global, _)| global)
    }

    /// The function with the first of `names` that one has, or else the only one whose name `fits`.
    fn choose(&self, arity: usize, names: &[&str], fits: impl Fn(&str) -> bool) -> Option<usize> {
        let named = names
            .iter()
            .find_map(|name| self.candidates(arity).find(|&global| self.globals[global] == *name));
        let fitting: Vec<usize> =
            self.candidates(arity).filter(|&global| fits(&self.globals[global])).collect();
        named.or(if let [only] = fitting[..] { Some(only) } else { None })
    }

    fn array(&self) -> Option<usize> {
        self.choose(2, &["T", "a"], |_| true)
    }

    /// The only function of one argument, unless a last expression does more than to call it.
    fn only_function(&self) -> Option<usize> {
        let is_called = |&global: &usize, main: FunctionId| matches!(self[self[main].body].kind, Kind::Invoke(callee, _) if self.global(callee) == Some(global));
        self.choose(1, &[], |_| true).filter(|global| self.main.is_none_or(|main| is_called(global, main)))
    }

    /// The statements that print in a loop.
    fn printing(&self) -> Vec<FunctionId> {
        if !self.nodes.iter().any(|node| matches!(node.kind, Kind::Print { .. })) {
            return Vec::new();
        }
        let mut globals = Vec::new();
        self.start(&mut globals);
        // A function that is assigned in the setup is taken to be its last definition.
        for (&global, &function) in &self.definitions {
            globals[global] = Value::function(function);
        }
        let prints_in_a_loop = |&statement: &FunctionId| {
            let effects = Effects::of(self, &globals, self[statement].body);
            let mut nodes = effects
                .called()
                .chain([statement])
                .flat_map(|function| self.descendants(self[function].body));
            nodes.any(|node| self[node].kind.is_loop() && effects.summary(node).prints)
        };
        self.setup.iter().copied().chain(self.main).filter(prints_in_a_loop).collect()
    }

    /// The function that a `statement` lists, if it does nothing else.
    fn listing(&self, statement: FunctionId) -> Option<Listing> {
        let Kind::Count { fold: Fold::Discard, variable, from, step: None, body, .. } =
            self[self[statement].body].kind
        else {
            return None;
        };
        let is_counter = |node: NodeId| matches!(self[node].kind, Kind::Variable(read) if read == Variable::Local(variable));
        let callee = |node: NodeId| match self[node].kind {
            Kind::Invoke(callee, ref arguments) if matches!(arguments[..], [only] if is_counter(only)) => {
                self.global(callee)
            }
            _ => None,
        };
        let alone = |mut node: NodeId| {
            while let Kind::Sequence(ref statements) = self[node].kind
                && let [only] = statements[..]
            {
                node = only;
            }
            &self[node].kind
        };
        let printed = |node: NodeId| {
            let Kind::Print { items, .. } = alone(node) else { return Vec::new() };
            items.iter().copied().filter(|&item| !matches!(self[item].kind, Kind::Constant(_))).collect()
        };
        let (global, is_set) = match (alone(body), &printed(body)[..]) {
            (&Kind::If { condition, then, otherwise }, _)
                if self.is_empty(otherwise) && matches!(printed(then)[..], [only] if is_counter(only)) =>
            {
                (callee(condition)?, true)
            }
            (_, &[term]) => (callee(term)?, false),
            (_, &[index, term]) if is_counter(index) => (callee(term)?, false),
            _ => return None,
        };
        Some(Listing { global, is_set, start: self.word(from)? })
            .filter(|_| self.definitions.contains_key(&global))
    }

    /// The value of a short integer that is written in digits.
    fn word(&self, node: NodeId) -> Option<i64> {
        match self[node].kind {
            Kind::Number(ref literal) if literal.is_plain => literal.mantissa.to_i64(),
            Kind::Apply(Builtin::Neg, ref operand) => self.word(operand[0])?.checked_neg(),
            _ => None,
        }
    }

    fn caller(&mut self, global: usize, arity: usize) -> FunctionId {
        let callee = self.push(Kind::Variable(Variable::Global(global)), 0..0, usize::MAX);
        self.calling(callee, arity, self[self[self.definitions[&global]].body].span.clone())
    }

    /// New statements that call the function `callee` with their own parameters.
    fn calling(&mut self, callee: NodeId, arity: usize, span: Span) -> FunctionId {
        let arguments = (0..arity)
            .map(|local| self.push(Kind::Variable(Variable::Local(local)), 0..0, usize::MAX))
            .collect();
        let body = self.push(Kind::Invoke(callee, arguments), span, usize::MAX);
        let (name, locals) = (String::new(), vec![String::new(); arity]);
        self.functions.push(Function {
            name,
            origin: Origin::Statements,
            defaults: vec![false; arity],
            captures: 0,
            locals,
            body,
        });
        FunctionId(self.functions.len() - 1)
    }
}
