//! Histories and model fragments as rules.

use analogos::{KnowledgeBase, Query};

use super::{FIGURE_1, answers, with};

const MOTION: &str = "(isa Ball PointMass) (ConstantTranslationAccelerationEvent Drop)
    (primaryObjectMoving Drop Ball) (isa Moon PointMass)";

fn equations(kb: &KnowledgeBase) -> Vec<String> {
    answers(kb, "BaseKB", "(equationFor ?name (mathEquals ?left ?_))")
}

#[test]
fn a_history_holds_however_it_arrives_and_until_it_is_untold() {
    let found = ["?name = VelocityByTime, ?left = (AtFn (Speed Ball) (EndFn Drop))"];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kb.db");
    let kb = KnowledgeBase::open(&path).unwrap();
    kb.tell(MOTION).unwrap();
    kb.tell(FIGURE_1).unwrap();
    assert_eq!(equations(&kb), found);
    drop(kb);

    let kb = KnowledgeBase::open(&path).unwrap();
    assert_eq!(equations(&kb), found);
    let mut exported = Vec::new();
    kb.export(&mut exported).unwrap();
    let copy = with(&KnowledgeBase::new(), std::str::from_utf8(&exported).unwrap());
    assert_eq!(equations(&copy), found);
    for kb in [kb, copy] {
        kb.untell(FIGURE_1).unwrap();
        assert_eq!(equations(&kb), [""; 0]);
    }
}

#[test]
fn an_instance_of_a_history_is_found_and_explained() {
    let kb = with(&KnowledgeBase::new(), &format!("{FIGURE_1} {MOTION}"));
    let goal = "(and (isa ?i VelocityByTime-1DConstantAcceleration) (theObject ?i ?object))";
    let instance = "(ModelFragmentInstanceFn VelocityByTime-1DConstantAcceleration \
                    (TheSet (TheList theEvent Drop) (TheList theObject Ball)))";
    assert_eq!(answers(&kb, "BaseKB", goal), [format!("?i = {instance}, ?object = Ball")]);
    let explained = kb.ask(Query::new("(equationFor ?name ?_)").explain()).unwrap();
    let proof = explained.iter().next().unwrap().proof().unwrap().to_string();
    for part in
        ["[rule in BaseKB, added.krf:2]", "(isa Ball PointMass)", "(primaryObjectMoving Drop Ball)"]
    {
        assert!(proof.contains(part), "{proof}");
    }
}

#[test]
fn a_history_is_seen_only_where_its_microtheory_is() {
    let text = format!("{MOTION} (genlMt Child Theory) (in-microtheory Theory) {FIGURE_1}");
    let kb = with(&KnowledgeBase::new(), &text);
    assert_eq!(equations(&kb), [""; 0]);
    assert_eq!(answers(&kb, "Child", "(equationFor ?name ?_)"), ["?name = VelocityByTime"]);
}

const AS_FORM: &str = "
(defModelFragment HeatFlow
  :participants ((?from :type Body :role heatSource)
                 (?to :type Body :role heatSink :constraints ((touches ?from ?to))))
  :conditions ((qGreaterThan (Temperature ?from) (Temperature ?to)))
  :consequences ((qprop (Rate ?self) (Temperature ?from))
                 (i- (Heat ?from) (Rate ?self)) (i+ (Heat ?to) (Rate ?self))))";

const AS_FACTS: &str = "
(isa HeatFlow QPProcessType)
(mfTypeParticipant HeatFlow ?from Body heatSource)
(mfTypeParticipant HeatFlow ?to Body heatSink)
(mfTypeParticipantConstraint HeatFlow (touches ?from ?to))
(mfTypeCondition HeatFlow (qGreaterThan (Temperature ?from) (Temperature ?to)))
(mfTypeConsequence HeatFlow (qprop (Rate ?self) (Temperature ?from)))
(mfTypeConsequence HeatFlow (i- (Heat ?from) (Rate ?self)))
(mfTypeConsequence HeatFlow (i+ (Heat ?to) (Rate ?self)))";

const KITCHEN: &str = "(genls Pot Body) (Pot Pan) (isa Stove Body) (isa Ice Body)
    (touches Stove Pan) (touches Pan Stove) (qGreaterThan (Temperature Stove) (Temperature Pan))
    (qGreaterThan (Temperature Stove) (Temperature Ice))";

