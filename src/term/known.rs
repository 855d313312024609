//! Symbols that the engine itself names. Every table starts with them, so their ids are constants.

use super::{Kind, TermId};

macro_rules! known {
    ($($constant:ident = $name:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($constant,)* }
        $(pub const $constant: TermId = TermId::new(Kind::Symbol, Index::$constant as usize);)*
        pub(super) const NAMES: &[&str] = &[$($name,)*];
    };
}

known! {
    // Microtheories
    BASE_KB = "BaseKB",
    UNIVERSAL_VOCABULARY_MT = "UniversalVocabularyMt",
    EVERYTHING_PSC = "EverythingPSC",
    NOTHING_PSC = "NothingPSC",
    GENL_MT = "genlMt",
    EXCLUDES_GLOBALS = "excludesGlobals",
    IST_INFORMATION = "ist-Information",
    // Formulas
    RULE = "<==",
    IMPLIES = "implies",
    KIF_IMPLIES = "=>",
    AND = "and",
    OR = "or",
    NOT = "not",
    // Hierarchies
    ISA = "isa",
    GENLS = "genls",
    GENL_PREDS = "genlPreds",
    GENL_INVERSE = "genlInverse",
    INVERSE_BINARY_PREDICATE_OF = "inverseBinaryPredicateOf",
    DISJOINT_WITH = "disjointWith",
    NEGATION_PREDS = "negationPreds",
    NEGATION_INVERSE = "negationInverse",
    RESULT_ISA = "resultIsa",
    RESULT_GENL = "resultGenl",
    SYMMETRIC_BINARY_PREDICATE = "SymmetricBinaryPredicate",
    TRANSITIVE_BINARY_PREDICATE = "TransitiveBinaryPredicate",

    // Types of literals
    CHARACTER_STRING = "CharacterString",
    NUMBER_GENERAL = "Number-General",
    REAL_NUMBER = "RealNumber",
    RATIONAL_NUMBER = "RationalNumber",
    INTEGER = "Integer",
    EVEN_NUMBER = "EvenNumber",
    ODD_NUMBER = "OddNumber",
    POSITIVE_NUMBER = "PositiveNumber",
    NON_NEGATIVE_NUMBER = "NonNegativeNumber",
    NEGATIVE_NUMBER = "NegativeNumber",
    NON_POSITIVE_NUMBER = "NonPositiveNumber",
    POSITIVE_INTEGER = "PositiveInteger",
    NON_NEGATIVE_INTEGER = "NonNegativeInteger",
    NEGATIVE_INTEGER = "NegativeInteger",
    NON_POSITIVE_INTEGER = "NonPositiveInteger",

    // Handlers
    EVALUATABLE_PREDICATE = "EvaluatablePredicate",
    EVALUATABLE_FUNCTION = "EvaluatableFunction",
    EVALUATABLE_RELATION = "EvaluatableRelation",
    LISP_PROCEDURE_IMPLEMENTING = "lispProcedureImplementing",
    PREDICATE_DEFINED_BY_HOST = "predicateDefinedByHost",
    FUNCTION_DEFINED_BY_HOST = "functionDefinedByHost",
    // Built-ins
    DIFFERENT = "different",
    EVALUATE = "evaluate",
    KAPPA = "Kappa",
    JUSTIFICATION = "wmJustification",
    // Values
    THE_SET = "TheSet",
    THE_LIST = "TheList",
    TRUE = "True",
    FALSE = "False",
    // Analogy
    CASE_LIBRARY_CONTAINS = "caseLibraryContains",
    // Learning
    SAGE_GEN_FN = "SageGenFn",
}
