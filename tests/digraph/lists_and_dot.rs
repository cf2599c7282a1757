//! Edge lists and DOT, the two formats that are also written.

use fastrand::Rng;
use zeckon::digraph::{Digraph, Format, ReadOptions, parse_names, quote_name};
use zeckon::{ErrorKind, Setting};

use super::{graph, outline};
use crate::common;

#[test]
fn edge_lists_as_people_write_them() {
    for text in [
        "a b\nb c\nd",
        "\u{feff}a\tb\r\nb\tc\r\n\r\nd\r\n",
        "a,b\rb,c\rd,\r,\r",
        "sep=;\n\"a\";\"b\"\n\"b\";\"c\"\n\"d\";\"\"\n",
        "# title\n% title\n  a -> b; // why\nb→c # why\n\nd\n",
        "a->b->c\nd",
        "a b {}\nb\u{a0}c {'weight': 2}\nd",
    ] {
        assert_eq!(outline(&graph(text)), "a b c d | a>b b>c", "{text:?}");
    }
    assert_eq!(outline(&graph("01 1\n-1->C#\nf(x) é")), "01 1 -1 C# f(x) é | 01>1 -1>C# f(x)>é");
    assert_eq!(outline(&graph("graph strict\nfrom to")), "graph strict from to | graph>strict from>to");
}

#[test]
fn dot_as_graphviz_reads_it() {
    for (text, expected) in [
        ("/* c */ strict DiGraph G { a -> b -> c; d }", "a b c d | a>b b>c"),
        ("digraph{rankdir=LR node[shape=box,x=1;y=-.5][z=\"]\"]a:p:n->b:s[label=<<b>];</b>>]}", "a b | a>b"),
        ("digraph { a -> {b c b} -> d }", "a b c d | a>b a>c b>d c>d"),
        ("digraph { a, b -> subgraph s { c -> d { e } } }", "a b c d e | c>d a>c a>d a>e b>c b>d b>e"),
        ("digraph { subgraph s { a } x -> subgraph s { b } }", "a x b | x>a x>b"),
        ("digraph { { subgraph s { a } } x -> subgraph s { b } }", "a x b | x>b"),
        ("graph { a -- b; c -- c }", "a b c | a>b b>a c>c"),
        (
            "# 1\ndigraph { \"a\" + \"b\" -> \"c\\\nd\\\"\" // x\n<ab> -> -1.5 }",
            "ab cd\" -1.5 | ab>cd\" ab>-1.5",
        ),
    ] {
        assert_eq!(outline(&graph(text)), expected, "{text:?}");
    }
}

