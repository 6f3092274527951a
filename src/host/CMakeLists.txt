orrery_module(host USES core scene agents)
