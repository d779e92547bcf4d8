from agent.loop.prompt import instructions as instructions
