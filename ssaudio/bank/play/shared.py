"""What all the voices of an engine's banks have in common."""

from collections import defaultdict
from typing import Any, TypeAlias

from ssaudio.bank.play.bank import Bank
from ssaudio.bank.play.limits import Limits
from ssaudio.bank.play.parameters import GlobalParameters
from ssaudio.engine.banks import BankHost

Followed: TypeAlias = str | tuple[Bank, str] | None
"""A parameter, a bank's sound or, for a voice that a fault has silenced, any reload."""


class SharedState:
    """Holds the parameters and the limits, and the `BankVoice`s that follow each thing."""

    def __init__(self, host: BankHost) -> None:
        self.host, self.parameters, self.limits = host, GlobalParameters(), Limits(host.launcher)
        self.followers: dict[Followed, dict[Any, None]] = defaultdict(dict)
