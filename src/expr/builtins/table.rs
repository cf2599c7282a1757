//! The table of built-ins: each one's names, help line and implementations.

use super::Exact::{Constant, OfInt, OfInts, OfReal, OfReals, OfValues, Operator};
use super::Floats::{Kept, Made, Refused};
use super::operators::{self, of_either, of_multiple};
use super::{
    Magnitude, Spec, bernoulli, change, combinatorics, divisors, factorial, golden, integer, matrix,
    morphism, polynomial, primes,
};
use super::{real, sets, steps, strings, vector};
use crate::ball::FloatBall;
use crate::expr::{Value, algebra};
use crate::golden::{floor_times_phi, least_term, top_term};
use crate::primes::{
    is_prime, is_prime_word, is_probable_prime, jacobi_word, next_prime_word, nth_prime, previous_prime,
    prime_pi,
};
use crate::real::Real;

const ANY: usize = usize::MAX;

macro_rules! builtins {
    ($($variant:ident $names:tt $help:literal => $exact:expr $(, $extra:ident($($argument:expr)?))*;)*) => {
        /// A constant, an operator or a function that every program has.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Builtin {
            $($variant),*
        }

        impl Builtin {
            pub(super) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(super) fn spec(self) -> &'static Spec {
                static SPECS: &[Spec] = &[$(Spec::new(&$names, $help, $exact)$(.$extra($($argument)?))*),*];
                &SPECS[self as usize]
            }
        }
    };
}

