//! Giving neighbours neighbouring ids.
//!
//! Ids follow the order of loading, which scatters the things that facts relate. Numbered in the
//! order of a depth-first walk over the input, a set of related things is a short bitmap, and the
//! keys that a round visits share cache lines. Columns that no rule compares form separate
//! *domains*, each numbered from zero.

use std::sync::Arc;

use indexmap::IndexSet;

use super::relation::Relation;
use super::rule::{Atom, Condition, Rule, Stratum};
use crate::deduce::rule::Pattern;
use crate::term::TermId;

/// An input with more ids would overflow 32 bits.
pub(super) const MAX_IDS: usize = 1 << 29;

/// Whether it is safe and pays: no rule looks inside a term, and the input is read many times.
pub(super) fn applies(strata: &[Stratum]) -> bool {
    let mut conditions = strata.iter().flat_map(|s| &s.rules).flat_map(|rule| &rule.body);
    let is_recursive = |stratum: &Stratum| {
        let mut atoms = stratum.rules.iter().flat_map(|rule| rule.positives());
        stratum.members.len() > 1 || atoms.any(|(_, atom)| stratum.members == [atom.relation])
    };
    let only_compares = |condition: &Condition| match condition {
        Condition::Call { .. } => false,
        _ => condition.atom().is_some() || compared(condition).is_some(),
    };
    conditions.all(only_compares) && strata.iter().any(is_recursive)
}

fn compared(condition: &Condition) -> Option<(usize, usize)> {
    match *condition {
        Condition::Differ(a, b) | Condition::Equal(a, Pattern::Slot(b)) => Some((a, b)),
        _ => None,
    }
}

/// Renumbers the listed tuples and the rules' constants, and tells each relation the way back.
pub(super) fn renumber(strata: &mut [Stratum], relations: &mut [Relation]) {
    let _span = tracing::debug_span!("renumber").entered();
    let rules = strata.iter_mut().flat_map(|stratum| &mut stratum.rules);
    let mut rules: Vec<_> = rules.map(Arc::make_mut).collect();
    let Domains { count, of_columns, of_slots } = Domains::new(&rules, relations);
    let mut constants: Vec<Vec<u32>> = Vec::new();
    let mut constant_domains = Vec::new();
    for (rule, domains) in rules.iter().zip(&of_slots) {
        for (slot, &domain) in rule.slots.iter().zip(domains).filter(|(id, _)| **id != TermId::NONE)
        {
            constants.push(vec![slot.raw()]);
            constant_domains.push([domain]);
        }
    }
    let inputs = relations.iter_mut().zip(&of_columns);
    let inputs =
        inputs.filter_map(|(relation, domains)| Some((relation.listed.as_mut()?, &domains[..])));
    let listed = constants.iter_mut().zip(constant_domains.iter().map(|domain| &domain[..]));
    let mut tables: Vec<_> =
        inputs.chain(listed).map(|(ids, domains)| Table { ids, domains }).collect();

    let nodes = Nodes::gather(&mut tables, count);
    let order = Graph::new(&tables, nodes.total).walk();
    let (numbers, originals) = nodes.number(&order);
    tables
        .iter_mut()
        .flat_map(|table| table.ids.iter_mut())
        .for_each(|id| *id = numbers[*id as usize]);

    let slots = rules.iter_mut().flat_map(|rule| &mut rule.slots).filter(|id| **id != TermId::NONE);
    slots.zip(constants).for_each(|(slot, new)| *slot = TermId::from_raw(new[0]));
    for (relation, domains) in relations.iter_mut().zip(of_columns) {
        relation.originals = domains.into_iter().map(|domain| originals[domain].clone()).collect();
    }
}

/// The classes of columns and slots that hold comparable values.
struct Domains {
    count: usize,
    of_columns: Vec<Vec<usize>>,
    of_slots: Vec<Vec<usize>>,
}

impl Domains {
    fn new(rules: &[&mut Rule], relations: &[Relation]) -> Domains {
        let mut total = 0;
        let mut places = |count| {
            total += count;
            (total - count..total).collect::<Vec<_>>()
        };
        let mut of_columns: Vec<_> = relations.iter().map(|r| places(r.arity)).collect();
        let mut of_slots: Vec<_> = rules.iter().map(|rule| places(rule.slots.len())).collect();
        let mut leaders: Vec<_> = (0..total).collect();
        let mut unite = |a, b| {
            let [a, b] = [a, b].map(|place| leader(&mut leaders, place));
            leaders[a] = b;
        };
        for (rule, slots) in rules.iter().zip(&of_slots) {
            for Atom { relation, slots: own } in
                rule.body.iter().filter_map(Condition::atom).chain([&rule.head])
            {
                own.iter()
                    .zip(&of_columns[*relation])
                    .for_each(|(&slot, &to)| unite(slots[slot], to));
            }
            rule.body.iter().filter_map(compared).for_each(|(a, b)| unite(slots[a], slots[b]));
        }
        let mut domains = IndexSet::<usize>::new();
        for place in of_columns.iter_mut().chain(&mut of_slots).flatten() {
            *place = domains.insert_full(leader(&mut leaders, *place)).0;
        }
        Domains { count: domains.len(), of_columns, of_slots }
    }
}

