from agent.gate.approvals import Approval as Approval
from agent.gate.approvals import State as State
from agent.gate.approvals import claim as claim
from agent.gate.approvals import deny as deny
from agent.gate.approvals import find as find
from agent.gate.approvals import finish as finish
from agent.gate.approvals import request as request
from agent.gate.approvals import visible as visible
