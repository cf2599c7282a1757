//! Each text has one reading or is refused, and every back end agrees with evaluation on that reading.
//!
//! The values of PARI/GP programs here are those that PARI/GP 2.15 prints.

use zeckon::expr::{Interpreter, Notation, Program};
use zeckon::precision::{Analysis, Format, Subject};
use zeckon::sequence::Sequence;
use zeckon::{Error, ErrorKind, Int, proof};

fn value_in(text: &str, notation: Option<Notation>) -> Result<String, Error> {
    Program::parse(text, notation)?.value()?.try_to_string()
}

#[track_caller]
fn assert_values(rows: &[(&str, &str)]) {
    for (text, expected) in rows {
        assert_eq!(
            value_in(text, None).map_err(|error| error.to_string()).as_deref(),
            Ok(*expected),
            "{text}"
        );
    }
}

fn terms(sequence: &Sequence, count: usize) -> Result<String, Error> {
    let terms = sequence.terms(sequence.offset().into()).take(count).map(|term| Ok(term?.to_string()));
    Ok(terms.collect::<Result<Vec<_>, Error>>()?.join(","))
}

/// Each row is a program and its first terms, by the quickest route and by the plain one.
#[track_caller]
fn assert_terms(rows: &[(&str, &str)]) {
    for (text, expected) in rows {
        let sequence: Sequence = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
        for sequence in [sequence.clone(), sequence.without_fast_paths()] {
            let found = terms(&sequence, expected.split(',').count()).map_err(|error| error.to_string());
            assert_eq!(found.as_deref(), Ok(*expected), "{text}");
        }
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(rows: &[(&str, &str)], run: impl Fn(&str) -> Result<T, Error>) {
    for (text, cause) in rows {
        let error = run(text).expect_err(text);
        assert!(error.message().contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_formula_is_mathematics() {
    assert_terms(&[
        ("a(n) = [n=1] + 2*Fibonacci(n).", "3,2,4,6,10"),
        ("a(n) = floor(n*r), where r = sqrt(2); b(n) = floor(n*r), where r = 2+sqrt(2)", "1,2,4,5,7"),
        ("a(n) = b(n) - floor(n*r), where r = sqrt(2); b(n) = floor(n*r), where r = 2+sqrt(2)", "2,4,6"),
        ("[n*phi] + [n > 2]", "1,3,5,7"),
        ("(-n^3)^(1/3)", "-1,-2,-3"),
        ("-n mod -3", "-1,-2,0"),
        ("a(n)=Sum_{k=1..n} if(k=gcd(k,n),1,0).", "1,2,2,3,2,4"),
        ("a(n)=if(n=2*floor(n/2),n/2,3n+1).", "4,1,10,2"),
        ("a(n)=L*n+L(n), where L=2", "3,7,10"),
        ("r=3; a(n)=n*r, where r=2*r", "6,12"),
    ]);
    assert_eq!(value_in("[7/2]", Some(Notation::Gp)).unwrap(), "[7/2]");
    assert_eq!(value_in("f(n) = if(n = 0, 5, 6)\nf(0)", Some(Notation::Oeis)).unwrap(), "5");
    assert_eq!(value_in("f(n) = if(n = 0, 5, 6)\nf(0)", Some(Notation::Gp)).unwrap(), "6");
    assert_eq!(value_in("x = 1; x", Some(Notation::Oeis)).unwrap_err().kind(), ErrorKind::Syntax);
}

#[test]
fn each_line_at_a_prompt_has_its_own_notation() {
    let mut interpreter = Interpreter::new();
    let mut run = |text| interpreter.execute(text, &mut Vec::new()).unwrap().map(|value| value.to_string());
    let lines = ["v = [1, 2];", "f(x)=[x*phi]", "f(3)", "g(x) = f(x) + 1", "f(x) = 0", "g(3)"].map(&mut run);
    assert_eq!(lines.iter().flatten().collect::<Vec<_>>(), ["4", "1"]);
}

#[test]
fn a_text_with_two_readings_is_refused() {
    let rows = [
        ("c=[8,5]; is(k) = [k*phi] != [k*c[1]/c[2]]", "two things"),
        ("a(n) = !n*n!.", "subfactorial"),
        ("1<<2n", "two things"),
        ("!n!", "two things"),
        ("for(n = 1, 9, print(2n))", "side by side"),
        ("m = 0; for(k = 1, 9, print(m++k))", "side by side"),
        ("a(n) = if(n = 1, 5, 6)", "an assignment"),
        ("(n/2) % 1", "two things"),
        ("gcd(n*1.0, 4)", "float"),
        ("x = -8; floor(x^(1/3)) + n", "complex"),
        ("f(n) = n; g(n) = 2*n\nf(3) + g(4)", "no last expression in n"),
        ("for(n=1,9,forstep(k=n,1,-1,print1(k));print1(\", \"))", "nothing between"),
        ("a(n)=if(n=2,5,#digits(n))", "an assignment"),
        ("a(n)=if(n=2*floor(n/2),5,#digits(n)).", "an assignment"),
        ("hammingweight([2^n-1])", "two things"),
        ("f(n)={n^2}; x=5\nf(n)", "two things"),
        ("t=1\ninit(t)=x=1; g(k)=k+t\ninit(5);g(n)", "two things"),
        ("#Str(n*1.5)", "float"),
        ("floor(sqrtn(n,2.5))", "integer"),
    ];
    assert_refused(&rows, |text| terms(&text.parse()?, 3));
}

#[test]
fn one_rule_chooses_the_function() {
    assert_terms(&[
        ("a(n)=fibonacci(n)\na(10)", "1,1,2,3,5"),
        ("f(n)=n^2\nf(10)", "1,4,9"),
        ("f(n)=n^2\napply(f, [0..9]);\na(n)=f(n)", "1,4,9"),
        ("V=[0,0]\nfill(m)=for(k=1,m,V[k]=7*k); m\na(n)=V[n]\nfill(2)", "7,14"),
        ("first(m)=vector(m, n, -n)\nfirst(3)", "-1,-2,-3"),
        ("b(n)=n^2\nfor(n=1,99,if(b(n)%3,print(n)))", "1,2,4,5,7"),
        ("a(n)=n^2\nfor(n=1,oo,if(a(n)%2,print1(a(n), \", \")))", "1,9,25"),
        ("a(n)=n\nb(n)=2*n\nfor(n=0,1,print(n, \" \", b(n)))", "0,2,4,6"),
        ("is(k)=k%3==0\nfor(k=0,4,if(is(k),print1(k, \", \")))", "0,3,6,9"),
        ("c=0\na(n)=c+=n\nfor(n=1,9,print(a(n)))", "1,3,6"),
        ("b(n)=localprec(50); floor(n*Pi)\na(n)=b(n+1)-b(n)", "3,3,3"),
        ("s=0\nadd(k)=s+=k\nfor(k=1,n,add(k)); s", "1,3,6"),
        ("a(n) = if(n < 0, 0); m = n\\2; if(m, a(m) + n%2, n);", "1,1,2,1,2,2,3"),
        ("my(r = sqrt(2)); a(n) = floor(n*r)", "1,2,4"),
        ("a(n, k = 3) = n*k", "3,6"),
        ("a(n) = polcoef(n)\na(n) = 5*n", "5,10"),
        ("n -> n^3", "1,8"),
        ("7", "7,7"),
        ("a(n)=n^2\nmy(r=3);n->n*r", "3,6,9"),
        ("b(n)={my(s=0);for(k=1,n,s+=k);return(s)}; b(n)+n", "2,5,9"),
        ("f(n)={if(n<3,return(1));n}; f(n-1)+10", "11,11,11,13"),
        ("a(n)={if(n<2,return(n)); a(n-1)+a(n-2)}; vector(9,n,a(n))", "1,1,2,3,5"),
        ("f(n)=n^2; complement(f,n)", "2,3,5,6"),
        ("is(n)=n%2\nprint1(2,\", \"); for(n=3,99,if(is(n),print1(n,\", \")))", "2,3,5"),
        ("a(n)=n^2\nfor(n=1,9,print1(\"-\",a(n),\", \"))", "-1,-4"),
        ("for(n=1,3,print1(\", \",n))", "1,2,3"),
    ]);
    let first = |text: &str| {
        let analysis = Analysis::new(&text.parse().unwrap(), &Format::F32.into()).unwrap();
        analysis.first(&1.into(), None).unwrap().complete().unwrap().unwrap().n
    };
    assert_eq!(first("a(n) = floor(n*phi)\nb(n) = floor(n/phi)\na(10)"), 2584);
    assert_eq!(first("A000201(n) = floor(n*phi)\nhelper(n) = floor(n/phi)"), 2584);
}

#[test]
fn definitions_and_scopes_are_those_of_pari() {
    assert_values(&[
        ("f(n) = n^2; f(3)", "9"),
        ("c=0\nh(n)=if(n>0,h(n-1)); c++\nh(5); c", "6"),
        ("f(n)=n; y=apply(f,[1,2]); f(n)=2*n; y", "[1, 2]"),
        ("a(0)=1; a(n)=2*a(n-1); x=a(3); a(0)=5; x", "8"),
        ("g()=x=5\nf()=local(x=1); g(); x\nf()", "5"),
        ("x=2\ng()=x\nf()=for(i=1,3,local(x=i); if(i==2,return(g())))\n[f(), x]", "[2, 2]"),
        ("x=1\nf()=x\nmy(x=5); f()", "1"),
        ("x=1\ng()=x\nf()=local(x=(x=5)+1); g()\n[f(), x]", "[6, 5]"),
        ("my(s); apply(x -> s += x, [1, 2]); s", "0"),
        ("compose(f,g)=x->f(g(x))\ncompose(x->x^2,x->x+1)(4)", "25"),
        ("v=vector(2,i,x->x+i); v[2](5)", "7"),
        ("select(k->while(k%2==0,k/=2);k==1,[1..9])", "[1, 2, 4, 8]"),
        ("v=[1,2,3]; [x|x<-v,x--]", "[2, 3]"),
        (
            "k=1\nstep()=k+=2\nnxt()=step(); if(isprime(k),k,nxt())\n[nxt(),nxt(),nxt(),nxt()]",
            "[3, 5, 7, 11]",
        ),
        ("c=3\nf()=1; if(c--,f(),7)\nf()", "7"),
        ("for(n=1,99,if(n^2>50,return(n)));0", "8"),
        ("f()=my(y=3)\nf()+1", "1"),
        ("s=0;forstep(k=1,oo,-2,if(k<-5,break);s+=k);s", "0"),
        ("f()=my(s=1); apply(x->x+s,[s=5])\nf()", "[6]"),
        ("x=L(3); L=List(); f=n->n; x", "4"),
        ("f(x,y=x+1,z)=[x,y,z]\n[f(1), f(,5), f(1,,3)]", "[[1, 2, 0], [0, 5, 0], [1, 2, 3]]"),
    ]);
    // An error gives the variable its old value back.
    let mut interpreter = Interpreter::new();
    let mut run = |text| interpreter.execute(text, &mut Vec::new());
    assert!(run("x = 1\nf() = local(x = 0); 1/x\nf()").is_err());
    assert_eq!(run("x").unwrap().unwrap().to_string(), "1");
}

#[test]
fn an_index_sees_the_changes_of_its_vector() {
    assert_values(&[
        ("V=[0,0]\nf()=V[1]=5;1\nV[f()]", "5"),
        ("V=[0,0]\nf()=V[1]=5;1\nV[1..f()]", "[5]"),
        ("V=[1,2]\nf()=V[1]=5;[1,1]\nV+f()", "[2, 3]"),
        ("V=[1,2]\nf()=V=[7,8];1\nV[f()]", "1"),
        ("V=[1,2]\nf()=V=[7,8,9];5\nV[1]=f();V", "[7, 8, 9]"),
        ("V=[1,2]\nf()=local(V=[0]);V[1]=3\nV[1]=f();V", "[3, 2]"),
        ("V=[1,2,3];[V[2]=9+x|x<-V]", "[10, 19, 12]"),
    ]);
    let rows = [
        ("V=[1,2]\nf()=V[1]=3;V=[7,8];1\nV[f()]", "replaced"),
        ("V=[[1]]\nf()=V[1][1]=3;1\nV[1][f()]", "changed"),
    ];
    assert_refused(&rows, |text| value_in(text, None));
}

#[test]
fn built_ins_take_their_arguments_as_in_pari() {
    assert_values(&[
        ("[7 % -3, [1,2,3,4][2..-2], gcd([12])]", "[1, [2, 3], 12]"),
        ("[1.5 % 1, (3/2) % 5, 5.0 >> 1, 5 >> 1, -5 >> 1]", "[1/2, 4, 5/2, 2, -2]"),
        ("[Vec(contfrac(Pi),5)[2], #Set(contfrac(sqrt(7)))]", "[7, 3]"),
        ("vecsearch([[1,2],[3,4]],[3,4],1)", "2"),
        ("[contfrac(Pi,,4), contfrac(415/93,2,3)]", "[[3, 7, 16], [4, 2]]"),
        ("[Set([1/2,1,0]), numerator([1/2,1/3])]", "[[0, 1, 1/2], [3, 2]]"),
        ("concat(\"a\",[1,2])", "\"a[1, 2]\""),
        ("[[1,2]==List([1,2]), hammingweight([7])]", "[0, 1]"),
        ("apply(x->x+1, List([1]))", "List([2])"),
    ]);
    assert_refused(&[("vecsort([3,1,2],,16)", "flag"), ("!0!", "two things")], |text| value_in(text, None));
}

#[test]
fn a_statement_keeps_its_assignments() {
    assert_values(&[
        ("f()={my(x=0); exists(k, k<=10 && (x=k)*k==49); x}; f()", "7"),
        ("f(n)={if(n++>0, exists(k, k<=n && k==1))}; f(0)", "1"),
    ]);
    let rows = [
        ("my(x=0); (x=1/(n%2))>5 || x==1", "at n = 0: division by zero"),
        ("c=[8,5]; [5*phi] != 8", "two things"),
        ("f(n)={if(n++>0, exists(k, k<=n && k==1))}; f(m) && m\\10^8 <= m", "too large"),
        ("first(x, y) = x; first(1, 1/(n%2))", "at n = 0: division by zero"),
        ("(n/2) % 5 < 5", "integer"),
        ("A087172(n) <= n", "at n = 0"),
    ];
    assert_refused(&rows, proof::prove);
    for text in [
        "f(n)={if(n++>0, exists(k, k<=n && k==1))}; f(m) && m\\1000 <= m",
        "f(n)={n < 2 && return(1); my(s); for(k = 1, 3, s += n + k); s}; n >= 2 => f(n) == 3*n + 6",
        "twice(g, x) = g(g(x))\nn >= 1 => twice(x -> A(x), n) == B(n) - 1",
        "n % -3 == n % 3 && (n mod -3) <= 0",
        "n >= 1 => (n*phi + 1/2) % 1 < 1",
        "(n/2) % (1/3) < 1/3",
        "(if(n%2, 1.0, 1.0)/2) % 7 == 1/2",
        "least(k = n + 1e1, k % 3 == 0) < n + 13",
    ] {
        assert!(proof::prove(text).unwrap().is_true(), "{text}");
    }
}

#[test]
fn the_exact_side_of_a_study_is_read_as_eval_reads_it() {
    let first = |computed: &str, exact: &str| {
        let subject = computed.parse::<Subject>()?.compared_with(exact)?;
        let outcome = Analysis::new(&subject, &Format::F64.into())?.first(&1.into(), Some(&10.into()))?;
        Ok::<_, Error>(outcome.complete()?.map(|failure| failure.n))
    };
    assert_eq!(first("1+4*n", "1+n<<2").unwrap(), None);
    assert_eq!(first("n - 3*floor(n/3)", "n % -3").unwrap(), None);
    assert_eq!(first("-floor(n/2)", "-n >> 1").unwrap(), None);
    assert_eq!(first("(long)(1+n<<2)", "4*n + 4").unwrap(), None);
    assert_eq!(first("1+(n<<2)", "4*n + 1").unwrap(), None);
    assert_eq!(first("-n >> 1", "floor(-n/2)").unwrap(), None);
    assert_eq!(first("floor((n*0.5 + 1) >> 1)", "(n + 2)\\4").unwrap(), None);
    assert_eq!(first("a(n, r = 0.5) = floor(n*r)", "n\\2").unwrap(), None);
    assert_eq!(first("n", "a(n) = s = 0; for(k = 1, n, s++); s").unwrap(), None);
    assert!(first("n", "my(x = 1/(n - 5)); n").unwrap_err().message().contains("division by zero"));
    assert!(first("1+n<<2", "4*n + 1").unwrap_err().message().contains("two things"));
}

#[test]
fn a_recurrence_is_found_in_any_spelling() {
    for text in [
        "a(n) = if(n < 2, n, (a(n-1) + a(n-2)) % 1000)",
        "a(n) = if(2 > n, n, (a(-1+n) + a(-2+n)) % 1000)",
        "a(n) = {my(m = n - 1); m < 1 && return(n); (2*a(m) - (a(n-1) - a(m-1))) mod 1000}",
        "back(k) = k - 1\na(n) = if(2*n <= 2, n, sum(k = 0, 1, a(back(n) - k)) % 1000)",
    ] {
        assert_values(&[(&format!("{text}\na(10^30)"), "875")]);
    }
}

#[test]
fn weights_in_words_match_the_plain_ones() {
    for start in [
        "0",
        "F(18) - 300",
        "F(19) - 300",
        "2^62 - 300",
        "F(97) - 300",
        "F(98) - 300",
        "F(300) - 300",
        "10^80",
    ] {
        let first: Int = start.parse::<Program>().unwrap().value().unwrap().to_int().unwrap();
        let sequence: Sequence = "3*weight(n + 1) - weight(n) + 0".parse().unwrap();
        let [quick, plain] = [sequence.clone(), sequence.without_fast_paths()]
            .map(|sequence| sequence.terms(first.clone()).take(4000).collect::<Result<Vec<_>, _>>().unwrap());
        assert_eq!(quick, plain, "{start}");
    }
    assert!("weight(n) + 0".parse::<Sequence>().unwrap().has_fast_path());
    assert!(terms(&"weight(n - 2)".parse().unwrap(), 1).unwrap_err().message().contains("negative"));
}

#[test]
fn a_jump_out_of_a_loop_is_no_variable() {
    for text in [
        "my(s=0);for(j=1,3,if(n>j,next);s++);s==3",
        "my(s=0);for(j=1,3,if(j>1,break);s++);s==3",
        "if(n>3,return);1",
    ] {
        assert!(!proof::prove(text).unwrap().is_true(), "{text}");
    }
}

#[test]
fn a_float_stays_one_in_every_back_end() {
    assert_values(&[
        ("[min(1,1.)>>1, (binomial(3.,0)+2)>>1, (1%2.5)>>1, (6%2.5)>>1]", "[1/2, 1, 0, 1/2]"),
        ("[sum(k=1,300001,0.5) % 7, sum(k=1,300001,k*0.5) % 7]", "[9/2, 3/2]"),
        ("sum(k=1,10^15+1,1.0*(k%2)) >> 1", "500000000000001/2"),
        (
            "[sum(k=1,10^15+1,if(k==77,1.0,1)) >> 1, sum(k=1,10^15+1,if(k<0,1.0,1)) >> 1]",
            "[1000000000000001/2, 500000000000000]",
        ),
        ("sum(k=1,10^15,(k*phi+1/2)%1<1/3)", "333333333333334"),
        ("sum(k=1e14,1e15,A(k)) == sum(k=10^14,10^15,A(k))", "1"),
        ("sum(k=1e0,1e15+1,k) >> 1", "500000000000001500000000000001/2"),
        ("least(k=1e15,weight(k)==2)", "1114577054219522"),
        ("a(n)=if(n<2,n,(a(n-1)+a(n-2))%1000)\na(1e18)", "875"),
        ("a(n)=if(n<2e0,n,(a(n-1)+a(n-2))%1e3)\na(10^18) >> 1", "875/2"),
    ]);
    assert_terms(&[("((1.5*n)^0>>1)*2", "0,0")]);
    let skips_a_pole = "a(n)=if(n<1,1,a(n-1)+1/(n-2500)-1/(n-2500))\na(4600)";
    assert_refused(&[(skips_a_pole, "division by zero")], |text| value_in(text, None));
}

/// Each row is the lines of a prompt and the value of the last. Those with `zz` or `min` are refused.
#[test]
fn a_prompt_keeps_what_each_accepted_line_means() {
    for (lines, expected) in [
        ("a(n)=floor(n*r), where r=sqrt(2)\nb(n)=floor(n*r), where r=2+sqrt(2)\na(10)", "14"),
        ("f(n)={if(n<3,return(1));n}; f(5)", "5"),
        ("complement(min,3)\ncomplement(min,3)\n1", "1"),
        ("zz; L=1\nL(5)", "11"),
        ("g(n)=L(n)\nzz; L(n)=1\ng(5)", "11"),
        ("a(0)=1\na(n)=2*a(n-1)\na(n,zz)=5\na(1)=4\na(3)", "16"),
        ("f(n)=n+1\nf(n)=2*n; f(1)+zz\nf(0)=7\nf(5)", "6"),
        ("complement(A,3)\nA(n)=2*n\ncomplement(A,3)", "5"),
        ("f(v)=apply(F,v)\nF(n)=7\nf([3,4])", "[7, 7]"),
        ("f(n)=F(n)\ng(n)=7\nF=g\nf(3)", "7"),
        ("f(n)=e*n\ng(n)=local(e=2);f(n)\ng(3)", "6"),
        ("f(v)=concat(v,v)\nx=7/2\nf([x])", "[7/2, 7/2]"),
    ] {
        let (mut interpreter, mut last) = (Interpreter::new(), None);
        for line in lines.lines() {
            last = interpreter.execute(line, &mut Vec::new()).ok().flatten();
        }
        assert_eq!(last.map(|value| value.to_string()).as_deref(), Some(expected), "{lines}");
    }
}
