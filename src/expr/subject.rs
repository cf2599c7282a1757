//! The one rule that says which function of a program is meant, for tables and precision studies alike.

use super::effects::Effects;
use super::names::{SETS, is_chosen_by_name, is_list, is_numbered, is_numbered_set};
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
    /// Whether the sequence is what the program prints. Its functions can then only continue that.
    pub is_printed: bool,
    /// A function that prints or returns the terms up to a bound.
    pub list: Option<FunctionId>,
    /// Whether the last statement is a call of that function.
    pub is_list_called: bool,
    /// Whether the code that prints or lists terms uses `terms` and `members` in a way that selects some, so that they
    /// are only its helpers.
    pub are_helpers: [bool; 2],
    /// Whether the program has a `print` anywhere.
    pub prints: bool,
    /// The first argument in the loop that prints the terms or the members.
    pub start: Option<i64>,
}

/// A loop that prints `f(n)`, or the `n` for which `f(n)` holds.
struct Listing {
    global: usize,
    is_set: bool,
    start: i64,
}

impl Subjects {
    /// Whether the program prints or lists terms by itself, and so does more than define a function.
    pub fn lists_terms(&self) -> bool {
        self.is_printed || self.list.is_some() || self.last.is_some() || self.start.is_some()
    }

    /// Chooses among the functions of `tree`, and adds the statements that call them.
    pub fn of(tree: &mut Tree) -> Result<Self> {
        parallel::with_stack(tree.depth, || Ok(Self::choose(tree)))
    }

    /// The terms of the function `name`, if the tree defines it.
    pub fn of_function(tree: &mut Tree, name: &str) -> Option<Self> {
        let global = tree.choose(1, &[name], |_| false)?;
        Some(Self { terms: Some(tree.caller(global, 1)), ..Self::default() })
    }

    fn choose(tree: &mut Tree) -> Self {
        let array = tree.array().map(|global| tree.caller(global, 2));
        if let Some(main) = tree.main.filter(|&main| tree[main].arity() > 0) {
            return Self { terms: Some(main), array, ..Self::default() };
        }
        let mut subjects = Self { last: tree.main, array, ..Self::default() };
        let (mut terms, mut members) =
            (tree.choose(1, &["a"], |_| false), tree.choose(1, &SETS, is_numbered_set));
        let list = tree.list();
        (subjects.list, subjects.is_list_called) =
            (list.map(|(global, _)| tree.caller(global, 1)), list.is_some_and(|(_, is_called)| is_called));
        subjects.prints = tree.nodes.iter().any(|node| matches!(node.kind, Kind::Print { .. }));
        let (is_named, prints) = (
            terms.or(members).is_some() || tree.choose(2, &["T"], |_| false).is_some(),
            tree.prints_in_a_loop(),
        );
        let listing = match list {
            Some((global, is_called)) if is_called || !prints => tree.listing_in(global),
            _ => prints.then(|| tree.only_listing()).flatten(),
        };
        let users: Vec<FunctionId> =
            tree.statements().chain(list.map(|(global, _)| tree.definitions[&global])).collect();
        subjects.are_helpers = [terms, members].map(|global| {
            global.is_some_and(|global| users.iter().any(|&user| tree.selects_with(user, global)))
        });
        if !prints && listing.as_ref().is_some_and(|listing| !listing.is_set && Some(listing.global) == terms)
        {
            subjects.list = None;
        } else if let Some(Listing { global, is_set, start }) = listing {
            (terms, members, subjects.start) =
                ((!is_set).then_some(global), is_set.then_some(global), Some(start));
            (subjects.list, subjects.last) = (None, None);
            if prints && tree.main.take().is_none() {
                tree.setup.pop();
            }
        } else if prints || (!is_named && list.is_none() && tree.prints_a_vector()) {
            (subjects.terms, subjects.members) =
                (terms.map(|global| tree.caller(global, 1)), members.map(|global| tree.caller(global, 1)));
            return Self { is_printed: true, last: None, ..subjects };
        } else if !is_named && list.is_none() {
            terms = tree.numbered().or_else(|| tree.only_function());
        }
        if let Some(start) = terms.zip(tree.main).and_then(|(global, main)| tree.tabulation(main, global)) {
            (tree.main, subjects.last, subjects.start) = (None, None, Some(start));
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
        if let Some(main) = tree.main {
            let body = tree[main].body;
            let last = if let Kind::Sequence(statements) = &tree[body].kind {
                statements.last().copied()
            } else {
                None
            };
            let kind = &tree[last.unwrap_or(body)].kind;
            if matches!(kind, Kind::Closure(..))
                || matches!(kind, Kind::Constant(value) if value.as_function().is_some())
            {
                let callee = if last.is_some() {
                    tree.push(Kind::Call(main, Vec::new()), 0..0, usize::MAX)
                } else {
                    body
                };
                (subjects.terms, subjects.last) =
                    (Some(tree.calling(callee, 1, tree[body].span.clone())), None);
            }
        }
        subjects
    }
}

impl Tree {
    /// The name of the function that a `subject` calls, if it does nothing else.
    pub fn name_of(&self, subject: FunctionId) -> Option<&str> {
        let Kind::Invoke(callee, _) = self[self[subject].body].kind else { return None };
        self.global(callee).filter(|_| self.main != Some(subject)).map(|global| &self.globals[global][..])
    }

