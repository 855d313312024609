import gc
import multiprocessing
import os
import pickle
import threading

import pytest
from analogos import (
    ArgumentError,
    DatabaseError,
    KnowledgeBase,
    KnowledgeWarning,
    LimitError,
    ReadError,
)


def test_a_transaction_reads_its_own_changes_and_commits_at_the_end(kb):
    kb.tell("(p 0)")
    with kb.transaction() as transaction:
        transaction.tell("(p 1)")
        transaction.load_text("more", "(p 2)")
        transaction.untell("(p 0)")
        assert transaction.ask("(p ?x)") == [(1,), (2,)] and kb.ask("(p ?x)") == [(0,)]
        for write in (lambda: kb.tell("(p 3)"), lambda: kb.load_text("a", ""), kb.transaction):
            with pytest.raises(ArgumentError, match="in a transaction already"):
                write()
    assert kb.ask("(p ?x)") == [(1,), (2,)]
    with pytest.raises(ArgumentError, match="has ended"):
        transaction.tell("(p 4)")


def test_a_transaction_is_undone_by_an_exception_a_rollback_or_neglect(kb):
    with pytest.raises(KeyError), kb.transaction() as transaction:
        transaction.tell("(p 1)")
        raise KeyError
    with kb.transaction() as transaction:
        transaction.tell("(p 2)")
        transaction.rollback()
    kb.transaction().tell("(p 3)")
    kb.tell("(p 4)")
    assert kb.ask("(p ?x)") == [(4,)]


def test_a_load_that_failed_part_way_spoils_its_transaction(kb):
    with pytest.raises(ReadError), kb.transaction() as transaction:
        with pytest.raises(ReadError):
            transaction.load_text("broken", "(p 1) (p")
    assert kb.export() == ""


def test_writers_on_threads_take_turns(kb):
    kb.tell("(total 0)")

    def add():
        for _ in range(25):
            with kb.transaction() as transaction:
                ((total,),) = transaction.ask("(total ?n)")
                transaction.update(untell=("total", total), tell=("total", total + 1))

    threads = [threading.Thread(target=add) for _ in range(3)]
    for thread in threads:
        thread.start()
    add()
    for thread in threads:
        thread.join()
    assert kb.ask("(total ?n)") == [(100,)]


def test_a_bounded_writer_gives_up_waiting(kb):
    begun = []
    thread = threading.Thread(target=lambda: begun.append(kb.transaction()))
    thread.start()
    thread.join()
    with pytest.raises(LimitError):
        kb.bounded(0.01).tell("(p 1)")


def test_an_edit_lists_what_happened_however_much(kb):
    edit = kb.tell_rows("p", range(100), source="survey")
    assert len(edit.added) == 100 and edit.added[-1].formula == ("p", 99)
    assert pickle.loads(pickle.dumps(edit)) == edit
    kb.tell("(q 1)", within=("DayFn", 1))
    edit = kb.update(unload="survey", clear=("DayFn", 1))
    assert len(edit.removed) == 101 and kb.export() == ""


def test_a_form_that_will_do_nothing_warns(kb):
    with pytest.warns(KnowledgeWarning, match="stray"):
        kb.tell("likes Ann Tea")


def test_tables_load_with_their_options(kb, tmp_path):
    (tmp_path / "people.csv").write_bytes("Name;Town;Height\r\nÅse;Oslo;1,7\r\n".encode("latin1"))
    report = kb.load(
        [tmp_path / "people.csv"], encoding="latin1", predicate="height", columns=["name", "3"]
    )
    assert report.files[0].forms == 1 and kb.ask("(height ?x ?y)") == [("Åse", 1.7)]
    with pytest.raises(TypeError, match="'colums'; the options are .*columns"):
        kb.load(tmp_path / "people.csv", colums=["name"])
    with pytest.raises(ReadError) as caught:
        kb.load([tmp_path / "a.krf", tmp_path / "b.krf"])
    assert len(caught.value.diagnostics) == 2


def test_check_reports_and_changes_nothing(kb, tmp_path):
    (tmp_path / "a.krf").write_text("(isa Rex)\n")
    (tmp_path / "b.krf").write_text("(p")
    found = [(each.severity, each.kind) for each in kb.check(tmp_path).diagnostics]
    assert found == [("error", None), ("warning", "arity")] and kb.export() == ""


def test_a_standing_query_gives_each_change(kb):
    kb.tell("(<== (alarm ?room) (smoke ?room)) (smoke Hall)")
    with kb.watch("(alarm ?room)") as watch:
        kb.update(untell="(smoke Hall)", tell="(smoke Attic)")
        first, second = watch
        assert first.added == second.removed == [("Hall",)] and second.added[0].room == "Attic"
        assert watch.wait(0.01) is None
        threading.Timer(0.1, kb.tell, ["(smoke Lab)"]).start()
        assert watch.wait().added == [("Lab",)]
        threading.Timer(0.1, watch.close).start()
        assert watch.wait() is None


def test_a_database_has_one_writer_and_outlives_it(tmp_path):
    path = tmp_path / "agent.db"
    with pytest.raises(DatabaseError) as caught:
        KnowledgeBase(path, read_only=True)
    assert (caught.value.kind, caught.value.path, path.exists()) == ("missing", path, False)
    with KnowledgeBase(path) as kb:
        kb.tell("(p 1)")
        with pytest.raises(DatabaseError, match="locked"):
            KnowledgeBase(path)
        with pytest.raises(DatabaseError, match="not open for writing"):
            KnowledgeBase(path, read_only=True).tell("(p 2)")
    assert KnowledgeBase(path).ask("(p ?x)") == kb.ask("(p ?x)") == [(1,)]


def test_a_callback_does_not_keep_its_owners_database_locked(tmp_path):
    class Agent:
        def __init__(self):
            self.kb = KnowledgeBase(tmp_path / "agent.db")
            self.kb.define_predicate("knows", self.knows)

        def knows(self, thing):
            return True

    copy = Agent().kb.snapshot()
    gc.collect()
    assert copy.ask("(knows Ann)")
    del copy
    gc.collect()
    Agent()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_reason_but_not_write_the_database(tmp_path):
    kb = KnowledgeBase(tmp_path / "agent.db")
    kb.tell_rows("edge", ((at, at + 1) for at in range(20_000)))
    two_steps = "(and (edge ?x ?y) (edge ?y ?z))"
    expected = kb.ask(two_steps)

    def work():
        assert kb.ask(two_steps) == expected
        KnowledgeBase().load_text("copy", kb.export())
        with pytest.raises(ArgumentError, match="forked"):
            kb.tell("(p 1)")

    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
