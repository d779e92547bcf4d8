from agent.records.run_log import append as append
from agent.records.run_log import fingerprint as fingerprint
