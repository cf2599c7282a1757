//! The losing positions of a list whose moves are multiples of a few directions, or fixed amounts, in normal play.
//!
//! A line in such a direction holds at most one losing position, and all its other positions win. So a set of the lines in
//! use replaces the search. Along the last pile the lines of one direction are consecutive bits, and are tried 64 at a time.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::clause::AFTER;
use super::list::Take;
use super::rule::{Rule, Source, orders};
use crate::games::Position;
use crate::{Result, context};

/// A steeper direction would need too many lines.
const STEEPEST: i64 = 16;
const MOST_FIXED: usize = 1 << 22;

/// A set of numbers that can pass over long runs of its members.
struct Bits {
    words: Vec<u64>,
    /// For each word, itself if it is not full, and else a later word up to which all are.
    next: Vec<u32>,
}

impl Bits {
    fn new(len: usize) -> Self {
        Self { words: vec![0; len / 64 + 4], next: (0..).take(len / 64 + 5).collect() }
    }

    fn insert(&mut self, number: usize) {
        let word = number / 64;
        self.words[word] |= 1 << (number % 64);
        self.next[word] = self.next[word].max(word as u32 + u32::from(self.words[word] == u64::MAX));
    }

    /// The 64 bits from `number` on.
    #[inline]
    fn window(&self, number: usize) -> u64 {
        ((u128::from(self.words[number / 64 + 1]) << 64 | u128::from(self.words[number / 64]))
            >> (number % 64)) as u64
    }

    /// How many numbers from `number` on are members at least.
    fn run(&mut self, number: usize) -> usize {
        let mut word = number / 64;
        while self.next[word] as usize != word {
            self.next[word] = self.next[self.next[word] as usize];
            word = self.next[word] as usize;
        }
        (64 * word).saturating_sub(number)
    }
}

/// The lines in use that have one direction, which is not that of the last pile.
struct Family {
    direction: Take,
    /// The first pile that changes along them.
    lead: usize,
    /// The number of the line through the first position of the first row.
    shift: usize,
    /// A set for each plane that holds such lines and rows.
    planes: IndexMap<[i64; 2], Bits, FxBuildHasher>,
}

impl Family {
    /// The plane of a `row`, and the number of the line through its first position.
    fn place(&mut self, row: &[u32], size: usize) -> (usize, usize) {
        let steps = i64::from(row[self.lead]) / self.direction[self.lead];
        let key = std::array::from_fn(|pile| {
            row.get(pile).map_or(0, |&own| i64::from(own) - steps * self.direction[pile])
        });
        let (entry, len) = (self.planes.entry(key), self.shift + size);
        let plane = entry.index();
        entry.or_insert_with(|| Bits::new(len));
        (plane, self.shift - (steps * self.direction[row.len()]) as usize)
    }
}

pub(super) struct Lines {
    piles: usize,
    size: u32,
    is_symmetric: bool,
    families: Vec<Family>,
    /// The rows that have their losing position, if a move may take any number from the last pile.
    full_rows: Option<FixedBitSet>,
    fixed: Vec<Take>,
}

impl Lines {
    /// The lines of `rule` for piles up to `size`, if it is such a list.
    pub fn new(rule: &Rule, size: u32) -> Result<Option<Self>> {
        let Source::List(all) = &rule.source else { return Ok(None) };
        let (mut directions, mut fixed, last) = (Vec::new(), Vec::new(), rule.piles - 1);
        for amounts in all {
            match amounts.line() {
                Some((step, [0, 0, 0])) if step.iter().all(|&amount| amount <= STEEPEST) => {
                    directions.push(step)
                }
                Some((step, _)) if step != [0; AFTER] => return Ok(None),
                // Amounts that are not linear are mostly few.
                _ => {
                    _ = amounts.takes(Position::new(vec![size; rule.piles]), |take| {
                        fixed.push(take);
                        fixed.len() < MOST_FIXED
                    })?
                }
            }
        }
        if fixed.len() >= MOST_FIXED {
            return Ok(None);
        }
        let [directions, fixed] = [directions, fixed].map(|own| {
            let orders = |take: &Take| {
                rule.orders()
                    .map(|order| {
                        std::array::from_fn(|pile| order.get(pile).map_or(0, |&place| take[place as usize]))
                    })
                    .collect::<Vec<Take>>()
            };
            own.iter().flat_map(orders).collect::<std::collections::BTreeSet<_>>()
        });
        let (along, others): (Vec<Take>, Vec<Take>) =
            directions.iter().partition(|direction| direction[..last].iter().all(|&amount| amount == 0));
        if directions
            .iter()
            .chain(&fixed)
            .any(|take| take.iter().any(|&amount| amount < 0) || *take == [0; AFTER])
            || along.iter().any(|direction| direction[last] > 1)
        {
            return Ok(None);
        }
        let family = |direction: Take| {
            let lead = direction.iter().position(|&amount| amount > 0).unwrap_or(0);
            Family {
                direction,
                lead,
                shift: (i64::from(size) / direction[lead] * direction[last]) as usize,
                planes: IndexMap::default(),
            }
        };
        let (families, side): (Vec<_>, _) = (others.into_iter().map(family).collect(), u64::from(size) + 1);
        let bits = |own: &Family| {
            (own.shift as u64 + side + 640)
                * own.direction[..last].iter().sum::<i64>() as u64
                * side.pow(last as u32 - 1)
        };
        context::check_memory((families.iter().map(bits).sum::<u64>() + side) / 5, "the lines in use")?;
        let full_rows =
            (!along.is_empty()).then(|| FixedBitSet::with_capacity(side.pow(last as u32) as usize));
        Ok(Some(Self {
            piles: rule.piles,
            size,
            is_symmetric: rule.is_symmetric,
            families,
            full_rows,
            fixed: fixed
                .into_iter()
                .filter(|take| take.iter().all(|&amount| amount <= i64::from(size)))
                .collect(),
        }))
    }

