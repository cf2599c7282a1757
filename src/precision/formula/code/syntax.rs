//! The syntax tree of a piece of code. Each variable has a number of its own, so scopes are gone.

use std::ops::Range;
use std::rc::Rc;

use super::types::Type;

/// The place of a variable in [`Unit::variables`].
pub(super) type Slot = usize;

#[derive(Clone)]
pub(super) struct Expression<'a> {
    pub kind: Rc<Kind<'a>>,
    pub span: Range<usize>,
}

pub(super) enum Kind<'a> {
    Literal(&'a str),
    Variable(Slot),
    /// A constant of the language's library, such as `Math.PI`.
    Constant(String),
    Unary(&'a str, Expression<'a>),
    Binary(&'a str, [Expression<'a>; 2]),
    /// The condition, and the values if it is true and if it is false.
    Choice([Expression<'a>; 3]),
    Cast(Type, Expression<'a>),
    /// A method has a name that starts with a point, and its object as the first argument.
    Call(String, Vec<Expression<'a>>),
}

pub(super) enum Statement<'a> {
    Assign(Slot, Expression<'a>),
    /// An assignment such as `x += 1`, whose value is cast to the type of the variable.
    Update(Slot, Expression<'a>),
    If(Expression<'a>, [Vec<Statement<'a>>; 2]),
    Return(Expression<'a>),
}

pub(super) struct Declaration<'a> {
    pub name: &'a str,
    pub span: Range<usize>,
    /// `None` where the variable takes the type of its value.
    pub declared: Option<Type>,
    /// The type that Python's annotation names, which converts nothing.
    pub annotation: Option<Type>,
    /// Whether its first value has to come from outside the code.
    pub is_free: bool,
}

pub(super) struct Function<'a> {
    pub name: &'a str,
    pub span: Range<usize>,
    pub parameters: Vec<Slot>,
    pub result: Option<Type>,
    pub body: Vec<Statement<'a>>,
}

/// A whole text.
#[derive(Default)]
pub(super) struct Unit<'a> {
    pub variables: Vec<Declaration<'a>>,
    pub functions: Vec<Function<'a>>,
    pub statements: Vec<Statement<'a>>,
    /// Whether it says `using namespace std`, imports static members, or takes `pow` from the module `math`.
    pub imports_all: bool,
}
