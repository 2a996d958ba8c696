seize_library(manuals seize_cli)
