//! The board of a game as an SVG picture.

use std::collections::BTreeMap;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Game, Position};
use crate::{Error, Result, Verified};

const MAX_SIZE: u64 = 10_000;
const MOST_DOTS: usize = 1_000_000;
/// With Grundy values, each cell needs a pixel of its own.
const MAX_GRUNDY_SIZE: u64 = 500;
/// Up to this size, a cell has room for the digits of its value.
const MAX_LABELLED_SIZE: u32 = 30;

/// The side of the board, in pixels.
const BOARD: u32 = 640;
const MARGIN: u32 = 25;
const AXIS: u32 = 70;
const TITLE: u32 = 65;
/// The width of the colour scale, with its labels.
const SCALE: u32 = 115;
const FONT: &str = "sans-serif";
const LOSING: RGBColor = RGBColor(214, 39, 40);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T = ()> = std::result::Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// The board of a game of two piles, with its losing positions marked. A game of one pile is drawn in rows.
#[derive(Clone, Debug)]
pub struct Board {
    title: String,
    /// The largest pile.
    size: u32,
    /// The largest number on an axis.
    side: u32,
    /// What the two axes show.
    axes: [&'static str; 2],
    losing: Vec<Position>,
    /// Each position with its Grundy value, if they were asked for.
    values: Vec<(Position, u32)>,
}

/// Each cell with its value. The far corner goes first, so that a table is filled once.
fn grundy_values(game: &dyn Game, size: u32) -> Result<Vec<(Position, u32)>> {
    let (mut table, cells) = (game.table(size), Position::all(game.piles(), size).collect::<Vec<_>>());
    cells.into_iter().rev().map(|cell| Ok((cell, table.at(game, cell)?))).collect()
}

impl Board {
    /// The board with piles up to `size`. With `grundy`, each cell is coloured by its Grundy value.
    ///
    /// # Errors
    /// If the game has three piles, or the board is too large to draw.
    pub fn new(game: &dyn Game, size: u64, grundy: bool) -> Result<Self> {
        let (most, kind) = if grundy { (MAX_GRUNDY_SIZE, " of Grundy values") } else { (MAX_SIZE, "") };
        if game.piles() > 2 {
            return Err(Error::domain("a board has one or two piles")
                .with_hint("the losing positions of three can be listed"));
        } else if size > most {
            return Err(Error::limit(format!("a plot{kind} is limited to piles of {most}")));
        }
        let size = size as u32;
        let losing = game.losing_positions(size)?;
        if losing.len() > MOST_DOTS {
            return Err(Error::limit(format!("a plot is limited to {MOST_DOTS} losing positions")));
        }
        let values = if grundy { grundy_values(game, size)? } else { Vec::new() };
        let (side, axes) = match game.piles() {
            2 => (size, ["first pile", "second pile"]),
            _ => (size.isqrt(), ["the pile, from the start of its row", "row"]),
        };
        Ok(Self { title: game.title(), size, side, axes, losing, values })
    }

    /// Whether the Grundy value is 0 just at the losing positions, and `check` accepts those for the size of the board.
    ///
    /// # Errors
    /// If `check` fails.
    pub fn verify<V: Into<Verified>>(
        &self,
        check: impl FnOnce(u32, &[Position]) -> Result<V>,
    ) -> Result<Verified> {
        let zeros = self.values.iter().rev().filter(|(_, value)| *value == 0).map(|(position, _)| position);
        Ok(check(self.size, &self.losing)?
            .into()
            .min((self.values.is_empty() || zeros.eq(&self.losing)).into()))
    }

    /// The picture.
    ///
    /// # Errors
    /// If the plotting library fails.
    pub fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        let cells =
            self.draw(&mut svg).map_err(|error| Error::domain(format!("cannot draw the board: {error}")))?;
        // Without this style, a viewer that smooths edges shows seams between the cells.
        let style = "<style>rect, path { shape-rendering: crispEdges }</style>\n";
        let top = svg.find("<circle").unwrap_or(0);
        svg.insert_str(top, &format!("{style}{cells}"));
        Ok(svg)
    }

    /// The column and the row of a position.
    fn cell(&self, position: Position) -> (u32, u32) {
        let in_rows = (position[0] % (self.side + 1), position[0] / (self.side + 1));
        position.get(1).map_or(in_rows, |&second| (position[0], second))
    }

    /// Each cell that has a Grundy value, with that.
    fn cells(&self) -> impl Iterator<Item = ((u32, u32), u32)> {
        self.values.iter().map(|&(position, value)| (self.cell(position), value))
    }

    /// Draws all that plotters can, and returns the elements that go under the dots.
    fn draw(&self, svg: &mut String) -> Drawn<String> {
        let side = BOARD + AXIS + 2 * MARGIN;
        let top_value = self.values.iter().map(|&(_, value)| value.max(1)).max();
        let width = side + top_value.map_or(0, |_| SCALE);
        let page = SVGBackend::with_string(svg, (width, side + TITLE - MARGIN)).into_drawing_area();
        page.fill(&WHITE)?;
        let (heading, body) = page.split_vertically(TITLE - MARGIN);
        let (left, right) = body.split_horizontally(side);

        let (start, end) = ((MARGIN + AXIS) as i32, (side - MARGIN) as i32);
        heading.draw(&Text::new(self.title.as_str(), (start, 22), (FONT, 26)))?;
        heading.draw(&Circle::new((end - 118, 34), 5, LOSING.filled()))?;
        heading.draw(&Text::new("losing position", (end - 106, 27), (FONT, 18)))?;
        self.draw_cells(&left, top_value.unwrap_or(1))?;
        top_value.map_or(Ok(()), |top| draw_scale(&right, top))?;
        page.present()?;
        let (left, bottom) = (MARGIN + AXIS, TITLE + BOARD);
        Ok(top_value
            .filter(|_| !self.is_labelled())
            .map_or_else(String::new, |top| self.paths(left, bottom, top)))
    }

