"""How a model's service is reached."""

from agent.request import MODES

MODELS = MODES
