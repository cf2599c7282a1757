//! Grundy values, from a table that is filled by the rules of the game.
//!
//! A higher cap only adds moves, so the value of a pile never falls as its cap rises. The table stores, for each pile,
//! only the caps at which the value changes.
//!
//! The value of pile n exceeds v once the cap admits a move to each of the values 0, …, v. So filling the table needs,
//! for each value, the smallest move from n that leads to it. Pile m has a given value for one interval of caps, which
//! the moves in one interval of sizes leave. It is therefore a *target* of that value for one interval of piles n, and
//! the smallest move goes to the largest target whose interval holds n. Two heaps for each value keep track of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Cap, Rules};
use crate::games::table_index;
use crate::{Error, Int, Result, context};

/// The Grundy values of a take-away game, in a table that grows to hold the piles that are asked for.
///
/// ```
/// # use zeckon::games::nim::{Cap, GrundyTable, Rules};
/// let mut table = GrundyTable::new(Rules::default());
/// assert_eq!(table.value(&11.into(), &Cap::AtMost(7.into()))?, 5);
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GrundyTable {
    rules: Rules,
    max_pile: usize,
    /// The changes of pile n have the indices `starts[n]..starts[n + 1]` in `caps` and `values`.
    starts: Vec<usize>,
    /// The cap from which the value at the same index holds. Before its first change, a pile has the value 0.
    caps: Vec<u32>,
    values: Vec<u16>,
    /// For each cap up to the last pile, the smallest move that leaves at least that cap.
    least_take: Vec<u32>,
    /// Indexed by value.
    targets: Vec<Targets>,
}

impl GrundyTable {
    /// The largest pile that a table can hold.
    ///
    /// Factors K other than 2 have more Grundy values. So below K = 2 the limit is a tenth of this, and from K = 3 it
    /// is this over ⌊K⌋, or 10 000 if that is more.
    pub const MAX_PILE: usize = 10_000_000;

    /// An empty table.
    pub fn new(rules: Rules) -> Self {
        let max_pile = match rules.small_cap_after(1) {
            ..2 => Self::MAX_PILE / 10,
            2 => Self::MAX_PILE,
            factor => (Self::MAX_PILE / factor).max(10_000),
        };
        let (caps, values, least_take, targets) = Default::default();
        Self { rules, max_pile, starts: vec![0], caps, values, least_take, targets }
    }

    /// The Grundy value of a position.
    ///
    /// Filling the table takes O(`pile`·g·log `pile`) time and O(`pile`·g) memory, where g is the largest value.
    /// A later question about a smaller pile takes O(log g) time.
    ///
    /// # Errors
    /// If the pile or the cap is negative, the pile is past [the limit](Self::MAX_PILE), or the table would pass the limit on
    /// memory.
    pub fn value(&mut self, pile: &Int, cap: &Cap) -> Result<u32> {
        let (pile, cap) = self.grow_to(pile, cap)?;
        Ok(self.look_up(pile, cap))
    }

    pub(super) fn value_at(&mut self, pile: usize, cap: usize) -> Result<u32> {
        if pile + 1 >= self.starts.len() {
            self.grow_to(&pile.into(), &Cap::WholePile)?;
        }
        Ok(self.look_up(pile, cap))
    }

    /// Fills the table up to `pile`. Returns the pile and the most that may be taken from it.
    fn grow_to(&mut self, pile: &Int, cap: &Cap) -> Result<(usize, usize)> {
        cap.check()?;
        let last = table_index(pile, self.max_pile)?;
        for next in self.starts.len() - 1..=last {
            if next > 0 && next.is_multiple_of(1024) {
                context::check()?;
                context::check_memory(self.bytes(), "the table of Grundy values")?;
                context::report(next as u64, Some(last as u64), "piles");
            }
            self.add_pile(u32::try_from(next).expect("a table has at most MAX_PILE piles"))?;
        }
        Ok((last, usize::try_from(&cap.most(pile))?))
    }

    fn bytes(&self) -> u64 {
        let targets: usize =
            self.targets.iter().map(|targets| targets.future.len() + targets.begun.len()).sum();
        6 * self.caps.len() as u64 + 12 * (self.starts.len() + targets) as u64
    }

    fn look_up(&self, pile: usize, cap: usize) -> u32 {
        let start = self.starts[pile];
        match self.caps[start..self.starts[pile + 1]].partition_point(|&change| change as usize <= cap) {
            0 => 0,
            changes => self.values[start + changes - 1].into(),
        }
    }

    fn add_pile(&mut self, pile: u32) -> Result<()> {
        let top = u16::try_from(self.targets.len())
            .map_err(|_| Error::limit(format!("Grundy values are limited to {}", u16::MAX)))?;
        let take = self.least_take.last().copied().unwrap_or(0);
        // The factor is at least 1, so one more counter is always enough.
        self.least_take.push(take + u32::from(self.rules.small_cap_after(take as usize) < pile as usize));

        // `cap` is the least cap that admits a move to each value below `value`.
        let (mut cap, mut value) = (0, 0);
        while let Some(target) =
            self.targets.get_mut(usize::from(value)).and_then(|all| all.largest_for(pile))
        {
            let take = pile - target;
            if take > cap {
                self.record(pile, value, cap, pile + self.least_take[take as usize]);
                cap = take;
            }
            value += 1;
        }
        if value == top {
            self.targets.push(Targets::default());
        }
        self.record(pile, value, cap, u32::MAX);
        self.starts.push(self.caps.len());
        Ok(())
    }

    /// Notes that `pile` has `value` from `cap` on, and that moves from the piles below `end` find it so.
    fn record(&mut self, pile: u32, value: u16, cap: u32, end: u32) {
        if value > 0 {
            self.caps.push(cap);
            self.values.push(value);
        }
        let start = pile + self.least_take[cap as usize].max(1);
        if start < end {
            self.targets[usize::from(value)].future.push(Reverse((start, Target { pile, end })));
        }
    }
}

/// A pile that moves reach with one particular value, from the piles in an interval that stops before `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Target {
    pile: u32,
    end: u32,
}

/// The targets of one value.
#[derive(Clone, Debug, Default)]
struct Targets {
    /// Those whose interval has not begun, each with its start.
    future: BinaryHeap<Reverse<(u32, Target)>>,
    /// The others. One whose interval has ended is removed when it comes to the top.
    begun: BinaryHeap<Target>,
}

impl Targets {
    /// The largest target whose interval holds `pile`. Each call must have a larger pile than the one before.
    fn largest_for(&mut self, pile: u32) -> Option<u32> {
        while let Some(&Reverse((_, new))) = self.future.peek().filter(|Reverse((start, _))| *start <= pile) {
            self.future.pop();
            // A target is never the answer if a larger one lasts as long. Dropping it keeps the heap small.
            while self.begun.peek().is_some_and(|top| top.pile < new.pile && top.end <= new.end) {
                self.begun.pop();
            }
            if self.begun.peek().is_none_or(|top| top.pile < new.pile || top.end < new.end) {
                self.begun.push(new);
            }
        }
        while self.begun.peek()?.end <= pile {
            self.begun.pop();
        }
        self.begun.peek().map(|top| top.pile)
    }
}
