//! The grammar of DOT. Attributes and ports only say how to draw, so they are checked and dropped.

use std::borrow::Cow;
use std::collections::HashMap;

use indexmap::IndexSet;

use super::lexer::{Keyword, Token, next_token};
use crate::digraph::format::cursor::Cursor;
use crate::digraph::{Digraph, Vertex};
use crate::error::quote;
use crate::text::is_blank;
use crate::{Error, Result, Setting};

/// How deep subgraphs may nest. The reader recurses once for each.
const MAX_NESTING: usize = 100;

/// `undirected` says that the caller will add the reverse of every arc.
pub(in crate::digraph) fn read(text: &str, undirected: bool, doubts: &mut Vec<Error>) -> Result<Digraph> {
    let mut cursor = Cursor::new(text);
    cursor.take_while(is_blank);
    let mut reader = Reader {
        cursor,
        token: Token::End,
        token_start: cursor,
        graph: Digraph::new(),
        directed: true,
        subgraphs: Vec::new(),
        named: HashMap::new(),
        open: Vec::new(),
        doubt: None,
        undirected,
    };
    reader.file().map_err(|error| reader.token_start.locate(error))?;
    doubts.extend(reader.doubt);
    unescape_backslashes(&mut reader.graph);
    Ok(reader.graph)
}

