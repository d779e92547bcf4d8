from agent.records.memory import MAX_LENGTH as MAX_LENGTH
from agent.records.memory import drop as drop
from agent.records.memory import recall as recall
from agent.records.memory import remember as remember
