//! Two cases side by side. What corresponds shares a row, and corresponding entities a colour.

use super::canvas::{Canvas, MARGIN, MOST_ROWS, PAD, Tone};
use super::text::{Block, CELL, LINE, Style, Styles};
use super::{Picture, counted};
use crate::analogy::{Case, ItemId, Role};
use crate::kb::analogy::{Inference, Mapping, Match};
use crate::term::{IdSet, Term, TermId, Terms};

/// The cells of a line in one case's column.
const ROOM: usize = 60;
/// Where the base's column ends, and where the target's starts.
const BASE_END: usize = MARGIN + ROOM * CELL + 2 * PAD.0;
const TARGET_START: usize = BASE_END + 96;

const INFERRED: Tone = Tone::AMBER.dashed();

impl Match {
    /// The [picture](Mapping::picture) of the best mapping, or of the two cases if there is none.
    pub fn picture(&self) -> Picture {
        self.best().map_or_else(|| Sides::new(self).draw(None), |best| best.picture())
    }
}

impl Mapping<'_> {
    /// Both cases side by side: the correspondences, the inferences, and the facts left over.
    pub fn picture(&self) -> Picture {
        Sides::new(self.of).draw(Some(*self))
    }
}

/// One case, and how much of it has been drawn.
struct Side<'a> {
    case: &'a Case,
    name: Term,
    terms: Terms,
    styles: Styles,
    drawn: IdSet<ItemId>,
}

impl Side<'_> {
    fn id(&mut self, item: ItemId) -> TermId {
        self.case.term(&mut self.terms, item)
    }

    fn term(&mut self, item: ItemId) -> Term {
        let id = self.id(item);
        self.terms.to_term(id)
    }

    fn paint(&mut self, item: ItemId, style: Style) {
        let term = self.term(item);
        self.styles.insert(term, style);
    }

    fn block(&mut self, item: ItemId, style: Style) -> Block {
        Block::term(&self.term(item), ROOM, style, &self.styles)
    }

    /// Puts the deepest facts first, and then those about one thing together, its kinds first.
    fn sort<T>(&mut self, rows: Vec<T>, item: impl Fn(&T) -> ItemId) -> Vec<T> {
        let mut keyed: Vec<_> = rows.into_iter().map(|row| (self.id(item(&row)), row)).collect();
        let terms = &self.terms;
        let subject = |id| terms.elements(id).get(1).copied().unwrap_or(id);
        let is_relation = |row: &T| self.case.arguments(item(row)).len() > 1;
        keyed.sort_by(|(a, a_row), (b, b_row)| {
            (terms.depth(*b).cmp(&terms.depth(*a)))
                .then_with(|| terms.compare(subject(*a), subject(*b)))
                .then_with(|| is_relation(a_row).cmp(&is_relation(b_row)))
                .then_with(|| terms.compare(*a, *b))
        });
        keyed.into_iter().map(|(_, row)| row).collect()
    }

    fn left_over(&mut self) -> Vec<ItemId> {
        let facts = self.case.roots().iter().copied().filter(|fact| !self.drawn.contains(fact));
        self.sort(facts.collect(), |&fact| fact)
    }
}

struct Sides<'a> {
    base: Side<'a>,
    target: Side<'a>,
    canvas: Canvas,
}

