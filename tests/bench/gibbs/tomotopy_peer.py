"""The `tomotopy` peer: plain LDA with cells as documents, with no tuning of the priors.

Usage: env --block-signal=USR1 python tomotopy_peer.py CELLS TOPICS PRIOR WARM_SWEEPS TIMED_SWEEPS ROUNDS ROUND_SWEEPS

After warming up, it takes one step for each SIGUSR1, so that its steps alternate with the others': single sweeps on one
thread, its perplexity, and then rounds on two threads. It writes each result to a file named after the step, and then
the step's name to the standard error.
"""

import signal
import sys
import time
from pathlib import Path

import numpy as np
import tomotopy


def report(step: str, value: float) -> None:
    Path(step).write_text(str(value))
    print(f"[{step}]", file=sys.stderr, flush=True)


def train(model: tomotopy.LDAModel, sweeps: int) -> float:
    start = time.process_time()
    model.train(sweeps, workers=1, parallel=tomotopy.ParallelScheme.NONE)
    return time.process_time() - start


def wall_seconds_a_sweep(model: tomotopy.LDAModel, sweeps: int, scheme: tomotopy.ParallelScheme) -> float:
    start = time.perf_counter()
    model.train(sweeps, workers=2, parallel=scheme)
    return (time.perf_counter() - start) / sweeps


def perplexity(model: tomotopy.LDAModel) -> float:
    """Of the words given their documents. The model's own `perplexity` includes the labels, and is far higher."""
    phi = np.array([model.get_topic_word_dist(k) for k in range(model.k)]).T.copy()
    total = sum(np.log(phi[np.asarray(doc.words)] @ doc.get_topic_dist()).sum(dtype=float) for doc in model.docs)
    return float(np.exp(-total / model.num_words))


def main(cells: str, topics: str, prior: str, warm_sweeps: str, timed_sweeps: str, rounds: str, sweeps: str) -> None:
    model = tomotopy.LDAModel(k=int(topics), alpha=float(prior), eta=float(prior), seed=1)
    model.optim_interval = 0
    for line in Path(cells).read_text().splitlines():
        model.add_doc(line.split())
    report("warm", train(model, int(warm_sweeps)))
    for sweep in range(int(timed_sweeps)):
        signal.sigwait({signal.SIGUSR1})
        report(f"sweep{sweep}", train(model, 1))
    signal.sigwait({signal.SIGUSR1})
    report("perplexity", perplexity(model))
    schemes = (tomotopy.ParallelScheme.PARTITION, tomotopy.ParallelScheme.COPY_MERGE)
    for step in range(int(rounds)):
        signal.sigwait({signal.SIGUSR1})
        report(f"round{step}", min(wall_seconds_a_sweep(model, int(sweeps), scheme) for scheme in schemes))


if __name__ == "__main__":
    main(*sys.argv[1:])
