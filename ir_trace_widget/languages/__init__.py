"""A folder for each syntax: its parser, colours and graph rules. Compilers share them."""
