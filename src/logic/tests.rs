//! The base automata, against arithmetic and against the identities that define them.

use fastrand::Rng;

use super::constraint::{Constraint, Test};
use super::{Builder, Compiler, Formula, Linear, alphabet};
use crate::Int;
use crate::numeration::{DigitSystem, Numeration, Origin, Pisot};
use crate::testing::cases;

/// Bases, fields with periods of 1 to 6, with and without a first quotient of 1, recurrences, and a morphism whose digits
/// have no fixed weights.
fn systems() -> impl Iterator<Item = DigitSystem> {
    let fields = [5, 2, 3, 6, 7, 13, 17, 19, 21].map(|d| format!("sqrt{d}"));
    let others = ["2", "3", "10", "tribonacci", "narayana", "2,2", "3,-1", "0->010,1->0", "0->01,1->20,2->0"];
    fields.into_iter().chain(others.map(String::from)).map(|name| name.parse().unwrap())
}

#[test]
fn digits_are_greedy_and_read_back() {
    let mut rng = Rng::with_seed(1);
    for system in systems() {
        let numeration = system.clone();
        let valid = Constraint::always(1).automaton(&numeration).unwrap();
        let long = (0..cases(20)).map(|_| (Int::from(rng.u128(..)) >> rng.u32(..80)).power(rng.u64(1..40)));
        // Next to a weight, the shortened lengths give a wrong first guess.
        let edges = numeration.lengths().step_by(97).take(12).flat_map(|all| [&all[0] - 1, all[0].clone()]);
        for value in (0..200).map(Int::from).chain(long).chain(edges) {
            let digits = numeration.encode(&value).unwrap();
            assert_eq!(numeration.decode(&digits).unwrap(), value, "{system}");
            let form = Pisot::encode_in(&value, &system).unwrap();
            assert!(form.verify_encoding(&value).unwrap() && form.terms().unwrap().sum::<Int>() == value);
            assert!(valid.accepts(&[&digits]) && digits.last() != Some(&0), "{system}: {value}");
        }
    }
}

#[test]
fn constraints_agree_with_arithmetic() {
    let mut rng = Rng::with_seed(2);
    for system in systems() {
        let numeration = system.clone();
        for _ in 0..cases(12) {
            let floors = i64::from(matches!(system.origin(), Origin::Field(_)));
            let coefficients: Vec<[Int; 2]> = (0..rng.usize(1..3))
                .map(|_| [rng.i64(-5..=5).into(), (floors * rng.i64(-2..=2)).into()])
                .collect();
            let size = Int::from(rng.i64(1..7));
            let test =
                [Test::NonNegative, Test::Below(size.clone()), Test::Multiple(size)][rng.usize(..3)].clone();
            let constraint = Constraint { coefficients, constant: rng.i64(-30..=30).into(), test };
            let dfa = constraint.automaton(&numeration).unwrap();
            for _ in 0..150 {
                let mut values: Vec<Int> =
                    constraint.coefficients.iter().map(|_| (rng.u64(..) >> rng.u32(..64)).into()).collect();
                let form = |values: &[Int]| {
                    let terms = constraint.coefficients.iter().zip(values);
                    terms.map(|([a, b], x)| a * x + b * numeration.floor_multiple(x)).sum::<Int>()
                        + &constraint.constant
                };
                // Moving the first value to where the form changes sign finds the cases that are decided last.
                let far = Int::from(1) << 90;
                let slope = &constraint.coefficients[0][0] * &far
                    + &constraint.coefficients[0][1] * numeration.floor_multiple(&far);
                if rng.bool() && !slope.is_zero() {
                    values[0] = (&values[0] - form(&values) * far / slope + rng.i64(-2..=2)).abs();
                }
                let value = form(&values);
                let expected = match &constraint.test {
                    Test::NonNegative => value >= 0,
                    Test::Below(bound) => value >= 0 && value < *bound,
                    Test::Multiple(modulus) => (value % modulus).is_zero(),
                };
                let tracks: Vec<_> = values.iter().map(|value| numeration.encode(value).unwrap()).collect();
                let accepted = dfa.accepts(&tracks.iter().map(Vec::as_slice).collect::<Vec<_>>());
                assert_eq!(accepted, expected, "{system}: {constraint:?} at {values:?}");
            }
        }
    }
}

/// Builds claims about the variables x, y, z, u, v, and decides them.
struct Theory {
    builder: Builder,
    variables: [Linear; 5],
}

impl Theory {
    fn new(system: &DigitSystem) -> Self {
        let mut builder = Builder::in_numeration(system);
        let variables = [(); 5].map(|()| Linear::variable(builder.variable()));
        Self { builder, variables }
    }

