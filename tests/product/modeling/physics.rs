//! The shipped theories, on their own problems and on others.

use analogos::{KnowledgeBase, SolveOptions, Term, UnsolvedKind};

use super::trial::{gives, ladder, left_out, load, varied};
use super::{FIGURE_1, FIGURE_2, FIGURE_3, PHYSICS, refusal, result, solve, with};

const TIME: &str = "(valueOf (Time-Quantity Interval-2-10) (SecondsDuration 3))";

#[test]
fn the_papers_ball_falls_45_meters_as_printed_and_as_completed() {
    for more in [
        "",
        FIGURE_1,
        FIGURE_3,
        "(isa Ball-2-10 Ball) (isa Drop-2-10 Dropping) (valueOf (Height Tower-2-10) (Meter 70))",
        "(Melon Ball-2-10) (Plummeting Drop-2-10) (heightOfObject Tower-2-10 (Meter 70))",
        "(isa Fall-2-10 FallingEvent) (primaryObjectMoving Fall-2-10 Ball-2-10)",
        "(valueOf (AtFn (Acceleration Ball-2-10) Drop-2-10) (MetersPerSecondPerSecond 10))",
    ] {
        assert_eq!(result(&solve(&PHYSICS, &format!("{FIGURE_2} {more}"))), "45 Meter", "{more}");
    }
    let kb = with(&PHYSICS, FIGURE_2);
    let solution = kb.solve(&Term::symbol("BaseKB"), &SolveOptions::default()).unwrap();
    assert_eq!(result(&solution), "45 Meter");
}

#[test]
fn a_problem_may_have_its_own_gravity() {
    for (more, distance) in [
        ("(valueOf GravitationalAcceleration (MetersPerSecondPerSecond 9.8))", "44.1 Meter"),
        (
            "(valueOf (AtFn (Acceleration Ball-2-10) Interval-2-10) (FeetPerSecondPerSecond 32))",
            "43.8912 Meter",
        ),
        ("(valueOf (Acceleration Ball-2-10) (MetersPerSecondPerSecond 2))", "9 Meter"),
        ("(eventOccursAt Drop-2-10 Moon)", "7.29 Meter"),
    ] {
        let facts = format!("{FIGURE_2} (isa Drop-2-10 FallingEvent) {more}");
        assert_eq!(result(&solve(&PHYSICS, &facts)), distance);
    }
}

#[test]
fn a_speed_for_a_whole_event_is_steady_if_given_and_the_mean_if_asked_for() {
    for speed in ["(Speed Car)", "(AtFn (Speed Car) Trip)"] {
        let facts = format!(
            "(primaryObjectMoving Trip Car) (valueOf {speed} (KilometersPerHour 50))
             (valueOf (Time-Quantity Trip) (HoursDuration 2))
             (querySentence Q (valueOf (DistanceTravelled Car Trip) (Kilometer ?d)))"
        );
        assert_eq!(result(&solve(&PHYSICS, &facts)), "100 Kilometer");
    }
    let mean = FIGURE_2.replace("DistanceTravelled Ball-2-10", "AtFn (Speed Ball-2-10)");
    assert_eq!(result(&solve(&PHYSICS, &mean)), "15 MetersPerSecond");
}

#[test]
fn too_little_information_names_what_is_missing() {
    let solution =
        solve(&PHYSICS, &FIGURE_2.replace(TIME, "(valueOf (Height Tower-2-10) (Meter 70))"));
    assert!(refusal(&solution, UnsolvedKind::Missing).contains("(Time-Quantity Interval-2-10)"));
    let driving = format!("{FIGURE_2} (isa Drop-2-10 Driving)");
    let message = refusal(&solve(&PHYSICS, &driving), UnsolvedKind::Missing);
    assert!(message.contains("(AtFn (Acceleration Ball-2-10) Interval-2-10)"), "{message}");
}

#[test]
fn bad_givens_never_become_a_number() {
    let end = "(AtFn (Speed Ball-2-10) (EndFn Interval-2-10))";
    let mut report = String::new();
    for (time, kind) in [
        (
            format!("{TIME} (valueOf (Time-Quantity Interval-2-10) (MinutesDuration 3))"),
            UnsolvedKind::Contradictory,
        ),
        (
            format!("{TIME} (isa Drop-2-10 FallingEvent) (valueOf {end} (MetersPerSecond 7))"),
            UnsolvedKind::Contradictory,
        ),
        (TIME.replace('3', "-3"), UnsolvedKind::Contradictory),
        (TIME.replace("SecondsDuration", "Meter"), UnsolvedKind::Dimensions),
        (TIME.replace("(SecondsDuration 3)", "3"), UnsolvedKind::Dimensions),
        (TIME.replace("SecondsDuration", "SecondDuration"), UnsolvedKind::Unreadable),
        (String::new(), UnsolvedKind::Missing),
    ] {
        report += &(refusal(&solve(&PHYSICS, &FIGURE_2.replace(TIME, &time)), kind) + "\n\n");
    }
    crate::snapshot("solve_refusals", &report);
}

#[test]
fn a_quadratic_takes_the_physical_root() {
    let throw = |distance| {
        let facts = format!(
            "(ThrowingAnObject T) (primaryObjectMoving T B) (directionOfTranslation T Up-Directly)
             (valueOf (AtFn (Speed B) (StartFn T)) (MetersPerSecond 20))
             (valueOf (DistanceTravelled B T) (Meter {distance}))
             (querySentence Q (valueOf (Time-Quantity T) ?t))"
        );
        solve(&PHYSICS, &facts)
    };
    assert_eq!(result(&throw(15)), "1 SecondsDuration (other roots give 3)");
    assert_eq!(result(&throw(20)), "2 SecondsDuration");
    assert_eq!(result(&throw(0)), "4 SecondsDuration");
    assert_eq!(result(&throw(-25)), "5 SecondsDuration");
    assert!(refusal(&throw(21), UnsolvedKind::Contradictory).contains("no real value"));
}

#[test]
fn problems_in_one_file_may_reuse_their_names() {
    let problem =
        |name, seconds| format!("(in-microtheory {name}) {}", FIGURE_2.replace(" 3)", seconds));
    let text = problem("A", " 1)")
        + FIGURE_1
        + &problem("B", " 2)")
        + "(genls Melon Fruit)"
        + &problem("C", " 4)");
    let kb = with(&PHYSICS, &text);
    let distance = |name| result(&kb.solve(&Term::symbol(name), &SolveOptions::default()).unwrap());
    assert_eq!(["A", "B", "C"].map(distance), ["5 Meter", "20 Meter", "80 Meter"]);
}

#[test]
fn each_shipped_problem_is_solved_without_its_own_solution() {
    for (kb, count) in [(&*PHYSICS, 41), (&load("circuits"), 7)] {
        assert_eq!(left_out(kb), (Vec::new(), count));
    }
}

#[test]
fn generated_problems_agree_with_their_closed_forms() {
    let wrong = varied(&PHYSICS, 0..30);
    assert!(
        wrong.is_empty(),
        "{}",
        wrong.iter().map(|(text, found)| format!("{text}\n{found}\n")).collect::<String>()
    );
}

#[test]
fn a_network_is_solved_by_simultaneous_equations_beside_another_theory() {
    let kb: KnowledgeBase = PHYSICS.snapshot();
    kb.load("kb/circuits").unwrap();
    let (text, current) = ladder(8);
    assert!(gives(&solve(&kb, &text), current));
    assert_eq!(result(&solve(&kb, FIGURE_2)), "45 Meter");
}