    fn is_labelled(&self) -> bool {
        self.side <= MAX_LABELLED_SIZE && !self.values.is_empty()
    }

    /// The cells of a large board, as one path for each value. A rectangle for each cell takes ten times the space.
    fn paths(&self, left: u32, bottom: u32, top_value: u32) -> String {
        let mut paths = BTreeMap::<u32, (String, (i64, i64))>::new();
        for ((x, y), value) in self.cells() {
            // A cell is a stroke of length 1 and width 1, and each starts with a move from the end of the last.
            let (path, pen) = paths.entry(value).or_default();
            let (x, y) = (i64::from(x), i64::from(y));
            *path += &format!("m{} {}h1", x - pen.0, y - pen.1);
            *pen = (x + 1, y);
        }
        let scale = f64::from(BOARD) / f64::from(self.side + 1);
        let mut group = format!(
            "<g fill=\"none\" transform=\"translate({left} {bottom}) scale({scale:.6} -{scale:.6}) translate(0 0.5)\">\n"
        );
        for (value, (path, _)) in paths {
            let RGBColor(red, green, blue) = shade(value, top_value);
            group += &format!("<path stroke=\"#{red:02X}{green:02X}{blue:02X}\" d=\"{path}\"/>\n");
        }
        group + "</g>\n"
    }

    fn draw_cells(&self, area: &Area, top_value: u32) -> Drawn {
        let piles = || -0.5..f64::from(self.side) + 0.5;
        let mut chart = ChartBuilder::on(area)
            .margin(MARGIN)
            .x_label_area_size(AXIS)
            .y_label_area_size(AXIS)
            .build_cartesian_2d(piles(), piles())?;
        let labels = 11.min(self.side as usize + 1);
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(if self.values.is_empty() { 0.1 } else { 0.0 }))
            .x_labels(labels)
            .y_labels(labels)
            .x_label_formatter(&whole)
            .y_label_formatter(&whole)
            .x_desc(self.axes[0])
            .y_desc(self.axes[1])
            .label_style((FONT, 17))
            .draw()?;
        let labelled = if self.is_labelled() { self.cells().collect() } else { Vec::new() };
        chart.draw_series(labelled.iter().map(|&((x, y), value)| {
            let corners = [-0.5, 0.5].map(|edge| (f64::from(x) + edge, f64::from(y) + edge));
            Rectangle::new(corners, shade(value, top_value).filled())
        }))?;
        let radius = (BOARD * 2 / 5 / (self.side + 1)).clamp(1, 16);
        let dot = |(x, y): (u32, u32)| Circle::new((x.into(), y.into()), radius, LOSING.filled());
        chart.draw_series(self.losing.iter().rev().map(|&position| dot(self.cell(position))))?;
        let font = (FONT, (BOARD * 3 / 4 / (self.side + 1)).min(30)).into_font();
        let label = |&((x, y), value): &((u32, u32), u32)| {
            // The dots and the higher values are dark.
            let ink = if value == 0 || 2 * value > top_value { &WHITE } else { &BLACK };
            let style = font.color(ink).pos(Pos::new(HPos::Center, VPos::Center));
            Text::new(value.to_string(), (x.into(), y.into()), style)
        };
        chart.draw_series(labelled.iter().map(label)).map(drop)
    }
}

fn draw_scale(area: &Area, top_value: u32) -> Drawn {
    let mut chart = ChartBuilder::on(area)
        .margin_top(MARGIN)
        .margin_bottom(MARGIN + AXIS)
        .margin_right(MARGIN)
        .right_y_label_area_size(AXIS)
        .build_cartesian_2d(0.0..1.0, -0.5..f64::from(top_value) + 0.5)?;
    chart
        .configure_mesh()
        .disable_mesh()
        .y_labels(11.min(top_value as usize + 1))
        .y_label_formatter(&whole)
        .y_desc("Grundy value")
        .label_style((FONT, 17))
        .draw()?;
    let band = |value: u32| {
        let corners = [(0.0, f64::from(value) - 0.5), (1.0, f64::from(value) + 0.5)];
        Rectangle::new(corners, shade(value, top_value).filled())
    };
    chart.draw_series((0..=top_value).map(band)).map(drop)
}

/// Zero is the lightest, so that the dots on the losing positions stand out.
fn shade(value: u32, top_value: u32) -> RGBColor {
    ViridisRGB::get_color(1.0 - f64::from(value) / f64::from(top_value))
}

/// A tick between two cells has no label.
fn whole(tick: &f64) -> String {
    if tick.fract() == 0.0 { format!("{}", tick.abs()) } else { String::new() }
}
