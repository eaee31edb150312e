"""Whether the papers' claims hold in the stored runs."""

from efbench.report.claims.page import write_claims

__all__ = ["write_claims"]
