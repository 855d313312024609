//! What the physics theory takes for granted, and where it must not.

use analogos::{Solution, UnsolvedKind};

use super::{PHYSICS, refusal, result, solve};

const DISTANCE: &str = "(DistanceTravelled O E)";
const TIME: &str = "(Time-Quantity E)";
const REST: &str = "(objectStationary (StartFn E) O)";
const UP: &str = "(directionOfTranslation E Up-Directly)";
const DOWN: &str = "(directionOfTranslation E Down-Directly)";
const TOWER: &str = "(isa Tw Tower) (objectTopSide Tw Top) (fromLocation E Top)
                     (valueOf (Height Tw) (Meter 70))";

/// A problem in which `O` moves in `E`.
fn motion(object: &str, event: &str, facts: &[&str], asked: &str) -> Solution {
    let facts = facts.join(" ");
    let text = format!(
        "(isa O {object}) (isa E {event}) (primaryObjectMoving E O) {facts}
         (querySentence Q (valueOf {asked} ?answer))"
    );
    solve(&PHYSICS, &text)
}

fn lasts(seconds: u32) -> String {
    format!("(valueOf {TIME} (SecondsDuration {seconds}))")
}

fn first(seconds: u32) -> String {
    format!("(temporallyCooriginating E I) (valueOf (Time-Quantity I) (SecondsDuration {seconds}))")
}

fn speed(when: &str, value: u32) -> String {
    format!("(valueOf (AtFn (Speed O) {when}) (MetersPerSecond {value}))")
}

#[test]
fn a_rise_is_taken_for_a_throw_only_if_it_could_be_one() {
    let slowly = speed("(StartFn E)", 1);
    for (object, event, start) in [
        ("Person", "Walking", &*slowly),
        ("Zorb", "Whooshing", &slowly),
        ("Balloon", "Rising", REST),
    ] {
        refusal(&motion(object, event, &[UP, start, &lasts(30)], DISTANCE), UnsolvedKind::Missing);
    }
    let lob = motion("Zorb", "Lobbing", &[UP, &speed("(StartFn E)", 20), &lasts(3)], DISTANCE);
    assert_eq!(result(&lob), "15 Meter");
    let plunge = motion("Zorb", "Plunging", &[DOWN, REST, &lasts(3)], DISTANCE);
    assert_eq!(result(&plunge), "45 Meter");
}

#[test]
fn a_motion_does_not_go_on_after_its_end() {
    let stretch = "(DistanceTravelled O I)";
    let brakes = speed("(StartFn E)", 20)
        + "(valueOf (AtFn (Acceleration O) E) (MetersPerSecondPerSecond -4))";
    let drives = "(valueOf (AtFn (Acceleration O) E) (MetersPerSecondPerSecond 2))";
    let (stops, lands) = ("(objectStationary (EndFn E) O)", "(toLocation E G) (isa G Ground)");
    for solution in [
        motion("Automobile", "Braking", &[&brakes, stops, &first(10)], stretch),
        motion("Automobile", "Braking", &[&brakes, &lasts(12)], DISTANCE),
        motion("Automobile", "Driving", &[REST, drives, &lasts(4), &first(10)], stretch),
        motion("Ball", "Dropping", &[REST, TOWER, lands, &first(5)], stretch),
        motion("Ball", "Dropping", &[REST, TOWER, &first(5)], stretch),
        motion("Ball", "Dropping", &[TOWER, &lasts(5)], "(AtFn (Speed O) (EndFn E))"),
    ] {
        refusal(&solution, UnsolvedKind::Contradictory);
    }
    let whole = motion("Automobile", "Braking", &[&brakes, stops, &first(5)], stretch);
    assert_eq!(result(&whole), "50 Meter");
}

#[test]
fn gravity_is_the_stated_one_or_that_of_the_place() {
    let fall = |place| motion("Ball", "Falling", &[REST, &lasts(3), place], DISTANCE);
    let moon = "(eventOccursAt E Moon)
                (valueOf GravitationalAcceleration (MetersPerSecondPerSecond 1.6))";
    assert_eq!(result(&fall(moon)), "7.2 Meter");
    assert_eq!(result(&fall("(eventOccursAt E Jupiter)")), "111.555 Meter");
    refusal(&fall("(eventOccursAt E Rock) (isa Rock Asteroid)"), UnsolvedKind::Missing);
}

#[test]
fn a_fall_to_a_place_covers_the_difference_in_height() {
    let fall = |place| motion("Ball", "Dropping", &[REST, TOWER, "(toLocation E P)", place], TIME);
    assert!(refusal(&fall("(isa P Window)"), UnsolvedKind::Missing).contains("(Height P)"));
    let balcony = fall("(isa P Balcony) (valueOf (Height P) (Meter 25))");
    assert_eq!(result(&balcony), "3 SecondsDuration");
}

