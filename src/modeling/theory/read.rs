//! The two ways to write a definition: one form with keywords, or separate facts.

use super::{Consequence, Definition, Participant};
use crate::store::{FRAGMENT_PARTS, Statement};
use crate::term::{Kind, TermId, Terms, known};

type Read<T = ()> = Result<T, String>;

pub(super) fn definition(
    statements: &[Statement<'_>],
    terms: &mut Terms,
) -> Read<(TermId, Definition)> {
    let unnamed = terms.symbol("mfParticipant");
    let mut reader = Reader { terms, unnamed, definition: Definition::default() };
    let is_name = |&&name: &&TermId| {
        matches!(name.kind(), Kind::Symbol | Kind::Compound)
            && !reader.keyword(name).starts_with(':')
    };
    let name =
        *statements[0].arguments.first().filter(is_name).ok_or("it must start with a name")?;
    for (source, statement) in statements.iter().enumerate() {
        let operator = terms.as_symbol(statement.predicate).unwrap_or_default();
        match FRAGMENT_PARTS.contains(&operator) {
            true => reader.fact(operator, &statement.arguments[1..], source)?,
            false => reader.form(operator, &statement.arguments[1..])?,
        }
    }
    Ok((name, reader.definition))
}

struct Reader<'a> {
    terms: &'a Terms,
    /// The role of a participant that is given none.
    unnamed: TermId,
    definition: Definition,
}

impl<'a> Reader<'a> {
    fn form(&mut self, operator: &str, options: &[TermId]) -> Read {
        self.definition.is_history = operator != "defModelFragment";
        self.definition.sources.push(0);
        for (keyword, value) in self.options(options)? {
            match keyword.as_str() {
                ":participants" => {
                    self.items(value)?.iter().try_for_each(|&p| self.participant(p))?
                }
                ":constraints" | ":participant-constraints" => self.constrain(value)?,
                ":conditions" => {
                    let conditions = self.formulas(value)?;
                    self.definition.conditions.extend(conditions);
                }
                ":consequences" => self.conclude(value, false, 0)?,
                ":quantities" => {
                    let name = |&item| *self.terms.elements(item).first().unwrap_or(&item);
                    let names: Vec<_> = self.items(value)?.iter().map(name).collect();
                    self.definition.quantities.extend(names);
                }
                ":documentation" | ":comment" => {}
                _ => {
                    return Err(format!(
                        "`{keyword}` is not one of :participants, :constraints, :conditions, \
                         :quantities, :consequences and :documentation"
                    ));
                }
            }
        }
        match self.definition.participants.is_empty() {
            true => Err("it has no :participants".to_owned()),
            false => Ok(()),
        }
    }

    fn fact(&mut self, predicate: &str, arguments: &[TermId], source: usize) -> Read {
        match (predicate, arguments) {
            ("mfTypeParticipant", &[name, collection, ref role @ ..]) if role.len() < 2 => {
                let participants = &mut self.definition.participants;
                if participants.first().is_none_or(|first| first.name == name) {
                    self.definition.sources.push(source);
                }
                self.add(name, collection, role.first().copied())
            }
            ("mfTypeParticipant", _) => {
                Err("write `(mfTypeParticipant Type ?variable Collection role)`".to_owned())
            }
            ("mfTypeParticipantConstraint", &[formula]) => self.constrain(formula),
            ("mfTypeCondition", &[formula]) => {
                self.formulas(formula).map(|found| self.definition.conditions.extend(found))
            }
            (_, &[formula]) => self.conclude(formula, predicate != "mfTypeConsequence", source),
            _ => Err(format!("write `({predicate} Type formula)`")),
        }
    }

    /// `(name :type Collection :role relation :constraints (formula ...))`
    fn participant(&mut self, item: TermId) -> Read {
        let (&name, options) = self.terms.elements(item).split_first().unwrap_or((&item, &[]));
        let (mut collection, mut role) = (None, None);
        for (keyword, value) in self.options(options)? {
            match keyword.as_str() {
                ":type" => collection = Some(value),
                ":role" => role = Some(value),
                ":constraints" => self.constrain(value)?,
                ":documentation" => {}
                _ => {
                    return Err(format!("`{keyword}` is not one of :type, :role and :constraints"));
                }
            }
        }
        let Some(collection) = collection else {
            let name = self.terms.show(name);
            return Err(format!("a participant needs a type: write `(({name} :type Collection))`"));
        };
        self.add(name, collection, role)
    }

    fn add(&mut self, name: TermId, collection: TermId, role: Option<TermId>) -> Read {
        let role = match name.kind() {
            Kind::Symbol => role.unwrap_or(name),
            Kind::Variable => role.unwrap_or(self.unnamed),
            _ => return Err(format!("`{}` cannot name a participant", self.terms.show(name))),
        };
        self.definition.participants.push(Participant { name, collection, role });
        Ok(())
    }

    fn constrain(&mut self, formulas: TermId) -> Read {
        self.formulas(formulas).map(|found| self.definition.constraints.extend(found))
    }

    fn conclude(&mut self, formulas: TermId, is_biconditional: bool, source: usize) -> Read {
        let consequence = |formula| Consequence { formula, is_biconditional, source };
        let found = self.formulas(formulas)?;
        self.definition.consequences.extend(found.into_iter().map(consequence));
        Ok(())
    }

    /// The conjuncts of a list of formulas, or of one formula.
    fn formulas(&self, value: TermId) -> Read<Vec<TermId>> {
        let items = self.items(value)?;
        let is_list = items.iter().all(|item| item.kind() == Kind::Compound);
        let mut pending = if is_list { items.iter().rev().copied().collect() } else { vec![value] };
        let mut found = Vec::new();
        while let Some(formula) = pending.pop() {
            match self.terms.arguments_of(known::AND, formula) {
                Some(parts) => pending.extend(parts.iter().rev()),
                None => found.push(formula),
            }
        }
        Ok(found)
    }

    fn items(&self, value: TermId) -> Read<&'a [TermId]> {
        match value.kind() == Kind::Compound || self.keyword(value) == "nil" {
            true => Ok(self.terms.elements(value)),
            false => Err(format!("expected a list, not `{}`", self.terms.show(value))),
        }
    }

    fn options(&self, options: &[TermId]) -> Read<Vec<(String, TermId)>> {
        let option = |pair: &[TermId]| match (self.keyword(pair[0]), pair.get(1)) {
            (keyword, Some(&value)) if keyword.starts_with(':') => Ok((keyword, value)),
            _ => Err(format!("expected a keyword and its value at `{}`", self.terms.show(pair[0]))),
        };
        options.chunks(2).map(option).collect()
    }

    fn keyword(&self, term: TermId) -> String {
        self.terms.as_symbol(term).unwrap_or_default().to_lowercase()
    }
}
