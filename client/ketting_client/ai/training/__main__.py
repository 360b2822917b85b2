"""The command that trains the networks."""

import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from ketting.commands import run
from ketting_client.ai.engine import weights
from ketting_client.ai.engine.search import Networks
from ketting_client.ai.training.stages import STAGES, TrainingStage
from ketting_client.ai.training.trainer import Trainer

_STEPS_PER_REPORT = 250


def train(
    folder: Annotated[
        Path, typer.Argument(help="Where each stage's weights are written.", file_okay=False)
    ],
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Fixes all chance.")] = 1,
) -> None:
    """Train the engine's networks by self-play, on one core. Stages already in FOLDER are kept."""
    folder.mkdir(parents=True, exist_ok=True)
    # A folder that can't be written to should fail now, not after the first stage.
    tempfile.TemporaryFile(dir=folder).close()
    for stage in STAGES:
        result = folder / f"{stage.name}.npz"
        if result.exists():
            print(f"{stage.name}: keeping {result}")
            continue
        start = weights.load(folder / f"{stage.start}.npz") if stage.start else None
        weights.save(_run_stage(stage, seed, start), result)


def _run_stage(stage: TrainingStage, seed: int, start: Networks | None) -> Networks:
    trainer = Trainer(stage, seed, start)
    for step in range(1, stage.steps + 1):
        trainer.step()
        if step % _STEPS_PER_REPORT == 0 or step == stage.steps:
            games, value_error, policy_loss = trainer.progress()
            print(
                f"{stage.name}: step {step} of {stage.steps}, {games} games, "
                f"value error {value_error:.4f}, policy loss {policy_loss:.3f}, "
                f"{time.process_time():.0f} s of CPU"
            )
    return trainer.networks


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command()(train)
    program = "python -m ketting_client.ai.training"
    run(app, program, sys.argv[1:], usage_error=typer.TyperException, abort=typer.Abort)
