"""What is given in place of a path gets a clear error."""

import pandas as pd
import pytest

import efbench


@pytest.mark.parametrize("given", ["A whole text. " * 100, None, pd.DataFrame({"word": ["a"]})], ids=type)
@pytest.mark.parametrize("function", [efbench.load, efbench.load_scores, efbench.convert])
def test_a_text_or_a_table_is_no_path(function, given):
    with pytest.raises(efbench.InputError, match="path"):
        function(given)


def test_a_text_is_no_corpus():
    with pytest.raises(efbench.InputError, match="too long"):
        efbench.train("A whole text. " * 100)
