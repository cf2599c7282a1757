//! The plot of a sweep: the first failure against the precision.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use zeckon::Int;
use zeckon::precision::Format;

use super::sweep::Unit;

const SIZE: (u32, u32) = (880, 560);
const FONT: &str = "sans-serif";
/// Half the width and half the height of a format's name, in pixels.
const LABEL: Pixel = (18, 9);
/// Blue, vermilion and green, which colour-blind readers can tell apart.
const CURVE: RGBColor = RGBColor(0, 114, 178);
const MARK: RGBColor = RGBColor(213, 94, 0);
const NEVER: RGBColor = RGBColor(0, 158, 115);
const GUIDE: RGBColor = RGBColor(130, 130, 130);
const GRID: RGBColor = RGBColor(228, 228, 228);

type Pixel = (i32, i32);

pub struct Plot<'a> {
    /// α or the formula, as the user wrote it.
    pub formula: &'a str,
    pub is_product: bool,
    /// Whether to draw the square root of the precision's range, which is about where an irrational slope fails.
    pub has_guide: bool,
    /// Whether the search had a greatest n.
    pub has_end: bool,
    pub unit: Unit,
    /// Each precision, ascending, with its first wrong n if it has one.
    pub points: Vec<(u32, Option<Int>)>,
    pub formats: Vec<(Format, Int)>,
}

impl Plot<'_> {
    pub fn svg(&self) -> Result<String, Box<dyn std::error::Error>> {
        let mut svg = String::new();
        self.draw(&SVGBackend::with_string(&mut svg, SIZE).into_drawing_area())?;
        Ok(svg)
    }

    /// The heights are logarithms on a linear axis, because n can be far past the range of `f64`.
    fn draw(
        &self,
        area: &DrawingArea<SVGBackend, plotters::coord::Shift>,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let (axis, guide_name, slope) = match self.unit {
            Unit::Bits => ("significand bits, p", "2^(p/2)", 2f64.log10() / 2.0),
            Unit::Digits => ("significand digits, p", "10^(p/2)", 0.5),
            Unit::Decimals => ("decimal places, d", "10^(d/2)", 0.5),
        };
        let place = |precision: u32, n: &Int| (f64::from(precision), n.log10());
        // The curve has a gap at each precision that is never wrong.
        let curves: Vec<Vec<_>> = (self.points.split(|(_, n)| n.is_none()))
            .map(|run| run.iter().filter_map(|(precision, n)| Some(place(*precision, n.as_ref()?))).collect())
            .collect();
        let never: Vec<f64> =
            self.points.iter().filter(|(_, n)| n.is_none()).map(|&(p, _)| f64::from(p)).collect();
        let marks: Vec<_> =
            self.formats.iter().map(|(format, n)| (place(format.digits(), n), format)).collect();
        let ends =
            [self.points.first(), self.points.last()].map(|end| end.map_or(0.0, |&(p, _)| f64::from(p)));
        let guide: Vec<_> = ends.iter().filter(|_| self.has_guide).map(|&end| (end, end * slope)).collect();
        let heights =
            curves.iter().flatten().chain(&guide).chain(marks.iter().map(|(at, _)| at)).map(|&(_, y)| y);
        let (xs, mut ys) = (padded(ends.into_iter(), 0.04), padded(heights, 0.08));
        let top = ys.end;
        ys.end += if never.is_empty() { 0.0 } else { (ys.end - ys.start) * 0.05 };

        area.fill(&WHITE)?;
        // plotters escapes markup, but XML has no way to write a control character.
        let formula = zeckon::text::start_of(self.formula.trim().chars(), 40);
        let title = match self.is_product {
            true => format!("Where floor(n·α) first goes wrong, for α = {formula}"),
            false => format!("Where {formula} first goes wrong"),
        };
        let mut chart = ChartBuilder::on(area)
            .caption(title, (FONT, 22))
            .margin(16)
            .x_label_area_size(50)
            .y_label_area_size(88)
            .build_cartesian_2d(xs, ys)?;
        let whole = |value: f64, label: String| {
            if (value - value.round()).abs() < 1e-6 { label } else { String::new() }
        };
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style((FONT, 16))
            .x_desc(axis)
            .y_desc("first wrong n")
            .x_label_formatter(&|&x| whole(x, format!("{:.0}", x.abs())))
            .y_label_formatter(&|&y| {
                whole(y, if y < top { format!("10{}", raised(y.round() as u32)) } else { String::new() })
            })
            .draw()?;

        let stroke = |style: ShapeStyle| move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style);
        if self.has_guide {
            chart
                .draw_series(LineSeries::new(guide.clone(), GUIDE))?
                .label(guide_name)
                .legend(stroke(GUIDE.into()));
        }
        for (index, curve) in curves.iter().filter(|curve| !curve.is_empty()).enumerate() {
            let dots = if self.points.len() <= 64 || curve.len() == 1 { 3 } else { 0 };
            let series = chart.draw_series(
                LineSeries::new(curve.clone(), CURVE.filled().stroke_width(2)).point_size(dots),
            )?;
            if index == 0 {
                series.label("first failure").legend(stroke(CURVE.stroke_width(2)));
            }
        }
        if !never.is_empty() {
            chart
                .draw_series(never.iter().map(|&x| TriangleMarker::new((x, top), 6, NEVER.filled())))?
                .label(if self.has_end { "none wrong in the range" } else { "none is ever wrong" })
                .legend(|(x, y)| TriangleMarker::new((x + 10, y), 6, NEVER.filled()));
        }
        if !marks.is_empty() {
            let pixels =
                |line: &Vec<(f64, f64)>| line.iter().map(|at| chart.backend_coord(at)).collect::<Vec<_>>();
            let mut taken: Vec<Pixel> =
                curves.iter().chain([&guide]).flat_map(|line| along(&pixels(line))).collect();
            taken.extend(marks.iter().map(|(at, _)| chart.backend_coord(at)));
            let (across, down) = chart.plotting_area().get_pixel_range();
            let is_inside = |(x, y): Pixel| across.contains(&x) && down.contains(&y);
            let mut labelled = Vec::new();
            for &(at, format) in &marks {
                let offset = free_offset(chart.backend_coord(&at), &mut taken, is_inside);
                let style = (FONT, 16).into_font().color(&MARK).pos(Pos::new(HPos::Center, VPos::Center));
                // The line to a name stops at the edge of its box.
                let share = (f64::from(LABEL.0) / f64::from(offset.0.abs()))
                    .min(f64::from(LABEL.1) / f64::from(offset.1.abs()));
                let end = [offset.0, offset.1].map(|length| (f64::from(length) * (1.0 - share)) as i32);
                labelled.push(
                    EmptyElement::at(at)
                        + PathElement::new([(0, 0), (end[0], end[1])], MARK)
                        + Circle::new((0, 0), 5, MARK.filled())
                        + Text::new(format.to_string(), offset, style),
                );
            }
            chart
                .draw_series(labelled)?
                .label("named formats")
                .legend(|(x, y)| Circle::new((x + 10, y), 5, MARK.filled()));
        }
        chart
            .configure_series_labels()
            .position(if never.is_empty() {
                SeriesLabelPosition::UpperLeft
            } else {
                SeriesLabelPosition::LowerRight
            })
            .label_font((FONT, 16))
            .background_style(WHITE.mix(0.85))
            .border_style(GRID)
            .draw()?;
        Ok(area.present()?)
    }
}

