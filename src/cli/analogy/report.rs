//! Matches and remindings as text and as JSON.

use std::io::{self, Write};
use std::time::Instant;

use analogos::{
    Differences, Inference, Mapping, Match, PropertyDifference, Reminding, Sided, Term,
};
use serde_json::{Value, json};

use super::Extras;

/// `seconds` covers the mappings and their inferences.
pub fn match_json(found: &Match, extras: Extras) -> Value {
    let start = Instant::now();
    found.mappings().for_each(|mapping| drop(mapping.inferences()));
    let seconds = (found.elapsed() + start.elapsed()).as_secs_f64();
    let mut report = json!(found);
    report["seconds"] = json!(seconds);
    for (at, mapping) in found.mappings().enumerate() {
        if extras.reverse {
            report["mappings"][at]["reverse_inferences"] = json!(mapping.reverse_inferences());
        }
        if extras.differences {
            report["mappings"][at]["differences"] = json!(mapping.differences());
        }
    }
    report
}

pub fn write_match(out: &mut impl Write, found: &Match, extras: Extras) -> io::Result<()> {
    for (number, mapping) in (1..).zip(found.mappings()) {
        write_mapping(out, &format!("Mapping {number}"), mapping)?;
        if extras.reverse {
            write_section(out, "Reverse inferences", mapping.reverse_inferences(), inference)?;
        }
        if extras.differences {
            write_differences(out, mapping.differences())?;
        }
    }
    Ok(())
}

/// Each case with its best mapping.
pub fn write_remindings(out: &mut impl Write, remindings: &[Reminding]) -> io::Result<()> {
    remindings.iter().try_for_each(|Reminding { case, similarity, analogy, .. }| {
        let title = format!("{case} (content {similarity:.3})");
        analogy.best().into_iter().try_for_each(|best| write_mapping(out, &title, best))
    })
}

fn write_mapping(out: &mut impl Write, title: &str, mapping: Mapping<'_>) -> io::Result<()> {
    let (score, normalized) = (figure(mapping.score()), mapping.normalized());
    writeln!(out, "{title}: score {score}, normalized {normalized:.3}")?;
    write_section(out, "Entities", mapping.entities(), pair)?;
    write_section(out, "Substitutions", mapping.substitutions(), pair)?;
    write_section(out, "Expressions", mapping.expressions(), pair)?;
    write_section(out, "Inferences", mapping.inferences(), inference)
}

fn write_differences(out: &mut impl Write, differences: Differences) -> io::Result<()> {
    let Differences { alignable, nonalignable, properties, .. } = differences;
    for (kind, Sided { base, target }) in
        [("Alignable", alignable), ("Non-alignable", nonalignable)]
    {
        write_section(out, &format!("{kind}, only in the base"), base, |fact| fact.to_string())?;
        write_section(out, &format!("{kind}, only in the target"), target, |fact| {
            fact.to_string()
        })?;
    }
    write_section(
        out,
        "Property differences",
        properties,
        |PropertyDifference { attributes, .. }| {
            let joined =
                |facts: Vec<Term>| facts.iter().map(Term::to_string).collect::<Vec<_>>().join(" ");
            format!("{} but {}", joined(attributes.base), joined(attributes.target))
        },
    )
}

fn pair((base, target): (Term, Term)) -> String {
    format!("{base} <-> {target}")
}

fn inference(Inference { fact, support, extrapolation, .. }: Inference) -> String {
    format!("{fact}  ; support {}, extrapolation {extrapolation:.3}", figure(support))
}

fn figure(score: f64) -> String {
    if score < 1e9 { format!("{score:.4}") } else { format!("{score:.4e}") }
}

fn write_section<T>(
    out: &mut impl Write,
    title: &str,
    entries: Vec<T>,
    line: impl Fn(T) -> String,
) -> io::Result<()> {
    if !entries.is_empty() {
        writeln!(out, "  {title}")?;
    }
    entries.into_iter().try_for_each(|entry| writeln!(out, "    {}", line(entry)))
}
