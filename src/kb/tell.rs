//! Carrying out an update.

use std::path::Path;
use std::time::{Duration, Instant};

use super::advice::Advice;
use super::pattern::{self, Rules, distinct};
use super::query::{check_nesting, read_microtheory};
use super::unknown::suggestion;
use super::update::Forms;
use super::{Edit, Error, Query, Transaction, Update};
use crate::deduce::is_rule_operator;
use crate::store::{Context, Loaded, Located, Origin, SourceId, is_defining, is_directive};
use crate::syntax::{Diagnostic, Severity, Source, file_identity};
use crate::term::{IdSet, Term, TermId, known};

/// The number of free ids that a told formula must leave, for the terms nested in the next one.
const TERM_HEADROOM: usize = 1 << 20;

/// The source of all that is told without a note.
const TOLD: &str = "<told>";

/// What may be spent on finding which untold formulas can still be derived.
const MOST_CHECKED: (usize, Duration) = (10_000, Duration::from_secs(1));

/// Text, and each of its formulas with its line.
pub(super) struct Text {
    pub source: Source,
    pub loaded: Loaded,
    pub formulas: Vec<(Located, u32)>,
}

/// An update that has been read. Nothing has changed yet, so an error leaves the transaction as it was.
pub(super) struct Plan {
    advice: Advice,
    pub untold: Vec<Text>,
    cleared: Vec<TermId>,
    unloaded: Vec<SourceId>,
    pub told: Vec<Text>,
    note: Option<String>,
}

impl Transaction {
    /// As [`KnowledgeBase::update`](super::KnowledgeBase::update).
    pub fn update(&mut self, update: &Update) -> Result<Edit, Error> {
        let plan = self.plan(update)?;
        self.carry_out(plan)
    }

    pub(super) fn plan(&mut self, update: &Update) -> Result<Plan, Error> {
        let (store, terms) = self.edit.view();
        let before = (store.clone(), terms.fork());
        let mut name = |name: &String| read_microtheory(name, self.limits, &mut self.edit.terms);
        let place =
            update.microtheory.iter().map(&mut name).next().unwrap_or(Ok(known::BASE_KB))?;
        let cleared = update.cleared.iter().map(name).collect::<Result<Vec<_>, _>>()?;
        let unloaded = update.unloaded.iter().map(|name| self.sources_named(name));
        let unloaded = unloaded.collect::<Result<Vec<_>, _>>()?.concat();
        let from = if update.untells_everywhere { known::EVERYTHING_PSC } else { place };
        let untold = self.read_all(&update.untold, "<untold>", from)?;
        // What is told in all microtheories goes where all of them see it.
        let home = if place == known::EVERYTHING_PSC { known::BASE_KB } else { place };
        let told = self.read_all(&update.told, TOLD, home)?;
        let advice = Advice::new(before, self.before.program.registry.clone());
        Ok(Plan { advice, untold, cleared, unloaded, told, note: update.source.clone() })
    }

    pub(super) fn carry_out(&mut self, plan: Plan) -> Result<Edit, Error> {
        let Plan { mut advice, untold, cleared, unloaded, told, note } = plan;
        let mut edit = Edit::default();
        for text in untold {
            self.untell_text(text, &mut edit, &mut advice)?;
        }
        cleared.into_iter().for_each(|microtheory| self.clear(microtheory, &mut edit, &mut advice));
        self.unload(&unloaded, &mut edit);
        for Text { source, loaded, formulas } in told {
            edit.warnings.extend(self.warnings(&source, loaded));
            advice.on_told(&source, &formulas, &self.edit.terms);
            let formulas = formulas.into_iter().map(|(formula, _)| formula);
            self.state_all(formulas.collect(), note.as_deref(), &mut edit);
        }
        edit.warnings.extend(advice.finish());
        self.find_derivable(&mut edit);
        Ok(edit.finish(self.edit.view().1))
    }

    fn read_all(&mut self, all: &[Forms], name: &str, to: TermId) -> Result<Vec<Text>, Error> {
        let read = |forms: &Forms| match forms {
            Forms::Text(text) => self.read_text(text, name, to),
            Forms::Terms(formulas) => self.read_terms(formulas, name, to),
        };
        all.iter().map(read).collect()
    }

