//! Each check accepts the right answer and rejects wrong ones.

use zeckon::Int;
use zeckon::games::Position;
use zeckon::games::nim::{self, Cap};
use zeckon::games::wythoff::{self, Location, Side};

use crate::reference::games::board;

fn nim_games() -> [nim::Rules; 4] {
    [2, 4, 5, 6].map(|twice| nim::Rules::with_factor(twice.into(), 2.into()).unwrap())
}

fn wythoff_games() -> impl Iterator<Item = wythoff::Rules> {
    let normal = [1, 2, 5].map(|a| wythoff::Rules::with_a(a.into()).unwrap());
    normal.clone().into_iter().chain(normal.map(wythoff::Rules::misere))
}

#[test]
fn nim_answers() {
    for rules in nim_games() {
        let mut table = nim::GrundyTable::new(rules.clone());
        for (pile, cap) in
            (0..25).flat_map(|n| [Cap::AllButOne, Cap::AtMost(3.into())].map(|cap| (Int::from(n), cap)))
        {
            let moves = rules.winning_moves(&pile, &cap).unwrap();
            for take in (0..25).map(Int::from).map(Some).chain([None]) {
                let passes = nim::verify::smallest_winning_move(&rules, &pile, &cap, take.as_ref()).unwrap();
                assert_eq!(passes, take.as_ref() == moves.first());
            }
            let passes = |moves: &[Int]| nim::verify::winning_moves(&rules, &pile, &cap, moves).unwrap();
            assert!(passes(&moves) && !passes(&[&moves[..], &[&pile + 1]].concat()));
            assert!(moves.is_empty() || !passes(&moves[1..]));

            let right = table.value(&pile, &cap).unwrap();
            for value in 0..15 {
                assert_eq!(
                    zeckon::games::verify::grundy(
                        &rules,
                        &mut table,
                        &[pile.clone(), cap.most(&pile)],
                        value
                    )
                    .unwrap(),
                    value == right
                );
            }
        }
    }
}

#[test]
fn nim_answers_from_the_recurrence() {
    let [.., rules] = nim_games();
    let [low, high] = [300, 9000].map(|index| rules.losing_piles().nth(index).unwrap());
    for (pile, right) in [(&high + &low, low.clone()), (&high + &low + 2, 2.into())] {
        let passes = |take| nim::verify::smallest_winning_move(&rules, &pile, &Cap::WholePile, take).unwrap();
        assert!(passes(Some(&right)) && !passes(Some(&high)) && !passes(None));
    }
}

#[test]
fn wythoff_pairs_and_solutions() {
    for rules in wythoff_games() {
        for k in (0..60).map(Int::from) {
            let pair = rules.pair(&k).unwrap();
            for (down, up) in [(0, 0), (-1, -1), (1, 1), (0, 1)] {
                let (x, y) = (&pair.lower + down, &pair.upper + up);
                assert_eq!(wythoff::verify::pair(&rules, &k, &x, &y), up == 0);
            }
            let (x, y) = (pair.lower, pair.upper + 1);
            let right = rules.solve(&x, &y).unwrap();
            let (mut no_move, mut losing) = (right.clone(), right.clone());
            no_move.moves.pop();
            losing.winning = false;
            let passes =
                [right, no_move, losing].map(|answer| wythoff::verify::solution(&rules, &x, &y, &answer));
            assert_eq!(passes.map(Result::unwrap), [true, false, false]);
        }
    }
}

#[test]
fn wythoff_boards() {
    for rules in wythoff_games() {
        let (mut table, mut losing) = (wythoff::GrundyTable::new(rules.clone()), Vec::new());
        for cell in board(12, 12) {
            let (x, y) = (&cell.0.into(), &cell.1.into());
            let right = table.value(x, y).unwrap();
            for value in [0, 1, right, right + 1] {
                assert_eq!(
                    zeckon::games::verify::grundy(&rules, &mut table, &[x.clone(), y.clone()], value)
                        .unwrap(),
                    value == right
                );
            }
            assert_eq!(wythoff::verify::verdict(&rules, x, y, true), right == 0);
            losing.extend((right == 0).then_some(Position::new([cell.0 as u32, cell.1 as u32])));
        }
        let by_moves =
            |cells: &[Position]| zeckon::games::verify::losing_positions(&rules, 12, cells).unwrap();
        for passes in [&by_moves as &dyn Fn(&[Position]) -> bool, &|cells| {
            wythoff::verify::losing_positions(&rules, 12, cells)
        }] {
            assert!(
                passes(&losing)
                    && !passes(&losing[1..])
                    && !passes(&[&losing[..], &[Position::new([12, 12])]].concat())
            );
        }
    }
}

#[test]
fn the_wythoff_array() {
    let faults: [fn(&mut Location); 5] = [
        |place| place.side = Side::Lower,
        |place| place.index += 1,
        |place| place.partner += 1,
        |place| place.row += 1,
        |place| place.column += 1,
    ];
    let right = wythoff::locate(&26.into()).unwrap();
    assert!(wythoff::verify::location(&26.into(), &right).unwrap());
    for fault in faults {
        let mut place = right.clone();
        fault(&mut place);
        assert!(!wythoff::verify::location(&26.into(), &place).unwrap());
    }
    for entry in 1..50 {
        assert_eq!(wythoff::verify::array(&3.into(), &4.into(), &entry.into()).unwrap(), entry == 26);
    }
}