    fn number_of(&self, row: &[u32]) -> usize {
        row.iter().fold(0, |number, &pile| number * (self.size as usize + 1) + pile as usize)
    }

    fn is_full(&self, row: &[u32]) -> bool {
        self.full_rows.as_ref().is_some_and(|rows| rows.contains(self.number_of(row)))
    }

    /// The losing positions, in dictionary order. Those of a symmetric rule have their piles ascending.
    pub fn losing(mut self) -> Result<Vec<Position>> {
        let (size, last, mut losing) = (self.size as usize, self.piles - 1, Vec::new());
        // The positions that have a fixed move to a losing one: of this row, and of later rows.
        let (mut marked, mut waiting, mut places) =
            (Bits::new(size), FxHashMap::<usize, Vec<u32>>::default(), Vec::new());
        for (count, row) in Position::all(last, self.size).enumerate() {
            if count % 4096 == 0 {
                super::check_list(&losing, row.first().copied().unwrap_or(0), self.size)?;
            }
            let mut marks = if waiting.is_empty() { None } else { waiting.remove(&self.number_of(&row)) }
                .unwrap_or_default();
            if self.is_full(&row) || (self.is_symmetric && !row.is_sorted()) {
                continue;
            }
            marks.iter().for_each(|&pile| marked.insert(pile as usize));
            places.clear();
            places.extend(self.families.iter_mut().map(|family| family.place(&row, size)));
            let mut pile = if self.is_symmetric { row.largest() as usize } else { 0 };
            while pile <= size && !self.is_full(&row) {
                let windows = self
                    .families
                    .iter()
                    .zip(&places)
                    .map(|(family, &(plane, first))| family.planes[plane].window(first + pile));
                let winning =
                    windows.fold(marked.window(pile), |all, window| all | window).trailing_ones() as usize;
                pile += winning;
                if winning == 64 {
                    for (family, &(plane, first)) in self.families.iter_mut().zip(&places) {
                        pile += if pile <= size { family.planes[plane].run(first + pile) } else { 0 };
                    }
                } else if pile <= size {
                    let position = Position::new(row.iter().copied().chain([pile as u32]));
                    losing.push(position);
                    if losing.len() % 1024 == 0 {
                        super::check_list(&losing, position[0], self.size)?;
                    }
                    self.use_lines(position);
                    for from in self.sources(position) {
                        if from[..last] > *row {
                            waiting.entry(self.number_of(&from[..last])).or_default().push(from[last]);
                        } else {
                            marked.insert(from[last] as usize);
                            marks.extend((last > 0).then_some(from[last]));
                        }
                    }
                    pile += 1;
                }
            }
            marks.iter().for_each(|&pile| marked.words[pile as usize / 64] = 0);
        }
        Ok(losing)
    }

    fn use_lines(&mut self, position: Position) {
        let last = self.piles - 1;
        for own in orders(self.piles, self.is_symmetric).map(|order| position.permuted(order)) {
            for family in &mut self.families {
                let (plane, first) = family.place(&own[..last], self.size as usize);
                family.planes[plane].insert(first + own[last] as usize);
            }
            let number = self.number_of(&own[..last]);
            self.full_rows.iter_mut().for_each(|rows| rows.insert(number));
        }
    }

    /// The positions on the board that have a fixed move to `position`.
    fn sources(&self, position: Position) -> impl Iterator<Item = Position> {
        let is_within = move |take: &&Take| {
            position
                .iter()
                .zip(*take)
                .all(|(&pile, &amount)| i64::from(pile) + amount <= i64::from(self.size))
        };
        let source = move |take: &Take| {
            Position::new(position.iter().zip(take).map(|(&pile, &amount)| pile + amount as u32))
        };
        self.fixed
            .iter()
            .filter(is_within)
            .map(source)
            .map(|from| if self.is_symmetric { from.sorted() } else { from })
    }
}
