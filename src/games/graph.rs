//! The graph of a game, generated as it is read.

use std::fmt;

use super::{nim, wythoff};
use crate::digraph::Digraph;
use crate::{Result, context};

/// A vertex of a [`GameGraph`]. It is displayed as `3_5` or `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Position {
    /// The two piles of Wythoff's game, or the pile and the cap of a take-away game.
    Pair(usize, usize),
    /// The extra vertex of a misère game. The move to it from `0_0` makes that position winning.
    End,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Pair(x, y) => {
                f.write_str(itoa::Buffer::new().format(x))?;
                f.write_str("_")?;
                f.write_str(itoa::Buffer::new().format(y))
            }
            Self::End => f.write_str("end"),
        }
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The positions of a game up to some size, and the moves between them. No arc is stored.
///
/// [`nim::graph`] and [`wythoff::graph`] make one. Its kernel is the set of losing positions.
#[derive(Clone, Debug)]
pub struct GameGraph {
    game: Game,
    size: usize,
}

#[derive(Clone, Debug)]
enum Game {
    Nim { rules: nim::Rules, cap_after: Vec<usize> },
    Wythoff(wythoff::Rules),
}

impl GameGraph {
    pub(super) fn of_nim(rules: &nim::Rules, size: usize) -> Result<Self> {
        let n = size as f64;
        Digraph::check_size((n + 1.0) * (n + 2.0) / 2.0, n * (n + 1.0) * (n + 2.0) / 6.0)?;
        let cap_after = (0..=size).map(|take| rules.small_cap_after(take)).collect();
        Ok(Self { game: Game::Nim { rules: rules.clone(), cap_after }, size })
    }

    pub(super) fn of_wythoff(rules: &wythoff::Rules, size: usize) -> Result<Self> {
        // The moves on one pile are counted first, as they bound the size for the second count.
        let side = size as f64 + 1.0;
        let from_one = side * side * (side - 1.0);
        Digraph::check_size(side * side, from_one)?;
        // The amounts s and t can be taken in (size + 1 − s)(size + 1 − t) positions.
        let takes = rules.takes_from_both(size, size);
        let from_both: f64 = takes.map(|(s, t)| (side - s as f64) * (side - t as f64)).sum();
        Digraph::check_size(side * side, from_one + from_both)?;
        Ok(Self { game: Game::Wythoff(rules.clone()), size })
    }

    /// The vertices, in ascending order. [`Position::End`] comes last.
    pub fn vertices(&self) -> impl Iterator<Item = Position> + '_ {
        let largest_second = |first| match self.game {
            Game::Nim { .. } => first,
            Game::Wythoff(_) => self.size,
        };
        let pairs =
            (0..=self.size).flat_map(move |x| (0..=largest_second(x)).map(move |y| Position::Pair(x, y)));
        pairs.chain(self.is_misere().then_some(Position::End))
    }

    /// The arcs, grouped by the vertex that they leave. The arc to [`Position::End`] comes last.
    pub fn arcs(&self) -> impl Iterator<Item = (Position, Position)> + '_ {
        let start = Position::Pair(0, 0);
        let sources = self.vertices().skip(1).chain([start]);
        sources.flat_map(|from| self.moves(from).map(move |to| (from, to)))
    }

    /// The positions that one move from `from` leads to. There are none if `from` is not a vertex.
    pub fn moves(&self, from: Position) -> impl Iterator<Item = Position> + '_ {
        let moves: Box<dyn Iterator<Item = Position>> = match (&self.game, from) {
            (_, Position::End) => Box::new(std::iter::empty()),
            (_, Position::Pair(x, y)) if x.max(y) > self.size => Box::new(std::iter::empty()),
            (_, Position::Pair(0, 0)) => Box::new(self.is_misere().then_some(Position::End).into_iter()),
            (Game::Nim { .. }, Position::Pair(pile, cap)) if cap > pile => Box::new(std::iter::empty()),
            (Game::Nim { cap_after, .. }, Position::Pair(pile, cap)) => Box::new(
                (1..=cap).map(move |take| Position::Pair(pile - take, cap_after[take].min(pile - take))),
            ),
            (Game::Wythoff(rules), Position::Pair(x, y)) => {
                Box::new(rules.moves(x, y).map(|(u, v)| Position::Pair(u, v)))
            }
        };
        moves
    }

    /// Whether the closed form of the game says that the player about to move loses.
    ///
    /// # Errors
    /// If the work is cancelled.
    pub fn is_losing(&self, position: Position) -> Result<bool> {
        match (&self.game, position) {
            (_, Position::End) => Ok(true),
            (Game::Nim { rules, .. }, Position::Pair(pile, cap)) => {
                Ok(rules.smallest_winning_move(&pile.into(), &nim::Cap::AtMost(cap.into()))?.is_none())
            }
            (Game::Wythoff(rules), Position::Pair(x, y)) => rules.is_losing(&x.into(), &y.into()),
        }
    }

    /// Checks that the positions which [`Self::is_losing`] accepts are a kernel. Takes O(arcs) time.
    ///
    /// # Errors
    /// If the work is cancelled.
    pub fn verify(&self) -> Result<bool> {
        self.is_kernel(|position| self.is_losing(position))
    }

    fn is_kernel(&self, is_member: impl Fn(Position) -> Result<bool>) -> Result<bool> {
        let member = self.vertices().map(is_member).collect::<Result<Vec<_>>>()?;
        for vertex in self.vertices() {
            context::check()?;
            if member[self.index(vertex)] == self.moves(vertex).any(|to| member[self.index(to)]) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The place of a vertex in [`Self::vertices`].
    fn index(&self, vertex: Position) -> usize {
        match (&self.game, vertex) {
            (Game::Nim { .. }, Position::Pair(pile, cap)) => pile * (pile + 1) / 2 + cap,
            (Game::Wythoff(_), Position::Pair(x, y)) => x * (self.size + 1) + y,
            (_, Position::End) => (self.size + 1).pow(2),
        }
    }

    fn is_misere(&self) -> bool {
        match &self.game {
            Game::Nim { .. } => false,
            Game::Wythoff(rules) => rules.is_misere(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_verdict_fails_the_check() {
        let misere = wythoff::Rules::default().misere();
        for graph in [GameGraph::of_nim(&nim::Rules::default(), 7), GameGraph::of_wythoff(&misere, 6)] {
            let graph = graph.unwrap();
            assert!(graph.verify().unwrap());
            for wrong in graph.vertices() {
                assert!(
                    !graph.is_kernel(|vertex| Ok(graph.is_losing(vertex)? != (vertex == wrong))).unwrap()
                );
            }
        }
    }
}
