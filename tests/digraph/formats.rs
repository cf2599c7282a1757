//! The formats that are read by name or by extension.

use std::path::Path;

use fastrand::Rng;
use zeckon::digraph::{Digraph, Format, ReadOptions};
use zeckon::{Error, ErrorKind, Setting};

use super::{graph, outline};
use crate::common;

fn read(format: &str, text: &str) -> Result<(Digraph, Vec<Error>), Error> {
    let mut options = ReadOptions::default();
    options.format = Some(format.parse().unwrap());
    options.read(text)
}

const GRAPHML: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="urn:y">
  <graph edgedefault="directed">
    <edge source="a" target="b&amp;"/>
    <node id="a"><data key="k"><node id="drawing"/></data><y:node id="other"/></node>
    <node id="b&amp;">
      <graph edgedefault="undirected"><node id="c"/><node id="d"/><edge source="c" target="d"/></graph>
    </node>
    <edge source="a" target="c" directed="false"/>
  </graph>
</graphml>
"#;

/// A format, a file, and its graph.
const SAMPLES: [(&str, &str, &str); 12] = [
    ("tgf", "1 Alice\n2 Bob B\n3\n#\n1 2 knows well\n", "1 2 3 | 1>2"),
    ("dimacs", "c note\np edge 3 1\nn 1 7\ne 1 2\n", "1 2 3 | 1>2 2>1"),
    ("dimacs", "p sp 3 2\nc note\na 1 2 -5\na 3 3 1\n", "1 2 3 | 1>2 3>3"),
    ("dimacs", "c PACE\np ds 3 1\n3 1\n", "1 2 3 | 3>1 1>3"),
    (
        "mtx",
        "%%MatrixMarket matrix coordinate pattern symmetric\n% c\n3 3 2\n2 1\n2 2\n",
        "1 2 3 | 2>1 1>2 2>2",
    ),
    (
        "mtx",
        "%%MatrixMarket MATRIX Coordinate Real General\n2 2 2\n1 2 1e-400\n2 2 -1.5D+2\n",
        "1 2 | 1>2 2>2",
    ),
    ("mtx", "%%MatrixMarket matrix array integer general\n2 2\n0\n7\n0\n0\n", "1 2 | 2>1"),
    ("mtx", "%%MatrixMarket matrix array real skew-symmetric\n3 3\n0.0\n2\n-0\n", "1 2 3 | 3>1 1>3"),
    ("mtx", "%%MatrixMarket matrix array complex hermitian\n2 2\n0 0\n0 1\n1 0\n", "1 2 | 2>1 1>2 2>2"),
    ("iccma", "# note\np af 4\n1 2\n# note\n2 3\n", "1 2 3 4 | 1>2 2>3"),
    (
        "apx",
        "% note\natt(a, f(b, 1)).\narg(a). arg( f(b,1) ) .\n%* arg(x).\n *% arg(\"c. \\\"\").\n",
        "a f(b,1) c. \" | a>f(b,1)",
    ),
    ("graphml", GRAPHML, "a b& c d | a>b& c>d d>c a>c c>a"),
];

#[test]
fn each_format_is_read_by_its_own_rules() {
    for (format, text, expected) in SAMPLES {
        for text in [text.to_owned(), format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))] {
            let (graph, warnings) = read(format, &text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
            assert_eq!((outline(&graph), warnings.len()), (expected.to_owned(), 0), "{text:?}");
        }
    }
}

#[test]
fn no_format_is_taken_for_an_edge_list() {
    for (format, text, _) in SAMPLES {
        for (header, skip_weights) in [(false, false), (true, true)] {
            let mut options = ReadOptions::default();
            (options.header, options.skip_weights) = (header, skip_weights);
            assert_eq!(
                options.read(text).unwrap_err().settings(),
                [Setting::GraphFormat(format)],
                "{text:?}"
            );
        }
    }
    assert!("*Vertices 2\n*Arcs\n1 2".parse::<Digraph>().unwrap_err().message().contains("Pajek"));
    assert_eq!(read("dimacs", "digraph { a }").unwrap_err().settings(), [Setting::GraphFormat("dot")]);
}

