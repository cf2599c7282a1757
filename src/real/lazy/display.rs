//! A node as an expression that reads back.

use std::fmt;

use super::{Node, Operation};
use crate::ball::Constant;

impl Node {
    /// The precedence of the printed form.
    fn binding(&self) -> Binding {
        match &self.operation {
            Operation::Exact(surd) => match surd.parts() {
                [a, b, _, c] if *a < 0 || (*b < 0 && *a == 0) || (*a != 0 && *b != 0 && *c == 1) => {
                    Binding::Sum
                }
                [_, b, _, c] if *c != 1 || *b > 1 => Binding::Product,
                _ => Binding::Atom,
            },
            Operation::Neg | Operation::Add | Operation::Sub => Binding::Sum,
            Operation::Mul | Operation::Div | Operation::TwiceCos(_) => Binding::Product,
            Operation::Pow(_) => Binding::Power,
            Operation::Zero(_)
            | Operation::Approximated(..)
            | Operation::Constant(_)
            | Operation::Root(_)
            | Operation::Named(_) => Binding::Atom,
            Operation::Exp | Operation::Ln | Operation::Sin | Operation::Cos | Operation::Atan => {
                Binding::Atom
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Power,
    Atom,
}

/// A part of a printed expression. An operand gets brackets if it binds less tightly than its place needs.
enum Piece<'a> {
    Text(&'static str),
    Value(&'a dyn fmt::Display),
    Operand(&'a Node, Binding),
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Binding::{Atom, Power, Product, Sum};
        use Piece::{Operand, Text, Value};
        let mut pending = vec![Operand(self, Sum)];
        while let Some(piece) = pending.pop() {
            let (node, needed) = match piece {
                Text(text) => {
                    f.write_str(text)?;
                    continue;
                }
                Value(value) => {
                    write!(f, "{value}")?;
                    continue;
                }
                Operand(node, needed) => (node, needed),
            };
            let x = |index: usize, binding| Operand(&node.operands[index], binding);
            let call = |name, index| vec![Text(name), Text("("), x(index, Sum), Text(")")];
            if node.binding() < needed {
                pending.extend([Text(")"), Operand(node, Sum), Text("(")]);
                continue;
            }
            let pieces = match &node.operation {
                Operation::Exact(surd) => vec![Value(surd)],
                Operation::Constant(Constant::Pi) => vec![Text("pi")],
                Operation::Constant(Constant::E) => vec![Text("e")],
                Operation::Constant(Constant::EulerGamma) => vec![Text("Euler")],
                Operation::Constant(Constant::Ln2) => vec![Text("log(2)")],
                Operation::Constant(Constant::Ln10) => vec![Text("log(10)")],
                Operation::TwiceCos(r) => vec![Text("2*cos("), Value(r), Text("*pi)")],
                Operation::Zero(zero) => vec![Value(zero)],
                Operation::Approximated(name, _) => vec![Value(name)],
                Operation::Neg => vec![Text("-"), x(0, Product)],
                Operation::Add => vec![x(0, Sum), Text("+"), x(1, Product)],
                Operation::Sub => vec![x(0, Sum), Text("-"), x(1, Product)],
                Operation::Mul => vec![x(0, Product), Text("*"), x(1, Product)],
                Operation::Div => vec![x(0, Product), Text("/"), x(1, Power)],
                Operation::Pow(k) => vec![x(0, Atom), Text("^"), Value(k)],
                Operation::Root(2) => call("sqrt", 0),
                Operation::Root(k) => vec![Text("root("), x(0, Sum), Text(","), Value(k), Text(")")],
                Operation::Exp => call("exp", 0),
                Operation::Ln => call("log", 0),
                Operation::Sin => call("sin", 0),
                Operation::Cos => call("cos", 0),
                Operation::Atan => call("atan", 0),
                Operation::Named(name) => call(name, 1),
            };
            pending.extend(pieces.into_iter().rev());
        }
        Ok(())
    }
}
