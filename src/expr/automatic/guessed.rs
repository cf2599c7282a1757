//! An integer function whose automaton is guessed from its values.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::automata::Dfa;
use crate::logic::{Builder, Compiler, Linear, MOST_TRACKS, Relation, Sample, Tuple};
use crate::{Error, Int, Result, Setting, context};

/// The most values that are computed for a guess, and the most time that this may take.
const MOST_VALUES: u64 = 1 << 20;
const LONGEST_SEARCH: Duration = Duration::from_secs(10);
/// A function with an automaton is at most linear. One with a steeper slope than this is given up.
const STEEPEST: i64 = 1 << 12;
/// A function with fewer values than this has their bound noted.
const FEW_VALUES: usize = 33;

/// The values of a function whose arguments are at least `from`, as far as they have been needed.
pub(super) struct Values {
    arity: usize,
    from: u32,
    rows: Vec<(Tuple, i64)>,
    bound: u32,
    started: Instant,
}

/// A function of arguments that are at least `from`. Its value is `offset` + `sign`·y, where `graph` accepts them with y.
#[derive(Clone, Debug)]
pub(super) struct Guessed {
    graph: Arc<Dfa>,
    pub from: i64,
    offset: i64,
    sign: i64,
    most: Option<Int>,
}

impl Values {
    pub fn new(arity: usize, from: u32) -> Result<Self> {
        if !(1..MOST_TRACKS).contains(&arity) {
            return Err(Error::domain(format!(
                "an automaton is guessed for at most {} arguments",
                MOST_TRACKS - 1
            )));
        }
        Ok(Self { arity, from, rows: Vec::new(), bound: 0, started: Instant::now() })
    }

    /// The graph of `function` below `bound`, or `None` if that takes too long.
    pub fn sample(
        &mut self,
        bound: u32,
        mut function: impl FnMut(&[Int]) -> Result<Int>,
    ) -> Result<Option<Sample>> {
        let (count, arity) = (u64::from(bound).saturating_pow(self.arity as u32), self.arity);
        let Some(time) =
            LONGEST_SEARCH.checked_sub(self.started.elapsed()).filter(|_| count <= MOST_VALUES * 3 / 2)
        else {
            return Ok(None);
        };
        let tuple = |number: u64| -> Tuple {
            std::array::from_fn(|place| {
                if place < arity {
                    (number / u64::from(bound).pow(place as u32) % u64::from(bound)) as u32
                } else {
                    0
                }
            })
        };
        let known = std::mem::replace(&mut self.bound, bound);
        let is_new = |tuple: &Tuple| {
            tuple.iter().any(|&x| x >= known) && tuple[..arity].iter().all(|&x| x >= self.from)
        };
        let outcome = context::within(time, || {
            for tuple in (0..count).map(tuple).filter(is_new) {
                context::check()?;
                let value = function(&tuple.map(Int::from)[..arity])?.to_i64();
                let value =
                    value.filter(|value| value.unsigned_abs() < (STEEPEST * i64::from(bound)).unsigned_abs());
                self.rows.push((
                    tuple,
                    value.ok_or_else(|| Error::domain("its values grow too fast for an automaton"))?,
                ));
            }
            Ok(())
        })?;
        context::report(self.rows.len() as u64, None, "values");
        if outcome.as_ref().is_err_and(|error| error.settings().contains(&Setting::Timeout)) {
            return Ok(None);
        }
        let (offset, sign) = outcome.map(|()| self.scale())?;
        let with_value = |&(mut tuple, value): &(Tuple, i64)| {
            tuple[arity] = u32::try_from((value - offset) * sign).ok().filter(|&y| y < bound)?;
            Some(tuple)
        };
        Ok(Some(Sample { arity: arity + 1, tuples: self.rows.iter().filter_map(with_value).collect() }))
    }

    /// The offset and the sign that make the values natural numbers.
    fn scale(&self) -> (i64, i64) {
        let (least, most) =
            self.rows.iter().fold((0, 0), |(least, most), &(_, value)| (value.min(least), value.max(most)));
        if -least <= most { (least, 1) } else { (most, -1) }
    }

    /// The function that `graph` gives in the numeration of `builder`, unless it is none.
    pub fn function(&self, graph: &Arc<Dfa>, builder: &mut Builder) -> Result<Option<Guessed>> {
        let (from, (offset, sign), mut compiler) = (self.from.into(), self.scale(), Compiler::new(builder));
        if !builder.is_function(&mut compiler, graph, from)? {
            return Ok(None);
        }
        let values =
            Relation { dfa: graph.clone(), numeration: builder.numeration() }.last_values(FEW_VALUES)?;
        Ok(Some(Guessed {
            graph: graph.clone(),
            from,
            offset,
            sign,
            most: values.and_then(|mut all| all.pop()),
        }))
    }
}

impl Guessed {
    pub fn at(&self, arguments: &[Linear], builder: &mut Builder) -> Result<Linear> {
        Ok(&builder.image(&self.graph, self.most.clone(), arguments)? * &self.sign.into() + self.offset)
    }
}
