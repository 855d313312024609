//! SVG elements, added from the top down.

use std::fmt::{self, Display, Write};

use super::Picture;
use super::text::{Block, CELL, Color, LINE, Run, Style, visible};

pub const MARGIN: usize = 20;
/// The cells of a line that spans the picture.
pub const FULL_LINE: usize = 120;
/// The rows of one list that are drawn.
pub const MOST_ROWS: usize = 1000;
/// Between the edge of a box and its text.
pub const PAD: (usize, usize) = (8, 3);

/// The colours of a box and of the lines that lead to it.
#[derive(Clone, Copy)]
pub struct Tone {
    pub fill: Color,
    pub edge: Color,
    pub is_dashed: bool,
}

impl Tone {
    pub const GREY: Tone = Tone::new("#f8fafc", "#6b7a90");
    pub const BLUE: Tone = Tone::new("#eff6ff", "#2563eb");
    pub const GREEN: Tone = Tone::new("#f0fdf4", "#15803d");
    pub const PURPLE: Tone = Tone::new("#faf5ff", "#7e22ce");
    pub const AMBER: Tone = Tone::new("#fffbeb", "#b45309");
    pub const RED: Tone = Tone::new("#fef2f2", "#b91c1c");

    const fn new(fill: Color, edge: Color) -> Tone {
        Tone { fill, edge, is_dashed: false }
    }

    pub const fn dashed(self) -> Tone {
        Tone { is_dashed: true, ..self }
    }

    fn stroke(self) -> String {
        let dashes = if self.is_dashed { " stroke-dasharray=\"4 3\"" } else { "" };
        format!("stroke=\"{}\"{dashes}", self.edge)
    }
}

pub struct Canvas {
    title: String,
    body: String,
    right: usize,
    /// Where the next thing goes.
    pub y: usize,
}

impl Canvas {
    pub fn titled(title: &str) -> Canvas {
        let mut canvas = Canvas { title: visible(title), body: String::new(), right: 0, y: MARGIN };
        canvas.say(title, Style::BOLD);
        canvas
    }

    /// A paragraph at the left margin.
    pub fn say(&mut self, sentence: &str, style: Style) {
        let block = Block::sentence(sentence, FULL_LINE, style);
        self.text((MARGIN, self.y), &block);
        self.y += block.height();
    }

    pub fn heading(&mut self, heading: &str) {
        self.y += LINE * 3 / 4;
        self.say(heading, Style::BOLD);
        self.y += 4;
    }

    /// Says how many of a list of `count` rows were not drawn.
    pub fn elide(&mut self, count: usize, most: usize) {
        if count > most {
            self.say(&format!("… and {} more, not drawn", count - most), Style::FAINT);
        }
    }

    pub fn text(&mut self, (left, top): (usize, usize), block: &Block) {
        for (line, y) in block.lines.iter().zip((top..).step_by(LINE)) {
            for run in line {
                if let Some(chip) = run.style.chip {
                    let (x, width) = (left + CELL * run.column, CELL * run.cells);
                    self.bar((x - 1, y + 2), (width + 2, LINE - 3), chip);
                }
            }
            line.iter().for_each(|run| self.run((left, y), run));
        }
    }

    /// The run is fitted to its cells, whatever font the viewer has.
    fn run(&mut self, (left, top): (usize, usize), Run { column, cells, text, style }: &Run) {
        let (x, y, width) = (left + CELL * column, top + LINE - 5, CELL * cells);
        self.right = self.right.max(x + width);
        if text != " " {
            let weight = if style.is_bold { " font-weight=\"bold\"" } else { "" };
            let fit = if text.is_ascii() { "" } else { " lengthAdjust=\"spacingAndGlyphs\"" };
            self.add(format_args!(
                "<text x=\"{x}\" y=\"{y}\" textLength=\"{width}\"{fit} fill=\"{}\"{weight} \
                 xml:space=\"preserve\">{}</text>",
                style.ink,
                Escaped(text)
            ));
        }
    }

    pub fn frame(&mut self, (x, y): (usize, usize), (width, height): (usize, usize), tone: Tone) {
        self.right = self.right.max(x + width);
        self.add(format_args!(
            "<rect x=\"{x}.5\" y=\"{y}.5\" width=\"{width}\" height=\"{height}\" rx=\"5\" \
             fill=\"{}\" {}/>",
            tone.fill,
            tone.stroke()
        ));
    }

    /// A block in a box of its own size. Gives that size.
    pub fn boxed(&mut self, (x, y): (usize, usize), block: &Block, tone: Tone) -> (usize, usize) {
        let size = (block.width() + 2 * PAD.0, block.height() + 2 * PAD.1);
        self.frame((x, y), size, tone);
        self.text((x + PAD.0, y + PAD.1), block);
        size
    }

    pub fn bar(&mut self, (x, y): (usize, usize), (width, height): (usize, usize), fill: Color) {
        self.add(format_args!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"3\" fill=\"{fill}\"/>"
        ));
    }

    pub fn line(&mut self, points: &[(usize, usize)], tone: Tone) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x}.5,{y}.5")).collect();
        let (points, stroke) = (points.join(" "), tone.stroke());
        self.add(format_args!("<polyline points=\"{points}\" fill=\"none\" {stroke}/>"));
    }

    fn add(&mut self, element: fmt::Arguments<'_>) {
        let _ = writeln!(self.body, "{element}");
    }

    pub fn finish(self) -> Picture {
        let Canvas { title, body, right, y } = self;
        Picture { title, width: right + MARGIN, height: y + MARGIN, body }
    }
}

/// [`visible`] text, as the content of an element or an attribute.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '&' => out.write_str("&amp;"),
            '"' => out.write_str("&quot;"),
            _ => out.write_char(c),
        })
    }
}
