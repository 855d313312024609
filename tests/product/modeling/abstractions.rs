//! Learning and deciding abstractions.

use analogos::{AbstractionMethod, KnowledgeBase, Query, Term};

use super::{FIGURE_1, FIGURE_2, FIGURE_3, PHYSICS, answers, result, solve, with};

const COIN: &str = "
(isa Coin1 Coin)
(in-microtheory Falls)
(primaryObjectMoving Fall1 Coin1) (objectStationary (StartFn Fall1) Coin1) (isa Fall1 FallingEvent)
(querySentence Q (valueOf (DistanceTravelled Coin1 Fall1) D))
(in-microtheory Spins)
(primaryObjectMoving Spin1 Coin1) (objectStationary (EndFn Spin1) Coin1) (Spinning Spin1)
(eventOccursAt Spin1 Table1) (Table Table1)
(querySentence Q (valueOf (AngularDisplacement Coin1 Spin1) A))";

fn abstraction(kb: &KnowledgeBase, microtheory: &str, entity: &str) -> String {
    let goal = format!("(abstractionForObject {entity} ?type)");
    answers(kb, microtheory, &goal).concat().replace("?type = ", "")
}

#[test]
fn a_long_chain_of_global_facts_is_followed_to_its_end() {
    // Each link takes a pass over `BaseKB`, until it is read whole.
    for parts in [2, 20] {
        let part = |n: usize| {
            format!("(wiredBetween R{n} J{n} J{}) (valueOf (Resistance R{n}) (Ohm 1))", n + 1)
        };
        let kb = with(&super::trial::load("circuits"), &(0..parts).map(part).collect::<String>());
        let problem = format!(
            "(wiredBetween Cell J0 J{parts}) (valueOf (SupplyVoltage Cell) (Volt {parts}))
             (querySentence Q (valueOf (Current Cell) ?current))"
        );
        assert_eq!(result(&super::solve(&kb, &problem)), "1 Ampere");
    }
}

#[test]
fn one_coin_is_a_point_mass_when_it_falls_and_a_rigid_object_when_it_spins() {
    let kb = with(&PHYSICS, COIN);
    assert_eq!(abstraction(&kb, "Falls", "Coin1"), "PointMass");
    assert_eq!(abstraction(&kb, "Spins", "Coin1"), "RigidObject");
    assert_eq!(abstraction(&kb, "Spins", "Table1"), "");
    assert_eq!(answers(&kb, "Spins", "(abstractionForObject ?x PointMass)"), [""; 0]);
    assert_eq!(answers(&kb, "Spins", "(abstractionForObject ?x ?_)"), ["?x = Coin1", "?x = Spin1"]);
}

#[test]
fn angular_quantities_outweigh_the_relations_that_every_motion_has() {
    for kind in ["Coin", "Ball", "Widget"] {
        let text = format!(
            "(isa It {kind}) (isa Spin Spinning) (primaryObjectMoving Spin It)
             (objectStationary (StartFn Spin) It) (valueOf (Time-Quantity Spin) (SecondsDuration 3))
             (valueOf (AtFn (AngularAcceleration It) Spin) (RadiansPerSecondPerSecond 2))
             (querySentence Q (valueOf (AngularDisplacement It Spin) ?angle))"
        );
        assert_eq!(result(&solve(&PHYSICS, &text)), "9 Radian", "{kind}");
    }
}

#[test]
fn a_wheel_rotates_while_its_car_translates() {
    let text = "(isa Car Automobile) (isa Drive Driving) (primaryObjectMoving Drive Car)
        (objectStationary (StartFn Drive) Car) (valueOf (Time-Quantity Drive) (SecondsDuration 4))
        (valueOf (AtFn (Acceleration Car) Drive) (MetersPerSecondPerSecond 2))
        (isa Tyre Wheel) (physicalParts Car Tyre) (valueOf (Radius Tyre) (Meter 0.5))
        (isa Spin Spinning) (objectRotating Spin Tyre) (cotemporal Drive Spin)
        (mathEquals (RimDistance Tyre Spin) (DistanceTravelled Car Drive))
        (querySentence Q (valueOf (AngularDisplacement Tyre Spin) ?angle))";
    assert_eq!(result(&solve(&PHYSICS, text)), "32 Radian");
}

