orrery_add_folders(models tumble)