#[test]
fn a_lone_hash_may_still_be_a_comment() {
    assert_eq!(outline(&graph("a b\n#\nc d")), "a b c d | a>b c>d");
    let cycle = "a b\nb c\nc a\n#\na c";
    assert_eq!(
        cycle.parse::<Digraph>().unwrap_err().settings(),
        [Setting::GraphFormat("tgf"), Setting::AsWritten("edges")]
    );
    assert_eq!(read("edges", cycle).unwrap().0.arc_count(), 4);
    assert_eq!(
        read("edges", SAMPLES[0].1.replace(" B\n", "\n").trim_end_matches(" knows well\n"))
            .unwrap()
            .0
            .arc_count(),
        3
    );
}

#[test]
fn extensions_choose_a_format() {
    let names = ["a.TGF", "a.col", "a.clq", "a.gr", "a.mtx", "a.af", "a.apx", "a.graphml", "a.dot", "tgf"];
    let formats = names.map(|name| Format::of_path(Path::new(name)).map_or("-", Format::name));
    assert_eq!(formats.join(" "), "tgf dimacs dimacs dimacs mtx iccma apx graphml - -");
}

#[test]
fn faults_are_named_with_their_line() {
    let matrix = |rest: &str| format!("%%MatrixMarket matrix coordinate real general\n{rest}");
    let xml = |inside: &str| format!("<graphml>\n<graph><node id='a'/>\n{inside}</graph></graphml>");
    for (format, text, line, cause) in [
        ("tgf", "1\n#\n1 2".into(), 3, "not declared"),
        ("tgf", "1 a\n1 b".into(), 2, "twice"),
        ("dimacs", "e 1 2".into(), 1, "p edge"),
        ("dimacs", "p cnf 2 1\n1 2 0".into(), 1, "not given as a plain graph"),
        ("dimacs", "p edge 2 1\ne 0 1".into(), 2, "from 1 to 2"),
        ("dimacs", "p edge 2 1\ne 1".into(), 2, "found nothing"),
        ("mtx", matrix("2 3 0"), 2, "square"),
        ("mtx", matrix("2 2 2\n1 1 1"), 2, "2 entries are declared"),
        ("mtx", matrix("2 2 1\n1 1 x"), 3, "a number"),
        ("iccma", "p aba 2".into(), 1, "p af"),
        ("iccma", "p af 2\n1 2 1".into(), 2, "end of the line"),
        ("apx", "arg(a).\natt(a,b).".into(), 2, "not declared"),
        ("apx", "arg(a).\nsupport(a,a).".into(), 2, "expected"),
        ("graphml", xml("<edge source='a' target='a'/>"), 3, "edgedefault"),
        ("graphml", xml("<hyperedge/>"), 3, "hyperedge"),
        ("graphml", xml("<node>"), 3, "well-formed"),
        ("graphml", xml("</graph><graph>"), 1, "more than one"),
        ("dot", "a -> b".into(), 1, "`digraph`"),
    ] {
        let text: String = text;
        let error = read(format, &text).unwrap_err();
        assert!(error.line() == Some(line) && error.message().contains(cause), "{text:?}: {error}");
    }
    for (format, text, warning) in [
        ("dimacs", "p edge 3 3\ne 1 2".into(), "3 edges are declared"),
        ("mtx", matrix("2 2 1\n1 2 0.0"), "zero"),
        ("tgf", "1 2\n2 3".into(), "no arcs"),
    ] {
        assert!(read(format, &text).unwrap().1[0].message().contains(warning), "{text:?}");
    }
}

#[test]
fn huge_counts_and_deep_nesting_are_refused() {
    for (format, text) in [
        ("iccma", "p af 99999999999999999999999".into()),
        ("dimacs", "p edge 90000000 0".into()),
        ("graphml", format!("<graphml>{}", "<a>".repeat(1_000_000))),
        ("graphml", format!("<graphml>{}", "<a b='/>'>/>".repeat(1_000_000))),
    ] {
        assert_eq!(read(format, &text).unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn damaged_files_are_read_or_refused_with_a_line() {
    let pieces =
        ["\"", "\\", "\n", " ", ",", "(", ")", ".", "%", "*", "#", "<", ">", "/", "0", "9", "-", "é", "p"];
    let mut rng = Rng::with_seed(7);
    for case in 0..common::cases(6000) {
        let (format, text, _) = SAMPLES[case % SAMPLES.len()];
        let text = common::mutate(&mut rng, text, &pieces);
        assert!(read(format, &text).err().is_none_or(|error| error.line().is_some()), "{text:?}");
    }
}
