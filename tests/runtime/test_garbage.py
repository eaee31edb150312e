import gc

import pytest

from efbench.runtime.garbage import collecting_seldom


def test_the_caller_gets_its_own_threshold_back_even_after_an_error():
    before = gc.get_threshold()
    gc.set_threshold(123)
    try:
        with pytest.raises(KeyError), collecting_seldom(), collecting_seldom():
            raise KeyError(gc.get_threshold())
        assert gc.get_threshold()[0] == 123
    finally:
        gc.set_threshold(*before)
