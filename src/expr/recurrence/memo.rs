//! The values of sums and calls inside a sum. A convolution asks for each of them again at every later index.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::expr::graph::{Graph, Id, Op};
use crate::expr::{Builtin, Value};

/// No more values are kept once they take this much memory.
const MOST_BYTES: u64 = 1 << 26;

/// A node, and the values of its inputs.
pub(super) type Key = (Id, SmallVec<[i64; 2]>);

#[derive(Default)]
pub(super) struct Memo {
    inputs: FxHashMap<Id, SmallVec<[Id; 2]>>,
    values: FxHashMap<Key, Value>,
    bytes: u64,
}

impl Memo {
    /// Starts to keep the values of the sums and calls that are inside a sum of `root`.
    pub fn add_parts(&mut self, graph: &Graph, root: Id) {
        for sum in graph.parts(root).into_iter().filter(|&part| graph[part].op == Op::Sum) {
            for part in graph.parts(graph[sum].operands[3]) {
                if matches!(graph[part].op, Op::Sum | Op::Call(_)) {
                    self.inputs.entry(part).or_insert_with(|| inputs_of(graph, part));
                }
            }
        }
    }

    /// The nodes whose values decide that of `id`, if its values are kept.
    pub fn inputs(&self, id: Id) -> Option<SmallVec<[Id; 2]>> {
        self.inputs.get(&id).cloned()
    }

    pub fn get(&self, key: &Key) -> Option<&Value> {
        self.values.get(key)
    }

    pub fn insert(&mut self, key: Key, value: &Value) {
        if self.bytes < MOST_BYTES {
            self.bytes += size_of::<Key>() as u64 + value.bytes();
            self.values.insert(key, value.clone());
        }
    }
}

/// The largest parts of `root` that are polynomials in its free variables, such as n − k. It uses them in no other way.
fn inputs_of(graph: &Graph, root: Id) -> SmallVec<[Id; 2]> {
    use Builtin::{Add, Mul, Neg, Sub};
    let mut parts = graph.parts(root);
    // A node comes after all that it is computed from.
    parts.sort_unstable();
    let sums = parts.iter().filter(|&&part| graph[part].op == Op::Sum);
    let bound: Vec<Id> = sums.map(|&sum| graph[sum].operands[0]).collect();
    let (mut polynomials, mut inputs) = (FxHashSet::default(), SmallVec::new());
    for part in parts {
        let operands = &graph[part].operands;
        let is_polynomial = match graph[part].op {
            Op::Variable => !bound.contains(&part),
            Op::Apply(Add | Sub | Mul | Neg) => operands.iter().all(|operand| polynomials.contains(operand)),
            _ => graph.value(part).and_then(Value::word).is_some(),
        };
        if is_polynomial {
            polynomials.insert(part);
        } else {
            inputs.extend(
                operands
                    .iter()
                    .copied()
                    .filter(|&own| polynomials.contains(&own) && graph.value(own).is_none()),
            );
        }
    }
    inputs
}
