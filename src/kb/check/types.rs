//! Facts that contradict `disjointWith` or the declared types of arguments.

use super::findings::Finding;
use super::transcript::Transcript;
use crate::deduce::is_rule_operator;
use crate::store::{Signature, Store};
use crate::taxonomy::{DisjointnessCache, Relation, View};
use crate::term::{IdMap, Kind, TermId, Terms, known};

const NUMBERS: [&str; 6] =
    ["Integer", "PositiveInteger", "NonNegativeInteger", "RealNumber", "Number", "Number-General"];
const STRINGS: [&str; 3] = ["CharacterString", "StringObject", "String"];

/// Bounds the work for each fact of a predicate.
const MAX_DECLARATIONS: usize = 256;

/// For each predicate, the declared collections of its arguments, with positions from 1.
type ArgumentTypes = IdMap<TermId, Vec<(usize, TermId)>>;

/// The 2 of `arg2Isa`.
pub(super) fn parse_restricted_position(name: &str) -> Option<usize> {
    name.strip_prefix("arg")?.strip_suffix("Isa")?.parse().ok()
}

/// The predicate, position and collection that a fact such as `(arg2Isa p C)` declares.
pub(super) fn parse_argument_type(
    name: &str,
    arguments: &[TermId],
) -> Option<(TermId, usize, TermId)> {
    match *arguments {
        [predicate, collection] => Some((predicate, parse_restricted_position(name)?, collection)),
        [predicate, position, collection] if name == "argIsa" => {
            Some((predicate, position.as_small_integer()?.try_into().ok()?, collection))
        }
        _ => None,
    }
}

fn read_argument_types(store: &Store, terms: &Terms) -> ArgumentTypes {
    let get_name = |predicate| terms.as_symbol(predicate).filter(|name| name.starts_with("arg"));
    let mut argument_types = ArgumentTypes::default();
    for statement in store.statements_with(|own: Signature| get_name(own.predicate).is_some()) {
        let name = get_name(statement.predicate).unwrap_or_default();
        if let Some((predicate, position, collection)) =
            parse_argument_type(name, statement.arguments)
        {
            let declared = argument_types.entry(predicate).or_default();
            if declared.len() < MAX_DECLARATIONS && !declared.contains(&(position, collection)) {
                declared.push((position, collection));
            }
        }
    }
    argument_types
}

pub(super) struct TypeChecker<'a> {
    terms: &'a Terms,
    argument_types: ArgumentTypes,
    disjointness: DisjointnessCache<'a>,
}

impl<'a> TypeChecker<'a> {
    pub fn new(store: &Store, terms: &'a Terms, view: View<'a>) -> TypeChecker<'a> {
        let argument_types = read_argument_types(store, terms);
        TypeChecker { terms, argument_types, disjointness: DisjointnessCache::new(view) }
    }

    pub fn check_file(&mut self, transcript: &Transcript) -> Vec<Finding> {
        let TypeChecker { terms, argument_types, disjointness } = self;
        let mut findings = Vec::new();
        for (location, fact) in transcript.formulas().filter(|own| !is_rule_operator(own.1[0])) {
            let mut warn = |kind, position: usize, message, hint| {
                let location = location.locate_elements(fact, terms)[position].location;
                findings.push(Finding { kind, location, message, hint });
            };
            let link = match *fact {
                [known::ISA, _, _] => Some((Relation::Isa, "an instance")),
                [known::GENLS, _, _] => Some((Relation::Genls, "a specialization")),
                _ => None,
            };
            if let Some((relation, role)) = link
                && let Some(pair) = disjointness.find_conflict(relation, fact[1], fact[2])
            {
                let [term, first, second] = [fact[1], pair[0], pair[1]].map(|id| terms.show(id));
                let message = format!(
                    "`{term}` is {role} of both `{first}` and `{second}`, which are disjoint"
                );
                warn("disjoint", 1, message, "correct an `isa`, a `genls` or the `disjointWith`");
            }
            for &(position, expected) in argument_types.get(&fact[0]).into_iter().flatten() {
                if let Some(&argument) = fact.get(position).filter(|_| position > 0)
                    && let Some(found) = describe_mismatch(terms, disjointness, argument, expected)
                {
                    let (predicate, expected) = (terms.show(fact[0]), terms.show(expected));
                    let message = format!(
                        "argument {position} of `{predicate}` should be of `{expected}`, but is {found}"
                    );
                    let hint = "correct the order of the arguments, an `isa`, or the declaration";
                    warn("argument-type", position, message, hint);
                }
            }
        }
        findings
    }
}

/// What `argument` is, if that rules out its being an instance of `expected`.
fn describe_mismatch(
    terms: &Terms,
    disjointness: &mut DisjointnessCache<'_>,
    argument: TermId,
    expected: TermId,
) -> Option<String> {
    let is_among = |names: &[&str]| terms.as_symbol(expected).is_some_and(|n| names.contains(&n));
    match argument.kind() {
        Kind::String => is_among(&NUMBERS).then(|| "a string".to_owned()),
        _ if argument.is_number() => is_among(&STRINGS).then(|| "a number".to_owned()),
        _ => {
            let pair = disjointness.find_conflict(Relation::Isa, argument, expected)?;
            let [first, second] = pair.map(|id| terms.show(id));
            Some(format!("ruled out: `{first}` and `{second}` are disjoint"))
        }
    }
}