builtins! {
    Phi ["phi"] ": the golden ratio" => Constant(Real::phi), floats(Made);
    Pi ["pi"] ": 3.14159..." => Constant(Real::pi), floats(Made);
    E ["e", "E"] ": the base of the natural logarithm" => Constant(Real::e), floats(Made);
    Euler ["Euler"] ": Euler's constant, 0.57721..." => Constant(Real::euler_gamma), floats(Made);

    Add ["+"] ": a sum" => Operator(|x, y| of_either(x, y, Real::try_add)), words(i64::checked_add), size(Magnitude::sum), floats(Kept);
    Sub ["-"] ": a difference" => Operator(|x, y| of_either(x, y, Real::try_sub)), words(i64::checked_sub),
        size(|x, y| x.sum(y.negated())), floats(Kept);
    Mul ["*"] ": a product" => Operator(operators::product), words(i64::checked_mul), size(|x, y| Some(x.product(y))), floats(Kept);
    Div ["/"] ": an exact quotient" => Operator(|x, y| of_multiple(x, y, Real::try_div)),
        words(|x, y| (x.checked_rem(y)? == 0).then(|| x / y)), size(|x, y| Some(x.quotient(y))), floats(Kept);
    FloorDiv ["//"] ": a quotient, rounded down" => Operator(|x, y| Ok(real::floor_div(&*x.real()?, &*y.real()?)?.into())),
        words(|x, y| (y > 0).then(|| x.div_euclid(y))), size(|x, y| x.quotient(y).rounded()), independent();
    Quotient ["\\"] ": the quotient that leaves a remainder of at least 0" => Operator(|x, y| Ok(real::quotient(&*x.real()?, &*y.real()?)?.into())),
        words(i64::checked_div_euclid), size(|x, y| x.quotient(y).rounded()), independent();
    RoundDiv ["\\/"] ": a quotient, rounded to nearest" => Operator(|x, y| Ok(x.real()?.try_div(&*y.real()?)?.round()?.into()));
    Remainder ["%"] ": a remainder of at least 0" => Operator(operators::remainder), words(i64::checked_rem_euclid), independent(), floats(Kept);
    Mod ["(mod)"] ": a remainder with the sign of the divisor" => Operator(|x, y| operators::reduced(x, y, real::remainder)),
        words(|x, y| (y > 0).then(|| x.rem_euclid(y))), independent(), floats(Kept);
    Pow ["^"] ": a power" => Operator(operators::power), words(|x, y| x.checked_pow(y.try_into().ok()?)), size(Magnitude::power), floats(Kept);
    RealPow ["(real ^)"] ": a power, with the real root of a negative number" => Operator(operators::real_power), size(Magnitude::power), floats(Kept);
    BinaryPow ["(^)"] ": a power, held in binary if its base is 2" => OfValues(2, 2, |v| operators::binary_power(&v[0], &v[1])),
        words(|x, y| x.checked_pow(y.try_into().ok()?)), floats(Kept);
    Neg ["(-)"] ": a negative" => OfReal(|x| Ok(-x)), word(i64::checked_neg), size(|x, _| Some(x.negated())), floats(Kept);
    ShiftLeft ["shift", "<<"] "(x, k): x*2^k, cut toward zero if x is an integer" => Operator(|x, k| operators::shift(x, &*k.int()?)),
        words(integer::shift_word), size(Magnitude::shifted), independent(), floats(Kept);
    ShiftRight [">>"] ": shift(x, -k)" => Operator(|x, k| operators::shift(x, &-&*k.int()?)),
        words(|x, k| integer::shift_word(x, k.checked_neg()?)), independent(), floats(Kept);
    Less ["<"] ": a comparison" => OfValues(2, 2, |v| Ok(v[0].compare(&v[1])?.is_lt().into())), words(|x, y| Some((x < y).into()));
    LessEqual ["<="] ": a comparison" => OfValues(2, 2, |v| Ok(v[0].compare(&v[1])?.is_le().into())), words(|x, y| Some((x <= y).into()));
    Greater [">"] ": a comparison" => OfValues(2, 2, |v| Ok(v[0].compare(&v[1])?.is_gt().into())), words(|x, y| Some((x > y).into()));
    GreaterEqual [">="] ": a comparison" => OfValues(2, 2, |v| Ok(v[0].compare(&v[1])?.is_ge().into())), words(|x, y| Some((x >= y).into()));
    Equal ["=="] ": a comparison" => OfValues(2, 2, |v| Ok(v[0].equals(&v[1])?.into())), words(|x, y| Some((x == y).into()));
    NotEqual ["!="] ": a comparison" => OfValues(2, 2, |v| Ok((!v[0].equals(&v[1])?).into())), words(|x, y| Some((x != y).into()));
    Identical ["==="] ": equality of values and of their types" => OfValues(2, 2, |v| operators::is_identical(&v[0], &v[1]).map(Value::from)), words(|x, y| Some((x == y).into())), vector();
    Not ["!"] ": negation" => OfValues(1, 1, |v| Ok((!v[0].is_true()?).into())), word(|x| Some((x == 0).into()));
    Equivalent ["<=>"] ": both true or both false" => OfValues(2, 2, |v| Ok((v[0].is_true()? == v[1].is_true()?).into())),
        words(|x, y| Some(((x == 0) == (y == 0)).into())), independent();

    Floor ["floor"] "(x): the greatest integer that is at most x" => OfReal(|x| Ok(x.floor()?.into())), word(Some), size(|x, _| x.rounded());
    Bracket ["[x]"] ": the floor of a number" => OfValues(1, 1, |v| operators::floor_or_infinity(&v[0])), word(Some), size(|x, _| x.rounded());
    Whole ["(integer)"] ": a number that has to be an integer" => OfInt(|n| Ok(n.clone())), word(Some);
    Ceil ["ceil", "ceiling"] "(x): the least integer that is at least x" => OfReal(|x| Ok(x.ceil()?.into())), word(Some), size(|x, _| x.rounded());
    Round ["round"] "(x): floor(x + 1/2)" => OfReal(|x| Ok(x.round()?.into())), word(Some), size(|x, _| x.rounded());
    Truncate ["truncate"] "(x): x cut toward zero" => OfReal(|x| Ok(x.truncate()?.into())), word(Some), size(|x, _| x.rounded()), independent();
    Frac ["frac"] "(x): x - floor(x)" => OfReal(Real::frac), word(|_| Some(0)), floats(Kept);
    Sign ["sign"] "(x): -1, 0 or 1" => OfReal(|x| Ok(x.signum()?.into())), word(|x| Some(x.signum())), independent();
    Abs ["abs"] "(x): the absolute value" => OfReal(Real::abs), word(i64::checked_abs), size(|x, _| Some(x.abs())), independent(), floats(Kept);
    Min ["min"] "(x, y, ...): the least" => OfValues(2, ANY, vector::last_least), words(|x, y| Some(x.min(y))), independent(), floats(Kept);
    Max ["max"] "(x, y, ...): the greatest" => OfValues(2, ANY, vector::greatest), words(|x, y| Some(x.max(y))), independent(), floats(Kept);
    Sqr ["sqr"] "(x): x^2" => OfValues(1, 1, |v| Builtin::Mul.apply(&[v[0].clone(), v[0].clone()])),
        word(|x| x.checked_mul(x)), size(|x, _| Some(x.product(x))), floats(Kept);
    Sqrt ["sqrt"] "(x): the square root" => OfReal(Real::sqrt), ball(FloatBall::sqrt), size(|x, _| Some(x.square_root())), floats(Made);
    Root ["root"] "(x, k): the real k-th root" => OfReals(|x, k| x.root(&k.clone().into_int()?)), size(Magnitude::root), floats(Made);
    Sqrtn ["sqrtn"] "(x, k): the k-th root of x >= 0" => OfReals(real::principal_root), size(Magnitude::root), floats(Made);
    Log ["log", "ln"] "(x): the natural logarithm" => OfReal(Real::ln), ball(FloatBall::ln), floats(Made);
    Log2 ["log2", "log_2"] "(x): the logarithm to base 2" => OfReal(Real::log2), ball(FloatBall::log2), floats(Made);
    Log10 ["log10", "log_10"] "(x): the logarithm to base 10" => OfReal(Real::log10), ball(FloatBall::log10), floats(Made);
    Exp ["exp"] "(x): e^x" => OfReal(Real::exp), ball(FloatBall::exp), size(|x, _| x.exponential()), floats(Made);
    Sin ["sin"] "(x): the sine" => OfReal(Real::sin), ball(FloatBall::sin), floats(Made);
    Cos ["cos"] "(x): the cosine" => OfReal(Real::cos), ball(FloatBall::cos), floats(Made);
    Tan ["tan"] "(x): the tangent" => OfReal(Real::tan), ball(FloatBall::tan), floats(Made);
    Asin ["asin", "arcsin"] "(x): the inverse sine" => OfReal(Real::asin), ball(FloatBall::asin), floats(Made);
    Acos ["acos", "arccos"] "(x): the inverse cosine" => OfReal(Real::acos), ball(FloatBall::acos), floats(Made);
    Atan ["atan", "arctan"] "(x): the inverse tangent" => OfReal(Real::atan), ball(FloatBall::atan), floats(Made);
    Sinh ["sinh"] "(x): the hyperbolic sine" => OfReal(Real::sinh), ball(FloatBall::sinh), floats(Made);
    Cosh ["cosh"] "(x): the hyperbolic cosine" => OfReal(Real::cosh), ball(FloatBall::cosh), floats(Made);
    Tanh ["tanh"] "(x): the hyperbolic tangent" => OfReal(Real::tanh), ball(FloatBall::tanh), floats(Made);
    Asinh ["asinh", "arcsinh"] "(x): the inverse hyperbolic sine" => OfReal(Real::asinh), floats(Made);
    Acosh ["acosh", "arccosh"] "(x): the inverse hyperbolic cosine" => OfReal(Real::acosh), floats(Made);
    Atanh ["atanh", "arctanh"] "(x): the inverse hyperbolic tangent" => OfReal(Real::atanh), floats(Made);
    Quadgen ["quadgen"] "(D): (1 + sqrt(D))/2 for an odd discriminant, and sqrt(D)/2 for an even one" => OfValues(1, 1, polynomial::quadgen), floats(Kept);
    Numerator ["numerator"] "(x): the numerator of a rational" => OfValues(1, 1, real::numerator), word(Some), floats(Refused);
    Denominator ["denominator"] "(x): the denominator of a rational" => OfValues(1, 1, real::denominator), word(|_| Some(1)), floats(Refused);
    Contfrac ["contfrac"] "(x, n): the first n terms of the continued fraction, or all of them" => OfValues(1, 3, real::contfrac), vector(), may_omit();

    Isqrt ["isqrt", "sqrtint"] "(x): floor(sqrt(x))" => OfReal(|x| Ok(integer::natural_floor(x)?.isqrt()?.into())),
        word(integer::isqrt_word), size(|x, _| x.square_root().rounded()), independent();
    Sqrtnint ["sqrtnint"] "(x, k): floor(root(x, k))" => OfReals(integer::floor_root);
    Logint ["logint"] "(x, b): the greatest k with b^k <= x" => OfReals(integer::floor_log), words(|x, b| x.checked_ilog(b).map(i64::from)), independent();
    Factorial ["(!)"] ": a factorial" => OfInt(factorial::factorial), word(factorial::factorial_word), size(|n, _| n.factorial());
    FloatFactorial ["factorial"] "(n): n!" => OfInt(factorial::factorial), size(|n, _| n.factorial()), floats(Made);
    Binomial ["binomial"] "(x, k): the binomial coefficient, or without k a vector of them all" => OfValues(1, 2, |v| v.get(1).map_or_else(|| factorial::binomials(&v[0]), |k| factorial::binomial(&v[0], k))), words(factorial::binomial_word), floats(Kept);
    Gcd ["gcd"] "(x, y): the greatest common divisor, also of a vector" => OfValues(1, 2, integer::gcd), words(integer::gcd_word), floats(Refused);
    Lcm ["lcm"] "(x, y): the least common multiple, also of a vector" => OfValues(1, 2, integer::lcm), words(integer::lcm_word), floats(Refused);
    IsSquare ["issquare"] "(x): whether a rational is the square of one" => OfReal(integer::is_square),
        word(|x| Some(integer::isqrt_word(x).is_some_and(|root| root * root == x).into())), independent(), floats(Refused);
    IsPrime ["isprime"] "(n): whether n is proved prime" => OfInt(|n| Ok(u8::from(is_prime(n)?).into())), word(|n| Some(is_prime_word(n).into()));
    IsPseudoprime ["ispseudoprime"] "(n): whether n passes the Baillie-PSW test" => OfInt(|n| Ok(u8::from(is_probable_prime(n)?).into())),
        word(|n| Some(is_prime_word(n).into()));
    Valuation ["valuation"] "(x, p): the exponent of p in a rational, or of a variable in a polynomial or a series" => OfValues(2, 2, polynomial::valuation), words(integer::valuation_word), independent();
    HammingWeight ["hammingweight"] "(n): the number of binary ones, or of a vector's elements that are not 0" => OfValues(1, 1, integer::hamming_weight),
        word(|n| Some(n.unsigned_abs().count_ones().into())), independent();
    BitAnd ["bitand"] "(x, y): bitwise and" => OfInts(|x, y| Ok(x & y)), words(|x, y| Some(x & y)), independent();
    BitOr ["bitor"] "(x, y): bitwise or" => OfInts(|x, y| Ok(x | y)), words(|x, y| Some(x | y)), independent();
    BitXor ["bitxor"] "(x, y): bitwise exclusive or" => OfInts(|x, y| Ok(x ^ y)), words(|x, y| Some(x ^ y)), independent();
    BitTest ["bittest"] "(x, k): the binary digit of weight 2^k" => OfInts(integer::bit_test), words(|x, k| (k >= 0).then(|| x >> k.min(63) & 1)), independent();
    SumDigits ["sumdigits"] "(n, b = 10): the sum of the digits in base b" => OfValues(1, 2, integer::digit_sum), word(|n| Some(integer::digit_sum_word(n.checked_abs()?, 10)));
    Digits ["digits"] "(n, b = 10): the digits in base b, most significant first" => OfValues(1, 2, integer::digits), vector();
    Binary ["binary"] "(n): digits(n, 2)" => OfValues(1, 1, |v| integer::digits(&[v[0].clone(), 2.into()])), vector(), floats(Refused);
    FromDigits ["fromdigits"] "(v, b = 10): the number with these digits in base b" => OfValues(1, 2, integer::from_digits), vector();

    Prime ["prime"] "(n): the n-th prime" => OfInt(|n| Ok(nth_prime(n)?.into())), word(primes::nth_word);
    PrimePi ["primepi"] "(x): how many primes are at most x" => OfReal(|x| Ok(prime_pi(&x.floor()?)?.into())), word(primes::count_word);
    NextPrime ["nextprime"] "(x): the least prime from x on; past 2^64, by the Baillie-PSW test" => OfReal(primes::next), word(next_prime_word);
    PrecPrime ["precprime"] "(x): the greatest prime up to x, or 0; past 2^64, by the Baillie-PSW test" => OfReal(|x| Ok(previous_prime(&x.floor()?)?.into()));
    Primes ["primes"] "(n): the first n primes, or those in an interval [a, b]" => OfValues(1, 1, primes::list), vector();
    Factor ["factor", "factorint"] "(x): the primes of a rational and their exponents, as the columns of a matrix" => OfValues(1, 2, divisors::factor), vector();
    FactorBack ["factorback"] "(f, e): the product of a factorisation, or of the elements of f to the powers in e" => OfValues(1, 2, divisors::product), vector();
    Divisors ["divisors"] "(n, flag): the divisors, ascending; with a flag, each with its factorisation" => OfValues(1, 2, divisors::list), vector();
    Sigma ["sigma"] "(n, k = 1): the sum of the k-th powers of the divisors" => OfValues(1, 2, divisors::sigma),
        word(|n| divisors::over_word(n, |p, e| (0..e).try_fold(1i64, |sum, _| sum.checked_mul(p)?.checked_add(1)))), floats(Kept);
    NumDiv ["numdiv"] "(n): the number of divisors" => OfValues(1, 1, |v| divisors::over(&v[0], |_, e| (e + 1).into())), word(|n| divisors::over_word(n, |_, e| Some(i64::from(e) + 1)));
    EulerPhi ["eulerphi"] "(n): Euler's totient" => OfValues(1, 1, divisors::totient), word(|n| divisors::over_word(n, |p, e| Some(p.pow(e - 1) * (p - 1))));
    Moebius ["moebius"] "(n): the Möbius function" => OfValues(1, 1, |v| divisors::over(&v[0], |_, e| (-i64::from(e == 1)).into())), word(|n| divisors::over_word(n, |_, e| Some(-i64::from(e == 1))));
    Omega ["omega"] "(n): the number of distinct prime factors" => OfValues(1, 1, |v| divisors::count(&v[0], |_| 1)), word(|n| divisors::count_word(n, |_| 1));
    BigOmega ["bigomega"] "(n): the number of prime factors, with repeats" => OfValues(1, 1, |v| divisors::count(&v[0], |e| e)), word(|n| divisors::count_word(n, |e| e));
    Core ["core"] "(n, flag): the squarefree d with n = d*f^2; with a flag, [d, f]" => OfValues(1, 2, divisors::core), word(|n| divisors::over_word(n, |p, e| Some(p.pow(e % 2)))), floats(Kept);
    IsSquarefree ["issquarefree"] "(n): whether no square divides n" => OfValues(1, 1, divisors::is_squarefree), word(|n| divisors::over_word(n, |_, e| Some((e == 1).into())));
    IsPower ["ispower"] "(x, k): whether x is a k-th power; without k, the greatest such k or 0" => OfValues(1, 2, divisors::is_power), may_omit();
    IsPrimePower ["isprimepower"] "(n): the k with n = p^k for a prime p, or 0" => OfInt(divisors::prime_power), word(divisors::prime_power_word);
    Kronecker ["kronecker"] "(a, n): the Kronecker symbol" => OfInts(primes::kronecker), words(|a, n| (n > 0 && n % 2 == 1).then(|| jacobi_word(a.rem_euclid(n) as u64, n as u64).into()));
    Stirling ["stirling"] "(n, k, kind = 1): the signed Stirling number of the first kind, or that of the second" => OfValues(2, 3, combinatorics::stirling);
    NumbPart ["numbpart"] "(n): the number of partitions" => OfInt(combinatorics::partitions);
    BernFrac ["bernfrac"] "(n): the Bernoulli number" => OfValues(1, 1, bernoulli::number), floats(Kept);
    NextVector ["(forvec)"] ": a step of that loop" => OfValues(2, 3, steps::next_vector), vector();
    NextPartition ["(forpart)"] ": a step of that loop" => OfValues(2, 4, steps::next_partition), vector();
    NextPermutation ["(forperm)"] ": a step of that loop" => OfValues(2, 2, steps::next_permutation), vector();
    NextSubset ["(forsubset)"] ": a step of that loop" => OfValues(2, 2, steps::next_subset), vector();
    NextStep ["(forstep)"] ": a step of that loop" => OfValues(4, 4, steps::next_step), vector();

    Residue ["Mod"] "(x, m): the residue of x modulo an integer or a polynomial" => OfValues(2, 2, |v| algebra::residue::new(&v[0], &v[1])), vector();
    Lift ["lift"] "(x): x with each residue replaced by its least representative" => OfValues(1, 1, |v| polynomial::lift(&v[0], false)), word(Some), vector();
    CenterLift ["centerlift"] "(x): x with each residue replaced by its representative nearest to 0" => OfValues(1, 1, |v| polynomial::lift(&v[0], true)), vector();
    Modulus ["(modulus)"] ": that of a residue" => OfValues(1, 1, |v| v[0].as_residue().map(|[_, modulus]| modulus.clone()).ok_or_else(|| v[0].expected("a residue"))), vector();
    ZnOrder ["znorder"] "(x, m): the multiplicative order of a residue, given a multiple m of it or none" => OfValues(1, 2, primes::order), vector();
    ZnStar ["znstar"] "(n): the order of the units modulo n, and those of their cyclic factors" => OfValues(1, 1, primes::units), vector();
    Chinese ["chinese"] "(x, y): the residue that is both, or all those of one vector" => OfValues(1, 2, primes::chinese), vector();
    RealPart ["real"] "(x): the a of a + b*w, where w is I or a quadgen" => OfValues(1, 1, |v| polynomial::coordinate(&v[0], 0)), vector();
    ImaginaryPart ["imag"] "(x): the b of a + b*w, where w is I or a quadgen" => OfValues(1, 1, |v| polynomial::coordinate(&v[0], 1)), vector();
    Conj ["conj"] "(x): the conjugate of a complex number, or of one that is made from a quadgen" => OfValues(1, 1, |v| polynomial::conjugate(&v[0])), vector();

    Order ["O"] "(x^k): the terms of a series from x^k on, which are not known" => OfValues(1, 1, polynomial::order), vector();
    OrderOfPower ["(O)"] ": the same, for a base and an exponent" => OfValues(2, 2, polynomial::order), vector();
    Ser ["Ser"] "(v, x, n): the series with these coefficients, or the first n terms of a rational function" => OfValues(1, 3, polynomial::to_series), vector(), may_omit();
    Expanded ["(series)"] ": a rational function as a series" => OfValues(2, 3, polynomial::expanded), vector();
    Pol ["Pol"] "(v, x): the polynomial with these coefficients, from the highest down" => OfValues(1, 2, |v| polynomial::to_polynomial(v, false)), vector(), may_omit();
    Polrev ["Polrev"] "(v, x): the polynomial with these coefficients, from the constant up" => OfValues(1, 2, |v| polynomial::to_polynomial(v, true)), vector(), may_omit();
    PolCoef ["polcoef", "polcoeff"] "(f, k, x): the coefficient of x^k" => OfValues(2, 3, polynomial::coefficient), vector(), may_omit();
    PolDegree ["poldegree"] "(f, x): the degree" => OfValues(1, 2, polynomial::degree), vector();
    PolLead ["pollead"] "(f, x): the leading coefficient" => OfValues(1, 2, polynomial::leading), vector();
    Subst ["subst"] "(f, x, y): f with y in the place of the variable x" => OfValues(3, 3, polynomial::substitute), vector();
    Deriv ["deriv"] "(f, x): the derivative" => OfValues(1, 2, polynomial::derivative), vector();
    IntFormal ["intformal"] "(f, x): the integral whose constant term is 0" => OfValues(1, 2, polynomial::integral), vector();
    SerReverse ["serreverse"] "(f): the series g with g(f(x)) = x" => OfValues(1, 1, polynomial::reversed), vector();
    SerLaplace ["serlaplace"] "(f): f with each coefficient times the factorial of its exponent" => OfValues(1, 1, polynomial::laplace), vector();
    Content ["content"] "(f): the gcd of the coefficients or the elements" => OfValues(1, 1, |v| algebra::content(&v[0])), vector();
    Variable ["variable"] "(f): the main variable, or 0" => OfValues(1, 1, |v| v[0].variable().map_or(Ok(Value::ZERO), crate::expr::value::Polynomial::monomial)), vector();
    PolRootsReal ["polrootsreal"] "(f, [a, b]): the real roots, ascending, or those in an interval" => OfValues(1, 2, |v| polynomial::roots(v, false)), vector();
    PolRoots ["polroots"] "(f): the real roots, ascending, and then the others, which cannot be used" => OfValues(1, 1, |v| polynomial::roots(v, true)), vector();
    Solve ["(solve)"] ": a zero" => OfValues(4, 4, polynomial::solve), vector();

    Rows ["[;]"] ": a matrix of rows" => OfValues(0, ANY, matrix::of_rows), vector();
    Columns ["(columns)"] ": a matrix of the elements of a vector" => OfValues(1, 1, |v| matrix::of_columns(v[0].elements()?)), vector();
    Cell ["M[,]"] ": an entry, a row or a column" => OfValues(3, 3, matrix::cell), vector();
    Entries ["(entries)"] ": the entries of a matrix or the coefficients of a polynomial" => OfValues(1, 1, matrix::entries), vector();
    Reshaped ["(reshaped)"] ": such entries in the shape of a value" => OfValues(2, 2, matrix::reshaped), vector();
    Part ["(part)"] ": an element or a column" => OfValues(2, 2, vector::part), vector();
    WithRow ["M[i,]="] ": a matrix with a new row" => OfValues(3, 3, matrix::with_row), vector();
    Without ["v[^]"] ": all but one element" => OfValues(2, 2, matrix::without), vector();
    Transpose ["mattranspose", "~"] "(M): the transpose" => OfValues(1, 1, |v| algebra::matrix::transpose(&v[0])), vector();
    Height ["#M~"] ": the length of a transpose" => OfValues(1, 1, matrix::height), vector();
    Mat ["Mat"] "(x): a vector, a column or a map as a matrix" => OfValues(0, 1, matrix::to_matrix), vector();
    Col ["Col"] "(x, n): Vec(x, n) as a column, or the rows of a matrix" => OfValues(1, 2, matrix::to_column), vector();
    MatSize ["matsize"] "(M): the numbers of rows and of columns" => OfValues(1, 1, |v| Value::vector(algebra::matrix::size(&v[0])?.map(|count| (count as i64).into()))), vector();
    MatDet ["matdet"] "(M): the determinant" => OfValues(1, 1, |v| algebra::matrix::determinant(&v[0])), vector();
    MatRank ["matrank"] "(M): the rank" => OfValues(1, 1, |v| algebra::matrix::rank(&v[0])), vector();
    MatSolve ["matsolve"] "(M, B): the X with M*X = B" => OfValues(2, 2, |v| algebra::matrix::solve(&v[0], &v[1])), vector();
    MatPermanent ["matpermanent"] "(M): the permanent" => OfValues(1, 1, |v| algebra::matrix::permanent(&v[0])), vector();
    VecExtract ["vecextract"] "(v, mask): the elements that bits, a vector of positions or a range such as \"2..-1\" select" => OfValues(2, 3, matrix::extract), vector();

    Fibonacci ["F", "fib", "fibonacci"] "(n): the Fibonacci number, with F(1) = F(2) = 1" => OfInt(golden::fibonacci),
        word(golden::fibonacci_word), size(|n, _| n.fibonacci());
    Lucas ["L", "lucas"] "(n): the Lucas number, with L(0) = 2" => OfInt(golden::lucas), word(golden::lucas_word), size(|n, _| n.lucas());
    LowerWythoff ["A"] "(n): floor(n*phi)" => OfInt(|n| Ok(floor_times_phi(n))), word(golden::lower_wythoff_word), size(|n, _| n.times_power_of_phi(1.0));
    UpperWythoff ["B"] "(n): floor(n*phi) + n" => OfInt(|n| Ok(floor_times_phi(n) + n)),
        word(|n| golden::lower_wythoff_word(n)?.checked_add(n)), size(|n, _| n.times_power_of_phi(2.0));
    Weight ["weight"] "(n): the number of Zeckendorf terms" => OfInt(golden::weight), word(|n| Some(golden::digits_word(n)?.count_ones().into()));
    LeastTerm ["leastterm"] "(n): the least Zeckendorf term, or 0" => OfInt(least_term), word(golden::least_term_word);
    TopTerm ["topterm"] "(n): the greatest Zeckendorf term, or 0" => OfInt(top_term), word(|n| golden::fibonacci_word(golden::index_word(n)?));
    FibIndex ["fibindex"] "(n): the greatest k with F(k) <= n" => OfInt(golden::index), word(golden::index_word);
    ZeckDigit ["zeckdigit"] "(n, k): 1 if F(k) is a Zeckendorf term of n, and else 0" => OfInts(golden::digit), words(golden::digit_word);
    ZeckDigits ["zeckdigits"] "(n): the Zeckendorf digits, most significant first" => OfValues(1, 1, golden::digits), vector();
    FibPartitions ["fibpartitions"] "(n): the number of ways to write n as a sum of distinct Fibonacci numbers" => OfInt(golden::partitions),
        word(golden::partitions_word);
    Word ["word"] "(RULES, n, S): letter n of the limit of a morphism such as \"0->01, 1->0\" that begins with S" => OfValues(2, 3, morphism::letter), floats(Kept);
    ShiftDigits ["shiftdigits"] "(n, k, b): n with k zeros after its digits in a base or a numeration such as \"narayana\", or without its last -k" => OfValues(3, 3, super::numeration::shift_digits);
    Walnut ["walnut"] "(TEXT, x, ...): the output of an automaton in Walnut's format, whose lines may end in ;" => OfValues(2, ANY, super::loaded::value);
    OeisTerm ["oeisterm"] "(ID, k): the k-th term, from 1, of an entry in a local copy of the OEIS" => OfValues(2, 2, super::loaded::term);
    Mex ["mex"] "(v): the least integer from 0 that is not in v" => OfValues(1, 1, vector::mex), vector();

    Vector ["[,]"] ": a vector" => OfValues(0, ANY, vector::of_values), vector();
    Interval ["[..]"] ": the numbers from one to another" => OfValues(2, 2, vector::interval), vector();
    Index ["v[]"] ": an element, counted from 1" => OfValues(2, 2, vector::element), vector();
    Slice ["v[..]"] ": consecutive elements" => OfValues(3, 3, vector::slice), vector();
    Length ["length", "#"] "(v): the number of elements" => OfValues(1, 1, vector::length), vector();
    Concat ["concat"] "(x, y): vectors or strings joined; with one argument, all its elements" => OfValues(1, 2, vector::concat), vector();
    NormL2 ["norml2"] "(v): the sum of the squares of the sizes of the elements" => OfValues(1, 1, |v| vector::sum_of_squares(&v[0])), vector();
    VecSum ["vecsum"] "(v): the sum of the elements" => OfValues(1, 1, vector::sum), vector();
    VecProd ["vecprod"] "(v): the product of the elements" => OfValues(1, 1, vector::product), vector();
    VecMin ["vecmin"] "(v): the least element" => OfValues(1, 1, |v| vector::least(&vector::entries(&v[0])?)), vector();
    VecMax ["vecmax"] "(v): the greatest element" => OfValues(1, 1, |v| vector::greatest(&vector::entries(&v[0])?)), vector();
    VecSort ["vecsort"] "(v, key, flags): v sorted; add 1 for positions, 4 to reverse, 8 to drop repeats" => OfValues(1, 3, sets::sort), vector(), may_omit();
    Vec ["Vec"] "(x, n): x as a vector, cut or filled with zeros to length n" => OfValues(1, 2, vector::to_vector), vector();
    Vecrev ["Vecrev"] "(x, n): x as a vector, reversed" => OfValues(1, 2, vector::reversed), vector();
    List ["List"] "(v): a list, to which listput appends" => OfValues(0, 1, vector::to_list), vector();
    Vecsmall ["Vecsmall"] "(v, n): v as the kind of vector that holds positions" => OfValues(1, 2, vector::to_positions), vector();
    Set ["Set"] "(v): v sorted, without repeats" => OfValues(0, 1, sets::to_set), vector();
    SetSearch ["setsearch"] "(S, x, flag): the position of x in a set, or 0; with a flag, where it would go" => OfValues(2, 3, sets::set_search), vector();
    VecSearch ["vecsearch"] "(v, x, key): the position of x in a sorted vector, or 0" => OfValues(2, 3, sets::vector_search), vector(), may_omit();
    SetUnion ["setunion"] "(S, T): the union of sets" => OfValues(2, 2, |v| sets::merge(v, [true, true, true])), vector();
    SetIntersect ["setintersect"] "(S, T): the intersection of sets" => OfValues(2, 2, |v| sets::merge(v, [false, true, false])), vector();
    SetMinus ["setminus"] "(S, T): the difference of sets" => OfValues(2, 2, |v| sets::merge(v, [true, false, false])), vector();
    IsOmitted ["(is omitted)"] ": whether an argument is left out" => OfValues(1, 1, |v| Ok(v[0].is_omitted().into())), word(|_| Some(0));
    IsFunction ["(is a function)"] ": whether a value is a function" => OfValues(1, 1, |v| Ok(v[0].as_function().is_some().into()));
    Str ["Str"] "(x, ...): the text that print would write" => OfValues(0, ANY, vector::to_text), vector();
    Type ["type"] "(x): PARI/GP's name for the type, such as \"t_INT\"" => OfValues(1, 1, |v| Ok(Value::text(strings::type_name(&v[0])?.into()))), vector();
    Eval ["eval"] "(s): the integer that a string spells" => OfValues(1, 1, strings::evaluate), vector();
    StrSplit ["strsplit"] "(s, separator): the pieces of a string" => OfValues(1, 2, strings::split), vector();
    StrJoin ["strjoin"] "(v, separator): the elements as one string" => OfValues(1, 2, strings::join), vector();
    StrChr ["strchr"] "(v): the string of these ASCII codes" => OfValues(1, 1, strings::of_codes), vector();
    StrPrintf ["strprintf"] "(format, x, ...): the format with the values in the places of %d and %s" => OfValues(1, ANY, strings::format), vector();
    Lex ["lex"] "(x, y): -1, 0 or 1, by dictionary order" => OfValues(2, 2, |v| Ok((v[0].dictionary_order(&v[1])? as i64).into())), vector();
    Cmp ["cmp"] "(x, y): -1, 0 or 1, by the order of a set" => OfValues(2, 2, |v| Ok((v[0].set_order(&v[1])? as i64).into())), vector();
    Map ["Map"] "(M): a map, which is empty or has the rows of M as its keys and values" => OfValues(0, 1, change::to_map), vector();
    MapGet ["mapget"] "(M, key): the value of a key" => OfValues(2, 2, change::get), vector();
    MapIsDefined ["mapisdefined"] "(M, key): whether the map has the key" => OfValues(2, 2, |v| Ok(v[0].map()?.get(&v[1])?.is_some().into())), vector();
    Error ["error"] "(x, ...): stops the program with this message" => OfValues(0, ANY, vector::error), vector();
}
