import queue

import pytest

import ir_trace_widget as irt
from ir_trace_widget.notebook.feed import Feed
from ir_trace_widget.report.stored import decode_stored, unpack
from tests.capturing.xdsl_programs import PASSES, Do, compile_module
from tests.corpus import SAMPLES


def watch(trace):
    deliveries = queue.Queue()
    return Feed(trace._store, lambda *delivery: deliveries.put(delivery)), deliveries


def steps_in(payload):
    return decode_stored(unpack(chunk, 10**8) for chunk in payload["source"]).steps


def test_a_capture_arrives_in_batches_and_is_whole_when_the_block_ends():
    def wait_until_shown(_module):
        while steps_in(deliveries.get(timeout=10)[0])[-1].name != "do":
            pass

    with irt.capture() as trace:
        feed, deliveries = watch(trace)
        compile_module([*PASSES * 30, Do(wait_until_shown), *PASSES])
    payload, has_ended = list(deliveries.queue)[-1]
    assert has_ended
    assert steps_in(payload) == trace._store.record.steps
    assert 3 <= len(payload["source"]) < 30
    feed.close()
    assert trace._store.listeners == []


def test_growth_that_ends_before_the_first_batch_is_delivered_at_once():
    trace = irt.Trace()
    feed, deliveries = watch(trace)
    trace._store.set_growing(True)
    trace.record("input", "a = 1")
    trace._store.set_growing(False)
    assert list(deliveries.queue)[-1] == (feed.payload, True)
    assert len(steps_in(feed.payload)) == 1


def test_recording_by_hand_is_delivered_too():
    trace = irt.Trace()
    trace.record("input", "a = f(1)")
    _, deliveries = watch(trace)
    trace.record("fold", "a = 2")
    payload, has_ended = deliveries.get(timeout=10)
    assert ([step.name for step in steps_in(payload)], has_ended) == (["fold"], False)


def test_an_interrupted_batch_is_sent_whole_afterwards(monkeypatch):
    def interrupt(_data):
        monkeypatch.undo()
        raise KeyboardInterrupt

    trace = irt.Trace.from_snapshots([("input", "a = f(1)"), ("fold", "a = 2")])
    trace._store.set_growing(True)
    feed, deliveries = watch(trace)
    first = feed.payload
    with feed._lock:
        trace.record("rename", "b = 2")
        monkeypatch.setattr("ir_trace_widget.report.payload.pack", interrupt)
        with pytest.raises(KeyboardInterrupt):
            trace._store.set_growing(False)
    payload, has_ended = deliveries.get(timeout=10)
    assert has_ended
    assert (payload["source"][:1], payload["derived"][:1]) == (first["source"], first["derived"])
    assert steps_in(payload) == trace._store.record.steps


@pytest.fixture
def large(monkeypatch):
    """A trace that counts as large."""
    monkeypatch.setattr("ir_trace_widget.notebook.backlog.MAX_LINES_AT_ONCE", 0)
    monkeypatch.setattr("ir_trace_widget.report.jobs.JOB_LINES", 200)
    monkeypatch.setattr("ir_trace_widget.report.workers.MAX_WORKERS", 1)
    return irt.load(SAMPLES / "llvm" / "changed.log.xz")


def analysed_in(payload):
    heads = (unpack(chunk.split()[0], 10**8) for chunk in payload["derived"])
    return [index for head in heads for index, _ in head["steps"]]


def test_a_large_trace_is_listed_first_and_then_analysed_from_the_chosen_step(large):
    feed, deliveries = watch(large)
    assert (analysed_in(feed.payload), feed.is_complete) == ([], False)
    assert len(unpack(feed.payload["source"][0], 10**8)["steps"]) == len(large.steps)
    with pytest.raises(ValueError, match="before all its texts had arrived"):
        steps_in(feed.payload)
    feed.backlog.attend_to(large.steps[30].number)
    while not deliveries.get(timeout=30)[1]:
        pass
    assert feed.is_complete
    assert analysed_in(feed.payload) == [30, *range(len(large.steps))]
    assert steps_in(feed.payload) == large._store.record.steps


def test_a_page_takes_over_the_work_of_a_widget(large, monkeypatch, tmp_path):
    expected = irt.load(SAMPLES / "llvm" / "changed.log.xz").save(tmp_path / "a.html").read_bytes()
    watch(large)[0].backlog.finish()
    monkeypatch.delattr("ir_trace_widget.report.workers.run_job")
    assert large.save(tmp_path / "b.html").read_bytes() == expected


def test_what_is_added_to_a_trace_that_awaits_analysis_arrives_too(large):
    feed, _ = watch(large)
    large._store.note("A note.")
    feed.flush()
    assert (unpack(feed.payload["source"][-1], 10**8)["notes"][-1], feed.is_complete) == (
        "A note.",
        False,
    )
    large.record("by hand", large.steps[-1].after.text + "; more\n")
    feed.flush()
    assert feed.is_complete
    assert steps_in(feed.payload) == large._store.record.steps
