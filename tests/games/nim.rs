use fastrand::Rng;
use zeckon::fibonacci::fib;
use zeckon::games::GameGraph;
use zeckon::games::nim::{Cap, GrundyTable, Rules};
use zeckon::numeration::Zeckendorf;
use zeckon::{Context, ErrorKind, Int, Setting};

use super::kernel_of;
use crate::common::{cases, random_int, within};
use crate::reference::games as reference;

const FACTORS: [(usize, usize); 11] =
    [(1, 1), (3, 2), (199, 100), (2, 1), (4, 2), (7, 3), (5, 2), (3, 1), (11, 3), (7, 1), (1000, 1)];

fn rules((numerator, denominator): (usize, usize)) -> Rules {
    Rules::with_factor(numerator.into(), denominator.into()).unwrap()
}

fn moves(rules: &Rules, pile: &Int, cap: &Cap) -> Vec<Int> {
    let moves = rules.winning_moves(pile, cap).unwrap();
    assert_eq!(rules.smallest_winning_move(pile, cap).unwrap().as_ref(), moves.first());
    moves
}

#[test]
fn moves_and_grundy_values_match_a_search() {
    for factor in FACTORS {
        let (rules, game) = (rules(factor), reference::Nim::search(factor, 90));
        let losing = (1..=90).filter(|&pile| game.grundy(pile, pile - 1) == 0).map(Int::from);
        assert!(rules.losing_piles().take_while(|pile| *pile <= 90).eq(losing), "{factor:?}");

        let mut table = GrundyTable::new(rules.clone());
        for pile in 0..=90usize {
            let named = [(Cap::AllButOne, pile.saturating_sub(1)), (Cap::WholePile, pile)];
            for (cap, most) in (0..pile + 2).map(|most| (Cap::AtMost(most.into()), most)).chain(named) {
                let expected: Vec<_> = game.winning_moves(pile, most).into_iter().map(Int::from).collect();
                assert_eq!(moves(&rules, &pile.into(), &cap), expected, "{factor:?} {pile} {cap:?}");
                assert_eq!(table.value(&pile.into(), &cap).unwrap(), game.grundy(pile, most));
            }
        }
    }
}

#[test]
fn the_grundy_table_matches_one_that_tries_every_move() {
    for factor in FACTORS {
        let mut table = GrundyTable::new(rules(factor));
        let size = if factor == (2, 1) { 3000 } else { 500 };
        for (pile, steps) in reference::nim_steps(factor, size).into_iter().enumerate() {
            for cap in steps.iter().flat_map(|&step| [step - 1, step]).chain([pile]) {
                let value = table.value(&pile.into(), &Cap::AtMost(cap.into())).unwrap();
                assert_eq!(
                    value as usize,
                    steps.partition_point(|&step| step <= cap),
                    "{factor:?} {pile} {cap}"
                );
            }
        }
    }
}

#[test]
fn large_grundy_values_are_the_least_that_no_move_leads_to() {
    let (mut rng, rules) = (Rng::with_seed(8), Rules::default());
    let mut table = GrundyTable::new(rules.clone());
    for _ in 0..cases(8) {
        let pile = rng.u32(100_000..200_000);
        let (pile, cap) = (Int::from(pile), Cap::AtMost((pile >> rng.u32(..12)).into()));
        let value = table.value(&pile, &cap).unwrap();
        assert!(
            zeckon::games::verify::grundy(&rules, &mut table, &[pile.clone(), cap.most(&pile)], value)
                .unwrap(),
            "{pile} {cap:?}"
        );
    }
    let small = Context::new().with_max_memory(1 << 20);
    let error = small.run(|| table.value(&GrundyTable::MAX_PILE.into(), &Cap::WholePile)).unwrap_err();
    assert_eq!(error.settings(), [Setting::MaxMemory]);
}

/// The least term comes from the recurrence, and the list of terms from a walk.
#[test]
fn long_piles_with_a_known_least_term() {
    let mut rng = Rng::with_seed(9);
    for rules in [(9, 4), (3, 1), (9, 2)].map(rules) {
        let losing: Vec<_> = rules.losing_piles().take_while(|pile| pile.log10() < 1500.0).collect();
        for _ in 0..cases(6) {
            let pile = &losing[losing.len() - 1] + &losing[rng.usize(..losing.len())] - rng.i64(0..2);
            let least = rules.terms(&pile).unwrap().pop();
            assert_eq!(rules.smallest_winning_move(&pile, &Cap::WholePile).unwrap(), least);
        }
    }
}

#[test]
fn losing_positions_are_the_kernel_of_the_graph() {
    for rules in FACTORS.map(rules) {
        let loses = |&(pile, cap): &(usize, usize)| {
            cap <= pile
                && rules.smallest_winning_move(&pile.into(), &Cap::AtMost(cap.into())).unwrap().is_none()
        };
        let losing = reference::board(45, 45).filter(loses).map(|(pile, cap)| format!("{pile}_{cap}"));
        assert_eq!(kernel_of(&GameGraph::new(rules.clone(), 45).unwrap()), losing.collect(), "{rules:?}");
    }
}

/// Project Euler's problems 366 and 692 publish the two sums.
#[test]
fn published_values() {
    let fibonacci = Rules::default();
    let largest = (1..=100).filter_map(|pile| moves(&fibonacci, &pile.into(), &Cap::AllButOne).pop());
    assert_eq!(largest.sum::<Int>(), 728);
    let smallest = (1..=13).map(|pile| moves(&fibonacci, &pile.into(), &Cap::WholePile).remove(0));
    assert_eq!(smallest.sum::<Int>(), 43);

    let losing: Vec<_> = rules((5, 2)).losing_piles().take(12).collect();
    assert_eq!(losing, [1, 2, 3, 5, 7, 10, 15, 22, 32, 47, 69, 101]);
}

