from ir_trace_widget.support import memo


def test_a_memo_stays_within_its_bound_and_stays_right(monkeypatch):
    monkeypatch.setattr(memo, "MAX_ENTRIES", 10)
    squares = memo.Memo(lambda number: number**2)
    assert [squares[at % 25] for at in range(100)] == [(at % 25) ** 2 for at in range(100)]
    assert len(squares) <= 10


def test_what_is_in_use_outlives_what_is_not():
    recent = memo.Recent(10, len)
    recent.put("used", "abc")
    for key in range(20):
        recent.put(key, "abc")
        assert recent.get("used") == "abc"
    assert (recent.get(19), recent.get(0)) == ("abc", None)
