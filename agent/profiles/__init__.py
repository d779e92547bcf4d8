"""What each job allows, and what counts as done. No profile reads a user's wording."""

from agent.profiles.profile import profile_named as profile_named
from agent.request import PROFILES as PROFILES
