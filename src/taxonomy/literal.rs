//! The types that Cyc gives to numbers and strings.

use std::cmp::Ordering;

use crate::term::{Kind, TermId, Terms, known};

/// Every collection that [`list_literal_types`] can return.
pub(super) const LITERAL_TYPES: [TermId; 15] = [
    known::CHARACTER_STRING,
    known::NUMBER_GENERAL,
    known::REAL_NUMBER,
    known::RATIONAL_NUMBER,
    known::INTEGER,
    known::EVEN_NUMBER,
    known::ODD_NUMBER,
    known::POSITIVE_NUMBER,
    known::NON_NEGATIVE_NUMBER,
    known::NEGATIVE_NUMBER,
    known::NON_POSITIVE_NUMBER,
    known::POSITIVE_INTEGER,
    known::NON_NEGATIVE_INTEGER,
    known::NEGATIVE_INTEGER,
    known::NON_POSITIVE_INTEGER,
];

/// Empty unless `term` is a number or a string. A float is never an integer or a rational.
pub(super) fn list_literal_types(terms: &Terms, term: TermId) -> Vec<TermId> {
    if term.kind() == Kind::String {
        return vec![known::CHARACTER_STRING];
    }
    let Some(number) = terms.as_number(term) else { return Vec::new() };
    let signs = match number.compare(&0.into()) {
        Ordering::Greater => [
            [known::POSITIVE_NUMBER, known::POSITIVE_INTEGER],
            [known::NON_NEGATIVE_NUMBER, known::NON_NEGATIVE_INTEGER],
        ],
        Ordering::Equal => [
            [known::NON_POSITIVE_NUMBER, known::NON_POSITIVE_INTEGER],
            [known::NON_NEGATIVE_NUMBER, known::NON_NEGATIVE_INTEGER],
        ],
        Ordering::Less => [
            [known::NEGATIVE_NUMBER, known::NEGATIVE_INTEGER],
            [known::NON_POSITIVE_NUMBER, known::NON_POSITIVE_INTEGER],
        ],
    };
    let mut types = vec![known::NUMBER_GENERAL, known::REAL_NUMBER, signs[0][0], signs[1][0]];
    if number.is_exact() {
        types.push(known::RATIONAL_NUMBER);
        let ratio = number.to_ratio();
        if ratio.denominator().is_one() {
            let is_even = ratio.numerator() % 2 == 0;
            let parity = if is_even { known::EVEN_NUMBER } else { known::ODD_NUMBER };
            types.extend([known::INTEGER, parity, signs[0][1], signs[1][1]]);
        }
    }
    types
}
