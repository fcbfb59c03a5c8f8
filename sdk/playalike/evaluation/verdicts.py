"""Turns a persona's figures into plain words and a next step."""

from typing import Literal

from playalike.evaluation.results import Likeness, Verdict

CLOSE_DIVERGENCE = 0.01
CLOSE_TELL_APART = 0.6
COMPLETION_MARGIN = 0.05
DURATION_MARGIN = 0.25
ENOUGH_MINUTES = 10
LEAST_ALIGNMENT, CLOSE_ALIGNMENT = 0.35, 0.7

Grade = Literal["good", "warn", "bad"]


def verdict(likeness: Likeness, alike: str | None) -> Verdict:
    """The gravest thing to say. `alike` is a persona whose recordings look just like this one's."""

    def say(grade: Grade, finding: str, next_step: str) -> Verdict:
        return Verdict(persona=likeness.persona, grade=grade, finding=finding, next_step=next_step)

    if likeness.alignment is not None:
        return say(*_by_alignment(likeness, alike))
    if alike is not None:
        return say(
            "bad",
            f"Its recordings cannot be told apart from those of {alike}.",
            "Merge the two folders, or record them again and play up what differs.",
        )
    more = _remedy(likeness)
    shortfall = (likeness.recorded_completion or 0) - (likeness.completion or 0)
    if shortfall > COMPLETION_MARGIN:
        return say(
            "bad" if shortfall > 4 * COMPLETION_MARGIN else "warn",
            f"The bot completes {likeness.completion:.0%} of episodes, and the recordings "
            f"{likeness.recorded_completion:.0%}.",
            f"{more} A playtest shows where it fails.",
        )
    allowed = max(CLOSE_DIVERGENCE, likeness.divergence_floor or 0)
    if (likeness.divergence or 0) > allowed:
        grave = (likeness.divergence or 0) > 5 * allowed
        finding = "The bot uses its controls in other proportions than the recordings do."
        return say("bad" if grave else "warn", finding, more)
    if likeness.duration is not None and abs(likeness.duration - 1) > DURATION_MARGIN:
        return say("warn", f"The bot's episodes last {likeness.duration:.1f} times as long.", more)
    if likeness.tell_apart is None:
        finding = (
            "The bot uses its controls as the recordings do; there is too little play to say more."
        )
        return say("warn", finding, more)
    if likeness.tell_apart > CLOSE_TELL_APART:
        return say(
            "warn",
            "The bot has the style, though a classifier picks it out from the recordings "
            f"{likeness.tell_apart:.0%} of the time (50% is chance).",
            f"Watch it play. If it looks wrong: {more[0].lower()}{more[1:]}",
        )
    return say("good", "The bot plays like the recordings.", "It is ready to use.")


def follows_footage(likeness: Likeness) -> bool:
    return (likeness.alignment or 0) >= CLOSE_ALIGNMENT


def _by_alignment(likeness: Likeness, alike: str | None) -> tuple[Grade, str, str]:
    alignment, recognised = likeness.alignment or 0, likeness.recognised or 0
    longer = "Train on with --resume."
    if alignment < LEAST_ALIGNMENT:
        finding = f"The bot follows only {alignment:.0%} of a recording."
        return "bad", finding, f"{longer} If that fails, record this style with its actions."
    if recognised < 0.8 and alike is None:
        finding = f"Only {recognised:.0%} of the bot's episodes are most like this persona's."
        return "bad", finding, f"{longer} If that fails, the styles may look too alike on screen."
    if (likeness.completion or 0) < 0.8:
        finding = f"The bot completes {likeness.completion or 0:.0%} of episodes."
        return "warn", finding, f"Footage does not say who won. If the player won more: {longer}"
    if alike is not None:
        finding = f"Its footage is too like that of {alike} to show whether the bot has the style."
        return "warn", finding, "Watch it. If it looks wrong, record the two with their actions."
    if not follows_footage(likeness):
        finding = f"The bot has the style, but follows only {alignment:.0%} of a recording."
        return "warn", finding, f"That is to be expected in a changed level. Otherwise: {longer}"
    return "good", "The bot follows the recordings.", "Watch it: footage shows routes, not presses."


def _remedy(likeness: Likeness) -> str:
    minutes = likeness.recorded_minutes
    if minutes < ENOUGH_MINUTES:
        return f"Record more: it has {minutes:.1f} minutes, and {ENOUGH_MINUTES} is a good amount."
    return (
        "Train for longer with --game, and check that the sensors show what the player reacts to."
    )
