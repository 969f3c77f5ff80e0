"""The contract tests, which any model should pass: `from workbench.testing import Contract`. They need pytest."""

import pytest

pytest.register_assert_rewrite("workbench.testing.contract")

from workbench.testing.contract import Contract  # noqa: E402

__all__ = ["Contract"]