#[test]
fn solving_reaches_the_entities_of_base_kb_that_are_linked_to_the_problem() {
    let text = "
        (isa Lamp2 Lamp) (wiredBetween Lamp2 J1 J2) (valueOf (Resistance Lamp2) (Ohm 3))
        (isa Lamp3 Lamp) (wiredBetween Lamp3 J2 J3) (valueOf (Resistance Lamp3) (Ohm 2))
        (isa Lamp4 Lamp) (wiredBetween Lamp4 J3 J4) (valueOf (Resistance Lamp4) (Ohm 6))
        (isa Ann Clerk) (reportsTo Ann Bob)
        (in-microtheory Series)
        (isa Cell Battery) (wiredBetween Cell J0 J4) (valueOf (SupplyVoltage Cell) (Volt 24))
        (isa Lamp1 Lamp) (wiredBetween Lamp1 J0 J1) (valueOf (Resistance Lamp1) (Ohm 1))
        (querySentence Q (valueOf (Voltage Lamp1) V))";
    let kb = with(&KnowledgeBase::new(), text);
    kb.load("kb/physics/units.krf").and(kb.load("kb/circuits")).unwrap();
    let voltage = || result(&kb.solve(&Term::symbol("Series"), &Default::default()).unwrap());
    assert_eq!(voltage(), "2 Volt");
    // What was read of `BaseKB` does not outlast a commit.
    kb.tell("(isa Lamp5 Lamp) (wiredBetween Lamp5 J3 J4) (valueOf (Resistance Lamp5) (Ohm 3))")
        .unwrap();
    assert_eq!(voltage(), "3 Volt");
}

#[test]
fn the_papers_own_method_can_be_chosen() {
    let solved =
        format!("(in-microtheory P) {FIGURE_2} {FIGURE_3} (in-microtheory Same) {FIGURE_2}");
    let kb = with(&KnowledgeBase::new(), &solved);
    assert_eq!(kb.abstractions().unwrap().len(), 3);
    kb.tell("(abstractionMethod Paper)").unwrap();
    assert_eq!(kb.abstractions().unwrap().len(), 2);
    // All of the exemplar matches but its `abstractionForObject` fact.
    let nearly =
        "(and (abstractionConfidence Ball-2-10 ?type ??c) (lessThan 0.95 ??c) (lessThan ??c 1))";
    assert_eq!(answers(&kb, "Same", nearly), ["?type = PointMass"]);
}

#[test]
fn the_winner_has_the_highest_score_and_that_is_its_confidence() {
    let kb = with(&PHYSICS, COIN);
    let best = "(and (evaluate ??c (TheMaximumOf ?s (abstractionScore Coin1 ?t ?s)))
                     (abstractionConfidence Coin1 ?type ??c) (lessThan 0 ??c) (lessThan ??c 1))";
    assert_eq!(answers(&kb, "Spins", best), ["?type = RigidObject"]);
    assert_eq!(answers(&kb, "Spins", "(abstractionScore Coin1 PointMass ?_)").len(), 1);
}

#[test]
fn a_stated_abstraction_comes_first_and_is_the_only_one() {
    for stated in [
        "(abstractionForObject Coin1 RigidObject)",
        "(<== (abstractionForObject ?x RigidObject) (isa ?x Coin))",
        "(isa Coin1 RigidObject)",
        "(StepUses Step (abstractionForObject Coin1 RigidObject)) (workedSolutionFor Falls Falls)",
    ] {
        let kb = with(&PHYSICS, &format!("{COIN} (in-microtheory Falls) {stated}"));
        let found = answers(&kb, "Falls", "(abstractionConfidence Coin1 ?type ?c)");
        assert_eq!(found, ["?type = RigidObject, ?c = 1.0"], "{stated}");
        assert_eq!(abstraction(&kb, "Falls", "Coin1"), "RigidObject", "{stated}");
    }
}

#[test]
fn generalizations_are_rules_that_only_propose() {
    let text = "(in-microtheory Both) (primaryObjectMoving Roll Hoop) (objectRotating Roll Hoop)
        (objectStationary (StartFn Roll) Hoop) (valueOf (DistanceTravelled Hoop Roll) 1)
        (valueOf (AtFn (AngularAcceleration Hoop) Roll) 1) (valueOf (AngularDisplacement Hoop Roll) 1)
        (valueOf (AtFn (AngularSpeed Hoop) (StartFn Roll)) 1) (objectStationary (EndFn Roll) Hoop)";
    let kb = with(&PHYSICS, text);
    let proposed = answers(&kb, "Both", "(candidateAbstraction Hoop ?type)");
    assert_eq!(proposed, ["?type = PointMass", "?type = RigidObject"]);
    assert_eq!(abstraction(&kb, "Both", "Hoop"), "RigidObject");
    let goal = Query::new("(candidateAbstraction Hoop PointMass)").within("Both").explain();
    let proof = kb.ask(goal).unwrap().iter().next().unwrap().proof().unwrap().to_string();
    assert!(proof.contains("[by generalization]") && proof.contains("Roll Hoop)"), "{proof}");
}