fn leader(leaders: &mut [usize], mut place: usize) -> usize {
    while leaders[place] != place {
        leaders[place] = leaders[leaders[place]];
        place = leaders[place];
    }
    place
}

/// Tuples, and the domain of each of their columns.
struct Table<'a> {
    ids: &'a mut Vec<u32>,
    domains: &'a [usize],
}

type Column<'a> = std::iter::StepBy<std::iter::Skip<std::slice::IterMut<'a, u32>>>;

/// Visits each column with its domain.
fn each_column(tables: &mut [Table<'_>], mut visit: impl FnMut(usize, Column<'_>)) {
    for Table { ids, domains } in tables {
        for (column, &domain) in domains.iter().enumerate() {
            visit(domain, ids.iter_mut().skip(column).step_by(domains.len()));
        }
    }
}

/// A node for each id of each domain. Those of one domain are consecutive.
struct Nodes {
    domains: Vec<(u32, Ids)>,
    total: usize,
}

enum Ids {
    /// The first and how many, whether they all occur or not.
    Span(u32, usize),
    Scattered(IndexSet<u32, foldhash::fast::RandomState>),
}

impl Nodes {
    /// Replaces each id with its node.
    fn gather(tables: &mut [Table<'_>], count: usize) -> Nodes {
        let mut spans = vec![(u32::MAX, 0, 0); count];
        each_column(tables, |domain, column| {
            spans[domain] = column.fold(spans[domain], |(low, high, uses), id| {
                (low.min(*id), high.max(*id), uses + 1)
            });
        });
        let choose =
            |&(low, high, uses): &(u32, u32, usize)| match high.saturating_sub(low) as usize {
                span if span < 4 * uses => Ids::Span(low, span + 1),
                _ => Ids::Scattered(IndexSet::default()),
            };
        let mut all: Vec<_> = spans.iter().map(choose).collect();
        each_column(tables, |domain, column| match &mut all[domain] {
            Ids::Span(low, _) => column.for_each(|id| *id -= *low),
            Ids::Scattered(seen) => column.for_each(|id| *id = seen.insert_full(*id).0 as u32),
        });
        let mut nodes = Nodes { domains: Vec::new(), total: 0 };
        for ids in all {
            let first = nodes.total as u32;
            nodes.total += match &ids {
                Ids::Span(_, count) => *count,
                Ids::Scattered(seen) => seen.len(),
            };
            nodes.domains.push((first, ids));
        }
        each_column(tables, |domain, column| column.for_each(|id| *id += nodes.domains[domain].0));
        nodes
    }

    /// The new id of each node, and for each domain the old id of each new one.
    fn number(&self, order: &[u32]) -> (Vec<u32>, Vec<Arc<[u32]>>) {
        let (mut numbers, mut originals) =
            (vec![0; self.total], vec![Vec::new(); self.domains.len()]);
        for &node in order {
            let domain = self.domains.partition_point(|&(first, _)| first <= node) - 1;
            let (first, ids) = &self.domains[domain];
            numbers[node as usize] = originals[domain].len() as u32;
            originals[domain].push(match ids {
                Ids::Span(low, _) => low + (node - first),
                Ids::Scattered(seen) => seen[(node - first) as usize],
            });
        }
        (numbers, originals.into_iter().map(Arc::from).collect())
    }
}

/// Links each tuple's first node with its others, both ways; a lone node, with itself.
struct Graph {
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Graph {
    fn new(tables: &[Table<'_>], nodes: usize) -> Graph {
        fn each_link(tables: &[Table<'_>], mut visit: impl FnMut(usize, u32)) {
            for table in tables {
                for tuple in table.ids.chunks_exact(table.domains.len()) {
                    for &other in &tuple[usize::from(tuple.len() > 1)..] {
                        visit(tuple[0] as usize, other);
                        visit(other as usize, tuple[0]);
                    }
                }
            }
        }
        let (mut starts, mut end) = (vec![0; nodes + 1], 0);
        each_link(tables, |from, _| starts[from] += 1);
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut neighbours = vec![0; end as usize];
        each_link(tables, |from, to| {
            starts[from] -= 1;
            neighbours[starts[from] as usize] = to;
        });
        Graph { starts, neighbours }
    }

    /// The nodes that have a link, depth first.
    fn walk(&self) -> Vec<u32> {
        let nodes = self.starts.len() - 1;
        let (mut seen, mut order, mut open) =
            (fixedbitset::FixedBitSet::with_capacity(nodes), Vec::new(), Vec::new());
        for root in (0..nodes).filter(|&node| self.starts[node] < self.starts[node + 1]) {
            open.extend((!seen.put(root)).then_some(root as u32));
            while let Some(node) = open.pop() {
                order.push(node);
                let links =
                    self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize;
                open.extend(
                    self.neighbours[links].iter().filter(|&&next| !seen.put(next as usize)),
                );
            }
        }
        order
    }
}
