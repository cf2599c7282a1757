use fastrand::Rng;
use zeckon::fibonacci::fib;
use zeckon::games::GameGraph;
use zeckon::games::wythoff::{self, GrundyTable, Rules, Side};
use zeckon::{ErrorKind, Int};

use super::kernel_of;
use crate::common::{cases, int, random_int};
use crate::reference::games::{self as reference, board};

fn variants() -> impl Iterator<Item = (usize, bool, Rules)> {
    [1, 2, 3, 4, 7, 100].into_iter().flat_map(|a| {
        let rules = Rules::with_a(Int::from(a)).unwrap();
        [(a, false, rules.clone()), (a, true, rules.misere())]
    })
}

fn pair(rules: &Rules, k: &Int) -> (Int, Int) {
    let pair = rules.pair(k).unwrap();
    (pair.lower, pair.upper)
}

fn ints((x, y): (usize, usize)) -> (Int, Int) {
    (x.into(), y.into())
}

#[test]
fn moves_and_grundy_values_match_a_search() {
    for (a, misere, rules) in variants() {
        let (game, mut table) = (reference::Wythoff::search(a, misere, 45), GrundyTable::new(rules.clone()));
        for (x, y) in board(45, 45) {
            let solution = rules.solve(&x.into(), &y.into()).unwrap();
            let moves: Vec<_> = game.winning_moves(x, y).into_iter().map(ints).collect();
            assert_eq!(
                (solution.winning, solution.moves),
                (game.grundy[x][y] > 0, moves),
                "{rules:?} {x} {y}"
            );
            assert_eq!(table.value(&x.into(), &y.into()).unwrap(), game.grundy[x][y], "{rules:?} {x} {y}");
        }
    }
}

#[test]
fn losing_positions_are_the_kernel_of_the_graph() {
    for (_, _, rules) in variants() {
        let mut kernel = kernel_of(&GameGraph::new(rules.clone(), 24).unwrap());
        kernel.remove("end");
        let losing = board(24, 24).filter(|&(x, y)| rules.is_losing(&x.into(), &y.into()).unwrap());
        assert_eq!(kernel, losing.map(|(x, y)| format!("{x}_{y}")).collect(), "{rules:?}");

        let pairs = (0..=24).map(|k| pair(&rules, &k.into())).filter(|(_, upper)| *upper <= 24);
        assert_eq!(kernel, pairs.flat_map(|(x, y)| [format!("{x}_{y}"), format!("{y}_{x}")]).collect());
    }
}

#[test]
fn the_zeros_of_a_large_table_are_the_closed_form() {
    for (a, _, rules) in variants() {
        let (mut table, size) = (GrundyTable::new(rules.clone()), Int::from(if a == 1 { 2000 } else { 400 }));
        assert!(table.value(&size, &size).unwrap() > 0);
        for (lower, upper) in (0..).map(|k| pair(&rules, &Int::from(k))).take_while(|pair| pair.1 <= size) {
            assert_eq!(table.value(&lower, &upper).unwrap(), 0);
        }
    }
}

#[test]
fn pairs_follow_the_rule_of_the_least_unused_number() {
    for a in 1..6 {
        let rules = Rules::with_a(Int::from(a)).unwrap();
        for (k, expected) in reference::pairs_by_mex(a, 2000).into_iter().enumerate() {
            assert_eq!(pair(&rules, &k.into()), ints(expected));
        }
    }
}

#[test]
fn hard_cases() {
    let classic = Rules::default();
    assert_eq!(pair(&classic, &102_334_155.into()), ints((165_580_140, 267_914_295)));
    assert_eq!(pair(&classic, &int("32951280099")).0, 53_316_291_172);
    assert_eq!(pair(&classic, &fib(94).unwrap()).0, int("31940434634990099904"));
    assert!(!wythoff::solve(&165_580_140.into(), &267_914_295.into()).unwrap().winning);

    let misere = Rules::with_a(2.into()).unwrap().misere();
    let pairs: Vec<_> = (0..6).map(|k| pair(&misere, &k.into())).collect();
    assert_eq!(pairs, [(0, 1), (2, 5), (3, 8), (4, 11), (6, 15), (7, 18)].map(ints));
}

