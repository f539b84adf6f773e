"""Which steps an estimate takes. The workflow's launcher imports this module, so it loads no numerics."""

from dataclasses import dataclass, fields

from dimscope.errors import InputError
from dimscope.schema import setting


@dataclass(frozen=True)
class Steps:
    outliers: bool = setting("Set wild rows and cells aside before the estimate.", type="boolean", default=True)
    copies: bool = setting("Count near-copies and replicates once in the estimate.", type="boolean", default=True)
    time: bool = setting(
        "Thin out rows that are alike because they follow each other in time.", type="boolean", default=True
    )
    noise: bool = setting("Fit the noise, and leave it out of the estimate.", type="boolean", default=True)

    @property
    def steps_off(self) -> list[str]:
        return [name for name in STEP_NAMES if not getattr(self, name)]

    def __post_init__(self) -> None:
        for name in STEP_NAMES:
            if getattr(self, name) not in (True, False):
                raise InputError(f"{name} must be True or False, not {getattr(self, name)!r}")


STEP_NAMES = tuple(each.name for each in fields(Steps))
ALL_STEPS = Steps()