    /// Facts are interned directly. Rules and directives go through the loader, which obeys and checks
    /// them, and whose warnings quote their text.
    fn read_terms(&mut self, forms: &[Term], name: &str, to: TermId) -> Result<Text, Error> {
        let mut formulas = Vec::with_capacity(forms.len());
        for form in forms {
            let elements = if let Term::List(elements) = form { &elements[..] } else { &[] };
            let terms = &mut self.edit.terms;
            if !terms.has_room(elements.len() + TERM_HEADROOM) {
                return Err(Error::Limit(format!(
                    "a knowledge base holds at most {} terms",
                    TermId::CAPACITY
                )));
            }
            let formula: Vec<_> = elements.iter().map(|element| terms.intern(element)).collect();
            check_nesting(
                formula.iter().map(|&element| terms.depth(element) + 1).max().unwrap_or(0),
                self.limits,
            )?;
            let needs_loader = formula.first().is_none_or(|&operator| {
                matches!(operator, known::RULE | known::IST_INFORMATION)
                    || is_directive(terms, operator)
                    || is_defining(terms, operator)
            });
            if needs_loader {
                return self.read_text(
                    &forms.iter().map(|form| format!("{form}\n")).collect::<String>(),
                    name,
                    to,
                );
            }
            formulas.push(((formula, to), 0));
        }
        Ok(Text { source: Source::new(name, ""), loaded: Loaded::default(), formulas })
    }

    pub(super) fn read_text(&mut self, text: &str, name: &str, to: TermId) -> Result<Text, Error> {
        let source = Source::new(name, text);
        let (loaded, formulas) = self.edit.read(&source, to, self.limits.nesting)?;
        Ok(Text { source, loaded, formulas })
    }

    /// Tells formulas, each in its microtheory.
    pub(super) fn state_all(
        &mut self,
        formulas: Vec<Located>,
        note: Option<&str>,
        edit: &mut Edit,
    ) {
        let identity = [TOLD, note.unwrap_or_default()].concat();
        let source = self.edit.sources().intern(note.unwrap_or(TOLD), &identity);
        let (store, mut seen) = (self.edit.view().0.clone(), IdSet::default());
        // Growing would hash every formula again, each through a pointer.
        seen.reserve(formulas.len());
        let mut is_new = Vec::with_capacity(formulas.len());
        for entry @ (formula, microtheory) in &formulas {
            let mut is_told = formulas.len() > 1 && !seen.insert(entry);
            let mut is_stated = is_told;
            store.for_each(&Context::local(*microtheory), formula[0], &formula[1..], |statement| {
                is_stated = true;
                is_told |= statement.origin.source == source;
            });
            // What a file states already is told too, so that it outlasts a reload of that file.
            if !is_told {
                self.edit.state(formula, Origin { microtheory: *microtheory, source, line: 0 });
            }
            is_new.push(!is_stated);
        }
        for (entry, is_new) in formulas.into_iter().zip(is_new) {
            if is_new { &mut edit.added } else { &mut edit.already_there }.rows.push(entry);
        }
    }

    /// Untells one formula as it stands.
    pub(super) fn retract(&mut self, entry: Located, edit: &mut Edit) {
        let is_found = self.edit.retract(&entry.0, entry.1);
        if is_found { &mut edit.removed } else { &mut edit.not_found }.rows.push(entry);
    }

    fn untell_text(
        &mut self,
        text: Text,
        edit: &mut Edit,
        advice: &mut Advice,
    ) -> Result<(), Error> {
        edit.warnings.extend(text.loaded.warnings);
        let (mut rules, mut steps) = (Rules::default(), 0);
        for (entry, line) in text.formulas {
            let (store, terms) = self.edit.view();
            let meant = pattern::meant(store, terms, &entry, &mut rules);
            if meant.is_empty() {
                let anywhere = (entry.0.clone(), known::EVERYTHING_PSC);
                let elsewhere =
                    || Some(pattern::meant(store, terms, &anywhere, &mut rules).first()?.1);
                advice.on_missing(&text.source, (entry.1, line), elsewhere, terms);
                edit.not_found.rows.push(entry);
            }
            // A global fact goes from every microtheory at once, so it may be gone by its turn.
            for found in meant {
                steps += 1;
                if steps % 1024 == 0 {
                    // Bounds that have run out also refuse the commit of what is half done.
                    self.bounds.check()?;
                }
                edit.removed.rows.extend(self.edit.retract(&found.0, found.1).then_some(found));
            }
        }
        Ok(())
    }