#[test]
fn bad_files_are_refused_with_the_cause_and_the_line() {
    for (text, line, cause) in [
        ("a b\r\n\r\na b 0.5", 3, "3 names"),
        ("a b\ra ->", 2, "one name on each side"),
        ("->", 1, "one name on each side"),
        ("a -> b, c", 1, "one name on each side"),
        ("a -> b -> c d", 1, "one name on each side"),
        ("# x\nSource,Target\na,b", 2, "column titles"),
        ("to from", 1, "column titles"),
        ("a<-b", 1, "neither a name"),
        ("a-->b", 1, "neither a name"),
        ("a: b", 1, "neither a name"),
        ("(1, 2)", 1, "one name or more"),
        ("a b\n\"c d\ne f", 2, "never closed"),
        ("\"a\"b", 1, "follows the closing quote"),
        ("a \u{1b}c", 1, "control character"),
        ("digraph {\na -- b }", 2, "not `--`"),
        ("graph {\na -> b }", 2, "not `->`"),
        ("digraph {\na -> b\n", 3, "expected `}`"),
        ("digraph G\na -> b", 2, "expected `{`"),
        ("digraph {\na -> ;}", 2, "expected a vertex"),
        ("digraph {\n\na-1 -> b }", 3, "not a DOT name"),
        ("digraph { node -> b }", 1, "expected `[`"),
        ("digraph {\n/* a\n}", 2, "never closed"),
        ("digraph {}\ndigraph {}", 2, "the end of the file"),
    ] {
        let error = text.parse::<Digraph>().unwrap_err();
        assert_eq!((error.kind(), error.line()), (ErrorKind::Syntax, Some(line)), "{text:?}: {error}");
        assert!(error.message().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn deep_and_explosive_dot_is_refused() {
    let side: String = (0..11_000).map(|vertex| format!("{vertex} ")).collect();
    for text in
        [format!("digraph {}", "{".repeat(1_000_000)), format!("digraph {{ {{{side}}} -> {{{side}}} }}")]
    {
        assert_eq!(text.parse::<Digraph>().unwrap_err().kind(), ErrorKind::Limit);
    }
}

const PIECES: [&str; 45] = [
    "\"",
    "\\",
    "\n",
    "\r",
    " ",
    ",",
    ";",
    "->",
    "-",
    ">",
    "<",
    "{",
    "}",
    "[",
    "]",
    "(",
    "=",
    ":",
    "+",
    "#",
    "%",
    "/",
    "*",
    "&",
    ".",
    "→",
    "é",
    "\u{feff}",
    "1",
    "a",
    "digraph",
    "graph",
    "subgraph",
    "sep=",
    "2",
    ".0",
    "```",
    "from",
    "to",
    "，",
    "\t",
    "#N/A",
    "arg(a).",
    "*vertices",
    "\u{a0}",
];

fn assert_reads_back(original: &Digraph) {
    for text in [original.to_string(), original.dot(&[""; 0]).unwrap().to_string()] {
        let copy = graph(&text);
        assert!(copy.vertices().eq(original.vertices()) && copy.arcs().eq(original.arcs()), "{text:?}");
    }
}

#[test]
fn any_name_reads_back() {
    assert_reads_back(&graph("from -> to"));
    assert_reads_back(&graph("\"a b\"\n\"\n#\n\" \"a b\"\n\"a\" \"a b\"\n"));
    let mut rng = Rng::with_seed(5);
    for _ in 0..common::cases(3000) {
        let name = |_| (0..rng.usize(1..4)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
        let names: Vec<String> = (0..4).map(name).collect();
        let mut graph = Digraph::new();
        for _ in 0..4 {
            let (from, to) = (&names[rng.usize(..4)], &names[rng.usize(..4)]);
            if rng.bool() { graph.add_arc(from, to) } else { graph.add_vertex(from) }.unwrap();
        }
        assert_reads_back(&graph);
        let quoted: Vec<_> = names.iter().map(|name| quote_name(name)).collect();
        assert_eq!(parse_names(&format!("{{{}}}", quoted.join(", "))).unwrap(), names);
    }
}

#[test]
fn damaged_files_are_read_or_refused_with_a_line() {
    let mut rng = Rng::with_seed(6);
    let samples = [
        "# c\na b\n\"c \"\"d\", a\ne -> f -> a\ng\n",
        "digraph G { node [a=b]; \"x\" + \"y\":p -> {b <c>} -> subgraph s { 1.5 } /* c */ }",
    ];
    for case in 0..common::cases(10_000) {
        let text = common::mutate(&mut rng, samples[case % 2], &PIECES);
        match text.parse() {
            Ok(graph) => assert_reads_back(&graph),
            Err(error) => assert!(error.line().is_some(), "{text:?}: {error}"),
        }
        assert!(parse_names(&text).err().is_none_or(|error| error.kind() == ErrorKind::Syntax));
    }
}

/// The arcs and the lone vertices, with `|` between them, and the warnings.
fn read(text: &str, change: impl FnOnce(&mut ReadOptions)) -> (String, String) {
    let mut options = ReadOptions::default();
    change(&mut options);
    let (graph, warnings) = options.read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    let lone = graph.vertices().filter(|&v| graph.arcs().all(|(from, to)| v != from && v != to));
    let parts: Vec<_> =
        graph.arcs().map(|(from, to)| format!("{from}>{to}")).chain(lone.map(String::from)).collect();
    (parts.join("|"), warnings.iter().map(ToString::to_string).collect())
}

#[track_caller]
fn assert_reads(cases: &[(&str, &str, &str)], change: fn(&mut ReadOptions)) {
    for &(text, expected, warning) in cases {
        let (found, warnings) = read(text, change);
        assert_eq!(found, expected, "{text:?}");
        assert!(
            warnings.contains(warning) && warnings.is_empty() == warning.is_empty(),
            "{text:?}: {warnings}"
        );
    }
}

/// Each text is refused for this cause, and read as it stands once its format is named.
#[track_caller]
fn assert_doubted(cases: &[(&str, &str, &str)], format: Format, change: fn(&mut ReadOptions)) {
    for &(text, expected, cause) in cases {
        let mut options = ReadOptions::default();
        change(&mut options);
        let error = options.read(text).expect_err(text);
        assert!(error.message().contains(cause) && error.line().is_some(), "{text:?}: {error}");
        let (found, warnings) = read(text, |named| (*named, named.format) = (options, Some(format)));
        assert!(found == expected && warnings.contains(cause), "{text:?}: {found}, {warnings}");
    }
}

#[test]
fn a_file_with_separators_is_csv() {
    let cases = [
        ("New York,Boston\nSalt Lake City,\n", "New York>Boston|Salt Lake City", ""),
        ("New York\tBoston\nLos Angeles\t\n", "New York>Boston|Los Angeles", ""),
        ("a,b\nNew York,\n", "a>b|New York", ""),
        ("Bob,Carol\u{a0}Smith\nCarol Smith,Dave", "Bob>Carol Smith|Carol Smith>Dave", ""),
        ("a,#tag\nb,%c\n", "a>#tag|b>%c", ""),
        ("a, b # why, \"not\nb,c,# why", "a>b|b>c", ""),
        ("Smith, J;Doe, K\nDoe, K;x\n", "Smith, J>Doe, K|Doe, K>x", ""),
        ("a,b\nb;x,c\nc,d", "a>b|b;x>c|c>d", ""),
        ("\" a\",5\" disk\n\"x,\ny\",b c", " a>5\" disk|x,\ny>b c", ""),
        ("a , \"b, c\"\n", "a>b, c", ""),
        (",a,b,\n,b,c,\n,,,", "a>b|b>c", ""),
        ("a,b,{'w': 1, 'c': 2}\nb,c,{}", "a>b|b>c", ""),
        ("R&amp;,b;\nb,\tc", "R&amp;>b|b>c", ""),
        ("a,b\n\t\"p,q\",a", "a>b|p,q>a", ""),
        ("a;b\nSmith, J;", "a>b|Smith, J", ""),
        ("a b;\nb c;\n", "a>b|b>c", ""),
        ("1\t2\n2 3\t\n\t3 4", "1>2|2>3|3>4", ""),
        ("a，b\nb， c\nNew York，a", "a>b|b>c|New York>a", ""),
        ("a,b\nb，c", "a>b|b>c", ""),
        ("Paris,FR\tRome,IT\n0,0\t0,1", "Paris,FR>Rome,IT|0,0>0,1", ""),
        ("a b #x, y\nb c", "a>b|b>c", ""),
        ("anne-marie bob\nwell-known", "anne-marie>bob|well-known", ""),
    ];
    assert_reads(&cases, |_| {});
    for text in ["1 2\t0.5", "a,b,3", "a: b, c", "[1, 2]"] {
        assert!(text.parse::<Digraph>().is_err(), "{text:?}");
    }
}

#[test]
fn a_list_with_two_readings_is_refused() {
    let cases = [
        ("New York,Boston\nLos Angeles\n", "New York>Boston|Los>Angeles", "one name or more"),
        ("New York,", "New>York", "one name or more"),
        ("a,b\nb;c\nc,d", "a>b|b>c|c>d", "one name or more"),
        ("a,Room #5", "a>Room #5", "one name or more"),
        ("Room #1,b", "Room #1>b", "one name or more"),
        ("Report,\na,b", "a>b|Report", "heading"),
        ("a,b\nTotal,", "a>b|Total", "sum"),
        ("Anna,#N/A\n#N/A,Bob", "Anna>#N/A|#N/A>Bob", "spreadsheet"),
        ("a,#WERT!", "a>#WERT!", "spreadsheet"),
        ("Report\nfrom,to\n", "from>to|Report", "column titles"),
        ("id_1,id_2\n0,1\n1,2", "id_1>id_2|0>1|1>2", "column titles"),
        ("```csv\na,b\n```", "a>b|```csv|```", "Markdown"),
        ("1 2\n2.0 3", "1>2|2.0>3", "one vertex or two"),
        ("1-2\n2-3", "1-2|2-3", "an arc or one name"),
        ("4\n2\n0 1\n1 2\n", "0>1|1>2|4", "may count"),
        ("3 2\n1 2\n2 3\n", "3>2|1>2|2>3", "may count"),
        ("4\n0 1\n1 2\n2 3", "0>1|1>2|2>3|4", "may count"),
    ];
    assert_doubted(&cases, Format::Edges, |_| {});
    let cases = [
        (",source,target\n0,a,b", "0>a", "no title"),
        ("id,from,to\n0,a,b", "0>a", "by these titles"),
        ("# mine\nu,v\na,b", "u>v|a>b", "the comment above"),
        ("target,source\na,b", "a>b", "by these titles"),
        ("4\n2\n0 1\n1 2\n", "0>1|1>2", "only 3"),
    ];
    assert_doubted(&cases, Format::Edges, |options| (options.header, options.skip_weights) = (true, true));
}

#[test]
fn the_delimiter_and_the_columns_can_be_named() {
    for (text, delimiter, columns, expected) in [
        ("1-2\n2 - 3\n4", "-", "", "1>2|2>3|4"),
        ("a b|c\nd e", "|", "", "a b>c|d e"),
        ("a,b\nb c;", "space", "", "a>b|b>c"),
        ("New York,Boston\nLos Angeles", ",", "", "New York>Boston|Los Angeles"),
        (",source,target\n0,a,b\n1,c,", "", "source,target", "a>b|c"),
        ("\tto\tfrom\n0\ta\tb", "", "From,To", "b>a"),
        (";a;b;0,5\n;b;c;1,5", "", "2,3", "a>b|b>c"),
        ("7 a b", "", "3,2", "b>a"),
        ("what,from,to\nitem #5,a,b\n50 %,b,c", "", "from,to", "a>b|b>c"),
    ] {
        let found = read(text, |options| {
            (options.delimiter, options.columns) = (delimiter.parse().ok(), columns.parse().ok())
        });
        assert_eq!(found, (expected.into(), String::new()), "{text:?}");
    }
    for (text, columns, cause) in
        [("from to\n1 a b", "from,to", "more cells"), ("a,b\nb,c", "2,3", "no line has two")]
    {
        let mut options = ReadOptions::default();
        options.columns = columns.parse().ok();
        assert!(options.read(text).unwrap_err().message().contains(cause), "{text:?}");
    }
}

#[test]
fn what_the_first_release_wrote_reads_back() {
    let cases = [
        ("a，b c\n", "a，b>c", ""),
        ("x，y\na b\n", "a>b|x，y", ""),
        ("a\u{200e} a\n", "a\u{200e}>a", ""),
        ("\"a, b\" \"c;\td\"\n\"#N/A\" e\n", "a, b>c;\td|#N/A>e", ""),
        ("0\n1\n2 1\n", "2>1|0", ""),
        (r#"digraph { "a\\b" -> "a\\\\b"; "\\\"" }"#, r#"a\b>a\\b|\""#, ""),
    ];
    assert_reads(&cases, |_| {});
}

#[test]
fn dot_names_are_those_of_graphviz() {
    let cases = [
        (r#"digraph { "a\b" -> "a\\b" }"#, r"a\b>a\\b", ""),
        ("digraph { a -> b [dir=forward, label=x→y] }", "a>b", ""),
        ("\u{feff}digraph { \"a→b\" }\u{a0}\n\u{1a}", "a→b", ""),
    ];
    assert_reads(&cases, |_| {});
    let cases = [
        ("digraph { a\u{a0}b -> c }", "a\u{a0}b>c", "U+00A0"),
        ("digraph { a→b }", "a→b", "U+2192"),
        ("digraph { “New York” -> b }", "York”>b|“New", "U+201C"),
        ("digraph { a -> b [dir=both] }", "a>b", "dir=both"),
        ("graph { edge [dir=forward] a -- b }", "a>b|b>a", "dir=forward"),
    ];
    assert_doubted(&cases, Format::Dot, |_| {});
}

#[test]
fn weights_are_skipped_on_request() {
    assert_eq!(
        "a b\nb c 2".parse::<Digraph>().unwrap_err().settings(),
        [Setting::SkipWeights, Setting::Columns]
    );
    let cases = [
        ("a b 0.5 x\nb -> c 2\nd", "a>b|b>c|d", ""),
        ("a,b,1\nc,,2\n", "a>b|c", ""),
        ("a;b;0,5\nb;c;1,5", "a>b|b>c", ""),
        ("1 2\t0.5", "1>2", ""),
    ];
    assert_reads(&cases, |options| options.skip_weights = true);
}

#[test]
fn titles_and_counts_can_be_skipped() {
    let cases = [
        ("3\n2\n 0 1\n 1 2\n", "0>1|1>2", ""),
        ("# note\nid_1 id_2\n1 2", "1>2", ""),
        ("sep=;\nVon;Nach\na;b", "a>b", ""),
    ];
    assert_reads(&cases, |options| options.header = true);
}

#[test]
fn a_list_that_says_it_is_undirected_must_be_read_so() {
    for text in ["# Undirected graph: x.txt\n# Nodes: 2 Edges: 1\n1\t2\n", "% sym unweighted\n1 2\n"] {
        assert_eq!(text.parse::<Digraph>().unwrap_err().settings()[0], Setting::Undirected);
        assert_reads(&[(text, "1>2|2>1", "")], |options| options.undirected = true);
        assert_reads(&[(&format!("{text}2 1\n"), "1>2|2>1", "")], |_| {});
    }
    assert_reads(&[("a b\nb b", "b>a|b>b", "")], |options| options.reverse = true);
}