impl<'a> Sides<'a> {
    fn new(Match { terms, names, base, target, .. }: &'a Match) -> Sides<'a> {
        let [base, target] = [(base, names.0), (target, names.1)].map(|(case, name)| {
            let (styles, drawn) = Default::default();
            Side { case, name: terms.to_term(name), terms: terms.fork(), styles, drawn }
        });
        let canvas = Canvas::titled(&format!("Analogy from {} to {}", base.name, target.name));
        Sides { base, target, canvas }
    }

    fn draw(mut self, mapping: Option<Mapping<'_>>) -> Picture {
        let summary = mapping.map_or("No mapping: nothing aligns.".to_owned(), |mapping| {
            let (score, normalized) = (figure(mapping.score()), mapping.normalized());
            format!("Score {score}, normalized {normalized:.3}. Entities of one colour correspond.")
        });
        self.canvas.say(&summary, Style::FAINT);
        self.canvas.y += LINE / 2;
        self.names();
        if let Some(mapping) = mapping {
            self.correspondences(mapping);
            self.inferences(mapping);
        }
        self.left_over();
        self.canvas.finish()
    }

    fn names(&mut self) {
        let blocks = [("Base", &self.base), ("Target", &self.target)].map(|(role, side)| {
            let label =
                format!("{role}: {}, {}", side.name, counted(side.case.facts().len(), "fact"));
            Block::sentence(&label, ROOM, Style::BOLD)
        });
        let (y, height) = (self.canvas.y, blocks[0].height().max(blocks[1].height()) + 4 * PAD.1);
        for (x, block) in [MARGIN, TARGET_START].into_iter().zip(&blocks) {
            self.canvas.frame((x, y), (BASE_END - MARGIN, height), Tone::BLUE);
            self.canvas.text((x + PAD.0, y + 2 * PAD.1), block);
        }
        self.canvas.y += height;
    }

    fn correspondences(&mut self, Mapping { mapping, .. }: Mapping<'_>) {
        let pairs = |role| mapping.pairs(self.base.case, role).collect::<Vec<_>>();
        let [entities, mut predicates, expressions] =
            [Role::Entity, Role::Predicate, Role::Expression].map(pairs);
        let entities = self.base.sort(entities, |pair| pair.0);
        predicates.retain(|&(b, t)| self.base.id(b) != self.target.id(t));
        let predicates = self.base.sort(predicates, |pair| pair.0);
        let facts = self.base.sort(mapping.kernels().to_vec(), |pair| pair.0);
        let chips = entities.iter().enumerate().map(|(at, pair)| (pair, Style::chip(at)));
        for (&(b, t), style) in chips.chain(expressions.iter().map(|pair| (pair, Style::PLAIN))) {
            self.base.paint(b, style);
            self.target.paint(t, style);
            self.base.drawn.insert(b);
            self.target.drawn.insert(t);
        }
        self.pairs("Entities", &entities, None);
        self.pairs("Unlike functions and predicates", &predicates, None);
        self.pairs("Shared structure", &facts, Some(Tone::GREY));
    }

    fn pairs(&mut self, heading: &str, pairs: &[(ItemId, ItemId)], tone: Option<Tone>) {
        self.heading(heading, pairs.len());
        for &(b, t) in pairs.iter().take(MOST_ROWS) {
            let blocks = [self.base.block(b, Style::PLAIN), self.target.block(t, Style::PLAIN)];
            let y = self.row(&blocks, [tone; 2]);
            self.canvas.line(&[(BASE_END, y), (TARGET_START, y)], Tone::GREY);
        }
        self.canvas.elide(pairs.len(), MOST_ROWS);
    }

    fn inferences(&mut self, mapping: Mapping<'_>) {
        let found = mapping.project(mapping.mapping, (self.base.case, self.target.case));
        self.heading("Inferences, with their support", found.len());
        self.base.drawn.extend(found.iter().map(|(source, _)| source));
        for (source, Inference { fact, support, .. }) in found.iter().take(MOST_ROWS) {
            let inferred = Block::term(fact, ROOM, Style::ink(INFERRED.edge), &self.target.styles);
            let blocks = [self.base.block(*source, Style::PLAIN), inferred];
            let y = self.row(&blocks, [Some(Tone::GREY), Some(INFERRED)]) + 5;
            let (tip, back) = ((TARGET_START, y), TARGET_START - 6);
            self.canvas.line(&[(BASE_END, y), tip], INFERRED);
            self.canvas.line(&[(back, y - 4), tip, (back, y + 4)], Tone::AMBER);
            let label = Block::sentence(&figure(*support), ROOM, Style::FAINT);
            let x = (BASE_END + TARGET_START).saturating_sub(label.width()) / 2;
            self.canvas.text((x, y - LINE + 2), &label);
        }
        self.canvas.elide(found.len(), MOST_ROWS);
    }

    fn heading(&mut self, heading: &str, count: usize) {
        if count > 0 {
            self.canvas.heading(&format!("{heading} ({count})"));
        }
    }

    /// Draws two blocks against the gutter. Gives the middle of their first lines.
    fn row(&mut self, blocks: &[Block; 2], tones: [Option<Tone>; 2]) -> usize {
        let (y, starts) = (self.canvas.y, [BASE_END - 2 * PAD.0 - blocks[0].width(), TARGET_START]);
        for ((block, tone), x) in blocks.iter().zip(tones).zip(starts) {
            match tone {
                Some(tone) => _ = self.canvas.boxed((x, y), block, tone),
                None => self.canvas.text((x + PAD.0, y + PAD.1), block),
            }
        }
        let gap = if tones[0].is_some() { 2 * PAD.1 + 4 } else { 2 };
        self.canvas.y += blocks[0].height().max(blocks[1].height()) + gap;
        y + PAD.1 + LINE / 2
    }

    fn left_over(&mut self) {
        let lists = [self.base.left_over(), self.target.left_over()];
        self.heading("Other facts, with no counterpart", lists[0].len() + lists[1].len());
        let (top, sides) =
            (self.canvas.y, [(&mut self.base, MARGIN), (&mut self.target, TARGET_START)]);
        for ((side, x), facts) in sides.into_iter().zip(&lists) {
            let mut y = top;
            for &fact in facts.iter().take(MOST_ROWS) {
                let block = side.block(fact, Style::FAINT);
                self.canvas.text((x + PAD.0, y), &block);
                y += block.height();
            }
            self.canvas.y = self.canvas.y.max(y);
        }
        self.canvas.elide(lists.iter().map(|facts| facts.len().saturating_sub(MOST_ROWS)).sum(), 0);
    }
}

fn figure(score: f64) -> String {
    if score < 1e4 { format!("{score:.4}") } else { format!("{score:.2e}") }
}
