"""The REPL in a pseudo-terminal, read through a terminal emulator."""

import os
import signal
import subprocess
import time

import pexpect
import pyte
import pytest

UP, TAB, CTRL_C, CTRL_D = "\x1b[A", "\t", "\x03", "\x04"


class Terminal:
    def __init__(self, command, history):
        environment = {**os.environ, "TERM": "xterm", "ANALOGOS_HISTORY": str(history)}
        self.child = pexpect.spawn(command[0], command[1:], env=environment, dimensions=(200, 120))
        self.child.delaybeforesend = None
        self.screen = pyte.Screen(120, 200)
        self.stream = pyte.ByteStream(self.screen)
        self.type("", "analogos>")

    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).strip()

    def read(self):
        try:
            self.stream.feed(self.child.read_nonblocking(1 << 16, 0.05))
        except pexpect.TIMEOUT:
            pass

    def type(self, keys, ending):
        """Sends the keys, and waits until the screen has changed and ends as given."""
        before, deadline = self.text(), time.monotonic() + 30
        self.child.send(keys)
        while (text := self.text()) == before or not text.endswith(ending):
            assert time.monotonic() < deadline, text
            self.read()
        return text

    def interrupt(self):
        """Presses Ctrl-C until the prompt is back: a press before the work starts is not kept."""
        for _ in range(600):
            self.child.send(CTRL_C)
            for _ in range(4):
                self.read()
            if (text := self.text()).endswith("analogos>"):
                return text
        raise AssertionError(self.text())

    def leave(self):
        self.child.send(CTRL_D)
        self.child.expect(pexpect.EOF)
        return self.child.wait()


@pytest.fixture
def repl(analogos, tmp_path):
    started = []

    def start(*arguments):
        started.append(Terminal([analogos, "repl", *arguments], tmp_path / "history"))
        return started[-1]

    yield start
    for terminal in started:
        terminal.child.close(force=True)


def test_a_form_spans_lines_and_comes_back_whole_in_the_next_session(repl):
    first = repl("kb/family.krf")
    first.type("(ancestor Ann\r", "(ancestor Ann")
    first.type("  ?who)\r", "?who\nBob\nCy\nanalogos>")
    assert first.leave() == 0
    second = repl("kb/family.krf")
    second.type(UP, "analogos> (ancestor Ann\n  ?who)")
    second.type("\r", "Bob\nCy\nanalogos>")


def test_tab_completes_commands_predicates_names_variables_and_paths(repl):
    terminal = repl("kb/family.krf")
    terminal.type(":lo" + TAB, ":load")
    terminal.type(" kb/analogies/wa" + TAB, "kb/analogies/water-heat.krf")
    terminal.type("\r", "\nanalogos>")
    terminal.type(":in Water" + TAB, ":in WaterFlow")
    terminal.type("\r", "\nWaterFlow>")
    terminal.type(":tell (brandNew Fact)\r", "in WaterFlow\nWaterFlow>")
    terminal.type("(and (bra" + TAB, "(and (brandNew")
    terminal.type(" ?thing) (diff" + TAB, "(different")
    terminal.type(" ?t" + TAB, "(different ?thing")
    terminal.type(" beak" + TAB, "?thing Beaker")
    terminal.type("))\r", "?thing\nFact\nWaterFlow>")
    assert ":why      :why-not" in terminal.type(":why" + TAB + TAB, "why-not\nWaterFlow> :why")


def test_ctrl_c_stops_a_query_and_keeps_the_state(repl, endless):
    terminal = repl(endless)
    terminal.type(":tell (likes Ann Tea)\r", "in BaseKB\nanalogos>")
    for round, goal in enumerate(["(n ?x)", "(and (n ?x) (tell (seen ?x)))"], 1):
        terminal.type(goal + "\r", goal)
        assert terminal.interrupt().count("error: interrupted") == round
    terminal.type("(half typed", "(half typed")
    terminal.type(CTRL_C, "(half typed\nanalogos>")
    terminal.type("(seen ?x)\r(likes Ann ?what)\r", "?what\nTea\nanalogos>")
    assert "no answers" in terminal.text()
    assert terminal.leave() == 0


@pytest.mark.parametrize("paste", ["{}", "\x1b[200~{}\x1b[201~\r"])
def test_a_paste_runs_every_entry(repl, paste):
    entries = ":tell (p 1)\r:tell (p\r 2)\r(p ?x)\r"
    repl().type(paste.format(entries), "?x\n1\n2\nanalogos>")


def test_a_long_result_is_cut_and_timing_can_be_turned_on(repl, endless):
    terminal = repl(endless)
    terminal.type(":time on\r", "timing is on\nanalogos>")
    text = terminal.type("(and (digit ?a) (digit ?b) (digit ?c))\r", "s\nanalogos>")
    assert "0   9   8\n… and more; `:lines all` shows everything\nanswers: 1000\ntime: " in text


def test_a_stray_byte_does_not_end_the_session(repl):
    terminal = repl("kb/family.krf")
    terminal.type(b"(caf\xff", "did not send UTF-8\nanalogos>")
    terminal.type("(parent Bob Cy)\r", "true\nanalogos>")


def test_an_interrupt_ends_a_pipe_that_is_waiting(analogos):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([analogos, "repl", "kb/family.krf"], **pipes) as process:
        print("(parent Bob Cy)", file=process.stdin, flush=True)
        assert process.stdout.readline() == "true\n"
        while process.poll() is None:
            process.send_signal(signal.SIGINT)
            time.sleep(0.05)
        assert process.returncode == 130
