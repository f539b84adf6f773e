"""What each step of the estimate is worth, on the development families that call for it."""

import numpy as np
from steadiness import with_wild_rows

import dimscope as ds
from dimscope.studies.problems import Problem, development


def mean_error(problems: list[Problem], **steps: bool) -> str:
    fits = [ds.IntrinsicDimension(random_state=0, **steps).fit(problem.points) for problem in problems]
    return f"{np.mean([abs(fit.dimension_ / problem.truth - 1) for fit, problem in zip(fits, problems)]):.1%}"


def main() -> None:
    rng = np.random.default_rng(0)
    problems = list(development(0))
    parts = {part: [each for each in problems if each.part == part] for part in ("clean", "noisy", "clumps", "tracks")}
    spoilt = [
        Problem(each.name, with_wild_rows(rng, each.points), each.truth) for each in parts["clean"] + parts["noisy"]
    ]
    print("| Step | Data sets | Mean error with it | Without it |\n|---|---|---|---|")
    for step, own in {
        "outliers": spoilt,
        "time": parts["tracks"],
        "copies": parts["clumps"],
        "noise": parts["noisy"],
    }.items():
        print(f"| `{step}` | {len(own)} | {mean_error(own)} | {mean_error(own, **{step: False})} |", flush=True)


if __name__ == "__main__":
    main()
