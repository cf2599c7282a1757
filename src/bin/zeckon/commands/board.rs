//! The board of a game as an SVG picture.

use std::collections::BTreeMap;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use zeckon::games::{Game, Position};

use crate::failure::{Failure, Result};
use crate::input::Arg;
use crate::session::Session;

#[derive(clap::Args)]
#[group(id = "board")]
pub struct Args {
    /// The largest pile
    #[arg(long, alias = "to", value_name = "N", default_value = "60", allow_hyphen_values = true)]
    size: Arg,

    /// Colour each cell by its Grundy value, and print the values up to size 30
    #[arg(long)]
    grundy: bool,
}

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

struct Board {
    title: String,
    size: u32,
    /// What the two axes show.
    axes: [&'static str; 2],
    losing: Vec<(u32, u32)>,
    /// Each cell with its Grundy value, if they were asked for.
    values: Vec<((u32, u32), u32)>,
}

/// Draws a game of two piles. One pile is drawn in rows. `verify` checks a list of losing positions.
pub fn plot(
    game: &dyn Game,
    args: &Args,
    session: &mut Session,
    verify: impl Fn(u32, &[Position]) -> zeckon::Result<bool>,
) -> Result {
    let size = session.count("--size", &args.size)?;
    let (most, kind) = if args.grundy { (MAX_GRUNDY_SIZE, " of Grundy values") } else { (MAX_SIZE, "") };
    if game.piles() > 2 {
        return Err(Failure::usage("a board has one or two piles")
            .hint("`rules losing` lists the losing positions of three"));
    } else if size > most {
        return Err(Failure::limit(format_args!("--size: a plot{kind} is limited to piles of {most}")));
    }
    let size = size as u32;
    let losing = game.losing_positions(size)?;
    if losing.len() > MOST_DOTS {
        return Err(Failure::limit(format_args!(
            "--size: a plot is limited to {MOST_DOTS} losing positions"
        )));
    }
    let values = if args.grundy { grundy_values(game, size)? } else { Vec::new() };
    let zeros = values.iter().rev().filter(|(_, value)| *value == 0).map(|&(cell, _)| cell);
    session.verify(|| Ok(!args.grundy || zeros.eq(losing.iter().copied())))?;
    session.verify(|| verify(size, &losing))?;

    let (side, axes) = if game.piles() == 2 {
        (size, ["first pile", "second pile"])
    } else {
        (size.isqrt(), ["the pile, from the start of its row", "row"])
    };
    let cell = |position: Position| {
        position
            .get(1)
            .map_or((position[0] % (side + 1), position[0] / (side + 1)), |&second| (position[0], second))
    };
    let (losing, values) = (
        losing.into_iter().rev().map(cell).collect(),
        values.into_iter().map(|(position, value)| (cell(position), value)).collect(),
    );
    let svg = Board { title: game.title(), size: side, axes, losing, values }.svg();
    session.value(
        svg.map_err(|error| Failure::usage(format_args!("cannot draw the board: {error}")))?.trim_end(),
    )
}

/// Each cell with its value. The far corner goes first, so that a table is filled once.
fn grundy_values(game: &dyn Game, size: u32) -> zeckon::Result<Vec<(Position, u32)>> {
    let (mut table, cells) = (game.table(size), Position::all(game.piles(), size).collect::<Vec<_>>());
    cells.into_iter().rev().map(|cell| Ok((cell, table.at(game, cell)?))).collect()
}

impl Board {
    fn svg(&self) -> Drawn<String> {
        let mut svg = String::new();
        let cells = self.draw(&mut svg)?;
        // Without this style, a viewer that smooths edges shows seams between the cells.
        let style = "<style>rect, path { shape-rendering: crispEdges }</style>\n";
        let top = svg.find("<circle").unwrap_or(0);
        svg.insert_str(top, &format!("{style}{cells}"));
        Ok(svg)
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
        self.size <= MAX_LABELLED_SIZE && !self.values.is_empty()
    }

    /// The cells of a large board, as one path for each value. A rectangle for each cell takes ten times the space.
    fn paths(&self, left: u32, bottom: u32, top_value: u32) -> String {
        let mut paths = BTreeMap::<u32, (String, (i64, i64))>::new();
        for &((x, y), value) in &self.values {
            // A cell is a stroke of length 1 and width 1, and each starts with a move from the end of the last.
            let (path, pen) = paths.entry(value).or_default();
            let (x, y) = (i64::from(x), i64::from(y));
            *path += &format!("m{} {}h1", x - pen.0, y - pen.1);
            *pen = (x + 1, y);
        }
        let scale = f64::from(BOARD) / f64::from(self.size + 1);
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
        let piles = || -0.5..f64::from(self.size) + 0.5;
        let mut chart = ChartBuilder::on(area)
            .margin(MARGIN)
            .x_label_area_size(AXIS)
            .y_label_area_size(AXIS)
            .build_cartesian_2d(piles(), piles())?;
        let labels = 11.min(self.size as usize + 1);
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
        let labelled = if self.is_labelled() { &self.values[..] } else { &[] };
        chart.draw_series(labelled.iter().map(|&((x, y), value)| {
            let corners = [-0.5, 0.5].map(|edge| (f64::from(x) + edge, f64::from(y) + edge));
            Rectangle::new(corners, shade(value, top_value).filled())
        }))?;
        let radius = (BOARD * 2 / 5 / (self.size + 1)).clamp(1, 16);
        let dot = |&(x, y): &(u32, u32)| Circle::new((x.into(), y.into()), radius, LOSING.filled());
        chart.draw_series(self.losing.iter().map(dot))?;
        let font = (FONT, (BOARD * 3 / 4 / (self.size + 1)).min(30)).into_font();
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
