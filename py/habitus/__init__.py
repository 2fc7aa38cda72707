"""Habitus lets an app adapt to its user, on their device and with their consent."""

from habitus.engine import Engine
from habitus.errors import HabitusError, InputError
from habitus.vocabulary import Vocabulary

__all__ = ["Engine", "HabitusError", "InputError", "Vocabulary"]