/// Graphviz draws `\\` as one backslash, and we write a backslash so. But it also keeps `"a\b"` apart from
/// `"a\\b"`, so the names stay as they are written if unescaping would merge two vertices.
fn unescape_backslashes(graph: &mut Digraph) {
    if graph.vertices().any(|name| name.contains(r"\\")) {
        let names: IndexSet<_, _> = graph.vertices().map(|name| name.replace(r"\\", r"\").into()).collect();
        if names.len() == graph.vertex_count() {
            graph.names = names;
        }
    }
}

/// One side of an edge operator.
enum Side {
    List(Vec<Vertex>),
    Subgraph(usize),
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    /// The first token that the grammar has not taken.
    token: Token<'a>,
    token_start: Cursor<'a>,
    graph: Digraph,
    directed: bool,
    /// The vertices of each subgraph.
    subgraphs: Vec<IndexSet<Vertex>>,
    /// A subgraph with the parent and the name of an earlier one continues it.
    named: HashMap<(Option<usize>, Cow<'a, str>), usize>,
    /// The subgraphs that enclose this place, outermost first.
    open: Vec<usize>,
    /// The first place at which the graph that is drawn differs from the one that the text seems to give.
    doubt: Option<Error>,
    undirected: bool,
}

impl<'a> Reader<'a> {
    fn file(&mut self) -> Result<()> {
        self.advance()?;
        self.eat_token(&Token::Keyword(Keyword::Strict))?;
        self.directed = self.eat_token(&Token::Keyword(Keyword::Digraph))?;
        if !self.directed && !self.eat_token(&Token::Keyword(Keyword::Graph))? {
            return Err(self.expected("`digraph` or `graph`"));
        }
        self.optional_name()?;
        self.block()?;
        self.eat(";")?;
        if !self.token_start.rest.chars().all(is_blank) {
            return Err(self.expected("the end of the file").with_hint("a file holds one graph"));
        }
        Ok(())
    }

    fn block(&mut self) -> Result<()> {
        self.require("{")?;
        while !self.eat("}")? {
            if self.token == Token::End {
                return Err(self.expected("`}`"));
            } else if !self.eat(";")? {
                self.statement()?;
            }
        }
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        if let Token::Keyword(Keyword::Graph | Keyword::Node | Keyword::Edge) = self.token {
            self.advance()?;
            if self.token != Token::Mark("[") {
                return Err(self
                    .expected("`[`")
                    .with_hint("a vertex called graph, node or edge needs quotes"));
            }
            return self.attributes();
        }
        let first = match self.optional_name()? {
            Some(_) if self.eat("=")? => return self.name().map(drop),
            name => self.side(name)?,
        };
        let mut sides = vec![first];
        while self.edge_operator()? {
            let name = self.optional_name()?;
            sides.push(self.side(name)?);
        }
        sides.windows(2).try_for_each(|pair| self.join(&pair[0], &pair[1]))?;
        self.attributes()
    }

    fn edge_operator(&mut self) -> Result<bool> {
        let (kind, right, wrong) =
            if self.directed { ("digraph", "->", "--") } else { ("graph", "--", "->") };
        if self.token == Token::Mark(wrong) {
            return Err(Error::syntax(format!("a {kind} joins its vertices with `{right}`, not `{wrong}`")));
        }
        self.eat(right)
    }

    /// A list of vertices that starts with `name` or, without one, a subgraph.
    fn side(&mut self, name: Option<Cow<'a, str>>) -> Result<Side> {
        let Some(name) = name else { return self.subgraph().map(Side::Subgraph) };
        let mut list = vec![self.vertex(&name)?];
        while self.eat(",")? {
            let name = self.name()?;
            list.push(self.vertex(&name)?);
        }
        Ok(Side::List(list))
    }

    fn vertex(&mut self, name: &str) -> Result<Vertex> {
        let vertex = self.graph.insert(name)?;
        for &subgraph in &self.open {
            self.subgraphs[subgraph].insert(vertex);
        }
        while self.eat(":")? {
            self.name()?;
        }
        Ok(vertex)
    }

    fn subgraph(&mut self) -> Result<usize> {
        let name = match self.token {
            Token::Keyword(Keyword::Subgraph) => self.advance().and_then(|_| self.optional_name())?,
            Token::Mark("{") => None,
            _ => return Err(self.expected("a vertex or a subgraph")),
        };
        if self.open.len() == MAX_NESTING {
            return Err(Error::limit(format!("subgraphs nest deeper than the limit of {MAX_NESTING}")));
        }
        let (parent, fresh) = (self.open.last().copied(), self.subgraphs.len());
        let subgraph = name.map_or(fresh, |name| *self.named.entry((parent, name)).or_insert(fresh));
        if subgraph == fresh {
            self.subgraphs.push(IndexSet::new());
        }
        self.open.push(subgraph);
        self.block()?;
        self.open.pop();
        Ok(subgraph)
    }

    /// Adds an arc from each vertex of one side to each of the other, and back if the graph is undirected.
    fn join(&mut self, tails: &Side, heads: &Side) -> Result<()> {
        let size = |side: &Side| match side {
            Side::List(list) => list.len(),
            Side::Subgraph(subgraph) => self.subgraphs[*subgraph].len(),
        };
        let member = |side: &Side, place: usize| match side {
            Side::List(list) => list[place],
            Side::Subgraph(subgraph) => self.subgraphs[*subgraph][place],
        };
        let (rows, columns) = (size(tails), size(heads));
        let arcs = rows as f64 * columns as f64 * if self.directed { 1.0 } else { 2.0 };
        Digraph::check_size(0.0, self.graph.arc_count() as f64 + arcs)?;
        for pair in 0..rows * columns {
            let (tail, head) = (member(tails, pair / columns), member(heads, pair % columns));
            self.graph.join(tail, head, !self.directed)?;
        }
        Ok(())
    }

    fn attributes(&mut self) -> Result<()> {
        while self.eat("[")? {
            while !self.eat("]")? {
                let (start, name) = (self.token_start, self.optional_name()?);
                let name = name.ok_or_else(|| self.expected("an attribute or `]`"))?;
                self.require("=")?;
                // The value of an attribute names no vertex.
                let earlier = self.doubt.take();
                let value = self.name()?;
                self.doubt = earlier;
                if name == "dir"
                    && value != if self.directed { "forward" } else { "none" }
                    && !self.undirected
                {
                    let doubt = Error::syntax(format!(
                        "dir={} draws the arrows otherwise than the edges are written",
                        crate::text::printable(&value)
                    ));
                    self.doubt.get_or_insert_with(|| {
                        start.locate(
                            doubt.with_hint("write each arc as a -> b").with_setting(Setting::Undirected),
                        )
                    });
                }
                while self.eat(",")? || self.eat(";")? {}
            }
        }
        Ok(())
    }

    fn name(&mut self) -> Result<Cow<'a, str>> {
        self.optional_name()?.ok_or_else(|| self.expected("a name"))
    }

    fn optional_name(&mut self) -> Result<Option<Cow<'a, str>>> {
        let Token::Name(name) = &mut self.token else { return Ok(None) };
        let name = std::mem::take(name);
        if self.doubt.is_none()
            && !self.token_start.rest.starts_with(['"', '<'])
            && let Some(mark) = name.chars().find(|&c| is_blank(c) || "→←↔⇒⟶—–“”„‘’«»，；".contains(c))
        {
            let cause = format!(
                "U+{:04X} would be part of the name {}, as in Graphviz",
                u32::from(mark),
                quote(&name)
            );
            let doubt = Error::syntax(cause)
                .with_hint("only a plain space or `->` separates names, and only straight quotes join words");
            self.doubt = Some(self.token_start.locate(doubt));
        }
        self.advance().map(|_| Some(name))
    }

    fn require(&mut self, mark: &'static str) -> Result<()> {
        if self.eat(mark)? { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn eat(&mut self, mark: &'static str) -> Result<bool> {
        self.eat_token(&Token::Mark(mark))
    }

    fn eat_token(&mut self, token: &Token) -> Result<bool> {
        if self.token == *token { self.advance().map(|_| true) } else { Ok(false) }
    }

    /// Takes the waiting token.
    fn advance(&mut self) -> Result<Token<'a>> {
        let next;
        (next, self.token_start) = next_token(&mut self.cursor)?;
        Ok(std::mem::replace(&mut self.token, next))
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.token_start.rest.split(is_blank).next() {
            Some("") | None => "the end of the file".to_owned(),
            Some(word) => quote(word),
        };
        Error::syntax(format!("expected {what}, but found {found}"))
    }
}
