//! Splits the range of the variables until a node has a shape in each part.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::analysis::{Analysis, Behaviour, Obstacle, Outcome, Work};
use super::{Point, Recurrences};
use crate::expr::graph::Id;
use crate::linear::Linear;
use crate::{Error, Int, Result, context};

/// The most parts that need an analysis, and the most single cases.
const MOST_REGIONS: usize = 20_000;
const MOST_CASES: u64 = 2_000_000;
/// A range of more values than this is worth an analysis.
const MANY: i64 = 100;
/// The most residue classes of one variable.
const MOST_CLASSES: i64 = 720;

/// Each variable is a form in the same variables, with no negative coefficient. So the least point is where they are 0.
#[derive(Clone)]
struct Region {
    forms: Vec<Linear<Id>>,
    /// A variable that is below this number, and whose values are taken one by one.
    bounded: Option<(Id, Int)>,
}

fn replaced(forms: &[Linear<Id>], variable: Id, new: &Linear<Id>) -> Vec<Linear<Id>> {
    forms.iter().map(|form| form - &(Linear::of(variable) - new) * &form.coefficient(variable)).collect()
}

/// Points go by their largest value, and then lexicographically.
fn key(values: Vec<Int>) -> (Option<Int>, Vec<Int>) {
    (values.iter().max().cloned(), values)
}

fn too_many() -> Error {
    Error::limit("a proof of this would have too many cases")
}

/// The least values of the `variables` at which the truth of `root` is not the `expected` one, and what was done.
pub(in crate::expr) fn counterexample(
    recurrences: &mut Recurrences,
    root: Id,
    variables: &[Id],
    expected: bool,
) -> Result<(Option<Vec<Int>>, Work)> {
    recurrences.with_stack(|recurrences| {
        let mut regions = vec![Region {
            forms: variables.iter().map(|&variable| Linear::of(variable)).collect(),
            bounded: None,
        }];
        let origin = |forms: &[Linear<Id>]| key(forms.iter().map(|form| form.constant.clone()).collect());
        let (mut open, mut work, mut analysed) =
            (BinaryHeap::from([Reverse((origin(&regions[0].forms), 0))]), Work::default(), 0);
        // The points at which the analysis has found a failure. Each stands for its whole region.
        let mut failures = Vec::new();
        while let Some(Reverse(((_, least), number))) = open.pop() {
            context::check()?;
            let Region { forms, bounded } = regions[number].clone();
            let shifted = |variable: Id, step: &Int, start: Int| {
                replaced(&forms, variable, &(&Linear::of(variable) * step + start))
            };
            let (one, whole) = (Int::from(1), |forms| Region { forms, bounded: None });
            let mut lowered = |recurrences: &mut Recurrences| {
                analysed += 1;
                let mut nodes = variables
                    .iter()
                    .zip(&forms)
                    .map(|(&variable, form)| (variable, recurrences.node_of(form)))
                    .collect();
                recurrences.graph.substituted(root, &mut nodes)
            };
            // Now and then, all the values that are left of a long range are tried at once.
            let is_settled = bounded
                .as_ref()
                .filter(|(_, count)| *count > MANY && (work.values + 1).is_power_of_two())
                .is_some_and(|(variable, count)| {
                    let root = lowered(recurrences);
                    let mut analysis = Analysis {
                        work,
                        ranges: vec![(*variable, (count - 1).into())],
                        ..Analysis::new(recurrences)
                    };
                    matches!(analysis.first_failure(root, expected), Ok(None))
                        .then(|| work = analysis.work)
                        .is_some()
                });
            let parts = if is_settled {
                Vec::new()
            } else if let Some((variable, count)) = bounded {
                let rest = (count > 1).then(|| Region {
                    forms: shifted(variable, &one, 1.into()),
                    bounded: Some((variable, count - 1)),
                });
                rest.into_iter().chain([whole(shifted(variable, &Int::ZERO, Int::ZERO))]).collect()
            } else if forms.iter().all(|form| form.terms.is_empty()) {
                work.values += 1;
                let mut point: Point = variables
                    .iter()
                    .zip(&least)
                    .map(|(&variable, value)| (variable, value.clone().into()))
                    .collect();
                if recurrences.value(root, &mut point)?.is_true()? != expected {
                    return Ok((Some(least), work));
                } else if failures.contains(&least) {
                    return Err(Error::undecided(
                        "a counterexample failed its check, which is a fault in zeckon",
                    ));
                }
                Vec::new()
            } else {
                let root = lowered(recurrences);
                let mut analysis = Analysis { work, ..Analysis::new(recurrences) };
                let failure = analysis.first_failure(root, expected);
                work = analysis.work;
                match failure {
                    Ok(None) => Vec::new(),
                    Ok(Some((variable, value))) => {
                        let point: Vec<Int> =
                            shifted(variable, &one, value).into_iter().map(|form| form.constant).collect();
                        failures.push(point.clone());
                        vec![whole(point.into_iter().map(Into::into).collect())]
                    }
                    Err(Obstacle::Threshold(variable, count)) => vec![
                        whole(shifted(variable, &one, count.clone())),
                        Region { forms: forms.clone(), bounded: Some((variable, count)) },
                    ],
                    Err(Obstacle::Residue(variable, count)) => {
                        let classes = count
                            .to_i64()
                            .filter(|&count| count <= MOST_REGIONS as i64)
                            .ok_or_else(too_many)?;
                        (0..classes).map(|class| whole(shifted(variable, &count, class.into()))).collect()
                    }
                    Err(Obstacle::Order(x, y)) => {
                        let sum = Linear::of(x) + Linear::of(y);
                        vec![whole(replaced(&forms, x, &sum)), whole(replaced(&forms, y, &(sum + 1)))]
                    }
                    Err(Obstacle::Refusal(error)) => return Err(error),
                }
            };
            if analysed > MOST_REGIONS || work.values > MOST_CASES {
                return Err(too_many());
            }
            for (place, part) in parts.into_iter().enumerate() {
                let slot = if place == 0 { number } else { regions.len() };
                open.push(Reverse((origin(&part.forms), slot)));
                if place == 0 { regions[slot] = part } else { regions.push(part) }
            }
        }
        Ok((None, work))
    })
}

