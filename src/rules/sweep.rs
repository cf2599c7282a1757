//! The losing positions of a rule whose moves all go back in some dictionary order.
//!
//! The board is swept in that order. Each losing position makes the positions that have a move to it win, and each clause
//! gives those as a polyhedron. A polyhedron is *active* while the sweep is within its range, and meets each row in an
//! interval, which costs two entries in an array of differences. Those that meet the later rows alike are kept once.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use num_integer::Integer;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::axes::Axes;
use super::clause::{self, AFTER};
use super::plan::{Condition, Plan};
use super::rule::{Rule, Source};
use crate::games::{Play, Position};
use crate::{Result, context};

const LONGEST_PERIOD: i64 = 1 << 12;
/// Where a clause is wider than the rule, the rule is asked at once about an interval that is shorter than this.
const SHORT: i64 = 4;

/// A clause with a losing position put in: the constants of its conditions that are still open.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Polyhedron {
    clause: usize,
    constants: SmallVec<[i64; 4]>,
    /// The losing position, if the rule must be asked about each move to it.
    target: Option<Position>,
}

/// A polyhedron that meets row x between two lines. Each is (a + b·x)/c, as [a, b, c]. Nearly all are of this kind.
#[derive(Clone, Copy)]
struct Strip([[i64; 3]; 2]);

impl Strip {
    #[inline]
    fn at(&self, x: i64) -> (i64, i64) {
        let end =
            |&[a, b, c]: &[i64; 3]| if c <= 2 { (a + b * x) >> (c - 1) } else { (a + b * x).div_euclid(c) };
        (end(&self.0[0]), end(&self.0[1]))
    }
}

/// The polyhedra along one coordinate, each with how many are alike.
#[derive(Default)]
struct Level {
    active: IndexMap<Polyhedron, (i32, Option<Strip>), FxBuildHasher>,
    changes: BTreeMap<i64, Vec<(Polyhedron, i32)>>,
}

struct Marker {
    plan: Plan,
    /// The order of the piles in which the rule is asked, if the clause is wider.
    test: Option<Position>,
    /// The place of its period in [`Row::differences`].
    period: usize,
}

/// What the polyhedra do to the current row.
#[derive(Default)]
struct Row {
    /// For each period, how many more moves to a losing position a position has than the one a period before it.
    differences: Vec<(usize, Vec<i32>)>,
    /// Intervals whose positions may have a move to a losing position, for some order of the piles.
    doubtful: Vec<(i64, i64, Position, Position)>,
}

pub(super) struct Sweep<'a> {
    rule: &'a Rule,
    play: Play,
    size: u32,
    axes: Axes,
    sides: Vec<i64>,
    markers: Vec<Marker>,
    levels: Vec<Level>,
    row: Row,
    at: [i64; AFTER],
    losing: Vec<Position>,
}

impl<'a> Sweep<'a> {
    /// The sweep of a board with piles up to `size`, if the rule allows one.
    pub fn new(rule: &'a Rule, play: Play, size: u32) -> Option<Self> {
        (rule.is_finite() && (rule.is_linear() || matches!(rule.source, Source::Program(_)))).then_some(())?;
        // Blocking counts the moves, so none may be in two clauses.
        let own: Vec<_> = rule.clauses.iter().map(|pair| pair.0.clone()).collect();
        let clauses = if play.block > 0 {
            clause::disjoint(&own)?.into_iter().map(|clause| (clause, Position::END)).collect()
        } else {
            rule.clauses.clone()
        };

        let (axes, sides) = Axes::all(rule.piles).find_map(|axes| {
            Some((
                axes,
                clauses
                    .iter()
                    .all(|(clause, _)| axes.suits(clause))
                    .then(|| axes.closed_box(&clauses, size))??,
            ))
        })?;
        let (mut periods, mut markers) = (vec![1], Vec::new());
        for (clause, order) in &clauses {
            let moved = axes
                .within(clause, &sides)
                .and_then(|own| own.natural(0..rule.piles)?.rewritten(|form| axes.rewritten(form)));
            let Some(plan) = moved.and_then(|own| Plan::new(&own, 0, rule.piles)) else { continue };
            let [_, start, end] = plan.levels[rule.piles - 1];
            let period = plan.conditions[start..end].iter().try_fold(1, |period: i64, own| {
                Some(period.lcm(&own.modulus)).filter(|&period| period <= LONGEST_PERIOD)
            })?;
            periods.extend((!periods.contains(&period)).then_some(period));
            markers.push(Marker {
                plan,
                test: clause.is_wider.then_some(*order),
                period: periods.iter().position(|&own| own == period)?,
            });
        }
        let row = Row {
            differences: periods.into_iter().map(|period| (period as usize, Vec::new())).collect(),
            doubtful: Vec::new(),
        };
        let levels = (1..rule.piles).map(|_| Level::default()).collect();
        Some(Self { rule, play, size, axes, sides, markers, levels, row, at: [0; AFTER], losing: Vec::new() })
    }

