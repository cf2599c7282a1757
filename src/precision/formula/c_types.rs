//! The types that C would give the parts of a formula, to warn where a C program computes something else.

use std::ops::Range;

use super::evaluate::Reading;

use super::program::{Id, Program, Source};
use crate::expr::tree::{Kind, Literal, Node, Tree};
use crate::expr::{Builtin, c_name};
use crate::float::Format;
use crate::line::least;
use crate::precision::Arithmetic;
use crate::{Int, Result};

/// An arithmetic type of C on a 64-bit Unix. The order is that of the usual arithmetic conversions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum CType {
    Integer {
        bits: u32,
        unsigned: bool,
        /// Whether it is at least as wide as the variable, whose type is not written.
        like_variable: bool,
    },
    Float,
    Double,
    LongDouble,
}

impl CType {
    pub(super) const INT: Self = Self::Integer { bits: 32, unsigned: false, like_variable: false };
    pub(super) const VARIABLE: Self = Self::Integer { bits: 32, unsigned: false, like_variable: true };

    fn of_literal(literal: &Literal) -> Self {
        match (literal.is_plain, literal.suffix) {
            (_, "f") => Self::Float,
            (false, "l") => Self::LongDouble,
            (false, _) => Self::Double,
            (true, suffix) => {
                let unsigned = suffix.contains('u');
                let is_long = suffix.contains('l') || literal.mantissa.bits() > 31 + u64::from(unsigned);
                Self::Integer { bits: if is_long { 64 } else { 32 }, unsigned, like_variable: false }
            }
        }
    }

    /// The type of a cast that is spelled with its brackets.
    fn of_cast(name: &str) -> Option<Self> {
        let name = name.strip_prefix('(')?.strip_suffix(')')?;
        let has = |part: &str| name.contains(part);
        if has("float") || has("double") {
            return Some(if has("float") {
                Self::Float
            } else if has("long") {
                Self::LongDouble
            } else {
                Self::Double
            });
        }
        let widths = [
            ("128", 128),
            ("64", 64),
            ("long", 64),
            ("size_t", 64),
            ("ll", 64),
            ("16", 16),
            ("short", 16),
            ("8", 8),
            ("char", 8),
        ];
        let bits = widths.into_iter().find(|(part, _)| has(part)).map_or(32, |(_, bits)| bits);
        Some(Self::Integer {
            bits,
            unsigned: has("unsigned") || has("uint") || name == "size_t",
            like_variable: false,
        })
    }

    pub(super) fn format(self) -> Option<Format> {
        match self {
            Self::Integer { .. } => None,
            Self::Float => Some(Format::F32),
            Self::Double => Some(Format::F64),
            Self::LongDouble => Some(Format::F80),
        }
    }

    /// The type of an operation on both.
    pub(super) fn with(self, other: Self) -> Self {
        let depends = |c_type| matches!(c_type, Self::Integer { like_variable: true, .. });
        match self.max(other).max(Self::INT) {
            Self::Integer { bits, unsigned, .. } => {
                Self::Integer { bits, unsigned, like_variable: depends(self) || depends(other) }
            }
            float @ (Self::Float | Self::Double | Self::LongDouble) => float,
        }
    }
}

/// What C would do differently with a formula.
#[derive(Clone, Debug, Default)]
pub(super) struct Notes {
    /// Whether the formula is spelled in C. No other gets warnings.
    is_c: bool,
    /// The widest floating type of an operation.
    widest: Option<CType>,
    /// An operation on two floats, which C rounds to a float.
    float_operation: Option<Range<usize>>,
    integer_divisions: Vec<(Id, Range<usize>)>,
    /// Each operation that gives an integer, with its type.
    integers: Vec<(Id, CType, Range<usize>)>,
}

impl Notes {
    pub(super) fn new(is_c: bool) -> Self {
        Self { is_c, ..Self::default() }
    }

    /// Notes the step `id` that `node` takes with operands of these `types`, and gives its type.
    pub(super) fn note(&mut self, tree: &Tree, node: &Node, types: &[CType], id: Id) -> CType {
        match node.kind {
            Kind::Number(ref literal) => CType::of_literal(literal),
            Kind::Apply(builtin, _) => self.apply(builtin, types, id, &node.span),
            Kind::If { .. } => types[1].with(types[2]),
            Kind::Connective(..) => CType::INT,
            Kind::Call(function, _) => match c_name(&tree[function].name) {
                Some("%") => self.apply(Builtin::Mod, types, id, &node.span),
                Some("<<") => self.apply(Builtin::ShiftLeft, types, id, &node.span),
                Some(">>") => self.apply(Builtin::ShiftRight, types, id, &node.span),
                Some(name) if !types.is_empty() => self.call(name, id, &node.span),
                Some(_) | None => CType::Double,
            },
            _ => CType::Double,
        }
    }

