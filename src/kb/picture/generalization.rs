//! A generalization: its rules, and a bar for the probability of each fact.

use std::collections::HashSet;

use super::canvas::{Canvas, FULL_LINE, MARGIN, MOST_ROWS, Tone};
use super::text::{Block, CELL, LINE, Style, Styles};
use super::{Picture, counted};
use crate::kb::learn::{Generalization, GeneralizedFact, Learned, LearnedRule};
use crate::term::{Term, deep};

const MOST_GENERALIZATIONS: usize = 50;
const MOST_NAMED: usize = 12;
/// The length of a bar at probability 1.
const BAR: usize = 160;
/// The cells of a line of a fact.
const ROOM: usize = 84;

impl Generalization {
    /// The facts that its cases share, likeliest first, with their probabilities.
    pub fn picture(&self) -> Picture {
        draw(self, &[])
    }
}

impl Learned {
    /// The [picture](Generalization::picture) of each of the first 50 generalizations, with its rules.
    pub fn picture(&self) -> Picture {
        let drawn = self.generalizations.iter().take(MOST_GENERALIZATIONS).map(|of| {
            let rules = self.rules.iter().filter(|rule| rule.generalization == of.name);
            draw(of, &rules.collect::<Vec<_>>())
        });
        let left = self.generalizations.len().saturating_sub(MOST_GENERALIZATIONS);
        let rest = format!("{}, not drawn", counted(left, "more generalization"));
        drawn.chain((left > 0).then(|| Picture::saying(&rest))).collect()
    }
}

fn draw(generalization: &Generalization, rules: &[&LearnedRule]) -> Picture {
    let Generalization { name, constituents, facts, .. } = generalization;
    let cases = constituents.len();
    let mut canvas = Canvas::titled(&format!("Generalization {name}"));
    canvas.say(&format!("From {}: {}", counted(cases, "case"), named(constituents)), Style::FAINT);

    let in_rules: HashSet<_> = rules.iter().flat_map(|rule| elements(&rule.rule)).collect();
    let count = |fact: &GeneralizedFact| (fact.probability * cases as f64).round() as usize;
    // What only one of several cases has is no part of a pattern, and there is a lot of it.
    let is_telling = |fact: &GeneralizedFact| !fact.implied && (count(fact) > 1 || cases <= 2);
    let shown: Vec<_> =
        facts.iter().filter(|f| in_rules.contains(&f.fact) || is_telling(f)).collect();
    let mut styles = Styles::new();
    shown.iter().for_each(|fact| paint_variables(&fact.fact, &mut styles));

    for LearnedRule { rule, support, .. } in rules {
        let (positive, negative) = (support.positive, support.negative);
        canvas
            .heading(&format!("Rule, covering {positive} positive and {negative} negative cases"));
        let block = Block::term(rule, FULL_LINE, Style::PLAIN, &styles);
        canvas.y += canvas.boxed((MARGIN, canvas.y), &block, Tone::BLUE).1;
    }
    let legend = if rules.is_empty() { "" } else { " (blue: part of a rule)" };
    canvas.heading(&format!("Facts, with the share of cases that have each{legend}"));
    for fact in shown.iter().take(MOST_ROWS) {
        let digits = cases.to_string().len();
        let share = format!("{:.2} {:>digits$}/{cases}", fact.probability, count(fact));
        row(&mut canvas, fact, &share, in_rules.contains(&fact.fact), &styles);
    }
    canvas.elide(shown.len(), MOST_ROWS);
    if shown.len() < facts.len() {
        let left = counted(facts.len() - shown.len(), "fact");
        canvas.y += LINE / 4;
        canvas.say(
            &format!("Not drawn: {left} that one case alone has, or that others imply."),
            Style::FAINT,
        );
    }
    canvas.finish()
}

fn row(
    canvas: &mut Canvas,
    fact: &GeneralizedFact,
    share: &str,
    is_in_rule: bool,
    styles: &Styles,
) {
    let (y, length) = (canvas.y, (fact.probability * BAR as f64).round() as usize);
    let tone = if is_in_rule { Tone::BLUE } else { Tone::GREY };
    canvas.bar((MARGIN, y + 5), (BAR, LINE - 8), "#e8edf3");
    canvas.bar((MARGIN, y + 5), (length, LINE - 8), tone.edge);
    let share = Block::sentence(share, ROOM, Style::FAINT);
    canvas.text((MARGIN + BAR + CELL, y), &share);
    let style = if is_in_rule { Style::BOLD } else { Style::PLAIN };
    let block = Block::term(&fact.fact, ROOM, style, styles);
    canvas.text((MARGIN + BAR + 3 * CELL + share.width(), y), &block);
    canvas.y += block.height() + 2;
}

fn named(cases: &[Term]) -> String {
    let mut names: Vec<_> = cases.iter().take(MOST_NAMED).map(Term::to_string).collect();
    names.extend(
        (cases.len() > MOST_NAMED).then(|| format!("and {} more", cases.len() - MOST_NAMED)),
    );
    names.join(", ")
}

fn elements(term: &Term) -> &[Term] {
    if let Term::List(elements) = term { elements } else { &[] }
}

fn paint_variables(term: &Term, styles: &mut Styles) {
    if let Term::Variable(_) = term {
        let next = Style::chip(styles.len());
        styles.entry(term.clone()).or_insert(next);
    }
    elements(term).iter().for_each(|element| deep(|| paint_variables(element, styles)));
}
