//! A program with its names resolved. Evaluation compiles this tree, and the other back ends read its [`graph`](super::graph).

use std::ops::{Index, Range};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Value;
use super::builtins::{Builtin, Change};
use crate::catalogue::Entry;
use crate::float::Format;
use crate::{Error, Int, Result, parallel};

/// A place in a program's text, in bytes. It is empty for code from another text, such as a catalogue formula.
pub(crate) type Span = Range<usize>;

/// The place of a [`Node`] in its [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(pub usize);

/// The place of a [`Function`] in its [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FunctionId(pub usize);

/// A variable. Each declaration has a number of its own, so no name hides another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Variable {
    /// A place in [`Function::locals`].
    Local(usize),
    /// A place in [`Tree::globals`].
    Global(usize),
}

impl Variable {
    pub fn local(self) -> Option<usize> {
        if let Self::Local(local) = self { Some(local) } else { None }
    }
}

/// A whole program. As in PARI/GP, a function that the user defines is the value of a global variable.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    pub functions: Vec<Function>,
    /// The names of the global variables.
    pub globals: IndexSet<String>,
    /// The global variables that have a value from the start. So a function may be used before its definition.
    pub initial: Vec<(usize, Value)>,
    /// The last function that the top level gives each global variable.
    pub definitions: IndexMap<usize, FunctionId>,
    /// The statements that run once, in order, before anything else. Each is a function of no arguments.
    pub setup: Vec<FunctionId>,
    /// The rest of the statements, as a function of the free variables. `None` if the program ends with no value.
    pub main: Option<FunctionId>,
    /// The greatest sum of the [depths](Node::depth) of the functions of one text and one of its statements.
    pub depth: usize,
    /// Whether the program works on binary digits.
    pub reads_bits: bool,
}

#[derive(Debug)]
pub(crate) struct Function {
    /// Empty for statements of the top level, and for `x -> …`.
    pub name: String,
    pub origin: Origin,
    /// For each parameter, whether it has a default value.
    pub defaults: Vec<bool>,
    /// How many variables of the code around it the function has its own copies of. They come after the parameters.
    pub captures: usize,
    /// The names of the local variables, of which the first are the parameters.
    pub locals: Vec<String>,
    pub body: NodeId,
}

/// What a [`Function`] is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// Statements of the top level.
    Statements,
    /// A definition in the program.
    Program,
    /// A definition of ours: from the prelude or from the catalogue.
    Library,
}

impl Function {
    pub fn arity(&self) -> usize {
        self.defaults.len()
    }

    /// What a message calls it.
    pub fn title(&self) -> &str {
        if self.name.is_empty() { "this function" } else { &self.name }
    }

    /// How many local variables a call gives values.
    pub fn inputs(&self) -> usize {
        self.arity() + self.captures
    }

    /// Completes the `arguments` of a call. One that is missing is 0, unless the function has a default value for it.
    pub fn complete<T>(
        &self,
        arguments: impl ExactSizeIterator<Item = Option<T>>,
        mut constant: impl FnMut(Value) -> T,
    ) -> Result<Vec<T>> {
        require_count(self.title(), arguments.len(), 0, self.arity())?;
        let given = arguments.chain(std::iter::repeat_with(|| None)).zip(&self.defaults);
        let mut missing = |has_default| constant(if has_default { Value::OMITTED } else { Value::ZERO });
        Ok(given.map(|(argument, &has_default)| argument.unwrap_or_else(|| missing(has_default))).collect())
    }
}

#[derive(Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    pub span: Span,
    /// The local variables from this number on are declared inside the node, and are not used after it.
    pub first_own: usize,
    /// How deep a pass over it may recurse: its number of nodes, with only the largest element of each vector.
    pub depth: usize,
}

/// A number as it was written: `mantissa` × 10^`exponent`. It is multiplied out only once the limit is known.
#[derive(Clone, Debug, Default)]
pub(crate) struct Literal {
    pub mantissa: Int,
    pub exponent: Int,
    /// Whether it has neither a point nor an exponent, which makes it an integer in PARI/GP.
    pub is_plain: bool,
}

impl Literal {
    pub fn plain(mantissa: Int) -> Self {
        Self { mantissa, is_plain: true, ..Self::default() }
    }
}

