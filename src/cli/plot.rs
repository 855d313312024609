//! Line plots as SVG.

use std::io;
use std::ops::Range;

use plotters::prelude::*;

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const SIZE: (u32, u32) = (760, 440);
/// The height of a row of the legend, which stands below the plot so that it hides no line.
const ROW: u32 = 20;

pub struct Series {
    pub name: String,
    /// The `(x, y)` to join, in order.
    pub points: Vec<(f64, f64)>,
    /// For each point, how far the band reaches above and below it. Empty for no band.
    pub errors: Vec<f64>,
}

impl Series {
    /// The finite points, each with its error.
    fn drawn(&self) -> impl Iterator<Item = (f64, f64, f64)> + Clone {
        let errors = self.errors.iter().copied().chain(std::iter::repeat(0.0));
        let points = self.points.iter().zip(errors).map(|(&(x, y), error)| (x, y, error));
        points.filter(|(x, y, error)| (x + y + error).is_finite())
    }
}

/// The text of an SVG file with one line for each series.
pub fn line_plot(title: &str, x: &str, y: &str, series: &[Series]) -> io::Result<String> {
    let mut svg = String::new();
    draw(&mut svg, title, (x, y), series).map_err(io::Error::other)?;
    Ok(svg)
}

fn draw(
    svg: &mut String,
    title: &str,
    (x_label, y_label): (&str, &str),
    all: &[Series],
) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    let size = (SIZE.0, SIZE.1 + ROW * all.len() as u32 + 8);
    let page = SVGBackend::with_string(svg, size).into_drawing_area();
    page.fill(&WHITE)?;
    let (plot, legend) = page.split_vertically(SIZE.1);
    let points = all.iter().flat_map(Series::drawn);
    let xs = extent(points.clone().map(|(x, ..)| x), 0.0);
    let ys = extent(points.flat_map(|(_, y, error)| [y - error, y + error]), 0.04);
    let mut chart = ChartBuilder::on(&plot)
        .caption(title, ("sans-serif", 22))
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(68)
        .build_cartesian_2d(xs, ys)?;
    (chart.configure_mesh().x_desc(x_label).y_desc(y_label))
        .label_style(("sans-serif", 16))
        .x_label_formatter(&tick)
        .y_label_formatter(&tick)
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .draw()?;
    for (at, (series, colour)) in all.iter().zip(COLOURS.iter().cycle()).enumerate() {
        if !series.errors.is_empty() {
            let mut band: Vec<_> = series.drawn().map(|(x, y, error)| (x, y - error)).collect();
            band.reverse();
            band.extend(series.drawn().map(|(x, y, error)| (x, y + error)));
            chart.draw_series([Polygon::new(band, colour.mix(0.18))])?;
        }
        // Earlier lines are wider, so one that a later line lies on still shows.
        let is_covered = all[at + 1..].iter().any(|later| later.points == series.points);
        let stroke = colour.stroke_width(if is_covered { 6 } else { 2 });
        chart.draw_series(LineSeries::new(series.drawn().map(|(x, y, _)| (x, y)), stroke))?;
        let row = (ROW * at as u32) as i32;
        legend.draw(&PathElement::new([(84, row + 7), (112, row + 7)], stroke))?;
        legend.draw(&Text::new(series.name.as_str(), (120, row), ("sans-serif", 16)))?;
    }
    page.present()
}

/// The range of the values, widened by a share of itself, and never empty.
fn extent(values: impl Iterator<Item = f64>, margin: f64) -> Range<f64> {
    let ends = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (low, high) = ends.unwrap_or((0.0, 1.0));
    let is_flat = high - low <= 1e-9 * high.abs();
    let margin = if is_flat { (high.abs() / 10.0).max(0.5) } else { (high - low) * margin };
    low - margin..high + margin
}

/// A tick's number, without the noise of rounding.
fn tick(value: &f64) -> String {
    let value: f64 = format!("{value:.9e}").parse().unwrap_or(*value);
    match value.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e6 => value.to_string(),
        _ => format!("{value:e}"),
    }
}
