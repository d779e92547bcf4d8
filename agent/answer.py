from agent.excerpts import DISAGREE as DISAGREE
from knowledge.language import Message

LEAD_IN = Message("The documents say:", "根据文档：")
