//! The table of forms: the calls that do not simply evaluate their arguments, such as conditions and loops.

use std::ops::RangeInclusive;

use Purpose::{Command, Preparation, Value};

const ANY: usize = usize::MAX;

/// What a form is written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::expr) enum Purpose {
    /// It may stand where a value is wanted.
    Value,
    /// It is a loop or a declaration, so it is there for the sake of what follows it.
    Preparation,
    /// It prints, or changes a list or a setting.
    Command,
}

/// One row of the table.
pub(in crate::expr) struct Form {
    pub name: &'static str,
    /// The numbers of arguments that it takes.
    pub arguments: RangeInclusive<usize>,
    pub purpose: Purpose,
    /// How it is written.
    pub usage: &'static str,
    /// The argument that names a variable, and the one in which that variable has a value.
    pub binds: Option<[usize; 2]>,
    /// Whether it is mathematics, so that an OEIS formula may have it.
    pub is_mathematics: bool,
}

const FORMS: &[Form] = &[
    form("if", 2..=ANY, Value, "if(CONDITION, THEN, ELSE)").mathematics(),
    form("for", 3..=3, Preparation, "for(k = FROM, TO, BODY)").binds(0, 2),
    form("forstep", 4..=4, Preparation, "forstep(k = FROM, TO, STEP, BODY)").binds(0, 3),
    form("foreach", 3..=3, Preparation, "foreach(VECTOR, x, BODY)").binds(1, 2),
    form("fordiv", 3..=3, Preparation, "fordiv(n, d, BODY)").binds(1, 2),
    form("fordivfactored", 3..=3, Preparation, "fordivfactored(n, d, BODY)").binds(1, 2),
    form("forprime", 3..=3, Preparation, "forprime(p = FROM, TO, BODY)").binds(0, 2),
    form("forprimestep", 4..=4, Preparation, "forprimestep(p = FROM, TO, MODULUS, BODY)").binds(0, 3),
    form("forcomposite", 3..=3, Preparation, "forcomposite(n = FROM, TO, BODY)").binds(0, 2),
    form("forfactored", 3..=3, Preparation, "forfactored(n = FROM, TO, BODY)").binds(0, 2),
    form("forsquarefree", 3..=3, Preparation, "forsquarefree(n = FROM, TO, BODY)").binds(0, 2),
    form("forvec", 2..=3, Preparation, "forvec(v = BOUNDS, BODY, FLAG)").binds(0, 1),
    form("forpart", 2..=4, Preparation, "forpart(v = n, BODY, PARTS, LENGTHS)").binds(0, 1),
    form("forperm", 3..=3, Preparation, "forperm(n, v, BODY)").binds(1, 2),
    form("forsubset", 3..=3, Preparation, "forsubset(n, v, BODY)").binds(1, 2),
    form("while", 2..=2, Preparation, "while(CONDITION, BODY)"),
    form("until", 2..=2, Preparation, "until(CONDITION, BODY)"),
    form("break", 0..=1, Value, "break(LOOPS)"),
    form("next", 0..=1, Value, "next(LOOPS)"),
    form("return", 0..=1, Value, "return(VALUE)"),
    form("my", 0..=ANY, Preparation, "my(x, y = VALUE)"),
    form("local", 0..=ANY, Preparation, "local(x, y = VALUE)"),
    form("print", 0..=ANY, Command, "print(x, y)"),
    form("print1", 0..=ANY, Command, "print1(x, y)"),
    form("printf", 1..=ANY, Command, "printf(FORMAT, x, y)"),
    form("write", 1..=ANY, Command, "write(FILE, x, y)"),
    form("write1", 1..=ANY, Command, "write1(FILE, x, y)"),
    form("addhelp", 2..=2, Command, "addhelp(NAME, TEXT)"),
    form("localbitprec", 1..=1, Command, "localbitprec(BITS)"),
    form("default", 1..=2, Command, "default(realprecision, DIGITS)"),
    form("localprec", 1..=1, Command, "localprec(DIGITS)"),
    form("allocatemem", 0..=1, Command, "allocatemem(BYTES)"),
    form("sum", 3..=4, Value, "sum(k = FROM, TO, TERM)").binds(0, 2).mathematics(),
    form("prod", 3..=4, Value, "prod(k = FROM, TO, FACTOR)").binds(0, 2).mathematics(),
    form("suminf", 2..=2, Value, "suminf(k = FROM, TERM)").binds(0, 1).mathematics(),
    form("prodinf", 2..=2, Value, "prodinf(k = FROM, FACTOR)").binds(0, 1).mathematics(),
    form("sumdiv", 3..=3, Value, "sumdiv(n, d, TERM)").binds(1, 2).mathematics(),
    form("sumdivmult", 3..=3, Value, "sumdivmult(n, d, TERM)").binds(1, 2),
    form("solve", 3..=3, Value, "solve(x = FROM, TO, FUNCTION)").binds(0, 2).mathematics(),
    form("least", 2..=2, Value, "least(k = FROM, CONDITION)").binds(0, 1).mathematics(),
    form("vector", 1..=3, Value, "vector(LENGTH, i, ELEMENT)").binds(1, 2),
    form("vectorv", 1..=3, Value, "vectorv(LENGTH, i, ELEMENT)").binds(1, 2),
    form("vectorsmall", 1..=3, Value, "vectorsmall(LENGTH, i, ELEMENT)").binds(1, 2),
    form("matrix", 1..=5, Value, "matrix(ROWS, COLUMNS, i, j, ENTRY)"),
    form("self", 0..=0, Value, "self()"),
    form("select", 2..=3, Value, "select(x -> CONDITION, VECTOR)"),
    form("apply", 2..=2, Value, "apply(x -> VALUE, VECTOR)"),
    form("listput", 2..=3, Command, "listput(LIST, VALUE, INDEX)"),
    form("listinsert", 3..=3, Command, "listinsert(LIST, VALUE, INDEX)"),
    form("listpop", 1..=2, Command, "listpop(LIST, INDEX)"),
    form("listsort", 1..=2, Command, "listsort(LIST, FLAG)"),
    form("mapput", 3..=3, Command, "mapput(MAP, KEY, VALUE)"),
    form("mapdelete", 2..=2, Command, "mapdelete(MAP, KEY)"),
    form("forall", 2..=ANY, Value, "forall(x, y, STATEMENT)").mathematics(),
    form("exists", 2..=ANY, Value, "exists(x, y, STATEMENT)").mathematics(),
];

const fn form(
    name: &'static str,
    arguments: RangeInclusive<usize>,
    purpose: Purpose,
    usage: &'static str,
) -> Form {
    Form { name, arguments, purpose, usage, binds: None, is_mathematics: false }
}

impl Form {
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMS.iter().find(|form| form.name == name)
    }

    const fn binds(self, variable: usize, body: usize) -> Self {
        Self { binds: Some([variable, body]), ..self }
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