/// What a node computes. Truth values are 0 and 1, and any number but 0 counts as true.
#[derive(Debug)]
pub(crate) enum Kind {
    Number(Arc<Literal>),
    /// A string, a function that copies no variables, or the mark of an argument that is left out.
    Constant(Value),
    Variable(Variable),
    /// A constant, an operator or a built-in function. All arguments are evaluated, from the left.
    Apply(Builtin, Vec<NodeId>),
    /// A call of one of our own functions, with all its arguments.
    Call(FunctionId, Vec<NodeId>),
    /// A call of the function that is the value of the first node.
    Invoke(NodeId, Vec<NodeId>),
    /// A function as a value, with the variables that it copies.
    Closure(FunctionId, Vec<NodeId>),
    /// A term of a catalogue entry that is computed without a formula, and the function that defines it, if one does.
    Entry(&'static Entry, Option<FunctionId>, NodeId),
    /// A value that is rounded to a format, as in `f32(x)`. Only a precision study has this.
    Round(Format, NodeId),
    /// `x = value` or `v[i][j] = value`, which has that value. `my(x = 1)`, `x += 1` and `x++` are this too.
    Assign {
        target: Variable,
        indices: Vec<NodeId>,
        value: NodeId,
    },
    /// A change of a list or a map in place, as in `listput(target[i], value)`.
    Change {
        change: Change,
        target: Variable,
        indices: Vec<NodeId>,
        arguments: Vec<NodeId>,
    },
    /// Keeps the value of a global variable, to be given back at the end of the enclosing [`Self::Restore`].
    Save(usize),
    /// The scope of `local`.
    Restore(NodeId),
    /// Statements in order, with the value of the last. With none, the value is 0.
    Sequence(Vec<NodeId>),
    If {
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
    /// The right side is evaluated only if the left does not decide.
    Connective(Connective, NodeId, NodeId),
    /// A local variable runs from `from` to `to`, or for ever, in steps of `step` or 1.
    Count {
        fold: Fold,
        variable: usize,
        from: NodeId,
        to: Option<NodeId>,
        step: Option<NodeId>,
        body: NodeId,
    },
    /// A local variable runs through those elements of a vector for which `filter` holds.
    Each {
        fold: Fold,
        variable: usize,
        source: NodeId,
        filter: Option<NodeId>,
        body: NodeId,
    },
    While {
        condition: NodeId,
        body: NodeId,
    },
    Until {
        condition: NodeId,
        body: NodeId,
    },
    /// Leaves this many loops.
    Break(usize),
    /// Goes on with the next round of the loop that is this many levels out, counted from 1.
    Next(usize),
    Return(NodeId),
    Print {
        items: Vec<NodeId>,
        newline: bool,
    },
    /// `forall` if it is `universal`, and else `exists`, over local variables that range over the integers from 0.
    Quantifier {
        universal: bool,
        variables: Vec<usize>,
        body: NodeId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Connective {
    And,
    Or,
    Implies,
}

impl Connective {
    /// The truth of the left side that settles the whole, and the truth of the whole then.
    pub fn settled(self) -> (bool, bool) {
        (self == Self::Or, self != Self::And)
    }
}

/// What a loop makes of the values of its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    /// `for`, `forstep` and `foreach`.
    Discard,
    Sum,
    Product,
    Vector,
    /// A vector or a list, as the one that the loop runs through is.
    Like,
    /// The first value of the variable for which the body is true.
    Least,
}

impl Kind {
    pub fn assign(target: Variable, value: NodeId) -> Self {
        Self::Assign { target, indices: Vec::new(), value }
    }

    /// The variable that this node itself changes, and the number of indices that lead to the part that it replaces.
    pub fn write(&self) -> Option<(Variable, usize)> {
        match *self {
            Self::Assign { target, ref indices, .. } => Some((target, indices.len())),
            Self::Change { target, ref indices, .. } => Some((target, indices.len() + 1)),
            Self::Save(global) => Some((Variable::Global(global), 0)),
            _ => None,
        }
    }

    pub fn is_loop(&self) -> bool {
        matches!(
            self,
            Self::Count { .. }
                | Self::Each { .. }
                | Self::While { .. }
                | Self::Until { .. }
                | Self::Quantifier { .. }
        )
    }

    /// The nodes directly below this one.
    pub fn children(&self) -> Vec<NodeId> {
        match self {
            Self::Number(_)
            | Self::Constant(_)
            | Self::Variable(_)
            | Self::Save(_)
            | Self::Break(_)
            | Self::Next(_) => Vec::new(),
            Self::Apply(_, items)
            | Self::Call(_, items)
            | Self::Closure(_, items)
            | Self::Sequence(items)
            | Self::Print { items, .. } => items.clone(),
            Self::Invoke(function, arguments) => [&[*function], &arguments[..]].concat(),
            Self::Entry(_, _, value)
            | Self::Round(_, value)
            | Self::Restore(value)
            | Self::Return(value)
            | Self::Quantifier { body: value, .. } => vec![*value],
            Self::Assign { indices, value, .. } => indices.iter().copied().chain([*value]).collect(),
            Self::Change { indices, arguments, .. } => [&indices[..], arguments].concat(),
            Self::If { condition, then, otherwise } => vec![*condition, *then, *otherwise],
            Self::Connective(_, left, right) => vec![*left, *right],
            Self::Count { from, to, step, body, .. } => {
                [Some(*from), *to, *step, Some(*body)].into_iter().flatten().collect()
            }
            Self::Each { source, filter, body, .. } => {
                [Some(*source), *filter, Some(*body)].into_iter().flatten().collect()
            }
            Self::While { condition, body } | Self::Until { condition, body } => vec![*condition, *body],
        }
    }
}

impl Tree {
    /// `root` and all nodes below it, each before its children. It does not follow calls.
    pub fn descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        let mut waiting = vec![root];
        std::iter::from_fn(move || waiting.pop().inspect(|&node| waiting.extend(self[node].kind.children())))
    }

    /// The global variable that `node` reads, if that is all it does.
    pub fn global(&self, node: NodeId) -> Option<usize> {
        if let Kind::Variable(Variable::Global(global)) = self[node].kind { Some(global) } else { None }
    }

    pub fn push(&mut self, kind: Kind, span: Span, first_own: usize) -> NodeId {
        use Builtin::{BitAnd, BitOr, BitTest, BitXor, HammingWeight};
        self.reads_bits |= matches!(kind, Kind::Apply(BitAnd | BitOr | BitTest | BitXor | HammingWeight, _));
        let depths = kind.children().into_iter().map(|child| self[child].depth);
        let depth = match kind {
            Kind::Apply(Builtin::Vector, _) => depths.max().unwrap_or(0),
            _ => depths.fold(0, usize::saturating_add).min(self.nodes.len()),
        };
        self.nodes.push(Node { kind, span, first_own, depth: depth + 1 });
        NodeId(self.nodes.len() - 1)
    }

    /// Whether `node` is no statement at all, as a branch that is left out is.
    pub fn is_empty(&self, node: NodeId) -> bool {
        matches!(&self[node].kind, Kind::Sequence(statements) if statements.is_empty())
    }

    /// All statements of the top level, in order.
    pub fn statements(&self) -> impl Iterator<Item = FunctionId> {
        self.setup.iter().copied().chain(self.main)
    }

    /// Gives the global variables that have no value yet their first ones.
    pub fn start(&self, globals: &mut Vec<Value>) {
        globals.resize(self.globals.len(), Value::UNSET);
        for (global, value) in &self.initial {
            if !globals[*global].is_set() {
                globals[*global] = value.clone();
            }
        }
    }

    /// Whether `node` stands for an argument that is left out.
    pub fn is_omitted(&self, node: NodeId) -> bool {
        matches!(&self[node].kind, Kind::Constant(value) if value.is_omitted())
    }

    /// Whether `function` can end in something other than a loop or a `print`, which have no value.
    pub fn has_value(&self, function: FunctionId) -> bool {
        has_value(self, self[function].body, 0) || returns(self, self[function].body)
    }

    /// Points `error` at `node`, unless it has a place already or the node is from another text.
    pub fn locate(&self, error: Error, node: NodeId) -> Error {
        let span = self[node].span.clone();
        if span.is_empty() { error } else { error.at(span) }
    }

    /// Calls `work` with enough stack to recurse once for each node.
    pub fn with_stack<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        parallel::with_stack(self.depth, work)
    }
}

fn has_value(tree: &Tree, node: NodeId, depth: usize) -> bool {
    const DEEPEST: usize = 8;
    let inner = |node| depth == DEEPEST || has_value(tree, node, depth + 1);
    match tree[node].kind {
        Kind::Sequence(ref statements) => statements.last().is_some_and(|&last| inner(last)),
        Kind::If { then, otherwise, .. } => inner(then) || inner(otherwise) || tree.is_empty(then),
        Kind::Restore(body) => inner(body),
        Kind::Invoke(function, _) => (tree.global(function).and_then(|global| tree.definitions.get(&global)))
            .is_none_or(|&function| inner(tree[function].body) || returns(tree, tree[function].body)),
        Kind::Count { fold: Fold::Discard, .. }
        | Kind::Each { fold: Fold::Discard, .. }
        | Kind::While { .. }
        | Kind::Until { .. } => returns(tree, node),
        ref other => !matches!(other, Kind::Print { .. }),
    }
}

fn returns(tree: &Tree, root: NodeId) -> bool {
    tree.descendants(root).any(|node| matches!(tree[node].kind, Kind::Return(value) if !tree.is_empty(value)))
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl Index<FunctionId> for Tree {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.0]
    }
}

/// Refuses a call of `name` unless it has from `least` to `most` arguments.
pub(in crate::expr) fn require_count(name: &str, count: usize, least: usize, most: usize) -> Result<()> {
    if (least..=most).contains(&count) {
        return Ok(());
    }
    let (bound, wanted) = match (least == most, count < least) {
        (true, _) => ("", least),
        (false, true) => ("at least ", least),
        (false, false) => ("at most ", most),
    };
    let words = ["no arguments", "one argument", "two arguments", "three arguments", "four arguments"];
    let wanted = words.get(wanted).map_or_else(|| format!("{wanted} arguments"), |&words| words.to_owned());
    Err(Error::syntax(format!("{name} takes {bound}{wanted}, but it has {count}")))
}
