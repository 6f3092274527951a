orrery_add_folders(ecosystem models swarm tumble)