/// The sums of the lowest terms that leave the next term out of reach.
fn moves_from_terms(rules: &Rules, terms: &[Int]) -> Vec<Int> {
    let (mut moves, mut sum) = (Vec::new(), Int::ZERO);
    for term in terms.iter().rev() {
        if !sum.is_zero() && rules.cap_after(&sum) < *term {
            moves.push(sum.clone());
        }
        sum += term;
    }
    moves.push(sum);
    moves
}

#[test]
fn long_fibonacci_piles_with_short_and_long_runs() {
    let (mut rng, rules) = (Rng::with_seed(1), Rules::default());
    let pieces = ["10", "100", "0", &"10".repeat(150), &"100".repeat(9), &"0".repeat(400)];
    for _ in 0..cases(60) {
        let tail: String = (0..rng.usize(..14)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let form: Zeckendorf = format!("10{tail}{}", ["", "1"][rng.usize(..2)]).parse().unwrap();
        let (pile, terms) =
            (form.value(), form.indices().map(|k| fib(k as i64).unwrap()).collect::<Vec<_>>());
        assert_eq!(rules.terms(&pile).unwrap(), terms);

        let all = moves_from_terms(&rules, &terms);
        assert_eq!(moves(&rules, &pile, &Cap::WholePile), all, "{form}");
        assert_eq!(moves(&rules, &pile, &Cap::AllButOne), all[..all.len() - 1]);
        for last in [0, rng.usize(..all.len())] {
            assert_eq!(moves(&rules, &pile, &Cap::AtMost(all[last].clone())), all[..=last]);
            assert_eq!(moves(&rules, &pile, &Cap::AtMost(&all[last] - 1)), all[..last]);
        }
    }
}

/// The greedy terms, from a full list of the losing piles.
fn greedy_terms(rules: &Rules, pile: &Int) -> Vec<Int> {
    let (mut losing, mut j) = (vec![Int::from(1)], 0);
    while let Some(top) = losing.last().filter(|&top| top < pile) {
        while rules.cap_after(&losing[j]) < *top {
            j += 1;
        }
        losing.push(top + &losing[j]);
    }
    let mut rest = pile.clone();
    losing.into_iter().rev().filter(|term| (*term <= rest).then(|| rest -= term).is_some()).collect()
}

#[test]
fn other_factors_on_long_piles() {
    let mut rng = Rng::with_seed(2);
    let ten = Int::from(10);
    let mut games = vec![
        (rules((100_000, 1)), ten.pow(8).unwrap()),
        (rules((3, 1)), ten.pow(1000).unwrap()),
        (Rules::with_factor(ten.pow(40).unwrap() * 3 - 1, ten.pow(40).unwrap()).unwrap(), 1_000_000.into()),
    ];
    games.extend((-1..=1).map(|step| (rules((3, 1)), Int::from(u128::MAX / 3) + step)));
    games.extend([(1, 1), (3, 1)].map(|factor| (rules(factor), random_int(&mut rng, 3000))));
    for _ in 0..cases(40) {
        let (denominator, digits) = (rng.usize(1..6), rng.usize(1..50));
        games.push((rules((denominator + rng.usize(..20), denominator)), random_int(&mut rng, digits)));
    }
    for (rules, pile) in games {
        let terms = greedy_terms(&rules, &pile);
        assert_eq!(rules.terms(&pile).unwrap(), terms, "{rules:?} {pile}");
        assert_eq!(moves(&rules, &pile, &Cap::WholePile), moves_from_terms(&rules, &terms));
    }
}

#[test]
fn a_long_pile_with_few_moves_is_within_the_limit() {
    // Its digits are 1010…10: the list of its terms would be 10^9 digits long.
    let pile = fib(140_000).unwrap() - 1;
    let moves = within(1, || Rules::default().winning_moves(&pile, &Cap::AllButOne));
    assert_eq!(moves.unwrap(), [2]);
}

#[test]
fn the_limit_on_all_moves_is_exact() {
    let pile = random_int(&mut Rng::with_seed(3), 80);
    for rules in [(1, 1), (2, 1), (3, 1)].map(rules) {
        let total: u64 = moves(&rules, &pile, &Cap::AllButOne).iter().map(Int::decimal_len).sum();
        let within = |digits| within(digits, || rules.winning_moves(&pile, &Cap::AllButOne));
        assert!(within(total).is_ok());
        assert_eq!(within(total - 1).unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn refusals() {
    let kind = |rules: Rules, pile: Int, cap| rules.smallest_winning_move(&pile, &cap).unwrap_err().kind();
    assert_eq!(kind(Rules::default(), (-1).into(), Cap::AllButOne), ErrorKind::Domain);
    assert_eq!(kind(Rules::default(), 0.into(), Cap::AtMost((-1).into())), ErrorKind::Domain);
    assert_eq!(kind(rules((1 << 40, 1)), (1u64 << 50).into(), Cap::AllButOne), ErrorKind::Limit);
    assert_eq!(kind(rules((1000, 1)), Int::from(10).pow(100_000).unwrap(), Cap::AllButOne), ErrorKind::Limit);
    for (numerator, denominator) in [(1, 2), (1, 0), (-3, -1), (-3, 1)] {
        let error = Rules::with_factor(numerator.into(), denominator.into()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Domain);
    }
    let past = Int::from(GrundyTable::MAX_PILE + 1);
    let error = GrundyTable::new(Rules::default()).value(&past, &Cap::WholePile).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert_eq!(GameGraph::new(Rules::default(), usize::MAX).err().map(|e| e.kind()), Some(ErrorKind::Limit));
}
