//! Encapsulated histories and model fragments as rules.
//!
//! An *instance* exists for each choice of participants that have their types and meet the
//! constraints. It is *active* while the conditions hold, and then its consequences do. A history
//! has only active instances.

mod read;
mod rules;

use crate::deduce::Expansion;
use crate::store::Statement;
use crate::term::{TermId, Terms};

/// The names that rules are made with, which must be frozen before any is, and those of the syntax.
pub(crate) const NAMES: &str = "(?self ?_ activeMF hasQuantity ignoreEntity mfiName mfParticipant
    ModelFragmentInstanceFn participantType uninferredSentence
    def-encapsulated-history defModelFragment :participants :type :conditions :consequences)";

struct Participant {
    /// A variable, or a symbol that is used as one.
    name: TermId,
    collection: TermId,
    /// The relation from an instance to this participant.
    role: TermId,
}

struct Consequence {
    formula: TermId,
    /// Whether it is false of an instance that is not active.
    is_biconditional: bool,
    /// The position of its statement.
    source: usize,
}

#[derive(Default)]
struct Definition {
    is_history: bool,
    /// The positions of the statements that give the rules for instances their places.
    sources: Vec<usize>,
    participants: Vec<Participant>,
    constraints: Vec<TermId>,
    conditions: Vec<TermId>,
    consequences: Vec<Consequence>,
    /// The functions that name an instance's quantities.
    quantities: Vec<TermId>,
}

/// The rules of one defining form, or of the `mfType...` facts about one name.
pub(crate) fn expand(
    statements: &[Statement<'_>],
    terms: &mut Terms,
) -> Result<Vec<Expansion>, String> {
    let (name, definition) = read::definition(statements, terms)?;
    Ok(rules::of(name, &definition, terms))
}
