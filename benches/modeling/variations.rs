//! Seeded kinematics problems as a user might write them, with answers from closed forms.

use std::f64::consts::TAU;

use fastrand::Rng;

pub struct Variation {
    /// The facts, with no `in-microtheory`.
    pub text: String,
    /// In SI units.
    pub answer: f64,
}

/// Units, each with its size in SI.
type Units = &'static [(&'static str, f64)];

const TIMES: Units = &[("SecondsDuration", 1.0), ("MinutesDuration", 60.0)];

/// The names of the speed, the acceleration and the distance, with their units.
type Family = [(&'static str, Units); 3];

const LINEAR: Family = [
    ("Speed", &[("MetersPerSecond", 1.0), ("KilometersPerHour", 1.0 / 3.6)]),
    ("Acceleration", &[("MetersPerSecondPerSecond", 1.0), ("FeetPerSecondPerSecond", 0.3048)]),
    ("DistanceTravelled", &[("Meter", 1.0), ("Kilometer", 1000.0)]),
];

const ROTATIONAL: Family = [
    ("AngularSpeed", &[("RadiansPerSecond", 1.0), ("RevolutionsPerMinute", TAU / 60.0)]),
    ("AngularAcceleration", &[("RadiansPerSecondPerSecond", 1.0)]),
    ("AngularDisplacement", &[("Radian", 1.0), ("Revolution", TAU)]),
];

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// Any three of the five quantities are given, and one of the other two is asked for.
pub fn variation(seed: u64) -> Variation {
    let rng = &mut Rng::with_seed(seed);
    let turns = rng.bool();
    let [speed, acceleration, distance] = if turns { ROTATIONAL } else { LINEAR };
    let [start, end] = match (f64::from(rng.u8(1..40)), f64::from(rng.u8(41..90)), rng.u8(..4)) {
        (low, _, 0) => [0.0, low],
        (low, _, 1) => [low, 0.0],
        (low, high, 2) => [low, high],
        (low, high, _) => [high, low],
    };
    let (time, span) = (f64::from(rng.u8(1..50)) / 2.0, pick(rng, &["Motion", "Motion", "Span"]));
    let mut quantities = [
        (format!("(AtFn ({} Thing) (StartFn Motion))", speed.0), speed.1, start),
        (format!("(AtFn ({} Thing) (EndFn {span}))", speed.0), speed.1, end),
        (format!("(AtFn ({} Thing) Motion)", acceleration.0), acceleration.1, (end - start) / time),
        (format!("({} Thing {span})", distance.0), distance.1, (start + end) / 2.0 * time),
        (format!("(Time-Quantity {span})"), TIMES, time),
    ];
    rng.shuffle(&mut quantities);
    let mut facts = scene(rng, turns, span);
    for (quantity, units, value) in &quantities[..3] {
        let (unit, size) = pick(rng, units);
        facts.push(match quantity.split_once(" Thing) ").filter(|_| *value == 0.0) {
            Some((_, moment)) => {
                format!("(objectStationary {} Thing)", &moment[..moment.len() - 1])
            }
            None => format!("(valueOf {quantity} ({unit} {}))", value / size),
        });
    }
    let query = pick(rng, &["querySentence", "querySentenceOfQuery"]);
    let unknown = pick(rng, &["Unknown", "?unknown"]);
    facts.push(format!("({query} Question (valueOf {} {unknown}))", quantities[3].0));
    rng.shuffle(&mut facts);
    Variation { text: facts.join("\n"), answer: quantities[3].2 }
}

/// The types, which may be missing, new or misleading, and things that play no part.
fn scene(rng: &mut Rng, turns: bool, span: &str) -> Vec<String> {
    let moves = if turns && rng.bool() { "objectRotating" } else { "primaryObjectMoving" };
    let mut facts = vec![format!("({moves} Motion Thing)")];
    let mut types = vec![
        ("Thing", pick(rng, &["Coin", "Ball", "Person", "Zorb", "Trolley", "Flywheel"])),
        (
            "Motion",
            pick(rng, &["Movement", "Whooshing", if turns { "Spinning" } else { "Driving" }]),
        ),
    ];
    if span == "Span" {
        facts.push("(temporallyCooriginating Motion Span)".to_owned());
        types.push(("Span", "TimeInterval"));
    }
    for (fact, bystander) in [
        ("(eventOccursAt Motion Place)", ("Place", "Yard")),
        ("(performedBy Motion Agent)", ("Agent", "Person")),
        ("(physicalParts Whole Thing)", ("Whole", "Machine")),
        ("(owns Owner Thing) (valueOf (Mass Thing) (Kilogram 3))", ("Owner", "Person")),
    ] {
        if rng.u8(..3) == 0 {
            facts.push(fact.to_owned());
            types.push(bystander);
        }
    }
    let spelling = rng.u8(..5);
    facts.extend(types.into_iter().filter(|_| spelling > 0).map(|(name, kind)| match spelling {
        1 | 2 => format!("(isa {name} {kind})"),
        _ => format!("({kind} {name})"),
    }));
    facts
}
