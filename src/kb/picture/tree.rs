//! Steps as an indented tree of numbered boxes.
//!
//! A branch that gets too deep goes on below as a tree of its own, as a lemma would, so the width
//! does not depend on the depth. A step that is used twice is explained once.

use std::collections::{HashSet, VecDeque};

use super::Picture;
use super::canvas::{Canvas, MARGIN, MOST_ROWS, PAD, Tone};
use super::text::{Block, CELL, LINE, Style, Styles};
use crate::term::Term;

const DEEPEST: usize = 7;
const INDENT: usize = 28;
const GAP: usize = 6;
/// The lines of a note that are drawn.
const MOST_NOTED: usize = 40;
/// The cells of a line in a box.
const ROOM: usize = 104;

pub struct Node<'a> {
    pub formula: &'a Term,
    pub tone: Tone,
    pub caption: String,
    pub rule: Option<&'a Term>,
    pub note: Option<&'a str>,
    pub children: Vec<usize>,
}

/// Draws the tree under the first node.
pub fn draw(title: &str, nodes: &[Node<'_>]) -> Picture {
    let (numbers, rules, roots) = (vec![0; nodes.len()], HashSet::new(), VecDeque::new());
    let mut tree =
        Tree { canvas: Canvas::titled(title), nodes, numbers, last: 0, rules, roots, boxes: 0 };
    tree.roots.extend(nodes.first().map(|_| 0));
    while let Some(root) = tree.roots.pop_front().filter(|_| tree.boxes < MOST_ROWS) {
        tree.canvas.y += LINE / 2;
        tree.branch(root, 0);
    }
    let drawn = tree.numbers.iter().filter(|&&number| number > 0).count();
    tree.canvas.elide(nodes.len(), drawn);
    tree.canvas.finish()
}

struct Tree<'a> {
    canvas: Canvas,
    nodes: &'a [Node<'a>],
    /// 0 until a node is drawn. Only those with children show theirs, so only they count.
    numbers: Vec<usize>,
    last: usize,
    /// The rules that have been spelled out.
    rules: HashSet<&'a Term>,
    /// The nodes whose trees are still to be drawn.
    roots: VecDeque<usize>,
    boxes: usize,
}

impl Tree<'_> {
    fn branch(&mut self, index: usize, depth: usize) {
        let (node, is_new) = (&self.nodes[index], self.numbers[index] == 0);
        if is_new {
            self.last += usize::from(!node.children.is_empty());
            self.numbers[index] = self.last.max(1);
        }
        let (x, number) = (MARGIN + depth * INDENT, self.numbers[index]);
        if depth > 0 && !node.children.is_empty() && (depth == DEEPEST || !is_new) {
            let caption =
                format!("{} step {number}", if is_new { "continued below as" } else { "see" });
            self.roots.extend(is_new.then_some(index));
            return self.boxed(x, None, node, &caption, Vec::new());
        }
        let details = self.details(index);
        let label = (!node.children.is_empty()).then_some(number);
        self.boxed(x, label, node, &node.caption, details);
        let mut stem = (x + INDENT / 2, self.canvas.y - GAP);
        for &child in &node.children {
            if self.boxes >= MOST_ROWS {
                return;
            }
            let y = self.canvas.y + PAD.1 + LINE / 2;
            self.canvas.line(&[stem, (stem.0, y), (x + INDENT, y)], Tone::GREY);
            stem.1 = y;
            self.branch(child, depth + 1);
        }
    }

    /// A rule and its note are given where the rule is first used.
    fn details(&mut self, index: usize) -> Vec<Block> {
        let Node { rule, note, .. } = self.nodes[index];
        if rule.is_some_and(|rule| !self.rules.insert(rule)) {
            return Vec::new();
        }
        let rule = rule.map(|rule| Block::term(rule, ROOM, Style::FAINT, &Styles::new()));
        let lines: Vec<_> = note.iter().flat_map(|note| note.lines()).collect();
        let more =
            (lines.len() > MOST_NOTED).then(|| format!("… and {} more", lines.len() - MOST_NOTED));
        let lines = lines.into_iter().take(MOST_NOTED).chain(more.as_deref());
        rule.into_iter()
            .chain(lines.map(|line| Block::sentence(line, ROOM, Style::FAINT)))
            .collect()
    }

    /// The caption goes beside the formula if there is room, and the details below.
    fn boxed(
        &mut self,
        x: usize,
        number: Option<usize>,
        node: &Node<'_>,
        caption: &str,
        details: Vec<Block>,
    ) {
        let label = number.map(|number| format!("{number}. ")).unwrap_or_default();
        let label = Block::sentence(&label, ROOM, Style::ink(node.tone.edge));
        let formula = Block::term(node.formula, ROOM, Style::BOLD, &Styles::new());
        let caption = Block::sentence(caption, ROOM, Style::ink(node.tone.edge));
        let (left, beside) = (label.width(), formula.width() + 2 * CELL);
        let fits = formula.lines.len() == 1 && beside + caption.width() <= ROOM * CELL;
        let caption_at = if fits { (left + beside, 0) } else { (left, formula.height()) };
        let mut height = caption_at.1 + caption.height();
        let mut placed = vec![((0, 0), label), ((left, 0), formula), (caption_at, caption)];
        for block in details {
            height += block.height();
            placed.push(((left, height - block.height()), block));
        }
        let width = placed.iter().map(|((x, _), block)| x + block.width()).max().unwrap_or(0);
        let y = self.canvas.y;
        self.canvas.frame((x, y), (width + 2 * PAD.0, height + 2 * PAD.1), node.tone);
        for ((right, down), block) in &placed {
            self.canvas.text((x + PAD.0 + right, y + PAD.1 + down), block);
        }
        self.canvas.y += height + 2 * PAD.1 + GAP;
        self.boxes += 1;
    }
}