    /// The losing positions, in dictionary order. Those of a symmetric rule have their piles ascending.
    pub fn losing(mut self) -> Result<Vec<Position>> {
        let len = self.sides[self.levels.len()] as u64 + 2;
        context::check_memory(4 * len * self.row.differences.len() as u64, "a row of the board")?;
        self.row.differences.iter_mut().for_each(|(_, all)| all.resize(len as usize, 0));
        self.sweep(0)?;
        self.losing.sort_unstable();
        Ok(self.losing)
    }

    /// The greatest value of a coordinate, given those before it.
    fn end(&self, level: usize) -> i64 {
        let used: i64 = self.axes.shares.iter().zip(&self.at[..level]).map(|(share, own)| share * own).sum();
        match self.axes.shares[level] {
            0 => self.sides[level],
            share => (self.at[0] - used) / share,
        }
    }

    fn sweep(&mut self, level: usize) -> Result<()> {
        if level == self.levels.len() {
            return self.sweep_row();
        }
        for coordinate in 0..=self.end(level) {
            self.at[level] = coordinate;
            let Level { mut active, mut changes } = std::mem::take(&mut self.levels[level]);
            for (polyhedron, change) in changes.remove(&coordinate).unwrap_or_default() {
                let entry = active.entry(polyhedron);
                let place = entry.index();
                entry.or_insert_with_key(|polyhedron| (0, self.strip(level, polyhedron))).0 += change;
                if active[place].0 == 0 {
                    active.swap_remove_index(place);
                }
            }
            self.levels[level].changes = changes;
            context::check_memory(200 * active.len() as u64, "the moves to losing positions")?;
            let end = self.end(self.levels.len().min(level + 1));
            for (polyhedron, &(count, ref strip)) in &active {
                match strip
                    .as_ref()
                    .map(|strip| strip.at(coordinate))
                    .map(|(least, most)| (least.max(0), most.min(end)))
                {
                    Some((least, most)) if least <= most => {
                        let plain = &mut self.row.differences[0].1;
                        plain[least as usize] += count;
                        plain[most as usize + 1] -= count;
                    }
                    Some(_) => {}
                    None => self.meet(level, polyhedron, count)?,
                }
            }
            self.levels[level].active = active;
            self.sweep(level + 1)?;
        }
        self.levels[level] = Level::default();
        Ok(())
    }

    fn strip(&self, level: usize, polyhedron: &Polyhedron) -> Option<Strip> {
        let Marker { plan, test, period } = &self.markers[polyhedron.clause];
        let ([_, congruences, start], last) = (plan.levels[level], self.levels.len());
        (level + 1 == last && test.is_none() && *period == 0 && congruences == start).then_some(())?;
        let mut lines = [None; 2];
        for (row, &constant) in plan.conditions[start..].iter().zip(&polyhedron.constants) {
            let (factor, slope) = (row.unknown[last], row.unknown[level]);
            let is_edge =
                slope == 0 && if factor > 0 { constant >= 0 } else { constant >= -factor * self.sides[last] };
            let line =
                if factor > 0 { [factor - 1 - constant, -slope, factor] } else { [constant, slope, -factor] };
            if !is_edge && lines[usize::from(factor < 0)].replace(line).is_some() {
                return None;
            }
        }
        Some(Strip([lines[0].unwrap_or([0, 0, 1]), lines[1].unwrap_or([self.sides[last], 0, 1])]))
    }

    /// Passes an active `polyhedron` on to the next coordinate.
    #[inline]
    fn meet(&mut self, level: usize, polyhedron: &Polyhedron, count: i32) -> Result<()> {
        let (plan, coordinate) = (&self.markers[polyhedron.clause].plan, self.at[level]);
        let [_, start, end] = plan.levels[level];
        if !plan.is_congruent(level, coordinate, |place, _| polyhedron.constants[place]) {
            return Ok(());
        }
        let constants = &polyhedron.constants[end - start..];
        let value = |place: usize, own: &Condition| constants[place] + own.unknown[level] * coordinate;
        if level + 1 == self.levels.len() {
            self.mark(polyhedron.clause, polyhedron.target, value, count, 0)
        } else {
            let constants: SmallVec<[i64; 8]> = plan.conditions[end..]
                .iter()
                .enumerate()
                .map(|(place, own)| own.reduced(value(place, own)))
                .collect();
            self.enter(level + 1, polyhedron.clause, polyhedron.target, &constants, count, 0);
            Ok(())
        }
    }

    /// Makes a polyhedron active within its range, from `from` on. Gives it back if the coordinate before that is in range.
    fn enter(
        &mut self,
        level: usize,
        clause: usize,
        target: Option<Position>,
        constants: &[i64],
        count: i32,
        from: i64,
    ) -> Option<Polyhedron> {
        let plan = &self.markers[clause].plan;
        let ((least, most), [start, end, _]) =
            (plan.range(level, |place, _| constants[place]), plan.levels[level]);
        let polyhedron = Polyhedron { clause, constants: constants[end - start..].into(), target };
        if least.max(from) <= most {
            let changes = &mut self.levels[level].changes;
            changes.entry(least.max(from)).or_default().push((polyhedron.clone(), count));
            if most < self.sides[level] {
                changes.entry(most + 1).or_default().push((polyhedron.clone(), -count));
            }
        }
        (least < from && from - 1 <= most).then_some(polyhedron)
    }

