"""The baselines and scripts, as providers that the desk can put to a test."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from random import Random
from string import ascii_uppercase

from pydantic import JsonValue

from lacre.answers.forms import Kind
from lacre.demo.problems import Problem
from lacre.matrices.solver import Baseline
from lacre.matrices.spec import Matrix
from lacre.runner.provider import Reply, Request


@dataclass(frozen=True)
class BaselineProvider:
    """It reads each item's figures in place of its plate, and is never given the answer."""

    baseline: Baseline
    matrices: Mapping[str, Matrix]  # by item id
    rng: Random

    @property
    def settings(self) -> Mapping[str, JsonValue]:
        return {"baseline": self.baseline.name}

    async def ask(self, request: Request) -> Reply:
        index = self.baseline.choose(self.matrices[request.item], self.rng)
        return Reply(f"Answer: {ascii_uppercase[index]}")


@dataclass(frozen=True)
class ScriptedProvider:
    """It solves nothing: it recites a problem's sound working, or else its slip."""

    problems: Mapping[str, Problem]  # by item id
    slips: Collection[str]

    @property
    def settings(self) -> Mapping[str, JsonValue]:
        return {"scripted": True}

    async def ask(self, request: Request) -> Reply:
        problem = self.problems[request.item]
        working = problem.slip if request.item in self.slips else problem.sound
        answer = rf"\text{{{working.answer}}}" if problem.form.kind == Kind.TEXT else working.answer
        return Reply(f"{working.reasoning}\n\n$$\\boxed{{{answer}}}$$")
