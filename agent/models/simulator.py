from agent.simulator.client import SimulatedClient as SimulatedClient
