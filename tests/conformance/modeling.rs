//! Model fragments, on QRG's own scenario of two containers.

use analogos::{KnowledgeBase, Query};

use crate::shared;

/// The scenario's own theory is not in the corpus. This one has the types and roles that it names.
const THEORY: &str = "
(isa Water Substance) (isa Liquid-StateOfMatter Phase)
(mfTypeParticipant ContainedStuffPossibility ?can Container containerOf)
(mfTypeParticipant ContainedStuffPossibility ?phase Phase phaseOf)
(mfTypeParticipant ContainedStuffPossibility ?sub Substance substanceOf)
(mfTypeParticipantConstraint ContainedStuffPossibility (canContainSubstance ?can ?sub ?phase))
(defModelFragment ContainedStuff
  :participants ((?can :type Container :role containerOf) (?phase :type Phase :role phaseOf)
                 (?sub :type Substance :role substanceOf) (?may :type ContainedStuffPossibility))
  :constraints ((containerOf ?may ?can) (phaseOf ?may ?phase) (substanceOf ?may ?sub))
  :conditions ((qGreaterThan (AmountOfFn ?sub ?phase ?can) Zero)))
(mfTypeParticipant LiquidFlowProcess ?src Container sourceOfLiquid)
(mfTypeParticipant LiquidFlowProcess ?dst Container destinationOfLiquid)
(mfTypeParticipant LiquidFlowProcess ?from ContainedStuff sourceLiquid)
(mfTypeParticipant LiquidFlowProcess ?to ContainedStuff destinationLiquid)
(mfTypeParticipant LiquidFlowProcess ?path LiquidPath pathOfLiquid)
(mfTypeParticipant LiquidFlowProcess ?sub Substance substanceOf)
(mfTypeParticipantConstraint LiquidFlowProcess
  (and (liquidConnection ?path ?src ?dst) (containerOf ?from ?src) (containerOf ?to ?dst)))
(mfTypeCondition LiquidFlowProcess (activeMF ?from))
(mfTypeCondition LiquidFlowProcess (liquidAligned ?path))
(mfTypeCondition LiquidFlowProcess
  (qGreaterThan ((QPQuantityFn Pressure) ?from) ((QPQuantityFn Pressure) ?to)))
(mfTypeConsequence LiquidFlowProcess
  (i+ (AmountOfFn ?sub Liquid-StateOfMatter ?dst) ((QPQuantityFn Rate) ?self)))";

#[test]
fn water_flows_from_f_to_g_under_the_names_that_the_scenario_gives() {
    let kb = KnowledgeBase::new();
    kb.load(shared("krf/corpus/logicmoo-powder/KBs/fire/flat-files/QQR/ex1.krf")).unwrap();
    kb.tell(THEORY).unwrap();
    let ask = |goal| -> Vec<String> {
        let answers = kb.ask(Query::new(goal).within("QPExampleEx1-ic1Mt")).unwrap();
        answers.iter().map(|answer| answer.to_string()).collect()
    };
    assert_eq!(ask("(isa ?x ContainedStuff)"), ["?x = Wf", "?x = Wg"]);
    assert_eq!(ask("(isa ?x LiquidFlowProcess)"), ["?x = F-L>G", "?x = G-L>F"]);
    assert_eq!(ask("(and (activeMF ?x) (isa ?x LiquidFlowProcess))"), ["?x = F-L>G"]);
    assert_eq!(
        ask("(i+ ?amount ?rate)"),
        [
            "?amount = (AmountOfFn Water Liquid-StateOfMatter G), ?rate = ((QPQuantityFn Rate) F-L>G)"
        ]
    );
}
