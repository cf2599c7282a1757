//! Programs that print, write or list their terms, series and constants as sequences, and certified roots.

use zeckon::expr::Expr;
use zeckon::oeis::Table;
use zeckon::sequence::{Expansion, Sequence};
use zeckon::{Error, ErrorKind};

/// The first index, up to 8 terms, and why there are no more.
fn table_of(sequence: Sequence) -> Result<String, Error> {
    let sequence = sequence.starting(None, None)?;
    let mut text = format!("{}: ", sequence.offset());
    Table::new(&sequence, sequence.offset().into(), 8).format(zeckon::oeis::Format::Data).stream(
        |piece| {
            text += String::from_utf8_lossy(piece.text()).trim_end();
            text.extend(piece.ending().map(|cause| format!("; {cause}")));
            Ok::<(), Error>(())
        },
    )?;
    Ok(text)
}

#[track_caller]
fn assert_tables(rows: &[(&str, &str)]) {
    for (text, expected) in rows {
        let found = text.parse().and_then(table_of).unwrap_or_else(|error| error.message().to_owned());
        assert!(found.contains(expected), "{text}: {found}");
    }
}

#[test]
fn what_a_program_prints_is_its_sequence() {
    assert_tables(&[
        (r#"print1("1, 1, "); for(n=2, 4, print1(n, ", "))"#, "1: 1,1,2,3,4; the program prints no more"),
        (r#"for(n=0, 99, write("b.txt", n, " ", n^2))"#, "0: 0,1,4,9,16,25,36,49"),
        (r#"c=4; forprime(p=2, 99, print1(c++, " "); print(p))"#, "5: 2,3,5,7,11,13,17,19"),
        (r#"for(n=0, 4, for(k=0, n, print1(binomial(n, k), " ")); print())"#, "1: 1,1,1,1,2,1,1,3"),
        ("print(vector(9, n, -n))", "1: -1,-2,-3,-4,-5,-6,-7,-8"),
        (r#"for(n=1, 5, print(A(n), " ", B(n)))"#, "not consecutive indices"),
        (r#"for(n=1, 5, print1(n, " ", n^2, ", "))"#, "in groups"),
        ("for(n=1, 5, print1(n))", "nothing between them"),
        ("for(n=1, 5, print(n/2))", "not a term"),
    ]);
}

#[test]
fn a_function_continues_the_terms_only_if_it_gives_them() {
    assert_tables(&[
        ("a(n) = n^2\nfor(n=0, 3, print(n*n))", "1: 0,1,4,9,16,25,36,49"),
        ("is(n) = issquare(n)\nfor(n=1, 3, print(n*n))", "1: 1,4,9,16,25,36,49,64"),
        ("a(n) = n^2\nfor(n=1, 3, print(a(n) + 1))", "1: 2,5,10; the program"),
        ("is(n) = n < 0\nfor(n=1, 3, print(n*n))", "1: 1,4,9; the program"),
        (
            "is(n) = isprime(n)\nlista(nn) = for(n=1, nn, if(is(n) && is(2*n+1), print(n)))\nlista(10)",
            "1: 2,3,5,11,23,29,41,53",
        ),
        ("a(n) = sumdigits(n)\nfor(n=1, 99, if(n < 4 && a(n) == n, print(n)))", "1: 1,2,3; the program"),
        ("a(n) = n^2\nvector(3, n, a(n + 2))", "3: 9,16,25,36,49,64,81,100"),
        ("a(n) = n^2\napply(a, [0..3])", "0: 0,1,4,9,16,25,36,49"),
        ("first(n) = vector(n, k, 2*k)\nfirst(3)", "1: 2,4,6,8,10,12,14,16"),
        ("first(n) = vector(n, k, n - k)\nfirst(3)", "1: 2,1,0; the vector"),
    ]);
}

#[test]
fn a_function_that_keeps_a_total_is_called_for_the_terms_that_are_passed_over() {
    for listing in
        ["vector(5, n, a(n))", "for(n = 1, 5, print(a(n)))", "lista(nn) = c = 0; for(n = 1, nn, print(a(n)))"]
    {
        let sequence: Sequence = format!("c = 0; a(n) = c += n\n{listing}").parse().unwrap();
        for n in [3, 6, 8, 100] {
            assert_eq!(sequence.term(&n.into()).unwrap(), n * (n + 1) / 2, "{listing}");
        }
    }
}

#[test]
fn a_total_starts_as_it_did_for_its_list() {
    assert_tables(&[
        (
            "c = 0; m = 1000; a(n) = c = (c + n) % m\nfor(n = 1, 5, m = 20; print(a(n)))",
            "1: 1,3,6,10,15,1,8,16",
        ),
        ("c = 0; a(n) = c += n\nlista(nn) = c = 0; for(n = 2, nn, print(a(n)))", "2,5,9,14,20"),
    ]);
    let sequence: Sequence = "c = 0; a(n) = c += n\nvector(5, n, a(n + 2))".parse().unwrap();
    let terms: Vec<_> = sequence.terms(1.into()).skip(2).take(3).map(Result::unwrap).collect();
    assert_eq!(terms, [3, 7, 12]);
}

#[test]
fn the_bound_of_a_list_rises_until_two_bounds_agree() {
    assert_tables(&[
        (r#"lista(nn) = for(n=1, nn, if(isprime(n^2+1), print1(n, ", ")))"#, "1: 1,2,4,6,10,14,16,20"),
        ("list(lim) = [3^k | k <- [0..logint(lim, 3)]]", "1: 1,3,9,27,81,243,729,2187"),
        (
            "first(n) = my(v = vector(n, i, 1)); for(i=4, n, v[i] = v[i-1] + v[i-3]); v[3] = 1; v",
            "1: 1,1,1,2,3,4,6,9",
        ),
        // The last terms for each bound have gaps.
        ("lista(nn) = setbinop((x, y) -> x^2 + y^2, [1..nn])", "1: 2,5,8,10,13,17,18,20"),
        ("a(n) = n^2\nlista(nn) = for(n=1, nn, if(a(n)%2, print(n)))", "1: 1,3,5,7,9,11,13,15"),
        (
            "a(n) = sumdigits(n)\nlista(nn) = for(n=1, nn, if(n > 4 && n % a(n) == 0, print(n)))",
            "1: 5,6,7,8,9,10,12,18",
        ),
        (r#"lista(nn) = for(n=2, nn, print(n, " ", n^2))"#, "2: 4,9,16,25,36,49,64,81"),
        (
            "lista(nn) = my(v = vector(nn)); for(i=1, nn, if(!v[numdiv(i)], v[numdiv(i)] = i)); v",
            "1: 1,2,4,6,16,12,64,24",
        ),
        ("list(lim) = [k | k <- [1, 2, 30], k <= lim]", "gains no term"),
    ]);
}

#[test]
fn a_series_gives_its_coefficients() {
    assert_tables(&[
        ("x/(1 - x - x^2)", "0: 0,1,1,2,3,5,8,13"),
        ("1/x + exp(x + O(x^2))", "-1: 1,1,1; the series is known no further"),
        ("x^2 + 1", "found a polynomial"),
        ("a(n) = polcoef(1/(1 - x + O(x^9)), nn)", "unknown name"),
    ]);
}

#[test]
fn a_constant_has_the_expansions_and_offsets_of_the_oeis() {
    for (constant, kind, expected) in [
        ("pi", "decimal", "1: 3,1,4,1,5,9,2,6"),
        ("-log(phi)", "decimal", "0: 4,8,1,2,1,1,8,2"),
        ("1/100", "decimal", "-1: 1,0,0,0,0,0,0,0"),
        ("100", "decimal", "3: 1,0,0,0,0,0,0,0"),
        ("phi", "base=2", "1: 1,1,0,0,1,1,1,1"),
        ("solve(x=1, 2, x^3-x^2-x-1)", "cf", "0: 1,1,5,4,2,305,1,8"),
        ("solve(x=0, 1, cos(x) - x)", "decimal", "0: 7,3,9,0,8,5,1,3"),
    ] {
        let sequence = constant.parse::<Sequence>().unwrap().expand(kind.parse::<Expansion>().unwrap());
        assert_eq!(table_of(sequence).unwrap(), expected);
    }
}

#[test]
fn a_zero_is_given_only_if_it_is_the_only_one() {
    let real = |text: &str| Expr::parse_real(text, None);
    assert_eq!(real("solve(x=0, 10, sin(x))").unwrap_err().kind(), ErrorKind::Domain);
    assert!(real("solve(x=-1, 1, 1/x)").is_err());
    assert_eq!(real("solve(x=1, 2, x^2 - x - 1) == phi").unwrap().to_string(), "1");
    assert_eq!(real("my(t = polrootsreal(x^3-x^2-x-1)[1]); floor(t^3 - t^2 - t)").unwrap().to_string(), "1");
}

#[test]
fn a_continued_fraction_reads_back() {
    for (text, value) in [("[3]", "3"), ("[3; 2]", "7/2"), ("[-1; 2, 3]", "-4/7"), ("[1; (2)]", "sqrt(2)")] {
        let [x, y] = [text, value].map(|text| Expr::parse_real(text, None).unwrap());
        assert!(x.compare(&y).unwrap().is_eq(), "{text}");
    }
}
