//! Branch-free formulas in machine words, for one set of inputs or for a block of consecutive indices.
//!
//! The floor of a linear form with constant coefficients is one operation in fixed point, and any other real number
//! is a [`FloatBall`]. A lane that overflows, or whose floor is in doubt, is marked for the exact evaluator.

mod builder;
mod floor;
mod translate;
mod weights;

use super::Value;
use super::builtins::{Builtin, cheaply};
use super::effects::Effects;
use super::graph::{Lowering, Mode};
use super::tree::{FunctionId, NodeId, Tree};
use crate::ball::FloatBall;
use crate::{Error, Int, parallel};
use builder::{Builder, Linear};
use floor::Floor;
use translate::{Symbolic, Translator};
use weights::Weights;

/// The number of indices in a block. A formula's columns stay in the first-level cache.
pub(crate) const BLOCK: usize = 256;

/// The place of a column of words, which is that of its operation among [`WordFormula::words`].
type Column = usize;
/// The place of a column of balls.
type BallColumn = usize;

/// An operation that gives a column of words.
#[derive(Clone, Debug)]
enum WordStep {
    /// The input of this number plus the number of the lane.
    Input(usize),
    /// A sum of multiples of columns, and a constant.
    Affine(Vec<(Column, i64)>, i64),
    Floor(Floor),
    /// The Zeckendorf weights of a constant plus a column that rises by 1 from lane to lane.
    Weights(Weights, Column),
    /// 1 where a column is negative, zero or positive, as the three flags say, and else 0.
    Test(Column, [bool; 3]),
    Select(Column, Column, Column),
    Unary(fn(i64) -> Option<i64>, Column),
    Binary(fn(i64, i64) -> Option<i64>, Column, Column),
    OfBall(fn(FloatBall) -> Option<i64>, BallColumn),
}

/// An operation that gives a column of balls.
#[derive(Clone, Debug)]
enum BallStep {
    Constant(FloatBall),
    OfWord(Column),
    Unary(fn(FloatBall) -> FloatBall, BallColumn),
    Binary(fn(FloatBall, FloatBall) -> FloatBall, BallColumn, BallColumn),
    Power(BallColumn, i64),
    Root(BallColumn, u32),
}

/// Operations in the order in which they run. Each writes the next column of its type.
#[derive(Clone, Debug)]
enum Step {
    Word(WordStep),
    Ball(BallStep),
}

/// A formula with integer values.
#[derive(Clone, Debug)]
pub(crate) struct WordFormula {
    steps: Vec<Step>,
    words: usize,
    balls: usize,
    result: Column,
    /// The built-ins whose implementation in words is used.
    in_words: Vec<Builtin>,
}

/// The columns of a formula while it runs.
#[derive(Clone, Default)]
pub(crate) struct Columns<const LANES: usize> {
    words: Vec<[i64; LANES]>,
    balls: Vec<[FloatBall; LANES]>,
}

impl WordFormula {
    /// `function` at `start` + j, as a formula in j and a constant that is added to it.
    ///
    /// `None` if the function has a loop, a side effect or a recursion, or needs more than words.
    pub fn of_function(
        tree: &Tree,
        globals: &[Value],
        function: FunctionId,
        start: &Int,
    ) -> Option<(Self, Int)> {
        let lower = || {
            let effects = Effects::of(tree, globals, tree[function].body);
            let mut lowering = Lowering::new(tree, &effects, Mode::Quick, |what| Error::domain(what));
            let n = lowering.graph.variable();
            let root = cheaply(|| lowering.function(function, &[n]))?;
            Ok((lowering.graph, n, root))
        };
        let (graph, n, root) = tree.with_stack(lower).ok()?;
        let depth = graph.len();
        let translate = || {
            let mut translator = Translator::new(graph);
            let index = *translator.index.insert(translator.builder.word(WordStep::Input(0)));
            translator
                .known
                .insert(n, Symbolic::Linear(Linear::of(index).plus(&Linear::constant(start.into()))?));
            let value = translator.node(root)?;
            let mut form = translator.whole(&value)?;
            // A constant that is too long for the sum to be a word is taken out.
            let is_long =
                |constant: &Int| constant.to_i64().is_none_or(|word| word.unsigned_abs() >= 1 << 60);
            let origin =
                Some(form.constant.as_int()?.clone()).filter(is_long).inspect(|_| form.constant = 0.into());
            let result = translator.builder.column(&form)?;
            Some((translator.builder.finish(result), origin.unwrap_or_default()))
        };
        parallel::with_stack(depth, || Ok(translate())).ok()?
    }

    /// The operators at `root` as a formula. Each of the `leaves` below them is a constant, or else the next input.
    ///
    /// `None` also if the formula has integers only, which the evaluator handles as quickly by itself.
    pub(super) fn of_operators(
        tree: &Tree,
        effects: &Effects,
        root: NodeId,
        leaves: &[(NodeId, Option<Value>)],
    ) -> Option<Self> {
        let (mut lowering, mut inputs) =
            (Lowering::new(tree, effects, Mode::Quick, |what| Error::domain(what)), Vec::new());
        for (node, constant) in leaves {
            let id = match constant {
                Some(constant) => lowering.graph.constant(constant.clone()),
                None => lowering.graph.variable(),
            };
            inputs.extend(constant.is_none().then_some(id));
            lowering.leaves.insert(*node, id);
        }
        let root = lowering.result(root).ok()?;
        let mut translator = Translator::new(lowering.graph);
        for (input, id) in inputs.into_iter().enumerate() {
            translator.known.insert(id, Symbolic::column(translator.builder.word(WordStep::Input(input))));
        }
        let value = translator.node(root)?;
        let result = translator.integer(&value)?;
        translator.has_fraction.then(|| translator.builder.finish(result))
    }