/// Random numbers, and those next to Fibonacci numbers, whose multiples of φ are all but whole.
fn long_numbers() -> Vec<Int> {
    let mut rng = Rng::with_seed(4);
    let lengths = (0..cases(30)).map(|case| 2 + case % 30 * 3).chain([900, 6000]);
    let near =
        [91, 92, 93, 94, 185, 186, 187, 1000, 20_001].map(|k| [-1, 0, 1].map(|step| fib(k).unwrap() + step));
    lengths.map(|digits| random_int(&mut rng, digits)).chain(near.into_iter().flatten()).collect()
}

#[test]
fn long_pairs_match_the_square_root() {
    for k in long_numbers() {
        let lower = ((&k * &k * 5).isqrt().unwrap() + &k).div_rem_floor(&2.into()).unwrap().0;
        assert_eq!(pair(&Rules::default(), &k), (lower.clone(), lower + &k));
    }
}

#[test]
fn every_kind_of_move_leads_back_to_a_long_pair() {
    let wide = Rules::with_a(int("1000000000000000000000000000057")).unwrap();
    for rules in variants().map(|variant| variant.2).take(6).chain([wide.clone(), wide.misere()]) {
        for k in long_numbers().into_iter().filter(|k| rules == Rules::default() || k.decimal_len() < 1000) {
            let (x, y) = pair(&rules, &k);
            assert_eq!((rules.partner(&y).unwrap(), rules.partner(&x).unwrap()), (x.clone(), y.clone()));
            assert_eq!(rules.solve(&y, &x).unwrap().moves, []);
            for (u, v) in [(&x + 1, y.clone()), (x.clone(), &y + 1), (&x + &k, &y + &k), (x.clone(), &y * 3)]
            {
                let moves = rules.solve(&u, &v).unwrap().moves;
                assert!(moves.contains(&(x.clone(), y.clone())), "{rules:?} {u} {v}");
                assert!(moves.iter().all(|(u, v)| rules.is_losing(u, v).unwrap()));
            }
        }
    }
}

#[test]
fn the_array_is_made_of_the_pairs() {
    let (pairs, mut seen) = (reference::pairs_by_mex(1, 5000), [false; 3000]);
    // Each row starts with the least number that no row above it has, and goes on through its pairs.
    for row in 1.. {
        let Some(first) = (1..seen.len()).find(|&n| !seen[n]) else { break };
        let (mut k, mut column) = (pairs.iter().position(|pair| pair.0 == first).unwrap(), 0);
        while let Some(&(lower, upper)) = pairs.get(k) {
            for (n, side, partner) in [(lower, Side::Lower, upper), (upper, Side::Upper, lower)] {
                column += 1;
                seen.get_mut(n).into_iter().for_each(|seen| *seen = true);
                assert_eq!(wythoff::array(&Int::from(row), &Int::from(column)).unwrap(), Int::from(n));
                let place = wythoff::locate(&n.into()).unwrap();
                assert_eq!((place.side, (place.index, place.partner)), (side, ints((k, partner))));
                assert_eq!((place.row, place.column), (Int::from(row), column));
            }
            k = upper;
        }
    }
}

#[test]
fn locate_undoes_array_on_long_numbers() {
    for (row, column) in long_numbers().into_iter().zip([1u64, 2, 7, 90, 301, 5000].into_iter().cycle()) {
        let place = wythoff::locate(&wythoff::array(&row, &column.into()).unwrap()).unwrap();
        assert_eq!((place.row, place.column), (row, column));
    }
}

#[test]
fn refusals() {
    let [minus, zero, one, vast] = [-1, 0, 1, i128::MAX].map(Int::from);
    let mut table = GrundyTable::new(Rules::default());
    let domain = [
        wythoff::pair(&minus).err(),
        wythoff::solve(&one, &minus).err(),
        wythoff::locate(&zero).err(),
        wythoff::array(&zero, &one).err(),
        wythoff::array(&one, &zero).err(),
        Rules::with_a(zero.clone()).err(),
        Rules::default().is_losing(&one, &minus).err(),
        table.value(&minus, &one).err(),
    ];
    assert_eq!(domain.map(|error| error.unwrap().kind()), [ErrorKind::Domain; 8]);
    let limit = [
        wythoff::array(&one, &vast).err(),
        table.value(&zero, &(GrundyTable::MAX_PILE + 1).into()).err(),
        GameGraph::new(Rules::with_a(vast).unwrap(), usize::MAX).err(),
    ];
    assert_eq!(limit.map(|error| error.unwrap().kind()), [ErrorKind::Limit; 3]);
}
