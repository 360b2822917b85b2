"""The command that trains the networks."""

import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from ketting.commands import run
from ketting_client.ai.engine import weights
from ketting_client.ai.training.trainer import Trainer

_STEPS_PER_REPORT = 250


def train(
    kind: Annotated[weights.Kind, typer.Argument(help="duel: two seats. crowd: three or more.")],
    out: Annotated[Path, typer.Argument(help="The file to write the weights to.", dir_okay=False)],
    steps: Annotated[int, typer.Option(min=1, help="Each plays about 1000 moves.")] = 5000,
    depth: Annotated[int, typer.Option(min=1, help="How far self-play searches.")] = 1,
    rate: Annotated[float, typer.Option(min=0, max=0.1, help="The first learning rate.")] = 0.003,
    greed: Annotated[float, typer.Option(min=0, max=1, help="How much points count at first.")] = 0,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 1,
    start: Annotated[Path | None, typer.Option(help="Weights to go on from.")] = None,
) -> None:
    """Train the engine's networks by self-play, on one core."""
    trainer = Trainer(kind, seed, weights.load(start) if start else None)
    # A path that can't be written should fail now, not after the training.
    weights.save(trainer.networks, out)
    for step in range(1, steps + 1):
        left = 1 - (step - 1) / steps
        trainer.step(depth, rate * left, greed * left)
        if step % _STEPS_PER_REPORT == 0 or step == steps:
            weights.save(trainer.networks, out)
            games, value_error, policy_loss = trainer.progress()
            print(
                f"step {step} of {steps}: {games} games, value error {value_error:.4f}, "
                f"policy loss {policy_loss:.3f}, {time.process_time():.0f} s of CPU"
            )


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command()(train)
    run(app, "python -m ketting_client.ai.training", sys.argv[1:])