    /// Whether its values owe nothing to the code that evaluates the same formula exactly.
    pub fn is_independent(&self) -> bool {
        self.in_words.iter().all(|builtin| builtin.is_independent())
    }

    /// Evaluates each lane. Sets the flags of the lanes that have no value, and leaves the others.
    ///
    /// No input may overflow when the number of a lane is added to it.
    #[inline]
    pub fn run<'a, const LANES: usize>(
        &self,
        inputs: &[i64],
        columns: &'a mut Columns<LANES>,
        failed: &mut [bool; LANES],
    ) -> &'a [i64; LANES] {
        if columns.words.len() < self.words || columns.balls.len() < self.balls {
            columns.words.resize(self.words.max(columns.words.len()), [0; LANES]);
            columns.balls.resize(self.balls.max(columns.balls.len()), [FloatBall::UNKNOWN; LANES]);
        }
        let (mut words, mut balls) = (0, 0);
        for step in &self.steps {
            match step {
                Step::Word(step) => {
                    let (done, rest) = columns.words.split_at_mut(words);
                    step.run(inputs, done, &columns.balls, &mut rest[0], failed);
                    words += 1;
                }
                Step::Ball(step) => {
                    let (done, rest) = columns.balls.split_at_mut(balls);
                    step.run(&columns.words, done, &mut rest[0]);
                    // The exact value may be undefined, and a later step may not depend on this one.
                    failed
                        .iter_mut()
                        .zip(&rest[0])
                        .for_each(|(failed, ball)| *failed |= !ball.upper().is_finite());
                    balls += 1;
                }
            }
        }
        &columns.words[self.result]
    }
}

/// Sets each lane of `out` to `value` of its number, or marks it as `failed`.
#[inline(always)]
fn fill<const LANES: usize>(
    out: &mut [i64; LANES],
    failed: &mut [bool; LANES],
    value: impl Fn(usize, i64) -> Option<i64>,
) {
    for lane in 0..LANES {
        match value(lane, out[lane]) {
            Some(word) => out[lane] = word,
            None => failed[lane] = true,
        }
    }
}

impl WordStep {
    #[inline]
    fn run<const LANES: usize>(
        &self,
        inputs: &[i64],
        words: &[[i64; LANES]],
        balls: &[[FloatBall; LANES]],
        out: &mut [i64; LANES],
        failed: &mut [bool; LANES],
    ) {
        match *self {
            Self::Input(input) => {
                out.iter_mut().zip(0..).for_each(|(word, lane)| *word = inputs[input].wrapping_add(lane))
            }
            Self::Affine(ref terms, constant) => {
                out.fill(constant);
                for &(column, factor) in terms {
                    let column = &words[column];
                    match factor {
                        1 => fill(out, failed, |lane, sum| sum.checked_add(column[lane])),
                        _ => {
                            fill(out, failed, |lane, sum| sum.checked_add(column[lane].checked_mul(factor)?))
                        }
                    }
                }
            }
            Self::Floor(ref floor) => floor.run(words, out, failed),
            Self::Weights(ref weights, index) => weights.run(words[index][0], out, failed),
            Self::Test(column, [negative, zero, positive]) => {
                let test =
                    |word: i64| (negative & (word < 0)) | (zero & (word == 0)) | (positive & (word > 0));
                out.iter_mut().zip(&words[column]).for_each(|(out, &word)| *out = test(word).into());
            }
            Self::Select(condition, then, otherwise) => {
                let (condition, then, otherwise) = (&words[condition], &words[then], &words[otherwise]);
                fill(out, failed, |lane, _| {
                    Some(std::hint::select_unpredictable(condition[lane] != 0, then[lane], otherwise[lane]))
                });
            }
            Self::Unary(f, x) => fill(out, failed, |lane, _| f(words[x][lane])),
            Self::Binary(f, x, y) => fill(out, failed, |lane, _| f(words[x][lane], words[y][lane])),
            Self::OfBall(f, x) => fill(out, failed, |lane, _| f(balls[x][lane])),
        }
    }
}

impl BallStep {
    fn run<const LANES: usize>(
        &self,
        words: &[[i64; LANES]],
        balls: &[[FloatBall; LANES]],
        out: &mut [FloatBall; LANES],
    ) {
        for (lane, out) in out.iter_mut().enumerate() {
            *out = match *self {
                Self::Constant(ball) => ball,
                Self::OfWord(x) => words[x][lane].into(),
                Self::Unary(f, x) => f(balls[x][lane]),
                Self::Binary(f, x, y) => f(balls[x][lane], balls[y][lane]),
                Self::Power(x, exponent) => balls[x][lane].powi(exponent),
                Self::Root(x, degree) => balls[x][lane].root(degree),
            };
        }
    }
}

impl Builder {
    fn finish(self, result: Column) -> WordFormula {
        WordFormula {
            steps: self.steps,
            words: self.words,
            balls: self.balls,
            result,
            in_words: self.in_words,
        }
    }
}
