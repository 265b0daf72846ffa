"""Made-up evenings in each shape, with their results in expected.json."""

import json

import pytest

from support import ROOT

SHEETS = ROOT / "tests" / "fixtures" / "sheets"
EXPECTED = json.loads((SHEETS / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_an_example(cli, name):
    expected = EXPECTED[name]
    line = " ".join(["score --game golf --sheet - --json", *expected["options"]])
    result = cli(line, stdin=(SHEETS / name).read_bytes())
    if "totals" in expected:
        card = result.json
        assert dict(zip(card["players"], card["totals"], strict=True)) == expected["totals"]
        assert ("warning" in result.err) == expected["warns"]
    else:
        assert "error" in result.out + result.err
        assert all(word in result.out + result.err for word in expected["refusal_names"])
