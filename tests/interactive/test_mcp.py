"""The MCP server, through the official client."""

import json
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

pytestmark = pytest.mark.anyio

READERS = {"describe", "ask", "explain", "match", "retrieve", "predict", "solve"}
WRITERS = {"update", "add_case", "learn"}


class Tools:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def error(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text

    async def values(self, goal, **arguments):
        result = await self("ask", goal=goal, **arguments)
        return [value for answer in result["answers"] for value in answer.values()]


@pytest.fixture
def serve(analogos):
    @asynccontextmanager
    async def start(*arguments, mode="auto"):
        command = StdioServerParameters(command=analogos, args=["mcp", *map(str, arguments)])
        async with Client(command, mode=mode, read_timeout_seconds=60) as client:
            yield Tools(client)

    return start


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_each_tool_is_described_and_its_example_works(serve, mode):
    async with serve("kb/family.krf", "kb/analogies", "kb/physics", mode=mode) as tools:
        listed = (await tools.client.list_tools()).tools
        assert {tool.name for tool in listed} == READERS | WRITERS
        assert "(<== head goal ...)" in tools.client.instructions
        await tools("add_case", library="Stories", case="Chase", facts="(chases cat mouse)")
        for tool in listed:
            assert tool.annotations.read_only_hint == (tool.name in READERS)
            assert all(field["description"] for field in tool.input_schema["properties"].values())
            await tools(tool.name, **json.loads(tool.description.split("Example: ")[1]))


async def test_describe_update_ask_and_explain(serve):
    async with serve("kb/family.krf") as tools:
        predicates = (await tools("describe"))["predicates"]["entries"]
        assert predicates[0] == dict(
            name="parent", arity=2, facts=1, rules=0, example="(parent Bob Cy)"
        )
        found = await tools("describe", prefix="bo")
        assert [entry["name"] for entry in found["names"]["entries"]] == ["Bob"]

        edit = await tools(
            "update",
            untell="(disowned Bob ?anyone) (parent Ann Bob)",
            tell=["(parent Cy Di)", "(parnet Di Ed)", "(mother Ann Bob)"],
            source="the registry",
        )
        assert edit["counts"] == dict(
            added=2, already_there=1, removed=1, not_found=1, still_derivable=1
        )
        assert "did you mean `parent`?" in edit["warnings"][0]
        assert await tools.values("(heir ?x Cy)") == ["Bob"]
        assert await tools.values("(ancestor Cy ?x)", assume="(parent Di Flo)") == ["Di", "Flo"]
        assert await tools.values("(ancestor Ann ?x)", without="(parent Bob ?x)") == ["Bob"]
        assert await tools("ask", goal="(ancestor ?x ?y)", count=True, microtheory=None) == {
            "count": 6,
            "complete": True,
        }
        proof = (await tools("explain", goal="(heir Cy Di)"))["proofs"][0]
        assert proof[1] == "  (parent Cy Di)  [fact in BaseKB, the registry]"
        failure = await tools("explain", goal="(heir Cy Di)", assume="(disowned Cy Di)")
        assert failure["why_not"][-1].endswith("[(disowned Cy Di) holds]")


async def test_match_and_retrieve(serve):
    async with serve("kb/analogies") as tools:
        found = await tools("match", base="WaterFlow", target="HeatFlow", differences=True)
        assert ["Water", "Heat"] in found["mappings"][0]["entities"]
        assert found["mappings"][0]["inferences"][0]["fact"].startswith("(causes")
        assert "(isa Coffee Brown)" in found["differences"]["alignable"]["target"]
        apart = ["(excludedCorrespondence Water Heat)"]
        found = await tools("match", base="WaterFlow", target="HeatFlow", constraints=apart)
        assert ["Water", "Heat"] not in found["mappings"][0]["entities"]
        found = await tools("retrieve", probe="WaterFlow", library="ClassicAnalogies", limit=20)
        assert "WaterFlow" not in [reminding["case"] for reminding in found["remindings"]]
        flow = "(flows Money Bank Shop Wire)"
        found = await tools("retrieve", probe="New", library="ClassicAnalogies", facts=flow)
        assert ["Water", "Money"] in found["remindings"][0]["entities"]
        assert await tools.values("(flows Money ?x ?y ?z)") == []


async def test_solve(serve):
    async with serve("kb/physics", "--read-only") as tools:
        stored = await tools.values("(ist-Information ?problem (querySentence ?name ?query))")
        assert "Linear-01" in stored
        solution = await tools("solve", problem="Linear-01", units=["Kilometer"])
        assert [(a["value"], a["unit"]) for a in solution["answers"]] == [(0.045, "Kilometer")]
        assert "PointMass" in [entry["abstraction"] for entry in solution["abstractions"]]
        fall = """(isa Nut Coconut) (isa Fall FallingEvent) (primaryObjectMoving Fall Nut)
            (objectStationary (StartFn Fall) Nut)
            (querySentence Q (valueOf (DistanceTravelled Nut Fall) ?d))"""
        assert (await tools("solve", problem="New", facts=fall))["unsolved"]["kind"] == "missing"
        fall += "(valueOf (Time-Quantity Fall) (SecondsDuration 2))"
        assert (await tools("solve", problem="New", facts=fall))["answers"][0]["value"] == 20
        assert "unknown problem `New`" in await tools.error("solve", problem="New")


async def test_an_agent_learns_and_resumes_after_a_restart(serve, tmp_path):
    database, pets = tmp_path / "agent.db", dict(library="Pets", conclusion="needsLicence")
    new = dict(case="New", facts="(owns di spot) (isa spot Dog)", **pets)

    async def add(tools, owner, kind, outcome):
        facts = f"(owns {owner} {owner}Pet) (isa {owner}Pet {kind})"
        await tools("add_case", library="Pets", case=f"Of{owner}", facts=facts, outcome=outcome)

    async with serve("--db", database) as tools:
        await add(tools, "ann", "Dog", "(needsLicence ann)")
        assert (await tools("predict", **new))["precedent"]["case"] == "Ofann"
        await add(tools, "bob", "Dog", "(needsLicence bob)")
        await add(tools, "cy", "Cat", "(not (needsLicence cy))")
        assert (await tools("learn", **pets))["rules"][0]["support"] == dict(positive=2, negative=0)
    async with serve("--db", database) as tools:
        prediction = await tools("predict", **new)
        assert (prediction["outcomes"], prediction["rules"]) == (["(needsLicence di)"], "current")
        assert "(isa spot Dog)" in "".join(prediction["derived"][0]["proof"])
        await add(tools, "ed", "Dog", "(needsLicence ed)")
        assert (await tools("predict", **new))["rules"] == "stale"


async def test_errors_say_how_to_correct_the_call(serve):
    pets = dict(library="ClassicAnalogies")
    mistakes = [
        ("ask", dict(query="(p ?x)"), "expected one of `goal`"),
        ("ask", {}, "missing field `goal`"),
        ("ask", dict(goal="(p ?x)", limit="ten"), "limit: invalid type"),
        ("ask", dict(goal="(p ?x)", timeout=-1), "`timeout` must be"),
        ("ask", dict(goal="parent(Ann, X)"), "KRF is written (predicate argument ...)"),
        ("ask", dict(goal="(p ?x) (q ?x)"), "(and ...)"),
        ("ask", dict(goal="(" * 5000), "nesting limit"),
        ("ask", dict(goal="(tell (p A))"), "pass the goal to `update`"),
        ("update", {}, "give `tell`"),
        ("update", dict(tell=[["parent", "A", "B"]]), "expected KRF in a string"),
        ("update", dict(untell="(parent Bob Cy)", tell="(p A"), "Nothing was changed"),
        ("update", dict(tell="(p " + "a " * 100_000 + ","), "a comma"),
        ("match", dict(base="Waterflow", target="HeatFlow"), "did you mean `WaterFlow`?"),
        ("match", dict(base="Water Flow", target="HeatFlow"), "`base` must be one name"),
        ("retrieve", dict(probe="HeatFlow", library="Nope"), "`describe` lists"),
        ("learn", dict(conclusion="(flows ?x)", **pets), "the predicate alone: `flows`"),
        ("add_case", dict(case="Empty", outcome="(p A)", **pets), "has no facts"),
    ]
    async with serve("kb/family.krf", "kb/analogies") as tools:
        for tool, arguments, advice in mistakes:
            message = await tools.error(tool, **arguments)
            assert advice in message and len(message) < 40_000
        misspelled = await tools("ask", goal="(parnet Bob ?x)")
        assert "did you mean `parent`?" in misspelled["warnings"][0]
        assert await tools.values("(parent Bob ?x)") == ["Cy"]
        with pytest.raises(Exception, match="the tools are describe, update"):
            await tools("load", path="kb/torts")


async def test_budgets_stop_endless_work(serve, endless):
    async with serve(endless) as tools:
        assert "A call may take 10s" in tools.client.instructions
        result = await tools("ask", goal="(n ?x)")
        assert (len(result["answers"]), result["stopped"]) == (100, "limit")
        assert (await tools("ask", goal="(n ?x)", count=True, timeout=0.1))["stopped"] == "time"
    async with serve(endless, "--timeout", 0.3) as tools:
        never = "(and (n ?x) (lessThan ?x 0))"
        assert (await tools("ask", goal=never, timeout=1000))["stopped"] == "time"
        assert (await tools("explain", goal=never))["stopped"] == "time"
        assert "time ran out" in await tools.error("update", tell="(p A)", execute=never)
        assert await tools.values("(p ?x)") == []


async def test_the_time_budget_covers_the_tools_for_cases(serve, tmp_path):
    path = tmp_path / "chains.krf"
    chain = " ".join(f"(next e{n} e{n + 1})" for n in range(200))
    cases = [f"(in-microtheory {c}) (caseLibraryContains L {c}) {chain} (won e0)" for c in "AB"]
    path.write_text(" ".join(cases))
    async with serve(path, "kb/physics", "--timeout", 0) as tools:
        for tool, arguments in [
            ("match", dict(base="A", target="B")),
            ("retrieve", dict(probe="A", library="L")),
            ("learn", dict(library="L", conclusion="won")),
            ("predict", dict(library="L", case="A", conclusion="won")),
            ("solve", dict(problem="Linear-01")),
            ("add_case", dict(library="L", case="C", facts="(next a b)")),
        ]:
            assert "time budget ran out" in await tools.error(tool, **arguments)


async def test_output_is_bounded_and_says_what_it_leaves_out(serve, endless):
    doubling = """(big 0 a)
        (<== (big ?m (f ?x ?x)) (big ?n ?x) (lessThan ?n 60) (evaluate ?m (PlusFn ?n 1)))"""
    async with serve(endless, "--max-output", 4000) as tools:
        await tools("update", tell=f'(note "{"é" * 50_000}") {doubling}')
        result = await tools("ask", goal="(and (digit ?a) (digit ?b) (digit ?c))", limit=1000)
        assert len(result["answers"]) + result["omitted"]["answers"] == 1000
        assert not result["complete"] and len(json.dumps(result, separators=",:")) <= 4000
        result = await tools("ask", goal="(note ?x)")
        assert result["omitted"]["answers[].?x (characters)"] > 48_000
        assert (await tools("ask", goal="(big 60 ?x)"))["stopped"] == "memory"
        copies = "(and (note ?x) (digit ?a) (digit ?b) (digit ?c))"
        assert "too large" in await tools.error("ask", goal=copies, limit=1000)


async def test_a_cancelled_call_stops_and_changes_nothing(serve, endless):
    never = "(and (n ?x) (lessThan ?x 0))"
    async with serve(endless, "--timeout", 1000) as tools:
        # More than the server runs at once, and then a writer, which all later calls wait for.
        calls = [("ask", dict(goal=never))] * 4 + [("update", dict(tell="(p A)", execute=never))]
        for tool, arguments in calls:
            with anyio.move_on_after(0.1) as scope:
                await tools(tool, **arguments)
            assert scope.cancelled_caught
        assert await tools.values("(p ?x)") == []


async def test_nothing_gets_around_read_only(serve, analogos, tmp_path):
    database, rules = tmp_path / "kb.db", tmp_path / "rules.krf"
    rules.write_text("""
        (in-microtheory A) (p a) (won a) (caseLibraryContains L A)
        (in-microtheory B) (p b) (caseLibraryContains L B)
        (in-microtheory BaseKB)
        (<== (add) (tell (p c)))
        (<== (remove) (untell (ist-Information A (p a))))
        (<== (hidden) (uninferredSentence (add)))
        (<== (pool) (tell (sageSelectAndGeneralize A Pool)))
        (<== (won ?x) (p ?x) (add))""")
    subprocess.run([analogos, "load", rules, "--db", database], check=True)
    before = database.read_bytes()
    async with serve("--db", database, "--read-only") as tools:
        known = await tools("describe")
        assert {tool.name for tool in (await tools.client.list_tools()).tools} == READERS
        for tool in WRITERS:
            assert "read-only" in await tools.error(tool, tell="(p c)")
        for goal in ["(add)", "(remove)", "(hidden)", "(pool)", "(nukeGpool Pool)"]:
            assert "tell" in await tools.error("ask", goal=goal)
        # A proof passes over effects, and does not carry them out.
        for goal in ["(add)", "(remove)", "(pool)"]:
            assert (await tools("explain", goal=goal))["proofs"]
        assert (await tools("predict", library="L", case="B", conclusion="won"))["derived"]
        sage = "(sageSelectAndGeneralize A Pool)"
        assert await tools.values("(caseLibraryContains Pool ?x)", assume=sage) == ["A"]
        await tools("retrieve", probe="B", library="L", facts=sage)
        await tools("ask", goal="(p ?x)", without="(p ?x)", assume="(p d)")
        assert await tools("describe") == known
    assert database.read_bytes() == before


def test_standard_output_carries_only_the_protocol(analogos, tmp_path):
    noisy = tmp_path / "noisy.krf"
    noisy.write_text("(<== 42 (p ?x))")
    client = dict(protocolVersion="2025-06-18", capabilities={})
    requests = [
        ("initialize", dict(clientInfo=dict(name="test", version="1"), **client)),
        ("tools/call", dict(name="update", arguments=dict(tell="(p A)"))),
        ("tools/call", dict(name="ask", arguments=dict(goal="(p ?x)"))),
    ]
    lines = [
        json.dumps(dict(jsonrpc="2.0", id=id, method=method, params=params))
        for id, (method, params) in enumerate(requests)
    ]
    lines[1:1] = [json.dumps(dict(jsonrpc="2.0", method="notifications/initialized")), "not JSON"]
    command = [analogos, "mcp", noisy, "--trace"]
    done = subprocess.run(command, input="\n".join(lines) + "\n", capture_output=True, text=True)
    replies = {reply.get("id"): reply for reply in map(json.loads, done.stdout.splitlines())}
    assert replies[2]["result"]["structuredContent"]["answers"] == [{"?x": "A"}]
    assert done.returncode == 0 and "warning" in done.stderr

    missing = tmp_path / "missing.db"
    done = subprocess.run([analogos, "mcp", "--read-only", "--db", missing], capture_output=True)
    assert (done.returncode, done.stdout, Path(missing).exists()) == (1, b"", False)


async def test_describe_a_term_and_report_undefined_answers(serve):
    async with serve("kb/family.krf") as tools:
        page = await tools("describe", term="mother", limit=1)
        assert page["generalizations"]["entries"] == ["parent"]
        page = await tools("describe", term="mother", offset=page["next_offset"])
        assert [fact["formula"] for fact in page["facts"]["entries"]] == ["(mother Ann Bob)"]
        result = await tools("ask", goal="(and (mother ?x ?_) (outsourcedOnly (online ?x)))")
        assert (result["answers"], result["complete"]) == ([], False)
        assert result["undefined"] == [{"?x": "Ann"}]
        assert result["undefined_goals"][0]["name"] == "online"