#[test]
fn what_falls_from_rest_may_be_spinning() {
    let spin = "(isa E2 Spinning) (objectRotating E2 O) (cotemporal E E2)
                (valueOf (AtFn (AngularSpeed O) E2) (RadiansPerSecond 5))";
    let facts = [DOWN, REST, &lasts(2), spin];
    let turned = motion("Coin", "Falling", &facts, "(AngularDisplacement O E2)");
    assert_eq!(result(&turned), "10 Radian");
}

#[test]
fn a_fall_may_be_steady_and_a_drop_starts_from_rest() {
    let steady = motion("Skydiver", "Falling", &[DOWN, &speed("E", 5), &lasts(10)], DISTANCE);
    assert_eq!(result(&steady), "50 Meter");
    assert_eq!(result(&motion("Ball", "DroppingAnObject", &[&lasts(3)], DISTANCE)), "45 Meter");
}

#[test]
fn a_speed_over_a_whole_event_needs_no_time() {
    let wheel = "(valueOf (AtFn (AngularSpeed O) E) (RadiansPerSecond 4))
                 (valueOf (Radius O) (Meter 0.5))";
    let rim = motion("Wheel", "Spinning", &[wheel], "(AtFn (TangentialSpeed O) E)");
    assert_eq!(result(&rim), "2 MetersPerSecond");
    let speeds = speed("(StartFn E)", 10) + &speed("(EndFn E)", 20);
    let mean = motion("Automobile", "Driving", &[&speeds], "(AverageSpeed O E)");
    assert_eq!(result(&mean), "15 MetersPerSecond");
}

fn accelerates(kind: &str, value: i32) -> String {
    format!("(valueOf (AtFn ({kind} O) E) (MetersPerSecondPerSecond {value}))")
}

#[test]
fn a_sign_that_is_given_for_another_axis_is_refused() {
    let (moving, plus) = (speed("(StartFn E)", 20), accelerates("Acceleration", 4));
    for (event, facts, law) in [
        ("Braking", [&*moving, &plus, ""], "SlowingIsANegativeAcceleration"),
        ("Throwing", [&moving, &plus, UP], "GravityIsNegativeInARise"),
        ("Dropping", ["", &accelerates("Acceleration", -10), ""], "AFallCountsDownward"),
    ] {
        let solution = motion("Ball", event, &[&facts.join(" "), &lasts(3)], DISTANCE);
        assert!(refusal(&solution, UnsolvedKind::Contradictory).contains(law), "{solution}");
    }
    let slows = [&*moving, &accelerates("Deceleration", 4), &lasts(3)];
    assert_eq!(result(&motion("Truck", "Braking", &slows, DISTANCE)), "42 Meter");
}

#[test]
fn what_leaves_a_top_need_not_go_straight_down() {
    let (moving, lands) = (speed("(StartFn E)", 20), "(toLocation E Ground)");
    refusal(&motion("Ball", "Kicking", &[TOWER, lands, &moving], TIME), UnsolvedKind::Missing);
    let down = motion("Ball", "Kicking", &[TOWER, DOWN, &moving, &lasts(2)], DISTANCE);
    assert_eq!(result(&down), "60 Meter");
    let hill = TOWER.replace("Tower", "Hill");
    let run = [&*hill, REST, &accelerates("Acceleration", 2), &lasts(10)];
    assert_eq!(result(&motion("Sled", "Whooshing", &run, DISTANCE)), "100 Meter");
    refusal(
        &motion("Sled", "Whooshing", &[&hill, REST, &lasts(2)], DISTANCE),
        UnsolvedKind::Missing,
    );
}

#[test]
fn a_speed_is_carried_over_a_turn_only_from_a_rise_to_a_fall() {
    let falls = "(isa F Falling) (primaryObjectMoving F O) (contiguousAfter F E)
                 (valueOf (Time-Quantity F) (SecondsDuration 1))";
    let (moving, end) = (speed("(StartFn E)", 20), "(AtFn (Speed O) (EndFn F))");
    let thrown = motion("Ball", "Throwing", &[UP, &moving, &lasts(3), falls], end);
    assert_eq!(result(&thrown), "20 MetersPerSecond");
    refusal(&motion("Ball", "Rolling", &[&speed("E", 3), falls], end), UnsolvedKind::Missing);
}

#[test]
fn a_place_on_the_moon_has_its_gravity() {
    for place in [
        "(eventOccursAt E Crater) (inRegion Crater Moon)",
        "(objectFoundInLocation O Moon)",
        "(primaryObjectMoving T O) (eventOccursAt T Moon) (contiguousAfter E T)",
    ] {
        let fall = motion("Hammer", "Falling", &[REST, &lasts(2), place], DISTANCE);
        assert_eq!(result(&fall), "3.24 Meter", "{place}");
    }
}

#[test]
fn a_fall_with_a_given_average_speed_need_not_be_free() {
    let rain = ["(valueOf (AverageSpeed O E) (MetersPerSecond 8))", &lasts(100)];
    assert_eq!(result(&motion("Raindrop", "Falling", &rain, DISTANCE)), "800 Meter");
    let end = motion("Raindrop", "Falling", &rain, "(AtFn (Speed O) (EndFn E))");
    refusal(&end, UnsolvedKind::Missing);
}