#[test]
fn both_ways_of_writing_a_fragment_give_the_same_influences() {
    let flow = "(ModelFragmentInstanceFn HeatFlow \
                (TheSet (TheList heatSink Pan) (TheList heatSource Stove)))";
    for theory in [AS_FORM, AS_FACTS] {
        let kb = with(&KnowledgeBase::new(), &format!("{theory} {KITCHEN}"));
        let ask = |goal| answers(&kb, "BaseKB", goal);
        assert_eq!(ask("(isa ?flow HeatFlow)").len(), 2);
        assert_eq!(ask("(activeMF ?flow)"), [format!("?flow = {flow}")]);
        assert_eq!(ask("(i+ ?q ?rate)"), [format!("?q = (Heat Pan), ?rate = (Rate {flow})")]);
        kb.tell(&format!("(mfiName Cooking {flow})")).unwrap();
        assert_eq!(ask("(qprop ?q (Temperature Stove))"), ["?q = (Rate Cooking)"]);
        assert_eq!(ask("(heatSource Cooking ?body)"), ["?body = Stove"]);
        kb.tell("(ignoreEntity Pan)").unwrap();
        assert_eq!(ask("(activeMF ?flow)"), [""; 0]);
        kb.untell(&format!("(ignoreEntity Pan) {theory}")).unwrap();
        assert_eq!(ask("(or (activeMF ?flow) (i- ?flow ?_))"), [""; 0]);
    }
}

#[test]
fn each_fact_about_a_fragment_takes_effect_by_itself() {
    let kb = with(&KnowledgeBase::new(), &format!("{AS_FACTS} {KITCHEN}"));
    let watch = kb.watch("(i+ ?heated ?_)").unwrap();
    kb.tell("(mfTypeBiconditionalConsequence HeatFlow (warming ?to))").unwrap();
    assert_eq!(answers(&kb, "BaseKB", "(warming ?x)"), ["?x = Pan"]);
    assert_eq!(answers(&kb, "BaseKB", "(not (warming ?x))"), ["?x = Stove"]);
    kb.untell("(mfTypeParticipantConstraint HeatFlow (touches ?from ?to))").unwrap();
    assert_eq!(answers(&kb, "BaseKB", "(warming ?x)"), ["?x = Ice", "?x = Pan"]);
    let last = std::iter::from_fn(|| watch.next_change()).last().unwrap().unwrap();
    assert_eq!(last.added, [["(Heat Ice)".parse().unwrap()]]);
}

#[test]
fn symbols_and_self_may_be_written_as_in_cml() {
    let kb = with(
        &KnowledgeBase::new(),
        "(defModelFragment Contents :participants ((can :type Container))
           :conditions (and (open can) (full (can :self))) :quantities ((level :type Length))
           :consequences ((implies (tall can) (deep can)) (qprop (pressure can) (level :self))))
         (isa Jar Container) (open Jar) (full Jar) (tall Jar) (isa Tin Container) (open Tin)",
    );
    assert_eq!(answers(&kb, "BaseKB", "(deep ?x)"), ["?x = Jar"]);
    let goal = "(and (qprop (pressure ?x) ??q) (hasQuantity ??i ??q) (can ??i ?x))";
    assert_eq!(answers(&kb, "BaseKB", goal), ["?x = Jar"]);
}

#[test]
fn a_malformed_definition_says_why_and_where() {
    for (text, why) in [
        ("(def-encapsulated-history)", "must start with a name"),
        ("(def-encapsulated-history H :conditions ((p a)))", "no :participants"),
        ("(defModelFragment H :participants ((x)))", "needs a type"),
        ("(defModelFragment H :participants ((3 :type T)))", "cannot name a participant"),
        ("(defModelFragment H :participants ((x :type T)) :consequence ((p x)))", "not one of"),
        ("(defModelFragment H :participants ((x :type T)) :conditions)", "keyword and its value"),
        ("(defModelFragment H :participants ((x :type T)) :consequences ((or (p x))))", "head"),
        ("(defModelFragment H :participants ((x :type T)) :conditions (()))", "not a goal"),
        ("(mfTypeCondition H Hot)", "expected a list"),
        ("(mfTypeParticipant H ?x)", "?variable Collection role"),
    ] {
        let report = KnowledgeBase::new().load_text("t.krf", &format!("\n{text}")).unwrap();
        let [warning] = &report.diagnostics[..] else { panic!("{text}: {report:?}") };
        assert!(warning.message.contains(why) && warning.line == 2, "{text}: {warning}");
    }
}
