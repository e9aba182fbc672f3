"""Fine-tune MiCE's editor, or a rationalizer, on your data.

Run the same command again to go on after an interruption.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from bot.commands import add_model_arguments
from bot.settings import Settings
from explainers.control import Control
from explainers.errors import BadInput
from explainers.tasks import load_task


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("what", choices=["editor", "rationalizer"])
    parser.add_argument("file", type=Path, metavar="DATA", help="rows with a label; for a rationalizer, an explanation")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="a new folder for the model")
    add_model_arguments(parser)
    parser.add_argument("--base", help="the T5 model to start from (default: google-t5/t5-base)")
    parser.add_argument("--epochs", type=int, help="default: 10 for an editor, 5 for a rationalizer")
    parser.add_argument("--learning-rate", type=float, help="default: 5e-5 for an editor, 3e-4 for a rationalizer")
    parser.add_argument("--batch-size", type=int, help="default: 4 for an editor, 8 for a rationalizer")
    parser.add_argument("--labels", choices=["gold", "predicted"], default="gold", help="for an editor (default: gold)")
    parser.add_argument("--field", metavar="NAME", help="the field an editor learns to edit (default: the task's)")


def run(args: Namespace) -> int:
    settings = Settings.from_flags(args)
    task = load_task(settings.task or "sentiment", settings.model)
    numbers = {
        name: value for name in ("epochs", "learning_rate", "batch_size") if (value := getattr(args, name)) is not None
    }
    if not all(value > 0 for value in numbers.values()):
        raise BadInput("The epochs, learning rate and batch size must be above zero.")
    chosen = numbers | ({"base": args.base} if args.base else {})

    from bot.render.terminal import StatusLine
    from explainers.explainer import Explainer
    from explainers.training import editor, rationalizer

    with StatusLine() as status:
        control = Control(progress=status.show)
        predictor = Explainer(task, device=settings.device).load(control)
        if args.what == "editor":
            recipe = replace(editor.PUBLISHED, **chosen)
            losses = editor.train_editor(predictor, args.file, args.out, recipe, args.labels, args.field, control)
        else:
            recipe = replace(rationalizer.RECIPE, **chosen)
            losses = rationalizer.train_rationalizer(predictor, args.file, args.out, recipe, control)
    print(f"Held-out loss: {losses[0]:.3f} before training, {min(losses[1:]):.3f} at the best epoch.")
    setting = "editor" if args.what == "editor" else "writer"
    print(f"To use it, add this to the task file:\n{setting}: {args.out.resolve()}")
    return 0