    /// The statements before the last one that calls the function which a `subject` calls.
    pub fn before_last_use(&self, subject: FunctionId) -> Vec<FunctionId> {
        let mut statements: Vec<_> = self.statements().collect();
        let function = self.effects(subject).called().next();
        let calls =
            |&statement: &FunctionId| self.effects(statement).called().any(|called| Some(called) == function);
        statements.truncate(statements.iter().rposition(calls).unwrap_or(usize::MAX));
        statements
    }

    fn takes(&self, function: FunctionId, arity: usize) -> bool {
        self[function].defaults.get(arity..).is_some_and(|more| more.iter().all(|&has_default| has_default))
    }

    /// The global functions that have a value and can be called with `arity` arguments.
    fn candidates(&self, arity: usize) -> impl Iterator<Item = usize> {
        let fits = move |function: FunctionId| self.takes(function, arity) && self.has_value(function);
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

    /// The only function that is named by an A-number and is no helper of another such.
    fn numbered(&self) -> Option<usize> {
        let all: Vec<usize> =
            self.candidates(1).filter(|&global| is_numbered(&self.globals[global])).collect();
        let calls = |user: usize, global: usize| {
            user != global
                && self
                    .effects(self.definitions[&user])
                    .called()
                    .any(|called| called == self.definitions[&global])
        };
        let mut outermost =
            all.iter().copied().filter(|&global| !all.iter().any(|&user| calls(user, global)));
        outermost.next().filter(|_| outermost.next().is_none())
    }

    /// Whether `user` calls the function `global`, and has a condition of its own.
    fn selects_with(&self, user: FunctionId, global: usize) -> bool {
        let (function, effects) = (self.definitions[&global], self.effects(user));
        let inner: Vec<FunctionId> = self.effects(function).called().chain([function]).collect();
        let is_condition = |node: NodeId| {
            matches!(
                self[node].kind,
                Kind::If { .. }
                    | Kind::Connective(..)
                    | Kind::While { .. }
                    | Kind::Until { .. }
                    | Kind::Each { filter: Some(_), .. }
            )
        };
        let mut own = effects
            .called()
            .chain([user])
            .filter(|other| !inner.contains(other))
            .flat_map(|other| self.descendants(self[other].body));
        effects.called().any(|called| called == function) && own.any(is_condition)
    }

    fn array(&self) -> Option<usize> {
        self.choose(2, &["T", "a"], |_| true)
    }

    /// The only function of one argument, unless a last expression or a `print` does more than to call it.
    fn only_function(&self) -> Option<usize> {
        let global = self.choose(1, &[], |_| true)?;
        let is_call = |node: NodeId| matches!(self[node].kind, Kind::Invoke(callee, _) if self.global(callee) == Some(global));
        let own: Vec<NodeId> = self.descendants(self[self.definitions[&global]].body).collect();
        let mut printed = (0..self.nodes.len())
            .map(NodeId)
            .filter(|node| self.prints_a_value(*node) && !own.contains(node));
        let shows_only_calls = printed.all(|node| self[node].kind.children().into_iter().any(is_call));
        (shows_only_calls && self.main.is_none_or(|main| is_call(self[main].body))).then_some(global)
    }

    /// The function of one argument that lists terms, and whether the last statement calls it. No other code may call it.
    fn list(&self) -> Option<(usize, bool)> {
        let last = self.main.or(self.setup.last().copied()).map(|last| &self[self[last].body].kind);
        let callee = if let Some(&Kind::Invoke(callee, _)) = last { self.global(callee) } else { None };
        let fits = |global: usize| {
            let function = self.definitions[&global];
            let own: Vec<NodeId> = self.descendants(self[function].body).collect();
            let uses = (0..self.nodes.len())
                .map(NodeId)
                .filter(|node| self.global(*node) == Some(global) && !own.contains(node));
            let lists = is_list(&self.globals[global])
                || (!is_chosen_by_name(&self.globals[global]) && self.has_printing_loop(function));
            lists && self.takes(function, 1) && uses.count() == usize::from(callee == Some(global))
        };
        let found: Vec<usize> = self.definitions.keys().copied().filter(|&global| fits(global)).collect();
        let called = callee.filter(|callee| found.contains(callee));
        called.or(found.last().copied()).map(|global| (global, called.is_some()))
    }

    /// Whether the top level prints something that may be a vector, and gives no value after it.
    fn prints_a_vector(&self) -> bool {
        let is_call =
            |node: NodeId| matches!(self[node].kind, Kind::Invoke(..)) && self.only_function().is_some();
        let prints = |&statement: &FunctionId| {
            self.descendants(self[statement].body)
                .any(|node| self.prints_a_value(node) && !self[node].kind.children().into_iter().any(is_call))
        };
        self.main.is_none() && self.setup.iter().any(prints)
    }

    /// Whether `node` is a `print` of more than labels and separators.
    fn prints_a_value(&self, node: NodeId) -> bool {
        matches!(&self[node].kind, Kind::Print { items, .. } if !items.iter().all(|&item| self.is_label(item)))
    }

    /// Whether `node` is a string that is no part of a number.
    fn is_label(&self, node: NodeId) -> bool {
        let Kind::Constant(value) = &self[node].kind else { return false };
        value
            .as_text()
            .is_some_and(|text| !text.contains(|c: char| c.is_ascii_digit()) && !text.ends_with('-'))
    }

    /// The effects of a statement of the top level. A function is taken to be its last definition.
    fn effects(&self, statement: FunctionId) -> Effects<'_> {
        let mut globals = Vec::new();
        self.start(&mut globals);
        for (&global, &function) in &self.definitions {
            globals[global] = Value::function(function);
        }
        Effects::of(self, &globals, self[statement].body)
    }

