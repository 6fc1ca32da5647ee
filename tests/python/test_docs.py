import doctest
import re
from pathlib import Path

import certeq


def test_the_examples_in_the_manual():
    page = Path("source/docs/python.md").read_text()
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert not failed and attempted > 20


def test_the_example_in_the_package():
    assert tuple(doctest.testmod(certeq)) == (0, 3)