    fn equal(&mut self, left: &Linear, right: Linear) -> Formula {
        self.builder.equal(left, &right).unwrap()
    }

    /// Asserts that wherever the `premises` hold, `left` and `right` are equivalent.
    #[track_caller]
    fn assert_equivalent(&mut self, premises: &[Formula], left: Formula, right: Formula) {
        let same = self.builder.iff(left, right);
        let failure = self.builder.and(premises.iter().copied().chain([!same]));
        assert_ne!(failure, Formula::FALSE, "the claim must be left to the automata");
        let relation = Compiler::new(&mut self.builder).relation(&self.builder, failure, &[]).unwrap();
        assert!(relation.dfa.is_empty(), "{}", relation.numeration);
    }
}

/// With the successor right, x + 0 = x and x + (y + 1) = (x + y) + 1 make addition right for all numbers.
#[test]
fn addition_satisfies_its_inductive_definition() {
    for system in systems().filter(|system| system.max_digit() < 4) {
        let mut theory = Theory::new(&system);
        let [x, y, z, u, v] = theory.variables.clone();

        // The successor of x is the next valid string: it is larger, with nothing between.
        let (below, between) = (theory.builder.less(&x, &y).unwrap(), [(&x, &z), (&z, &y)]);
        let between = between.map(|(low, high)| theory.builder.less(low, high).unwrap());
        let between = theory.builder.and(between);
        let has_gap = theory.builder.exists(&z.variables(), between);
        let (is_next, successor) = (theory.builder.and([below, !has_gap]), theory.equal(&y, &x + 1));
        theory.assert_equivalent(&[], successor, is_next);

        let (sum, zero, same) =
            (theory.equal(&z, &x + &y), theory.equal(&y, 0.into()), theory.equal(&z, x.clone()));
        theory.assert_equivalent(&[zero], sum, same);
        let steps = [theory.equal(&u, &y + 1), theory.equal(&v, &z + 1)];
        let next_sum = theory.equal(&v, &x + &u);
        theory.assert_equivalent(&steps, sum, next_sum);
    }
}

/// The order of the numbers is the radix order of their digits, which is what makes the successor above right.
#[test]
fn order_is_radix_order() {
    for system in systems() {
        let mut theory = Theory::new(&system);
        let [x, y, ..] = theory.variables.clone();
        let less = theory.builder.less(&x, &y).unwrap();
        let relation = Compiler::new(&mut theory.builder).relation(&theory.builder, less, &[]).unwrap();
        // The state is the digit of x in this place, and how the digits before it compare.
        let step = |(held, order): (u8, std::cmp::Ordering), layer: usize, digit: u8| {
            Some(if layer.is_multiple_of(2) { (digit, order) } else { (0, order.then(held.cmp(&digit))) })
        };
        let (alphabet, start) = (alphabet(&relation.numeration), (0, std::cmp::Ordering::Equal));
        let radix =
            crate::automata::Dfa::explore(alphabet, vec![0, 1], start, step, |(_, order)| order.is_lt())
                .unwrap();
        let valid = Constraint::always(2).automaton(&relation.numeration).unwrap();
        assert_eq!(*relation.dfa, radix.intersection(&valid).unwrap(), "{system}");
    }
}

#[test]
fn floors_of_signed_forms_agree_with_arithmetic() {
    let mut rng = Rng::with_seed(3);
    for d in [5, 2, 3, 13] {
        for _ in 0..cases(5) {
            let mut theory = Theory::new(&DigitSystem::of_root(&d.into()).unwrap().0);
            let [x, y, z, ..] = theory.variables.clone();
            let [a, b, c] = [rng.i64(-2..=2), rng.i64(-1..=1), rng.i64(-40..=40)].map(Int::from);
            let floor = theory.builder.floor_multiple(&(&x * &a + &y * &b + c.clone())).unwrap();
            let formula = theory.equal(&z, floor + 1000);
            let mut compiler = Compiler::new(&mut theory.builder);
            let relation = compiler.relation(&theory.builder, formula, &[0, 1, 2]).unwrap();
            for _ in 0..200 {
                let (x, y, error) = (Int::from(rng.u8(..50)), Int::from(rng.u8(..50)), rng.i64(-1..=1));
                let z = relation.numeration.floor_multiple(&(&a * &x + &b * &y + &c)) + 1000 + error;
                let given: Vec<_> =
                    (0..).zip([x, y, z].map(|value| relation.numeration.encode(&value).unwrap())).collect();
                assert_eq!(relation.holds(&given), error == 0, "sqrt({d}): {a}, {b}, {c}");
            }
        }
    }
}
