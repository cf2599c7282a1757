//! Each construction against a direct look at all short strings, on random automata.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Alphabet, Dfa, Ranking, Track};
use crate::testing::cases;
use crate::{Context, ErrorKind, Int};

/// A random transition table that is entered at the first block that is not zero.
struct Table {
    next: Vec<[Option<usize>; 2]>,
    accepting: Vec<bool>,
}

/// The first state waits for a nonzero digit, so leading zeros are ignored.
fn random(rng: &mut Rng, period: usize, tracks: &[Track]) -> (Table, Dfa) {
    let size = rng.usize(2..7);
    let mut target = || (rng.u8(..5) > 0).then(|| rng.usize(1..size));
    let mut next: Vec<_> = (0..size).map(|_| [target(), target()]).collect();
    next[0][0] = Some(0);
    let table = Table { next, accepting: (0..size).map(|_| rng.bool()).collect() };
    let step = |state: usize, _, digit| table.next[state][usize::from(digit)];
    let alphabet = Alphabet { max_digit: 1, period };
    let dfa = Dfa::explore(alphabet, tracks.to_vec(), 0, step, |state| table.accepting[state]).unwrap();
    (table, dfa)
}

fn bits(value: u32) -> Vec<u8> {
    (0..u32::BITS - value.leading_zeros()).map(|place| u8::from(value >> place & 1 == 1)).collect()
}

fn accepts(dfa: &Dfa, values: &[u32]) -> bool {
    let tracks: Vec<_> = values.iter().map(|&value| bits(value)).collect();
    dfa.accepts(&tracks.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

#[test]
fn minimising_keeps_the_language_and_leaves_no_two_states_alike() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..cases(300) {
        let (table, dfa) = random(&mut rng, 1, &[0]);
        for value in 0..256 {
            let end = bits(value).iter().rev().try_fold(0, |state, &bit| table.next[state][usize::from(bit)]);
            assert_eq!(accepts(&dfa, &[value]), end.is_some_and(|state| table.accepting[state]));
        }
        let answer = |state, word: u32| {
            dfa.is_accepting(bits(word).iter().rev().skip(1).fold(state, |state, &bit| dfa.step(state, bit)))
        };
        let behaviour = |state| (1..256).map(|word| answer(state, word)).collect::<Vec<_>>();
        assert_eq!(dfa.states().chain([0]).map(behaviour).collect::<BTreeSet<_>>().len(), dfa.size());
    }
}

#[test]
fn products_combine_the_answers() {
    let mut rng = Rng::with_seed(2);
    let operations: [fn(bool, bool) -> bool; 4] =
        [|a, b| a && b, |a, b| a || b, |a, b| a != b, |a, b| a && !b];
    for _ in 0..cases(200) {
        let (period, combine) = (rng.usize(1..3), operations[rng.usize(..4)]);
        let (left, right) = (random(&mut rng, period, &[0, 2]).1, random(&mut rng, period, &[1, 2]).1);
        let product = left.product(&right, combine).unwrap();
        for _ in 0..200 {
            let [x, y, z] = [(); 3].map(|()| rng.u32(..32));
            assert_eq!(
                accepts(&product, &[x, y, z]),
                combine(accepts(&left, &[x, z]), accepts(&right, &[y, z]))
            );
        }
    }
}

#[test]
fn projections_and_least_values_allow_longer_hidden_tracks() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..cases(150) {
        let (period, shown) = (rng.usize(1..3), rng.u32(..2));
        let dfa = random(&mut rng, period, &[0, 1]).1;
        let projected = dfa.project(&[1 - shown]).unwrap();
        let pair = |value, other| if shown == 0 { [value, other] } else { [other, value] };
        let is_related = |value| (0..1 << 11).any(|other| accepts(&dfa, &pair(value, other)));
        for value in 0..8 {
            assert_eq!(accepts(&projected, &[value]), is_related(value));
        }
        let least =
            dfa.least(shown).map(|digits| digits.iter().rev().fold(0, |sum, &bit| 2 * sum + u32::from(bit)));
        assert_eq!(least, (0..1 << 10).find(|&value| accepts(&projected, &[value])));
    }
}

#[test]
fn ranks_list_the_language_in_order_and_counts_match() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..cases(300) {
        let period = rng.usize(1..3);
        let dfa = random(&mut rng, period, &[0]).1;
        let members: Vec<u32> = (0..1 << 10).filter(|&value| accepts(&dfa, &[value])).collect();
        let value = |path: &[(u32, u8)]| path.iter().fold(0, |sum, &(_, bit)| 2 * sum + u32::from(bit));
        let mut ranking = Ranking::new(dfa.clone());
        for (rank, &member) in members.iter().enumerate().take(40) {
            let mut path = ranking.select(&rank.into()).unwrap().unwrap();
            assert_eq!(value(&path), member);
            if ranking.advance(&mut path).is_some() && rank + 1 < members.len() {
                assert_eq!(value(&path), members[rank + 1]);
            }
        }
        if let Some(total) = dfa.count(&[None]).unwrap() {
            assert!(total >= Int::from(members.len()));
            assert!(ranking.select(&total).unwrap().is_none());
            assert!(total.is_zero() || ranking.select(&(total - 1)).unwrap().is_some());
        } else {
            assert!(ranking.select(&Int::from(members.len() + 100)).unwrap().is_some());
        }
    }
}

#[test]
fn a_cycle_that_shares_states_with_the_leading_zeros_has_no_longest_string() {
    // Every second digit is 0, so a first digit 1 leads where a first digit 0 does.
    let step = |state: u8, _, digit| if state == 0 { Some(1) } else { (digit == 0).then_some(0) };
    let dfa = Dfa::explore(Alphabet { max_digit: 1, period: 2 }, vec![0], 0, step, |_| true).unwrap();
    let path = Ranking::new(dfa).select(&Int::from(7)).unwrap().unwrap();
    assert_eq!(path.iter().map(|&(_, digit)| digit).collect::<Vec<_>>(), [1, 0, 1, 0, 1, 0]);
}

#[test]
fn an_endless_construction_meets_the_limit_on_memory() {
    let alphabet = Alphabet { max_digit: 1, period: 1 };
    let endless =
        || Dfa::explore(alphabet, vec![0], 0_u64, |n, _, digit| Some(2 * n + u64::from(digit)), |_| true);
    assert_eq!(Context::new().with_max_memory(1 << 20).run(endless).unwrap_err().kind(), ErrorKind::Limit);
}
