//! Random programs that are safe from left to right, stratified and finite.
//!
//! A predicate is named for its level and its number of arguments, as `p12a`. Rules recur within
//! a level, and negate or aggregate only lower ones. Terms are built only from small integers.

use analogos::Term;

use super::naive::Statement;

pub const MICROTHEORIES: [&str; 3] = ["BaseKB", "Left", "Right"];
pub const LEVELS: usize = 4;

/// The level of a head: that of its predicate, or for `isa` that of its collection.
pub fn get_level(head: &Term) -> usize {
    let Term::List(parts) = head else { return 0 };
    let (predicate, name) = match parts[0].to_string().as_str() {
        "isa" | "isaSpecial" => ('c', parts[2].to_string()),
        "isaInverse" => ('c', parts[1].to_string()),
        other => ('p', other.to_owned()),
    };
    name.strip_prefix(predicate).map_or(0, |rest| rest[..1].parse().unwrap())
}

pub struct Random {
    pub rng: fastrand::Rng,
    has_hierarchy: bool,
    pub has_computed_links: bool,
    /// Whether rules conclude links and declarations.
    pub derives_links: bool,
    /// The variables that the body so far binds.
    bound: Vec<String>,
    fresh: usize,
    /// Plain programs use only what can be maintained tuple by tuple.
    is_plain: bool,
}

impl Random {
    pub fn new(seed: u64) -> Random {
        Random {
            rng: fastrand::Rng::with_seed(seed),
            has_hierarchy: !seed.is_multiple_of(3),
            has_computed_links: seed % 5 < 2,
            derives_links: seed % 7 < 3,
            bound: Vec::new(),
            fresh: 0,
            is_plain: seed.is_multiple_of(2),
        }
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn microtheory(&mut self) -> &'static str {
        self.pick(&["BaseKB", "BaseKB", "BaseKB", "Left", "Right"])
    }

    pub fn constant(&mut self) -> String {
        self.pick(&["0", "1", "2", "a", "a", "b", "b", "\"1\"", "(f 1)", "(f a)"]).to_owned()
    }

    fn atom(&mut self, level: usize, mut argument: impl FnMut(&mut Random) -> String) -> String {
        let name = self.pick(&["2a", "2a", "2a", "2b", "2b", "1a", "1a", "3a", "0a"]);
        let arguments =
            (0..name[..1].parse().unwrap()).map(|_: usize| format!(" {}", argument(self)));
        format!("(p{level}{name}{})", arguments.collect::<String>())
    }

    pub fn variable(&mut self) -> String {
        self.fresh += 1;
        self.bound.push(format!("?v{}", self.fresh));
        format!("?v{}", self.fresh)
    }

    /// A bound variable, or sometimes a constant.
    pub fn known(&mut self) -> String {
        if self.bound.is_empty() || self.rng.usize(..12) == 0 {
            self.constant()
        } else {
            self.pick(&self.bound.clone())
        }
    }

    fn call(&mut self, highest: usize) -> String {
        let level = if self.rng.bool() { highest } else { self.rng.usize(..=highest) };
        if self.has_hierarchy && self.rng.usize(..4) == 0 {
            return self.generate_isa_goal(level);
        }
        self.atom(level, |random| match random.rng.usize(..20) {
            0 => format!("(f {})", random.variable()),
            1 => format!("(f {})", random.known()),
            2..9 if !random.bound.is_empty() => random.known(),
            _ => random.variable(),
        })
    }

    /// A goal whose new variables stay its own.
    fn local(&mut self, goal: impl FnOnce(&mut Random) -> String) -> String {
        let bound = self.bound.len();
        let goal = goal(self);
        self.bound.truncate(bound);
        goal
    }

    fn goal(&mut self, level: usize) -> String {
        match self.rng.usize(..if self.is_plain { 14 } else { 26 }) {
            0..7 => self.call(level),
            7..10 => {
                format!("(uninferredSentence {})", self.local(|random| random.call(level - 1)))
            }
            10 => format!("(different {} {})", self.known(), self.known()),
            11 => format!("(lessThan {} {})", self.known(), self.known()),
            12 => {
                let (value, is_wrapped) = (self.known(), self.rng.bool());
                format!(
                    "(unifies {} {value})",
                    if is_wrapped { format!("(f {})", self.variable()) } else { self.variable() }
                )
            }
            13 => {
                let n = self.variable();
                format!("(num {n}) (evaluate {} (ModuloFn (PlusFn {n} 1) 4))", self.variable())
            }
            14 => {
                let (n, wrapped) = (self.variable(), self.variable());
                format!(
                    "(num {n}) (unifies {wrapped} (f {n})) (evaluate {} (StringFn {n}))",
                    self.variable()
                )
            }
            15 => format!(
                "(or {} {})",
                self.local(|random| random.call(level)),
                self.local(|random| random.call(level))
            ),
            16 => {
                let goals = self.local(|random| {
                    format!("{} {}", random.call(level - 1), random.goal(level.max(2) - 1))
                });
                let goals = if level > 1 { goals } else { self.local(|random| random.call(0)) };
                format!("(uninferredSentence (and {goals}))")
            }
            17 => format!("(ist-Information {} {})", self.microtheory(), self.call(level)),
            18 => {
                let count = self.local(|random| {
                    let goal = random.call(level - 1);
                    format!("(TheCountOf {} {goal})", random.known())
                });
                format!("(evaluate {} {count})", self.variable())
            }
            19 => {
                let greatest = self.local(|random| {
                    let n = random.variable();
                    format!("(TheMaximumOf {n} (and (num {n}) {}))", random.call(level - 1))
                });
                format!("(evaluate {} {greatest})", self.variable())
            }
            20..24 => {
                let (place, is_counted) = (self.variable(), self.rng.usize(..3) == 0);
                let within = |random: &mut Random| {
                    format!("(ist-Information {place} {})", random.call(level - 1))
                };
                if self.rng.usize(..4) == 0 {
                    return format!("(site {place}) (uninferredSentence {})", self.local(within));
                }
                if !is_counted {
                    return format!("(site {place}) {}", within(self));
                }
                let count = self.local(|random| {
                    let goal = within(random);
                    format!("(TheCountOf {} {goal})", random.known())
                });
                format!("(site {place}) (evaluate {} {count})", self.variable())
            }
            _ => self.call(level),
        }
    }