impl Analysis<'_, '_> {
    /// The variable and its least value at which the truth of `root` is not the `expected` one, with the others at 0.
    fn first_failure(&mut self, root: Id, expected: bool) -> Outcome<Option<(Id, Int)>> {
        Ok(match self.shape(root)? {
            Behaviour::Periodic(variable, table) => {
                table.iter().position(|&word| (word != 0) != expected).map(|place| (variable, place.into()))
            }
            _ => (self.truth(root)? != expected).then_some((root, Int::ZERO)),
        })
    }
}

/// What is known of a node for each residue class of its one variable, from `start` on.
pub(super) struct Classes<T> {
    pub start: i64,
    /// For class r, the node at `start` + r + n·(the number of classes).
    pub each: Vec<(Id, T)>,
}

impl Recurrences<'_> {
    pub(super) fn classes<T>(
        &mut self,
        root: Id,
        variable: Id,
        mut find: impl FnMut(&mut Analysis, Id) -> Outcome<T>,
    ) -> Result<Classes<T>> {
        let (mut start, mut step) = (0, 1);
        for _ in 0..MOST_CLASSES {
            let class = |class: i64| {
                let node = self.substituted(
                    root,
                    variable,
                    &(&Linear::of(variable) * &step.into() + (start + class)),
                );
                find(&mut Analysis::new(self), node).map(|found| (node, found))
            };
            match (0..step).map(class).collect() {
                Ok(each) => return Ok(Classes { start, each }),
                Err(Obstacle::Threshold(_, count)) if &count * step + start <= MOST_CASES as i64 => {
                    start += i64::try_from(&count)? * step
                }
                Err(Obstacle::Residue(_, count)) if &count * step <= MOST_CLASSES => {
                    step *= i64::try_from(&count)?
                }
                Err(Obstacle::Refusal(error)) => return Err(error),
                Err(_) => break,
            }
        }
        Err(too_many())
    }
}