const CART: &str = "(Cart Cart1) (primaryObjectMoving Push1 Cart1)
    (valueOf (AtFn (Speed Cart1) (StartFn Push1)) (MetersPerSecond 1))
    (valueOf (AtFn (Acceleration Cart1) Push1) (MetersPerSecondPerSecond 2))
    (valueOf (Time-Quantity Push1) (SecondsDuration 3))
    (querySentenceOfQuery Q (valueOf (AtFn (Speed Cart1) (EndFn Push1)) V))";

#[test]
fn the_three_figures_alone_teach_enough_wherever_they_are_put() {
    for layout in [
        format!("{FIGURE_1} {FIGURE_2} {FIGURE_3}"),
        format!("(in-microtheory T) {FIGURE_1} (in-microtheory P) {FIGURE_2} {FIGURE_3}"),
        format!("(in-microtheory T) {FIGURE_1} {FIGURE_2} (in-microtheory S) {FIGURE_3}"),
        format!(
            "{FIGURE_1} (in-microtheory S) (genlMt S P) {FIGURE_3} (in-microtheory P) {FIGURE_2}"
        ),
    ] {
        let kb = with(&KnowledgeBase::new(), &layout);
        assert_eq!(result(&solve(&kb, CART)), "7 MetersPerSecond", "{layout}");
    }
}

#[test]
fn learning_follows_each_commit_and_ignores_their_order() {
    let problem = format!("(in-microtheory P) {FIGURE_2} (in-microtheory MyMt) {CART}");
    let kb = with(&KnowledgeBase::new(), &problem);
    assert_eq!(abstraction(&kb, "MyMt", "Cart1"), "");
    kb.tell_in("S", FIGURE_3).unwrap();
    assert_eq!(abstraction(&kb, "MyMt", "Cart1"), "PointMass");
    kb.untell_in("S", FIGURE_3).unwrap();
    assert_eq!(abstraction(&kb, "MyMt", "Cart1"), "");

    let learned = |kb: &KnowledgeBase| serde_json::to_string(&kb.abstractions().unwrap()).unwrap();
    for order in [["linear", "rotational"], ["rotational", "linear"]] {
        let kb = KnowledgeBase::new();
        kb.load("kb/physics/assumptions.krf").unwrap();
        for name in order {
            assert_ne!(learned(&kb), learned(&PHYSICS));
            kb.load(format!("kb/physics/{name}-problems.krf")).unwrap();
        }
        assert_eq!(learned(&kb), learned(&PHYSICS));
    }
}

#[test]
fn an_unsolved_problem_beside_a_solved_one_is_not_learned_as_ignored() {
    let shared = "(isa Town City) (eventOccursAt Drop-2-10 Town) (eventOccursAt Push1 Town)";
    let kb = with(&KnowledgeBase::new(), &format!("{FIGURE_2} {FIGURE_3} {CART} {shared}"));
    assert_eq!(abstraction(&kb, "BaseKB", "Push1"), "ConstantTranslationAccelerationEvent");
    assert_eq!(abstraction(&kb, "BaseKB", "Cart1"), "PointMass");
}

#[test]
fn a_constant_can_decide_the_abstraction() {
    let solved = |n, stuff, kind| {
        format!(
            "(in-microtheory P{n}) (isa Rod{n} Rod) (madeOf Rod{n} {stuff})
             (StepUses S{n} (abstractionForObject Rod{n} {kind}))"
        )
    };
    let new = "(in-microtheory New) (Strip A) (madeOf A Rubber) (Strip B) (madeOf B Copper)";
    let text = solved(1, "Copper", "Conductor") + &solved(2, "Rubber", "Insulator") + new;
    let found = answers(&with(&KnowledgeBase::new(), &text), "New", "(abstractionForObject ?x ?t)");
    assert_eq!(found, ["?x = A, ?t = Insulator", "?x = B, ?t = Conductor"]);
}

#[test]
fn the_protocol_runs_every_trial() {
    let evaluation = PHYSICS.evaluate_abstractions(&[]).unwrap();
    let (flat, paper) = evaluation.results.split_at(4);
    assert_eq!(paper[0].method, AbstractionMethod::Paper);
    let sizes: Vec<_> = flat.iter().map(|size| (size.training_size, size.trials)).collect();
    assert_eq!(sizes, [(2, 25), (4, 100), (6, 100), (8, 25)]);
    assert_eq!(flat[0].decisions, 20 * evaluation.entities);
    crate::snapshot("abstraction_protocol", &evaluation.to_string());
    let error = PHYSICS.evaluate_abstractions(&[Term::symbol("Nowhere")]).unwrap_err();
    assert!(error.to_string().contains("`Nowhere` has 0 problems"), "{error}");
}