    /// Whether the code that `statement` reaches has a node that `fits`.
    fn reaches(&self, statement: FunctionId, fits: impl Fn(&Effects, NodeId) -> bool) -> bool {
        let effects = self.effects(statement);
        let mut nodes =
            effects.called().chain([statement]).flat_map(|function| self.descendants(self[function].body));
        nodes.any(|node| fits(&effects, node))
    }

    fn has_printing_loop(&self, statement: FunctionId) -> bool {
        let is_such_loop =
            |effects: &Effects, node: NodeId| self[node].kind.is_loop() && effects.summary(node).prints;
        self.nodes.iter().any(|node| matches!(node.kind, Kind::Print { .. }))
            && self.reaches(statement, is_such_loop)
    }

    fn prints_in_a_loop(&self) -> bool {
        self.statements().any(|statement| self.has_printing_loop(statement))
    }

    /// The pure function that the function `global` lists up to its argument, if nothing else prints a value.
    fn listing_in(&self, global: usize) -> Option<Listing> {
        let function = self.definitions[&global];
        let prints = (0..self.nodes.len()).filter(|&node| self.prints_a_value(NodeId(node)));
        self.listing(function).filter(|listing| {
            prints.count() == 1 && self.effects(function).is_pure_function(self.definitions[&listing.global])
        })
    }

    /// The pure function that the last statement lists, if no other statement prints a value.
    fn only_listing(&self) -> Option<Listing> {
        let (&last, others) = self.setup.split_last().filter(|_| self.main.is_none())?;
        let prints = |&statement: &FunctionId| self.reaches(statement, |_, node| self.prints_a_value(node));
        self.listing(last).filter(|listing| {
            !others.iter().any(prints)
                && self.effects(last).is_pure_function(self.definitions[&listing.global])
        })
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
        let printed = |node: NodeId| {
            let Kind::Print { items, .. } = self.alone(node) else { return Vec::new() };
            items.iter().copied().filter(|&item| !self.is_label(item)).collect()
        };
        let (global, is_set) = match (self.alone(body), &printed(body)[..]) {
            (&Kind::If { condition, then, otherwise }, _)
                if self.is_empty(otherwise) && matches!(printed(then)[..], [only] if is_counter(only)) =>
            {
                (callee(condition)?, true)
            }
            (_, &[term]) => (callee(term)?, false),
            (_, &[index, term]) if is_counter(index) => (callee(term)?, false),
            _ => return None,
        };
        Some(Listing { global, is_set, start: self.word(from)? }).filter(|_| {
            self.definitions.contains_key(&global)
                && !self.globals[global].to_ascii_lowercase().contains("row")
        })
    }

    /// The first argument of the pure function `global`, if `statement` is as `vector(100, n, a(n + 2))`.
    fn tabulation(&self, statement: FunctionId, global: usize) -> Option<i64> {
        let Kind::Count { fold: Fold::Vector, variable, body, .. } = self[self[statement].body].kind else {
            return None;
        };
        let is_counter = |node: NodeId| matches!(self[node].kind, Kind::Variable(read) if read == Variable::Local(variable));
        let Kind::Invoke(callee, ref arguments) = *self.alone(body) else { return None };
        let shift = match self[*arguments.first()?].kind {
            Kind::Apply(Builtin::Add, ref sides) if is_counter(sides[0]) => self.word(sides[1])?,
            Kind::Apply(Builtin::Sub, ref sides) if is_counter(sides[0]) => {
                self.word(sides[1])?.checked_neg()?
            }
            _ => is_counter(arguments[0]).then_some(0)?,
        };
        let is_pure = self.effects(statement).is_pure_function(self.definitions[&global]);
        shift
            .checked_add(1)
            .filter(|_| self.global(callee) == Some(global) && arguments.len() == 1 && is_pure)
    }

    /// What `node` does, apart from being the only statement of a sequence.
    fn alone(&self, mut node: NodeId) -> &Kind {
        while let Kind::Sequence(ref statements) = self[node].kind
            && let [only] = statements[..]
        {
            node = only;
        }
        &self[node].kind
    }

    /// The value of a short integer that is written in digits.
    pub fn word(&self, node: NodeId) -> Option<i64> {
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
