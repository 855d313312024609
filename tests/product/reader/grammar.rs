//! The reader accepts what `grammar/krf.ebnf` describes, and nothing else.

use std::collections::HashMap;

use analogos::KnowledgeBase;
use fastrand::Rng;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_until};
use nom::character::complete::{alpha1, char, hex_digit1, multispace1, none_of, one_of};
use nom::combinator::{all_consuming, not, opt};
use nom::multi::{many0, many1, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::AWKWARD;

enum Rule {
    Name(String),
    Text(String),
    Class(Vec<(u32, u32)>),
    Not(Box<Rule>),
    /// With the least number of times.
    Repeat(Box<Rule>, usize),
    Choice(Vec<Vec<Rule>>),
}

fn blank(input: &str) -> IResult<&str, Vec<&str>> {
    many0(alt((multispace1, delimited(tag("/*"), take_until("*/"), tag("*/"))))).parse(input)
}

fn code(input: &str) -> IResult<&str, u32> {
    let hex = preceded(tag("#x"), hex_digit1).map(|hex| u32::from_str_radix(hex, 16).unwrap());
    alt((hex, none_of("]").map(u32::from))).parse(input)
}

fn primary(input: &str) -> IResult<&str, Rule> {
    let text = |quote| delimited(tag(quote), is_not(quote), tag(quote));
    let range = (code, opt(preceded(char('-'), code))).map(|(a, b)| (a, b.unwrap_or(a)));
    alt((
        terminated(alpha1, not((blank, tag("::=")))).map(|name: &str| Rule::Name(name.into())),
        alt((text("'"), text("\""))).map(|text: &str| Rule::Text(text.into())),
        delimited(char('['), many1(range), char(']')).map(Rule::Class),
        preceded(char('!'), primary).map(|rule| Rule::Not(rule.into())),
        delimited(char('('), choice, char(')')),
    ))
    .parse(input)
}

fn choice(input: &str) -> IResult<&str, Rule> {
    let item = (primary, opt(one_of("*+"))).map(|(rule, times)| match times {
        Some(times) => Rule::Repeat(rule.into(), usize::from(times == '+')),
        None => rule,
    });
    separated_list1(char('|'), many1(delimited(blank, item, blank))).map(Rule::Choice).parse(input)
}

struct Grammar(HashMap<&'static str, Rule>);

impl Grammar {
    fn read() -> Grammar {
        let rule = (delimited(blank, alpha1, (blank, tag("::="))), choice);
        let text = include_str!("../../../grammar/krf.ebnf");
        Grammar(all_consuming(many1(rule)).parse(text).unwrap().1.into_iter().collect())
    }

    /// What is left of `text` after `rule`.
    fn after<'t>(&self, rule: &Rule, text: &'t str) -> Option<&'t str> {
        match rule {
            Rule::Name(name) => self.after(&self.0[name.as_str()], text),
            Rule::Text(start) => text.strip_prefix(start.as_str()),
            Rule::Class(ranges) => text
                .strip_prefix(|c: char| ranges.iter().any(|&(a, b)| (a..=b).contains(&c.into()))),
            Rule::Not(rule) => self.after(rule, text).is_none().then_some(text),
            Rule::Repeat(rule, least) => {
                let rests = std::iter::successors(Some(text), |rest| self.after(rule, rest));
                rests.skip(*least).last()
            }
            Rule::Choice(choices) => choices.iter().find_map(|sequence| {
                sequence.iter().try_fold(text, |rest, rule| self.after(rule, rest))
            }),
        }
    }

    /// Lookaheads are ignored, so some results are near misses rather than sentences.
    fn generate(&self, rule: &Rule, depth: usize, rng: &mut Rng, out: &mut String) {
        match rule {
            Rule::Name(name) => self.generate(&self.0[name.as_str()], depth + 1, rng, out),
            Rule::Text(text) => out.push_str(text),
            Rule::Class(ranges) => out.extend(match ranges[rng.usize(..ranges.len())] {
                (0, 0x10FFFF) if rng.u8(..8) > 0 => Some(rng.alphanumeric()),
                (0, 0x10FFFF) => rng.choice(AWKWARD.iter().copied()),
                (low, high) => char::from_u32(rng.u32(low..=high)),
            }),
            Rule::Not(_) => {}
            Rule::Repeat(rule, least) => {
                let times = least + if depth < 6 { rng.usize(..3) } else { 0 };
                (0..times).for_each(|_| self.generate(rule, depth, rng, out));
            }
            Rule::Choice(choices) => {
                let at = if depth < 6 { rng.usize(..choices.len()) } else { choices.len() - 1 };
                choices[at].iter().for_each(|rule| self.generate(rule, depth, rng, out));
            }
        }
    }
}

/// Whether the reader refused `text` for a reason that the grammar's preface states.
fn is_beyond_grammar(text: &str, error: &str) -> bool {
    let guards = text.matches("#+").count() + text.matches("#-").count();
    let prefixes = guards + text.matches(['\'', '`']).count();
    error.contains("divides by zero")
        || error.contains("too large")
        || error.contains("nothing follows") && guards > 0 && prefixes > 1
}

#[test]
fn the_grammar_and_the_reader_give_the_same_verdicts() {
    let (grammar, kb, mut rng) = (Grammar::read(), KnowledgeBase::new(), Rng::with_seed(1));
    let (file, mut accepted, mut refused) = (&grammar.0["file"], 0, 0);
    for round in 0..4000 {
        let mut text = String::new();
        grammar.generate(file, 0, &mut rng, &mut text);
        for _ in 0..round % 3 {
            let at = text.floor_char_boundary(rng.usize(..=text.len()));
            match at < text.len() && rng.bool() {
                true => drop(text.remove(at)),
                false => text.insert(at, AWKWARD[rng.usize(..AWKWARD.len())]),
            }
        }
        match (grammar.after(file, &text) == Some(""), kb.snapshot().load_text("t", &text)) {
            (true, Ok(_)) => accepted += 1,
            (false, Err(_)) => refused += 1,
            (true, Err(error)) if is_beyond_grammar(&text, &error.to_string()) => {}
            (verdict, read) => panic!("{text:?}: the grammar says {verdict}, the reader {read:?}"),
        }
    }
    assert!(accepted > 1000 && refused > 500, "{accepted} accepted, {refused} refused");
}