    /// Notes a cast or a function of `math.h`.
    fn call(&mut self, name: &str, id: Id, span: &Range<usize>) -> CType {
        if let Some(c_type) = CType::of_cast(name) {
            self.note_integer(c_type, id, span);
            return c_type;
        }
        let c_type = match name.chars().last() {
            Some('f') => CType::Float,
            Some('l') => CType::LongDouble,
            _ => CType::Double,
        };
        self.note_float(c_type, None);
        c_type
    }

    /// Notes an operator or a built-in function.
    fn apply(&mut self, builtin: Builtin, operands: &[CType], id: Id, span: &Range<usize>) -> CType {
        use Builtin::{Abs, Add, Div, Max, Min, Mod, Mul, Neg, ShiftLeft, ShiftRight, Sub};
        use Builtin::{Equal, Greater, GreaterEqual, Less, LessEqual, Not, NotEqual};
        let common = operands.iter().fold(CType::INT, |common, &operand| common.with(operand));
        match builtin {
            _ if operands.is_empty() => return CType::Double,
            Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual | Not => return CType::INT,
            Neg | Abs | Min | Max | Mod | ShiftRight => {}
            Div if common.format().is_none() => self.integer_divisions.push((id, span.clone())),
            Add | Sub | Mul | Div | ShiftLeft => {
                self.note_integer(common, id, span);
                self.note_float(common, Some(span));
            }
            _ => {
                self.note_float(common.max(CType::Double), None);
                return common.max(CType::Double);
            }
        }
        common
    }

    fn note_integer(&mut self, c_type: CType, id: Id, span: &Range<usize>) {
        self.integers.extend(c_type.format().is_none().then(|| (id, c_type, span.clone())));
    }

    /// Notes an operation of this type. An operator gives its `span`; a function such as `sqrtf` rounds by itself.
    fn note_float(&mut self, c_type: CType, span: Option<&Range<usize>>) {
        self.widest = self.widest.max(c_type.format().map(|_| c_type));
        if c_type == CType::Float && self.float_operation.is_none() {
            self.float_operation = span.cloned();
        }
    }
}

impl Source {
    /// The format that C would compute in, if the formula is spelled in C.
    pub(in crate::precision) fn c_format(&self) -> Option<Format> {
        self.c_notes.widest.filter(|_| self.c_notes.is_c)?.format()
    }

    /// Where C differs from the study in `format`, for n from 0 to `reach`.
    pub(in crate::precision) fn c_warnings(
        &self,
        format: Option<Format>,
        reach: &Int,
    ) -> Result<Vec<String>> {
        let Notes { is_c: true, float_operation, integer_divisions, integers, .. } = &self.c_notes else {
            return Ok(Vec::new());
        };
        let program = Program::new(self, None, &Arithmetic::Exact)?;
        let text = |span: &Range<usize>| format!("`{}`", &self.text[span.clone()]);
        let mut warnings = Vec::new();
        let is_whole = |id: Id| {
            program[program.steps[id][1]].constant.as_ref().is_some_and(|value| value.as_int().is_some())
        };
        for (_, span) in integer_divisions.iter().filter(|(id, span)| !is_whole(*id) && !span.is_empty()) {
            warnings.push(format!(
                "C would divide integers in {} and drop the remainder; here it is a division of floats",
                text(span)
            ));
        }
        if let Some(span) = float_operation.as_ref().filter(|_| format != Some(Format::F32)) {
            warnings
                .push(format!("C would round {} to a float; write f32(...) around it for that", text(span)));
        }
        let overflows = integers.iter().filter_map(|&(id, c_type, ref span)| {
            let CType::Integer { bits, unsigned, like_variable } = c_type else { return None };
            let bits = if like_variable && reach.bits() > 31 { bits.max(64) } else { bits };
            let limit = Int::from(1).shl(u64::from(bits) - u64::from(!unsigned));
            let at = |size: &Int| if reach.is_negative() { -size } else { size.clone() };
            let is_past = |size: &Int| {
                let value = program.value(program.steps[id][1], &at(size), Reading::Exact).ok();
                let value = value.and_then(|value| value.into_finite()?.floor().ok());
                value
                    .is_some_and(|value| value >= limit || value < if unsigned { Int::ZERO } else { -&limit })
            };
            let size = reach.abs();
            let first = (!span.is_empty() && is_past(&size))
                .then(|| least(&1.into(), |n| *n >= size || is_past(n)))?;
            Some((at(&first.min(size)), bits, span))
        });
        if let Some((n, bits, span)) = overflows.min_by_key(|(n, ..)| n.abs()) {
            warnings.push(format!(
                "in C, {} would overflow a {bits}-bit integer at n = {n}; here it does not",
                text(span)
            ));
        }
        warnings.dedup();
        Ok(warnings)
    }
}
