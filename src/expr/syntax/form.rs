//! The table of forms: the calls that do not simply evaluate their arguments, such as conditions and loops.

use std::ops::RangeInclusive;

const ANY: usize = usize::MAX;

/// One row of the table.
pub(in crate::expr) struct Form {
    pub name: &'static str,
    /// The numbers of arguments that it takes.
    pub arguments: RangeInclusive<usize>,
    /// Whether it is there for its effect and has no useful value: a loop, a declaration, or a command such as `print`.
    pub is_statement: bool,
    /// How it is written.
    pub usage: &'static str,
    /// The argument that names a variable, and the one in which that variable has a value.
    pub binds: Option<[usize; 2]>,
    /// Whether it is mathematics, so that an OEIS formula may have it.
    pub is_mathematics: bool,
}

const FORMS: &[Form] = &[
    form("if", 2..=ANY, "if(CONDITION, THEN, ELSE)").mathematics(),
    form("for", 3..=3, "for(k = FROM, TO, BODY)").statement().binds(0, 2),
    form("forstep", 4..=4, "forstep(k = FROM, TO, STEP, BODY)").statement().binds(0, 3),
    form("foreach", 3..=3, "foreach(VECTOR, x, BODY)").statement().binds(1, 2),
    form("fordiv", 3..=3, "fordiv(n, d, BODY)").statement().binds(1, 2),
    form("fordivfactored", 3..=3, "fordivfactored(n, d, BODY)").statement().binds(1, 2),
    form("forprime", 3..=3, "forprime(p = FROM, TO, BODY)").statement().binds(0, 2),
    form("forprimestep", 4..=4, "forprimestep(p = FROM, TO, MODULUS, BODY)").statement().binds(0, 3),
    form("forcomposite", 3..=3, "forcomposite(n = FROM, TO, BODY)").statement().binds(0, 2),
    form("forfactored", 3..=3, "forfactored(n = FROM, TO, BODY)").statement().binds(0, 2),
    form("forsquarefree", 3..=3, "forsquarefree(n = FROM, TO, BODY)").statement().binds(0, 2),
    form("forvec", 2..=3, "forvec(v = BOUNDS, BODY, FLAG)").statement().binds(0, 1),
    form("forpart", 2..=4, "forpart(v = n, BODY, PARTS, LENGTHS)").statement().binds(0, 1),
    form("forperm", 3..=3, "forperm(n, v, BODY)").statement().binds(1, 2),
    form("forsubset", 3..=3, "forsubset(n, v, BODY)").statement().binds(1, 2),
    form("while", 2..=2, "while(CONDITION, BODY)").statement(),
    form("until", 2..=2, "until(CONDITION, BODY)").statement(),
    form("break", 0..=1, "break(LOOPS)"),
    form("next", 0..=1, "next(LOOPS)"),
    form("return", 0..=1, "return(VALUE)"),
    form("my", 0..=ANY, "my(x, y = VALUE)").statement(),
    form("local", 0..=ANY, "local(x, y = VALUE)").statement(),
    form("print", 0..=ANY, "print(x, y)").statement(),
    form("print1", 0..=ANY, "print1(x, y)").statement(),
    form("printf", 1..=ANY, "printf(FORMAT, x, y)").statement(),
    form("write", 1..=ANY, "write(FILE, x, y)").statement(),
    form("write1", 1..=ANY, "write1(FILE, x, y)").statement(),
    form("addhelp", 2..=2, "addhelp(NAME, TEXT)").statement(),
    form("localbitprec", 1..=1, "localbitprec(BITS)").statement(),
    form("default", 1..=2, "default(realprecision, DIGITS)").statement(),
    form("localprec", 1..=1, "localprec(DIGITS)").statement(),
    form("allocatemem", 0..=1, "allocatemem(BYTES)").statement(),
    form("sum", 3..=4, "sum(k = FROM, TO, TERM)").binds(0, 2).mathematics(),
    form("prod", 3..=4, "prod(k = FROM, TO, FACTOR)").binds(0, 2).mathematics(),
    form("suminf", 2..=2, "suminf(k = FROM, TERM)").binds(0, 1).mathematics(),
    form("prodinf", 2..=2, "prodinf(k = FROM, FACTOR)").binds(0, 1).mathematics(),
    form("sumdiv", 3..=3, "sumdiv(n, d, TERM)").binds(1, 2).mathematics(),
    form("sumdivmult", 3..=3, "sumdivmult(n, d, TERM)").binds(1, 2),
    form("solve", 3..=3, "solve(x = FROM, TO, FUNCTION)").binds(0, 2).mathematics(),
    form("least", 2..=2, "least(k = FROM, CONDITION)").binds(0, 1).mathematics(),
    form("vector", 1..=3, "vector(LENGTH, i, ELEMENT)").binds(1, 2),
    form("vectorv", 1..=3, "vectorv(LENGTH, i, ELEMENT)").binds(1, 2),
    form("vectorsmall", 1..=3, "vectorsmall(LENGTH, i, ELEMENT)").binds(1, 2),
    form("matrix", 1..=5, "matrix(ROWS, COLUMNS, i, j, ENTRY)"),
    form("self", 0..=0, "self()"),
    form("select", 2..=3, "select(x -> CONDITION, VECTOR)"),
    form("apply", 2..=2, "apply(x -> VALUE, VECTOR)"),
    form("listput", 2..=3, "listput(LIST, VALUE, INDEX)").statement(),
    form("listinsert", 3..=3, "listinsert(LIST, VALUE, INDEX)").statement(),
    form("listpop", 1..=2, "listpop(LIST, INDEX)").statement(),
    form("listsort", 1..=2, "listsort(LIST, FLAG)").statement(),
    form("mapput", 3..=3, "mapput(MAP, KEY, VALUE)").statement(),
    form("mapdelete", 2..=2, "mapdelete(MAP, KEY)").statement(),
    form("forall", 2..=ANY, "forall(x, y, STATEMENT)").mathematics(),
    form("exists", 2..=ANY, "exists(x, y, STATEMENT)").mathematics(),
];

const fn form(name: &'static str, arguments: RangeInclusive<usize>, usage: &'static str) -> Form {
    Form { name, arguments, is_statement: false, usage, binds: None, is_mathematics: false }
}

impl Form {
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMS.iter().find(|form| form.name == name)
    }

    const fn binds(self, variable: usize, body: usize) -> Self {
        Self { binds: Some([variable, body]), ..self }
    }

    const fn statement(self) -> Self {
        Self { is_statement: true, ..self }
    }

    const fn mathematics(self) -> Self {
        Self { is_mathematics: true, ..self }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_form_is_in_the_manual() {
        let manual = include_str!("../../../docs/programs.md");
        for super::Form { name, .. } in super::FORMS {
            assert!(manual.contains(&format!("`{name}(")) || manual.contains(&format!("`{name}`")), "{name}");
        }
    }
}