    fn clear(&mut self, microtheory: TermId, edit: &mut Edit, advice: &mut Advice) {
        let (store, terms) = self.edit.view();
        let all = match microtheory {
            known::EVERYTHING_PSC => store.microtheories(terms),
            _ => vec![microtheory],
        };
        let stated = distinct(all.iter().flat_map(|&one| store.statements_in(one)), terms);
        if stated.is_empty() {
            advice.on_empty(microtheory, terms);
        }
        edit.removed.rows.extend(stated);
        all.into_iter().for_each(|one| self.edit.retract_microtheory(one));
    }

    /// The file at this path, or else the sources that proofs show by this name.
    fn sources_named(&mut self, name: &str) -> Result<Vec<SourceId>, Error> {
        let sources = self.edit.sources();
        let all = || (0..sources.len() as u32).map(SourceId);
        let of_file = file_identity(Path::new(name));
        let mut found = of_file.map_or(&[][..], |file| sources.with_identity(&file)).to_vec();
        if found.is_empty() {
            let names = |id| [&*sources.name(id).shown, &*sources.name(id).identity];
            found.extend(all().filter(|&id| names(id).contains(&name)));
        }
        if found.is_empty() {
            let hint = suggestion(name, all().map(|id| sources.name(id).shown.to_string()));
            return Err(Error::Argument(format!("nothing came from the source `{name}`{hint}")));
        }
        Ok(found)
    }

    fn unload(&mut self, sources: &[SourceId], edit: &mut Edit) {
        let (store, terms) = self.edit.view();
        let stated = distinct(sources.iter().flat_map(|&id| store.statements_from(id)), terms);
        sources.iter().for_each(|&source| self.edit.retract_from(source));
        let (store, _) = self.edit.view();
        for entry in stated {
            let stays = store.find(&Context::local(entry.1), entry.0[0], &entry.0[1..]).is_some();
            if stays { &mut edit.still_derivable } else { &mut edit.removed }.rows.push(entry);
        }
    }

    fn find_derivable(&mut self, edit: &mut Edit) {
        let Edit { added, already_there, removed, not_found, still_derivable, .. } = edit;
        if removed.is_empty() && not_found.is_empty() {
            return;
        }
        let told: IdSet<_> = added.rows.iter().chain(&already_there.rows).collect();
        let untold = removed.rows.iter().chain(&not_found.rows).filter(|e| !told.contains(e));
        let (state, deadline) = (self.so_far(), Instant::now() + MOST_CHECKED.1);
        let (terms, mut rules, mut unchecked) = (&self.edit.terms, Rules::default(), 0);
        for (at, entry) in untold.enumerate() {
            if at >= MOST_CHECKED.0 || Instant::now() >= deadline {
                unchecked += 1;
                continue;
            }
            let left = deadline.saturating_duration_since(Instant::now());
            // Whoever names no microtheory tells in `BaseKB`, and asks in all of them.
            let place = if entry.1 == known::BASE_KB { known::EVERYTHING_PSC } else { entry.1 };
            let query = Query::new(terms.show_list(&entry.0).to_string());
            let query = query.within(terms.show(place).to_string()).timeout(left).limit(1);
            let holds = match is_rule_operator(entry.0[0]) {
                true => Some(rules.is_seen(&state.store, terms, &entry.0, place)),
                false => query.holds(&state, self.limits),
            };
            unchecked += usize::from(holds.is_none());
            still_derivable.rows.extend((holds == Some(true)).then(|| entry.clone()));
        }
        if unchecked > 0 {
            let message = format!("{unchecked} untold formulas were not checked for another proof");
            edit.warnings.push(Diagnostic::new(Severity::Warning, "<untold>", message));
        }
    }
}
