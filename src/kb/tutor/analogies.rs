//! Word analogies as predicates. A word is a string or a name.

use crate::deduce::{Call, Flow, Positions, Predicate};
use crate::term::{Term, TermId};
use crate::tutor::{CompleteOptions, Completion, TutorError, Word};

pub(super) fn predicates() -> Vec<(&'static str, Predicate)> {
    let words = Positions::of(&[0, 1, 2]);
    vec![
        (
            "wordAnalogy",
            Predicate::new(Some(4), words, |call, row| solutions(call, row, usize::MAX)),
        ),
        ("firstWordAnalogy", Predicate::new(Some(4), words, |call, row| solutions(call, row, 1))),
        ("wordAnalogyBits", Predicate::new(Some(5), words, bits)),
    ]
}

pub(super) fn word(term: &Term) -> Result<Word, TutorError> {
    match term {
        Term::Symbol(text) | Term::String(text) => Ok(text.as_str().into()),
        Term::Number(number) => Ok(number.to_string().into()),
        _ => Err(TutorError::Argument(format!("`{term}` is not a word: write a string or a name"))),
    }
}

/// An unsolvable equation has no answers, and is no error.
fn solve(call: &mut Call<'_, '_>, row: &[TermId]) -> Flow<Option<Completion>> {
    let session = &call.session;
    let [a, b, c] = [0, 1, 2].map(|at| word(&session.terms.to_term(row[at])));
    let check = || session.budget.check(session.bytes());
    let words = [a?, b?, c?];
    let words = words.each_ref().map(Word::as_str);
    let found = CompleteOptions::default().complete_until(words, &mut || check().is_err());
    check()?;
    match found {
        Err(TutorError::Unsolvable(_)) => Ok(None),
        found => Ok(Some(found?)),
    }
}

/// `(wordAnalogy a b c ?d)`. A solution is a name if c is one, and otherwise a string.
fn solutions(call: &mut Call<'_, '_>, row: &[TermId], most: usize) -> Flow {
    let Some(found) = solve(call, row)? else { return Ok(()) };
    if found.truncated && most > found.solutions.len() {
        let message =
            format!("the analogy has more than the limit of {} solutions", found.solutions.len());
        return Err(TutorError::Limit(message).into());
    }
    let terms = call.terms();
    let (is_name, given) = (terms.as_symbol(row[2]).is_some(), word(&terms.to_term(row[3])).ok());
    for solution in found.solutions.iter().take(most) {
        let d = match &given {
            Some(given) if given.as_str() == solution => row[3],
            _ if is_name => call.terms().symbol(solution),
            _ => call.terms().string(solution),
        };
        call.answer(&[row[0], row[1], row[2], d]);
        call.explain(|_| format!("complexity {} bits", found.bits));
    }
    Ok(())
}

/// `(wordAnalogyBits a b c ?measure ?bits)`
fn bits(call: &mut Call<'_, '_>, row: &[TermId]) -> Flow {
    let Some(Completion { bits, d0, d1, d2, .. }) = solve(call, row)? else { return Ok(()) };
    for (measure, bits) in [("complexity", bits), ("d0", d0), ("d1", d1), ("d2", d2)] {
        let (measure, bits) = (call.terms().symbol(measure), call.terms().integer(bits.into()));
        call.answer(&[row[0], row[1], row[2], measure, bits]);
    }
    Ok(())
}
