//! Compiles a group of operators as one formula in machine words, with its exact form to fall back on.

use super::code::{Instruction, Register};
use super::compile::Compiler;
use super::constant::Constant;
use crate::expr::builtins::Builtin;
use crate::expr::recurrence::Reduction;
use crate::expr::tree::{Kind, NodeId};
use crate::expr::words::WordFormula;

/// The most operators and inputs of a formula in words inside other code.
const MOST_OPERATORS: usize = 64;
pub(super) const MOST_INPUTS: usize = 8;

impl Compiler<'_> {
    /// The operators at `root` as a formula in words, with the nodes that are its inputs.
    pub fn word_formula(&mut self, root: NodeId) -> Option<(WordFormula, Vec<NodeId>)> {
        use Builtin::{Bracket, Ceil, Floor, FloorDiv, Quotient, Round, Sign, Truncate};
        let makes_integer = |builtin: Builtin| {
            matches!(builtin, Floor | Bracket | Ceil | Round | Truncate | Sign | FloorDiv | Quotient)
                || builtin.is_comparison()
        };
        let is_wanted = self.in_words && self.is_repeated && !self.in_fallback;
        if !is_wanted || !matches!(self.tree[root].kind, Kind::Apply(builtin, _) if makes_integer(builtin)) {
            return None;
        }
        let (mut waiting, mut leaves, mut operators) = (vec![root], Vec::new(), 0);
        while let Some(node) = waiting.pop() {
            match (self.constants.of(node), &self.tree[node].kind) {
                (Constant::Known(value), _) => leaves.push((node, Some(value))),
                (Constant::Varies, Kind::Apply(builtin, arguments))
                    if builtin.is_mathematics()
                        && operators < MOST_OPERATORS
                        && !self.is_site_of_calls(node) =>
                {
                    operators += 1;
                    waiting.extend(arguments.iter().rev());
                }
                (Constant::Varies, _) => leaves.push((node, None)),
                (Constant::Long | Constant::Fails(_), _) => return None,
            }
        }
        let inputs: Vec<NodeId> =
            leaves.iter().filter(|(_, value)| value.is_none()).map(|&(node, _)| node).collect();
        let formula = (inputs.len() <= MOST_INPUTS)
            .then(|| WordFormula::of_operators(self.tree, self.effects, root, &leaves));
        Some((formula??, inputs))
    }

    /// Whether `node` is a remainder or a size with a call or a sum below it, which must not be evaluated ahead of it.
    fn is_site_of_calls(&self, node: NodeId) -> bool {
        let is_call = |part: NodeId| {
            matches!(
                self.tree[part].kind,
                Kind::Invoke(..)
                    | Kind::Call(..)
                    | Kind::Count { .. }
                    | Kind::Apply(Builtin::PolCoef | Builtin::Cell, _)
            )
        };
        matches!(self.tree[node].kind, Kind::Apply(builtin, _) if Reduction::is_for(builtin))
            && self.tree.descendants(node).any(is_call)
    }

    /// Compiles `node` as a formula in words, followed by its exact form. Says whether it is such a formula.
    pub fn in_words_first(&mut self, node: NodeId, to: Register) -> bool {
        let Some((formula, nodes)) = self.word_formula(node) else { return false };
        let registers: Vec<Register> = self.values(&nodes).into_iter().map(Register::kept).collect();
        let (inputs, done) = (self.list(&registers), self.label());
        self.emit(Instruction::Words { formula: self.code.formulas.len() as u32, to, inputs, done }, node);
        self.code.formulas.push(formula);
        self.evaluated.extend(nodes.iter().copied().zip(registers));
        self.in_fallback = true;
        self.store(node, to);
        self.in_fallback = false;
        nodes.iter().for_each(|node| _ = self.evaluated.remove(node));
        self.place(done);
        true
    }
}
