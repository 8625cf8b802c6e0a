add_folder(engine PUBLIC fmt::fmt)