    /// Recursion of the shapes that constants are pushed through.
    fn closure(&mut self, level: usize) -> String {
        let own = format!("p{level}2{}", self.pick(&["a", "b"]));
        let step = format!("p{}2{}", self.rng.usize(..level), self.pick(&["a", "b"]));
        let body = match self.rng.usize(..6) {
            0 => format!("({own} ?x ?y) ({step} ?y ?z)"),
            1 => format!("({step} ?x ?y) ({own} ?y ?z)"),
            2 => format!("({own} ?y ?z) ({own} ?x ?y)"),
            3 => format!("({own} ?x ?y) ({own} ?y ?z)"),
            _ => format!("({step} ?x ?z)"),
        };
        self.bound = ["?x", "?z"].map(String::from).into();
        let more = if self.rng.usize(..4) == 0 { self.goal(level) } else { String::new() };
        format!("(<== ({own} ?x ?z) {body} {more})")
    }

    fn rule(&mut self) -> String {
        self.bound.clear();
        let level = self.rng.usize(1..LEVELS);
        if self.rng.usize(..3) == 0 {
            return self.closure(level);
        }
        let first = self.rng.usize(level - 1..=level);
        let mut body = self.call(first);
        (0..self.rng.usize(..3)).for_each(|_| body += &format!(" {}", self.goal(level)));
        if self.has_hierarchy && self.rng.usize(..3) == 0 {
            let (instance, collection) = (self.known(), self.pick_collection(level));
            return format!("(<== {} {body})", self.spell_link("isa", &instance, &collection));
        }
        format!("(<== {} {body})", self.atom(level, Random::known))
    }

    fn statement(&mut self, kind: usize) -> Statement {
        let text = match kind {
            0 => {
                return (
                    "BaseKB",
                    format!("(genlMt {} {})", self.microtheory(), self.pick(&MICROTHEORIES))
                        .parse()
                        .unwrap(),
                );
            }
            1 => self.rule(),
            2 => format!("(num {})", self.rng.usize(..4)),
            3 => format!("(site {})", self.pick(&MICROTHEORIES)),
            5..12 if self.has_hierarchy => self.generate_hierarchy_statement(),
            _ => {
                let level = self.pick(&[0, 0, 0, 0, 0, 1]);
                self.atom(level, Random::constant)
            }
        };
        (self.microtheory(), text.parse().unwrap())
    }

    pub fn program(&mut self) -> Vec<Statement> {
        let kinds = [
            (0, 1),
            (1, 18),
            (2, 4),
            (3, 5),
            (4, 30),
            (5, if self.has_hierarchy { 36 } else { 0 }),
        ]
        .into_iter()
        .flat_map(|(kind, count)| vec![kind; count]);
        kinds.map(|kind| self.statement(kind)).collect()
    }

    /// What to tell and what to untell. Most edits are of facts.
    pub fn edit(&mut self, statements: &[Statement]) -> (Vec<Statement>, Vec<Statement>) {
        let kinds: Vec<_> = (0..self.rng.usize(..3)).map(|_| self.rng.usize(..20)).collect();
        let facts: Vec<_> =
            statements.iter().filter(|s| !s.1.to_string().starts_with("(<==")).cloned().collect();
        let from = if self.rng.usize(..8) == 0 { statements } else { &facts };
        let untold = (0..self.rng.usize(..3)).map(|_| self.pick(from)).collect();
        (kinds.into_iter().map(|kind| self.statement(kind)).collect(), untold)
    }

    pub fn query(&mut self) -> (&'static str, Term) {
        self.bound.clear();
        let level = self.pick(&[1, 1, 1, 2, 2, 3]);
        let text = match self.rng.usize(..if self.has_hierarchy { 10 } else { 6 }) {
            6.. => self.generate_hierarchy_query(),
            0 => format!("(and {} {})", self.call(level), self.goal(level)),
            1 | 2 => self.atom(level, |random| {
                if random.rng.bool() { random.constant() } else { random.variable() }
            }),
            _ => self.atom(level, Random::variable),
        };
        let text = if text.contains("(or ") { self.atom(level, Random::variable) } else { text };
        (self.pick(&MICROTHEORIES), text.parse().unwrap())
    }
}
