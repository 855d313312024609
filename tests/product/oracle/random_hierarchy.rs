//! Random hierarchies, disjointness and declarations, stratified like the rest of the program.
//!
//! A collection is named for its level, as `c2a`. Links between collections or predicates never
//! lead down a level, so a rule may negate any lower one.

use super::random::{LEVELS, Random};

impl Random {
    pub fn pick_collection(&mut self, level: usize) -> String {
        format!("c{level}{}", self.pick(&["a", "b"]))
    }

    fn pick_any_collection(&mut self) -> String {
        let level = self.rng.usize(..LEVELS);
        self.pick_collection(level)
    }

    /// Two levels, the lower first.
    fn pick_levels(&mut self) -> [usize; 2] {
        let low = self.rng.usize(..LEVELS);
        [low, self.rng.usize(low..LEVELS)]
    }

    fn pick_binary_predicate(&mut self, level: usize) -> String {
        format!("p{level}2{}", self.pick(&["a", "b"]))
    }

    /// A link of `relation`, stated directly or through a predicate that may imply it.
    pub fn spell_link(&mut self, relation: &str, first: &str, second: &str) -> String {
        match self.rng.usize(..6) {
            0 => format!("({relation}Special {first} {second})"),
            1 => format!("({relation}Inverse {second} {first})"),
            _ => format!("({relation} {first} {second})"),
        }
    }

    fn generate_link(&mut self) -> String {
        let [low, high] = self.pick_levels();
        let (below, above) = (self.pick_collection(low), self.pick_collection(high));
        let (special, general) =
            (self.pick_binary_predicate(low), self.pick_binary_predicate(high));
        let property = self.pick(&["Symmetric", "Transitive"]);
        match self.rng.usize(..20) {
            0..6 => self.spell_link("genls", &below, &above),
            6..11 => {
                let instance = self.constant();
                self.spell_link("isa", &instance, &below)
            }
            11 | 12 => self.spell_link("disjointWith", &above, &below),
            13 => self.spell_link("genlPreds", &special, &general),
            14 => format!("(genlPreds p{low}1a p{high}1a)"),
            15 => format!("(genlInverse {special} {general})"),
            16 => {
                format!("(inverseBinaryPredicateOf {special} {})", self.pick_binary_predicate(low))
            }
            17 => format!("(isa {special} {property}BinaryPredicate)"),
            18 => format!("(isa {special} {property}Kind)"),
            _ => format!("(genls {property}Kind {property}BinaryPredicate)"),
        }
    }

    /// Links that give function terms, numbers and strings types of their own.
    fn generate_computed_link(&mut self) -> String {
        let collection = self.pick_any_collection();
        match self.rng.usize(..5) {
            0 => format!("(resultIsa f {collection})"),
            1 => format!(
                "(genls {} {collection})",
                self.pick(&["PositiveInteger", "EvenNumber", "CharacterString"])
            ),
            2 => format!("(resultGenl g {collection})"),
            3 => format!("(isa {} (g a))", self.constant()),
            _ => format!("(genls {} (g a))", self.pick_collection(0)),
        }
    }

    pub fn generate_hierarchy_statement(&mut self) -> String {
        let relation = self.pick(&["isa", "genls", "disjointWith", "genlPreds"]);
        match self.rng.usize(..24) {
            0 | 1 => format!("(genlPreds {relation}Special {relation})"),
            2 | 3 => format!("(genlInverse {relation}Inverse {relation})"),
            4 if self.derives_links => {
                format!("(<== {} (num {}))", self.generate_link(), self.rng.usize(..4))
            }
            5 if self.derives_links => {
                let high = self.pick_collection(LEVELS - 1);
                self.pick(&[
                    format!("(<== (genls ?c {high}) (kindOf ?_ ?c))"),
                    "(<== (isa ?x ?c) (kindOf ?x ?c))".to_owned(),
                    "(<== (isa ?x ?c) (kindOf ?x ?c) (different ?x a))".to_owned(),
                ])
            }
            6 => format!("(kindOf {} {})", self.constant(), self.pick_any_collection()),
            7..11 if self.has_computed_links => self.generate_computed_link(),
            _ => self.generate_link(),
        }
    }

    /// With computed links, a caller's bindings would change the answers of an `isa` that binds a
    /// head variable. The naive evaluator has no callers, so such a goal is only a test.
    pub fn generate_isa_goal(&mut self, level: usize) -> String {
        let instance =
            if self.has_computed_links || self.rng.bool() { self.known() } else { self.variable() };
        format!("(isa {instance} {})", self.pick_collection(level))
    }

    pub fn generate_hierarchy_query(&mut self) -> String {
        let relation = self.pick(&["isa", "isa", "isa", "genls", "disjointWith", "genlPreds"]);
        let [first, second] = [0, 1].map(|index| match (relation, index) {
            _ if self.rng.bool() => self.variable(),
            ("isa", 0) => self.constant(),
            ("genlPreds", _) => {
                let level = self.rng.usize(..LEVELS);
                self.pick_binary_predicate(level)
            }
            _ => self.pick_any_collection(),
        });
        let goal = format!("({relation} {first} {second})");
        match self.rng.usize(..8) {
            0 if relation == "isa" && first.starts_with('?') => {
                format!("(and (p01a {first}) {goal})")
            }
            1 if relation == "isa" && first.starts_with('?') => {
                format!("(and {goal} (p01a {first}))")
            }
            _ => goal,
        }
    }
}
