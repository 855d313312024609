//! Terms and sentences as lines of styled runs, on a grid of character cells.

use std::collections::HashMap;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::term::{Term, deep};

/// In pixels: a cell is 0.6 em wide.
pub const FONT_SIZE: f64 = 13.33;
pub const CELL: usize = 8;
pub const LINE: usize = 20;

/// The characters of one name or string, and the lines of one block, that are drawn.
const MOST_CHARACTERS: usize = 240;
const MOST_LINES: usize = 60;

pub type Color = &'static str;

/// The backgrounds of names, which dark text reads well on. Neighbours differ in hue.
const CHIPS: [Color; 14] = [
    "#bfdbfe", "#fed7aa", "#bbf7d0", "#fbcfe8", "#fef08a", "#ddd6fe", "#99f6e4", "#fca5a5",
    "#d9f99d", "#a5b4fc", "#e7d3b5", "#7dd3fc", "#f0abfc", "#cbd5e1",
];

#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub ink: Color,
    pub is_bold: bool,
    pub chip: Option<Color>,
}

impl Style {
    pub const PLAIN: Style = Style::ink("#1f2937");
    pub const FAINT: Style = Style::ink("#5f6b7a");
    pub const BOLD: Style = Style { is_bold: true, ..Style::PLAIN };

    pub const fn ink(ink: Color) -> Style {
        Style { ink, is_bold: false, chip: None }
    }

    /// The style of the entity or variable with this number.
    pub fn chip(number: usize) -> Style {
        Style { chip: Some(CHIPS[number % CHIPS.len()]), ..Style::PLAIN }
    }
}

/// The terms that have a style of their own. Any other has that of the term around it.
pub type Styles = HashMap<Term, Style>;

/// Text that is drawn as one piece.
pub struct Run {
    pub column: usize,
    pub cells: usize,
    pub text: String,
    pub style: Style,
}

pub struct Block {
    pub lines: Vec<Vec<Run>>,
    /// The cells that a line may take.
    room: usize,
    column: usize,
    is_cut: bool,
}

impl Block {
    /// A term on one line if it fits, and otherwise indented as Lisp is.
    pub fn term(term: &Term, room: usize, style: Style, styles: &Styles) -> Block {
        let mut block = Block::new(room);
        block.write(term, 0, style, styles);
        block
    }

    pub fn sentence(text: &str, room: usize, style: Style) -> Block {
        let mut block = Block::new(room);
        for (at, word) in text.split(' ').map(visible).enumerate() {
            if at > 0 {
                block.separate(word.width(), 0, style);
            }
            block.push(&word, 0, style);
        }
        block
    }

    pub fn width(&self) -> usize {
        let ends = self.lines.iter().flat_map(|line| line.last());
        CELL * ends.map(|run| run.column + run.cells).max().unwrap_or(0)
    }

    pub fn height(&self) -> usize {
        LINE * self.lines.len()
    }

    fn new(room: usize) -> Block {
        Block { lines: vec![Vec::new()], room, column: 0, is_cut: false }
    }

    fn write(&mut self, term: &Term, indent: usize, around: Style, styles: &Styles) {
        let style = styles.get(term).copied().unwrap_or(around);
        let Term::List(elements) = term else {
            return self.push(&visible(&term.to_string()), indent, style);
        };
        let has_operator =
            |name| matches!(elements.first(), Some(Term::Symbol(own)) if own == name);
        // A skolem names an entity of the other case, which may share its name with one of this.
        let styles = if has_operator("AnalogySkolemFn") { &Styles::new() } else { styles };
        // In a list that does not fit, each compound starts a line, except the head of a rule.
        let is_rule = has_operator("<==");
        let is_broken = cells_within(term, self.room.saturating_sub(self.column)).is_none();
        let inner = (indent + 2).min(self.room / 2);
        self.push("(", indent, style);
        for (at, element) in elements.iter().enumerate() {
            let is_list = |at: usize| matches!(elements[at], Term::List(_));
            if self.is_cut {
                return;
            } else if is_broken && at > usize::from(is_rule) && (is_list(at) || is_list(at - 1)) {
                self.break_line(inner);
            } else if at > 0 {
                self.separate(cells_within(element, self.room).unwrap_or(self.room), inner, style);
            }
            deep(|| self.write(element, inner, style, styles));
        }
        self.push(")", indent, style);
    }

    /// A space if `cells` more will fit after it, and otherwise a new line.
    fn separate(&mut self, cells: usize, indent: usize, style: Style) {
        match self.column + 1 + cells <= self.room {
            true => self.push(" ", indent, style),
            false => self.break_line(indent),
        }
    }

    fn break_line(&mut self, indent: usize) {
        if self.is_cut {
            return;
        }
        self.lines.push(Vec::new());
        self.column = indent;
        if self.lines.len() > MOST_LINES {
            self.append("… (cut short)", Style::FAINT);
            self.is_cut = true;
        }
    }

    /// Adds text, wrapped where the line ends.
    fn push(&mut self, mut text: &str, indent: usize, style: Style) {
        while !text.is_empty() && !self.is_cut {
            let mut column = self.column;
            let overflow = text.find(|c: char| {
                column += c.width().unwrap_or(0);
                column > self.room
            });
            let (line, rest) = text.split_at(overflow.unwrap_or(text.len()));
            self.append(line, style);
            if !rest.is_empty() {
                self.break_line(indent);
            }
            text = rest;
        }
    }

    /// Text outside ASCII is a run of its own, so that neither its direction nor its font's
    /// widths can move its neighbours.
    fn append(&mut self, text: &str, style: Style) {
        let (line, cells) = (self.lines.last_mut().expect("a block has a line"), text.width());
        match line.last_mut() {
            Some(run) if run.style == style && run.text.is_ascii() && text.is_ascii() => {
                run.text.push_str(text);
                run.cells += cells;
            }
            _ if text.is_empty() => {}
            _ => line.push(Run { column: self.column, cells, text: text.to_owned(), style }),
        }
        self.column += cells;
    }
}

/// The cells that a term takes on one line, if that is at most `room`.
fn cells_within(term: &Term, room: usize) -> Option<usize> {
    let cells = match term {
        Term::List(elements) => elements.iter().try_fold(1, |used, element| {
            let left = room.checked_sub(used + 1)?;
            Some(used + 1 + deep(|| cells_within(element, left))?)
        })?,
        atom => visible(&atom.to_string()).width(),
    };
    (cells <= room).then_some(cells)
}

/// The start of `text`, with an escape for each character that XML forbids, that would not show, or
/// that would reorder others.
pub fn visible(text: &str) -> String {
    let (mut shown, mut rest) = (String::new(), text.chars());
    for c in rest.by_ref().take(MOST_CHARACTERS) {
        let is_hidden = c.is_control()
            || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fff9}'..='\u{fffb}')
            || matches!(c, '\u{fffe}' | '\u{ffff}');
        if is_hidden { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    match rest.count() {
        0 => shown,
        more => format!("{shown}…(+{more})"),
    }
}
