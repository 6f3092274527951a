orrery_add_folders(ecosystem models tumble)
