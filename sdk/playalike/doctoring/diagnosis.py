"""What the doctor found."""

from typing import Literal

from pydantic import BaseModel


class Check(BaseModel):
    """`exit_status` is what a problem makes the command return."""

    subject: str
    verdict: Literal["ok", "note", "problem"]
    message: str
    exit_status: int = 0


class Diagnosis(BaseModel):
    checks: list[Check]

    @property
    def exit_status(self) -> int:
        return max(check.exit_status for check in self.checks)

    def describe(self) -> str:
        lines = [
            f"{check.verdict:8}{check.subject}: {check.message}".replace("\n", "\n" + " " * 8)
            for check in self.checks
        ]
        problems = sum(check.verdict == "problem" for check in self.checks)
        return "\n".join([*lines, "", f"Problems found: {problems or 'none'}."])


def ok(subject: str, message: str) -> Check:
    return Check(subject=subject, verdict="ok", message=message)


def note(subject: str, message: str) -> Check:
    return Check(subject=subject, verdict="note", message=message)


def problem(subject: str, message: str, exit_status: int) -> Check:
    return Check(subject=subject, verdict="problem", message=message, exit_status=exit_status)
