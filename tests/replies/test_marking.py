import pytest

import lacre


@pytest.mark.parametrize(
    ("reply", "key", "expected"),
    [
        (r"So $\boxed{0.5}$.", r"\frac{1}{2}", True),
        (r"So $\boxed{0.6}$.", r"\frac{1}{2}", False),
        ("I cannot solve this.", "3", None),
        (r"\boxed{3}", r"\frac{3}{", None),
        (r"\boxed{3}", "", None),
    ],
)
def test_a_reply_is_right_wrong_or_unread(reply, key, expected):
    assert lacre.mark_reply(reply, key) is expected