/// The pixels of a line through `corners`.
fn along(corners: &[Pixel]) -> Vec<Pixel> {
    let segment = |ends: &[Pixel]| {
        let ((x, y), (dx, dy)) = (ends[0], (ends[1].0 - ends[0].0, ends[1].1 - ends[0].1));
        let length = dx.abs().max(dy.abs()).max(1);
        (0..length).map(move |step| (x + dx * step / length, y + dy * step / length))
    };
    corners.windows(2).flat_map(segment).chain(corners.last().copied()).collect()
}

/// The nearest offset from `mark` at which a name is inside the chart and covers no `taken` pixel. It takes those pixels.
fn free_offset(mark: Pixel, taken: &mut Vec<Pixel>, is_inside: impl Fn(Pixel) -> bool) -> Pixel {
    let corners = |(dx, dy): Pixel| {
        [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
            .map(|(x, y)| (mark.0 + dx + x * LABEL.0, mark.1 + dy + y * LABEL.1))
    };
    let is_free = |&(dx, dy): &Pixel| {
        let is_clear =
            |&(x, y): &Pixel| (x - mark.0 - dx).abs() > LABEL.0 + 3 || (y - mark.1 - dy).abs() > LABEL.1 + 3;
        corners((dx, dy)).into_iter().all(&is_inside) && taken.iter().all(is_clear)
    };
    let directions = [(-1, -1), (0, -1), (1, 1), (0, 1), (1, -1), (-1, 1)];
    let mut offsets =
        (2..12).flat_map(|distance| directions.map(|(x, y)| (x * distance * 9, y * distance * 12)));
    let offset = offsets.find(is_free).unwrap_or((0, -24));
    taken.extend(
        along(&corners(offset)).into_iter().chain(along(&[mark, (mark.0 + offset.0, mark.1 + offset.1)])),
    );
    offset
}

/// An axis that holds the non-negative `values`, with a `share` of their spread to spare at each end.
fn padded(values: impl Iterator<Item = f64>, share: f64) -> std::ops::Range<f64> {
    let (low, high) = values.fold((f64::MAX, 0f64), |(low, high), value| (low.min(value), high.max(value)));
    let low = low.min(high);
    let spare = ((high - low) * share).max(1.0);
    (low - spare).max(0.0)..high + spare
}

fn raised(exponent: u32) -> String {
    exponent
        .to_string()
        .bytes()
        .filter_map(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0')))
        .collect()
}