    /// Counts a move for each position of the row, from `from` on, that satisfies a clause. `value` gives its constants.
    #[inline]
    fn mark(
        &mut self,
        clause: usize,
        target: Option<Position>,
        value: impl Fn(usize, &Condition) -> i64 + Copy,
        count: i32,
        from: i64,
    ) -> Result<()> {
        let (Marker { plan, test, period }, level) = (&self.markers[clause], self.levels.len());
        let ((least, most), [start, end, _]) = (plan.range(level, value), plan.levels[level]);
        let (least, most) = (least.max(from), most.min(self.end(level)));
        let is_congruent =
            |number: i64| plan.is_congruent(level, number, |place, own| value(place + end - start, own));
        let mut add = |period: usize, first: i64, last: i64| {
            let (stride, all) = &mut self.row.differences[period];
            all[first as usize] += count;
            let after = if *stride == 1 {
                last as usize + 1
            } else {
                first as usize + ((last - first) as usize / *stride + 1) * *stride
            };
            all.get_mut(after).into_iter().for_each(|difference| *difference -= count);
        };
        match target.zip(*test) {
            _ if least > most => {}
            None if *period == 0 => add(0, least, most),
            None => {
                let stride = plan.conditions[end..].iter().fold(1, |period, own| own.modulus.lcm(&period));
                (least..=most.min(least + stride - 1))
                    .filter(|&first| is_congruent(first))
                    .for_each(|first| add(*period, first, most));
            }
            Some((target, order)) if most - least >= SHORT => {
                self.row.doubtful.push((least, most, target, order))
            }
            Some((target, order)) => {
                for number in least..=most {
                    let mut at = self.at;
                    at[level] = number;
                    if self.rule.test(self.axes.position(at), target, order)? {
                        add(0, number, number);
                    }
                }
            }
        }
        Ok(())
    }

    fn sweep_row(&mut self) -> Result<()> {
        let (level, block) = (self.levels.len(), i64::from(self.play.block));
        let (end, mut plain) = (self.end(level) as usize, 0);
        for number in 0..=end {
            if number % (1 << 16) == 0 {
                super::check_list(
                    &self.losing,
                    if level > 0 { self.at[0] } else { number as i64 } as u32,
                    self.sides[0] as u32,
                )?;
            }
            plain += i64::from(self.row.differences[0].1[number]);
            let mut count = plain;
            for (period, all) in &mut self.row.differences[1..] {
                all[number] += number.checked_sub(*period).map_or(0, |before| all[before]);
                count += i64::from(all[number]);
            }
            if count <= block {
                self.at[level] = number as i64;
                self.try_losing(count as usize)?;
            }
        }
        self.row.differences.iter_mut().for_each(|(_, all)| all.fill(0));
        self.row.doubtful.clear();
        Ok(())
    }

    /// Notes the current position as losing if it is, given that it is sure to have `count` moves to such positions.
    fn try_losing(&mut self, count: usize) -> Result<()> {
        let (position, last) = (self.axes.position(self.at), self.levels.len());
        for &(least, most, target, order) in self.row.doubtful.iter().rev() {
            if (least..=most).contains(&self.at[last]) && self.rule.test(position, target, order)? {
                return Ok(());
            }
        }
        if self.play.misere {
            let mut moves = rustc_hash::FxHashSet::default();
            self.rule.moves(position, &mut |to| !moves.insert(to) || moves.len() <= count)?;
            if moves.len() <= count {
                return Ok(());
            }
        }
        if position.largest() <= self.size && (!self.rule.is_symmetric || position.is_sorted()) {
            self.losing.push(position);
        }
        for clause in 0..self.markers.len() {
            let Marker { plan, test, .. } = &self.markers[clause];
            if !plan.admits(&position) {
                continue;
            }
            let mut constants: SmallVec<[i64; 16]> =
                plan.conditions[plan.levels[0][0]..].iter().map(|own| own.at(&position)).collect();
            let target = test.map(|_| position);
            // It counts for the later values of each coordinate, and for this one in the coordinates after it.
            for level in 0..=last {
                if level == last {
                    self.mark(clause, target, |place, _| constants[place], 1, self.at[last] + 1)?;
                    break;
                }
                let Some(here) = self.enter(level, clause, target, &constants, 1, self.at[level] + 1) else {
                    break;
                };
                let (plan, coordinate) = (&self.markers[clause].plan, self.at[level]);
                let [_, start, end] = plan.levels[level];
                if !plan.is_congruent(level, coordinate, |place, _| here.constants[place]) {
                    break;
                }
                constants = plan.conditions[end..]
                    .iter()
                    .zip(&here.constants[end - start..])
                    .map(|(own, rest)| own.reduced(rest + own.unknown[level] * coordinate))
                    .collect();
            }
        }
        Ok(())
    }
}
